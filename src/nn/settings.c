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

wick_value wk_setting_named(const wk_settings *settings, const char *name) {
    for (int at = 0; at < settings->kind->op.param_count; at++) {
        if (strcmp(name, name_of(settings, at)) == 0) return settings->args[at];
    }
    return WICK_UNSET;
}

/* What an op takes and a kind does not: `out`, and a number for a tensor. */
static bool check_beyond_op(const wk_call *call) {
    for (int at = 0; at < call->op->param_count; at++) {
        const wick_param *param = &call->op->params[at];
        if (param->type == WICK_PARAM_TENSOR && wk_given(call, at) &&
            call->args[at].kind != WICK_VALUE_TENSOR)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s must be a tensor", param->name);
    }
    return !call->out.kind || wk_fail(WICK_ERROR_ARGUMENT, "there is no parameter 'out'");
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
    case WICK_VALUE_FLOAT: append(settings, "%.15g", value->as.real); break;
    case WICK_VALUE_STRING: append(settings, "%s", value->as.string); break;
    case WICK_VALUE_DTYPE:
        append(settings, "%s", wick_dtype_name((wick_dtype)value->as.integer));
        break;
    default:
        wick_sym_format(*value, strchr(settings->text, 0),
                        sizeof settings->text - strlen(settings->text));
    }
}

bool wk_read_settings(wk_settings *settings, const wk_nn_kind *kind, const wick_arg *args,
                      size_t count) {
    settings->kind = kind;
    wk_call call;
    wk_call_begin(&call, &kind->op);
    bool ok = wk_call_bind(&call, args, count) && check_beyond_op(&call);
    memcpy(settings->args, call.args, sizeof call.args); /* as yet without defaults */
    ok = ok && wk_args_present(&call) && wk_check_args(&call);
    for (int at = 0; ok && at < kind->op.param_count; at++) {
        bool given = settings->args[at].kind != WICK_VALUE_UNSET;
        settings->args[at] = call.args[at];
        ok = keep(settings, at);
        if (ok && given) add_to_text(settings, at);
    }
    wk_call_end(&call);
    return ok && (!kind->check || kind->check(settings));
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
