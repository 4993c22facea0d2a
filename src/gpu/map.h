/* Kernels in which a thread computes one element of a result, by a few lines of an op's own. */
#pragma once

#include "tensor/device.h"

/* In the subset of C that gpu/kernel.h describes. */
#define WK_GPU_TEXT(...) #__VA_ARGS__

/* A tensor becomes a pointer to its elements in row-major order, as `dtype` if that is set. An
 * integer is a `position`, unless `dtype` is WICK_INT64; a float is a double. */
typedef struct wk_gpu_name {
    const char *name;
    wick_value value;
    wick_dtype dtype;
} wk_gpu_name;

/* The text, which must last, sets `y`: that starts as 0, and has the type T of `dtype`. It is for
 * element `i` in row-major order, whose last three coordinates are `at[2]`, `at[1]` and `at[0]`,
 * with `at[3]` counting through the dims before them. The result may have any dtype and strides. */
bool wk_gpu_map(wick_tensor *result, wick_dtype dtype, const char *text, const wk_gpu_name *names,
                size_t count);

#define WK_GPU_MAP(result, dtype, text, ...)                            \
    wk_gpu_map(result, dtype, text, (const wk_gpu_name[]){__VA_ARGS__}, \
               sizeof((wk_gpu_name[]){__VA_ARGS__}) / sizeof(wk_gpu_name))

/* These two give new references. The first is a row-major tensor with the model's sizes. The second
 * has the values too, in memory, and is the tensor itself if that will do. */
wick_tensor *wk_gpu_new_like(const wick_tensor *model, wick_dtype dtype);
wick_tensor *wk_gpu_row_major(const wick_tensor *tensor, wick_dtype dtype);

/* A stand-in for a tensor in memory, with its elements as the integers of their size. */
wick_tensor wk_as_bits(const wick_tensor *tensor);
