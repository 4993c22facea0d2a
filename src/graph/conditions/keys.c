/* Whole keys in a short range index a table. Any others are hashed. */
#include "graph/conditions/keys.h"

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plan/pass.h"
#include "tensor/list.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wick/ops.h>
#include <wick/runtime.h>

enum { BYTES_PER_HASHED_KEY = 96 }; /* its slot in a map that has just grown, and sorting it */

struct wk_key_index {
    atomic_long references;
    bool is_floating;
    atomic_bool has_missing, has_fractions;
    int64_t count;
    int64_t low, span;
    _Atomic int32_t *table; /* the number of each key from `low`, or -1 */
    wk_map map;             /* if there is no table */
    size_t reserved;
};

typedef union key {
    int64_t integer;
    double real;
} key;

wk_key_index *wk_key_index_retain(wk_key_index *index) {
    index->references++;
    return index;
}

static void drop_table(wk_key_index *index) {
    wk_block_free((void *)index->table, (size_t)index->span * sizeof *index->table);
    index->table = NULL;
}

void wk_key_index_release(wk_key_index *index) {
    if (!index || !wk_drop_reference(&index->references)) return;
    drop_table(index);
    free(index->map.slots);
    wk_budget_release(index->reserved);
    free(index);
}

int64_t wk_key_count(const wk_key_index *index) { return index->count; }
bool wk_has_missing_keys(const wk_key_index *index) { return index->has_missing; }

bool wk_blame_groups(int64_t count) {
    return wk_blame_memory(wk_phrase_of("%" PRId64 " groups are too many", count));
}

bool wk_key_reader_open(wk_key_reader *reader, const wk_key_index *index, const wick_tensor *keys,
                        int workers) {
    reader->index = index;
    reader->copier = wk_copier_for(wk_dtype(keys), wk_dtype(keys),
                                   index->is_floating ? WICK_FLOAT64 : WICK_INT64);
    reader->step = wk_step(keys, 0);
    return wk_reader_open(&reader->reader, keys, wk_count(keys), workers);
}

static const key *read_keys(const wk_key_reader *reader, int worker, int64_t first, int64_t count,
                            key *room) {
    wk_plane from = {reader->reader.data + first * reader->step, reader->step};
    return (const key *)wk_read_tile(&reader->reader, worker, &reader->copier, from, count, 1,
                                     (char *)room);
}

/* At least `span` for a key that the table lacks, as one of a file that has changed may be. */
WK_INLINE uint64_t place_of(bool is_floating, int64_t low, key k) {
    if (is_floating && !(fabs(k.real) <= 0x1p53)) return UINT64_MAX;
    return (uint64_t)(is_floating ? (int64_t)k.real : k.integer) - (uint64_t)low;
}

/* Integers in the order of the keys, in which -0 is 0. */
static int64_t word_of(const wk_key_index *index, key k) {
    return index->is_floating && k.integer < 0 ? -(k.integer & INT64_MAX) : k.integer;
}

/* Where every key of the range is there, its place is its number. */
WK_INLINE void look_up(const wk_key_index *index, bool is_floating, bool is_full, const key *keys,
                       int64_t count, int32_t *groups) {
    const int32_t *table = (const int32_t *)index->table;
    const int64_t low = index->low;
    const uint64_t span = (uint64_t)index->span;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) {
        uint64_t place = place_of(is_floating, low, keys[i]);
        groups[i] = place >= span ? -1 : is_full ? (int32_t)place : table[place];
    }
}

void wk_read_groups(const wk_key_reader *reader, int worker, int64_t first, int64_t count,
                    int32_t *groups) {
    const wk_key_index *index = reader->index;
    _Alignas(WK_CACHE_LINE) key room[WK_KEYS_AT_ONCE];
    const key *keys = read_keys(reader, worker, first, count, room);
    if (index->table && index->is_floating)
        look_up(index, true, false, keys, count, groups);
    else if (index->table && index->count == index->span)
        look_up(index, false, true, keys, count, groups);
    else if (index->table)
        look_up(index, false, false, keys, count, groups);
    for (int64_t i = 0; !index->table && i < count; i++) {
        int64_t word = word_of(index, keys[i]);
        const wk_map_value *found = wk_map_find(&index->map, &word, sizeof word);
        groups[i] = found ? (int32_t)found->number : -1;
    }
}

