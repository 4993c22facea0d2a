/* Tensors from DLPack. */
#include "base/error.h"
#include "io/dlpack/terms.h"
#include "iter/copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wick/ops.h>

/* The producer's elements, checked. */
typedef struct foreign {
    wk_layout dense; /* row-major, of the same sizes */
    char *data;
    int64_t stride[WICK_MAX_DIMS]; /* in elements; negative only where that changes the order */
} foreign;

/* Pinned memory is the CPU's, whichever driver allocated it. */
static bool check_device(int32_t type) {
    if (type == WK_DL_CPU || type == WK_DL_CUDA_HOST || type == WK_DL_ROCM_HOST) return true;
    const char *name = type == WK_DL_CUDA ? " (CUDA)" : type == WK_DL_OPENCL ? " (OpenCL)" : "";
    return wk_fail(WICK_ERROR_UNSUPPORTED,
                   "the tensor is on DLPack device type %d%s; move it to the cpu first", type,
                   name);
}

static bool read_strides(foreign *source, const int64_t *given) {
    const wk_layout *dense = &source->dense;
    const int64_t longest = INT64_MAX / WK_MAX_ITEMSIZE;
    int64_t reach = 0;
    for (int d = 0; d < dense->ndim; d++) {
        int64_t steps = source->data ? sym_value(dense->size[d]) - 1 : 0;
        int64_t stride = given ? given[d] : sym_value(dense->stride[d]);
        bool in_range = stride >= -longest && stride <= longest;
        if (steps == 0 && (stride < 0 || !in_range)) {
            stride = 0;
        } else if (!in_range || (steps > 0 && llabs(stride) > (longest - reach) / steps)) {
            return wk_fail(WICK_ERROR_OVERFLOW, "stride %" PRId64 " is out of range", stride);
        }
        reach += llabs(stride) * steps;
        source->stride[d] = stride;
    }
    return true;
}

/* Leaves `data` NULL if there are no elements. */
static bool read_foreign(foreign *source, const wk_dl_tensor *theirs) {
    wick_dtype dtype;
    if (!check_device(theirs->device.device_type) || !wk_dl_read_dtype(theirs->dtype, &dtype))
        return false;
    if (theirs->ndim < 0 || (theirs->ndim > 0 && !theirs->shape))
        return wk_fail(WICK_ERROR_ARGUMENT, "the shape is NULL or has a negative count");
    if (!wk_layout_of_numbers(&source->dense, dtype, theirs->shape, theirs->ndim)) return false;
    source->data = NULL;
    if (sym_value(wk_numel(&source->dense)) > 0) {
        if (!theirs->data) return wk_fail(WICK_ERROR_ARGUMENT, "the data is NULL");
        if (theirs->byte_offset > INT64_MAX)
            return wk_fail(WICK_ERROR_OVERFLOW, "the byte offset is out of range");
        source->data = (char *)theirs->data + theirs->byte_offset;
    }
    return read_strides(source, theirs->strides);
}

/* Kernels count on 0 and 1, but any byte but 0 is true to NumPy, and Pillow's masks hold 255. */
static bool find_largest_byte(const foreign *source, int64_t *largest) {
    int ndim = source->dense.ndim;
    int64_t size[WICK_MAX_DIMS];
    for (int d = 0; d < ndim; d++)
        size[d] = source->stride[d] ? sym_value(source->dense.size[d]) : 1;
    wick_tensor *bytes =
        wick_wrap(source->data, WICK_UINT8, WICK_INT_ARRAY(size, ndim),
                  WICK_OPTS(wick_wrap_opts, .strides = WICK_INT_ARRAY(source->stride, ndim)));
    wick_tensor *most = wick_amax(bytes, NULL);
    bool ok = wick_item_int(most, largest) == WICK_OK;
    wick_release(most);
    wick_release(bytes);
    return ok;
}

