/* The largest and smallest, and where they are. NaN wins, and ties go to the lowest index. */
#if NATIVE

FN void start_at_first(vec *s, datum in) { s[0] = in.x; }
FN void start_at_first_size(vec *s, datum in) { s[0] = v_abs(in.x); }
FN void max_absorb(vec *s, datum in) { s[0] = v_max(in.x, s[0]); }
FN void min_absorb(vec *s, datum in) { s[0] = v_min(in.x, s[0]); }
FN void max_merge(vec *s, const vec *other, datum in) { s[0] = v_max(other[0], s[0]); }
FN void min_merge(vec *s, const vec *other, datum in) { s[0] = v_min(other[0], s[0]); }

FN void extreme_finish(vec *s, datum in) { s[0] = v_usual_nan(s[0]); }

REDUCER(max, 1, start_at_first, max_absorb, max_merge, extreme_finish);
REDUCER(min, 1, start_at_first, min_absorb, min_merge, extreme_finish);

#if FLOATING
FN vec larger_size(vec a, vec b) { return v_max(a, b); }
FN vec smaller_size(vec a, vec b) { return v_min(a, b); }
#else
/* Compared without a sign, since the size of the most negative integer wraps to itself. */
FN vec larger_size(vec a, vec b) { return v_select((bits)a > (bits)b, a, b); }
FN vec smaller_size(vec a, vec b) { return v_select((bits)a < (bits)b, a, b); }
#endif

FN void abs_max_absorb(vec *s, datum in) { s[0] = larger_size(v_abs(in.x), s[0]); }
FN void abs_min_absorb(vec *s, datum in) { s[0] = smaller_size(v_abs(in.x), s[0]); }
FN void abs_max_merge(vec *s, const vec *other, datum in) { s[0] = larger_size(other[0], s[0]); }
FN void abs_min_merge(vec *s, const vec *other, datum in) { s[0] = smaller_size(other[0], s[0]); }

REDUCER(abs_max, 1, start_at_first_size, abs_max_absorb, abs_max_merge, extreme_finish);
REDUCER(abs_min, 1, start_at_first_size, abs_min_absorb, abs_min_merge, extreme_finish);

FN void range_start(vec *s, datum in) { s[0] = s[1] = in.x; }

/* The maximum alone keeps track of NaN. */
FN void range_absorb(vec *s, datum in) {
    s[0] = v_lesser(in.x, s[0]);
    s[1] = v_max(in.x, s[1]);
}

FN void range_merge(vec *s, const vec *other, datum in) {
    s[0] = v_lesser(other[0], s[0]);
    s[1] = v_max(other[1], s[1]);
}

FN void range_finish(vec *s, datum in) {
    s[1] = v_usual_nan(s[1]);
    s[0] = v_select(v_isnan(s[1]), s[1], s[0]);
}

REDUCER(range, 2, range_start, range_absorb, range_merge, range_finish);

FN void any_absorb(vec *s, datum in) { s[0] = v_select(in.x != 0, v_splat(1), s[0]); }
FN void any_merge(vec *s, const vec *other, datum in) { s[0] = v_greater(other[0], s[0]); }
FN void all_absorb(vec *s, datum in) { s[0] = v_keep(in.x != 0, s[0]); }
FN void all_merge(vec *s, const vec *other, datum in) { s[0] = v_lesser(other[0], s[0]); }

REDUCER(any, 1, start_at_zero, any_absorb, any_merge, finish_as_is);
REDUCER(all, 1, start_at_one, all_absorb, all_merge, finish_as_is);

FN void any_nan_absorb(vec *s, datum in) { s[0] = v_select(v_isnan(in.x), v_splat(1), s[0]); }

FN void any_inf_absorb(vec *s, datum in) {
#if FLOATING
    s[0] = v_select(v_abs(in.x) == INFINITY, v_splat(1), s[0]);
#endif
}

REDUCER(any_nan, 1, start_at_zero, any_nan_absorb, any_merge, finish_as_is);
REDUCER(any_inf, 1, start_at_zero, any_inf_absorb, any_merge, finish_as_is);

#endif

