/* Norms, and other reductions of absolute values. */
#include "ops/reduce/bound.h"
#include "ops/reduce/signatures.h"

#include <math.h>

WK_DECLARE_REDUCER(squares, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(abs_sum, WK_IF_WIDE);
WK_DECLARE_REDUCER(abs_max, WK_IF_NATIVE);
WK_DECLARE_REDUCER(abs_min, WK_IF_NATIVE);
WK_DECLARE_REDUCER(count_nonzero, WK_IF_WIDE);
WK_DECLARE_REDUCER(powers, WK_IF_PLAIN_FLOAT);

static const wk_reducer *reducer_of_order(double p) {
    if (p == 0) return &count_nonzero_reducer;
    if (p == 1) return &abs_sum_reducer;
    if (p == 2) return &squares_reducer;
    if (isinf(p)) return p > 0 ? &abs_max_reducer : &abs_min_reducer;
    return &powers_reducer;
}

static bool read_order(const wk_call *call, wk_reduction *r) {
    double p = wk_arg_float(call, WK_REDUCE_OWN);
    if (isnan(p)) return wk_fail(WICK_ERROR_ARGUMENT, "p is NaN");
    r->args.p = p;
    r->reducer = reducer_of_order(p);
    r->needs_elements = p < 0 || p == INFINITY;
    return true;
}

static wick_tensor *norm_derivative(wk_backward *b) {
    return wk_reducer_formula(b, wk_norm_gradient(wk_arg_float(&b->call, WK_REDUCE_OWN)));
}

WK_OP(norm) = {
    {.summary = "Vector norm of order p",
     .details = "The sum of |x|^p, to the power 1/p. Order 0 counts the elements that are not "
                "zero; inf and -inf give the largest and the smallest |x|.",
     .example = "torch norm '[3,-4]' --print",
     .example_output = "5.0"},
    WK_REDUCER_PARAMS(WK_INPUT, WK_DIMS_OPTIONS, WK_CAST_OPTION,
                      WK_OPTION("p", FLOAT, "the order", WK_DEFAULT_FLOAT(2))),
    WK_REDUCTION(norm, FLOAT, &squares_reducer, .flags = WK_TAKE_ROOT, .configure = read_order),
    WK_DERIVATIVE(norm_derivative),
};

WK_OP(norm1) = {
    {.summary = "Sum of absolute values, as a float",
     .example = "torch norm1 '[3,-4]' --print",
     .example_output = "7.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(norm1, FLOAT, &abs_sum_reducer),
    WK_REDUCER_GRADIENTS("grad * sign(input)"),
};

WK_OP(norm2) = {
    {.summary = "Euclidean norm",
     .example = "torch norm2 '[3,-4]' --print",
     .example_output = "5.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(norm2, FLOAT, &squares_reducer, .flags = WK_TAKE_ROOT),
    WK_REDUCER_GRADIENTS(WK_NORM2_GRADIENT),
};

#define SHARED_BY_TIES             \
    "tied = abs(input) == result;" \
    "grad / sum(tied, dim=dim, keepdim=true) * tied * sign(input)"

WK_OP(norm_max) = {
    {.summary = "Largest absolute value, as a float",
     .details = "No elements is an error.",
     .example = "torch norm_max '[3,-4]' --print",
     .example_output = "4.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(norm_max, FLOAT, &abs_max_reducer, .needs_elements = true),
    WK_REDUCER_GRADIENTS(SHARED_BY_TIES),
};

WK_OP(squared_norm) = {
    {.summary = "Sum of squares",
     .example = "torch squared_norm '[3,-4]' --print",
     .example_output = "25.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(squared_norm, FLOAT, &squares_reducer),
    WK_REDUCER_GRADIENTS("2 * grad * input"),
};

WK_OP(abs_sum) = {
    {.summary = "Sum of absolute values",
     .example = "torch abs_sum '[3,-4]' --print",
     .example_output = "7.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(abs_sum, SUM, &abs_sum_reducer, .surely_fits = wk_reduction_fits),
    WK_REDUCER_GRADIENTS("grad * sign(input)"),
};

WK_OP(abs_mean) = {
    {.summary = "Mean of absolute values",
     .example = "torch abs_mean '[3,-4]' --print",
     .example_output = "3.5"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(abs_mean, FLOAT, &abs_sum_reducer, .flags = WK_TAKE_MEAN),
    WK_REDUCER_GRADIENTS("grad * sign(input)"),
};

/* The size of an integer dtype's lowest value is not one of its values. */
static bool check_size(const wk_call *call, wk_reduction *r) {
    (void)call;
    r->must_fit = wk_category_of(r->read_as) == WK_INTEGRAL && r->read_as != WICK_UINT8;
    return true;
}

WK_OP(abs_max) = {
    {.summary = "Largest absolute value",
     .details = "No elements is an error. " WK_MUST_FIT_WORDS,
     .example = "torch abs_max '[3,-4]' --print",
     .example_output = "4.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(abs_max, SAME, &abs_max_reducer, .needs_elements = true, .configure = check_size),
    WK_REDUCER_GRADIENTS(SHARED_BY_TIES),
};

WK_OP(abs_min) = {
    {.summary = "Smallest absolute value",
     .details = "No elements is an error.",
     .example = "torch abs_min '[3,-4]' --print",
     .example_output = "3.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(abs_min, SAME, &abs_min_reducer, .needs_elements = true, .configure = check_size),
    WK_REDUCER_GRADIENTS(SHARED_BY_TIES),
};
