/* Whether the first row holds names, from how it compares with the columns under it. */
#include "io/formats/table/table.h"

#include <math.h>

#define HEADER_FLAGS "say which with --header or --no-header, or pass over lines with --skip"

/* A cell's value if it is a bare whole number that may label a column, else -1. */
static int64_t label_of(wk_span text, wk_content_kind kind, const wk_content *content) {
    const wk_decimal *number = &content->number;
    bool is_whole = kind == WK_NUMBER && number->is_integer && !content->unit &&
                    wk_is_digit(*text.data) && !number->negative;
    return is_whole && number->digits <= WK_LARGEST_LABEL ? (int64_t)number->digits : -1;
}

static bool is_marked(wk_content_kind kind, const wk_content *content) {
    return kind == WK_TRUTH || content->unit;
}

/* One bit, by how the text starts and whether it has digits and small letters. */
static unsigned spelling_of(wk_span text) {
    char first = *text.data;
    int way = wk_is_digit(first) ? 1 : first >= 'a' && first <= 'z' ? 2 : 0;
    for (const char *at = text.data; at < text.data + text.length; at++)
        way |= 4 * wk_is_digit(*at) | 8 * (*at >= 'a' && *at <= 'z');
    return 1U << way;
}

static bool is_like_a_name(wk_span text, const wk_sampled *column) {
    return (column->texts > 1 && !(column->spellings & spelling_of(text))) ||
           wk_is_one_of(text, "name|id|index|key|label|class|type|category|group|item|sample|gene|"
                              "model|product|state|country|region|city|date|time|year|month|");
}

void wk_sample_row(wk_table *table, const char *at) {
    wk_cell cell = {0};
    for (int64_t c = 0; c < table->width && !cell.is_last; c++) {
        at = wk_read_cell(&table->dialect, at, &cell);
        wk_sampled *column = &table->columns[c].sampled;
        wk_content content;
        wk_content_kind kind = wk_read_content(&table->dialect, cell.text, &content);
        bool is_number = kind != WK_TEXT && cell.text.length;
        bool is_fraction = kind == WK_NUMBER && !content.number.is_integer;
        if (kind == WK_TEXT) column->spellings |= spelling_of(cell.text);
        if (kind == WK_NUMBER) {
            double size = fabs(wk_decimal_to_double(&content.number));
            column->least = column->wholes + column->fractions ? fmin(column->least, size) : size;
            column->most = fmax(column->most, size);
        }
        column->texts += kind == WK_TEXT;
        column->times += kind == WK_TEXT && wk_read_time(cell.text, WK_EITHER_ORDER, &(wk_time){0});
        column->numbers += is_number;
        column->quoted += is_number && cell.quoted;
        column->marked += is_marked(kind, &content);
        column->wholes += kind == WK_NUMBER && !is_fraction;
        column->years += wk_is_year(label_of(cell.text, kind, &content));
        column->fractions += is_fraction;
        column->needs_float |= is_fraction || kind == WK_MISSING || kind == WK_INFINITE;
    }
}

/* The cells of the first row that are over columns of numbers. */
typedef struct top_row {
    int64_t names, numbers;
    int64_t marks; /* such as 5% or true, over a column that has none */
    /* Of the numbers: those that are 0, 1, 2 and so on; years; and labels in rising and in falling
     * order. */
    int64_t counting, years, rising, falling;
    int64_t last;           /* label */
    int64_t steps;          /* those that are next to the one before */
    int64_t over_fractions; /* those over a column that has no whole number */
    int64_t fractions_under;
    bool is_unlike_years; /* one is over a column of something else */
    bool starts_blank;
    /* Of numbers of any kind: the last, and the step to it; how many steps go up, go down, and are
     * as long as the one before; and how many numbers are far above or below their columns. */
    double value, step;
    int64_t ups, downs, even_steps, above, below;
    bool has_name; /* over a column of text */
} top_row;

static void add_value(top_row *top, double value, const wk_sampled *column) {
    double step = top->numbers ? value - top->value : NAN;
    top->ups += step > 0;
    top->downs += step < 0;
    top->even_steps += fabs(step - top->step) < 1e-6 * fabs(step);
    top->above += column->wholes + column->fractions > 1 && value > WK_FAR * column->most;
    top->below += column->wholes + column->fractions > 1 && WK_FAR * fabs(value) < column->least;
    top->value = value;
    top->step = step;
}

