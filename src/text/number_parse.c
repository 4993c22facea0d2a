/* Decimal to binary by the method of Eisel and Lemire: multiply by a 128-bit power of ten, and
 * leave to the C library the rare number that lands too near a tie to call. */
#include "text/number.h"

#include "base/common.h"
#include "base/half.h"
#include "text/scan.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Below this, `digits` has room for another. */
#define ROOM_FOR_A_DIGIT UINT64_C(1000000000000000000)
/* Far past any float, and past any count of digits that could offset it. */
#define HUGE_EXPONENT (INT64_C(1) << 56)

/* `scale` is what a digit kept adds to the exponent: 0 before the point and -1 after. */
WK_INLINE const char *scan_digits(const char *at, const char *end, wk_decimal *number, int scale) {
    const char *first = at;
    uint64_t digits = number->digits;
    for (; at < end && wk_is_digit(*at) && digits < ROOM_FOR_A_DIGIT; at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->digits = digits;
    number->exponent += scale * (at - first);
    for (; at < end && wk_is_digit(*at); at++) {
        number->truncated |= *at != '0';
        number->exponent += scale + 1;
    }
    return at;
}

static const char *scan_exponent(const char *at, const char *end, wk_decimal *number) {
    bool negative = at < end && *at == '-';
    if (at < end && (negative || *at == '+')) at++;
    if (at == end || !wk_is_digit(*at)) return NULL;
    int64_t exponent = 0;
    for (; at < end && wk_is_digit(*at); at++)
        exponent = wk_min(exponent * 10 + (*at - '0'), HUGE_EXPONENT);
    number->exponent += negative ? -exponent : exponent;
    number->is_integer = false;
    return at;
}

const char *wk_scan_decimal(const char *at, const char *end, wk_decimal *number) {
    if (at == end) return NULL;
    *number = (wk_decimal){.negative = *at == '-'};
    at += number->negative | (*at == '+');
    number->first = at;
    at = scan_digits(at, end, number, 0);
    bool has_point = at < end && *at == '.';
    if (has_point) at = scan_digits(at + 1, end, number, -1);
    if (at - number->first == has_point) return NULL;
    number->last = at;
    number->is_integer = !has_point;
    return at < end && (*at == 'e' || *at == 'E') ? scan_exponent(at + 1, end, number) : at;
}

/* A tie between doubles has at most 768 digits, so of the rest it only matters whether any is not
 * zero. */
enum { MAX_DIGITS = 800, PLAIN_ROOM = MAX_DIGITS + 32 };

/* Writes the magnitude with no decimal point, which is all that a locale changes. */
static void write_plain(const wk_decimal *number, char *text) {
    int count = 0;
    for (const char *at = number->first; at < number->last; at++) {
        if (!wk_is_digit(*at) || (*at == '0' && count == 0)) continue;
        if (count < MAX_DIGITS)
            text[count++] = *at;
        else if (*at != '0')
            text[MAX_DIGITS - 1] = '1';
    }
    int64_t exponent = number->exponent - wk_max(count - 19, 0);
    (void)snprintf(text + count, (size_t)(PLAIN_ROOM - count), "e%" PRId64, exponent);
}

static double parse_rounding(const char *text, int direction) {
    int before = fegetround();
    fesetround(direction);
    double value = strtod(text, NULL);
    fesetround(before);
    return value;
}

__attribute__((cold)) static uint64_t round_slowly(const wk_decimal *number, wick_dtype dtype) {
    char text[PLAIN_ROOM];
    write_plain(number, text);
    if (dtype == WICK_FLOAT64) return wk_bits_at(&(double){strtod(text, NULL)}, dtype);
    /* The odd one of the two doubles around a number rounds again as the number itself would. */
    double below = parse_rounding(text, FE_DOWNWARD);
    double odd = wk_bits_at(&below, WICK_FLOAT64) & 1 ? below : parse_rounding(text, FE_UPWARD);
    if (dtype == WICK_FLOAT32) return wk_float_bits((float)odd);
    float narrow = wk_double_to_odd_float(odd);
    return dtype == WICK_FLOAT16 ? wk_float_to_float16(narrow) : wk_float_to_bfloat16(narrow);
}

WK_INLINE uint64_t round_magnitude(const wk_decimal *number, wick_dtype dtype) {
    wk_float_format format = wk_float_format_of(dtype);
    if (number->digits == 0 || number->exponent < WK_MIN_POWER) return 0;
    if (number->exponent > WK_MAX_POWER) return wk_infinity_bits(format);

    /* The number is in [product, product + error) * 2^scale, and product has 127 or 128 bits. */
    int k = (int)number->exponent;
    int zeros = __builtin_clzll(number->digits);
    wk_u128 digits = number->digits << zeros;
    wk_u128 power = wk_powers_of_ten()[k];
    wk_u128 product = digits * (uint64_t)(power >> 64) + (digits * (uint64_t)power >> 64);
    int scale = wk_log2_of_power(k) - 63 - zeros;
    wk_u128 error = wk_power_is_exact(k) && (uint64_t)power == 0 ? 0 : 2;
    if (WK_UNLIKELY(number->truncated)) error = (wk_u128)2 << (64 + zeros);

    /* Of the product's bits, `dropped` lie below the float's last place. */
    int leading = 126 + (int)(product >> 127);
    int least = wk_least_exponent(format);
    int dropped = (int)wk_max(leading - format.fraction_bits, least - scale);
    if (WK_UNLIKELY(dropped > 127)) return dropped > 129 ? 0 : round_slowly(number, dtype);
    uint64_t kept = (uint64_t)(product >> dropped);
    wk_u128 half = (wk_u128)1 << (dropped - 1);
    wk_u128 rest = product & (2 * half - 1);
    if (WK_UNLIKELY(half - rest < error)) return round_slowly(number, dtype);
    kept += rest + (kept & 1) > half;

    /* Adding lets the leading bit, and a carry out of it, step the exponent. */
    uint64_t bits = ((uint64_t)(scale + dropped - least) << format.fraction_bits) + kept;
    return bits < wk_infinity_bits(format) ? bits : wk_infinity_bits(format);
}

WK_INLINE uint64_t round_signed(const wk_decimal *number, wick_dtype dtype) {
    return round_magnitude(number, dtype) |
           number->negative * wk_sign_bit(wk_float_format_of(dtype));
}

uint64_t wk_decimal_to_float(const wk_decimal *number, wick_dtype dtype) {
    /* The common dtypes each get a copy with its format as constants. */
    if (dtype == WICK_FLOAT32) return round_signed(number, WICK_FLOAT32);
    if (dtype == WICK_FLOAT64) return round_signed(number, WICK_FLOAT64);
    return round_signed(number, dtype);
}

bool wk_decimal_to_int(const wk_decimal *number, int64_t *value, bool *had_fraction) {
    uint64_t magnitude = number->digits;
    *had_fraction = number->truncated;
    for (int64_t k = number->exponent; k < 0 && magnitude; k++, magnitude /= 10)
        *had_fraction |= magnitude % 10 != 0;
    for (int64_t k = number->exponent; k > 0 && magnitude; k--) {
        if (__builtin_mul_overflow(magnitude, 10, &magnitude)) return false;
    }
    return number->negative ? !__builtin_sub_overflow(0, magnitude, value)
                            : !__builtin_add_overflow(0, magnitude, value);
}
