/* The separator, decimal mark, quote and comment: from the options, or else from the first rows. */
#include "io/formats/table/table.h"

#include "base/options.h"
#include "io/report.h"

typedef struct survey {
    int64_t score;  /* bytes that are read as numbers */
    bool is_headed; /* a row of names is as wide as a row under it */
    bool splits_numbers, splits_text, mixes_text;
    bool shows_point, shows_comma;
} survey;

#define SEPARATORS "\t;|, "

/* Whether no separator finds a number in the line. The wrong one makes text of data. */
static bool is_all_words(wk_dialect trial, const char *at) {
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        trial.separator = *candidate;
        wk_row row = wk_survey_row(&trial, at);
        if (row.numbers && !(*candidate == WK_BLANKS && row.stray_separator)) return false;
    }
    return true;
}

static bool heads(const wk_dialect *dialect, const wk_row *names, const wk_row *row) {
    if (!wk_row_is_names(names) || names->filled < 2 || !wk_row_fits(row, names->filled))
        return false;
    if (dialect->separator == WK_BLANKS && (!row->numbers || row->stray_separator)) return false;
    return dialect->separator != dialect->decimal && is_all_words(*dialect, names->start);
}

static survey survey_rows(const wk_dialect *dialect, const char *first) {
    survey all = {0};
    bool by_blanks = dialect->separator == WK_BLANKS;
    const char *at = first = wk_find_row(dialect, first);
    wk_row names = {0}, top = {0}; /* the last row above all numbers, and the first row */
    for (int rows = 0; at < dialect->end && wk_is_in_sample(rows, first, at); rows++) {
        wk_row row = wk_survey_row(dialect, at);
        at = wk_find_row(dialect, row.next);
        all.splits_text |= row.width > 1 && !row.stray_separator;
        all.is_headed = all.is_headed || heads(dialect, &top, &row) ||
                        (row.numbers && heads(dialect, &names, &row));
        if (rows == 0) top = row;
        if (!row.numbers && !all.score) names = row;
        if (!row.numbers || (by_blanks && row.stray_separator)) continue;
        all.mixes_text |= row.texts > 0;
        all.score += row.number_bytes;
        /* A title such as "Run 7" does not make two columns of one. */
        all.splits_numbers |= row.width > 1 && (rows > 0 || !row.texts || at == dialect->end);
        all.shows_point |= row.shows_point;
        all.shows_comma |= row.shows_comma;
    }
    return all;
}

static survey survey_with(wk_dialect trial, char separator, const char *first) {
    trial.separator = separator;
    return survey_rows(&trial, first);
}

/* One that gives the header the width of the rows, and among equals the one that leaves the most
 * numbers whole. Tabs are seldom there for another reason, so they only give way to blanks that
 * leave nothing but numbers. */
static char guess_separator(const wk_dialect *dialect, const char *first) {
    char best = WK_ONE_COLUMN, for_text = WK_ONE_COLUMN;
    survey unsplit = survey_with(*dialect, WK_ONE_COLUMN, first);
    /* 1,5 is two cells unless the comma is known for the decimal mark, but 5 % is one. */
    survey to_beat = {wk_max(unsplit.score - (dialect->decimal != ','), 0)};
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        survey found = survey_with(*dialect, *candidate, first);
        bool by_blanks = *candidate == WK_BLANKS;
        if (found.splits_text && for_text == WK_ONE_COLUMN && !by_blanks) for_text = *candidate;
        if (best == '\t' && (!by_blanks || found.mixes_text)) continue;
        if (!found.splits_numbers && !found.is_headed) continue;
        if (found.is_headed == to_beat.is_headed ? found.score > to_beat.score : found.is_headed) {
            best = *candidate;
            to_beat = found;
        }
    }
    return best != WK_ONE_COLUMN || unsplit.score ? best : for_text;
}

static char separator_of(const wk_dialect *dialect, const char *first) {
    return dialect->separator ? dialect->separator : guess_separator(dialect, first);
}

static bool has_numbers(const wk_dialect *dialect, const char *first) {
    return survey_with(*dialect, separator_of(dialect, first), first).score > 0;
}

/* Where only the lines that start with # have numbers, those are the rows. */
static void guess_comment(wk_dialect *dialect, const char *first) {
    wk_dialect apart = *dialect;
    apart.comment = wk_span_of("# ");
    size_t count = (size_t)wk_min(dialect->end - first, WK_SAMPLE_BYTES);
    if (memchr(first, '#', count) && !has_numbers(dialect, first) && has_numbers(&apart, first))
        *dialect = apart;
}

