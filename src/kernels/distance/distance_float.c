/* Distances between panels in float32 lanes. */
#define WK_ELEMENT f32
#define WK_LANE f32
#include "kernels/distance/distance_panels.h"
#include "kernels/move/move.h"

/* With u = 2^-24, a product is under 128 + 256 roundings deep, so twice it errs by 384 u of
 * `size`, the sum of both rows' squares. A square above size / 4 thus errs by 1536 u of itself, and
 * its root by 768 u. Centring and the steps here add under 10 u: less than 5e-5 in all. The two
 * limits rule out overflow and any underflow that matters; a NaN fails them too. */
FN vec distance_from(vec product, vec size, bits *doubts) {
    vec square = v_fma(product, v_splat(-2), size);
    mask sound = (square > v_fma(size, v_splat(0.25F), v_splat(0x1p-80F))) & (size < 0x1p120F);
    *doubts |= ~(bits)sound;
    return v_select(sound, v_sqrt(square), v_splat((float)WK_DOUBTFUL));
}

/* Like terms all round one way, so a stretch is added up in short parts. */
FN void multiply_strip(const float *a, const float *b, int64_t depth, int64_t first, int64_t s,
                       vec sums[STRIP_VECTORS]) {
    enum { PART = WK_STRETCH / 4 };
#pragma GCC unroll 1
    for (int64_t k = 0; k < wk_min(WK_STRETCH, depth - first); k += PART) {
        vec total[ROWS][VECTORS] = {0};
        strip(WK_TERM_PRODUCT, a, b, depth, first, s, k, k + PART, total);
#pragma GCC unroll 24
        for (int i = 0; i < STRIP_VECTORS; i++) {
            vec more = total[i / VECTORS][i % VECTORS];
            sums[i] = k == 0 ? more : sums[i] + more;
        }
    }
}

static bool euclidean(const float *a, const float *b, int64_t depth, const double *squares_a,
                      const double *squares_b, float *to, int64_t pitch) {
    float of_a[WIDTH], of_b[WIDTH];
    for (int r = 0; r < WIDTH; r++) {
        of_a[r] = (float)squares_a[r];
        of_b[r] = (float)squares_b[r];
    }
    vec products[STRIPS][STRIP_VECTORS];
    bits doubts = {0};
    for (int64_t first = 0; first < depth; first += WK_STRETCH) {
        bool last = first + WK_STRETCH >= depth;
        for (int64_t s = 0; s < STRIPS; s++) {
            for (int64_t r = s * ROWS; last && r < (s + 1) * ROWS; r++)
                wk_prefetch_run((const char *)(to + r * pitch), sizeof of_b + WK_CACHE_LINE);
            vec more[STRIP_VECTORS];
            multiply_strip(a, b, depth, first, s, first == 0 ? products[s] : more);
            for (int i = 0; first > 0 && i < STRIP_VECTORS; i++) products[s][i] += more[i];
            if (!last) continue;
#pragma GCC unroll 24
            for (int64_t i = 0; i < STRIP_VECTORS; i++) {
                int64_t row = s * ROWS + i / VECTORS, column = i % VECTORS * LANES;
                vec size = of_a[row] + v_load(of_b + column);
                v_store(to + row * pitch + column, distance_from(products[s][i], size, &doubts));
            }
        }
    }
    return v_any((mask)doubts);
}

const wk_panel_kernels WK_FOR_ISA(wk_float_panels) = {WIDTH, prepare, tile, euclidean};
