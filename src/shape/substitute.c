/* Putting numbers in place of symbols, by building the expression again. */
#include "shape/expression.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool look_up(const wk_bindings *bindings, const char *name, int64_t *value) {
    for (size_t i = 0; i < bindings->count; i++) {
        *value = bindings->items[i].value;
        if (strcmp(bindings->items[i].name, name) == 0) return true;
    }
    return bindings->hints && wk_sym_find_hint(name, value);
}

static wick_sym substitute_terms(sym_terms terms, const wk_bindings *bindings) {
    wick_sym total = sym_of(0);
    for (int t = 0; t < terms.count; t++) {
        wick_sym product = sym_of(terms.items[t].coefficient);
        for (int f = 0; f < terms.items[t].degree; f++) {
            product = sym_mul(product, (wick_sym){wk_sym_substitute(
                                           word_of(terms.items[t].factors[f]), bindings)});
        }
        total = sym_add(total, product);
    }
    return total;
}

static int64_t rebuild_real(sym_kind kind, int64_t a, int64_t b) {
    if (kind == NODE_TO_REAL) return wk_sym_word_of_real(wk_sym_to_real((wick_sym){a}));
    wick_symfloat x = wk_sym_real_of_word(a);
    wick_symfloat y = wk_sym_real_of_word(b);
    if (kind >= NODE_REAL) return wk_sym_word_of_real(wk_sym_real(kind, x, y));
    wick_relation relation = kind == NODE_REAL_EQ   ? WICK_EQ
                             : kind == NODE_REAL_LT ? WICK_LT
                                                    : WICK_LE;
    return wk_sym_compare_reals(x, relation, y).word;
}

int64_t wk_sym_substitute(int64_t word, const wk_bindings *bindings) {
    if (!is_node(word) || node_of(word)->kind == NODE_REAL) return word;
    const sym_node *node = node_of(word);
    if (node->kind == NODE_POLYNOMIAL) return substitute_terms(node->terms, bindings).word;
    if (node->kind == NODE_SYMBOL) {
        int64_t value;
        if (!look_up(bindings, node->name, &value)) return wk_sym_of_atom(word).word;
        return value >= SYM_PLAIN_MIN ? value : wk_sym_overflow();
    }

    wick_sym a = {wk_sym_substitute(node->operand[0], bindings)};
    /* The first of two conditions may be what keeps the second from dividing by zero. */
    if ((node->kind == NODE_AND && a.word == 0) || (node->kind == NODE_OR && a.word == 1))
        return a.word;
    wick_sym b = {wk_sym_substitute(node->operand[1], bindings)};
    switch (node->kind) {
    case NODE_DIV: return sym_div(a, b).word;
    case NODE_MOD: return sym_mod(a, b).word;
    case NODE_MIN: return sym_min(a, b).word;
    case NODE_MAX: return sym_max(a, b).word;
    case NODE_ZERO: return sym_eq(a, b).word;
    case NODE_NONZERO: return sym_ne(a, b).word;
    case NODE_NONNEGATIVE: return sym_ge(a, b).word;
    case NODE_AND:
    case NODE_OR:
        return wk_sym_connect((wick_symbool){a.word}, node->kind == NODE_OR, (wick_symbool){b.word})
            .word;
    case NODE_NOT: return wk_sym_not((wick_symbool){a.word}).word;
    default: return rebuild_real(node->kind, a.word, b.word);
    }
}

static void count_unbound(int64_t word, const wk_bindings *bindings, wk_unbound *found) {
    if (!is_node(word)) return;
    const sym_node *node = node_of(word);
    if (node->kind == NODE_POLYNOMIAL) {
        for (int t = 0; t < node->terms.count; t++) {
            for (int f = 0; f < node->terms.items[t].degree; f++)
                count_unbound(word_of(node->terms.items[t].factors[f]), bindings, found);
        }
    } else if (node->kind == NODE_SYMBOL) {
        if (look_up(bindings, node->name, &(int64_t){0})) return;
        if (found->uses++ == 0) found->first = node->name;
        found->last = node->name;
    } else if (node->kind != NODE_REAL) {
        for (int i = 0; i < 2; i++) count_unbound(node->operand[i], bindings, found);
    }
}

wk_unbound wk_sym_unbound(int64_t word, const wk_bindings *bindings) {
    wk_unbound found = {0};
    count_unbound(word, bindings, &found);
    return found;
}

wk_phrase wk_sym_bindings_in(int64_t word, const wk_bindings *bindings, const char *lead) {
    int all_uses = wk_sym_unbound(word, &(wk_bindings){0}).uses;
    char values[256] = "";
    for (size_t i = 0; i < bindings->count; i++) {
        const wick_binding *binding = &bindings->items[i];
        size_t length = strlen(values);
        if (wk_sym_unbound(word, &(wk_bindings){binding, 1}).uses == all_uses) continue;
        (void)snprintf(values + length, sizeof values - length, "%s%s=%" PRId64,
                       length ? ", " : lead, binding->name, binding->value);
    }
    return wk_phrase_of("%s", values);
}

bool wk_sym_check(const wick_sym_context *context, const wk_bindings *bindings) {
    for (int i = 0; i < context->symbol_count; i++) {
        const wk_symbol *symbol = &context->symbols[i];
        int64_t value;
        if (!look_up(bindings, symbol->name, &value) ||
            (value >= symbol->low && value <= symbol->high))
            continue;
        return wk_fail(WICK_ERROR_SHAPE, "the guard %s %s %" PRId64 " fails for %s=%" PRId64,
                       symbol->name, value < symbol->low ? ">=" : "<=",
                       value < symbol->low ? symbol->low : symbol->high, symbol->name, value);
    }
    for (int i = 0; i < context->guard_count; i++) {
        int64_t guard = context->guards[i].word, holds = wk_sym_substitute(guard, bindings);
        if (holds == WORD_INVALID) return false;
        if (holds == 0)
            return wk_fail(WICK_ERROR_SHAPE, "the guard %s fails for %s",
                           wk_sym_text((wick_sym){guard}).chars,
                           wk_sym_bindings_in(guard, bindings, "").chars);
    }
    return true;
}
