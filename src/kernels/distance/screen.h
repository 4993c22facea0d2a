/* Ruling out pairs of rows by their product in 16-bit integers, which has twice the speed of
 * float32.
 *
 * A row is scaled to a length of at most WK_SCREEN_LENGTH and rounded, so no product overflows. */
#pragma once

#include "kernels/kernel.h"

enum { WK_SCREEN_LENGTH = 32000, WK_SCREEN_ROWS = 6 };

/* `width` queries against the rows of a base. A pair is ruled out if
 *     offset - query_scale * scale * (product + slack) > limit
 * so a NaN anywhere rules nothing out. */
typedef struct wk_screen_job {
    const int32_t *queries; /* couple k of query i is at [k * width + i] */
    const float *query_scales, *limits;
    const int32_t *base; /* row after row, up to a multiple of WK_SCREEN_ROWS */
    const float *scales, *offsets;
    int64_t couples; /* of elements, in a row */
    int64_t rows;
    int32_t slack;
} wk_screen_job;

typedef struct wk_screen_kernels {
    int width; /* at most 32 */
    /* The integers nearest to (x - centre) * scale, which fit. */
    void (*round)(int16_t *restrict to, const double *x, const double *centre, double scale,
                  int64_t count);
    /* From `row` on, finds the first WK_SCREEN_ROWS rows in which some pair is left, and gives each
     * a bit for every such query. Returns where they begin, or a number past the last row. */
    int64_t (*screen)(const wk_screen_job *job, int64_t row, uint32_t *left);
} wk_screen_kernels;

WK_DECLARE_KERNELS(wk_screen_kernels, wk_screen)
