/* A tensor's values counted in bins, and drawn as bars. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wick/tensor.h>

#include "draw/chart.h"

enum { DEFAULT_BINS = 20, DEFAULT_BINS_IN_FILE = 100 };

typedef struct histogram {
    bins counted;
    double *edges; /* as labelled */
    bool whole;    /* the data are integers, and the last edge is one past them */
    bool logarithmic;
    int64_t tallest;
} histogram;

/* A float32 0.7 is less than 0.7, yet belongs in the bin that starts there. So an edge is compared
 * as a float32, unless that moves it by a visible part of a bin. */
static double as_stored(const picture *wanted, double edge, double bin_width) {
    if (wick_dtype_of(wanted->tensor) != WICK_FLOAT32 || fabs(edge) > FLT_MAX) return edge;
    double rounded = (float)edge;
    return fabs(rounded - edge) <= bin_width / 100 ? rounded : edge;
}

/* These fill `edges`, and return how many bins there are. */

static int cut_evenly(range over, int count, bool whole, double *edges) {
    if (whole && over.high - over.low < 0x1p53) {
        double step = ceil((over.high - over.low) / count);
        count = clamp((int64_t)ceil((over.high - over.low) / step), 1, count);
        for (int i = 0; i < count; i++) edges[i] = over.low + i * step;
        edges[count] = over.high;
        return count;
    }
    for (int i = 0; i <= count; i++) edges[i] = range_cut(over, i, count);
    return count;
}

static int cut_roundly(const picture *wanted, range over, int at_most, bool whole, double *edges) {
    /* Inward by float32's rounding, lest 0.3 or 0.7 at an end open a bin of its own. */
    range inner = over;
    double width = (over.high - over.low) / at_most;
    if (wick_dtype_of(wanted->tensor) == WICK_FLOAT32) {
        double slack = fmax(-over.low, over.high) * FLT_EPSILON / 2;
        if (slack < width / 100) inner = (range){over.low + slack, over.high - slack};
    }
    ruler marks = ruler_over(inner, at_most, whole);
    for (int i = 0; i <= marks.steps; i++) edges[i] = ruler_mark(marks, i);
    if (wanted->has_min) edges[0] = over.low;
    if (wanted->has_max) edges[marks.steps] = over.high;
    return marks.steps;
}

static bool count_values(command *self, const picture *wanted, int asked, histogram *made) {
    int most = asked ? asked : wanted->path ? DEFAULT_BINS_IN_FILE : DEFAULT_BINS;
    bins *into = &made->counted;
    made->edges = command_allocate(self, (size_t)most + 1, sizeof(double));
    into->edges = command_allocate(self, (size_t)most + 1, sizeof(double));
    into->tallies = command_allocate(self, (size_t)most, sizeof(int64_t));
    if (!made->edges || !into->edges || !into->tallies) return false;

    range over = wanted->limits;
    if (made->whole) over = (range){ceil(over.low), fmax(floor(over.high) + 1, ceil(over.low))};
    if (over.low == over.high)
        into->count = cut_evenly(over, 1, false, made->edges);
    else if (asked == 1 || (asked && wanted->has_min && wanted->has_max))
        into->count = cut_evenly(over, asked, made->whole, made->edges);
    else
        into->count = cut_roundly(wanted, over, most, made->whole, made->edges);

    double width = over.low < over.high ? (over.high - over.low) / into->count : INFINITY;
    for (int i = 0; i <= into->count; i++)
        into->edges[i] = as_stored(wanted, made->edges[i], width);
    into->counted = (range){as_stored(wanted, wanted->limits.low, width),
                            as_stored(wanted, wanted->limits.high, width)};
    if (!scan_bins(self, wanted->tensor, into)) return false;
    for (int i = 0; i < into->count; i++)
        if (into->tallies[i] > made->tallest) made->tallest = into->tallies[i];
    return true;
}

static double bar_value(const histogram *data, int64_t tally) {
    return data->logarithmic ? log10((double)tally) : (double)tally;
}

/* A logarithmic one starts below 1, so that a count of 1 has a bar. */
static range bar_range(const histogram *data) {
    return (range){data->logarithmic ? -0.5 : 0,
                   bar_value(data, data->tallest ? data->tallest : 1)};
}

