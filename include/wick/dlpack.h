/* Exchanging tensors on the CPU with other libraries through DLPack: version 1, or the legacy form
 * that has no version and no flags. The structs are only named here, so any dlpack.h may be
 * included beside this. */
#ifndef WICK_DLPACK_H
#define WICK_DLPACK_H

#include <wick/value.h>

struct DLManagedTensorVersioned;
struct DLManagedTensor;

typedef struct wick_dlpack_opts {
    size_t size;
    wick_value copy; /* WICK_BOOL: always, or never, which may fail; unset, only if it must be */
} wick_dlpack_opts;

/* Uses the producer's memory, which counts as writable (wick/tensor.h), since its owner may change
 * it between ops. If it is flagged read-only it is copied before any write of ours. It is copied at
 * once if a stride is negative, the data is not aligned, or a bool is neither 0 nor 1.
 *
 * On success this takes over `managed`, whose deleter runs when the memory is no longer needed, on
 * the thread that releases it. On failure it is still the caller's. */
WICK_API wick_tensor *wick_from_dlpack(struct DLManagedTensorVersioned *managed,
                                       const wick_dlpack_opts *opts);
WICK_API wick_tensor *wick_from_dlpack_legacy(struct DLManagedTensor *managed,
                                              const wick_dlpack_opts *opts);

/* Gives memory that may be written, as some consumers ignore the read-only flag. It is the tensor's
 * own if that is writable already, or if nothing else holds the handle or the storage, which is
 * writable from then on. What is shared, mapped, moved out, read-only or expanded is copied, and
 * flagged so; the tensor then stays as it was. No gradient goes back through an export.
 *
 * Another thread that uses the tensor meanwhile must hold a reference of its own. The result may
 * outlive the tensor, and its deleter may run on any thread. */
WICK_API struct DLManagedTensorVersioned *wick_to_dlpack(wick_tensor *tensor,
                                                         const wick_dlpack_opts *opts);
WICK_API struct DLManagedTensor *wick_to_dlpack_legacy(wick_tensor *tensor,
                                                       const wick_dlpack_opts *opts);

/* Run the deleter of any producer's tensor that no consumer took. Both accept NULL. */
WICK_API void wick_dlpack_free(struct DLManagedTensorVersioned *managed);
WICK_API void wick_dlpack_free_legacy(struct DLManagedTensor *managed);

#endif
