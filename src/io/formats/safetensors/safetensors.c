#include "io/formats/safetensors/safetensors.h"

#include "base/memory.h"
#include "io/codec/little_endian.h"
#include "io/formats/json/members.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of bytes after the header. */
typedef struct range {
    size_t begin, end;
} range;

typedef struct listing {
    wick_archive *archive;
    wk_member file;
    size_t data_offset;
    range *ranges;
    int64_t count;
} listing;

typedef struct sizes {
    bool given, valid;
    int64_t count;
    int64_t items[WICK_MAX_DIMS]; /* the first of them */
} sizes;

/* What the header says of a tensor. */
typedef struct description {
    char *type;
    size_t type_length;
    sizes shape, offsets;
} description;

static bool read_size(void *context, wk_scanner *text) {
    sizes *list = context;
    int64_t size;
    if (!wk_next_size(text, &size)) return false;
    list->valid &= size >= 0;
    if (list->count < WICK_MAX_DIMS) list->items[list->count] = size;
    list->count++;
    return true;
}

static bool read_field(void *context, wk_scanner *text, wk_span name) {
    description *about = context;
    bool is_type = wk_span_is(name, "dtype");
    sizes *list = wk_span_is(name, "shape")          ? &about->shape
                  : wk_span_is(name, "data_offsets") ? &about->offsets
                                                     : NULL;
    if ((is_type && about->type) || (list && list->given))
        return wk_fail(WICK_ERROR_FORMAT, "it has its %s twice", name.data);
    if (is_type && wk_peek(text) == '"') {
        about->type = wk_next_string(text, &about->type_length);
        return about->type != NULL;
    }
    if (!list) return wk_skip_value(text);
    *list = (sizes){.given = true, .valid = wk_peek(text) == '['};
    return list->valid ? wk_each_item(text, read_size, list) : wk_skip_value(text);
}

static bool read_range(const listing *list, const sizes *offsets, range *bytes) {
    if (!offsets->valid || offsets->count != 2 || offsets->items[0] > offsets->items[1])
        return wk_fail(WICK_ERROR_FORMAT, "data_offsets must be two rising byte positions");
    *bytes = (range){(size_t)offsets->items[0], (size_t)offsets->items[1]};
    size_t available = list->file.bytes.size - list->data_offset;
    return bytes->end <= available ||
           wk_fail(WICK_ERROR_FORMAT,
                   "the file is cut short: it needs %zu bytes of data, and has %zu", bytes->end,
                   available);
}

static bool add_tensor(listing *list, wk_span name, const description *about) {
    wk_span type = {about->type, about->type_length};
    if (!type.data) return wk_fail(WICK_ERROR_FORMAT, "it has no dtype");
    if (!about->shape.valid) return wk_fail(WICK_ERROR_FORMAT, "its shape must be a list of sizes");
    range bytes;
    if (!read_range(list, &about->offsets, &bytes) ||
        !wk_make_room((void *)&list->ranges, list->count, sizeof bytes))
        return false;
    list->ranges[list->count++] = bytes;

    wk_stored_array array = {wk_type_named(WK_SAFETENSORS_NAME, type.data, type.length),
                             .offset = list->data_offset + bytes.begin};
    if (!array.type) {
        wk_excerpt unknown = wk_excerpt_of(type.data, type.length);
        return wk_archive_skip_tensor(list->archive, name,
                                      wk_phrase_of("a tensor of type %s", unknown.chars).chars);
    }
    if (about->shape.count > WICK_MAX_DIMS)
        return wk_archive_skip_tensor(list->archive, name, "a tensor of too many dims");
    array.ndim = (int)about->shape.count;
    for (int d = 0; d < array.ndim; d++) array.size[d] = about->shape.items[d];
    size_t end;
    if (!wk_check_stored(&array, SIZE_MAX / 2, &end)) return false;
    if (end - array.offset != bytes.end - bytes.begin)
        return wk_fail(WICK_ERROR_FORMAT,
                       "its dtype and shape take %zu bytes, and its data_offsets span %zu",
                       end - array.offset, bytes.end - bytes.begin);
    return wk_archive_add_stored(list->archive, name, &list->file, &array);
}

