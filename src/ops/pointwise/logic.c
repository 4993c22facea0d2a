/* Truth values, classes of floats, and closeness. The expressions are in
 * kernels/pointwise/logic.h. */
#include "ops/pointwise/exact.h"
#include "ops/pointwise/signatures.h"
#include "ops/require.h"

#include <wick/ops.h>

enum { INPUT, OTHER, RTOL, ATOL, EQUAL_NAN };

/* Truths are combined in the narrowest lanes. */
static bool in_bytes(const wk_call *call, wick_dtype *common) {
    (void)call;
    *common = WICK_UINT8;
    return true;
}

WK_EXPRESSION(logical_and, WK_INTEGER_TYPES);
WK_OP(logical_and) = {
    {.summary = "Where neither is 0",
     .example = "torch logical_and '[0,0,1,2]' '[0,1,0,3]' --print",
     .example_output = "[false,false,false,true]"},
    WK_BINARY_TEST(logical_and, .conditions = 3, .check = in_bytes),
};

WK_EXPRESSION(logical_or, WK_INTEGER_TYPES);
WK_OP(logical_or) = {
    {.summary = "Where either is not 0",
     .example = "torch logical_or '[0,0,1,2]' '[0,1,0,3]' --print",
     .example_output = "[false,true,true,true]"},
    WK_BINARY_TEST(logical_or, .conditions = 3, .check = in_bytes),
};

WK_EXPRESSION(logical_xor, WK_INTEGER_TYPES);
WK_OP(logical_xor) = {
    {.summary = "Where just one is not 0",
     .example = "torch logical_xor '[0,0,1,2]' '[0,1,0,3]' --print",
     .example_output = "[false,true,true,false]"},
    WK_BINARY_TEST(logical_xor, .conditions = 3, .check = in_bytes),
};

WK_EXPRESSION(logical_not, WK_INTEGER_TYPES);
WK_OP(logical_not) = {
    {.summary = "Where the input is 0",
     .example = "torch logical_not '[0,2]' --print",
     .example_output = "[true,false]"},
    WK_UNARY_TEST(logical_not, .conditions = 1, .check = in_bytes),
};

WK_EXPRESSION(isnan, WK_FLOAT_TYPES);
WK_OP(isnan) = {
    {.summary = "Where the input is NaN",
     .example = "torch isnan '[1,\"NaN\",\"Infinity\",\"-Infinity\"]' --print",
     .example_output = "[false,true,false,false]"},
    WK_UNARY_TEST(isnan, WK_GIVES_FLOAT),
};

WK_EXPRESSION(isinf, WK_FLOAT_TYPES);
WK_OP(isinf) = {
    {.summary = "Where the input is infinite",
     .example = "torch isinf '[1,\"NaN\",\"Infinity\",\"-Infinity\"]' --print",
     .example_output = "[false,false,true,true]"},
    WK_UNARY_TEST(isinf, WK_GIVES_FLOAT),
};

WK_EXPRESSION(isfinite, WK_FLOAT_TYPES);
WK_OP(isfinite) = {
    {.summary = "Where the input is neither NaN nor infinite",
     .example = "torch isfinite '[1,\"NaN\",\"Infinity\",\"-Infinity\"]' --print",
     .example_output = "[true,false,false,false]"},
    WK_UNARY_TEST(isfinite, WK_GIVES_FLOAT),
};

WK_EXPRESSION(isposinf, WK_FLOAT_TYPES);
WK_OP(isposinf) = {
    {.summary = "Where the input is positive infinity",
     .example = "torch isposinf '[1,\"NaN\",\"Infinity\",\"-Infinity\"]' --print",
     .example_output = "[false,false,true,false]"},
    WK_UNARY_TEST(isposinf, WK_GIVES_FLOAT),
};

WK_EXPRESSION(isneginf, WK_FLOAT_TYPES);
WK_OP(isneginf) = {
    {.summary = "Where the input is negative infinity",
     .example = "torch isneginf '[1,\"NaN\",\"Infinity\",\"-Infinity\"]' --print",
     .example_output = "[false,false,false,true]"},
    WK_UNARY_TEST(isneginf, WK_GIVES_FLOAT),
};

