/* A table is read in steps: its dialect, where its header and body are, its names, its cells, and
 * from those the type of each column. */
#pragma once

#include "base/error.h"
#include "io/format.h"
#include "io/formats/table/content.h"
#include "io/formats/table/words.h"
#include "text/time.h"

enum { WK_MAX_COLUMNS = WK_MAX_ENTRIES };

/* Guesses are made from the first rows, and every later row is held to them. */
enum { WK_SAMPLE_ROWS = 200, WK_SAMPLE_BYTES = 256 << 10, WK_LEAST_SAMPLE_ROWS = 4 };

static inline bool wk_is_in_sample(int rows, const char *first, const char *at) {
    return rows < WK_LEAST_SAMPLE_ROWS || (rows < WK_SAMPLE_ROWS && at - first < WK_SAMPLE_BYTES);
}

enum { WK_LARGEST_LABEL = 99999999 }; /* of the numbers that may name a column */

/* A first row of numbers in order may be labels if each is this many times those under it. */
enum { WK_FAR = 8 };

static inline bool wk_is_year(int64_t value) { return value >= 1800 && value <= 2200; }

/* A column's cells in the first rows. */
typedef struct wk_sampled {
    int texts, times;   /* the latter are among the former */
    int numbers;        /* the cells that are neither text nor blank; the rest count among these */
    int quoted, marked; /* the latter have a unit or are truth values */
    int wholes, years, fractions;
    bool needs_float;
    unsigned spellings; /* of the texts, a bit for each way */
    double least, most; /* of the numbers' magnitudes */
} wk_sampled;

/* Places in the text that a message may need. Of each kind, the first is kept. */
typedef enum wk_finding {
    WK_FOUND_TEXT,
    WK_FOUND_TRUTH,
    WK_FOUND_UNREADABLE, /* a number that is ambiguous or mismarked, or that the dtype lacks */
    WK_FOUND_UNIT,
    WK_FOUND_FLOAT, /* in a column that was taken for integers */
    WK_FOUND_HUGE,  /* an integer past int64 */
    WK_FOUND_LONG,  /* an integer past 2^53 */
    /* Where times are tried: one for each wk_date_order up to WK_EITHER_ORDER, in its order. */
    WK_FOUND_NO_TIME,
    WK_FOUND_DAY_FIRST,
    WK_FOUND_MONTH_FIRST,
    WK_FOUND_EITHER_ORDER,
    WK_FINDING_KINDS,
} wk_finding;

/* A column's cells in all rows. Those that are not counted are bare numbers. */
typedef struct wk_tally {
    int64_t texts, truths, missing, with_unit;
    int64_t nans; /* the missing values that are written as NaN */
    int64_t text_bytes;
    unsigned units;
    const char *first[WK_FINDING_KINDS];
} wk_tally;

/* Rows are coded by their cell's text, or by its hour as written, which settles all its parts. */
enum { WK_BY_TEXT, WK_BY_HOUR, WK_CODINGS };

typedef struct wk_column {
    char *data;       /* NULL if its cells are only tallied, or not even that */
    wick_dtype dtype; /* of `data`: int64 or floating */
    bool is_plain;    /* it has `data`, and a bare number needs only to be stored there */
    bool wanted, is_unnamed;
    bool is_listed; /* among the entries, or the notes of what is left out */
    bool tries_times, keeps_times;
    bool loads_times;           /* if it turns out to be of them */
    bool is_key, has_key_parts; /* it or some of its parts are keys */
    wk_date_order date_order;
    wk_storage *times;             /* a wk_time for each row, if it keeps them */
    wk_coding codings[WK_CODINGS]; /* for those keys */
    wk_sampled sampled;
    wk_span name;    /* from wk_malloc */
    int64_t repeats; /* of its name, in other columns */
    wk_tally tally;
} wk_column;

static inline bool wk_looks_like_text(const wk_column *column) {
    return column->sampled.texts > column->sampled.numbers;
}

typedef struct wk_table {
    wk_dialect dialect;
    const wick_load_opts *opts;
    bool lacks_line_end; /* after its last row */
    const char *header;  /* NULL if there is none */
    const char *body;
    bool has_row_names; /* as R writes them: a first column that the header does not count */
    int64_t width, rows;
    wk_column *columns;
    wk_storage *storage; /* of all columns' data */
    wk_storage *starts;  /* of the rows in the text, as int64, if its cells are kept */
    wk_date_order date_order;
    int workers;
    const char *gap; /* the first line that may or may not stand for missing values */
} wk_table;

