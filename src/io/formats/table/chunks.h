/* A table's body in pieces that threads can parse. */
#pragma once

#include "io/formats/table/table.h"

typedef enum wk_flaw {
    WK_SOUND,
    WK_RAGGED,
    WK_CUT_SHORT,
    WK_UNCLOSED,
    WK_QUOTE_IN_DOUBT,
    WK_COMMENT_IN_DOUBT,
    WK_NO_ROOM_FOR_KEYS,
} wk_flaw;

typedef struct wk_text_chunk {
    const char *start, *limit; /* its rows start between these */
    const char *stop;          /* where the last one ends: past `limit` if a quote spans that */
    int64_t first_row, room;
    /* What parsing finds. */
    int worker;
    int64_t rows;
    const char *gap, *flawed_row;
    wk_flaw flaw;
} wk_text_chunk;

typedef struct wk_chunks {
    const wk_table *table;
    wk_text_chunk *items; /* from wk_malloc */
    int64_t count;
} wk_chunks;

/* Gives the room that the table's rows need, or -1. */
int64_t wk_cut_chunks(wk_chunks *all);
