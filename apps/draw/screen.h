/* What the user's stdout can show, and the pieces of text that all pictures share. */
#pragma once

#include "command/command.h"
#include "draw/colour.h"
#include "draw/scan.h"

enum { MAX_SIDE = 4096 }; /* of any picture, in characters or pixels */

typedef enum colour_depth { COLOURS_NONE, COLOURS_256, COLOURS_ALL } colour_depth;

typedef struct screen {
    int columns, rows;
    colour_depth colours;
    bool unicode;
} screen;

screen screen_of(const invocation *call);

/* A cell with a colour in each half. Without Unicode it is all `upper`; with no `lower`, that half
 * is left blank. The colours stay on until screen_end_colours. */
void screen_put_cell(const screen *self, text *out, colour upper, const colour *lower);
void screen_end_colours(text *out);

/* A character with as much ink as `fraction`; for NaN, a question mark. */
const char *screen_shade(const screen *self, double fraction);

/* "float32 [2,3], min 0, max 5, 1 NaN", on two lines if one is too short. */
void screen_put_summary(const screen *self, text *out, wick_tensor *tensor, const survey *found);
