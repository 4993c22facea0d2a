/* What differs between CUDA and OpenCL, and the state that the shared code keeps for a device. */
#pragma once

#include "base/map.h"
#include "gpu/product.h"
#include "gpu/runtime.h"

#include <pthread.h>

enum {
    WK_MAX_GPUS = 32, /* of one driver */
    WK_MAX_LAUNCH_BUFFERS = 48,
    WK_SIZE_CLASSES = 8 * 64,
};

typedef struct wk_gpu wk_gpu;

/* Compiled code. Release `data` with free(). */
typedef struct wk_binary {
    char *data;
    size_t bytes;
} wk_binary;

typedef struct wk_driver {
    const char *name;
    /* Loads the libraries and describes at least one device, or fails. Called once. */
    bool (*discover)(wk_gpu *found[WK_MAX_GPUS], int *count);
    /* Makes a context. The rest are called only after it has succeeded, on any thread. */
    bool (*open)(wk_gpu *gpu);
    void *(*allocate)(wk_gpu *gpu, size_t bytes);
    /* Work that was asked for before may still use the buffer. Leaves the error alone. */
    void (*release)(wk_gpu *gpu, void *buffer);
    bool (*upload)(wk_gpu *gpu, void *buffer, size_t offset, const void *from, size_t bytes);
    bool (*download)(wk_gpu *gpu, void *to, void *buffer, size_t offset, size_t bytes);
    /* Gives a kernel. Unless `binary` is NULL it gets the code, if the driver hands that out. */
    void *(*compile)(wk_gpu *gpu, const char *source, wk_binary *binary);
    void *(*load)(wk_gpu *gpu, const wk_binary *binary);
    bool (*launch)(wk_gpu *gpu, void *kernel, const wk_launch *launch);
    bool (*wait)(wk_gpu *gpu);
    /* Optional: a library for products of some floating dtypes. */
    bool (*multiplies)(wk_gpu *gpu, wick_dtype dtype);
    bool (*multiply)(wk_gpu *gpu, const wk_gpu_product *product);
} wk_driver;

extern const wk_driver wk_cuda_driver, wk_opencl_driver;

/* A driver's own state embeds this as its first member, and starts as zeros. */
struct wk_gpu {
    wk_device base;

    /* From the driver, as are base.has_float64 and base.most_arguments. */
    char problem[256]; /* why it cannot be used; or empty */
    char model[128];
    char compiler[512]; /* with the model, all that compiled code depends on besides its source */
    size_t memory, largest_buffer;

    const wk_driver *driver;
    int generation; /* of the process that found it */
    atomic_bool is_open;

    pthread_mutex_t memory_lock;
    size_t used, cached;
    bool is_idle; /* no block has come or gone since the last look */
    struct wk_gpu_block *spare[WK_SIZE_CLASSES];

    pthread_mutex_t kernels_lock;
    wk_map kernels; /* by their bodies */
    _Atomic(int64_t) launches, compilations, uploaded, downloaded;
};

static inline wk_gpu *wk_gpu_of(wk_device *device) { return (wk_gpu *)device; }

/* For wk_device's new_storage. */
wk_storage *wk_gpu_new_storage(wk_device *device, size_t bytes);

/* After a failure: if that was for memory and some is cached, frees it and clears the error. */
bool wk_gpu_make_room(wk_gpu *gpu);

/* As wk_sweep_fn. */
bool wk_gpu_sweep(wk_gpu *gpu, bool only_if_idle);

/* Whether this process was forked from one that had loaded the driver, which then hangs or fails.
 */
bool wk_is_inherited(const wk_gpu *gpu);
bool wk_check_process(const wk_gpu *gpu);
