/* The error, gamma and Bessel functions. The expressions are in kernels/pointwise/special.h. */
#include "graph/pointwise.h"
#include "ops/pointwise/ulps.h"

#include <string.h>

WK_EXPRESSION(erf, WK_FLOAT_TYPES);
WK_OP(erf) = {
    {.name = "erf",
     .family = "pointwise",
     .summary = "The error function",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch erf '[0,5]' --print",
     .example_output = "[0.0,1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&erf_expression, WK_GIVES_FLOAT, .costly = true),
};

WK_EXPRESSION(erfc, WK_FLOAT_TYPES);
WK_OP(erfc) = {
    {.name = "erfc",
     .family = "pointwise",
     .summary = "1 - erf(input), accurate for large inputs",
     .details = WK_WITHIN_ULP(5, 1.5),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch erfc '[-5,20]' --print",
     .example_output = "[2.0,0.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&erfc_expression, WK_GIVES_FLOAT, .costly = true),
};

WK_EXPRESSION(gelu, WK_FLOAT_TYPES);
WK_EXPRESSION(gelu_tanh, WK_FLOAT_TYPES);

static const char *const approximations[] = {"none", "tanh", NULL};

static const wk_expression *choose_gelu(const wk_call *call) {
    enum { APPROXIMATE = 1 };
    return strcmp(wk_arg_string(call, APPROXIMATE), "tanh") == 0 ? &gelu_tanh_expression
                                                                 : &gelu_expression;
}

WK_OP(gelu) = {
    {.name = "gelu",
     .family = "pointwise",
     .summary = "input times the normal distribution function of it",
     .details = WK_WITHIN_ULP(3, 3) " The ulp is that of the input.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch gelu '[0,10]' --print",
     .example_output = "[0.0,10.0]"},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("approximate", STRING, "tanh takes the usual formula in place of erf",
                        WK_DEFAULT_STRING("none"), .choices = approximations)),
    WK_POINTWISE(.choose = choose_gelu, .costly = true),
};

WK_EXPRESSION(lgamma, WK_FLOAT_TYPES);
WK_OP(lgamma) = {
    {.name = "lgamma",
     .family = "pointwise",
     .summary = "Logarithm of the size of the gamma function",
     .details = WK_WITHIN_ULP(6, 4) " For a negative input, the ulp is at least that of 1.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch lgamma '[1,2,0]' --print",
     .example_output = "[0.0,0.0,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&lgamma_expression, WK_GIVES_FLOAT, .costly = true),
};

WK_EXPRESSION(digamma, WK_FLOAT_TYPES);
WK_OP(digamma) = {
    {.name = "digamma",
     .family = "pointwise",
     .summary = "The derivative of lgamma",
     .details = WK_WITHIN_ULP(10, 10) " The ulp is at least that of 1, and for a negative input "
                                      "that of 1 + log(1 - input). Negative integers give NaN.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch digamma '[0,-1]' --print",
     .example_output = "[\"-Infinity\",\"NaN\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&digamma_expression, WK_GIVES_FLOAT, .costly = true),
};

WK_EXPRESSION(i0, WK_FLOAT_TYPES);
WK_OP(i0) = {
    {.name = "i0",
     .family = "pointwise",
     .summary = "Modified Bessel function of the first kind and order 0",
     .details = WK_WITHIN_ULP(10, 12),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch i0 '[0,1]' --print",
     .example_output = "[1.0,1.2660658]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&i0_expression, WK_GIVES_FLOAT, .costly = true),
};
