/* The library's own formulas, for composites and derivatives. The language is that of
 * docs/formulas.md, but a call takes the op's parameters in our order, and stands for its first
 * result. A name is the first of `names` that has it, or else a parameter of the call. */
#pragma once

#include "graph/op.h"

typedef wick_list *wk_calling_fn(void *context, const wick_op *op, const wick_value *args);

/* These two give a temporary of the call. A NULL tensor fails the formula that reads it. */
wick_tensor *wk_evaluate_formula(wk_call *call, const char *text, const wick_arg *names,
                                 size_t count);
wick_tensor *wk_evaluate_through(wk_call *call, const char *text, const wick_arg *names,
                                 size_t count, wk_calling_fn *calling, void *context);

/* A composite's result, made as one plan. */
bool wk_return_formula(wk_call *call, const char *text, const wick_arg *names, size_t count);

/* A kernel's result, written as the last step is computed. */
bool wk_write_formula(wk_call *call, wick_tensor *result, const char *text, const wick_arg *names,
                      size_t count);
