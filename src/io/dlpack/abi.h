/* DLPack's binary interface, declared here because distributions ship headers older than version 1.
 * The names are our own, so that a test can compare it with a real dlpack.h. */
#pragma once

#include <stdint.h>

/* Later minor versions add codes, and change no layout. */
enum { WK_DL_MAJOR = 1, WK_DL_MINOR = 0 };

enum { WK_DL_CPU = 1, WK_DL_CUDA = 2, WK_DL_CUDA_HOST = 3, WK_DL_OPENCL = 4, WK_DL_ROCM_HOST = 11 };

enum {
    WK_DL_INT = 0,
    WK_DL_UINT = 1,
    WK_DL_FLOAT = 2,
    WK_DL_BFLOAT = 4,
    WK_DL_COMPLEX = 5,
    WK_DL_BOOL = 6,
};

enum { WK_DL_READ_ONLY = 1, WK_DL_IS_COPIED = 2 };

typedef struct wk_dl_dtype {
    uint8_t code, bits;
    uint16_t lanes;
} wk_dl_dtype;

typedef struct wk_dl_tensor {
    void *data;
    struct {
        int32_t device_type, device_id;
    } device;
    int32_t ndim;
    wk_dl_dtype dtype;
    int64_t *shape;
    int64_t *strides; /* in elements; NULL is row-major */
    uint64_t byte_offset;
} wk_dl_tensor;

/* DLManagedTensor */
typedef struct wk_dl_legacy {
    wk_dl_tensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct wk_dl_legacy *self); /* may be NULL */
} wk_dl_legacy;

/* DLManagedTensorVersioned. Of another major version, only the deleter may be used. */
typedef struct wk_dl_versioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct wk_dl_versioned *self); /* may be NULL */
    uint64_t flags;
    wk_dl_tensor dl_tensor;
} wk_dl_versioned;
