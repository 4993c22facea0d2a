/* Between wick_value and the symbolic types. */
#include "shape/expression.h"

wick_value wk_sym_value(wick_value_kind kind, int64_t word) {
    if (word == WORD_INVALID) return WICK_UNSET;
    if (kind == WICK_VALUE_SYMFLOAT) return wick_symfloat_value(wk_sym_real_of_word(word));
    if (!is_node(word)) kind = kind == WICK_VALUE_SYM ? WICK_VALUE_INT : WICK_VALUE_BOOL;
    return (wick_value){kind, 0, {.integer = word}};
}

wick_value wk_sym_list_value(const wick_sym *items, int count) {
    wick_value value = {WICK_VALUE_INTS, count, {.syms = items}};
    for (int i = 0; i < count; i++) {
        if (!sym_is_valid(items[i])) return WICK_UNSET;
        if (!sym_is_plain(items[i])) value.kind = WICK_VALUE_SYMS;
    }
    return value;
}

/* As for a NULL handle, the failure that made it invalid stays on record. */
static bool note_invalid(void) {
    if (wick_error_code() == WICK_OK)
        wk_set_error(WICK_ERROR_ARGUMENT, "a symbolic value is invalid or unset");
    return false;
}

bool wk_sym_check_value(wick_value value) {
    switch (value.kind) {
    case WICK_VALUE_UNSET: return note_invalid();
    case WICK_VALUE_BOOL:
    case WICK_VALUE_INT:
    case WICK_VALUE_FLOAT: return true;
    case WICK_VALUE_SYM:
    case WICK_VALUE_SYMBOOL:
    case WICK_VALUE_SYMFLOAT: return value.as.integer != WORD_INVALID || note_invalid();
    case WICK_VALUE_INTS:
    case WICK_VALUE_SYMS:
        if (value.count < 0 || (value.count > 0 && !value.as.syms))
            return wk_fail(WICK_ERROR_ARGUMENT, "a list has no items or a negative count");
        return value.kind == WICK_VALUE_INTS ||
               wk_sym_list_value(value.as.syms, value.count).kind != WICK_VALUE_UNSET ||
               note_invalid();
    default:
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a value is not a number, an expression or a list of them");
    }
}

static bool check_kind(wick_value value, wick_value_kind plain, wick_value_kind symbolic,
                       const char *what) {
    return wk_sym_check_value(value) && (value.kind == plain || value.kind == symbolic ||
                                         wk_fail(WICK_ERROR_ARGUMENT, "a value is not %s", what));
}

wick_sym wick_sym_int(int64_t number) {
    return number >= SYM_PLAIN_MIN ? sym_of(number) : (wick_sym){wk_sym_overflow()};
}

wick_sym wick_value_sym(wick_value value) {
    if (!check_kind(value, WICK_VALUE_INT, WICK_VALUE_SYM, "an integer")) return SYM_INVALID;
    return value.kind == WICK_VALUE_INT ? wick_sym_int(value.as.integer)
                                        : (wick_sym){value.as.integer};
}

wick_symbool wick_value_symbool(wick_value value) {
    if (!check_kind(value, WICK_VALUE_BOOL, WICK_VALUE_SYMBOOL, "a condition"))
        return SYMBOOL_INVALID;
    return (wick_symbool){value.kind == WICK_VALUE_BOOL ? value.as.integer != 0 : value.as.integer};
}

wick_symfloat wick_value_symfloat(wick_value value) {
    if (!check_kind(value, WICK_VALUE_FLOAT, WICK_VALUE_SYMFLOAT, "a float"))
        return SYMFLOAT_INVALID;
    return value.kind == WICK_VALUE_FLOAT ? wick_symfloat_of(value.as.real)
                                          : (wick_symfloat){value.as.integer};
}

wick_symfloat wick_symfloat_of(double number) { return (wick_symfloat){0, number}; }

wick_value wick_symfloat_value(wick_symfloat a) {
    return a.word == 0 ? WICK_FLOAT(a.plain)
                       : (wick_value){WICK_VALUE_SYMFLOAT, 0, {.integer = a.word}};
}

bool wk_sym_read_list(const wick_value *value, const wick_sym **items, int *count) {
    if (!wk_sym_check_value(*value)) return false;
    bool single = value->kind == WICK_VALUE_INT || value->kind == WICK_VALUE_SYM;
    if (!single && value->kind != WICK_VALUE_INTS && value->kind != WICK_VALUE_SYMS)
        return wk_fail(WICK_ERROR_ARGUMENT, "a value is not a list of integers");
    *items = single ? (const wick_sym *)&value->as.integer : value->as.syms;
    *count = single ? 1 : value->count;
    for (int i = 0; (value->kind == WICK_VALUE_INT || value->kind == WICK_VALUE_INTS) && i < *count;
         i++) {
        if (!sym_is_valid(wick_sym_int((*items)[i].word))) return false;
    }
    return true;
}
