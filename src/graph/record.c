#include "graph/record.h"

#include "base/memory.h"
#include "graph/args.h"
#include "graph/history.h"
#include "plan/copy.h"

#include <stdlib.h>
#include <string.h>

void wk_record_drop_results(wk_record *record) {
    for (int64_t i = 0; record->results && i < record->result_count; i++)
        wick_release(record->results[i]);
    free((void *)record->results);
    record->results = NULL;
}

static void clear(wk_node *node) {
    wk_record *record = (wk_record *)node;
    wk_record_drop_results(record);
    wick_release(record->gradient);
    wick_release(record->latest);
    wk_sym_context_clear(&record->context);
}

wk_record *wk_record_new(const wick_op *op, const wick_value *args) {
    size_t inputs = args ? (size_t)wk_tensors_among(args, op->param_count) : 0;
    wk_record *record = wk_calloc(1, sizeof *record + inputs * sizeof(wick_tensor *));
    if (!record) return NULL;
    record->node = (wk_node){.references = 1, clear, .inputs = record->inputs};
    record->op = op;
    return record;
}

static bool keep_tensors(wk_node *node, wick_value *value, bool histories) {
    wick_tensor *const *given;
    wick_tensor **kept = node->inputs + node->input_count;
    int count = wk_value_tensors(value, &given);
    for (int i = 0; i < count; i++, node->input_count++) {
        kept[i] = wk_is_meta(given[i]) ? wick_retain(given[i]) : wk_snapshot(given[i]);
        if (!kept[i]) return false;
        if (histories && given[i]->history)
            wk_set_history(kept[i], wk_history_of(given[i]), given[i]->result_index);
    }
    *value = value->kind == WICK_VALUE_TENSOR ? WICK_TENSOR(*kept) : WICK_TENSOR_ARRAY(kept, count);
    return true;
}

/* Makes an argument the node's own. */
static bool keep_arg(wk_node *node, wick_value *value, bool sizes, bool histories) {
    switch (value->kind) {
    case WICK_VALUE_GENERATOR: *value = WICK_UNSET; return true;
    case WICK_VALUE_TENSOR:
    case WICK_VALUE_TENSORS: return keep_tensors(node, value, histories);
    case WICK_VALUE_STRING:
        return (value->as.string = wk_sym_keep(value->as.string, strlen(value->as.string) + 1));
    case WICK_VALUE_INTS:
    case WICK_VALUE_SYMS: {
        int64_t *items = wk_sym_keep(value->as.integers, value->count * sizeof *items);
        value->as.integers = items;
        return items && (!sizes || wk_copy_words((wick_sym *)items, value->count));
    }
    default: return !sizes || wk_copy_words((wick_sym *)&value->as.integer, 1);
    }
}

bool wk_record_keep_args(wk_record *record, const wick_value *args, bool histories) {
    for (int at = 0; at < record->op->param_count; at++) {
        bool sizes = wk_takes_sizes(record->op, at) || wk_is_symbolic(args[at]);
        record->args[at] = args[at];
        if (!keep_arg(&record->node, &record->args[at], sizes, histories)) return false;
    }
    return true;
}

wk_record *wk_record_of_call(const wk_call *call, bool histories) {
    wk_record *record = wk_record_new(call->op, call->args);
    if (!record) return NULL;
    wick_sym_context *outer = wk_sym_enter(&record->context);
    bool kept = wk_record_keep_args(record, call->args, histories);
    wk_sym_enter(outer);
    if (kept) return record;
    wk_node_release(&record->node);
    return NULL;
}

wick_tensor *wk_snapshot(const wick_tensor *tensor) {
    return tensor->storage->writable ? wk_dense_copy(tensor, wk_dtype(tensor)) : wk_alias(tensor);
}

bool wk_copy_words(wick_sym *words, int count) {
    for (int i = 0; i < count; i++) {
        words[i].word = wk_sym_copy(words[i].word);
        if (!sym_is_valid(words[i])) return false;
    }
    return true;
}
