#include "ops/nn/reals.h"

wk_reals wk_reals_of(const wick_tensor *row_major) {
    wick_dtype dtype = wk_dtype(row_major);
    return (wk_reals){wk_data(row_major), wk_itemsize(dtype),
                      wk_copier_for(dtype, dtype, WICK_FLOAT64),
                      wk_copier_for(WICK_FLOAT64, WICK_FLOAT64, dtype)};
}

static wk_plane plane_from(const wk_reals *reals, int64_t first) {
    return (wk_plane){reals->data + first * reals->width, reals->width, 0};
}

void wk_read_reals(const wk_reals *reals, int64_t first, int64_t count, double *to) {
    if (count == 0) return;
    wk_copy_plane(&reals->widen, (wk_plane){(char *)to, sizeof *to, 0}, plane_from(reals, first),
                  count, 1);
}

void wk_write_reals(const wk_reals *reals, int64_t first, int64_t count, const double *from) {
    if (count == 0) return;
    wk_copy_plane(&reals->narrow, plane_from(reals, first),
                  (wk_plane){(char *)from, sizeof *from, 0}, count, 1);
}

bool wk_open_reals(wk_call *call, int at, wk_reals *reals) {
    wick_tensor *given = wk_arg_tensor(call, at);
    const wick_tensor *tensor = wk_row_major(call, given, wk_dtype(given));
    if (tensor) *reals = wk_reals_of(tensor);
    return tensor != NULL;
}

bool wk_arg_doubles(wk_call *call, int at, const double **values) {
    *values = NULL;
    if (!wk_given(call, at)) return true;
    const wick_tensor *tensor = wk_row_major(call, wk_arg_tensor(call, at), WICK_FLOAT64);
    if (tensor) *values = (const double *)wk_data(tensor);
    return tensor != NULL;
}

void *wk_temp_words(wk_call *call, int64_t rows, int64_t columns) {
    int64_t size[] = {wk_max(rows, 1), wk_max(columns, 1)};
    const wick_tensor *tensor = wk_temp(call, wk_tensor_empty(WICK_INT64, size, 2));
    return tensor ? wk_data(tensor) : NULL;
}

bool wk_require_floating(const wk_call *call, int at) {
    wick_dtype dtype = wk_arg_layout(call, at)->dtype;
    return wk_is_floating(dtype) || wk_fail(WICK_ERROR_DTYPE, "%s must be floating, got %s",
                                            call->op->params[at].name, wick_dtype_name(dtype));
}

bool wk_require_dtype(const wk_call *call, int at, wick_dtype dtype) {
    return !wk_given(call, at) || wk_arg_layout(call, at)->dtype == dtype ||
           wk_fail(WICK_ERROR_DTYPE, "%s must be %s, got %s", call->op->params[at].name,
                   wick_dtype_name(dtype), wick_dtype_name(wk_arg_layout(call, at)->dtype));
}

bool wk_require_shape(const wk_call *call, int at, const wick_sym *size, int ndim) {
    if (!wk_given(call, at)) return true;
    const wk_layout *layout = wk_arg_layout(call, at);
    bool same = layout->ndim == ndim;
    for (int d = 0; same && d < ndim; d++) same = sym_require(sym_eq(layout->size[d], size[d]));
    return same ||
           wk_fail(WICK_ERROR_SHAPE, "%s must have shape %s, got %s", call->op->params[at].name,
                   wk_syms_text(size, ndim).chars, wk_shape_text(layout).chars);
}
