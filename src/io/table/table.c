/* CSV, TSV and plain text as an archive of columns. docs/tables.md has the rules. */
#include "io/table/table.h"

#include "base/memory.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct phrase {
    char chars[192];
} phrase;

static wk_excerpt label_of(const wk_column *column) {
    return wk_excerpt_of(column->name.data, column->name.length);
}

static wk_span cell_at(const wk_table *table, const char *at) {
    wk_cell cell;
    wk_read_cell(&table->dialect, at, &cell);
    return cell.text;
}

static phrase place_of(const wk_table *table, const wk_column *column, const char *at) {
    wk_span text = cell_at(table, at);
    phrase place;
    (void)snprintf(place.chars, sizeof place.chars, "line %" PRId64 ", column '%s': '%s'",
                   wk_line_number(&table->dialect, at), label_of(column).chars,
                   wk_excerpt_of(text.data, text.length).chars);
    return place;
}

static bool fail_cell(const wk_table *table, const wk_column *column, const char *at,
                      const char *problem) {
    return wk_fail(WICK_ERROR_FORMAT, "%s %s", place_of(table, column, at).chars, problem);
}

static bool fail_bad_cell(const wk_table *table, const wk_column *column, const char *at) {
    wk_content content;
    const char *first_row = wk_find_row(&table->dialect, table->body);
    switch (wk_read_content(&table->dialect, cell_at(table, at), &content)) {
    case WK_AMBIGUOUS:
        return fail_cell(
            table, column, at,
            "may have decimals or thousands; say which with --decimal . or --decimal ,");
    case WK_DECORATED:
        return fail_cell(table, column, at,
                         "is not a plain number; name the decimal mark with --decimal, or choose "
                         "other columns with --cols");
    case WK_TEXT:
        return fail_cell(table, column, at,
                         at < wk_next_line(&table->dialect, first_row)
                             ? "is not a number; pass over titles and units with --skip, or choose "
                               "other columns with --cols"
                             : "is not a number; choose other columns with --cols, or leave out "
                               "lines with --comment");
    default: return fail_cell(table, column, at, "does not fit the dtype; try --dtype float64");
    }
}

/* A few words among numbers are mistakes. Many, as in a column of ticket codes, make it text. */
static bool is_text(const wk_table *table, const wk_column *column) {
    enum { MANY = 10 };
    int64_t texts = column->tally.texts;
    int64_t numbers = table->rows - texts - column->tally.missing;
    return texts > numbers || (texts >= MANY && texts * MANY >= numbers);
}

static bool add_column(wick_archive *archive, const wk_table *table, const wk_column *column) {
    const char *const *first = column->tally.first;
    const char *bad = first[WK_FOUND_TEXT] ? first[WK_FOUND_TEXT] : first[WK_FOUND_UNREADABLE];
    bool is_asked_for = table->opts->name || table->opts->columns;
    if (!is_asked_for && table->has_row_names && column == table->columns)
        return wk_archive_skip(archive, column->name, "row names");
    if (!is_asked_for && is_text(table, column))
        return wk_archive_skip(archive, column->name, "text");
    if (bad && is_text(table, column))
        return fail_cell(table, column, bad, "is text, as most of the column is");
    if (bad) return fail_bad_cell(table, column, bad);
    if (!column->data) return wk_fail(WICK_ERROR_IO, "file changed while it was read");
    if (first[WK_FOUND_HUGE] && column->dtype == WICK_INT64)
        return fail_cell(table, column, first[WK_FOUND_HUGE],
                         "does not fit int64; --dtype float64 rounds it");
    wk_layout layout;
    if (!wk_layout_of_numbers(&layout, column->dtype, &table->rows, 1)) return false;
    layout.offset = sym_of((column->data - table->storage->data) / wk_itemsize(column->dtype));
    return wk_archive_add_tensor(archive, column->name, wk_tensor_view(table->storage, &layout));
}

static wk_column *find_column(const wk_table *table, wk_span name) {
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        if (column->name.length == name.length &&
            memcmp(column->name.data, name.data, name.length) == 0)
            return column;
    }
    return NULL;
}

static bool fail_no_column(const wk_table *table, wk_span name) {
    enum { SHOWN = 8 };
    char names[SHOWN * (sizeof(wk_excerpt) + 2)];
    int used = 0;
    for (int64_t c = 0; c < wk_min(table->width, SHOWN); c++)
        used += snprintf(names + used, sizeof names - (size_t)used, "%s%s", c ? ", " : "",
                         label_of(&table->columns[c]).chars);
    return wk_fail(WICK_ERROR_ARGUMENT, "no column is named '%s'; it has %s%s",
                   wk_excerpt_of(name.data, name.length).chars, names,
                   table->width > SHOWN ? ", ..." : "");
}

