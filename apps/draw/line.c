/* A series as a line. Each column spans the least and the greatest of its values, so no spike is
 * lost, and the axis is marked under a column that has values that are not finite. */
#include <math.h>
#include <string.h>
#include <wick/tensor.h>

#include "draw/chart.h"

enum { TEXT_ROWS = 16 };

/* The line in one column of dots. Rows count from the top. */
typedef struct stroke {
    int top, end; /* equal if there is none */
    bool broken;
} stroke;

static void reach(stroke *column, int row) {
    if (column->top == column->end) column->top = column->end = row;
    if (row < column->top) column->top = row;
    if (row >= column->end) column->end = row + 1;
}

/* A straight piece across `run` columns. Neighbours meet halfway. */
static void join(stroke *columns, int run, int from_row, int to_row) {
    for (int half = 1; half < 2 * run; half++) {
        int row = from_row + (int)lround((double)(to_row - from_row) * half / (2 * run));
        reach(&columns[half / 2], row);
        reach(&columns[(half + 1) / 2], row);
    }
}

static int row_of(range over, double value, int height) {
    return height - 1 - range_position(over, value, height);
}

static stroke *trace(command *self, const picture *wanted, int width, int height) {
    int count = clamp(wick_numel(wanted->tensor), 1, width);
    const stretch *parts = scan_stretches(self, wanted->tensor, count);
    stroke *columns = parts ? command_allocate(self, (size_t)width, sizeof *columns) : NULL;
    range over = wanted->limits;
    for (int i = 0, before = 0; columns && i < count; i++) {
        int x = range_position((range){0, count - 1}, i, width);
        const survey *found = &parts[i].found;
        columns[x].broken = found->nan_count + found->infinite_count > 0;
        if (found->finite.low <= found->finite.high) {
            reach(&columns[x], row_of(over, found->finite.low, height));
            reach(&columns[x], row_of(over, found->finite.high, height));
        }
        if (i > 0 && isfinite(parts[i - 1].last) && isfinite(parts[i].first))
            join(columns + before, x - before, row_of(over, parts[i - 1].last, height),
                 row_of(over, parts[i].first, height));
        before = x;
    }
    return columns;
}

static range positions(const picture *wanted) {
    return (range){0, (double)(wick_numel(wanted->tensor) - 1)};
}

static bool line_to_file(command *self, const picture *wanted) {
    chart plot;
    axis x = {.over = positions(wanted), .whole = true}, y = {.over = wanted->limits};
    if (!chart_new(self, wanted, x, y, 0, &plot)) return false;
    box area = plot.area;
    const stroke *columns = trace(self, wanted, area.width, area.height);
    if (!columns) return false;
    for (int i = 0; i < area.width; i++) {
        stroke at = columns[i];
        if (at.top < at.end)
            canvas_fill(&plot.sheet,
                        (box){area.left + i, area.top + at.top - 1, 2, at.end - at.top + 1},
                        DATA_COLOUR);
        if (at.broken)
            canvas_fill(&plot.sheet, (box){area.left + i - 1, area.top + area.height, 3, 6},
                        NAN_COLOUR);
    }
    return canvas_save(self, &plot.sheet, wanted->path);
}

/* A character has 2 by 4 dots in braille, and 1 by 2 in ASCII. */
typedef struct dot_matrix {
    bool braille;
    int across, down;  /* dots in a character */
    int width, height; /* in characters */
    const stroke *columns;
} dot_matrix;

static void put_dots(text *out, const dot_matrix *dots, int column, int row) {
    static const int bit_of[2][4] = {{0, 1, 2, 6}, {3, 4, 5, 7}};
    unsigned bits = 0;
    for (int x = 0; x < dots->across; x++) {
        stroke at = dots->columns[column * dots->across + x];
        for (int y = 0; y < dots->down; y++) {
            int dot = row * dots->down + y;
            if (dot >= at.top && dot < at.end) bits |= 1U << bit_of[x][y];
        }
    }
    if (dots->braille && bits) /* U+2800 + bits */
        text_print(out, "\xe2%c%c", 0xa0 | bits >> 6, 0x80 | (bits & 0x3f));
    else
        text_add(out, &" '.|"[bits], 1);
}

static void put_row(text *out, const dot_matrix *dots, int row, range over, const ticks *marks) {
    const char *number = "";
    for (int i = 0; i < marks->count; i++)
        if (row_of(over, marks->values[i], dots->height * dots->down) / dots->down == row)
            number = marks->labels[i].text;
    const char *tick = dots->braille ? "┤" : "+", *rule = dots->braille ? "│" : "|";
    text_print(out, "%*s %s", marks->widest, number, *number ? tick : rule);
    for (int column = 0; column < dots->width; column++) put_dots(out, dots, column, row);
    while (!out->failed && out->data[out->size - 1] == ' ') out->size--;
    text_put(out, "\n");
}

static void put_axis(text *out, const dot_matrix *dots, int indent, range over) {
    ticks marks =
        ticks_over(over, dots->width / ((int)strlen(label_exact(over.high).text) + 3), true);
    int at[MAX_TICKS] = {0};
    for (int i = 0; i < marks.count; i++)
        at[i] = range_position(over, marks.values[i], dots->width * dots->across) / dots->across;

    text_print(out, "%*s%s", indent - 1, "", dots->braille ? "└" : "+");
    for (int column = 0; column < dots->width; column++) {
        const char *piece = dots->braille ? "─" : "-";
        for (int i = 0; i < marks.count; i++)
            if (at[i] == column) piece = dots->braille ? "┬" : "+";
        for (int x = 0; x < dots->across; x++)
            if (dots->columns[column * dots->across + x].broken) piece = "?";
        text_put(out, piece);
    }
    text_put(out, "\n");
    for (int i = 0, written = 0; i < marks.count; i++) {
        int length = (int)strlen(marks.labels[i].text);
        int start = clamp(indent + at[i] - length / 2, 0, indent + dots->width - length);
        if (i > 0 && start <= written) continue;
        text_print(out, "%*s%s", start - written, "", marks.labels[i].text);
        written = start + length;
    }
    text_put(out, "\n");
}

bool draw_line(command *self, const picture *wanted) {
    if (wanted->path) return line_to_file(self, wanted);
    bool braille = wanted->display.unicode;
    dot_matrix dots = {.braille = braille, .across = braille ? 2 : 1, .down = braille ? 4 : 2};
    dots.height = picture_rows(wanted, TEXT_ROWS);
    ticks marks = ticks_over(wanted->limits, dots.height / 2 + 1, false);
    int indent = marks.widest + 2;
    dots.width = clamp(wanted->display.columns - indent, 2, MAX_SIDE);
    dots.columns = trace(self, wanted, dots.width * dots.across, dots.height * dots.down);
    if (!dots.columns) return false;
    for (int row = 0; row < dots.height; row++)
        put_row(&self->out, &dots, row, wanted->limits, &marks);
    put_axis(&self->out, &dots, indent, positions(wanted));
    return true;
}
