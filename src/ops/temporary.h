/* A tensor in the form that an op needs, alive to the end of the call. NULL means failure. */
#pragma once

#include "graph/op.h"
#include "plan/copy.h"

#include <wick/ops.h>

/* For a composite: the op `to`, so the result may be pending. `tensor` may be NULL. */
static inline wick_tensor *wk_temp_as(wk_call *call, wick_tensor *tensor, wick_dtype dtype) {
    wick_value cast = tensor && wk_dtype(tensor) == dtype ? WICK_UNSET : WICK_DTYPE(dtype);
    return wk_temp(call, wick_to(tensor, WICK_OPTS(wick_to_opts, .dtype = cast)));
}

/* For a kernel: the tensor itself if it is row-major and of that dtype, or else a copy. */
static inline wick_tensor *wk_row_major(wk_call *call, wick_tensor *tensor, wick_dtype dtype) {
    if (wk_dtype(tensor) == dtype && wk_is_contiguous(&tensor->layout)) return tensor;
    return wk_temp(call, wk_dense_copy(tensor, dtype));
}

/* The memory of an argument in that form; not NULL even if it is empty. */
static inline void *wk_arg_data(wk_call *call, int at, wick_dtype dtype) {
    const wick_tensor *tensor = wk_row_major(call, wk_arg_tensor(call, at), dtype);
    if (!tensor) return NULL;
    return wk_count(tensor) > 0 ? wk_data(tensor) : WK_NO_MEMORY;
}

/* Uninitialised memory for `count` items of up to 8 bytes. */
static inline void *wk_temp_words(wk_call *call, int64_t count) {
    const wick_tensor *words =
        wk_temp(call, wk_tensor_empty(WICK_INT64, &(int64_t){wk_max(count, 1)}, 1));
    return words ? wk_data(words) : NULL;
}

/* As wk_temp, for the results of a call. */
static inline const wick_list *wk_temp_list(wk_call *call, wick_list *list) {
    if (list && !call->scope) call->scope = wick_scope_new();
    return wick_own_list(call->scope, list);
}

/* The same, but it gives one of them. */
static inline wick_tensor *wk_temp_item(wk_call *call, wick_list *list, int64_t index) {
    return wk_temp_list(call, list) ? wick_list_get(list, index) : NULL;
}

/* Where a loop that writes `dtype` puts a row-major result: the result itself, or a temporary that
 * wk_close_result copies to it. */
static inline wick_tensor *wk_open_result(wk_call *call, wick_tensor *result, wick_dtype dtype) {
    if (wk_dtype(result) == dtype) return result;
    return wk_temp(call, wk_tensor_empty(dtype, wick_shape(result), wk_ndim(result)));
}

static inline bool wk_close_result(wick_tensor *result, const wick_tensor *opened) {
    return opened == result || wk_copy(result, opened);
}
