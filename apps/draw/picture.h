/* The pictures of a tensor. Each is text for stdout, or a PNG file. */
#pragma once

#include "draw/screen.h"

typedef struct picture {
    wick_tensor *tensor;
    survey found;
    bool has_min, has_max;
    range limits;      /* --min and --max; the data's ends where they are not given */
    int width, height; /* as asked for, or 0 */
    const char *path;  /* of the PNG; NULL for text */
    screen display;    /* whose columns are `width`, if that is asked for */
} picture;

/* With `bin_count` 0 it chooses. */
bool draw_histogram(command *self, const picture *wanted, int bin_count, bool logarithmic);

/* The rest need a tensor that is not empty. */
bool draw_line(command *self, const picture *wanted);
bool draw_heat_map(command *self, const picture *wanted, wick_tensor *matrix);

/* One matrix for grey, or three for red, green and blue. */
bool draw_image(command *self, const picture *wanted, wick_tensor *const *channels, int count);

/* `low` wins where the bounds cross. */
static inline int clamp(int64_t value, int low, int high) {
    if (value > high) value = high;
    return value < low ? low : (int)value;
}

/* The lines that the data may take, leaving some for the summary, the axis and the next prompt. */
static inline int picture_rows(const picture *self, int at_most) {
    return self->height ? self->height : clamp(self->display.rows - 5, 2, at_most);
}
