#include "graph/history.h"

#include "base/memory.h"
#include "graph/derivative.h"

#include <stdlib.h>
#include <string.h>
#include <wick/autograd.h>

static _Thread_local bool disabled, is_settled;

bool wk_records(void) {
    if (WK_UNLIKELY(!is_settled)) {
        const char *word = getenv("WICK_GRAD");
        disabled = word && strcmp(word, "0") == 0;
        is_settled = true;
    }
    return !disabled;
}

bool wick_set_grad_enabled(bool enabled) {
    bool was_enabled = wk_records();
    disabled = !enabled;
    return was_enabled;
}

void wk_set_history(wick_tensor *tensor, wk_record *record, int64_t result_index) {
    wk_node *old = tensor->history;
    tensor->history = wk_node_retain((wk_node *)record);
    tensor->result_index = result_index;
    tensor->requires_grad = record != NULL;
    wk_node_release(old);
}

bool wk_make_leaf(wick_tensor *tensor) {
    wk_record *leaf = wk_record_new(NULL, NULL);
    if (!leaf) return false;
    wk_set_history(tensor, leaf, 0);
    wk_node_release(&leaf->node);
    return true;
}

wick_status wick_set_requires_grad(wick_tensor *tensor, bool requires_grad) {
    if (!wk_present(tensor, "the tensor")) return wick_error_code();
    if (requires_grad && !wk_is_floating(wk_dtype(tensor)))
        return wk_status(wk_fail(WICK_ERROR_DTYPE,
                                 "only a floating tensor can require a gradient, and this is %s",
                                 wick_dtype_name(wk_dtype(tensor))));
    if (wk_is_meta(tensor))
        tensor->requires_grad = requires_grad;
    else if (!requires_grad)
        wk_set_history(tensor, NULL, 0);
    else if (!tensor->history)
        return wk_status(wk_make_leaf(tensor));
    return WICK_OK;
}

/* A result may be a handle that the caller has, so each gets a new one. */
static bool attach(wk_call *call, wk_record *record, bool keeps_inner_history) {
    record->results = (wick_tensor **)wk_calloc((size_t)call->result_count, sizeof(wick_tensor *));
    if (!record->results) return false;
    record->result_count = call->result_count;
    for (int64_t i = 0; i < call->result_count; i++) {
        wick_tensor *result = call->results[i];
        if (keeps_inner_history && result->history) continue;
        record->results[i] = wk_snapshot(result);
        wick_tensor *handle = record->results[i] ? wk_alias(result) : NULL;
        if (!handle) return false;
        if (wk_is_floating(wk_dtype(handle))) wk_set_history(handle, record, i);
        call->results[i] = handle;
        wick_release(result);
    }
    return true;
}

/* What is written to `out` has lost its way back, and any history that it had is of other values.
 * So it gets a step that has no derivative. */
static bool run_into_out(wk_call *call, bool (*run)(wk_call *call)) {
    static const wick_op write = {{.name = "a write to out"}};
    wk_record *record = wk_record_new(&write, NULL);
    if (!record) return false;
    record->result_count = 1;
    disabled = true;
    bool done = run(call);
    disabled = false;
    for (int64_t i = 0; done && i < call->result_count; i++) {
        if (wk_is_floating(wk_dtype(call->results[i]))) wk_set_history(call->results[i], record, 0);
    }
    wk_node_release(&record->node);
    return done;
}

bool wk_run_recorded(wk_call *call, bool (*run)(wk_call *call)) {
    if (call->out.kind != WICK_VALUE_UNSET) return run_into_out(call, run);
    const wick_op *op = call->op;
    bool looks_inside = op->kind == wk_composite_kind && !op->derivative;
    bool is_constant = op->derivative == wk_no_derivative;
    wk_record *record = is_constant ? NULL : wk_record_of_call(call, true);
    if (!record && !is_constant) return false;
    disabled = !looks_inside;
    bool done = run(call);
    disabled = false;
    if (is_constant) return done;
    done = done && attach(call, record, looks_inside);
    wk_node_release(&record->node);
    return done;
}
