/* Bounds and replacements. */

POINTWISE(unchanged, vec x) { return x; }
POINTWISE(maximum, vec a, vec b) { return v_select(v_isnan(a), a, v_greater(a, b)); }
POINTWISE(minimum, vec a, vec b) { return v_select(v_isnan(a), a, v_lesser(a, b)); }
POINTWISE(clamp, vec x, vec low, vec high) { return minimum_of(maximum_of(x, low), high); }
POINTWISE(masked_fill, vec x, vec where, vec value) { return v_select(where != 0, value, x); }

#if FLOATING
POINTWISE(nan_to_num, vec x, vec for_nan, vec for_high, vec for_low) {
    vec bounded = v_select(x == INFINITY, for_high, v_select(x == -INFINITY, for_low, x));
    return v_select(v_isnan(x), for_nan, bounded);
}
#endif
