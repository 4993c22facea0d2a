/* Tensors to DLPack. */
#include "base/error.h"
#include "base/memory.h"
#include "io/array.h"
#include "io/dlpack/terms.h"
#include "tensor/overlap.h"

#include <stdlib.h>

/* What the consumer is given is the start of this. */
typedef struct parcel {
    union {
        wk_dl_versioned versioned;
        wk_dl_legacy legacy;
    };
    wk_storage *storage;
    int64_t shape[WICK_MAX_DIMS], strides[WICK_MAX_DIMS];
} parcel;

static void free_parcel(parcel *self) {
    wk_storage_release(self->storage);
    free(self);
}

static void delete_versioned(wk_dl_versioned *self) { free_parcel(self->manager_ctx); }
static void delete_legacy(wk_dl_legacy *self) { free_parcel(self->manager_ctx); }

/* Makes the tensor's own memory writable, or says why it cannot be. */
static const char *claim(wick_tensor *tensor) {
    wk_storage *storage = tensor->storage;
    if (wk_is_pending(storage)) return "the tensor is part of a pending one";
    if (storage->class->verify) return "the tensor is mapped from a file";
    if (storage->class->read_only) return "the tensor's memory is read-only";
    if (storage->writable) return NULL;
    if (atomic_load(&tensor->references) > 1 || atomic_load(&storage->references) > 1)
        return "the tensor shares its memory with another";
    if (wk_may_overlap_itself(tensor)) return "the tensor overlaps itself, as an expanded one does";
    return wk_storage_claim(storage) ? NULL : "the tensor has been moved out to the cache folder";
}

/* Anything on a device fails. A part of a pending tensor is left to stream into its copy. */
static bool prepare(const wick_tensor *tensor) {
    if (!wk_check_values(tensor)) return false;
    const wk_storage *storage = tensor->storage;
    bool is_part = (size_t)wick_nbytes(tensor) < storage->bytes;
    return (is_part && !storage->device) || wk_check_data(tensor);
}

static wick_tensor *writable_copy(const wick_tensor *tensor) {
    wick_tensor *copy = wk_verified_copy(tensor, wk_dtype(tensor));
    return wk_keep_if(copy, copy && wk_make_writable(copy));
}

/* The tensor or a copy, with memory that the consumer may write. The caller releases it. */
static wick_tensor *to_hand_over(wick_tensor *tensor, const wick_dlpack_opts *opts) {
    wk_copying copying;
    if (!wk_present(tensor, "the tensor") || !wk_dl_read_copying(opts, &copying) ||
        !prepare(tensor))
        return NULL;
    if (copying == WK_COPY_ALWAYS) return writable_copy(tensor);
    const char *obstacle = claim(tensor);
    if (!obstacle) return wick_retain(tensor);
    return wk_dl_may_copy(copying, obstacle) ? writable_copy(tensor) : NULL;
}

/* Fills in the versioned form. */
static parcel *pack(wick_tensor *original, const wick_dlpack_opts *opts) {
    wick_tensor *tensor = to_hand_over(original, opts);
    parcel *self = tensor ? wk_malloc(sizeof *self) : NULL;
    if (self) {
        self->storage = wk_storage_retain(tensor->storage);
        for (int d = 0; d < wk_ndim(tensor); d++) {
            self->shape[d] = wk_size(tensor, d);
            self->strides[d] = sym_value(tensor->layout.stride[d]);
        }
        self->versioned = (wk_dl_versioned){
            .version = {WK_DL_MAJOR, WK_DL_MINOR},
            .manager_ctx = self,
            .deleter = delete_versioned,
            .flags = tensor == original ? 0 : WK_DL_IS_COPIED,
            .dl_tensor = {.data = wk_count(tensor) > 0 ? wk_data(tensor) : NULL,
                          .device = {WK_DL_CPU, 0},
                          .ndim = wk_ndim(tensor),
                          .dtype = wk_dl_dtype_of(wk_dtype(tensor)),
                          .shape = self->shape,
                          .strides = self->strides},
        };
    }
    wick_release(tensor);
    return self;
}

struct DLManagedTensorVersioned *wick_to_dlpack(wick_tensor *tensor, const wick_dlpack_opts *opts) {
    return (struct DLManagedTensorVersioned *)pack(tensor, opts);
}

struct DLManagedTensor *wick_to_dlpack_legacy(wick_tensor *tensor, const wick_dlpack_opts *opts) {
    parcel *self = pack(tensor, opts);
    if (!self) return NULL;
    wk_dl_tensor described = self->versioned.dl_tensor;
    self->legacy = (wk_dl_legacy){described, self, delete_legacy};
    return (struct DLManagedTensor *)self;
}
