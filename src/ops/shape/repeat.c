/* Ops that repeat a whole tensor, or each of its slices. Where every slice is repeated equally, the
 * result has a hidden dim along which the input's stride is 0, and the op is one copy. */
#include "base/parallel.h"
#include "ops/index/lookup.h"
#include "ops/require.h"
#include "ops/shape/inverse.h"
#include "ops/shape/window.h"

#include <inttypes.h>
#include <wick/ops.h>

enum { INPUT, REPEATS, DIM, OUTPUT_SIZE };

static int repeat_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wick_sym *repeats = wk_arg_sizes(call, REPEATS);
    int ndim = wk_arg_count(call, REPEATS);
    if (!wk_check_rank(ndim)) return false;
    if (ndim < input->ndim)
        return wk_fail(WICK_ERROR_SHAPE, "shape %s needs at least %d repeats, got %s",
                       wk_shape_text(input).chars, input->ndim, wk_syms_text(repeats, ndim).chars);

    int added = ndim - input->ndim;
    for (int d = 0; d < ndim; d++) {
        if (!sym_require(sym_ge(repeats[d], sym_of(0))))
            return wk_fail(WICK_ERROR_ARGUMENT, "repeats cannot be negative, got %s",
                           wk_syms_text(repeats, ndim).chars);
        result->size[d] = d < added ? repeats[d] : sym_mul(repeats[d], input->size[d - added]);
        if (!sym_is_valid(result->size[d])) return false;
    }
    return wk_layout_dense(result, input->dtype, result->size, ndim);
}

/* Fills the row-major `result`, seen with the given sizes. */
static bool fill_from(wick_tensor *result, const wk_window *from, const int64_t *size, int ndim) {
    wk_window to = {wk_data(result), wk_dtype(result), .storage = result->storage};
    int64_t step = wk_itemsize(to.dtype);
    for (int d = ndim - 1; d >= 0; d--) {
        to.step[d] = step;
        step *= size[d];
    }
    return wk_copy_window(&to, from, size, ndim);
}

static bool repeat_run(wk_call *call, wick_tensor *const *results) {
    if (wk_count(results[0]) == 0) return true;
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int added = wk_ndim(results[0]) - wk_ndim(input);

    wk_window from = {wk_data(input), wk_dtype(input), .storage = input->storage};
    int64_t size[WK_ITER_MAX_DIMS] = {0};
    int ndim = 0;
    for (int d = 0; d < wk_ndim(results[0]); d++) {
        size[ndim++] = wk_arg_ints(call, REPEATS)[d];
        if (d < added) continue;
        from.step[ndim] = wk_step(input, d - added);
        size[ndim++] = wk_size(input, d - added);
    }
    return fill_from(results[0], &from, size, ndim);
}

/* The copies are summed a dim at a time, which stays within the limit on dims. */
static wick_tensor *repeat_derivative(wk_backward *b) {
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    wick_tensor *grad = b->grads[0];
    if (wk_count(grad) == 0) return wk_formula(b, "0");
    int ndim = wk_ndim(grad), added = ndim - wk_ndim(input);
    int64_t outer = 1;
    for (int d = 0; d < ndim; d++) {
        int64_t copies = wk_arg_ints(&b->call, REPEATS)[d];
        if (copies > 1) {
            grad = wk_temp(&b->call, wick_reshape(grad, WICK_INTS(outer, copies, -1), NULL));
            grad = wk_temp(&b->call, wick_sum(grad, WICK_OPTS(wick_sum_opts, .dim = WICK_INT(1))));
        }
        if (d >= added) outer *= wk_size(input, d - added);
    }
    wk_bind(b, "sums", WICK_TENSOR(grad));
    return wk_formula(b, "reshape(sums, sizes)");
}