static inline bool wk_names_columns(const wick_load_opts *opts) {
    return opts->name || opts->columns || opts->formula;
}

/* A column that is asked for, or a part of its times. */
typedef struct wk_choice {
    wk_column *column;
    wk_time_part part;
    wk_span name;
} wk_choice;

typedef struct wk_choices {
    wk_choice *items; /* from wk_malloc */
    int64_t count;
} wk_choices;

/* It needs only the table's options and its columns' names. */
bool wk_choose_columns(wick_archive *archive, const wk_table *table, wk_choices *columns,
                       wk_choices *keys);

/* What one row looks like, with trailing blank cells left out of `filled`. */
typedef struct wk_row {
    const char *start, *next;
    int64_t width, filled, numbers, texts;
    int64_t number_bytes;
    char stray_separator; /* one that is in its text, or 0 */
    bool shows_point, shows_comma;
} wk_row;

wk_row wk_survey_row(const wk_dialect *dialect, const char *at);

static inline bool wk_row_fits(const wk_row *row, int64_t width) {
    return row->width >= width && row->filled <= width;
}

static inline bool wk_row_is_names(const wk_row *row) { return row->texts && !row->numbers; }

/* What a line in the body is, where that takes the table's columns to tell. */
typedef enum wk_verdict { WK_NO_ROW, WK_A_ROW, WK_MAYBE_A_ROW } wk_verdict;

wk_verdict wk_judge_comment(const wk_table *table, const char *at);
#define WK_DOUBTFUL_COMMENT \
    "may be a comment or a row; say which with --comment '#' or --comment ''"

/* Whether a row's quotes may as well be text, so that it is several rows or has more cells. */
bool wk_has_doubtful_quotes(const wk_table *table, const char *at, const char *next);
#define WK_DOUBTFUL_QUOTES \
    "has a quote that may join cells or be text; say which with --quote '\"' or --quote ''"

/* Whether a line has text where the table has numbers. */
bool wk_has_misplaced_text(const wk_table *table, const wk_dialect *dialect, const char *at,
                           int64_t first_column);

/* Quotes the line, and gives false. */
bool wk_fail_line(const wk_table *table, const char *at, const char *problem);

void wk_sample_row(wk_table *table, const char *at);

/* Sets `header` and `body`, from the first row and the columns that were sampled under it. */
bool wk_settle_header(wk_table *table, const wk_row *top);

/* Each step fills in its part of the table. */
bool wk_find_dialect(wk_table *table, const wk_source *source);
bool wk_find_layout(wk_table *table);
bool wk_name_columns(wk_table *table);
bool wk_parse_body(wk_table *table);
bool wk_add_columns(wick_archive *archive, const wk_table *table, wk_choices columns);
bool wk_add_table_keys(wick_archive *archive, const wk_table *table, wk_choices keys);
bool wk_add_column_as_keys(wick_archive *archive, const wk_table *table, wk_choice key);
bool wk_keep_cells(wick_archive *archive, const wk_table *table, const wk_source *source);

/* A vector with an element for each row, which starts at `data` in the storage. */
wick_tensor *wk_rows_of(const wk_table *table, wk_storage *storage, const char *data,
                        wick_dtype dtype);

/* In UTF-8, without escapes or the apostrophe that a writer adds. It is from wk_malloc, with
 * `room` to spare. */
char *wk_text_of_cell(const wk_cell *cell, size_t room, size_t *length);

/* A column that is left out for a few bad cells has this as its reason, and then the first. */
#define WK_MIXED_TEXT "text: "

/* Fails if there is such a column, since a matrix without it would pass for the whole table. */
bool wk_check_complete(const wick_archive *archive);

wick_tensor *wk_join_columns(const wick_archive *archive);

/* Whether a name is written with an apostrophe before it, which reading takes off. */
bool wk_needs_apostrophe(wk_span name);

#define WK_BARE_HEADER "# "

bool wk_copy_cells(const wk_export *export, char separator, wick_write_fn *write, void *context);
bool wk_write_csv(const wk_export *export, wick_write_fn *write, void *context);
bool wk_write_tsv(const wk_export *export, wick_write_fn *write, void *context);
