/* The loops between a file's bytes and elements. Bytes may lie at any alignment. */
#pragma once

#include "kernels/kernel.h"

enum { WK_MOST_MISSING = 4 };

/* Elements that equal one of `missing` become NaN; the rest are scaled and then offset. */
typedef struct wk_rescaling {
    int missing_count;
    double missing[WK_MOST_MISSING];
    bool scales;
    double scale, offset;
} wk_rescaling;

typedef void wk_reorder_fn(void *restrict to, const void *restrict from, int64_t count,
                           int64_t size);

/* `to` may be `from`. */
typedef void wk_rescale_fn(void *to, const void *from, int64_t count, const wk_rescaling *how);

typedef struct wk_decode_kernels {
    wk_reorder_fn *swap; /* reverses the bytes of each element, of 2, 4 or 8 */
    /* From all the first bytes, then all the second, and so on. Those runs are `pitch` apart. */
    void (*interleave)(void *restrict to, const void *restrict from, int64_t count, int64_t size,
                       int64_t pitch);
    wk_rescale_fn *rescale_floats, *rescale_doubles;
    uint32_t (*crc32c)(const void *bytes, size_t count);
} wk_decode_kernels;

WK_DECLARE_KERNELS(wk_decode_kernels, wk_decode)
