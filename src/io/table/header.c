/* Where the titles end, how wide the table is, and whether its first row holds names. */
#include "io/table/table.h"

#include "base/memory.h"
#include "io/report.h"

#include <inttypes.h>

#define HEADER_FLAGS "say which with --header or --no-header, or pass over lines with --skip"

typedef struct sample {
    const char *start[WK_SAMPLE_ROWS];
    wk_row row[WK_SAMPLE_ROWS];
    int count;
} sample;

static void take_sample(const wk_table *table, sample *rows) {
    const wk_dialect *dialect = &table->dialect;
    const char *first = wk_find_row(dialect, table->body);
    rows->count = 0;
    for (const char *at = first; at < dialect->end && wk_is_in_sample(rows->count, first, at);) {
        rows->start[rows->count] = at;
        rows->row[rows->count] = wk_survey_row(dialect, at);
        at = wk_find_row(dialect, rows->row[rows->count++].next);
    }
}

/* The commonest width of the rows that have numbers, less the columns at the end that are blank
 * in all of them. */
static int64_t usual_width(const sample *rows) {
    int best = 0, most = 0;
    for (int i = 0; i < rows->count; i++) {
        int alike = 0;
        for (int j = i; j < rows->count; j++)
            alike += rows->row[j].numbers && rows->row[j].width == rows->row[i].width;
        if (!rows->row[i].numbers || alike <= most) continue;
        best = i;
        most = alike;
    }
    int64_t filled = 1;
    for (int i = 0; i < rows->count; i++) {
        if (rows->row[i].width == rows->row[best].width)
            filled = wk_max(filled, rows->row[i].filled);
    }
    return filled;
}

static bool fits(const wk_row *row, int64_t width) {
    return row->width >= width && row->filled <= width;
}

static bool is_names(const wk_row *row) { return row->texts && !row->numbers; }

/* The row that is the header if there is one. What comes before it is titles. A row with numbers
 * is only a title if it has words too, and names follow. */
static int first_table_row(const wk_table *table, const sample *rows) {
    int64_t width = table->width;
    int first_with_numbers = -1;
    for (int i = 0; i < rows->count; i++) {
        const wk_row *row = &rows->row[i];
        const wk_row *next = i + 1 < rows->count ? row + 1 : NULL;
        if (!row->filled && next && (i > 0 || !next->numbers)) continue;
        bool is_padded_title = row->filled == 1 && width > 1 && row->texts;
        if (is_names(row) && fits(row, width) && !is_padded_title) return i;
        bool is_data = !row->texts || (fits(row, width) && !is_padded_title) || !next;
        /* Names that do not fit the rows under them are reported, not dropped. */
        bool is_misfit = is_names(row) && next && next->numbers && fits(next, width) &&
                         (row->filled == width - 1 ||
                          (row->filled > 1 && table->dialect.separator != WK_BLANKS));
        if (is_data || is_misfit) return first_with_numbers < 0 ? i : first_with_numbers;
        if (row->numbers && first_with_numbers < 0 && width > 1) first_with_numbers = i;
    }
    return 0;
}

static void sample_columns(wk_table *table, const char *at) {
    wk_cell cell = {0};
    for (int64_t c = 0; c < table->width && !cell.is_last; c++) {
        at = wk_read_cell(&table->dialect, at, &cell);
        wk_column *column = &table->columns[c];
        wk_content content;
        wk_content_kind kind = wk_read_content(&table->dialect, cell.text, &content);
        bool is_number = kind != WK_TEXT && cell.text.length;
        column->sampled_texts += kind == WK_TEXT;
        column->sampled_numbers += is_number;
        column->sampled_quotes += is_number && cell.quoted;
        column->sampled_float |= kind == WK_MISSING || kind == WK_INFINITE ||
                                 (kind == WK_NUMBER && !content.number.is_integer);
    }
}

/* The first row, as it compares with the columns under it. */
typedef struct top_row {
    int64_t names, numbers; /* over columns that are not text */
    int64_t in_sequence;    /* of those numbers, how many count up from the first */
    int64_t first_number;
    bool over_floats, starts_blank;
} top_row;

