/* Exponentials, logarithms, and the hyperbolic and logistic functions. The expressions are in
 * kernels/pointwise/exponential.h. */
#include "ops/pointwise/signatures.h"

WK_EXPRESSION(exp, WK_FLOAT_TYPES);
WK_OP(exp) = {
    {.summary = "e to the power of the input",
     .details = WK_WITHIN_ULP(1, 1),
     .example = "torch exp '[0,1]' --print",
     .example_output = "[1.0,2.7182817]"},
    WK_UNARY_FLOAT(exp, .costly = true),
    WK_GRADIENTS("grad * result"),
};

WK_EXPRESSION(exp2, WK_FLOAT_TYPES);
WK_OP(exp2) = {
    {.summary = "2 to the power of the input",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch exp2 '[3,-1]' --print",
     .example_output = "[8.0,0.5]"},
    WK_UNARY_FLOAT(exp2, .costly = true),
    WK_GRADIENTS("grad * result * 0.6931471805599453"),
};

WK_EXPRESSION(expm1, WK_FLOAT_TYPES);
WK_OP(expm1) = {
    {.summary = "exp(input) - 1, accurate near 0",
     .details = WK_WITHIN_ULP(2, 1),
     .example = "torch expm1 '[0,1e-10]' --print",
     .example_output = "[0.0,1e-10]"},
    WK_UNARY_FLOAT(expm1, .costly = true),
    WK_GRADIENTS("grad * (result + 1)"),
};

WK_EXPRESSION(log, WK_FLOAT_TYPES);
WK_OP(log) = {
    {.summary = "Natural logarithm",
     .details = WK_WITHIN_ULP(1, 1),
     .example = "torch log '[1,0]' --print",
     .example_output = "[0.0,\"-Infinity\"]"},
    WK_UNARY_FLOAT(log, .costly = true),
    WK_GRADIENTS("grad / input"),
};

WK_EXPRESSION(log2, WK_FLOAT_TYPES);
WK_OP(log2) = {
    {.summary = "Logarithm to base 2",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch log2 '[8,0.5]' --print",
     .example_output = "[3.0,-1.0]"},
    WK_UNARY_FLOAT(log2, .costly = true),
    WK_GRADIENTS("grad / (input * 0.6931471805599453)"),
};

WK_EXPRESSION(log10, WK_FLOAT_TYPES);
WK_OP(log10) = {
    {.summary = "Logarithm to base 10",
     .details = WK_WITHIN_ULP(3, 1),
     .example = "torch log10 '[1,1000]' --print",
     .example_output = "[0.0,3.0]"},
    WK_UNARY_FLOAT(log10, .costly = true),
    WK_GRADIENTS("grad / (input * 2.302585092994046)"),
};

WK_EXPRESSION(log1p, WK_FLOAT_TYPES);
WK_OP(log1p) = {
    {.summary = "log(1 + input), accurate near 0",
     .details = WK_WITHIN_ULP(2, 1),
     .example = "torch log1p '[1e-10,-1]' --print",
     .example_output = "[1e-10,\"-Infinity\"]"},
    WK_UNARY_FLOAT(log1p, .costly = true),
    WK_GRADIENTS("grad / (input + 1)"),
};

WK_EXPRESSION(sinh, WK_FLOAT_TYPES);
WK_OP(sinh) = {
    {.summary = "Hyperbolic sine",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch sinh '[0,100]' --print",
     .example_output = "[0.0,\"Infinity\"]"},
    WK_UNARY_FLOAT(sinh, .costly = true),
    WK_GRADIENTS("grad * cosh(input)"),
};

WK_EXPRESSION(cosh, WK_FLOAT_TYPES);
WK_OP(cosh) = {
    {.summary = "Hyperbolic cosine",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch cosh '[0,100]' --print",
     .example_output = "[1.0,\"Infinity\"]"},
    WK_UNARY_FLOAT(cosh, .costly = true),
    WK_GRADIENTS("grad * sinh(input)"),
};

WK_EXPRESSION(tanh, WK_FLOAT_TYPES);
WK_OP(tanh) = {
    {.summary = "Hyperbolic tangent",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch tanh '[0,-20]' --print",
     .example_output = "[0.0,-1.0]"},
    WK_UNARY_FLOAT(tanh, .costly = true),
    WK_GRADIENTS("grad * (1 - square(result))"),
};

WK_EXPRESSION(asinh, WK_FLOAT_TYPES);
WK_OP(asinh) = {
    {.summary = "Inverse hyperbolic sine",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch asinh '[0,0.75]' --print",
     .example_output = "[0.0,0.6931472]"},
    WK_UNARY_FLOAT(asinh, .costly = true),
    WK_GRADIENTS("grad / hypot(input, 1)"),
};

WK_EXPRESSION(acosh, WK_FLOAT_TYPES);
WK_OP(acosh) = {
    {.summary = "Inverse hyperbolic cosine",
     .details = WK_WITHIN_ULP(3.5, 3),
     .example = "torch acosh '[1,1.25]' --print",
     .example_output = "[0.0,0.6931472]"},
    WK_UNARY_FLOAT(acosh, .costly = true),
    WK_WIDENED_GRADIENTS("grad * rsqrt(square(input) - 1)"),
};

WK_EXPRESSION(atanh, WK_FLOAT_TYPES);
WK_OP(atanh) = {
    {.summary = "Inverse hyperbolic tangent",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch atanh '[0,1]' --print",
     .example_output = "[0.0,\"Infinity\"]"},
    WK_UNARY_FLOAT(atanh, .costly = true),
    WK_GRADIENTS("grad / ((1 - input) * (1 + input))"),
};

WK_EXPRESSION(sigmoid, WK_FLOAT_TYPES);
WK_OP(sigmoid) = {
    {.summary = "The logistic function: 1 / (1 + exp(-input))",
     .details = WK_WITHIN_ULP(3, 3),
     .example = "torch sigmoid '[0,20]' --print",
     .example_output = "[0.5,1.0]"},
    WK_UNARY_FLOAT(sigmoid, .costly = true),
    WK_GRADIENTS("grad * (1 - result) * result"),
};

WK_EXPRESSION(silu, WK_FLOAT_TYPES);
WK_OP(silu) = {
    {.summary = "input * sigmoid(input)",
     .details = WK_WITHIN_ULP(4, 4),
     .example = "torch silu '[0,20]' --print",
     .example_output = "[0.0,20.0]"},
    WK_UNARY(silu, .costly = true),
    WK_WIDENED_GRADIENTS("s = sigmoid(input); grad * s * (1 + input * (1 - s))"),
};

static wick_tensor *logit_derivative(wk_backward *b) {
    enum { EPS = 1 };
    return wk_formula(
        b, wk_given(&b->call, EPS)
               ? "where((input >= eps) & (input <= 1 - eps), grad / (input * (1 - input)), 0)"
               : "where((input < 0) | (input > 1), nan, grad / (input * (1 - input)))");
}

WK_EXPRESSION(logit, WK_FLOAT_TYPES);
WK_EXPRESSION(logit_clamped, WK_FLOAT_TYPES);
WK_OP(logit) = {
    {.name = "logit",
     .family = "pointwise",
     .summary = "The inverse of sigmoid: log(input / (1 - input))",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch logit '[0.5,1]' --print",
     .example_output = "[0.0,\"Infinity\"]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("eps", FLOAT, "first clamp the input to [eps, 1 - eps]")),
    WK_POINTWISE(&logit_expression, WK_GIVES_FLOAT, .costly = true,
                 .with_number = &logit_clamped_expression),
    WK_DERIVATIVE(logit_derivative),
};
