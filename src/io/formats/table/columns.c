/* The type of each column, from the tally of its cells, and the entry that it becomes. */
#include "io/formats/table/table.h"

#include "io/report.h"
#include "io/times.h"
#include "plan/copy.h"

#include <inttypes.h>

typedef enum column_type {
    NUMBERS,
    TRUTHS,
    TIMES,
    TEXT,
    MIXED, /* text too, but so like numbers that it is an error wherever they are all wanted */
} column_type;

/* The first cell that keeps a column from being numbers, and why. */
typedef struct obstacle {
    const char *at; /* NULL if there is none */
    const char *problem;
    bool is_doubt; /* about how the whole file is to be read */
} obstacle;

static wk_span cell_at(const wk_table *table, const char *at) {
    wk_cell cell;
    wk_read_cell(&table->dialect, at, &cell);
    return cell.text;
}

/* Finding the line takes a pass over the text. */
static wk_phrase describe(const wk_table *table, const wk_column *column, obstacle found,
                          bool with_line) {
    wk_phrase line = {""};
    if (with_line)
        line = wk_phrase_of("line %" PRId64 ", ", wk_line_number(&table->dialect, found.at));
    wk_span text = cell_at(table, found.at);
    return wk_phrase_of("%scolumn '%s': '%s' %s", line.chars, wk_quote(column->name).chars,
                        wk_excerpt_of(text.data, text.length).chars, found.problem);
}

static int64_t count_numbers(const wk_table *table, const wk_tally *tally) {
    return table->rows - tally->texts - tally->truths - tally->missing;
}

static obstacle find_obstacle(const wk_table *table, const wk_column *column) {
    const wk_dialect *dialect = &table->dialect;
    const wk_tally *tally = &column->tally;
    const char *const *first = tally->first;
    int64_t numbers = count_numbers(table, tally);
    const char *at = first[tally->texts ? WK_FOUND_TEXT : WK_FOUND_TRUTH];
    if (tally->texts || (tally->truths && numbers))
        return (obstacle){at, at < wk_next_line(dialect, wk_find_row(dialect, table->body))
                                  ? "is not a number; see --skip, --na and --cols"
                                  : "is not a number; see --na, --comment and --cols"};
    if ((at = first[WK_FOUND_UNREADABLE])) {
        wk_content content;
        switch (wk_read_content(dialect, cell_at(table, at), &content)) {
        case WK_AMBIGUOUS:
            return (obstacle){
                at, "may have decimals or thousands; say which with --decimal . or --decimal ,",
                true};
        case WK_MISMARKED: return (obstacle){at, "is not a number; see --decimal and --cols"};
        default: return (obstacle){at, "does not fit the dtype; try --dtype float64"};
        }
    }
    if (tally->with_unit && (tally->with_unit < numbers || (tally->units & (tally->units - 1))))
        return (obstacle){first[WK_FOUND_UNIT], "has a unit that other cells lack; see --cols"};
    at = column->dtype == WICK_INT64 ? first[WK_FOUND_HUGE] : NULL;
    return (obstacle){at, "does not fit int64; --dtype float64 rounds it"};
}

/* The first cell that keeps a column from being times. */
static obstacle find_time_obstacle(const wk_column *column) {
    const char *const *first = column->tally.first;
    const char *day = first[WK_FOUND_DAY_FIRST], *month = first[WK_FOUND_MONTH_FIRST];
    if (first[WK_FOUND_NO_TIME])
        return (obstacle){first[WK_FOUND_NO_TIME],
                          column->date_order == WK_EITHER_ORDER
                              ? "is not a time such as 2024-03-04T05:06; see --na"
                              : "is not a time in the column's order; see --dates and --na"};
    if (day && month)
        return (obstacle){day > month ? day : month,
                          "has its day and month in another order than an earlier date"};
    return (obstacle){day || month ? NULL : first[WK_FOUND_EITHER_ORDER],
                      "may have its day or its month first; say which with --dates dmy or mdy"};
}

