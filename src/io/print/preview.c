/* A few lines for a person at a terminal:
 *
 *     int64 [100]  [0, 1, 2, ..., 97, 98, 99]
 *
 *     int64 [2,100,7], at [0,:,:]
 *       0    1    2  ...    4    5    6
 *     ...
 */
#include "base/error.h"
#include "io/print/text.h"
#include "text/number.h"

#include <inttypes.h>

enum { FEWEST = 3, GLIMPSE = 7, MOST_COLUMNS = 512, SPACING = 2, GAP = -1 };

typedef struct cell {
    char chars[WK_NUMBER_ROOM];
} cell;

/* The `count` positions shown of `size`: all of them, or both ends with a GAP between. */
typedef struct axis {
    int64_t size, count, step;
} axis;

static axis axis_over(int64_t size, int64_t room, int64_t step) {
    return (axis){size, wk_min(size, wk_max(room, FEWEST)), step};
}

static int64_t position(axis shown, int64_t i) {
    if (shown.count == shown.size || i < shown.count / 2) return i;
    return i == shown.count / 2 ? GAP : shown.size - shown.count + i;
}

/* A dim below 0, which the tensor lacks, has one position. */
static axis axis_of(const wick_tensor *tensor, int dim, int64_t room) {
    return dim < 0 ? axis_over(1, 1, 0)
                   : axis_over(wk_size(tensor, dim), room, wk_step(tensor, dim));
}

typedef struct view {
    wk_sink *sink;
    const wick_tensor *tensor;
    axis matrices; /* all dims but the last two, as one */
    axis rows, columns;
    int64_t widths[MOST_COLUMNS];
} view;

/* Returns the offset of a matrix in bytes, and fills in its indices. */
static int64_t locate(const wick_tensor *tensor, int64_t matrix, int64_t *indices) {
    int64_t offset = 0;
    for (int d = wk_ndim(tensor) - 3; d >= 0; d--) {
        indices[d] = matrix % wk_size(tensor, d);
        matrix /= wk_size(tensor, d);
        offset += indices[d] * wk_step(tensor, d);
    }
    return offset;
}

static cell cell_at(const view *shown, int64_t offset, int64_t r, int64_t c) {
    int64_t row = position(shown->rows, r), column = position(shown->columns, c);
    if (row == GAP || column == GAP) return (cell){"..."};
    offset += row * shown->rows.step + column * shown->columns.step;
    wick_dtype dtype = wk_dtype(shown->tensor);
    wick_sym at = sym_add(shown->tensor->layout.offset, sym_of(offset / wk_itemsize(dtype)));
    wick_tensor one = {.storage = shown->tensor->storage, .layout = {dtype, 0, at}};
    int64_t element = 0;
    wk_sink_fetch(shown->sink, (char *)&element, &one, 0, 1);
    cell text;
    *wk_print_element(text.chars, &element, dtype, WK_STYLE_BRIEF) = '\0';
    return text;
}

/* Sets the columns' widths, and returns that of a line. */
static int64_t measure(view *shown) {
    int64_t total = 0, indices[WICK_MAX_DIMS];
    for (int64_t c = 0; c < shown->columns.count; c++) {
        int64_t widest = 0;
        for (int64_t m = 0; m < shown->matrices.count; m++) {
            if (position(shown->matrices, m) == GAP) continue;
            int64_t offset = locate(shown->tensor, position(shown->matrices, m), indices);
            for (int64_t r = 0; r < shown->rows.count; r++)
                widest = wk_max(widest, (int64_t)strlen(cell_at(shown, offset, r, c).chars));
        }
        shown->widths[c] = widest;
        total += widest + SPACING;
    }
    return total;
}

static void fit_columns(view *shown, int64_t width) {
    axis *columns = &shown->columns;
    *columns = axis_over(columns->size, wk_min(width / (1 + SPACING), MOST_COLUMNS), columns->step);
    for (int64_t used = measure(shown); used > width && columns->count > FEWEST;
         used = measure(shown))
        columns->count -=
            wk_max(1, wk_min((used - width) / WK_NUMBER_ROOM, columns->count - FEWEST));
}

/* Each matrix has a heading, and a gap among them takes one line. */
static void fit_matrices(view *shown, int64_t height) {
    int64_t total = wk_count(shown->tensor) / shown->rows.size / shown->columns.size;
    int64_t lines = height - 1, gap = total > FEWEST;
    shown->rows =
        axis_of(shown->tensor, wk_ndim(shown->tensor) - 2, (lines - gap) / (gap ? 2 : total) - 1);
    int64_t each = shown->rows.count + 1;
    shown->matrices = axis_over(total, total <= lines / each ? total : (lines - 1) / each + 1, 0);
}

static void put_line(wk_sink *sink, const view *shown) {
    wk_put_string(sink, wk_ndim(shown->tensor) ? "  [" : "  ");
    for (int64_t c = 0; c < shown->columns.count; c++) {
        if (c) wk_put_string(sink, ", ");
        wk_put_string(sink, cell_at(shown, 0, 0, c).chars);
    }
    wk_put_string(sink, wk_ndim(shown->tensor) ? "]\n" : "\n");
}

static void put_matrix(wk_sink *sink, const view *shown, int64_t matrix) {
    int64_t indices[WICK_MAX_DIMS] = {0}, offset = locate(shown->tensor, matrix, indices);
    int outer_dims = wk_ndim(shown->tensor) - 2;
    if (outer_dims > 0) {
        wk_put_string(sink, "at [");
        for (int d = 0; d < outer_dims; d++) wk_put_format(sink, "%" PRId64 ",", indices[d]);
        wk_put_string(sink, ":,:]\n");
    }
    for (int64_t r = 0; r < shown->rows.count && !sink->failed; r++) {
        for (int64_t c = 0; c < shown->columns.count; c++)
            wk_put_format(sink, "%*s", (int)shown->widths[c] + SPACING,
                          cell_at(shown, offset, r, c).chars);
        wk_put_char(sink, '\n');
    }
}

void wk_put_preview(wk_sink *sink, const wick_tensor *tensor, int64_t width, int64_t height) {
    int ndim = wk_ndim(tensor);
    wk_phrase heading = wk_phrase_of("%s %s", wick_dtype_name(wk_dtype(tensor)),
                                     wk_shape_text(&tensor->layout).chars);
    wk_put_string(sink, heading.chars);
    if (wk_count(tensor) == 0) {
        wk_put_string(sink, "  empty\n");
        return;
    }
    view shown = {.sink = sink,
                  .tensor = tensor,
                  .matrices = axis_over(1, 1, 0),
                  .rows = axis_of(tensor, ndim - 2, height ? height - 1 : GLIMPSE),
                  .columns = axis_of(tensor, ndim - 1, GLIMPSE)};
    if (ndim < 2) {
        /* The brackets take as much room as one more spacing. */
        if (width) fit_columns(&shown, width - (int64_t)strlen(heading.chars) - SPACING);
        put_line(sink, &shown);
        return;
    }
    if (ndim > 2 && height) fit_matrices(&shown, height);
    if (width)
        fit_columns(&shown, width);
    else
        measure(&shown);
    wk_put_string(sink, ndim > 2 && !height ? ", " : "\n");
    for (int64_t m = 0; m < shown.matrices.count && !sink->failed; m++) {
        if (position(shown.matrices, m) == GAP)
            wk_put_string(sink, "...\n");
        else
            put_matrix(sink, &shown, position(shown.matrices, m));
    }
}
