#include "io/formats/parquet/thrift.h"

#include "io/formats/columnar/column.h"
#include "io/formats/onnx/wire.h"

enum { DEEPEST = 32, LONG_LIST = 15 };

static bool take_byte(wk_span *bytes, unsigned *byte) {
    wk_span one;
    return wk_take_bytes(bytes, 1, &one) && (*byte = (unsigned char)*one.data, true);
}

static bool take_fields(wk_span *bytes, wk_thrift_struct *fields, int depth);
static bool take_value(wk_span *bytes, wk_thrift_value *value, int depth);

/* In a list a bool takes a byte. */
static bool skip_item(wk_span *bytes, unsigned type, int depth) {
    return take_value(bytes, &(wk_thrift_value){type <= WK_THRIFT_FALSE ? WK_THRIFT_I8 : type},
                      depth);
}

static bool take_items(wk_span *bytes, wk_thrift_value *value, int depth) {
    bool is_map = value->type == WK_THRIFT_MAP;
    uint64_t count = 0;
    unsigned types = 0;
    if (is_map ? !wk_take_varint(bytes, &count) || (count && !take_byte(bytes, &types))
               : !take_byte(bytes, &types) ||
                     ((count = types >> 4) == LONG_LIST && !wk_take_varint(bytes, &count)))
        return false;
    const char *first = bytes->data;
    for (uint64_t i = 0; i < count; i++)
        if ((is_map && !skip_item(bytes, types >> 4, depth)) ||
            !skip_item(bytes, types & 15, depth))
            return false;
    value->count = !is_map && (types & 15) == WK_THRIFT_STRUCT ? (int64_t)count : 0;
    value->bytes = (wk_span){first, (size_t)(bytes->data - first)};
    return true;
}

static bool take_value(wk_span *bytes, wk_thrift_value *value, int depth) {
    uint64_t number;
    unsigned byte;
    const char *first = bytes->data;
    switch (value->type) {
    case WK_THRIFT_TRUE:
    case WK_THRIFT_FALSE: return value->number = value->type == WK_THRIFT_TRUE, true;
    case WK_THRIFT_I8: return take_byte(bytes, &byte) && (value->number = (int64_t)byte, true);
    case WK_THRIFT_I16:
    case WK_THRIFT_I32:
    case WK_THRIFT_I64:
        return wk_take_varint(bytes, &number) && (value->number = wk_unzigzag(number), true);
    case WK_THRIFT_DOUBLE:
    case WK_THRIFT_UUID:
        return wk_take_bytes(bytes, value->type == WK_THRIFT_UUID ? 16 : 8, &value->bytes);
    case WK_THRIFT_BINARY:
        return wk_take_varint(bytes, &number) && wk_take_bytes(bytes, number, &value->bytes);
    case WK_THRIFT_LIST:
    case WK_THRIFT_SET:
    case WK_THRIFT_MAP: return depth < DEEPEST && take_items(bytes, value, depth + 1);
    case WK_THRIFT_STRUCT:
        return depth < DEEPEST && take_fields(bytes, NULL, depth + 1) &&
               (value->bytes = (wk_span){first, (size_t)(bytes->data - first)}, true);
    default: return false;
    }
}

static bool take_fields(wk_span *bytes, wk_thrift_struct *fields, int depth) {
    uint64_t field = 0;
    for (unsigned header; take_byte(bytes, &header);) {
        if (header == 0) return true;
        wk_thrift_value value = {header & 15};
        field += header >> 4;
        if (header >> 4 == 0 && !wk_take_varint(bytes, &field)) return false;
        if (header >> 4 == 0) field = (uint64_t)wk_unzigzag(field);
        if (!take_value(bytes, &value, depth)) return false;
        if (fields && field < WK_THRIFT_FIELDS) fields->of[field] = value;
    }
    return false;
}

bool wk_thrift_take(wk_span *bytes, wk_thrift_struct *fields) {
    *fields = (wk_thrift_struct){0};
    return take_fields(bytes, fields, 0);
}

wk_thrift_struct wk_thrift_open(wk_thrift_value value) {
    wk_thrift_struct fields = {0};
    if (value.type == WK_THRIFT_STRUCT) (void)take_fields(&value.bytes, &fields, 0);
    return fields;
}

void wk_put_varint(wk_sink *sink, uint64_t number) {
    for (; number > 127; number >>= 7) wk_put_char(sink, (char)(number | 128));
    wk_put_char(sink, (char)number);
}

void wk_thrift_put_field(wk_sink *sink, int *last, int field, wk_thrift_type type) {
    bool is_near = field > *last && field - *last < 16;
    wk_put_char(sink, (char)((is_near ? (unsigned)(field - *last) << 4 : 0) | type));
    if (!is_near) wk_put_varint(sink, 2 * (uint64_t)field);
    *last = field;
}

void wk_thrift_put_integer(wk_sink *sink, int *last, int field, wk_thrift_type type,
                           int64_t number) {
    wk_thrift_put_field(sink, last, field, type);
    wk_put_varint(sink, (uint64_t)number << 1 ^ -(uint64_t)(number < 0));
}

void wk_thrift_put_list(wk_sink *sink, int *last, int field, wk_thrift_type items, int64_t count) {
    wk_thrift_put_field(sink, last, field, WK_THRIFT_LIST);
    wk_put_char(sink, (char)((unsigned)wk_min(count, LONG_LIST) << 4 | items));
    if (count >= LONG_LIST) wk_put_varint(sink, (uint64_t)count);
}

void wk_thrift_put_text(wk_sink *sink, const char *text) {
    wk_put_varint(sink, strlen(text));
    while (*text) wk_put_char(sink, *text++);
}
