/* A canvas with axes about an area for the data. */
#pragma once

#include "draw/canvas.h"
#include "draw/picture.h"

typedef struct axis {
    range over;
    bool whole;       /* ticks are at integers */
    bool downward;    /* for y: it starts at the top */
    bool logarithmic; /* for y: values are exponents of ten */
} axis;

typedef struct chart {
    canvas sheet;
    box area;
} chart;

/* Draws the axes, and says above them how many values are not finite. `spare` pixels are left free
 * on the right. */
bool chart_new(command *self, const picture *wanted, axis x, axis y, int spare, chart *made);

/* Ticks and labels down one side of a box. */
void chart_label_side(canvas *sheet, box area, axis y, bool on_right);

/* The pixels that those need beside a box of this height. */
int chart_side_width(axis y, int height);
