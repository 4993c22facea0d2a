/* The size type of shape rules: one word that holds a plain number inline.
 *
 * Rules never compare sizes with C's operators. They build a condition and say what they need:
 *   sym_require  the op is invalid without it
 *   sym_known    a choice of layout, where "not sure" may count as "no"
 *   sym_choose   a choice that changes the rank or the number of results
 * Overflow and division by zero set the error and give SYM_INVALID, which spreads through
 * arithmetic as NaN does and is caught where a layout becomes a tensor. */
#pragma once

#include "base/common.h"

#include <wick/sym.h>

/* Words below this are not numbers, but expressions in some context (shape/context.h). */
#define SYM_PLAIN_MIN (-(INT64_C(1) << 62))
#define SYM_INVALID ((wick_sym){INT64_MIN})

typedef enum sym_operator {
    SYM_ADD,
    SYM_SUB,
    SYM_MUL,
    SYM_DIV,
    SYM_MOD,
    SYM_MIN,
    SYM_MAX
} sym_operator;

/* Whatever the inline paths do not cover. */
wick_sym wk_sym_apply(sym_operator op, wick_sym a, wick_sym b);

/* For n >= SYM_PLAIN_MIN. */
static inline wick_sym sym_of(int64_t n) { return (wick_sym){n}; }
static inline bool sym_is_plain(wick_sym a) { return a.word >= SYM_PLAIN_MIN; }
static inline bool sym_is_valid(wick_sym a) { return a.word != SYM_INVALID.word; }
static inline bool sym_both_plain(wick_sym a, wick_sym b) {
    return sym_is_plain(a) && sym_is_plain(b);
}

static inline bool wk_all_plain(const wick_sym *items, int count) {
    for (int i = 0; i < count; i++) {
        if (!sym_is_plain(items[i])) return false;
    }
    return true;
}

/* The number in a size of a tensor that has data. Loops use it; shape rules do not. */
static inline int64_t sym_value(wick_sym a) { return a.word; }

static inline wick_sym sym_add(wick_sym a, wick_sym b) {
    wick_sym sum;
    bool inline_path = sym_both_plain(a, b) && !__builtin_add_overflow(a.word, b.word, &sum.word) &&
                       sym_is_plain(sum);
    return WK_LIKELY(inline_path) ? sum : wk_sym_apply(SYM_ADD, a, b);
}

static inline wick_sym sym_sub(wick_sym a, wick_sym b) {
    wick_sym difference;
    bool inline_path = sym_both_plain(a, b) &&
                       !__builtin_sub_overflow(a.word, b.word, &difference.word) &&
                       sym_is_plain(difference);
    return WK_LIKELY(inline_path) ? difference : wk_sym_apply(SYM_SUB, a, b);
}

static inline wick_sym sym_mul(wick_sym a, wick_sym b) {
    wick_sym product;
    bool inline_path = sym_both_plain(a, b) &&
                       !__builtin_mul_overflow(a.word, b.word, &product.word) &&
                       sym_is_plain(product);
    return WK_LIKELY(inline_path) ? product : wk_sym_apply(SYM_MUL, a, b);
}

/* Division and remainder floor, as Python's do. */
static inline wick_sym sym_div(wick_sym a, wick_sym b) {
    return a.word >= 0 && b.word > 0 ? sym_of(a.word / b.word) : wk_sym_apply(SYM_DIV, a, b);
}

static inline wick_sym sym_mod(wick_sym a, wick_sym b) {
    return a.word >= 0 && b.word > 0 ? sym_of(a.word % b.word) : wk_sym_apply(SYM_MOD, a, b);
}

static inline wick_sym sym_min(wick_sym a, wick_sym b) {
    return sym_both_plain(a, b) ? sym_of(wk_min(a.word, b.word)) : wk_sym_apply(SYM_MIN, a, b);
}

static inline wick_sym sym_max(wick_sym a, wick_sym b) {
    return sym_both_plain(a, b) ? sym_of(wk_max(a.word, b.word)) : wk_sym_apply(SYM_MAX, a, b);
}

