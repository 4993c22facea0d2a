/* Brings lines to the sorting kernels, in one of three ways by their length: short ones side by
 * side in the lanes of a vector, middling ones in turn on each thread, and long ones in turn on all
 * threads. Strided lines are moved in groups of neighbours, so that a cache line is fetched once.
 */
#include "ops/order/lines.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "ops/order/line.h"

#include <string.h>

enum {
    MIN_LANES = 8,           /* fewer short lines are taken in turn */
    GROUP_WIDTH = 128,       /* bytes of neighbouring lines that are moved together */
    GROUP_ELEMENTS = 1 << 19 /* the most in such a group */
};

enum { SOURCE, VALUES, INDICES, ARRAYS };

typedef struct batch {
    wk_sorter sorter;
    wick_iter lines; /* over the other dims; the source stands in for a result that is not wanted */
    bool wanted[ARRAYS];
    int64_t step[ARRAYS], width[ARRAYS];
    bool side_by_side;
    int64_t group_size, groups, groups_per_task;
    /* A worker's scratch holds a tile for each strided array, then two areas to work in. */
    char *scratch;
    int64_t tile_bytes[ARRAYS], area_bytes, scratch_bytes;
} batch;

/* Evenly spaced lines, as the rows of planes. */
typedef struct group {
    wk_plane of[ARRAYS];
    int64_t count;
} group;

static group group_at(const batch *b, int64_t number) {
    int64_t per_row = wk_ceil_div(b->lines.size[0], b->group_size);
    int64_t column = number % per_row * b->group_size;
    char *data[WK_ITER_MAX_OPERANDS];
    wk_iter_seek(&b->lines, 1, number / per_row, data);
    group g = {.count = wk_min(b->group_size, b->lines.size[0] - column)};
    for (int a = 0; a < ARRAYS; a++) {
        int64_t pitch = b->lines.operand[a].stride[0];
        if (b->wanted[a]) g.of[a] = (wk_plane){data[a] + column * pitch, b->step[a], pitch};
    }
    return g;
}

static wk_plane row_of(wk_plane plane, int64_t row) {
    return plane.data ? wk_plane_at(plane, 0, row) : plane;
}

static wk_line line_of(const group *g, int64_t row) {
    return (wk_line){row_of(g->of[SOURCE], row), row_of(g->of[VALUES], row),
                     row_of(g->of[INDICES], row)};
}

WK_INLINE void place_lanes(wk_plane to, const char *elements, const uint8_t *places, int64_t length,
                           int64_t lanes, int64_t width) {
    for (int64_t row = 0; row < length; row++) {
        for (int64_t lane = 0; lane < lanes; lane++) {
            int64_t at = row * WK_RANK_LANES + lane;
            memcpy(wk_plane_at(to, places[at], lane).data, elements + at * width, (size_t)width);
        }
    }
}

static void number_lanes(wk_plane to, const uint8_t *places, int64_t length, int64_t lanes) {
    for (int64_t row = 0; row < length; row++, places += WK_RANK_LANES)
        for (int64_t lane = 0; lane < lanes; lane++)
            memcpy(wk_plane_at(to, places[lane], lane).data, &row, sizeof row);
}

static void sort_side_by_side(const wk_sorter *s, const group *g, char *elements, uint8_t *places) {
    int64_t row_bytes = WK_RANK_LANES * s->width;
    if (g->count < WK_RANK_LANES) memset(elements, 0, (size_t)(s->length * row_bytes));
    wk_plane source = g->of[SOURCE], values = g->of[VALUES];
    wk_copy_plane(&s->element_copier, (wk_plane){elements, s->width, row_bytes},
                  (wk_plane){source.data, source.pitch, source.step}, g->count, s->length);
    s->kernels->rank(places, elements, (int)s->length, s->form);
    if (g->of[INDICES].data) number_lanes(g->of[INDICES], places, s->length, g->count);
    if (!values.data) return;
    switch (s->width) {
    case 1: place_lanes(values, elements, places, s->length, g->count, 1); break;
    case 2: place_lanes(values, elements, places, s->length, g->count, 2); break;
    case 4: place_lanes(values, elements, places, s->length, g->count, 4); break;
    default: place_lanes(values, elements, places, s->length, g->count, 8); break;
    }
}

static void sort_in_turn(const wk_sorter *s, const group *g, char *items, char *spare) {
    for (int64_t row = 0; row < g->count; row++) {
        wk_line line = line_of(g, row);
        wk_ties ties = wk_pack_line(s, &line, items, 0, s->length);
        wk_unpack_line(s, &line, s->kernels->sort(items, spare, s->length, s->form), 0, s->length);
        if (!ties.lost_bits) continue;
        wk_tie_places next = wk_find_ties(s, &line);
        wk_restore_bits(s, &line, &next, 0, s->length);
    }
}

/* An odd number of cache lines, so that the rows of a tile use different sets. */
static int64_t tile_pitch(const batch *b, int array) {
    return (wk_ceil_div(b->sorter.length * b->width[array], WK_CACHE_LINE) | 1) * WK_CACHE_LINE;
}