static char guess_decimal(const wk_dialect *dialect, const char *first) {
    survey found = survey_rows(dialect, first);
    if (found.shows_point) return '.';
    return found.shows_comma ? ',' : 0;
}

static bool is_usable_mark(char c) {
    return c >= 1 && c < 0x7f && !wk_is_line_end(c) && !wk_is_digit(c) && !strchr("+-.eE", c);
}

static bool read_mark(const char *given, const char *flag, const char *choices, char *mark) {
    *mark = *given;
    return (is_usable_mark(*given) && !given[1]) ||
           wk_fail(WICK_ERROR_ARGUMENT,
                   "%s takes one character that is no part of a number%s, not '%s'", flag, choices,
                   wk_excerpt_of(given, strlen(given)).chars);
}

static bool apply_options(wk_dialect *dialect, const wick_load_opts *opts) {
    const char *separator = opts->separator;
    if (separator && (strcmp(separator, "tab") == 0 || strcmp(separator, "\\t") == 0))
        separator = "\t";
    if (separator && strcmp(separator, "space") == 0) separator = " ";
    if (separator && !read_mark(separator, "--sep", ", 'tab' or 'space'", &dialect->separator))
        return false;
    if (opts->quote) dialect->quote = 0;
    if (opts->quote && *opts->quote && !read_mark(opts->quote, "--quote", "", &dialect->quote))
        return false;
    if (dialect->quote && (dialect->quote == dialect->separator || wk_is_space(dialect->quote)))
        return wk_fail(WICK_ERROR_ARGUMENT, "the quote can be neither blank nor the separator");
    if (opts->decimal && strcmp(opts->decimal, ".") != 0 && strcmp(opts->decimal, ",") != 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "--decimal takes '.' or ',', not '%s'",
                       wk_excerpt_of(opts->decimal, strlen(opts->decimal)).chars);
    if (opts->decimal) dialect->decimal = *opts->decimal;
    if (opts->comment) dialect->comment = wk_span_of(opts->comment);
    dialect->comment_is_guess = !opts->comment;
    dialect->quote_is_guess = !opts->quote;
    dialect->na = opts->na;
    return true;
}

static bool read_date_order(wk_table *table) {
    const char *order = table->opts->dates;
    table->date_order = !order                      ? WK_EITHER_ORDER
                        : strcmp(order, "dmy") == 0 ? WK_DAY_FIRST
                        : strcmp(order, "mdy") == 0 ? WK_MONTH_FIRST
                                                    : WK_NO_ORDER;
    return table->date_order || wk_fail(WICK_ERROR_ARGUMENT, "--dates takes dmy or mdy, not '%s'",
                                        wk_excerpt_of(order, strlen(order)).chars);
}

static bool skip_lines(wk_table *table) {
    int64_t lines = 0;
    if (!wk_read_int(table->opts->skip_rows, 0, INT64_MAX, &lines, "--skip takes a count of lines"))
        return false;
    for (; lines > 0 && table->body < table->dialect.end; lines--)
        table->body = wk_next_line(&table->dialect, table->body);
    return true;
}

/* Excel's own way to say it: a first line of sep=; */
static void read_separator_line(wk_table *table) {
    wk_dialect *dialect = &table->dialect;
    const char *at = table->body;
    if (dialect->end - at < 6 || memcmp(at, "sep=", 4) != 0 || !is_usable_mark(at[4]) ||
        !wk_is_line_end(at[5]))
        return;
    if (!dialect->separator) dialect->separator = at[4];
    table->body = wk_next_line(dialect, at);
}

bool wk_find_dialect(wk_table *table, const wk_source *source) {
    const char *end = source->data + source->size;
    /* DOS ends a file with Ctrl-Z. */
    while (end > source->data && (wk_is_line_end(end[-1]) || end[-1] == ' ' || end[-1] == 0x1a))
        end--;
    size_t trailing = (size_t)(source->data + source->size - end);
    table->lacks_line_end = !memchr(end, '\n', trailing) && !memchr(end, '\r', trailing);
    wk_dialect *dialect = &table->dialect;
    *dialect = (wk_dialect){source->data, end, .quote = '"', .comment = {"#", 1}};
    table->body = source->data;
    if (!apply_options(dialect, table->opts) || !read_date_order(table) || !skip_lines(table))
        return false;
    read_separator_line(table);
    if (dialect->comment_is_guess) guess_comment(dialect, table->body);
    dialect->separator = separator_of(dialect, table->body);
    if (!dialect->decimal) dialect->decimal = guess_decimal(dialect, table->body);
    return true;
}
