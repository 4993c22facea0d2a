/* Selection from one long array, after Floyd and Rivest.
 *
 * A sample gives two keys that almost surely lie on either side of the wanted one. One pass on all
 * threads counts the keys outside them and keeps the few between, and the search goes on among
 * those. Should the sample mislead, each further pass rules out two thirds of the range of keys,
 * so no data takes more than 42. */
#include "ops/order/select.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "kernels/line/select.h"
#include "ops/order/sort_keys.h"

#include <math.h>
#include <string.h>

enum {
    SHORT = 1 << 15, /* so many keys are selected from directly; also the largest sample */
    TASK_BYTES = 1 << 18,
    TILE_BYTES = WK_SIFT_MAX * WK_MAX_ITEMSIZE,
};

typedef struct array {
    const char *data;
    int64_t count;
    wick_dtype dtype;
} array;

/* What does not change as the search narrows. */
typedef struct searcher {
    const wk_key_kernels *kernels;
    int64_t size; /* of an element */
    int workers;
    char *keys; /* SHORT of them, or a tile for each worker */
    char *work; /* for `select`, or for the elements of a sample */
} searcher;

/* A pass over an array. */
typedef struct pass {
    const searcher *searcher;
    array array;
    int64_t low, high;
    char *kept; /* the keys between the bounds, in no order, if there is room for them all */
    int64_t room;
    atomic_llong nans, below_low, up_to_low, between, up_to_high;
    atomic_llong first; /* the position of `low` */
} pass;

static int64_t task_length(const searcher *s) { return TASK_BYTES / s->size; }

static bool run_pass(pass *p, wk_task_fn *task) {
    int64_t tasks = wk_ceil_div(p->array.count, task_length(p->searcher));
    return wk_parallel_on((int)wk_min(p->searcher->workers, tasks), tasks, task, p);
}

static void sift_task(void *context, int64_t task, int worker) {
    pass *p = context;
    const searcher *s = p->searcher;
    char *keys = s->keys + (int64_t)worker * TILE_BYTES;
    int64_t nans = 0, below_low = 0, up_to_low = 0, up_to_high = 0;
    int64_t end = wk_min((task + 1) * task_length(s), p->array.count);
    for (int64_t at = task * task_length(s); at < end; at += WK_SIFT_MAX) {
        int64_t count = wk_min(end - at, WK_SIFT_MAX);
        nans += s->kernels->encode(keys, p->array.data + at * s->size, count, p->array.dtype);
        wk_tally tally = s->kernels->tally(keys, count, p->low, p->high);
        below_low += tally.below_low;
        up_to_low += tally.up_to_low;
        up_to_high += tally.up_to_high;

        int64_t between = tally.below_high - tally.up_to_low;
        if (between <= 0) continue;
        int64_t slot = atomic_fetch_add(&p->between, between);
        if (slot + between <= p->room)
            s->kernels->sift(p->kept + slot * s->size, keys, count, p->low, p->high);
    }
    p->nans += nans;
    p->below_low += below_low;
    p->up_to_low += up_to_low;
    p->up_to_high += up_to_high;
}

static void find_task(void *context, int64_t task, int worker) {
    pass *p = context;
    const searcher *s = p->searcher;
    char *keys = s->keys + (int64_t)worker * TILE_BYTES;
    int64_t end = wk_min((task + 1) * task_length(s), p->array.count);
    for (int64_t at = task * task_length(s); at < end && at < p->first; at += WK_SIFT_MAX) {
        int64_t count = wk_min(end - at, WK_SIFT_MAX);
        s->kernels->encode(keys, p->array.data + at * s->size, count, p->array.dtype);
        int64_t found = s->kernels->find(keys, count, p->low);
        if (found < 0) continue;
        long long first = p->first;
        while (at + found < first && !atomic_compare_exchange_weak(&p->first, &first, at + found))
            continue;
    }
}

/* Among the first `count` of the searcher's keys. */
static int64_t key_of_rank(const searcher *s, int64_t count, int64_t rank) {
    return s->kernels->key_at(s->keys, s->kernels->select(s->keys, count, rank, s->work));
}

/* Takes one element from each of `count` equal stretches, at uneven places so that no period in
 * the data can line up with them. */
