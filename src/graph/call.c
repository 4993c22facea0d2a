/* The one path that every call takes, and the two ways onto it: typed functions and names. */
#include "graph/call.h"

#include "base/options.h"
#include "graph/args.h"
#include "graph/blocks.h"
#include "graph/devices.h"
#include "graph/history.h"
#include "graph/results.h"
#include "graph/typed.h"
#include "tensor/list.h"

#include <stdlib.h>
#include <string.h>

/* How many ops are running on this thread: a composite's inner calls are not the caller's. */
static _Thread_local int depth;

static void begin(wk_call *call, const wick_op *op) {
    call->op = op;
    call->out = WICK_UNSET;
    call->meta = false;
    call->lazy = call->is_mapped = call->tracked = false;
    call->device = call->destination = NULL;
    call->scope = NULL;
    call->result_names = op->schema.result_names;
    call->result_count = 0;
    call->result_capacity = WK_MAX_RESULTS;
    call->results = call->few_results;
}

void wk_call_begin(wk_call *call, const wick_op *op) {
    begin(call, op);
    memset(call->args, 0, sizeof call->args);
}

void wk_call_end(wk_call *call) {
    for (int64_t i = 0; i < call->result_count; i++) wick_release(call->results[i]);
    if (call->results != call->few_results) free(call->results);
    if (call->scope) wick_scope_free(call->scope);
}

bool wk_fail_in(const wick_op *op) {
    if (depth == 0) wk_error_prefix(op->schema.name);
    return false;
}

static bool verify_inputs(const wk_call *call) {
    for (int at = 0; at < call->op->param_count; at++) {
        wick_tensor *const *inputs;
        for (int i = wk_value_tensors(&call->args[at], &inputs); i-- > 0;) {
            if (!wk_storage_verify(inputs[i]->storage)) return false;
        }
    }
    return true;
}

static bool run_checked(wk_call *call) {
    call->is_inner = depth > 0;
    if (call->lazy && !call->meta && !wk_settle_device(call)) return false;
    depth++;
    bool done = WK_UNLIKELY(call->meta)                              ? wk_run_meta(call)
                : call->op->batch && (call->lazy || call->is_mapped) ? wk_run_by_blocks(call)
                                                                     : call->op->kind(call);
    depth--;
    /* Verified even after a failure, which a changed file may have caused. */
    if (!verify_inputs(call) || !done) return false;
    if (call->out.kind != WICK_VALUE_UNSET) return wk_deliver_to_out(call);
    return !call->destination || call->meta || wk_place_results(call);
}

/* A creation op marks a result that is to be a leaf. */
static bool hand_over(wick_tensor *result) {
    if (depth == 0) wk_storage_touch(result->storage);
    return !result->requires_grad || result->history || wk_is_meta(result) || wk_make_leaf(result);
}

static bool run(wk_call *call) {
    if (!wk_args_present(call)) return false;
    if (!wk_check_args(call)) return wk_fail_in(call->op);
    bool records = call->tracked && !call->meta && wk_records();
    bool done = WK_UNLIKELY(records) ? wk_run_recorded(call, run_checked) : run_checked(call);
    for (int64_t i = 0; done && i < call->result_count; i++) done = hand_over(call->results[i]);
    return done || wk_fail_in(call->op);
}

wick_list *wk_call_end_with_list(wk_call *call, bool done) {
    wick_list *list = done ? wk_list_of(call->results, call->result_count) : NULL;
    if (list && list->count > 1 && *call->result_names) list->names = call->result_names;
    if (list) call->result_count = 0;
    wk_call_end(call);
    return list;
}

static bool bind_typed(wk_call *call, const wick_value *required, const void *opts) {
    const wick_op *op = call->op;
    int at = 0;
    for (; at < op->param_count && op->params[at].role != WICK_OPTION; at++)
        call->args[at] = required[at];
    if (!opts) {
        for (; at < op->param_count; at++) call->args[at] = WICK_UNSET;
        return true;
    }
    struct {
        size_t size;
        wick_value out;
        wick_value options[WK_MAX_PARAMS];
    } ours;
    size_t option_bytes = (op->param_count - at) * sizeof(wick_value);
    if (!wk_read_options(&ours, sizeof ours - sizeof ours.options + option_bytes, opts))
        return wk_fail_in(op);
    call->out = ours.out;
    memcpy(&call->args[at], ours.options, option_bytes);
    return true;
}

wick_tensor *wk_typed_tensor(const wick_op *op, const wick_value *required, const void *opts) {
    wk_call call;
    begin(&call, op);
    bool done = bind_typed(&call, required, opts) && run(&call) &&
                (WK_LIKELY(call.result_count == 1) ||
                 wk_fail(WICK_ERROR_ARGUMENT,
                         "%s: with these options it has several results, which wick_call gives",
                         op->schema.name));
    wick_tensor *result = done ? call.results[--call.result_count] : NULL;
    wk_call_end(&call);
    return result;
}

wick_list *wk_typed_list(const wick_op *op, const wick_value *required, const void *opts) {
    wk_call call;
    begin(&call, op);
    return wk_call_end_with_list(&call, bind_typed(&call, required, opts) && run(&call));
}

static wick_value *slot_named(wk_call *call, const char *name) {
    int at = wk_param_named(call->op, wk_span_of(name));
    if (at >= 0) return &call->args[at];
    if (strcmp(name, "out") == 0) return &call->out;
    return wk_fail_null(WICK_ERROR_ARGUMENT, "there is no parameter '%.40s'", name);
}

bool wk_call_bind(wk_call *call, const wick_arg *args, size_t count) {
    if (count > 0 && !args) return wk_fail(WICK_ERROR_ARGUMENT, "the arguments are NULL");
    int next = 0;
    for (const wick_arg *arg = args; count > 0; arg++, count--) {
        if (!arg->name && next == call->op->param_count)
            return wk_fail(WICK_ERROR_ARGUMENT, "too many arguments");
        const char *name = arg->name ? arg->name : call->op->params[next].name;
        wick_value *slot = arg->name ? slot_named(call, name) : &call->args[next++];
        if (!slot) return false;
        if (slot->kind != WICK_VALUE_UNSET)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s is given twice", name);
        *slot = arg->value;
    }
    return true;
}

static wick_list *call_with(const wick_op *op, const wick_value *args, bool is_meta) {
    wk_call call;
    begin(&call, op);
    call.meta = is_meta;
    memcpy(call.args, args, sizeof call.args);
    return wk_call_end_with_list(&call, run(&call));
}

wick_list *wk_call_again(const wick_op *op, const wick_value *args) {
    return call_with(op, args, false);
}

wick_list *wk_call_for_shapes(const wick_op *op, const wick_value *args) {
    return call_with(op, args, true);
}

wick_list *wick_call(const wick_op *op, const wick_arg *args, size_t count) {
    if (!wk_present(op, "the op")) return NULL;
    if (!op->kind)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "%s is a kind of %s, not an op", op->schema.name,
                            op->schema.family);
    wk_call call;
    wk_call_begin(&call, op);
    return wk_call_end_with_list(&call, (wk_call_bind(&call, args, count) || wk_fail_in(op)) &&
                                            run(&call));
}
