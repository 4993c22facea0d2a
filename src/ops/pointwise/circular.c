/* Angles, the circular functions and their inverses. The expressions are in
 * kernels/pointwise/circular.h. */
#include "graph/derivative.h"
#include "graph/pointwise.h"
#include "ops/pointwise/ulps.h"
#include "ops/pointwise/widened.h"

WK_EXPRESSION(deg2rad, WK_FLOAT_TYPES);
WK_OP(deg2rad) = {
    {.name = "deg2rad",
     .family = "pointwise",
     .summary = "Degrees to radians",
     .details = WK_WITHIN_ULP(1, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch deg2rad '[90,180]' --print",
     .example_output = "[1.5707964,3.1415927]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&deg2rad_expression, WK_GIVES_FLOAT),
    WK_GRADIENTS("deg2rad(grad)"),
};

WK_EXPRESSION(rad2deg, WK_FLOAT_TYPES);
WK_OP(rad2deg) = {
    {.name = "rad2deg",
     .family = "pointwise",
     .summary = "Radians to degrees",
     .details = WK_WITHIN_ULP(1, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch rad2deg '[0,3.1415927]' --print",
     .example_output = "[0.0,180.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&rad2deg_expression, WK_GIVES_FLOAT),
    WK_GRADIENTS("rad2deg(grad)"),
};

WK_EXPRESSION(sin, WK_FLOAT_TYPES);
WK_OP(sin) = {
    {.name = "sin",
     .family = "pointwise",
     .summary = "Sine of an angle in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch sin '[0,0.5]' --print",
     .example_output = "[0.0,0.47942555]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sin_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * cos(input)"),
};

WK_EXPRESSION(cos, WK_FLOAT_TYPES);
WK_OP(cos) = {
    {.name = "cos",
     .family = "pointwise",
     .summary = "Cosine of an angle in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch cos '[0,3.1415927]' --print",
     .example_output = "[1.0,-1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&cos_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("-grad * sin(input)"),
};

WK_EXPRESSION(tan, WK_FLOAT_TYPES);
WK_OP(tan) = {
    {.name = "tan",
     .family = "pointwise",
     .summary = "Tangent of an angle in radians",
     .details = WK_WITHIN_ULP(3.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch tan '[0,0.25]' --print",
     .example_output = "[0.0,0.25534192]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&tan_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * (1 + square(result))"),
};

WK_EXPRESSION(asin, WK_FLOAT_TYPES);
WK_OP(asin) = {
    {.name = "asin",
     .family = "pointwise",
     .summary = "Inverse sine, in radians",
     .details = WK_WITHIN_ULP(3, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch asin '[0,1]' --print",
     .example_output = "[0.0,1.5707964]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&asin_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * rsqrt((1 - input) * (1 + input))"),
};

WK_EXPRESSION(acos, WK_FLOAT_TYPES);
WK_OP(acos) = {
    {.name = "acos",
     .family = "pointwise",
     .summary = "Inverse cosine, in radians",
     .details = WK_WITHIN_ULP(2, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch acos '[1,-1]' --print",
     .example_output = "[0.0,3.1415927]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&acos_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("-grad * rsqrt((1 - input) * (1 + input))"),
};

WK_EXPRESSION(atan, WK_FLOAT_TYPES);
WK_OP(atan) = {
    {.name = "atan",
     .family = "pointwise",
     .summary = "Inverse tangent, in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch atan '[0,1e10]' --print",
     .example_output = "[0.0,1.5707964]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&atan_expression, WK_GIVES_FLOAT, .costly = true),
    WK_WIDENED_GRADIENTS("grad / (1 + square(input))"),
};

/* Near 0 the difference would cancel, so a series takes over. */
static const char sinc_gradient[] =
    "a = 3.141592653589793 * input; t = square(a);"
    "series = 1 - t / 10 * (1 - t / 28 * (1 - t / 54 * (1 - t / 88)));"
    "grad * where(t < 0.0625, -1.0471975511965976 * a * series, (cos(a) - result) / input)";

WK_EXPRESSION(sinc, WK_FLOAT_TYPES);
WK_OP(sinc) = {
    {.name = "sinc",
     .family = "pointwise",
     .summary = "sin(pi * input) / (pi * input), and 1 at 0",
     .details = WK_WITHIN_ULP(4, 4),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch sinc '[0,1]' --print",
     .example_output = "[1.0,0.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sinc_expression, WK_GIVES_FLOAT, .costly = true),
    WK_WIDENED_GRADIENTS(sinc_gradient),
};
