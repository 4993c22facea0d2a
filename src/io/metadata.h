/* A file's notes about itself: pairs of strings, as safetensors has them. */
#pragma once

#include "io/span.h"

#include <wick/archive.h>

/* Keys and values by turns, each with a terminator. A zero byte inside one is WK_INNER_ZERO. */
typedef struct wk_metadata {
    char *text; /* from wk_malloc; NULL if the file has none, not even an empty set */
    size_t size, capacity;
} wk_metadata;

#define WK_INNER_ZERO "\xc0\x80"

/* transformers refuses a file that names no framework, so this stands for none. */
extern const wk_metadata wk_default_metadata;

typedef struct wk_note {
    const char *key, *value;
} wk_note;

/* Steps through them, from a note that is all zeros. */
bool wk_next_note(const wk_metadata *all, wk_note *note);

/* The value of the first with this key, or NULL. */
const char *wk_find_note(const wk_metadata *all, const char *key);

/* Makes `text` not NULL. */
bool wk_reserve_notes(wk_metadata *all, size_t bytes);
bool wk_add_note(wk_metadata *all, wk_span key, wk_span value);
bool wk_copy_notes(wk_metadata *to, const wk_metadata *from);

/* Removes those that are not `kept`. */
void wk_filter_notes(wk_metadata *all, bool (*kept)(const void *context, wk_note note),
                     const void *context);
