/* Keeping values within bounds, and replacing some. The expressions are in
 * kernels/pointwise/bounds.h. */
#include "ops/create/create.h"
#include "ops/pointwise/signatures.h"

#include <inttypes.h>

WK_EXPRESSION(maximum, WK_ALL_TYPES);
WK_EXPRESSION(minimum, WK_ALL_TYPES);
WK_EXPRESSION(clamp, WK_ALL_TYPES);

typedef enum side { LOWER, UPPER } side;

/* Argument `at` is input `k`. A number beyond an integer dtype must not wrap: on its own side it
 * binds nothing, and on the other it would be a result that the dtype cannot hold. */
static bool fit_bound(wk_call *call, wk_pointwise_plan *plan, int at, int k, side bound) {
    wick_value number = wk_arg_unwrapped(call, at);
    if (number.kind != WICK_VALUE_INT || wk_category_of(plan->common) != WK_INTEGRAL ||
        wk_integer_fits(number.as.integer, plan->common))
        return true;
    if ((number.as.integer > 0) != (bound == UPPER)) {
        return wk_fail(WICK_ERROR_OVERFLOW, "%s %" PRId64 " does not fit in %s",
                       call->op->params[at].name, number.as.integer, wick_dtype_name(plan->common));
    }
    int64_t most = wk_largest_exact_integer(plan->common);
    int64_t least = plan->common == WICK_UINT8 ? 0 : -most - 1;
    return wk_set_number_input(call, plan, k, WICK_INT(bound == UPPER ? most : least));
}

static bool fit_lower_bounds(wk_call *call, wk_pointwise_plan *plan) {
    return fit_bound(call, plan, 0, 0, LOWER) && fit_bound(call, plan, 1, 1, LOWER);
}

static bool fit_upper_bounds(wk_call *call, wk_pointwise_plan *plan) {
    return fit_bound(call, plan, 0, 0, UPPER) && fit_bound(call, plan, 1, 1, UPPER);
}

/* A tie shares the gradient, and with NaN both operands get all of it. */
static const char unless_less[] = "where(input < other, 0, where(input == other, grad / 2, grad))";
static const char unless_greater[] =
    "where(input > other, 0, where(input == other, grad / 2, grad))";

WK_OP(maximum) = {
    {.summary = "The larger of two; NaN if either is",
     .example = "torch maximum '[1,5]' '[3,2]' --print",
     .example_output = "[3.0,5.0]"},
    WK_BINARY(maximum, .adapt = fit_lower_bounds),
    WK_GRADIENTS(unless_less, unless_greater),
};

WK_OP(minimum) = {
    {.summary = "The smaller of two; NaN if either is",
     .example = "torch minimum '[1,5]' '[3,2]' --print",
     .example_output = "[1.0,2.0]"},
    WK_BINARY(minimum, .adapt = fit_upper_bounds),
    WK_GRADIENTS(unless_greater, unless_less),
};

enum { MIN = 1, MAX };

static bool choose_bounds(wk_call *call, wk_pointwise_plan *plan) {
    if (!wk_given(call, MIN) && !wk_given(call, MAX))
        return wk_fail(WICK_ERROR_ARGUMENT, "it needs min, max or both");
    if (!wk_given(call, MAX)) plan->expression = &maximum_expression;
    if (!wk_given(call, MIN)) plan->expression = &minimum_expression;
    return fit_bound(call, plan, MIN, 1, LOWER) &&
           fit_bound(call, plan, MAX, plan->inputs.count - 1, UPPER);
}

/* As in PyTorch, an input on a bound gets nothing if that is a number, and half if a tensor. */
static wick_tensor *clamp_derivative(wk_backward *b) {
    static const char *const between_tensors[] = {
        "tied = ((input == min) | (input == max)) & (min < max);"
        "where((input < min) | (input > max), 0, where(tied, grad / 2, grad))",
        "where((input < min) & (min <= max), grad, where((input == min) & (min < max), grad / 2, "
        "0))",
        "taken = (max < min) | (input > max) & (min <= max);"
        "where(taken, grad, where((input == max) & (min < max), grad / 2, 0))",
    };
    const wk_call *call = &b->call;
    if (wk_given(call, MIN) && wk_given(call, MAX)) {
        bool numbers = wk_arg_tensor(call, MIN)->is_number && wk_arg_tensor(call, MAX)->is_number;
        return wk_formula(b, numbers ? "where((input > min) & (input < max), grad, 0)"
                                     : between_tensors[b->at]);
    }
    int bound = wk_given(call, MIN) ? MIN : MAX;
    if (wk_arg_tensor(call, bound)->is_number)
        return wk_formula(b, bound == MIN ? "where(input > min, grad, 0)"
                                          : "where(input < max, grad, 0)");
    wk_bind(b, "other", call->args[bound]);
    return wk_formula(b, (bound == MIN) == (b->at == bound) ? unless_greater : unless_less);
}

