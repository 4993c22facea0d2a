/* Building a function. All that a call relies on is checked here, whoever the builder is. */
#include "capture/function.h"

#include "base/memory.h"
#include "plan/copy.h"

#include <inttypes.h>
#include <stdlib.h>

#define SHAPE WK_POSITIONAL("shape", SIZES, "")
const wick_op wk_function_input = {{"input"}, WK_PARAMS(WK_POSITIONAL("dtype", DTYPE, ""), SHAPE)};
const wick_op wk_function_constant = {{"constant"}, WK_PARAMS(WK_INPUT)};
const wick_op wk_function_match = {{"match"}, WK_PARAMS(WK_INPUT, SHAPE)};

wick_function *wk_function_new(void) {
    wick_function *function = wk_calloc(1, sizeof *function);
    if (function) atomic_init(&function->references, 1);
    return function;
}

wick_function *wick_function_retain(wick_function *function) {
    if (function) atomic_fetch_add(&function->references, 1);
    return function;
}

void wick_function_release(wick_function *function) {
    if (!function || !wk_drop_reference(&function->references)) return;
    while (function->node_count > 0)
        wk_node_release(&function->nodes[--function->node_count]->node);
    wk_sym_context_clear(&function->context);
    free((void *)function->nodes);
    free(function->last_use);
    free((void *)function->known.items);
    free(function);
}

int64_t wick_function_input_count(const wick_function *function) {
    return function ? function->input_count : 0;
}

int64_t wick_function_nbytes(const wick_function *function) {
    return wk_present(function, "the function") ? function->constant_bytes : -1;
}

static bool use(wick_function *function, wick_value values, int64_t until) {
    const int64_t *number;
    for (int i = wk_words_of(&values, &number); i-- > 0;) {
        if (number[i] < 0 || number[i] >= function->value_count)
            return wk_fail(WICK_ERROR_FORMAT, "%%%" PRId64 " is not set yet", number[i]);
        function->last_use[number[i]] = until;
    }
    return true;
}

/* Adds a node, which sets the next `count` values. */
static bool append(wick_function *function, const wick_op *op, const wick_value *args,
                   int64_t count) {
    if (count > WK_MAX_VALUES - function->value_count)
        return wk_fail(WICK_ERROR_OVERFLOW, "a function has at most %d values", WK_MAX_VALUES);
    int64_t place = function->node_count;
    wk_record *node = wk_make_room((void *)&function->nodes, place, sizeof(wk_record *))
                          ? wk_record_new(op, args)
                          : NULL;
    if (!node) return false;
    function->nodes[function->node_count++] = node;
    node->result_count = count;
    for (int at = 0; at < op->param_count; at++) {
        if (wk_takes_tensors(&op->params[at]) && !use(function, args[at], place)) return false;
    }
    for (; count > 0; count--) {
        if (!wk_make_room((void *)&function->last_use, function->value_count, sizeof(int64_t)))
            return false;
        function->last_use[function->value_count++] = place;
    }
    return wk_record_keep_args(node, args, false);
}

/* Notes the symbols that a call will find in the shapes of the last `count` nodes. */
static bool foresee(wick_function *function, int64_t count) {
    for (size_t before = SIZE_MAX; before != function->known.count;) {
        before = function->known.count;
        for (int64_t at = function->node_count - count; at < function->node_count; at++) {
            wick_value shape = function->nodes[at]->args[WK_SHAPE];
            for (int d = 0; d < shape.count; d++) {
                const char *name = wk_solvable_symbol(&function->known, shape.as.syms[d]);
                if (name && !wk_know(&function->known, name, 0)) return false;
            }
        }
    }
    return true;
}

/* The inputs are solved together, once the last has been added. */
static bool close_inputs(wick_function *function) {
    return function->input_count == 0 || function->node_count > function->input_count ||
           foresee(function, function->input_count);
}

bool wk_add_input(wick_function *function, wick_dtype dtype, const wick_sym *size, int ndim) {
    if (function->node_count > function->input_count)
        return wk_fail(WICK_ERROR_FORMAT, "the inputs must come first");
    wick_value args[] = {WICK_DTYPE(dtype), WICK_SYM_ARRAY(size, ndim)};
    if (!wk_check_rank(ndim) || !append(function, &wk_function_input, args, 1)) return false;
    function->input_count++;
    return true;
}

bool wk_add_match(wick_function *function, int64_t value, const wick_sym *size, int ndim) {
    wick_value args[] = {WICK_INT(value), WICK_SYM_ARRAY(size, ndim)};
    return close_inputs(function) && wk_check_rank(ndim) &&
           append(function, &wk_function_match, args, 0) && foresee(function, 1);
}

bool wk_add_constant(wick_function *function, const wick_tensor *tensor) {
    if (!wk_compute(tensor)) return false;
    /* What is kept is what is saved: the span of its storage, unless that has gaps. */
    bool has_gaps =
        wk_count(tensor) == 0 || sym_value(wk_extent(&tensor->layout)) > wk_count(tensor);
    wick_tensor *kept = has_gaps || tensor->storage->writable || tensor->storage->device
                            ? wk_dense_copy(tensor, wk_dtype(tensor))
                            : wk_alias(tensor);
    if (!kept) return false;
    kept->is_number = tensor->is_number;
    function->constant_bytes += sym_value(wk_extent(&kept->layout)) * wk_itemsize(wk_dtype(kept));
    bool ok = wk_storage_verify(tensor->storage) && close_inputs(function) &&
              append(function, &wk_function_constant, (wick_value[]){WICK_TENSOR(kept)}, 1);
    wick_release(kept);
    return ok;
}

bool wk_add_step(wick_function *function, const wick_op *op, const wick_value *args,
                 int64_t result_count) {
    if (!close_inputs(function)) return false;
    for (int at = 0; at < op->param_count; at++) {
        const int64_t *words;
        int count = wk_words_of(&args[at], &words);
        if (wk_takes_sizes(op, at) && !wk_is_symbolic(args[at]) &&
            !wk_all_plain((const wick_sym *)words, count))
            return wk_fail(WICK_ERROR_OVERFLOW, "the %s of %s is out of range", op->params[at].name,
                           op->schema.name);
        for (int i = wk_is_symbolic(args[at]) ? count : 0; i-- > 0;) {
            const char *name = wk_sym_unbound(words[i], &function->known).last;
            if (name)
                return wk_fail(
                    WICK_ERROR_ARGUMENT,
                    "the %s of %s needs the symbol %s, which the inputs' sizes do not give",
                    op->params[at].name, op->schema.name, name);
        }
    }
    return append(function, op, args, result_count);
}

bool wk_set_outputs(wick_function *function, wick_value values) {
    if (values.count == 0) return wk_fail(WICK_ERROR_ARGUMENT, "a function needs an output");
    function->outputs = values;
    function->outputs.as.integers = wk_sym_keep(values.as.integers, values.count * sizeof(int64_t));
    return function->outputs.as.integers && use(function, values, INT64_MAX);
}
