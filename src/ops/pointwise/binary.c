/* Functions of two and three operands. The expressions are in kernels/pointwise/binary.h. */
#include "ops/pointwise/signatures.h"

#include <inttypes.h>

WK_EXPRESSION(unchanged, WK_ALL_TYPES);
WK_EXPRESSION(square, WK_ALL_TYPES);
WK_EXPRESSION(sqrt, WK_FLOAT_TYPES);
WK_EXPRESSION(pow_3, WK_ALL_TYPES);
WK_EXPRESSION(pow_minus_half, WK_FLOAT_TYPES);
WK_EXPRESSION(pow_minus_1, WK_FLOAT_TYPES);
WK_EXPRESSION(pow_minus_2, WK_FLOAT_TYPES);

enum { BASE, EXPONENT };

static bool check_power(const wk_call *call, wick_dtype *common) {
    if (!wk_refuse_bool(call, common)) return false;
    wick_value exponent = wk_arg_unwrapped(call, EXPONENT);
    if (!wk_is_floating(*common) && exponent.kind == WICK_VALUE_INT && exponent.as.integer < 0) {
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "%s cannot be raised to the negative integer %" PRId64
                       "; write it as a float",
                       wick_dtype_name(*common), exponent.as.integer);
    }
    return wk_check_number_fits(call, BASE, *common) &&
           wk_check_number_fits(call, EXPONENT, *common);
}

static bool choose_power(wk_call *call, wk_pointwise_plan *plan) {
    static const struct {
        double exponent;
        const wk_expression *expression;
    } usual[] = {
        {1, &unchanged_expression},
        {2, &square_expression},
        {3, &pow_3_expression},
        {0.5, &sqrt_expression},
        {-0.5, &pow_minus_half_expression},
        {-1, &pow_minus_1_expression},
        {-2, &pow_minus_2_expression},
    };
    wick_value number = wk_arg_unwrapped(call, EXPONENT);
    if (number.kind == WICK_VALUE_TENSOR) return true;
    double exponent = number.kind == WICK_VALUE_FLOAT ? number.as.real : (double)number.as.integer;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        if (usual[i].exponent != exponent) continue;
        plan->expression = usual[i].expression;
        plan->inputs.count = 1;
        plan->costly = false;
    }
    return true;
}

/* An exponent that is a number stays one, since the usual ones are quick. */
static wick_tensor *pow_derivative(wk_backward *b) {
    if (!wk_arg_tensor(&b->call, EXPONENT)->is_number && !wk_widen_operands(b)) return NULL;
    return wk_formula(
        b, b->at == BASE ? "where(exponent, grad * (exponent * pow(input, exponent - 1)), 0)"
                         : "grad * where((input == 0) & (exponent >= 0), 0, result * log(input))");
}

WK_EXPRESSION(pow, WK_ALL_TYPES);
WK_OP(pow) = {
    {.name = "pow",
     .family = "pointwise",
     .summary = "Raise to a power",
     .details = "Within 1 ulp. Some numbers as exponents are as quick as arithmetic: 1, 2, 0.5 "
                "(which is sqrt) and -1 are correctly rounded, and 3, -0.5 and -2 within 2 ulp. "
                "Integers wrap. For them a negative number as the exponent is an error, and one in "
                "a tensor gives 0 unless the base is 1 or -1.",
     .result_dtype = WK_PROMOTED_WORDS,
     .example = "torch pow '[2,3]' 3 --print",
     .example_output = "[8.0,27.0]"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "the base"),
              WK_OPERAND("exponent", TENSOR, "a number or a tensor; the two broadcast")),
    WK_POINTWISE(&pow_expression, .check = check_power, .adapt = choose_power, .costly = true),
    WK_DERIVATIVE(pow_derivative),
};

WK_EXPRESSION(atan2, WK_FLOAT_TYPES);
WK_OP(atan2) = {
    {.summary = "The angle of the point (other, input), from -pi to pi",
     .details = "Within 1 ulp.",
     .example = "torch atan2 '[0,1]' '[-1,0]' --print",
     .example_output = "[3.1415927,1.5707964]"},
    WK_BINARY_FLOAT(atan2, .costly = true),
    WK_WIDENED_GRADIENTS("r = hypot(input, other); grad * where(r, other / r / r, 0)",
                         "r = hypot(input, other); grad * where(r, -input / r / r, 0)"),
};

WK_EXPRESSION(hypot, WK_FLOAT_TYPES);
WK_OP(hypot) = {
    {.summary = "The root of the sum of two squares",
     .details = "Within 1 ulp. The squares neither overflow nor underflow.",
     .example = "torch hypot '[3,5]' '[4,12]' --print",
     .example_output = "[5.0,13.0]"},
    WK_BINARY_FLOAT(hypot, .costly = true),
    WK_GRADIENTS("grad * (input / result)", "grad * (other / result)"),
};

