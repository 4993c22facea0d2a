/* The stack, the variables and the operators. */
#include "graph/formula/machine.h"

#include "base/memory.h"
#include "text/label.h"
#include "text/time.h"

#include <stdlib.h>

typedef struct variable {
    wk_span name;
    wk_object object;
} variable;

typedef struct frame {
    wk_machine *m;
    wk_object *top; /* of the stack */
    variable *variables;
    int64_t count;
    wk_map places; /* of the variables, from 1 */
} frame;

bool wk_fail_unknown(const char *kind, wk_span name, const char *nearest) {
    if (!nearest)
        return wk_fail(WICK_ERROR_ARGUMENT, "unknown %s '%s'", kind, wk_quote(name).chars);
    return wk_fail(WICK_ERROR_ARGUMENT, "unknown %s '%s' (did you mean %s?)", kind,
                   wk_quote(name).chars, wk_quote(wk_span_of(nearest)).chars);
}

/* ---- Names ---- */

static bool assign(frame *f, wk_span name, const wk_object *object) {
    wk_map_value *place = wk_map_add(&f->places, name.data, name.length);
    if (!place) return false;
    if (!place->number) {
        if (!wk_make_room((void *)&f->variables, f->count, sizeof *f->variables)) return false;
        f->variables[f->count] = (variable){name};
        place->number = ++f->count;
    }
    wk_object *own = &f->variables[place->number - 1].object;
    wk_object_clear(own);
    *own = wk_object_copy(object);
    return true;
}

static bool fail_name(const frame *f, wk_span name) {
    wk_machine *m = f->m;
    const char *word = wk_terminated(m, name), *nearest = NULL;
    for (int64_t i = 0; word && i < f->count; i++) {
        const char *own = wk_terminated(m, f->variables[i].name);
        if (!own) return false;
        nearest = wick_nearer_name(word, nearest, own);
    }
    return word && wk_fail_unknown("name", name, m->nearer ? m->nearer(m, word, nearest) : nearest);
}

/* Moves `at` to the last instruction that the name takes. */
static bool read_name(frame *f, int64_t *at, wk_object *found) {
    const wk_instruction *step = &f->m->code->items[*at];
    const wk_map_value *place = wk_map_find(&f->places, step->text.data, step->text.length);
    if (place) *found = wk_object_copy(&f->variables[place->number - 1].object);
    int64_t end = place ? *at + 1 : f->m->look_up(f->m, *at, found);
    if (end <= *at)
        return end >= 0 && ((!step->is_quoted && wk_find_constant(step->text, found)) ||
                            fail_name(f, step->text));
    if (end == *at + 1) found->variable = step->text;
    *at = end - 1;
    return true;
}

/* ---- Operators ---- */

/* Makes a string the number that it is beside the other operand: a key's rank, or a time. */
static bool compare_with_text(wk_object *text, wk_object *other) {
    const wick_keys *keys = other->keys;
    wk_time time;
    int64_t number = 0;
    if (keys) {
        while (number < keys->count && !wk_span_is(text->text, keys->texts[number])) number++;
    } else if (!wk_is_tensor(other) ||
               wk_itemsize(wk_dtype(other->value.as.tensor)) != sizeof(int64_t) ||
               !wk_read_time(text->text, WK_NO_ORDER, &time) ||
               !wk_part_of_time(time, WK_WHOLE_TIME, &number)) {
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a string can be compared with a column of text, or as a "
                       "time such as '2024-03-04' with one of times");
    }
    /* Times with gaps are float64, so the other is rounded as they were. */
    bool is_rounded = !keys && wk_dtype(other->value.as.tensor) == WICK_FLOAT64;
    *text = (wk_object){.value = is_rounded ? WICK_FLOAT((double)number) : WICK_INT(number)};
    other->keys = NULL;
    return true;
}

static bool operate(wk_machine *m, const wk_instruction *step, wk_object *args, wk_object *result) {
    static const char *const ops[WK_OPERATOR_END] = {[WK_EQUAL] = "eq",
                                                     [WK_UNEQUAL] = "ne",
                                                     [WK_AT_MOST] = "le",
                                                     [WK_AT_LEAST] = "ge",
                                                     [WK_LESS] = "lt",
                                                     [WK_MORE] = "gt",
                                                     [WK_LEFT_SHIFT] = "bitwise_left_shift",
                                                     [WK_RIGHT_SHIFT] = "bitwise_right_shift",
                                                     [WK_BIT_OR] = "bitwise_or",
                                                     [WK_BIT_XOR] = "bitwise_xor",
                                                     [WK_BIT_AND] = "bitwise_and",
                                                     [WK_BIT_NOT] = "bitwise_not",
                                                     [WK_PLUS] = "add",
                                                     [WK_MINUS] = "sub",
                                                     [WK_POWER] = "pow",
                                                     [WK_TIMES] = "mul",
                                                     [WK_FLOORED] = "floor_divide",
                                                     [WK_OVER] = "div",
                                                     [WK_MODULO] = "remainder",
                                                     [WK_MATRIX_TIMES] = "matmul"};
    wk_operator sign = step->sign;
    if (step->count == 1 && sign == WK_PLUS) {
        *result = wk_object_copy(args);
        return true;
    }
    if (step->count == 1)
        return wk_apply_named(m, sign == WK_MINUS ? "neg" : ops[sign], args, 1, result);
    bool compares = (sign >= WK_EQUAL && sign <= WK_AT_LEAST) || sign == WK_LESS || sign == WK_MORE;
    for (int i = 0; i < 2; i++) {
        if (compares && args[i].sort == WK_TEXT && !compare_with_text(&args[i], &args[!i]))
            return false;
    }
    if (!wk_is_tensor(&args[0]) && !wk_is_tensor(&args[1]) &&
        (args[0].sequence || args[1].sequence))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "an operator takes a list only beside a tensor; write tensor([...])");
    return wk_apply_named(m, ops[sign], args, 2, result);
}

