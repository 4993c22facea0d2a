/* Short lines are ranked side by side in the lanes of a vector. Others are packed into items, which
 * a radix sort puts in order. */
#include "ops/order/sort.h"

#include "ops/order/sort_keys.h"

#include <string.h>

enum {
    MIN_LANES = 8,     /* fewer short lines are taken in turn */
    BUNDLE_WIDTH = 128 /* bytes of strided neighbours; each also needs room for its results */
};

wk_ties wk_pack_line(const wk_sorter *s, const wk_line *line, char *items, int64_t first,
                     int64_t count) {
    wk_ties all = {0};
    for (int64_t done = 0; done < count; done += WK_PACK_MAX) {
        int64_t at = first + done;
        wk_ties ties =
            s->kernels->pack(items + done * s->item_size, line->input.data + at * s->width,
                             wk_min(count - done, WK_PACK_MAX), at, s->form);
        all.any |= ties.any;
        all.lost_bits |= ties.lost_bits && line->values.data;
    }
    return all;
}

void wk_unpack_line(const wk_sorter *s, const wk_line *line, const char *items, int64_t first,
                    int64_t count) {
    char *values = line->values.data ? line->values.data + first * s->width : NULL;
    int64_t *indices = line->indices.data ? (int64_t *)line->indices.data + first : NULL;
    s->kernels->unpack(values, indices, items, count, s->form);
}

/* Floats are looked at with their bits at the top of 64. */
WK_INLINE uint64_t bits_at(const char *floats, int64_t i, int64_t width) {
    return (uint64_t)wk_key_at(floats, i, width) << (64 - 8 * width);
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

static int64_t start_of_class(const wk_sorter *s, const char *sorted, float_class wanted) {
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
    return (wk_tie_places){start_of_class(s, line->values.data, ZERO),
                           start_of_class(s, line->values.data, NOT_A_NUMBER)};
}

WK_INLINE void restore(const wk_sorter *s, wk_line line, wk_tie_places *next, int64_t first,
                       int64_t count, int64_t width) {
    uint64_t infinity = infinity_of(s->form.dtype);
    for (int64_t i = first; i < first + count; i++) {
        uint64_t magnitude = bits_at(line.input.data, i, width) << 1;
        if (magnitude != 0 && magnitude <= infinity) continue;
        int64_t place = magnitude ? next->nan++ : next->zero++;
        if (place < s->length) /* a mapped source may have changed */
            memcpy(line.values.data + place * width, line.input.data + i * width, (size_t)width);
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

/* The scratch has room for the items twice. */
static void sort_in_turn(const void *context, const wk_line *line) {
    const wk_sorter *s = context;
    char *items = line->scratch, *spare = items + s->length * s->item_size;
    wk_ties ties = wk_pack_line(s, line, items, 0, s->length);
    wk_unpack_line(s, line, s->kernels->sort(items, spare, s->length, s->form), 0, s->length);
    if (!ties.lost_bits) return;
    wk_tie_places next = wk_find_ties(s, line);
    wk_restore_bits(s, line, &next, 0, s->length);
}

WK_INLINE void place_lanes(wk_line panel, const uint8_t *places, int64_t width) {
    for (int64_t row = 0; row < panel.length; row++) {
        for (int64_t lane = 0; lane < panel.count; lane++) {
            int64_t at = row * WK_RANK_LANES + lane;
            memcpy(wk_plane_at(panel.values, places[at], lane).data, panel.input.data + at * width,
                   (size_t)width);
        }
    }
}

static void number_lanes(wk_plane to, const uint8_t *places, int64_t length, int64_t lanes) {
    for (int64_t row = 0; row < length; row++, places += WK_RANK_LANES)
        for (int64_t lane = 0; lane < lanes; lane++)
            memcpy(wk_plane_at(to, places[lane], lane).data, &row, sizeof row);
}

static void sort_side_by_side(const void *context, const wk_line *panel) {
    const wk_sorter *s = context;
    _Alignas(WK_CACHE_LINE) uint8_t places[WK_RANK_MAX * WK_RANK_LANES];
    s->kernels->rank(places, panel->input.data, (int)s->length, s->form);
    if (panel->indices.data) number_lanes(panel->indices, places, s->length, panel->count);
    if (!panel->values.data) return;
    WK_FOR_SIZE(s->width, place_lanes, *panel, places);
}

bool wk_sort_lines(const wk_lines *lines, bool descending) {
    wick_dtype dtype = wk_dtype(lines->input);
    wk_item_form form = {dtype, lines->indices != NULL, descending};
    wk_sorter s = {form, lines->length, wk_itemsize(dtype), wk_item_size(form), wk_radix()};
    wk_line_loop loop = {.context = &s, dtype, dtype, WK_RESULTS_CONTIGUOUS};
    int64_t longest_ranked = s.width == 8 ? WK_RANK_MAX / 2 : WK_RANK_MAX;
    if (s.length > WK_LOCAL_LENGTH) {
        loop.on_all_threads = wk_sort_long_line;
    } else if (s.length <= longest_ranked && lines->count >= MIN_LANES) {
        loop.side_by_side = sort_side_by_side;
        loop.lanes = loop.most = WK_RANK_LANES;
    } else {
        loop.in_turn = sort_in_turn;
        loop.scratch_bytes = 2 * s.length * s.item_size;
        loop.most = BUNDLE_WIDTH / s.width;
    }
    return wk_run_lines(lines, &loop);
}
