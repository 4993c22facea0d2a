/* Selection from data that cannot be gathered, by its keys' digits from the highest down.
 *
 * A pass counts the next digit of the keys that begin as a wanted one is known to. Digits are as
 * wide as the tables may be, up to 16 bits, so one float32 takes two passes. Later passes also sum
 * each digit's keys, which gives away a key that is alone. Counts are exact, so threads and ranks
 * add theirs in any order. Where there are too many slices for tables, they are gathered a block at
 * a time. */
#include "ops/order/select.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "graph/fusion.h"
#include "kernels/line/select.h"
#include "kernels/move/move.h"
#include "ops/order/sort_keys.h"
#include "plan/pass.h"
#include "plan/reader.h"
#include "plan/schedule.h"
#include "plan/team.h"
#include "plan/window.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

enum { MOST_BITS = 16, LEAST_BITS = 4, LARGEST_TABLE = 16 << 20, TILE = 1024 };
enum { INPUT, SLICE, PLACE }; /* operands, of which the last two count and have no memory */

typedef enum stage { FIRST_DIGIT, LATER_DIGIT, FIRST_PLACE } stage;

/* Keys here are unsigned, and start at the top of a word. */
typedef struct target {
    uint64_t key; /* as far as it is known */
    int64_t rank; /* among the keys that begin so; -1 once it is known */
} target;

typedef struct search {
    wk_pass pass;
    const wick_tensor *input;
    wick_dtype dtype;
    const wk_key_kernels *kernels;
    wk_copier copier;
    int64_t stride[PLACE + 1][WICK_MAX_DIMS];
    int64_t slices, wanted;
    target *targets;  /* [slice][wanted] */
    uint64_t *starts; /* the known bits of those, rising within a slice */
    stage stage;
    int known, bits; /* of each key so far, and in this pass */
    int workers;
    int64_t *tables, words; /* a table for each worker */
    wk_reader reader;
} search;

WK_INLINE uint64_t key_at(const char *keys, int64_t i, int size) {
    return (uint64_t)wk_key_at(keys, i, size) << (64 - 8 * size) ^ UINT64_C(1) << 63;
}

static int64_t signed_key(uint64_t key, int64_t size) {
    return (int64_t)(key ^ UINT64_C(1) << 63) >> (64 - 8 * size);
}

/* The first of a slice's starts that is not below `start`. */
WK_INLINE int64_t find_start(const uint64_t *starts, int64_t count, uint64_t start) {
    int64_t low = 0;
    for (int64_t high = count - 1; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (starts[middle] < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Counts keys of the slices `slice`, `slice + step` and so on. */
WK_INLINE void count_keys(const search *s, int64_t *restrict table, const char *keys, int64_t count,
                          int64_t slice, int64_t step, int size) {
    const int known = s->known, bits = s->bits;
    const int64_t wanted = s->wanted;
    if (s->stage == FIRST_DIGIT) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; i++)
            table[((slice + i * step) << bits) + (int64_t)(key_at(keys, i, size) >> (64 - bits))]++;
        return;
    }
    const uint64_t *restrict all = s->starts;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) {
        const uint64_t *starts = all + (slice + i * step) * wanted;
        uint64_t key = key_at(keys, i, size), start = key >> (64 - known);
        if (WK_LIKELY(start - starts[0] > starts[wanted - 1] - starts[0])) continue;
        starts += find_start(starts, wanted, start);
        if (*starts != start) continue;
        int64_t *entry =
            table + 2 * (((starts - all) << bits) + (int64_t)(key << known >> (64 - bits)));
        entry[0]++;
        entry[1] = wk_combined(entry[1], (int64_t)key, false);
    }
}

