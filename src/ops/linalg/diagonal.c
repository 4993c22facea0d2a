/* Ops on the diagonals of a matrix, and on the triangles that one cuts it into. */
#include "base/parallel.h"
#include "gpu/move.h"
#include "ops/create/create.h"
#include "ops/require.h"
#include "ops/shape/inverse.h"
#include "ops/shape/slice.h"
#include "ops/shape/window.h"

#include <string.h>
#include <wick/ops.h>

enum { INPUT, DIAGONAL };

#define DIAGONAL_OPTION \
    WK_OPTION("diagonal", SIZE, "0 for the main diagonal, positive above it", WK_DEFAULT_INT(0))

static int triangle_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (input->ndim < 2) return wk_fail_shape(call, INPUT, "have at least 2 dims");
    return wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

typedef struct triangle {
    char *to;
    const char *from; /* row-major; may be `to` */
    bool lower;
    int64_t rows, columns, width;
    int64_t first_cut; /* row i is cut before column first_cut + i */
} triangle;

static void cut_rows(void *context, int64_t begin, int64_t end) {
    const triangle *t = context;
    int64_t pitch = t->columns * t->width;
    if (t->from != t->to)
        memcpy(t->to + begin * pitch, t->from + begin * pitch, (end - begin) * pitch);
    for (int64_t row = begin, i = begin % t->rows; row < end; row++) {
        int64_t cut = wk_min(wk_max(t->first_cut + i, 0), t->columns) * t->width;
        memset(t->to + row * pitch + (t->lower ? cut : 0), 0, t->lower ? pitch - cut : cut);
        if (++i == t->rows) i = 0;
    }
}

enum { UPPER, LOWER }; /* the variants */

static bool keep_triangle(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    bool lower = call->op->variant == LOWER;
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    if (wk_count(input) == 0) return true;
    int64_t columns = wk_size(input, wk_ndim(input) - 1);
    int64_t first_cut = wk_min(wk_arg_int(call, DIAGONAL), columns) + lower;
    if (call->device) return wk_gpu_triangle(result, input, first_cut, lower);
    bool row_major = wk_is_contiguous(&input->layout);
    if (!row_major && !wk_copy(result, input)) return false;
    triangle t = {.to = wk_data(result),
                  .from = wk_data(row_major ? input : result),
                  .lower = lower,
                  .rows = wk_size(input, wk_ndim(input) - 2),
                  .columns = columns,
                  .width = wk_itemsize(wk_dtype(input)),
                  .first_cut = first_cut};
    return wk_parallel_for(wk_count(input) / columns, wk_ceil_div(WK_GRAIN, columns), cut_rows, &t);
}

WK_OP(tril) = {
    {.name = "tril",
     .family = "linalg",
     .summary = "The lower triangle of each matrix, with zeros above a diagonal",
     .result_dtype = "the input's",
     .example = "torch tril '[[1,2],[3,4]]' --print",
     .example_output = "[[1.0,0.0],[3.0,4.0]]"},
    WK_PARAMS(WK_INPUT, DIAGONAL_OPTION),
    WK_KERNEL(triangle_shape, keep_triangle, keep_triangle),
    WK_GRADIENTS("tril(grad, diagonal=diagonal)"),
    .variant = LOWER,
};

WK_OP(triu) = {
    {.name = "triu",
     .family = "linalg",
     .summary = "The upper triangle of each matrix, with zeros below a diagonal",
     .result_dtype = "the input's",
     .example = "torch triu '[[1,2],[3,4]]' --print",
     .example_output = "[[1.0,2.0],[0.0,4.0]]"},
    WK_PARAMS(WK_INPUT, DIAGONAL_OPTION),
    WK_KERNEL(triangle_shape, keep_triangle, keep_triangle),
    WK_GRADIENTS("triu(grad, diagonal=diagonal)"),
    .variant = UPPER,
};

static int diag_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    wick_sym zero = sym_of(0), diagonal = wk_arg_size(call, DIAGONAL);
    wick_sym above = sym_max(diagonal, zero), below = sym_sub(above, diagonal);
    if (input->ndim == 1) {
        wick_sym side = sym_add(input->size[0], sym_add(above, below));
        return wk_layout_dense(result, input->dtype, (wick_sym[]){side, side}, 2);
    }
    if (input->ndim != 2) return wk_fail_shape(call, INPUT, "be a vector or a matrix");
    wick_sym rows = sym_sub(input->size[0], sym_min(below, input->size[0]));
    wick_sym columns = sym_sub(input->size[1], sym_min(above, input->size[1]));
    wick_sym length = sym_min(rows, columns);
    return wk_layout_dense(result, input->dtype, &length, 1);
}

/* The diagonal must not be empty. */
static wk_window window_on_diagonal(const wick_tensor *matrix, int64_t diagonal) {
    int64_t down = wk_step(matrix, 0), right = wk_step(matrix, 1);
    int64_t start = diagonal < 0 ? -diagonal * down : diagonal * right;
    return (wk_window){wk_data(matrix) + start, wk_dtype(matrix), {down + right}, matrix->storage};
}

static bool diag_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    bool spreads = wk_ndim(input) == 1;
    if (spreads && !wk_fill(results[0], WICK_INT(0))) return false;
    const wick_tensor *vector = spreads ? input : results[0];
    int64_t length = wk_count(vector);
    if (length == 0) return true;
    wk_window line = wk_window_on(vector);
    wk_window slant = window_on_diagonal(spreads ? results[0] : input, wk_arg_int(call, DIAGONAL));
    return wk_copy_window(spreads ? &slant : &line, spreads ? &line : &slant, &length, 1);
}

static wick_tensor *diag_derivative(wk_backward *b) {
    if (wk_ndim(b->results[0]) == 1) return wk_derive_by_positions(b);
    return wk_formula(b, "diag(grad, diagonal=diagonal)");
}

WK_OP(diag) = {
    {.name = "diag",
     .family = "linalg",
     .summary = "A diagonal of a matrix, or a matrix with a vector on a diagonal",
     .result_dtype = "the input's",
     .example = "torch diag '[1,2]' --print",
     .example_output = "[[1.0,0.0],[0.0,2.0]]"},
    WK_PARAMS(WK_INPUT, DIAGONAL_OPTION),
    WK_KERNEL(diag_shape, diag_run, diag_run),
    WK_DERIVATIVE(diag_derivative),
};

static bool trace(wk_call *call) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (input->ndim != 2) return wk_fail_shape(call, INPUT, "be a matrix");
    wk_layout view = {input->dtype, 1, input->offset, {sym_min(input->size[0], input->size[1])}};
    if (!sym_known(sym_le(view.size[0], sym_of(1))))
        view.stride[0] = sym_add(input->stride[0], input->stride[1]);
    return wk_return(call, wick_sum(wk_temp(call, wk_view_of_input(call, &view)), NULL));
}

WK_OP(trace) = {
    {.name = "trace",
     .family = "linalg",
     .summary = "The sum of a matrix's main diagonal",
     .result_dtype = "the input's if floating, else int64",
     .example = "torch trace '[[1,2],[3,4]]' --print",
     .example_output = "5.0"},
    WK_PARAMS(WK_INPUT),
    WK_COMPOSITE(trace),
    WK_GRADIENTS("triu(tril(expand(grad, sizes)))"),
};
