#include "capture/rehearse.h"

#include "base/parallel.h"
#include "graph/args.h"
#include "graph/call.h"
#include "io/report.h"
#include "plan/schedule.h"
#include "tensor/list.h"

#include <string.h>
#include <wick/fusion.h>

wick_tensor *wk_meta_like(const wk_layout *layout) {
    return wick_meta(
        wk_sizes_value(layout->size, layout->ndim), layout->dtype,
        WICK_OPTS(wick_meta_opts, .strides = wk_sizes_value(layout->stride, layout->ndim)));
}

static wick_tensor *refuse(wk_producer *self, wick_tensor *const *inputs, wk_range rows) {
    (void)self, (void)inputs, (void)rows;
    return wk_fail_null(WICK_ERROR_UNSUPPORTED, "the rest of the plan depends on the data");
}

static wick_tensor *refuse_range(wk_producer *self, wk_range *range) {
    return refuse(self, NULL, *range);
}
static void leave(wk_producer *self) { (void)self; }

/* A size that only the data can tell is taken to be `most`. */
static wick_tensor *stand_in(const char *name, wk_layout layout, int64_t most,
                             const wick_value *args, int count) {
    static wk_producer producer = {refuse_range, leave, refuse};
    wick_tensor *const *inputs;
    for (int d = 0; d < layout.ndim; d++)
        if (!sym_is_plain(layout.size[d])) layout.size[d] = sym_of(most);
    wk_thunk *thunk =
        wk_layout_dense(&layout, layout.dtype, layout.size, layout.ndim)
            ? wk_thunk_new(WK_THUNK_BLOCKS, name, &layout, wk_tensors_among(args, count))
            : NULL;
    if (!thunk) return NULL;
    thunk->producer = &producer;
    bool ok = true;
    for (int at = 0; at < count; at++) {
        for (int k = 0, n = wk_value_tensors(&args[at], &inputs); ok && k < n; k++)
            ok = wk_thunk_add(thunk, inputs[k], wk_dtype(inputs[k]), &inputs[k]->layout);
    }
    if (!ok) wk_thunk_release(thunk);
    wick_tensor *tensor = ok ? wk_pending_tensor(thunk, NULL) : NULL;
    return wk_keep_if(tensor, tensor && (tensor->storage->cuts = wk_cuts_new(0)));
}

static wick_tensor *without_data(wk_call *call, wick_tensor *tensor) {
    (void)call;
    return tensor->is_number ? wick_retain(tensor) : wk_meta_like(&tensor->layout);
}

static wick_list *stand_ins(const wick_op *op, const wick_value *args) {
    wk_call shapes;
    wk_call_begin(&shapes, op);
    memcpy(shapes.args, args, sizeof shapes.args);
    wick_list *results =
        wk_replace_args(&shapes, without_data) ? wk_call_for_shapes(op, shapes.args) : NULL;
    wk_call_end(&shapes);
    int64_t most = args->kind == WICK_VALUE_TENSOR ? wk_count(args->as.tensor) : 1;
    for (int64_t i = 0; results && i < results->count; i++) {
        wick_tensor *meta = results->items[i];
        results->items[i] = stand_in(op->schema.name, meta->layout, most, args, op->param_count);
        wick_release(meta);
        if (results->items[i]) continue;
        wick_list_free(results);
        return NULL;
    }
    return results;
}

wick_list *wk_rehearse(const wick_op *op, const wick_value *args, wick_write_fn *write,
                       void *context) {
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    wk_forbid_loops(true);
    wick_list *results = wk_call_again(op, args);
    wk_forbid_loops(false);
    if (results || wick_error_code() == WICK_ERROR_MEMORY) return results;
    wk_restore_error(&earlier);
    wk_phrase line =
        wk_phrase_of("%s runs by itself, in passes that are not counted below\n", op->schema.name);
    return wk_write_out(write, context, line.chars, strlen(line.chars)) ? stand_ins(op, args)
                                                                        : NULL;
}

bool wk_explain_all(const wick_list *tensors, wick_write_fn *write, void *context) {
    wick_tensor *root =
        tensors->count == 1
            ? wick_retain(*tensors->items)
            : stand_in(WK_RESULTS, (wk_layout){WICK_BOOL8}, 0,
                       &WICK_TENSOR_ARRAY(tensors->items, (int32_t)tensors->count), 1);
    bool ok = root && wick_explain(root, write, context) == WICK_OK;
    wick_release(root);
    return ok;
}
