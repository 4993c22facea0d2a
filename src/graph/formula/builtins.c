/* The constants, attributes and functions of the language that are not ops. */
#include "graph/formula/machine.h"
#include "shape/expression.h"
#include "text/label.h"
#include "text/number.h"

#include <math.h>

/* A bare `float` or `int` is Python's, and not torch.float or torch.int. */
static wick_dtype dtype_named(wk_span name, bool takes_aliases) {
    wick_dtype dtype = wk_type_named(WK_NAME, name.data, name.length);
    if (!dtype && takes_aliases) dtype = wk_type_named(WK_ALIASES, name.data, name.length);
    return wk_is_dtype(dtype) ? dtype : WICK_NO_DTYPE;
}

bool wk_find_constant(wk_span name, wk_object *found) {
    const struct {
        const char *name;
        wick_value value;
    } constants[] = {{"True", WICK_BOOL(true)},     {"False", WICK_BOOL(false)},
                     {"true", WICK_BOOL(true)},     {"false", WICK_BOOL(false)},
                     {"None", WICK_UNSET},          {"nan", WICK_FLOAT(NAN)},
                     {"inf", WICK_FLOAT(INFINITY)}, {"pi", WICK_FLOAT(M_PI)}};
    for (size_t i = 0; i < WK_COUNT(constants); i++) {
        *found = (wk_object){.value = constants[i].value};
        if (wk_span_is(name, constants[i].name)) return true;
    }
    *found = (wk_object){WK_MODULE, .text = name};
    if (wk_span_is(name, "torch") || wk_span_is(name, "F") || wk_span_is(name, "math")) return true;
    *found = (wk_object){.value = WICK_DTYPE(dtype_named(name, false))};
    return found->value.as.integer;
}

/* ---- Attributes ---- */

static wk_object size_of(wick_sym size) {
    return (wk_object){.value = wk_sym_value(WICK_VALUE_SYM, size.word)};
}

static bool shape_of(const wk_layout *layout, wk_object *result) {
    wk_object sizes[WICK_MAX_DIMS];
    for (int d = 0; d < layout->ndim; d++) sizes[d] = size_of(layout->size[d]);
    return wk_sequence_of(WK_LIST, sizes, layout->ndim, result);
}

static bool of_module(wk_span name, wk_object *result) {
    *result = (wk_object){WK_MODULE, .text = name};
    if (wk_span_is(name, "nn") || wk_span_is(name, "functional") || wk_span_is(name, "linalg") ||
        wk_span_is(name, "special"))
        return true;
    wick_dtype dtype = dtype_named(name, true);
    *result = (wk_object){.value = dtype ? WICK_DTYPE(dtype) : WICK_FLOAT(M_E)};
    return dtype || wk_span_is(name, "e") || wk_find_constant(name, result);
}

static bool transposed(wk_machine *m, const wk_object *subject, bool reverses, wk_object *result) {
    wick_tensor *x = wk_widest(subject);
    int64_t order[WICK_MAX_DIMS];
    for (int d = 0; d < wk_ndim(x); d++) order[d] = wk_ndim(x) - 1 - d;
    x = reverses ? WK_INVOKE(m, "permute", x, WICK_INT_ARRAY(order, wk_ndim(x)))
                 : WK_INVOKE(m, "transpose", x, WICK_INT(-1), WICK_INT(-2));
    return wk_rearranged(m, subject, x, result);
}

bool wk_do_attribute(wk_machine *m, wk_span name, const wk_object *subject, wk_object *result) {
    if (subject->sort == WK_MODULE && of_module(name, result)) return true;
    const wk_sequence *results = subject->sequence;
    for (int i = 0; results && results->names && i < results->count; i++) {
        if (!wk_span_is(name, results->names[i])) continue;
        *result = wk_object_copy(&results->items[i]);
        result->variable = wk_span_of(results->names[i]);
        return true;
    }
    if (wk_is_tensor(subject)) {
        const wk_layout *layout = &subject->value.as.tensor->layout;
        if (wk_span_is(name, "T") || wk_span_is(name, "mT"))
            return transposed(m, subject, name.length == 1, result);
        if (wk_span_is(name, "shape")) return shape_of(layout, result);
        if (wk_span_is(name, "ndim")) return wk_object_of(WICK_INT(layout->ndim), result);
        if (wk_span_is(name, "dtype")) return wk_object_of(WICK_DTYPE(layout->dtype), result);
    }
    const char *word = wk_terminated(m, name);
    return word &&
           wk_fail(WICK_ERROR_ARGUMENT, "%s has no attribute '%s'%s", wk_describe(subject).chars,
                   wk_quote(name).chars,
                   wick_op_find(word) || wk_find_builtin(name) ? "; a call needs its ()" : "");
}

/* ---- Functions ---- */

