/* Sums of exponentials and of powers. Both keep their terms relative to a large one. */
#if PLAIN_FLOAT

enum { RELATIVE_SUM, REFERENCE, RELATIVE_SLOTS, PEAK = RELATIVE_SLOTS };

#if FULL_RANGE
/* How far an element may rise above the reference before that moves. */
#define HEADROOM 0
FN vec exp_term(vec x) { return v_exp_for_sum(x); }
#elif !ON_CPU
/* A device's float32 exp is the fast one. Its argument is rounded, and so must stay small. */
#define HEADROOM 1
FN vec exp_term(vec x) { return exp((float)x); }
#else
#define HEADROOM 40
FN vec exp_term(vec x) { return v_exp_for_float(x); }
#endif

/* The reference stays finite, so that no infinity is taken from another. */
FN vec finite_reference(vec x) { return v_clamp(x, -DBL_MAX, DBL_MAX); }

FN void logsumexp_start(vec *s, datum in) {
    s[RELATIVE_SUM] = v_splat(0);
    s[REFERENCE] = finite_reference(in.x);
    s[PEAK] = v_splat(-INFINITY);
}

FN void logsumexp_absorb(vec *s, datum in) {
    vec rise = in.x - s[REFERENCE];
    if (RARELY(rise > HEADROOM)) {
        vec reference = v_select(rise > HEADROOM, finite_reference(in.x), s[REFERENCE]);
        s[RELATIVE_SUM] *= exp_term(s[REFERENCE] - reference);
        s[REFERENCE] = reference;
        /* Only an infinity is still too high, and PEAK will show that. */
        rise = v_lesser(v_splat(HEADROOM), in.x - reference);
    }
    s[RELATIVE_SUM] += exp_term(rise);
    s[PEAK] = v_greater(in.x, s[PEAK]);
}

FN void logsumexp_merge(vec *s, const vec *other, datum in) {
    mask lower = s[REFERENCE] < other[REFERENCE];
    vec high = v_select(lower, other[RELATIVE_SUM], s[RELATIVE_SUM]);
    vec low = v_select(lower, s[RELATIVE_SUM], other[RELATIVE_SUM]);
    vec gap = v_abs(s[REFERENCE] - other[REFERENCE]);
    s[RELATIVE_SUM] = high + (v_any(gap != 0) ? low * exp_term(-gap) : low);
    s[REFERENCE] = v_select(lower, other[REFERENCE], s[REFERENCE]);
    s[PEAK] = v_greater(other[PEAK], s[PEAK]);
}

/* Never below the largest element, so that no log-probability made from it is positive. */
FN void logsumexp_finish(vec *s, datum in) {
    s[0] = v_greater(s[PEAK], s[REFERENCE] + v_log(s[RELATIVE_SUM]));
}

#if ON_CPU
#include "kernels/line/softmax.h"

/* Softmax's terms are in float32 lanes, whose errors a run of them evens out. */
FN bool logsumexp_absorb_run(vec *s, const char *run, int64_t length, datum in,
                             int64_t index_step) {
    const wk_softmax_kernels *softmax = &WK_FOR_ISA(wk_softmax_float);
    double peak = FULL_RANGE ? NAN : softmax->peak(run, length);
    if (!isfinite(peak)) return false;
    s[REFERENCE] = s[PEAK] = v_splat(peak);
    s[RELATIVE_SUM][0] = softmax->total(run, length, peak);
    return true;
}
#endif

REDUCER(logsumexp, PEAK + 1, logsumexp_start, logsumexp_absorb, logsumexp_merge, logsumexp_finish,
        .shortest_run = 256, .absorb_run = logsumexp_absorb_run);

/* The norm of any finite order p but 0. The reference is the size whose power is largest. */
FN vec relative_power(vec size, vec reference, datum in) {
    return v_select(size == reference, v_splat(1), v_pow(size / reference, v_splat(in.args.p)));
}

FN void powers_add(vec *s, vec size, vec weight, datum in) {
    mask leads = in.args.p > 0 ? size > s[REFERENCE] : size < s[REFERENCE];
    vec reference = v_select(leads, size, s[REFERENCE]);
    vec power = relative_power(v_select(leads, s[REFERENCE], size), reference, in);
    s[RELATIVE_SUM] =
        v_select(leads, s[RELATIVE_SUM] * power + weight, s[RELATIVE_SUM] + weight * power);
    s[REFERENCE] = reference;
}

FN void powers_start(vec *s, datum in) {
    s[RELATIVE_SUM] = v_splat(0);
    s[REFERENCE] = v_abs(in.x);
}

FN void powers_absorb(vec *s, datum in) { powers_add(s, v_abs(in.x), v_splat(1), in); }
FN void powers_merge(vec *s, const vec *other, datum in) {
    powers_add(s, other[REFERENCE], other[RELATIVE_SUM], in);
}

FN void powers_finish(vec *s, datum in) {
    /* For a small order the factor can be out of range when the norm is not; its cube root cannot.
     */
    vec factor = v_pow(s[RELATIVE_SUM], v_splat(1 / in.args.p));
    vec norm = s[REFERENCE] * factor;
    mask out_of_range = (factor < DBL_MIN) | (factor > DBL_MAX);
    if (RARELY(out_of_range)) {
        vec third = v_clamp(v_pow(s[RELATIVE_SUM], v_splat(1 / (3 * in.args.p))), DBL_MIN, DBL_MAX);
        norm = v_select(out_of_range, s[REFERENCE] * third * third * third, norm);
    }
    s[0] = norm;
}

REDUCER(powers, RELATIVE_SLOTS, powers_start, powers_absorb, powers_merge, powers_finish);

#endif
