/* Capture: from the nodes behind the outputs to a function, depth first and without recursion. */
#include "base/memory.h"
#include "capture/function.h"
#include "graph/args.h"
#include "graph/node.h"
#include "tensor/overlap.h"

#include <stdlib.h>

enum { NO_VALUE = -1, WHOLE = -1, FIRST_CAPACITY = 64 };

/* The value of a node's first result (WHOLE), of one result that is an input, or of a constant,
 * whose owner is its storage. */
typedef struct entry {
    const void *owner;
    int64_t part, value;
    const wick_tensor *constant;
} entry;

typedef struct visit {
    const wick_tensor *tensor;
    bool opened; /* its operands have been pushed */
} visit;

typedef struct walk {
    wick_function *function;
    entry *entries; /* open addressing, at most half full */
    size_t capacity, used;
    visit *stack;
    int64_t depth, stack_room;
} walk;

static entry *place_of(const walk *w, const void *owner, int64_t part) {
    uint64_t hash = ((uintptr_t)owner + (uint64_t)part) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = hash >> 32;; at++) {
        entry *place = &w->entries[at & (w->capacity - 1)];
        if (!place->owner || (place->owner == owner && place->part == part)) return place;
    }
}

static bool grow(walk *w) {
    walk old = *w;
    w->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    w->entries = wk_calloc(w->capacity, sizeof *w->entries);
    for (size_t i = 0; w->entries && i < old.capacity; i++) {
        entry moved = old.entries[i];
        if (moved.owner) *place_of(w, moved.owner, moved.part) = moved;
    }
    free(old.entries);
    return w->entries;
}

/* As the next value to be set. */
static bool remember(walk *w, const void *owner, int64_t part) {
    if (2 * ++w->used > w->capacity && !grow(w)) return false;
    *place_of(w, owner, part) = (entry){owner, part, w->function->value_count};
    return true;
}

/* Each step holds a handle of its own for a constant, so constants are told apart by what they
 * view. */
static int64_t part_of_constant(const walk *w, const wick_tensor *tensor) {
    for (int64_t part = sym_value(tensor->layout.offset);; part++) {
        const entry *known = place_of(w, tensor->storage, part);
        if (!known->owner ||
            (known->constant->is_number == tensor->is_number &&
             wk_overlap_of(known->constant, tensor) == WK_COINCIDE) ||
            known->constant == tensor)
            return part;
    }
}

static bool remember_constant(walk *w, const wick_tensor *tensor) {
    int64_t part = part_of_constant(w, tensor);
    if (!remember(w, tensor->storage, part)) return false;
    place_of(w, tensor->storage, part)->constant = tensor;
    return true;
}

static int64_t value_of(const walk *w, const wick_tensor *tensor) {
    if (!tensor->origin) {
        const entry *constant = place_of(w, tensor->storage, part_of_constant(w, tensor));
        return constant->owner ? constant->value : NO_VALUE;
    }
    const void *owner = tensor->origin;
    const entry *input = place_of(w, owner, tensor->result_index);
    if (input->owner) return input->value;
    const entry *whole = place_of(w, owner, WHOLE);
    return whole->owner ? whole->value + tensor->result_index : NO_VALUE;
}

static bool push(walk *w, const wick_tensor *tensor) {
    if (w->depth == w->stack_room &&
        !wk_make_room((void *)&w->stack, w->stack_room++, sizeof *w->stack))
        return false;
    w->stack[w->depth++] = (visit){tensor};
    return true;
}

static bool push_operands(walk *w, const wk_node *node) {
    for (int at = node->op->param_count; at-- > 0;) {
        wick_tensor *const *operands;
        for (int i = wk_value_tensors(&node->args[at], &operands); i-- > 0;) {
            if (!push(w, operands[i])) return false;
        }
    }
    return true;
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

static bool translate(const walk *w, wk_argument *arg, int64_t **memory) {
    wick_value *value = &arg->value;
    const int64_t *words;
    int count = wk_words_of(value, &words);
    if (value->kind == WICK_VALUE_TENSOR) {
        *value = WICK_INT(value_of(w, value->as.tensor));
    } else if (value->kind == WICK_VALUE_TENSORS) {
        *memory = values_of(w, value->as.tensors, value->count);
        *value = WICK_INT_ARRAY(*memory, value->count);
        return *memory;
    } else if ((arg->param->type == WICK_PARAM_SIZE || arg->param->type == WICK_PARAM_SIZES) &&
               !wk_all_plain((const wick_sym *)words, count)) {
        value->kind = value->kind == WICK_VALUE_INT ? WICK_VALUE_SYM : WICK_VALUE_SYMS;
    }
    return true;
}

static bool add_step(walk *w, const wk_node *node) {
    wk_argument args[WK_MAX_PARAMS];
    int64_t *memory[WK_MAX_PARAMS] = {0};
    int count = 0;
    bool ok = true;
    for (int at = 0; ok && at < node->op->param_count; at++) {
        if (node->args[at].kind == WICK_VALUE_UNSET) continue;
        args[count] = (wk_argument){&node->op->params[at], node->args[at]};
        ok = translate(w, &args[count++], &memory[at]);
    }
    ok = ok && remember(w, &node->origin, WHOLE) &&
         wk_add_step(w->function, node->op, args, count, node->result_count);
    for (int at = 0; at < WK_MAX_PARAMS; at++) free(memory[at]);
    return ok;
}

/* Does the next thing for the tensor on top of the stack. */
static bool advance(walk *w) {
    visit *top = &w->stack[w->depth - 1];
    const wick_tensor *tensor = top->tensor;
    int64_t value = value_of(w, tensor);
    if (value != NO_VALUE) {
        w->depth--;
        return match_new_symbols(w, tensor, value);
    }
    if (!wk_is_meta(tensor))
        return remember_constant(w, tensor) && wk_add_constant(w->function, tensor);
    const wk_node *node = wk_node_of(tensor);
    if (!node->op)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "the outputs depend on a meta tensor, %s %s, that is not among the inputs",
                       wick_dtype_name(wk_dtype(tensor)), wk_shape_text(&tensor->layout).chars);
    if (top->opened) return add_step(w, node);
    top->opened = true;
    return push_operands(w, node);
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
        if (!wk_sym_absorb(wick_sym_context_of(outputs[i]), true) || !push(w, outputs[i]))
            return false;
        while (w->depth > 0) {
            if (!advance(w)) return false;
        }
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
    walk w = {wk_function_new()};
    if (!w.function) return NULL;
    wick_sym_context *previous = wk_sym_enter(&w.function->context);
    bool done =
        grow(&w) && add_inputs(&w, sources, source_count) && add_outputs(&w, results, result_count);
    wk_sym_enter(previous);
    free(w.entries);
    free(w.stack);
    if (done) return w.function;
    wick_function_release(w.function);
    return NULL;
}
