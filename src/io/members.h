/* A JSON object's members, one at a time. Jansson decodes each name and value, and never holds a
 * whole document: its tree can be a hundred times the size of the text. */
#pragma once

#include "io/scan.h"

#include <jansson.h>

/* Must step over the member's value. The name is terminated. */
typedef bool wk_member_fn(void *context, wk_scanner *text, wk_span name);

/* Steps over the object that comes next. */
bool wk_each_member(wk_scanner *text, wk_member_fn *visit, void *context);

/* Steps over the next value and gives a reference to it. Any but a string is limited in length and
 * in depth. */
json_t *wk_next_value(wk_scanner *text);

/* Fails unless only white space is left. */
bool wk_expect_end(wk_scanner *text);
