/* Derivatives as formulas: the names that those may use. */
#include "graph/derivative.h"

#include "graph/args.h"
#include "graph/call.h"

#include <string.h>

static wick_list *call_adapted(void *context, const wick_op *op, const wick_value *args) {
    wk_backward *b = context;
    wick_arg named[WK_MAX_PARAMS + 4];
    size_t count = 0;
    bool names_dim = false;
    for (int at = 0; b->adapt && at < op->param_count; at++) {
        const wick_param *param = &op->params[at];
        if (!args[at].kind) continue;
        named[count++] = (wick_arg){param->name, args[at]};
        names_dim |= param->role == WICK_OPTION &&
                     (strcmp(param->name, "dim") == 0 || strcmp(param->name, "keepdim") == 0);
    }
    if (!names_dim) return wk_call_again(op, args);
    return b->adapt(b, op->schema.name, named, &count) ? wick_call(op, named, count) : NULL;
}

wick_tensor *wk_formula(wk_backward *b, const char *text) {
    wick_arg names[WK_MAX_BINDINGS + 4];
    size_t count = (size_t)b->binding_count;
    memcpy(names, b->bindings, count * sizeof *names);
    names[count++] = (wick_arg){"grad", WICK_TENSOR(b->grads[0])};
    names[count++] = (wick_arg){"result", WICK_TENSOR(b->results[0])};
    names[count++] = (wick_arg){"place", WICK_STRING(wick_device(b->results[0]))};
    if (b->call.args->kind == WICK_VALUE_TENSOR)
        names[count++] = (wick_arg){"sizes", wk_sizes_value(wk_arg_layout(&b->call, 0)->size,
                                                            wk_arg_layout(&b->call, 0)->ndim)};
    return wk_evaluate_through(&b->call, text, names, count, call_adapted, b);
}

void wk_bind(wk_backward *b, const char *label, wick_value value) {
    int i = 0;
    while (i < b->binding_count && strcmp(b->bindings[i].name, label) != 0) i++;
    if (i == WK_MAX_BINDINGS) return; /* the formula will say which name it lacks */
    b->bindings[i].name = label;
    b->bindings[i].value = value;
    b->binding_count += i == b->binding_count;
}

bool wk_bind_formula(wk_backward *b, const char *label, const char *text) {
    wick_tensor *value = wk_formula(b, text);
    wk_bind(b, label, WICK_TENSOR(value));
    return value != NULL;
}

wick_tensor *wk_no_derivative(wk_backward *b) {
    return wk_fail_null(WICK_ERROR_UNSUPPORTED, "it has no derivative for %s",
                        b->call.op->params[b->at].name);
}

wick_tensor *wk_derive_by_formula(wk_backward *b) {
    const char *const *formula = b->call.op->formulas;
    for (int at = 0; at < b->at; at++) formula += wk_takes_tensors(&b->call.op->params[at]);
    return *formula ? wk_formula(b, *formula) : wk_no_derivative(b);
}
