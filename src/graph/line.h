/* The line kind: ops that work on whole lines of their first operand, along the dims that `dim`
 * names. A large or sharded input is streamed along its other dims (graph/blocks.h).
 *
 * An op gives a shape rule, as a kernel does, and a function that picks a loop for the length of
 * the lines and hands it to wk_run_lines. That function is not called for empty results. */
#pragma once

#include "graph/op.h"
#include "iter/copy.h"

/* The function may be followed by more fields of a wk_kernel_op. To have it called on a device too,
 * `run_on_gpu` is wk_run_line_op. */
#define WK_LINE(...) WK_LINE_OF_KIND(wk_kernel_kind, __VA_ARGS__)

/* For an op that first looks at the call itself, and may go on with wk_kernel_kind. */
#define WK_LINE_OF_KIND(own_kind, shape_rule, ...) \
    .kind = (own_kind), .batch = WK_BATCH_LINES,   \
    .kernel = {.shape = (shape_rule), .run = wk_run_line_op, .on_lines = __VA_ARGS__}

bool wk_run_line_op(wk_call *call, wick_tensor *const *results);

/* The dims that the call's `dim` names, which are all if it names none or is wrong. */
wk_dims wk_line_dims(const wk_call *call);

/* Where another dim lies in a result. Unless it has `keepdim`, an op that takes that option drops
 * its dims. Any op may add some in front. */
int wk_dim_in_line_result(const wk_call *call, int dim, int result_ndim);

/* The lines of a tensor that is not empty. One that spans several dims runs in memory order. */
typedef struct wk_lines {
    const wick_tensor *input;
    wick_tensor *values, *indices; /* a call's first two results; either may be NULL */
    wk_dims dims;
    int dim; /* the first of them, or 0 */
    int64_t length, count;
} wk_lines;

wk_lines wk_lines_of(const wick_tensor *input, wk_dims dims, wick_tensor *values,
                     wick_tensor *indices);

/* For lines along one dim: whether they are contiguous in a tensor of the input's shape. */
static inline bool wk_lines_are_runs(const wk_lines *lines, const wick_tensor *tensor) {
    return lines->length == 1 || sym_value(tensor->layout.stride[lines->dim]) == 1;
}

/* A copy as `dtype`, in which the lines are contiguous and follow each other. */
wick_tensor *wk_gather_lines(const wk_lines *lines, wick_dtype dtype);

/* What a loop is given. A line is the first row of each plane; one without data is not wanted. */
typedef struct wk_line {
    wk_plane input, values, indices;
    int64_t length;
    int64_t count; /* the rows of each plane: 1 unless lines are side by side */
    char *scratch; /* the thread's own, aligned to a cache line */
    /* The rest is for a loop that takes its lines in stretches. */
    int64_t number;      /* of the line, from 0; the same in each run over the same tensors */
    int64_t part, first; /* where in the line the stretch lies */
    bool opens, closes;  /* it is the first, or the last, of its part */
    char *state;         /* the line's own, through a part; aligned as `scratch` is */
    wk_plane source;     /* all of the line, as it lies in the input */
} wk_line;

/* Lines that span several dims can only be reduced. */
typedef enum wk_line_results {
    WK_RESULTS_STRIDED,    /* a result's lines, of any length, are given whole and as they lie */
    WK_RESULTS_REDUCED,    /* the same, of results that are row-major [items, lines] */
    WK_RESULTS_CONTIGUOUS, /* they are as long as the input's, and are given contiguous */
    WK_RESULTS_IN_PANEL,   /* the values are what the loop leaves in the input's panel */
} wk_line_results;

typedef struct wk_line_loop {
    /* One of three forms. Each is given the input as `dtype`, and the values too unless they are as
     * they lie. The first two run on any thread.
     *   in_turn         one contiguous line
     *   side_by_side    short lines, as the columns of a dense panel that the loop may write
     *   on_all_threads  one long contiguous line, on the calling thread */
    void (*in_turn)(const void *context, const wk_line *line);
    void (*side_by_side)(const void *context, const wk_line *line);
    bool (*on_all_threads)(const void *context, const wk_line *line);
    const void *context;
    wick_dtype via, dtype; /* the input is rounded to `via` first */
    wk_line_results results;
    int64_t scratch_bytes;
    int64_t lanes; /* a panel's width is a multiple of this, padded with zeros */
    int64_t most;  /* lines in a panel, a multiple of that; else in a tile, or 0 for no limit */

    /* Optional, for in_turn: lines are cut into parts that any threads take, of which the last has
     * what the others leave. A part is given a stretch at a time, in order. */
    int64_t parts, part_length, stretch;
    int64_t state_bytes;
} wk_line_loop;

/* The input must be in memory. */
bool wk_run_lines(const wk_lines *lines, const wk_line_loop *loop);
