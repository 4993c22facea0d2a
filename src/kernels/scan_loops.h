/* The loops that every scan shares. They bring elements to a rule a square at a time, LANES scans
 * by LANES steps, whichever way the scans lie in memory. Each is specialised by a constant rule. */
#pragma once

#include "kernels/scan.h"

#include <string.h>

/* Four lanes outrun memory, and more rows at once would crowd one cache set. */
#define LANES (WK_VECTOR_BYTES > 16 ? 4 : 2)

typedef int64_t words __attribute__((vector_size(8 * LANES)));
typedef uint64_t unsigned_words __attribute__((vector_size(8 * LANES)));
typedef double doubles __attribute__((vector_size(8 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

typedef struct state {
    words value, extra;
} state;

/* Takes in `count` steps, at most LANES, and leaves their results in their place. Floats of
 * either width come and go as the bits of doubles. */
typedef void step_fn(state *s, words *x, int count);

/* Where the first element of each lane lies. Spare lanes repeat the last, which is harmless. */
typedef struct lanes {
    int64_t at[LANES];
} lanes;

WK_INLINE lanes lanes_at(int64_t first, int64_t pitch, int64_t count) {
    lanes result;
    for (int l = 0; l < LANES; l++) result.at[l] = first + wk_min(l, count - 1) * pitch;
    return result;
}

WK_INLINE words widen(floats x) {
#if LANES == 4
    return (words)(doubles){x[0], x[1], x[2], x[3]};
#else
    return (words)(doubles){x[0], x[1]};
#endif
}

WK_INLINE floats narrow(words x) { return __builtin_convertvector((doubles)x, floats); }

WK_INLINE words load(const void *data, int64_t at, wick_dtype dtype) {
    if (dtype == WICK_FLOAT32) {
        floats x;
        memcpy(&x, (const float *)data + at, sizeof x);
        return widen(x);
    }
    words x;
    memcpy(&x, (const int64_t *)data + at, sizeof x);
    return x;
}

WK_INLINE void store(void *data, int64_t at, words x, wick_dtype dtype) {
    floats rounded = narrow(x);
    if (dtype == WICK_FLOAT32) memcpy((float *)data + at, &rounded, sizeof rounded);
    if (dtype != WICK_FLOAT32) memcpy((int64_t *)data + at, &x, sizeof x);
}

WK_INLINE words gather(const void *data, lanes from, int64_t offset, wick_dtype dtype) {
    floats singles = {0};
    words x = {0};
    for (int l = 0; l < LANES; l++) {
        int64_t at = from.at[l] + offset;
        if (dtype == WICK_FLOAT32) singles[l] = ((const float *)data)[at];
        if (dtype != WICK_FLOAT32) {
            int64_t word;
            memcpy(&word, (const int64_t *)data + at, sizeof word);
            x[l] = word;
        }
    }
    return dtype == WICK_FLOAT32 ? widen(singles) : x;
}

WK_INLINE void scatter(void *data, lanes to, int64_t offset, words x, wick_dtype dtype) {
    floats singles = narrow(x);
    for (int l = 0; l < LANES; l++) {
        int64_t at = to.at[l] + offset;
        int64_t word = x[l];
        if (dtype == WICK_FLOAT32) ((float *)data)[at] = singles[l];
        if (dtype != WICK_FLOAT32) memcpy((int64_t *)data + at, &word, sizeof word);
    }
}

WK_INLINE void transpose(words *x) {
#if LANES == 4
    words even01 = __builtin_shufflevector(x[0], x[1], 0, 4, 2, 6);
    words odd01 = __builtin_shufflevector(x[0], x[1], 1, 5, 3, 7);
    words even23 = __builtin_shufflevector(x[2], x[3], 0, 4, 2, 6);
    words odd23 = __builtin_shufflevector(x[2], x[3], 1, 5, 3, 7);
    x[0] = __builtin_shufflevector(even01, even23, 0, 1, 4, 5);
    x[1] = __builtin_shufflevector(odd01, odd23, 0, 1, 4, 5);
    x[2] = __builtin_shufflevector(even01, even23, 2, 3, 6, 7);
    x[3] = __builtin_shufflevector(odd01, odd23, 2, 3, 6, 7);
#else
    words even = __builtin_shufflevector(x[0], x[1], 0, 2);
    x[1] = __builtin_shufflevector(x[0], x[1], 1, 3);
    x[0] = even;
#endif
}

/* LANES scans that do not lie side by side, from their first step to their last. */
WK_INLINE void advance_apart(wk_scan_box box, lanes data, lanes slots, step_fn *step,
                             wick_dtype dtype) {
    state s = {gather(box.states.value, slots, 0, WICK_INT64),
               gather(box.states.extra, slots, 0, WICK_INT64)};
    words x[LANES];
    int64_t i = 0;
    for (; box.step_pitch == 1 && i + LANES <= box.steps; i += LANES) {
        for (int l = 0; l < LANES; l++) x[l] = load(box.in, data.at[l] + i, dtype);
        transpose(x);
        step(&s, x, LANES);
        if (!box.out) continue;
        transpose(x);
        for (int l = 0; l < LANES; l++) store(box.out, data.at[l] + i, x[l], dtype);
    }
    for (; i < box.steps; i++) {
        x[0] = gather(box.in, data, i * box.step_pitch, dtype);
        step(&s, x, 1);
        if (box.out) scatter(box.out, data, i * box.step_pitch, x[0], dtype);
    }
    scatter(box.states.value, slots, 0, s.value, WICK_INT64);
    scatter(box.states.extra, slots, 0, s.extra, WICK_INT64);
}

/* `count` steps of all the columns of a line that fill whole vectors. */
WK_INLINE void advance_columns(wk_scan_box box, int64_t at, int64_t slot, int count, step_fn *step,
                               wick_dtype dtype) {
    for (int64_t c = 0; c + LANES <= box.width; c += LANES) {
        state s = {load(box.states.value, slot + c, WICK_INT64),
                   load(box.states.extra, slot + c, WICK_INT64)};
        words x[LANES];
        for (int i = 0; i < count; i++) x[i] = load(box.in, at + i * box.step_pitch + c, dtype);
        step(&s, x, count);
        store(box.states.value, slot + c, s.value, WICK_INT64);
        store(box.states.extra, slot + c, s.extra, WICK_INT64);
        if (!box.out) continue;
        for (int i = 0; i < count; i++) store(box.out, at + i * box.step_pitch + c, x[i], dtype);
    }
}

WK_INLINE void advance(wk_scan_box box, step_fn *step, wick_dtype dtype) {
    int64_t side_by_side = box.width < WK_SCAN_NARROW ? 0 : box.width / LANES * LANES;
    for (int64_t line = 0; side_by_side && line < box.lines; line++) {
        int64_t at = line * box.line_pitch;
        int64_t i = 0;
        for (; i + LANES <= box.steps; i += LANES)
            advance_columns(box, at + i * box.step_pitch, line * box.width, LANES, step, dtype);
        for (; i < box.steps; i++)
            advance_columns(box, at + i * box.step_pitch, line * box.width, 1, step, dtype);
    }
    for (int64_t c = side_by_side; c < box.width; c++) {
        for (int64_t line = 0; line < box.lines; line += LANES) {
            lanes data = lanes_at(line * box.line_pitch + c, box.line_pitch, box.lines - line);
            lanes slots = lanes_at(line * box.width + c, box.width, box.lines - line);
            advance_apart(box, data, slots, step, dtype);
        }
    }
}
