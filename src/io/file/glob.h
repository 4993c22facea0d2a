/* The names in a folder, and patterns of paths, expanded through the caller's way of opening files.
 */
#pragma once

#include <wick/io.h>

/* Starts zeroed. */
typedef struct wk_paths {
    char **items;
    int64_t count;
} wk_paths;

void wk_paths_free(wk_paths *paths);

/* Visits all but "." and "..", until that fails. */
bool wk_each_name(int folder, bool (*visit)(void *context, const char *name), void *context);

/* Fills `found` with the paths that PATTERN or PATTERN:NAME matches, in natural order, and points
 * `*name` at NAME if there is one. A word with no wildcard stands for itself, whether or not there
 * is such a file. No match is an error. */
bool wk_glob(const char *word, const wick_load_opts *opts, wk_paths *found, const char **name);

typedef enum wk_pattern_kind {
    WK_FILE_PATTERN, /* no wildcard matches a leading dot */
    WK_NAME_PATTERN, /* with ksh's forms, such as !(a|b) */
} wk_pattern_kind;

/* fnmatch, which fails if memory runs out. */
bool wk_match(const char *pattern, const char *name, wk_pattern_kind kind, bool *matches);
