/* Softmax in lanes of the elements' own type. Special values need no care: a NaN, or a peak that
 * is infinite, makes a term NaN, and through the sum the whole line. */
#pragma once

#include "kernels/line/softmax.h"
#include "kernels/vector/vector.h"

#include "kernels/vector/fast_exp.h"

/* A float64 sum for each lane. */
typedef double doubles __attribute__((vector_size(WK_VECTOR_BYTES)));
enum { PARTS = sizeof(double) / sizeof(lane), PART_LANES = LANES / PARTS };
typedef lane part __attribute__((vector_size(WK_VECTOR_BYTES / PARTS)));
typedef struct sums {
    doubles of[PARTS];
} sums;

FN void add_to(sums *s, vec x) {
#if WIDE_FLOAT
    s->of[0] += x;
#elif defined(__AVX512F__)
    s->of[0] += _mm512_cvtps_pd(_mm512_castps512_ps256(x));
    s->of[1] += _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1));
#elif defined(__AVX2__)
    s->of[0] += _mm256_cvtps_pd(_mm256_castps256_ps128(x));
    s->of[1] += _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1));
#elif defined(__aarch64__)
    s->of[0] += vcvt_f64_f32(vget_low_f32(x));
    s->of[1] += vcvt_high_f64_f32(x);
#else
    s->of[0] += (doubles){x[0], x[1]};
    s->of[1] += (doubles){x[2], x[3]};
#endif
}

FN vec narrowed(const sums *s) {
    part parts[PARTS];
    for (int p = 0; p < PARTS; p++) parts[p] = __builtin_convertvector(s->of[p], part);
    vec x;
    memcpy(&x, parts, sizeof x);
    return x;
}

/* e^(x - peak). The rounding of the difference alone could cost 64 ulp, so what it lost is found
 * by Knuth's two-sum and put back. That is NaN for an x of -inf, whose term is 0 anyway. */
FN vec any_term_of(vec x, vec peak) {
    vec gap = x - peak;
    vec taken = x - gap;
    vec lost = (x - (gap + taken)) + (taken - peak);
    vec term = v_fast_exp(gap);
    return v_fma(term, v_lesser(v_greater(lost, v_splat(-1)), v_splat(1)), term);
}

/* A peak, also in two parts of which the first is a multiple of 2^-15, as LN2_HIGH is. For a small
 * peak, multiples of that add to it exactly. */
typedef struct summit {
    vec peak, high, low;
    vec least_gap; /* of the elements that can use the parts */
} summit;

FN summit summit_of(vec peak) {
    vec high = peak + (lane)0x1.8p8 - (lane)0x1.8p8;
    return (summit){peak, high, peak - high, v_select(v_abs(peak) < 127, v_splat(-87), v_splat(1))};
}

/* Taking the peak off with the multiple of ln 2 loses nothing, and needs no two-sum. */
FN vec usual_term_of(vec x, summit s) {
#if WIDE_FLOAT
    return any_term_of(x, s.peak);
#else
    vec rounded = v_fma(x - s.peak, v_splat(1.442695F), v_splat(POWER_ROUNDER)),
        n = rounded - POWER_ROUNDER;
    vec rest = x - v_fma(n, v_splat(LN2_HIGH), s.high) - v_fma(n, v_splat(LN2_LOW), s.low);
    return exp_near_zero(rest) * power_from_rounded(rounded);
#endif
}

FN mask is_usual(vec x, summit s) { return x - s.peak >= s.least_gap; }

FN vec term_of(vec x, summit s) {
    if (WIDE_FLOAT || !RARELY(v_not(is_usual(x, s)))) return usual_term_of(x, s);
    mask usual = is_usual(x, s);
    vec term = v_keep(usual, usual_term_of(v_select(usual, x, s.peak), s));
    return v_any(v_not(usual | (x - s.peak < -104))) ? v_select(usual, term, any_term_of(x, s.peak))
                                                     : term;
}

/* A term is a long chain of steps, so the CPU is kept busy only by several with no branch between.
 */
enum { BATCH = 4 };

