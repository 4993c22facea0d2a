#include "io/print/text.h"

#include "base/error.h"
#include "base/options.h"
#include "io/print/cursor.h"
#include "text/number.h"

/* With `before`, unless that is 0. */
static inline void put_next(wk_sink *sink, wk_cursor *from, char before, wick_dtype as,
                            wk_number_style style) {
    const char *element = wk_cursor_next(from, sink);
    char *out = wk_sink_reserve(sink, WK_NUMBER_ROOM + 1);
    if (before) *out++ = before;
    wk_sink_commit(sink, wk_print_element(out, element, as, style));
    sink->done++;
}

/* The part from `dim` inwards. The recursion is as deep as the rank. */
static void put_nested(wk_sink *sink, wk_cursor *from, int dim) {
    const wick_tensor *tensor = from->tensor;
    wk_put_char(sink, '[');
    for (int64_t i = 0; i < wk_size(tensor, dim) && !sink->failed; i++) {
        if (dim == wk_ndim(tensor) - 1) {
            put_next(sink, from, i ? ',' : 0, wk_dtype(tensor), WK_STYLE_JSON);
        } else {
            if (i) wk_put_char(sink, ',');
            put_nested(sink, from, dim + 1);
        }
    }
    wk_put_char(sink, ']');
}

static void put_json(wk_sink *sink, const wick_tensor *tensor, const char *ending) {
    wk_cursor *from = wk_cursors_open(sink, &tensor, 1);
    if (from && wk_ndim(tensor) == 0) put_next(sink, from, 0, wk_dtype(tensor), WK_STYLE_JSON);
    if (from && wk_ndim(tensor) > 0) put_nested(sink, from, 0);
    wk_cursors_close(from, 1);
    wk_put_string(sink, ending);
}

void wk_put_meta(wk_sink *sink, const wick_tensor *tensor) {
    wk_put_format(sink,
                  "{\"dtype\":\"%s\",\"shape\":%s,\"data\":", wick_dtype_name(wk_dtype(tensor)),
                  wk_shape_text(&tensor->layout).chars);
    put_json(sink, tensor, "}\n");
}

static int64_t rows_of(const wick_tensor *t) { return wk_ndim(t) > 0 ? wk_size(t, 0) : 1; }
static int64_t columns_of(const wick_tensor *t) { return wk_ndim(t) > 1 ? wk_size(t, 1) : 1; }

static bool check_table(wick_tensor *const *tensors, int count) {
    for (int i = 0; i < count; i++) {
        if (wk_ndim(tensors[i]) > 2)
            return wk_fail(WICK_ERROR_SHAPE, "TSV holds at most 2 dims, not %s; flatten it first",
                           wk_shape_text(&tensors[i]->layout).chars);
        if (rows_of(tensors[i]) != rows_of(tensors[0]))
            return wk_fail(WICK_ERROR_SHAPE, "TSV needs as many rows in each tensor: %s and %s",
                           wk_shape_text(&tensors[0]->layout).chars,
                           wk_shape_text(&tensors[i]->layout).chars);
    }
    return true;
}

void wk_put_rows(wk_sink *sink, wick_tensor *const *tensors, int count, wk_row_style style) {
    wk_cursor *from = wk_cursors_open(sink, (const wick_tensor *const *)tensors, count);
    for (int64_t row = 0; count > 0 && row < rows_of(tensors[0]) && !sink->failed; row++) {
        char before = 0;
        for (int i = 0; i < count; i++) {
            wick_dtype as = wk_dtype(tensors[i]);
            if (style.digits && as == WICK_BOOL8) as = WICK_UINT8;
            for (int64_t c = 0, width = columns_of(tensors[i]); c < width && !sink->failed; c++) {
                if (style.plus && row == 0 && c == 1) {
                    wk_put_char(sink, before);
                    before = '+';
                }
                put_next(sink, &from[i], before, as, WK_STYLE_EXACT);
                before = style.separator;
            }
        }
        wk_put_char(sink, '\n');
    }
    wk_cursors_close(from, count);
}

static bool write_text(wick_tensor *const *tensors, int count, wick_write_fn *write, void *context,
                       const wick_text_opts *given) {
    if (count > 0 && !wk_present(tensors, "tensors")) return false;
    for (int i = 0; i < count; i++) {
        if (!wk_check_values(tensors[i])) return false;
    }
    wick_text_opts opts;
    if (!wk_read_options(&opts, sizeof opts, given)) return false;
    if (!write) return wk_fail(WICK_ERROR_ARGUMENT, "the write callback is NULL");
    if ((unsigned)opts.form > WICK_TEXT_PREVIEW)
        return wk_fail(WICK_ERROR_ARGUMENT, "%u is not a text form", (unsigned)opts.form);
    int64_t width = 0, height = 0;
    if (!wk_read_int(opts.width, 1, INT64_MAX, &width, "width must be a positive integer") ||
        !wk_read_int(opts.height, 1, INT64_MAX, &height, "height must be a positive integer"))
        return false;
    if (opts.form == WICK_TEXT_TSV && !check_table(tensors, count)) return false;

    wk_sink sink;
    if (!wk_sink_open(&sink, tensors, count, write, context)) return false;
    if (opts.form == WICK_TEXT_TSV) wk_put_rows(&sink, tensors, count, (wk_row_style){'\t'});
    for (int i = 0; i < count; i++) {
        if (opts.form == WICK_TEXT_JSON) put_json(&sink, tensors[i], "\n");
        if (opts.form == WICK_TEXT_META) wk_put_meta(&sink, tensors[i]);
        if (opts.form == WICK_TEXT_PREVIEW) wk_put_preview(&sink, tensors[i], width, height);
    }
    return wk_sink_close(&sink);
}

wick_status wick_to_text(wick_value tensors, wick_write_fn *write, void *context,
                         const wick_text_opts *opts) {
    if (tensors.kind == WICK_VALUE_TENSOR)
        return wk_status(write_text(&tensors.as.tensor, 1, write, context, opts));
    if (tensors.kind == WICK_VALUE_TENSORS && tensors.count >= 0)
        return wk_status(write_text(tensors.as.tensors, tensors.count, write, context, opts));
    return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "expected a tensor or a list of tensors"));
}
