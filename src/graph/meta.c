/* Calls without data. The op's own shape rule runs in a scratch context; then its results, with the
 * guards, are copied into a record. */
#include "base/options.h"
#include "graph/args.h"
#include "graph/record.h"

static wick_tensor *lasting_result(wk_record *record, int64_t index, const wick_tensor *result) {
    wick_tensor *tensor = wk_tensor_view(&wk_no_storage, &result->layout);
    if (!tensor) return NULL;
    wk_layout *layout = &tensor->layout;
    tensor->origin = wk_node_retain(&record->node);
    tensor->result_index = index;
    tensor->requires_grad = result->requires_grad;
    return wk_keep_if(tensor, wk_copy_words(layout->size, layout->ndim) &&
                                  wk_copy_words(layout->stride, layout->ndim) &&
                                  wk_copy_words(&layout->offset, 1));
}

/* Replaces the results, which live in the current context, by ones that hold a record. `call` is
 * NULL for a source. */
static bool make_lasting(const wk_call *call, wick_tensor **results, int64_t count) {
    wk_record *record = call ? wk_record_new(call->op, call->args) : wk_record_new(NULL, NULL);
    if (!record) return false;
    record->result_count = count;

    wick_sym_context *scratch = wk_sym_enter(&record->context);
    bool ok =
        wk_sym_absorb(scratch, true) && (!call || wk_record_keep_args(record, call->args, false));
    for (int64_t i = 0; ok && i < count; i++) {
        wick_tensor *result = lasting_result(record, i, results[i]);
        wick_release(results[i]);
        results[i] = result;
        ok = result != NULL;
    }
    wk_sym_enter(scratch);
    wk_node_release(&record->node);
    return ok;
}

static bool absorb_words(const wick_sym *words, int count) {
    for (int i = 0; i < count; i++) {
        if (!wk_sym_absorb(wk_sym_owner(words[i].word), false)) return false;
    }
    return true;
}

static bool absorb_args(const wk_call *call) {
    for (int at = 0; at < call->op->param_count; at++) {
        if (wk_takes_sizes(call->op, at) &&
            !absorb_words(wk_arg_sizes(call, at), wk_arg_count(call, at)))
            return false;
        if (call->args[at].kind == WICK_VALUE_SYM &&
            !wk_sym_absorb(wk_sym_owner(wk_arg_int(call, at)), false))
            return false;
        wick_tensor *const *inputs;
        int count = wk_value_tensors(&call->args[at], &inputs);
        for (int i = 0; i < count; i++) {
            if (inputs[i]->origin && !wk_sym_absorb(&wk_origin_of(inputs[i])->context, false))
                return false;
        }
    }
    return true;
}

bool wk_run_meta(wk_call *call) {
    if (call->out.kind != WICK_VALUE_UNSET)
        return wk_fail(WICK_ERROR_ARGUMENT, "a meta result has no values to write to out");
    /* A composite's inner calls work in its context, and leave the recording to it. */
    if (wk_sym_current()) return call->op->kind(call);
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool done = absorb_args(call) && call->op->kind(call) &&
                make_lasting(call, call->results, call->result_count);
    return wk_sym_scratch_end(&scratch) && done;
}

static bool read_strides(wk_layout *layout, const wick_meta_opts *options) {
    const wick_sym *stride = layout->stride;
    int count = layout->ndim;
    if (options->strides.kind && !wk_sym_read_list(&options->strides, &stride, &count))
        return false;
    if (count != layout->ndim)
        return wk_fail(WICK_ERROR_SHAPE, "%d strides for shape %s", count,
                       wk_shape_text(layout).chars);
    if (options->offset.kind) layout->offset = wick_value_sym(options->offset);
    if (!sym_is_valid(layout->offset) || !absorb_words(stride, count) ||
        !absorb_words(&layout->offset, 1))
        return false;
    bool forwards = sym_require(sym_ge(layout->offset, sym_of(0)));
    for (int d = 0; d < count; d++) {
        layout->stride[d] = stride[d];
        forwards &= sym_require(sym_ge(stride[d], sym_of(0)));
    }
    return forwards || wk_fail(WICK_ERROR_SHAPE, "a stride or the offset is negative");
}

wick_tensor *wick_meta(wick_value shape, wick_dtype dtype, const wick_meta_opts *opts) {
    wick_meta_opts options;
    const wick_sym *size;
    int ndim;
    if (!wk_sym_read_list(&shape, &size, &ndim) || !wk_check_dtype(dtype) ||
        !wk_read_options(&options, sizeof options, opts))
        return NULL;
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    wk_layout layout;
    bool laid_out = absorb_words(size, ndim) && wk_layout_dense(&layout, dtype, size, ndim) &&
                    read_strides(&layout, &options);
    wick_tensor *tensor = laid_out ? wk_tensor_view(&wk_no_storage, &layout) : NULL;
    bool recorded = tensor && make_lasting(NULL, &tensor, 1);
    return wk_keep_if(tensor, wk_sym_scratch_end(&scratch) && recorded);
}

const wick_sym_context *wick_sym_context_of(const wick_tensor *tensor) {
    static const wick_sym_context empty;
    if (!wk_present(tensor, "the tensor")) return NULL;
    return tensor->origin ? &wk_origin_of(tensor)->context : &empty;
}

bool wick_is_contiguous(const wick_tensor *tensor) {
    if (!wk_present(tensor, "the tensor")) return false;
    if (!tensor->origin) return wk_is_contiguous(&tensor->layout);
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool contiguous =
        wk_sym_absorb(wick_sym_context_of(tensor), false) && wk_is_contiguous(&tensor->layout);
    return wk_sym_scratch_end(&scratch) && contiguous;
}
