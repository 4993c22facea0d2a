/* Small helpers that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WK_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WK_INLINE static inline __attribute__((always_inline))

enum { WK_CACHE_LINE = 64 };

static inline int64_t wk_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t wk_max(int64_t a, int64_t b) { return a > b ? a : b; }

/* For a >= 0 and b > 0. */
static inline int64_t wk_ceil_div(int64_t a, int64_t b) { return a / b + (a % b != 0); }
static inline int64_t wk_round_up(int64_t a, int64_t b) { return wk_ceil_div(a, b) * b; }

/* Not negative; 0 only of two zeros. */
static inline int64_t wk_gcd(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

/* Of sizes that have been checked. It may wrap on the way to a size of 0. */
static inline int64_t wk_product_of(const int64_t *size, int64_t count) {
    uint64_t product = 1;
    for (int64_t d = 0; d < count; d++) product *= (uint64_t)size[d];
    return (int64_t)product;
}

/* How many of some numbers in rising order are at most `position`. */
static inline int64_t wk_count_up_to(const int64_t *numbers, int64_t count, int64_t position) {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (numbers[middle] <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The address may lie outside any object, so it is never formed as a pointer into one. */
WK_INLINE void wk_prefetch(const void *base, int64_t offset) {
    __builtin_prefetch(
        (const void *)((uintptr_t)base + offset)); // NOLINT(performance-no-int-to-ptr)
}

/* States what a caller guarantees. The analyser relies on it, and UBSan checks it. */
#define WK_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
