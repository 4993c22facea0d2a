/* Sorting on a device, by merging. */
#pragma once

#include "tensor/device.h"

enum { WK_GPU_MOST_SORTED = 1 << 30 }; /* elements in a line */

/* New row-major integers in the order of a tensor's elements as `dtype`, or in the opposite one.
 * -0 equals 0, and all NaNs are the key that the second function gives, which is the largest. */
wick_tensor *wk_gpu_keys(const wick_tensor *tensor, wick_dtype dtype, bool descending);
int64_t wk_gpu_key_of_nan(wick_dtype dtype);

/* Both are row-major. `order` has the int32 position in its line that each key came from. */
typedef struct wk_sorted {
    wick_tensor *keys, *order;
} wk_sorted;

/* Sorts each run of `length` among row-major int32 or int64 keys, which are in memory and not
 * empty. Equal ones keep their order. Release what it gives, even after a failure. */
bool wk_gpu_sort(const wick_tensor *keys, int64_t length, wk_sorted *sorted);
