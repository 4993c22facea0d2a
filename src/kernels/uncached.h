/* Stores that go around the cache, which saves reading each line before it is written. */
#pragma once

#include "base/common.h"

#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>

static inline void wk_store_uncached(char *to, const char *from, int64_t bytes) {
    int64_t at = wk_min((int64_t)(-(uintptr_t)to % WK_CACHE_LINE), bytes);
    if (at) memcpy(to, from, (size_t)at);
    for (; at + WK_CACHE_LINE <= bytes; at += WK_CACHE_LINE) {
#pragma GCC unroll 4
        for (int64_t i = at; i < at + WK_CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
    }
    if (at < bytes) memcpy(to + at, from + at, (size_t)(bytes - at));
}

/* Before another thread may read what was stored. */
static inline void wk_finish_uncached(void) { _mm_sfence(); }
#else
static inline void wk_store_uncached(char *to, const char *from, int64_t bytes) {
    memcpy(to, from, (size_t)bytes);
}

static inline void wk_finish_uncached(void) {}
#endif