/* A few words among numbers may be mistakes. Many, as in a column of ticket codes, are not. */
static column_type type_of(const wk_table *table, const wk_column *column, obstacle found) {
    enum { MANY = 10 };
    const wk_tally *tally = &column->tally;
    if (!found.at) return tally->truths ? TRUTHS : NUMBERS;
    int64_t words = tally->texts + tally->truths, numbers = count_numbers(table, tally);
    if (!tally->texts) return MIXED;
    if (column->tries_times && !numbers && !find_time_obstacle(column).at) return TIMES;
    return words > numbers || (words >= MANY && words * MANY >= numbers) ? TEXT : MIXED;
}

/* Whether a column of text has so many numbers that a gate cannot vouch for the table without it.
 */
static bool holds_numbers(const wk_table *table, const wk_column *column) {
    const wk_tally *tally = &column->tally;
    int64_t numbers = count_numbers(table, tally) + tally->truths + tally->nans;
    return numbers && (4 * numbers + tally->missing >= tally->texts || !column->sampled.texts);
}

static bool skip_numbers(wick_archive *archive, const wk_table *table, const wk_column *column,
                         const char *kind) {
    enum { WITH_LINES = 8 };
    wk_phrase told =
        describe(table, column, find_obstacle(table, column), archive->skipped.count < WITH_LINES);
    return wk_archive_skip_tensor(archive, column->name,
                                  wk_phrase_of("%s%s", kind, told.chars).chars);
}

wick_tensor *wk_rows_of(const wk_table *table, wk_storage *storage, const char *data,
                        wick_dtype dtype) {
    wk_layout layout;
    if (!wk_layout_of_numbers(&layout, dtype, &table->rows, 1)) return NULL;
    layout.offset = sym_of((data - storage->data) / wk_itemsize(dtype));
    return wk_tensor_view(storage, &layout);
}

/* Truth values are bool, unless one is missing or a dtype was asked for. */
static wick_tensor *tensor_of(const wk_table *table, const wk_column *column, column_type type) {
    if (!column->data) return wk_fail_null(WICK_ERROR_IO, "file changed while it was read");
    wick_tensor *view = wk_rows_of(table, table->storage, column->data, column->dtype);
    if (!view || type != TRUTHS || column->dtype != WICK_INT64) return view;
    wick_tensor *truths = wk_dense_copy(view, WICK_BOOL8);
    wick_release(view);
    return truths;
}

static bool fail_column(const wk_table *table, const wk_column *column, obstacle found) {
    if (type_of(table, column, found) == TEXT) {
        found.problem = "is text, as most of the column is";
        if (column->sampled.times > column->sampled.texts / 2 && find_time_obstacle(column).at)
            found = find_time_obstacle(column);
    }
    return wk_fail(WICK_ERROR_FORMAT, "%s", describe(table, column, found, true).chars);
}

static bool check_times(const wk_table *table, const wk_column *column) {
    obstacle found = find_time_obstacle(column);
    return !found.at ||
           wk_fail(WICK_ERROR_FORMAT, "%s", describe(table, column, found, true).chars);
}

static wick_tensor *times_of(const wk_table *table, wk_choice choice) {
    const wk_column *column = choice.column;
    if (!check_times(table, column)) return NULL;
    if (!column->times) return wk_fail_null(WICK_ERROR_IO, "file changed while it was read");
    wick_tensor *times =
        wk_tensor_of_times((const wk_time *)column->times->data, &table->rows, 1, choice.part);
    wick_dtype dtype = table->opts->dtype;
    if (!times) wk_blame(choice.name);
    if (!times || dtype == WICK_NO_DTYPE || dtype == wk_dtype(times)) return times;
    wick_tensor *cast =
        dtype == WICK_FLOAT32 || dtype == WICK_FLOAT64
            ? wk_dense_copy(times, dtype)
            : wk_fail_null(WICK_ERROR_DTYPE, "'%s' loads as %s, or with --dtype float32 or float64",
                           wk_quote(choice.name).chars, wick_dtype_name(wk_dtype(times)));
    wick_release(times);
    return cast;
}

