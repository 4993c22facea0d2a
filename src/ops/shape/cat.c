/* Ops that join tensors. */
#include "base/memory.h"
#include "base/parallel.h"
#include "graph/derivative.h"
#include "ops/create/create.h"
#include "ops/shape/window.h"
#include "tensor/promote.h"

#include <stdlib.h>
#include <wick/ops.h>

enum { TENSORS, DIM };

/* As in PyTorch, a tensor of shape [0] joins any shape and adds nothing. */
static bool is_placeholder(const wk_layout *layout) {
    return layout->ndim == 1 && sym_known(sym_is(layout->size[0], 0));
}

/* `except` is a dim in which they may differ. */
static bool sizes_agree(const wk_layout *a, const wk_layout *b, int except) {
    if (a->ndim != b->ndim) return false;
    for (int d = 0; d < a->ndim; d++)
        if (d != except && !sym_require(sym_eq(a->size[d], b->size[d]))) return false;
    return true;
}

static int cat_shape(wk_call *call, wk_layout *result) {
    wick_tensor *const *tensors = wk_arg_tensors(call, TENSORS);
    int count = wk_arg_count(call, TENSORS);
    wick_dtype dtype = WICK_NO_DTYPE;
    const wk_layout *model = &tensors[0]->layout;
    for (int i = 0; i < count; i++) {
        const wk_layout *input = &tensors[i]->layout;
        if (input->ndim == 0)
            return wk_fail(WICK_ERROR_SHAPE, "tensor %d is 0-d and has no dim to join; use stack",
                           i);
        dtype = wick_promote_types(dtype, input->dtype);
        if (is_placeholder(model)) model = input;
    }
    if (is_placeholder(model)) return wk_layout_dense(result, dtype, model->size, 1);

    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, DIM), model->ndim, &dim)) return false;
    wick_sym total = sym_of(0);
    for (int i = 0; i < count; i++) {
        const wk_layout *input = &tensors[i]->layout;
        if (is_placeholder(input)) continue;
        if (!sizes_agree(model, input, dim))
            return wk_fail(WICK_ERROR_SHAPE, "sizes differ outside dim %d: %s and %s", dim,
                           wk_shape_text(model).chars, wk_shape_text(input).chars);
        total = sym_add(total, input->size[dim]);
    }
    wk_layout_copy(result, model);
    result->size[dim] = total;
    return sym_is_valid(total) && wk_layout_dense(result, dtype, result->size, result->ndim);
}

static bool join_one_by_one(const wk_call *call, wick_tensor *result, int dim) {
    wk_window to = wk_window_on(result);
    for (int i = 0; i < wk_arg_count(call, TENSORS); i++) {
        const wick_tensor *input = wk_arg_tensors(call, TENSORS)[i];
        if (wk_count(input) == 0) continue;
        wk_window from = wk_window_on(input);
        if (!wk_copy_window(&to, &from, wick_shape(input), wk_ndim(input))) return false;
        to.data += wk_size(input, dim) * to.step[dim];
    }
    return true;
}

/* Where the inputs take turns in the result's memory, a task fills a band of rows from all of
 * them, so that each cache line of the result is written in one visit. A row is everything from
 * the joined dim inward. */
enum { BAND = 1 << 14 };

typedef struct band_job {
    wick_tensor *const *inputs;
    int input_count;
    wk_move_fn *move;
    wk_plane result;
    int64_t rows;
} band_job;

static void join_band(void *context, int64_t begin, int64_t end) {
    const band_job *job = context;
    wk_plane to = wk_plane_at(job->result, 0, begin);
    for (int i = 0; i < job->input_count; i++) {
        int64_t length = wk_count(job->inputs[i]) / job->rows;
        if (length == 0) continue;
        int64_t pitch = length * to.step;
        job->move(to, (wk_plane){wk_data(job->inputs[i]) + begin * pitch, to.step, pitch}, length,
                  end - begin);
        to.data += pitch;
    }
}

static bool all_dense_as(const wk_call *call, wick_dtype dtype) {
    for (int i = 0; i < wk_arg_count(call, TENSORS); i++) {
        const wk_layout *input = &wk_arg_tensors(call, TENSORS)[i]->layout;
        if (input->dtype != dtype || !wk_is_contiguous(input)) return false;
    }
    return true;
}

static bool cat_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    if (wk_count(result) == 0) return true;
    int dim = wk_arg_dim(call, DIM, wk_ndim(result));

    int64_t rows = wk_product_of(wick_shape(result), dim);
    int64_t length = wk_count(result) / rows;
    if (call->device || length > BAND || !all_dense_as(call, wk_dtype(result)))
        return join_one_by_one(call, result, dim);

    int64_t width = wk_itemsize(wk_dtype(result));
    band_job job = {.inputs = wk_arg_tensors(call, TENSORS),
                    .input_count = wk_arg_count(call, TENSORS),
                    .move = wk_move()->run[width],
                    .result = {wk_data(result), width, length * width},
                    .rows = rows};
    return wk_parallel_for(rows, WK_GRAIN / length, join_band, &job);
}

