/* Scans: a running state that takes in one element at each step and gives a result for it.
 *
 * Each vector lane runs a scan of its own, step by step, so a sum rounds just as it does in the
 * plain loop. */
#pragma once

#include "kernels/kernel.h"

#include <stdatomic.h>

/* A scan's state is up to three words, whose meaning is the kernel's own. */
typedef struct wk_scan_states {
    int64_t *value, *extra, *lost;
} wk_scan_states;

/* Below this width the lanes of a vector take different lines, WK_SCAN_LINES at most. */
enum { WK_SCAN_NARROW = 4, WK_SCAN_LINES = 4 };

/* lines * width scans of `steps` elements each. The scan of a column of a line has the elements
 * at line * line_pitch + step * step_pitch + column, and the state at line * width + column. */
typedef struct wk_scan_box {
    const char *in;
    char *out; /* laid out as `in`, and may be `in`; NULL to advance the states alone */
    int64_t lines, steps, width;
    int64_t line_pitch, step_pitch; /* in elements */
    wk_scan_states states;          /* a narrow box that holds its scans whole may have none */
    int64_t *indices; /* of a kernel that gives them: laid out as `out`, and written with it */
    int64_t first_step, line_steps; /* a line's first index is first_step + line * line_steps */
    atomic_bool *overflowed;        /* set if an integer that is written has wrapped */
} wk_scan_box;

typedef struct wk_scan_kernel {
    union {
        int64_t word;
        double real;
    } start; /* the first state's value; its other words are 0 */
    void (*advance)(const wk_scan_box *box);
    /* Turns states that ran from the start into what they would be had they run from `earlier`.
     * False when that cannot be told without the elements. */
    bool (*merge)(wk_scan_states states, wk_scan_states earlier, int64_t count);
} wk_scan_kernel;

/* One scan's kernels, by dtype: float32, float64 and, where it takes integers, int64. */
typedef wk_scan_kernel wk_scan_op[WK_DTYPE_END];

typedef struct wk_scan_kernels {
    wk_scan_op sum, product;
} wk_scan_kernels;

/* These give indices: the last place of the extreme so far, or of the last NaN. */
typedef struct wk_extreme_scan_kernels {
    wk_scan_op max, min;
} wk_extreme_scan_kernels;

typedef struct wk_log_scan_kernels {
    wk_scan_op log_sum_exp;
} wk_log_scan_kernels;

WK_DECLARE_KERNELS(wk_scan_kernels, wk_scan)
WK_DECLARE_KERNELS(wk_extreme_scan_kernels, wk_extreme_scan)
WK_DECLARE_KERNELS(wk_log_scan_kernels, wk_log_scan)
