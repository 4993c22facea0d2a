/* Floor division, remainders, minima and maxima: what simplifies, and atoms for what does not.
 * Every rule holds for operands of any sign, wherever the divisor is not 0. */
#include "shape/expression.h"

enum { LONGEST_DIVISION = 32 }; /* terms of a quotient worth looking for */

static wick_sym atom(sym_kind kind, wick_sym a, wick_sym b) {
    if (!sym_is_valid(a) || !sym_is_valid(b)) return SYM_INVALID;
    return wk_sym_of_atom(wk_sym_join(kind, a.word, b.word, wk_sym_range_of_atom(kind, a, b)));
}

static wick_sym negated(wick_sym a) { return sym_sub(sym_of(0), a); }

/* The atom that `a` is, if it is just one of this kind. */
static const sym_node *lone_atom(wick_sym a, sym_kind kind) {
    if (!is_node(a.word)) return NULL;
    sym_terms terms = node_of(a.word)->terms;
    sym_term first = terms.items[0];
    return terms.count == 1 && first.coefficient == 1 && first.degree == 1 &&
                   first.factors[0]->kind == kind
               ? first.factors[0]
               : NULL;
}

static bool is_below(wick_sym a, wick_sym b) {
    wk_sym_current()->trying++;
    bool below = wk_sym_proves_nonnegative(sym_sub(b, a), 1, -1);
    wk_sym_current()->trying--;
    return below;
}

static bool is_remainder_of(wick_sym rest, wick_sym b) {
    return wk_sym_proves_nonnegative(rest, 1, 0) && is_below(rest, b);
}

/* a = quotient * b + rest. */
typedef struct split {
    wick_sym quotient, rest;
} split;

/* Takes the terms that `b` divides out of `a`. A constant leaves its remainder. */
static split split_by_term(wick_sym a, sym_term b) {
    sym_term spare;
    sym_terms terms = terms_of(a, &spare);
    sym_builder quotient = wk_sym_builder(terms.count);
    sym_builder rest = wk_sym_builder(terms.count);
    for (int t = 0; t < terms.count; t++) {
        sym_term term = terms.items[t];
        sym_term part;
        if (term.degree == 0 && b.degree == 0) {
            wk_sym_build(&quotient,
                         (sym_term){sym_div(sym_of(term.coefficient), sym_of(b.coefficient)).word});
            wk_sym_build(&rest,
                         (sym_term){sym_mod(sym_of(term.coefficient), sym_of(b.coefficient)).word});
        } else if (wk_sym_divide_term(term, b, &part)) {
            wk_sym_build(&quotient, part);
        } else {
            wk_sym_build(&rest, term);
        }
    }
    return (split){wk_sym_built(&quotient), wk_sym_built(&rest)};
}

/* Long division, kept only if it comes out exact or leaves a true remainder. */
static split split_by_polynomial(wick_sym a, wick_sym b) {
    sym_term leading = node_of(b.word)->terms.items[0];
    split s = {sym_of(0), a};
    sym_term part;
    wk_sym_current()->trying++;
    for (int steps = 0; steps < LONGEST_DIVISION && is_node(s.rest.word); steps++) {
        if (!wk_sym_divide_term(node_of(s.rest.word)->terms.items[0], leading, &part)) break;
        s.quotient = sym_add(s.quotient, wk_sym_of_term(part));
        s.rest = sym_sub(s.rest, sym_mul(wk_sym_of_term(part), b));
    }
    wk_sym_current()->trying--;
    bool useful = sym_is_valid(s.quotient) && (s.rest.word == 0 || is_remainder_of(s.rest, b));
    return useful ? s : (split){sym_of(0), a};
}

static split split_by(wick_sym a, wick_sym b) {
    sym_term spare;
    sym_terms divisor = terms_of(b, &spare);
    return divisor.count == 1 ? split_by_term(a, divisor.items[0]) : split_by_polynomial(a, b);
}

static bool leads_negative(wick_sym a) {
    sym_term spare;
    return terms_of(a, &spare).items[0].coefficient < 0;
}

static sym_term common_factor(wick_sym a, wick_sym b) {
    sym_term spare[2];
    return wk_sym_common_factor(terms_of(a, &spare[0]), terms_of(b, &spare[1]));
}

static bool is_one(sym_term term) { return term.coefficient == 1 && term.degree == 0; }

