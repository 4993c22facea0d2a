/* Capture: from the nodes behind the outputs to a function. */
#include "base/map.h"
#include "base/memory.h"
#include "capture/function.h"
#include "tensor/overlap.h"

#include <stdlib.h>

enum { NO_VALUE = -1, WHOLE = -1 };

/* Of a node's first result (WHOLE), of one result that is an input, or of a constant, whose owner
 * is its storage. */
typedef struct key {
    const void *owner;
    int64_t part;
} key;

typedef struct walk {
    wk_visitor visitor;
    wick_function *function;
    wk_map values, constants; /* from keys to numbers, and to tensors */
} walk;

static int64_t known_value(const walk *w, const void *owner, int64_t part) {
    const wk_map_value *value = wk_map_find(&w->values, &(key){owner, part}, sizeof(key));
    return value ? value->number : NO_VALUE;
}

/* As the next value to be set. */
static bool remember(walk *w, const void *owner, int64_t part) {
    wk_map_value *value = wk_map_add(&w->values, &(key){owner, part}, sizeof(key));
    if (value) value->number = w->function->value_count;
    return value;
}

/* Each step holds a handle of its own for a constant, so constants are told apart by what they
 * view. */
static int64_t part_of_constant(const walk *w, const wick_tensor *tensor) {
    for (int64_t part = sym_value(tensor->layout.offset);; part++) {
        const wk_map_value *found =
            wk_map_find(&w->constants, &(key){tensor->storage, part}, sizeof(key));
        const wick_tensor *known = found ? found->pointer : tensor;
        if (known == tensor ||
            (known->is_number == tensor->is_number && wk_overlap_of(known, tensor) == WK_COINCIDE))
            return part;
    }
}

static bool remember_constant(walk *w, const wick_tensor *tensor) {
    int64_t part = part_of_constant(w, tensor);
    wk_map_value *known = wk_map_add(&w->constants, &(key){tensor->storage, part}, sizeof(key));
    if (known) known->pointer = (void *)tensor;
    return known && remember(w, tensor->storage, part);
}

static int64_t value_of(const walk *w, const wick_tensor *tensor) {
    if (!tensor->origin) return known_value(w, tensor->storage, part_of_constant(w, tensor));
    int64_t input = known_value(w, tensor->origin, tensor->result_index),
            whole = known_value(w, tensor->origin, WHOLE);
    return input != NO_VALUE || whole == NO_VALUE ? input : whole + tensor->result_index;
}

/* A size that depends on data is known once the tensor that has it is. */
static bool match_new_symbols(walk *w, const wick_tensor *tensor, int64_t value) {
    if (value < w->function->input_count) return true;
    const wk_layout *layout = &tensor->layout;
    for (int d = 0; d < layout->ndim; d++) {
        if (wk_solvable_symbol(&w->function->known, layout->size[d]))
            return wk_add_match(w->function, value, layout->size, layout->ndim);
    }
    return true;
}

/* The numbers of tensors that have been walked, in memory that the caller frees. */
static int64_t *values_of(const walk *w, wick_tensor *const *tensors, int count) {
    int64_t *values = wk_calloc((size_t)count + 1, sizeof *values);
    for (int i = 0; values && i < count; i++) values[i] = value_of(w, tensors[i]);
    return values;
}

/* Once its operands have their numbers. The node's inputs are its arguments' tensors, in order. */
static bool add_step(wk_visitor *visitor, wick_tensor *tensor, wk_node *node) {
    walk *w = (walk *)visitor;
    const wk_record *step = (wk_record *)node;
    int64_t *values = values_of(w, node->inputs, (int)node->input_count), *next = values;
    if (!values) return false;
    wick_value args[WK_MAX_PARAMS];
    for (int at = 0; at < step->op->param_count; at++) {
        wick_value arg = step->args[at];
        const int64_t *words;
        int count = wk_words_of(&arg, &words);
        if (arg.kind == WICK_VALUE_TENSOR) {
            arg = WICK_INT(*next++);
        } else if (arg.kind == WICK_VALUE_TENSORS) {
            arg = WICK_INT_ARRAY(next, arg.count);
            next += arg.count;
        } else if (wk_takes_sizes(step->op, at) && !wk_all_plain((const wick_sym *)words, count)) {
            arg.kind = arg.kind == WICK_VALUE_INT ? WICK_VALUE_SYM : WICK_VALUE_SYMS;
        }
        args[at] = arg;
    }
    bool ok =
        remember(w, node, WHOLE) && wk_add_step(w->function, step->op, args, step->result_count);
    free(values);
    return ok && match_new_symbols(w, tensor, value_of(w, tensor));
}

static bool enter(wk_visitor *visitor, wick_tensor *tensor, wk_node **node) {
    walk *w = (walk *)visitor;
    int64_t value = value_of(w, tensor);
    if (value != NO_VALUE) return match_new_symbols(w, tensor, value);
    if (!wk_is_meta(tensor))
        return remember_constant(w, tensor) && wk_add_constant(w->function, tensor);
    if (!wk_origin_of(tensor)->op)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "the outputs depend on a meta tensor, %s %s, that is not among the inputs",
                       wick_dtype_name(wk_dtype(tensor)), wk_shape_text(&tensor->layout).chars);
    *node = wk_node_retain(tensor->origin);
    return true;
}

static bool add_inputs(walk *w, wick_tensor *const *inputs, int count) {
    for (int i = 0; i < count; i++) {
        const wick_tensor *input = inputs[i];
        if (!wk_is_meta(input))
            return wk_fail(WICK_ERROR_ARGUMENT, "input %d has data; it must be a meta tensor",
                           i + 1);
        if (value_of(w, input) != NO_VALUE)
            return wk_fail(WICK_ERROR_ARGUMENT, "input %d is given twice", i + 1);
        if (!remember(w, input->origin, input->result_index) ||
            !wk_sym_absorb(wick_sym_context_of(input), true) ||
            !wk_add_input(w->function, wk_dtype(input), input->layout.size, wk_ndim(input)))
            return false;
    }
    return true;
}

static bool add_outputs(walk *w, wick_tensor *const *outputs, int count) {
    for (int i = 0; i < count; i++) {
        if (!wk_sym_absorb(wick_sym_context_of(outputs[i]), true) ||
            !wk_visit(&w->visitor, &outputs[i], 1))
            return false;
    }
    int64_t *values = values_of(w, outputs, count);
    bool set = values && wk_set_outputs(w->function, WICK_INT_ARRAY(values, count));
    free(values);
    return set;
}

wick_function *wick_capture(wick_value outputs, wick_value inputs) {
    wick_tensor *const *results;
    wick_tensor *const *sources;
    int result_count;
    int source_count;
    if (!wk_read_tensors(&outputs, "the outputs", &results, &result_count) ||
        !wk_read_tensors(&inputs, "the inputs", &sources, &source_count))
        return NULL;
    walk w = {{enter, add_step}, wk_function_new()};
    if (!w.function) return NULL;
    wick_sym_context *previous = wk_sym_enter(&w.function->context);
    bool done = add_inputs(&w, sources, source_count) && add_outputs(&w, results, result_count);
    wk_sym_enter(previous);
    free(w.values.slots);
    free(w.constants.slots);
    if (done) return w.function;
    wick_function_release(w.function);
    return NULL;
}
