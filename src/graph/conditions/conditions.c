/* What the conditions mean: their checks, and the shapes that they give. */
#include "graph/conditions/parts.h"
#include "graph/devices.h"
#include "graph/record.h"
#include "plan/schedule.h"

#include <wick/ops.h>

static const wick_value *value_of(const wk_call *call, wk_condition condition) {
    return &call->args[wk_condition_at(call, condition)];
}

static wick_sym size_of(const wk_call *call, wk_condition condition) {
    return wk_has_condition(call, condition) ? wk_arg_size(call, wk_condition_at(call, condition))
                                             : sym_of(1);
}

static bool check_companions(const wk_call *call) {
    static const wk_condition needs[][2] = {{WK_TRANSFORM, WK_BY},
                                            {WK_STEP, WK_WINDOW},
                                            {WK_PARTIAL, WK_WINDOW},
                                            {WK_CENTER, WK_PARTIAL}};
    const wick_param *params = &call->op->params[wk_condition_at(call, 0)];
    for (size_t i = 0; i < WK_COUNT(needs); i++) {
        if (wk_has_condition(call, needs[i][0]) && !wk_has_condition(call, needs[i][1]))
            return wk_fail(WICK_ERROR_ARGUMENT, "%s needs %s", params[needs[i][0]].name,
                           params[needs[i][1]].name);
    }
    return !wk_has_condition(call, WK_BY) || !wk_has_condition(call, WK_WINDOW) ||
           wk_fail(WICK_ERROR_ARGUMENT, "by and window cannot be combined");
}

static bool read_keys(const wk_layout *keys, bool names_dims, wk_reduction *r) {
    if (!names_dims) r->dims = wk_all_dims((int)wk_min(keys->ndim, r->shape->ndim));
    wk_layout reduced = *r->shape;
    wk_remove_dims(&reduced, ~r->dims);
    if (keys->ndim == 0)
        return wk_fail(WICK_ERROR_SHAPE, "by is one number, and must have a key for each element");
    return wk_same_shape(keys, &reduced) ||
           wk_fail(WICK_ERROR_SHAPE, "by has shape %s, and the %s dims of %s are %s",
                   wk_shape_text(keys).chars, names_dims ? "reduced" : "first",
                   wk_shape_text(r->shape).chars, wk_shape_text(&reduced).chars);
}

static bool check_window(const wk_call *call, const wk_reduction *r) {
    if (__builtin_popcount(r->dims) != 1)
        return wk_fail(WICK_ERROR_SHAPE, "a window runs along one dim of %s, which dim must name",
                       wk_shape_text(r->shape).chars);
    for (int c = WK_WINDOW; c <= WK_STEP; c++) {
        wick_sym size = size_of(call, (wk_condition)c);
        if (!sym_require(sym_ge(size, sym_of(1))))
            return wk_fail(WICK_ERROR_ARGUMENT, "%s must be 1 or more, not %s",
                           c == WK_STEP ? "step" : "window", wk_sym_text(size).chars);
    }
    wick_sym size = r->shape->size[wk_first_reduced(r)], window = size_of(call, WK_WINDOW);
    return wk_has_condition(call, WK_PARTIAL) || sym_require(sym_le(window, size)) ||
           wk_fail(WICK_ERROR_SHAPE,
                   "a window of %s is longer than the dim, of %s; partial cuts it short",
                   wk_sym_text(window).chars, wk_sym_text(size).chars);
}

bool wk_read_conditions(const wk_call *call, bool names_dims, int64_t least, wk_reduction *r) {
    bool has_least = wk_has_condition(call, WK_MIN_COUNT);
    if (has_least && (least = value_of(call, WK_MIN_COUNT)->as.integer) < 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "min_count must be 0 or more");
    if (wk_has_condition(call, WK_SKIPNA) && wk_is_floating(r->read_as))
        r->args.flags |= WK_TAKE_NO_NAN;
    r->counts = has_least || r->args.flags & WK_TAKE_NO_NAN || wk_has_slices(call);
    if (r->counts) r->args.least = wk_max(least, r->needs_elements);
    if (!check_companions(call)) return false;
    if (wk_has_condition(call, WK_BY))
        return read_keys(&value_of(call, WK_BY)->as.tensor->layout, names_dims, r);
    return !wk_has_condition(call, WK_WINDOW) || check_window(call, r);
}