static void add_number(top_row *top, int64_t label, const wk_sampled *column) {
    int64_t previous = top->last;
    top->counting += label == top->numbers;
    top->years += wk_is_year(label);
    top->steps += label >= 0 && previous >= 0 && (label == previous + 1 || label == previous - 1);
    top->rising += label > previous;
    top->falling += label >= 0 && (label < previous || !top->numbers);
    top->is_unlike_years |= 2 * column->years <= column->wholes + column->fractions;
    if (column->fractions && !column->wholes) {
        top->over_fractions++;
        top->fractions_under += column->fractions;
    }
    top->last = label;
    top->numbers++;
}

static top_row compare_top_row(const wk_table *table, const char *at) {
    top_row top = {.last = -1};
    wk_cell cell = {0};
    for (int64_t c = 0; c < table->width && !cell.is_last; c++) {
        at = wk_read_cell(&table->dialect, at, &cell);
        const wk_sampled *column = &table->columns[c].sampled;
        if (c == 0) top.starts_blank = cell.text.length == 0;
        if (!cell.text.length) continue;
        wk_content content;
        wk_content_kind kind = wk_read_content(&table->dialect, cell.text, &content);
        if (wk_looks_like_text(&table->columns[c])) {
            top.has_name |= kind == WK_TEXT && is_like_a_name(cell.text, column);
            continue;
        }
        /* A spreadsheet quotes any cell that has a comma. */
        bool only_it_is_quoted = cell.quoted && column->numbers && !column->quoted &&
                                 !memchr(cell.text.data, ',', cell.text.length);
        if (kind == WK_TEXT || only_it_is_quoted) {
            top.names += column->numbers > 0;
        } else if (is_marked(kind, &content) && column->wholes + column->fractions &&
                   !column->marked) {
            top.marks++;
        } else if (kind != WK_MISSING) {
            bool is_plain = kind == WK_NUMBER && *cell.text.data != '+';
            add_value(&top, is_plain ? wk_decimal_to_double(&content.number) : NAN, column);
            add_number(&top, label_of(cell.text, kind, &content), column);
        }
    }
    return top;
}

static bool is_run_at(const wk_table *table, const char *at) {
    top_row row = compare_top_row(table, wk_find_row(&table->dialect, at));
    return row.steps == row.numbers - 1;
}

static bool is_even(const top_row *row) {
    return row->numbers > 2 && row->even_steps == row->numbers - 2;
}

/* Whether a first row's numbers may be points on an axis, such as wavelengths or quantiles. They
 * are in order, and something sets the row apart: its words, its spacing or its size. */
static bool may_be_axis(const wk_table *table, const top_row *top, const wk_row *row) {
    int64_t count = top->numbers;
    if (!count || (top->ups < count - 1 && top->downs < count - 1)) return false;
    bool is_above = top->above == count, is_far = is_above || top->below == count;
    if (top->has_name && (count > 1 || top->years || is_far)) return true;
    if (count < 3) return false;
    if (!row->texts) return is_above && count == row->filled;
    const char *next = wk_find_row(&table->dialect, row->next);
    top_row second = compare_top_row(table, next);
    return is_far || (is_even(top) && second.numbers && !is_even(&second));
}

/* Whether a first row's numbers may be labels: years, a run, counts from 0, or whole numbers in
 * order over fractions. With nothing but whole numbers to go by, a run stands out only if it is of
 * years, or starts at 0 as pandas' names do and the next row is no run. */
static bool may_be_labels(const wk_table *table, const top_row *top, const wk_row *row) {
    enum { MANY_FRACTIONS = 8, MOST_BY_CHANCE = 9999 };
    const wk_sampled *first = &table->columns->sampled;
    int64_t count = top->numbers;
    bool has_words = row->texts || top->starts_blank, is_run = count > 1 && top->steps == count - 1;
    if (!count) return false;
    if (!has_words && !top->over_fractions)
        return is_run && first->wholes &&
               (top->counting == count ? count > 2 && !is_run_at(table, row->next)
                                       : top->years == count && !first->years);
    if (top->years == count && top->is_unlike_years) return true;
    if (is_run && has_words && (count > 2 || top->last > MOST_BY_CHANCE) &&
        !is_run_at(table, row->next))
        return true;
    if (top->counting == count && table->width > 1 && (count > 1 || top->over_fractions))
        return true;
    return (top->rising == count || top->falling == count) && top->over_fractions == count &&
           (count + has_words > 2 || top->fractions_under >= MANY_FRACTIONS);
}

