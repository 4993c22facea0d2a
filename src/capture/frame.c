#include "capture/frame.h"

#include "base/memory.h"
#include "capture/bind.h"
#include "tensor/list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool wk_frame_open(wk_frame *frame, const wick_function *function) {
    *frame = (wk_frame){function,
                        (wick_tensor **)wk_calloc(function->value_count, sizeof(wick_tensor *))};
    return frame->values;
}

bool wk_frame_copy(wk_frame *frame, const wk_frame *original) {
    if (!wk_frame_open(frame, original->function)) return false;
    for (int64_t i = 0; i < frame->function->value_count; i++)
        frame->values[i] = wick_retain(original->values[i]);
    for (size_t i = 0; i < original->known.count; i++) {
        const wick_binding *symbol = &original->known.items[i];
        if (!wk_know(&frame->known, symbol->name, symbol->value)) return false;
    }
    return true;
}

void wk_frame_close(wk_frame *frame) {
    for (int64_t i = 0; frame->values && i < frame->function->value_count; i++)
        wick_release(frame->values[i]);
    free((void *)frame->values);
    free(frame->known.items);
}

/* A list's items go in `*memory`, which the caller frees. */
static bool resolve(const wk_frame *frame, const wk_argument *arg, wick_value *value,
                    void **memory) {
    const int64_t *words;
    int count = wk_words_of(&arg->value, &words);
    *value = arg->value;
    if (value->kind == WICK_VALUE_SYM) {
        value->kind = WICK_VALUE_INT;
        return wk_evaluate(&frame->known, words, 1, &value->as.integer);
    }
    if (value->kind == WICK_VALUE_SYMS) {
        *memory = wk_calloc((size_t)count + 1, sizeof(int64_t));
        *value = WICK_INT_ARRAY(*memory, count);
        return *memory && wk_evaluate(&frame->known, words, count, *memory);
    }
    if (!wk_takes_tensors(arg->param)) return true;
    if (value->kind == WICK_VALUE_INT) {
        *value = WICK_TENSOR(frame->values[*words]);
        return true;
    }
    *memory = wk_calloc((size_t)count + 1, sizeof(wick_tensor *));
    wick_tensor **tensors = (wick_tensor **)*memory;
    for (int i = 0; tensors && i < count; i++) tensors[i] = frame->values[words[i]];
    *value = WICK_TENSOR_ARRAY(tensors, count);
    return tensors;
}

bool wk_step_args_find(wk_step_args *args, const wk_frame *frame, const wk_statement *step) {
    *args = (wk_step_args){.count = step->step.arg_count};
    for (int i = 0; i < args->count; i++) {
        args->items[i].name = step->step.args[i].param->name;
        if (!resolve(frame, &step->step.args[i], &args->items[i].value, &args->lists[i]))
            return false;
    }
    return true;
}

void wk_step_args_free(wk_step_args *args) {
    for (int i = 0; i < args->count; i++) free(args->lists[i]);
}

bool wk_fail_in_step(const wk_statement *step) {
    char place[32];
    (void)snprintf(place, sizeof place, "step %%%" PRId64, step->value);
    wk_error_prefix(place);
    return false;
}

bool wk_frame_take(wk_frame *frame, const wk_statement *step, wick_list *results) {
    bool done = results && (wick_list_count(results) == step->step.result_count ||
                            wk_fail(WICK_ERROR_SHAPE, "%s: there are %" PRId64 " results, not %d",
                                    step->step.op->schema.name, wick_list_count(results),
                                    step->step.result_count));
    for (int i = 0; done && i < step->step.result_count; i++)
        frame->values[step->value + i] = wick_retain(wick_list_get(results, i));
    wick_list_free(results);
    return done || wk_fail_in_step(step);
}

static bool run_step(wk_frame *frame, const wk_statement *step) {
    wk_step_args args;
    wick_list *results = wk_step_args_find(&args, frame, step)
                             ? wick_call(step->step.op, args.items, args.count)
                             : NULL;
    wk_step_args_free(&args);
    return wk_frame_take(frame, step, results);
}

bool wk_frame_run(wk_frame *frame, const wk_statement *statement) {
    wick_tensor **value = &frame->values[statement->value];
    switch (statement->kind) {
    case WK_STATEMENT_CONSTANT: *value = wk_alias(statement->constant); return *value;
    case WK_STATEMENT_MATCH:
        return wk_bind_match(frame->function, statement, *value, &frame->known);
    default: return run_step(frame, statement);
    }
}

static void drop_if_done(wk_frame *frame, int64_t value, const wk_statement *statement) {
    if (frame->function->last_use[value] != statement - frame->function->statements) return;
    wick_release(frame->values[value]);
    frame->values[value] = NULL;
}

void wk_frame_drop_finished(wk_frame *frame, const wk_statement *statement) {
    drop_if_done(frame, statement->value, statement);
    if (statement->kind != WK_STATEMENT_STEP) return;
    for (int i = 1; i < statement->step.result_count; i++)
        drop_if_done(frame, statement->value + i, statement);
    for (int a = 0; a < statement->step.arg_count; a++) {
        const int64_t *read;
        for (int i = wk_values_read(&statement->step.args[a], &read); i-- > 0;)
            drop_if_done(frame, read[i], statement);
    }
}

wick_list *wk_frame_outputs(const wk_frame *frame) {
    wick_value wanted = frame->function->outputs;
    wick_list *outputs = wk_list_new(wanted.count);
    for (int i = 0; outputs && i < wanted.count; i++)
        outputs->items[outputs->count++] = wick_retain(frame->values[wanted.as.integers[i]]);
    return outputs;
}
