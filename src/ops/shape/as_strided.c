/* Any view of a tensor's storage. */
#include "graph/derivative.h"
#include "graph/record.h"

#include <string.h>

enum { INPUT, SIZE, STRIDE, OFFSET };

/* Whether a recorded view op shared its input's storage; its rule is asked again. */
static bool shared_storage(const wk_record *record) {
    wk_call call = {.op = record->op, .meta = true};
    memcpy(call.args, record->args, sizeof call.args);
    wk_layout view;
    wk_layout_copy(&view, wk_arg_layout(&call, INPUT));
    return record->op->view(&call, &view) == WK_VIEW_DONE;
}

/* Counts the elements of the storage. That of a meta tensor is traced back through views to the
 * tensor that it was made for; it is not known past a composite, which may or may not copy. */
static bool count_storage(const wick_tensor *tensor, wick_sym *count, const wick_tensor **real) {
    while (wk_is_meta(tensor)) {
        const wk_record *record = wk_origin_of(tensor);
        wk_kind_fn *kind = record && record->op ? record->op->kind : NULL;
        if (!record || kind == wk_composite_kind) return false;
        if (kind != wk_view_kind || !shared_storage(record)) {
            *count = sym_add(tensor->layout.offset, wk_extent(&tensor->layout));
            return true;
        }
        tensor = record->args[INPUT].as.tensor;
    }
    *real = tensor;
    *count = sym_of((int64_t)tensor->storage->bytes / wk_itemsize(wk_dtype(tensor)));
    return true;
}

static bool read_layout(const wk_call *call, wk_layout *view) {
    int ndim = wk_arg_count(call, SIZE);
    const wick_sym *stride = wk_arg_sizes(call, STRIDE);
    if (wk_arg_count(call, STRIDE) != ndim)
        return wk_fail(WICK_ERROR_SHAPE, "there are %d sizes but %d strides", ndim,
                       wk_arg_count(call, STRIDE));
    wick_sym offset = wk_given(call, OFFSET) ? wk_arg_size(call, OFFSET) : view->offset;
    if (!sym_require(sym_ge(offset, sym_of(0))))
        return wk_fail(WICK_ERROR_ARGUMENT, "storage_offset %s is negative",
                       wk_sym_text(offset).chars);
    if (!wk_layout_dense(view, view->dtype, wk_arg_sizes(call, SIZE), ndim)) return false;
    view->offset = offset;
    for (int d = 0; d < ndim; d++) {
        if (!sym_require(sym_ge(stride[d], sym_of(0))))
            return wk_fail(WICK_ERROR_ARGUMENT, "stride %s is negative",
                           wk_sym_text(stride[d]).chars);
        view->stride[d] = stride[d];
    }
    return true;
}

/* An empty view reads nothing, but loops still work out its steps in bytes. */
static bool check_reach(const wk_layout *view) {
    wick_sym reach = view->offset;
    for (int d = 0; d < view->ndim; d++) {
        wick_sym steps = sym_max(sym_sub(view->size[d], sym_of(1)), sym_of(0));
        reach = sym_add(reach, sym_mul(steps, view->stride[d]));
    }
    return sym_is_valid(sym_mul(reach, sym_of(wk_itemsize(view->dtype))));
}

/* A captured constant keeps its elements, and not the rest of its storage. */
static bool is_kept_whole(const wick_tensor *constant, wick_sym held) {
    const wk_layout *layout = &constant->layout;
    return sym_value(layout->offset) == 0 && sym_value(held) == wk_count(constant) &&
           sym_value(wk_extent(layout)) == wk_count(constant) &&
           (!constant->storage->writable || wk_is_contiguous(layout));
}

static wk_view_result as_strided_view(const wk_call *call, wk_layout *view) {
    if (!read_layout(call, view) || !check_reach(view)) return WK_VIEW_FAILED;
    wick_sym held, needed = sym_add(view->offset, wk_extent(view));
    if (!sym_is_valid(needed)) return WK_VIEW_FAILED;
    const wick_tensor *real = NULL;
    if (!count_storage(wk_arg_tensor(call, INPUT), &held, &real)) return WK_VIEW_DONE;
    if (call->meta && real && !is_kept_whole(real, held))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "with symbolic sizes, a real input must fill "
                                               "its storage, and this is a view of a part");
    if (sym_require(sym_or(sym_is(wk_numel(view), 0), sym_le(needed, held)))) return WK_VIEW_DONE;
    return wk_fail(WICK_ERROR_INDEX,
                   "size %s, stride %s and offset %s need %s elements, but the storage has %s",
                   wk_shape_text(view).chars, wk_syms_text(view->stride, view->ndim).chars,
                   wk_sym_text(view->offset).chars, wk_sym_text(needed).chars,
                   wk_sym_text(held).chars);
}

static int64_t end_of(const wk_layout *layout) {
    return sym_value(layout->offset) + sym_value(wk_extent(layout));
}

/* The gradient is added up in the places of the storage. Elements of the input that lie in one
 * place share its sum equally. */
static wick_tensor *as_strided_derivative(wk_backward *b) {
    const wk_layout *input = wk_arg_layout(&b->call, INPUT), *view = &b->results[0]->layout;
    if (wk_count(b->results[0]) == 0 || sym_value(wk_numel(input)) == 0) return wk_formula(b, "0");
    if (wk_arg_tensor(&b->call, INPUT)->storage != b->results[0]->storage)
        return wk_fail_null(WICK_ERROR_UNSUPPORTED,
                            "it has no derivative for an input whose memory can be written");
    wk_bind(b, "count", WICK_INT(wk_max(end_of(input), end_of(view))));
    wk_bind(b, "dtype", WICK_DTYPE(input->dtype));
    wk_bind(b, "start", wk_size_value(view->offset));
    wk_bind(b, "own_start", wk_size_value(input->offset));
    wk_bind(b, "own_stride", wk_sizes_value(input->stride, input->ndim));
    return wk_formula(b,
                      "all = arange(count, dtype=int64, device=place);"
                      "read = flatten(as_strided(all, size, stride, storage_offset=start));"
                      "own = flatten(as_strided(all, sizes, own_stride, storage_offset=own_start));"
                      "sums = index_add(zeros_like(all, dtype=dtype), read, flatten(grad));"
                      "sharers = scatter_add(zeros_like(all), own, 1);"
                      "reshape(index_select(sums / sharers, own), sizes)");
}

WK_OP(as_strided) = {
    {.summary = "A view of the input's storage with any sizes and strides",
     .details = "The view must lie inside the storage, which may hold more than the input shows. "
                "So the result depends on how the input is laid out, not only on its values.",
     .example = "torch as_strided '[1,2,3,4]' '[3,2]' '[1,1]' --print",
     .example_output = "[[1.0,2.0],[2.0,3.0],[3.0,4.0]]"},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("size", SIZES, "the result's sizes"),
              WK_POSITIONAL("stride", SIZES, "its strides, in elements; not negative"),
              WK_OPTION("storage_offset", SIZE,
                        "where it starts in the storage; without it, where the input does")),
    WK_VIEW(as_strided, as_strided_view),
    WK_DERIVATIVE(as_strided_derivative),
};
