/* Tensors from the caller's memory and numbers. */
#include "base/error.h"
#include "base/options.h"
#include "tensor/tensor.h"

#include <inttypes.h>
#include <string.h>

bool wk_read_integers(const wick_value *value, const char *what, const int64_t **items,
                      int *count) {
    bool single = value->kind == WICK_VALUE_INT;
    *items = single ? &value->as.integer : value->as.integers;
    *count = single ? 1 : value->count;
    return single || (value->kind == WICK_VALUE_INTS && *count >= 0 && (*items || *count == 0)) ||
           wk_fail(WICK_ERROR_ARGUMENT, "%s must be a list of integers", what);
}

static bool read_layout(wk_layout *layout, const void *data, wick_dtype dtype, wick_value shape) {
    const int64_t *size;
    int ndim;
    return wk_read_integers(&shape, "the shape", &size, &ndim) &&
           wk_layout_of_numbers(layout, dtype, size, ndim) &&
           (data || sym_value(wk_numel(layout)) == 0 ||
            wk_fail(WICK_ERROR_ARGUMENT, "the data is NULL"));
}

static bool read_strides(wk_layout *layout, wick_value strides) {
    const int64_t *stride;
    int count;
    if (!wk_read_integers(&strides, "the strides", &stride, &count)) return false;
    if (count != layout->ndim) {
        return wk_fail(WICK_ERROR_SHAPE, "%d strides for shape %s", count,
                       wk_shape_text(layout).chars);
    }
    for (int d = 0; d < count; d++) {
        if (stride[d] < 0 || stride[d] > INT64_MAX / WK_MAX_ITEMSIZE) {
            return wk_fail(WICK_ERROR_SHAPE, "stride %" PRId64 " is out of range", stride[d]);
        }
        layout->stride[d] = sym_of(stride[d]);
    }
    return true;
}

wick_tensor *wick_from_data(const void *data, wick_dtype dtype, wick_value shape) {
    wk_layout layout;
    wick_tensor *tensor = read_layout(&layout, data, dtype, shape) ? wk_tensor_new(&layout) : NULL;
    if (!tensor || !data) return tensor;
    char *bytes = tensor->storage->data;
    size_t count = tensor->storage->bytes;
    memcpy(bytes, data, count);
    for (size_t i = 0; dtype == WICK_BOOL8 && i < count; i++) bytes[i] = (char)(bytes[i] != 0);
    return tensor;
}

wick_tensor *wick_wrap(void *data, wick_dtype dtype, wick_value shape, const wick_wrap_opts *opts) {
    wick_wrap_opts options;
    wk_layout layout;
    if (!wk_read_options(&options, sizeof options, opts) ||
        !read_layout(&layout, data, dtype, shape) ||
        (options.strides.kind != WICK_VALUE_UNSET && !read_strides(&layout, options.strides))) {
        return NULL;
    }
    if ((uintptr_t)data % wk_itemsize(dtype) != 0) {
        return wk_fail_null(WICK_ERROR_ARGUMENT, "the data is not aligned for %s",
                            wick_dtype_name(dtype));
    }
    wick_sym bytes = sym_mul(wk_extent(&layout), sym_of(wk_itemsize(dtype)));
    if (!sym_is_valid(bytes)) return NULL;

    /* The tensor comes first, so that no failure runs the deleter. */
    wick_tensor *tensor = wk_tensor_new(&(wk_layout){dtype, .ndim = 1});
    if (!tensor) return NULL;
    static max_align_t nowhere;
    wk_storage *storage = wk_storage_wrap(data ? data : &nowhere, sym_value(bytes),
                                          options.read_only, options.deleter, options.context);
    if (!storage) return wk_keep_if(tensor, false);
    wk_storage_release(tensor->storage);
    tensor->storage = storage;
    tensor->layout = layout;
    return tensor;
}

wick_tensor *wick_number(wick_value number) {
    bool truth = number.as.integer != 0;
    wick_value scalar = WICK_INT_ARRAY(NULL, 0);
    wick_tensor *tensor;
    switch (number.kind) {
    case WICK_VALUE_BOOL: tensor = wick_from_data(&truth, WICK_BOOL8, scalar); break;
    case WICK_VALUE_INT: tensor = wick_from_data(&number.as.integer, WICK_INT64, scalar); break;
    case WICK_VALUE_FLOAT: tensor = wick_from_data(&number.as.real, WICK_FLOAT64, scalar); break;
    default: return wk_fail_null(WICK_ERROR_ARGUMENT, "a number is a bool, an integer or a float");
    }
    if (tensor) tensor->is_number = true;
    return tensor;
}
