#include "ops/create/create.h"

#include "gpu/runtime.h"
#include "kernels/move/convert.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { DTYPE, DEVICE, REQUIRES_GRAD };

static int option_at(const wk_call *call, int option) {
    int first = 0;
    while (call->op->params[first].type != WICK_PARAM_DTYPE) first++;
    return first + option;
}

bool wk_creation_layout(wk_call *call, wick_dtype usual, const wick_sym *size, int ndim,
                        wk_layout *result) {
    wick_dtype dtype = wk_arg_dtype_or(call, option_at(call, DTYPE), usual);
    int at = option_at(call, DEVICE);
    if (wk_given(call, at) && !wk_find_device(wk_arg_string(call, at), &call->destination))
        return false;
    if (wk_arg_bool(call, option_at(call, REQUIRES_GRAD)) && !wk_is_floating(dtype))
        return wk_fail(WICK_ERROR_DTYPE, "requires_grad needs a floating dtype, got %s",
                       wick_dtype_name(dtype));
    wk_device *device = call->destination;
    if (!call->meta) call->device = device && device->has_float64 ? device : NULL;
    return wk_layout_dense(result, dtype, size, ndim);
}

wick_tensor *wk_created(const wk_call *call, wick_tensor *result) {
    result->requires_grad = wk_arg_bool(call, option_at(call, REQUIRES_GRAD));
    return result;
}

static bool is_integer(double x) { return fabs(x) < 0x1p63 && x == trunc(x); }

static bool keeps_end(double x, bool given_as_integer) {
    return !is_integer(x) || (given_as_integer ? (float)x == x : wk_float32_keeps(x));
}

static bool suits_float32(double first, double step, int64_t count, bool given_as_integers) {
    double last = first + step * (double)(count - 1), largest = fmax(fabs(first), fabs(last));
    if (!keeps_end(first, given_as_integers) || !keeps_end(last, given_as_integers)) return false;
    if (count == 1 || step == 0) return true;
    double gap = fmax(ldexp(FLT_EPSILON, ilogb(largest)), FLT_TRUE_MIN);
    if (fmod(first, gap) == 0 && fmod(step, gap) == 0) return true;
    if (is_integer(first) && is_integer(step) && is_integer(last)) return largest <= 0x1p24;
    return fabs(step) > gap;
}

wick_dtype wk_dtype_of_range(double first, double step, int64_t count, bool given_as_integers) {
    if (count <= 0) return WICK_FLOAT32;
    if (given_as_integers && fmax(fabs(first), fabs(first + step * (double)(count - 1))) >= 0x1p53)
        return WICK_INT64;
    return suits_float32(first, step, count, given_as_integers) ? WICK_FLOAT32 : WICK_FLOAT64;
}

double wk_largest_finite(wick_dtype dtype) {
    switch (dtype) {
    case WICK_FLOAT16: return 65504;
    case WICK_BFLOAT16: return 0x1.fep127;
    case WICK_FLOAT32: return FLT_MAX;
    default: return DBL_MAX;
    }
}

static bool real_fits(double x, wick_dtype dtype) {
    if (wk_category_of(dtype) != WK_INTEGRAL)
        return !isfinite(x) || fabs(x) <= wk_largest_finite(dtype);
    return x >= -0x1p63 && x < 0x1p63 && wk_integer_fits((int64_t)x, dtype);
}

static bool integer_fits(int64_t n, wick_dtype dtype) {
    if (dtype == WICK_UINT8)
        return n >= -UINT8_MAX && n <= UINT8_MAX; /* -1 is 255, as in PyTorch */
    if (wk_category_of(dtype) == WK_INTEGRAL) return wk_integer_fits(n, dtype);
    return real_fits((double)n, dtype);
}

bool wk_element_from_number(wk_element *element, wick_dtype dtype, wick_value number) {
    bool is_real = number.kind == WICK_VALUE_FLOAT;
    if (is_real && !real_fits(number.as.real, dtype))
        return wk_fail(WICK_ERROR_OVERFLOW, "%g does not fit %s", number.as.real,
                       wick_dtype_name(dtype));
    if (!is_real && !integer_fits(number.as.integer, dtype))
        return wk_fail(WICK_ERROR_OVERFLOW, "%" PRId64 " does not fit %s", number.as.integer,
                       wick_dtype_name(dtype));
    wk_convert()->run[is_real ? WICK_FLOAT64 : WICK_INT64][dtype](element, &number.as, 1);
    return true;
}

bool wk_number_of(wick_tensor *scalar, wick_value *number) {
    bool is_real = wk_is_floating(wk_dtype(scalar));
    *number = is_real ? WICK_FLOAT(0) : WICK_INT(0);
    return (is_real ? wick_item_float(scalar, &number->as.real)
                    : wick_item_int(scalar, &number->as.integer)) == WICK_OK;
}
