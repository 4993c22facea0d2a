/* Matrix products on a CUDA device. cuBLAS is big, so it is loaded at the first one. */
#include "base/dtype.h"
#include "base/error.h"
#include "gpu/driver/cuda.h"

enum { FIRST_WITH_BFLOAT16 = 80 };

static struct { WK_CUBLAS_FUNCTIONS(WK_POINTER) } blas;

static bool is_loaded;

static void load_library(void) {
    static const char *const names[] = {WK_CUBLAS_FUNCTIONS(WK_IMPORT) NULL};
    for (int major = wk_cuda_major(); !is_loaded && major >= WK_OLDEST_TOOLKIT; major--)
        is_loaded = wk_import_toolkit("cublas", major, names, &blas);
    wick_error_clear();
}

bool wk_cublas_multiplies(wk_gpu *gpu, wick_dtype dtype) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (dtype == WICK_BFLOAT16 && wk_cuda_of(gpu)->capability < FIRST_WITH_BFLOAT16) return false;
    pthread_once(&once, load_library);
    return is_loaded;
}

static bool check(const wk_gpu *gpu, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_ALLOC_FAILED)
        return wk_fail(WICK_ERROR_MEMORY, "%s has no memory left for cuBLAS", gpu->base.name);
    return status == 0 || wk_fail(WICK_ERROR_IO, "%s cannot multiply matrices: cuBLAS error %u",
                                  gpu->base.name, status);
}

static cudaDataType type_of(wick_dtype dtype) {
    switch (dtype) {
    case WICK_FLOAT16: return CUDA_R_16F;
    case WICK_BFLOAT16: return CUDA_R_16BF;
    case WICK_FLOAT64: return CUDA_R_64F;
    default: return CUDA_R_32F;
    }
}

static char *start_of(const wk_gpu_matrices *matrices, wick_dtype dtype) {
    return (char *)matrices->storage->buffer + matrices->offset * wk_itemsize(dtype);
}

static cublasOperation_t order_of(const wk_gpu_matrices *matrices) {
    return matrices->by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/* cuBLAS goes by columns, so it is asked for the transpose: b's times a's. */
static cublasStatus_t multiply(cublasHandle_t handle, const wk_gpu_product *p) {
    static const float floats[] = {0, 1};
    static const double doubles[] = {0, 1};
    bool wide = p->dtype == WICK_FLOAT64;
    const void *zero = wide ? (const void *)&doubles[0] : &floats[0];
    const void *one = wide ? (const void *)&doubles[1] : &floats[1];
    cudaDataType type = type_of(p->dtype);
    return blas.cublasGemmStridedBatchedEx(
        handle, order_of(&p->b), order_of(&p->a), p->columns, p->rows, p->depth, one,
        start_of(&p->b, p->dtype), type, p->b.lead, p->b.stride, start_of(&p->a, p->dtype), type,
        p->a.lead, p->a.stride, zero, start_of(&p->c, p->dtype), type, p->c.lead, p->c.stride,
        p->count, wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

static cublasStatus_t prepare(wk_cuda_gpu *gpu) {
    cublasHandle_t handle = gpu->blas;
    cublasStatus_t status = handle ? 0 : blas.cublasCreate_v2(&handle);
    if (status != 0) return status;
    gpu->blas = handle;
    return blas.cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
}

bool wk_cublas_multiply(wk_gpu *gpu, const wk_gpu_product *product) {
    wk_cuda_gpu *self = wk_cuda_of(gpu);
    if (!wk_cuda_enter(gpu)) return false;
    pthread_mutex_lock(&self->blas_lock);
    cublasStatus_t status = prepare(self);
    if (status == 0) status = multiply(self->blas, product);
    pthread_mutex_unlock(&self->blas_lock);
    wk_cuda_leave();
    return check(gpu, status);
}
