/* Expressions as text, with Python's operators and no more brackets than it needs. */
#include "shape/expression.h"
#include "text/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How tightly a piece of text binds. */
typedef enum level {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_ATOM
} level;

/* Counts all that is put, and keeps what fits. */
typedef struct writer {
    char *buffer;
    size_t capacity, length;
} writer;

static void put(writer *w, const char *text) {
    for (; *text; text++, w->length++) {
        if (w->length + 1 < w->capacity) w->buffer[w->length] = *text;
    }
    if (w->capacity > 0) w->buffer[w->length < w->capacity ? w->length : w->capacity - 1] = '\0';
}

static void put_number(writer *w, int64_t n) { put(w, wk_phrase_of("%" PRId64, n).chars); }

static void put_real(writer *w, double x) {
    char digits[WK_NUMBER_ROOM + 1];
    *wk_print_element(digits, &x, WICK_FLOAT64, WK_STYLE_EXACT) = '\0';
    put(w, isfinite(x) ? digits : isnan(x) ? "nan" : x < 0 ? "-inf" : "inf");
}

static void put_word(writer *w, int64_t word, level least);

static void put_term(writer *w, sym_term term, bool first) {
    if (term.coefficient < 0 || !first) put(w, term.coefficient < 0 ? "-" : "+");
    bool scaled = llabs(term.coefficient) != 1 || term.degree == 0;
    if (scaled) put_number(w, llabs(term.coefficient));
    for (int f = 0; f < term.degree; f++) {
        if (scaled || f > 0) put(w, "*");
        bool bare = term.degree == 1 && !scaled && (term.coefficient > 0 || !first);
        put_word(w, word_of(term.factors[f]), bare ? LEVEL_PRODUCT : LEVEL_ATOM);
    }
}

/* Puts the terms of one sign, all as positive, and then `extra`. */
static void put_side(writer *w, sym_terms terms, int sign, int64_t extra) {
    bool first = true;
    for (int t = 0; t < terms.count; t++) {
        sym_term term = terms.items[t];
        term.coefficient *= sign;
        if (term.coefficient < 0 || term.degree == 0) continue;
        put_term(w, term, first);
        first = false;
    }
    if (first || extra != 0) put_term(w, (sym_term){extra}, first);
}

static void put_polynomial(writer *w, sym_terms terms) {
    /* A positive term leads if there is one: 4-B, and not -B+4. */
    int lead = 0;
    while (lead < terms.count && terms.items[lead].coefficient < 0) lead++;
    if (lead == terms.count) lead = 0;
    put_term(w, terms.items[lead], true);
    for (int t = 0; t < terms.count; t++) {
        if (t != lead) put_term(w, terms.items[t], false);
    }
}

/* Symbols go on the left, and the constant on the right. */
static void put_comparison(writer *w, const sym_node *node) {
    sym_terms terms = node_of(node->operand[0])->terms;
    int sign = -1;
    for (int t = 0; t < terms.count; t++) {
        if (terms.items[t].degree > 0 && terms.items[t].coefficient > 0) sign = 1;
    }
    put_side(w, terms, sign, 0);
    put(w, node->kind == NODE_ZERO      ? " == "
           : node->kind == NODE_NONZERO ? " != "
           : sign > 0                   ? " >= "
                                        : " <= ");
    put_side(w, terms, -sign, -sign * constant_of(terms));
}

static const struct form {
    level level;
    const char *before, *between, *after;
    level left, right;
} forms[] = {
    [NODE_DIV] = {LEVEL_PRODUCT, "", "//", "", LEVEL_ATOM, LEVEL_ATOM},
    [NODE_MOD] = {LEVEL_PRODUCT, "", "%", "", LEVEL_ATOM, LEVEL_ATOM},
    [NODE_MIN] = {LEVEL_ATOM, "min(", ",", ")", LEVEL_SUM, LEVEL_SUM},
    [NODE_MAX] = {LEVEL_ATOM, "max(", ",", ")", LEVEL_SUM, LEVEL_SUM},
    [NODE_ZERO] = {LEVEL_COMPARISON},
    [NODE_NONZERO] = {LEVEL_COMPARISON},
    [NODE_NONNEGATIVE] = {LEVEL_COMPARISON},
    [NODE_AND] = {LEVEL_AND, "", " and ", "", LEVEL_AND, LEVEL_NOT},
    [NODE_OR] = {LEVEL_OR, "", " or ", "", LEVEL_OR, LEVEL_AND},
    [NODE_NOT] = {LEVEL_NOT, "not ", NULL, "", LEVEL_COMPARISON},
    [NODE_REAL_EQ] = {LEVEL_COMPARISON, "", " == ", "", LEVEL_SUM, LEVEL_SUM},
    [NODE_REAL_LT] = {LEVEL_COMPARISON, "", " < ", "", LEVEL_SUM, LEVEL_SUM},
    [NODE_REAL_LE] = {LEVEL_COMPARISON, "", " <= ", "", LEVEL_SUM, LEVEL_SUM},
    [NODE_TO_REAL] = {LEVEL_ATOM, "float(", NULL, ")", LEVEL_SUM},
    [NODE_REAL_ADD] = {LEVEL_SUM, "", "+", "", LEVEL_SUM, LEVEL_PRODUCT},
    [NODE_REAL_SUB] = {LEVEL_SUM, "", "-", "", LEVEL_SUM, LEVEL_PRODUCT},
    [NODE_REAL_MUL] = {LEVEL_PRODUCT, "", "*", "", LEVEL_PRODUCT, LEVEL_ATOM},
    [NODE_REAL_DIV] = {LEVEL_PRODUCT, "", "/", "", LEVEL_PRODUCT, LEVEL_ATOM},
    [NODE_REAL_MIN] = {LEVEL_ATOM, "min(", ",", ")", LEVEL_SUM, LEVEL_SUM},
    [NODE_REAL_MAX] = {LEVEL_ATOM, "max(", ",", ")", LEVEL_SUM, LEVEL_SUM},
    [NODE_REAL_SQRT] = {LEVEL_ATOM, "sqrt(", NULL, ")", LEVEL_SUM},
};

