/* From the text of a .wick file to a function, a line at a time: docs/symbolic.md. */
#include "base/parallel.h"
#include "capture/literal.h"
#include "io/codec/encoding.h"
#include "io/report.h"
#include "shape/expression.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { LINES_PER_CHECKPOINT = 1 << 14 };

typedef struct reader {
    wick_function *function;
    wk_scanner line; /* what is left of the current one */
    const char *next, *end;
    int64_t line_number;
} reader;

/* Passes over blank lines and comments. */
static bool next_line(reader *r) {
    while (r->next < r->end) {
        const char *newline = memchr(r->next, '\n', (size_t)(r->end - r->next));
        r->line = (wk_scanner){r->next, r->next, newline ? newline : r->end};
        r->next = newline ? newline + 1 : r->end;
        if (++r->line_number % LINES_PER_CHECKPOINT == 0 && !wk_checkpoint(0, 0)) return false;
        if (!wk_at_end(&r->line) && wk_peek(&r->line) != '#') return true;
    }
    return wk_fail(WICK_ERROR_FORMAT, "it is cut short: there is no return");
}

/* Empty at the end of the line. */
static wk_span next_word(reader *r) {
    wk_peek(&r->line);
    const char *start = r->line.at;
    while (r->line.at < r->line.end && !wk_is_space(*r->line.at)) r->line.at++;
    return (wk_span){start, (size_t)(r->line.at - start)};
}

static bool expect(reader *r, const char *keyword) {
    wk_span word = next_word(r);
    return wk_span_is(word, keyword) || wk_fail_expected(keyword, word);
}

static bool expect_end(reader *r) {
    return wk_at_end(&r->line) || wk_fail_expected("the end of the line", next_word(r));
}

static bool read_integer(reader *r, int64_t *integer) {
    return wk_read_element(next_word(r), WICK_INT64, integer);
}

/* Values are set in order, so each has only one possible name. */
static bool read_new_value(reader *r, int64_t offset) {
    return expect(r, wk_phrase_of("%%%" PRId64, r->function->value_count + offset).chars);
}

static bool read_list(reader *r, bool symbolic, const wick_sym **items, int *count) {
    wk_span word = next_word(r);
    wick_value list;
    return wk_read_numbers(word, symbolic, &list) &&
           (list.kind == WICK_VALUE_INTS || list.kind == WICK_VALUE_SYMS ||
            wk_fail_expected("a list", word)) &&
           wk_sym_read_list(&list, items, count);
}

static bool read_symbol(reader *r) {
    wk_span word = next_word(r);
    char name[80] = "";
    memcpy(name, word.data, (size_t)wk_min((int64_t)word.length, sizeof name - 1));
    if (word.length >= sizeof name || wk_sym_is_reserved(name, word.length))
        return wk_fail_expected("a symbol's name", word);
    sym_range range = {1, INT64_MAX};
    return expect(r, "from") && read_integer(r, &range.low) &&
           (wk_at_end(&r->line) || (expect(r, "to") && read_integer(r, &range.high))) &&
           sym_is_valid(wick_sym_int(range.low)) &&
           sym_is_valid(wk_sym_named(name, word.length, &range, NULL));
}

static bool read_guard(reader *r) {
    wk_peek(&r->line);
    wk_span text = {r->line.at, (size_t)(r->line.end - r->line.at)};
    while (text.length > 0 && wk_is_space(text.data[text.length - 1])) text.length--;
    r->line.at = r->line.end;
    wick_value guard;
    if (!wk_read_expression(text, &guard)) return false;
    if (guard.kind == WICK_VALUE_SYMBOOL) return wk_sym_add_guard(wick_value_symbool(guard));
    return (guard.kind == WICK_VALUE_BOOL && guard.as.integer) ||
           wk_fail_expected("a condition that can hold", text);
}

static bool read_input(reader *r) {
    wick_dtype dtype;
    const wick_sym *size;
    int ndim;
    return read_new_value(r, 0) && wk_read_dtype(next_word(r), &dtype) &&
           read_list(r, true, &size, &ndim) && wk_add_input(r->function, dtype, size, ndim);
}

static bool read_match(reader *r) {
    wk_span word = next_word(r);
    wick_value value;
    const wick_sym *size;
    int ndim;
    return wk_read_values(word, &value) &&
           (value.kind == WICK_VALUE_INT || wk_fail_expected("one value", word)) &&
           read_list(r, true, &size, &ndim) &&
           wk_add_match(r->function, value.as.integer, size, ndim);
}

