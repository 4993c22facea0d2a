#include "io/formats/arrow/arrow.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

enum { NAME, TYPE_KIND = 2, TYPE, ENCODING, CHILDREN }; /* of a field */
enum { DEEPEST = 64 };

enum {
    NULLS = 1,
    INTEGER,
    FLOAT,
    BINARY,
    UTF8,
    BOOL,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    INTERVAL,
    LIST,
    STRUCT,
    UNION,
    FIXED_BINARY,
    FIXED_LIST,
    MAP,
    DURATION,
    LONG_BINARY,
    LONG_UTF8,
    LONG_LIST,
    RUNS,
    BINARY_VIEW,
    UTF8_VIEW,
    LIST_VIEW,
    LONG_LIST_VIEW,
};

typedef struct walk {
    wk_columnar *table;
    wk_arrow_field **fields;
    wk_flatbuffer *buffer;
    wk_arrow_place next;
    size_t steps; /* that are left, since tables may be shared */
} walk;

typedef struct path {
    const char *name, *problem;
    wk_arrow_field field;
    bool is_list, is_unnamed;
    int depth;
} path;

static bool fail_damaged(void) { return wk_fail(WICK_ERROR_FORMAT, "its Arrow schema is damaged"); }

static int buffers_of(wk_flatbuffer *buffer, int kind, uint64_t type) {
    switch (kind) {
    case NULLS:
    case RUNS: return 0;
    case STRUCT:
    case FIXED_LIST: return 1;
    case UNION: return 1 + (wk_fb_number(buffer, type, 0, 2, 0) != 0);
    case BINARY:
    case UTF8:
    case LONG_BINARY:
    case LONG_UTF8:
    case LIST_VIEW:
    case LONG_LIST_VIEW: return 3;
    default: return 2;
    }
}

static wk_value_type integer_type(wk_flatbuffer *buffer, uint64_t type) {
    static const wick_dtype types[2][9] = {
        {[1] = WICK_UINT8, WK_UINT16, [4] = WK_UINT32, [8] = WK_UINT64},
        {[1] = WICK_INT8, WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64}};
    uint64_t width = (uint64_t)wk_fb_number(buffer, type, 0, 4, 0) / 8;
    if (width == 16 && wk_fb_number(buffer, type, 1, 1, 0))
        return (wk_value_type){WK_DECIMALS, .width = 16}; /* from Polars */
    wick_dtype dtype = width <= 8 ? types[wk_fb_number(buffer, type, 1, 1, 0) != 0][width] : 0;

    return (wk_value_type){WK_NUMBERS, .width = (int64_t)width, dtype};
}

static wk_value_type time_type(wk_flatbuffer *buffer, int kind, uint64_t type) {
    static const int64_t units[] = {WK_NANOS_A_SECOND, 1000000, 1000, 1};
    int64_t unit = wk_fb_number(buffer, type, 0, 2, kind != TIMESTAMP) & 3;
    if (kind == DATE)
        return (wk_value_type){WK_TIMES, .width = unit ? 8 : 4,
                               .unit = unit ? units[1] : WK_SECONDS_A_DAY * units[0]};
    if (kind != TIMESTAMP)
        return (wk_value_type){WK_DURATIONS, .width = kind == TIME && unit < 2 ? 4 : 8,
                               .unit = units[unit]};
    wk_span zone = wk_fb_vector(buffer, type, 1, 1);
    return (wk_value_type){WK_TIMES, .width = 8, .unit = units[unit],
                           .has_zone = zone.length && !wk_span_is(zone, "UTC") &&
                                       !wk_span_is(zone, "Etc/UTC") && !wk_span_is(zone, "+00:00")};
}

static void read_type(wk_flatbuffer *buffer, int kind, uint64_t type, wk_stored_column *column,
                      wk_arrow_field *field) {
    static const wick_dtype floats[] = {WICK_FLOAT16, WICK_FLOAT32, WICK_FLOAT64};
    wk_value_type *of = &column->of;
    if (kind == INTEGER) {
        *of = integer_type(buffer, type);
        if (of->kind == WK_NUMBERS && !of->type)
            column->problem = "integers of an odd width", column->holds_numbers = true;
    } else if (kind == NULLS) {
        *of = (wk_value_type){WK_NUMBERS, .width = 4, WICK_INT32};
        field->layout = WK_ARROW_NULLS;
    } else if (kind == FIXED_BINARY) {
        *of = (wk_value_type){WK_TEXTS, .width = wk_fb_number(buffer, type, 0, 4, 0)};
        if (of->width < 1 || of->width > UINT16_MAX) column->problem = "bytes";
    } else if (kind == FLOAT || kind == BOOL) {
        of->type = kind == BOOL ? WICK_BOOL8 : floats[wk_fb_number(buffer, type, 0, 2, 0) % 3];
        of->width = wk_itemsize(of->type);
        field->layout = kind == BOOL ? WK_ARROW_BITS : WK_ARROW_FIXED;
    } else if (kind == DECIMAL) {
        *of = (wk_value_type){WK_DECIMALS, .width = wk_fb_number(buffer, type, 2, 4, 128) / 8,
                              .scale = (int16_t)wk_fb_number(buffer, type, 1, 4, 0)};
        buffer->is_damaged |= of->width < 4 || of->width > 32;
    } else if (kind == DATE || kind == TIME || kind == TIMESTAMP || kind == DURATION) {
        *of = time_type(buffer, kind, type);
    } else if (kind == BINARY || kind == UTF8 || kind == LONG_BINARY || kind == LONG_UTF8 ||
               kind == BINARY_VIEW || kind == UTF8_VIEW) {
        of->kind = WK_TEXTS;
        field->layout = kind <= UTF8        ? WK_ARROW_OFFSETS
                        : kind <= LONG_UTF8 ? WK_ARROW_LONG_OFFSETS
                                            : WK_ARROW_VIEWS;
    } else {
        column->problem = "of a type that has no dtype";
        column->holds_numbers = true;
    }
}

