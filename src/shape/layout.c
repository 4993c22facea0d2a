#include "shape/layout.h"

#include "base/error.h"

#include <inttypes.h>

bool wk_check_rank(int64_t ndim) {
    return ndim <= WICK_MAX_DIMS ||
           wk_fail(WICK_ERROR_OVERFLOW, "%" PRId64 " dims are more than the limit of %d", ndim,
                   WICK_MAX_DIMS);
}

bool wk_check_sizes(const wk_layout *layout) {
    wick_sym bytes = sym_of(wk_itemsize(layout->dtype));
    for (int d = 0; d < layout->ndim; d++) {
        wick_sym size = layout->size[d];
        if (sym_is_valid(size) && !sym_require(sym_ge(size, sym_of(0)))) {
            return wk_fail(WICK_ERROR_SHAPE, "shape %s has a negative size",
                           wk_shape_text(layout).chars);
        }
        /* What a symbol multiplies it by is checked when that has a value. */
        if (!sym_is_valid(size) || (sym_is_plain(size) && sym_value(size) != 0))
            bytes = sym_mul(bytes, size);
    }
    return sym_is_valid(bytes) ||
           wk_fail(WICK_ERROR_OVERFLOW,
                   "shape %s is too large: its size in bytes overflows 64 bits",
                   wk_shape_text(layout).chars);
}

/* As in PyTorch, an empty dim counts as 1 in the strides of the dims outside it. */
static wick_sym stride_outside(const wk_layout *layout, int dim) {
    return sym_mul(layout->stride[dim], sym_max(layout->size[dim], sym_of(1)));
}

bool wk_layout_dense(wk_layout *layout, wick_dtype dtype, const wick_sym *size, int64_t ndim) {
    if (!wk_check_rank(ndim)) return false;
    layout->dtype = dtype;
    layout->ndim = (int)ndim;
    layout->offset = sym_of(0);
    for (int d = 0; d < ndim; d++) layout->size[d] = size[d];
    if (!wk_check_sizes(layout)) return false;
    for (int d = layout->ndim - 1; d >= 0; d--) {
        layout->stride[d] = d == ndim - 1 ? sym_of(1) : stride_outside(layout, d + 1);
    }
    return true;
}

bool wk_layout_of_numbers(wk_layout *layout, wick_dtype dtype, const int64_t *size, int64_t ndim) {
    if (!wk_check_dtype(dtype) || !wk_check_rank(ndim)) return false;
    for (int d = 0; d < ndim; d++) {
        if (size[d] < 0) return wk_fail(WICK_ERROR_SHAPE, "size %" PRId64 " is negative", size[d]);
        layout->size[d] = sym_of(size[d]);
    }
    return wk_layout_dense(layout, dtype, layout->size, ndim);
}

static bool moves_along(const wk_layout *layout, int dim) {
    return dim >= 0 &&
           !sym_known(sym_or(sym_is(layout->size[dim], 1), sym_is(layout->stride[dim], 0)));
}

/* Negative if dim `a` lies inside dim `b` in memory, positive if outside, 0 if no model tells. */
static int compare_dims(int ndim, int a, int b, const wk_layout *const *models, int count) {
    for (int m = 0; m < count; m++) {
        const wk_layout *model = models[m];
        int missing = ndim - model->ndim;
        if (!moves_along(model, a - missing) || !moves_along(model, b - missing)) continue;
        wick_sym stride_a = model->stride[a - missing];
        wick_sym stride_b = model->stride[b - missing];
        if (sym_typically_less(stride_a, stride_b)) return -1;
        if (sym_typically_less(stride_b, stride_a)) return 1;
    }
    return 0;
}

bool wk_layout_dense_like(wk_layout *layout, const wk_layout *const *models, int count) {
    if (!wk_check_sizes(layout)) return false;
    int ndim = layout->ndim;
    int order[WICK_MAX_DIMS]; /* innermost first */
    /* An insertion sort that steps over dims with no opinion, leaving them where they are. */
    for (int i = 0; i < ndim; i++) {
        int dim = order[i] = ndim - 1 - i;
        for (int at = i, j = i - 1; j >= 0; j--) {
            int comparison = compare_dims(ndim, dim, order[j], models, count);
            if (comparison > 0) break;
            if (comparison == 0) continue;
            order[at] = order[j];
            order[at = j] = dim;
        }
    }
    layout->offset = sym_of(0);
    for (int i = 0; i < ndim; i++) {
        layout->stride[order[i]] = i == 0 ? sym_of(1) : stride_outside(layout, order[i - 1]);
    }
    return true;
}

/* Whether the strides are the very ones of wk_layout_dense, for sizes that may or may not be 0. */
static bool has_dense_strides(const wk_layout *layout) {
    wick_sym expected = sym_of(1);
    for (int d = layout->ndim - 1; d >= 0; d--) {
        if (!sym_known(sym_or(sym_is(layout->size[d], 1), sym_eq(layout->stride[d], expected))))
            return false;
        expected = sym_mul(expected, sym_max(layout->size[d], sym_of(1)));
    }
    return true;
}

