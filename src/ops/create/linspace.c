/* A given number of evenly spaced values. */
#include "ops/create/create.h"
#include "ops/require.h"

#include <math.h>

enum { START, END, STEPS, OPTIONS };

static double step_between(double start, double end, int64_t count) {
    if (count <= 2) return 0; /* there are only ends */
    double gaps = (double)(count - 1);
    return isfinite(end - start) ? (end - start) / gaps : end / gaps - start / gaps;
}

/* Of a symbolic number of steps only the ends are known. */
static wick_dtype usual_dtype(const wk_call *call) {
    double start = wk_arg_float(call, START), end = wk_arg_float(call, END);
    wick_sym steps = wk_arg_size(call, STEPS);
    int64_t count = sym_is_plain(steps) ? sym_value(steps) : 2;
    double step = count == 2 ? end - start : step_between(start, end, count);
    return wick_promote_types(wk_dtype_of_range(start, step, count, false),
                              wk_dtype_of_range(end, 0, count > 1, false));
}

static int linspace_shape(wk_call *call, wk_layout *result) {
    wick_dtype dtype = wk_given(call, OPTIONS) ? wk_arg_dtype(call, OPTIONS) : usual_dtype(call);
    if (dtype == WICK_BOOL8) return wk_fail(WICK_ERROR_DTYPE, "a range cannot have dtype bool");
    for (int at = START; at <= END; at++) {
        if (!isfinite(wk_arg_float(call, at)))
            return wk_fail(WICK_ERROR_ARGUMENT, "%s must be finite, not %g",
                           call->op->params[at].name, wk_arg_float(call, at));
        if (!wk_element_from_number(&(wk_element){0}, dtype, call->args[at])) return false;
    }
    return wk_require_at_least(call, STEPS, 0) &&
           wk_creation_layout(call, dtype, wk_arg_sizes(call, STEPS), 1, result);
}

static double end_point(const wk_call *call, int at, wick_dtype dtype) {
    double x = wk_arg_float(call, at);
    return wk_is_floating(dtype) ? x : trunc(x);
}

/* Each half is measured from its own end, so that both ends are exact. */
static bool linspace_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = wk_created(call, results[0]);
    int64_t count = wk_count(result), middle = count == 1 ? 1 : count / 2;
    double start = end_point(call, START, wk_dtype(result)),
           end = end_point(call, END, wk_dtype(result));
    wick_value step = WICK_FLOAT(step_between(start, end, count));
    return wk_fill_ramp(result, 0, middle, WICK_FLOAT(start), step, 0) &&
           wk_fill_ramp(result, middle, count, WICK_FLOAT(end), step, count - 1);
}

WK_OP(linspace) = {
    {.name = "linspace",
     .family = "creation",
     .summary = "Evenly spaced values from start to end, both included",
     .details = "They are computed in float64. An integer dtype drops the fractions of the ends, "
                "and then of the values.",
     .result_dtype = WK_RANGE_DTYPE,
     .example = "torch linspace 0 1 5 --print",
     .example_output = "[0.0,0.25,0.5,0.75,1.0]"},
    WK_PARAMS(WK_POSITIONAL("start", FLOAT, "the first value"),
              WK_POSITIONAL("end", FLOAT, "the last value"),
              WK_POSITIONAL("steps", SIZE, "how many values"), WK_RANGE_OPTIONS),
    WK_KERNEL(linspace_shape, linspace_run, linspace_run),
};
