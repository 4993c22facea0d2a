/* Calling an op on a formula's values. */
#include "graph/call.h"
#include "graph/formula/machine.h"
#include "tensor/list.h"

#include <math.h>

static bool takes_tensor(const wick_param *param) {
    return wk_takes_tensors(param) && param->type != WICK_PARAM_TENSORS;
}

/* ---- Arguments ---- */

/* A list beside a float tensor takes its dtype, so that 0.1 is the 0.1 that the tensor holds. */
static wick_tensor *tensor_beside(wk_machine *m, const wk_object *x, wick_dtype beside) {
    wick_tensor *tensor = wk_as_tensor(m, x, beside == WICK_FLOAT64 ? beside : WICK_NO_DTYPE);
    bool follows = tensor && !wk_is_tensor(x) && wk_dtype(tensor) == WICK_INT64 && beside;
    return follows ? WK_INVOKE(m, "to", tensor, WICK_DTYPE(beside)) : tensor;
}

static bool read_tensors(wk_machine *m, const wk_sequence *list, wick_value *value) {
    wick_tensor **tensors =
        (wick_tensor **)wk_scratch(m, (size_t)list->count * sizeof(wick_tensor *));
    *value = WICK_TENSOR_ARRAY(tensors, list->count);
    for (int i = 0; tensors && i < list->count; i++)
        if (!(tensors[i] = wk_as_tensor(m, &list->items[i], WICK_NO_DTYPE))) return false;
    return tensors;
}

static bool read_integers(wk_machine *m, const wk_sequence *list, wick_value *value) {
    int64_t *words = wk_scratch(m, (size_t)list->count * sizeof *words);
    *value = WICK_INT_ARRAY(words, list->count);
    for (int i = 0; words && i < list->count; i++) {
        wick_value item;
        if (!wk_as_number(&list->items[i], &item)) return false;
        if (item.kind == WICK_VALUE_SYM) value->kind = WICK_VALUE_SYMS;
        if (item.kind != WICK_VALUE_SYM &&
            (item.kind != WICK_VALUE_INT || item.as.integer < SYM_PLAIN_MIN))
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "the items must be integers, within the range of a size");
        words[i] = item.as.integer;
    }
    return words;
}

/* What it lets through, the op's own checks refuse. */
static bool read_argument(wk_machine *m, const wick_param *param, const wk_object *x,
                          wick_dtype beside, wick_value *value) {
    *value = x->value;
    if (x->keys && strcmp(param->name, "by") == 0) return true;
    if (takes_tensor(param) && (x->sort != WK_PLAIN || x->keys)) {
        bool is_data = param->type == WICK_PARAM_TENSOR && param->role == WICK_OPERAND;
        *value = WICK_TENSOR(
            is_data ? tensor_beside(m, x, beside)
                    : wk_as_tensor(m, x,
                                   param->type == WICK_PARAM_REALS || beside == WICK_FLOAT64
                                       ? WICK_FLOAT64
                                       : WICK_NO_DTYPE));
        return value->as.tensor;
    }
    bool takes_list = param->type == WICK_PARAM_INTS || param->type == WICK_PARAM_SIZES;
    if (wk_is_sequence(x) && takes_list) return read_integers(m, x->sequence, value);
    if (wk_is_sequence(x) && param->type == WICK_PARAM_TENSORS)
        return read_tensors(m, x->sequence, value);
    if (wk_is_tensor(x) && param->type >= WICK_PARAM_BOOL && param->type <= WICK_PARAM_NUMBER)
        return wk_as_number(x, value);
    if (x->sort == WK_PLAIN) return true;
    if (x->sort != WK_TEXT)
        return wk_fail(WICK_ERROR_ARGUMENT, "it cannot be %s", wk_describe(x).chars);
    *value = WICK_STRING(wk_terminated(m, x->text));
    if (!value->as.string) return false;
    if (param->type == WICK_PARAM_DTYPE)
        *value = WICK_DTYPE(wick_dtype_from_name(value->as.string));
    return value->as.integer || wk_fail_unknown("dtype", x->text, NULL);
}

