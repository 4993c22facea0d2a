/* Compiles only if src/io/dlpack/abi.h agrees with a real dlpack.h, which may stand beside ours. */
#include <wick/wick.h>

#include "io/dlpack/abi.h"

#include <ATen/dlpack.h>

#define SAME(ours, theirs) _Static_assert((size_t)(ours) == (size_t)(theirs), #ours)
#define FIELD(ours, theirs, field)                        \
    SAME(offsetof(ours, field), offsetof(theirs, field)); \
    SAME(sizeof(((ours *)0)->field), sizeof(((theirs *)0)->field))

SAME(WK_DL_MAJOR, DLPACK_MAJOR_VERSION);
SAME(WK_DL_CPU, kDLCPU);
SAME(WK_DL_CUDA, kDLCUDA);
SAME(WK_DL_CUDA_HOST, kDLCUDAHost);
SAME(WK_DL_OPENCL, kDLOpenCL);
SAME(WK_DL_ROCM_HOST, kDLROCMHost);
SAME(WK_DL_INT, kDLInt);
SAME(WK_DL_UINT, kDLUInt);
SAME(WK_DL_FLOAT, kDLFloat);
SAME(WK_DL_BFLOAT, kDLBfloat);
SAME(WK_DL_COMPLEX, kDLComplex);
SAME(WK_DL_BOOL, kDLBool);
SAME(WK_DL_READ_ONLY, DLPACK_FLAG_BITMASK_READ_ONLY);
SAME(WK_DL_IS_COPIED, DLPACK_FLAG_BITMASK_IS_COPIED);

SAME(sizeof(wk_dl_tensor), sizeof(DLTensor));
FIELD(wk_dl_tensor, DLTensor, data);
FIELD(wk_dl_tensor, DLTensor, device.device_type);
FIELD(wk_dl_tensor, DLTensor, device.device_id);
FIELD(wk_dl_tensor, DLTensor, ndim);
FIELD(wk_dl_tensor, DLTensor, dtype.code);
FIELD(wk_dl_tensor, DLTensor, dtype.bits);
FIELD(wk_dl_tensor, DLTensor, dtype.lanes);
FIELD(wk_dl_tensor, DLTensor, shape);
FIELD(wk_dl_tensor, DLTensor, strides);
FIELD(wk_dl_tensor, DLTensor, byte_offset);

SAME(sizeof(wk_dl_legacy), sizeof(DLManagedTensor));
FIELD(wk_dl_legacy, DLManagedTensor, dl_tensor);
FIELD(wk_dl_legacy, DLManagedTensor, manager_ctx);
FIELD(wk_dl_legacy, DLManagedTensor, deleter);

SAME(sizeof(wk_dl_versioned), sizeof(DLManagedTensorVersioned));
FIELD(wk_dl_versioned, DLManagedTensorVersioned, version.major);
FIELD(wk_dl_versioned, DLManagedTensorVersioned, version.minor);
FIELD(wk_dl_versioned, DLManagedTensorVersioned, manager_ctx);
FIELD(wk_dl_versioned, DLManagedTensorVersioned, deleter);
FIELD(wk_dl_versioned, DLManagedTensorVersioned, flags);
FIELD(wk_dl_versioned, DLManagedTensorVersioned, dl_tensor);

DLManagedTensorVersioned *again(DLManagedTensor *legacy) {
    return wick_to_dlpack(wick_from_dlpack_legacy(legacy, NULL), NULL);
}
