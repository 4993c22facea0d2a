/* The panel loops of distance.h, for the lane type of the file that includes this. */
#pragma once

#include "kernels/distance/distance.h"
#include "kernels/vector/vector.h"

/* A strip of ROWS by VECTORS totals stays in registers, beside one step of the second panel. */
enum {
    VECTORS = 3,
    WIDTH = VECTORS * LANES,
    ROWS = WK_VECTOR_BYTES == 64 ? 8 : (WIDTH % 4 == 0 ? 4 : 3),
    STRIPS = WIDTH / ROWS,
    STRIP_VECTORS = ROWS * VECTORS,
};
_Static_assert(WIDTH % ROWS == 0 && WIDTH <= (int)WK_WIDEST_PANEL, "strips must fill a tile");

FN vec absorb(wk_term term, vec total, vec a, vec b) {
    vec gap = a - b;
    switch (term) {
    case WK_TERM_PRODUCT: return v_fma(a, b, total);
    case WK_TERM_SQUARE: return v_fma(gap, gap, total);
    case WK_TERM_PEAK: return v_max(total, v_abs(gap));
    case WK_TERM_DIFFERS: return total + v_nan_where(v_isnan(gap), v_keep(gap != 0, v_splat(1)));
    default: return total + v_abs(gap);
    }
}

FN double merged(wk_term term, double total, double more) {
    if (term != WK_TERM_PEAK) return total + more;
    return more > total || isnan(more) ? more : total;
}

/* In the order of a tile's sums, so that a row's cosine with itself is exactly 1. */
static void prepare(void *panel, int64_t depth, const void *centre, double *squares) {
    for (int r = 0; r < WIDTH; r++) squares[r] = 0;
    for (int64_t first = 0; first < depth; first += WK_STRETCH) {
        double sums[WIDTH] = {0};
        for (int64_t k = first; k < wk_min(first + WK_STRETCH, depth); k++) {
            lane *step = (lane *)panel + k * WIDTH;
            lane middle = centre ? ((const lane *)centre)[k] : 0;
#pragma GCC unroll 1
            for (int r = 0; r < WIDTH; r++) {
                step[r] -= middle;
                sums[r] += (double)step[r] * step[r];
            }
        }
        for (int r = 0; r < WIDTH; r++) squares[r] += sums[r];
    }
}

/* Strip `s` of a tile, over steps `begin` to `end` of the stretch from `first`. Between them, the
 * strips fetch the next stretch of both panels, or at the end what the next tile starts with. */
FN void strip(wk_term term, const lane *a, const lane *b, int64_t depth, int64_t first, int64_t s,
              int64_t begin, int64_t end, vec total[ROWS][VECTORS]) {
    enum { HALF = (STRIPS + 1) / 2 };
    int64_t count = wk_min(WK_STRETCH, depth - first), next = first + count;
    const lane *ahead = s < HALF ? b + next * WIDTH : a + (next < depth ? next : 0) * WIDTH;
    int64_t offset = s % HALF * (WK_STRETCH * WK_CACHE_LINE / 2);
    a += (first + begin) * WIDTH + s * ROWS;
    b += (first + begin) * WIDTH;
#pragma GCC unroll 2
    for (int64_t k = begin; k < wk_min(end, count); k++, a += WIDTH, b += WIDTH) {
        wk_prefetch(ahead, offset + k * (WK_CACHE_LINE / 2));
#pragma GCC unroll 8
        for (int r = 0; r < ROWS; r++) {
#pragma GCC unroll 3
            for (int64_t v = 0; v < VECTORS; v++)
                total[r][v] = absorb(term, total[r][v], v_splat(a[r]), v_load(b + v * LANES));
        }
    }
}

FN void tile_of(wk_term term, const lane *a, const lane *b, int64_t depth, double *totals) {
    for (int64_t first = 0; first < depth; first += WK_STRETCH) {
        for (int64_t s = 0; s < STRIPS; s++) {
            vec total[ROWS][VECTORS] = {0};
            strip(term, a, b, depth, first, s, 0, WK_STRETCH, total);
            lane sums[ROWS * WIDTH];
#pragma GCC unroll 24
            for (int64_t i = 0; i < STRIP_VECTORS; i++)
                v_store(sums + i * LANES, total[i / VECTORS][i % VECTORS]);
            double *to = totals + s * ROWS * WIDTH;
            if (first == 0) {
                for (int i = 0; i < ROWS * WIDTH; i++) to[i] = sums[i];
            } else {
                for (int i = 0; i < ROWS * WIDTH; i++) to[i] = merged(term, to[i], sums[i]);
            }
        }
    }
}

static void tile(wk_term term, const void *a, const void *b, int64_t depth, double *totals) {
    switch (term) {
    case WK_TERM_PRODUCT: tile_of(WK_TERM_PRODUCT, a, b, depth, totals); break;
    case WK_TERM_SQUARE: tile_of(WK_TERM_SQUARE, a, b, depth, totals); break;
    case WK_TERM_PEAK: tile_of(WK_TERM_PEAK, a, b, depth, totals); break;
    case WK_TERM_DIFFERS: tile_of(WK_TERM_DIFFERS, a, b, depth, totals); break;
    default: tile_of(WK_TERM_GAP, a, b, depth, totals); break;
    }
}
