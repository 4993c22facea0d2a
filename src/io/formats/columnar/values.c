/* From stored values to elements. Both formats are little-endian, as every machine that we run on
 * is. */
#include "io/formats/columnar/column.h"

#include "base/error.h"
#include "io/codec/little_endian.h"
#include "io/times.h"
#include "kernels/move/convert.h"
#include "text/number.h"

#include <math.h>
#include <stdalign.h>

_Static_assert(!WK_BIG_ENDIAN_HOST, "values are copied as they lie");

enum { TILE = 1024 };

bool wk_fail_ragged(void) {
    return wk_fail(WICK_ERROR_SHAPE, "its lists are ragged, and not of one length");
}

static wk_span value_at(const wk_value_type *of, const char *values, int64_t i) {
    return of->width ? (wk_span){values + i * of->width, (size_t)of->width}
                     : ((const wk_span *)values)[i];
}

static void convert_numbers(const wk_column_reader *self, const char *values, int64_t count,
                            char *into) {
    wick_dtype from = self->of.width == wk_itemsize(self->of.type) ? self->of.type : WICK_INT32;
    wick_dtype to = self->array.type;
    if (from == to) {
        memcpy(into, values, (size_t)(count * self->of.width));
        return;
    }
    wk_convert_fn *convert = wk_convert()->run[from][to == WK_UINT16 ? WICK_INT16 : to];
    for (int64_t at = 0; at < count; at += TILE) {
        alignas(WK_CACHE_LINE) uint64_t tile[TILE];
        int64_t length = wk_min(TILE, count - at);
        memcpy(tile, values + at * self->of.width, (size_t)(length * self->of.width));
        if (from != WK_UINT64) convert(into + at * wk_itemsize(to), tile, length);
        for (int64_t i = 0; from == WK_UINT64 && i < length; i++)
            ((double *)into)[at + i] = (double)tile[i];
    }
}

/* ---- Decimals ---- */

enum { WIDEST_DECIMAL = 32, MOST_DIGITS = 78 };

/* Gives false for two's complement bytes that int64 does not hold. */
static bool read_integer(wk_span bytes, bool big_endian, int64_t *integer) {
    *integer = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.data[big_endian ? i : bytes.length - 1 - i];
        if (*integer > INT64_MAX / 256 || *integer < INT64_MIN / 256) return false;
        *integer = *integer * 256 + (i == 0 ? (int8_t)byte : byte);
    }
    return true;
}

bool wk_integer_of_value(const wk_value_type *of, wk_span value, long double *integer) {
    int64_t whole = 0;
    bool has_sign = of->kind == WK_DECIMALS || wk_types[of->type].range;
    bool fits = !has_sign || read_integer(value, of->big_endian, &whole);
    *integer = has_sign ? (long double)whole
                        : (long double)wk_little_endian(value.data, (int)value.length);
    return fits;
}

static bool check_exact(const wk_column_reader *self, const char *values, int64_t count,
                        const double *rounded) {
    for (int64_t i = 0; i < count; i++) {
        long double integer;
        if (fabs(rounded[i]) >= 0x1p53 &&
            (!wk_integer_of_value(&self->of, value_at(&self->of, values, i), &integer) ||
             integer != rounded[i]))
            return wk_fail(WICK_ERROR_OVERFLOW,
                           "%s, so it is float64, which would round %.0f; load it with --dtype "
                           "float64 to allow that",
                           self->has_nulls ? "it has a null" : "a value does not fit int64",
                           rounded[i]);
    }
    return true;
}

/* By way of its digits, so that it is rounded once. */
static double long_decimal(wk_span bytes, const wk_value_type *of) {
    unsigned char magnitude[WIDEST_DECIMAL];
    bool is_negative = bytes.data[of->big_endian ? 0 : bytes.length - 1] & 0x80;
    unsigned carry = is_negative;
    for (size_t i = bytes.length; i-- > 0; carry >>= 8) {
        carry +=
            (unsigned char)(bytes.data[of->big_endian ? i : bytes.length - 1 - i] ^ -is_negative);
        magnitude[i] = (unsigned char)carry;
    }
    enum { IN_STEP = 9, STEP = 1000000000 };
    char text[MOST_DIGITS + IN_STEP + WK_NUMBER_ROOM], *units = text + MOST_DIGITS + IN_STEP,
                                                       *first = units;
    for (bool has_more = true; has_more;) {
        uint64_t rest = 0;
        has_more = false;
        for (size_t i = 0; i < bytes.length; rest %= STEP, i++)
            has_more |= magnitude[i] = (unsigned char)((rest = rest << 8 | magnitude[i]) / STEP);
        for (int i = 0; i < IN_STEP; i++, rest /= 10) *--first = (char)('0' + rest % 10);
    }
    *units = 'e';
    wk_decimal number;
    wk_scan_decimal(first, wk_print_int(units + 1, -(int64_t)of->scale), &number);
    return is_negative ? -wk_decimal_to_double(&number) : wk_decimal_to_double(&number);
}

static bool convert_decimals(const wk_column_reader *self, const char *values, int64_t count,
                             char *into) {
    enum { EXACT_POWERS = 22 };
    const wk_value_type *of = &self->of;
    bool divides = of->scale >= 0 && of->scale <= EXACT_POWERS;
    double power = 1;
    for (int i = 0; divides && i < of->scale; i++) power *= 10;
    for (int64_t i = 0, integer; i < count; i++) {
        wk_span bytes = value_at(of, values, i);
        if (bytes.length == 0 || bytes.length > WIDEST_DECIMAL)
            return wk_fail(WICK_ERROR_FORMAT, "a decimal has %zu bytes", bytes.length);
        bool fits = read_integer(bytes, of->big_endian, &integer);
        if (self->array.type != WICK_INT64)
            ((double *)into)[i] = fits && divides && fabs((double)integer) < 0x1p53
                                      ? (double)integer / power
                                      : long_decimal(bytes, of);
        else if (fits)
            ((int64_t *)into)[i] = integer;
        else
            return wk_fail(WICK_ERROR_OVERFLOW,
                           "a value does not fit int64; --dtype float64 rounds it");
    }
    return true;
}

