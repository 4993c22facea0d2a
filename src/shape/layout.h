/* A layout says where a tensor's elements lie in its storage. Shape rules compute layouts. */
#pragma once

#include "base/dtype.h"
#include "shape/sym.h"

#include <wick/tensor.h>

/* Strides and the offset count elements and are never negative. */
typedef struct wk_layout {
    wick_dtype dtype;
    int ndim;
    wick_sym offset;
    wick_sym size[WICK_MAX_DIMS];
    wick_sym stride[WICK_MAX_DIMS];
} wk_layout;

/* A set of dims: bit d stands for dim d. */
typedef uint32_t wk_dims;

static inline bool wk_has_dim(wk_dims dims, int dim) { return (dims >> dim) & 1; }
static inline wk_dims wk_all_dims(int ndim) { return (UINT32_C(1) << ndim) - 1; }

/* Copies only the dims in use, which matters to the cost of a small op. */
static inline void wk_layout_copy(wk_layout *to, const wk_layout *from) {
    to->dtype = from->dtype;
    to->ndim = from->ndim;
    to->offset = from->offset;
    for (int d = 0; d < from->ndim; d++) {
        to->size[d] = from->size[d];
        to->stride[d] = from->stride[d];
    }
}

static inline wick_sym wk_numel(const wk_layout *layout) {
    wick_sym numel = sym_of(1);
    for (int d = 0; d < layout->ndim; d++) numel = sym_mul(numel, layout->size[d]);
    return numel;
}

static inline wk_text wk_shape_text(const wk_layout *layout) {
    return wk_syms_text(layout->size, layout->ndim);
}

bool wk_check_rank(int64_t ndim);

/* Sets a row-major layout from sizes, which may be the layout's own. Fails on too many dims, a
 * negative size, or bytes that overflow. */
bool wk_layout_dense(wk_layout *layout, wick_dtype dtype, const wick_sym *size, int64_t ndim);

/* The same from numbers that nothing has checked yet. */
bool wk_layout_of_numbers(wk_layout *layout, wick_dtype dtype, const int64_t *size, int64_t ndim);

/* Sets dense strides for the sizes in place, with dims in the memory order of `models`, which
 * broadcast to them. The first model that tells two dims apart decides. */
bool wk_layout_dense_like(wk_layout *layout, const wk_layout *const *models, int count);

/* Fails unless no size is negative and the sizes other than 0 multiply to a byte count that fits.
 */
bool wk_check_sizes(const wk_layout *layout);

bool wk_is_contiguous(const wk_layout *layout);

/* Elements from the first to just past the last; 0 when there are none. */
wick_sym wk_extent(const wk_layout *layout);

bool wk_insert_dim(wk_layout *layout, int dim, wick_sym size, wick_sym stride);
void wk_remove_dims(wk_layout *layout, wk_dims dims);

/* Writes the sizes that a reduction of `dims` leaves, and gives how many. */
static inline int wk_reduced_sizes(wick_sym *size, const wk_layout *input, wk_dims dims,
                                   bool keepdim) {
    int ndim = 0;
    for (int d = 0; d < input->ndim; d++) {
        bool reduced = wk_has_dim(dims, d);
        if (!reduced || keepdim) size[ndim++] = reduced ? sym_of(1) : input->size[d];
    }
    return ndim;
}

/* Broadcasts the sizes of `shape` with those of `other`, in place. Strides are left unset. */
bool wk_broadcast(wk_layout *shape, const wk_layout *other);

/* For validity: it compares with sym_require, and sets no error. */
bool wk_same_shape(const wk_layout *a, const wk_layout *b);

/* Turns a dim in [-ndim, ndim) into one in [0, ndim). As in PyTorch, a 0-d tensor takes 0 and -1.
 */
bool wk_wrap_dim(int64_t dim, int ndim, int *wrapped);

/* The same for a list, in which a repeat is an error. The set of a 0-d tensor is empty. */
bool wk_wrap_dims(const int64_t *dims, int count, int ndim, wk_dims *set);
