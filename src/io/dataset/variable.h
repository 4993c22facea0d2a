/* What NetCDF, HDF5 and Zarr say of an array beside its elements: its dims' names, and attributes.
 * It does not change once an entry has it. */
#pragma once

#include "base/types.h"
#include "text/time.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <wick/tensor.h>

typedef struct wk_attribute {
    const char *name;
    wick_dtype type; /* plain, in this machine's byte order; 0 for text, which is terminated */
    int64_t count;
    alignas(WK_MAX_ITEMSIZE) char values[];
} wk_attribute;

typedef struct wk_variable {
    atomic_long references;
    const char *dims[WICK_MAX_DIMS]; /* all NULL, or one for each dim */
    unsigned unlimited;              /* a bit for each such dim */
    bool is_coordinate;
    wk_attribute **attributes;
    int64_t attribute_count;
    wk_time epoch;
    int64_t unit; /* in nanoseconds, if it counts time from that */
} wk_variable;

enum { WK_MOST_ATTRIBUTES = 1 << 16 };

wk_variable *wk_variable_new(void);

/* These accept NULL. */
wk_variable *wk_variable_retain(wk_variable *self);
void wk_variable_release(wk_variable *self);

static inline const char *const *wk_dims_of(const wk_variable *self) {
    return self && self->dims[0] ? self->dims : NULL;
}

/* Copies the name, as a label. */
bool wk_name_dim(wk_variable *self, int dim, wk_span name);

/* -1 if there is none. Accepts NULL for either. */
int wk_find_dim(const wk_variable *self, const char *name);

/* The values are copied, unless they are NULL and left for the caller to fill in. */
wk_attribute *wk_add_attribute(wk_variable *self, wk_span name, wick_dtype type, int64_t count,
                               const void *values);

/* These give NULL if there is none, or for the second if it is no text. */
const wk_attribute *wk_find_attribute(const wk_variable *self, const char *name);
const char *wk_text_attribute(const wk_variable *self, const char *name);

double wk_attribute_number(const wk_attribute *attribute, int64_t index);

/* As JSON has it, but for bare NaN and Infinity. `out` has WK_NUMBER_ROOM. Gives the end. */
char *wk_print_attribute(char *out, const wk_attribute *attribute, int64_t index);
