/* Contexts: where expressions live, with their symbols and guards.
 *
 * The sym_ functions work in the thread's current context. A call on meta tensors runs its shape
 * rule in a scratch one, which borrows what the inputs know, and then copies what the results need
 * into a lasting one. So a rule frees nothing, and no context points into another. */
#pragma once

#include "shape/sym.h"

#include <stdalign.h>

typedef struct wk_symbol {
    const char *name;
    int64_t low, high, hint;
    bool has_hint;
} wk_symbol;

struct wick_sym_context {
    char *next, *end; /* what is free in the newest chunk */
    struct chunk *chunks;
    size_t bytes;
    wk_symbol *symbols;
    wick_symbool *guards;
    int symbol_count, guard_count;
    int trying;  /* inside a proof, where failure is no error */
    bool failed; /* something could not be built or recorded; `cause` says why */
    wick_status code;
    const char *cause;
};

/* A context starts zeroed. This frees all that it holds. */
void wk_sym_context_clear(wick_sym_context *context);

/* Makes a context, or none, the current one and returns the one before. */
wick_sym_context *wk_sym_enter(wick_sym_context *context);
wick_sym_context *wk_sym_current(void);

/* A context for the length of a function, on its stack. */
typedef struct wk_sym_scratch {
    wick_sym_context context;
    wick_sym_context *previous;
    alignas(max_align_t) char memory[8192];
} wk_sym_scratch;

void wk_sym_scratch_begin(wk_sym_scratch *scratch);

/* False, with the error set, if anything failed in it. */
bool wk_sym_scratch_end(wk_sym_scratch *scratch);

/* Takes another context's symbols and guards into the current one. Unless they are copied, the
 * other must outlive it. */
bool wk_sym_absorb(const wick_sym_context *other, bool copy);

/* The context that a word lives in; NULL for a plain or invalid one. */
const wick_sym_context *wk_sym_owner(int64_t word);

/* A copy in the current context of an integer, condition or float. */
int64_t wk_sym_copy(int64_t word);

/* Memory that lives as long as the current context. */
void *wk_sym_keep(const void *bytes, size_t size);

/* A new symbol, from 0 to `bound`, which is -1 for none. */
wick_sym wk_sym_fresh(wick_sym bound);

typedef struct wk_bindings {
    const wick_binding *items;
    size_t count;
    bool hints; /* the current context's hints serve where there is no binding */
} wk_bindings;

/* For an integer or a condition; a float stays a node. */
int64_t wk_sym_substitute(int64_t word, const wk_bindings *bindings);

/* Fails if the bindings break a range or a guard of `context`. It works in the current one. */
bool wk_sym_check(const wick_sym_context *context, const wk_bindings *bindings);

/* The uses in an expression of symbols that have no binding. Without any, the names are NULL. */
typedef struct wk_unbound {
    const char *first, *last;
    int uses;
} wk_unbound;

wk_unbound wk_sym_unbound(int64_t word, const wk_bindings *bindings);

/* The name of some symbol in it; NULL if it has none. */
static inline const char *wk_sym_some_symbol(int64_t word) {
    return wk_sym_unbound(word, &(wk_bindings){0}).first;
}

/* Records a guard in the current context, unless it is there. */
bool wk_sym_add_guard(wick_symbool condition);

/* Fails unless it is a valid number, expression or list of them. */
bool wk_sym_check_value(wick_value value);

/* The items of a list of integers, plain or not; one integer is a list of one. */
bool wk_sym_read_list(const wick_value *value, const wick_sym **items, int *count);

/* The word, copied into the current context with the symbols and guards of its own. */
int64_t wk_sym_import(int64_t word);