/* Where each input begins in the result. */
static wick_tensor *list_starts(wk_call *call, int dim) {
    int64_t count = wk_arg_count(call, TENSORS);
    wick_tensor *starts = wk_temp(call, wk_tensor_empty(WICK_INT64, &count, 1));
    for (int64_t i = 0, start = 0; starts && i < count; i++) {
        const wick_tensor *input = wk_arg_tensors(call, TENSORS)[i];
        ((int64_t *)wk_data(starts))[i] = start;
        if (!is_placeholder(&input->layout)) start += wk_size(input, dim);
    }
    return starts;
}

static wick_tensor *cat_derivative(wk_backward *b) {
    wick_tensor *input = wk_arg_tensors(&b->call, b->at)[b->item];
    if (wk_count(input) == 0) return wk_temp(&b->call, wick_zeros_like(input, NULL));
    int dim = wk_arg_dim(&b->call, DIM, wk_ndim(input));
    if (!b->shared && !(b->shared = list_starts(&b->call, dim))) return NULL;
    int64_t start = ((const int64_t *)wk_data(b->shared))[b->item];
    return wk_temp(&b->call, wick_narrow(b->grads[0], dim, WICK_INT(start),
                                         WICK_INT(wk_size(input, dim)), NULL));
}

WK_OP(cat) = {
    {.name = "cat",
     .family = "shape",
     .summary = "Joins tensors along one of their dims",
     .details = "Their sizes must agree in every other dim. A tensor of shape [0] is skipped.",
     .result_dtype = "the inputs', promoted",
     .example = "torch cat '[[1],[2]]' '[[3,4],[5,6]]' --dim 1 --print",
     .example_output = "[[1.0,3.0,4.0],[2.0,5.0,6.0]]"},
    WK_PARAMS(WK_OPERAND("tensors", TENSORS, "the tensors to join", .min_count = 2),
              WK_OPTION("dim", INT, "the dim along which they join", WK_DEFAULT_INT(0))),
    WK_KERNEL(cat_shape, cat_run, cat_run, wk_casts_suit_gpu),
    WK_DERIVATIVE(cat_derivative),
};

/* A number takes the dtype that it promotes to, which must hold it. */
static wick_tensor *slice_of(wick_tensor *input, int64_t dim, wick_dtype dtype) {
    if (!input->is_number) return wick_unsqueeze(input, dim, NULL);
    wick_value number;
    if (!wk_number_of(input, &number)) return NULL;
    return wick_full(WICK_INTS(1), number, WICK_OPTS(wick_full_opts, .dtype = WICK_DTYPE(dtype)));
}

static bool stack(wk_call *call) {
    wick_tensor *const *tensors = wk_arg_tensors(call, TENSORS);
    int count = wk_arg_count(call, TENSORS);
    int64_t dim = wk_arg_int(call, DIM);
    for (int i = 1; i < count; i++)
        if (!wk_same_shape(&tensors[0]->layout, &tensors[i]->layout))
            return wk_fail(WICK_ERROR_SHAPE, "shapes differ: %s and %s",
                           wk_shape_text(&tensors[0]->layout).chars,
                           wk_shape_text(&tensors[i]->layout).chars);

    wick_dtype dtype = wk_promote((const wick_tensor *const *)tensors, count, false);
    wick_tensor **slices = wk_calloc(count, sizeof(wick_tensor *));
    bool ok = slices != NULL;
    for (int i = 0; ok && i < count; i++) {
        slices[i] = wk_temp(call, slice_of(tensors[i], dim, dtype));
        ok = slices[i] != NULL;
    }
    ok = ok && wk_return(call, wick_cat(WICK_TENSOR_ARRAY(slices, count),
                                        WICK_OPTS(wick_cat_opts, .dim = WICK_INT(dim))));
    free(slices);
    return ok;
}

WK_OP(stack) = {
    {.name = "stack",
     .family = "shape",
     .summary = "Joins tensors of one shape along a new dim",
     .result_dtype = "the inputs', promoted",
     .example = "torch stack '[1,2]' '[3,4]' --dim 1 --print",
     .example_output = "[[1.0,3.0],[2.0,4.0]]"},
    WK_PARAMS(WK_OPERAND("tensors", TENSORS, "the tensors to join", .min_count = 2),
              WK_OPTION("dim", INT, "the new dim's place in the result", WK_DEFAULT_INT(0))),
    WK_COMPOSITE(stack),
};