WK_INLINE void take_sample(char *sample, int64_t count, array a, int64_t size) {
    int64_t stretch = a.count / count, longer = a.count % count;
    uint32_t random = 0;
    for (int64_t i = 0; i < count; i++) {
        random = random * 1664525 + 1013904223;
        int64_t within = (random >> 16) * stretch >> 16;
        int64_t at = i * stretch + wk_min(i, longer) + within;
        memcpy(sample + i * size, a.data + at * size, (size_t)size);
    }
}

static int64_t largest_key(const searcher *s) { return INT64_MAX >> (64 - 8 * s->size); }

/* One of the ranks of a rule. */
typedef struct target {
    wk_rank_rule rule;
    int64_t which;
} target;

static int64_t rank_of(target t, int64_t count, int64_t nans) {
    return t.rule.of(t.rule.context, t.which, count, nans);
}

/* Sets bounds four standard deviations to either side of where a sample puts the rank. The sample
 * also stands in for the number of NaNs, on which the rank depends. */
static void bracket(pass *p, target t) {
    const searcher *s = p->searcher;
    double total = (double)p->array.count;
    int64_t count = wk_min((int64_t)cbrt(total * total), SHORT);
    WK_FOR_SIZE(s->size, take_sample, s->work, count, p->array);
    int64_t nans = s->kernels->encode(s->keys, s->work, count, p->array.dtype);
    int64_t rank = rank_of(t, p->array.count,
                           wk_min((int64_t)((double)nans / (double)count * total), p->array.count));

    int64_t centre = (int64_t)((double)rank / total * (double)count);
    int64_t margin = (int64_t)(2 * sqrt((double)count));
    p->low = centre < margin || nans == count ? -largest_key(s) - 1
                                              : key_of_rank(s, count, centre - margin);
    p->high = centre + margin >= count ? largest_key(s) : key_of_rank(s, count, centre + margin);
    p->room = 3 * margin * (p->array.count / count); /* half as much again as expected */
}

static int64_t given_rank(const void *rank, int64_t which, int64_t count, int64_t nans) {
    (void)which, (void)count, (void)nans;
    return *(const int64_t *)rank;
}

static bool find_key(const searcher *s, array a, target t, int64_t *key);

/* Keys are their own keys when read as signed integers. */
static bool find_among_kept(const pass *p, int64_t rank, int64_t *key) {
    static const wick_dtype integers[] = {
        [1] = WICK_INT8, [2] = WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64};
    array kept = {p->kept, p->between, integers[p->searcher->size]};
    return find_key(p->searcher, kept, (target){{given_rank, &rank, 1}, 0}, key);
}

/* Makes passes until the key is a bound or is among those kept. */
static bool close_in(pass *p, target t, int64_t *key) {
    int64_t most = largest_key(p->searcher), least = -most - 1; /* that the key can be */
    for (;;) {
        p->nans = p->below_low = p->up_to_low = p->between = p->up_to_high = 0;
        if (!run_pass(p, sift_task)) return false;

        int64_t rank = rank_of(t, p->array.count, p->nans);
        if (rank >= p->array.count - p->nans) {
            least = most = largest_key(p->searcher);
        } else if (rank < p->below_low) {
            most = p->low - 1;
        } else if (rank < p->up_to_low) {
            least = most = p->low;
        } else if (rank < p->up_to_low + p->between) {
            if (p->between <= p->room) return find_among_kept(p, rank - p->up_to_low, key);
            least = p->low + 1;
            most = p->high - 1;
        } else if (rank < p->up_to_high) {
            least = most = p->high;
        } else {
            least = p->high + 1;
        }
        *key = least;
        if (least >= most) return true;
        int64_t third = (int64_t)(((uint64_t)most - (uint64_t)least) / 3);
        p->low = least + third;
        p->high = most - third;
    }
}

static bool find_key(const searcher *s, array a, target t, int64_t *key) {
    if (a.count <= SHORT) {
        int64_t nans = s->kernels->encode(s->keys, a.data, a.count, a.dtype);
        *key = key_of_rank(s, a.count, rank_of(t, a.count, nans));
        return true;
    }
    pass p = {.searcher = s, .array = a};
    bracket(&p, t);
    size_t bytes = (size_t)(p.room * s->size);
    p.kept = wk_block_alloc(bytes);
    bool ok = p.kept && close_in(&p, t, key);
    wk_block_free(p.kept, bytes);
    return ok;
}

