/* softmax and log_softmax, in one of three ways:
 * - contiguous lines that fit in cache are done in turn;
 * - short or strided ones are done side by side, so that each is a vector's lane;
 * - longer ones take three passes over their pieces, for the peak, the sum and the result.
 * They round differently, so the choice looks at the result's layout alone. */
#include "kernels/line/softmax.h"
#include "gpu/softmax.h"
#include "graph/derivative.h"
#include "graph/devices.h"
#include "graph/formula/inner.h"
#include "graph/line.h"
#include "ops/temporary.h"

#include <math.h>

enum { INPUT, DIM, DTYPE };

enum {
    MIN_LINE = 96,
    MAX_LINE = 1 << 17,
    MAX_PANEL_LENGTH = 8192,
    PANEL_BYTES = 1 << 14, /* the aim */
    MIN_PANEL_PITCH = 3 * WK_SOFTMAX_PANEL_BYTES,
    PIECE = 4096,
    PIECE_LINES = 16, /* strided lines whose pieces are gathered together */
};

typedef struct job {
    const wk_softmax_kernels *kernels;
    bool log;
    int64_t pieces;         /* of a line */
    double *peaks, *totals; /* [line][piece]; the first piece's become the line's */
} job;

static void whole_line(const void *context, const wk_line *line) {
    const job *j = context;
    j->kernels->line(line->values.data, line->input.data, line->length, j->log);
}

static void whole_panel(const void *context, const wk_line *panel) {
    const job *j = context;
    j->kernels->panel(panel->input.data, panel->length, panel->input.step, j->log);
}

static void find_peak(const void *context, const wk_line *piece) {
    const job *j = context;
    j->peaks[piece->number * j->pieces + piece->first / PIECE] =
        j->kernels->peak(piece->input.data, piece->length);
}

static void find_total(const void *context, const wk_line *piece) {
    const job *j = context;
    int64_t at = piece->number * j->pieces;
    j->totals[at + piece->first / PIECE] =
        j->kernels->total(piece->input.data, piece->length, j->peaks[at]);
}

static void finish_piece(const void *context, const wk_line *piece) {
    const job *j = context;
    int64_t at = piece->number * j->pieces;
    j->kernels->finish(piece->values.data, piece->input.data, piece->length, j->peaks[at],
                       j->totals[at], j->log);
}

static bool by_pieces(wk_call *call, const wk_lines *lines, wk_line_loop loop, job *j) {
    j->pieces = wk_ceil_div(lines->length, PIECE);
    loop.stretch = PIECE;
    loop.part_length = wk_lines_are_runs(lines, lines->values) ? 8 * PIECE : PIECE;
    loop.parts = wk_ceil_div(lines->length, loop.part_length);
    loop.most = PIECE_LINES;
    int64_t count = lines->count * j->pieces;
    if (!(j->peaks = wk_temp_words(call, 2 * count))) return false;
    j->totals = j->peaks + count;

    wk_line_loop reading = loop;
    reading.results = WK_RESULTS_STRIDED; /* so that none are written */
    reading.in_turn = find_peak;
    if (!wk_run_lines(lines, &reading)) return false;
    for (double *line = j->peaks; line < j->peaks + count; line += j->pieces)
        for (int64_t piece = 1; piece < j->pieces; piece++) *line = fmax(*line, line[piece]);
    reading.in_turn = find_total;
    if (!wk_run_lines(lines, &reading)) return false;
    for (double *line = j->totals; line < j->totals + count; line += j->pieces)
        for (int64_t piece = 1; piece < j->pieces; piece++) *line += line[piece];
    loop.in_turn = finish_piece;
    return wk_run_lines(lines, &loop);
}

static bool normalize_on_gpu(wk_call *call, const wk_lines *lines, bool log) {
    wick_dtype dtype = wk_dtype(lines->values);
    if (dtype != WICK_FLOAT64 && lines->dims && lines->length <= WK_GPU_LONGEST_SOFTMAX &&
        wk_lines_are_runs(lines, lines->values))
        return wk_gpu_softmax(lines->values, lines->input, lines->dim, log);
#define CENTRED "x = to(to(input, own), float64); d = x - amax(x, dim, true);"
    return wk_write_formula(call, lines->values,
                            log ? CENTRED "d - log(sum(exp(d), dim, true))"
                                : CENTRED "e = exp(d); e / sum(e, dim, true)",
                            &(wick_arg){"own", WICK_DTYPE(dtype)}, 1);
}

