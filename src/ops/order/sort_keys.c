/* A radix sort, a byte at a time from the lowest. Bytes that all keys share are skipped. */
#include "ops/order/sort_keys.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>

enum { DIGITS = 256, FEW = 48, TASK_LENGTH = 1 << 17 };

/* For each digit: first how many keys have it, then where the next of them goes. */
typedef int64_t tally[DIGITS];

WK_INLINE uint8_t digit_at(const char *keys, int64_t i, int64_t size, int64_t byte) {
    bool little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return (uint8_t)keys[i * size + (little ? byte : size - 1 - byte)];
}

/* One pass, over keys that are cut into parts with a tally each. */
typedef struct pass {
    char *from, *to;
    int64_t count, size, byte;
    int64_t part_length, parts;
    tally *tallies;
    atomic_ullong *varying; /* the bits in which some key differs from the first */
} pass;

/* Keys are compared a word at a time, against a word of copies of the first. */
static void survey_part(void *context, int64_t part, int worker) {
    (void)worker;
    const pass p = *(const pass *)context;
    int64_t i = part * p.part_length, end = wk_min(i + p.part_length, p.count);
    uint64_t first, varying = 0;
    for (int64_t at = 0; at < 8; at += p.size) memcpy((char *)&first + at, p.from, (size_t)p.size);
    const char *keys = p.from + i * p.size;
    int64_t words = (end - i) * p.size / 8;
    for (int64_t w = 0; w < words; w++) {
        uint64_t word;
        memcpy(&word, keys + 8 * w, sizeof word);
        varying |= word ^ first;
    }
    for (int64_t half = 4; half >= p.size; half /= 2) varying |= varying >> 8 * half;
    for (i += words * 8 / p.size; i < end; i++)
        varying |= (uint64_t)(wk_key_at(p.from, i, p.size) ^ wk_key_at(p.from, 0, p.size));
    *p.varying |= varying;
}

/* Neighbours use different counters, so that a run of one digit does not wait on one of them. */
static void count_part(void *context, int64_t part, int worker) {
    (void)worker;
    const pass p = *(const pass *)context;
    int32_t counts[4][DIGITS] = {{0}};
    int64_t i = part * p.part_length, end = wk_min(i + p.part_length, p.count);
    for (; i + 4 <= end; i += 4)
        for (int k = 0; k < 4; k++) counts[k][digit_at(p.from, i + k, p.size, p.byte)]++;
    for (; i < end; i++) counts[0][digit_at(p.from, i, p.size, p.byte)]++;
    for (int d = 0; d < DIGITS; d++)
        p.tallies[part][d] = counts[0][d] + counts[1][d] + counts[2][d] + counts[3][d];
}

/* Turns counts into places. */
static void place_digits(const pass *p) {
    int sign = p->byte == p->size - 1 ? DIGITS / 2 : 0;
    int64_t place = 0;
    for (int d = 0; d < DIGITS; d++) {
        for (int64_t part = 0; part < p->parts; part++) {
            int64_t count = p->tallies[part][d ^ sign];
            p->tallies[part][d ^ sign] = place;
            place += count;
        }
    }
}

WK_INLINE void move_keys(pass p, int64_t part, int64_t size) {
    int64_t *next = p.tallies[part];
    int64_t end = wk_min((part + 1) * p.part_length, p.count);
    for (int64_t i = part * p.part_length; i < end; i++) {
        char *to = p.to + next[digit_at(p.from, i, size, p.byte)]++ * size;
        /* The processor follows fewer streams than there are digits. */
        wk_prefetch(to, WK_CACHE_LINE);
        memcpy(to, p.from + i * size, (size_t)size);
    }
}

static void move_part(void *context, int64_t part, int worker) {
    (void)worker;
    const pass *p = context;
    WK_FOR_SIZE(p->size, move_keys, *p, part);
}

/* A lone part stays on this thread, which may then be a task's. */
static bool on_parts(pass *p, wk_task_fn *run) {
    if (p->parts != 1) return wk_parallel(p->parts, run, p);
    run(p, 0, 0);
    return true;
}

static char *sort_by_bytes(pass p) {
    atomic_ullong varying = 0;
    p.varying = &varying;
    if (!on_parts(&p, survey_part)) return NULL;
    for (; p.byte < p.size; p.byte++) {
        if (!(varying >> 8 * p.byte & UINT8_MAX)) continue;
        if (!on_parts(&p, count_part)) return NULL;
        place_digits(&p);
        if (!on_parts(&p, move_part)) return NULL;
        char *moved = p.to;
        p.to = p.from;
        p.from = moved;
    }
    return p.from;
}

/* Each key goes after all that are smaller, and the equal ones before it. */
static void sort_few(char *sorted, const char *keys, int64_t count, int64_t size) {
    int64_t wide[FEW];
    for (int64_t i = 0; i < count; i++) wide[i] = wk_key_at(keys, i, size);
    for (int64_t i = 0; i < count; i++) {
        int64_t place = 0;
        for (int64_t j = 0; j < i; j++) place += wide[j] <= wide[i];
        for (int64_t j = i + 1; j < count; j++) place += wide[j] < wide[i];
        memcpy(sorted + place * size, keys + i * size, (size_t)size);
    }
}

char *wk_sort_keys(char *keys, char *spare, int64_t count, int64_t size) {
    if (count <= FEW) {
        sort_few(spare, keys, count, size);
        return spare;
    }
    tally only;
    return sort_by_bytes((pass){keys, spare, count, size, .part_length = count, 1, &only});
}

char *wk_sort_long(char *keys, char *spare, int64_t count, int64_t size) {
    int64_t parts = wk_ceil_div(count, TASK_LENGTH);
    size_t bytes = (size_t)parts * sizeof(tally);
    pass p = {keys, spare, count, size, .part_length = TASK_LENGTH, parts, wk_block_alloc(bytes)};
    char *sorted = p.tallies ? sort_by_bytes(p) : NULL;
    wk_block_free(p.tallies, bytes);
    return sorted;
}

/* A key ends a longer run when it equals the key `length` places before it. */
WK_INLINE wk_streak longest_run(wk_streak run, const char *sorted, int64_t begin, int64_t end,
                                int64_t size) {
    for (int64_t i = begin; i < end; i++) {
        if (WK_UNLIKELY(wk_key_at(sorted, i, size) == wk_key_at(sorted, i - run.length, size)))
            run = (wk_streak){i - run.length, run.length + 1};
    }
    return run;
}

void wk_find_longest_run(wk_streak *longest, const char *sorted, int64_t begin, int64_t end,
                         int64_t size) {
    *longest = WK_FOR_SIZE(size, longest_run, *longest, sorted, begin, end);
}
