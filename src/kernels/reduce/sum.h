/* Sums of floats and bytes, and counts. Floats add in double, where a float32 result does not feel
 * the error of any length that fits in memory. */
#ifndef WK_REDUCE_SUM_H
#define WK_REDUCE_SUM_H
#if WIDE_FLOAT

#if FULL_RANGE
/* Doubles can overflow on the way to a sum or mean that fits. So from the first huge term on, a
 * lane holds its total times 2^-80. */
enum { TOTAL, TOTAL_SCALE, SUM_SLOTS };

FN void sum_start(vec *s, datum in) {
    s[TOTAL] = v_splat(0);
    s[TOTAL_SCALE] = v_splat(1);
}

FN void sum_rescale(vec *s, vec scale) {
    s[TOTAL] *= scale / s[TOTAL_SCALE];
    s[TOTAL_SCALE] = scale;
}

FN void sum_make_room(vec *s, vec term) {
    mask huge = v_abs(term) > 0x1p940;
    if (RARELY(huge)) sum_rescale(s, v_select(huge, v_splat(0x1p-80), s[TOTAL_SCALE]));
}

FN void sum_add(vec *s, vec term) {
    sum_make_room(s, term);
    s[TOTAL] = v_fma(term, s[TOTAL_SCALE], s[TOTAL]);
}

FN void sum_merge(vec *s, const vec *other, datum in) {
    vec term = other[TOTAL];
    if (RARELY(s[TOTAL_SCALE] != other[TOTAL_SCALE])) {
        sum_rescale(s, v_lesser(s[TOTAL_SCALE], other[TOTAL_SCALE]));
        term *= s[TOTAL_SCALE] / other[TOTAL_SCALE];
    }
    s[TOTAL] += term;
}

FN vec sum_unscale(const vec *s, vec x) {
    return RARELY(s[TOTAL_SCALE] != 1) ? x / s[TOTAL_SCALE] : x;
}
#else
enum { TOTAL, SUM_SLOTS };

FN void sum_start(vec *s, datum in) { s[TOTAL] = v_splat(0); }
FN void sum_add(vec *s, vec term) { s[TOTAL] = v_add_aside(term, s[TOTAL]); }
FN void sum_merge(vec *s, const vec *other, datum in) { s[TOTAL] += other[TOTAL]; }
FN vec sum_unscale(const vec *s, vec x) { return x; }
#endif

FN void sum_finish(vec *s, datum in) {
    bool mean = in.args.flags & WK_TAKE_MEAN;
    s[0] = sum_unscale(s, mean ? divide(s[TOTAL], count_of(in)) : s[TOTAL]);
}

FN void sum_absorb(vec *s, datum in) { sum_add(s, in.x); }

#define BY_SUMS .gather = gather_sum, .absorb_block = absorb_total
REDUCER(sum, SUM_SLOTS, sum_start, sum_absorb, sum_merge, sum_finish, .starts_blank = true,
        .skips_zero = true, BY_SUMS);

FN void nansum_absorb(vec *s, datum in) { sum_add(s, v_keep(v_not(v_isnan(in.x)), in.x)); }
REDUCER(nansum, SUM_SLOTS, sum_start, nansum_absorb, sum_merge, sum_finish, BY_SUMS);

#if PLAIN_FLOAT
enum { NUMBERS = SUM_SLOTS, NANMEAN_SLOTS };

FN void nanmean_start(vec *s, datum in) {
    sum_start(s, in);
    s[NUMBERS] = v_splat(0);
}

FN void nanmean_absorb(vec *s, datum in) {
    nansum_absorb(s, in);
    s[NUMBERS] += v_keep(v_not(v_isnan(in.x)), v_splat(1));
}

FN void nanmean_merge(vec *s, const vec *other, datum in) {
    sum_merge(s, other, in);
    s[NUMBERS] += other[NUMBERS];
}

FN void nanmean_finish(vec *s, datum in) { s[0] = sum_unscale(s, s[TOTAL] / s[NUMBERS]); }
REDUCER(nanmean, NANMEAN_SLOTS, nanmean_start, nanmean_absorb, nanmean_merge, nanmean_finish);
#endif

FN void abs_sum_absorb(vec *s, datum in) { sum_add(s, v_abs(in.x)); }
REDUCER(abs_sum, SUM_SLOTS, sum_start, abs_sum_absorb, sum_merge, sum_finish, BY_SUMS);
#endif

#if WIDE
FN void count_where(vec *s, mask counted) { s[0] += v_keep(counted, v_splat(1)); }
FN void nonzero_absorb(vec *s, datum in) { count_where(s, in.x != 0); }

#if ON_CPU
/* A run is short enough to count in lanes as narrow as its elements, or nearly. */
FN bool nonzero_absorb_run(vec *s, const char *run, int64_t length, datum in, int64_t index_step) {
    const element *x = (const element *)run;
#if ELEMENT_IS(bf16)
    uint16_t count = 0;
    for (int64_t i = 0; i < length; i++) count += (x[i] & 0x7fff) != 0;
#else
    uint32_t count = 0;
    for (int64_t i = 0; i < length; i++) count += x[i] != 0;
#endif
    s[0][0] += (lane)count;
    return true;
}

FN halves gather_nonzero(halves so_far, halves x, uint16_t row) {
    return so_far - (halves)(x != 0);
}
#endif

FN void count_finish(vec *s, datum in) {
    if (in.args.flags & WK_TAKE_COMPLEMENT) s[0] = count_of(in) - s[0];
}

REDUCER(count_nonzero, 1, start_at_zero, nonzero_absorb, merge_by_adding, count_finish,
        .shortest_run = 256, .absorb_run = nonzero_absorb_run, .gather = gather_nonzero,
        .absorb_block = absorb_total);

/* Counts what lies from `p` to `q`, or in integer lanes from `low` to `high`. */
FN void within_absorb(vec *s, datum in) {
#if FLOATING
    vec x = v_from_bits(v_bits(in.x) & (in.args.flags & WK_TAKE_SIZES ? ~0UL >> 1 : ~0UL));
    count_where(s, (x >= in.args.p) & (x <= in.args.q));
#else
    count_where(s, (in.x >= in.args.low) & (in.x <= in.args.high));
#endif
}

REDUCER(within, 1, start_at_zero, within_absorb, merge_by_adding, count_finish,
        .starts_blank = true);

#endif
#endif
