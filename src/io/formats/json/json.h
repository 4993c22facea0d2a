/* The parts of the JSON reader. It is written by hand because it puts numbers
 * straight into the tensor, rounds them once, and takes NaN and Infinity. */
#pragma once

#include "base/error.h"
#include "text/scan.h"

#include <wick/io.h>

/* Each sets an error that gives the line and column of the next token, and gives false. */
bool wk_json_fail_for(wk_scanner *text, wick_status code, const char *cause);
bool wk_json_expected(wk_scanner *text, const char *what);
#define wk_json_fail(text, code, ...) wk_json_fail_for(text, code, wk_phrase_of(__VA_ARGS__).chars)

/* How numbers and booleans become elements. */
typedef struct wk_json_elements {
    wick_dtype dtype;
    bool inferred; /* nobody named the dtype: booleans and numbers do not mix */
    bool truncate; /* an integer dtype drops a fraction, as a cast does; else it is an error */
    bool on_trial; /* a number that the dtype would change ends the reading, with no error set */
    bool outgrown; /* that has happened */
    bool nulls;    /* null is NaN */
} wk_json_elements;

/* Whether a boolean comes next. */
bool wk_json_at_boolean(wk_scanner text);

/* Whether all that is left is one number or boolean. */
bool wk_json_is_scalar(wk_scanner text);

/* Reads a number or a boolean and stores it. */
bool wk_json_read_element(wk_scanner *text, wk_json_elements *elements, void *element);
