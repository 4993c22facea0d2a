/* For derivatives whose formulas compute on an operand alone, which no promotion would widen. */
#pragma once

#include "graph/derivative.h"

/* Converts the call's tensors and wrapped numbers to float64 if that is the result's dtype, and
 * else to float32. */
bool wk_widen_operands(wk_backward *b);

wk_derivative_fn wk_derive_widened;

/* WK_GRADIENTS, after wk_widen_operands. */
#define WK_WIDENED_GRADIENTS(...) \
    .derivative = wk_derive_widened, .formulas = (const char *const[WK_MAX_PARAMS]) { __VA_ARGS__ }