static bool add_leaf(walk *w, int kind, uint64_t type, path to) {
    if (!wk_make_room((void *)w->fields, w->table->count, sizeof **w->fields)) return false;
    wk_arrow_field *field = &(*w->fields)[w->table->count];
    wk_stored_column *column = wk_add_stored_column(w->table, to.name);
    if (!column) return false;
    *field = to.field;
    column->is_list = to.is_list;
    read_type(w->buffer, kind, type, column, field);
    if (column->problem) return true;
    column->holds_numbers = column->of.kind != WK_TEXTS;
    column->problem = to.problem;
    return true;
}

/* From a field that has children to them. */
static void descend(walk *w, int kind, uint64_t type, path *to) {
    bool is_list = kind == LIST || kind == LONG_LIST || kind == FIXED_LIST;
    if (to->is_list || to->field.depth == WK_ARROW_DEEPEST)
        to->problem = is_list ? "lists in lists" : "nested in a list";
    else if (!is_list && kind != STRUCT)
        to->problem = kind == MAP ? "in a map" : "in a union, runs or a view of lists";
    else
        to->field.outer[to->field.depth++] = to->field.place;
    to->is_list |= to->is_unnamed = is_list;
    to->field.offset_bytes = kind == LIST ? 4 : kind == LONG_LIST ? 8 : 0;
    to->field.length = kind == FIXED_LIST ? wk_fb_number(w->buffer, type, 0, 4, 0) : 1;
    w->buffer->is_damaged |= to->field.length < 0;
}

static bool read_field(walk *w, uint64_t field, path to) {
    wk_flatbuffer *buffer = w->buffer;
    wk_span own = wk_fb_vector(buffer, field, NAME, 1),
            children = wk_fb_vector(buffer, field, CHILDREN, 4);
    int kind = (int)wk_fb_number(buffer, field, TYPE_KIND, 1, 0);
    uint64_t type = wk_fb_child(buffer, field, TYPE),
             encoding = wk_fb_child(buffer, field, ENCODING);
    if (buffer->is_damaged || to.depth++ > DEEPEST || w->steps-- == 0 ||
        strlen(to.name) + own.length > WK_MAX_NAME_BYTES)
        return fail_damaged();
    if (kind > LONG_LIST_VIEW)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "its Arrow schema has an unknown type, %d", kind);
    to.field.place = w->next;
    w->next.node++;
    w->next.buffer += encoding ? 2 : buffers_of(buffer, kind, type);
    w->next.view += !encoding && (kind == BINARY_VIEW || kind == UTF8_VIEW);
    if (encoding) {
        uint64_t indices = wk_fb_child(buffer, encoding, 1);
        int64_t width = indices ? integer_type(buffer, indices).width : 4;
        buffer->is_damaged |= width < 1 || width > 8 || kind == NULLS;
        to.field.index_bytes = (int)width;
        to.field.dictionary = wk_fb_number(buffer, encoding, 0, 8, 0);
    }
    char *name = to.is_unnamed ? wk_new_string("%s", to.name)
                               : wk_new_string("%s%s%.*s", to.name, *to.name ? "." : "",
                                               (int)own.length, own.data);
    bool is_leaf = encoding || (!children.length && kind != STRUCT), ok = (to.name = name);
    if (!is_leaf) descend(w, kind, type, &to);
    ok = ok && (!is_leaf || add_leaf(w, kind, type, to));
    for (size_t i = 0; ok && !is_leaf && i < children.length / 4; i++)
        ok = read_field(w, wk_fb_item(buffer, children, i), to);
    free(name);
    return ok;
}

bool wk_read_arrow_schema(wk_columnar *table, wk_arrow_field **fields, wk_flatbuffer *buffer,
                          uint64_t schema) {
    enum { ENDIANNESS, FIELDS };
    wk_span all = wk_fb_vector(buffer, schema, FIELDS, 4);
    walk w = {table, fields, buffer, .steps = buffer->bytes.length / 4};
    if (wk_fb_number(buffer, schema, ENDIANNESS, 2, 0))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it is big-endian");
    for (size_t i = 0; i < all.length / 4; i++)
        if (!read_field(&w, wk_fb_item(buffer, all, i), (path){"", .field.length = 1}))
            return false;
    return !buffer->is_damaged || fail_damaged();
}

bool wk_take_arrow_message(wk_span *bytes, wk_flatbuffer *message) {
    size_t lead = bytes->length >= 8 && wk_little_endian(bytes->data, 4) == UINT32_MAX ? 8 : 4;
    wk_span before;
    *message = (wk_flatbuffer){0};
    return (wk_take_bytes(bytes, lead, &before) &&
            wk_take_bytes(bytes, wk_little_endian(before.data + lead - 4, 4), &message->bytes)) ||
           wk_fail(WICK_ERROR_FORMAT, "it is cut short");
}

bool wk_read_arrow_message(wk_columnar *table, wk_arrow_field **fields, wk_span *bytes) {
    wk_flatbuffer message;
    if (!wk_take_arrow_message(bytes, &message)) return false;
    uint64_t root = wk_fb_follow(&message, 0);
    if (wk_fb_number(&message, root, WK_MESSAGE_KIND, 1, 0) != WK_ARROW_SCHEMA)
        return fail_damaged();
    return wk_read_arrow_schema(table, fields, &message,
                                wk_fb_child(&message, root, WK_MESSAGE_HEADER));
}
