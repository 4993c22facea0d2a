/* The conditions that any reduction takes: missing values, groups and windows. They are its last
 * options. This folder gives them their meaning, shapes and streaming; a `method` does the
 * arithmetic on one dim. */
#pragma once

#include "graph/op.h"
#include "plan/reduce.h"

#define WK_CONDITION_OPTIONS                                                                     \
    WK_OPTION("skipna", BOOL, "leave NaN out"),                                                  \
        WK_OPTION("min_count", INT,                                                              \
                  "give NaN for a slice of fewer elements; without it 1, but 0 for sums, "       \
                  "products and counts"),                                                        \
        WK_OPTION("by", TENSOR,                                                                  \
                  "keys in the shape of the reduced dims, or of the first dims: gives a result " \
                  "for each, ascending"),                                                        \
        WK_OPTION("transform", BOOL, "with by, give each element the result of its group"),      \
        WK_OPTION("window", SIZE,                                                                \
                  "give a result for each run of so many neighbours along the dim"),             \
        WK_OPTION("step", SIZE, "with window, keep one window in so many"),                      \
        WK_OPTION("partial", BOOL,                                                               \
                  "with window, have one end at each element, cut short at the edge"),           \
        WK_OPTION("center", BOOL, "with partial, have each window centred on its element")

typedef enum wk_condition {
    WK_SKIPNA,
    WK_MIN_COUNT,
    WK_BY,
    WK_TRANSFORM,
    WK_WINDOW,
    WK_STEP,
    WK_PARTIAL,
    WK_CENTER,
    WK_CONDITION_COUNT
} wk_condition;

/* Its position among the parameters of an op that has them. */
static inline int wk_condition_at(const wk_call *call, wk_condition condition) {
    return call->op->param_count - WK_CONDITION_COUNT + (int)condition;
}

static inline bool wk_has_condition(const wk_call *call, wk_condition condition) {
    const wick_value *value = &call->args[wk_condition_at(call, condition)];
    return value->kind != WICK_VALUE_UNSET && (value->kind != WICK_VALUE_BOOL || value->as.integer);
}

static inline bool wk_has_conditions(const wk_call *call) {
    bool any = false;
    for (int c = 0; c < WK_CONDITION_COUNT; c++) any |= wk_has_condition(call, (wk_condition)c);
    return any;
}

/* Whether results are of groups or windows, and not of whole dims. */
static inline bool wk_has_slices(const wk_call *call) {
    return wk_has_condition(call, WK_BY) || wk_has_condition(call, WK_WINDOW);
}

/* Checks them, and sets what they mean for a reduction that has its shape, dims and dtypes. `least`
 * is min_count's default. It reads no data. */
bool wk_read_conditions(const wk_call *call, bool names_dims, int64_t least, wk_reduction *r);

/* The group of each key, or -1 for a missing one. */
typedef struct wk_groups {
    const wick_tensor *keys; /* a vector */
    const struct wk_key_index *index;
    int64_t count;
} wk_groups;

/* Window i is `length` positions from first + i * step, less those outside the input. */
typedef struct wk_windows {
    int64_t length, step, first;
} wk_windows;

/* Each gets settled inputs of one shape, of which one dim is reduced, and fills results that have
 * an entry there for each group or window. The second ignores cuts. */
typedef struct wk_method {
    bool (*by_group)(const wk_reduction *r, const wk_groups *groups);
    bool (*by_window)(const wk_reduction *r, const wk_windows *windows);
} wk_method;

/* Adds the results to a call that has slices. */
bool wk_reduce_slices(wk_call *call, const wk_reduction *r, const wk_method *method);

/* For a gradient: each element's entry in a tensor shaped as the results of a call with `by`. */
wick_tensor *wk_spread_by_group(wk_call *call, const wk_reduction *r, wick_tensor *of_groups);

/* Of a call with `window`, along a dim of `size` that is not symbolic. */
wk_windows wk_windows_of(const wk_call *call, int64_t size);

/* The method of reducers, whose states are merged. */
bool wk_states_by_group(const wk_reduction *r, const wk_groups *groups);
bool wk_states_by_window(const wk_reduction *r, const wk_windows *windows);