/* Marks the wanted columns and lists them in order. Gives their count, or 0 on failure. */
static int64_t choose_columns(wk_table *table, int64_t *order) {
    const wick_load_opts *opts = table->opts;
    const char *at = opts->name ? opts->name : opts->columns;
    int64_t count = 0;
    for (; !at && count < table->width; count++) {
        table->columns[count].wanted = true;
        order[count] = count;
    }
    while (at) {
        wk_span name = wk_span_of(at);
        if (!opts->name && !find_column(table, name)) name.length = strcspn(at, ",");
        wk_column *column = find_column(table, name);
        if (!column) return fail_no_column(table, name);
        if (column->wanted)
            return wk_fail(WICK_ERROR_ARGUMENT, "--cols names '%s' twice", label_of(column).chars);
        column->wanted = true;
        order[count++] = column - table->columns;
        at = at[name.length] ? at + name.length + 1 : NULL;
    }
    return count;
}

/* Spreadsheets save rows of bare separators under a table. */
static void drop_empty_rows(wk_table *table) {
    wk_dialect *dialect = &table->dialect;
    const char *end = dialect->end;
    for (const char *at = end; at > table->body; at--) {
        if (wk_is_line_end(at[-1]))
            end = at - 1;
        else if (at[-1] != dialect->separator)
            break;
    }
    if (end < dialect->end)
        wk_warn(table->opts,
                "the rows after line %" PRId64 " have only blank cells, and are left out",
                wk_line_number(dialect, end));
    dialect->end = end;
}

/* A sum under the data would pass for one more row. */
static bool check_last_row(const wk_table *table) {
    const wk_dialect *dialect = &table->dialect;
    const char *at = dialect->end;
    while (at > table->body && !wk_is_line_end(at[-1])) at--;
    wk_span label = cell_at(table, at);
    if (label.length && label.data[label.length - 1] == ':') label.length--;
    if (!dialect->comment_is_guess || at == table->body ||
        !wk_is_one_of(label, "total|totals|grand total|sum|average|summe|gesamt|"))
        return true;
    return wk_fail(WICK_ERROR_FORMAT,
                   "%s may start a row of totals; --comment '%.*s' leaves it out and --comment '' "
                   "keeps it",
                   place_of(table, table->columns, at).chars, (int)(label.data + label.length - at),
                   at);
}

static void warn_of_losses(const wick_archive *archive, const wk_table *table) {
    if (table->gap)
        wk_warn(table->opts, "line %" PRId64 " %s", wk_line_number(&table->dialect, table->gap),
                table->width == 1 ? "is blank and is left out; write NA for a missing value"
                                  : "has only blank cells, and is read as a row of NaN");
    bool has_floats = false;
    for (int64_t i = 0; i < archive->entries.count; i++)
        has_floats |= archive->entries.items[i]->about.dtype == WICK_FLOAT64;
    if (!has_floats || table->opts->dtype != WICK_NO_DTYPE) return;
    for (const wk_column *column = table->columns; column < table->columns + table->width;
         column++) {
        const char *at = column->tally.first[WK_FOUND_LONG];
        if (!at || column->tally.texts) continue;
        wk_warn(table->opts, "%s may be rounded %s", place_of(table, column, at).chars,
                column->dtype == WICK_INT64 ? "beside floats; the column alone is int64"
                                            : "to float64, as its column is not all integers");
        return;
    }
}

static bool add_columns(wick_archive *archive, wk_table *table) {
    int64_t *order = wk_calloc((size_t)table->width, sizeof *order);
    int64_t count = order ? choose_columns(table, order) : 0;
    bool ok = count > 0 && check_last_row(table) && wk_parse_body(table);
    for (int64_t i = 0; ok && i < count; i++)
        ok = add_column(archive, table, &table->columns[order[i]]);
    free(order);
    if (ok && (archive->entries.count == 0 || (table->rows == 0 && table->width == 1)))
        return wk_fail(
            WICK_ERROR_FORMAT, "it looks like text with no column of numbers, and starts '%s'",
            wk_excerpt_of(table->dialect.start, (size_t)(table->dialect.end - table->dialect.start))
                .chars);
    if (ok) warn_of_losses(archive, table);
    return ok;
}

static bool list_table(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    if (memchr(source->data, 0, (size_t)wk_min((int64_t)source->size, WK_SAMPLE_BYTES)))
        return wk_fail(WICK_ERROR_FORMAT, "it has zero bytes, as binary data does; if it is UTF-16 "
                                          "text, pass --encoding UTF-16LE or UTF-16BE");
    wk_table table = {.opts = opts};
    archive->join = wk_join_columns;
    bool ok = wk_find_dialect(&table, source);
    if (ok) drop_empty_rows(&table);
    ok = ok && wk_find_header(&table) && wk_name_columns(&table) && add_columns(archive, &table);
    for (int64_t c = 0; table.columns && c < table.width; c++)
        free((char *)table.columns[c].name.data);
    free(table.columns);
    wk_storage_release(table.storage);
    return ok;
}

/* A table has no signature: it is what text is taken for when nothing else claims it. */
static bool has_signature(const wk_source *source) {
    (void)source;
    return false;
}

const wk_format wk_csv_format = {"csv", has_signature, list_table, .write_named = wk_write_csv};
const wk_format wk_tsv_format = {"tsv", has_signature, list_table, .write_named = wk_write_tsv};