/* Gives the sum of the terms of vectors `pitch` apart, and with `keep` stores them. */
FN vec batch_of(lane *to, const lane *from, int64_t pitch, summit s, bool keep) {
    vec terms[BATCH];
    mask usual = is_usual(v_load(from), s);
    for (int k = 1; k < BATCH; k++) usual &= is_usual(v_load(from + k * pitch), s);
    if (RARELY(v_not(usual))) {
        vec others[BATCH];
#pragma GCC unroll 1
        for (int k = 0; k < BATCH; k++) others[k] = term_of(v_load(from + k * pitch), s);
        for (int k = 0; k < BATCH; k++) terms[k] = others[k];
    } else {
#pragma GCC unroll 4
        for (int k = 0; k < BATCH; k++) terms[k] = usual_term_of(v_load(from + k * pitch), s);
    }
    for (int k = 0; keep && k < BATCH; k++) v_store(to + k * pitch, terms[k]);
    return (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

/* Fewer elements than lanes; the rest are -inf, which changes neither a peak nor a sum. */
FN vec load_few(const lane *from, int64_t count) {
    vec x = v_splat(-INFINITY);
    memcpy(&x, from, count * sizeof(lane));
    return x;
}

static double peak_of(const void *data, int64_t length) {
    enum { WAYS = 4, STEP = WAYS * LANES };
    const lane *from = data;
    vec peak = v_splat(-INFINITY), peaks[WAYS] = {peak, peak, peak, peak};
    int64_t i = 0;
    for (; i + STEP <= length; i += STEP)
        for (int64_t w = 0; w < WAYS; w++)
            peaks[w] = v_greater(v_load(from + i + w * LANES), peaks[w]);
    for (; i + LANES <= length; i += LANES) peak = v_greater(v_load(from + i), peak);
    if (i < length) peak = v_greater(load_few(from + i, length - i), peak);
    for (int w = 0; w < WAYS; w++) peak = v_greater(peaks[w], peak);
#pragma GCC unroll 4
    for (int distance = 1; distance < LANES; distance *= 2)
        peak = v_greater(v_swap_lanes(peak, distance), peak);
    return peak[0];
}

/* Sums the terms, and with `keep` stores them. Meanwhile it fetches what follows, the next line. */
FN double sum_terms(lane *to, const lane *from, int64_t length, double largest, bool keep) {
    const summit peak = summit_of(v_splat((lane)largest));
    sums s = {{{0}}};
    int64_t i = 0;
    for (; i + BATCH * LANES <= length; i += BATCH * LANES) {
        for (int at = 0; at < BATCH * WK_VECTOR_BYTES; at += WK_CACHE_LINE) {
            wk_prefetch(from + i, length * (int64_t)sizeof(lane) + at);
            if (keep) wk_prefetch(to + i, WK_SOFTMAX_PANEL_BYTES * 16 + at);
        }
        add_to(&s, batch_of(to + i, from + i, LANES, peak, keep));
    }
    for (; i + LANES <= length; i += LANES) {
        vec term = term_of(v_load(from + i), peak);
        if (keep) v_store(to + i, term);
        add_to(&s, term);
    }
    if (i < length) {
        vec term = term_of(load_few(from + i, length - i), peak);
        if (keep) memcpy(to + i, &term, (length - i) * sizeof(lane));
        add_to(&s, term);
    }
    double total = 0;
    for (int p = 0; p < PARTS; p++)
        for (int k = 0; k < PART_LANES; k++) total += s.of[p][k];
    return total;
}

static double total_of(const void *from, int64_t length, double peak) {
    return sum_terms((lane *)from, from, length, peak, false);
}

static void finish(void *result, const void *data, int64_t length, double peak, double total,
                   bool logarithm) {
    lane *to = result;
    const lane *from = data;
    if (logarithm) {
        lane shift = (lane)log(total);
        for (int64_t i = 0; i < length; i++) to[i] = (from[i] - (lane)peak) - shift;
        return;
    }
    const summit peaks = summit_of(v_splat((lane)peak));
    vec scale = v_splat((lane)(1 / total));
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        v_store(to + i, term_of(v_load(from + i), peaks) * scale);
    vec last = term_of(load_few(from + i, length - i), peaks) * scale;
    memcpy(to + i, &last, (length - i) * sizeof(lane));
}

static void line(void *result, const void *from, int64_t length, bool logarithm) {
    lane *to = result;
    double peak = peak_of(from, length);
    if (logarithm) {
        finish(to, from, length, peak, sum_terms(to, from, length, peak, false), true);
        return;
    }
    lane scale = (lane)(1 / sum_terms(to, from, length, peak, true));
    for (int64_t i = 0; i < length; i++) to[i] *= scale;
}

/* One cache line of each row of a panel. */
FN void columns(lane *first, const lane *end, int64_t pitch, bool logarithm) {
    enum { WAYS = WK_SOFTMAX_PANEL_BYTES / WK_VECTOR_BYTES };
    vec peak[WAYS], last[WAYS];
    sums s[WAYS] = {{{{0}}}};
    int64_t span = end - first;
    for (int w = 0; w < WAYS; w++) peak[w] = v_splat(-INFINITY);
    for (int64_t at = 0; at < span; at += pitch)
        for (int64_t w = 0; w < WAYS; w++)
            peak[w] = v_greater(v_load(first + at + w * LANES), peak[w]);
    summit summits[WAYS];
    for (int w = 0; w < WAYS; w++) summits[w] = summit_of(peak[w]);
    const int64_t batched = span - span % (BATCH * pitch);
    for (int64_t at = 0; at < batched; at += BATCH * pitch) {
#pragma GCC unroll 1
        for (int64_t w = 0; w < WAYS; w++) {
            lane *x = first + at + w * LANES;
            add_to(&s[w], batch_of(x, x, pitch, summits[w], !logarithm));
        }
    }
    for (int64_t at = batched; at < span; at += pitch) {
#pragma GCC unroll 2
        for (int64_t w = 0; w < WAYS; w++) {
            vec term = term_of(v_load(first + at + w * LANES), summits[w]);
            if (!logarithm) v_store(first + at + w * LANES, term);
            add_to(&s[w], term);
        }
    }
    for (int w = 0; w < WAYS; w++)
        last[w] = logarithm ? v_log(narrowed(&s[w])) : 1 / narrowed(&s[w]);
    for (int64_t at = 0; at < span; at += pitch) {
        for (int64_t w = 0; w < WAYS; w++) {
            vec x = v_load(first + at + w * LANES);
            v_store(first + at + w * LANES, logarithm ? (x - peak[w]) - last[w] : x * last[w]);
        }
    }
}

static void panel(void *data, int64_t length, int64_t pitch_bytes, bool logarithm) {
    lane *rows = data;
    int64_t pitch = pitch_bytes / (int64_t)sizeof(lane);
    for (int64_t first = 0; first < pitch; first += WK_SOFTMAX_PANEL_BYTES / sizeof(lane))
        columns(rows + first, rows + length * pitch, pitch, logarithm);
}