/* Only an empty bin has no bar. */
static int bar_length(const histogram *data, int bin, int longest) {
    int64_t tally = data->counted.tallies[bin];
    if (tally == 0) return 0;
    return clamp(range_position(bar_range(data), bar_value(data, tally), longest + 1), 1, longest);
}

static bool histogram_to_file(command *self, const picture *wanted, const histogram *data) {
    int count = data->counted.count;
    double shift = data->whole ? 0.5 : 0; /* puts an integer under the middle of its bar */
    axis x = {.over = {data->edges[0] - shift, data->edges[count] - shift}, .whole = data->whole};
    axis y = {.over = bar_range(data), .whole = true, .logarithmic = data->logarithmic};
    chart plot;
    if (!chart_new(self, wanted, x, y, 0, &plot)) return false;
    box area = plot.area;
    for (int i = 0; i < count; i++) {
        int left = range_position(x.over, data->edges[i] - shift, area.width);
        int width = range_position(x.over, data->edges[i + 1] - shift, area.width) - left;
        if (x.over.low == x.over.high) {
            width = area.width / 8;
            left -= width / 2;
        }
        int height = bar_length(data, i, area.height);
        canvas_fill(&plot.sheet,
                    (box){area.left + left, area.top + area.height - height,
                          width > 3 ? width - 1 : clamp(width, 1, 3), height},
                    DATA_COLOUR);
    }
    return canvas_save(self, &plot.sheet, wanted->path);
}

/* `to` is empty for a bin of one value. */
static void label_bin(const histogram *data, int bin, label *from, label *to) {
    double low = data->edges[bin], high = data->edges[bin + 1] - (data->whole ? 1 : 0);
    bool constant = low == high && !data->whole && data->counted.count == 1;
    *from = constant ? label_within((range){low, high}, low) : label_exact(low);
    *to = high > low ? label_exact(high) : (label){""};
}

static void put_bar(text *out, int eighths, bool unicode) {
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (eighths > 0) text_put(out, " ");
    for (int i = 0; i < (unicode ? eighths : eighths + 7) / 8; i++)
        text_put(out, unicode ? "█" : "#");
    if (unicode) text_put(out, ends[eighths % 8]);
}

static void put_bins(text *out, const picture *wanted, const histogram *data) {
    label from, to;
    int from_width = 0, to_width = 0;
    for (int i = 0; i < data->counted.count; i++) {
        label_bin(data, i, &from, &to);
        from_width = clamp((int64_t)strlen(from.text), from_width, MAX_LABEL);
        to_width = clamp((int64_t)strlen(to.text), to_width, MAX_LABEL);
    }
    int tally_width = snprintf(NULL, 0, "%lld", (long long)data->tallest);
    int taken = from_width + (to_width ? to_width + 4 : 0) + tally_width + 3;
    int longest = 8 * clamp(wanted->display.columns - taken, 1, MAX_SIDE);
    for (int i = 0; i < data->counted.count; i++) {
        label_bin(data, i, &from, &to);
        text_print(out, "%*s", from_width, from.text);
        if (to_width) text_print(out, " %s %*s", *to.text ? ".." : "  ", to_width, to.text);
        text_print(out, "  %*lld", tally_width, (long long)data->counted.tallies[i]);
        put_bar(out, bar_length(data, i, longest), wanted->display.unicode);
        text_put(out, "\n");
    }
}

bool draw_histogram(command *self, const picture *wanted, int bin_count, bool logarithmic) {
    if (wanted->found.finite_count == 0 && !wanted->path) return true;
    histogram data = {.whole = !wick_dtype_is_floating(wick_dtype_of(wanted->tensor)),
                      .logarithmic = logarithmic};
    if (!count_values(self, wanted, bin_count, &data)) return false;
    if (wanted->path) return histogram_to_file(self, wanted, &data);
    put_bins(&self->out, wanted, &data);
    if (data.counted.below > 0)
        text_print(&self->out, "%lld below %s\n", (long long)data.counted.below,
                   label_exact(wanted->limits.low).text);
    if (data.counted.above > 0)
        text_print(&self->out, "%lld above %s\n", (long long)data.counted.above,
                   label_exact(wanted->limits.high).text);
    return true;
}