/* Sets why a tensor cannot view the memory, or NULL. */
static bool find_obstacle(const foreign *source, const char **obstacle) {
    wick_dtype dtype = source->dense.dtype;
    *obstacle = (uintptr_t)source->data % wk_itemsize(dtype) ? "the data is not aligned" : NULL;
    for (int d = 0; d < source->dense.ndim; d++) {
        if (source->stride[d] < 0) *obstacle = "a stride is negative";
    }
    if (*obstacle || dtype != WICK_BOOL8 || !source->data) return true;
    int64_t largest;
    if (!find_largest_byte(source, &largest)) return false;
    if (largest > 1) *obstacle = "a bool is neither 0 nor 1";
    return true;
}

/* Bools are read as uint8, so that the copy makes them 0 or 1. */
static wick_tensor *copy_of(const foreign *source) {
    wick_tensor *copy = wk_tensor_new(&source->dense);
    if (!copy || !source->data) return copy;
    wick_dtype dtype = source->dense.dtype;
    int64_t step[WICK_MAX_DIMS];
    for (int d = 0; d < source->dense.ndim; d++) step[d] = source->stride[d] * wk_itemsize(dtype);
    wick_iter it;
    wk_iter_init(&it, &copy->layout);
    wk_iter_add(&it, copy);
    wk_iter_add_strided(&it, source->data, dtype == WICK_BOOL8 ? WICK_UINT8 : dtype, step);
    return wk_keep_if(copy, wk_iter_copy(&it));
}

static wick_tensor *view_of(const foreign *source, uint64_t flags, void (*deleter)(void *),
                            void *managed) {
    const wk_layout *dense = &source->dense;
    wick_tensor *view = wick_wrap(
        source->data, dense->dtype, WICK_INT_ARRAY((const int64_t *)dense->size, dense->ndim),
        WICK_OPTS(wick_wrap_opts, .strides = WICK_INT_ARRAY(source->stride, dense->ndim),
                  .deleter = deleter, .context = managed, .read_only = flags & WK_DL_READ_ONLY));
    /* Read-only binds us and not the owner. A copy that was made for us has no other owner. */
    if (view) view->storage->writable = !(flags & WK_DL_IS_COPIED);
    return view;
}

static wick_tensor *import(const wk_dl_tensor *theirs, uint64_t flags, void (*deleter)(void *),
                           void *managed, const wick_dlpack_opts *opts) {
    wk_copying copying;
    foreign source;
    if (!wk_dl_read_copying(opts, &copying) || !read_foreign(&source, theirs)) return NULL;
    if (copying != WK_COPY_ALWAYS) {
        const char *obstacle;
        if (!find_obstacle(&source, &obstacle)) return NULL;
        if (!obstacle) return view_of(&source, flags, deleter, managed);
        if (!wk_dl_may_copy(copying, obstacle)) return NULL;
    }
    wick_tensor *copy = copy_of(&source);
    if (copy) deleter(managed);
    return copy;
}

static void delete_versioned(void *managed) {
    wk_dl_versioned *self = managed;
    if (self && self->deleter) self->deleter(self);
}

static void delete_legacy(void *managed) {
    wk_dl_legacy *self = managed;
    if (self && self->deleter) self->deleter(self);
}

void wick_dlpack_free(struct DLManagedTensorVersioned *managed) { delete_versioned(managed); }
void wick_dlpack_free_legacy(struct DLManagedTensor *managed) { delete_legacy(managed); }

wick_tensor *wick_from_dlpack(struct DLManagedTensorVersioned *managed,
                              const wick_dlpack_opts *opts) {
    if (!wk_present(managed, "the DLPack tensor")) return NULL;
    const wk_dl_versioned *theirs = (wk_dl_versioned *)managed;
    if (theirs->version.major != WK_DL_MAJOR) {
        return wk_fail_null(WICK_ERROR_UNSUPPORTED, "DLPack %u.%u is not supported; %d.x is",
                            theirs->version.major, theirs->version.minor, WK_DL_MAJOR);
    }
    return import(&theirs->dl_tensor, theirs->flags, delete_versioned, managed, opts);
}

wick_tensor *wick_from_dlpack_legacy(struct DLManagedTensor *managed,
                                     const wick_dlpack_opts *opts) {
    if (!wk_present(managed, "the DLPack tensor")) return NULL;
    return import(&((wk_dl_legacy *)managed)->dl_tensor, 0, delete_legacy, managed, opts);
}
