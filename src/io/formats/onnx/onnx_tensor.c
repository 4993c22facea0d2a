/* Where the elements of an ONNX tensor lie: raw, in a typed field, or in another file. */
#include "base/memory.h"
#include "io/formats/onnx/onnx.h"
#include "io/open.h"
#include "io/report.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DIMS = 1, DATA_TYPE, SEGMENT, FLOATS, INT32S, INT64S = 7, NAME, RAW, DOUBLES, UINT64S };
enum { EXTERNAL = 13, LOCATION, TYPE_OF_STRINGS = 8 };

// clang-format off
static const uint8_t types[] = {
    [1] = WICK_FLOAT32, WICK_UINT8, WICK_INT8, WK_UINT16, WICK_INT16, WICK_INT32, WICK_INT64,
    [9] = WICK_BOOL8, WICK_FLOAT16, WICK_FLOAT64, WK_UINT32, WK_UINT64,
    [16] = WICK_BFLOAT16, WK_FLOAT8_E4M3, WK_FLOAT8_E4M3FNUZ, WK_FLOAT8_E5M2, WK_FLOAT8_E5M2FNUZ,
    [21] = WK_UINT4, WK_INT4, WK_FLOAT4, WK_FLOAT8_E8M0};
// clang-format on

/* All else is in int32_data, as the bits of an item. */
static uint64_t field_of(wick_dtype type) {
    if (type == WICK_FLOAT32 || type == WICK_FLOAT64)
        return type == WICK_FLOAT32 ? FLOATS : DOUBLES;
    return type == WICK_INT64 ? INT64S : type == WK_UINT32 || type == WK_UINT64 ? UINT64S : INT32S;
}

/* The branches of a graph may use one name each. Those after the first get #2 and so on. */
static bool add_array(wk_onnx_file *file, wk_span name, const wk_member *member,
                      const wk_stored_array *array) {
    size_t end;
    if (!wk_check_stored(array, member->bytes.size, &end)) return false;
    if (end != member->bytes.size)
        return wk_fail(WICK_ERROR_FORMAT, "it has %zu bytes too many for its shape, %s",
                       member->bytes.size - end, wk_stored_shape_text(array).chars);
    if (wk_archive_lookup(file->archive, name) < 0)
        return wk_archive_add_stored(file->archive, name, member, array);
    wk_map_value *repeats = wk_map_add(&file->repeats, name.data, name.length);
    char *other =
        repeats ? wk_new_string("%.*s#%" PRId64, (int)name.length, name.data, 2 + repeats->number++)
                : NULL;
    bool ok = other && wk_archive_add_stored(file->archive, wk_span_of(other), member, array);
    free(other);
    return ok;
}

static wk_member part_of(const wk_source *file, wk_span bytes) {
    return (wk_member){{bytes.data, bytes.length, file->storage}};
}

/* Gives the bytes of the items, or -1. It writes as many as `into` has room for, if there is one.
 */
static int64_t copy_numbers(wk_span message, uint64_t field, wick_dtype type, wk_storage *into,
                            wk_span *last) {
    int64_t used = 0, size = wk_itemsize(type);
    wk_wire wire = {message};
    while (wk_next_field(&wire)) {
        if (wire.field.number != field) continue;
        wk_span rest = *last = wire.field.bytes;
        for (uint64_t number; rest.length > 0;) {
            bool is_raw = type == WICK_FLOAT32 || type == WICK_FLOAT64;
            wk_span item = rest;
            char bytes[8];
            if (is_raw) {
                rest.length = 0;
            } else {
                if (!wk_take_varint(&rest, &number)) return -1;
                for (int i = 0; i < 8; i++) bytes[i] = (char)(number >> 8 * i);
                item = (wk_span){bytes, (size_t)size};
            }
            if (into && (size_t)used + item.length <= into->bytes)
                memcpy(into->data + used, item.data, item.length);
            used += (int64_t)item.length;
        }
    }
    return wire.failed ? -1 : used;
}

bool wk_onnx_add_numbers(wk_onnx_file *file, wk_span name, wk_span message, uint64_t field,
                         wk_stored_array array) {
    wk_span last = {message.data, 0};
    int64_t bytes = copy_numbers(message, field, array.type, NULL, &last);
    if (bytes < 0) return false;
    if (array.ndim < 0)
        array = (wk_stored_array){array.type, .ndim = 1, {bytes / wk_itemsize(array.type)}};
    bool is_raw = array.type == WICK_FLOAT32 || array.type == WICK_FLOAT64;
    if (bytes == 0 || (is_raw && (size_t)bytes == last.length)) {
        wk_member member = part_of(&file->model.bytes, last);
        return add_array(file, name, &member, &array);
    }
    wk_storage *own = wk_storage_new((size_t)bytes);
    bool ok = own && copy_numbers(message, field, array.type, own, &last) >= 0 &&
              add_array(file, name, &(wk_member){{own->data, own->bytes, own}}, &array);
    wk_storage_release(own);
    return ok;
}

