/* JSON's scalars, and its error messages. */
#include "io/formats/json/json.h"

#include "base/common.h"
#include "base/dtype.h"
#include "io/report.h"
#include "text/number.h"

#include <math.h>
#include <stdlib.h>

bool wk_json_fail_for(wk_scanner *text, wick_status code, const char *cause) {
    wk_peek(text);
    size_t line = 1;
    const char *line_start = text->start;
    for (const char *at = text->start; at < text->at; at++) {
        if (*at != '\n') continue;
        line++;
        line_start = at + 1;
    }
    return wk_fail(code, "invalid JSON tensor at line %zu, column %td: %s", line,
                   text->at - line_start + 1, cause);
}

static bool ends_token(const wk_scanner *text, const char *at) {
    return at == text->end || *at == ',' || *at == ']' || *at == '}' || wk_is_space(*at);
}

static wk_excerpt next_token(wk_scanner *text) {
    if (wk_at_end(text)) return (wk_excerpt){""};
    const char *end = text->at + 1;
    if (!ends_token(text, text->at)) {
        while (!ends_token(text, end)) end++;
    }
    return wk_excerpt_of(text->at, (size_t)(end - text->at));
}

bool wk_json_expected(wk_scanner *text, const char *what) {
    if (wk_at_end(text))
        return wk_json_fail(text, WICK_ERROR_FORMAT, "expected %s, but the text ends", what);
    return wk_json_fail(text, WICK_ERROR_FORMAT, "expected %s, not '%s'", what,
                        next_token(text).chars);
}

typedef enum word_kind { NO_WORD, FALSE_WORD, TRUE_WORD, NAN_WORD, INFINITY_WORD } word_kind;

typedef struct word {
    const char *spelling;
    word_kind kind;
    bool negative;
} word;

/* JSON's words and Python's. Those for floats may stand in quotes. */
static word accept_word(wk_scanner *text) {
    static const word words[] = {
        {"true", TRUE_WORD},    {"false", FALSE_WORD},         {"NaN", NAN_WORD},
        {"nan", NAN_WORD},      {"Infinity", INFINITY_WORD},   {"-Infinity", INFINITY_WORD, true},
        {"inf", INFINITY_WORD}, {"-inf", INFINITY_WORD, true}, {"True", TRUE_WORD},
        {"False", FALSE_WORD},
    };
    wk_scanner rest = *text;
    wk_span token;
    bool quoted = wk_accept_quoted(&rest, &token);
    if (!quoted) {
        token.data = rest.at;
        while (!ends_token(&rest, rest.at)) rest.at++;
        token.length = (size_t)(rest.at - token.data);
    }
    for (const word *known = words; known < words + WK_COUNT(words); known++) {
        if (!wk_span_is(token, known->spelling) || (quoted && known->kind < NAN_WORD)) continue;
        *text = rest;
        return *known;
    }
    return (word){0};
}

bool wk_json_at_boolean(wk_scanner text) {
    word_kind kind = accept_word(&text).kind;
    return kind == TRUE_WORD || kind == FALSE_WORD;
}

bool wk_json_is_scalar(wk_scanner text) {
    if (accept_word(&text).kind != NO_WORD) return wk_at_end(&text);
    wk_peek(&text);
    wk_decimal number;
    text.at = wk_scan_decimal(text.at, text.end, &number);
    return text.at && wk_at_end(&text);
}

/* Stores the low bits. */
static void store(void *element, wick_dtype dtype, uint64_t bits) {
    switch (wk_itemsize(dtype)) {
    case 1: *(uint8_t *)element = (uint8_t)bits; break;
    case 2: *(uint16_t *)element = (uint16_t)bits; break;
    case 4: *(uint32_t *)element = (uint32_t)bits; break;
    default: *(uint64_t *)element = bits; break;
    }
}

static bool fail_mixed(wk_scanner *text) {
    return wk_json_fail(text, WICK_ERROR_DTYPE,
                        "booleans and numbers are mixed; name a dtype to convert them");
}

