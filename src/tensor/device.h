/* A device other than the CPU, as the layers below src/gpu see it. */
#pragma once

#include "tensor/tensor.h"

/* What a storage on a device, or a pending one, has for `data`: addresses count from it, and
 * nothing is ever mapped there. */
#define WK_NO_MEMORY ((char *)(UINTPTR_MAX / 4 + 1)) // NOLINT(performance-no-int-to-ptr)

struct wk_reduction;

/* It lives as long as the process. A driver's own state embeds this as its first member. */
typedef struct wk_device {
    char name[24]; /* "cuda:0" */
    bool has_float64;
    size_t budget;      /* bytes */
    int most_arguments; /* of a kernel, of 8 bytes each */
    /* Uninitialised and read-only, with `device` and `buffer` set and `data` WK_NO_MEMORY. */
    wk_storage *(*new_storage)(struct wk_device *device, size_t bytes);
    /* wk_copy and wk_copy_range, where a side is on this device. */
    bool (*copy)(wick_tensor *target, const wick_tensor *source);
    bool (*copy_range)(char *into, const wick_tensor *source, int64_t begin, int64_t end);
    bool (*reduce)(const struct wk_reduction **group, int count); /* as wk_reduce_together */
} wk_device;

/* Here and everywhere, a NULL device is the CPU. */
static inline wk_device *wk_device_of(const wick_tensor *tensor) { return tensor->storage->device; }
static inline const char *wk_device_name(const wk_device *device) {
    return device ? device->name : "cpu";
}

/* As wk_tensor_new. */
wick_tensor *wk_tensor_new_on(wk_device *device, const wk_layout *layout);
