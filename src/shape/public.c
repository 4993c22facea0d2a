/* wick/sym.h's arithmetic and questions. Each function enters the caller's context, imports its
 * operands, does the work, and leaves. */
#include "base/memory.h"
#include "base/options.h"
#include "shape/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

wick_sym_context *wick_sym_context_new(void) { return wk_calloc(1, sizeof(wick_sym_context)); }

void wick_sym_context_free(wick_sym_context *context) {
    if (context) wk_sym_context_clear(context);
    free(context);
}

static wick_sym take(wick_sym a) { return (wick_sym){wk_sym_import(a.word)}; }
static wick_symbool take_truth(wick_symbool a) { return (wick_symbool){wk_sym_import(a.word)}; }
static wick_symfloat take_real(wick_symfloat a) {
    return (wick_symfloat){wk_sym_import(a.word), a.plain};
}

typedef wick_sym_context *entered;

/* An earlier call's failure is over, unless this call is part of it. */
static entered enter(wick_sym_context *context) {
    entered previous = wk_sym_enter(context);
    if (previous != context) wk_sym_forget_failure();
    return previous;
}

static void leave(const entered *previous) { wk_sym_enter(*previous); }

/* Makes the context the current one until the function returns. */
#define WITHIN(context) __attribute__((cleanup(leave), unused)) entered previous = enter(context)

/* For a result that may rest on a proof. */
static wick_sym sound(wick_sym a) { return wk_sym_is_starved() ? SYM_INVALID : a; }
static wick_symbool sound_truth(wick_symbool a) {
    return wk_sym_is_starved() ? SYMBOOL_INVALID : a;
}

wick_sym wick_sym_symbol(wick_sym_context *context, const char *name,
                         const wick_symbol_opts *opts) {
    wick_symbol_opts options;
    sym_range range = {1, INT64_MAX};
    int64_t hint = 0;
    const char *rule = "a symbol's min, max and hint are plain integers";
    if (!wk_present(context, "the context") || !wk_present(name, "the name") ||
        !wk_read_options(&options, sizeof options, opts) ||
        !wk_read_int(options.min, SYM_PLAIN_MIN, INT64_MAX, &range.low, rule) ||
        !wk_read_int(options.max, SYM_PLAIN_MIN, INT64_MAX, &range.high, rule) ||
        !wk_read_int(options.hint, SYM_PLAIN_MIN, INT64_MAX, &hint, rule)) {
        return SYM_INVALID;
    }
    WITHIN(context);
    if (wk_sym_is_reserved(name, strlen(name)))
        return (wick_sym){
            wk_sym_fail(WICK_ERROR_ARGUMENT, "'%.80s' cannot be a symbol's name", name)};
    return wk_sym_named(name, strlen(name), options.min.kind || options.max.kind ? &range : NULL,
                        options.hint.kind ? &hint : NULL);
}

bool wick_sym_is_valid(wick_sym a) { return sym_is_valid(a); }

bool wick_sym_is_plain(wick_sym a, int64_t *number) {
    if (number && sym_is_plain(a)) *number = a.word;
    return sym_is_plain(a);
}

wick_status wick_sym_range(wick_sym a, int64_t *min, int64_t *max) {
    if (!wk_sym_check_value(WICK_SYM(a))) return wick_error_code();
    if (min) *min = sym_is_plain(a) ? a.word : wk_sym_range_of(a).low;
    if (max) *max = sym_is_plain(a) ? a.word : wk_sym_range_of(a).high;
    return WICK_OK;
}

static wick_sym calculate(wick_sym_context *context, sym_operator op, wick_sym a, wick_sym b) {
    WITHIN(context);
    return sound(wk_sym_calculate(op, take(a), take(b)));
}

wick_sym wick_sym_add(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_ADD, a, b);
}
wick_sym wick_sym_sub(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_SUB, a, b);
}
wick_sym wick_sym_mul(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_MUL, a, b);
}
wick_sym wick_sym_div(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_DIV, a, b);
}
wick_sym wick_sym_mod(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_MOD, a, b);
}
wick_sym wick_sym_min(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_MIN, a, b);
}
wick_sym wick_sym_max(wick_sym_context *context, wick_sym a, wick_sym b) {
    return calculate(context, SYM_MAX, a, b);
}
wick_sym wick_sym_neg(wick_sym_context *context, wick_sym a) {
    return calculate(context, SYM_SUB, sym_of(0), a);
}

static bool check_relation(wick_relation relation) {
    return (unsigned)relation <= WICK_GE ||
           wk_fail(WICK_ERROR_ARGUMENT, "%d is not a relation", (int)relation);
}

wick_symbool wick_sym_compare(wick_sym_context *context, wick_sym a, wick_relation relation,
                              wick_sym b) {
    WITHIN(context);
    return check_relation(relation) ? sound_truth(wk_sym_compare(take(a), relation, take(b)))
                                    : SYMBOOL_INVALID;
}

