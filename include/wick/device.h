/* Where tensors can be. A device's name is "cpu", "cuda:N" or "opencl:N"; without ":N" it means the
 * first. A driver is loaded when one of its devices is first named. */
#ifndef WICK_DEVICE_H
#define WICK_DEVICE_H

#include <wick/error.h>
#include <wick/tensor.h>

/* The names from index 0, which is "cpu", and NULL after the last. A driver that has no device
 * appears under its bare name, and describing it says why. */
WICK_API const char *wick_device_at(int index);

/* The strings last as long as the process. */
typedef struct wick_device_info {
    size_t size; /* of this struct; set by the caller */
    const char *name;
    const char *model;
    bool has_float64;
    size_t memory;        /* bytes in all */
    size_t budget;        /* for a GPU: WICK_DEVICE_MEMORY, else nine tenths of its memory */
    size_t used;          /* bytes that count against the budget now */
    size_t cached;        /* bytes that a GPU keeps for reuse, and gives up when they are needed */
    int64_t launches;     /* kernels that this process has run on a GPU */
    int64_t compilations; /* kernels that it has compiled, not having found them on disk */
    int64_t uploaded, downloaded; /* bytes that it has copied to a GPU, and back */
} wick_device_info;

WICK_API wick_status wick_device_describe(const char *name, wick_device_info *info);

/* Ops on a GPU return before their work is done, and reading a result waits for it. This waits for
 * all work so far, as is needed to time it. */
WICK_API wick_status wick_device_wait(const char *name);

#endif