/* The first element that has a key. */
static bool find_element(const searcher *s, array a, int64_t key, void *value, int64_t *index) {
    pass p = {.searcher = s, .array = a, .low = key, .first = a.count};
    s->kernels->decode(value, p.low, a.dtype);
    bool ambiguous = wk_is_floating(a.dtype) && (p.low == 0 || p.low == largest_key(s));
    if (!index && !ambiguous) return true;

    if (!run_pass(&p, find_task)) return false;
    int64_t first = wk_min(p.first, a.count - 1); /* a mapped file may have changed meanwhile */
    memcpy(value, a.data + first * s->size, (size_t)s->size);
    if (index) *index = first;
    return true;
}

static bool select_each(const searcher *s, array a, wk_rank_rule rule, wk_plane values,
                        int64_t *index) {
    for (target t = {rule, 0}; t.which < rule.wanted; t.which++) {
        int64_t key;
        if (!find_key(s, a, t, &key) ||
            !find_element(s, a, key, values.data + t.which * values.step, index))
            return false;
    }
    return true;
}

/* By sorting, for the most frequent value or for many ranks. */

static void encode_range(void *context, int64_t at, int64_t end) {
    pass *p = context;
    const searcher *s = p->searcher;
    p->nans += s->kernels->encode(p->kept + at * s->size, p->array.data + at * s->size, end - at,
                                  p->array.dtype);
}

/* Among the first `count` sorted keys. */
static bool find_mode(const searcher *s, array a, const char *sorted, int64_t count, void *value,
                      int64_t *index) {
    wk_streak longest = {0};
    for (int64_t at = 0; at < count; at += task_length(s)) {
        if (!wk_checkpoint(at, count)) return false;
        wk_find_longest_run(&longest, sorted, at, wk_min(at + task_length(s), count), s->size);
    }
    return find_element(s, a, s->kernels->key_at(sorted, longest.start), value, index);
}

static bool select_sorted(const searcher *s, array a, wk_rank_rule rule, wk_plane values,
                          int64_t *index) {
    size_t bytes = (size_t)(a.count * s->size);
    pass p = {.searcher = s, .array = a, .kept = wk_block_alloc(2 * bytes)};
    const char *sorted = p.kept && wk_parallel_for(a.count, task_length(s), encode_range, &p)
                             ? wk_sort_long(p.kept, p.kept + bytes, a.count, s->size)
                             : NULL;
    for (target t = {rule, 0}; sorted && rule.of && t.which < rule.wanted; t.which++) {
        int64_t key = s->kernels->key_at(sorted, rank_of(t, a.count, p.nans));
        s->kernels->decode(values.data + t.which * values.step, key, a.dtype);
    }
    int64_t present = a.count - (rule.skips_nans ? p.nans : 0);
    bool ok = sorted && (rule.of || find_mode(s, a, sorted, present, values.data, index));
    wk_block_free(p.kept, 2 * bytes);
    return ok;
}

bool wk_select_long(const wk_line *line, wick_dtype dtype, wk_rank_rule rule) {
    searcher s = {.size = wk_itemsize(dtype)};
    s.kernels = wk_select()->of[s.size];
    s.workers = wk_workers_for(wk_ceil_div(line->length, task_length(&s)));

    int64_t key_bytes = wk_max(SHORT * s.size, (int64_t)s.workers * TILE_BYTES);
    size_t bytes = (size_t)(key_bytes + wk_max(SHORT * s.size, wk_select_work_bytes(SHORT)));
    s.keys = wk_block_alloc(bytes);
    if (!s.keys) return false;
    s.work = s.keys + key_bytes;
    array a = {line->input.data, line->length, dtype};
    int64_t *index = (int64_t *)line->indices.data;
    bool ok = wk_needs_sorting(rule) ? select_sorted(&s, a, rule, line->values, index)
                                     : select_each(&s, a, rule, line->values, index);
    wk_block_free(s.keys, bytes);
    return ok;
}
