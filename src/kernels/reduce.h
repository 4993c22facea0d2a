/* The loops that reducers compile to, as the rest of the library sees them. */
#pragma once

#include "kernels/move/move.h"
#include "kernels/reduce_args.h"

/* States of many reductions, slot by slot: slot i of reduction j is lane j of the row at
 * data + i * pitch. A loop may read and write up to a vector past the last lane of a row. */
typedef struct wk_states {
    char *data;
    int64_t pitch;
} wk_states;

/* `width` reductions of `length` elements each. */
typedef struct wk_reduce_job {
    wk_plane input[2];
    int64_t width, length;
    int64_t first_index, index_step;
    int64_t ahead[2]; /* bytes from what it reads to what it should prefetch */
    int ahead_shift; /* `along` moves what it prefetches by only one part in 2^this of what it reads
                      */
    bool resume;     /* `across` goes on from the states, and does not start them */
    wk_states states;
    const wk_reduce_args *args;
    /* Optional, if wk_takes_scattered_rows: where each row of the one input starts. */
    char *const *rows;
} wk_reduce_job;

/* One run of elements, each into the state of its group. Those states are not in rows: the slots of
 * each lie side by side, wk_scatter_slots apart. */
typedef struct wk_scatter_job {
    const char *input[2];
    const int32_t *groups; /* negative for none; WK_GROUPS_AHEAD more can be read */
    int64_t length, first_index;
    char *states;
    char *earlier;       /* as many more, into which long sums are merged as they go */
    wk_plane later_keys; /* to prefetch, one for each element */
    const wk_reduce_args *args;
} wk_scatter_job;

/* `count` windows down each of `width` columns. Window i is `window` rows from row i * `step`. */
typedef struct wk_slide_job {
    wk_plane input[2]; /* from row `begin`; a vector can be read past the last column */
    int64_t width, count, window, step;
    int64_t begin, end; /* the rows that there are */
    int64_t first_index,
        index_pitch;   /* of row 0 of the first column, and from a column to the next */
    wk_states results; /* finished, of window i and column j at i * width + j */
    bool all_slots;    /* and not just the first */
    char *scratch;     /* wk_slide_scratch bytes */
    wk_plane ahead[2]; /* to prefetch, an element for each window and column */
    const wk_reduce_args *args;
} wk_slide_job;

typedef struct wk_reducer_traits {
    const char *name;
    bool settles; /* with the function NAME_settle */
    int count_slot;
} wk_reducer_traits;

typedef struct wk_reduce_kernel {
    /* Each reduction is a contiguous row. The length is from 1 to wk_longest_run. */
    void (*along)(const wk_reduce_job *job);
    /* Each reduction is a column of contiguous rows. With no rows, one is still read by `start`. */
    void (*across)(const wk_reduce_job *job);
    /* `index_offset` is added to the indices in `from`. */
    void (*merge)(wk_states into, wk_states from, int64_t width, int64_t index_offset,
                  const wk_reduce_args *args);
    void (*finish)(wk_states states, int64_t width, const wk_reduce_args *args);
    wick_dtype element, lane;
    int lanes, slots;
    int64_t lane_bytes; /* of one slot of one state; a result is at its start */
    /* For running the same text on a GPU; NULL for a registered reducer. */
    wk_reducer_traits (*traits)(void);

    /* For 64-bit lanes: the same reducer with states that count their elements in their last slot,
     * so that any may be absent. Only such a kernel has the rest; its `across` leaves lanes past
     * the width alone. */
    const struct wk_reduce_kernel *counted;
    void (*slide)(const wk_slide_job *job);
    void (*scatter)(const wk_scatter_job *job); /* optional */
} wk_reduce_kernel;

enum {
    WK_GROUPS_AHEAD = 48,
    WK_LONGEST_SUM = 128, /* doubles that are added one after another: n can be n/3 ulp out */
    /* Rows that `across` absorbs between a load and a store of the states. Rows a power of two
     * apart share a set of the cache, and must leave some of its eight ways free. */
    WK_ROW_GROUP = 6,
    WK_RUN_AHEAD = 2048, /* bytes to prefetch ahead along a run in memory */
};

/* A run fits in L1, or nearly, and is long enough to hide the cost of a call. */
static inline int64_t wk_longest_run(const wk_reduce_kernel *kernel) {
    return kernel->element == WICK_UINT8 ? 32768 : 8192;
}