wick_symbool wk_sym_compare(wick_sym a, wick_relation relation, wick_sym b);
wick_symbool wk_sym_connect(wick_symbool a, bool either, wick_symbool b);
wick_symbool wk_sym_not(wick_symbool a);
bool wk_sym_require(wick_symbool condition);
bool wk_sym_known(wick_symbool condition);
bool wk_sym_choose(wick_symbool condition);
bool wk_sym_stretches(wick_sym size, wick_sym wanted);
bool wk_sym_specialize(wick_sym a, int64_t *value);
double wk_sym_typical(wick_sym a);

static inline wick_symbool sym_eq(wick_sym a, wick_sym b) {
    return WK_LIKELY(sym_both_plain(a, b)) ? (wick_symbool){a.word == b.word}
                                           : wk_sym_compare(a, WICK_EQ, b);
}

static inline wick_symbool sym_ne(wick_sym a, wick_sym b) {
    return WK_LIKELY(sym_both_plain(a, b)) ? (wick_symbool){a.word != b.word}
                                           : wk_sym_compare(a, WICK_NE, b);
}

static inline wick_symbool sym_lt(wick_sym a, wick_sym b) {
    return WK_LIKELY(sym_both_plain(a, b)) ? (wick_symbool){a.word < b.word}
                                           : wk_sym_compare(a, WICK_LT, b);
}

static inline wick_symbool sym_le(wick_sym a, wick_sym b) {
    return WK_LIKELY(sym_both_plain(a, b)) ? (wick_symbool){a.word <= b.word}
                                           : wk_sym_compare(a, WICK_LE, b);
}

static inline wick_symbool sym_gt(wick_sym a, wick_sym b) { return sym_lt(b, a); }
static inline wick_symbool sym_ge(wick_sym a, wick_sym b) { return sym_le(b, a); }
static inline wick_symbool sym_is(wick_sym a, int64_t n) { return sym_eq(a, sym_of(n)); }

static inline wick_symbool sym_and(wick_symbool a, wick_symbool b) {
    return WK_LIKELY((a.word | b.word) >= 0) ? (wick_symbool){a.word & b.word}
                                             : wk_sym_connect(a, false, b);
}

static inline wick_symbool sym_or(wick_symbool a, wick_symbool b) {
    return WK_LIKELY((a.word | b.word) >= 0) ? (wick_symbool){a.word | b.word}
                                             : wk_sym_connect(a, true, b);
}

/* False if it is certainly false; what cannot be decided becomes a guard. */
static inline bool sym_require(wick_symbool condition) {
    return WK_LIKELY(condition.word >= 0) ? condition.word : wk_sym_require(condition);
}

/* True only if it is certain. It never guards. */
static inline bool sym_known(wick_symbool condition) {
    return WK_LIKELY(condition.word >= 0) ? condition.word : wk_sym_known(condition);
}

/* What the hints say, else false, and a guard that it is so. */
static inline bool sym_choose(wick_symbool condition) {
    return WK_LIKELY(condition.word >= 0) ? condition.word : wk_sym_choose(condition);
}

/* Whether a dim has size 1, and so stands for `wanted` of them. A symbol is taken to be 1 only
 * where the hints leave no other way, and then that is a guard. A "no" adds none. */
static inline bool wk_stretches(wick_sym size, wick_sym wanted) {
    return WK_LIKELY(sym_is_plain(size)) ? sym_value(size) == 1 : wk_sym_stretches(size, wanted);
}

/* The number itself, where a rule cannot do without it, as for a count of results. It takes the
 * hints and guards on them, or fails. */
static inline bool sym_specialize(wick_sym a, int64_t *value) {
    *value = a.word;
    return WK_LIKELY(sym_is_plain(a)) || wk_sym_specialize(a, value);
}

/* For ordering strides: whether a < b when every symbol is large. Where that is wrong for small
 * values, some dim has size 1, and its place in the order means nothing. */
static inline bool sym_typically_less(wick_sym a, wick_sym b) {
    return WK_LIKELY(sym_both_plain(a, b)) ? a.word < b.word
                                           : wk_sym_typical(a) < wk_sym_typical(b);
}

/* Text for a message, alive to the end of the statement: printf("%s", wk_sym_text(a).chars). */
typedef struct wk_text {
    char chars[360];
} wk_text;

wk_text wk_sym_text(wick_sym a);
wk_text wk_syms_text(const wick_sym *items, int count); /* "[2,3]" */
wk_text wk_numbers_text(const int64_t *items, int count);