WK_EXPRESSION(copysign, WK_FLOAT_TYPES);
WK_OP(copysign) = {
    {.summary = "The input's size with the other's sign",
     .example = "torch copysign '[1,-2]' '[-1,1]' --print",
     .example_output = "[-1.0,2.0]"},
    WK_BINARY_FLOAT(copysign),
    WK_GRADIENTS("grad * where(input, result / input, 0)", "0"),
};

WK_EXPRESSION(xlogy, WK_FLOAT_TYPES);
WK_OP(xlogy) = {
    {.summary = "input * log(other), and 0 where input is 0",
     .details = "Within 3 ulp. NaN in other gives NaN.",
     .example = "torch xlogy '[0,2]' '[0,1]' --print",
     .example_output = "[0.0,0.0]"},
    WK_BINARY_FLOAT(xlogy, .costly = true),
    WK_GRADIENTS("where((input == 0) & (other <= 0), 0, xlogy(grad, other))",
                 "grad * input / other"),
};

WK_EXPRESSION(logaddexp, WK_FLOAT_TYPES);
WK_OP(logaddexp) = {
    {.summary = "log(exp(input) + exp(other)), without overflow",
     .details = "Within 2 ulp of the result or of 1, whichever is larger in size.",
     .example = "torch logaddexp '[0,1000]' 0 --print",
     .example_output = "[0.6931472,1000.0]"},
    WK_BINARY_FLOAT(logaddexp, .costly = true),
    WK_WIDENED_GRADIENTS("grad * sigmoid(input - other)", "grad * sigmoid(other - input)"),
};

WK_EXPRESSION(lerp, WK_FLOAT_TYPES);
WK_OP(lerp) = {
    {.name = "lerp",
     .family = "pointwise",
     .summary = "Interpolate: input + weight * (end - input)",
     .details = "It is exact at weights 0 and 1, and between them within 2 ulp of the end that is "
                "larger in size.",
     .result_dtype = WK_PROMOTED_FLOAT_WORDS,
     .example = "torch lerp '[0,10]' '[4,20]' 0.25 --print",
     .example_output = "[1.0,12.5]"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "the result at weight 0"),
              WK_OPERAND("end", TENSOR, "the result at weight 1"),
              WK_OPERAND("weight", TENSOR, "a number or a tensor; all three broadcast")),
    WK_POINTWISE(&lerp_expression, WK_GIVES_FLOAT),
    WK_WIDENED_GRADIENTS("grad * (1 - weight)", "grad * weight", "grad * (end - input)"),
};

static bool check_factor(const wk_call *call, wick_dtype *common) {
    enum { VALUE = 3 };
    return wk_refuse_bool(call, common) && wk_check_factor(call, VALUE, *common);
}

WK_EXPRESSION(addcmul, WK_ALL_TYPES);
WK_OP(addcmul) = {
    {.name = "addcmul",
     .family = "pointwise",
     .summary = "input + value * tensor1 * tensor2",
     .details = "Within 3 ulp of the larger term.",
     .result_dtype = WK_PROMOTED_WORDS,
     .example = "torch addcmul '[1,2]' '[3,4]' '[5,6]' --value 2 --print",
     .example_output = "[31.0,50.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("tensor1", TENSOR, "a factor"),
              WK_OPERAND("tensor2", TENSOR, "the other factor; all three broadcast"),
              WK_OPTION("value", NUMBER, "multiplies the product", WK_DEFAULT_INT(1))),
    WK_POINTWISE(&addcmul_expression, .check = check_factor),
    WK_GRADIENTS("grad", "grad * value * tensor2", "grad * value * tensor1"),
};

WK_EXPRESSION(addcdiv, WK_FLOAT_TYPES);
WK_OP(addcdiv) = {
    {.name = "addcdiv",
     .family = "pointwise",
     .summary = "input + value * tensor1 / tensor2",
     .details = "Within 3 ulp of the larger term.",
     .result_dtype = WK_PROMOTED_FLOAT_WORDS,
     .example = "torch addcdiv '[1,2]' '[3,4]' '[2,8]' --value 2 --print",
     .example_output = "[4.0,3.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("tensor1", TENSOR, "the dividend"),
              WK_OPERAND("tensor2", TENSOR, "the divisor; all three broadcast"),
              WK_OPTION("value", NUMBER, "multiplies the quotient", WK_DEFAULT_INT(1))),
    WK_POINTWISE(&addcdiv_expression, WK_GIVES_FLOAT),
    WK_GRADIENTS("grad", "grad * value / tensor2", "-grad * value * tensor1 / tensor2 / tensor2"),
};
