/* Calling a function: bind the symbols, then replay the statements. */
#include "base/memory.h"
#include "capture/bind.h"
#include "graph/fusion.h"
#include "tensor/deferral.h"
#include "tensor/list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct frame {
    const wick_function *function;
    wick_tensor **values; /* owned; NULL before a value is set and after its last use */
    wk_known known;
} frame;

/* A list's items go in `*memory`, which the caller frees. */
static bool resolve(const frame *call, const wk_argument *arg, wick_value *value, void **memory) {
    const int64_t *words;
    int count = wk_words_of(&arg->value, &words);
    *value = arg->value;
    if (value->kind == WICK_VALUE_SYM) {
        value->kind = WICK_VALUE_INT;
        return wk_evaluate(&call->known, words, 1, &value->as.integer);
    }
    if (value->kind == WICK_VALUE_SYMS) {
        *memory = wk_calloc((size_t)count + 1, sizeof(int64_t));
        *value = WICK_INT_ARRAY(*memory, count);
        return *memory && wk_evaluate(&call->known, words, count, *memory);
    }
    if (!wk_takes_tensors(arg->param)) return true;
    if (value->kind == WICK_VALUE_INT) {
        *value = WICK_TENSOR(call->values[*words]);
        return true;
    }
    *memory = wk_calloc((size_t)count + 1, sizeof(wick_tensor *));
    wick_tensor **tensors = (wick_tensor **)*memory;
    for (int i = 0; tensors && i < count; i++) tensors[i] = call->values[words[i]];
    *value = WICK_TENSOR_ARRAY(tensors, count);
    return tensors;
}

static wick_list *call_op(const frame *call, const wk_statement *step) {
    wick_arg args[WK_MAX_PARAMS];
    void *memory[WK_MAX_PARAMS] = {0};
    bool resolved = true;
    for (int i = 0; resolved && i < step->step.arg_count; i++) {
        args[i].name = step->step.args[i].param->name;
        resolved = resolve(call, &step->step.args[i], &args[i].value, &memory[i]);
    }
    wick_list *results = resolved ? wick_call(step->step.op, args, step->step.arg_count) : NULL;
    for (int i = 0; i < step->step.arg_count; i++) free(memory[i]);
    return results;
}

static bool run_step(frame *call, const wk_statement *step) {
    wick_list *results = call_op(call, step);
    bool done = results && (wick_list_count(results) == step->step.result_count ||
                            wk_fail(WICK_ERROR_SHAPE, "%s: there are %" PRId64 " results, not %d",
                                    step->step.op->schema.name, wick_list_count(results),
                                    step->step.result_count));
    for (int i = 0; done && i < step->step.result_count; i++)
        call->values[step->value + i] = wick_retain(wick_list_get(results, i));
    wick_list_free(results);
    if (done) return true;
    char place[32];
    (void)snprintf(place, sizeof place, "step %%%" PRId64, step->value);
    wk_error_prefix(place);
    return false;
}

static void drop_if_done(frame *call, int64_t value, int64_t at) {
    if (call->function->last_use[value] != at) return;
    wick_release(call->values[value]);
    call->values[value] = NULL;
}

static void drop_finished(frame *call, const wk_statement *statement, int64_t at) {
    drop_if_done(call, statement->value, at);
    if (statement->kind != WK_STATEMENT_STEP) return;
    for (int i = 1; i < statement->step.result_count; i++)
        drop_if_done(call, statement->value + i, at);
    for (int a = 0; a < statement->step.arg_count; a++) {
        const wk_argument *arg = &statement->step.args[a];
        const int64_t *used;
        for (int i = wk_takes_tensors(arg->param) ? wk_words_of(&arg->value, &used) : 0; i-- > 0;)
            drop_if_done(call, used[i], at);
    }
}

static bool run_statement(frame *call, const wk_statement *statement, wick_tensor *const *inputs) {
    wick_tensor **value = &call->values[statement->value];
    switch (statement->kind) {
    case WK_STATEMENT_INPUT: *value = wick_retain(inputs[statement->value]); return true;
    case WK_STATEMENT_CONSTANT: *value = wk_alias(statement->constant); return *value;
    case WK_STATEMENT_MATCH: return wk_bind_match(call->function, statement, *value, &call->known);
    default: return run_step(call, statement);
    }
}

static wick_list *run(frame *call, wick_tensor *const *inputs) {
    const wick_function *function = call->function;
    for (int64_t at = 0; at < function->statement_count; at++) {
        if (!run_statement(call, &function->statements[at], inputs)) return NULL;
        drop_finished(call, &function->statements[at], at);
    }
    int count = function->outputs.count;
    wick_tensor **outputs = (wick_tensor **)wk_calloc(count, sizeof(wick_tensor *));
    if (!outputs) return NULL;
    for (int i = 0; i < count; i++) outputs[i] = call->values[function->outputs.as.integers[i]];
    wick_list *results = wk_list_of(outputs, count);
    for (int i = 0; results && i < count; i++) wick_retain(outputs[i]);
    free((void *)outputs);
    return results;
}

wick_list *wick_function_call(const wick_function *function, wick_value inputs) {
    wick_tensor *const *tensors;
    int count;
    if (!wk_present(function, "the function") ||
        !wk_read_tensors(&inputs, "the inputs", &tensors, &count))
        return NULL;
    frame call = {function,
                  (wick_tensor **)wk_calloc(function->value_count, sizeof(wick_tensor *))};
    if (!call.values) return NULL;
    wk_begin_deferring();
    wick_list *results =
        wk_bind_inputs(function, tensors, count, &call.known) ? run(&call, tensors) : NULL;
    for (int64_t i = 0; i < function->value_count; i++) wick_release(call.values[i]);
    free((void *)call.values);
    free(call.known.items);
    if (wk_finish_deferring(results ? results->items : NULL, results ? results->count : 0))
        return results;
    wick_list_free(results);
    return NULL;
}
