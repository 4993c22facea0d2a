/* Norms. */
#include "graph/reducer.h"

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
    return (p >= 0 && p < INFINITY) || wk_require_elements(r);
}

WK_OP(norm) = {
    {.name = "norm",
     .family = "reduction",
     .summary = "Vector norm of order p",
     .details = "The sum of |x|^p, to the power 1/p. Order 0 counts the elements that are not "
                "zero; inf and -inf give the largest and the smallest |x|.",
     .result_dtype = WK_FLOAT_FAMILY,
     .example = "torch norm '[3,-4]' --print",
     .example_output = "5.0"},
    WK_PARAMS(WK_INPUT, WK_DIMS_OPTIONS, WK_CAST_OPTION,
              WK_OPTION("p", FLOAT, "the order", WK_DEFAULT_FLOAT(2))),
    WK_REDUCER(&squares_reducer, WK_FAMILY_FLOAT, WK_TAKE_ROOT, .configure = read_order),
};