static level level_of(int64_t word) {
    if (!is_node(word)) return word < 0 && word != WORD_INVALID ? LEVEL_SUM : LEVEL_ATOM;
    const sym_node *node = node_of(word);
    if (node->kind == NODE_SYMBOL) return LEVEL_ATOM;
    if (node->kind == NODE_REAL) return signbit(node->real) ? LEVEL_SUM : LEVEL_ATOM;
    if (node->kind != NODE_POLYNOMIAL) return forms[node->kind].level;
    sym_term first = node->terms.items[0];
    if (node->terms.count > 1 || first.coefficient < 0) return LEVEL_SUM;
    return first.coefficient == 1 && first.degree == 1 ? level_of(word_of(first.factors[0]))
                                                       : LEVEL_PRODUCT;
}

static void put_node(writer *w, const sym_node *node) {
    switch (node->kind) {
    case NODE_POLYNOMIAL: put_polynomial(w, node->terms); return;
    case NODE_SYMBOL: put(w, node->name); return;
    case NODE_REAL: put_real(w, node->real); return;
    case NODE_ZERO:
    case NODE_NONZERO:
    case NODE_NONNEGATIVE: put_comparison(w, node); return;
    default: break;
    }
    const struct form *form = &forms[node->kind];
    put(w, form->before);
    put_word(w, node->operand[0], form->left);
    if (form->between) {
        put(w, form->between);
        put_word(w, node->operand[1], form->right);
    }
    put(w, form->after);
}

static void put_word(writer *w, int64_t word, level least) {
    bool bracketed = level_of(word) < least;
    if (bracketed) put(w, "(");
    if (is_node(word)) {
        put_node(w, node_of(word));
    } else if (word == WORD_INVALID) {
        put(w, "(overflow)");
    } else {
        put_number(w, word);
    }
    if (bracketed) put(w, ")");
}

static void put_list(writer *w, const wick_sym *items, int count, bool plain) {
    put(w, "[");
    for (int i = 0; i < count; i++) {
        if (i > 0) put(w, ",");
        if (plain) put_number(w, items[i].word);
        if (!plain) put_word(w, items[i].word, LEVEL_OR);
    }
    put(w, "]");
}

/* `bare` is for one item with no brackets. */
static wk_text text_of(const wick_sym *items, int count, bool bare) {
    wk_text text;
    writer w = {text.chars, sizeof text.chars};
    if (bare)
        put_word(&w, items->word, LEVEL_OR);
    else
        put_list(&w, items, count, false);
    if (w.length >= w.capacity) memcpy(w.buffer + w.capacity - sizeof "...", "...", sizeof "...");
    return text;
}

wk_text wk_sym_text(wick_sym a) { return text_of(&a, 1, true); }
wk_text wk_syms_text(const wick_sym *items, int count) { return text_of(items, count, false); }

wk_text wk_numbers_text(const int64_t *items, int count) {
    return wk_syms_text((const wick_sym *)items, count);
}

size_t wick_sym_format(wick_value value, char *buffer, size_t capacity) {
    if (!wk_sym_check_value(value)) return 0;
    writer w = {buffer, buffer ? capacity : 0};
    bool is_truth = value.kind == WICK_VALUE_BOOL ||
                    (value.kind == WICK_VALUE_SYMBOOL && !is_node(value.as.integer));
    if (is_truth) {
        put(&w, value.as.integer ? "true" : "false");
    } else if (value.kind == WICK_VALUE_INT) {
        put_number(&w, value.as.integer);
    } else if (value.kind == WICK_VALUE_FLOAT) {
        put_real(&w, value.as.real);
    } else if (value.kind == WICK_VALUE_INTS || value.kind == WICK_VALUE_SYMS) {
        put_list(&w, value.as.syms, value.count, value.kind == WICK_VALUE_INTS);
    } else {
        put_word(&w, value.as.integer, LEVEL_OR);
    }
    return w.length;
}
