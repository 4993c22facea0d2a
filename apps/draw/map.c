/* Matrices as heat maps and images. One that is too large is pooled in blocks; a small one has its
 * elements repeated. */
#include <math.h>
#include <string.h>
#include <wick/tensor.h>

#include "draw/chart.h"

enum { TEXT_ZOOM = 4, LEGEND_CELLS = 24, LEGEND_PIXELS = 16, RAMP_STEPS = 511 };

typedef struct map {
    wick_tensor *const *channels;
    int channel_count;
    int64_t rows, columns;
    range over;
    palette colours; /* for one channel */
    pooling how;
    grid pooled[3];
    colour ramp[RAMP_STEPS];
} map;

static bool pool(command *self, map *data, int width, int height) {
    for (int i = 0; i < RAMP_STEPS; i++)
        data->ramp[i] = palette_colour(data->colours, (double)i / (RAMP_STEPS - 1));
    for (int i = 0; i < data->channel_count; i++) {
        grid *into = &data->pooled[i];
        into->width = clamp(data->columns, 1, width);
        into->height = clamp(data->rows, 1, height);
        into->cells =
            command_allocate(self, (size_t)into->width * (size_t)into->height, sizeof(double));
        if (!into->cells || !scan_grid(self, data->channels[i], data->how, into)) return false;
    }
    return true;
}

/* The pooled cell under a point of a picture of some size. */
static int cell_at(const map *data, int x, int y, int width, int height) {
    const grid *cells = data->pooled;
    return y * cells->height / height * cells->width + x * cells->width / width;
}

static bool is_missing(const map *data, int cell) {
    for (int i = 0; i < data->channel_count; i++)
        if (isnan(data->pooled[i].cells[cell])) return true;
    return false;
}

static colour colour_of(const map *data, int cell) {
    if (is_missing(data, cell)) return NAN_COLOUR;
    if (data->channel_count == 1)
        return data->ramp[range_position(data->over, data->pooled->cells[cell], RAMP_STEPS)];
    uint8_t levels[3];
    for (int i = 0; i < 3; i++)
        levels[i] = (uint8_t)range_position(data->over, data->pooled[i].cells[cell], 256);
    return (colour){levels[0], levels[1], levels[2]};
}

static double shade_of(const map *data, int cell) {
    if (is_missing(data, cell)) return NAN;
    return data->channel_count == 1 ? range_fraction(data->over, data->pooled->cells[cell])
                                    : colour_brightness(colour_of(data, cell));
}

static bool paint(command *self, map *data, canvas *sheet, box area) {
    if (!pool(self, data, area.width, area.height)) return false;
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            sheet->pixels[(area.top + y) * sheet->width + area.left + x] =
                colour_of(data, cell_at(data, x, y, area.width, area.height));
    return true;
}

static bool has_half_blocks(const screen *display) { return display->colours && display->unicode; }

/* `height` is in half lines, which are about as tall as a character is wide. */
static bool put_map(command *self, const screen *display, map *data, int width, int height) {
    int step = has_half_blocks(display) ? 2 : 1;
    if (step == 1) height = (height + 1) / 2;
    if (!pool(self, data, width, height)) return false;
    for (int y = 0; y < height; y += step) {
        bool has_lower = y + 1 < height;
        for (int x = 0; x < width; x++) {
            int cell = cell_at(data, x, y, width, height);
            if (display->colours) {
                colour lower = colour_of(data, cell_at(data, x, y + has_lower, width, height));
                screen_put_cell(display, &self->out, colour_of(data, cell),
                                has_lower ? &lower : NULL);
            } else {
                text_put(&self->out, screen_shade(display, shade_of(data, cell)));
            }
        }
        if (display->colours) screen_end_colours(&self->out);
        text_put(&self->out, "\n");
        if (!command_flush(self)) return false;
    }
    return true;
}

static void put_swatch(const screen *display, text *out, palette colours, double fraction) {
    if (!display->colours) {
        text_put(out, screen_shade(display, fraction));
        return;
    }
    colour shown = isnan(fraction) ? NAN_COLOUR : palette_colour(colours, fraction);
    screen_put_cell(display, out, shown, &shown);
    screen_end_colours(out);
}

static void put_legend(text *out, const picture *wanted, const map *data) {
    static const char missing[] = " NaN";
    range over = data->over;
    label low = label_within(over, over.low), high = label_within(over, over.high);
    bool has_nan = wanted->found.nan_count > 0;
    size_t taken = strlen(low.text) + strlen(high.text) + 2 + (has_nan ? 3 + strlen(missing) : 0);
    int cells = clamp(wanted->display.columns - (int)taken, 2, LEGEND_CELLS);
    text_print(out, "%s ", low.text);
    for (int i = 0; i < cells; i++)
        put_swatch(&wanted->display, out, data->colours,
                   over.low < over.high ? (double)i / (cells - 1) : 0.5);
    text_print(out, " %s", high.text);
    if (has_nan) {
        text_put(out, "  ");
        put_swatch(&wanted->display, out, data->colours, NAN);
        text_put(out, missing);
    }
    text_put(out, "\n");
}

