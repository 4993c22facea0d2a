/* Counting by a condition. Each condition is a closed range, or all that lies outside one. */
#include "base/half.h"
#include "ops/reduce/signatures.h"
#include "ops/require.h"

#include <float.h>
#include <math.h>

enum { INPUT, CONDITION, DIM, KEEPDIM, DTYPE, VALUE, EPS };

typedef enum condition {
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    EPS_EQ,
    EPS_NE,
    ABS_LT,
    ABS_LE,
    ABS_GT,
    ABS_GE,
    IS_NAN,
    IS_INF,
    IS_FINITE,
    NOT_FINITE
} condition;

static const char *const conditions[] = {
    "eq",     "ne",     "lt",     "le",    "gt",    "ge",       "eps_eq",     "eps_ne", "abs_lt",
    "abs_le", "abs_gt", "abs_ge", "isnan", "isinf", "isfinite", "not_finite", NULL};

/* A long double holds every int64, and every double, exactly. */
typedef struct range {
    long double low, high;
    bool open_low, open_high;
    int flags; /* WK_TAKE_SIZES: of absolute values; WK_TAKE_COMPLEMENT: all the rest */
} range;

static range range_of(condition c, long double value, double eps) {
    bool of_sizes = c >= ABS_LT && c <= ABS_GE;
    int flags = c == NE || c == EPS_NE || c == IS_NAN || c == NOT_FINITE ? WK_TAKE_COMPLEMENT
                : of_sizes                                               ? WK_TAKE_SIZES
                                                                         : 0;
    switch (of_sizes ? (condition)(c - ABS_LT + LT) : c) {
    case EQ:
    case NE: return (range){value, value, .flags = flags};
    case LT:
    case LE: return (range){-INFINITY, value, .open_high = c == LT || c == ABS_LT, flags};
    case GT:
    case GE: return (range){value, INFINITY, .open_low = c == GT || c == ABS_GT, .flags = flags};
    case EPS_EQ:
    case EPS_NE:
        if (isinf(eps) && isinf(value)) value = 0; /* all is within reach; inf - inf is NaN */
        return (range){value - eps, value + eps, .flags = flags};
    case IS_NAN: return (range){-INFINITY, INFINITY, .flags = flags};
    case IS_INF: return (range){INFINITY, INFINITY, .flags = WK_TAKE_SIZES};
    default: return (range){-DBL_MAX, DBL_MAX, .flags = flags};
    }
}

/* The nearest double on the inner side of a bound; NaN, which admits nothing, if there is none. */
static double inner_double(long double bound, bool open, double inward) {
    double x = (double)bound;
    bool outside = inward > 0 ? x < bound : x > bound;
    if (!outside && !(open && x == bound)) return x;
    return x == inward ? NAN : nextafter(x, inward);
}

static void set_float_bounds(wk_reduce_args *args, range r) {
    args->flags = r.flags;
    args->p = inner_double(r.low, r.open_low, INFINITY);
    args->q = inner_double(r.high, r.open_high, -INFINITY);
}

/* The size of an integer may not fit, so a range of sizes becomes one about zero, or its outside.
 */
static void set_integer_bounds(wk_reduce_args *args, range r) {
    long double low = r.open_low ? floorl(r.low) + 1 : ceill(r.low);
    long double high = r.open_high ? ceill(r.high) - 1 : floorl(r.high);
    args->flags = r.flags & WK_TAKE_COMPLEMENT;
    if (r.flags & WK_TAKE_SIZES && !isnan(low)) {
        if (low > -INFINITY) {
            args->flags = WK_TAKE_COMPLEMENT;
            high = low - 1;
        }
        low = -high;
    }
    bool admits_any = low <= high && low <= INT64_MAX && high >= INT64_MIN;
    args->low = admits_any ? (int64_t)fmaxl(low, INT64_MIN) : 1;
    args->high = admits_any ? (int64_t)fminl(high, INT64_MAX) : 0;
    args->p = (double)args->low; /* for uint8, which is read into float lanes */
    args->q = (double)args->high;
}

/* As in the comparisons, a floating tensor meets the value in its own dtype: 0.1 equals 0.1. */
static long double as_element_of(wick_dtype dtype, wick_value given) {
    long double value =
        given.kind == WICK_VALUE_FLOAT ? given.as.real : (long double)given.as.integer;
    float odd = wk_double_to_odd_float((double)value);
    switch (dtype) {
    case WICK_FLOAT16: return wk_float16_to_float(wk_float_to_float16(odd));
    case WICK_BFLOAT16: return wk_bfloat16_to_float(wk_float_to_bfloat16(odd));
    case WICK_FLOAT32: return (float)value;
    case WICK_FLOAT64: return (double)value;
    default: return value;
    }
}

static bool read_condition(const wk_call *call, wk_reduction *r) {
    double eps = wk_arg_float(call, EPS);
    if (!wk_require_not_negative(call, EPS)) return false;
    condition c = (condition)wk_arg_choice(call, CONDITION);
    range matching = range_of(c, as_element_of(r->read_as, call->args[VALUE]), eps);
    (wk_is_floating(r->read_as) ? set_float_bounds : set_integer_bounds)(&r->args, matching);
    return true;
}

WK_DECLARE_REDUCER(within, WK_IF_WIDE);

WK_OP(match_condition) = {
    {.summary = "How many elements meet a condition",
     .details = "An integer tensor is compared with the value as given, and a floating one with "
                "the value in its own dtype. NaN meets only ne, eps_ne, isnan and not_finite.",
     .example = "torch match_condition '[1,-5,3]' abs_gt --value 2 --print",
     .example_output = "2"},
    WK_REDUCER_PARAMS(
        WK_INPUT,
        WK_POSITIONAL("condition", STRING, "what an element must be", .choices = conditions),
        WK_DIMS_OPTIONS, WK_RESULT_DTYPE_OPTION,
        WK_OPTION("value", NUMBER, "what it is compared with", WK_DEFAULT_INT(0)),
        WK_OPTION("eps", FLOAT, "how far from the value eps_eq reaches", WK_DEFAULT_FLOAT(1e-5))),
    WK_REDUCTION(match_condition, LONG, &within_reducer, .configure = read_condition),
    WK_CONSTANT,
};

static bool admit_numbers(const wk_call *call, wk_reduction *r) {
    (void)call;
    range all = {-INFINITY, INFINITY};
    (wk_is_floating(r->read_as) ? set_float_bounds : set_integer_bounds)(&r->args, all);
    return true;
}

WK_OP(count) = {
    {.summary = "How many elements are not NaN",
     .example = "torch count '[1,NaN,3,4]' --by '[7,7,9,9]' --print",
     .example_output = "[1,2]"},
    WK_COUNT_PARAMS,
    WK_REDUCTION(count, LONG, &within_reducer, .configure = admit_numbers),
    WK_CONSTANT,
};
