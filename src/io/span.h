/* The starts, ends and parts of names, paths and runs of bytes. */
#pragma once

#include "text/scan.h"

#include <strings.h>

/* What follows the first `count` bytes, which it must have. */
static inline wk_span wk_past(wk_span bytes, size_t count) {
    return (wk_span){bytes.data + count, bytes.length - count};
}

/* All of a name that does not start so. */
static inline const char *wk_without_prefix(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static inline bool wk_ends_with(wk_span name, const char *end) {
    return name.length >= strlen(end) && wk_span_is(wk_past(name, name.length - strlen(end)), end);
}

/* Without the folders or groups that it is in. */
static inline const char *wk_base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

/* Whether a list of words between spaces, which may be NULL, has this one. */
static inline bool wk_lists(const char *list, wk_span word, bool in_any_case) {
    for (size_t length; list && *list; list += length + strspn(list + length, " ")) {
        length = strcspn(list, " ");
        if (length && length == word.length &&
            (in_any_case ? strncasecmp : strncmp)(list, word.data, length) == 0)
            return true;
    }
    return false;
}

static inline bool wk_lists_word(const char *list, const char *word) {
    return wk_lists(list, wk_span_of(word), false);
}