/* The scale at which the matrix just fits. */
static double fit(const map *data, int width, int height) {
    return fmin(width / (double)data->columns, height / (double)data->rows);
}

static int scaled(int64_t size, double scale, int at_most) {
    return (int)fmax(1, fmin(round((double)size * scale), at_most));
}

static bool heat_map_to_file(command *self, const picture *wanted, map *data) {
    axis x = {.over = {-0.5, (double)data->columns - 0.5}, .whole = true};
    axis y = {.over = {-0.5, (double)data->rows - 0.5}, .whole = true, .downward = true};
    axis legend = {.over = data->over};
    chart plot;
    int spare = LEGEND_PIXELS + chart_side_width(legend, MAX_SIDE);
    if (!chart_new(self, wanted, x, y, spare, &plot) || !paint(self, data, &plot.sheet, plot.area))
        return false;
    box bar = {plot.area.left + plot.area.width + LEGEND_PIXELS, plot.area.top, LEGEND_PIXELS,
               plot.area.height};
    for (int i = 0; i < bar.height; i++) {
        double fraction = data->over.low < data->over.high ? 1 - i / (bar.height - 1.0) : 0.5;
        canvas_fill(&plot.sheet, (box){bar.left, bar.top + i, bar.width, 1},
                    palette_colour(data->colours, fraction));
    }
    chart_label_side(&plot.sheet, bar, legend, true);
    return canvas_save(self, &plot.sheet, wanted->path);
}

static map map_of(const picture *wanted, wick_tensor *const *channels, int count, pooling how) {
    return (map){.channels = channels,
                 .channel_count = count,
                 .rows = wick_shape(*channels)[0],
                 .columns = wick_shape(*channels)[1],
                 .over = wanted->limits,
                 .how = how};
}

bool draw_heat_map(command *self, const picture *wanted, wick_tensor *matrix) {
    map data = map_of(wanted, &matrix, 1, POOL_FARTHEST_FROM_ZERO);
    double reach = fmax(-data.over.low, data.over.high);
    if (data.over.low < 0 && data.over.high > 0 && !wanted->has_min && !wanted->has_max)
        data.over = (range){-reach, reach};
    data.colours =
        reach > 0 && data.over.low == -data.over.high ? PALETTE_DIVERGING : PALETTE_RISING;
    if (wanted->path) return heat_map_to_file(self, wanted, &data);

    int width = wanted->display.columns, height = 2 * picture_rows(wanted, MAX_SIDE);
    double zoom = fmax(1, fmin(floor(fit(&data, width, height)), TEXT_ZOOM));
    /* Where a line shows one row, every row gets as many lines as the next. */
    double zoom_down = has_half_blocks(&wanted->display) ? zoom : 2 * fmax(1, floor(zoom / 2));
    if (!put_map(self, &wanted->display, &data,
                 wanted->width ? width : scaled(data.columns, zoom, width),
                 wanted->height ? height : scaled(data.rows, zoom_down, height)))
        return false;
    put_legend(&self->out, wanted, &data);
    return true;
}

/* Black and white: 0 and 1 for floats, 0 and 255 for integers, if the data stays between them. */
static range image_levels(const picture *wanted) {
    range usual = {0, wick_dtype_is_floating(wick_dtype_of(wanted->tensor)) ? 1 : UINT8_MAX};
    range given = wanted->limits;
    if (given.low < usual.low || given.high > usual.high) return given;
    return (range){wanted->has_min ? given.low : usual.low,
                   wanted->has_max ? given.high : usual.high};
}

bool draw_image(command *self, const picture *wanted, wick_tensor *const *channels, int count) {
    map data = map_of(wanted, channels, count, POOL_MEAN);
    data.over = image_levels(wanted);
    data.colours = PALETTE_GREY;
    bool sized = wanted->width || wanted->height;
    if (wanted->path) {
        double scale = fit(&data, wanted->width ? wanted->width : MAX_SIDE,
                           wanted->height ? wanted->height : MAX_SIDE);
        if (!sized) scale = fmin(scale, 1);
        box whole = {0, 0, scaled(data.columns, scale, MAX_SIDE),
                     scaled(data.rows, scale, MAX_SIDE)};
        canvas sheet;
        return canvas_new(self, whole.width, whole.height, &sheet) &&
               paint(self, &data, &sheet, whole) && canvas_save(self, &sheet, wanted->path);
    }
    int width = wanted->display.columns;
    int height = wanted->width && !wanted->height ? MAX_SIDE : 2 * picture_rows(wanted, MAX_SIDE);
    double scale = fit(&data, width, height);
    if (!sized && scale > 1) scale = fmin(floor(scale), TEXT_ZOOM);
    return put_map(self, &wanted->display, &data, scaled(data.columns, scale, width),
                   scaled(data.rows, scale, height));
}