typedef struct description {
    wk_stored_array array;
    uint64_t code, location;
    wk_span name, raw, path, offset, length;
    bool is_segment;
} description;

static bool read_external(wk_span message, description *about) {
    wk_span pair[2] = {{"", 0}, {"", 0}};
    wk_wire wire = {message};
    while (wk_next_field(&wire))
        if (wire.field.number <= 2) pair[wire.field.number - 1] = wire.field.bytes;
    if (wk_span_is(pair[0], "location")) about->path = pair[1];
    if (wk_span_is(pair[0], "offset")) about->offset = pair[1];
    if (wk_span_is(pair[0], "length")) about->length = pair[1];
    return !wire.failed;
}

static bool read_dims(wk_span bytes, wk_stored_array *array) {
    for (uint64_t size; bytes.length > 0; array->ndim += array->ndim <= WICK_MAX_DIMS) {
        if (!wk_take_varint(&bytes, &size)) return false;
        if (array->ndim < WICK_MAX_DIMS) array->size[array->ndim] = (int64_t)size;
    }
    return true;
}

static bool describe(wk_span message, description *about) {
    wk_wire wire = {message};
    while (wk_next_field(&wire)) {
        wk_span bytes = wire.field.bytes;
        switch (wire.field.number) {
        case DIMS: wire.failed = !read_dims(bytes, &about->array); break;
        case DATA_TYPE: wire.failed = !wk_take_varint(&bytes, &about->code); break;
        case LOCATION: wire.failed = !wk_take_varint(&bytes, &about->location); break;
        case EXTERNAL: wire.failed = !read_external(bytes, about); break;
        case SEGMENT: about->is_segment = true; break;
        case NAME: about->name = bytes; break;
        case RAW: about->raw = bytes; break;
        default: break;
        }
    }
    if (about->code < WK_COUNT(types)) about->array.type = types[about->code];
    return !wire.failed;
}

static const wk_source *external_file(wk_onnx_file *file, wk_span path) {
    wk_map_value *place = wk_map_add(&file->places, path.data, path.length);
    if (place && !place->number &&
        wk_make_room((void *)&file->externals, file->external_count, sizeof *file->externals) &&
        wk_open_beside(&file->externals[file->external_count], file->archive, path, file->opts))
        place->number = ++file->external_count;
    return place && place->number ? &file->externals[place->number - 1] : NULL;
}

static bool add_external(wk_onnx_file *file, wk_span name, const description *about) {
    if (!about->path.length) return wk_fail(WICK_ERROR_FORMAT, "its external data has no location");
    const wk_source *other = external_file(file, about->path);
    size_t needed;
    if (!other || !wk_check_stored(&about->array, SIZE_MAX, &needed)) return false;
    int64_t offset = about->offset.data ? wk_count_in(about->offset) : 0;
    int64_t length = about->length.data ? wk_count_in(about->length) : (int64_t)needed;
    if (offset < 0 || length < 0 || (size_t)offset + (size_t)length > other->size)
        return wk_fail(WICK_ERROR_FORMAT,
                       "its offset and length do not lie inside %s, which has %zu bytes",
                       wk_quote(about->path).chars, other->size);
    wk_member member =
        part_of(other, (wk_span){length ? other->data + offset : "", (size_t)length});
    return add_array(file, name, &member, &about->array);
}

bool wk_onnx_add_tensor(wk_onnx_file *file, wk_span name, wk_span message) {
    description about = {.name = {"", 0}};
    if (!describe(message, &about)) return false;
    if (!name.data) name = about.name;
    if (about.code == TYPE_OF_STRINGS)
        return wk_archive_skip(file->archive, name, "a tensor of strings");
    if (!about.array.type || about.is_segment || about.array.ndim > WICK_MAX_DIMS)
        return wk_archive_skip_tensor(
            file->archive, name,
            about.is_segment ? "a segment of a tensor"
            : about.array.type
                ? "a tensor of too many dims"
                : wk_phrase_of("a tensor of ONNX's type %" PRIu64, about.code).chars);
    wk_member raw = part_of(&file->model.bytes, about.raw);
    bool ok = about.location   ? add_external(file, name, &about)
              : about.raw.data ? add_array(file, name, &raw, &about.array)
                               : wk_onnx_add_numbers(file, name, message,
                                                     field_of(about.array.type), about.array);
    return ok || wk_blame(name);
}
