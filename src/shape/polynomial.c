/* Sums, products and exact quotients of polynomials. */
#include "shape/expression.h"

#include <string.h>

/* Terms before like ones are collected. Past this, the result is all but sure to be too large. */
enum { MOST_RAW_TERMS = 16 * WICK_SYM_MAX_SIZE };

sym_builder wk_sym_builder(int64_t most_terms) {
    if (most_terms > MOST_RAW_TERMS) {
        wk_sym_store(&(sym_node){.size = WICK_SYM_MAX_SIZE + 1});
        return (sym_builder){0};
    }
    return (sym_builder){wk_sym_alloc(most_terms * sizeof(sym_term))};
}

static void overflow_in(sym_builder *builder) {
    if (builder->items) wk_sym_overflow();
    builder->items = NULL;
}

void wk_sym_build(sym_builder *builder, sym_term term) {
    if (!builder->items || term.coefficient == 0) return;
    int at = builder->count;
    int order = 1;
    while (at > 0 && (order = wk_sym_order_factors(term, builder->items[at - 1])) < 0) at--;
    if (order != 0) {
        memmove(&builder->items[at + 1], &builder->items[at],
                (builder->count++ - at) * sizeof term);
        builder->items[at] = term;
    } else if (__builtin_add_overflow(builder->items[at - 1].coefficient, term.coefficient,
                                      &builder->items[at - 1].coefficient)) {
        overflow_in(builder);
    } else if (builder->items[at - 1].coefficient == 0) {
        memmove(&builder->items[at - 1], &builder->items[at],
                (builder->count-- - at) * sizeof term);
    }
}

wick_sym wk_sym_built(const sym_builder *builder) {
    if (!builder->items) return SYM_INVALID;
    sym_node node = {NODE_POLYNOMIAL, .terms = {builder->items, builder->count}};
    for (int t = 0; t < builder->count; t++) {
        sym_term term = builder->items[t];
        /* So that every coefficient is a plain number, and can be negated. */
        if (term.coefficient < SYM_PLAIN_MIN) return (wick_sym){wk_sym_overflow()};
        node.size++;
        for (int f = 0; f < term.degree; f++) {
            node.size += term.factors[f]->size;
            node.depth = (int)wk_max(node.depth, term.factors[f]->depth);
        }
    }
    if (builder->count == 0 || builder->items[0].degree == 0)
        return sym_of(constant_of(node.terms));
    node.range = wk_sym_range_of_terms(node.terms);
    return (wick_sym){wk_sym_store(&node)};
}

wick_sym wk_sym_of_term(sym_term term) {
    sym_builder builder = wk_sym_builder(1);
    wk_sym_build(&builder, term);
    return wk_sym_built(&builder);
}

wick_sym wk_sym_of_atom(int64_t atom) {
    if (atom == WORD_INVALID) return SYM_INVALID;
    const sym_node *node = node_of(atom);
    /* A symbol stays one, so that its binding is still checked. */
    if (node->kind != NODE_SYMBOL && node->range.low == node->range.high &&
        sym_is_plain(sym_of(node->range.low)))
        return sym_of(node->range.low);
    const sym_node *const *factors = wk_sym_keep(&node, sizeof node);
    return factors ? wk_sym_of_term((sym_term){1, 1, factors}) : SYM_INVALID;
}

wick_sym wk_sym_combine(wick_sym a, int64_t factor, wick_sym b) {
    if (!sym_is_valid(a) || !sym_is_valid(b)) return SYM_INVALID;
    if (b.word == 0) return a;
    sym_term spare[2];
    sym_terms left = terms_of(a, &spare[0]);
    sym_terms right = terms_of(b, &spare[1]);
    sym_builder builder = wk_sym_builder(left.count + right.count);
    for (int t = 0; t < left.count; t++) wk_sym_build(&builder, left.items[t]);
    for (int t = 0; t < right.count; t++) {
        sym_term term = right.items[t];
        if (__builtin_mul_overflow(term.coefficient, factor, &term.coefficient))
            overflow_in(&builder);
        wk_sym_build(&builder, term);
    }
    return wk_sym_built(&builder);
}

static void build_product(sym_builder *builder, sym_term a, sym_term b) {
    sym_term product = {0, a.degree + b.degree, a.degree ? a.factors : b.factors};
    if (__builtin_mul_overflow(a.coefficient, b.coefficient, &product.coefficient))
        overflow_in(builder);
    if (builder->items && a.degree > 0 && b.degree > 0) {
        const sym_node **merged = wk_sym_alloc(product.degree * sizeof *merged);
        if (!merged) builder->items = NULL;
        for (int i = 0, j = 0; merged && i + j < product.degree;) {
            const sym_node **next = &merged[i + j];
            bool from_a = j == b.degree ||
                          (i < a.degree && wk_sym_order_nodes(a.factors[i], b.factors[j]) <= 0);
            *next = from_a ? a.factors[i++] : b.factors[j++];
        }
        product.factors = merged;
    }
    wk_sym_build(builder, product);
}

wick_sym wk_sym_multiply(wick_sym a, wick_sym b) {
    if (!sym_is_valid(a) || !sym_is_valid(b)) return SYM_INVALID;
    if (a.word == 1 || b.word == 1) return a.word == 1 ? b : a;
    sym_term spare[2];
    sym_terms left = terms_of(a, &spare[0]);
    sym_terms right = terms_of(b, &spare[1]);
    sym_builder builder = wk_sym_builder((int64_t)left.count * right.count);
    for (int i = 0; builder.items && i < left.count; i++) {
        for (int j = 0; j < right.count; j++)
            build_product(&builder, left.items[i], right.items[j]);
    }
    return wk_sym_built(&builder);
}

int64_t wk_sym_content(sym_terms terms, int64_t start) {
    for (int t = 0; t < terms.count && terms.items[t].degree > 0; t++)
        start = wk_gcd(start, terms.items[t].coefficient);
    return start;
}

/* Writes the factors of `a` that are also in `b`, or those that are not, and counts them. */
static int sift_factors(const sym_node **to, sym_term a, sym_term b, bool shared) {
    int count = 0;
    for (int i = 0, j = 0; i < a.degree; i++) {
        int order = 1;
        while (j < b.degree && (order = wk_sym_order_nodes(b.factors[j], a.factors[i])) < 0) j++;
        j += order == 0;
        if ((order == 0) == shared) to[count++] = a.factors[i];
    }
    return count;
}

bool wk_sym_divide_term(sym_term term, sym_term divisor, sym_term *quotient) {
    if (term.degree < divisor.degree || term.coefficient % divisor.coefficient != 0) return false;
    const sym_node **factors = wk_sym_alloc(term.degree * sizeof *factors);
    if (!factors) return false;
    *quotient = (sym_term){term.coefficient / divisor.coefficient,
                           sift_factors(factors, term, divisor, false), factors};
    return quotient->degree == term.degree - divisor.degree;
}

sym_term wk_sym_common_factor(sym_terms a, sym_terms b) {
    sym_term first = a.items[0];
    const sym_node **factors = wk_sym_alloc(first.degree * sizeof *factors);
    sym_term common = {0, 0, factors};
    for (int f = 0; factors && f < first.degree; f++) {
        sym_range range = first.factors[f]->range;
        if (range.low > 0 || range.high < 0) factors[common.degree++] = first.factors[f];
    }
    for (int t = 0; t < a.count + b.count; t++) {
        sym_term term = t < a.count ? a.items[t] : b.items[t - a.count];
        common.coefficient = wk_gcd(common.coefficient, term.coefficient);
        common.degree = sift_factors(factors, common, term, true);
    }
    return common;
}
