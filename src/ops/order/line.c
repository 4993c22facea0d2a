/* Between the elements of a line, which may be strided, and the items that are sorted. */
#include "ops/order/line.h"

#include <string.h>

wk_ties wk_pack_line(const wk_sorter *s, const wk_line *line, char *items, int64_t first,
                     int64_t count) {
    _Alignas(WK_CACHE_LINE) char tile[WK_PACK_MAX * WK_MAX_ITEMSIZE];
    wk_ties all = {0};
    for (int64_t done = 0; done < count; done += WK_PACK_MAX) {
        int64_t length = wk_min(count - done, WK_PACK_MAX);
        wk_plane from = wk_plane_at(line->source, first + done, 0);
        if (from.step != s->width) {
            wk_copy_plane(&s->element_copier, (wk_plane){tile, s->width, 0}, from, length, 1);
            from.data = tile;
        }
        wk_ties ties =
            s->kernels->pack(items + done * s->item_size, from.data, length, first + done, s->form);
        all.any |= ties.any;
        all.lost_bits |= ties.lost_bits && line->values.data;
    }
    return all;
}

/* Where to write a stretch of a result: in place if it is contiguous. */
static char *landing(wk_plane result, int64_t first, int64_t width, char *tile) {
    if (!result.data) return NULL;
    return result.step == width ? result.data + first * width : tile;
}

void wk_unpack_line(const wk_sorter *s, const wk_line *line, const char *items, int64_t first,
                    int64_t count) {
    _Alignas(WK_CACHE_LINE) char value_tile[WK_PACK_MAX * WK_MAX_ITEMSIZE];
    _Alignas(WK_CACHE_LINE) char index_tile[WK_PACK_MAX * sizeof(int64_t)];
    for (int64_t done = 0; done < count; done += WK_PACK_MAX) {
        int64_t at = first + done, length = wk_min(count - done, WK_PACK_MAX);
        char *values = landing(line->values, at, s->width, value_tile);
        char *indices = landing(line->indices, at, sizeof(int64_t), index_tile);
        s->kernels->unpack(values, (int64_t *)indices, items + done * s->item_size, length,
                           s->form);
        if (values == value_tile)
            wk_copy_plane(&s->element_copier, wk_plane_at(line->values, at, 0),
                          (wk_plane){values, s->width, 0}, length, 1);
        if (indices == index_tile)
            wk_copy_plane(&s->index_copier, wk_plane_at(line->indices, at, 0),
                          (wk_plane){indices, sizeof(int64_t), 0}, length, 1);
    }
}

/* Floats are looked at with their bits at the top of 64. */
WK_INLINE uint64_t bits_at(wk_plane row, int64_t i, int64_t width) {
    const char *at = row.data + i * row.step;
    switch (width) {
    case 2: return (uint64_t) * (const uint16_t *)at << 48;
    case 4: return (uint64_t) * (const uint32_t *)at << 32;
    default: return *(const uint64_t *)at;
    }
}

/* Less its sign bit. */
static uint64_t infinity_of(wick_dtype dtype) {
    int exponent_bits = dtype == WICK_FLOAT16 ? 5 : dtype == WICK_FLOAT64 ? 11 : 8;
    return UINT64_MAX << (64 - exponent_bits);
}

typedef enum float_class { NEGATIVE, ZERO, POSITIVE, NOT_A_NUMBER } float_class;

static float_class class_of(uint64_t bits, uint64_t infinity) {
    if (bits << 1 > infinity) return NOT_A_NUMBER;
    if (bits << 1 == 0) return ZERO;
    return bits >> 63 ? NEGATIVE : POSITIVE;
}

static int64_t start_of_class(const wk_sorter *s, wk_plane sorted, float_class wanted) {
    int64_t low = 0, high = s->length;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        float_class found = class_of(bits_at(sorted, middle, s->width), infinity_of(s->form.dtype));
        if (s->form.descending ? found > wanted : found < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

wk_tie_places wk_find_ties(const wk_sorter *s, const wk_line *line) {
    return (wk_tie_places){start_of_class(s, line->values, ZERO),
                           start_of_class(s, line->values, NOT_A_NUMBER)};
}

WK_INLINE void restore(const wk_sorter *s, wk_line line, wk_tie_places *next, int64_t first,
                       int64_t count, int64_t width) {
    uint64_t infinity = infinity_of(s->form.dtype);
    for (int64_t i = first; i < first + count; i++) {
        uint64_t magnitude = bits_at(line.source, i, width) << 1;
        if (magnitude != 0 && magnitude <= infinity) continue;
        int64_t place = magnitude ? next->nan++ : next->zero++;
        if (place < s->length) /* a mapped source may have changed */
            memcpy(wk_plane_at(line.values, place, 0).data, wk_plane_at(line.source, i, 0).data,
                   (size_t)width);
    }
}

void wk_restore_bits(const wk_sorter *s, const wk_line *line, wk_tie_places *next, int64_t first,
                     int64_t count) {
    switch (s->width) {
    case 2: restore(s, *line, next, first, count, 2); break;
    case 4: restore(s, *line, next, first, count, 4); break;
    default: restore(s, *line, next, first, count, 8); break;
    }
}
