/* Inside the symbolic integers: the nodes of expressions, for the files of this folder.
 *
 * An integer that is not plain is a polynomial: terms in a fixed order, each a coefficient times a
 * sorted list of atoms. An atom is a symbol, or a division, remainder, minimum or maximum that did
 * not simplify. So two polynomials are equal exactly when they have the same structure. Nodes are
 * immutable and lie in the arena of the thread's current context. */
#pragma once

#include "base/error.h"
#include "shape/context.h"

typedef enum sym_kind {
    NODE_POLYNOMIAL,
    /* Atoms. */
    NODE_SYMBOL,
    NODE_DIV,
    NODE_MOD,
    NODE_MIN,
    NODE_MAX,
    /* Conditions. The first three compare a polynomial with 0. */
    NODE_ZERO,
    NODE_NONZERO,
    NODE_NONNEGATIVE,
    NODE_AND,
    NODE_OR,
    NODE_NOT,
    NODE_REAL_EQ,
    NODE_REAL_LT,
    NODE_REAL_LE,
    /* Floats. */
    NODE_REAL,
    NODE_TO_REAL,
    NODE_REAL_ADD,
    NODE_REAL_SUB,
    NODE_REAL_MUL,
    NODE_REAL_DIV,
    NODE_REAL_MIN,
    NODE_REAL_MAX,
    NODE_REAL_SQRT,
} sym_kind;

/* INT64_MIN and INT64_MAX stand for no bound. */
typedef struct sym_range {
    int64_t low, high;
} sym_range;

typedef struct sym_term {
    int64_t coefficient;
    int degree;
    const struct sym_node *const *factors;
} sym_term;

typedef struct sym_terms {
    const sym_term *items;
    int count;
} sym_terms;

typedef struct sym_node {
    sym_kind kind;
    int size, depth;
    const wick_sym_context *owner;
    sym_range range; /* of an integer */
    union {
        sym_terms terms;
        const char *name;
        int64_t operand[2]; /* words; the second is 0 if there is only one */
        double real;
    };
} sym_node;

/* A word below SYM_PLAIN_MIN is INT64_MIN plus a node's address. INT64_MIN itself is invalid. */
#define WORD_INVALID INT64_MIN
#define SYMBOOL_INVALID ((wick_symbool){WORD_INVALID})
#define SYMFLOAT_INVALID ((wick_symfloat){WORD_INVALID})

static inline bool is_node(int64_t word) { return word < SYM_PLAIN_MIN && word != WORD_INVALID; }
static inline int64_t word_of(const sym_node *node) {
    return WORD_INVALID + (int64_t)(uintptr_t)node;
}

static inline const sym_node *node_of(int64_t word) {
    return (const sym_node *)(uintptr_t)(word - WORD_INVALID); // NOLINT(performance-no-int-to-ptr)
}

static inline wick_sym operand_of(const sym_node *node, int i) {
    return (wick_sym){node->operand[i]};
}

/* Sets the error, unless a proof is only trying something, and gives WORD_INVALID. Lack of memory
 * is always an error: a proof that it cut short would change the result. */
WK_PRINTF(2) int64_t wk_sym_fail(wick_status code, const char *format, ...);
int64_t wk_sym_overflow(void);

/* Whether memory has run out in the current context. Until that is forgotten nothing more is built
 * there, and any result is void, though it may look valid. */
bool wk_sym_is_starved(void);
void wk_sym_forget_failure(void);

/* Memory in the current context. */
void *wk_sym_alloc(size_t bytes);

/* Stores a node, having checked its size and depth. */
int64_t wk_sym_store(const sym_node *node);

/* A node of one or two operands, simplified no further. */
int64_t wk_sym_join(sym_kind kind, int64_t a, int64_t b, sym_range range);

/* A total order on words, in which equal structures are equal. */
int wk_sym_order(int64_t a, int64_t b);
int wk_sym_order_nodes(const sym_node *a, const sym_node *b);

/* The order of terms: by falling degree, then by their atoms. Products keep it. */
int wk_sym_order_factors(sym_term a, sym_term b);

