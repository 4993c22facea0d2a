/* Checking and keeping the arguments of a module or an optimizer. */
#include "graph/args.h"
#include "graph/call.h"
#include "nn/kind.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *name_of(const wk_settings *settings, int at) {
    return settings->kind->op.params[at].name;
}

static int position_of(const wk_settings *settings, const char *name) {
    for (int at = 0; at < settings->kind->op.param_count; at++) {
        if (strcmp(name, name_of(settings, at)) == 0) return at;
    }
    return -1;
}

wick_value wk_setting_named(const wk_settings *settings, const char *name) {
    int at = position_of(settings, name);
    return at < 0 ? WICK_UNSET : settings->args[at];
}

static bool bind(wk_settings *settings, const wick_arg *args, size_t count) {
    if (count > 0 && !args) return wk_fail(WICK_ERROR_ARGUMENT, "the arguments are NULL");
    int next = 0;
    for (const wick_arg *arg = args; count > 0; arg++, count--) {
        int at = arg->name ? position_of(settings, arg->name) : next++;
        if (at < 0) return wk_fail(WICK_ERROR_ARGUMENT, "there is no parameter '%.40s'", arg->name);
        if (at == settings->kind->op.param_count)
            return wk_fail(WICK_ERROR_ARGUMENT, "too many arguments");
        if (settings->args[at].kind != WICK_VALUE_UNSET)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s is given twice", name_of(settings, at));
        settings->args[at] = arg->value;
    }
    return true;
}

/* A kind may have more parameters than an op can, so each is checked as an op's only one. */
static bool check_type(const wick_param *param, wick_value *value) {
    if (param->type == WICK_PARAM_TENSOR && value->kind != WICK_VALUE_UNSET &&
        value->kind != WICK_VALUE_TENSOR)
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be a tensor", param->name);
    wick_op op = {.params = param, .param_count = 1};
    wk_call call;
    wk_call_begin(&call, &op);
    call.args[0] = *value;
    bool ok = wk_args_present(&call) && wk_check_args(&call);
    *value = call.args[0];
    wk_call_end(&call);
    return ok;
}

static bool keep(wk_settings *settings, int at) {
    wick_value *value = &settings->args[at];
    if (value->kind == WICK_VALUE_FLOAT && !isfinite(value->as.real))
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be finite, not %g", name_of(settings, at),
                       value->as.real);
    if (value->kind == WICK_VALUE_INT) settings->lists[at][0] = value->as.integer;
    if (value->kind != WICK_VALUE_INTS) {
        value->count = 0;
        return true;
    }
    if (value->count < 1 || value->count > WICK_MAX_DIMS)
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must have 1 to %d items, not %d",
                       name_of(settings, at), WICK_MAX_DIMS, value->count);
    value->as.integers =
        memcpy(settings->lists[at], value->as.integers, value->count * sizeof(int64_t));
    return true;
}

WK_PRINTF(2) static void append(wk_settings *settings, const char *format, ...) {
    size_t length = strlen(settings->text);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(settings->text + length, sizeof settings->text - length, format, values);
    va_end(values);
}

/* Leaves out first weights and the learning rate, which do not last. */
static void add_to_text(wk_settings *settings, int at) {
    const wick_param *param = &settings->kind->op.params[at];
    const wick_value *value = &settings->args[at];
    if (value->kind == WICK_VALUE_TENSOR || strcmp(param->name, "lr") == 0) return;
    if (settings->text[0]) append(settings, ", ");
    if (param->role == WICK_OPTION) append(settings, "%s=", param->name);
    switch (value->kind) {
    case WICK_VALUE_BOOL: append(settings, "%s", value->as.integer ? "true" : "false"); break;
    case WICK_VALUE_INT: append(settings, "%" PRId64, value->as.integer); break;
    case WICK_VALUE_FLOAT: append(settings, "%.15g", value->as.real); break;
    case WICK_VALUE_STRING: append(settings, "%s", value->as.string); break;
    case WICK_VALUE_DTYPE:
        append(settings, "%s", wick_dtype_name((wick_dtype)value->as.integer));
        break;
    default:
        for (int i = 0; i < value->count; i++)
            append(settings, "%c%" PRId64, i ? ',' : '[', value->as.integers[i]);
        append(settings, "]");
    }
}

bool wk_read_settings(wk_settings *settings, const wk_nn_kind *kind, const wick_arg *args,
                      size_t count) {
    settings->kind = kind;
    if (!bind(settings, args, count)) return false;
    for (int at = 0; at < kind->op.param_count; at++) {
        bool given = settings->args[at].kind != WICK_VALUE_UNSET;
        if (!check_type(&kind->op.params[at], &settings->args[at]) || !keep(settings, at))
            return false;
        if (given) add_to_text(settings, at);
    }
    return !kind->check || kind->check(settings);
}

bool wk_need_integers(const wk_settings *settings, int first, int last, int64_t least) {
    for (int at = first; at <= last; at++) {
        const wick_value *value = &settings->args[at];
        for (int i = value->kind == WICK_VALUE_INT ? 1 : value->count; i-- > 0;) {
            if (settings->lists[at][i] < least)
                return wk_fail(WICK_ERROR_ARGUMENT, "%s must be at least %" PRId64 ", not %" PRId64,
                               name_of(settings, at), least, settings->lists[at][i]);
        }
    }
    return true;
}

bool wk_need_items(const wk_settings *settings, int first, int last, int count) {
    for (int at = first; at <= last; at++) {
        int given = settings->args[at].count;
        if (given > 1 && given != count)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s has %d items, for %d spatial dim%s",
                           name_of(settings, at), given, count, count == 1 ? "" : "s");
    }
    return true;
}

bool wk_need_float(const wk_settings *settings, int at, double most) {
    double value = wk_setting_float(settings, at);
    if (value >= 0 && value <= most) return true;
    return wk_fail(WICK_ERROR_ARGUMENT, "%s must be at %s %g, not %.15g", name_of(settings, at),
                   value < 0 ? "least" : "most", value < 0 ? 0 : most, value);
}
