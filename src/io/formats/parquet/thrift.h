/* Thrift's compact protocol, in which Parquet describes itself. The caller sets the error. */
#pragma once

#include "io/file/sink.h"
#include "text/scan.h"

typedef enum wk_thrift_type {
    WK_THRIFT_ABSENT,
    WK_THRIFT_TRUE,
    WK_THRIFT_FALSE,
    WK_THRIFT_I8,
    WK_THRIFT_I16,
    WK_THRIFT_I32,
    WK_THRIFT_I64,
    WK_THRIFT_DOUBLE,
    WK_THRIFT_BINARY,
    WK_THRIFT_LIST,
    WK_THRIFT_SET,
    WK_THRIFT_MAP,
    WK_THRIFT_STRUCT,
    WK_THRIFT_UUID,
} wk_thrift_type;

typedef struct wk_thrift_value {
    wk_thrift_type type;
    int64_t number; /* an integer or a bool */
    int64_t count;  /* of the structs in a list */
    wk_span bytes;  /* a string, a struct, or those structs */
} wk_thrift_value;

enum { WK_THRIFT_FIELDS = 20 };

/* By number; later ones are passed over. */
typedef struct wk_thrift_struct {
    wk_thrift_value of[WK_THRIFT_FIELDS];
} wk_thrift_struct;

/* Takes a struct off the start. False if it is malformed. */
bool wk_thrift_take(wk_span *bytes, wk_thrift_struct *fields);

/* The fields of a value; none, if it is no struct. */
wk_thrift_struct wk_thrift_open(wk_thrift_value value);

/* ---- Writing. `last` is the number of the field before, which starts at 0. ---- */

void wk_put_varint(wk_sink *sink, uint64_t number);
void wk_thrift_put_field(wk_sink *sink, int *last, int field, wk_thrift_type type);
void wk_thrift_put_integer(wk_sink *sink, int *last, int field, wk_thrift_type type,
                           int64_t number);
void wk_thrift_put_list(wk_sink *sink, int *last, int field, wk_thrift_type items, int64_t count);
void wk_thrift_put_text(wk_sink *sink, const char *text);

static inline int64_t wk_unzigzag(uint64_t number) {
    return (int64_t)(number >> 1 ^ -(number & 1));
}