WK_INLINE void count_row(const search *s, int64_t *table, const char *keys, int64_t count,
                         int64_t slice, int64_t step, int size) {
    if (step != 0) {
        count_keys(s, table, keys, count, slice, step, size);
        return;
    }
    alignas(WK_CACHE_LINE) char near[TILE * WK_MAX_ITEMSIZE];
    if (s->stage == LATER_DIGIT) { /* Vectors first sift out the few that are near. */
        const uint64_t *starts = s->starts + slice * s->wanted;
        uint64_t low = starts[0] << (64 - s->known), high = (starts[s->wanted - 1] + 1)
                                                            << (64 - s->known);
        if (low != 0 && high != 0) {
            int64_t below = signed_key(low, size) - 1, above = signed_key(high, size);
            wk_tally tally = s->kernels->tally(keys, count, below, above);
            if (tally.below_high > tally.up_to_low)
                s->kernels->sift(near, keys, count, below, above);
            count = tally.below_high - tally.up_to_low;
            keys = near;
        }
    }
    count_keys(s, table, keys, count, slice, 0, size);
}

/* What is rare: NaNs, which are counted after the digits, and the first place of each wanted key. A
 * place is doubled, and odd for an element whose sign is set. */
static void look_at_row(const search *s, int64_t *table, const char *keys, const char *elements,
                        int64_t count, const int64_t *first, const int64_t *step) {
    int size = (int)s->copier.to_size;
    for (int64_t i = 0; i < count; i++) {
        int64_t slice = first[SLICE] + i * step[SLICE];
        uint64_t key = key_at(keys, i, size);
        if (s->stage == FIRST_DIGIT)
            table[(s->slices << s->bits) + slice] += key == UINT64_MAX << (64 - 8 * size);
        for (int64_t t = slice * s->wanted; s->stage == FIRST_PLACE && t < (slice + 1) * s->wanted;
             t++) {
            if (s->targets[t].key == key)
                table[t] = wk_min(table[t], 2 * (first[PLACE] + i * step[PLACE]) +
                                                !(key_at(elements, i, size) >> 63));
        }
    }
}

static void read_block(void *context, const wk_block *block) {
    const search *s = context;
    alignas(WK_CACHE_LINE) char buffer[TILE * WK_MAX_ITEMSIZE], keys[TILE * WK_MAX_ITEMSIZE];
    int64_t *table = s->tables + block->worker * s->words, size = s->copier.to_size;
    int64_t width = wk_min(block->length, TILE), height = TILE / width;
    for (int64_t top = 0; top < block->rows; top += height) {
        for (int64_t left = 0; left < block->length; left += width) {
            int64_t length = wk_min(width, block->length - left),
                    rows = wk_min(height, block->rows - top);
            const char *elements = wk_read_tile(
                &s->reader, block->worker, &s->copier,
                wk_plane_at(wk_block_plane(block, INPUT), left, top), length, rows, buffer);
            bool has_nans = s->kernels->encode(keys, elements, length * rows, s->dtype) > 0;
            /* The next tile comes while this one is counted. */
            int64_t bytes = length * rows * size;
            if (elements != buffer) wk_prefetch_run(elements + bytes, bytes);
            for (int64_t r = 0, at = 0; r < rows; r++, at += length * size) {
                int64_t first[PLACE + 1], step = block->step[SLICE];
                for (int k = SLICE; k <= PLACE; k++)
                    first[k] =
                        wk_plane_at(wk_block_plane(block, k), left, top + r).data - WK_NO_MEMORY;
                if (s->stage == FIRST_PLACE || (s->stage == FIRST_DIGIT && has_nans))
                    look_at_row(s, table, keys + at, elements + at, length, first, block->step);
                if (s->stage != FIRST_PLACE)
                    WK_FOR_SIZE(size, count_row, s, table, keys + at, length, first[SLICE], step);
            }
        }
    }
}

