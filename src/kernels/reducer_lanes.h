/* A reducer of kernels/reduce/ on the CPU, as the loops around it see it. */
#pragma once

#include "kernels/reduce.h"
#include "kernels/vector/elements.h"

/* A reducer's functions share their signatures, and each uses what it needs. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "kernels/reducer.h"

/* Which variants a reducer is compiled for; each has a WK_IF_ set in kernels/reduce.h. Arithmetic
 * is WIDE, in 64-bit lanes. PLAIN leaves bfloat16 and uint8 to be converted tile by tile, for
 * what is rare or slow anyway. Comparing needs no more than NATIVE lanes. */
#define WIDE (LANE_IS(f64) || LANE_IS(i64))

#define PLAIN (WIDE && !ELEMENT_IS(bf16) && !ELEMENT_IS(u8))
#define PLAIN_FLOAT (PLAIN && FLOATING)
/* As wk_needs_short_sums says. */
#define SHORT_SUMS (LANE_IS(f64) && (ELEMENT_IS(f64) || ELEMENT_IS(i64)))
#define NATIVE (!LANE_IS(f64) || ELEMENT_IS(f64))
#define ON_CPU 1

/* Bytes in 16-bit lanes, and what a block of them comes to in each of the reducer's own. */
typedef uint16_t halves __attribute__((vector_size(WK_VECTOR_BYTES)));
typedef struct gathered {
    vec total, squares, count;
    lane index_step;
} gathered;

typedef struct reducer {
    int slots;
    void (*start)(vec *s, datum in);
    void (*absorb)(vec *s, datum in);
    void (*merge)(vec *s, const vec *other, datum in);
    void (*finish)(vec *s, datum in);
    /* Optional: upkeep that absorb may put off. It runs after at most WK_ROW_GROUP elements. */
    void (*settle)(vec *s);
    int index_slot;    /* the slot that holds an index; 0 if none does */
    int count_slot;    /* a slot in which the loops count the elements absorbed; 0 for none */
    bool starts_blank; /* `start` ignores its element, and merging such a state changes nothing */
    bool skips_zero;   /* absorbing 0 changes nothing */
    bool pairs;        /* it reads two operands */
    /* Optional: a faster way to absorb a contiguous run, of `shortest_run` elements or more, into a
     * started state. It may decline, with false. */
    int shortest_run;
    bool (*absorb_run)(vec *s, const char *run, int64_t length, datum in, int64_t index_step);
    /* Optional, for bytes: `gather` takes up to 256 of them into a total that starts at 0, and
     * `absorb_block` then gives the state what absorbing each would. */
    bool reads_squares;
    halves (*gather)(halves total, halves x, uint16_t row);
    void (*absorb_block)(vec *s, gathered b, datum in);
} reducer;

FN halves gather_sum(halves total, halves x, uint16_t row) { return total + x; }
FN void absorb_total(vec *s, gathered b, datum in) { s[0] += b.total; }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define EACH_SLOT(r, i) _Pragma("GCC unroll 8") for (int i = 0; i < (r)->slots; i++)
// NOLINTEND(bugprone-macro-parentheses)

FN lane *slot_at(wk_states states, int slot, int64_t at) {
    return (lane *)(states.data + slot * states.pitch) + at;
}

FN void load_state(const reducer *r, vec *s, wk_states states, int64_t at) {
    EACH_SLOT(r, i) s[i] = v_load(slot_at(states, i, at));
}

FN void store_state(const reducer *r, const vec *s, wk_states states, int64_t at) {
    EACH_SLOT(r, i) v_store(slot_at(states, i, at), s[i]);
}

FN void settle(const reducer *r, vec *s) {
    if (r->settle) r->settle(s);
}

FN void tally(const reducer *r, vec *s, int64_t absorbed) {
    if (r->count_slot) s[r->count_slot] += (lane)absorbed;
}

FN void prefetch(const reducer *r, const char *x, const char *y, int64_t ahead_x, int64_t ahead_y,
                 int64_t bytes) {
    for (int64_t line = 0; line < bytes; line += WK_CACHE_LINE) {
        wk_prefetch(x, ahead_x + line);
        if (r->pairs) wk_prefetch(y, ahead_y + line);
    }
}

#define FOR_VARIANT(name, element, lane) WK_FOR_ISA(WK_PASTE(name, WK_PASTE(element, lane)))

#define COUNTED_KERNEL(name) FOR_VARIANT(wk_counted_##name, WK_ELEMENT, WK_LANE)

/* REDUCER_OF is for a reducer whose lanes take the bits of another dtype of the same width. */
#define REDUCER(...) REDUCER_OF(WK_PASTE(WK_DTYPE, WK_ELEMENT), __VA_ARGS__)
