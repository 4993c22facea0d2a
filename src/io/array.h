/* A dense array as binary formats store it, and the way from there to a tensor. */
#pragma once

#include "io/source.h"
#include "tensor/tensor.h"

#define WK_BIG_ENDIAN_HOST (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef struct wk_stored_array {
    wick_dtype dtype;
    bool is_unsigned; /* the unsigned twin of an int16, int32 or int64 dtype */
    bool big_endian;
    bool column_major;
    int ndim;
    int64_t size[WICK_MAX_DIMS];
    size_t offset; /* of the first element in the source, and not past its end */
} wk_stored_array;

/* Checks the array against the source's length, then shares the source's bytes if they can be used
 * as they lie, and else converts them. `end` receives the offset just past the array. With
 * `meta` it reads no element. */
wick_tensor *wk_read_array(const wk_source *source, const wk_stored_array *array, bool meta,
                           size_t *end);
