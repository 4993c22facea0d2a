/* Ops that reorder the elements along dims. They copy, since strides are never negative. */
#include "ops/shape/inverse.h"
#include "ops/shape/window.h"

#include <string.h>
#include <wick/ops.h>

static bool flipped_dims(const wk_call *call, wk_dims *dims) {
    return wk_wrap_dims(wk_arg_ints(call, 1), wk_arg_count(call, 1), wk_arg_layout(call, 0)->ndim,
                        dims);
}

static int flip_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, 0);
    wk_dims dims;
    return flipped_dims(call, &dims) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim) &&
           wk_layout_dense_like(result, &input, 1);
}

static bool flip_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, 0);
    wk_dims dims;
    if (!flipped_dims(call, &dims)) return false;
    if (wk_count(input) == 0) return true;

    wk_window to = wk_window_on(results[0]);
    wk_window from = wk_window_on(input);
    for (int d = 0; d < wk_ndim(input); d++) {
        if (!wk_has_dim(dims, d)) continue;
        from.data += (wk_size(input, d) - 1) * from.step[d];
        from.step[d] = -from.step[d];
    }
    return wk_copy_window(&to, &from, wick_shape(input), wk_ndim(input));
}

WK_OP(flip) = {
    {.name = "flip",
     .family = "shape",
     .summary = "A copy with dims reversed",
     .result_dtype = "the input's",
     .example = "torch flip '[[1,2],[3,4]]' 0 --print",
     .example_output = "[[3.0,4.0],[1.0,2.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("dims", INTS, "the dims to reverse")),
    WK_KERNEL(flip_shape, flip_run, flip_run),
    WK_GRADIENTS("flip(grad, dims)"),
};

enum { INPUT, SHIFTS, DIMS };

static int roll_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    int shift_count = wk_arg_count(call, SHIFTS);
    int dim_count = wk_arg_count(call, DIMS);
    if (shift_count != wk_max(dim_count, 1))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "needs a shift for each dim, or one without dims; got %d shifts and %d dims",
                       shift_count, dim_count);
    if (dim_count > 0 && input->ndim == 0)
        return wk_fail(WICK_ERROR_INDEX, "a 0-d tensor has no dim to roll");
    for (int i = 0; i < dim_count; i++) {
        int dim;
        if (!wk_wrap_dim(wk_arg_ints(call, DIMS)[i], input->ndim, &dim)) return false;
    }
    return wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

/* A roll along k dims is 2^k plain copies: in each dim the tail and the head trade places. */
typedef struct roll_job {
    wk_window to, from;
    int ndim;
    int64_t size[WICK_MAX_DIMS];
    int64_t shift[WICK_MAX_DIMS]; /* in [0, size) */
} roll_job;

static void add_shift(roll_job *job, int dim, int64_t shift) {
    int64_t size = job->size[dim];
    job->shift[dim] = (job->shift[dim] + shift % size + size) % size;
}

/* Copies the piece that is the tail in the dims of `tails`, and the head in the others. */
static bool copy_piece(const roll_job *job, wk_dims tails) {
    wk_window to = job->to;
    wk_window from = job->from;
    int64_t size[WICK_MAX_DIMS] = {0};
    for (int d = 0; d < job->ndim; d++) {
        int64_t head = job->size[d] - job->shift[d];
        if (wk_has_dim(tails, d)) {
            size[d] = job->shift[d];
            from.data += head * from.step[d];
        } else {
            size[d] = head;
            to.data += job->shift[d] * to.step[d];
        }
    }
    return wk_copy_window(&to, &from, size, job->ndim);
}

static bool copy_pieces(const roll_job *job) {
    wk_dims shifted = 0;
    for (int d = 0; d < job->ndim; d++) shifted |= (wk_dims)(job->shift[d] != 0) << d;
    for (wk_dims tails = shifted; tails != 0; tails = (tails - 1) & shifted) /* every subset */
        if (!copy_piece(job, tails)) return false;
    return copy_piece(job, 0);
}

static bool roll_flat(wk_call *call, wick_tensor *result) {
    const wick_tensor *input = wk_temp(call, wick_flatten(wk_arg_tensor(call, INPUT), NULL));
    if (!input) return false;
    wick_dtype dtype = wk_dtype(input);
    roll_job job = {.to = {wk_data(result), dtype, {wk_itemsize(dtype)}, result->storage},
                    .from = wk_window_on(input),
                    .ndim = 1,
                    .size = {wk_count(input)}};
    add_shift(&job, 0, wk_arg_ints(call, SHIFTS)[0]);
    return copy_pieces(&job);
}

static bool roll_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    if (wk_count(input) == 0) return true;
    if (wk_arg_count(call, DIMS) == 0) return roll_flat(call, results[0]);

    roll_job job = {wk_window_on(results[0]), wk_window_on(input), wk_ndim(input)};
    memcpy(job.size, wick_shape(input), job.ndim * sizeof job.size[0]);
    for (int i = 0; i < wk_arg_count(call, DIMS); i++) {
        int dim;
        if (!wk_wrap_dim(wk_arg_ints(call, DIMS)[i], job.ndim, &dim)) return false;
        add_shift(&job, dim, wk_arg_ints(call, SHIFTS)[i]);
    }
    return copy_pieces(&job);
}

static wick_tensor *roll_derivative(wk_backward *b) {
    return wk_formula_with_negated(b, SHIFTS, "roll(grad, negated, dims=dims)");
}

WK_OP(roll) = {
    {.name = "roll",
     .family = "shape",
     .summary = "Shifts elements along dims; those that pass the end come round to the start",
     .result_dtype = "the input's",
     .example = "torch roll '[[1,2,3],[4,5,6]]' 1 --dims 1 --print",
     .example_output = "[[3.0,1.0,2.0],[6.0,4.0,5.0]]"},
    WK_PARAMS(WK_INPUT,
              WK_POSITIONAL("shifts", SIZES, "how far to shift each dim; backward when negative"),
              WK_OPTION("dims", INTS,
                        "a dim for each shift; when not given, the tensor rolls as if flattened")),
    WK_KERNEL(roll_shape, roll_run, roll_run),
    WK_DERIVATIVE(roll_derivative),
};