/* Whether it adds up numbers as wide as its doubles, which then have no digits to spare. */
static inline bool wk_needs_short_sums(const wk_reduce_kernel *kernel) {
    return kernel->lane == WICK_FLOAT64 &&
           (kernel->element == WICK_FLOAT64 || kernel->element == WICK_INT64);
}

static inline bool wk_counts(const wk_reduce_kernel *kernel) { return kernel->slide != NULL; }

/* Whether `across` can read rows that are not evenly spaced, as those of different shards are. */
static inline bool wk_takes_scattered_rows(const wk_reduce_kernel *kernel) {
    return kernel->traits && !wk_counts(kernel) && kernel->element != WICK_UINT8;
}

/* Gives states of no elements, of a kernel that counts. */
static inline void wk_clear_states(const wk_reduce_kernel *kernel, wk_states states, int64_t count,
                                   const wk_reduce_args *args) {
    kernel->across(&(wk_reduce_job){.width = count, .states = states, .args = args});
}

/* So that no state lies across two lines of the cache. */
static inline int64_t wk_scatter_slots(int slots) { return slots > 4 ? 8 : slots > 2 ? 4 : 2; }

static inline int64_t wk_slide_scratch(const wk_reduce_kernel *kernel, int64_t window) {
    int64_t states = kernel->lanes == 1 ? window + 1 : window / WK_LONGEST_SUM + WK_LONGEST_SUM + 3;
    return states * kernel->slots * kernel->lanes * kernel->lane_bytes;
}

/* ELEMENT_LANE: the type that is read, and the type that the state is kept in. The order is
 * that of preference. */
typedef enum wk_variant {
    WK_VARIANT_u8_u8,
    WK_VARIANT_bf16_f32,
    WK_VARIANT_f32_f32,
    WK_VARIANT_u8_f64,
    WK_VARIANT_i64_i64,
    WK_VARIANT_bf16_f64,
    WK_VARIANT_f32_f64,
    WK_VARIANT_f64_f64,
    WK_VARIANT_COUNT
} wk_variant;

typedef struct wk_reducer {
    const wk_reduce_kernel *kernel[WK_ISA_COUNT][WK_VARIANT_COUNT]; /* NULL where it has none */
} wk_reducer;

/* Collects the loops of a reducer in kernels/reduce/ as `NAME_reducer`. `variants` is one of the
 * sets below, to match the #if around it there. */
#define WK_DECLARE_REDUCER(name, variants)           \
    WK_EACH_ISA(variants, WK_DECLARE_VARIANT_, name) \
    static const wk_reducer name##_reducer = {{WK_EACH_ISA(variants, WK_LIST_VARIANT_, name)}}

// clang-format off
#define WK_IF_FULL_RANGE(isa, X, name) X(isa, f64_f64, name)
#define WK_IF_PLAIN_FLOAT(isa, X, name) X(isa, f32_f64, name) X(isa, f64_f64, name)
#define WK_IF_PLAIN(isa, X, name) WK_IF_PLAIN_FLOAT(isa, X, name) X(isa, i64_i64, name)
#define WK_IF_WIDE_FLOAT(isa, X, name) \
    WK_IF_PLAIN_FLOAT(isa, X, name) X(isa, bf16_f64, name) X(isa, u8_f64, name)
#define WK_IF_WIDE(isa, X, name) WK_IF_WIDE_FLOAT(isa, X, name) X(isa, i64_i64, name)
#define WK_IF_ANY(isa, X, name) \
    WK_IF_NATIVE(isa, X, name) X(isa, f32_f64, name) X(isa, bf16_f64, name) X(isa, u8_f64, name)
#define WK_IF_NATIVE(isa, X, name) \
    X(isa, u8_u8, name) X(isa, bf16_f32, name) X(isa, f32_f32, name) X(isa, f64_f64, name) \
    X(isa, i64_i64, name)
// clang-format on

#define WK_DECLARE_VARIANT_(isa, variant, name) \
    extern const wk_reduce_kernel wk_reduce_##name##_##variant##_##isa;
#define WK_LIST_VARIANT_(isa, variant, name) \
    [WK_ISA_##isa][WK_VARIANT_##variant] = &wk_reduce_##name##_##variant##_##isa,