bool wk_is_contiguous(const wk_layout *layout) {
    wick_sym expected = sym_of(1);
    bool contiguous = true;
    for (int d = layout->ndim - 1; d >= 0; d--) {
        contiguous &=
            sym_known(sym_or(sym_is(layout->size[d], 1), sym_eq(layout->stride[d], expected)));
        expected = sym_mul(expected, layout->size[d]);
    }
    return contiguous || sym_known(sym_is(expected, 0)) ||
           (!sym_is_plain(expected) && has_dense_strides(layout));
}

wick_sym wk_extent(const wk_layout *layout) {
    if (sym_known(sym_is(wk_numel(layout), 0))) return sym_of(0);
    wick_sym extent = sym_of(1);
    for (int d = 0; d < layout->ndim; d++) {
        extent = sym_add(extent, sym_mul(sym_sub(layout->size[d], sym_of(1)), layout->stride[d]));
    }
    return extent;
}

bool wk_insert_dim(wk_layout *layout, int dim, wick_sym size, wick_sym stride) {
    if (!wk_check_rank(layout->ndim + 1)) return false;
    for (int d = layout->ndim++; d > dim; d--) {
        layout->size[d] = layout->size[d - 1];
        layout->stride[d] = layout->stride[d - 1];
    }
    layout->size[dim] = size;
    layout->stride[dim] = stride;
    return true;
}

void wk_remove_dims(wk_layout *layout, wk_dims dims) {
    int kept = 0;
    for (int d = 0; d < layout->ndim; d++) {
        if (wk_has_dim(dims, d)) continue;
        layout->size[kept] = layout->size[d];
        layout->stride[kept++] = layout->stride[d];
    }
    layout->ndim = kept;
}

static bool has_same_words(const wk_layout *a, const wk_layout *b) {
    bool same = a->ndim == b->ndim;
    for (int d = 0; same && d < a->ndim; d++) same = a->size[d].word == b->size[d].word;
    return same;
}

bool wk_broadcast(wk_layout *shape, const wk_layout *other) {
    if (has_same_words(shape, other)) return true;
    int ndim = shape->ndim > other->ndim ? shape->ndim : other->ndim;
    wick_sym size[WICK_MAX_DIMS];
    for (int back = 1; back <= ndim; back++) {
        wick_sym a = back <= shape->ndim ? shape->size[shape->ndim - back] : sym_of(1);
        wick_sym b = back <= other->ndim ? other->size[other->ndim - back] : sym_of(1);
        if (sym_known(sym_eq(a, b)) || wk_stretches(b, a)) {
            size[ndim - back] = a;
        } else if (wk_stretches(a, b) || sym_require(sym_eq(a, b))) {
            size[ndim - back] = sym_is_plain(a) && !sym_is_plain(b) && sym_value(a) != 1 ? a : b;
        } else {
            return wk_fail(WICK_ERROR_SHAPE, "shapes %s and %s do not broadcast",
                           wk_shape_text(shape).chars, wk_shape_text(other).chars);
        }
    }
    /* The strides mean nothing now, but an iterator over the shape still multiplies them. */
    for (int d = shape->ndim; d < ndim; d++) shape->stride[d] = sym_of(0);
    shape->ndim = ndim;
    for (int d = 0; d < ndim; d++) shape->size[d] = size[d];
    return true;
}

bool wk_same_shape(const wk_layout *a, const wk_layout *b) {
    if (a->ndim != b->ndim) return false;
    for (int d = 0; d < a->ndim; d++) {
        if (!sym_require(sym_eq(a->size[d], b->size[d]))) return false;
    }
    return true;
}

bool wk_wrap_dim(int64_t dim, int ndim, int *wrapped) {
    int range = ndim > 0 ? ndim : 1;
    if (dim < -range || dim >= range) {
        return wk_fail(WICK_ERROR_INDEX,
                       "dim %" PRId64 " is out of range: it must be from %d to %d", dim, -range,
                       range - 1);
    }
    *wrapped = (int)(dim < 0 ? dim + range : dim);
    return true;
}

bool wk_wrap_dims(const int64_t *dims, int count, int ndim, wk_dims *set) {
    wk_dims seen = 0;
    for (int i = 0; i < count; i++) {
        int dim;
        if (!wk_wrap_dim(dims[i], ndim, &dim)) return false;
        if (wk_has_dim(seen, dim))
            return wk_fail(WICK_ERROR_ARGUMENT, "dim %d appears more than once", dim);
        seen |= UINT32_C(1) << dim;
    }
    *set = seen & wk_all_dims(ndim);
    return true;
}