static bool read_tensor(listing *list, wk_scanner *text, wk_span name) {
    description about = {0};
    bool ok = wk_peek(text) == '{'
                  ? wk_check_extent(text) && wk_each_member(text, read_field, &about)
                  : wk_skip_value(text);
    ok = ok && add_tensor(list, name, &about);
    free(about.type);
    return ok;
}

static bool read_note(void *metadata, wk_scanner *text, wk_span name) {
    if (wk_peek(text) != '"')
        return wk_fail(WICK_ERROR_FORMAT, "the value of '%s' is not a string",
                       wk_quote(name).chars);
    size_t length;
    char *value = wk_next_string(text, &length);
    bool ok = value && wk_add_note(metadata, name, (wk_span){value, length});
    free(value);
    return ok;
}

static bool read_metadata(wick_archive *archive, wk_scanner *text) {
    if (archive->metadata.text) return wk_fail(WICK_ERROR_FORMAT, "it is there twice");
    return wk_accept_word(text, "null") || (wk_reserve_notes(&archive->metadata, 0) &&
                                            wk_each_member(text, read_note, &archive->metadata));
}

static bool is_no_tie(const void *context, wk_note note) {
    const wick_archive *archive = context;
    const wk_entry *entry = wk_entry_named(archive, note.key);
    int64_t twin = entry ? entry->about.tied_to : -1;
    return twin < 0 || strcmp(archive->entries.items[twin]->about.name, note.value) != 0;
}

/* safetensors' own save_model leaves a tied tensor out, and notes its name with that of its twin.
 */
static bool add_ties(wick_archive *archive) {
    int64_t stored = archive->entries.count;
    for (wk_note note = {0}; wk_next_note(&archive->metadata, &note);) {
        int64_t twin = wk_archive_lookup(archive, wk_span_of(note.value));
        wk_span name = wk_span_of(note.key);
        if (twin >= 0 && twin < stored && archive->entries.items[twin]->about.stored_bytes > 0 &&
            wk_can_note_tie(note.key, note.value) && wk_archive_lookup(archive, name) < 0 &&
            !wk_archive_add_copy(archive, name, archive->entries.items[twin]))
            return false;
    }
    if (archive->entries.count > stored) wk_filter_notes(&archive->metadata, is_no_tie, archive);
    return true;
}

static bool read_member(void *context, wk_scanner *text, wk_span name) {
    listing *list = context;
    bool ok = wk_span_is(name, WK_SAFETENSORS_METADATA) ? read_metadata(list->archive, text)
                                                        : read_tensor(list, text, name);
    return ok || wk_blame(name);
}

static int compare_ranges(const void *left, const void *right) {
    const range *a = left, *b = right;
    if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* Every byte of data belongs to exactly one tensor. */
static bool check_coverage(listing *list) {
    if (list->count > 0) qsort(list->ranges, (size_t)list->count, sizeof(range), compare_ranges);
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
    uint64_t length = wk_little_endian(source->data, WK_SAFETENSORS_LENGTH_BYTES);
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
    bool ok = wk_each_member(&text, read_member, &list) && wk_expect_end(&text) &&
              check_coverage(&list) && add_ties(archive);
    free(list.ranges);
    return ok;
}

static bool sniff_safetensors(const wk_source *source) {
    return source->size > WK_SAFETENSORS_LENGTH_BYTES &&
           memcmp(source->data + 4, "\0\0\0\0{", 5) == 0;
}

const wk_format wk_safetensors_format = {.endings = "safetensors",
                                         .is_binary = true,
                                         .has_metadata = true,
                                         .sniff = sniff_safetensors,
                                         .list = list_safetensors,
                                         .write_named = wk_safetensors_write};