static bool normalize(wk_call *call, const wk_lines *lines, bool log) {
    if (call->device) return normalize_on_gpu(call, lines, log);
    wick_dtype via = wk_dtype(lines->values), dtype = wk_working_float(via);
    job j = {dtype == WICK_FLOAT64 ? wk_softmax_double() : wk_softmax_float(), log};
    wk_line_loop loop = {.context = &j, via, dtype, WK_RESULTS_CONTIGUOUS};
    int64_t length = lines->length;
    if (wk_lines_are_runs(lines, lines->values) && length >= MIN_LINE && length <= MAX_LINE) {
        loop.in_turn = whole_line;
    } else if (length <= MAX_PANEL_LENGTH) {
        /* An odd number of cache lines, so that a column spreads over the cache's sets. */
        int64_t pitch =
            (PANEL_BYTES / length / WK_SOFTMAX_PANEL_BYTES | 1) * WK_SOFTMAX_PANEL_BYTES;
        loop.side_by_side = whole_panel;
        loop.results = WK_RESULTS_IN_PANEL;
        loop.lanes = WK_SOFTMAX_PANEL_BYTES / wk_itemsize(dtype);
        loop.most = wk_max(pitch, MIN_PANEL_PITCH) / wk_itemsize(dtype);
    } else {
        return by_pieces(call, lines, loop, &j);
    }
    return wk_run_lines(lines, &loop);
}

static int softmax_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    wick_dtype dtype = wk_arg_dtype_or(call, DTYPE, input->dtype);
    int dim;
    if (!wk_is_floating(dtype))
        return wk_fail(WICK_ERROR_DTYPE, "needs a floating input or dtype, got %s",
                       wick_dtype_name(dtype));
    return wk_wrap_dim(wk_arg_int(call, DIM), input->ndim, &dim) &&
           wk_layout_dense(result, dtype, input->size, input->ndim) &&
           wk_layout_dense_like(result, &input, 1);
}

static bool softmax_run(wk_call *call, wk_lines lines) { return normalize(call, &lines, false); }

static bool log_softmax_run(wk_call *call, wk_lines lines) { return normalize(call, &lines, true); }

#define SOFTMAX_PARAMS                                                                     \
    WK_PARAMS(WK_INPUT, WK_OPTION("dim", INT, "the dim to normalise", WK_DEFAULT_INT(-1)), \
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first"))
#define NAN_WORDS "A line that holds NaN or inf, or only -inf, is all NaN."

WK_OP(softmax) = {
    {.name = "softmax",
     .family = "nn",
     .summary = "Exponentials, scaled so that each line along a dim adds up to 1",
     .details = "Within 8 ulp in float32 at any length, and 1 in 16-bit floats. " NAN_WORDS,
     .result_dtype = "the input's, which must be floating",
     .example = "torch softmax '[[3,3],[0,-1000]]' --print",
     .example_output = "[[0.5,0.5],[1.0,0.0]]"},
    SOFTMAX_PARAMS,
    WK_LINE(softmax_shape, softmax_run, .run_on_gpu = wk_run_line_op, .suits_gpu = wk_has_float64),
    WK_GRADIENTS("result * (grad - sum(grad * result, dim=dim, keepdim=true))"),
};

WK_OP(log_softmax) = {
    {.name = "log_softmax",
     .family = "nn",
     .summary = "The logarithm of softmax, finite even where that is too small to hold",
     .details = "Within 3 ulp in float32 at any length, and 1 in 16-bit floats: of the result, or "
                "of 1 where that is larger. " NAN_WORDS,
     .result_dtype = "the input's, which must be floating",
     .example = "torch log_softmax '[0,-1000]' --print",
     .example_output = "[0.0,-1000.0]"},
    SOFTMAX_PARAMS,
    WK_LINE(softmax_shape, log_softmax_run, .run_on_gpu = wk_run_line_op,
            .suits_gpu = wk_has_float64),
    WK_GRADIENTS("grad - exp(result) * sum(grad, dim=dim, keepdim=true)"),
};
