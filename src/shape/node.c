/* Making, comparing and copying nodes. */
#include "shape/expression.h"

#include <string.h>

int64_t wk_sym_store(const sym_node *node) {
    if (node->size > WICK_SYM_MAX_SIZE) {
        return wk_sym_fail(WICK_ERROR_OVERFLOW,
                           "an expression is larger than the limit of %d terms and factors",
                           WICK_SYM_MAX_SIZE);
    }
    if (node->depth > WICK_SYM_MAX_DEPTH) {
        return wk_sym_fail(WICK_ERROR_OVERFLOW,
                           "an expression is nested deeper than the limit of %d",
                           WICK_SYM_MAX_DEPTH);
    }
    sym_node *stored = wk_sym_keep(node, sizeof *node);
    if (!stored) return WORD_INVALID;
    stored->owner = wk_sym_current();
    return word_of(stored);
}

int64_t wk_sym_join(sym_kind kind, int64_t a, int64_t b, sym_range range) {
    sym_node node = {kind, 1, 1, .range = range, .operand = {a, b}};
    for (int i = 0; i < 2; i++) {
        if (node.operand[i] == WORD_INVALID) return WORD_INVALID;
        if (!is_node(node.operand[i])) continue;
        const sym_node *operand = node_of(node.operand[i]);
        node.size += operand->size;
        /* A run of `and` or of `or` is no nesting to its writer, and its size bounds it. */
        node.depth = (int)wk_max(node.depth, operand->depth + (operand->kind != kind ||
                                                               kind < NODE_AND || kind > NODE_OR));
    }
    return wk_sym_store(&node);
}

static int order_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int order_polynomials(sym_terms a, sym_terms b) {
    for (int t = 0; t < a.count && t < b.count; t++) {
        int order = wk_sym_order_factors(a.items[t], b.items[t]);
        if (order == 0) order = order_numbers(a.items[t].coefficient, b.items[t].coefficient);
        if (order != 0) return order;
    }
    return a.count - b.count;
}

int wk_sym_order_factors(sym_term a, sym_term b) {
    int order = b.degree - a.degree;
    for (int f = 0; order == 0 && f < a.degree; f++)
        order = wk_sym_order_nodes(a.factors[f], b.factors[f]);
    return order;
}

int wk_sym_order_nodes(const sym_node *a, const sym_node *b) {
    if (a == b) return 0;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    switch (a->kind) {
    case NODE_POLYNOMIAL: return order_polynomials(a->terms, b->terms);
    case NODE_SYMBOL: return strcmp(a->name, b->name);
    case NODE_REAL: return order_numbers(a->operand[0], b->operand[0]); /* by their bits */
    default: {
        int order = wk_sym_order(a->operand[0], b->operand[0]);
        return order != 0 ? order : wk_sym_order(a->operand[1], b->operand[1]);
    }
    }
}

int wk_sym_order(int64_t a, int64_t b) {
    return is_node(a) && is_node(b) ? wk_sym_order_nodes(node_of(a), node_of(b))
                                    : order_numbers(a, b);
}

const wick_sym_context *wk_sym_owner(int64_t word) {
    return is_node(word) ? node_of(word)->owner : NULL;
}

static bool copy_terms(sym_terms *terms) {
    sym_term *items = wk_sym_keep(terms->items, terms->count * sizeof *items);
    for (int t = 0; items && t < terms->count; t++) {
        const sym_node **factors = wk_sym_keep(items[t].factors, items[t].degree * sizeof *factors);
        if (!factors) return false;
        for (int f = 0; f < items[t].degree; f++) {
            int64_t copy = wk_sym_copy(word_of(factors[f]));
            if (copy == WORD_INVALID) return false;
            factors[f] = node_of(copy);
        }
        items[t].factors = factors;
    }
    terms->items = items;
    return items != NULL;
}

int64_t wk_sym_copy(int64_t word) {
    if (!is_node(word) || node_of(word)->owner == wk_sym_current()) return word;
    sym_node node = *node_of(word);
    bool copied = true;
    if (node.kind == NODE_POLYNOMIAL) {
        copied = copy_terms(&node.terms);
    } else if (node.kind == NODE_SYMBOL) {
        node.name = wk_sym_keep(node.name, strlen(node.name) + 1);
        copied = node.name != NULL;
    } else if (node.kind != NODE_REAL) {
        for (int i = 0; i < 2; i++) node.operand[i] = wk_sym_copy(node.operand[i]);
        copied = node.operand[0] != WORD_INVALID && node.operand[1] != WORD_INVALID;
    }
    return copied ? wk_sym_store(&node) : WORD_INVALID;
}
