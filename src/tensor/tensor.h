/* A tensor is a layout over a storage. */
#pragma once

#include "shape/context.h"
#include "shape/layout.h"
#include "tensor/node.h"
#include "tensor/storage.h"

struct wick_tensor {
    atomic_long references;
    wk_storage *storage;
    wk_node *origin;      /* of a meta tensor, but for a composite's temporaries */
    wk_node *history;     /* of a real tensor that requires a gradient: its step, or its leaf */
    int64_t result_index; /* among the results of either */
    bool is_number;       /* made by wick_number */
    bool requires_grad;
    wk_layout layout;
};

/* The storage of every meta tensor. */
extern wk_storage wk_no_storage;

static inline bool wk_is_meta(const wick_tensor *tensor) {
    return tensor->storage == &wk_no_storage;
}

/* Fails for NULL and for a meta tensor. It is enough for wk_copy and wk_reduce. */
bool wk_check_values(const wick_tensor *tensor);

/* The same, and computes a pending tensor. */
bool wk_compute(const wick_tensor *tensor);

/* The same, and fails for a tensor on a device. Whatever reads a caller's memory asks this first.
 */
bool wk_check_data(const wick_tensor *tensor);

/* Uninitialised memory for a layout from wk_layout_dense or wk_layout_dense_like. */
wick_tensor *wk_tensor_new(const wk_layout *layout);

/* The same, row-major, from plain sizes. */
wick_tensor *wk_tensor_empty(wick_dtype dtype, const int64_t *size, int64_t ndim);

/* Retains the storage. The layout must lie inside it. */
wick_tensor *wk_tensor_view(wk_storage *storage, const wk_layout *layout);

/* Another handle for a real tensor's value, which stays so if the first is made writable. */
wick_tensor *wk_alias(const wick_tensor *tensor);

/* For the end of a function that makes a tensor: gives it if `ok`, and else releases it. */
static inline wick_tensor *wk_keep_if(wick_tensor *tensor, bool ok) {
    if (!ok) wick_release(tensor);
    return ok ? tensor : NULL;
}

/* Marks the storage writable, first copying it if it is shared or read-only. */
bool wk_make_writable(wick_tensor *tensor);

/* Reads an integer or a list of them. The items live as long as `value`. */
bool wk_read_integers(const wick_value *value, const char *what, const int64_t **items, int *count);

/* The same for a tensor, a list of them, or none if it is unset. */
bool wk_read_tensors(const wick_value *value, const char *what, wick_tensor *const **items,
                     int *count);

/* The plain numbers of a tensor that has data, for loops. */
static inline wick_dtype wk_dtype(const wick_tensor *t) { return t->layout.dtype; }
static inline int wk_ndim(const wick_tensor *t) { return t->layout.ndim; }
static inline int64_t wk_size(const wick_tensor *t, int d) { return sym_value(t->layout.size[d]); }
static inline int64_t wk_count(const wick_tensor *t) { return sym_value(wk_numel(&t->layout)); }

/* The type in which the values were loaded, unless they may have been written; else the dtype. */
static inline wick_dtype wk_stored_type(const wick_tensor *t) {
    wick_dtype type = (wick_dtype)t->storage->stored_as;
    return type && !t->storage->writable ? type : wk_dtype(t);
}

/* In bytes; 0 for a dim of size 1, whose stride means nothing. */
static inline int64_t wk_step(const wick_tensor *t, int d) {
    return wk_size(t, d) > 1 ? sym_value(t->layout.stride[d]) * wk_itemsize(wk_dtype(t)) : 0;
}

/* Whether it has the strides of a layout of its rank, in the dims where those matter. */
static inline bool wk_has_strides(const wick_tensor *t, const wk_layout *layout) {
    for (int d = 0; d < layout->ndim; d++) {
        if (wk_size(t, d) > 1 && sym_value(t->layout.stride[d]) != sym_value(layout->stride[d]))
            return false;
    }
    return true;
}

/* An empty view may point past its storage, so its offset is not applied. */
static inline char *wk_data(const wick_tensor *t) {
    int64_t offset = sym_value(t->layout.offset);
    if (offset == 0 || wk_count(t) == 0) return t->storage->data;
    return t->storage->data + offset * wk_itemsize(wk_dtype(t));
}
