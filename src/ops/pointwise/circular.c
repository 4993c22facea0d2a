/* Angles, the circular functions and their inverses. The expressions are in
 * kernels/pointwise/circular.h. */
#include "ops/pointwise/signatures.h"

WK_EXPRESSION(deg2rad, WK_FLOAT_TYPES);
WK_OP(deg2rad) = {
    {.summary = "Degrees to radians",
     .details = WK_WITHIN_ULP(1, 1),
     .example = "torch deg2rad '[90,180]' --print",
     .example_output = "[1.5707964,3.1415927]"},
    WK_UNARY_FLOAT(deg2rad),
    WK_GRADIENTS("deg2rad(grad)"),
};

WK_EXPRESSION(rad2deg, WK_FLOAT_TYPES);
WK_OP(rad2deg) = {
    {.summary = "Radians to degrees",
     .details = WK_WITHIN_ULP(1, 1),
     .example = "torch rad2deg '[0,3.1415927]' --print",
     .example_output = "[0.0,180.0]"},
    WK_UNARY_FLOAT(rad2deg),
    WK_GRADIENTS("rad2deg(grad)"),
};

WK_EXPRESSION(sin, WK_FLOAT_TYPES);
WK_OP(sin) = {
    {.summary = "Sine of an angle in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch sin '[0,0.5]' --print",
     .example_output = "[0.0,0.47942555]"},
    WK_UNARY_FLOAT(sin, .costly = true),
    WK_GRADIENTS("grad * cos(input)"),
};

WK_EXPRESSION(cos, WK_FLOAT_TYPES);
WK_OP(cos) = {
    {.summary = "Cosine of an angle in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch cos '[0,3.1415927]' --print",
     .example_output = "[1.0,-1.0]"},
    WK_UNARY_FLOAT(cos, .costly = true),
    WK_GRADIENTS("-grad * sin(input)"),
};

WK_EXPRESSION(tan, WK_FLOAT_TYPES);
WK_OP(tan) = {
    {.summary = "Tangent of an angle in radians",
     .details = WK_WITHIN_ULP(3.5, 1),
     .example = "torch tan '[0,0.25]' --print",
     .example_output = "[0.0,0.25534192]"},
    WK_UNARY_FLOAT(tan, .costly = true),
    WK_GRADIENTS("grad * (1 + square(result))"),
};

WK_EXPRESSION(asin, WK_FLOAT_TYPES);
WK_OP(asin) = {
    {.summary = "Inverse sine, in radians",
     .details = WK_WITHIN_ULP(3, 1),
     .example = "torch asin '[0,1]' --print",
     .example_output = "[0.0,1.5707964]"},
    WK_UNARY_FLOAT(asin, .costly = true),
    WK_GRADIENTS("grad * rsqrt((1 - input) * (1 + input))"),
};

WK_EXPRESSION(acos, WK_FLOAT_TYPES);
WK_OP(acos) = {
    {.summary = "Inverse cosine, in radians",
     .details = WK_WITHIN_ULP(2, 1),
     .example = "torch acos '[1,-1]' --print",
     .example_output = "[0.0,3.1415927]"},
    WK_UNARY_FLOAT(acos, .costly = true),
    WK_GRADIENTS("-grad * rsqrt((1 - input) * (1 + input))"),
};

WK_EXPRESSION(atan, WK_FLOAT_TYPES);
WK_OP(atan) = {
    {.summary = "Inverse tangent, in radians",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch atan '[0,1e10]' --print",
     .example_output = "[0.0,1.5707964]"},
    WK_UNARY_FLOAT(atan, .costly = true),
    WK_WIDENED_GRADIENTS("grad / (1 + square(input))"),
};

/* Near 0 the difference would cancel, so a series takes over. */
static const char sinc_gradient[] =
    "a = 3.141592653589793 * input; t = square(a);"
    "series = 1 - t / 10 * (1 - t / 28 * (1 - t / 54 * (1 - t / 88)));"
    "grad * where(t < 0.0625, -1.0471975511965976 * a * series, (cos(a) - result) / input)";

WK_EXPRESSION(sinc, WK_FLOAT_TYPES);
WK_OP(sinc) = {
    {.summary = "sin(pi * input) / (pi * input), and 1 at 0",
     .details = WK_WITHIN_ULP(4, 4),
     .example = "torch sinc '[0,1]' --print",
     .example_output = "[1.0,0.0]"},
    WK_UNARY_FLOAT(sinc, .costly = true),
    WK_WIDENED_GRADIENTS(sinc_gradient),
};