static bool read_arguments(wk_machine *m, const wick_op *op, const wk_object *const *given,
                           wick_value *args) {
    wick_dtype beside = WICK_NO_DTYPE;
    for (int at = 0; at < op->param_count; at++) {
        wick_dtype dtype =
            given[at] && wk_is_tensor(given[at]) ? wk_dtype(given[at]->value.as.tensor) : beside;
        if (dtype == WICK_FLOAT64 || (dtype == WICK_FLOAT32 && !beside)) beside = dtype;
    }
    for (int at = 0; at < op->param_count; at++) {
        if (!given[at] || read_argument(m, &op->params[at], given[at], beside, &args[at])) continue;
        wk_error_prefix(op->params[at].name);
        return wk_fail_in(op);
    }
    return true;
}

/* ---- Numbers alone, which are worked on in int64 or float64 and give a number ---- */

/* The widest kind among the operands; UNSET if one is a tensor. */
static wick_value_kind kind_of_numbers(const wick_op *op, const wick_value *args) {
    wick_value_kind widest = WICK_VALUE_UNSET;
    for (int at = 0; at < op->param_count; at++) {
        if (takes_tensor(&op->params[at]) && args[at].kind > widest) widest = args[at].kind;
    }
    return widest <= WICK_VALUE_FLOAT ? widest : WICK_VALUE_UNSET;
}

static bool calculate_as(wk_machine *m, const wick_op *op, const wick_value *args, wick_dtype dtype,
                         wick_value *result) {
    wick_value own[WK_MAX_PARAMS];
    for (int at = 0; at < WK_MAX_PARAMS; at++) {
        own[at] = args[at];
        if (!own[at].kind || !takes_tensor(&op->params[at])) continue;
        if (dtype == WICK_FLOAT64 && own[at].kind != WICK_VALUE_FLOAT)
            own[at].as.real = (double)own[at].as.integer;
        const bool truth = own[at].as.integer;
        const void *element = dtype == WICK_BOOL8 ? (const void *)&truth : &own[at].as;
        own[at] = WICK_TENSOR(wk_keep(m, wick_from_data(element, dtype, WICK_INT_ARRAY(NULL, 0))));
    }
    wick_list *results = wk_call_again(op, own);
    bool ok = results && wk_as_number(&(wk_object){.value = WICK_TENSOR(*results->items)}, result);
    wick_list_free(results);
    return ok;
}

/* An integer that Python would give and int64 cannot hold becomes a float, as does 2 ** -1. */
static bool calculate(wk_machine *m, const wick_op *op, const wick_value *args,
                      wick_value_kind kind, wick_value *result) {
    bool is_power = wk_is_op(op, "pow");
    if (kind == WICK_VALUE_FLOAT || is_power || wk_is_op(op, "add") || wk_is_op(op, "sub") ||
        wk_is_op(op, "mul") || wk_is_op(op, "square")) {
        if (!calculate_as(m, op, args, WICK_FLOAT64, result)) return false;
        if (kind == WICK_VALUE_FLOAT || fabs(result->as.real) >= 0x1p63 ||
            (is_power && args[1].as.integer < 0))
            return true;
    } else if (wk_is_op(op, "bitwise_left_shift")) {
        *result = WICK_FLOAT(
            ldexp((double)args[0].as.integer, (int)wk_max(wk_min(args[1].as.integer, 4096), 0)));
        if (fabs(result->as.real) >= 0x1p63) return true;
    }
    bool stays_bool =
        kind == WICK_VALUE_BOOL &&
        (wk_is_op(op, "bitwise_and") || wk_is_op(op, "bitwise_or") || wk_is_op(op, "bitwise_xor"));
    return calculate_as(m, op, args, stays_bool ? WICK_BOOL8 : WICK_INT64, result);
}

/* ---- 16-bit floats, which pointwise work rounds only when something else reads them ---- */

static bool is_half(wick_dtype dtype) { return dtype == WICK_FLOAT16 || dtype == WICK_BFLOAT16; }

static bool rounded(wk_machine *m, wick_tensor *wide, wick_dtype dtype, wk_object *result) {
    if (!wk_object_of(WICK_TENSOR(WK_INVOKE(m, "to", wide, WICK_DTYPE(dtype))), result))
        return false;
    if (is_half(dtype)) result->wide = wick_retain(wide);
    return true;
}

