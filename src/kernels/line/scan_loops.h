/* The loops that every scan shares. They bring elements to a rule a square at a time, LANES scans
 * by LANES steps, whichever way the scans lie in memory. Each is specialised by a constant rule. */
#pragma once

#include "kernels/line/scan.h"

#include <string.h>

/* Four lanes outrun memory, and more rows at once would crowd one cache set. */
#define LANES (WK_VECTOR_BYTES > 16 ? 4 : 2)

typedef int64_t words __attribute__((vector_size(8 * LANES)));
typedef uint64_t unsigned_words __attribute__((vector_size(8 * LANES)));
typedef int32_t half_words __attribute__((vector_size(4 * LANES)));
typedef double doubles __attribute__((vector_size(8 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

typedef struct state {
    words value, extra;
    words position; /* of the step under way, for a rule that is `indexed` */
    words lost;     /* to rounding so far, for one that `compensates` */
} state;

/* Takes in `count` steps, at most LANES, and leaves their results in their place. Floats of
 * either width come and go as the bits of doubles. */
typedef void step_fn(state *s, words *x, int count);

typedef struct rule {
    step_fn *step;
    wick_dtype dtype;
    int64_t start; /* the first state's value; its other words are 0 */
    bool uses_extra, compensates;
    step_fn *skip; /* a quicker way through LANES steps whose results are not wanted, or NULL */
    bool indexed;  /* the extra word after each step is a second result */
    bool checked;  /* the extra word is negative from the first step that wraps */
} rule;

WK_INLINE doubles splat(double x) { return x - (doubles){0}; }

WK_INLINE doubles choose(words mask, doubles yes, doubles no) {
    return (doubles)((mask & (words)yes) | (~mask & (words)no));
}

WK_INLINE doubles magnitude(doubles x) { return (doubles)((words)x & INT64_MAX); }

WK_INLINE double as_double(int64_t word) { return ((doubles)(word + (words){0}))[0]; }
WK_INLINE int64_t as_word(double x) { return ((words)splat(x))[0]; }

WK_INLINE void take_steps(state *s, words *x, words *indices, int count, rule r) {
    if (!r.indexed) r.step(s, x, count);
    for (int i = 0; r.indexed && i < count; i++) {
        r.step(s, x + i, 1);
        indices[i] = s->extra;
        s->position += 1;
    }
}

WK_INLINE void report_wrapping(wk_scan_box box, words extra, rule r) {
    for (int l = 0; r.checked && box.out && l < LANES; l++) {
        if (WK_UNLIKELY(extra[l] < 0)) *box.overflowed = true;
    }
}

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
    words even01 = WK_SHUFFLE(words, x[0], x[1], 0, 4, 2, 6);
    words odd01 = WK_SHUFFLE(words, x[0], x[1], 1, 5, 3, 7);
    words even23 = WK_SHUFFLE(words, x[2], x[3], 0, 4, 2, 6);
    words odd23 = WK_SHUFFLE(words, x[2], x[3], 1, 5, 3, 7);
    x[0] = WK_SHUFFLE(words, even01, even23, 0, 1, 4, 5);
    x[1] = WK_SHUFFLE(words, odd01, odd23, 0, 1, 4, 5);
    x[2] = WK_SHUFFLE(words, even01, even23, 2, 3, 6, 7);
    x[3] = WK_SHUFFLE(words, odd01, odd23, 2, 3, 6, 7);
#else
    words even = WK_SHUFFLE(words, x[0], x[1], 0, 2);
    x[1] = WK_SHUFFLE(words, x[0], x[1], 1, 3);
    x[0] = even;
#endif
}

/* Floats are turned while they are narrow, which takes cheaper shuffles. */
WK_INLINE void transpose_floats(floats *x) {
#if LANES == 4
    floats low01 = WK_SHUFFLE(half_words, x[0], x[1], 0, 4, 1, 5);
    floats high01 = WK_SHUFFLE(half_words, x[0], x[1], 2, 6, 3, 7);
    floats low23 = WK_SHUFFLE(half_words, x[2], x[3], 0, 4, 1, 5);
    floats high23 = WK_SHUFFLE(half_words, x[2], x[3], 2, 6, 3, 7);
    x[0] = WK_SHUFFLE(half_words, low01, low23, 0, 1, 4, 5);
    x[1] = WK_SHUFFLE(half_words, low01, low23, 2, 3, 6, 7);
    x[2] = WK_SHUFFLE(half_words, high01, high23, 0, 1, 4, 5);
    x[3] = WK_SHUFFLE(half_words, high01, high23, 2, 3, 6, 7);
#else
    floats even = WK_SHUFFLE(half_words, x[0], x[1], 0, 2);
    x[1] = WK_SHUFFLE(half_words, x[0], x[1], 1, 3);
    x[0] = even;
#endif
}

/* LANES neighbouring elements for each lane. */
WK_INLINE void load_square(words *x, const void *data, lanes from, int64_t offset,
                           wick_dtype dtype) {
    if (dtype == WICK_FLOAT32) {
        floats singles[LANES];
        for (int l = 0; l < LANES; l++)
            memcpy(&singles[l], (const float *)data + from.at[l] + offset, sizeof(floats));
        transpose_floats(singles);
        for (int i = 0; i < LANES; i++) x[i] = widen(singles[i]);
    } else {
        for (int l = 0; l < LANES; l++) x[l] = load(data, from.at[l] + offset, dtype);
        transpose(x);
    }
}

WK_INLINE void store_square(void *data, lanes to, int64_t offset, words *x, wick_dtype dtype) {
    if (dtype == WICK_FLOAT32) {
        floats singles[LANES];
        for (int i = 0; i < LANES; i++) singles[i] = narrow(x[i]);
        transpose_floats(singles);
        for (int l = 0; l < LANES; l++)
            memcpy((float *)data + to.at[l] + offset, &singles[l], sizeof(floats));
    } else {
        transpose(x);
        for (int l = 0; l < LANES; l++) store(data, to.at[l] + offset, x[l], dtype);
    }
}

/* LANES steps of a line in each lane, where the `width` scans of a line fill its memory. */
WK_INLINE void advance_squares(wk_scan_box box, lanes data, int64_t offset, state *s, int width,
                               rule r) {
    words x[(WK_SCAN_NARROW - 1) * LANES], indices[(WK_SCAN_NARROW - 1) * LANES];
    for (int k = 0; k < width * LANES; k += LANES)
        load_square(x + k, box.in, data, offset + k, r.dtype);
    for (int c = 0; c < width; c++) {
        words column[LANES], column_indices[LANES];
        for (int i = 0; i < LANES; i++) column[i] = x[i * width + c];
        take_steps(&s[c], column, column_indices, LANES, r);
        for (int i = 0; r.indexed && i < LANES; i++) indices[i * width + c] = column_indices[i];
        for (int i = 0; i < LANES; i++) x[i * width + c] = column[i];
    }
    for (int k = 0; box.out && k < width * LANES; k += LANES) {
        store_square(box.out, data, offset + k, x + k, r.dtype);
        if (r.indexed) store_square(box.indices, data, offset + k, indices + k, WICK_INT64);
    }
}

/* `count` steps of a scan in each lane, an element at a time. */
WK_INLINE void advance_gathered(wk_scan_box box, lanes data, int64_t offset, state *s, int count,
                                rule r) {
    words x[WK_SCAN_LINES], indices[WK_SCAN_LINES];
    for (int i = 0; i < count; i++)
        x[i] = gather(box.in, data, offset + i * box.step_pitch, r.dtype);
    take_steps(s, x, indices, count, r);
    for (int i = 0; box.out && i < count; i++) {
        int64_t at = offset + i * box.step_pitch;
        scatter(box.out, data, at, x[i], r.dtype);
        if (r.indexed) scatter(box.indices, data, at, indices[i], WICK_INT64);
    }
}

/* `width` columns from `column` on, with a line in each lane. */
WK_INLINE void advance_lines(wk_scan_box box, int64_t line, int64_t count, int64_t column,
                             int width, rule r) {
    lanes data = lanes_at(line * box.line_pitch + column, box.line_pitch, count);
    lanes slots = lanes_at(line * box.width + column, box.width, count);
    lanes first = lanes_at(box.first_step + line * box.line_steps, box.line_steps, count);
    state s[WK_SCAN_NARROW - 1];
    for (int c = 0; c < width; c++) {
        s[c] = (state){r.start + (words){0}};
        if (box.states.value)
            s[c] = (state){gather(box.states.value, slots, c, WICK_INT64),
                           gather(box.states.extra, slots, c, WICK_INT64)};
        if (box.states.value && r.compensates)
            s[c].lost = gather(box.states.lost, slots, c, WICK_INT64);
        if (r.indexed) s[c].position = load(first.at, 0, WICK_INT64);
    }
    int64_t i = 0, in_squares = box.step_pitch == width ? box.steps / LANES * LANES : 0;
    if (r.skip && width == 1 && !box.out) {
        for (; i < in_squares; i += LANES)
            advance_squares(box, data, i, s, 1, (rule){r.skip, r.dtype});
    }
    for (; i < in_squares; i += LANES) advance_squares(box, data, i * width, s, width, r);
    if (LANES > 3 && width == 1 && box.steps - i == 3) {
        advance_gathered(box, data, i * box.step_pitch, s, 3, r);
        i += 3;
    }
    for (; i < box.steps; i++) {
        for (int c = 0; c < width; c++)
            advance_gathered(box, data, i * box.step_pitch + c, &s[c], 1, r);
    }
    for (int c = 0; c < width; c++) report_wrapping(box, s[c].extra, r);
    for (int c = 0; box.states.value && c < width; c++) {
        scatter(box.states.value, slots, c, s[c].value, WICK_INT64);
        scatter(box.states.extra, slots, c, s[c].extra, WICK_INT64);
        if (r.compensates) scatter(box.states.lost, slots, c, s[c].lost, WICK_INT64);
    }
}

/* `count` steps of all the columns of a line that fill whole vectors. */
WK_INLINE void advance_columns(wk_scan_box box, int64_t line, int64_t step, int count, rule r) {
    int64_t at = line * box.line_pitch + step * box.step_pitch, slot = line * box.width;
    words position = box.first_step + line * box.line_steps + step + (words){0};
    words wrapped = {0};
    for (int64_t c = 0; c + LANES <= box.width; c += LANES) {
        state s = {load(box.states.value, slot + c, WICK_INT64),
                   load(box.states.extra, slot + c, WICK_INT64), position};
        if (r.compensates) s.lost = load(box.states.lost, slot + c, WICK_INT64);
        words x[LANES], indices[LANES];
        for (int i = 0; i < count; i++) x[i] = load(box.in, at + i * box.step_pitch + c, r.dtype);
        take_steps(&s, x, indices, count, r);
        store(box.states.value, slot + c, s.value, WICK_INT64);
        if (r.uses_extra) store(box.states.extra, slot + c, s.extra, WICK_INT64);
        if (r.compensates) store(box.states.lost, slot + c, s.lost, WICK_INT64);
        if (r.checked) wrapped |= s.extra;
        if (!box.out) continue;
        for (int i = 0; i < count; i++) store(box.out, at + i * box.step_pitch + c, x[i], r.dtype);
        for (int i = 0; r.indexed && i < count; i++)
            store(box.indices, at + i * box.step_pitch + c, indices[i], WICK_INT64);
    }
    report_wrapping(box, wrapped, r);
}

WK_INLINE void advance(wk_scan_box box, rule r) {
    int64_t column = box.width < WK_SCAN_NARROW ? 0 : box.width / LANES * LANES;
    for (int64_t line = 0; column > 0 && line < box.lines; line++) {
        int64_t i = 0;
        for (; i + LANES <= box.steps; i += LANES) advance_columns(box, line, i, LANES, r);
        for (; i < box.steps; i++) advance_columns(box, line, i, 1, r);
    }
    int64_t rest = box.width - column, line = 0;
    for (; rest == 1 && line + LANES <= box.lines; line += LANES)
        advance_lines(box, line, LANES, column, 1, r);
    for (; rest > 0 && line < box.lines; line += LANES) {
        if (rest == 1) advance_lines(box, line, box.lines - line, column, 1, r);
        if (rest == 2) advance_lines(box, line, box.lines - line, column, 2, r);
        if (rest == 3) advance_lines(box, line, box.lines - line, column, 3, r);
    }
}
