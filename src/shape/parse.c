/* What an expression of sizes stands for. A failure is an unset value. */
#include "base/memory.h"
#include "shape/expression.h"
#include "text/expression.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_TEXT = 1 << 16 };

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool failed(wick_value value) { return value.kind == WICK_VALUE_UNSET; }
static bool is_integer(wick_value v) {
    return v.kind == WICK_VALUE_INT || v.kind == WICK_VALUE_SYM;
}
static bool is_number(wick_value v) {
    return is_integer(v) || v.kind == WICK_VALUE_FLOAT || v.kind == WICK_VALUE_SYMFLOAT;
}
static bool is_truth(wick_value v) {
    return v.kind == WICK_VALUE_BOOL || v.kind == WICK_VALUE_SYMBOOL;
}
static wick_value of_sym(wick_sym a) { return wk_sym_value(WICK_VALUE_SYM, a.word); }
static wick_value of_truth(wick_symbool a) { return wk_sym_value(WICK_VALUE_SYMBOOL, a.word); }
static wick_value of_real(wick_symfloat a) {
    return a.word == WORD_INVALID ? WICK_UNSET : wick_symfloat_value(a);
}
static wick_symfloat as_real(wick_value v) {
    return is_integer(v) ? wk_sym_to_real(wick_value_sym(v)) : wick_value_symfloat(v);
}

static wick_value expected(const char *what) {
    wk_sym_fail(WICK_ERROR_FORMAT, "expected %s", what);
    return WICK_UNSET;
}

bool wk_sym_is_reserved(const char *name, size_t length) {
    static const char *const words[] = {"and",  "or",    "not",  "min",   "max", "sqrt", "float",
                                        "true", "false", "True", "False", "inf", "nan"};
    for (size_t i = 0; i < WK_COUNT(words); i++) {
        if (wk_span_is((wk_span){name, length}, words[i])) return true;
    }
    return length == 0 || strspn(name, LETTERS) == 0 || strspn(name, LETTERS DIGITS) < length;
}

static wick_value number_of(const wk_instruction *number) {
    if (strspn(number->text.data, DIGITS) < number->text.length) return number->number;
    wick_sym n = sym_of(0);
    for (size_t i = 0; i < number->text.length; i++)
        n = sym_add(sym_mul(n, sym_of(10)), sym_of(number->text.data[i] - '0'));
    return of_sym(n);
}

/* `hint` may be NULL. */
static wick_value named(const wk_instruction *word, const wick_value *hint) {
    wk_span name = word->text;
    if (hint && hint->kind != WICK_VALUE_INT) return expected("a whole number as the hint");
    if (!word->is_quoted && !wk_sym_is_reserved(name.data, name.length))
        return of_sym(wk_sym_named(name.data, name.length, NULL, hint ? &hint->as.integer : NULL));
    if (hint || word->is_quoted) return expected("a symbol's name");
    if (wk_span_is(name, "true") || wk_span_is(name, "True")) return WICK_BOOL(true);
    if (wk_span_is(name, "false") || wk_span_is(name, "False")) return WICK_BOOL(false);
    if (wk_span_is(name, "inf")) return WICK_FLOAT(INFINITY);
    return wk_span_is(name, "nan") ? WICK_FLOAT(NAN) : expected("a symbol's name");
}

/* `on_reals` is NODE_POLYNOMIAL for an operator that takes none. */
static wick_value calculate(sym_operator on_integers, sym_kind on_reals, wick_value a,
                            wick_value b) {
    if (!is_number(a) || !is_number(b))
        return expected("numbers, not conditions or lists, for the operator");
    if (is_integer(a) && is_integer(b) && on_reals != NODE_REAL_DIV)
        return of_sym(wk_sym_calculate(on_integers, wick_value_sym(a), wick_value_sym(b)));
    if (on_reals == NODE_POLYNOMIAL) return expected("integers for the operator");
    return of_real(wk_sym_real(on_reals, as_real(a), as_real(b)));
}

static wick_value compare(wick_value a, wick_relation relation, wick_value b) {
    if (!is_number(a) || !is_number(b)) return expected("numbers for the comparison");
    return of_truth(is_integer(a) && is_integer(b)
                        ? wk_sym_compare(wick_value_sym(a), relation, wick_value_sym(b))
                        : wk_sym_compare_reals(as_real(a), relation, as_real(b)));
}

static wick_value unary(wk_operator sign, wick_value a) {
    if (sign == WK_NOT)
        return is_truth(a) ? of_truth(wk_sym_not(wick_value_symbool(a)))
                           : expected("a condition after 'not'");
    if (sign == WK_PLUS) return a;
    if (sign != WK_MINUS) return expected("an operator of sizes");
    return a.kind == WICK_VALUE_FLOAT ? WICK_FLOAT(-a.as.real)
                                      : calculate(SYM_MUL, NODE_REAL_MUL, a, WICK_INT(-1));
}