wick_sym wk_sym_quotient(wick_sym a, sym_term term) {
    if (is_one(term)) return a;
    split s = split_by_term(a, term);
    return sym_is_plain(s.rest) ? s.quotient : SYM_INVALID; /* there was no room for a term */
}

/* For an `a` of which `b` divides no term. */
static wick_sym divide_rest(wick_sym a, wick_sym b) {
    if (!sym_is_valid(a) || a.word == 0) return a;
    if (is_remainder_of(a, b)) return sym_of(0);
    if (!wk_sym_proves_nonnegative(a, 1, 0) && wk_sym_proves_nonnegative(a, -1, -1) &&
        is_below(sym_sub(sym_of(-1), a), b))
        return sym_of(-1);
    if (sym_is_plain(b)) {
        sym_term spare;
        int64_t content = wk_sym_content(terms_of(a, &spare), b.word);
        if (content > 1)
            return sym_div(wk_sym_quotient(a, (sym_term){content}), sym_of(b.word / content));
        const sym_node *inner = lone_atom(a, NODE_DIV);
        int64_t both;
        if (inner && inner->operand[1] > 0 &&
            !__builtin_mul_overflow(inner->operand[1], b.word, &both))
            return sym_div(operand_of(inner, 0), sym_of(both));
    }
    sym_term common = common_factor(a, b);
    return is_one(common) ? atom(NODE_DIV, a, b)
                          : sym_div(wk_sym_quotient(a, common), wk_sym_quotient(b, common));
}

wick_sym wk_sym_floor_divide(wick_sym a, wick_sym b) {
    if (leads_negative(b)) return sym_div(negated(a), negated(b));
    split s = split_by(a, b);
    return sym_add(s.quotient, divide_rest(s.rest, b));
}

wick_sym wk_sym_remainder(wick_sym a, wick_sym b) {
    if (leads_negative(b)) return negated(sym_mod(negated(a), negated(b)));
    a = split_by(a, b).rest;
    if (!sym_is_valid(a) || a.word == 0) return a;
    wick_sym quotient = divide_rest(a, b);
    if (!is_node(quotient.word)) return sym_sub(a, sym_mul(quotient, b));

    const sym_node *inner = lone_atom(a, NODE_MOD);
    if (inner && sym_both_plain(operand_of(inner, 1), b) && inner->operand[1] % b.word == 0)
        return sym_mod(operand_of(inner, 0), b);
    sym_term common = common_factor(a, b);
    if (is_one(common)) return atom(NODE_MOD, a, b);
    return sym_mul(wk_sym_of_term(common),
                   sym_mod(wk_sym_quotient(a, common), wk_sym_quotient(b, common)));
}

static bool is_no_better(sym_kind kind, wick_sym a, wick_sym b) {
    return wk_sym_proves_nonnegative(sym_sub(a, b), kind == NODE_MAX ? -1 : 1, 0);
}

/* In max(max(x, y) + rest, b), drops whichever of x and y cannot beat b; so too for min. */
static wick_sym without_loser(sym_kind kind, wick_sym a, wick_sym b) {
    sym_term spare;
    sym_terms terms = terms_of(a, &spare);
    for (int t = 0; t < terms.count; t++) {
        sym_term term = terms.items[t];
        if (term.coefficient != 1 || term.degree != 1 || term.factors[0]->kind != kind) continue;
        wick_sym rest = sym_sub(a, wk_sym_of_term(term));
        wick_sym x = sym_add(rest, operand_of(term.factors[0], 0));
        wick_sym y = sym_add(rest, operand_of(term.factors[0], 1));
        if (sym_is_valid(x) && is_no_better(kind, y, b)) return x;
        if (sym_is_valid(y) && is_no_better(kind, x, b)) return y;
    }
    return a;
}

wick_sym wk_sym_extreme(sym_kind kind, wick_sym a, wick_sym b) {
    wk_sym_current()->trying++;
    a = without_loser(kind, a, b);
    b = without_loser(kind, b, a);
    wick_sym gap = sym_sub(a, b);
    wk_sym_current()->trying--;
    if (wk_sym_proves_nonnegative(gap, 1, 0)) return kind == NODE_MAX ? a : b;
    if (wk_sym_proves_nonnegative(gap, -1, 0)) return kind == NODE_MAX ? b : a;
    return wk_sym_order(a.word, b.word) < 0 ? atom(kind, a, b) : atom(kind, b, a);
}
