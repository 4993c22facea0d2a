/* What Parquet and Arrow share. A format finds a column's values and its nulls; what those become,
 * and which columns are read, is decided here. */
#pragma once

#include "io/format.h"
#include "io/span.h"
#include "text/time.h"

typedef enum wk_value_kind {
    WK_NUMBERS,
    WK_DECIMALS,
    WK_TIMES,
    WK_DURATIONS,
    WK_TEXTS
} wk_value_kind;

typedef struct wk_value_type {
    wk_value_kind kind;
    bool big_endian; /* a decimal's bytes */
    bool has_zone;   /* other than UTC */
    int64_t width;   /* of a stored value, in bytes; 0 if it comes as a wk_span */
    wick_dtype type; /* of numbers, which may be stored wider; a bool comes as a byte */
    int scale;       /* a decimal's digits after the point */
    int64_t unit;    /* of times, in nanoseconds; 12 bytes of one are Impala's */
} wk_value_type;

typedef struct wk_stored_column {
    char *name; /* from wk_malloc, with dots for the structs that it is in */
    wk_value_type of;
    bool is_list;
    const char *problem; /* what it is, if it cannot be read */
    bool holds_numbers;  /* even so */
    int64_t bytes;       /* of text */
} wk_stored_column;

/* A column as a vector in uneven chunks, of which a list's rows are runs. A format embeds this
 * first, and its class's `destroy` calls wk_free_words. */
typedef struct wk_column_reader {
    wk_chunked array;
    wk_value_type of;
    bool has_nulls;
    bool is_huge;           /* it has a uint64 that int64 does not hold */
    bool is_exact;          /* an integer that float64 would round is an error */
    int64_t length;         /* of each row */
    wk_time_part part;      /* to give of times */
    struct wk_words *words; /* of keys that are given as codes; or NULL */
} wk_column_reader;

/* A format embeds this first. */
typedef struct wk_columnar {
    wick_archive *archive;
    wk_source source;
    wk_stored_column *columns;
    int64_t count, rows;
    const wk_chunked_class *class;
    size_t reader_bytes;
    /* Fills in a reader that has only `of`, but for its array's type, and `part` and `words`. */
    bool (*open)(const struct wk_columnar *self, int64_t index, wk_column_reader *reader);
    /* Optional. Sets a view of the file that has a reader's elements, or leaves NULL. */
    bool (*map)(const wk_column_reader *reader, wick_tensor **view);
} wk_columnar;

/* It stays where it is until the next is added. */
wk_stored_column *wk_add_stored_column(wk_columnar *self, const char *name);

/* Adds the entries and keys that the options ask for, if it was `listed`, and frees the columns. */
bool wk_finish_columnar(wk_columnar *self, bool listed, const wick_load_opts *opts);

/* ---- For a reader, on any thread ---- */

/* Takes them off the start, if it has so many. Sets no error. */
static inline bool wk_take_bytes(wk_span *bytes, uint64_t count, wk_span *taken) {
    if (count > bytes->length) return false;
    *taken = (wk_span){bytes->data, count};
    *bytes = wk_past(*bytes, count);
    return true;
}

/* Stored values, at any alignment, to elements. */
bool wk_convert_values(const wk_column_reader *self, const char *values, int64_t count, char *into);
bool wk_put_nulls(const wk_column_reader *self, int64_t count, char *into);

static inline int64_t wk_value_bytes(const wk_value_type *of) {
    return of->width ? of->width : (int64_t)sizeof(wk_span);
}

typedef struct wk_value_dictionary {
    const char *values;
    int64_t count;
    char *elements; /* room for as many, of any dtype */
} wk_value_dictionary;

bool wk_open_dictionary(const wk_column_reader *self, const wk_value_dictionary *dictionary);
bool wk_look_up_values(const wk_column_reader *self, const wk_value_dictionary *dictionary,
                       const uint32_t *indices, int64_t count, char *into);

bool wk_fail_ragged(void);

/* ---- Keys ---- */

/* Reads a column of text, times or integers for its distinct values, and adds it as coded keys. */
bool wk_add_coded_column(wick_archive *archive, wk_span name, wk_column_reader *reader);

/* NULL data is a null. */
bool wk_code_of_word(struct wk_words *words, wk_span text, int32_t *code);
void wk_free_words(struct wk_words *words);

/* Of a column of integers, bools or decimals with no fraction. False if it has over 64 bits. */
bool wk_integer_of_value(const wk_value_type *of, wk_span value, long double *integer);

bool wk_time_of_value(const wk_value_type *of, const char *value, wk_time *time);
