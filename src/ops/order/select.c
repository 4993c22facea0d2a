/* Selection from lines in memory, in one of three ways by their length. */
#include "ops/order/select.h"

#include "base/parallel.h"
#include "kernels/line/select.h"
#include "ops/order/sort_keys.h"

#include <string.h>

enum {
    MIN_LANES = 8,           /* fewer short lines are taken in turn */
    SHARED_LENGTH = 1 << 17, /* a longer line is worth sharing among idle threads */
    LONG_LENGTH = 1 << 18,   /* a longer line does not fit in a thread's cache */
};

typedef struct selection {
    wk_rank_rule rule;
    wick_dtype dtype;
    int64_t size; /* of an element */
    const wk_key_kernels *kernels;
    int64_t key_bytes; /* the scratch holds keys, then the kernels' work space */
    uint8_t rank_for_nans[WK_MAX_SELECTED][WK_SELECT_MAX_ROWS + 1];
} selection;

/* Gives the element at `index` as value number `which` of the line in that row. */
WK_INLINE void put(const wk_line *line, int64_t row, int64_t which, int64_t index, int64_t size) {
    memcpy(wk_plane_at(line->values, which, row).data, wk_plane_at(line->input, index, row).data,
           (size_t)size);
    if (line->indices.data) memcpy(wk_plane_at(line->indices, 0, row).data, &index, sizeof index);
}

WK_INLINE void put_lanes(wk_line panel, int64_t which, const uint8_t *positions, int64_t size) {
    panel.input = (wk_plane){panel.input.data, WK_SELECT_LANES * size, size}; /* as constants */
    for (int64_t lane = 0; lane < panel.count; lane++)
        put(&panel, lane, which, positions[lane], size);
}

static void select_side_by_side(const void *context, const wk_line *panel) {
    const selection *s = context;
    char *keys = panel->scratch;
    int64_t nans =
        s->kernels->encode(keys, panel->input.data, panel->length * WK_SELECT_LANES, s->dtype);
    for (int64_t which = 0; which < s->rule.wanted; which++) {
        uint8_t positions[WK_SELECT_LANES];
        if (s->rule.of) {
            s->kernels->select_lanes(positions, keys, (int)panel->length, s->rank_for_nans[which],
                                     nans > 0, keys + s->key_bytes);
        } else {
            s->kernels->mode_lanes(positions, keys, (int)panel->length,
                                   s->rule.skips_nans && nans > 0);
        }
        WK_FOR_SIZE(s->size, put_lanes, *panel, which, positions);
    }
}

static void pick_ranks(const void *context, const wk_line *line) {
    const selection *s = context;
    char *keys = line->scratch;
    int64_t nans = s->kernels->encode(keys, line->input.data, line->length, s->dtype);
    int64_t previous = -1, index = 0;
    for (int64_t which = 0; which < s->rule.wanted; which++) {
        int64_t rank = s->rule.of(s->rule.context, which, line->length, nans);
        if (rank != previous)
            index = s->kernels->select(keys, line->length, rank, keys + s->key_bytes);
        put(line, 0, which, index, s->size);
        previous = rank;
    }
}

static void pick_many_ranks(const void *context, const wk_line *line) {
    const selection *s = context;
    char *keys = line->scratch;
    int64_t nans = s->kernels->encode(keys, line->input.data, line->length, s->dtype);
    const char *sorted = wk_sort_keys(keys, keys + s->key_bytes, line->length, s->size);
    for (int64_t which = 0; which < s->rule.wanted; which++) {
        int64_t rank = s->rule.of(s->rule.context, which, line->length, nans);
        s->kernels->decode(wk_plane_at(line->values, which, 0).data,
                           s->kernels->key_at(sorted, rank), s->dtype);
    }
}

static void pick_mode(const void *context, const wk_line *line) {
    const selection *s = context;
    char *keys = line->scratch;
    int64_t nans = s->kernels->encode(keys, line->input.data, line->length, s->dtype);
    const char *sorted = wk_sort_keys(keys, keys + s->key_bytes, line->length, s->size);
    wk_streak longest = {0};
    wk_find_longest_run(&longest, sorted, 0, line->length - (s->rule.skips_nans ? nans : 0),
                        s->size);
    int64_t key = s->kernels->key_at(sorted, longest.start);

    s->kernels->encode(keys, line->input.data, line->length, s->dtype);
    /* A mapped file may have lost the value meanwhile. */
    put(line, 0, 0, wk_max(s->kernels->find(keys, line->length, key), 0), s->size);
}

static bool select_long(const void *context, const wk_line *line) {
    const selection *s = context;
    return wk_select_long(line, s->dtype, s->rule);
}

static void tabulate_ranks(selection *s, int64_t length) {
    for (int64_t which = 0; s->rule.of && which < s->rule.wanted; which++) {
        for (int64_t nans = 0; nans <= length; nans++)
            s->rank_for_nans[which][nans] =
                (uint8_t)s->rule.of(s->rule.context, which, length, nans);
    }
}

bool wk_select_in_memory(const wk_lines *lines, wk_rank_rule rule) {
    wick_dtype dtype = wk_dtype(lines->values);
    int64_t length = lines->length, size = wk_itemsize(dtype);
    selection s = {rule, dtype, size, wk_select()->of[size]};
    wk_line_loop loop = {.context = &s, dtype, dtype, WK_RESULTS_REDUCED};
    int64_t workers = wk_workers_for(wk_ceil_div(lines->count * length, WK_GRAIN));
    if (length > (lines->count < 4 * workers ? SHARED_LENGTH : LONG_LENGTH)) {
        loop.on_all_threads = select_long;
    } else if (length <= WK_SELECT_MAX_ROWS && lines->count >= MIN_LANES &&
               rule.wanted <= WK_MAX_SELECTED) {
        tabulate_ranks(&s, length);
        loop.side_by_side = select_side_by_side;
        loop.lanes = loop.most = WK_SELECT_LANES;
        s.key_bytes = length * WK_SELECT_LANES * size;
        loop.scratch_bytes = s.key_bytes + wk_select_work_bytes(length * WK_SELECT_LANES);
    } else {
        bool sorts = wk_needs_sorting(rule);
        loop.in_turn = !rule.of ? pick_mode : sorts ? pick_many_ranks : pick_ranks;
        s.key_bytes = wk_round_up(length * size, WK_CACHE_LINE);
        loop.scratch_bytes = s.key_bytes + (sorts ? s.key_bytes : wk_select_work_bytes(length));
    }
    return wk_run_lines(lines, &loop);
}
