/* What the generated kernels need of a device, whichever its driver. Any thread may call these.
 * Work on a device runs in the order that it was asked for, and only a download waits for it. */
#pragma once

#include "gpu/script.h"
#include "tensor/device.h"

enum { WK_GROUP_SIZE = 256 }; /* threads */

/* "cpu", which gives NULL, "cuda", "opencl:1" and so on. Loads the driver at first use. */
bool wk_find_device(const char *name, wk_device **device);

/* Offsets are in bytes. The host's memory may be reused at once. */
bool wk_gpu_upload(wk_storage *to, size_t offset, const void *from, size_t bytes);
bool wk_gpu_download(void *to, wk_storage *from, size_t offset, size_t bytes);

/* The kernel is called wick_kernel, and takes the buffers and then the words, as one struct. */
typedef struct wk_launch {
    const wk_script *body; /* for wk_gpu_source */
    int64_t groups;        /* from 1 to INT32_MAX */
    wk_storage *const *buffers;
    int buffer_count;
    const int64_t *words;
    int word_count; /* at least 1 */
} wk_launch;

bool wk_gpu_launch(wk_device *device, const wk_launch *launch);

/* For the drivers. */

/* A whole program, in text that is both CUDA C++ and OpenCL C 1.2, and includes nothing. Release it
 * with free(). It must be compiled without contracting a * b + c, flushing denormals, or
 * approximate division and roots. */
char *wk_gpu_source(const char *body);

/* For the fields of a wk_device. */
bool wk_gpu_copy(wick_tensor *target, const wick_tensor *source);
bool wk_gpu_copy_range(char *into, const wick_tensor *source, int64_t begin, int64_t end);
