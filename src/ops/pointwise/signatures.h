/* What the definitions of most pointwise ops have in common. Each macro follows the rest of
 * the schema, and gives an op its name, family and parameters, the expression of that name, and a
 * result dtype with the words for it. Any further arguments are fields of wk_pointwise_op. */
#pragma once

#include "graph/derivative.h"
#include "graph/pointwise.h"

#define WK_SIGNATURE(op, in_family, dtype_words, parameters, ...)                           \
    .schema.name = #op, .schema.family = (in_family), .schema.result_dtype = (dtype_words), \
    parameters, WK_POINTWISE(&op##_expression, __VA_ARGS__)

#define WK_UNARY(op, ...) WK_SIGNATURE(op, "pointwise", WK_SAME_WORDS, WK_UNARY_PARAMS, __VA_ARGS__)
#define WK_BINARY(op, ...) \
    WK_SIGNATURE(op, "pointwise", WK_PROMOTED_WORDS, WK_BINARY_PARAMS, __VA_ARGS__)

/* These give a float for integers too. */
#define WK_UNARY_FLOAT(op, ...) \
    WK_SIGNATURE(op, "pointwise", WK_FLOAT_WORDS, WK_UNARY_PARAMS, WK_GIVES_FLOAT, __VA_ARGS__)
#define WK_BINARY_FLOAT(op, ...)                                                             \
    WK_SIGNATURE(op, "pointwise", WK_PROMOTED_FLOAT_WORDS, WK_BINARY_PARAMS, WK_GIVES_FLOAT, \
                 __VA_ARGS__)

/* These give bool. */
#define WK_UNARY_TEST(op, ...) WK_SIGNATURE(op, "comparison", "bool", WK_UNARY_PARAMS, __VA_ARGS__)
#define WK_BINARY_TEST(op, ...) \
    WK_SIGNATURE(op, "comparison", "bool", WK_BINARY_PARAMS, __VA_ARGS__)

/* For derivatives whose formulas compute on an operand alone, which no promotion would widen:
 * converts the call's tensors and wrapped numbers to the working float of the result's dtype. */
bool wk_widen_operands(wk_backward *b);

/* WK_GRADIENTS, after that. */
wk_derivative_fn wk_derive_widened;
#define WK_WIDENED_GRADIENTS(...) \
    .derivative = wk_derive_widened, .formulas = (const char *const[WK_MAX_PARAMS]) { __VA_ARGS__ }

/* Fails unless the NUMBER `at`, if given, is a value for operands of the `common` dtype. */
bool wk_check_factor(const wk_call *call, int at, wick_dtype common);

/* For the details. tests/property/test_elementary.py reads the figures back. */
#define WK_WITHIN_ULP(float32, float64) \
    "The error is at most " #float32 " ulp in float32 and " #float64 " in float64."
