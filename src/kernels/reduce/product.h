/* Products. Integers wrap in int64. */
#if PLAIN && !FLOATING

FN void product_absorb(vec *s, feed in) { s[0] *= in.x; }
FN void product_merge(vec *s, const vec *other, feed in) { s[0] *= other[0]; }
REDUCER(product, 1, start_at_one, product_absorb, product_merge, finish_as_is);

#elif PLAIN

/* A float product is FRACTION * 2^EXPONENT * SPECIAL, so that it neither overflows nor vanishes
 * before the end, and no subnormal slows it. SPECIAL takes the zeros, infinities and NaNs. */
enum { FRACTION, EXPONENT, SPECIAL, PRODUCT_SLOTS };

FN void product_start(vec *s, feed in) {
    s[FRACTION] = s[SPECIAL] = v_splat(1);
    s[EXPONENT] = v_splat(0);
}

FN void product_times(vec *s, vec x) {
    vec product = s[FRACTION] * x;
    if (RARELY(v_not((v_abs(product) > 0x1p-500) & (v_abs(product) < 0x1p500)))) {
        mask ordinary = (x != 0) & (v_abs(x) < INFINITY);
        s[SPECIAL] *= v_select(ordinary, v_splat(1), x);
        x = v_select(ordinary, x, v_splat(1));
        mask tiny = v_abs(x) < 0x1p-1000;
        x = v_select(tiny, x * 0x1p100, x);
        s[EXPONENT] += v_exponent(s[FRACTION]) + v_exponent(x) - v_keep(tiny, v_splat(100));
        product = v_fraction(s[FRACTION]) * v_fraction(x);
    }
    s[FRACTION] = product;
}

FN void product_absorb(vec *s, feed in) { product_times(s, in.x); }

FN void product_merge(vec *s, const vec *other, feed in) {
    product_times(s, other[FRACTION]);
    s[EXPONENT] += other[EXPONENT];
    s[SPECIAL] *= other[SPECIAL];
}

FN void product_finish(vec *s, feed in) {
    vec x = s[FRACTION] * s[SPECIAL];
    /* Two steps cover every exponent that leaves a finite, non-zero result. */
    if (v_any(s[EXPONENT] != 0)) {
        vec last = v_clamp(s[EXPONENT], -1000, 1000);
        x = x * v_power_of_two(v_clamp(s[EXPONENT] - last, -1000, 1000)) * v_power_of_two(last);
    }
    s[0] = x;
}

REDUCER(product, PRODUCT_SLOTS, product_start, product_absorb, product_merge, product_finish);

#endif
