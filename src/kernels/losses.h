/* The losses of one pair of elements, for both the pointwise and the reducing form. Compiled for
 * the GPU too. */
#ifndef WK_LOSSES_H
#define WK_LOSSES_H
#if FLOATING

/* Where float32 results are computed in float64 lanes, the quicker functions are exact enough. */
#if WIDE_FLOAT && !FULL_RANGE
FN vec term_log(vec x) { return v_log_for_float(x); }
FN vec term_exp(vec x) { return v_exp_for_float(v_lesser(v_splat(700), x)); }
FN vec term_log1p(vec x) { return v_select(v_abs(x) < 0x1p-26, x, v_log_for_float(1 + x)); }
#else
FN vec term_log(vec x) { return v_log(x); }
FN vec term_exp(vec x) { return v_exp(x); }
FN vec term_log1p(vec x) { return v_log1p(x); }
#endif

/* x ln x, which is 0 at 0. */
FN vec x_log_x(vec x) {
#if WIDE_FLOAT && !FULL_RANGE
    /* The factor brings in the zeros, infinities and NaNs that the logarithm leaves out. */
    return v_scaled_log(v_nan_where(x < 0, x), x);
#else
    return v_keep(x != 0, x * term_log(x));
#endif
}

FN vec smooth_l1_term(vec x, vec y, vec beta) {
    vec gap = v_abs(x - y);
    return v_select(gap < beta, gap / beta * gap / 2, gap - beta / 2);
}

FN vec huber_term(vec x, vec y, vec delta) {
    vec gap = v_abs(x - y);
    vec near = v_lesser(delta, gap);
    return near * (gap - near / 2);
}

/* As in PyTorch, no logarithm counts as less than -100. */
FN vec cross_entropy_term(vec x, vec y) {
    vec least = v_splat(-100);
    return (y - 1) * v_greater(least, term_log1p(-x)) - y * v_greater(least, term_log(x));
}

FN vec logit_entropy_term(vec x, vec y) {
    return v_select(x > 0, 1 - y, -y) * x + term_log1p(term_exp(-v_abs(x)));
}

FN vec divergence_term(vec x, vec y) { return x_log_x(y) - y * x; }
FN vec log_divergence_term(vec x, vec y) { return term_exp(y) * (y - x); }

#endif
#endif
