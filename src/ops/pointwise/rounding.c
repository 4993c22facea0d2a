/* Rounding, signs and reciprocals. The expressions are in kernels/pointwise/rounding.h. */
#include "graph/derivative.h"
#include "graph/pointwise.h"
#include "ops/pointwise/ulps.h"

WK_EXPRESSION(round, WK_ALL_TYPES);
WK_OP(round) = {
    {.name = "round",
     .family = "pointwise",
     .summary = "Round to the nearest integer, the even one in a tie",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch round '[0.5,1.5,-2.6]' --print",
     .example_output = "[0.0,2.0,-3.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&round_expression, .check = wk_refuse_bool),
    WK_GRADIENTS("0"),
};

WK_EXPRESSION(floor, WK_ALL_TYPES);
WK_OP(floor) = {
    {.name = "floor",
     .family = "pointwise",
     .summary = "Round down",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch floor '[1.5,-1.5]' --print",
     .example_output = "[1.0,-2.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&floor_expression, .check = wk_refuse_bool),
    WK_GRADIENTS("0"),
};

WK_EXPRESSION(ceil, WK_ALL_TYPES);
WK_OP(ceil) = {
    {.name = "ceil",
     .family = "pointwise",
     .summary = "Round up",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch ceil '[1.5,-1.5]' --print",
     .example_output = "[2.0,-1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&ceil_expression, .check = wk_refuse_bool),
    WK_GRADIENTS("0"),
};

WK_EXPRESSION(trunc, WK_ALL_TYPES);
WK_OP(trunc) = {
    {.name = "trunc",
     .family = "pointwise",
     .summary = "Round towards zero",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch trunc '[1.5,-1.5]' --print",
     .example_output = "[1.0,-1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&trunc_expression, .check = wk_refuse_bool),
    WK_GRADIENTS("0"),
};

WK_EXPRESSION(frac, WK_FLOAT_TYPES);
WK_OP(frac) = {
    {.name = "frac",
     .family = "pointwise",
     .summary = "The fractional part: input - trunc(input)",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch frac '[1.25,-1.25]' --print",
     .example_output = "[0.25,-0.25]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&frac_expression),
    WK_GRADIENTS("grad"),
};

WK_EXPRESSION(sign, WK_ALL_TYPES);
WK_OP(sign) = {
    {.name = "sign",
     .family = "pointwise",
     .summary = "-1, 0 or 1 by the sign; 0 for NaN",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch sign '[-3,0,2]' --print",
     .example_output = "[-1.0,0.0,1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sign_expression),
    WK_GRADIENTS("0"),
};

WK_OP(sgn) = {
    {.name = "sgn",
     .family = "pointwise",
     .summary = "The same as sign",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch sgn '[-3,0,2]' --print",
     .example_output = "[-1.0,0.0,1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sign_expression),
    WK_GRADIENTS("0"),
};

WK_EXPRESSION(relu, WK_ALL_TYPES);
WK_OP(relu) = {
    {.name = "relu",
     .family = "pointwise",
     .summary = "0 in place of negative numbers",
     .details = "The result is exact.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch relu '[-3,2]' --print",
     .example_output = "[0.0,2.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&relu_expression, .check = wk_refuse_bool),
    WK_GRADIENTS("where(result, grad, 0)"), /* its own mask, which saves a comparison */
};

WK_EXPRESSION(reciprocal, WK_FLOAT_TYPES);
WK_OP(reciprocal) = {
    {.name = "reciprocal",
     .family = "pointwise",
     .summary = "1 / input",
     .details = WK_WITHIN_ULP(0.5, 0.5),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch reciprocal '[4,0]' --print",
     .example_output = "[0.25,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&reciprocal_expression, WK_GIVES_FLOAT),
    WK_GRADIENTS("-grad * square(result)"),
};

WK_EXPRESSION(rsqrt, WK_FLOAT_TYPES);
WK_OP(rsqrt) = {
    {.name = "rsqrt",
     .family = "pointwise",
     .summary = "1 / sqrt(input)",
     .details = WK_WITHIN_ULP(1.5, 1.5),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch rsqrt '[4,0]' --print",
     .example_output = "[0.5,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&rsqrt_expression, WK_GIVES_FLOAT),
    WK_GRADIENTS("-0.5 * grad * pow(result, 3)"),
};
