/* What the CUDA driver's files share. */
#pragma once

#include "gpu/driver/cuda_api.h"
#include "gpu/driver/driver.h"
#include "gpu/driver/foreign.h"

enum { WK_CUDA_CONSTANTS(WK_CONSTANT) };

typedef struct wk_cuda_gpu {
    wk_gpu base;
    CUdevice id;
    int capability; /* 90 for 9.0 */
    int target;     /* the latest capability that NVRTC knows and the device runs */
    CUcontext context;
    pthread_mutex_t blas_lock;
    cublasHandle_t blas; /* made at first use */
} wk_cuda_gpu;

static inline wk_cuda_gpu *wk_cuda_of(wk_gpu *gpu) { return (wk_cuda_gpu *)gpu; }

/* Between these the device's context is the calling thread's. The program's own comes back. */
bool wk_cuda_enter(wk_gpu *gpu);
void wk_cuda_leave(void);

/* "nvrtc" or "cublas", from the newest toolkit that the driver supports. */
bool wk_import_toolkit(const char *library, const wk_import *imports, void *functions);

/* nvrtc.c */
bool wk_nvrtc_load(void);
/* Sets the target and the compiler's description. */
bool wk_nvrtc_aim(wk_cuda_gpu *gpu, int driver_version);
bool wk_nvrtc_compile(const wk_cuda_gpu *gpu, const char *source, wk_binary *binary);

/* cublas.c */
bool wk_cublas_multiplies(wk_gpu *gpu, wick_dtype dtype);
bool wk_cublas_multiply(wk_gpu *gpu, const wk_gpu_product *product);
