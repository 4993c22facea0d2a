/* Variance, standard deviation, skewness and kurtosis. */
#include "ops/reduce/signatures.h"

WK_DECLARE_REDUCER(moments, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(integer_moments, WK_IF_FULL_RANGE);
WK_DECLARE_REDUCER(weighted_moments, WK_IF_FULL_RANGE);
WK_DECLARE_REDUCER(shape, WK_IF_FULL_RANGE);

#define MOMENT_PARAMS                                                                            \
    WK_REDUCER_PARAMS(WK_INPUT, WK_DIMS_OPTIONS, WK_CAST_OPTION,                                 \
                      WK_OPTION("correction", FLOAT,                                             \
                                "taken from the count, or the total weight, before dividing by " \
                                "it (default: 1), or 0 with weights"),                           \
                      WK_WEIGHTS_OPTION)
#define MOMENTS(op, ...) \
    WK_REDUCTION(op, FLOAT, &moments_reducer, __VA_ARGS__, .weighted = &weighted_moments_reducer)

static double correction_of(const wk_call *call) {
    return wk_given(call, WK_REDUCE_OWN) ? wk_arg_float(call, WK_REDUCE_OWN) : !wk_weights_of(call);
}

static bool set_up_moments(const wk_call *call, wk_reduction *r) {
    r->args.p = correction_of(call);
    if (r->read_as == WICK_INT64) r->reducer = &integer_moments_reducer;
    return true;
}

#define CENTRED "(input - mean(input, dim=dim, keepdim=true))"
/* As in the result, a correction leaves no fewer than 0 degrees of freedom. */
#define FREEDOM "freedom = relu(to(n - correction, dtype=dtype));"
#define OF_VAR FREEDOM "2 / freedom * grad * " CENTRED
#define OF_STD FREEDOM "where(result == 0, 0, grad / result) / freedom * " CENTRED
#define OF_MEAN "grad2 / n"

static wick_tensor *var_derivative(wk_backward *b) {
    static const char *const formulas[2][2] = {{OF_VAR, OF_VAR " + " OF_MEAN},
                                               {OF_STD, OF_STD " + " OF_MEAN}};
    if (!b->grads[0]) return wk_reducer_formula(b, OF_MEAN);
    wk_bind(b, "correction", WICK_FLOAT(correction_of(&b->call)));
    wk_bind(b, "dtype", WICK_DTYPE(wick_promote_types(wk_dtype(b->results[0]), WICK_FLOAT32)));
    bool is_root = b->call.op->reducer->flags & WK_TAKE_ROOT;
    return wk_reducer_formula(b, formulas[is_root][b->result_count > 1 && b->grads[1]]);
}

WK_OP(var) = {
    {.summary = "Variance",
     .example = "torch var '[10001,10002,10003]' --print",
     .example_output = "1.0"},
    MOMENT_PARAMS,
    MOMENTS(var, .configure = set_up_moments),
    WK_DERIVATIVE(var_derivative),
};

WK_OP(std) = {
    {.summary = "Standard deviation",
     .example = "torch std '[[1,10],[3,20]]' --dim 0 --correction 0 --print",
     .example_output = "[1.0,5.0]"},
    MOMENT_PARAMS,
    MOMENTS(std, .flags = WK_TAKE_ROOT, .configure = set_up_moments),
    WK_DERIVATIVE(var_derivative),
};

static bool with_mean(const wk_call *call, wk_reduction *r) {
    r->result_dtypes[r->result_count++] = r->result_dtypes[0];
    return set_up_moments(call, r);
}

WK_OP(var_mean) = {
    {.summary = "Variance and mean, in one pass",
     .example = "torch var_mean '[2,4,6]' --print",
     .example_output = "4.0\n4.0",
     .returns_list = true,
     .result_names = {"var", "mean"}},
    MOMENT_PARAMS,
    MOMENTS(var_mean, .configure = with_mean),
    WK_DERIVATIVE(var_derivative),
};

WK_OP(std_mean) = {
    {.summary = "Standard deviation and mean, in one pass",
     .example = "torch std_mean '[2,4,6]' --print",
     .example_output = "2.0\n4.0",
     .returns_list = true,
     .result_names = {"std", "mean"}},
    MOMENT_PARAMS,
    MOMENTS(std_mean, .flags = WK_TAKE_ROOT, .configure = with_mean),
    WK_DERIVATIVE(var_derivative),
};

#define AS_IN_SCIPY \
    " As in SciPy, it is not corrected for bias, and is NaN if all elements are equal."
#define STANDARD_SCORES \
    "d = " CENTRED "; spread = sqrt(mean(d * d, dim=dim, keepdim=true)); z = d / spread;"

WK_OP(skew) = {
    {.summary = "Skewness",
     .details = "The mean cube of the standard scores." AS_IN_SCIPY,
     .example = "torch skew '[1,1,4]' --print",
     .example_output = "0.70710677"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(skew, FLOAT, &shape_reducer),
    WK_REDUCER_GRADIENTS(STANDARD_SCORES "3 * grad / n / spread * (z * z - 1 - result * z)"),
};

WK_OP(kurtosis) = {
    {.summary = "Excess kurtosis",
     .details = "The mean fourth power of the standard scores, less 3." AS_IN_SCIPY,
     .example = "torch kurtosis '[1,1,4]' --print",
     .example_output = "-1.5"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(kurtosis, FLOAT, &shape_reducer, .flags = WK_TAKE_KURTOSIS),
    WK_REDUCER_GRADIENTS(
        STANDARD_SCORES
        "cubes = z * z * z;"
        "4 * grad / n / spread * (cubes - mean(cubes, dim=dim, keepdim=true) - (result + 3) * z)"),
};