#if ON_CPU
#include "kernels/move/locate.h"
#endif

/* Indices ride in the lanes, so narrow lanes serve only reductions whose indices they hold. */

enum { BEST, BEST_INDEX, ARG_SLOTS };

/* Whether `best` stays when `x` comes later. */
FN mask holds(vec best, vec x, bool largest) {
    return (largest ? x <= best : x >= best) | v_isnan(best);
}

FN void arg_keep(vec *s, mask stays, vec x, vec index) {
    s[BEST] = v_select(stays, s[BEST], x);
    s[BEST_INDEX] = v_select(stays, s[BEST_INDEX], index);
}

FN void arg_merge(vec *s, const vec *other, bool largest) {
    mask earlier_and_as_good =
        (other[BEST_INDEX] < s[BEST_INDEX]) & holds(other[BEST], s[BEST], largest);
    arg_keep(s, holds(s[BEST], other[BEST], largest) & v_not(earlier_and_as_good), other[BEST],
             other[BEST_INDEX]);
}

FN void arg_start(vec *s, datum in) {
    s[BEST] = in.x;
    s[BEST_INDEX] = in.index;
}

FN void argmax_absorb(vec *s, datum in) { arg_keep(s, holds(s[BEST], in.x, true), in.x, in.index); }
FN void argmin_absorb(vec *s, datum in) {
    arg_keep(s, holds(s[BEST], in.x, false), in.x, in.index);
}
FN void argmax_merge(vec *s, const vec *other, datum in) { arg_merge(s, other, true); }
FN void argmin_merge(vec *s, const vec *other, datum in) { arg_merge(s, other, false); }

#if ON_CPU
FN bool arg_take_located(vec *s, const char *run, int64_t at, datum in, int64_t index_step) {
    s[BEST] = v_splat(lane_of(run + at * sizeof(element)));
    s[BEST_INDEX] = in.index + (lane)(at * index_step);
    return true;
}

FN bool argmax_absorb_run(vec *s, const char *run, int64_t length, datum in, int64_t index_step) {
    return arg_take_located(s, run, locate_max(run, length), in, index_step);
}

FN bool argmin_absorb_run(vec *s, const char *run, int64_t length, datum in, int64_t index_step) {
    return arg_take_located(s, run, locate_min(run, length), in, index_step);
}

/* A byte, and below it a row that counts down, so that the first of the largest wins. */
FN halves gather_largest(halves so_far, halves x, uint16_t row) {
    x = x << 8 | (uint16_t)(255 - row);
    for (size_t i = 0; i < sizeof x / sizeof x[0]; i++)
        so_far[i] = x[i] > so_far[i] ? x[i] : so_far[i];
    return so_far;
}

FN halves gather_smallest(halves so_far, halves x, uint16_t row) {
    return gather_largest(so_far, ~x, row);
}

FN void arg_absorb_block(vec *s, gathered b, datum in, bool largest) {
    vec byte = {0};
    for (int i = 0; i < LANES; i++) byte[i] = (lane)((int32_t)b.total[i] >> 8);
    vec row = byte * 255 + byte + 255 - b.total, x = largest ? byte : 255 - byte;
    arg_keep(s, holds(s[BEST], x, largest), x, in.index + row * b.index_step);
}

FN void argmax_absorb_block(vec *s, gathered b, datum in) { arg_absorb_block(s, b, in, true); }
FN void argmin_absorb_block(vec *s, gathered b, datum in) { arg_absorb_block(s, b, in, false); }
#endif

REDUCER(argmax, ARG_SLOTS, arg_start, argmax_absorb, argmax_merge, finish_as_is,
        .index_slot = BEST_INDEX, .shortest_run = 32 * LANES, .absorb_run = argmax_absorb_run,
        .gather = gather_largest, .absorb_block = argmax_absorb_block);
REDUCER(argmin, ARG_SLOTS, arg_start, argmin_absorb, argmin_merge, finish_as_is,
        .index_slot = BEST_INDEX, .shortest_run = 32 * LANES, .absorb_run = argmin_absorb_run,
        .gather = gather_smallest, .absorb_block = argmin_absorb_block);
