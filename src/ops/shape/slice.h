/* Positions and ranges of one dim, by Python's rules. No sign or clamp here costs a guard. */
#pragma once

#include "graph/op.h"

typedef struct wk_stepped_range {
    wick_sym start, end, step;
} wk_stepped_range;

#define WK_WHOLE_RANGE ((wk_stepped_range){{0}, {INT64_MAX}, {1}})

/* Both move the offset and leave the dim in place: the first with size 1. */
bool wk_keep_position(wk_layout *view, int dim, wick_sym index);
bool wk_keep_range(wk_layout *view, int dim, wk_stepped_range range);

/* Edits a layout as the op's last parameters, from position `at` on, say. They are one of the two
 * lists below. */
bool wk_take_part(const wk_call *call, int at, wk_layout *view);

#define WK_SELECT_PARAMS                           \
    WK_POSITIONAL("dim", INT, "the dim to index"), \
        WK_POSITIONAL("index", SIZE, "the position; from the end when negative")

#define WK_SLICE_PARAMS                                                                        \
    WK_OPTION("dim", INT, "the dim to slice", WK_DEFAULT_INT(0)),                              \
        WK_OPTION("start", SIZE, "the first position; from the end when negative",             \
                  WK_DEFAULT_INT(0)),                                                          \
        WK_OPTION("end", SIZE, "the position to stop before; without it, the end of the dim"), \
        WK_OPTION("step", SIZE, "the distance between positions; positive", WK_DEFAULT_INT(1))

#define WK_NARROW_PARAMS                                                                     \
    WK_POSITIONAL("dim", INT, "the dim to narrow"),                                          \
        WK_POSITIONAL("start", SIZE, "the first position kept; from the end when negative"), \
        WK_POSITIONAL("length", SIZE, "how many positions are kept")
#define WK_SPLIT_PARAMS                                                        \
    WK_POSITIONAL("split_size", SIZES,                                         \
                  "the size of every piece, or a list with the size of each"), \
        WK_OPTION("dim", INT, "the dim to cut", WK_DEFAULT_INT(0))

/* For a composite: a view of the first operand, which in a meta call has no data. */
static inline wick_tensor *wk_view_of_input(const wk_call *call, const wk_layout *view) {
    return wk_tensor_view(call->meta ? &wk_no_storage : wk_arg_tensor(call, 0)->storage, view);
}