static bool read_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    search *s = (search *)pass;
    const wick_tensor *window = *windows;
    bool ok = wk_reader_open(&s->reader, window, wk_count(window), s->workers);
    if (ok) {
        wick_iter it;
        wk_iter_init(&it, &window->layout);
        wk_iter_add_layout(&it, s->reader.data, &window->layout);
        for (int k = SLICE; k <= PLACE; k++) {
            int64_t skipped =
                pass->pieces.dim < 0 ? 0 : rows.begin * s->stride[k][pass->pieces.dim];
            wk_iter_add_strided(&it, WK_NO_MEMORY + skipped, WICK_UINT8, s->stride[k]);
        }
        wk_iter_arrange(&it);
        ok = wk_iter_blocks_in_order(&it, read_block, s);
    }
    return wk_reader_close(&s->reader) && ok && wk_storage_verify(window->storage);
}

/* Leaves the totals in the first table, which the caller frees even after a failure. */
static bool run_pass(search *s, stage now, int64_t words) {
    bool least = now == FIRST_PLACE;
    s->stage = now;
    s->words = words;
    s->tables = wk_block_alloc((size_t)(s->workers * words) * sizeof *s->tables);
    if (!s->tables) return false;
    for (int64_t i = 0; i < s->workers * words; i++) s->tables[i] = least ? INT64_MAX : 0;
    if (!wk_run_pass(&s->pass, NULL)) return false;
    for (const int64_t *other = s->tables + words; other < s->tables + s->workers * words;
         other += words) {
        for (int64_t i = 0; i < words; i++)
            s->tables[i] = wk_combined(s->tables[i], other[i], least);
    }
    if (s->pass.was_shared) wk_team_combine(wk_team(), s->tables, words, least);
    return true;
}

static void free_tables(const search *s) {
    wk_block_free(s->tables, (size_t)(s->workers * s->words) * sizeof *s->tables);
}

/* Moves a target into the digit that holds its rank. Entries are `pitch` words apart. */
static void take_digit(const search *s, target *t, const int64_t *entry, int pitch) {
    uint64_t digit = 0;
    for (; digit + 1 < UINT64_C(1) << s->bits && t->rank >= *entry; digit++, entry += pitch)
        t->rank -= *entry;
    t->key |= digit << (64 - s->known - s->bits);
    if (pitch == 2 && *entry == 1) *t = (target){(uint64_t)entry[1], -1};
}

static int compare_starts(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The widest digit that so many tables of a word an entry may have. */
static int bits_for(int64_t tables, int workers) {
    int64_t bytes = wk_min((int64_t)(wick_memory_budget() / 4) / workers, LARGEST_TABLE);
    return (int)wk_min(
        63 - __builtin_clzll((uint64_t)(bytes / (int64_t)sizeof(int64_t) / tables) | 1), MOST_BITS);
}

static bool find_keys(search *s, wk_rank_rule rule, int first_bits, int later_bits) {
    int width = 8 * (int)s->copier.to_size;
    int64_t count = s->slices * s->wanted, length = wk_count(s->input) / s->slices;
    bool ok = true, is_open = true;
    for (s->known = 0; ok && is_open && s->known < width; s->known += s->bits) {
        bool is_first = s->known == 0;
        s->bits = (int)wk_min(is_first ? first_bits : later_bits, width - s->known);
        for (int64_t t = 0; !is_first && t < count; t++)
            s->starts[t] = s->targets[t].key >> (64 - s->known);
        for (int64_t t = 0; !is_first && t < count; t += s->wanted)
            qsort(s->starts + t, (size_t)s->wanted, sizeof *s->starts, compare_starts);
        ok = is_first ? run_pass(s, FIRST_DIGIT, (s->slices << s->bits) + s->slices)
                      : run_pass(s, LATER_DIGIT, 2 * count << s->bits);
        is_open = false;
        for (int64_t t = 0; ok && t < count; t++) {
            target *own = &s->targets[t];
            int64_t slice = t / s->wanted, at = slice * s->wanted;
            if (is_first) {
                int64_t nans = s->tables[(s->slices << s->bits) + slice];
                *own = (target){0, rule.of(rule.context, t - at, length, nans)};
                take_digit(s, own, s->tables + (slice << s->bits), 1);
            } else if (own->rank >= 0) {
                at += find_start(s->starts + at, s->wanted, own->key >> (64 - s->known));
                take_digit(s, own, s->tables + (2 * at << s->bits), 2);
            }
            is_open |= own->rank >= 0;
        }
        free_tables(s);
    }
    return ok;
}

/* As in memory, a zero or a NaN has the sign of the first. */
static bool give_results(search *s, char *values, int64_t pitch, int64_t *indices,
                         bool minds_signs) {
    int64_t count = s->slices * s->wanted, size = s->copier.to_size;
    bool needs_places = indices;
    for (int64_t t = 0; minds_signs && t < count; t++)
        needs_places |= s->targets[t].key == UINT64_C(1) << 63 ||
                        s->targets[t].key == UINT64_MAX << (64 - 8 * size);
    bool ok = !needs_places || run_pass(s, FIRST_PLACE, count);
    for (int64_t t = 0; ok && t < count; t++) {
        char *value = values + t % s->wanted * pitch + t / s->wanted * size;
        s->kernels->decode(value, signed_key(s->targets[t].key, size), s->dtype);
        if (!needs_places) continue;
        if (minds_signs && s->targets[t].key == UINT64_MAX << (64 - 8 * size))
            wk_convert()->run[WICK_FLOAT64][s->dtype](value, &(double){NAN}, 1);
        if (indices) indices[t] = s->tables[t] / 2;
        char *top = value + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0 : size - 1);
        if (minds_signs) *top = (char)((*top & 0x7f) | (s->tables[t] & 1) << 7);
    }
    if (needs_places) free_tables(s);
    return ok;
}

