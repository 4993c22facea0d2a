/* The positions of the elements that are not 0. Counting each span tells where its part of the
 * result begins, so that the spans can be listed on all threads. */
#include "base/parallel.h"
#include "kernels/move/lookup.h"
#include "ops/temporary.h"

enum { TILE = 1024, SPAN = 2 * WK_GRAIN };

typedef struct listing {
    const wk_lookup_kernels *kernels;
    const uint8_t *flags; /* a row-major copy, which cannot change between the two passes */
    const int64_t *size;
    int ndim;
    int64_t *starts; /* each span's count, and then its first row of the result */
    int64_t *result;
} listing;

static void count_span(void *context, int64_t begin, int64_t end) {
    const listing *job = context;
    job->starts[begin / SPAN] = job->kernels->count_true(job->flags + begin, end - begin);
}

/* Moves a position `distance` elements on, dividing only where a dim runs over. */
static void advance(int64_t *position, const int64_t *size, int ndim, int64_t distance) {
    for (int d = ndim - 1; d >= 0; d--) {
        position[d] += distance;
        if (position[d] < size[d]) return;
        distance = position[d] / size[d];
        position[d] %= size[d];
    }
}

static void list_span(void *context, int64_t begin, int64_t end) {
    const listing *job = context;
    int ndim = job->ndim;
    int64_t *row = job->result + job->starts[begin / SPAN] * ndim;
    int64_t position[WICK_MAX_DIMS] = {0}, previous = 0, found[TILE] = {0};
    for (int64_t first = begin; first < end; first += TILE) {
        int64_t count = 0;
        for (int64_t i = first; i < wk_min(first + TILE, end); i++) {
            found[count] = i;
            count += job->flags[i] != 0;
        }
        for (int64_t i = 0; i < count; i++) {
            advance(position, job->size, ndim, found[i] - previous);
            previous = found[i];
            for (int d = 0; d < ndim; d++) *row++ = position[d];
        }
    }
}

static bool count_rows(wk_call *call, int64_t *rows) {
    return wick_item_int(wk_temp(call, wick_count_nonzero(wk_arg_tensor(call, 0), NULL)), rows) ==
           WICK_OK;
}

static int nonzero_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, 0);
    wick_sym size[] = {sym_of(0), sym_of(input->ndim)};
    return wk_data_size(call, count_rows, wk_numel(input), &size[0]) &&
           wk_layout_dense(result, WICK_INT64, size, 2);
}

static bool nonzero_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, 0);
    if (wk_count(results[0]) == 0) return true;
    int64_t spans = wk_ceil_div(wk_count(input), SPAN), rows = 0;
    const wick_tensor *flags = wk_temp(call, wk_dense_copy(input, WICK_BOOL8));
    int64_t *starts = wk_temp_words(call, spans);
    if (!flags || !starts) return false;
    listing job = {.kernels = wk_lookup(),
                   .flags = (const uint8_t *)wk_data(flags),
                   .size = wick_shape(input),
                   .ndim = wk_ndim(input),
                   .starts = starts,
                   .result = (int64_t *)wk_data(results[0])};
    if (!wk_parallel_for(wk_count(input), SPAN, count_span, &job)) return false;
    for (int64_t span = 0; span < spans; span++) {
        int64_t count = job.starts[span];
        job.starts[span] = rows;
        rows += count;
    }
    if (rows != wk_size(results[0], 0))
        return wk_fail(WICK_ERROR_IO, "the input changed while it was being read");
    return wk_parallel_for(wk_count(input), SPAN, list_span, &job);
}

WK_OP(nonzero) = {
    {.name = "nonzero",
     .family = "shape",
     .summary = "The position of each element that is not 0, a row each, in row-major order",
     .result_dtype = "int64",
     .example = "torch nonzero '[[0,5],[7,0]]' --print",
     .example_output = "[[0,1],[1,0]]"},
    WK_PARAMS(WK_INPUT),
    WK_KERNEL(nonzero_shape, nonzero_run),
};
