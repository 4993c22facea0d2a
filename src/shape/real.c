/* Symbolic floats. Rounding makes algebra unsafe, so only constants are folded. */
#include "shape/expression.h"

#include <math.h>

int64_t wk_sym_word_of_real(wick_symfloat a) {
    return a.word != 0 ? a.word : wk_sym_store(&(sym_node){NODE_REAL, 1, .real = a.plain});
}

wick_symfloat wk_sym_real_of_word(int64_t word) {
    return is_node(word) && node_of(word)->kind == NODE_REAL
               ? (wick_symfloat){0, node_of(word)->real}
               : (wick_symfloat){word};
}

wick_symfloat wk_sym_to_real(wick_sym a) {
    return sym_is_plain(a) ? (wick_symfloat){0, (double)a.word}
                           : (wick_symfloat){wk_sym_join(NODE_TO_REAL, a.word, 0, (sym_range){0})};
}

static double fold(sym_kind kind, double a, double b) {
    switch (kind) {
    case NODE_REAL_ADD: return a + b;
    case NODE_REAL_SUB: return a - b;
    case NODE_REAL_MUL: return a * b;
    case NODE_REAL_DIV: return a / b;
    case NODE_REAL_MIN: return b < a ? b : a;
    case NODE_REAL_MAX: return b > a ? b : a;
    default: return sqrt(a);
    }
}

wick_symfloat wk_sym_real(sym_kind kind, wick_symfloat a, wick_symfloat b) {
    bool unary = kind == NODE_REAL_SQRT;
    if (kind == NODE_REAL_DIV && b.word == 0 && b.plain == 0)
        return (wick_symfloat){wk_sym_fail(WICK_ERROR_ARGUMENT, "division by zero")};
    if (a.word == 0 && (unary || b.word == 0))
        return (wick_symfloat){0, fold(kind, a.plain, b.plain)};
    return (wick_symfloat){wk_sym_join(kind, wk_sym_word_of_real(a),
                                       unary ? 0 : wk_sym_word_of_real(b), (sym_range){0})};
}

wick_symbool wk_sym_compare_reals(wick_symfloat a, wick_relation relation, wick_symfloat b) {
    if (relation == WICK_NE) return wk_sym_not(wk_sym_compare_reals(a, WICK_EQ, b));
    if (relation == WICK_GT || relation == WICK_GE)
        return wk_sym_compare_reals(b, relation == WICK_GT ? WICK_LT : WICK_LE, a);
    if (a.word == 0 && b.word == 0) {
        return (wick_symbool){(relation != WICK_EQ && a.plain < b.plain) ||
                              (relation != WICK_LT && a.plain == b.plain)};
    }
    sym_kind kind = relation == WICK_EQ   ? NODE_REAL_EQ
                    : relation == WICK_LT ? NODE_REAL_LT
                                          : NODE_REAL_LE;
    return (wick_symbool){
        wk_sym_join(kind, wk_sym_word_of_real(a), wk_sym_word_of_real(b), (sym_range){0})};
}
