#include "capture/literal.h"

#include "base/memory.h"
#include "io/report.h"
#include "shape/expression.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NAN_PREFIX "nan:"

enum { LONGEST_EXPRESSION = 1 << 16 };

static void store_bits(void *element, int64_t size, uint64_t bits) {
    if (size == 1) *(uint8_t *)element = (uint8_t)bits;
    if (size == 2) *(uint16_t *)element = (uint16_t)bits;
    if (size == 4) *(uint32_t *)element = (uint32_t)bits;
    if (size == 8) memcpy(element, &bits, sizeof bits);
}

void wk_put_element(wk_sink *sink, const void *element, wick_dtype dtype) {
    wk_float_format format = wk_float_format_of(dtype);
    uint64_t bits = wk_is_floating(dtype) ? wk_bits_at(element, dtype) : 0;
    uint64_t magnitude = bits & ~wk_sign_bit(format);
    char *out = wk_sink_reserve(sink, WK_NUMBER_ROOM);
    if (magnitude > wk_infinity_bits(format))
        out += snprintf(out, WK_NUMBER_ROOM, NAN_PREFIX "%" PRIx64, bits);
    else if (magnitude == wk_infinity_bits(format))
        out = stpcpy(out, bits == magnitude ? "inf" : "-inf");
    else
        out = wk_print_element(out, element, dtype, WK_STYLE_EXACT);
    wk_sink_commit(sink, out);
}

void wk_put_expression(wk_sink *sink, wick_value value) {
    size_t length = wick_sym_format(value, NULL, 0);
    if (length > LONGEST_EXPRESSION && value.kind != WICK_VALUE_INTS) {
        sink->failed = !wk_fail(WICK_ERROR_OVERFLOW, "an expression is longer than %d characters",
                                LONGEST_EXPRESSION);
        return;
    }
    char *text = wk_malloc(length + 1);
    sink->failed |= !text || wick_sym_format(value, text, length + 1) == 0;
    for (size_t i = 0; !sink->failed && i < length; i++) wk_put_char(sink, text[i]);
    free(text);
}

void wk_put_values(wk_sink *sink, wick_value numbers) {
    const int64_t *number;
    int count = wk_words_of(&numbers, &number);
    if (numbers.kind == WICK_VALUE_INTS) wk_put_char(sink, '[');
    for (int i = 0; i < count; i++) wk_put_format(sink, "%s%%%" PRId64, i ? "," : "", number[i]);
    if (numbers.kind == WICK_VALUE_INTS) wk_put_char(sink, ']');
}

static void put_quoted(wk_sink *sink, const char *text) {
    wk_put_char(sink, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c <= ' ' || *c > '~' || *c == '"' || *c == '\\')
            wk_put_format(sink, "\\x%02x", *c);
        else
            wk_put_char(sink, (char)*c);
    }
    wk_put_char(sink, '"');
}

void wk_put_argument(wk_sink *sink, const wick_param *param, wick_value value) {
    if (wk_takes_tensors(param))
        wk_put_values(sink, value);
    else if (value.kind == WICK_VALUE_FLOAT)
        wk_put_element(sink, &value.as.real, WICK_FLOAT64);
    else if (value.kind == WICK_VALUE_DTYPE)
        wk_put_string(sink, wick_dtype_name((wick_dtype)value.as.integer));
    else if (value.kind == WICK_VALUE_STRING)
        put_quoted(sink, value.as.string);
    else
        wk_put_expression(sink, value);
}

bool wk_fail_expected(const char *what, wk_span word) {
    if (word.length == 0) return wk_fail(WICK_ERROR_FORMAT, "expected %s, and found nothing", what);
    return wk_fail(WICK_ERROR_FORMAT, "expected %s, not '%s'", what,
                   wk_excerpt_of(word.data, word.length).chars);
}

static bool as_hex(const char *digits, size_t count, uint64_t *bits) {
    static const char all[16] = "0123456789abcdef";
    *bits = 0;
    for (size_t i = 0; i < count; i++) {
        const char *digit = memchr(all, digits[i], sizeof all);
        if (!digit) return false;
        *bits = *bits << 4 | (uint64_t)(digit - all);
    }
    return true;
}

static bool as_decimal(wk_span word, wk_decimal *number) {
    return wk_scan_decimal(word.data, word.data + word.length, number) == word.data + word.length;
}

static bool as_integer(wk_span word, int64_t *integer) {
    wk_decimal number;
    bool had_fraction;
    return as_decimal(word, &number) && number.is_integer &&
           wk_decimal_to_int(&number, integer, &had_fraction);
}

static bool as_bool(wk_span word, int64_t *truth) {
    *truth = wk_span_is(word, "true");
    return *truth || wk_span_is(word, "false");
}

static bool as_float(wk_span word, wick_dtype dtype, uint64_t *bits) {
    wk_float_format format = wk_float_format_of(dtype);
    size_t prefix = strlen(NAN_PREFIX);
    size_t digits = 2 * (size_t)wk_itemsize(dtype);
    wk_decimal number;
    if (as_decimal(word, &number)) {
        *bits = wk_decimal_to_float(&number, dtype);
        return true;
    }
    if (word.length == prefix + digits && memcmp(word.data, NAN_PREFIX, prefix) == 0)
        return as_hex(word.data + prefix, digits, bits) &&
               (*bits & ~wk_sign_bit(format)) > wk_infinity_bits(format);
    *bits = wk_infinity_bits(format) | (wk_span_is(word, "-inf") ? wk_sign_bit(format) : 0);
    return wk_span_is(word, "inf") || wk_span_is(word, "-inf");
}

