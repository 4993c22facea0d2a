/* A function is a list of nodes over numbered values, which they set in order. Where a parameter
 * takes tensors, the argument is an INT or INTS of those numbers; sizes that are not plain are a
 * SYM or SYMS. It is built by the functions below, from a graph (walk.c) or from text (read.c). */
#pragma once

#include "graph/args.h"
#include "graph/record.h"

#include <wick/function.h>

enum { WK_MAX_VALUES = 10 * 1000 * 1000, WK_FUNCTION_FORMAT = 1 };

#define WK_FUNCTION_SIGNATURE "wick function"

/* Beside steps, a function has nodes of these. Inputs come first. A match finds symbols, such as a
 * size that depends on data, in the shape of a value. */
extern const wick_op wk_function_input, wk_function_constant, wk_function_match;

/* The first argument is the dtype, the tensor or the value. */
enum { WK_SUBJECT, WK_SHAPE };

struct wick_function {
    atomic_long references;
    wick_sym_context context; /* symbols and guards, and the memory of arguments and shapes */
    wk_record **nodes;
    int64_t node_count, input_count;
    int64_t *last_use; /* for each value, the node after which it can go */
    int64_t value_count;
    wick_value outputs; /* INTS */
    int64_t constant_bytes;
    wk_bindings known; /* while it is built: the symbols that a call will have found by then */
};

wick_function *wk_function_new(void);

/* These run with the function's context as the current one, and copy what they are given. */
bool wk_add_input(wick_function *function, wick_dtype dtype, const wick_sym *size, int ndim);
bool wk_add_constant(wick_function *function, const wick_tensor *tensor);
bool wk_add_step(wick_function *function, const wick_op *op, const wick_value *args,
                 int64_t result_count);
bool wk_add_match(wick_function *function, int64_t value, const wick_sym *size, int ndim);
bool wk_set_outputs(wick_function *function, wick_value values);

/* ---- Finding the symbols' values in the sizes of tensors: bind.c ---- */

/* The symbol that can be found from a size: the only one in it that is not known, used once and as
 * a factor of a term. NULL if there is none. */
const char *wk_solvable_symbol(const wk_bindings *known, wick_sym size);

/* Adds a binding. The items are released with free(). */
bool wk_know(wk_bindings *known, const char *name, int64_t value);

/* Checks all that can be known before the first step: count, dtypes, shapes, ranges and guards. */
bool wk_bind_inputs(const wick_function *function, wick_tensor *const *inputs, int count,
                    wk_bindings *known);

bool wk_bind_match(const wick_function *function, wk_record *match, wick_tensor *tensor,
                   wk_bindings *known);

/* The numbers that `count` sizes stand for. */
bool wk_evaluate(const wk_bindings *known, const int64_t *words, int count, int64_t *numbers);

/* ---- Arguments ---- */

/* The words of an INT, INTS, SYM or SYMS; no others have any. */
static inline int wk_words_of(const wick_value *value, const int64_t **words) {
    bool single = value->kind == WICK_VALUE_INT || value->kind == WICK_VALUE_SYM;
    *words = single ? &value->as.integer : value->as.integers;
    if (single) return 1;
    return value->kind == WICK_VALUE_INTS || value->kind == WICK_VALUE_SYMS ? value->count : 0;
}

/* The numbers of the values that an argument reads. */
static inline int wk_values_read(const wk_record *node, int at, const int64_t **values) {
    return wk_takes_tensors(&node->op->params[at]) ? wk_words_of(&node->args[at], values) : 0;
}