/* What the results of some slices are, and where they go. */
typedef struct request {
    wk_dims dims;
    wk_rank_rule rule;
    wick_dtype dtype;
    char *values;
    int64_t pitch; /* bytes between a slice's values */
    int64_t *indices;
} request;

static bool narrow_down(const wick_tensor *input, int64_t slices, request asked, int first_bits,
                        int later_bits) {
    wk_cut_tensor source = {input, wk_outermost_dim(&input->layout)};
    search s = {{wk_pieces_of(input), &source, 1, read_piece},
                input,
                asked.dtype,
                wk_select()->of[wk_itemsize(asked.dtype)],
                wk_copier_for(wk_dtype(input), wk_dtype(input), asked.dtype),
                .slices = slices,
                .wanted = asked.rule.wanted,
                .workers = wk_workers_for(INT64_MAX)};
    for (int64_t d = wk_ndim(input) - 1, inner = 1; d >= 0; d--) {
        bool is_kept = !wk_has_dim(asked.dims, (int)d);
        s.stride[SLICE][d] = is_kept ? inner : 0;
        s.stride[PLACE][d] = is_kept ? 0 : asked.indices ? 1 : sym_value(input->layout.stride[d]);
        if (is_kept) inner *= wk_size(input, (int)d);
    }
    size_t count = (size_t)(slices * s.wanted),
           bytes = count * (sizeof *s.targets + sizeof *s.starts);
    s.targets = wk_block_alloc(bytes);
    if (!s.targets) return false;
    s.starts = (uint64_t *)(s.targets + count);
    bool ok = find_keys(&s, asked.rule, first_bits, later_bits) &&
              give_results(&s, asked.values, asked.pitch, asked.indices,
                           wk_is_floating(s.dtype) && !wk_needs_sorting(asked.rule));
    wk_block_free(s.targets, bytes);
    return ok;
}

