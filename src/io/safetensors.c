#include "io/safetensors.h"

#include "base/memory.h"
#include "io/label.h"
#include "io/members.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    wick_dtype dtype;
    wk_encoding encoding;
} types[] = {
    {"F32", WICK_FLOAT32, WK_AS_DTYPE},
    {"BF16", WICK_BFLOAT16, WK_AS_DTYPE},
    {"F16", WICK_FLOAT16, WK_AS_DTYPE},
    {"F64", WICK_FLOAT64, WK_AS_DTYPE},
    {"I64", WICK_INT64, WK_AS_DTYPE},
    {"I32", WICK_INT32, WK_AS_DTYPE},
    {"I16", WICK_INT16, WK_AS_DTYPE},
    {"I8", WICK_INT8, WK_AS_DTYPE},
    {"U8", WICK_UINT8, WK_AS_DTYPE},
    {"BOOL", WICK_BOOL8, WK_AS_DTYPE},
    {"U16", WICK_NO_DTYPE, WK_AS_UINT16},
    {"U32", WICK_NO_DTYPE, WK_AS_UINT32},
    {"U64", WICK_NO_DTYPE, WK_AS_UINT64},
    {"F8_E4M3", WICK_NO_DTYPE, WK_AS_FLOAT8_E4M3},
    {"F8_E5M2", WICK_NO_DTYPE, WK_AS_FLOAT8_E5M2},
};

const char *wk_safetensors_type_name(wick_dtype dtype, wk_encoding encoding) {
    size_t i = 0;
    while (encoding ? types[i].encoding != encoding : types[i].dtype != dtype) i++;
    return types[i].name;
}

static bool find_type(const json_t *name, wk_stored_array *array) {
    for (size_t i = 0; i < WK_COUNT(types); i++) {
        if (!wk_span_is((wk_span){json_string_value(name), json_string_length(name)},
                        types[i].name))
            continue;
        array->dtype = types[i].dtype;
        array->encoding = types[i].encoding;
        return true;
    }
    return false;
}

/* Of bytes after the header. */
typedef struct range {
    size_t begin, end;
} range;

typedef struct listing {
    wick_archive *archive;
    wk_member file;
    size_t data_offset;
    range *ranges;
    size_t count, capacity;
} listing;

static bool is_list_of_sizes(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (!json_is_integer(item) || json_integer_value(item) < 0) return false;
    }
    return json_is_array(list);
}

static int64_t integer_at(const json_t *list, size_t index) {
    return json_integer_value(json_array_get(list, index));
}

static bool read_range(const listing *list, const json_t *offsets, range *bytes) {
    if (!is_list_of_sizes(offsets) || json_array_size(offsets) != 2 ||
        integer_at(offsets, 0) > integer_at(offsets, 1))
        return wk_fail(WICK_ERROR_FORMAT, "data_offsets must be two rising byte positions");
    *bytes = (range){(size_t)integer_at(offsets, 0), (size_t)integer_at(offsets, 1)};
    size_t available = list->file.bytes.size - list->data_offset;
    return bytes->end <= available ||
           wk_fail(WICK_ERROR_FORMAT,
                   "the file is cut short: it needs %zu bytes of data, and has %zu", bytes->end,
                   available);
}

static bool note_range(listing *list, range bytes) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 256;
        range *larger = wk_realloc_array(list->ranges, capacity, sizeof *larger);
        if (!larger) return false;
        list->ranges = larger;
        list->capacity = capacity;
    }
    list->ranges[list->count++] = bytes;
    return true;
}

static bool skip_type(listing *list, wk_span name, const json_t *type) {
    char reason[sizeof(wk_excerpt) + 32];
    (void)snprintf(reason, sizeof reason, "a tensor of type %s",
                   wk_excerpt_of(json_string_value(type), json_string_length(type)).chars);
    return wk_archive_skip_tensor(list->archive, name, reason);
}

static bool add_tensor(listing *list, wk_span name, const json_t *about) {
    const json_t *type = json_object_get(about, "dtype"), *shape = json_object_get(about, "shape");
    if (!json_is_string(type)) return wk_fail(WICK_ERROR_FORMAT, "it has no dtype");
    if (!is_list_of_sizes(shape))
        return wk_fail(WICK_ERROR_FORMAT, "its shape must be a list of sizes");
    range bytes;
    if (!read_range(list, json_object_get(about, "data_offsets"), &bytes) ||
        !note_range(list, bytes))
        return false;

    wk_stored_array array = {.offset = list->data_offset + bytes.begin};
    if (!find_type(type, &array)) return skip_type(list, name, type);
    if (json_array_size(shape) > WICK_MAX_DIMS)
        return wk_archive_skip_tensor(list->archive, name, "a tensor of too many dims");
    array.ndim = (int)json_array_size(shape);
    for (int d = 0; d < array.ndim; d++) array.size[d] = integer_at(shape, (size_t)d);
    size_t end;
    if (!wk_check_stored(&array, SIZE_MAX / 2, &end)) return false;
    if (end - array.offset != bytes.end - bytes.begin)
        return wk_fail(WICK_ERROR_FORMAT,
                       "its dtype and shape take %zu bytes, and its data_offsets span %zu",
                       end - array.offset, bytes.end - bytes.begin);
    return wk_archive_add_stored(list->archive, name, &list->file, &array);
}