static top_row compare_top_row(const wk_table *table, const char *at) {
    top_row top = {0};
    wk_cell cell = {0};
    for (int64_t c = 0; c < table->width && !cell.is_last; c++) {
        at = wk_read_cell(&table->dialect, at, &cell);
        const wk_column *column = &table->columns[c];
        if (c == 0) top.starts_blank = cell.text.length == 0;
        if (column->sampled_texts > column->sampled_numbers || !cell.text.length) continue;
        wk_content content;
        wk_content_kind kind = wk_read_content(&table->dialect, cell.text, &content);
        bool only_it_is_quoted = cell.quoted && column->sampled_numbers &&
                                 !column->sampled_quotes &&
                                 !memchr(cell.text.data, ',', cell.text.length);
        if (kind == WK_TEXT || only_it_is_quoted) {
            top.names++;
        } else if (kind != WK_MISSING) {
            bool is_count = kind == WK_NUMBER && content.number.is_integer &&
                            cell.text.length < 8 && !content.number.negative;
            int64_t value = is_count ? (int64_t)content.number.digits : -1;
            if (top.numbers == 0) top.first_number = value;
            top.in_sequence += is_count && value == top.first_number + top.numbers;
            top.over_floats |= column->sampled_float;
            top.numbers++;
        }
    }
    return top;
}

static bool fail_row(const wk_table *table, const char *at, const char *problem) {
    const char *end = wk_next_line(&table->dialect, at);
    while (end > at && wk_is_line_end(end[-1])) end--;
    return wk_fail(WICK_ERROR_FORMAT, "line %" PRId64 ": '%s' %s",
                   wk_line_number(&table->dialect, at), wk_excerpt_of(at, (size_t)(end - at)).chars,
                   problem);
}

static bool guess_header(const wk_table *table, const char *at, const wk_row *row, bool *header) {
    enum { FIRST_YEAR = 1800, LAST_YEAR = 2200 };
    top_row top = compare_top_row(table, at);
    bool counts = top.numbers && top.in_sequence == top.numbers;
    bool counts_from_zero = counts && top.first_number == 0;
    /* pandas, for a frame with no names, writes ,0,1,2 or without its index 0,1,2. */
    bool is_frame = counts_from_zero && top.starts_blank && top.numbers == table->width - 1;
    bool may_be_frame = counts_from_zero && top.numbers == table->width && top.over_floats;
    bool may_be_years = counts && top.first_number >= FIRST_YEAR && top.first_number <= LAST_YEAR &&
                        (row->texts || top.starts_blank);
    *header = is_frame || top.names || is_names(row);
    if (is_frame || is_names(row)) return true;
    if ((top.names && top.numbers) || (top.numbers > 1 && (may_be_frame || may_be_years)))
        return fail_row(table, at, "may be names or data; " HEADER_FLAGS);
    if (counts_from_zero && top.numbers == table->width && top.numbers > 2)
        wk_warn(table->opts, "the first row, 0 to %" PRId64 ", is read as data; " HEADER_FLAGS,
                top.numbers - 1);
    return true;
}

/* np.savetxt writes its header as a comment. */
static const char *commented_header(const wk_table *table, const char *at, const char *first_row) {
    const wk_dialect *dialect = &table->dialect;
    const char *last = NULL;
    for (; at < first_row; at = wk_next_line(dialect, at)) last = at;
    if (!last || wk_line_kind_at(dialect, last) != WK_LINE_COMMENT) return NULL;
    while (*last != *dialect->comment.data) last++;
    const char *names = last + dialect->comment.length;
    if (names >= first_row) return NULL;
    if (*names == dialect->separator && *names != WK_BLANKS) names = last; /* a column named # */
    wk_row row = wk_survey_row(dialect, names);
    return is_names(&row) && row.filled == table->width && row.next == first_row ? names : NULL;
}

/* A header that is one short is R's, if the first column looks like names. A lone word over
 * numbers is a title, unless it heads one column with decimal commas. */
