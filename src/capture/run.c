/* Calling a function: bind the symbols, then replay the nodes with all work deferred, so that
 * it takes the fewest passes. */
#include "base/memory.h"
#include "capture/function.h"
#include "graph/call.h"
#include "graph/fusion.h"
#include "tensor/list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wick/ops.h>

/* The values of one run. */
typedef struct wk_frame {
    const wick_function *function;
    wick_tensor **values; /* owned; NULL before a value is set and after its last use */
    bool *is_widened;     /* for each: it is float64 only because it comes of wide integers */
    int64_t count;        /* of those set so far */
    wk_bindings known;
} wk_frame;

/* A list's items go in `*memory`, which the caller frees. */
static bool resolve(const wk_frame *frame, const wk_record *step, int at, wick_value *value,
                    void **memory) {
    const int64_t *words;
    int count = wk_words_of(&step->args[at], &words);
    *value = step->args[at];
    if (value->kind == WICK_VALUE_SYM) {
        value->kind = WICK_VALUE_INT;
        return wk_evaluate(&frame->known, words, 1, &value->as.integer);
    }
    if (value->kind == WICK_VALUE_SYMS) {
        *memory = wk_calloc((size_t)count + 1, sizeof(int64_t));
        *value = WICK_INT_ARRAY(*memory, count);
        return *memory && wk_evaluate(&frame->known, words, count, *memory);
    }
    if (!wk_takes_tensors(&step->op->params[at]) || value->kind == WICK_VALUE_UNSET) return true;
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

/* Whether a step is asked for float64, or reads it as other than widened. */
static bool has_float64(const wk_frame *frame, const wk_record *step) {
    for (int at = 0; at < step->op->param_count; at++) {
        if (step->args[at].kind == WICK_VALUE_DTYPE && step->args[at].as.integer == WICK_FLOAT64)
            return true;
        const int64_t *read;
        for (int i = wk_values_read(step, at, &read); i-- > 0;) {
            const wick_tensor *value = frame->values[read[i]];
            if (wk_dtype(value) == WICK_FLOAT64 && !value->is_number && !frame->is_widened[read[i]])
                return true;
        }
    }
    return false;
}

/* Release 0.1 gave float32 of wide integers, so its files may pair those with float32 in an op that
 * takes one dtype. Such values keep their digits up to that step. False if it reads none. */
static bool narrow_widened(wk_frame *frame, const wk_record *step) {
    bool any = false;
    for (int at = 0; at < step->op->param_count; at++) {
        const int64_t *read;
        for (int i = wk_values_read(step, at, &read); i-- > 0;) {
            if (!frame->is_widened[read[i]]) continue;
            wick_tensor **value = &frame->values[read[i]];
            wick_tensor *narrow =
                wick_to(*value, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(WICK_FLOAT32)));
            if (!narrow) return false;
            wick_release(*value);
            *value = narrow;
            frame->is_widened[read[i]] = false;
            any = true;
        }
    }
    return any;
}

static wick_list *call_step(const wk_frame *frame, const wk_record *step) {
    wick_value args[WK_MAX_PARAMS] = {0};
    void *lists[WK_MAX_PARAMS] = {0};
    int made = 0;
    bool ok = true;
    for (; ok && made < step->op->param_count; made++)
        ok = resolve(frame, step, made, &args[made], &lists[made]);
    wick_list *results = ok ? wk_call_again(step->op, args) : NULL;
    while (made > 0) free(lists[--made]);
    return results;
}

static bool run_step(wk_frame *frame, const wk_record *step) {
    wick_list *results = call_step(frame, step);
    if (!results && wick_error_code() == WICK_ERROR_DTYPE && narrow_widened(frame, step))
        results = call_step(frame, step);
    bool ok =
        results && (results->count == step->result_count ||
                    wk_fail(WICK_ERROR_SHAPE, "%s: there are %" PRId64 " results, not %" PRId64,
                            step->op->schema.name, results->count, step->result_count));
    for (int64_t i = 0; ok && i < results->count; i++) {
        frame->values[frame->count + i] = wick_retain(results->items[i]);
        frame->is_widened[frame->count + i] =
            wk_dtype(results->items[i]) == WICK_FLOAT64 && !has_float64(frame, step);
    }
    wick_list_free(results);
    if (!ok) wk_error_prefix(wk_phrase_of("step %%%" PRId64, frame->count).chars);
    return ok;
}

static bool run_node(wk_frame *frame, wk_record *node, wick_tensor *const *inputs) {
    wick_value subject = node->args[WK_SUBJECT];
    wick_tensor **next = &frame->values[frame->count];
    if (node->op == &wk_function_input) return (*next = wick_retain(inputs[frame->count]));
    if (node->op == &wk_function_constant) return (*next = wk_alias(subject.as.tensor));
    if (node->op != &wk_function_match) return run_step(frame, node);
    return wk_bind_match(frame->function, node, frame->values[subject.as.integer], &frame->known);
}

static void drop_if_done(wk_frame *frame, int64_t value, int64_t place) {
    if (frame->function->last_use[value] != place) return;
    wick_release(frame->values[value]);
    frame->values[value] = NULL;
}

static bool run_nodes(wk_frame *frame, wick_tensor *const *inputs) {
    for (int64_t place = 0; place < frame->function->node_count; place++) {
        wk_record *node = frame->function->nodes[place];
        if (!run_node(frame, node, inputs)) return false;
        for (int64_t i = 0; i < node->result_count; i++) drop_if_done(frame, frame->count++, place);
        for (int at = 0; at < node->op->param_count; at++) {
            const int64_t *read;
            for (int i = wk_values_read(node, at, &read); i-- > 0;)
                drop_if_done(frame, read[i], place);
        }
    }
    return true;
}

static wick_list *outputs_of(const wk_frame *frame) {
    wick_value wanted = frame->function->outputs;
    wick_list *outputs = wk_list_new(wanted.count);
    for (int i = 0; outputs && i < wanted.count; i++)
        outputs->items[outputs->count++] = wick_retain(frame->values[wanted.as.integers[i]]);
    return outputs;
}

static wick_list *run(const wick_function *function, wick_tensor *const *inputs, int count) {
    wk_frame frame = {function,
                      (wick_tensor **)wk_calloc(function->value_count, sizeof(wick_tensor *)),
                      wk_calloc(function->value_count, sizeof(bool))};
    bool done = frame.values && frame.is_widened &&
                wk_bind_inputs(function, inputs, count, &frame.known) && run_nodes(&frame, inputs);
    wick_list *results = done ? outputs_of(&frame) : NULL;
    for (int64_t i = 0; frame.values && i < function->value_count; i++)
        wick_release(frame.values[i]);
    free((void *)frame.values);
    free(frame.is_widened);
    free((void *)frame.known.items);
    return results;
}

wick_list *wick_function_call(const wick_function *function, wick_value inputs) {
    wick_tensor *const *tensors;
    int count;
    if (!wk_present(function, "the function") ||
        !wk_read_tensors(&inputs, "the inputs", &tensors, &count))
        return NULL;
    wk_begin_deferring(WK_DEFER_ALL);
    wick_list *results = run(function, tensors, count);
    if (wk_finish_deferring(WK_DEFER_ALL, results ? results->items : NULL,
                            results ? results->count : 0))
        return results;
    wick_list_free(results);
    return NULL;
}
