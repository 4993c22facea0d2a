#include "graph/formula/inner.h"

#include "graph/call.h"
#include "graph/formula/machine.h"
#include "graph/fusion.h"
#include "plan/copy.h"

#include <stdlib.h>

typedef struct host {
    wk_machine machine;
    const wk_call *call;
    const wick_arg *names;
    size_t count;
    wk_calling_fn *calling;
    void *context;
} host;

static int64_t look_up(wk_machine *m, int64_t at, wk_object *found) {
    const host *h = (host *)m;
    wk_span name = m->code->items[at].text;
    const wick_value *value = NULL;
    for (size_t i = 0; !value && i < h->count; i++)
        if (wk_span_is(name, h->names[i].name)) value = &h->names[i].value;
    for (int i = 0; !value && i < h->call->op->param_count; i++)
        if (wk_span_is(name, h->call->op->params[i].name)) value = &h->call->args[i];
    return !value ? at : wk_object_of(*value, found) ? at + 1 : -1;
}

static wick_list *call_op(wk_machine *m, const wick_op *op, const wick_value *args) {
    const host *h = (host *)m;
    return h->calling ? h->calling(h->context, op, args) : wk_call_again(op, args);
}

wick_tensor *wk_evaluate_through(wk_call *call, const char *text, const wick_arg *names,
                                 size_t count, wk_calling_fn *calling, void *context) {
    wk_code code;
    wk_object result = {0};
    host h = {
        {&code, look_up, .call = call_op, .is_native = true}, call, names, count, calling, context};
    wick_tensor *tensor = NULL;
    if (wk_parse_formula(&code, text) && wk_run_formula(&h.machine, &result))
        tensor =
            wk_is_tensor(&result) ? wick_retain(result.value.as.tensor) : wick_number(result.value);
    wk_object_clear(&result);
    free(code.items);
    return wk_temp(call, tensor);
}

wick_tensor *wk_evaluate_formula(wk_call *call, const char *text, const wick_arg *names,
                                 size_t count) {
    return wk_evaluate_through(call, text, names, count, NULL, NULL);
}

bool wk_return_formula(wk_call *call, const char *text, const wick_arg *names, size_t count) {
    wk_begin_deferring(WK_DEFER_ALL);
    wick_tensor *result = wk_evaluate_formula(call, text, names, count);
    return wk_finish_deferring(WK_DEFER_ALL, &result, result != NULL) &&
           wk_return(call, wick_retain(result));
}

bool wk_write_formula(wk_call *call, wick_tensor *result, const char *text, const wick_arg *names,
                      size_t count) {
    wk_begin_deferring(WK_DEFER_STEPS);
    const wick_tensor *value = wk_evaluate_formula(call, text, names, count);
    wk_end_deferring(WK_DEFER_STEPS);
    return value && wk_copy(result, value);
}
