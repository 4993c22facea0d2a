/* Pixels, and the PNG file that they become. */
#pragma once

#include "command/command.h"
#include "draw/colour.h"

#define INK ((colour){40, 40, 40})
#define DATA_COLOUR ((colour){30, 100, 190})

typedef struct box {
    int left, top, width, height;
} box;

typedef struct canvas {
    int width, height;
    colour *pixels; /* by rows; they last as long as the command */
} canvas;

/* All white. */
bool canvas_new(command *self, int width, int height, canvas *made);

/* Drawing is clipped to the canvas. */
void canvas_fill(canvas *self, box area, colour paint);

enum { GLYPH_ADVANCE = 12, GLYPH_HEIGHT = 14 };

/* The font has what numbers need, and "NaN" and "inf"; anything else is a space. */
void canvas_write(canvas *self, int left, int top, const char *string, colour paint);

bool canvas_save(command *self, const canvas *picture, const char *path);