static bool fail_no_value(wk_scanner *text, wick_status code, wick_dtype dtype) {
    return wk_json_fail(text, code, "%s is not a value of %s", next_token(text).chars,
                        wick_dtype_name(dtype));
}

static bool fail_no_element(wk_scanner *text) {
    wk_scanner rest = *text;
    wk_span string;
    if (wk_accept_word(&rest, "null"))
        return wk_json_fail(text, WICK_ERROR_FORMAT,
                            "null is not a number; write \"NaN\" for a missing value");
    if (wk_accept_quoted(&rest, &string))
        return wk_json_fail(text, WICK_ERROR_FORMAT,
                            "\"%s\" is a string; only NaN and Infinity may stand in quotes",
                            wk_excerpt_of(string.data, string.length).chars);
    return wk_json_expected(text, "a number, a boolean or a list");
}

static uint64_t float_of_word(word value, wk_float_format format) {
    uint64_t infinity = wk_infinity_bits(format);
    switch (value.kind) {
    case FALSE_WORD: return 0;
    case TRUE_WORD: return infinity & infinity >> 1; /* 1.0 has all but the top exponent bit */
    case NAN_WORD: return infinity | infinity >> 1;
    default: return infinity | (value.negative ? wk_sign_bit(format) : 0);
    }
}

static bool outgrow(wk_json_elements *elements) {
    elements->outgrown = true;
    return false;
}

static bool read_word(wk_scanner *text, wk_json_elements *elements, void *element) {
    wk_scanner before = *text;
    word value = accept_word(text);
    if (value.kind == NO_WORD && elements->nulls && wk_accept_word(text, "null"))
        value.kind = NAN_WORD;
    if (value.kind == NO_WORD) return fail_no_element(text);

    wick_dtype dtype = elements->dtype;
    bool is_boolean = value.kind < NAN_WORD;
    if (elements->inferred && is_boolean != (dtype == WICK_BOOL8)) return fail_mixed(&before);
    if (wk_is_floating(dtype))
        store(element, dtype, float_of_word(value, wk_float_format_of(dtype)));
    else if (is_boolean || dtype == WICK_BOOL8)
        store(element, dtype, value.kind != FALSE_WORD);
    else
        return elements->on_trial ? outgrow(elements)
                                  : fail_no_value(&before, WICK_ERROR_OVERFLOW, dtype);
    return true;
}

/* An integer must be exact: 1700000100 prints back from a float32 that is 28 more. */
static bool float32_keeps(const wk_decimal *number) {
    bool spelled_out = number->is_integer && number->exponent == 0;
    if (number->digits < 1000000 && labs(number->exponent) < 30) return true;
    double x = wk_decimal_to_double(number);
    return spelled_out ? (uint64_t)fabs(x) == number->digits && (float)x == x : wk_float32_keeps(x);
}

bool wk_json_read_element(wk_scanner *text, wk_json_elements *elements, void *element) {
    wk_peek(text);
    wk_decimal number;
    const char *end = wk_scan_decimal(text->at, text->end, &number);
    if (!end || !ends_token(text, end)) return read_word(text, elements, element);

    wick_dtype dtype = elements->dtype;
    if (wk_is_floating(dtype)) {
        if (elements->on_trial && !float32_keeps(&number)) return outgrow(elements);
        store(element, dtype, wk_decimal_to_float(&number, dtype));
    } else if (dtype == WICK_BOOL8) {
        if (elements->inferred) return fail_mixed(text);
        store(element, dtype, number.digits != 0);
    } else {
        int64_t value;
        bool had_fraction;
        bool fits =
            wk_decimal_to_int(&number, &value, &had_fraction) && wk_integer_fits(value, dtype);
        if (elements->on_trial && !(fits && number.is_integer)) return outgrow(elements);
        if (!fits) return fail_no_value(text, WICK_ERROR_OVERFLOW, dtype);
        if (had_fraction && !elements->truncate)
            return fail_no_value(text, WICK_ERROR_DTYPE, dtype);
        store(element, dtype, (uint64_t)value);
    }
    text->at = end;
    return true;
}
