/* Arrow's IPC: a schema, then batches of rows. A batch lists a node for each field of the schema,
 * depth first, and that node's buffers. The numbers here are those of its .fbs files. */
#pragma once

#include "io/codec/filters.h"
#include "io/formats/arrow/flat.h"
#include "io/formats/columnar/column.h"

typedef enum wk_arrow_layout {
    WK_ARROW_FIXED,
    WK_ARROW_BITS,
    WK_ARROW_OFFSETS,
    WK_ARROW_LONG_OFFSETS,
    WK_ARROW_VIEWS,
    WK_ARROW_NULLS,
} wk_arrow_layout;

/* How many of each come before a node's. */
typedef struct wk_arrow_place {
    int64_t node, buffer, view;
} wk_arrow_place;

enum { WK_ARROW_DEEPEST = 8 };

typedef struct wk_arrow_field {
    wk_arrow_place outer[WK_ARROW_DEEPEST]; /* the structs that it is in, and last any list */
    int depth;
    int offset_bytes; /* of that list; 0 if its length is fixed */
    int64_t length;
    wk_arrow_place place;
    wk_arrow_layout layout; /* of its values, or of those in its dictionary */
    int index_bytes;        /* 0 if it has none */
    int64_t dictionary;
} wk_arrow_field;

/* Add a column to the table and a field to `*fields` for each leaf of a schema, or of the message
 * that holds one, which is taken off the start. */
bool wk_read_arrow_schema(wk_columnar *table, wk_arrow_field **fields, wk_flatbuffer *buffer,
                          uint64_t schema);
bool wk_read_arrow_message(wk_columnar *table, wk_arrow_field **fields, wk_span *bytes);

/* Takes the flatbuffer of a message off the start. It is empty at the end of a stream. */
bool wk_take_arrow_message(wk_span *bytes, wk_flatbuffer *message);

enum { WK_MESSAGE_KIND = 1, WK_MESSAGE_HEADER, WK_MESSAGE_BODY_BYTES };
enum { WK_ARROW_SCHEMA = 1, WK_ARROW_DICTIONARY, WK_ARROW_BATCH };

typedef struct wk_arrow_batch {
    int64_t rows;
    wk_span nodes, buffers, view_counts, body; /* in the file */
    wk_codec codec;
    int64_t dictionary; /* of a batch of one's values: its id; else how many such come before */
    bool is_delta;
} wk_arrow_batch;

typedef struct wk_arrow_file {
    wk_columnar table;
    wk_arrow_field *fields;
    wk_arrow_batch *batches, *dictionaries;
    int64_t batch_count, dictionary_count;
} wk_arrow_file;

/* What a file's `table` starts as. */
extern const wk_columnar wk_arrow_table;

/* Of the buffers of a column that is text, without those of its dictionary. */
int64_t wk_arrow_text_bytes(const wk_arrow_file *file, int64_t index);