static bool settle_short_header(wk_table *table, const wk_row *row) {
    const wk_column *first = table->columns;
    table->has_row_names = first->sampled_quotes == first->sampled_numbers;
    if (table->has_row_names || row->width == table->width) {
        table->has_row_names &= row->width < table->width;
        return true;
    }
    const char *header = table->header;
    table->header = NULL;
    if (row->filled > 1)
        return fail_row(table, header, "has one name too few; pass over it with --skip");
    return table->dialect.separator != ',' || first->sampled_float || first[1].sampled_float ||
           fail_row(table, header,
                    "may head one column with decimal commas or be a title over two; "
                    "say which with --decimal , or --skip");
}

static bool settle_header(wk_table *table, const char *at, const wk_row *row) {
    const wick_value *given = &table->opts->header;
    if (given->kind != WICK_VALUE_UNSET && given->kind != WICK_VALUE_BOOL)
        return wk_fail(WICK_ERROR_ARGUMENT, "header must be true or false");
    bool is_given = given->kind == WICK_VALUE_BOOL;
    bool header = is_given && given->as.integer;
    if (!is_given && !guess_header(table, at, row, &header)) return false;
    if (!header) {
        if (!is_given) table->header = commented_header(table, table->body, at);
        table->body = at;
        return true;
    }
    const char *commented =
        is_given && !row->texts ? commented_header(table, table->body, at) : NULL;
    table->header = commented ? commented : at;
    table->body = commented ? at : row->next;
    if (commented || fits(row, table->width)) return true;
    if (row->filled == table->width - 1) return settle_short_header(table, row);
    return fail_row(table, at,
                    "does not have a name for each column; pass over it with --skip, "
                    "or name the separator with --sep");
}

/* Rows such as 1,234 or 1 000,5 with no header: two columns, or one with thousands or decimals. */
static bool may_be_one_column(const wk_table *table, const sample *rows) {
    if (table->header || table->opts->separator || table->dialect.separator != ',') return false;
    wk_dialect unsplit = table->dialect;
    unsplit.separator = WK_ONE_COLUMN;
    unsplit.decimal = 0;
    bool all_ambiguous = true, any_grouped = false;
    for (int i = 0; i < rows->count; i++) {
        wk_cell cell;
        wk_content content;
        wk_read_cell(&unsplit, rows->start[i], &cell);
        wk_content_kind kind = wk_read_content(&unsplit, cell.text, &content);
        if (kind != WK_AMBIGUOUS && kind != WK_NUMBER) return false;
        all_ambiguous &= kind == WK_AMBIGUOUS;
        for (size_t at = 0; at < cell.text.length; at++)
            any_grouped |= !strchr("0123456789,.+-eE", cell.text.data[at]);
    }
    return all_ambiguous || any_grouped;
}

bool wk_find_header(wk_table *table) {
    sample rows;
    take_sample(table, &rows);
    if (rows.count == 0) return wk_fail(WICK_ERROR_FORMAT, "it has no rows");
    table->width = usual_width(&rows);
    if (table->width > WK_MAX_COLUMNS)
        return wk_fail(WICK_ERROR_OVERFLOW, "it has more than %d columns", WK_MAX_COLUMNS);
    table->columns = wk_calloc((size_t)table->width, sizeof *table->columns);
    if (!table->columns) return false;
    bool is_placed = table->opts->skip_rows.kind != WICK_VALUE_UNSET;
    int first = is_placed ? 0 : first_table_row(table, &rows);
    for (int i = first + 1; i < rows.count; i++) sample_columns(table, rows.start[i]);
    if (!settle_header(table, rows.start[first], &rows.row[first])) return false;
    if (table->body == rows.start[first]) sample_columns(table, table->body);
    if (may_be_one_column(table, &rows))
        return fail_row(table, table->body,
                        "may be two cells or one number; say which with --sep , or with --sep tab "
                        "and --decimal");
    /* With no names under it, a title may be a damaged row or header. */
    if (table->body > rows.start[0] && !table->header)
        wk_warn(table->opts, "line %" PRId64 " is left out as a title; --skip silences this",
                wk_line_number(&table->dialect, rows.start[0]));
    return true;
}
