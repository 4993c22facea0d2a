#include "capture/bind.h"

#include "base/memory.h"
#include "shape/expression.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct census {
    const wk_known *known;
    const char *name; /* of the last unknown symbol */
    int uses;         /* of all the unknown ones */
} census;

static bool count_if_unknown(void *context, const char *name) {
    census *found = context;
    for (size_t i = 0; i < found->known->count; i++) {
        if (strcmp(found->known->items[i].name, name) == 0) return true;
    }
    found->name = name;
    found->uses++;
    return true;
}

static census census_of(const wk_known *known, wick_sym size) {
    census found = {known};
    wk_sym_each_symbol(size.word, count_if_unknown, &found);
    return found;
}

const char *wk_unknown_symbol(const wk_known *known, wick_sym size) {
    return census_of(known, size).name;
}

const char *wk_solvable_symbol(const wk_known *known, wick_sym size) {
    census found = census_of(known, size);
    if (found.uses != 1) return NULL;
    sym_terms terms = node_of(size.word)->terms;
    for (const sym_term *term = terms.items; term < terms.items + terms.count; term++) {
        for (int f = 0; f < term->degree; f++) {
            const sym_node *factor = term->factors[f];
            if (factor->kind == NODE_SYMBOL && strcmp(factor->name, found.name) == 0)
                return found.name;
        }
    }
    return NULL;
}

bool wk_know(wk_known *known, const char *name, int64_t value) {
    if (!wk_make_room((void *)&known->items, (int64_t)known->count, sizeof *known->items))
        return false;
    known->items[known->count++] = (wick_binding){name, value};
    return true;
}

static wick_sym substitute(const wk_known *known, wick_sym size) {
    return (wick_sym){wk_sym_substitute(size.word, &(wk_bindings){known->items, known->count})};
}

/* Solves a * symbol + b == actual. A quotient that is not exact is caught by check_shape. */
static bool solve_shape(wick_value wanted, const wk_layout *given, wk_known *known) {
    for (int d = 0; d < wanted.count; d++) {
        const char *name = wk_solvable_symbol(known, wanted.as.syms[d]);
        if (!name || !sym_is_plain(given->size[d])) continue;
        wick_sym line = substitute(known, wanted.as.syms[d]);
        if (!sym_is_valid(line)) return false;
        if (sym_is_plain(line)) continue; /* a is 0 */
        sym_terms terms = node_of(line.word)->terms;
        wick_sym value = sym_div(sym_sub(given->size[d], sym_of(constant_of(terms))),
                                 sym_of(terms.items[0].coefficient));
        if (!sym_is_valid(value) || !wk_know(known, name, sym_value(value))) return false;
    }
    return true;
}

static bool is_other(void *name, const char *other) { return strcmp(name, other) != 0; }

static bool mentions(wick_sym size, const char *name) {
    return !wk_sym_each_symbol(size.word, is_other, (void *)name);
}

static wick_value input_shape(const wick_function *function, int64_t i) {
    return function->nodes[i]->args[WK_SHAPE];
}

static bool fail_shape(int64_t i, wick_value shape, const wk_layout *given, const wk_known *known,
                       wick_sym size) {
    char values[256] = "";
    for (const wick_binding *at = known->items; known->count && at < known->items + known->count;
         at++) {
        size_t length = strlen(values);
        if (!mentions(size, at->name)) continue;
        (void)snprintf(values + length, sizeof values - length, "%s%s=%" PRId64,
                       length ? ", " : " with ", at->name, at->value);
    }
    return wk_fail(WICK_ERROR_SHAPE, "input %" PRId64 " has shape %s, which is not %s%s", i + 1,
                   wk_shape_text(given).chars, wk_syms_text(shape.as.syms, shape.count).chars,
                   values);
}

/* A size that stays unsolved, such as B*T alone, must still be the same wherever it stands. */
static bool agrees_with_others(const wick_function *function, wick_tensor *const *inputs,
                               wick_sym size, wick_sym actual) {
    for (int64_t i = 0; i < function->input_count; i++) {
        wick_value other = input_shape(function, i);
        for (int d = 0; d < other.count; d++) {
            if (wk_sym_order(other.as.syms[d].word, size.word) == 0)
                return inputs[i]->layout.size[d].word == actual.word;
        }
    }
    return true;
}

