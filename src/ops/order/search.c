/* Binary search, for a batch of values in step: no branch depends on the data, and the loads of one
 * step are all under way at once. Only the elements that are probed become keys. */
#include "base/parallel.h"
#include "graph/devices.h"
#include "kernels/line/select.h"
#include "ops/order/on_gpu.h"
#include "ops/order/sort_keys.h"
#include "ops/pointwise/exact.h"
#include "ops/temporary.h"

#include <string.h>

enum { BATCH = 256, TASK_VALUES = 32 * BATCH };

typedef struct search {
    const char *sorted, *values; /* dense, and of one dtype */
    int64_t *places;
    int64_t length, per_row, count; /* of a sorted row, of its values, and of all values */
    wick_dtype dtype;
    bool right;
    const wk_key_kernels *keys;
} search;

typedef union batch {
    int8_t of_1[BATCH];
    int16_t of_2[BATCH];
    int32_t of_4[BATCH];
    int64_t of_8[BATCH];
} batch;

WK_INLINE void search_batch(const search *s, int64_t first, int64_t count, int64_t width) {
    batch wanted, probed, probes;
    int64_t row_start[BATCH], at[BATCH];
    s->keys->encode(&wanted, s->values + first * width, count, s->dtype);
    for (int64_t i = 0; i < count; i++) at[i] = row_start[i] = (first + i) / s->per_row * s->length;

    /* The answer is one of `open` places from `at` on. */
    for (int64_t open = s->length + 1; open > 1; open -= open / 2) {
        int64_t half = open / 2;
        const char *sorted = s->sorted + (half - 1) * width;
        for (int64_t i = 0; i < count; i++)
            memcpy((char *)&probed + i * width, sorted + at[i] * width, (size_t)width);
        s->keys->encode(&probes, &probed, count, s->dtype);
        const batch *low = s->right ? &wanted : &probes, *high = s->right ? &probes : &wanted;
        int64_t invert = s->right ? -1 : 0;
        for (int64_t i = 0; i < count; i++)
            at[i] +=
                half & (-(int64_t)(wk_key_at(low, i, width) < wk_key_at(high, i, width)) ^ invert);
    }
    for (int64_t i = 0; i < count; i++) s->places[first + i] = at[i] - row_start[i];
}

static void search_range(void *context, int64_t begin, int64_t end) {
    const search *s = context;
    for (int64_t first = begin; first < end; first += BATCH) {
        int64_t count = wk_min(BATCH, end - first);
        WK_FOR_SIZE(wk_itemsize(s->dtype), search_batch, s, first, count);
    }
}

enum { FIRST, SECOND, RIGHT };

static bool find_places(wk_call *call, wick_tensor *sorted, wick_tensor *values,
                        wick_tensor *places) {
    if (wk_count(places) == 0) return true;
    wick_dtype dtype = wk_comparison_dtype(sorted, values);
    if (call->device)
        return wk_search_on_gpu(call, sorted, values, dtype, wk_arg_bool(call, RIGHT), places);
    sorted = wk_row_major(call, sorted, dtype);
    values = sorted ? wk_row_major(call, values, dtype) : NULL;
    if (!values) return false;
    int last = wk_ndim(sorted) - 1;
    search s = {.sorted = wk_data(sorted),
                .values = wk_data(values),
                .places = (int64_t *)wk_data(places),
                .length = wk_size(sorted, last),
                .per_row = last > 0 ? wk_size(values, last) : wk_count(values),
                .count = wk_count(values),
                .dtype = dtype,
                .right = wk_arg_bool(call, RIGHT),
                .keys = wk_select()->of[wk_itemsize(dtype)]};
    return wk_parallel_for(s.count, TASK_VALUES, search_range, &s);
}

static int searchsorted_shape(wk_call *call, wk_layout *result) {
    const wk_layout *sorted = wk_arg_layout(call, FIRST), *values = wk_arg_layout(call, SECOND);
    if (sorted->ndim == 0)
        return wk_fail(WICK_ERROR_SHAPE, "sorted must have at least 1 dim, not 0");
    bool agree = sorted->ndim == 1 || sorted->ndim == values->ndim;
    for (int d = 0; agree && d < sorted->ndim - 1; d++)
        agree = sym_require(sym_eq(sorted->size[d], values->size[d]));
    if (!agree)
        return wk_fail(WICK_ERROR_SHAPE,
                       "sorted %s and values %s must agree in all dims but the last",
                       wk_shape_text(sorted).chars, wk_shape_text(values).chars);
    return wk_layout_dense(result, WICK_INT64, values->size, values->ndim);
}

static bool searchsorted_run(wk_call *call, wick_tensor *const *results) {
    return find_places(call, wk_arg_tensor(call, FIRST), wk_arg_tensor(call, SECOND), results[0]);
}

#define RIGHT_OPTION WK_OPTION("right", BOOL, "go after equal elements, not before them")
#define SEARCH_DETAILS "The order is that of sort, with NaN last. It is not checked."

WK_OP(searchsorted) = {
    {.name = "searchsorted",
     .family = "order",
     .summary = "The index at which each value would go into a sorted row",
     .details = SEARCH_DETAILS,
     .result_dtype = "int64",
     .example = "torch searchsorted '[1,3,5]' '[0,3,6]' --print",
     .example_output = "[0,1,3]"},
    WK_PARAMS(WK_OPERAND("sorted", TENSOR,
                         "ascending: one vector, or a row for each row of values"),
              WK_OPERAND("values", TENSOR, "what to look for"), RIGHT_OPTION),
    WK_KERNEL(searchsorted_shape, searchsorted_run, searchsorted_run, wk_has_float64),
};

static int bucketize_shape(wk_call *call, wk_layout *result) {
    const wk_layout *values = wk_arg_layout(call, FIRST), *boundaries = wk_arg_layout(call, SECOND);
    if (boundaries->ndim != 1)
        return wk_fail(WICK_ERROR_SHAPE, "boundaries must be a vector, not of shape %s",
                       wk_shape_text(boundaries).chars);
    return wk_layout_dense(result, WICK_INT64, values->size, values->ndim);
}

static bool bucketize_run(wk_call *call, wick_tensor *const *results) {
    return find_places(call, wk_arg_tensor(call, SECOND), wk_arg_tensor(call, FIRST), results[0]);
}

WK_OP(bucketize) = {
    {.name = "bucketize",
     .family = "order",
     .summary = "The bucket of each value: how many boundaries are below it",
     .details = SEARCH_DETAILS,
     .result_dtype = "int64",
     .example = "torch bucketize '[0,3,6]' '[1,3,5]' --right --print",
     .example_output = "[0,2,3]"},
    WK_PARAMS(WK_OPERAND("values", TENSOR, "what to put in buckets"),
              WK_OPERAND("boundaries", TENSOR, "an ascending vector"), RIGHT_OPTION),
    WK_KERNEL(bucketize_shape, bucketize_run, bucketize_run, wk_has_float64),
};
