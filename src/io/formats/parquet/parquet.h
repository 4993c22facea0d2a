/* Parquet: groups of rows, in which each column is a run of pages, and a footer that lists them. A
 * page is a chunk. The numbers here are those of parquet.thrift. */
#pragma once

#include "io/codec/filters.h"
#include "io/formats/columnar/column.h"
#include "io/formats/parquet/thrift.h"

#define WK_PARQUET_SIGNATURE "PAR1"

typedef enum wk_physical {
    WK_PQ_BOOLEAN,
    WK_PQ_INT32,
    WK_PQ_INT64,
    WK_PQ_INT96,
    WK_PQ_FLOAT,
    WK_PQ_DOUBLE,
    WK_PQ_BYTES,
    WK_PQ_FIXED_BYTES,
} wk_physical;

typedef enum wk_page_encoding {
    WK_PQ_PLAIN,
    WK_PQ_OLD_DICTIONARY = 2,
    WK_PQ_RLE,
    WK_PQ_DELTAS = 5,
    WK_PQ_DELTA_LENGTHS,
    WK_PQ_DELTA_BYTES,
    WK_PQ_DICTIONARY,
    WK_PQ_SPLIT,
} wk_page_encoding;

enum { WK_PQ_REQUIRED, WK_PQ_OPTIONAL, WK_PQ_REPEATED };
enum { WK_PQ_DATA_PAGE, WK_PQ_DICTIONARY_PAGE = 2, WK_PQ_DATA_PAGE_2 };

/* The fields of structs. */
enum {
    WK_FILE_VERSION = 1,
    WK_FILE_SCHEMA,
    WK_FILE_ROWS,
    WK_FILE_GROUPS,
    WK_FILE_NOTES,
    WK_FILE_WRITER
};
enum {
    WK_NODE_TYPE = 1,
    WK_NODE_WIDTH,
    WK_NODE_REPETITION,
    WK_NODE_NAME,
    WK_NODE_CHILDREN,
    WK_NODE_CONVERTED,
    WK_NODE_SCALE,
    WK_NODE_LOGICAL = 10
};
enum { WK_GROUP_COLUMNS = 1, WK_GROUP_BYTES, WK_GROUP_ROWS };
enum { WK_RUN_FILE = 1, WK_RUN_OFFSET, WK_RUN_ABOUT };
enum {
    WK_ABOUT_TYPE = 1,
    WK_ABOUT_ENCODINGS,
    WK_ABOUT_PATH,
    WK_ABOUT_CODEC,
    WK_ABOUT_VALUES,
    WK_ABOUT_BYTES,
    WK_ABOUT_STORED_BYTES,
    WK_ABOUT_DATA = 9,
    WK_ABOUT_DICTIONARY = 11,
    WK_ABOUT_STATISTICS
};
enum { WK_STATISTICS_NULLS = 3, WK_STATISTICS_MAX = 5 };
enum {
    WK_PAGE_KIND = 1,
    WK_PAGE_BYTES,
    WK_PAGE_STORED_BYTES,
    WK_PAGE_CRC,
    WK_PAGE_DATA,
    WK_PAGE_DICTIONARY = 7,
    WK_PAGE_DATA_2
};
enum {
    WK_LOGICAL_LIST = 3,
    WK_LOGICAL_DECIMAL = 5,
    WK_LOGICAL_DATE,
    WK_LOGICAL_TIME,
    WK_LOGICAL_TIMESTAMP,
    WK_LOGICAL_INTEGER = 10,
    WK_LOGICAL_FLOAT16 = 15
};
enum {
    WK_CONVERTED_MAP = 1,
    WK_CONVERTED_LIST = 3,
    WK_CONVERTED_DECIMAL = 5,
    WK_CONVERTED_DATE,
    WK_CONVERTED_TIME,
    WK_CONVERTED_TIMESTAMP = 9,
    WK_CONVERTED_UINT8 = 11,
    WK_CONVERTED_INT8 = 15,
    WK_CONVERTED_INT64 = 18
};

typedef struct wk_leaf {
    wk_physical physical;
    int most_defined; /* the definition level of a value */
    int in_list;      /* that of a null in a list; one less is an empty list. 0 if it is no list */
} wk_leaf;

typedef struct wk_page {
    int64_t offset;
    int32_t stored_bytes, bytes, values;
    int32_t repeat_bytes, define_bytes; /* of version 2, which are not compressed; else -1 */
    int32_t dictionary;                 /* its place among the column's; or -1 */
    wk_page_encoding encoding;
    wk_codec codec;
    bool has_crc;
    uint32_t crc;
} wk_page;

typedef struct wk_parquet_column {
    wk_column_reader reader;
    wk_leaf leaf;
    wk_page *pages, *dictionaries;
    int64_t page_count, dictionary_count;
    /* The room that each part of a worker's scratch needs. */
    size_t stored_room, page_room, level_room, value_room, dictionary_room, entry_room;
} wk_parquet_column;

extern const wk_chunked_class wk_parquet_class;

/* Adds a column to the table and a leaf to `*leaves` for each of the schema's. */
bool wk_read_parquet_schema(wk_columnar *table, wk_leaf **leaves, wk_thrift_value schema);

/* Sets the rooms and `scratch_bytes`, once it has its pages. */
void wk_measure_pages(wk_parquet_column *self);

/* What a page's definition levels say. */
typedef struct wk_level_counts {
    int64_t nulls, null_lists, empty_lists; /* each is among those before it */
} wk_level_counts;

bool wk_count_levels(const wk_parquet_column *self, const wk_page *page, char *scratch,
                     wk_level_counts *counts);

/* The encodings take what they read off the start, and give false if it is damaged. */

/* Runs and bit-packed groups of up to 32 bits. For bytes, it also counts those that equal `sought`.
 */
bool wk_take_words(wk_span *bytes, int bits, int64_t count, uint32_t *into);
bool wk_take_levels(wk_span *bytes, int bits, int64_t count, uint8_t *into, int sought,
                    int64_t *found);

/* Integers of 4 or 8 bytes. */
bool wk_take_deltas(wk_span *bytes, int64_t count, int64_t width, char *into);

bool wk_parquet_write(const wk_export *export, wick_write_fn *write, void *context);
