/* The running log of a sum of exponentials. A state is the largest element so far, and the sum of
 * e^(x - largest) over the others, so a result is largest + log1p(sum). Neither the exponential nor
 * the logarithm waits for the one before it. */
#include "kernels/line/scan_loops.h"

#include <math.h>

/* Terms of the two series: they leave 1e-10 of a float32 result, and 1e-17 of a float64 one. */
typedef struct precision {
    int exp_terms, log_terms;
    bool compensates; /* since a plain sum of n like doubles can be n/3 ulp out */
} precision;

static const precision single = {10, 6}, full = {14, 11, true};

#define LN2_HIGH 0x1.62e42feep-1 /* short enough that its product with an exponent is exact */
#define LN2_LOW 0x1.a39ef35793c76p-33
#define ROUNDER \
    (0x1.8p52 + 1023) /* adding it leaves an integer's biased exponent in the low bits */

WK_INLINE doubles series(doubles x, const double *coefficient, int terms) {
    doubles square = x * x, sum = splat(0);
    int i = terms;
    if (i % 2) sum = splat(coefficient[--i]);
#pragma GCC unroll 8
    for (; i > 0; i -= 2) {
        doubles pair = coefficient[i - 2] + coefficient[i - 1] * x;
        sum = i == terms ? pair : sum * square + pair;
    }
    return sum;
}

/* e^-x for x >= 0 or NaN; 0 in place of a subnormal number. */
WK_INLINE doubles decay(doubles x, int terms) {
    static const double taylor[] = {1,
                                    1,
                                    1. / 2,
                                    1. / 6,
                                    1. / 24,
                                    1. / 120,
                                    1. / 720,
                                    1. / 5040,
                                    1. / 40320,
                                    1. / 362880,
                                    1. / 3628800,
                                    1. / 39916800,
                                    1. / 479001600,
                                    1. / 6227020800};
    doubles rounded = ROUNDER - x * M_LOG2E, halvings = ROUNDER - rounded;
    doubles rest = halvings * LN2_HIGH - x + halvings * LN2_LOW;
    doubles result = series(rest, taylor, terms) * (doubles)((unsigned_words)rounded << 52);
    return (doubles)((words)result & ~(words)(x > 708.39));
}

/* For x >= 0 or NaN. With 2^k the power of two nearest to 1 + x, it is k ln 2 + 2 atanh(z). */
WK_INLINE doubles log_one_plus(doubles x, int terms) {
    static const double taylor[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9, 2. / 11,
                                    2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21};
    unsigned_words biased = (unsigned_words)((1 + x) * M_SQRT2) >> 52;
    doubles power = (doubles)(biased << 52);
    doubles k = (doubles)(biased | (unsigned_words)splat(0x1p52)) - (0x1p52 + 1023);
    doubles z = (x - (power - 1)) / (x + (power + 1));
    return k * M_LN2 + z * series(z * z, taylor, terms);
}

/* Takes in x, and `others` times e^x besides. For none, -0.0 costs no addition. */
WK_INLINE void absorb(state *s, doubles x, doubles others, precision p) {
    doubles largest = (doubles)s->value, sum = (doubles)s->extra;
    /* Equal infinities are no distance apart. */
    doubles distance = (doubles)((words)magnitude(x - largest) & (words)(x != largest));
    doubles ratio = decay(distance, p.exp_terms);
    words rises = (words)(x > largest);
    s->value = (words)choose(rises, x, largest);
    if (!p.compensates) {
        s->extra = (words)choose(rises, (sum + 1) * ratio + others, sum + (others + 1) * ratio);
        return;
    }
    doubles scale = choose(rises, ratio, splat(1)), before = sum * scale;
    doubles term = choose(rises, ratio + others, (others + 1) * ratio), after = before + term;
    doubles taken = after - before;
    s->extra = (words)after;
    s->lost = (words)((doubles)s->lost * scale + ((before - (after - taken)) + (term - taken)));
}

WK_INLINE doubles sum_of(const state *s, precision p) {
    return p.compensates ? (doubles)s->extra + (doubles)s->lost : (doubles)s->extra;
}

WK_INLINE void step(state *s, words *x, int count, precision p) {
    doubles sums[WK_SCAN_LINES];
    for (int i = 0; i < count; i++) {
        absorb(s, (doubles)x[i], splat(-0.0), p);
        x[i] = s->value;
        sums[i] = sum_of(s, p);
    }
    for (int i = 0; i < count; i++)
        x[i] = (words)((doubles)x[i] + log_one_plus(sums[i], p.log_terms));
}

WK_INLINE void step_single(state *s, words *x, int count) { step(s, x, count, single); }
WK_INLINE void step_full(state *s, words *x, int count) { step(s, x, count, full); }

WK_INLINE void skip_single(state *s, words *x, int count) {
    for (int i = 0; i < count; i++) absorb(s, (doubles)x[i], splat(-0.0), single);
}

WK_INLINE void skip_full(state *s, words *x, int count) {
    for (int i = 0; i < count; i++) absorb(s, (doubles)x[i], splat(-0.0), full);
}

static bool merge(wk_scan_states states, wk_scan_states earlier, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        state s = {earlier.value[i] + (words){0}, earlier.extra[i] + (words){0},
                   .lost = earlier.lost[i] + (words){0}};
        double others = as_double(states.extra[i]) + as_double(states.lost[i]);
        absorb(&s, splat(as_double(states.value[i])), splat(others), full);
        states.value[i] = s.value[0];
        states.extra[i] = s.extra[0];
        states.lost[i] = s.lost[0];
    }
    return true;
}

static void advance_f32(const wk_scan_box *box) {
    advance(*box, (rule){step_single, WICK_FLOAT32, as_word(-INFINITY), .uses_extra = true,
                         .skip = skip_single});
}

static void advance_f64(const wk_scan_box *box) {
    advance(*box, (rule){step_full, WICK_FLOAT64, as_word(-INFINITY), .uses_extra = true,
                         .compensates = true, .skip = skip_full});
}

const wk_log_scan_kernels WK_FOR_ISA(wk_log_scan) = {
    .log_sum_exp[WICK_FLOAT32] = {{.real = -INFINITY}, advance_f32, merge},
    .log_sum_exp[WICK_FLOAT64] = {{.real = -INFINITY}, advance_f64, merge},
};
