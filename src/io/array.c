#include "io/array.h"

#include "base/error.h"
#include "base/parallel.h"

#include <inttypes.h>

static wick_dtype loaded_dtype(const wk_stored_array *array) {
    if (!array->is_unsigned) return array->dtype;
    return array->dtype == WICK_INT16 ? WICK_INT32 : WICK_INT64;
}

static bool layout_of(const wk_stored_array *array, wk_layout *layout) {
    if (!wk_layout_of_numbers(layout, loaded_dtype(array), array->size, array->ndim)) return false;
    if (!array->column_major) return true;
    int64_t stride = 1;
    for (int d = 0; d < array->ndim; d++) {
        layout->stride[d] = sym_of(stride);
        stride *= wk_max(array->size[d], 1);
    }
    return true;
}

typedef struct decoding {
    const wk_stored_array *array;
    const char *from;
    char *to;
    int64_t count;
    atomic_bool too_large; /* a uint64 that is no int64 */
} decoding;

WK_INLINE uint64_t load_word(const char *at, int size, bool swap) {
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    switch (size) {
    case 2: memcpy(&u16, at, 2); return swap ? __builtin_bswap16(u16) : u16;
    case 4: memcpy(&u32, at, 4); return swap ? __builtin_bswap32(u32) : u32;
    default: memcpy(&u64, at, 8); return swap ? __builtin_bswap64(u64) : u64;
    }
}

/* Inlined so that the sizes are constants. Gives the OR of all the words. */
WK_INLINE uint64_t decode_words(const decoding *job, int64_t begin, int64_t end, int from_size,
                                int to_size) {
    bool swap = job->array->big_endian != WK_BIG_ENDIAN_HOST;
    const char *from = job->from;
    void *to = job->to;
    uint64_t seen = 0;
    for (int64_t i = begin; i < end; i++) {
        uint64_t word = load_word(from + i * from_size, from_size, swap);
        seen |= word;
        if (to_size == 2) ((uint16_t *)to)[i] = (uint16_t)word;
        if (to_size == 4) ((uint32_t *)to)[i] = (uint32_t)word;
        if (to_size == 8) ((uint64_t *)to)[i] = word;
    }
    return seen;
}

/* Bytes other than 0 become 1, eight at a time: a byte's top bit is set, or its low bits carry. */
static void decode_bools(char *to, const char *from, int64_t count) {
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    int64_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint64_t bytes = load_word(from + i, 8, false);
        bytes = ((bytes | ((bytes & low_bits) + low_bits)) & ~low_bits) >> 7;
        memcpy(to + i, &bytes, 8);
    }
    for (; i < count; i++) to[i] = (char)(from[i] != 0);
}

static void decode_task(void *context, int64_t task, int worker) {
    (void)worker;
    decoding *job = context;
    int64_t begin = task * WK_GRAIN;
    int64_t end = wk_min(begin + WK_GRAIN, job->count);
    int64_t size = wk_itemsize(job->array->dtype);
    bool is_unsigned = job->array->is_unsigned;
    if (job->array->dtype == WICK_BOOL8)
        decode_bools(job->to + begin, job->from + begin, end - begin);
    else if (size == 1)
        memcpy(job->to + begin, job->from + begin, (size_t)(end - begin));
    else if (size == 2)
        is_unsigned ? decode_words(job, begin, end, 2, 4) : decode_words(job, begin, end, 2, 2);
    else if (size == 4)
        is_unsigned ? decode_words(job, begin, end, 4, 8) : decode_words(job, begin, end, 4, 4);
    else if (decode_words(job, begin, end, 8, 8) > INT64_MAX && is_unsigned)
        job->too_large = true;
}

static bool fail_too_large(const uint64_t *values) {
    int64_t i = 0;
    while (values[i] <= INT64_MAX) i++;
    return wk_fail(WICK_ERROR_OVERFLOW,
                   "uint64 loads as int64, but element %" PRId64 " is %" PRIu64
                   ", which does not fit",
                   i, values[i]);
}

static wk_storage *decode(const wk_stored_array *array, const char *from, int64_t count) {
    wk_storage *storage = wk_storage_new((size_t)(count * wk_itemsize(loaded_dtype(array))));
    if (!storage) return NULL;
    decoding job = {array, from, storage->data, count, false};
    if (wk_parallel(wk_ceil_div(count, WK_GRAIN), decode_task, &job) &&
        (!job.too_large || fail_too_large((const uint64_t *)storage->data)))
        return storage;
    wk_storage_release(storage);
    return NULL;
}

/* A bool is always converted, since a file may hold any byte for true. */
static bool is_usable_in_place(const wk_source *source, const wk_stored_array *array) {
    uintptr_t size = (uintptr_t)wk_itemsize(array->dtype);
    return source->storage && array->dtype != WICK_BOOL8 && !array->is_unsigned &&
           (size == 1 || array->big_endian == WK_BIG_ENDIAN_HOST) &&
           (uintptr_t)(source->data + array->offset) % size == 0;
}

wick_tensor *wk_read_array(const wk_source *source, const wk_stored_array *array, bool meta,
                           size_t *end) {
    wk_layout layout;
    if (!layout_of(array, &layout)) return NULL;
    int64_t count = sym_value(wk_numel(&layout));
    size_t bytes = (size_t)(count * wk_itemsize(array->dtype));
    if (!source->only_start && bytes > source->size - array->offset)
        return wk_fail_null(WICK_ERROR_FORMAT,
                            "it is cut short: shape %s needs %zu bytes of data, and it has %zu",
                            wk_shape_text(&layout).chars, bytes, source->size - array->offset);
    *end = source->only_start ? source->size : array->offset + bytes;
    if (meta)
        return wick_meta(
            WICK_SYM_ARRAY(layout.size, layout.ndim), layout.dtype,
            WICK_OPTS(wick_meta_opts, .strides = WICK_SYM_ARRAY(layout.stride, layout.ndim)));

    wk_storage *storage = is_usable_in_place(source, array)
                              ? wk_source_share(source, array->offset, bytes)
                              : decode(array, source->data + array->offset, count);
    if (!storage) return NULL;
    wick_tensor *tensor = wk_tensor_view(storage, &layout);
    wk_storage_release(storage);
    return tensor;
}
