/* What the CUDA driver's files share. */
#pragma once

#include "gpu/driver/cuda_api.h"
#include "gpu/driver/driver.h"
#include "gpu/driver/foreign.h"

enum { WK_CUDA_CONSTANTS(WK_CONSTANT) };

/* Pinned memory, from which the device copies by itself; made at first use. */
typedef struct wk_stage {
    void *memory;
    CUevent emptied;
} wk_stage;

typedef struct wk_cuda_gpu {
    wk_gpu base;
    CUdevice id;
    int capability; /* 90 for 9.0 */
    int target;     /* the latest capability that NVRTC knows and the device runs */
    const struct wk_nvrtc *nvrtc;
    CUcontext context;
    pthread_mutex_t stages_lock;
    wk_stage stages[2];
    int next_stage;
    pthread_mutex_t blas_lock;
    cublasHandle_t blas; /* made at first use */
} wk_cuda_gpu;

static inline wk_cuda_gpu *wk_cuda_of(wk_gpu *gpu) { return (wk_cuda_gpu *)gpu; }

/* Between these the device's context is the calling thread's. The program's own comes back. */
bool wk_cuda_enter(wk_gpu *gpu);
void wk_cuda_leave(void);

enum { WK_OLDEST_TOOLKIT = 11 };

/* The latest toolkit that the driver supports, by its major version. */
int wk_cuda_major(void);

/* "nvrtc" or "cublas" of one such version: from CUDA_HOME, the loader's path, or /usr/local/cuda.
 */
bool wk_import_toolkit(const char *library, int major, const char *const *names, void *functions);

/* nvrtc.c. The first chooses the newest that knows the device, and describes the compiler. */
bool wk_nvrtc_aim(wk_cuda_gpu *gpu, int driver_version);
bool wk_nvrtc_compile(const wk_cuda_gpu *gpu, const char *source, wk_binary *binary);

/* cublas.c */
bool wk_cublas_multiplies(wk_gpu *gpu, wick_dtype dtype);
bool wk_cublas_multiply(wk_gpu *gpu, const wk_gpu_product *product);