bool wk_read_element(wk_span word, wick_dtype dtype, void *element) {
    int64_t bits;
    bool valid = wk_is_floating(dtype) ? as_float(word, dtype, (uint64_t *)&bits)
                 : dtype == WICK_BOOL8 ? as_bool(word, &bits)
                                       : as_integer(word, &bits) && wk_integer_fits(bits, dtype);
    if (valid) store_bits(element, wk_itemsize(dtype), (uint64_t)bits);
    return valid ||
           wk_fail_expected(wk_phrase_of("a value of %s", wick_dtype_name(dtype)).chars, word);
}

bool wk_read_dtype(wk_span word, wick_dtype *dtype) {
    *dtype = wk_type_named(WK_NAME, word.data, word.length);
    return wk_is_dtype(*dtype) || wk_fail_expected("a dtype", word);
}

bool wk_read_expression(wk_span word, wick_value *value) {
    /* One character past the limit is enough for the parser to refuse it. */
    size_t length = (size_t)wk_min((int64_t)word.length, LONGEST_EXPRESSION + 1);
    for (size_t i = 0; i < length; i++) {
        if (word.data[i] < ' ' || word.data[i] > '~')
            return wk_fail_expected("an expression", word);
    }
    char *text = wk_calloc(length + 1, 1);
    if (!text) return false;
    *value = wk_sym_parse(memcpy(text, word.data, length));
    free(text);
    return value->kind != WICK_VALUE_UNSET;
}

static bool as_item(wk_span word, const char *mark, int64_t *item) {
    size_t skip = strlen(mark);
    return word.length > skip && memcmp(word.data, mark, skip) == 0 &&
           as_integer((wk_span){word.data + skip, word.length - skip}, item);
}

/* An integer or a list of them, each after `mark`. The parser of expressions lacks part of int64.
 */
static bool as_items(wk_span word, const char *mark, wick_value *value) {
    *value = WICK_INT(0);
    if (word.length < 2 || word.data[0] != '[' || word.data[word.length - 1] != ']')
        return as_item(word, mark, &value->as.integer);
    const char *at = word.data + 1;
    const char *end = word.data + word.length - 1;
    size_t count = at < end;
    for (const char *c = at; c < end; c++) count += *c == ',';
    int64_t *items = wk_sym_alloc(count * sizeof *items); /* so the count is far below 2^31 */
    *value = WICK_INT_ARRAY(items, (int32_t)count);
    for (size_t i = 0; items && i < count; i++) {
        const char *stop = i + 1 < count ? memchr(at, ',', (size_t)(end - at)) : end;
        if (!as_item((wk_span){at, (size_t)(stop - at)}, mark, &items[i])) return false;
        at = stop + 1;
    }
    return items;
}

bool wk_read_numbers(wk_span word, bool sizes, wick_value *value) {
    if (as_items(word, "", value)) return true;
    if (sizes && !wk_read_expression(word, value)) return false;
    return (sizes && (wk_is_symbolic(*value) || value->kind == WICK_VALUE_INT ||
                      value->kind == WICK_VALUE_INTS)) ||
           wk_fail_expected("integers", word);
}

bool wk_read_values(wk_span word, wick_value *numbers) {
    return as_items(word, "%", numbers) || wk_fail_expected("a value, such as %1", word);
}

static bool read_quoted(wk_span word, wick_value *value) {
    if (word.length < 2 || word.data[0] != '"' || word.data[word.length - 1] != '"')
        return wk_fail_expected("a string in quotes", word);
    char *out = wk_sym_alloc(word.length);
    if (!out) return false;
    *value = WICK_STRING(out);
    for (const char *at = word.data + 1, *end = word.data + word.length - 1; at < end; at++) {
        uint64_t byte = (unsigned char)*at;
        bool escaped = byte == '\\';
        if ((escaped && (end - at < 4 || at[1] != 'x' || !as_hex(at + 2, 2, &byte))) || byte == 0)
            return wk_fail_expected("a string with escapes such as \\x20", word);
        *out++ = (char)byte;
        at += escaped ? 3 : 0;
    }
    *out = '\0';
    return true;
}

static bool read_number(wk_span word, wick_value *value) {
    int64_t integer;
    if (as_bool(word, &integer)) {
        *value = WICK_BOOL(integer);
    } else if (as_integer(word, &integer)) {
        *value = WICK_INT(integer);
    } else {
        *value = WICK_FLOAT(0);
        return wk_read_element(word, WICK_FLOAT64, &value->as.real);
    }
    return true;
}

bool wk_read_argument(wk_span word, const wick_param *param, wick_value *value) {
    wick_dtype dtype;
    switch (param->type) {
    case WICK_PARAM_BOOL:
        *value = WICK_BOOL(false);
        return as_bool(word, &value->as.integer) || wk_fail_expected("true or false", word);
    case WICK_PARAM_INT:
    case WICK_PARAM_INTS: return wk_read_numbers(word, false, value);
    case WICK_PARAM_SIZE:
    case WICK_PARAM_SIZES: return wk_read_numbers(word, true, value);
    case WICK_PARAM_FLOAT:
    case WICK_PARAM_NUMBER:
        return read_number(word, value) || (param->symbolic && wk_read_numbers(word, true, value));
    case WICK_PARAM_STRING: return read_quoted(word, value);
    case WICK_PARAM_GENERATOR: return wk_fail(WICK_ERROR_FORMAT, "a file cannot hold a generator");
    case WICK_PARAM_DTYPE:
        if (!wk_read_dtype(word, &dtype)) return false;
        *value = WICK_DTYPE(dtype);
        return true;
    default: return wk_read_values(word, value);
    }
}