bool wk_rearranged(wk_machine *m, const wk_object *source, wick_tensor *moved, wk_object *result) {
    return source->wide ? rounded(m, moved, wk_dtype(source->value.as.tensor), result)
                        : wk_object_of(WICK_TENSOR(moved), result);
}

/* `dtype` is that of the result as it would be. */
static bool apply_wide(wk_machine *m, const wick_op *op, const wk_object *const *given,
                       wick_value *args, wick_dtype dtype, wk_object *result) {
    for (int at = 0; at < op->param_count; at++) {
        if (args[at].kind != WICK_VALUE_TENSOR || !is_half(wk_dtype(args[at].as.tensor))) continue;
        args[at].as.tensor = given[at] && given[at]->wide
                                 ? given[at]->wide
                                 : WK_INVOKE(m, "to", args[at].as.tensor, WICK_DTYPE(WICK_FLOAT32));
        if (!args[at].as.tensor) return false;
    }
    return rounded(m, wk_invoke(m, op->schema.name, args), dtype, result);
}

/* ---- The call ---- */

wick_tensor *wk_invoke(wk_machine *m, const char *op, const wick_value *args) {
    wick_list *results = m->call(m, wick_op_find(op), args);
    wick_tensor *first = results ? wk_keep(m, wick_retain(*results->items)) : NULL;
    wick_list_free(results);
    return first;
}

static bool object_of_results(wk_machine *m, const wick_op *op, const wick_list *results,
                              wk_object *made) {
    bool is_one = results->count == 1 && (!op->schema.returns_list || op->schema.result_names[0]);
    if (m->is_native || is_one) return wk_object_of(WICK_TENSOR(*results->items), made);
    wk_object *items = wk_scratch(m, (size_t)results->count * sizeof *items);
    for (int64_t i = 0; items && i < results->count; i++)
        items[i].value = WICK_TENSOR(results->items[i]);
    if (!items || !wk_sequence_of(WK_TUPLE, items, (int)results->count, made)) return false;
    made->sequence->names = results->names;
    return true;
}

bool wk_apply(wk_machine *m, const wick_op *op, const wk_object *const *given, wk_object *result) {
    wick_value args[WK_MAX_PARAMS] = {0};
    if (!read_arguments(m, op, given, args)) return false;
    bool is_pointwise = wk_is_pointwise(op) && !wk_is_op(op, "to"), has_wide = false;
    wick_value_kind numbers = is_pointwise ? kind_of_numbers(op, args) : WICK_VALUE_UNSET;
    if (numbers) return calculate(m, op, args, numbers, &result->value);
    for (int at = 0; at < op->param_count; at++) {
        has_wide |= given[at] && given[at]->wide;
        if (args[at].kind == WICK_VALUE_SYM && takes_tensor(&op->params[at]))
            return wk_fail(WICK_ERROR_UNSUPPORTED,
                           "a symbolic size can only be passed on as a size");
    }
    if (op->kind == wk_view_kind && given[0] && given[0]->wide && !wk_is_op(op, "as_strided")) {
        args[0] = WICK_TENSOR(given[0]->wide);
        return wk_rearranged(m, given[0], wk_invoke(m, op->schema.name, args), result);
    }
    wick_list *results = m->call(m, op, args);
    if (!results) return false;
    wick_dtype dtype = is_pointwise && !m->is_native ? wk_dtype(*results->items) : WICK_BOOL8;
    bool ok = is_half(dtype) || (has_wide && wk_is_floating(dtype))
                  ? apply_wide(m, op, given, args, dtype, result)
                  : object_of_results(m, op, results, result);
    wick_list_free(results);
    return ok;
}

bool wk_apply_named(wk_machine *m, const char *op, const wk_object *args, int count,
                    wk_object *result) {
    const wk_object *given[WK_MAX_PARAMS] = {0};
    for (int i = 0; i < count; i++) given[i] = &args[i];
    return wk_apply(m, wick_op_find(op), given, result);
}
