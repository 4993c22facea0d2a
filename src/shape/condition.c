/* Comparisons and logic. A condition that is certain is the word 0 or 1. */
#include "shape/expression.h"

static wick_symbool condition(sym_kind kind, int64_t a, int64_t b) {
    return (wick_symbool){wk_sym_join(kind, a, b, (sym_range){0})};
}

static wick_symbool is_nonnegative(wick_sym a) {
    if (!is_node(a.word)) return (wick_symbool){sym_is_valid(a) ? a.word >= 0 : WORD_INVALID};
    if (wk_sym_proves_nonnegative(a, 1, 0)) return (wick_symbool){true};
    if (wk_sym_proves_nonnegative(a, -1, -1)) return (wick_symbool){false};
    sym_term content = {wk_sym_content(node_of(a.word)->terms, 0)};
    return condition(NODE_NONNEGATIVE, wk_sym_quotient(a, content).word, 0);
}

/* `kind` is NODE_ZERO or NODE_NONZERO. */
static wick_symbool compare_with_zero(sym_kind kind, wick_sym a) {
    if (!is_node(a.word))
        return (wick_symbool){sym_is_valid(a) ? (a.word == 0) == (kind == NODE_ZERO)
                                              : WORD_INVALID};
    sym_terms terms = node_of(a.word)->terms;
    if (constant_of(terms) % wk_sym_content(terms, 0) != 0 || wk_sym_proves_nonnegative(a, 1, -1) ||
        wk_sym_proves_nonnegative(a, -1, -1)) {
        return (wick_symbool){kind == NODE_NONZERO};
    }
    sym_term common = wk_sym_common_factor(terms, (sym_terms){0});
    if (terms.items[0].coefficient < 0) common.coefficient = -common.coefficient;
    if (common.coefficient == 1 && common.degree == 0) return condition(kind, a.word, 0);
    return compare_with_zero(kind, wk_sym_quotient(a, common));
}

wick_symbool wk_sym_compare(wick_sym a, wick_relation relation, wick_sym b) {
    if (!sym_is_valid(a) || !sym_is_valid(b)) return SYMBOOL_INVALID;
    if (relation == WICK_GT || relation == WICK_GE)
        return wk_sym_compare(b, relation == WICK_GT ? WICK_LT : WICK_LE, a);
    /* Most questions are settled by the two ranges, with nothing built. */
    sym_range x = sym_is_plain(a) ? (sym_range){a.word, a.word} : wk_sym_range_of(a);
    sym_range y = sym_is_plain(b) ? (sym_range){b.word, b.word} : wk_sym_range_of(b);
    if (x.high < y.low) return (wick_symbool){relation != WICK_EQ};
    if (x.low > y.high) return (wick_symbool){relation == WICK_NE};
    if (wk_sym_order(a.word, b.word) == 0)
        return (wick_symbool){relation == WICK_EQ || relation == WICK_LE};

    if (relation == WICK_EQ || relation == WICK_NE)
        return compare_with_zero(relation == WICK_EQ ? NODE_ZERO : NODE_NONZERO, sym_sub(a, b));
    return is_nonnegative(sym_sub(sym_sub(b, a), sym_of(relation == WICK_LT)));
}

wick_symbool wk_sym_not(wick_symbool a) {
    if (!is_node(a.word)) return a.word == WORD_INVALID ? a : (wick_symbool){!a.word};
    const sym_node *node = node_of(a.word);
    wick_symbool first = {node->operand[0]};
    switch (node->kind) {
    case NODE_ZERO: return condition(NODE_NONZERO, first.word, 0);
    case NODE_NONZERO: return condition(NODE_ZERO, first.word, 0);
    case NODE_NONNEGATIVE: return is_nonnegative(sym_sub(sym_of(-1), operand_of(node, 0)));
    case NODE_AND: return sym_or(wk_sym_not(first), wk_sym_not((wick_symbool){node->operand[1]}));
    case NODE_OR: return sym_and(wk_sym_not(first), wk_sym_not((wick_symbool){node->operand[1]}));
    case NODE_NOT: return first;
    default:
        return condition(NODE_NOT, a.word, 0); /* of floats, which NaN keeps from turning round */
    }
}

wick_symbool wk_sym_connect(wick_symbool a, bool either, wick_symbool b) {
    if (a.word == WORD_INVALID || b.word == WORD_INVALID) return SYMBOOL_INVALID;
    if (!is_node(a.word)) return a.word == either ? a : b;
    if (!is_node(b.word)) return b.word == either ? b : a;
    if (wk_sym_order(a.word, b.word) == 0) return a;
    if (node_of(b.word)->kind < NODE_AND && wk_sym_order(a.word, wk_sym_not(b).word) == 0)
        return (wick_symbool){either};
    return condition(either ? NODE_OR : NODE_AND, a.word, b.word);
}