/* The terms of any valid integer. A plain one's lone term goes in `spare`. */
static inline sym_terms terms_of(wick_sym a, sym_term *spare) {
    if (!sym_is_plain(a)) return node_of(a.word)->terms;
    *spare = (sym_term){a.word};
    return (sym_terms){spare, a.word != 0};
}

/* The constant term, which comes last. */
static inline int64_t constant_of(sym_terms terms) {
    return terms.count > 0 && terms.items[terms.count - 1].degree == 0
               ? terms.items[terms.count - 1].coefficient
               : 0;
}

/* Collects terms in any order. `items` is NULL once it has failed. */
typedef struct sym_builder {
    sym_term *items;
    int count;
} sym_builder;

sym_builder wk_sym_builder(int64_t most_terms);
void wk_sym_build(sym_builder *builder, sym_term term);
wick_sym wk_sym_built(const sym_builder *builder);

wick_sym wk_sym_of_term(sym_term term);
wick_sym wk_sym_of_atom(int64_t atom);

/* a + factor * b, and a * b. */
wick_sym wk_sym_combine(wick_sym a, int64_t factor, wick_sym b);
wick_sym wk_sym_multiply(wick_sym a, wick_sym b);

/* The largest term that divides all of those given, with a positive coefficient and no factor
 * that can be 0. */
sym_term wk_sym_common_factor(sym_terms a, sym_terms b);

/* Sets `quotient` if `divisor` divides `term`. */
bool wk_sym_divide_term(sym_term term, sym_term divisor, sym_term *quotient);

/* a / term, for a term that divides each of a's. A number need not divide the constant, whose
 * quotient is then rounded down. */
wick_sym wk_sym_quotient(wick_sym a, sym_term term);

/* The greatest common divisor of the coefficients, the constant aside, and of `start`. */
int64_t wk_sym_content(sym_terms terms, int64_t start);

wick_sym wk_sym_floor_divide(wick_sym a, wick_sym b);
wick_sym wk_sym_remainder(wick_sym a, wick_sym b);
wick_sym wk_sym_extreme(sym_kind kind, wick_sym a, wick_sym b);

sym_range wk_sym_range_of(wick_sym a);
sym_range wk_sym_range_of_terms(sym_terms terms);
sym_range wk_sym_range_of_atom(sym_kind kind, wick_sym a, wick_sym b);

/* Whether factor * a + offset >= 0 is certain. It never fails. */
bool wk_sym_proves_nonnegative(wick_sym a, int64_t factor, int64_t offset);

/* The symbol's hint in the current context, if there is one. */
bool wk_sym_find_hint(const char *name, int64_t *hint);

/* "B=2, T=3" after `lead`, for those of the bindings that the word uses; empty if it uses none. */
wk_phrase wk_sym_bindings_in(int64_t word, const wk_bindings *bindings, const char *lead);

/* Whether it is one of the first guards of the current context. */
bool wk_sym_has_guard(wick_symbool condition, int among);

/* The symbol of that name in the current context, declared with these bounds if it is new. */
wick_sym wk_sym_named(const char *name, size_t length, const sym_range *range, const int64_t *hint);

/* Whether the current guards certainly rule the condition out. */
bool wk_sym_contradicts(wick_symbool condition);

/* Floats. `b` is not used by NODE_REAL_SQRT. */
wick_symfloat wk_sym_to_real(wick_sym a);
wick_symfloat wk_sym_real(sym_kind kind, wick_symfloat a, wick_symfloat b);
wick_symbool wk_sym_compare_reals(wick_symfloat a, wick_relation relation, wick_symfloat b);

/* Inside an expression a plain float is a node too. */
wick_symfloat wk_sym_real_of_word(int64_t word);
int64_t wk_sym_word_of_real(wick_symfloat a);

/* Values in their plain kind where they are plain, and unset where they are invalid. */
wick_value wk_sym_value(wick_value_kind kind, int64_t word);
wick_value wk_sym_list_value(const wick_sym *items, int count);

wick_value wk_sym_parse(const char *text);

/* Whether the first `length` characters cannot be a symbol's name. */
bool wk_sym_is_reserved(const char *name, size_t length);

/* The sym_ function of that operator. */
wick_sym wk_sym_calculate(sym_operator op, wick_sym a, wick_sym b);