/* The second argument, if one may follow, has that keyword or none. */
static bool check_count(const wk_instruction *step, const wk_object *args, int count,
                        const char *second) {
    bool fits = count == 1 || (count == 2 && second &&
                               (!args[1].keyword.data || wk_span_is(args[1].keyword, second)));
    return fits ||
           wk_fail(WICK_ERROR_ARGUMENT, "%s takes one operand%s%s", wk_quote(step->text).chars,
                   second ? ", and perhaps a " : "", second ? second : "");
}

static bool measure(wk_machine *m, const wk_instruction *step, const wk_object *args, int count,
                    wk_object *result) {
    bool is_size = wk_span_is(step->text, "size"), is_length = wk_span_is(step->text, "len");
    if (!check_count(step, args, count, is_size ? "dim" : NULL)) return false;
    if (is_length && wk_is_sequence(args))
        return wk_object_of(WICK_INT(args->sequence->count), result);
    const wick_tensor *x = wk_as_tensor(m, args, WICK_NO_DTYPE);
    if (!x) return false;
    if (wk_span_is(step->text, "dim")) return wk_object_of(WICK_INT(wk_ndim(x)), result);
    if (wk_span_is(step->text, "numel")) {
        if (!wk_all_plain(x->layout.size, wk_ndim(x)))
            return wk_fail(WICK_ERROR_UNSUPPORTED, "a size is symbolic");
        return wk_object_of(WICK_INT(wk_count(x)), result);
    }
    if (is_size && count == 1) return shape_of(&x->layout, result);
    wk_object picked[] = {{0}, count > 1 ? args[1] : (wk_object){.value = WICK_INT(0)}};
    bool ok = shape_of(&x->layout, &picked[0]) && wk_do_subscript(m, picked, 2, result);
    wk_object_clear(&picked[0]);
    return ok;
}

static bool item(wk_machine *m, const wk_instruction *step, const wk_object *args, int count,
                 wk_object *result) {
    (void)m;
    return check_count(step, args, count, NULL) && wk_as_number(args, &result->value);
}

/* Python's own float(x), int(x) and bool(x). */
static bool convert_number(wk_machine *m, const wk_object *x, wick_dtype dtype,
                           wick_value *number) {
    if (x->sort == WK_TEXT && dtype == WICK_FLOAT32) {
        const char *text = wk_terminated(m, x->text);
        char *end = NULL;
        if (text) *number = WICK_FLOAT(wk_strtod(text, &end));
        return text && ((end > text && !*end) ||
                        wk_fail(WICK_ERROR_ARGUMENT, "'%s' is no number", wk_quote(x->text).chars));
    }
    if (!wk_as_number(x, number)) return false;
    if (number->kind == WICK_VALUE_SYM)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "a size is symbolic");
    bool is_real = number->kind == WICK_VALUE_FLOAT;
    double real = is_real ? number->as.real : (double)number->as.integer;
    if (dtype == WICK_INT32 && is_real && !(fabs(real) < 0x1p63))
        return wk_fail(WICK_ERROR_OVERFLOW, "%g does not fit int64", real);
    *number = dtype == WICK_FLOAT32 ? WICK_FLOAT(real)
              : dtype == WICK_BOOL8 ? WICK_BOOL(real != 0)
                                    : WICK_INT(is_real ? (int64_t)real : number->as.integer);
    return true;
}

static bool cast(wk_machine *m, const wk_instruction *step, const wk_object *args, int count,
                 wk_object *result) {
    wick_dtype dtype = wk_span_is(step->text, "byte") ? WICK_UINT8 : dtype_named(step->text, true);
    if (!check_count(step, args, count, NULL)) return false;
    if (step->code == WK_DO_CALL &&
        (dtype == WICK_FLOAT32 || dtype == WICK_INT32 || dtype == WICK_BOOL8))
        return convert_number(m, args, dtype, &result->value);
    return wk_apply_named(m, "to", (wk_object[]){*args, {.value = WICK_DTYPE(dtype)}}, 2, result);
}

static bool tensor(wk_machine *m, const wk_instruction *step, const wk_object *args, int count,
                   wk_object *result) {
    if (!check_count(step, args, count, "dtype")) return false;
    wk_object both[] = {
        {.value = WICK_TENSOR(wk_as_tensor(m, args, count > 1 ? WICK_FLOAT64 : WICK_NO_DTYPE))},
        args[count - 1]};
    return both->value.as.tensor && wk_apply_named(m, "to", both, count, result);
}

wk_builtin_fn *wk_find_builtin(wk_span name) {
    static const struct {
        const char *name;
        wk_builtin_fn *function;
    } builtins[] = {{"size", measure}, {"len", measure},   {"dim", measure},   {"numel", measure},
                    {"item", item},    {"tensor", tensor}, {"clone", tensor},  {"float", cast},
                    {"double", cast},  {"half", cast},     {"bfloat16", cast}, {"long", cast},
                    {"int", cast},     {"short", cast},    {"byte", cast},     {"bool", cast}};
    for (size_t i = 0; i < WK_COUNT(builtins); i++)
        if (wk_span_is(name, builtins[i].name)) return builtins[i].function;
    return NULL;
}
