/* CSV, TSV and plain text as an archive of columns. docs/tables.md has the rules. */
#include "io/formats/table/table.h"

#include "base/memory.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* Says what the parser is to do with each column. */
static bool mark_columns(const wk_table *table, wk_choices choices, bool as_keys) {
    const wick_load_opts *opts = table->opts;
    for (int64_t i = 0; i < choices.count; i++) {
        wk_column *column = choices.items[i].column;
        const wk_sampled *sampled = &column->sampled;
        bool is_part = choices.items[i].part, is_listed = !as_keys && !is_part;
        if (is_listed && column->is_listed)
            return wk_fail(WICK_ERROR_ARGUMENT, "--cols names '%s' twice",
                           wk_excerpt_of(column->name.data, column->name.length).chars);
        column->is_listed |= is_listed;
        column->is_key |= as_keys && !is_part;
        column->has_key_parts |= as_keys && is_part;
        column->wanted |= is_listed || is_part;
        column->tries_times |=
            is_part || sampled->times || !(sampled->texts + sampled->wholes + sampled->fractions);
        column->loads_times |= is_listed && !opts->with_text && wk_names_columns(opts);
        column->keeps_times |= (is_part && !as_keys) || (column->loads_times && sampled->times);
        column->date_order = table->date_order;
        /* A key of text is no entry, and needs no note, so its cells need not be tallied. */
        if (as_keys && sampled->texts && !wk_names_columns(opts) && !opts->with_text) {
            column->is_listed = false;
            column->wanted = column->has_key_parts;
        }
    }
    return true;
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
    table->lacks_line_end &= end == dialect->end;
    dialect->end = end;
}

/* A sum or a remark under the data would pass for one more row. */
static bool check_last_row(const wk_table *table) {
    const wk_dialect *dialect = &table->dialect;
    const char *at = dialect->end;
    while (at > table->body && !wk_is_line_end(at[-1])) at--;
    if (!dialect->comment_is_guess || at == table->body) return true;
    wk_cell cell;
    wk_read_cell(dialect, at, &cell);
    wk_span label = cell.text;
    if (label.length && label.data[label.length - 1] == ':') label.length--;
    bool is_total = wk_is_one_of(label, "total|totals|grand total|sum|average|summe|gesamt|");
    const char *blank = is_total ? NULL : memchr(label.data, ' ', label.length);
    if (blank) label.length = (size_t)(blank - label.data);
    /* A lone cell of text, unless it is one word that can be in the first column. */
    wk_row row = wk_survey_row(dialect, at);
    bool is_remark = table->width > 1 && row.width == 1 && row.texts &&
                     !memchr(at, dialect->quote, (size_t)(dialect->end - at)) &&
                     !wk_starts_comment(dialect, at) &&
                     (blank || *at == '`' || !wk_looks_like_text(table->columns));
    if (!is_total && !is_remark) return true;
    wk_phrase problem =
        wk_phrase_of("may be %s; --comment '%s' leaves it out and --comment '' keeps it",
                     is_total ? "a row of totals" : "a remark or a row",
                     wk_excerpt_of(at, (size_t)(label.data + label.length - at)).chars);
    return wk_fail_line(table, at, problem.chars);
}

static bool add_columns(wick_archive *archive, wk_table *table) {
    wk_choices columns = {0}, keys = {0};
    bool ok = wk_choose_columns(archive, table, &columns, &keys) &&
              mark_columns(table, columns, false) && mark_columns(table, keys, true) &&
              check_last_row(table) && wk_parse_body(table) &&
              wk_add_table_keys(archive, table, keys) && wk_add_columns(archive, table, columns);
    free(columns.items);
    free(keys.items);
    bool is_one_word = table->rows == 0 && table->width == 1 && !table->opts->header.kind;
    /* Prose is a column of text too. */
    bool is_table = wk_names_columns(table->opts) || table->width > 1
                        ? archive->entries.count
                        : archive->entries.count && archive->entries.items[0]->tensor;
    if (ok && columns.count && (!is_table || is_one_word))
        return wk_fail(
            WICK_ERROR_FORMAT, "it looks like text with no column of numbers, and starts '%s'",
            wk_excerpt_of(table->dialect.start, (size_t)(table->dialect.end - table->dialect.start))
                .chars);
    if (ok && table->gap)
        wk_warn(table->opts, "line %" PRId64 " %s", wk_line_number(&table->dialect, table->gap),
                table->width == 1 ? "is blank and is left out; write NA for a missing value"
                                  : "has only blank cells, and is read as a row of NaN");
    archive->has_header = table->header;
    return ok;
}

/* Names that nothing under them shows to be names are written as a comment: # "0","1" */
static bool is_bare_header(const wk_source *source) {
    const char *line_end = memchr(source->data, '\n', source->size);
    return source->size > 3 && memcmp(source->data, WK_BARE_HEADER "\"", 3) == 0 &&
           line_end == source->data + source->size - 1;
}

static void free_column(const wk_table *table, wk_column *column) {
    for (const wk_coding *coding = column->codings; coding < column->codings + WK_CODINGS;
         coding++) {
        wk_empty_dictionaries(coding, table->workers);
        wk_block_free(coding->words, (size_t)table->workers * sizeof *coding->words);
        wk_storage_release(coding->codes);
    }
    free((char *)column->name.data);
    wk_storage_release(column->times);
}

static bool list_table(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    if (memchr(source->data, 0, (size_t)wk_min((int64_t)source->size, WK_SAMPLE_BYTES)))
        return wk_fail(WICK_ERROR_FORMAT, "it has zero bytes, as binary data does; if it is UTF-16 "
                                          "text, pass --encoding UTF-16LE or UTF-16BE");
    wk_source text = *source;
    wick_load_opts known = *opts;
    if (is_bare_header(source)) {
        text.data += strlen(WK_BARE_HEADER);
        text.size -= strlen(WK_BARE_HEADER);
        known.header = WICK_BOOL(true);
    }
    wk_table table = {.opts = &known};
    archive->join = wk_join_columns;
    bool ok = wk_find_dialect(&table, &text);
    if (ok) drop_empty_rows(&table);
    ok = ok && wk_find_layout(&table) && wk_name_columns(&table) && add_columns(archive, &table) &&
         (!opts->with_text || wk_keep_cells(archive, &table, &text));
    for (int64_t c = 0; table.columns && c < table.width; c++)
        free_column(&table, &table.columns[c]);
    free(table.columns);
    wk_storage_release(table.storage);
    wk_storage_release(table.starts);
    return ok;
}

/* A table has no signature: it is what text is taken for when nothing else claims it. */
const wk_format wk_csv_format = {"csv", .list = list_table, .write_named = wk_write_csv};
const wk_format wk_tsv_format = {"tsv", .list = list_table, .write_named = wk_write_tsv};
