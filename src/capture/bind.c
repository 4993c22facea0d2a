/* Finding the symbols' values in the sizes of tensors. */
#include "capture/function.h"

#include "base/memory.h"
#include "shape/expression.h"

#include <inttypes.h>
#include <string.h>

const char *wk_solvable_symbol(const wk_bindings *known, wick_sym size) {
    wk_unbound found = wk_sym_unbound(size.word, known);
    if (found.uses != 1) return NULL;
    sym_terms terms = node_of(size.word)->terms;
    for (const sym_term *term = terms.items; term < terms.items + terms.count; term++) {
        for (int f = 0; f < term->degree; f++) {
            const sym_node *factor = term->factors[f];
            if (factor->kind == NODE_SYMBOL && strcmp(factor->name, found.last) == 0)
                return found.last;
        }
    }
    return NULL;
}

bool wk_know(wk_bindings *known, const char *name, int64_t value) {
    if (!wk_make_room((void *)&known->items, (int64_t)known->count, sizeof *known->items))
        return false;
    ((wick_binding *)known->items)[known->count++] = (wick_binding){name, value};
    return true;
}

/* Solves a * symbol + b == actual. A quotient that is not exact is caught by check_shape. */
static bool solve_shape(wick_value wanted, const wk_layout *given, wk_bindings *known) {
    for (int d = 0; d < wanted.count; d++) {
        const char *name = wk_solvable_symbol(known, wanted.as.syms[d]);
        if (!name || !sym_is_plain(given->size[d])) continue;
        wick_sym line = {wk_sym_substitute(wanted.as.syms[d].word, known)};
        if (!sym_is_valid(line)) return false;
        if (sym_is_plain(line)) continue; /* a is 0 */
        sym_terms terms = node_of(line.word)->terms;
        wick_sym value = sym_div(sym_sub(given->size[d], sym_of(constant_of(terms))),
                                 sym_of(terms.items[0].coefficient));
        if (!sym_is_valid(value) || !wk_know(known, name, sym_value(value))) return false;
    }
    return true;
}

/* A symbol that one shape gives may let another be solved, so it goes on until none is new. */
static bool solve_shapes(wk_record *const *nodes, wick_tensor *const *tensors, int64_t count,
                         wk_bindings *known) {
    for (size_t before = SIZE_MAX; before != known->count;) {
        before = known->count;
        for (int64_t i = 0; i < count; i++) {
            if (!solve_shape(nodes[i]->args[WK_SHAPE], &tensors[i]->layout, known)) return false;
        }
    }
    return true;
}

static wick_value input_shape(const wick_function *function, int64_t i) {
    return function->nodes[i]->args[WK_SHAPE];
}

static bool fail_shape(int64_t i, wick_value shape, const wk_layout *given,
                       const wk_bindings *known, wick_sym size) {
    return wk_fail(WICK_ERROR_SHAPE, "input %" PRId64 " has shape %s, which is not %s%s", i + 1,
                   wk_shape_text(given).chars, wk_syms_text(shape.as.syms, shape.count).chars,
                   wk_sym_bindings_in(size.word, known, " with ").chars);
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
                        const wk_bindings *known) {
    wick_value shape = input_shape(function, i);
    const wk_layout *given = &inputs[i]->layout;
    for (int d = 0; d < given->ndim; d++) {
        wick_sym size = shape.as.syms[d];
        wick_sym wanted = {wk_sym_substitute(size.word, known)};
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
    if (given->ndim != shape.count)
        return fail_shape(i, shape, given, &(wk_bindings){0}, sym_of(0));
    if (given->dtype != dtype)
        return wk_fail(WICK_ERROR_DTYPE, "input %" PRId64 " is %s, and was captured as %s", i + 1,
                       wick_dtype_name(given->dtype), wick_dtype_name(dtype));
    return wk_all_plain(given->size, given->ndim) ||
           wk_fail(WICK_ERROR_ARGUMENT, "input %" PRId64 " has shape %s, and a call needs numbers",
                   i + 1, wk_shape_text(given).chars);
}

bool wk_bind_inputs(const wick_function *function, wick_tensor *const *inputs, int count,
                    wk_bindings *known) {
    if (count != function->input_count)
        return wk_fail(WICK_ERROR_ARGUMENT, "the function takes %" PRId64 " input%s, not %d",
                       function->input_count, function->input_count == 1 ? "" : "s", count);
    for (int i = 0; i < count; i++) {
        if (!check_kind(function, i, &inputs[i]->layout)) return false;
    }
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool bound = solve_shapes(function->nodes, inputs, count, known);
    for (int i = 0; bound && i < count; i++) bound = check_shape(function, inputs, i, known);
    bound = bound && wk_sym_check(&function->context, known);
    return wk_sym_scratch_end(&scratch) && bound;
}

bool wk_bind_match(const wick_function *function, wk_record *match, wick_tensor *tensor,
                   wk_bindings *known) {
    wick_value shape = match->args[WK_SHAPE];
    if (wk_ndim(tensor) != shape.count)
        return wk_fail(WICK_ERROR_SHAPE, "%%%" PRId64 " has shape %s, which is not %s",
                       match->args[WK_SUBJECT].as.integer, wk_shape_text(&tensor->layout).chars,
                       wk_syms_text(shape.as.syms, shape.count).chars);
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool solved =
        solve_shapes(&match, &tensor, 1, known) && wk_sym_check(&function->context, known);
    return wk_sym_scratch_end(&scratch) && solved;
}

bool wk_evaluate(const wk_bindings *known, const int64_t *words, int count, int64_t *numbers) {
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool plain = true;
    for (int i = 0; plain && i < count; i++) {
        wick_sym size = {wk_sym_substitute(words[i], known)};
        numbers[i] = size.word;
        plain = sym_is_plain(size);
        if (!plain && sym_is_valid(size))
            wk_set_error(WICK_ERROR_SHAPE, "these inputs do not give the symbol %s",
                         wk_sym_some_symbol(size.word));
    }
    return wk_sym_scratch_end(&scratch) && plain;
}
