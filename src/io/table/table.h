/* A table is read in steps: its dialect, where its header and body are, its names, its cells. */
#pragma once

#include "base/error.h"
#include "io/format.h"
#include "io/table/cells.h"

enum { WK_MAX_COLUMNS = WK_MAX_ENTRIES };

/* Guesses are made from the first rows, and every later row is held to them. */
enum { WK_SAMPLE_ROWS = 200, WK_SAMPLE_BYTES = 256 << 10, WK_LEAST_SAMPLE_ROWS = 4 };

static inline bool wk_is_in_sample(int rows, const char *first, const char *at) {
    return rows < WK_LEAST_SAMPLE_ROWS || (rows < WK_SAMPLE_ROWS && at - first < WK_SAMPLE_BYTES);
}

/* Places in the text that a message may need. Of each kind, the first is kept. */
typedef enum wk_finding {
    WK_FOUND_TEXT,
    WK_FOUND_UNREADABLE, /* a number that is ambiguous or decorated, or that the dtype lacks */
    WK_FOUND_FLOAT,      /* in a column that was taken for integers */
    WK_FOUND_HUGE,       /* an integer past int64 */
    WK_FOUND_LONG,       /* an integer past 2^53 */
    WK_FINDING_KINDS,
} wk_finding;

typedef struct wk_tally {
    int64_t texts, missing;
    const char *first[WK_FINDING_KINDS];
} wk_tally;

typedef struct wk_column {
    char *data;       /* NULL if its cells are only tallied, or not even that */
    wick_dtype dtype; /* int64 or floating */
    bool wanted;
    int sampled_numbers, sampled_texts, sampled_quotes; /* the last are around numbers */
    bool sampled_float;
    wk_span name; /* from wk_malloc */
    wk_tally tally;
} wk_column;

typedef struct wk_table {
    wk_dialect dialect;
    const wick_load_opts *opts;
    const char *header; /* NULL if there is none */
    const char *body;
    bool has_row_names; /* as R writes them: a first column that the header does not count */
    int64_t width, rows;
    wk_column *columns;
    wk_storage *storage; /* of all columns' data */
    const char *gap;     /* the first line that may or may not stand for missing values */
} wk_table;

/* What one row looks like, with trailing blank cells left out of `filled`. */
typedef struct wk_row {
    const char *next;
    int64_t width, filled, numbers, texts;
    int64_t number_bytes;
    bool has_stray_separator; /* in text */
    bool shows_point, shows_comma;
} wk_row;

wk_row wk_survey_row(const wk_dialect *dialect, const char *at);

/* Each step fills in its part of the table. */
bool wk_find_dialect(wk_table *table, const wk_source *source);
bool wk_find_header(wk_table *table);
bool wk_name_columns(wk_table *table);
bool wk_parse_body(wk_table *table);

wick_tensor *wk_join_columns(const wick_archive *archive);

bool wk_write_csv(const wk_export *export, wick_write_fn *write, void *context);
bool wk_write_tsv(const wk_export *export, wick_write_fn *write, void *context);
