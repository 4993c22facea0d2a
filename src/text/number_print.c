/* Binary to the shortest decimal by Giulietti's Schubfach method. It is proved for every
 * significand and exponent of a double, and those of the narrower dtypes are among them. */
#include "text/number.h"

#include "base/common.h"

#include <string.h>

typedef struct short_decimal {
    uint64_t digits;
    int exponent;
} short_decimal;

/* The top word of a 192-bit product, made odd if the exact product has more below it. A middle
 * word of 1 or less is only the excess of `power`, which was rounded up. */
static uint64_t scale_to_odd(wk_u128 power, uint64_t factor) {
    wk_u128 product = (power >> 64) * factor + ((wk_u128)(uint64_t)power * factor >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* For significand * 2^exponent, whose lower neighbour is half as far as its upper one if it is
 * `lopsided`. The result may end in zeros. */
static short_decimal shortest(uint64_t significand, int exponent, bool lopsided) {
    /* 10^k is the largest power of ten not above the width of what rounds to this float. So that
     * interval holds a multiple of 10^k, and at most one of 10^(k+1). */
    int k = (exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    wk_u128 power = wk_powers_of_ten()[-k] + !wk_power_is_exact(-k);
    int shift = exponent + wk_log2_of_power(-k) + 1;

    /* In quarters of 10^k. The ends belong to the interval if the significand is even. */
    uint64_t odd = significand & 1;
    uint64_t low = scale_to_odd(power, (4 * significand - 2 + lopsided) << shift) + odd;
    uint64_t value = scale_to_odd(power, 4 * significand << shift);
    uint64_t high = scale_to_odd(power, (4 * significand + 2) << shift) - odd;

    uint64_t ones = value / 4;
    uint64_t tens = ones / 10;
    bool down_fits = low <= 40 * tens;
    bool up_fits = 40 * (tens + 1) <= high;
    if (tens > 0 && down_fits != up_fits) return (short_decimal){tens + up_fits, k + 1};

    down_fits = low <= 4 * ones;
    up_fits = 4 * (ones + 1) <= high;
    bool up_is_nearer = value + (ones & 1) > 4 * ones + 2;
    return (short_decimal){ones + (down_fits != up_fits ? up_fits : up_is_nearer), k};
}

enum {
    MAX_DIGITS = 20,
    BRIEF_DIGITS = 5,
    /* Past these counts of digits before the point, a float gets an exponent. */
    FIRST_PLAIN_POINT = -3,
    LAST_PLAIN_POINT = 16,
};

static short_decimal abridged(short_decimal number) {
    int count = 0;
    for (uint64_t rest = number.digits; rest; rest /= 10) count++;
    int point = count + number.exponent;
    int64_t kept = point > LAST_PLAIN_POINT ? BRIEF_DIGITS : wk_max(BRIEF_DIGITS, point + 1);
    uint64_t unit = 1;
    for (; count > kept; count--, number.exponent++) unit *= 10;
    number.digits = (number.digits + unit / 2) / unit;
    return number;
}

/* Writes backwards from `end`, and gives the first digit. */
static char *digits_before(char *end, uint64_t value) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; value >= 100; value /= 100) memcpy(end -= 2, pairs + value % 100 * 2, 2);
    memcpy(end - 2, pairs + value * 2, 2);
    return end - 1 - (value >= 10);
}

/* Copies a fixed amount, which is much cheaper than the exact one. Both sides have the room. */
static char *append(char *out, const char *digits, ptrdiff_t count) {
    memcpy(out, digits, MAX_DIGITS);
    return out + count;
}

char *wk_print_int(char *out, int64_t value) {
    char buffer[2 * MAX_DIGITS] = {0};
    char *end = buffer + MAX_DIGITS;
    char *first = digits_before(end, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    *out = '-';
    return append(out + (value < 0), first, end - first);
}

static char *print_scientific(char *out, const char *digits, int count, int exponent) {
    *out++ = digits[0];
    if (count > 1) *out++ = '.';
    out = append(out, digits + 1, count - 1);
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    if (exponent > -10 && exponent < 10) *out++ = '0';
    return wk_print_int(out, exponent < 0 ? -exponent : exponent);
}

static char *print_decimal(char *out, short_decimal number) {
    char buffer[3 * MAX_DIGITS];
    memset(buffer, '0', sizeof buffer);
    char *end = buffer + MAX_DIGITS;
    const char *digits = digits_before(end, number.digits);
    int point = (int)(end - digits) + number.exponent; /* digits before the decimal point */
    while (end[-1] == '0') end--;
    int count = (int)(end - digits);

    if (point < FIRST_PLAIN_POINT || point > LAST_PLAIN_POINT)
        return print_scientific(out, digits, count, point - 1);
    if (point <= 0) {
        stpcpy(out, "0.000");
        return append(out + 2 - point, digits, count);
    }
    out = append(out, digits, point);
    *out++ = '.';
    return append(out, digits + point, wk_max(count - point, 1));
}

static char *print_non_finite(char *out, bool is_nan, bool negative, bool quoted) {
    if (quoted) *out++ = '"';
    if (negative && !is_nan) *out++ = '-';
    out = stpcpy(out, is_nan ? "NaN" : "Infinity");
    if (quoted) *out++ = '"';
    return out;
}

static char *print_float(char *out, uint64_t bits, wk_float_format format, wk_number_style style) {
    bool negative = bits & wk_sign_bit(format);
    uint64_t magnitude = bits & (wk_sign_bit(format) - 1);
    if (magnitude >= wk_infinity_bits(format))
        return print_non_finite(out, magnitude > wk_infinity_bits(format), negative,
                                style == WK_STYLE_JSON);
    *out = '-';
    out += negative;
    if (magnitude == 0) return stpcpy(out, "0.0");

    uint64_t leading_bit = UINT64_C(1) << format.fraction_bits;
    uint64_t fraction = magnitude & (leading_bit - 1);
    int biased = (int)(magnitude >> format.fraction_bits);
    uint64_t significand = biased ? leading_bit | fraction : fraction;
    int exponent = wk_least_exponent(format) + (biased ? biased - 1 : 0);
    short_decimal number = shortest(significand, exponent, fraction == 0 && biased > 1);
    return print_decimal(out, style == WK_STYLE_BRIEF ? abridged(number) : number);
}

char *wk_print_element(char *out, const void *element, wick_dtype dtype, wk_number_style style) {
    switch (dtype) {
    case WICK_BOOL8: return stpcpy(out, *(const uint8_t *)element ? "true" : "false");
    case WICK_UINT8: return wk_print_int(out, *(const uint8_t *)element);
    case WICK_INT8: return wk_print_int(out, *(const int8_t *)element);
    case WICK_INT16: return wk_print_int(out, *(const int16_t *)element);
    case WICK_INT32: return wk_print_int(out, *(const int32_t *)element);
    case WICK_INT64: return wk_print_int(out, *(const int64_t *)element);
    default: return print_float(out, wk_bits_at(element, dtype), wk_float_format_of(dtype), style);
    }
}