WK_OP(repeat) = {
    {.name = "repeat",
     .family = "shape",
     .summary = "Tiles copies of the whole tensor",
     .result_dtype = "the input's",
     .example = "torch repeat '[1,2]' '[2,2]' --print",
     .example_output = "[[1.0,2.0,1.0,2.0],[1.0,2.0,1.0,2.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("repeats", SIZES,
                                      "the copies along each dim; extra ones add leading dims")),
    WK_KERNEL(repeat_shape, repeat_run, repeat_run),
    WK_DERIVATIVE(repeat_derivative),
};

static bool read_count(const wk_indices *counts, int64_t i, int64_t *count) {
    if (i % (1 << 22) == 0 && i > 0 && !wk_checkpoint(i, counts->length)) return false;
    *count = wk_index_at(counts, i);
    return *count >= 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "repeats cannot be negative, got %" PRId64, *count);
}

static bool sum_counts(wk_call *call, int64_t *total) {
    wk_indices counts = wk_indices_of(wk_arg_tensor(call, REPEATS));
    *total = 0;
    for (int64_t i = 0; i < counts.length; i++) {
        int64_t count;
        if (!read_count(&counts, i, &count)) return false;
        if (__builtin_add_overflow(*total, count, total))
            return wk_fail(WICK_ERROR_OVERFLOW, "the sum of repeats overflows");
    }
    return true;
}

/* The size, in the result, of a dim that has `size` slices. */
static bool interleaved_size(wk_call *call, wick_sym size, wick_sym *total) {
    const wick_tensor *repeats = wk_arg_tensor(call, REPEATS);
    wick_sym count = wk_numel(&repeats->layout);
    bool shared = wk_stretches(count, size);
    if (repeats->layout.ndim > 1 || (!shared && !sym_require(sym_eq(count, size))))
        return wk_fail(WICK_ERROR_SHAPE,
                       "repeats must be one count or a vector of %s, got shape %s",
                       wk_sym_text(size).chars, wk_shape_text(&repeats->layout).chars);

    if (wk_given(call, OUTPUT_SIZE)) {
        *total = wk_arg_size(call, OUTPUT_SIZE); /* checked against the counts as they are used */
        return true;
    }
    if (repeats->is_number) { /* an argument and not data: it is there when no tensor's is */
        int64_t number;
        if (!sum_counts(call, &number)) return false;
        *total = sym_of(number);
    } else if (!wk_data_size(call, sum_counts, sym_of(-1), total)) {
        return false;
    }
    if (shared) *total = sym_mul(*total, size);
    return sym_is_valid(*total);
}

static int interleave_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (wk_category_of(wk_arg_layout(call, REPEATS)->dtype) != WK_INTEGRAL)
        return wk_fail_dtype(call, REPEATS, "integers");

    int dim = 0;
    wk_layout_copy(result, input);
    if (!wk_given(call, DIM)) {
        result->ndim = 1;
        result->size[0] = wk_numel(input);
    } else if (input->ndim == 0) {
        return wk_fail(WICK_ERROR_INDEX, "a 0-d tensor has no dim to repeat along");
    } else if (!wk_wrap_dim(wk_arg_int(call, DIM), input->ndim, &dim)) {
        return false;
    }
    return interleaved_size(call, result->size[dim], &result->size[dim]) &&
           wk_layout_dense(result, input->dtype, result->size, result->ndim);
}

static bool fail_output_size(int64_t size) {
    return wk_fail(WICK_ERROR_SHAPE, "repeats do not add up to the output size %" PRId64, size);
}

/* Repeats each slice of `dim` the same number of times. The last dim stands for a flattened input.
 */
static bool interleave_evenly(wick_tensor *result, const wick_tensor *input, int dim,
                              int64_t count) {
    wk_window from = {wk_data(input), wk_dtype(input), .storage = input->storage};
    int64_t size[WK_ITER_MAX_DIMS] = {0};
    for (int d = 0; d < wk_ndim(input); d++) {
        from.step[d + (d > dim)] = wk_step(input, d);
        size[d + (d > dim)] = wk_size(input, d);
    }
    size[dim + 1] = count;
    return fill_from(result, &from, size, wk_ndim(input) + 1);
}

