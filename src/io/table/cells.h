/* Text to rows and cells, and a cell to what it holds. Nothing here sets an error. */
#pragma once

#include "io/number.h"
#include "io/scan.h"

enum { WK_BLANKS = ' ', WK_ONE_COLUMN = '\n' }; /* separators that stand for more, or for none */

typedef struct wk_dialect {
    const char *start, *end; /* of the whole text */
    char separator;
    char quote;      /* 0 for none */
    char decimal;    /* 0 where nothing shows which it is */
    wk_span comment; /* empty for none */
    bool comment_is_guess;
} wk_dialect;

typedef struct wk_cell {
    wk_span text; /* less its quotes and the blanks around it; doubled quotes are still doubled */
    bool quoted;
    bool unclosed; /* its quote runs to the end of the text */
    bool is_last;  /* in its row */
} wk_cell;

static inline bool wk_is_line_end(char c) { return c == '\n' || c == '\r'; }

/* Past the next LF, CRLF or CR, or the end. */
const char *wk_next_line(const wk_dialect *dialect, const char *at);

/* Counts from 1. */
int64_t wk_line_number(const wk_dialect *dialect, const char *at);

typedef enum wk_line_kind { WK_LINE_ROW, WK_LINE_BLANK, WK_LINE_COMMENT } wk_line_kind;

wk_line_kind wk_line_kind_at(const wk_dialect *dialect, const char *at);

/* The first line from here that is neither blank nor a comment, or the end. */
const char *wk_find_row(const wk_dialect *dialect, const char *at);

/* Gives the start of the next cell, or of the next line. */
const char *wk_read_cell(const wk_dialect *dialect, const char *at, wk_cell *cell);

typedef enum wk_content_kind {
    WK_NUMBER,
    WK_INFINITE, /* with the sign in `number` */
    WK_MISSING,
    WK_AMBIGUOUS, /* 1,234 */
    WK_DECORATED, /* digits with marks that are not read: 5%, $5, (5), 1,23.4 */
    WK_TEXT,
} wk_content_kind;

typedef struct wk_content {
    wk_decimal number; /* may point into `plain` */
    char decimal;      /* the only decimal mark with which it is a number, or 0 */
    char plain[96];
} wk_content;

wk_content_kind wk_read_content(const wk_dialect *dialect, wk_span text, wk_content *content);

/* Whether the text is one of the words, in any case. Each word ends in a bar. */
bool wk_is_one_of(wk_span text, const char *words);
