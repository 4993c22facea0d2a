/* What can be asked of a tensor whose sizes may be symbolic. */
#include "base/error.h"
#include "tensor/tensor.h"

static const wk_storage_class no_class = {.read_only = true};

/* Its one reference of its own is never dropped. */
wk_storage wk_no_storage = {.references = 1, .class = &no_class};

bool wk_check_values(const wick_tensor *tensor) {
    return wk_present(tensor, "the tensor") &&
           (!wk_is_meta(tensor) ||
            wk_fail(WICK_ERROR_ARGUMENT, "a meta tensor has no values: it is only the shape %s",
                    wk_shape_text(&tensor->layout).chars));
}

bool wk_compute(const wick_tensor *tensor) {
    return wk_check_values(tensor) &&
           (!wk_is_pending(tensor->storage) || tensor->storage->class->compute(tensor->storage));
}

bool wk_check_data(const wick_tensor *tensor) {
    if (tensor && tensor->storage->device)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "the tensor is on %s; move it to the cpu with `to`",
                       wick_device(tensor));
    return wk_compute(tensor);
}

bool wick_is_meta(const wick_tensor *tensor) {
    return wk_present(tensor, "the tensor") && wk_is_meta(tensor);
}

static wick_value list_of(const wick_sym *items, int count) {
    return wk_all_plain(items, count) ? WICK_INT_ARRAY((const int64_t *)items, count)
                                      : WICK_SYM_ARRAY(items, count);
}

wick_value wick_sym_shape(const wick_tensor *tensor) {
    return wk_present(tensor, "the tensor") ? list_of(tensor->layout.size, wk_ndim(tensor))
                                            : WICK_UNSET;
}

wick_value wick_sym_strides(const wick_tensor *tensor) {
    return wk_present(tensor, "the tensor") ? list_of(tensor->layout.stride, wk_ndim(tensor))
                                            : WICK_UNSET;
}

wick_sym wick_sym_storage_offset(const wick_tensor *tensor) {
    return wk_present(tensor, "the tensor") ? tensor->layout.offset : SYM_INVALID;
}

wick_sym wick_sym_numel(wick_sym_context *context, const wick_tensor *tensor) {
    if (!wk_present(tensor, "the tensor")) return SYM_INVALID;
    wick_sym numel = sym_of(1);
    for (int d = 0; d < wk_ndim(tensor); d++)
        numel = wick_sym_mul(context, numel, tensor->layout.size[d]);
    return numel;
}

wick_sym wick_sym_nbytes(wick_sym_context *context, const wick_tensor *tensor) {
    return wick_sym_mul(context, wick_sym_numel(context, tensor),
                        sym_of(tensor ? wk_itemsize(wk_dtype(tensor)) : 0));
}
