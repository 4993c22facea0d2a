/* How a reduction is cut into tiles, and tiles into tasks. A tile is `width` neighbouring results
 * by `length` of the elements that each covers. */
#pragma once

#include "plan/copy.h"
#include "plan/reduce.h"

/* The most that one slot of a tile's states takes, so that they stay in or near L1. */
enum { WK_SLOT_BYTES = 8192 };

/* The kept dims, or the reduced ones, cut into pieces along the iterator's dim 0. Its operands are
 * the inputs, then the results (kept) or the element's index (reduced). */
typedef struct wk_reduce_axis {
    wick_iter it;
    int64_t piece_size;
    int64_t pieces_per_line;
    int64_t inner_lines; /* lines that interleave in memory, so that their pieces go together */
    int64_t pieces;
} wk_reduce_axis;

typedef struct wk_reduce_plan {
    const wk_reduce_kernel *kernel;
    wk_reduce_axis kept, reduced;
    bool along;    /* vectors run along the reduced dim, and not across the results */
    int64_t fold;  /* narrow rows are read this many at a time, as one wide row; a power of two */
    int64_t inner; /* results that interleave in memory, and so go together at each kept position */
    int64_t inner_step[WK_REDUCE_MAX_RESULTS]; /* from one of those to the next, in each result */
    bool packed[WK_REDUCE_MAX_INPUTS];         /* gathered or converted into a buffer first */
    int64_t splits;                            /* tasks that share a kept piece */
    int64_t batch;                             /* kept pieces in a task */
} wk_reduce_plan;

/* The states of a whole tile. */
static inline int64_t wk_tile_lanes(const wk_reduce_plan *plan) {
    return plan->kept.piece_size * plan->fold * plan->inner;
}

/* Builds an axis's iterator, not yet arranged, over the dims that are reduced or are not. */
void wk_reduce_dims(wick_iter *it, const wk_reduction *reduction, bool reduced);

/* For a reduction with at least one result. Tiles are as wide as suits lanes of `lane_bytes`.
 * Kernels that round all have the widest lanes, and to the others it makes no difference in the
 * result. */
void wk_plan_reduction(wk_reduce_plan *plan, const wk_reduction *reduction,
                       const wk_reduce_kernel *kernel, int64_t lane_bytes);

bool wk_have_same_tiles(const wk_reduce_plan *a, const wk_reduce_plan *b);

/* The length of its lines, if each result comes of one that lies in order and is read by a single
 * call of `along`; else 0. */
int64_t wk_line_length(const wk_reduction *reduction);

/* Gives each operand's offset for a piece, and returns the piece's size. */
int64_t wk_locate_piece(const wk_reduce_axis *axis, int64_t piece, int64_t *offset);

/* Whether an input's bytes are the kernel's elements, with no conversion. */
bool wk_reads_as_stored(const wk_reduction *reduction, const wk_reduce_kernel *kernel, int input);

/* What makes the kernel's elements of an input's. */
wk_copier wk_unpacker_for(const wk_reduction *reduction, const wk_reduce_kernel *kernel, int input);

/* Neighbouring int64 values can be one double. So such a pair is unpacked as it is, and then
 * becomes its difference and zero. */
static inline bool wk_subtracts_first(const wk_reduction *r) {
    return r->of_difference && r->read_as == WICK_INT64;
}
void wk_subtract_exactly(char *xs, char *ys, int64_t count);

/* Why finished states cannot be given as results. The first sets no error, and the second does. */
typedef enum wk_flaw { WK_FLAWLESS, WK_TOO_LARGE, WK_TOO_FEW } wk_flaw;
wk_flaw wk_flaw_of(const wk_reduction *reduction, const wk_reduce_kernel *kernel, wk_states states,
                   int64_t width);
bool wk_check_flaw(const wk_reduction *reduction, wk_flaw flaw);

/* Runs a small reduction that is a single tile, which costs less than planning it. False, having
 * done nothing, for any other. */
bool wk_reduce_at_once(const wk_reduction *reduction, const wk_reduce_kernel *kernel,
                       bool *succeeded);