WK_OP(clamp) = {
    {.name = "clamp",
     .family = "pointwise",
     .summary = "Limit to a range",
     .details = "At least one bound is needed. Where min is above max, the result is max. NaN in "
                "any of the three gives NaN.",
     .result_dtype = "the promoted dtype of the input and the bounds",
     .example = "torch clamp '[-2,0.5,3]' --min 0 --max 1 --print",
     .example_output = "[0.0,0.5,1.0]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("min", TENSOR, "the lower bound, a number or a tensor"),
              WK_OPTION("max", TENSOR, "the upper bound, a number or a tensor")),
    WK_POINTWISE(&clamp_expression, .adapt = choose_bounds),
    WK_DERIVATIVE(clamp_derivative),
};

WK_EXPRESSION(unchanged, WK_ALL_TYPES);

static bool choose_replacements(wk_call *call, wk_pointwise_plan *plan) {
    enum { POSINF = 2, NEGINF };
    if (!wk_is_floating(plan->common)) {
        plan->expression = &unchanged_expression;
        plan->inputs.count = 1;
        return true;
    }
    double most = wk_largest_finite(plan->common);
    plan->inputs.count = NEGINF + 1;
    return wk_set_number_input(call, plan, POSINF,
                               wk_given(call, POSINF) ? call->args[POSINF] : WICK_FLOAT(most)) &&
           wk_set_number_input(call, plan, NEGINF,
                               wk_given(call, NEGINF) ? call->args[NEGINF] : WICK_FLOAT(-most));
}

WK_EXPRESSION(nan_to_num, WK_FLOAT_TYPES);
WK_OP(nan_to_num) = {
    {.name = "nan_to_num",
     .family = "pointwise",
     .summary = "Replace NaN and the infinities",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch nan_to_num '[\"NaN\",\"Infinity\",2]' --posinf 9 --print",
     .example_output = "[0.0,9.0,2.0]"},
    WK_PARAMS(
        WK_INPUT, WK_OPTION("nan", FLOAT, "replaces NaN", WK_DEFAULT_FLOAT(0)),
        WK_OPTION("posinf", FLOAT, "replaces infinity; the dtype's largest value if not given"),
        WK_OPTION("neginf", FLOAT, "replaces -infinity; the dtype's lowest value if not given")),
    WK_POINTWISE(&nan_to_num_expression, .adapt = choose_replacements),
    WK_GRADIENTS("grad * isfinite(input)"),
};

static bool keep_input_dtype(const wk_call *call, wick_dtype *common) {
    enum { INPUT, VALUE = 2 };
    *common = wk_common_dtype(&(wk_inputs){{wk_arg_tensor(call, INPUT)}, 1}, false);
    wick_value value = wk_arg_unwrapped(call, VALUE);
    wk_element element;
    return value.kind == WICK_VALUE_TENSOR || wk_element_from_number(&element, *common, value);
}

WK_EXPRESSION(masked_fill, WK_ALL_TYPES);
WK_OP(masked_fill) = {
    {.name = "masked_fill",
     .family = "pointwise",
     .summary = "Put a value where a mask holds",
     .details = "A number outside the range of the input's dtype is an error. A tensor is "
                "converted as by `to`.",
     .result_dtype = WK_SAME_WORDS,
     .example = "torch masked_fill '[1,2,3]' '[false,true,false]' -1 --print",
     .example_output = "[1.0,-1.0,3.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("mask", TENSOR, "anything but 0 is true"),
              WK_OPERAND("value", TENSOR, "a number or a tensor; all three broadcast")),
    WK_POINTWISE(&masked_fill_expression, .conditions = 1U << 1, .check = keep_input_dtype),
    WK_GRADIENTS("where(mask, 0, grad)", "0", "where(mask, grad, 0)"),
};
