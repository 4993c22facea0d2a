/* CSV and TSV: a lone tensor as rows, named ones as columns under a header. */
#include "io/table/table.h"

#include "base/memory.h"
#include "io/cursor.h"
#include "io/export.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A vector is a column, and a scalar one cell. */
static int64_t rows_of(const wick_entry *entry) { return entry->ndim > 0 ? entry->shape[0] : 1; }
static int64_t width_of(const wick_entry *entry) { return entry->ndim > 1 ? entry->shape[1] : 1; }

static bool check_shapes(const wk_entries *entries) {
    if (entries->count == 0) return wk_fail(WICK_ERROR_ARGUMENT, "a table needs a tensor");
    const wick_entry *first = &entries->items[0]->about;
    for (int64_t i = 0; i < entries->count; i++) {
        const wick_entry *entry = &entries->items[i]->about;
        if (entry->ndim > 2)
            return wk_fail(WICK_ERROR_SHAPE, "a table holds at most 2 dims, and %s has %d",
                           *entry->label ? entry->label : "the tensor", entry->ndim);
        if (width_of(entry) == 0 || width_of(entry) > WK_MAX_COLUMNS)
            return wk_fail(WICK_ERROR_SHAPE, "a table holds 1 to %d columns, not %" PRId64,
                           WK_MAX_COLUMNS, width_of(entry));
        if (rows_of(entry) != rows_of(first))
            return wk_fail(WICK_ERROR_SHAPE,
                           "a table's columns have one length: %s has %" PRId64
                           " rows and %s %" PRId64,
                           first->label, rows_of(first), entry->label, rows_of(entry));
    }
    return true;
}

/* A label has no control characters. An apostrophe makes a spreadsheet take the rest as text, and
 * quotes keep a name from being read as a number, a comment or several cells. */
static void put_name(wk_sink *sink, const char *label, const char *suffix) {
    static const wk_dialect any = {0};
    wk_content content;
    const char *start = label + strspn(label, " ");
    bool is_formula = *start && strchr("=+-@", *start);
    bool quoted = strpbrk(label, ",;|\" #[{") ||
                  wk_read_content(&any, wk_span_of(label), &content) != WK_TEXT;
    if (quoted) wk_put_char(sink, '"');
    if (is_formula) wk_put_char(sink, '\'');
    for (const char *at = label; *at; at++) {
        if (*at == '"') wk_put_char(sink, '"');
        wk_put_char(sink, *at);
    }
    wk_put_string(sink, suffix);
    if (quoted) wk_put_char(sink, '"');
}

static void put_header(wk_sink *sink, const wk_entries *entries, char separator) {
    for (int64_t i = 0; i < entries->count; i++) {
        const wick_entry *entry = &entries->items[i]->about;
        for (int64_t c = 0; c < width_of(entry); c++) {
            char suffix[24] = "";
            if (entry->ndim == 2) (void)snprintf(suffix, sizeof suffix, ".%" PRId64, c);
            if (i || c) wk_put_char(sink, separator);
            put_name(sink, entry->label, suffix);
        }
    }
    wk_put_char(sink, '\n');
}

/* Each cell is followed by the separator, and the last by `ending`. */
static void put_cells(wk_sink *sink, wk_cursor *from, char separator, char ending) {
    const wick_tensor *tensor = from->tensor;
    int64_t width = wk_ndim(tensor) > 1 ? wk_size(tensor, 1) : 1;
    for (int64_t c = 0; c < width; c++) {
        const char *element = wk_cursor_next(from, sink);
        char *out = wk_sink_reserve(sink, WK_NUMBER_ROOM + 1);
        if (wk_dtype(tensor) == WICK_BOOL8)
            *out++ = *element ? '1' : '0';
        else
            out = wk_print_element(out, element, wk_dtype(tensor), WK_STYLE_EXACT);
        *out++ = (char)(c + 1 < width ? separator : ending);
        wk_sink_commit(sink, out);
    }
    sink->done += width;
}

static bool write_table(const wk_export *export, char separator, wick_write_fn *write,
                        void *context) {
    const wk_entries *entries = &export->archive->entries;
    if (!check_shapes(entries)) return false;
    int count = (int)entries->count;
    wick_tensor **tensors = wk_calloc((size_t)count, sizeof(wick_tensor *));
    bool ok = tensors != NULL;
    for (int i = 0; ok && i < count; i++) ok = (tensors[i] = wk_export_entry(export, i)) != NULL;
    wk_sink sink;
    if (ok && (ok = wk_sink_open(&sink, tensors, count, write, context))) {
        const wick_entry *first = &entries->items[0]->about;
        if (count > 1 || *first->name) put_header(&sink, entries, separator);
        wk_cursor *from = wk_cursors_open(&sink, (const wick_tensor *const *)tensors, count);
        for (int64_t row = 0; row < rows_of(first) && !sink.failed; row++) {
            for (int i = 0; i < count; i++)
                put_cells(&sink, &from[i], separator, (char)(i + 1 < count ? separator : '\n'));
        }
        wk_cursors_close(from, count);
        ok = wk_sink_close(&sink);
    }
    for (int i = 0; tensors && i < count; i++) wick_release(tensors[i]);
    free((void *)tensors);
    return ok;
}

bool wk_write_csv(const wk_export *export, wick_write_fn *write, void *context) {
    return write_table(export, ',', write, context);
}

bool wk_write_tsv(const wk_export *export, wick_write_fn *write, void *context) {
    return write_table(export, '\t', write, context);
}