/* Writes each position as often as its count says; `total` in all, or it fails. */
static bool list_positions(int64_t *positions, int64_t total, const wk_indices *counts) {
    enum { AHEAD = 4 };
    int64_t filled = 0;
    for (int64_t i = 0; i < counts->length; i++) {
        int64_t count;
        if (!read_count(counts, i, &count)) return false;
        if (count > total - filled) return fail_output_size(total);
        /* Writing a few too many spares small counts a branch that cannot be predicted. */
        int64_t k = 0;
        if (total - filled >= AHEAD)
            for (; k < AHEAD; k++) positions[filled + k] = i;
        for (; k < count; k++) positions[filled + k] = i;
        filled += count;
    }
    return filled == total || fail_output_size(total);
}

static bool interleave_by_counts(wk_call *call, wick_tensor *result, int dim) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    if (!wk_given(call, DIM)) input = wk_temp(call, wick_flatten(input, NULL));
    if (!input) return false;
    int64_t total = wk_size(result, dim);
    wick_tensor *index = wk_temp(call, wk_tensor_empty(WICK_INT64, &total, 1));
    wk_indices counts = wk_indices_of(wk_arg_tensor(call, REPEATS));
    return index && list_positions((int64_t *)wk_data(index), total, &counts) &&
           wk_pick_slices(result, input, index, dim);
}

static bool interleave_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    wick_tensor *result = results[0];
    bool flat = !wk_given(call, DIM);
    int dim = wk_arg_dim(call, DIM, wk_ndim(input));

    bool shared = wk_count(wk_arg_tensor(call, REPEATS)) == 1;
    if (!shared && wk_count(result) > 0) return interleave_by_counts(call, result, dim);

    int64_t count;
    int64_t total;
    if (!sum_counts(call, &count)) return false;
    int64_t slices = flat ? wk_count(input) : wk_size(input, dim);
    if (__builtin_mul_overflow(count, shared ? slices : 1, &total) || total != wk_size(result, dim))
        return fail_output_size(wk_size(result, dim));
    return wk_count(result) == 0 ||
           interleave_evenly(result, input, flat ? wk_ndim(input) - 1 : dim, count);
}

/* Then the shape rule has checked the count, and the result's size tells it. */
static bool repeats_by_a_number(const wk_call *call) {
    const wick_tensor *repeats = wk_arg_tensor(call, REPEATS);
    return !wk_device_of(repeats) && wk_ndim(repeats) == 0 && !wk_given(call, OUTPUT_SIZE);
}

static bool interleave_on_gpu(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim = wk_given(call, DIM) ? wk_arg_dim(call, DIM, wk_ndim(input)) : wk_ndim(input) - 1;
    int64_t count = wk_count(results[0]);
    return count == 0 || interleave_evenly(results[0], input, dim, count / wk_count(input));
}

WK_OP(repeat_interleave) = {
    {.name = "repeat_interleave",
     .family = "shape",
     .summary = "Repeats each slice of a dim in place",
     .result_dtype = "the input's",
     .example = "torch repeat_interleave '[1,2,3]' '[2,0,1]' --print",
     .example_output = "[1.0,1.0,3.0]"},
    WK_PARAMS(WK_INPUT,
              WK_OPERAND("repeats", INDEX,
                         "one count for all slices, or a vector with the count of each"),
              WK_OPTION("dim", INT,
                        "the dim to repeat along; when not given, the input is flattened"),
              WK_OPTION("output_size", SIZE, "the size of that dim in the result, if it is known")),
    WK_KERNEL(interleave_shape, interleave_run, interleave_on_gpu, repeats_by_a_number),
    WK_DERIVATIVE(wk_derive_by_positions),
};
