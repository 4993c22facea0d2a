/* Selection by a mask. The elements are cut into spans; counting the mask in each tells where its
 * part of the result begins, so that the spans can be packed on all threads. */
#include "base/parallel.h"
#include "kernels/move/lookup.h"
#include "ops/shape/inverse.h"
#include "ops/temporary.h"

#include <string.h>

enum { INPUT, MASK };
enum { TILE = 2048, MIN_SPAN = 2 * WK_GRAIN, MAX_SPANS = 1 << 16 };

typedef struct selection {
    wick_iter it;
    const wk_lookup_kernels *kernels;
    wk_copier copier[2]; /* each operand to a contiguous tile */
    int64_t width;
    int64_t span_size, spans;
    int64_t *ends; /* for each span, how many are selected up to its end */
    char *result;  /* NULL while counting */
    atomic_bool mask_changed;
} selection;

/* A walk through one span. */
typedef struct cursor {
    const selection *job;
    int64_t position, end; /* in the result */
} cursor;

static void select_tile(void *context, const wk_block *part) {
    cursor *at = context;
    const selection *job = at->job;
    char mask_tile[TILE];
    const uint8_t *flags = wk_read_memory(&job->copier[MASK], wk_block_plane(part, MASK),
                                          part->length, part->rows, mask_tile);
    int64_t count = part->length * part->rows;
    if (!job->result) {
        at->position += job->kernels->count_true(flags, count);
        return;
    }
    _Alignas(WK_CACHE_LINE) char tile[TILE * WK_MAX_ITEMSIZE];
    const char *values = wk_read_memory(&job->copier[INPUT], wk_block_plane(part, INPUT),
                                        part->length, part->rows, tile);
    wk_compress_fn *compress = job->kernels->by_width[job->width].compress;
    int64_t room = at->end - at->position;
    if (room >= count) {
        at->position += compress(job->result + at->position * job->width, values, flags, count);
        return;
    }
    /* Near the end of the span, what compress writes beyond its result would land in the next. */
    int64_t kept = compress(tile, values, flags, count);
    if (kept > 0 && kept <= room)
        memcpy(job->result + at->position * job->width, tile, kept * job->width);
    at->position += kept;
}

static void select_block(void *context, const wk_block *block) {
    wk_each_part(block, 2, TILE, wk_max(TILE / block->length, 1), select_tile, context);
}

static void count_span(void *context, int64_t begin, int64_t end) {
    selection *job = context;
    cursor at = {job};
    wk_iter_range(&job->it, begin, end, select_block, &at);
    job->ends[begin / job->span_size] = at.position;
}

static void pack_span(void *context, int64_t begin, int64_t end) {
    selection *job = context;
    int64_t span = begin / job->span_size;
    cursor at = {job, span > 0 ? job->ends[span - 1] : 0, job->ends[span]};
    if (at.position == at.end) return;
    wk_iter_range(&job->it, begin, end, select_block, &at);
    if (at.position != at.end) job->mask_changed = true;
}

static bool joint_shape(const wk_call *call, wk_layout *shape) {
    wk_layout_copy(shape, wk_arg_layout(call, INPUT));
    return wk_broadcast(shape, wk_arg_layout(call, MASK)) && wk_check_sizes(shape);
}

/* Sets the job up and counts the mask. */
static bool survey(wk_call *call, selection *job, int64_t *total) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    const wick_tensor *mask = wk_arg_tensor(call, MASK);
    wk_layout shape;
    if (!joint_shape(call, &shape)) return false;
    *job = (selection){.kernels = wk_lookup(),
                       .copier = {wk_copier_for(wk_dtype(input), wk_dtype(input), wk_dtype(input)),
                                  wk_copier_for(wk_dtype(mask), wk_dtype(mask), WICK_BOOL8)},
                       .width = wk_itemsize(wk_dtype(input))};
    wk_iter_init(&job->it, &shape);
    wk_iter_add(&job->it, input);
    wk_iter_add(&job->it, mask);
    wk_iter_merge(&job->it);
    job->span_size = wk_max(MIN_SPAN, wk_ceil_div(job->it.numel, MAX_SPANS));
    job->spans = wk_ceil_div(job->it.numel, job->span_size);
    job->ends = wk_temp_words(call, job->spans);
    if (!job->ends || !wk_parallel_for(job->it.numel, job->span_size, count_span, job))
        return false;
    *total = 0;
    for (int64_t span = 0; span < job->spans; span++) {
        *total += job->ends[span];
        job->ends[span] = *total;
    }
    return true;
}

static bool count_selected(wk_call *call, int64_t *count) {
    selection job;
    return survey(call, &job, count);
}

static int masked_select_shape(wk_call *call, wk_layout *result) {
    wick_sym count;
    return joint_shape(call, result) &&
           wk_data_size(call, count_selected, wk_numel(result), &count) &&
           wk_layout_dense(result, wk_arg_layout(call, INPUT)->dtype, &count, 1);
}

static bool masked_select_run(wk_call *call, wick_tensor *const *results) {
    selection job;
    int64_t count;
    if (!survey(call, &job, &count)) return false;
    job.result = wk_data(results[0]);
    if (count != wk_count(results[0]))
        job.mask_changed = true;
    else if (!wk_parallel_for(job.it.numel, job.span_size, pack_span, &job))
        return false;
    return !job.mask_changed || wk_fail(WICK_ERROR_IO, "the mask changed while it was being read");
}

static wick_tensor *masked_select_derivative(wk_backward *b) {
    return b->at == INPUT ? wk_derive_by_positions(b) : wk_formula(b, "0");
}

WK_OP(masked_select) = {
    {.name = "masked_select",
     .family = "shape",
     .summary = "A vector of the elements where a mask is true, in row-major order",
     .result_dtype = "the input's",
     .example = "torch masked_select '[[1,2],[3,4]]' '[true,false]' --print",
     .example_output = "[1.0,3.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("mask", TENSOR,
                                   "broadcasts with the input; a number other than 0 is true")),
    WK_KERNEL(masked_select_shape, masked_select_run),
    WK_DERIVATIVE(masked_select_derivative),
};
