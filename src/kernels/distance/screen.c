#include "kernels/distance/screen.h"

#define WK_ELEMENT f32
#define WK_LANE f32
#include "kernels/vector/vector.h"

/* ROWS by VECTORS totals stay in sixteen registers, beside a step of the queries and of one row. */
enum { ROWS = WK_SCREEN_ROWS, VECTORS = 2, WIDTH = VECTORS * LANES };

typedef int32_t totals __attribute__((vector_size(WK_VECTOR_BYTES)));

static void round_all(int16_t *restrict to, const double *x, const double *centre, double scale,
                      int64_t count) {
    for (int64_t i = 0; i < count; i++)
        to[i] = (int16_t)((int32_t)((x[i] - centre[i]) * scale + 65536.5) - 65536);
}

/* Adds to each lane the products of its two 16-bit halves with those of `couple`. */
FN totals add_products(totals total, totals couples, const int32_t *couple) {
    int32_t both;
    memcpy(&both, couple, sizeof both);
#if defined(X86)
    total += (totals)X86(madd_epi16)((x86_bits)couples, X86(set1_epi32)(both));
    __asm__("" : "+v"(total)); /* or GCC regroups the sums, and runs out of registers */
    return total;
#elif defined(__aarch64__)
    total = vmlal_n_s16(total, vmovn_s32(couples), (int16_t)both);
    return vmlal_n_s16(total, vshrn_n_s32(couples, 16), (int16_t)(both >> 16));
#else
    return total + (couples << 16 >> 16) * (int16_t)both + (couples >> 16) * (both >> 16);
#endif
}

static int64_t screen(const wk_screen_job *job, int64_t row, uint32_t *left) {
    const int64_t couples = job->couples;
    for (; row < job->rows; row += ROWS) {
        totals total[ROWS][VECTORS];
#pragma GCC unroll 12
        for (int i = 0; i < ROWS * VECTORS; i++)
            total[i / VECTORS][i % VECTORS] = job->slack + (totals){0};
        const int32_t *base = job->base + row * couples;
#pragma GCC unroll 2
        for (int64_t k = 0; k < couples; k++) {
#pragma GCC unroll 12
            for (int i = 0; i < ROWS * VECTORS; i++) {
                const int64_t r = i / VECTORS, v = i % VECTORS;
                totals queries;
                memcpy(&queries, job->queries + k * WIDTH + v * LANES, sizeof queries);
                total[r][v] = add_products(total[r][v], queries, base + r * couples + k);
            }
        }
        bits kept[ROWS][VECTORS], any = {0};
#pragma GCC unroll 12
        for (int i = 0; i < ROWS * VECTORS; i++) {
            const int64_t r = i / VECTORS, v = i % VECTORS;
            vec most = v_load(job->query_scales + v * LANES) * job->scales[row + r] *
                       __builtin_convertvector(total[r][v], vec);
            any |= kept[r][v] =
                ~(bits)(job->offsets[row + r] - most > v_load(job->limits + v * LANES));
        }
        if (!RARELY((mask)any)) continue;
        for (int r = 0; r < ROWS; r++) {
            left[r] = 0;
            for (int i = 0; i < WIDTH; i++) left[r] |= kept[r][i / LANES][i % LANES] & 1U << i;
        }
        break;
    }
    return row;
}

const wk_screen_kernels WK_FOR_ISA(wk_screen) = {WIDTH, round_all, screen};