static void sort_group(const batch *b, const group *g, char *scratch) {
    const wk_sorter *s = &b->sorter;
    group near = *g;
    for (int a = 0; a < ARRAYS; scratch += b->tile_bytes[a++])
        if (b->tile_bytes[a]) near.of[a] = (wk_plane){scratch, b->width[a], tile_pitch(b, a)};
    if (b->tile_bytes[SOURCE])
        wk_copy_plane(&s->element_copier, near.of[SOURCE], g->of[SOURCE], s->length, g->count);
    if (b->side_by_side)
        sort_side_by_side(s, &near, scratch, (uint8_t *)scratch + b->area_bytes);
    else
        sort_in_turn(s, &near, scratch, scratch + b->area_bytes);
    if (b->tile_bytes[VALUES])
        wk_copy_plane(&s->element_copier, g->of[VALUES], near.of[VALUES], s->length, g->count);
    if (b->tile_bytes[INDICES])
        wk_copy_plane(&s->index_copier, g->of[INDICES], near.of[INDICES], s->length, g->count);
}

static void run_task(void *context, int64_t task, int worker) {
    const batch *b = context;
    int64_t first = task * b->groups_per_task, end = wk_min(first + b->groups_per_task, b->groups);
    for (int64_t number = first; number < end; number++) {
        group g = group_at(b, number);
        sort_group(b, &g, b->scratch + worker * b->scratch_bytes);
    }
}

static void plan_groups(batch *b) {
    const wk_sorter *s = &b->sorter;
    int64_t longest_ranked = s->width == 8 ? WK_RANK_MAX / 2 : WK_RANK_MAX;
    b->side_by_side = s->length <= longest_ranked && b->lines.size[0] >= MIN_LANES;
    bool strided[ARRAYS], any_strided = false;
    for (int a = 0; a < ARRAYS; a++) {
        strided[a] = b->wanted[a] && b->step[a] != b->width[a] && !(a == SOURCE && b->side_by_side);
        any_strided |= strided[a];
    }
    int64_t size = any_strided ? wk_min(GROUP_WIDTH / s->width, GROUP_ELEMENTS / s->length)
                               : wk_ceil_div(WK_GRAIN, s->length);
    b->group_size = wk_min(b->side_by_side ? WK_RANK_LANES : size, b->lines.size[0]);
    b->groups = b->lines.numel / b->lines.size[0] * wk_ceil_div(b->lines.size[0], b->group_size);
    b->groups_per_task = wk_ceil_div(WK_GRAIN, b->group_size * s->length);

    int64_t per_element = b->side_by_side ? WK_RANK_LANES * s->width : s->item_size;
    b->area_bytes = wk_round_up(s->length * per_element, WK_CACHE_LINE);
    b->scratch_bytes = 2 * b->area_bytes;
    for (int a = 0; a < ARRAYS; a++) {
        b->tile_bytes[a] = strided[a] ? b->group_size * tile_pitch(b, a) : 0;
        b->scratch_bytes += b->tile_bytes[a];
    }
}

static bool sort_groups(batch *b) {
    plan_groups(b);
    int64_t tasks = wk_ceil_div(b->groups, b->groups_per_task);
    int workers = wk_workers_for(tasks);
    size_t bytes = (size_t)(workers * b->scratch_bytes);
    b->scratch = wk_block_alloc(bytes);
    bool ok = b->scratch && wk_parallel_on(workers, tasks, run_task, b);
    wk_block_free(b->scratch, bytes);
    return ok;
}

static bool sort_long_lines(batch *b) {
    b->group_size = 1;
    for (int64_t number = 0; number < b->lines.numel; number++) {
        group g = group_at(b, number);
        wk_line line = line_of(&g, 0);
        if (!wk_sort_long_line(&b->sorter, &line)) return false;
    }
    return true;
}

static void set_arrays(batch *b, const wick_tensor *const *arrays, int dim) {
    int ndim = wk_ndim(arrays[SOURCE]);
    int64_t size[WICK_MAX_DIMS] = {0}, step[WICK_MAX_DIMS] = {0};
    for (int d = 0; d < ndim; d++) size[d] = d == dim ? 1 : wk_size(arrays[SOURCE], d);
    wk_iter_init_sizes(&b->lines, size, ndim);
    for (int a = 0; a < ARRAYS; a++) {
        const wick_tensor *array = arrays[a] ? arrays[a] : arrays[SOURCE];
        for (int d = 0; d < ndim; d++) step[d] = wk_step(array, d);
        b->wanted[a] = arrays[a] != NULL;
        b->width[a] = wk_itemsize(wk_dtype(array));
        b->step[a] = b->sorter.length > 1 ? step[dim] : b->width[a];
        wk_iter_add_strided(&b->lines, wk_data(array), wk_dtype(array), step);
    }
    wk_iter_arrange(&b->lines);
}

bool wk_sort_lines(wick_tensor *values, wick_tensor *indices, const wick_tensor *source, int dim,
                   bool descending) {
    if (wk_count(source) == 0) return true;
    wick_dtype dtype = wk_dtype(source);
    wk_item_form form = {dtype, indices != NULL, descending};
    batch b = {{.form = form,
                .length = wk_ndim(source) ? wk_size(source, dim) : 1,
                .width = wk_itemsize(dtype),
                .item_size = wk_item_size(form),
                .kernels = wk_radix(),
                .element_copier = wk_copier_for(dtype, dtype, dtype),
                .index_copier = wk_copier_for(WICK_INT64, WICK_INT64, WICK_INT64)}};
    set_arrays(&b, (const wick_tensor *[]){source, values, indices}, dim);
    return b.sorter.length > WK_LOCAL_LENGTH ? sort_long_lines(&b) : sort_groups(&b);
}
