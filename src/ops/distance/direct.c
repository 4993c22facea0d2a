/* The distance between two rows, from their differences in float64. */
#include "ops/distance/pairs.h"

enum { PIECE = 1024 };

typedef union piece {
    double reals[PIECE];
    int64_t integers[PIECE];
} piece;

wk_ruler wk_ruler_for(const wk_pairs *pairs) {
    wick_dtype read_as = pairs->read_as;
    wick_dtype staged = wk_holds_exactly(WICK_FLOAT32, read_as) ? WICK_FLOAT32 : WICK_FLOAT64;
    if (read_as == WICK_INT64) staged = read_as;
    return (wk_ruler){pairs,
                      wk_term_of_order(pairs->p),
                      staged,
                      wk_copier_for(pairs->a.dtype, read_as, staged),
                      wk_copier_for(pairs->b.dtype, read_as, staged),
                      wk_distance()};
}

/* Subtracts before rounding to float64, which would lose the gap between large neighbours. */
static double integer_total(const wk_ruler *ruler, const wk_row_term *term, const int64_t *a,
                            const int64_t *b, int64_t count) {
    static const double zeros[PIECE];
    double gaps[PIECE];
    for (int64_t k = 0; k < count; k++)
        gaps[k] = (double)((uint64_t)wk_max(a[k], b[k]) - (uint64_t)wk_min(a[k], b[k]));
    return ruler->kernels->doubles(term, gaps, zeros, count);
}

static double total_of(const wk_ruler *ruler, wk_row_term term, char *row_a, char *row_b) {
    const wk_pairs *pairs = ruler->pairs;
    int64_t step_a = pairs->a.plane.step, step_b = pairs->b.plane.step;
    double total = 0;
    for (int64_t k = 0; k < pairs->depth && !isnan(total); k += PIECE) {
        int64_t count = wk_min(PIECE, pairs->depth - k);
        piece buffer_a, buffer_b;
        const void *a = wk_read_memory(&ruler->stage_a, (wk_plane){row_a + k * step_a, step_a},
                                       count, 1, &buffer_a);
        const void *b = wk_read_memory(&ruler->stage_b, (wk_plane){row_b + k * step_b, step_b},
                                       count, 1, &buffer_b);
        double more;
        switch (ruler->staged) {
        case WICK_FLOAT32: more = ruler->kernels->floats(&term, a, b, count); break;
        case WICK_FLOAT64: more = ruler->kernels->doubles(&term, a, b, count); break;
        default: more = integer_total(ruler, &term, a, b, count); break;
        }
        if (term.term != WK_TERM_PEAK) {
            total += more;
        } else if (!(more <= total)) {
            total = more;
        }
    }
    return total;
}

static double root(double total, double p) { return p == 2 ? sqrt(total) : pow(total, 1 / p); }

double wk_ruler_distance(const wk_ruler *ruler, char *row_a, char *row_b) {
    double p = ruler->pairs->p;
    if (ruler->term != WK_TERM_POWER) {
        double total = total_of(ruler, (wk_row_term){ruler->term}, row_a, row_b);
        if (ruler->term != WK_TERM_SQUARE) return total;
        if (ruler->pairs->read_as != WICK_FLOAT64 || wk_total_in_range(total)) return sqrt(total);
    }
    /* In units of the largest gap, no power leaves the range of float64. */
    double peak = total_of(ruler, (wk_row_term){WK_TERM_PEAK}, row_a, row_b);
    if (peak == 0 || !isfinite(peak)) return peak;
    return peak * root(total_of(ruler, (wk_row_term){WK_TERM_POWER, p, peak}, row_a, row_b), p);
}