static bool check_shape(const wick_function *function, wick_tensor *const *inputs, int64_t i,
                        const wk_known *known) {
    wick_value shape = input_shape(function, i);
    const wk_layout *given = &inputs[i]->layout;
    for (int d = 0; d < given->ndim; d++) {
        wick_sym size = shape.as.syms[d];
        wick_sym wanted = substitute(known, size);
        if (!sym_is_valid(wanted)) return false;
        if (sym_is_plain(wanted) ? wanted.word != given->size[d].word
                                 : !agrees_with_others(function, inputs, size, given->size[d]))
            return fail_shape(i, shape, given, known, size);
    }
    return true;
}

static bool check_kind(const wick_function *function, int64_t i, const wk_layout *given) {
    wick_dtype dtype = (wick_dtype)function->nodes[i]->args[WK_SUBJECT].as.integer;
    wick_value shape = input_shape(function, i);
    if (given->ndim != shape.count) return fail_shape(i, shape, given, &(wk_known){0}, sym_of(0));
    if (given->dtype != dtype)
        return wk_fail(WICK_ERROR_DTYPE, "input %" PRId64 " is %s, and was captured as %s", i + 1,
                       wick_dtype_name(given->dtype), wick_dtype_name(dtype));
    return wk_all_plain(given->size, given->ndim) ||
           wk_fail(WICK_ERROR_ARGUMENT, "input %" PRId64 " has shape %s, and a call needs numbers",
                   i + 1, wk_shape_text(given).chars);
}

static bool bind_inputs(const wick_function *function, wick_tensor *const *inputs,
                        wk_known *known) {
    for (size_t before = SIZE_MAX; before != known->count;) {
        before = known->count;
        for (int64_t i = 0; i < function->input_count; i++) {
            if (!solve_shape(input_shape(function, i), &inputs[i]->layout, known)) return false;
        }
    }
    for (int64_t i = 0; i < function->input_count; i++) {
        if (!check_shape(function, inputs, i, known)) return false;
    }
    return wk_sym_check(&function->context, &(wk_bindings){known->items, known->count});
}

bool wk_bind_inputs(const wick_function *function, wick_tensor *const *inputs, int count,
                    wk_known *known) {
    if (count != function->input_count)
        return wk_fail(WICK_ERROR_ARGUMENT, "the function takes %" PRId64 " input%s, not %d",
                       function->input_count, function->input_count == 1 ? "" : "s", count);
    for (int i = 0; i < count; i++) {
        if (!check_kind(function, i, &inputs[i]->layout)) return false;
    }
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool bound = bind_inputs(function, inputs, known);
    return wk_sym_scratch_end(&scratch) && bound;
}

bool wk_bind_match(const wick_function *function, const wk_record *match, const wick_tensor *tensor,
                   wk_known *known) {
    wick_value shape = match->args[WK_SHAPE];
    if (wk_ndim(tensor) != shape.count)
        return wk_fail(WICK_ERROR_SHAPE, "%%%" PRId64 " has shape %s, which is not %s",
                       match->args[WK_SUBJECT].as.integer, wk_shape_text(&tensor->layout).chars,
                       wk_syms_text(shape.as.syms, shape.count).chars);
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool solved = true;
    for (size_t before = SIZE_MAX; solved && before != known->count;) {
        before = known->count;
        solved = solve_shape(shape, &tensor->layout, known);
    }
    solved = solved && wk_sym_check(&function->context, &(wk_bindings){known->items, known->count});
    return wk_sym_scratch_end(&scratch) && solved;
}

bool wk_evaluate(const wk_known *known, const int64_t *words, int count, int64_t *numbers) {
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool plain = true;
    for (int i = 0; plain && i < count; i++) {
        wick_sym size = substitute(known, (wick_sym){words[i]});
        numbers[i] = size.word;
        plain = sym_is_plain(size);
        if (!plain && sym_is_valid(size))
            wk_set_error(WICK_ERROR_SHAPE, "these inputs do not give the symbol %s",
                         wk_sym_some_symbol(size.word));
    }
    return wk_sym_scratch_end(&scratch) && plain;
}