static bool read_layout(reader *r, wk_layout *layout) {
    const wick_sym *items;
    int count;
    if (!read_list(r, false, &items, &count) ||
        !wk_layout_dense(layout, layout->dtype, items, count) || !expect(r, "strides") ||
        !read_list(r, false, &items, &count))
        return false;
    bool valid = count == layout->ndim;
    for (int d = 0; valid && d < count; d++) {
        layout->stride[d] = items[d];
        valid = items[d].word >= 0 && items[d].word <= INT64_MAX / WK_MAX_ITEMSIZE;
    }
    return valid || wk_fail(WICK_ERROR_FORMAT, "the strides do not suit the shape %s",
                            wk_shape_text(layout).chars);
}

static bool read_elements(reader *r, const wk_layout *layout, bool is_number) {
    wick_sym extent = wk_extent(layout);
    if (!sym_is_valid(extent)) return false;
    int64_t count = sym_value(extent);
    if (count > sym_value(wk_numel(layout)))
        return wk_fail(WICK_ERROR_FORMAT, "the strides of a constant leave gaps");
    if (count > r->end - r->line.at)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short of %" PRId64 " elements", count);
    wick_tensor *tensor = wk_tensor_empty(layout->dtype, &count, 1);
    bool ok = tensor != NULL;
    for (int64_t i = 0; ok && i < count; i++) {
        ok = (!wk_at_end(&r->line) || next_line(r)) &&
             wk_read_element(next_word(r), layout->dtype,
                             wk_data(tensor) + i * wk_itemsize(layout->dtype));
    }
    if (ok) {
        wk_layout_copy(&tensor->layout, layout);
        tensor->is_number = is_number;
        ok = wk_add_constant(r->function, tensor);
    }
    wick_release(tensor);
    return ok;
}

static bool read_constant(reader *r) {
    wk_layout layout = {0};
    return read_new_value(r, 0) && wk_read_dtype(next_word(r), &layout.dtype) &&
           read_layout(r, &layout) && read_elements(r, &layout, false);
}

static bool read_number(reader *r) {
    wk_layout layout = {0};
    return read_new_value(r, 0) && wk_read_dtype(next_word(r), &layout.dtype) &&
           (layout.dtype == WICK_BOOL8 || layout.dtype == WICK_INT64 ||
            layout.dtype == WICK_FLOAT64 ||
            wk_fail(WICK_ERROR_FORMAT, "a number is bool, int64 or float64")) &&
           read_elements(r, &layout, true);
}

static const wick_op *read_op(reader *r) {
    wk_span word = next_word(r);
    char name[128] = "";
    memcpy(name, word.data, (size_t)wk_min((int64_t)word.length, sizeof name - 1));
    const wick_op *op = strlen(name) == word.length ? wick_op_find(name) : NULL;
    if (!op) wk_fail_expected("an op that this release has", word);
    return op;
}

/* Into the place of its parameter. */
static bool read_argument(reader *r, const wick_op *op, wick_value *args) {
    wk_span word = next_word(r);
    const char *equals = memchr(word.data, '=', word.length);
    if (!equals) return wk_fail_expected("name=value", word);
    wk_span name = {word.data, (size_t)(equals - word.data)};
    int at = wk_param_named(op, name);
    if (at < 0)
        return wk_fail(WICK_ERROR_FORMAT, "%s has no parameter '%s' in this release",
                       op->schema.name, wk_excerpt_of(name.data, name.length).chars);
    if (args[at].kind != WICK_VALUE_UNSET)
        return wk_fail(WICK_ERROR_FORMAT, "%s is given twice", op->params[at].name);
    return wk_read_argument((wk_span){equals + 1, word.length - name.length - 1}, &op->params[at],
                            &args[at]);
}

static bool read_step(reader *r) {
    int64_t result_count = 0;
    do {
        if (!read_new_value(r, result_count++)) return false;
    } while (wk_peek(&r->line) == '%');
    const wick_op *op = expect(r, "=") ? read_op(r) : NULL;
    if (!op) return false;
    wick_value args[WK_MAX_PARAMS] = {0};
    while (!wk_at_end(&r->line)) {
        if (!read_argument(r, op, args)) return false;
    }
    for (int at = 0; at < op->param_count; at++) {
        if (args[at].kind == WICK_VALUE_UNSET && op->params[at].role != WICK_OPTION)
            return wk_fail(WICK_ERROR_FORMAT, "%s lacks its %s", op->schema.name,
                           op->params[at].name);
    }
    return wk_add_step(r->function, op, args, result_count);
}

