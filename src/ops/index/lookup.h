/* The loop behind the ops that read or write through an index. */
#pragma once

#include "graph/op.h"
#include "ops/shape/window.h"

/* `values` and `index` have the job's sizes. So has `table`, but for `dim`, where it has `entries`
 * and the index picks one. */
typedef struct wk_lookup_job {
    wk_window values, index, table;
    int ndim; /* at least 1 */
    int64_t size[WICK_MAX_DIMS];
    int dim;
    int64_t entries;
    bool from_end; /* whether a negative index counts from the end */
    /* Values go to the table, and the last along `dim` wins. Otherwise they come from it. */
    bool scatter;
    /* For a scatter, NULL or what the table starts as. It is copied as the work goes, while both
     * are in the cache, so the job must not be empty. */
    const wk_window *initial;
    const wick_tensor *whole_index; /* where a device's bad index is looked for */
} wk_lookup_job;

/* A job with the sizes of `shape`, in which a 0-d tensor counts as a vector of one element. */
wk_lookup_job wk_lookup_job_for(const wick_tensor *shape, const wick_tensor *values,
                                const wick_tensor *index, const wick_tensor *table, int dim);

/* Lays an index that is a vector along the dim, so that it picks whole slices. */
void wk_index_slices(wk_lookup_job *job);

/* Fails on an index out of range. On a device there is no `initial`. */
bool wk_run_lookup(const wk_lookup_job *job);

#define WK_INDEXED_DIM WK_OPTION("dim", INT, "the dim that the index runs along", WK_DEFAULT_INT(0))
#define WK_SCATTER_PARAMS                                                                         \
    WK_PARAMS(                                                                                    \
        WK_INPUT, WK_OPERAND("index", INDEX, "positions from 0, with as many dims as the input"), \
        WK_OPERAND("src", TENSOR,                                                                 \
                   "a number, or a tensor of the input's dtype and at least the index's sizes"),  \
        WK_INDEXED_DIM)

/* The shape rule of an op that has those. */
int wk_scatter_shape(wk_call *call, wk_layout *result);

/* The gradient of such an op's src: 0 beyond the sizes of the index. */
wick_tensor *wk_gradient_of_src(wk_backward *b);

bool wk_fail_index(int64_t index, int dim, int64_t entries);

/* The layout of the slices of the first operand that the second, a vector, picks along `dim_at`. */
bool wk_slices_shape(const wk_call *call, int dim_at, wk_layout *slices);

/* What tasks found out of range. It keeps the greatest, so that the message does not depend on
 * their order. */
typedef struct wk_bad_index {
    atomic_bool found;
    _Atomic int64_t index; /* starts as INT64_MIN */
} wk_bad_index;

void wk_note_bad_index(wk_bad_index *bad, int64_t index);

/* Fills `result` with the slices of `input` that a vector of int32 or int64 picks. */
bool wk_pick_slices(wick_tensor *result, const wick_tensor *input, const wick_tensor *index,
                    int dim);

/* A 0-d or 1-d tensor of integers, for reading one at a time. */
typedef struct wk_indices {
    const char *data;
    wick_dtype dtype;
    int64_t step, length;
} wk_indices;

static inline wk_indices wk_indices_of(const wick_tensor *t) {
    return (wk_indices){wk_data(t), wk_dtype(t), wk_ndim(t) > 0 ? wk_step(t, 0) : 0, wk_count(t)};
}

/* Reads exactly once, since a mapped file can change between a check and a second read. */
static inline int64_t wk_index_at(const wk_indices *indices, int64_t i) {
    const char *at = indices->data + i * indices->step;
    switch (indices->dtype) {
    case WICK_INT64: return *(const volatile int64_t *)at;
    case WICK_INT32: return *(const volatile int32_t *)at;
    case WICK_INT16: return *(const volatile int16_t *)at;
    case WICK_INT8: return *(const volatile int8_t *)at;
    default: return *(const volatile uint8_t *)at;
    }
}