bool wk_add_table_keys(wick_archive *archive, const wk_table *table, wk_choices keys) {
    for (int64_t i = 0; i < keys.count; i++) {
        wk_choice key = keys.items[i];
        if ((key.part && !check_times(table, key.column)) ||
            !wk_add_column_as_keys(archive, table, key))
            return false;
    }
    return true;
}

static bool add_as_text(wick_archive *archive, const wk_table *table, const wk_column *column,
                        obstacle found) {
    enum { WITH_LINES = 64 };
    column_type type = type_of(table, column, found);
    if (type == MIXED || (type == TEXT && holds_numbers(table, column)))
        wk_warn(table->opts, "%s",
                describe(table, column, found, archive->entries.count < WITH_LINES).chars);
    return wk_archive_add_text(archive, column->name, type == TIMES ? "time" : "text", table->rows,
                               type == TIMES ? 8 * table->rows : column->tally.text_bytes);
}

static void warn_of_rounding(const wick_archive *archive, const wk_table *table) {
    bool has_floats = false;
    for (int64_t i = 0; i < archive->entries.count; i++)
        has_floats |= archive->entries.items[i]->about.dtype == WICK_FLOAT64;
    if (!has_floats || table->opts->dtype != WICK_NO_DTYPE || table->opts->with_text) return;
    for (const wk_column *column = table->columns; column < table->columns + table->width;
         column++) {
        obstacle found = {column->tally.first[WK_FOUND_LONG],
                          column->dtype == WICK_INT64
                              ? "may be rounded beside floats; the column alone is int64"
                              : "may be rounded to float64, as its column is not all integers"};
        if (!found.at || wk_archive_lookup(archive, column->name) < 0) continue;
        wk_warn(table->opts, "%s", describe(table, column, found, true).chars);
        return;
    }
}

bool wk_add_columns(wick_archive *archive, const wk_table *table, wk_choices columns) {
    const wick_load_opts *opts = table->opts;
    bool is_asked_for = wk_names_columns(opts), ok = true;
    const wk_column *first_mixed = NULL;
    int64_t count = columns.count;
    int64_t first = table->has_row_names && count && !is_asked_for && !opts->with_text;
    for (int64_t i = first; ok && i < count; i++) {
        wk_choice choice = columns.items[i];
        const wk_column *column = choice.column;
        if (!choice.part && !column->is_listed) continue;
        obstacle found = find_obstacle(table, column);
        column_type type = type_of(table, column, found);
        if (choice.part || (type == TIMES && is_asked_for && !opts->with_text)) {
            ok = wk_archive_add_tensor(archive, choice.name, times_of(table, choice));
            if (ok && !choice.part) archive->entries.items[i]->about.stored_as = "time";
            if (ok) archive->entries.items[i]->column = -1;
            continue;
        }
        if (found.at && ((is_asked_for && !opts->with_text) || found.is_doubt))
            return fail_column(table, column, found);
        if (!found.at)
            ok = wk_archive_add_tensor(archive, column->name, tensor_of(table, column, type));
        if (opts->with_text) {
            ok = ok && (!found.at || add_as_text(archive, table, column, found));
            if (ok) archive->entries.items[i]->column = column - table->columns;
            continue;
        }
        if (type != MIXED) continue;
        if (!first_mixed) first_mixed = column;
        ok = skip_numbers(archive, table, column, WK_MIXED_TEXT);
    }
    if (ok && first_mixed && archive->entries.count == 0)
        return fail_column(table, first_mixed, find_obstacle(table, first_mixed));
    /* These come last, since a note shows only the first few. */
    if (ok && first) ok = wk_archive_skip(archive, table->columns->name, "row names");
    for (int64_t i = first; ok && !is_asked_for && !opts->with_text && i < count; i++) {
        const wk_column *column = columns.items[i].column;
        column_type type = type_of(table, column, find_obstacle(table, column));
        if (!column->is_listed || column->is_key) continue;
        if (type == TIMES) ok = wk_archive_skip(archive, column->name, "time");
        if (type == TEXT)
            ok = holds_numbers(table, column)
                     ? skip_numbers(archive, table, column, "text and numbers: ")
                     : wk_archive_skip(archive, column->name, "text");
    }
    if (ok) warn_of_rounding(archive, table);
    return ok;
}