wick_symbool wick_symbool_and(wick_sym_context *context, wick_symbool a, wick_symbool b) {
    WITHIN(context);
    return sound_truth(sym_and(take_truth(a), take_truth(b)));
}

wick_symbool wick_symbool_or(wick_sym_context *context, wick_symbool a, wick_symbool b) {
    WITHIN(context);
    return sound_truth(sym_or(take_truth(a), take_truth(b)));
}

wick_symbool wick_symbool_not(wick_sym_context *context, wick_symbool a) {
    WITHIN(context);
    return sound_truth(wk_sym_not(take_truth(a)));
}

wick_symfloat wick_sym_to_float(wick_sym_context *context, wick_sym a) {
    WITHIN(context);
    return wk_sym_to_real(take(a));
}

static wick_symfloat calculate_real(wick_sym_context *context, sym_kind kind, wick_symfloat a,
                                    wick_symfloat b) {
    WITHIN(context);
    return wk_sym_real(kind, take_real(a), take_real(b));
}

wick_symfloat wick_symfloat_add(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_ADD, a, b);
}
wick_symfloat wick_symfloat_sub(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_SUB, a, b);
}
wick_symfloat wick_symfloat_mul(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_MUL, a, b);
}
wick_symfloat wick_symfloat_div(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_DIV, a, b);
}
wick_symfloat wick_symfloat_min(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_MIN, a, b);
}
wick_symfloat wick_symfloat_max(wick_sym_context *context, wick_symfloat a, wick_symfloat b) {
    return calculate_real(context, NODE_REAL_MAX, a, b);
}
wick_symfloat wick_symfloat_sqrt(wick_sym_context *context, wick_symfloat a) {
    return calculate_real(context, NODE_REAL_SQRT, a, wick_symfloat_of(0));
}

wick_symbool wick_symfloat_compare(wick_sym_context *context, wick_symfloat a,
                                   wick_relation relation, wick_symfloat b) {
    WITHIN(context);
    return check_relation(relation) ? wk_sym_compare_reals(take_real(a), relation, take_real(b))
                                    : SYMBOOL_INVALID;
}

wick_value wick_sym_parse(wick_sym_context *context, const char *text) {
    WITHIN(context);
    return wk_present(context, "the context") && wk_present(text, "the text") ? wk_sym_parse(text)
                                                                              : WICK_UNSET;
}

static bool check_bindings(const wk_bindings *bindings) {
    for (size_t i = 0; i < bindings->count; i++) {
        if (!bindings->items || !bindings->items[i].name)
            return wk_fail(WICK_ERROR_ARGUMENT, "a binding has no name");
    }
    return true;
}

static bool is_symbolic(wick_value value) { return value.kind >= WICK_VALUE_SYM; }

static wick_value substitute(wick_value value, const wk_bindings *bindings) {
    if (!wk_sym_check_value(value) || !check_bindings(bindings)) return WICK_UNSET;
    if (!is_symbolic(value)) return value;
    if (value.kind != WICK_VALUE_SYMS) {
        wick_sym result = {wk_sym_substitute(wk_sym_import(value.as.integer), bindings)};
        return wk_sym_value(value.kind, sound(result).word);
    }
    wick_sym *items = wk_sym_alloc(value.count * sizeof *items);
    for (int i = 0; items && i < value.count; i++)
        items[i].word = wk_sym_substitute(take(value.as.syms[i]).word, bindings);
    return items && !wk_sym_is_starved() ? wk_sym_list_value(items, value.count) : WICK_UNSET;
}

static wick_value require_plain(wick_value value, const char *lacks) {
    if (!is_symbolic(value)) return value;
    const char *name = value.kind == WICK_VALUE_SYMS ? NULL : wk_sym_some_symbol(value.as.integer);
    for (int i = 0; !name; i++) name = wk_sym_some_symbol(value.as.syms[i].word);
    wk_set_error(WICK_ERROR_ARGUMENT, "the symbol %s %s", name, lacks);
    return WICK_UNSET;
}

wick_value wick_sym_substitute(wick_sym_context *context, wick_value value,
                               const wick_binding *bindings, size_t count) {
    WITHIN(context);
    return substitute(value, &(wk_bindings){bindings, count});
}

wick_value wick_sym_evaluate(wick_sym_context *context, wick_value value,
                             const wick_binding *bindings, size_t count) {
    WITHIN(context);
    /* Guards come first, since one may be what rules out a division by zero. */
    value = substitute(value, &(wk_bindings){0});
    if (value.kind == WICK_VALUE_UNSET ||
        (context && wick_sym_check(context, bindings, count) != WICK_OK))
        return WICK_UNSET;
    return require_plain(substitute(value, &(wk_bindings){bindings, count}), "is not bound");
}

wick_value wick_sym_hint(wick_sym_context *context, wick_value value) {
    WITHIN(context);
    return require_plain(substitute(value, &(wk_bindings){.hints = true}), "has no hint");
}

