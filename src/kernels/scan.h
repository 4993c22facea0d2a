/* Scans: a running state that takes in one element at each step and gives a result for it.
 *
 * Each vector lane runs a scan of its own, step by step, so a sum rounds just as it does in the
 * plain loop. */
#pragma once

#include "kernels/kernel.h"

/* A scan's state is two words, whose meaning is the kernel's own. */
typedef struct wk_scan_states {
    int64_t *value, *extra;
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
} wk_scan_box;

typedef struct wk_scan_kernel {
    void (*start)(wk_scan_states states, int64_t count);
    void (*advance)(const wk_scan_box *box);
    /* Turns states that ran from the start into what they would be had they run from `earlier`.
     * False when that cannot be told without the elements. */
    bool (*merge)(wk_scan_states states, wk_scan_states earlier, int64_t count);
} wk_scan_kernel;

typedef enum wk_scan_op { WK_SCAN_SUM, WK_SCAN_PRODUCT, WK_SCAN_OP_COUNT } wk_scan_op;

typedef struct wk_scan_kernels {
    wk_scan_kernel of[WK_SCAN_OP_COUNT][WK_DTYPE_END]; /* for int64, float32 and float64 */
} wk_scan_kernels;

WK_DECLARE_KERNELS(wk_scan_kernels, wk_scan)
