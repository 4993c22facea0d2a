/* A function as the text of a .wick file: docs/symbolic.md. */
#include "base/options.h"
#include "capture/literal.h"
#include "io/report.h"
#include "io/save.h"

#include <inttypes.h>
#include <strings.h>

enum { ELEMENTS_PER_LINE = 8 };

static void put_context(wk_sink *sink, const wick_sym_context *context) {
    for (int i = 0; i < context->symbol_count; i++) {
        const wk_symbol *symbol = &context->symbols[i];
        wk_put_format(sink, "symbol %s from %" PRId64, symbol->name, symbol->low);
        if (symbol->high < INT64_MAX) wk_put_format(sink, " to %" PRId64, symbol->high);
        wk_put_char(sink, '\n');
    }
    for (int i = 0; i < context->guard_count; i++) {
        wk_put_string(sink, "guard ");
        wk_put_expression(sink, WICK_SYMBOOL(context->guards[i]));
        wk_put_char(sink, '\n');
    }
}

static void put_constant(wk_sink *sink, int64_t value, const wick_tensor *tensor) {
    const wk_layout *layout = &tensor->layout;
    wk_put_format(sink, "%s %%%" PRId64 " %s", tensor->is_number ? "number" : "constant", value,
                  wick_dtype_name(layout->dtype));
    if (!tensor->is_number) {
        wk_put_char(sink, ' ');
        wk_put_expression(sink, WICK_SYM_ARRAY(layout->size, layout->ndim));
        wk_put_string(sink, " strides ");
        wk_put_expression(sink, WICK_SYM_ARRAY(layout->stride, layout->ndim));
    }
    int64_t count = sym_value(wk_extent(layout));
    for (int64_t i = 0; i < count && !sink->failed; i++) {
        wk_put_string(sink, tensor->is_number || i % ELEMENTS_PER_LINE ? " " : "\n  ");
        wk_put_element(sink, wk_data(tensor) + i * wk_itemsize(layout->dtype), layout->dtype);
    }
    sink->failed = sink->failed || !wk_storage_verify(tensor->storage);
}

static void put_step(wk_sink *sink, int64_t value, const wk_record *step) {
    wk_put_string(sink, "step");
    for (int i = 0; i < step->result_count; i++) wk_put_format(sink, " %%%" PRId64, value + i);
    wk_put_format(sink, " = %s", step->op->schema.name);
    for (int at = 0; at < step->op->param_count; at++) {
        if (step->args[at].kind == WICK_VALUE_UNSET) continue;
        wk_put_format(sink, " %s=", step->op->params[at].name);
        wk_put_argument(sink, &step->op->params[at], step->args[at]);
    }
}

/* `value` is the first that it sets. */
static void put_node(wk_sink *sink, int64_t value, const wk_record *node) {
    wick_value subject = node->args[WK_SUBJECT];
    if (node->op == &wk_function_constant) {
        put_constant(sink, value, subject.as.tensor);
    } else if (node->op == &wk_function_input) {
        wk_put_format(sink, "input %%%" PRId64 " %s ", value,
                      wick_dtype_name((wick_dtype)subject.as.integer));
        wk_put_expression(sink, node->args[WK_SHAPE]);
    } else if (node->op == &wk_function_match) {
        wk_put_format(sink, "match %%%" PRId64 " ", subject.as.integer);
        wk_put_expression(sink, node->args[WK_SHAPE]);
    } else {
        put_step(sink, value, node);
    }
    wk_put_char(sink, '\n');
}

static bool write_function(const wick_function *function, wick_write_fn *write, void *context) {
    wk_sink sink;
    if (!wk_sink_open(&sink, NULL, 0, write, context)) return false;
    sink.total = function->node_count;
    wk_put_format(&sink, WK_FUNCTION_SIGNATURE " %d\n", WK_FUNCTION_FORMAT);
    put_context(&sink, &function->context);
    for (int64_t value = 0; sink.done < sink.total && !sink.failed; sink.done++) {
        put_node(&sink, value, function->nodes[sink.done]);
        value += function->nodes[sink.done]->result_count;
    }
    wk_put_string(&sink, "return ");
    wk_put_values(&sink, function->outputs);
    wk_put_char(&sink, '\n');
    return wk_sink_close(&sink);
}

static bool check_format(const char *format, const char *name) {
    const char *slash = name ? strrchr(name, '/') : NULL;
    const char *dot = name ? strrchr(slash ? slash : name, '.') : NULL;
    if (!format) format = dot ? dot + 1 : "wick";
    return strcasecmp(format, "wick") == 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "cannot write a function in the format '%s'; use .wick",
                   wk_excerpt_of(format, strlen(format)).chars);
}

wick_status wick_function_save(const wick_function *function, const char *path,
                               const wick_save_opts *opts) {
    if (!wk_present(function, "the function") || !wk_present(path, "path")) return wk_status(false);
    wick_save_opts known;
    wk_atomic_file file;
    bool ok = wk_read_save_options(&known, opts) && check_format(known.format, path) &&
              wk_atomic_open(&file, path, &known) &&
              wk_atomic_close(&file, write_function(function, wk_atomic_write, &file));
    if (!ok) wk_error_prefix(path);
    return wk_status(ok);
}

wick_status wick_function_save_stream(const wick_function *function, const char *name,
                                      wick_write_fn *write, void *context,
                                      const wick_save_opts *opts) {
    if (!wk_present(function, "the function")) return wk_status(false);
    if (!write) return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the write callback is NULL"));
    wick_save_opts known;
    bool ok = wk_read_options(&known, sizeof known, opts) && check_format(known.format, name) &&
              write_function(function, write, context);
    if (!ok && name) wk_error_prefix(name);
    return wk_status(ok);
}