wick_tensor *wk_number_keys(const wk_key_index *index, const wick_tensor *keys, int64_t missing) {
    int64_t count = wk_count(keys);
    wk_key_reader reader;
    bool ok = wk_key_reader_open(&reader, index, keys, 1);
    wick_tensor *groups = ok ? wk_tensor_empty(WICK_INT32, &count, 1) : NULL;
    for (int64_t first = 0; groups && first < count; first += WK_KEYS_AT_ONCE) {
        int32_t *numbers = (int32_t *)wk_data(groups) + first;
        int64_t length = wk_min(WK_KEYS_AT_ONCE, count - first);
        wk_read_groups(&reader, 0, first, length, numbers);
        for (int64_t i = 0; i < length; i++)
            numbers[i] = numbers[i] < 0 ? (int32_t)missing : numbers[i];
    }
    return wk_keep_if(groups, wk_reader_close(&reader.reader));
}

/* ---- Finding the keys ---- */

typedef struct survey {
    wk_pass pass;
    wk_key_index *index;
    wk_key_reader reader;
    int64_t length; /* of the piece in hand */
    int64_t unseen; /* all places of the table before this are marked */
    int64_t *words; /* of the hashed keys */
} survey;

/* Most keys are marked already, and threads that only read a line of the table can share it. */
static void mark_task(void *context, int64_t task, int worker) {
    const survey *s = context;
    wk_key_index *index = s->index;
    _Alignas(WK_CACHE_LINE) key room[WK_KEYS_AT_ONCE];
    int64_t end = wk_min((task + 1) * WK_GRAIN, s->length);
    for (int64_t first = task * WK_GRAIN; first < end; first += WK_KEYS_AT_ONCE) {
        int64_t count = wk_min(WK_KEYS_AT_ONCE, end - first);
        const key *keys = read_keys(&s->reader, worker, first, count, room);
        for (int64_t i = 0; i < count; i++) {
            uint64_t place = place_of(index->is_floating, index->low, keys[i]);
            if (place >= (uint64_t)index->span)
                index->has_missing = true;
            else if (index->is_floating && keys[i].real != (double)(int64_t)keys[i].real)
                index->has_fractions = true;
            else if (atomic_load_explicit(&index->table[place], memory_order_relaxed) < 0)
                atomic_store_explicit(&index->table[place], 0, memory_order_relaxed);
        }
    }
}

static bool hash_key(survey *s, key k) {
    wk_key_index *index = s->index;
    if (index->is_floating && isnan(k.real)) {
        index->has_missing = true;
        return true;
    }
    int64_t word = word_of(index, k);
    if (wk_map_find(&index->map, &word, sizeof word)) return true;
    if (index->count == INT32_MAX)
        return wk_fail(WICK_ERROR_OVERFLOW, "there can be at most %d groups", INT32_MAX);
    if (!wk_budget_reserve(BYTES_PER_HASHED_KEY)) return wk_blame_groups(index->count + 1);
    index->reserved += BYTES_PER_HASHED_KEY;
    if (!wk_make_room((void *)&s->words, index->count, sizeof word) ||
        !wk_map_add(&index->map, &word, sizeof word))
        return false;
    s->words[index->count++] = word;
    return true;
}

static bool hash_piece(survey *s) {
    _Alignas(WK_CACHE_LINE) key room[WK_KEYS_AT_ONCE];
    for (int64_t first = 0; first < s->length; first += WK_KEYS_AT_ONCE) {
        int64_t count = wk_min(WK_KEYS_AT_ONCE, s->length - first);
        const key *keys = read_keys(&s->reader, 0, first, count, room);
        for (int64_t i = 0; i < count; i++) {
            if (!hash_key(s, keys[i])) return false;
        }
    }
    return wk_checkpoint(0, 0);
}

