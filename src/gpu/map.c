#include "gpu/map.h"

#include "gpu/move.h"
#include "plan/copy.h"

wick_tensor *wk_gpu_new_like(const wick_tensor *model, wick_dtype dtype) {
    wk_layout layout;
    if (!wk_layout_dense(&layout, dtype, model->layout.size, wk_ndim(model))) return NULL;
    return wk_tensor_new_on(wk_device_of(model), &layout);
}

wick_tensor *wk_gpu_row_major(const wick_tensor *tensor, wick_dtype dtype) {
    if (wk_dtype(tensor) == dtype && wk_is_contiguous(&tensor->layout) &&
        !wk_is_pending(tensor->storage))
        return wk_alias(tensor);
    wick_tensor *copy = wk_gpu_new_like(tensor, dtype);
    return wk_keep_if(copy, copy && wk_copy_pending(copy, tensor));
}

wick_tensor wk_as_bits(const wick_tensor *tensor) {
    wick_tensor bits = {.storage = tensor->storage, .layout = tensor->layout};
    bits.layout.dtype = wk_moved_as(NULL, wk_dtype(tensor));
    return bits;
}

static void declare(wk_kernel *k, const wk_gpu_name *given) {
    wick_value value = given->value;
    if (value.kind == WICK_VALUE_FLOAT) {
        wk_emit(k, "double %s = %s;", given->name,
                wk_element_word(k, &value.as.real, WICK_FLOAT64).text);
    } else if (value.kind != WICK_VALUE_TENSOR) {
        wk_emit(k, "%s %s = %s;", given->dtype ? "long" : "position", given->name,
                (given->dtype ? wk_long_word : wk_word)(k, value.as.integer).text);
    } else {
        wick_dtype dtype = given->dtype ? given->dtype : wk_dtype(value.as.tensor);
        wick_tensor *dense = k->failed ? NULL : wk_gpu_row_major(value.as.tensor, dtype);
        k->failed |= !dense;
        if (!dense) return;
        wk_emit(k, "GLOBAL const %s *%s = %s + %s;", wk_type_name(dtype), given->name,
                wk_buffer(k, dense->storage, dtype).text,
                wk_word(k, sym_value(dense->layout.offset)).text);
        wick_release(dense);
    }
}

bool wk_gpu_map(wick_tensor *result, wick_dtype dtype, const char *text, const wk_gpu_name *names,
                size_t count) {
    if (wk_count(result) == 0) return true;
    wk_kernel k;
    wk_kernel_begin(&k, wk_device_of(result), wk_count(result));
    wk_emit(&k, "typedef %s T;\nposition i = GROUP * %d + THREAD, at[4] = {i};",
            wk_type_name(dtype), WK_GROUP_SIZE);
    wk_emit(&k, "if (i >= %s) return;", wk_word(&k, wk_count(result)).text);
    for (int d = 0; d < 3; d++) {
        int64_t size = d < wk_ndim(result) ? wk_size(result, wk_ndim(result) - 1 - d) : 1;
        wk_code word = wk_word(&k, size);
        wk_code above = wk_emit_quotient(&k, wk_code_of("at[%d]", d).text, word, size);
        wk_emit(&k, "at[%d] -= %s * %s, at[%d] = %s;", d, above.text, word.text, d + 1, above.text);
    }
    for (size_t n = 0; n < count; n++) declare(&k, &names[n]);
    wk_emit(&k, "T y = 0;\n{ %p }", (const void *)text);

    wick_iter it;
    wk_iter_init(&it, &result->layout);
    wk_iter_add(&it, result);
    wk_iter_merge(&it);
    wk_place place = wk_place_of(&it, 0, 1);
    wk_emit_write(&k, result->storage, wk_dtype(result), &place,
                  wk_emit_convert(&k, wk_code_of("(&y)"), dtype, wk_dtype(result), 1));
    return wk_kernel_run(&k, wk_ceil_div(wk_count(result), WK_GROUP_SIZE));
}
