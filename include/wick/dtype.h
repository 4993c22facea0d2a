/* Element types, and PyTorch's rules for mixing them. */
#ifndef WICK_DTYPE_H
#define WICK_DTYPE_H

#include <wick/api.h>

typedef enum wick_dtype {
    WICK_NO_DTYPE = 0,
    WICK_BOOL8 = 1, /* "bool": one byte that holds 0 or 1 */
    WICK_UINT8 = 2,
    WICK_INT8 = 3,
    WICK_INT16 = 4,
    WICK_INT32 = 5,
    WICK_INT64 = 6,
    WICK_FLOAT16 = 7,
    WICK_BFLOAT16 = 8,
    WICK_FLOAT32 = 9,
    WICK_FLOAT64 = 10,
} wick_dtype;

/* PyTorch's name, such as "float32". NULL for what is not a dtype. */
WICK_API const char *wick_dtype_name(wick_dtype dtype);

/* Takes the names and the aliases float, double, half, short, int and long. Fails with
 * WICK_NO_DTYPE. */
WICK_API wick_dtype wick_dtype_from_name(const char *name);

/* Bytes in an element; 0 for what is not a dtype. */
WICK_API size_t wick_dtype_size(wick_dtype dtype);

WICK_API bool wick_dtype_is_floating(wick_dtype dtype);

/* torch.promote_types. WICK_NO_DTYPE promotes to the other argument. */
WICK_API wick_dtype wick_promote_types(wick_dtype a, wick_dtype b);

/* torch.can_cast: true unless it goes from floating to integer, or from either to bool. */
WICK_API bool wick_can_cast(wick_dtype from, wick_dtype to);

#endif
