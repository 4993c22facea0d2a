/* Calls without data. The op's own shape rule runs in a scratch context; then its results, with the
 * guards, are copied into a node. */
#include "base/memory.h"
#include "base/options.h"
#include "graph/args.h"
#include "graph/node.h"
#include "iter/copy.h"

#include <stdlib.h>
#include <string.h>

/* Freeing a node releases its inputs' nodes. Those wait here, so a long chain needs no deep stack.
 */
static _Thread_local wk_node *to_free;
static _Thread_local bool freeing;

static void destroy_node(wk_origin *origin) {
    ((wk_node *)origin)->next_to_free = to_free;
    to_free = (wk_node *)origin;
    if (freeing) return;
    freeing = true;
    while (to_free) {
        wk_node *node = to_free;
        to_free = node->next_to_free;
        for (int at = 0; at < WK_MAX_PARAMS; at++) {
            wick_tensor *const *inputs;
            for (int i = wk_value_tensors(&node->args[at], &inputs); i-- > 0;)
                wick_release(inputs[i]);
        }
        wk_sym_context_clear(&node->origin.context);
        free(node);
    }
    freeing = false;
}

static bool is_sizes(const wick_op *op, int at) {
    return op->params[at].type == WICK_PARAM_SIZE || op->params[at].type == WICK_PARAM_SIZES;
}

static bool copy_words(wick_sym *words, int count) {
    for (int i = 0; i < count; i++) {
        words[i].word = wk_sym_copy(words[i].word);
        if (!sym_is_valid(words[i])) return false;
    }
    return true;
}

static wick_tensor *keep_input(wick_tensor *input) {
    if (wk_is_meta(input)) return wick_retain(input);
    return input->storage->writable ? wk_dense_copy(input, wk_dtype(input)) : wk_alias(input);
}

/* Into the current context, which is the node's. */
static bool keep_arg(wick_value *kept, wick_value value, bool sizes) {
    switch (value.kind) {
    case WICK_VALUE_GENERATOR: return true;
    case WICK_VALUE_TENSOR:
        *kept = WICK_TENSOR(keep_input(value.as.tensor));
        return kept->as.tensor;
    case WICK_VALUE_STRING:
        *kept = WICK_STRING(wk_sym_keep(value.as.string, strlen(value.as.string) + 1));
        return kept->as.string;
    case WICK_VALUE_TENSORS: {
        wick_tensor **tensors = wk_sym_keep(value.as.tensors, value.count * sizeof(wick_tensor *));
        *kept = WICK_TENSOR_ARRAY(tensors, 0);
        while (tensors && kept->count < value.count &&
               (tensors[kept->count] = keep_input(tensors[kept->count])))
            kept->count++;
        return kept->count == value.count;
    }
    case WICK_VALUE_INTS: {
        int64_t *items = wk_sym_keep(value.as.integers, value.count * sizeof *items);
        *kept = WICK_INT_ARRAY(items, value.count);
        return items && (!sizes || copy_words((wick_sym *)items, value.count));
    }
    default:
        *kept = value;
        return !(sizes || value.kind == WICK_VALUE_SYM) ||
               copy_words((wick_sym *)&kept->as.integer, 1);
    }
}

static wick_tensor *lasting_result(wk_node *node, int64_t index, const wick_tensor *result) {
    wick_tensor *tensor = wk_tensor_view(&wk_no_storage, &result->layout);
    if (!tensor) return NULL;
    wk_layout *layout = &tensor->layout;
    atomic_fetch_add(&node->origin.references, 1);
    tensor->origin = &node->origin;
    tensor->result_index = index;
    tensor->requires_grad = result->requires_grad;
    if (copy_words(layout->size, layout->ndim) && copy_words(layout->stride, layout->ndim) &&
        copy_words(&layout->offset, 1))
        return tensor;
    wick_release(tensor);
    return NULL;
}

/* Replaces the results, which live in the current context, by ones that hold a node. `call` is NULL
 * for a source. */
static bool record(const wk_call *call, wick_tensor **results, int64_t count) {
    wk_node *node = wk_calloc(1, sizeof *node);
    if (!node) return false;
    atomic_init(&node->origin.references, 1);
    node->origin.destroy = destroy_node;
    node->op = call ? call->op : NULL;
    node->result_count = count;

    wick_sym_context *scratch = wk_sym_enter(&node->origin.context);
    bool ok = wk_sym_absorb(scratch, true);
    for (int at = 0; ok && call && at < call->op->param_count; at++)
        ok = keep_arg(&node->args[at], call->args[at], is_sizes(call->op, at));
    for (int64_t i = 0; ok && i < count; i++) {
        wick_tensor *result = lasting_result(node, i, results[i]);
        wick_release(results[i]);
        results[i] = result;
        ok = result != NULL;
    }
    wk_sym_enter(scratch);
    wk_origin_release(&node->origin);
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
        if (is_sizes(call->op, at) && !absorb_words(wk_arg_sizes(call, at), wk_arg_count(call, at)))
            return false;
        if (call->args[at].kind == WICK_VALUE_SYM &&
            !wk_sym_absorb(wk_sym_owner(wk_arg_int(call, at)), false))
            return false;
        wick_tensor *const *inputs;
        int count = wk_value_tensors(&call->args[at], &inputs);
        for (int i = 0; i < count; i++) {
            if (inputs[i]->origin && !wk_sym_absorb(&inputs[i]->origin->context, false))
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
                record(call, call->results, call->result_count);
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
    bool recorded = tensor && record(NULL, &tensor, 1);
    if (wk_sym_scratch_end(&scratch) && recorded) return tensor;
    wick_release(tensor);
    return NULL;
}
