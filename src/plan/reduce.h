/* The reduction driver: runs a reducer over any dims of any layout, in memory order, on all
 * threads. How the work is cut depends on shape and layout alone, and the pieces merge in a fixed
 * order, so the bits do not depend on the thread count. */
#pragma once

#include "iter/iter.h"
#include "kernels/reduce.h"

enum { WK_REDUCE_MAX_INPUTS = 2, WK_REDUCE_MAX_RESULTS = 2 };

typedef struct wk_reduction wk_reduction;
typedef bool wk_reduce_fn(const wk_reduction *reduction);

struct wk_reduction {
    const wk_reducer *reducer;
    wk_reduce_args args; /* the driver fills in the count */

    int input_count;
    const wick_tensor *inputs[WK_REDUCE_MAX_INPUTS];
    const wk_layout *shape; /* what the inputs broadcast to */
    wk_dims dims;
    bool keepdim;
    bool indexed; /* the reducer wants each element's row-major index within the reduced dims */

    bool needs_elements;
    const struct wk_expression *elementwise; /* of a loss, for when nothing is reduced */
    bool open_ended;    /* more elements may follow, so the kernel must not depend on the shape */
    bool of_difference; /* the reducer of a pair depends on x - y alone */

    wick_dtype read_as; /* elements are first cast to this */
    bool real;          /* the arithmetic must not be integer */
    bool integral;      /* the arithmetic must be integer */
    bool must_fit;      /* an integer result that its dtype cannot hold is an error */
    bool counts;        /* elements may be absent, so it needs a kernel that counts them */

    int result_count;
    int first_slot; /* result i is this slot plus i */
    wick_dtype result_dtypes[WK_REDUCE_MAX_RESULTS];
    wick_tensor *results[WK_REDUCE_MAX_RESULTS]; /* of any strides and dtype */

    /* Optional. */
    const wk_reduce_kernel *kernel; /* once chosen, it serves all parts and all threads */
    wk_reduce_fn *in_memory;        /* runs in the place of wk_reduce, on inputs that are */
    wk_states unfinished;           /* for a part: where its states go, in place of results */
    const wk_layout *whole;         /* for a part: the shape in which its indices count, */
    int64_t first_index;            /* and that of its first element */
};

/* The kernel that would run; NULL if the reducer has none for `read_as`. */
const wk_reduce_kernel *wk_reduce_kernel_for(const wk_reduction *reduction);

/* The same, but with states that do not count. */
const wk_reduce_kernel *wk_plain_kernel_for(const wk_reduction *reduction);

static inline struct wk_device *wk_device_of_reduction(const wk_reduction *r) {
    struct wk_device *device = r->inputs[0]->storage->device;
    return device ? device : r->inputs[r->input_count - 1]->storage->device;
}

static inline int wk_first_reduced(const wk_reduction *r) { return __builtin_ctz(r->dims); }

/* Below 0 for a dim that the input lacks. */
static inline int wk_dim_in_input(const wk_reduction *r, int input, int dim) {
    return dim - r->shape->ndim + wk_ndim(r->inputs[input]);
}

static inline int64_t wk_input_step(const wk_reduction *r, int input, int dim) {
    dim = wk_dim_in_input(r, input, dim);
    return dim < 0 ? 0 : wk_step(r->inputs[input], dim);
}

/* The positions in the kept dims. */
static inline int64_t wk_kept_count(const wk_reduction *r) {
    int64_t count = 1;
    for (int d = 0; d < r->shape->ndim; d++)
        count *= wk_has_dim(r->dims, d) ? 1 : sym_value(r->shape->size[d]);
    return count;
}

static inline wick_sym wk_reduced_length(const wk_reduction *r) {
    wick_sym length = sym_of(1);
    for (int d = 0; d < r->shape->ndim; d++) {
        if (wk_has_dim(r->dims, d)) length = sym_mul(length, r->shape->size[d]);
    }
    return length;
}

/* Whether it fails for a result of fewer than `args.least` elements, having no NaN to give. */
static inline bool wk_minds_too_few(const wk_reduction *r) {
    return r->args.least > 0 && (r->indexed || !wk_is_floating(r->result_dtypes[0]) ||
                                 wk_reduce_kernel_for(r)->lane == WICK_INT64);
}

/* The inputs may be pending, if they are settled. Cuts are ignored: see plan/reduce_pass.h. */
bool wk_reduce(const wk_reduction *reduction);

/* The same for several. Those that are cut into tiles alike take each in turn while it is in cache,
 * and get the bits that they would alone. It reorders the array. */
bool wk_reduce_together(const wk_reduction **group, int count);

/* The same for inputs [N,1,D] and [1,M,D] over dim 2, in blocks that stay in cache. */
bool wk_reduce_all_pairs(const wk_reduction *reduction);

/* Bytes from a slot to the next that leave `width` states the room that kernels need. */
static inline int64_t wk_states_pitch(const wk_reduce_kernel *kernel, int64_t width) {
    return wk_round_up(width * kernel->lane_bytes, WK_CACHE_LINE) + WK_CACHE_LINE;
}

/* The two halves of wk_reduce, with a state for each element of a row-major result. The first
 * takes that result's layout in place of the tensor. The second uses up the states, which it starts
 * itself if the `length` that each covers is 0. */
bool wk_reduce_to_states(const wk_reduction *reduction, const wk_layout *result, wk_states states);
bool wk_finish_states(const wk_reduction *reduction, wk_states states, int64_t length);
