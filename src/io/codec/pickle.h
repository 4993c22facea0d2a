/* A Python pickle, read as data. Where Python would import a name or call it, this only records the
 * name and the arguments. The values form a graph that may share parts and have cycles. */
#pragma once

#include "io/span.h"

#include <wick/tensor.h>

#include <stdint.h>

enum { WK_MAX_PICKLE_BYTES = 1 << 30, WK_MAX_PICKLE_VALUES = 1 << 24 };

/* An index into a pickle's values. 0 is a value of kind WK_PY_ABSENT. */
typedef uint32_t wk_py_id;

typedef enum wk_py_kind {
    WK_PY_ABSENT,
    WK_PY_NONE,
    WK_PY_BOOL,
    WK_PY_INT,
    WK_PY_NUMBER, /* a float, or an integer beyond int64; its value is not kept */
    WK_PY_TEXT,
    WK_PY_BYTES,
    WK_PY_GLOBAL,     /* a module's name and a name in it, both text */
    WK_PY_PERSISTENT, /* stands for something outside the pickle */
    WK_PY_TUPLE,
    WK_PY_LIST,
    WK_PY_SET,
    WK_PY_DICT,
    WK_PY_CALL, /* the result of calling something */
} wk_py_kind;

typedef struct wk_py_value {
    uint8_t kind;
    bool keyed;           /* its items are keys and values in turn */
    uint8_t visit;        /* 0, and free for whoever walks the graph */
    uint32_t first, last; /* the cells of its items; 0 if there are none */
    union {
        int64_t integer;
        wk_span text; /* in the pickle's bytes */
        struct {
            wk_py_id module, name;
        } global;
        struct {
            wk_py_id function, args, state;
        } call;
        wk_py_id persistent;
    };
} wk_py_value;

typedef struct wk_py_cell {
    wk_py_id item;
    uint32_t next;
} wk_py_cell;

typedef struct wk_pickle {
    wk_py_value *values;
    wk_py_cell *cells;
    size_t count; /* of values */
    size_t value_bytes, cell_bytes;
    wk_py_id root;
    size_t length; /* of its bytes, which others may follow */
} wk_pickle;

/* Reads protocols 2 to 5, in time and memory proportional to the bytes, which it borrows. */
bool wk_pickle_read(wk_pickle *pickle, wk_span bytes);
void wk_pickle_free(wk_pickle *pickle);

/* Gives up to `room` items of a tuple, and absent values for the rest. Returns their count, or -1
 * if there are more or it is no tuple. */
int wk_py_unpack(const wk_pickle *pickle, const wk_py_value *tuple, const wk_py_value **items,
                 int room);

/* The same for a shape or strides. `counts` has room for WICK_MAX_DIMS. */
int wk_py_counts(const wk_pickle *pickle, const wk_py_value *tuple, int64_t *counts);

static inline bool wk_py_is_count(const wk_py_value *value) {
    return value->kind == WK_PY_INT && value->integer >= 0;
}

static inline bool wk_py_is_text(const wk_py_value *value, const char *text) {
    return value->kind == WK_PY_TEXT && wk_span_is(value->text, text);
}

/* Both are empty for what is no global. */
static inline wk_span wk_py_module(const wk_pickle *pickle, const wk_py_value *global) {
    return global->kind == WK_PY_GLOBAL ? pickle->values[global->global.module].text
                                        : wk_span_of("");
}

static inline wk_span wk_py_name(const wk_pickle *pickle, const wk_py_value *global) {
    return global->kind == WK_PY_GLOBAL ? pickle->values[global->global.name].text : wk_span_of("");
}

typedef struct wk_py_call {
    const wk_py_value *function, *args, *state;
} wk_py_call;

/* All three are absent for what is no call. */
static inline wk_py_call wk_py_call_of(const wk_pickle *pickle, const wk_py_value *value) {
    const wk_py_value *all = pickle->values;
    if (value->kind != WK_PY_CALL) return (wk_py_call){all, all, all};
    return (wk_py_call){&all[value->call.function], &all[value->call.args],
                        &all[value->call.state]};
}

/* Whether the function has one of these names, between spaces, and is in this package or under it.
 */
bool wk_py_calls(const wk_pickle *pickle, wk_py_call call, const char *package, const char *names);