/* Python would take the truth of a whole tensor there. */
static bool check_operators(const wk_code *code) {
    for (const wk_instruction *step = code->items; step < code->items + code->count; step++) {
        if (step->code != WK_DO_CHAIN && (step->code != WK_DO_OPERATOR || step->sign > WK_NOT))
            continue;
        wk_set_error(
            WICK_ERROR_FORMAT,
            "join conditions with & | ~ and put each in brackets, as in (a < b) & (b < c)");
        return wk_blame_place(code, step->text.data);
    }
    return true;
}

/* ---- The run ---- */

static bool unpack(frame *f, int count) {
    wk_object all = *--f->top;
    *f->top = (wk_object){0};
    bool ok =
        all.sort == WK_UNKNOWN || (wk_is_sequence(&all) && all.sequence->count == count) ||
        (wk_is_sequence(&all) ? wk_fail(WICK_ERROR_ARGUMENT, "there are %d names for %d values",
                                        count, all.sequence->count)
                              : wk_fail(WICK_ERROR_ARGUMENT, "there are %d names for %s", count,
                                        wk_describe(&all).chars));
    while (ok && count-- > 0)
        *f->top++ = all.sequence ? wk_object_copy(&all.sequence->items[count]) : all;
    wk_object_clear(&all);
    return ok;
}

static bool evaluate(frame *f, int64_t *at, wk_object *args, wk_object *result) {
    wk_machine *m = f->m;
    const wk_instruction *step = &m->code->items[*at];
    if (step->code == WK_DO_CALL || step->code == WK_DO_METHOD)
        return wk_do_call(m, step, args, result);
    if (step->code == WK_DO_ASSIGN) return assign(f, step->text, args);
    m->moves_values |= step->code == WK_DO_SUBSCRIPT ||
                       (step->code == WK_DO_OPERATOR && step->sign == WK_MATRIX_TIMES) ||
                       (step->code == WK_DO_ATTRIBUTE && args->sort != WK_MODULE &&
                        !wk_span_is(step->text, "dtype"));
    for (int i = 0; i < step->count; i++)
        if (args[i].sort == WK_UNKNOWN) result->sort = WK_UNKNOWN;
    if (result->sort == WK_UNKNOWN) return true;
    switch (step->code) {
    case WK_DO_NAME: return read_name(f, at, result);
    case WK_DO_OPERATOR: return operate(m, step, args, result);
    case WK_DO_LIST: return wk_sequence_of(WK_LIST, args, step->count, result);
    case WK_DO_TUPLE: return wk_sequence_of(WK_TUPLE, args, step->count, result);
    case WK_DO_RANGE: return wk_sequence_of(WK_RANGE, args, step->count, result);
    case WK_DO_SUBSCRIPT: return wk_do_subscript(m, args, step->count, result);
    case WK_DO_ATTRIBUTE: return wk_do_attribute(m, step->text, args, result);
    case WK_DO_NUMBER: result->value = step->number; break;
    case WK_DO_STRING: *result = (wk_object){WK_TEXT, .text = step->text}; break;
    case WK_DO_ELLIPSIS: result->sort = WK_ELLIPSIS; break;
    case WK_DO_LABEL:
        *result = wk_object_copy(args);
        result->keyword = step->text;
        break;
    default: break;
    }
    return true;
}

static bool has_open_size(const wk_object *x) {
    for (int i = 0; x->sequence && i < x->sequence->count; i++)
        if (has_open_size(&x->sequence->items[i])) return true;
    return wk_is_tensor(x) &&
           !wk_all_plain(x->value.as.tensor->layout.size, wk_ndim(x->value.as.tensor));
}

static bool run_one(frame *f, int64_t *at) {
    wk_machine *m = f->m;
    const wk_instruction *step = &m->code->items[*at];
    if (step->code == WK_DO_UNPACK) return unpack(f, (int)step->number.as.integer);
    wk_object result = {0}, *args = f->top - step->count;
    bool ok = evaluate(f, at, args, &result);
    bool may_be_open = step->code >= WK_DO_SUBSCRIPT && step->code != WK_DO_LABEL;
    if (m->is_dry && (ok ? may_be_open && has_open_size(&result)
                         : wick_error_code() == WICK_ERROR_UNSUPPORTED)) {
        wk_object_clear(&result);
        result.sort = WK_UNKNOWN;
        ok = true;
    }
    while (f->top > args) wk_object_clear(--f->top);
    if (step->code < WK_DO_ASSIGN) *f->top++ = result;
    wk_end_instruction(m);
    return ok;
}

bool wk_run_formula(wk_machine *m, wk_object *result) {
    const wk_code *code = m->code;
    *result = (wk_object){0};
    wk_object *stack =
        check_operators(code) ? wk_calloc((size_t)code->most_values, sizeof *stack) : NULL;
    if (!stack) return false;
    frame f = {m, stack};
    bool ok = true;
    for (int64_t at = 0; ok && at < code->count; at++)
        ok = run_one(&f, &at) || (!m->is_native && wk_blame_place(code, code->items[at].text.data));
    if (ok) *result = *--f.top;
    while (f.top > stack) wk_object_clear(--f.top);
    for (int64_t i = 0; i < f.count; i++) wk_object_clear(&f.variables[i].object);
    free(f.variables);
    free(f.places.slots);
    free(stack);
    return ok;
}
