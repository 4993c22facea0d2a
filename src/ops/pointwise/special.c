/* The error, gamma and Bessel functions. The expressions are in kernels/pointwise/special.h. */
#include "ops/pointwise/signatures.h"

#include <string.h>

WK_EXPRESSION(erf, WK_FLOAT_TYPES);
WK_OP(erf) = {
    {.summary = "The error function",
     .details = WK_WITHIN_ULP(2.5, 1),
     .example = "torch erf '[0,5]' --print",
     .example_output = "[0.0,1.0]"},
    WK_UNARY_FLOAT(erf, .costly = true),
    WK_WIDENED_GRADIENTS("grad * 1.1283791670955126 * exp(-square(input))"),
};

WK_EXPRESSION(erfc, WK_FLOAT_TYPES);
WK_OP(erfc) = {
    {.summary = "1 - erf(input), accurate for large inputs",
     .details = WK_WITHIN_ULP(5, 1.5),
     .example = "torch erfc '[-5,20]' --print",
     .example_output = "[2.0,0.0]"},
    WK_UNARY_FLOAT(erfc, .costly = true),
    WK_WIDENED_GRADIENTS("grad * -1.1283791670955126 * exp(-square(input))"),
};

WK_EXPRESSION(gelu, WK_FLOAT_TYPES);
WK_EXPRESSION(gelu_tanh, WK_FLOAT_TYPES);

static const char *const approximations[] = {"none", "tanh", NULL};

static const wk_expression *choose_gelu(const wk_call *call) {
    enum { APPROXIMATE = 1 };
    return strcmp(wk_arg_string(call, APPROXIMATE), "tanh") == 0 ? &gelu_tanh_expression
                                                                 : &gelu_expression;
}

static wick_tensor *gelu_derivative(wk_backward *b) {
    static const char exact[] =
        "density = 0.3989422804014327 * exp(-0.5 * square(input));"
        "grad * (0.5 * erfc(-0.7071067811865476 * input) + input * density)";
    /* (1 + tanh(u)) / 2 is sigmoid(2u). */
    static const char by_tanh[] =
        "scaled = 1.5957691216057308 * input; cubic = 0.044715 * square(input);"
        "s = sigmoid(scaled * (1 + cubic));"
        "grad * s * (1 + (1 - s) * scaled * (1 + 3 * cubic))";
    if (!wk_widen_operands(b)) return NULL;
    return wk_formula(b, choose_gelu(&b->call) == &gelu_expression ? exact : by_tanh);
}

static bool adapt_gelu(wk_call *call, wk_pointwise_plan *plan) {
    plan->expression = choose_gelu(call);
    return true;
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
    WK_POINTWISE(.adapt = adapt_gelu, .costly = true),
    WK_DERIVATIVE(gelu_derivative),
};

WK_EXPRESSION(lgamma, WK_FLOAT_TYPES);
WK_OP(lgamma) = {
    {.summary = "Logarithm of the size of the gamma function",
     .details = WK_WITHIN_ULP(6, 4) " For a negative input, the ulp is at least that of 1.",
     .example = "torch lgamma '[1,2,0]' --print",
     .example_output = "[0.0,0.0,\"Infinity\"]"},
    WK_UNARY_FLOAT(lgamma, .costly = true),
    WK_GRADIENTS("grad * digamma(input)"),
};

/* Trigamma. A negative input is reflected, and psi'(x) = psi'(x + 1) + 1 / x^2 brings it to where
 * the asymptotic series, in Bernoulli numbers, is good to float64's precision. */
static wick_tensor *digamma_derivative(wk_backward *b) {
    enum { FAR = 12 };
    if (!wk_widen_operands(b) || !wk_bind_formula(b, "x", "where(input < 0, 1 - input, input)"))
        return NULL;
    wk_bind(b, "k", WICK_INT(FAR));
    if (!wk_bind_formula(b, "psi",
                         "r = reciprocal(x + k); s = square(r);"
                         "tail = -1 / 30 + s * (5 / 66 + s * (-691 / 2730 + s * (7 / 6)));"
                         "r + s * (0.5 + r * (1 / 6 + s * (-1 / 30 + s * (1 / 42 + s * tail))))"))
        return NULL;
    for (int k = FAR - 1; k >= 0; k--) {
        wk_bind(b, "k", WICK_INT(k));
        if (!wk_bind_formula(b, "psi", "psi + pow(x + k, -2)")) return NULL;
    }
    return wk_formula(b, "pi = 3.141592653589793; sine = sin(pi * (input - round(input)));"
                         "grad * where(input < 0, square(pi / sine) - psi, psi)");
}

WK_EXPRESSION(digamma, WK_FLOAT_TYPES);
WK_OP(digamma) = {
    {.summary = "The derivative of lgamma",
     .details = WK_WITHIN_ULP(10, 10) " The ulp is at least that of 1, and for a negative input "
                                      "that of 1 + log(1 - input). Negative integers give NaN.",
     .example = "torch digamma '[0,-1]' --print",
     .example_output = "[\"-Infinity\",\"NaN\"]"},
    WK_UNARY_FLOAT(digamma, .costly = true),
    WK_DERIVATIVE(digamma_derivative),
};

/* The Bessel function of order 1: its power series, or far from 0 its asymptotic one. e^a is taken
 * in halves, as it overflows before the result does. */
static wick_tensor *i0_derivative(wk_backward *b) {
    bool is_wide = wk_dtype(b->results[0]) == WICK_FLOAT64;
    if (!wk_widen_operands(b) || !wk_bind_formula(b, "a", "minimum(abs(input), 1000)") ||
        !wk_bind_formula(b, "a2", "a * a"))
        return NULL;
    wk_bind(b, "limit", WICK_INT(is_wide ? 20 : 9));
    wk_bind(b, "near", WICK_INT(1));
    wk_bind(b, "far", WICK_INT(1));
    for (int k = is_wide ? 36 : 16; k > 0; k--) {
        wk_bind(b, "divisor", WICK_FLOAT(4.0 * k * (k + 1)));
        wk_bind(b, "factor", WICK_FLOAT((2.0 * k - 3) * (2 * k + 1) / (8 * k)));
        if (!wk_bind_formula(b, "near", "1 + near / divisor * a2") ||
            !wk_bind_formula(b, "far", "1 + far * factor / a"))
            return NULL;
    }
    return wk_formula(b,
                      "root = exp(a / 2); large = root * far * rsqrt(6.283185307179586 * a) * root;"
                      "grad * where(a > limit, copysign(large, input), input / 2 * near)");
}

WK_EXPRESSION(i0, WK_FLOAT_TYPES);
WK_OP(i0) = {
    {.summary = "Modified Bessel function of the first kind and order 0",
     .details = WK_WITHIN_ULP(10, 12),
     .example = "torch i0 '[0,1]' --print",
     .example_output = "[1.0,1.2660658]"},
    WK_UNARY_FLOAT(i0, .costly = true),
    WK_DERIVATIVE(i0_derivative),
};