static wick_value binary(wk_operator sign, wick_value a, wick_value b) {
    switch (sign) {
    case WK_PLUS: return calculate(SYM_ADD, NODE_REAL_ADD, a, b);
    case WK_MINUS: return calculate(SYM_SUB, NODE_REAL_SUB, a, b);
    case WK_TIMES: return calculate(SYM_MUL, NODE_REAL_MUL, a, b);
    case WK_OVER: return calculate(SYM_DIV, NODE_REAL_DIV, a, b);
    case WK_FLOORED: return calculate(SYM_DIV, NODE_POLYNOMIAL, a, b);
    case WK_MODULO: return calculate(SYM_MOD, NODE_POLYNOMIAL, a, b);
    case WK_EQUAL: return compare(a, WICK_EQ, b);
    case WK_UNEQUAL: return compare(a, WICK_NE, b);
    case WK_AT_MOST: return compare(a, WICK_LE, b);
    case WK_AT_LEAST: return compare(a, WICK_GE, b);
    case WK_LESS: return compare(a, WICK_LT, b);
    case WK_MORE: return compare(a, WICK_GT, b);
    case WK_AND:
    case WK_OR:
        if (!is_truth(a) || !is_truth(b)) return expected("a condition on each side");
        return of_truth(
            wk_sym_connect(wick_value_symbool(a), sign == WK_OR, wick_value_symbool(b)));
    default: return expected("an operator of sizes");
    }
}

static wick_value call(wk_span name, const wick_value *args, int count) {
    bool is_min = wk_span_is(name, "min"), is_root = wk_span_is(name, "sqrt");
    if (count > 0 && (is_min || wk_span_is(name, "max"))) {
        wick_value value = *args;
        for (int i = 1; i < count && !failed(value); i++)
            value = calculate(is_min ? SYM_MIN : SYM_MAX, is_min ? NODE_REAL_MIN : NODE_REAL_MAX,
                              value, args[i]);
        return value;
    }
    if (count != 1 || !is_number(*args) || !(is_root || wk_span_is(name, "float")))
        return expected("min or max of numbers, or sqrt or float of one");
    return of_real(is_root ? wk_sym_real(NODE_REAL_SQRT, as_real(*args), (wick_symfloat){0})
                           : as_real(*args));
}

static wick_value list_of(const wick_value *values, int count) {
    wick_sym *items = wk_sym_alloc((size_t)(count + 1) * sizeof *items);
    for (int i = 0; items && i < count; i++) {
        if (!is_integer(values[i])) return expected("integers in the list");
        items[i] = wick_value_sym(values[i]);
    }
    return items ? wk_sym_list_value(items, count) : WICK_UNSET;
}

static wick_value result_of(const wk_instruction *step, const wick_value *args) {
    switch (step->code) {
    case WK_DO_NUMBER: return number_of(step);
    case WK_DO_NAME: return named(step, NULL);
    case WK_DO_LABEL: return named(step, args);
    case WK_DO_CALL: return call(step->text, args, step->count);
    case WK_DO_LIST:
    case WK_DO_TUPLE: return list_of(args, step->count);
    case WK_DO_CHAIN:
    case WK_DO_OPERATOR:
        return step->count == 1 ? unary(step->sign, *args) : binary(step->sign, args[0], args[1]);
    default: return expected("an expression of sizes");
    }
}

static wick_value run(const wk_code *code, wick_value *stack) {
    wick_value *top = stack;
    for (const wk_instruction *step = code->items; step < code->items + code->count; step++) {
        top -= step->count;
        *top = result_of(step, top);
        if (failed(*top)) {
            if (wick_error_code() == WICK_ERROR_FORMAT) wk_blame_place(code, step->text.data);
            return WICK_UNSET;
        }
        top += step->code == WK_DO_CHAIN ? 2 : 1;
    }
    return wk_sym_is_starved() ? WICK_UNSET : *stack;
}

wick_value wk_sym_parse(const char *text) {
    if (strnlen(text, LONGEST_TEXT + 1) > LONGEST_TEXT) {
        return of_sym((wick_sym){
            wk_sym_fail(WICK_ERROR_OVERFLOW,
                        "an expression is longer than the limit of %d characters", LONGEST_TEXT)});
    }
    wk_code code;
    wick_value *stack =
        wk_parse_sizes(&code, text) ? wk_calloc((size_t)code.most_values, sizeof *stack) : NULL;
    if (!stack) wk_sym_fail(wick_error_code(), "%s", wick_error_message());
    wick_value value = stack ? run(&code, stack) : WICK_UNSET;
    free(stack);
    free(code.items);
    return value;
}
