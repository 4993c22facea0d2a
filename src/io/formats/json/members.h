/* JSON documents, read a member at a time with no tree, which could be a hundred times the size of
 * the text. Jansson would not do: when an allocation fails it drops characters, or crashes. */
#pragma once

#include "text/scan.h"

#include <stdint.h>

/* Must step over the member's value. The name is terminated. */
typedef bool wk_member_fn(void *context, wk_scanner *text, wk_span name);

/* Steps over the object that comes next. With no `visit`, its values are only checked. */
bool wk_each_member(wk_scanner *text, wk_member_fn *visit, void *context);

/* The same for a list. `visit` must step over the item. */
bool wk_each_item(wk_scanner *text, bool (*visit)(void *context, wk_scanner *text), void *context);

/* Steps over the string that comes next. The result is terminated, may hold zero bytes, and is the
 * caller's to free. */
char *wk_next_string(wk_scanner *text, size_t *length);

/* Steps over the next value. `size` is -1 unless that is an integer and not negative. */
bool wk_next_size(wk_scanner *text, int64_t *size);

/* Fails if a list or an object comes next that is too long or too deep. */
bool wk_check_extent(wk_scanner *text);

/* Steps over the next value, having checked its extent. */
bool wk_skip_value(wk_scanner *text);

/* Fails unless only white space is left. */
bool wk_expect_end(wk_scanner *text);
