#include "ops/order/conditions.h"

#include "graph/devices.h"
#include "ops/order/slices.h"
#include "ops/temporary.h"

/* The fractions are a second input, so that a pending result holds them. A vector of them lies
 * along a new first dim, which `args.high` tells of. `room` is for the shape and that vector. */
static bool add_fractions(wk_reduction *r, const wick_tensor *q, wick_tensor room[2]) {
    r->inputs[r->input_count++] = q;
    if (wk_ndim(q) == 0) return true;
    room[0].layout = *r->shape;
    room[1] = (wick_tensor){.storage = q->storage, .layout = q->layout};
    if (!wk_insert_dim(&room[0].layout, 0, q->layout.size[0], sym_of(0))) return false;
    for (int d = 0; d < r->shape->ndim; d++)
        wk_insert_dim(&room[1].layout, 1, sym_of(1), sym_of(0));
    r->shape = &room[0].layout;
    r->inputs[1] = &room[1];
    r->dims <<= 1;
    r->args.high = 1;
    return wk_check_sizes(r->shape);
}

bool wk_run_order_op(wk_call *call, wk_order_op op) {
    static const wk_method by_order = {wk_order_by_group, wk_order_by_window};
    if (call->device && (wk_has_slices(call) || wk_min_count(call) > 1))
        return wk_run_on_host(call);
    const wick_tensor *input = wk_arg_tensor(call, 0);
    wk_reduction r = {.args = {.low = op.pick, .flags = op.skipna ? WK_TAKE_NO_NAN : 0},
                      .input_count = 1,
                      .inputs = {input},
                      .shape = &input->layout,
                      .keepdim = wk_arg_bool(call, op.dim_at + 1),
                      .indexed = true,
                      .read_as = op.read_as,
                      .result_count = 1 + op.has_indices,
                      .result_dtypes = {op.dtype, WICK_INT64}};
    if (!wk_arg_dims(call, op.dim_at, wk_ndim(input), &r.dims) ||
        !wk_read_conditions(call, wk_arg_count(call, op.dim_at) > 0, 1, &r))
        return false;
    if (!wk_has_slices(call)) return wk_kernel_kind(call);
    wick_tensor room[2];
    return (!op.q || add_fractions(&r, op.q, room)) && wk_reduce_slices(call, &r, &by_order);
}

const int64_t *wk_count_numbers(wk_call *call, const wk_lines *lines) {
    int64_t dims[WICK_MAX_DIMS];
    int count = 0;
    for (int d = 0; d < wk_ndim(lines->input); d++) {
        if (wk_has_dim(lines->dims, d)) dims[count++] = d;
    }
    wick_tensor *counts =
        wk_temp(call, wick_count(wk_arg_tensor(call, 0),
                                 WICK_OPTS(wick_count_opts, .dim = WICK_INT_ARRAY(dims, count))));
    counts = counts ? wk_temp(call, wk_dense_copy(counts, WICK_INT64)) : NULL;
    return counts ? (const int64_t *)wk_data(counts) : NULL;
}

bool wk_apply_min_count(const wk_call *call, const wk_lines *lines, const int64_t *counts) {
    int64_t least = wk_min_count(call);
    wick_dtype dtype = wk_dtype(lines->values);
    if (!counts && lines->length >= least) return true;
    if (!wk_is_floating(dtype)) return wk_fail_too_few(dtype);
    for (int64_t i = 0; least > 1 && i < wk_count(lines->values); i++) {
        if (!counts || counts[i % lines->count] < least)
            wk_convert()->run[WICK_FLOAT64][dtype](wk_data(lines->values) + i * wk_itemsize(dtype),
                                                   &(double){NAN}, 1);
    }
    return true;
}