#define CLOSENESS_PARAMS                                                                           \
    WK_PARAMS(WK_TWO_OPERANDS,                                                                     \
              WK_OPTION("rtol", FLOAT, "the tolerance relative to other", WK_DEFAULT_FLOAT(1e-5)), \
              WK_OPTION("atol", FLOAT, "the absolute tolerance", WK_DEFAULT_FLOAT(1e-8)),          \
              WK_OPTION("equal_nan", BOOL, "let NaN match NaN"))

WK_EXPRESSION(isclose_or_nan, WK_FLOAT_TYPES);

static bool choose_closeness(wk_call *call, wk_pointwise_plan *plan) {
    if (!wk_require_not_negative(call, RTOL) || !wk_require_not_negative(call, ATOL)) return false;
    plan->common = wk_comparison_dtype(wk_arg_tensor(call, INPUT), wk_arg_tensor(call, OTHER));
    if (!wk_is_floating(plan->common)) plan->common = WICK_FLOAT64;
    if (wk_arg_bool(call, EQUAL_NAN)) plan->expression = &isclose_or_nan_expression;
    return true;
}

WK_EXPRESSION(isclose, WK_FLOAT_TYPES);
WK_OP(isclose) = {
    {.name = "isclose",
     .family = "comparison",
     .summary = "Where |input - other| <= atol + rtol * |other|",
     .details = "An infinity is close only to itself. Integers are compared as float64.",
     .result_dtype = "bool",
     .example = "torch isclose '[1,2]' '[1.05,3]' --atol 0.1 --print",
     .example_output = "[true,false]"},
    CLOSENESS_PARAMS,
    WK_POINTWISE(&isclose_expression, .adapt = choose_closeness),
};

static bool allclose(wk_call *call) {
    wick_tensor *close =
        wk_temp(call, wick_isclose(wk_arg_tensor(call, INPUT), wk_arg_tensor(call, OTHER),
                                   WICK_OPTS(wick_isclose_opts, .rtol = call->args[RTOL],
                                             .atol = call->args[ATOL],
                                             .equal_nan = call->args[EQUAL_NAN])));
    return wk_return(call, wick_all(close, NULL));
}

WK_OP(allclose) = {
    {.name = "allclose",
     .family = "comparison",
     .summary = "Whether isclose holds everywhere",
     .details = "The command prints true or false, and exits with 0 for both.",
     .result_dtype = "bool",
     .example = "torch allclose '[1,2]' '[1,2.000001]'",
     .example_output = "true",
     .gives_verdict = true},
    CLOSENESS_PARAMS,
    WK_FUSED_COMPOSITE(allclose),
};

static bool equal(wk_call *call) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    wick_tensor *other = wk_arg_tensor(call, OTHER);
    /* Any two shapes have an answer, so a meta call must not compare them and leave a guard. */
    if (call->meta) return wk_return(call, wk_new_result(call, &(wk_layout){.dtype = WICK_BOOL8}));
    if (wk_same_shape(&input->layout, &other->layout))
        return wk_return(call, wick_all(wk_temp(call, wick_eq(input, other, NULL)), NULL));
    return wk_return(call, wick_zeros(WICK_INT_ARRAY(NULL, 0),
                                      WICK_OPTS(wick_zeros_opts, .dtype = WICK_DTYPE(WICK_BOOL8))));
}

WK_OP(equal) = {
    {.name = "equal",
     .family = "comparison",
     .summary = "Whether two tensors have the same shape and values",
     .details = "NaN equals nothing. The command prints true or false, and exits with 0 for both.",
     .result_dtype = "bool",
     .example = "torch equal '[1,2]' '[1,3]'",
     .example_output = "false",
     .gives_verdict = true},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "the first tensor"),
              WK_OPERAND("other", TENSOR, "the second; they do not broadcast")),
    WK_FUSED_COMPOSITE(equal),
};
