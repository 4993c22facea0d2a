/* The parts of CUDA's driver API, NVRTC and cuBLAS that are used, declared here so that building
 * needs no toolkit. With WK_VENDOR_HEADERS the types are the real ones, which lets a test compare
 * the two. Functions go by their symbols' names, which carry a version. */
#pragma once

#include <stddef.h>

#ifndef WK_VENDOR_HEADERS
typedef unsigned CUresult, CUdevice_attribute, nvrtcResult;
typedef unsigned cublasStatus_t, cublasOperation_t, cublasMath_t, cublasComputeType_t, cudaDataType;
typedef int CUdevice, cublasGemmAlgo_t;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct nvrtc_program *nvrtcProgram;
typedef struct cublasContext *cublasHandle_t;
#endif

/* clang-format off */
#define WK_CUDA_CONSTANTS(X) \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2) \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214) \
    X(CUDA_ERROR_CONTAINED, 226) \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700) \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702) \
    X(CUDA_ERROR_ASSERT, 710) \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714) \
    X(CUDA_ERROR_LAUNCH_FAILED, 719) \
    X(CUDA_ERROR_TENSOR_MEMORY_LEAK, 721) \
    X(CUDA_ERROR_MPS_CLIENT_TERMINATED, 810) \
    X(CUDA_ERROR_EXTERNAL_DEVICE, 911) \
    X(CU_EVENT_DISABLE_TIMING, 2) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3) \
    X(CUBLAS_OP_N, 0) \
    X(CUBLAS_OP_T, 1) \
    X(CUBLAS_GEMM_DEFAULT, -1) \
    X(CUBLAS_COMPUTE_32F, 68) \
    X(CUBLAS_COMPUTE_64F, 70) \
    X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16) \
    X(CUDA_R_32F, 0) \
    X(CUDA_R_64F, 1) \
    X(CUDA_R_16F, 2) \
    X(CUDA_R_16BF, 14)

#define WK_CUDA_FUNCTIONS(X) \
    X(CUresult, cuInit, unsigned) \
    X(CUresult, cuDriverGetVersion, int *) \
    X(CUresult, cuGetErrorString, CUresult, const char **) \
    X(CUresult, cuDeviceGetCount, int *) \
    X(CUresult, cuDeviceGet, CUdevice *, int) \
    X(CUresult, cuDeviceGetName, char *, int, CUdevice) \
    X(CUresult, cuDeviceGetAttribute, int *, CUdevice_attribute, CUdevice) \
    X(CUresult, cuDeviceTotalMem_v2, size_t *, CUdevice) \
    X(CUresult, cuDevicePrimaryCtxRetain, CUcontext *, CUdevice) \
    X(CUresult, cuCtxPushCurrent_v2, CUcontext) \
    X(CUresult, cuCtxPopCurrent_v2, CUcontext *) \
    X(CUresult, cuCtxSynchronize, void) \
    X(CUresult, cuMemAlloc_v2, CUdeviceptr *, size_t) \
    X(CUresult, cuMemFree_v2, CUdeviceptr) \
    X(CUresult, cuMemAllocHost_v2, void **, size_t) \
    X(CUresult, cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, CUstream) \
    X(CUresult, cuEventCreate, CUevent *, unsigned) \
    X(CUresult, cuEventRecord, CUevent, CUstream) \
    X(CUresult, cuEventSynchronize, CUevent) \
    X(CUresult, cuMemcpyDtoH_v2, void *, CUdeviceptr, size_t) \
    X(CUresult, cuModuleLoadData, CUmodule *, const void *) \
    X(CUresult, cuModuleUnload, CUmodule) \
    X(CUresult, cuModuleGetFunction, CUfunction *, CUmodule, const char *) \
    X(CUresult, cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
      unsigned, unsigned, CUstream, void **, void **)

#define WK_NVRTC_FUNCTIONS(X) \
    X(nvrtcResult, nvrtcVersion, int *, int *) \
    X(const char *, nvrtcGetErrorString, nvrtcResult) \
    X(nvrtcResult, nvrtcGetNumSupportedArchs, int *) \
    X(nvrtcResult, nvrtcGetSupportedArchs, int *) \
    X(nvrtcResult, nvrtcCreateProgram, nvrtcProgram *, const char *, const char *, int, \
      const char *const *, const char *const *) \
    X(nvrtcResult, nvrtcDestroyProgram, nvrtcProgram *) \
    X(nvrtcResult, nvrtcCompileProgram, nvrtcProgram, int, const char *const *) \
    X(nvrtcResult, nvrtcGetProgramLogSize, nvrtcProgram, size_t *) \
    X(nvrtcResult, nvrtcGetProgramLog, nvrtcProgram, char *) \
    X(nvrtcResult, nvrtcGetCUBINSize, nvrtcProgram, size_t *) \
    X(nvrtcResult, nvrtcGetCUBIN, nvrtcProgram, char *) \
    X(nvrtcResult, nvrtcGetPTXSize, nvrtcProgram, size_t *) \
    X(nvrtcResult, nvrtcGetPTX, nvrtcProgram, char *)

#define WK_CUBLAS_FUNCTIONS(X) \
    X(cublasStatus_t, cublasCreate_v2, cublasHandle_t *) \
    X(cublasStatus_t, cublasSetMathMode, cublasHandle_t, cublasMath_t) \
    X(cublasStatus_t, cublasGemmStridedBatchedEx, cublasHandle_t, cublasOperation_t, \
      cublasOperation_t, int, int, int, const void *, const void *, cudaDataType, int, long long, \
      const void *, cudaDataType, int, long long, const void *, void *, cudaDataType, int, \
      long long, int, cublasComputeType_t, cublasGemmAlgo_t)
/* clang-format on */
