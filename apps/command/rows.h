/* Rows for stdout: aligned columns on a terminal, TSV with a header in a pipe, or with --json a
 * list of objects. Cells are given from left to right, and a row ends with its last one. */
#pragma once

#include <wick/archive.h>
#include <wick/summary.h>

#include "command/command.h"

typedef struct column {
    const char *name;
    bool numeric; /* so aligned on the right */
} column;

typedef enum rows_form { ROWS_ALIGNED, ROWS_TSV, ROWS_JSON } rows_form;

typedef struct rows {
    command *owner;
    rows_form form;
    const column *columns;
    size_t column_count, cell_count;
    size_t start; /* of its text in the command's `out`, which must not be flushed meanwhile */
} rows;

rows rows_begin(command *owner, const column *columns, size_t count);

/* A terminal is not shown the columns that are blank throughout. */
bool rows_end(rows *self);

/* Starts a cell, for the caller to write. In JSON that must be a value. */
text *rows_cell(rows *self);

void rows_blank(rows *self);
void rows_name(rows *self, const wick_entry *entry);
void rows_text(rows *self, const char *bytes, const char *label); /* as a name is */
void rows_word(rows *self, const char *word);                     /* ours, not a file's */
void rows_integer(rows *self, int64_t value);
void rows_real(rows *self, double value); /* rounded only on a terminal */
void rows_shape(rows *self, const wick_entry *entry);

/* The indices of an entry's element, from its row-major position. */
void rows_position(rows *self, const wick_entry *entry, int64_t position);

/* An integer keeps all of its digits. */
void rows_wide(rows *self, wick_wide value, bool is_integer);
