#include "base/dtype.h"

#include "base/error.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW(code, bytes, category, dtype, ...) [code] = {__VA_ARGS__},
#define PACKED_ROW(code, bytes, elements, dtype, ...) [code] = {.names = {__VA_ARGS__}},
const wk_type wk_types[WK_TYPE_END] = {WK_EACH_TYPE(ROW) WK_EACH_PACKED_TYPE(PACKED_ROW)};

wick_dtype wk_type_named(wk_naming naming, const char *name, size_t length) {
    for (int type = 0; type < WK_TYPE_END; type++) {
        for (const char *at = wk_types[type].names[naming]; at && *at; at += *at == ' ') {
            size_t word = strcspn(at, " ");
            if (word == length && memcmp(at, name, length) == 0) return (wick_dtype)type;
            at += word;
        }
    }
    return WICK_NO_DTYPE;
}

const char *wick_dtype_name(wick_dtype dtype) {
    return wk_is_dtype(dtype) ? wk_types[dtype].names[WK_NAME] : NULL;
}

wick_dtype wk_type_from_name(const char *name) {
    wick_dtype type = wk_type_named(WK_NAME, name, strlen(name));
    return type ? type : wk_type_named(WK_ALIASES, name, strlen(name));
}

wick_dtype wick_dtype_from_name(const char *name) {
    if (!wk_present(name, "the dtype's name")) return WICK_NO_DTYPE;
    wick_dtype dtype = wk_type_from_name(name);
    if (wk_is_dtype(dtype)) return dtype;
    wk_set_error(WICK_ERROR_DTYPE,
                 "unknown dtype '%.40s'; the dtypes are bool, uint8, int8, int16, int32, int64, "
                 "float16, bfloat16, float32 and float64",
                 name);
    return WICK_NO_DTYPE;
}

size_t wick_dtype_size(wick_dtype dtype) { return wk_is_dtype(dtype) ? wk_itemsize(dtype) : 0; }

bool wick_dtype_is_floating(wick_dtype dtype) {
    return wk_is_dtype(dtype) && wk_is_floating(dtype);
}

wick_dtype wick_promote_types(wick_dtype a, wick_dtype b) {
    if (a == WICK_NO_DTYPE) a = b;
    if (b == WICK_NO_DTYPE) b = a;
    if (!wk_is_dtype(a) || !wk_is_dtype(b)) return WICK_NO_DTYPE;
    if (wk_category_of(a) != wk_category_of(b))
        return wk_category_of(a) > wk_category_of(b) ? a : b;
    if (wk_holds_exactly(a, b)) return a;
    if (wk_holds_exactly(b, a)) return b;
    /* uint8 with int8, or the two 16-bit floats. */
    return wk_is_floating(a) ? WICK_FLOAT32 : WICK_INT16;
}

bool wick_can_cast(wick_dtype from, wick_dtype to) {
    return wk_is_dtype(from) && wk_is_dtype(to) && wk_category_of(from) <= wk_category_of(to);
}

bool wk_check_dtype(int64_t code) {
    return wk_is_dtype(code) || wk_fail(WICK_ERROR_DTYPE, "%" PRId64 " is not a dtype", code);
}

bool wk_holds_exactly(wick_dtype to, wick_dtype from) {
    return wk_types[from].digits <= wk_types[to].digits &&
           wk_types[from].range <= wk_types[to].range;
}

int64_t wk_largest_exact_integer(wick_dtype dtype) {
    return (INT64_MAX >> (63 - wk_types[dtype].digits)) + wk_is_floating(dtype);
}

bool wk_integer_fits(int64_t value, wick_dtype dtype) { return wk_integers_fit(&value, 1, dtype); }

bool wk_integers_fit(const int64_t *values, int64_t count, wick_dtype dtype) {
    if (dtype == WICK_INT64) return true;
    uint64_t highest = (uint64_t)wk_largest_exact_integer(dtype);
    uint64_t below_zero = wk_types[dtype].range ? highest + 1 : 0;
    uint64_t used_bits = 0;
    for (int64_t i = 0; i < count; i++) used_bits |= (uint64_t)values[i] + below_zero;
    return used_bits <= highest + below_zero;
}

bool wk_fail_to_fit(wick_dtype dtype) {
    return wk_fail(
        WICK_ERROR_OVERFLOW,
        "the result does not fit in %s; compute it in floats, as after `to --dtype float64`",
        wick_dtype_name(dtype));
}

bool wk_float32_keeps(double x) {
    float rounded = (float)x;
    if (rounded == x || isnan(x)) return true;
    char shortest[32];
    for (int digits = isnormal(rounded) ? FLT_DIG : 1; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(shortest, sizeof shortest, "%.*g", digits, rounded);
        if (strtof(shortest, NULL) == rounded) break;
    }
    return strtod(shortest, NULL) == x;
}
