/* Numbers to and from decimal text: exact for every dtype, and the same in every locale. */
#pragma once

#include "text/scan.h"

#include "text/floats.h"

/* A number as written: digits * 10^exponent, and a little more if it is truncated. */
typedef struct wk_decimal {
    uint64_t digits; /* the first 19 that are significant */
    int64_t exponent;
    bool negative;
    bool truncated;           /* a digit other than 0 was left out */
    bool is_integer;          /* written with no point and no exponent */
    const char *first, *last; /* the digits and the point in the text; `last` is past them */
} wk_decimal;

/* Reads such as -12, +.5, 1. and 6.02E23. Gives the end, or NULL if no number starts here. */
const char *wk_scan_decimal(const char *at, const char *end, wk_decimal *number);

/* The bits of the nearest value of a floating dtype, rounded once, ties to even. */
uint64_t wk_decimal_to_float(const wk_decimal *number, wick_dtype dtype);

static inline double wk_decimal_to_double(const wk_decimal *number) {
    union {
        uint64_t bits;
        double value;
    } nearest = {wk_decimal_to_float(number, WICK_FLOAT64)};
    return nearest.value;
}

/* Drops the fraction and says whether there was one. False if the rest is no int64. */
bool wk_decimal_to_int(const wk_decimal *number, int64_t *value, bool *had_fraction);

/* The number that is all of the text, in at most 18 digits; else -1. */
static inline int64_t wk_count_in(wk_span text) {
    int64_t count = text.length > 0 && text.length <= 18 ? 0 : -1;
    for (size_t i = 0; count >= 0 && i < text.length; i++)
        count = wk_is_digit(text.data[i]) ? 10 * count + (text.data[i] - '0') : -1;
    return count;
}

/* strtod in the C locale. */
double wk_strtod(const char *text, char **end);

/* The printers below may use this much room. They give the end of their text, where there may be no
 * terminator. */
enum { WK_NUMBER_ROOM = 64 };

char *wk_print_int(char *out, int64_t value);

typedef enum wk_number_style {
    WK_STYLE_EXACT, /* the fewest digits that read back as the same float */
    WK_STYLE_JSON,  /* the same, with NaN, Infinity and -Infinity in quotes */
    WK_STYLE_BRIEF, /* five digits, or as many as reach the first decimal */
} wk_number_style;

/* Floats are laid out as Python does: 1.0, 0.0001, 1e-05, 1e+16. */
char *wk_print_element(char *out, const void *element, wick_dtype dtype, wk_number_style style);