static bool has_number_column(const wk_table *table) {
    for (const wk_column *column = table->columns; column < table->columns + table->width;
         column++) {
        if (column->sampled.numbers && !wk_looks_like_text(column)) return true;
    }
    return false;
}

static bool guess_header(const wk_table *table, const wk_row *row, bool *header) {
    top_row top = compare_top_row(table, row->start);
    /* pandas leaves its index unnamed, and for a frame with no names writes ,0,1,2. */
    bool has_index = top.starts_blank && !table->columns->sampled.needs_float;
    bool is_frame = top.starts_blank && top.counting && top.counting == table->width - 1;
    *header = is_frame || top.names || wk_row_is_names(row);
    bool in_doubt;
    if (wk_row_is_names(row)) /* or a row whose numbers are missing */
        in_doubt =
            !top.names && !has_index && row->width >= table->width && has_number_column(table);
    else if (*header)
        in_doubt = top.numbers && !is_frame;
    else
        in_doubt = top.marks || (has_index && top.numbers) || may_be_labels(table, &top, row) ||
                   may_be_axis(table, &top, row);
    if (table->width == 1 && wk_starts_comment(&table->dialect, row->start))
        return wk_fail_line(table, row->start, WK_DOUBTFUL_COMMENT);
    return !in_doubt || wk_fail_line(table, row->start, "may be names or data; " HEADER_FLAGS);
}

/* np.savetxt writes its header as a comment. */
static const char *commented_header(const wk_table *table, const char *first_row) {
    const wk_dialect *dialect = &table->dialect;
    const char *last = NULL;
    for (const char *at = table->body; at < first_row; at = wk_next_line(dialect, at)) last = at;
    if (!last || wk_line_kind_at(dialect, last) != WK_LINE_COMMENT) return NULL;
    while (*last != *dialect->comment.data) last++;
    const char *names = last + dialect->comment.length;
    if (names >= first_row) return NULL;
    if (*names == dialect->separator && *names != WK_BLANKS) names = last; /* a column named # */
    wk_row row = wk_survey_row(dialect, names);
    bool is_header = wk_row_is_names(&row) && row.filled == table->width && row.next == first_row;
    return is_header ? names : NULL;
}

/* The first row that has numbers, among the lines before `top` that start as comments do. */
static wk_row first_data_row(const wk_table *table, const wk_row *top) {
    const wk_dialect *dialect = &table->dialect;
    for (const char *at = table->body; at < top->start; at = wk_next_line(dialect, at)) {
        if (wk_line_kind_at(dialect, at) != WK_LINE_COMMENT) continue;
        wk_verdict verdict = wk_judge_comment(table, at);
        wk_row row = wk_survey_row(dialect, at);
        if (verdict == WK_A_ROW ? row.numbers : verdict == WK_MAYBE_A_ROW && wk_is_digit(at[1]))
            return row;
    }
    return *top;
}

/* A header that is one short is R's, if the first column looks like names. A lone word over
 * numbers is a title. */
static bool settle_short_header(wk_table *table, const wk_row *row) {
    const wk_sampled *first = &table->columns->sampled;
    if (row->filled == table->width - 1 && first->quoted == first->numbers)
        return table->has_row_names = true;
    table->header = NULL;
    return row->filled == 1 ||
           wk_fail_line(table, row->start,
                        "does not have a name for each column; pass over it with --skip, or name "
                        "the separator with --sep");
}

bool wk_settle_header(wk_table *table, const wk_row *top) {
    const wick_value *given = &table->opts->header;
    if (given->kind != WICK_VALUE_UNSET && given->kind != WICK_VALUE_BOOL)
        return wk_fail(WICK_ERROR_ARGUMENT, "header must be true or false");
    bool is_given = given->kind == WICK_VALUE_BOOL;
    wk_row row = wk_row_is_names(top) ? *top : first_data_row(table, top);
    bool header = is_given && given->as.integer;
    if (!is_given && !guess_header(table, top, &header)) return false;
    if (!is_given && header) row = *top;
    if (!is_given && row.start < top->start && !guess_header(table, &row, &header)) return false;
    const char *commented =
        (is_given ? header && !row.texts : !header) ? commented_header(table, row.start) : NULL;
    if (commented || !header) {
        table->header = commented;
        table->body = row.start;
        return true;
    }
    table->header = row.start;
    table->body = row.next;
    return wk_row_fits(&row, table->width) || settle_short_header(table, &row);
}