static bool check_metadata_item(void *context, wk_scanner *text, wk_span name) {
    (void)context;
    if (wk_peek(text) != '"')
        return wk_fail(WICK_ERROR_FORMAT, "the value of '%s' is not a string",
                       wk_quote(name).chars);
    json_t *value = wk_next_value(text);
    bool ok = value != NULL;
    json_decref(value);
    return ok;
}

static bool read_metadata(wick_archive *archive, wk_scanner *text) {
    if (archive->metadata) return wk_fail(WICK_ERROR_FORMAT, "it is there twice");
    if (wk_accept_word(text, "null")) return true;
    const char *start = text->at;
    if (!wk_each_member(text, check_metadata_item, NULL)) return false;
    size_t length = (size_t)(text->at - start);
    archive->metadata = wk_calloc(length + 1, 1);
    if (archive->metadata) memcpy(archive->metadata, start, length);
    return archive->metadata;
}

static bool read_member(void *context, wk_scanner *text, wk_span name) {
    listing *list = context;
    bool ok;
    if (wk_span_is(name, WK_SAFETENSORS_METADATA)) {
        ok = read_metadata(list->archive, text);
    } else {
        json_t *about = wk_next_value(text);
        ok = about && add_tensor(list, name, about);
        json_decref(about);
    }
    if (!ok) wk_error_prefix(wk_quote(name).chars);
    return ok;
}

static int compare_ranges(const void *left, const void *right) {
    const range *a = left, *b = right;
    if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* Every byte of data belongs to exactly one tensor. */
static bool check_coverage(listing *list) {
    if (list->count > 0) qsort(list->ranges, list->count, sizeof(range), compare_ranges);
    size_t covered = 0;
    for (const range *next = list->ranges; list->count > 0; next++, list->count--) {
        if (next->begin != covered)
            return wk_fail(WICK_ERROR_FORMAT, "its tensors %s at byte %zu of the data",
                           next->begin < covered ? "overlap" : "leave a gap",
                           next->begin < covered ? next->begin : covered);
        covered = next->end;
    }
    size_t extra = list->file.bytes.size - list->data_offset - covered;
    return extra == 0 ||
           wk_fail(WICK_ERROR_FORMAT, "it has %zu bytes after its last tensor", extra);
}

static bool list_safetensors(wick_archive *archive, const wk_source *source,
                             const wick_load_opts *opts) {
    (void)opts;
    if (source->size < WK_SAFETENSORS_LENGTH_BYTES)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short: it has only %zu bytes", source->size);
    uint64_t length = 0;
    for (int i = 0; i < WK_SAFETENSORS_LENGTH_BYTES; i++)
        length |= (uint64_t)(unsigned char)source->data[i] << (8 * i);
    if (length > WK_SAFETENSORS_MAX_HEADER)
        return wk_fail(WICK_ERROR_FORMAT,
                       "not a safetensors file: its header would be %" PRIu64
                       " bytes, and the limit is %d",
                       length, WK_SAFETENSORS_MAX_HEADER);
    size_t available = source->size - WK_SAFETENSORS_LENGTH_BYTES;
    if (length > available)
        return wk_fail(WICK_ERROR_FORMAT,
                       "it is cut short: its header needs %" PRIu64 " bytes, and it has %zu",
                       length, available);

    const char *header = source->data + WK_SAFETENSORS_LENGTH_BYTES;
    wk_scanner text = {source->data, header, header + length};
    listing list = {archive, {*source}, WK_SAFETENSORS_LENGTH_BYTES + length};
    bool ok =
        wk_each_member(&text, read_member, &list) && wk_expect_end(&text) && check_coverage(&list);
    free(list.ranges);
    return ok;
}

static bool sniff_safetensors(const wk_source *source) {
    return source->size > WK_SAFETENSORS_LENGTH_BYTES &&
           memcmp(source->data + 4, "\0\0\0\0{", 5) == 0;
}

const wk_format wk_safetensors_format = {.endings = "safetensors",
                                         .is_binary = true,
                                         .sniff = sniff_safetensors,
                                         .list = list_safetensors,
                                         .write_named = wk_safetensors_write};
