/* What decimal conversion in both directions needs to know about binary floats. */
#pragma once

#include <string.h>
#include <wick/dtype.h>

__extension__ typedef unsigned __int128 wk_u128;

typedef struct wk_float_format {
    int fraction_bits;
    int exponent_bits;
} wk_float_format;

static inline wk_float_format wk_float_format_of(wick_dtype dtype) {
    switch (dtype) {
    case WICK_FLOAT16: return (wk_float_format){10, 5};
    case WICK_BFLOAT16: return (wk_float_format){7, 8};
    case WICK_FLOAT32: return (wk_float_format){23, 8};
    default: return (wk_float_format){52, 11};
    }
}

/* Of an element of a floating dtype, which need not be aligned. */
static inline uint64_t wk_bits_at(const void *element, wick_dtype dtype) {
    uint16_t half;
    uint32_t single;
    uint64_t whole;
    switch (dtype) {
    case WICK_FLOAT64: memcpy(&whole, element, sizeof whole); return whole;
    case WICK_FLOAT32: memcpy(&single, element, sizeof single); return single;
    default: memcpy(&half, element, sizeof half); return half;
    }
}

static inline uint64_t wk_sign_bit(wk_float_format format) {
    return UINT64_C(1) << (format.fraction_bits + format.exponent_bits);
}

static inline uint64_t wk_infinity_bits(wk_float_format format) {
    return wk_sign_bit(format) - (UINT64_C(1) << format.fraction_bits);
}

/* The smallest subnormal is two to this power. */
static inline int wk_least_exponent(wk_float_format format) {
    return 2 - (1 << (format.exponent_bits - 1)) - format.fraction_bits;
}

enum { WK_MIN_POWER = -343, WK_MAX_POWER = 324 };

/* The leading 128 bits of 10^k, rounded down, indexed by k from WK_MIN_POWER to WK_MAX_POWER. The
 * first call computes them. */
const wk_u128 *wk_powers_of_ten(void);

/* 5^55 is the last power of five below 2^128. */
static inline bool wk_power_is_exact(int k) { return k >= 0 && k <= 55; }

/* floor(log2(10^k)), for k within 1200 of zero. */
static inline int wk_log2_of_power(int k) { return (k * 1741647) >> 19; }