static bool survey_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)rows, (void)state;
    survey *s = (survey *)pass;
    const wk_key_index *index = s->index;
    while (index->table && s->unseen < index->span && index->table[s->unseen] == 0) s->unseen++;
    if (index->table && (index->is_floating ? index->has_fractions : s->unseen == index->span))
        return true;
    s->length = wk_count(*windows);
    int64_t tasks = wk_ceil_div(s->length, WK_GRAIN);
    int workers = wk_workers_for(tasks);
    bool ok = wk_key_reader_open(&s->reader, index, *windows, workers) &&
              (index->table ? wk_parallel_on(workers, tasks, mark_task, s) : hash_piece(s));
    return wk_reader_close(&s->reader.reader) && ok;
}

static bool run_survey(survey *s, const wick_tensor *keys) {
    wk_cut_tensor input = {keys, 0};
    s->pass = (wk_pass){.visit = survey_piece, .alone = true};
    return wk_plan_blocks(&s->pass, &input, 1, WK_BLOCK) && wk_run_pass(&s->pass, NULL);
}

/* Gives the index a table, if the keys' range is no longer than they are, or than is cheap. */
static bool make_table(wk_key_index *index, wick_tensor *keys) {
    wick_dtype dtype = index->is_floating ? WICK_FLOAT64 : WICK_INT64;
    wick_list *range = wick_aminmax(keys, WICK_OPTS(wick_aminmax_opts, .skipna = WICK_BOOL(true)));
    key low, high;
    bool ok = range && wick_to_data(range->items[0], dtype, &low, sizeof low) == WICK_OK &&
              wick_to_data(range->items[1], dtype, &high, sizeof high) == WICK_OK;
    wick_list_free(range);
    if (!ok || (index->is_floating && !(fabs(low.real) <= 0x1p53 && fabs(high.real) <= 0x1p53)))
        return ok;
    index->low = index->is_floating ? (int64_t)low.real : low.integer;
    uint64_t last = place_of(index->is_floating, index->low, high);
    if (last >= (uint64_t)wk_min(wk_max(2 * wk_count(keys), WK_GRAIN), INT32_MAX) ||
        last * sizeof *index->table > wick_memory_budget() / 4)
        return true;
    index->span = (int64_t)last + 1;
    size_t bytes = (size_t)index->span * sizeof *index->table;
    index->table = wk_block_alloc(bytes);
    return index->table && memset((void *)index->table, -1, bytes);
}

static bool number_hashed_keys(wk_key_index *index, int64_t *words) {
    wick_tensor *found = wick_wrap(words, WICK_INT64, WICK_INT(index->count), NULL);
    wick_tensor *sorted = wick_msort(found, NULL);
    const int64_t *word = wick_data(sorted);
    for (int64_t i = 0; word && i < index->count; i++)
        wk_map_find(&index->map, &word[i], sizeof *word)->number = i;
    wick_release(sorted);
    wick_release(found);
    return word;
}

static bool find_keys(wk_key_index *index, wick_tensor *keys) {
    survey s = {.index = index};
    if (!make_table(index, keys) || (index->table && !run_survey(&s, keys))) return false;
    if (index->has_fractions) drop_table(index);
    int32_t *table = (int32_t *)index->table;
    for (int64_t place = 0; table && place < index->span; place++) {
        if (table[place] == 0) table[place] = (int32_t)index->count++;
    }
    bool ok = table || (run_survey(&s, keys) && number_hashed_keys(index, s.words));
    free(s.words);
    return ok;
}

wk_key_index *wk_index_keys(wick_tensor *keys) {
    wk_key_index *index = wk_calloc(1, sizeof *index);
    if (!index) return NULL;
    atomic_init(&index->references, 1);
    index->is_floating = wk_is_floating(wk_dtype(keys));
    if (wk_count(keys) == 0 || find_keys(index, keys)) return index;
    wk_key_index_release(index);
    return NULL;
}