wick_status wick_sym_expect(wick_sym_context *context, wick_symbool condition) {
    WITHIN(context);
    condition = take_truth(condition);
    if (!wk_sym_check_value(WICK_SYMBOOL(condition))) return wick_error_code();
    if (sym_require(condition)) return wk_status(!wk_sym_is_starved());
    wk_sym_fail(WICK_ERROR_SHAPE, "the condition %s cannot hold",
                condition.word ? wk_sym_text((wick_sym){condition.word}).chars : "given");
    return wk_status(false);
}

wick_value wick_sym_guard(wick_sym_context *context, wick_value value) {
    wick_value plain = wick_sym_hint(context, value);
    if (!is_symbolic(value) || plain.kind == WICK_VALUE_UNSET) return plain;
    wick_symbool stays;
    if (value.kind == WICK_VALUE_SYMBOOL) {
        stays = plain.as.integer ? wick_value_symbool(value)
                                 : wick_symbool_not(context, wick_value_symbool(value));
    } else if (value.kind == WICK_VALUE_SYMFLOAT) {
        wick_symfloat x = wick_value_symfloat(value);
        stays = wick_symfloat_compare(context, x, isnan(plain.as.real) ? WICK_NE : WICK_EQ,
                                      isnan(plain.as.real) ? x : wick_value_symfloat(plain));
    } else {
        stays = wick_sym_compare(context, wick_value_sym(value), WICK_EQ, wick_value_sym(plain));
    }
    return wick_sym_expect(context, stays) == WICK_OK ? plain : WICK_UNSET;
}

bool wick_sym_is_known(wick_sym_context *context, wick_symbool condition) {
    WITHIN(context);
    return sym_known(take_truth(condition));
}

wick_value wick_sym_guard_at(const wick_sym_context *context, size_t index) {
    return wk_present(context, "the context") && index < (size_t)context->guard_count
               ? WICK_SYMBOOL(context->guards[index])
               : WICK_UNSET;
}

wick_status wick_sym_check(const wick_sym_context *context, const wick_binding *bindings,
                           size_t count) {
    wk_bindings all = {bindings, count};
    if (!wk_present(context, "the context") || !check_bindings(&all)) return wick_error_code();
    wk_sym_scratch scratch;
    wk_sym_scratch_begin(&scratch);
    bool holds = wk_sym_check(context, &all);
    return wk_status(wk_sym_scratch_end(&scratch) && holds);
}

wick_sym wick_sym_wrap_dim(wick_sym_context *context, wick_sym dim, wick_sym ndim) {
    WITHIN(context);
    dim = take(dim);
    wick_sym range = sym_max(take(ndim), sym_of(1));
    if (!sym_is_valid(dim) || !sym_is_valid(range)) return SYM_INVALID;
    if (!sym_require(sym_and(sym_ge(sym_add(dim, range), sym_of(0)), sym_lt(dim, range)))) {
        return (wick_sym){wk_sym_fail(WICK_ERROR_INDEX, "dim %s is out of range for %s dims",
                                      wk_sym_text(dim).chars, wk_sym_text(ndim).chars)};
    }
    if (sym_known(sym_ge(dim, sym_of(0)))) return sound(dim);
    return sound(sym_known(sym_lt(dim, sym_of(0))) ? sym_add(dim, range) : sym_mod(dim, range));
}

wick_sym wick_sym_storage_bytes(wick_sym_context *context, wick_value sizes, wick_value strides,
                                wick_sym item_size, wick_sym offset) {
    WITHIN(context);
    const wick_sym *size;
    const wick_sym *stride = NULL;
    int ndim;
    int stride_count = 0;
    bool strided = strides.kind != WICK_VALUE_UNSET;
    if (!wk_sym_read_list(&sizes, &size, &ndim) ||
        (strided && !wk_sym_read_list(&strides, &stride, &stride_count)))
        return SYM_INVALID;
    if (strided && stride_count != ndim)
        return (wick_sym){
            wk_sym_fail(WICK_ERROR_SHAPE, "%d strides for %d sizes", stride_count, ndim)};

    wick_sym extent = sym_of(1);
    wick_sym occupied = sym_of(1); /* 0 if a size is */
    for (int d = 0; d < ndim; d++) {
        wick_sym n = take(size[d]);
        if (sym_is_valid(n) && !sym_require(sym_ge(n, sym_of(0))))
            return (wick_sym){
                wk_sym_fail(WICK_ERROR_SHAPE, "size %s is negative", wk_sym_text(n).chars)};
        extent = strided ? sym_add(extent, sym_mul(sym_sub(n, sym_of(1)), take(stride[d])))
                         : sym_mul(extent, n);
        if (strided) occupied = sym_mul(occupied, sym_min(n, sym_of(1)));
    }
    return sound(sym_mul(sym_mul(sym_add(extent, take(offset)), occupied), take(item_size)));
}