/* No window needs to reach further from its element than the dim is long. */
wk_windows wk_windows_of(const wk_call *call, int64_t size) {
    int64_t length = sym_value(size_of(call, WK_WINDOW));
    int64_t step = wk_min(sym_value(size_of(call, WK_STEP)), wk_max(size, 1));
    if (!wk_has_condition(call, WK_PARTIAL)) return (wk_windows){length, step};
    int64_t before = wk_has_condition(call, WK_CENTER) ? length / 2 : length - 1;
    int64_t after = wk_min(length - 1 - before, size);
    before = wk_min(before, size);
    return (wk_windows){before + 1 + after, step, -before};
}

static wick_sym window_count(const wk_call *call, wick_sym size) {
    wick_sym last =
        sym_sub(size, wk_has_condition(call, WK_PARTIAL) ? sym_of(1) : size_of(call, WK_WINDOW));
    return sym_add(sym_div(last, size_of(call, WK_STEP)), sym_of(1));
}

/* ---- Several reduced dims as one ---- */

/* The order that brings the reduced dims together, where the first stands. */
static void order_dims(const wk_reduction *r, int64_t *order) {
    int first = wk_first_reduced(r), count = 0;
    for (int turn = 0; turn < 2; turn++) {
        for (int d = 0; d < r->shape->ndim; d++) {
            if ((d < first || wk_has_dim(r->dims, d)) == (turn == 0)) order[count++] = d;
        }
    }
}

static wick_tensor *with_one_dim(wk_call *call, const wk_reduction *r, const wick_tensor *input) {
    int64_t order[WICK_MAX_DIMS];
    int ndim = r->shape->ndim, first = wk_first_reduced(r), count = __builtin_popcount(r->dims);
    order_dims(r, order);
    wick_tensor *x = wk_temp(call, wk_snapshot(input));
    x = x ? wk_temp(call, wick_expand(x, wk_sizes_value(r->shape->size, ndim), NULL)) : NULL;
    if (!x || count == 1) return x;
    x = wk_temp(call, wick_permute(x, WICK_INT_ARRAY(order, ndim), NULL));
    return wk_temp(call, wick_flatten(x, WICK_OPTS(wick_flatten_opts, .start_dim = WICK_INT(first),
                                                   .end_dim = WICK_INT(first + count - 1))));
}

static wick_tensor *with_all_dims(wk_call *call, const wk_reduction *r, wick_tensor *x) {
    int64_t order[WICK_MAX_DIMS], back[WICK_MAX_DIMS];
    wick_sym size[WICK_MAX_DIMS];
    int ndim = r->shape->ndim;
    order_dims(r, order);
    for (int d = 0; d < ndim; d++) size[d] = r->shape->size[order[d]], back[order[d]] = d;
    x = wk_temp(call, wick_reshape(x, wk_sizes_value(size, ndim), NULL));
    return wk_temp(call, wick_permute(x, WICK_INT_ARRAY(back, ndim), NULL));
}

/* The shape of results that have `size` entries in the place of the reduced dims. */
static wk_layout shape_of_results(const wk_reduction *r, wick_sym size, bool keepdim) {
    wk_layout shape = *r->shape;
    wk_dims others = r->dims & (r->dims - 1);
    shape.size[wk_first_reduced(r)] = size;
    for (int d = 0; d < shape.ndim; d++) {
        if (wk_has_dim(others, d)) shape.size[d] = sym_of(1);
    }
    if (!keepdim) wk_remove_dims(&shape, others);
    return shape;
}

static wick_tensor *flat_keys(wk_call *call) {
    wick_tensor *keys = value_of(call, WK_BY)->as.tensor;
    keys = wk_temp(call, wk_device_of(keys) ? wk_realize(keys) : wk_snapshot(keys));
    return keys ? wk_temp(call, wick_flatten(keys, NULL)) : NULL;
}

