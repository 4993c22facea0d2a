/* A tensor's life, and what can be asked of it. */
#include "tensor/tensor.h"

#include "base/error.h"
#include "base/memory.h"
#include "tensor/device.h"

#include <stdlib.h>
#include <string.h>

/* Takes over the caller's reference to the storage. */
static wick_tensor *adopt(wk_storage *storage, const wk_layout *layout) {
    wick_tensor *tensor = storage ? wk_malloc(sizeof *tensor) : NULL;
    if (!tensor) {
        wk_storage_release(storage);
        return NULL;
    }
    atomic_init(&tensor->references, 1);
    tensor->storage = storage;
    tensor->origin = tensor->history = NULL;
    tensor->result_index = 0;
    tensor->is_number = false;
    tensor->requires_grad = false;
    wk_layout_copy(&tensor->layout, layout);
    return tensor;
}

wick_tensor *wk_tensor_new(const wk_layout *layout) {
    return adopt(wk_storage_new(sym_value(wk_numel(layout)) * wk_itemsize(layout->dtype)), layout);
}

wick_tensor *wk_tensor_new_on(wk_device *device, const wk_layout *layout) {
    if (!device) return wk_tensor_new(layout);
    size_t bytes = sym_value(wk_numel(layout)) * wk_itemsize(layout->dtype);
    return adopt(device->new_storage(device, bytes), layout);
}

wick_tensor *wk_tensor_empty(wick_dtype dtype, const int64_t *size, int64_t ndim) {
    wk_layout layout;
    return wk_layout_of_numbers(&layout, dtype, size, ndim) ? wk_tensor_new(&layout) : NULL;
}

wick_tensor *wk_tensor_view(wk_storage *storage, const wk_layout *layout) {
    return adopt(wk_storage_retain(storage), layout);
}

wick_tensor *wk_alias(const wick_tensor *tensor) {
    wick_tensor *alias = wk_tensor_view(tensor->storage, &tensor->layout);
    if (alias) alias->is_number = tensor->is_number;
    return alias;
}

wick_tensor *wick_retain(wick_tensor *tensor) {
    if (tensor) atomic_fetch_add_explicit(&tensor->references, 1, memory_order_relaxed);
    return tensor;
}

void wick_release(wick_tensor *tensor) {
    if (!tensor || !wk_drop_reference(&tensor->references)) return;
    wk_storage_release(tensor->storage);
    if (tensor->origin) wk_node_release(tensor->origin);
    if (tensor->history) wk_node_release(tensor->history);
    free(tensor);
}

bool wk_make_writable(wick_tensor *tensor) {
    if (!wk_check_data(tensor)) return false;
    wk_storage *old = tensor->storage;
    if (wk_storage_claim(old)) return true;
    size_t bytes = sym_value(wk_extent(&tensor->layout)) * wk_itemsize(wk_dtype(tensor));
    wk_storage *copy = wk_storage_new(bytes);
    if (copy && bytes > 0) memcpy(copy->data, wk_data(tensor), bytes);
    if (!copy || !wk_storage_verify(old)) {
        wk_storage_release(copy);
        return false;
    }
    copy->writable = true;
    tensor->storage = copy;
    tensor->layout.offset = sym_of(0);
    wk_storage_release(old);
    return true;
}

static bool present(const wick_tensor *tensor) { return wk_present(tensor, "the tensor"); }

static bool are_numbers(const wick_sym *items, int count, const char *what) {
    return wk_all_plain(items, count) || wk_fail(WICK_ERROR_ARGUMENT, "the %s %s is symbolic", what,
                                                 wk_syms_text(items, count).chars);
}

static bool has_shape(const wick_tensor *tensor) {
    return present(tensor) && are_numbers(tensor->layout.size, wk_ndim(tensor), "shape");
}

int wick_ndim(const wick_tensor *tensor) { return present(tensor) ? wk_ndim(tensor) : -1; }

const int64_t *wick_shape(const wick_tensor *tensor) {
    return has_shape(tensor) ? (const int64_t *)tensor->layout.size : NULL;
}

const int64_t *wick_strides(const wick_tensor *tensor) {
    return present(tensor) && are_numbers(tensor->layout.stride, wk_ndim(tensor), "stride")
               ? (const int64_t *)tensor->layout.stride
               : NULL;
}

int64_t wick_storage_offset(const wick_tensor *tensor) {
    return present(tensor) && are_numbers(&tensor->layout.offset, 1, "offset")
               ? sym_value(tensor->layout.offset)
               : -1;
}

int64_t wick_numel(const wick_tensor *tensor) { return has_shape(tensor) ? wk_count(tensor) : -1; }

int64_t wick_nbytes(const wick_tensor *tensor) {
    return has_shape(tensor) ? wk_count(tensor) * wk_itemsize(wk_dtype(tensor)) : -1;
}

wick_dtype wick_dtype_of(const wick_tensor *tensor) {
    return present(tensor) ? wk_dtype(tensor) : WICK_NO_DTYPE;
}

const char *wick_device(const wick_tensor *tensor) {
    if (!present(tensor)) return NULL;
    return wk_is_meta(tensor) ? "meta" : wk_device_name(wk_device_of(tensor));
}

bool wick_requires_grad(const wick_tensor *tensor) {
    return present(tensor) && tensor->requires_grad;
}

const void *wick_data(wick_tensor *tensor) {
    return wk_check_data(tensor) ? wk_data(tensor) : NULL;
}

void *wick_mutable_data(wick_tensor *tensor) {
    return present(tensor) && wk_make_writable(tensor) ? wk_data(tensor) : NULL;
}

bool wk_read_tensors(const wick_value *value, const char *what, wick_tensor *const **items,
                     int *count) {
    bool single = value->kind == WICK_VALUE_TENSOR;
    *items = single ? &value->as.tensor : value->as.tensors;
    *count = value->kind == WICK_VALUE_TENSORS ? value->count : single;
    if ((!single && value->kind != WICK_VALUE_TENSORS && value->kind != WICK_VALUE_UNSET) ||
        *count < 0 || (*count > 0 && !*items))
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be a tensor or a list of tensors", what);
    for (int i = 0; i < *count; i++) {
        if (!wk_present((*items)[i], "a tensor")) return false;
    }
    return true;
}