/* Gathers the slices, each in a row, and selects from them in memory. */
static bool gather_and_select(const wick_tensor *input, int64_t slices, request asked) {
    wick_tensor indices = {.storage = &(wk_storage){.data = (char *)asked.indices},
                           .layout.dtype = WICK_INT64};
    wk_lines lines = wk_lines_of(input, asked.dims, NULL, asked.indices ? &indices : NULL);
    wick_tensor *rows = wk_gather_lines(&lines, asked.dtype);
    wick_tensor *values =
        rows ? wk_tensor_empty(asked.dtype, (int64_t[]){asked.rule.wanted, slices}, 2) : NULL;
    lines.input = rows;
    lines.values = values;
    bool ok = values && wk_select_in_memory(&lines, asked.rule);
    size_t bytes = (size_t)(slices * wk_itemsize(asked.dtype));
    for (int64_t i = 0; ok && i < asked.rule.wanted; i++)
        memcpy(asked.values + i * asked.pitch, wk_data(values) + i * bytes, bytes);
    wick_release(values);
    wick_release(rows);
    return ok;
}

static bool select_part(const wick_tensor *input, int64_t slices, request asked, int workers) {
    int first_bits = bits_for(slices, workers),
        later_bits = bits_for(2 * slices * asked.rule.wanted, workers);
    int64_t room = (int64_t)(wick_memory_budget() / 4),
            bytes = wk_count(input) * wk_itemsize(asked.dtype);
    /* A pass of counting costs some two of gathering, and as much again for each halving of its
     * search. */
    int64_t passes = wk_ceil_div(8 * wk_itemsize(asked.dtype), wk_max(later_bits, 1));
    int64_t cost = 2 * passes * (64 - __builtin_clzll((uint64_t)asked.rule.wanted));
    bool can_gather = bytes / slices <= room && slices > 1;
    if (can_gather ? later_bits >= LEAST_BITS && cost < bytes / room
                   : later_bits >= LEAST_BITS || (slices == 1 && bytes > room))
        return narrow_down(input, slices, asked, (int)wk_max(first_bits, 1),
                           (int)wk_max(later_bits, 1));
    if (bytes <= room) return gather_and_select(input, slices, asked);
    int dim = 0;
    while (wk_has_dim(asked.dims, dim) || wk_size(input, dim) == 1) dim++;
    int64_t size = wk_size(input, dim), step = wk_max(room / (bytes / size), 1);
    for (int64_t begin = 0; begin < size; begin += step) {
        wick_tensor part = wk_narrowed(input, dim, (wk_range){begin, wk_min(begin + step, size)});
        int64_t count = wk_size(&part, dim) * (slices / size);
        if (!select_part(&part, count, asked, workers)) return false;
        asked.values += count * wk_itemsize(asked.dtype);
        if (asked.indices) asked.indices += count;
    }
    return true;
}

/* Passes are for an input that is too large to gather, or that ranks share; and for a line in
 * memory, as a mapped file's is, that is too long to work on beside it. */
static bool needs_passes(const wk_lines *lines) {
    const wick_tensor *input = lines->input;
    size_t budget = wick_memory_budget();
    if (wk_has_memory(input->storage))
        return !wk_is_in_piece() &&
               (size_t)(lines->length * wk_itemsize(wk_dtype(input))) > budget / 4;
    return wk_should_stream(input) && (wk_team() || (size_t)wick_nbytes(input) > budget / 4);
}

bool wk_select_lines(wk_call *call, wk_lines lines, wk_rank_rule rule) {
    const wick_tensor *input = lines.input, *values = lines.values;
    if (!rule.of || !needs_passes(&lines)) {
        if (!wk_realize_args(call)) return false;
        lines.input = wk_arg_tensor(call, 0);
        return wk_select_in_memory(&lines, rule);
    }
    if (!wk_settle(input->storage, wk_reading_of(input)) || !wk_team_agree(true)) return false;
    int workers = wk_workers_for(INT64_MAX);
    if (wk_team()) workers = (int)-wk_team()->least(wk_team(), -workers);
    request asked = {lines.dims,
                     rule,
                     wk_dtype(values),
                     wk_data(values),
                     lines.count * wk_itemsize(wk_dtype(values)),
                     lines.indices ? (int64_t *)wk_data(lines.indices) : NULL};
    return select_part(input, lines.count, asked, workers);
}
