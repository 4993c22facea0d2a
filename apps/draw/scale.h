/* From numbers to positions and labels. Every finite double is in reach: a range may be wider than
 * DBL_MAX, or a few denormals wide. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Both ends are finite, and low <= high. */
typedef struct range {
    double low, high;
} range;

/* From 0 to 1, clamped. The one value of a range without width is at 0.5. */
double range_fraction(range over, double value);

/* The nearest of `count` positions, the first at `low` and the last at `high`. */
int range_position(range over, double value, int count);

/* The end of the first `index` of `count` equal parts, without digits that are only noise. */
double range_cut(range over, int index, int count);

/* The multiples `first` to `first + steps` of mantissa * 10^exponent. */
typedef struct ruler {
    int mantissa, exponent;
    int64_t first;
    int steps;
} ruler;

/* The finest with steps of 1, 2 or 5 times a power of ten that covers a range of some width in at
 * most `max_steps`, or in 2 if that is less. With `whole`, its marks are integers. */
ruler ruler_over(range over, int max_steps, bool whole);

/* The double nearest to a mark, or the nearest finite one. */
double ruler_mark(ruler self, int index);

enum { MAX_LABEL = 24, MAX_TICKS = 12 };

typedef struct label {
    char text[MAX_LABEL + 8];
} label;

/* With the fewest digits that read back as the same value. */
label label_exact(double value);

/* With enough digits to place the value in the range. */
label label_within(range over, double value);

/* Labelled values inside a range, in rising order. */
typedef struct ticks {
    int count;
    int widest; /* label, in characters */
    double values[MAX_TICKS];
    label labels[MAX_TICKS];
} ticks;

/* At most `wanted` round values; or the ends, where fewer than two of those would be inside. */
ticks ticks_over(range over, int wanted, bool whole);
