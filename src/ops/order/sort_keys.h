/* Reading and sorting the keys of kernels/line/select.h: signed integers of `size` bytes. */
#pragma once

#include "base/common.h"

/* Calls an inline function with a size of 1, 2, 4 or 8 as its last argument, and as a constant, so
 * that it is compiled for each. */
#define WK_FOR_SIZE(size, function, ...)      \
    ((size) == 1   ? function(__VA_ARGS__, 1) \
     : (size) == 2 ? function(__VA_ARGS__, 2) \
     : (size) == 4 ? function(__VA_ARGS__, 4) \
                   : function(__VA_ARGS__, 8))

WK_INLINE int64_t wk_key_at(const void *keys, int64_t i, int64_t size) {
    switch (size) {
    case 1: return ((const int8_t *)keys)[i];
    case 2: return ((const int16_t *)keys)[i];
    case 4: return ((const int32_t *)keys)[i];
    default: return ((const int64_t *)keys)[i];
    }
}

/* Sorts with the help of a spare array as long, and returns whichever holds the result. */
char *wk_sort_keys(char *keys, char *spare, int64_t count, int64_t size);

/* The same on all threads. NULL on failure. */
char *wk_sort_long(char *keys, char *spare, int64_t count, int64_t size);

typedef struct wk_streak {
    int64_t start, length;
} wk_streak;

/* Extends the search for the first of the longest runs of equal keys, which began with an empty run
 * at 0, over the sorted keys from `begin` to `end`. */
void wk_find_longest_run(wk_streak *longest, const char *sorted, int64_t begin, int64_t end,
                         int64_t size);
