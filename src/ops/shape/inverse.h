/* What the derivatives of ops that move elements have in common. */
#pragma once

#include "graph/derivative.h"

/* wk_formula, in which `sizes` is the shape of the first operand. */
wick_tensor *wk_formula_with_sizes(wk_backward *b, const char *text);

/* For an op whose result holds only copies of its first operand's elements. It is called again on
 * their positions, and each element of the gradient is added where its own came from. */
wk_derivative_fn wk_derive_by_positions;

/* For ops that take the parameters of select, slice or narrow, and for those that cut a dim into
 * pieces that follow one another, which list that dim last. */
wk_derivative_fn wk_derive_select, wk_derive_slice, wk_derive_narrow, wk_derive_split;

/* The gradient of a result, or zeros if none came back. */
wick_tensor *wk_gradient_or_zeros(wk_backward *b, int64_t result);

/* A list of integers with each sign changed, alive to the end of the call; unset on failure. */
wick_value wk_negated_list(wk_call *call, int at);