wick_tensor *wk_spread_by_group(wk_call *call, const wk_reduction *r, wick_tensor *of_groups) {
    int dim = wk_first_reduced(r);
    wk_layout shape = shape_of_results(r, of_groups->layout.size[dim], false);
    wick_tensor *keys = flat_keys(call);
    wk_key_index *index = keys ? wk_index_keys(keys) : NULL;
    wick_tensor *x =
        index ? wk_temp(call, wick_reshape(of_groups, wk_sizes_value(shape.size, shape.ndim), NULL))
              : NULL;
    if (x && wk_device_of(x)) x = wk_temp(call, wk_realize(x));
    wick_tensor model = {.storage = &wk_no_storage};
    shape.size[dim] = wk_reduced_length(r);
    x = x && wk_layout_dense(&model.layout, shape.dtype, shape.size, shape.ndim)
            ? wk_temp(call, wk_transform(call, &model, dim, keys, index, x))
            : NULL;
    if (x && wk_device_of(of_groups)) x = wk_temp(call, wk_move_to(wk_device_of(of_groups), x));
    wk_key_index_release(index);
    return x ? with_all_dims(call, r, x) : NULL;
}

/* ---- The call ---- */

static bool return_shapes(wk_call *call, const wk_reduction *r) {
    wick_sym length = wk_reduced_length(r), size = length;
    bool transforms = wk_has_condition(call, WK_TRANSFORM);
    if (wk_has_condition(call, WK_WINDOW))
        size = window_count(call, length);
    else if (!transforms && !wk_data_size(call, NULL, length, &size))
        return false;
    wk_layout layout = transforms ? *r->shape : shape_of_results(r, size, r->keepdim);
    for (int i = 0; i < r->result_count; i++) {
        if (!wk_layout_dense(&layout, r->result_dtypes[i], layout.size, layout.ndim) ||
            !wk_return(call, wk_new_result(call, &layout)))
            return false;
    }
    return true;
}

/* `flat` is the reduction with one dim. */
static bool return_groups(wk_call *call, const wk_reduction *r, wk_reduction *flat,
                          const wk_method *method, wick_tensor *keys, wk_key_index *index) {
    wk_groups groups = {keys, index, wk_key_count(index)};
    wk_layout layout = shape_of_results(flat, sym_of(groups.count), true);
    wk_layout shown = shape_of_results(r, sym_of(groups.count), r->keepdim);
    for (int i = 0; i < r->result_count; i++) {
        if (!wk_layout_dense(&layout, r->result_dtypes[i], layout.size, layout.ndim) ||
            !(flat->results[i] = wk_temp(call, wk_tensor_new_on(call->device, &layout))))
            return wk_blame_groups(groups.count);
    }
    for (int k = 0; k < flat->input_count; k++) {
        if (!wk_settle(flat->inputs[k]->storage, WK_READ_SCATTERED)) return false;
    }
    if (wk_count(flat->results[0]) > 0 && !method->by_group(flat, &groups))
        return wk_blame_groups(groups.count);
    for (int i = 0; i < r->result_count; i++) {
        wick_tensor *result = flat->results[i];
        if (!wk_has_condition(call, WK_TRANSFORM))
            result =
                wk_temp(call, wick_reshape(result, wk_sizes_value(shown.size, shown.ndim), NULL));
        else if ((result = wk_temp(call, wk_transform(call, flat->inputs[0], wk_first_reduced(r),
                                                      keys, index, result))))
            result = with_all_dims(call, r, result);
        if (!wk_return(call, wick_retain(result))) return false;
    }
    return true;
}

bool wk_reduce_slices(wk_call *call, const wk_reduction *r, const wk_method *method) {
    if (call->meta) return return_shapes(call, r);
    static const wk_method on_gpu = {wk_gpu_by_group, wk_gpu_by_window};
    if (call->device && !wk_slices_suit_gpu(call, r)) return wk_run_on_host(call);
    if (call->device) method = &on_gpu;
    wk_reduction flat = *r;
    for (int k = 0; k < r->input_count; k++) {
        if (!(flat.inputs[k] = with_one_dim(call, r, r->inputs[k]))) return false;
    }
    flat.shape = &flat.inputs[0]->layout;
    flat.dims = 1U << wk_first_reduced(r);
    flat.keepdim = true;
    if (wk_has_condition(call, WK_WINDOW)) {
        wick_sym size = wk_reduced_length(r);
        return wk_return_windows(call, &flat, wk_windows_of(call, sym_value(size)),
                                 sym_value(window_count(call, size)), method);
    }
    wick_tensor *keys = flat_keys(call);
    wk_key_index *index = keys ? wk_index_keys(keys) : NULL;
    bool ok = index && return_groups(call, r, &flat, method, keys, index);
    wk_key_index_release(index);
    return ok;
}