static bool read_return(reader *r) {
    wk_span word = next_word(r);
    wick_value values;
    return wk_read_values(word, &values) &&
           (values.kind == WICK_VALUE_INTS || wk_fail_expected("a list of values", word)) &&
           wk_set_outputs(r->function, values);
}

static bool read_statement(reader *r) {
    static const struct {
        const char *keyword;
        bool (*read)(reader *r);
    } forms[] = {{"step", read_step},         {"symbol", read_symbol}, {"guard", read_guard},
                 {"input", read_input},       {"match", read_match},   {"number", read_number},
                 {"constant", read_constant}, {"return", read_return}};
    wk_span word = next_word(r);
    for (size_t i = 0; i < WK_COUNT(forms); i++) {
        if (wk_span_is(word, forms[i].keyword)) return forms[i].read(r) && expect_end(r);
    }
    return wk_fail_expected("a statement", word);
}

static bool read_signature(reader *r) {
    if (r->next == r->end) return wk_fail(WICK_ERROR_FORMAT, "it is empty");
    if (!next_line(r)) return false;
    wk_span first = {r->line.at, (size_t)(r->line.end - r->line.at)};
    if (!wk_accept_word(&r->line, WK_FUNCTION_SIGNATURE))
        return wk_fail_expected("'" WK_FUNCTION_SIGNATURE "', as a .wick file starts", first);
    const char *carriage_return = memchr(first.data, '\r', first.length);
    if (carriage_return && !wk_at_end(&(wk_scanner){first.data, carriage_return, r->line.end}))
        return wk_fail(WICK_ERROR_FORMAT, "its lines end in CR alone; use LF or CRLF");
    int64_t version;
    return read_integer(r, &version) &&
           (version == WK_FUNCTION_FORMAT ||
            wk_fail(WICK_ERROR_FORMAT, "it has format version %" PRId64 "; this release reads %d",
                    version, WK_FUNCTION_FORMAT)) &&
           expect_end(r);
}

static bool read_lines(reader *r) {
    if (!read_signature(r)) return false;
    while (r->function->outputs.kind == WICK_VALUE_UNSET) {
        if (!next_line(r) || !read_statement(r)) return false;
    }
    for (; r->next < r->end; r->next++) {
        r->line_number += r->next[-1] == '\n';
        if (!wk_is_space(*r->next)) return wk_fail(WICK_ERROR_FORMAT, "there is text after return");
    }
    return true;
}

static wick_function *read_text(const char *text, size_t size) {
    reader r = {wk_function_new(), .next = text, .end = text + size};
    if (!r.function) return NULL;
    wick_sym_context *previous = wk_sym_enter(&r.function->context);
    bool done = read_lines(&r);
    wk_sym_enter(previous);
    if (done) return r.function;
    wick_function_release(r.function);
    wk_error_prefix(wk_phrase_of("line %" PRId64, wk_max(r.line_number, 1)).chars);
    return NULL;
}

/* Consumes the source, which is NULL if it could not be opened. */
static wick_function *read_source(wk_source *source, const char *name) {
    wick_function *function =
        source && wk_decode_text(source) ? read_text(source->data, source->size) : NULL;
    if (source && !wk_source_verify(source)) {
        wick_function_release(function);
        function = NULL;
    }
    if (source) wk_source_close(source);
    if (!function && name) wk_error_prefix(name);
    return function;
}

wick_function *wick_function_load_bytes(const void *bytes, size_t count, const char *name) {
    if (count && !wk_present(bytes, "input")) return NULL;
    return read_source(&(wk_source){count ? bytes : "", count, NULL}, name);
}

wick_function *wick_function_load_fd(int fd, const char *name) {
    wk_source source;
    return read_source(wk_source_open(&source, fd, name, &(wick_load_opts){0}) ? &source : NULL,
                       name);
}

wick_function *wick_function_load(const char *path) {
    if (!wk_present(path, "path")) return NULL;
    int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        wk_fail_errno("open");
        return read_source(NULL, path);
    }
    wick_function *function = wick_function_load_fd(fd, path);
    close(fd);
    return function;
}
