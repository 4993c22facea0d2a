/* A few lines for a person at a terminal:
 *
 *     int64 [100]  [0, 1, 2, ..., 97, 98, 99]
 *
 *     int64 [2,100,7], at [0,:,:]
 *       0    1    2  ...    4    5    6
 *     ...
 */
#include "io/number.h"
#include "io/text.h"

enum { EDGE = 3, MAX_SHOWN = 2 * EDGE + 1, GAP = -1 };

typedef struct cell {
    char chars[WK_NUMBER_ROOM];
} cell;

/* The positions shown along a dim: all of them, or both ends with a GAP between. */
typedef struct axis {
    int count;
    int64_t position[MAX_SHOWN];
    int64_t step;
} axis;

/* A dim below 0, which the tensor lacks, has one position. */
static axis axis_of(const wick_tensor *tensor, int dim) {
    if (dim < 0) return (axis){.count = 1};
    int64_t size = wk_size(tensor, dim);
    axis shown = {.count = (int)wk_min(size, MAX_SHOWN), .step = wk_step(tensor, dim)};
    for (int i = 0; i < shown.count; i++) shown.position[i] = i < EDGE ? i : size - shown.count + i;
    if (size > MAX_SHOWN) shown.position[EDGE] = GAP;
    return shown;
}

static cell cell_at(const wick_tensor *tensor, const axis *rows, int r, const axis *columns,
                    int c) {
    if (rows->position[r] == GAP || columns->position[c] == GAP) return (cell){"..."};
    int64_t offset = rows->position[r] * rows->step + columns->position[c] * columns->step;
    cell text;
    *wk_print_element(text.chars, wk_data(tensor) + offset, wk_dtype(tensor), WK_STYLE_BRIEF) =
        '\0';
    return text;
}

static void put_line(wk_sink *sink, const wick_tensor *tensor, const axis *rows,
                     const axis *columns) {
    wk_put_string(sink, wk_ndim(tensor) ? "  [" : "  ");
    for (int c = 0; c < columns->count; c++) {
        if (c) wk_put_string(sink, ", ");
        wk_put_string(sink, cell_at(tensor, rows, 0, columns, c).chars);
    }
    wk_put_string(sink, wk_ndim(tensor) ? "]\n" : "\n");
}

static void put_grid(wk_sink *sink, const wick_tensor *tensor, const axis *rows,
                     const axis *columns) {
    cell cells[MAX_SHOWN][MAX_SHOWN];
    int64_t width[MAX_SHOWN] = {0};
    for (int r = 0; r < rows->count; r++) {
        for (int c = 0; c < columns->count; c++) {
            cells[r][c] = cell_at(tensor, rows, r, columns, c);
            width[c] = wk_max(width[c], (int64_t)strlen(cells[r][c].chars));
        }
    }
    for (int r = 0; r < rows->count; r++) {
        for (int c = 0; c < columns->count; c++) {
            for (int64_t n = (int64_t)strlen(cells[r][c].chars); n < width[c] + 2; n++)
                wk_put_char(sink, ' ');
            wk_put_string(sink, cells[r][c].chars);
        }
        wk_put_char(sink, '\n');
    }
}

void wk_put_preview(wk_sink *sink, const wick_tensor *tensor) {
    int ndim = wk_ndim(tensor);
    wk_put_string(sink, wick_dtype_name(wk_dtype(tensor)));
    wk_put_char(sink, ' ');
    wk_put_string(sink, wk_shape_text(&tensor->layout).chars);
    if (wk_count(tensor) == 0) {
        wk_put_string(sink, "  empty\n");
        return;
    }
    axis rows = axis_of(tensor, ndim - 2);
    axis columns = axis_of(tensor, ndim - 1);
    if (ndim < 2) {
        put_line(sink, tensor, &rows, &columns);
        return;
    }
    if (ndim > 2) {
        wk_put_string(sink, ", at [");
        for (int d = 0; d < ndim - 2; d++) wk_put_string(sink, "0,");
        wk_put_string(sink, ":,:]");
    }
    wk_put_char(sink, '\n');
    put_grid(sink, tensor, &rows, &columns);
}
