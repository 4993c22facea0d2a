/* Stores that go around the cache, which saves reading each line before it is written. */
#pragma once

#include "kernels/kernel.h"

/* Bytes. A result this big would push itself out of the last cache before it is read. */
enum { WK_LEAST_UNCACHED = 32 << 20 };

typedef struct wk_uncached_kernels {
    void (*store)(char *to, const char *from, int64_t bytes); /* NULL where there are none */
    void (*finish)(void); /* before another thread may read what was stored */
} wk_uncached_kernels;

WK_DECLARE_KERNELS(wk_uncached_kernels, wk_uncached)
