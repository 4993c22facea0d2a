/* Words for float64 lanes that are built from the vocabulary alone. Compiled for the GPU too. */
#ifndef WK_VECTOR_DOUBLE_H
#define WK_VECTOR_DOUBLE_H

/* NaN stays NaN. */
FN vec v_clamp(vec x, lane low, lane high) {
    return v_lesser(v_splat(high), v_greater(v_splat(low), x));
}

/* A normal x is v_fraction(x) * 2^v_exponent(x), with the fraction's size in [1, 2). */
FN vec v_fraction(vec x) {
    return v_from_bits((v_bits(x) & 0x800fffffffffffffUL) | 0x3ff0000000000000UL);
}

FN vec v_exponent(vec x) {
    return v_from_bits(v_bits(v_abs(x)) >> 52 | 0x4330000000000000UL) - (0x1p52 + 1023);
}

/* Adding this rounds to an integer, and leaves its biased exponent in the lowest bits. */
#define EXPONENT_ROUNDER (0x1.8p52 + 1023)

/* For an integer from -1022 to 1023. */
FN vec v_power_of_two(vec n) { return v_from_bits(v_bits(n + EXPONENT_ROUNDER) << 52); }

/* e^x for x up to 700, within 2e-9 relatively: a thirtieth of a float32 ulp, at a quarter of the
 * cost of v_exp. It is exact at 0, and never gives less than e^-700. */
FN vec v_exp_for_float(vec x) {
    const vec log2_e = v_splat(1.4426950408889634);
    x = v_greater(v_splat(-700), x);
    vec rounded = v_fma(x, log2_e, v_splat(EXPONENT_ROUNDER));
    vec r = v_fma(x, log2_e, EXPONENT_ROUNDER - rounded);
    /* The minimax polynomial for 2^r on [-1/2, 1/2]. */
    vec power = v_fma(r, v_splat(0.0001535336180602566), v_splat(0.0013398874445433653));
    power = v_fma(r, power, v_splat(0.009618437358326029));
    power = v_fma(r, power, v_splat(0.055503324710266616));
    power = v_fma(r, power, v_splat(0.24022647913619474));
    power = v_fma(r, power, v_splat(0.6931472028551285));
    return v_fma(r, power, v_splat(1)) * v_from_bits(v_bits(rounded) << 52);
}

/* (1 + r / next) / factorial */
FN vec two_terms(vec r, double factorial, double next) {
    return v_fma(r, v_splat(1 / (factorial * next)), v_splat(1 / factorial));
}

/* e^x within an ulp for x up to 700, by Taylor's series; 0 below e^-700, which no sum near 1 feels.
 */
FN vec v_exp_for_sum(vec x) {
    vec rounded = v_fma(x, v_splat(1.4426950408889634), v_splat(EXPONENT_ROUNDER));
    vec n = rounded - EXPONENT_ROUNDER;
    vec r = v_fma(n, v_splat(-0x1.a39ef35793c76p-33), v_fma(n, v_splat(-0x1.62e42feep-1), x));
    vec square = r * r, fourth = square * square;
    vec high = v_fma(square, two_terms(r, 479001600.0, 13), two_terms(r, 3628800.0, 11));
    vec middle = v_fma(square, two_terms(r, 40320.0, 9), two_terms(r, 720.0, 7));
    vec low = v_fma(square, two_terms(r, 24.0, 5), two_terms(r, 2.0, 3));
    vec rest = v_fma(square, v_fma(fourth, v_fma(fourth, high, middle), low), r);
    return v_keep(v_not(x < -700), (1 + rest) * v_from_bits(v_bits(rounded) << 52));
}

/* factor * ln x for a positive x in the range of a float32, within 1e-9 relatively, at a third of
 * the cost of v_log. The logarithms of 0, infinity and NaN come out finite, near -709 and 710. */
FN vec v_scaled_log(vec factor, vec x) {
    /* x is 2^exponent times a fraction from the root of 1/2 to that of 2. */
    const unsigned long root_of_half = 0x3fe6a09e667f3bcdUL;
    bits moved = v_bits(x) + (0x3ff0000000000000UL - root_of_half);
    vec exponent = v_from_bits(moved >> 52 | 0x4330000000000000UL) - (0x1p52 + 1023);
    vec fraction = v_from_bits((moved & 0x000fffffffffffffUL) + root_of_half);
    /* ln f = 2 atanh s, by a minimax polynomial. */
    vec s = (fraction - 1) / (fraction + 1);
    vec z = s * s;
    vec series = v_fma(z * z, v_fma(z, v_splat(0.29871727915523866), v_splat(0.39977541568689545)),
                       v_fma(z, v_splat(0.6666677638169072), v_splat(2)));
    return factor * v_fma(s, series, 0.6931471805599453 * exponent);
}

FN vec v_log_for_float(vec x) {
    vec result = v_scaled_log(v_splat(1), x);
    mask ordinary = (x > 0) & (x < INFINITY);
    if (!v_any(v_not(ordinary))) return result;
    return v_select(ordinary, result,
                    v_select(x == 0, v_splat(-INFINITY), v_select(x > 0, x, v_splat(NAN))));
}

#endif