/* ---- Times ---- */

static int64_t ticks_of(const wk_value_type *of, const char *value) {
    int32_t narrow;
    int64_t wide;
    return of->width == sizeof narrow ? *(int32_t *)memcpy(&narrow, value, sizeof narrow)
                                      : *(int64_t *)memcpy(&wide, value, sizeof wide);
}

bool wk_time_of_value(const wk_value_type *of, const char *value, wk_time *time) {
    enum { JULIAN_DAY_OF_1970 = 2440588 };
    int64_t days =
        of->width == 12 ? (int32_t)wk_little_endian(value + 8, 4) - (int64_t)JULIAN_DAY_OF_1970 : 0;
    return wk_time_after((wk_time){days * WK_SECONDS_A_DAY}, ticks_of(of, value), of->unit, time) ||
           wk_fail_time_range();
}

static bool convert_times(const wk_column_reader *self, const char *values, int64_t count,
                          char *into) {
    const wk_value_type *of = &self->of;
    bool multiplies = !self->part && of->width != 12;
    int64_t hour = WK_NO_TIME, value = 0;
    for (int64_t i = 0; i < count; i++, values += of->width) {
        wk_time time;
        if (multiplies) {
            if (__builtin_mul_overflow(ticks_of(of, values), of->unit, &value))
                return wk_fail_time_range();
        } else {
            if (!wk_time_of_value(of, values, &time)) return false;
            if ((!self->part || wk_hour_of(time) != hour) &&
                !wk_part_of_time(time, self->part, &value))
                return wk_fail_time_range();
            hour = wk_hour_of(time);
        }
        if (self->array.type == WICK_INT64)
            ((int64_t *)into)[i] = value;
        else
            ((double *)into)[i] = (double)value;
    }
    return true;
}

/* ---- Any ---- */

bool wk_convert_values(const wk_column_reader *self, const char *values, int64_t count,
                       char *into) {
    for (int64_t i = 0; self->words && i < count; i++)
        if (!wk_code_of_word(self->words, value_at(&self->of, values, i), (int32_t *)into + i))
            return false;
    if (self->words || count == 0) return true;
    if (self->of.kind == WK_NUMBERS)
        convert_numbers(self, values, count, into);
    else if (!(self->of.kind == WK_DECIMALS ? convert_decimals : convert_times)(self, values, count,
                                                                                into))
        return false;
    return !self->is_exact || check_exact(self, values, count, (const double *)into);
}

bool wk_put_nulls(const wk_column_reader *self, int64_t count, char *into) {
    wick_dtype type = self->array.type;
    alignas(WK_MAX_ITEMSIZE) char null[WK_MAX_ITEMSIZE];
    if (self->words && !wk_code_of_word(self->words, (wk_span){0}, (int32_t *)null)) return false;
    if (!self->words && !wk_is_floating(type))
        return wk_fail(WICK_ERROR_FORMAT, "it has a null, and says that it has none");
    if (!self->words) wk_convert()->run[WICK_FLOAT64][type](null, &(double){NAN}, 1);
    for (int64_t i = 0, size = wk_itemsize(type); i < count; i++)
        memcpy(into + i * size, null, (size_t)size);
    return true;
}

/* A word gets its code when it is first used, since one that no row has is no key. */
bool wk_open_dictionary(const wk_column_reader *self, const wk_value_dictionary *dictionary) {
    if (!self->words)
        return wk_convert_values(self, dictionary->values, dictionary->count, dictionary->elements);
    memset(dictionary->elements, -1, (size_t)dictionary->count * sizeof(int32_t));
    return true;
}

WK_INLINE int64_t take_each(const wk_value_dictionary *dictionary, const uint32_t *indices,
                            int64_t count, char *into, size_t size) {
    const char *elements = dictionary->elements;
    int64_t i = 0, known = dictionary->count;
    for (; i < count && indices[i] < known; i++)
        memcpy(into + (size_t)i * size, elements + indices[i] * size, size);
    return i;
}

bool wk_look_up_values(const wk_column_reader *self, const wk_value_dictionary *dictionary,
                       const uint32_t *indices, int64_t count, char *into) {
    int64_t size = wk_itemsize(self->array.type);
    int64_t taken = size == 8   ? take_each(dictionary, indices, count, into, 8)
                    : size == 4 ? take_each(dictionary, indices, count, into, 4)
                    : size == 2 ? take_each(dictionary, indices, count, into, 2)
                                : take_each(dictionary, indices, count, into, 1);
    if (taken < count)
        return wk_fail(WICK_ERROR_FORMAT, "an index is past the end of its dictionary");
    int32_t *codes = (int32_t *)into, *known = (int32_t *)dictionary->elements;
    for (int64_t i = 0; self->words && i < count; i++) {
        if (WK_LIKELY(codes[i] >= 0)) continue;
        if (known[indices[i]] < 0 &&
            !wk_code_of_word(self->words, value_at(&self->of, dictionary->values, indices[i]),
                             &known[indices[i]]))
            return false;
        codes[i] = known[indices[i]];
    }
    return true;
}
