/* Elements and arguments as the words of a .wick file, exact in both directions. No word has white
 * space in it. */
#pragma once

#include "capture/function.h"
#include "io/file/sink.h"
#include "text/scan.h"

void wk_put_element(wk_sink *sink, const void *element, wick_dtype dtype);

/* Anything that wick_sym_format takes. A condition has spaces. */
void wk_put_expression(wk_sink *sink, wick_value value);

/* %3, or a list: [%3,%4]. */
void wk_put_values(wk_sink *sink, wick_value numbers);
void wk_put_argument(wk_sink *sink, const wick_param *param, wick_value value);

/* The readers fail with "expected ...", and keep what they make in the current context. */
bool wk_fail_expected(const char *what, wk_span word);
bool wk_read_element(wk_span word, wick_dtype dtype, void *element);
bool wk_read_dtype(wk_span word, wick_dtype *dtype);
bool wk_read_expression(wk_span word, wick_value *value);

/* An integer or a list of them, which may be symbolic if `sizes`. */
bool wk_read_numbers(wk_span word, bool sizes, wick_value *value);
bool wk_read_values(wk_span word, wick_value *numbers);
bool wk_read_argument(wk_span word, const wick_param *param, wick_value *value);
