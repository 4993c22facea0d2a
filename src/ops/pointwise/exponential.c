/* Exponentials, logarithms, and the hyperbolic and logistic functions. The expressions are in
 * kernels/pointwise/exponential.h. */
#include "graph/derivative.h"
#include "graph/pointwise.h"
#include "ops/pointwise/ulps.h"
#include "ops/pointwise/widened.h"

WK_EXPRESSION(exp, WK_FLOAT_TYPES);
WK_OP(exp) = {
    {.name = "exp",
     .family = "pointwise",
     .summary = "e to the power of the input",
     .details = WK_WITHIN_ULP(1, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch exp '[0,1]' --print",
     .example_output = "[1.0,2.7182817]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&exp_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * result"),
};

WK_EXPRESSION(exp2, WK_FLOAT_TYPES);
WK_OP(exp2) = {
    {.name = "exp2",
     .family = "pointwise",
     .summary = "2 to the power of the input",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch exp2 '[3,-1]' --print",
     .example_output = "[8.0,0.5]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&exp2_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * result * 0.6931471805599453"),
};

WK_EXPRESSION(expm1, WK_FLOAT_TYPES);
WK_OP(expm1) = {
    {.name = "expm1",
     .family = "pointwise",
     .summary = "exp(input) - 1, accurate near 0",
     .details = WK_WITHIN_ULP(2, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch expm1 '[0,1e-10]' --print",
     .example_output = "[0.0,1e-10]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&expm1_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * (result + 1)"),
};

WK_EXPRESSION(log, WK_FLOAT_TYPES);
WK_OP(log) = {
    {.name = "log",
     .family = "pointwise",
     .summary = "Natural logarithm",
     .details = WK_WITHIN_ULP(1, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch log '[1,0]' --print",
     .example_output = "[0.0,\"-Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&log_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / input"),
};

WK_EXPRESSION(log2, WK_FLOAT_TYPES);
WK_OP(log2) = {
    {.name = "log2",
     .family = "pointwise",
     .summary = "Logarithm to base 2",
     .details = WK_WITHIN_ULP(2.5, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch log2 '[8,0.5]' --print",
     .example_output = "[3.0,-1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&log2_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / (input * 0.6931471805599453)"),
};

WK_EXPRESSION(log10, WK_FLOAT_TYPES);
WK_OP(log10) = {
    {.name = "log10",
     .family = "pointwise",
     .summary = "Logarithm to base 10",
     .details = WK_WITHIN_ULP(3, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch log10 '[1,1000]' --print",
     .example_output = "[0.0,3.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&log10_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / (input * 2.302585092994046)"),
};

WK_EXPRESSION(log1p, WK_FLOAT_TYPES);
WK_OP(log1p) = {
    {.name = "log1p",
     .family = "pointwise",
     .summary = "log(1 + input), accurate near 0",
     .details = WK_WITHIN_ULP(2, 1),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch log1p '[1e-10,-1]' --print",
     .example_output = "[1e-10,\"-Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&log1p_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / (input + 1)"),
};

WK_EXPRESSION(sinh, WK_FLOAT_TYPES);
WK_OP(sinh) = {
    {.name = "sinh",
     .family = "pointwise",
     .summary = "Hyperbolic sine",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch sinh '[0,100]' --print",
     .example_output = "[0.0,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sinh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * cosh(input)"),
};

WK_EXPRESSION(cosh, WK_FLOAT_TYPES);
WK_OP(cosh) = {
    {.name = "cosh",
     .family = "pointwise",
     .summary = "Hyperbolic cosine",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch cosh '[0,100]' --print",
     .example_output = "[1.0,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&cosh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * sinh(input)"),
};

WK_EXPRESSION(tanh, WK_FLOAT_TYPES);
WK_OP(tanh) = {
    {.name = "tanh",
     .family = "pointwise",
     .summary = "Hyperbolic tangent",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch tanh '[0,-20]' --print",
     .example_output = "[0.0,-1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&tanh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * (1 - square(result))"),
};

WK_EXPRESSION(asinh, WK_FLOAT_TYPES);
WK_OP(asinh) = {
    {.name = "asinh",
     .family = "pointwise",
     .summary = "Inverse hyperbolic sine",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch asinh '[0,0.75]' --print",
     .example_output = "[0.0,0.6931472]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&asinh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / hypot(input, 1)"),
};

WK_EXPRESSION(acosh, WK_FLOAT_TYPES);
WK_OP(acosh) = {
    {.name = "acosh",
     .family = "pointwise",
     .summary = "Inverse hyperbolic cosine",
     .details = WK_WITHIN_ULP(3.5, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch acosh '[1,1.25]' --print",
     .example_output = "[0.0,0.6931472]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&acosh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_WIDENED_GRADIENTS("grad * rsqrt(square(input) - 1)"),
};

WK_EXPRESSION(atanh, WK_FLOAT_TYPES);
WK_OP(atanh) = {
    {.name = "atanh",
     .family = "pointwise",
     .summary = "Inverse hyperbolic tangent",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch atanh '[0,1]' --print",
     .example_output = "[0.0,\"Infinity\"]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&atanh_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad / ((1 - input) * (1 + input))"),
};

WK_EXPRESSION(sigmoid, WK_FLOAT_TYPES);
WK_OP(sigmoid) = {
    {.name = "sigmoid",
     .family = "pointwise",
     .summary = "The logistic function: 1 / (1 + exp(-input))",
     .details = WK_WITHIN_ULP(3, 3),
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch sigmoid '[0,20]' --print",
     .example_output = "[0.5,1.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&sigmoid_expression, WK_GIVES_FLOAT, .costly = true),
    WK_GRADIENTS("grad * (1 - result) * result"),
};

WK_EXPRESSION(silu, WK_FLOAT_TYPES);
WK_OP(silu) = {
    {.name = "silu",
     .family = "pointwise",
     .summary = "input * sigmoid(input)",
     .details = WK_WITHIN_ULP(4, 4),
     .result_dtype = WK_SAME_WORDS,
     .example = "torch silu '[0,20]' --print",
     .example_output = "[0.0,20.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&silu_expression, .costly = true),
    WK_WIDENED_GRADIENTS("s = sigmoid(input); grad * s * (1 + input * (1 - s))"),
};

static wick_tensor *logit_derivative(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    enum { EPS = 1 };
    return wk_formula(
        b, wk_given(&b->call, EPS)
               ? "where(input >= eps & input <= 1 - eps, grad / (input * (1 - input)), 0)"
               : "where(input < 0 | input > 1, nan, grad / (input * (1 - input)))");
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
