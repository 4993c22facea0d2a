/* Arithmetic. The expressions are in kernels/pointwise/arithmetic.h. */
#include "ops/pointwise/signatures.h"

enum { INPUT, OTHER, ALPHA };

#define ALPHA_OPTION WK_OPTION("alpha", NUMBER, "multiplies the second operand; 1 if not given")

static bool check_alpha(const wk_call *call, wick_dtype *common) {
    if (!wk_check_factor(call, ALPHA, *common)) return false;
    return call->args[ALPHA].kind != WICK_VALUE_BOOL || *common == WICK_BOOL8 ||
           wk_fail(WICK_ERROR_DTYPE, "alpha is a bool, and the operands are %s",
                   wick_dtype_name(*common));
}

static bool check_sub(const wk_call *call, wick_dtype *common) {
    if (wk_arg_layout(call, INPUT)->dtype == WICK_BOOL8 ||
        wk_arg_layout(call, OTHER)->dtype == WICK_BOOL8) {
        return wk_fail(WICK_ERROR_DTYPE,
                       "it does not take bool; ne gives the difference of two masks");
    }
    return check_alpha(call, common);
}

static bool bool_as_integer(const wk_call *call, wick_dtype *common) {
    (void)call;
    if (*common == WICK_BOOL8) *common = WICK_INT64;
    return true;
}

static wick_tensor *add_derivative(wk_backward *b) {
    return b->at == OTHER && wk_given(&b->call, ALPHA) ? wk_formula(b, "grad * alpha")
                                                       : b->grads[0];
}

WK_EXPRESSION(add, WK_ALL_TYPES);
WK_EXPRESSION(add_scaled, WK_ALL_TYPES);
WK_OP(add) = {
    {.name = "add",
     .family = "pointwise",
     .summary = "Add: input + alpha * other",
     .result_dtype = WK_PROMOTED_WORDS,
     .example = "torch add '[1,2]' '[10,20]' --alpha 2 --print",
     .example_output = "[21.0,42.0]"},
    WK_PARAMS(WK_TWO_OPERANDS, ALPHA_OPTION),
    WK_POINTWISE(&add_expression, .with_number = &add_scaled_expression, .check = check_alpha),
    WK_DERIVATIVE(add_derivative),
};

static wick_tensor *sub_derivative(wk_backward *b) {
    if (b->at == INPUT) return b->grads[0];
    return wk_formula(b, wk_given(&b->call, ALPHA) ? "grad * -alpha" : "-grad");
}

WK_EXPRESSION(sub, WK_ALL_TYPES);
WK_EXPRESSION(sub_scaled, WK_ALL_TYPES);
WK_OP(sub) = {
    {.name = "sub",
     .family = "pointwise",
     .summary = "Subtract: input - alpha * other",
     .result_dtype = WK_PROMOTED_WORDS,
     .example = "torch sub '[5,7]' 1 --print",
     .example_output = "[4.0,6.0]"},
    WK_PARAMS(WK_TWO_OPERANDS, ALPHA_OPTION),
    WK_POINTWISE(&sub_expression, .with_number = &sub_scaled_expression, .check = check_sub),
    WK_DERIVATIVE(sub_derivative),
};

WK_EXPRESSION(mul, WK_ALL_TYPES);
WK_OP(mul) = {
    {.summary = "Multiply",
     .example = "torch mul '[[1],[2]]' '[10,20]' --print",
     .example_output = "[[10.0,20.0],[20.0,40.0]]"},
    WK_BINARY(mul),
    WK_GRADIENTS("grad * other", "grad * input"),
};

WK_EXPRESSION(div, WK_FLOAT_TYPES);
WK_OP(div) = {
    {.summary = "Divide, without rounding to an integer",
     .example = "torch div '[1,3]' 2 --print",
     .example_output = "[0.5,1.5]"},
    WK_BINARY_FLOAT(div),
    WK_GRADIENTS("grad / other", "-grad * (result / other)"),
};

WK_EXPRESSION(neg, WK_ALL_TYPES);
WK_OP(neg) = {
    {.summary = "Negate", .example = "torch neg '[1,-2]' --print", .example_output = "[-1.0,2.0]"},
    WK_UNARY(neg, .check = wk_refuse_bool),
    WK_GRADIENTS("-grad"),
};

WK_EXPRESSION(abs, WK_ALL_TYPES);
WK_OP(abs) = {
    {.summary = "Absolute value",
     .example = "torch abs '[1,-2]' --print",
     .example_output = "[1.0,2.0]"},
    WK_UNARY(abs, .check = wk_refuse_bool),
    WK_GRADIENTS("grad * sign(input)"),
};

WK_EXPRESSION(square, WK_ALL_TYPES);
WK_OP(square) = {
    {.name = "square",
     .family = "pointwise",
     .summary = "Square",
     .result_dtype = WK_SAME_WORDS "; int64 for bool",
     .example = "torch square '[3,-4]' --print",
     .example_output = "[9.0,16.0]"},
    WK_UNARY_PARAMS,
    WK_POINTWISE(&square_expression, .check = bool_as_integer),
    WK_GRADIENTS("grad * (2 * input)"),
};

WK_EXPRESSION(sqrt, WK_FLOAT_TYPES);
WK_OP(sqrt) = {
    {.summary = "Square root",
     .example = "torch sqrt '[9,-1]' --print",
     .example_output = "[3.0,\"NaN\"]"},
    WK_UNARY_FLOAT(sqrt),
    WK_GRADIENTS("grad / (2 * result)"),
};
