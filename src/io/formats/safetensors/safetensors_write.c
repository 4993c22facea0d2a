/* The header keeps the archive's order. The data starts at a multiple of 8 and has the widest
 * elements first, so that every tensor is aligned although no padding is allowed. */
#include "io/formats/safetensors/safetensors.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/export.h"
#include "io/file/sink.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { WIDEST = 8 };

static wick_dtype type_of(const wk_export *export, int64_t index) {
    return wk_export_type(export, index, WK_SAFETENSORS_NAME);
}

static const wick_entry *about(const wk_export *export, int64_t index) {
    return &export->archive->entries.items[index]->about;
}

static const wk_metadata *metadata_of(const wk_export *export) {
    const wick_archive *replaced = export->opts->replaces;
    if (export->archive->metadata.text) return &export->archive->metadata;
    return replaced && replaced->metadata.text ? &replaced->metadata : &wk_default_metadata;
}

/* Whether the entry is only noted in the metadata, as the same as its twin. */
static bool is_noted(const wk_export *export, int64_t index) {
    return wk_noted_twin(export->archive, index) >= 0 &&
           !wk_find_note(metadata_of(export), about(export, index)->name);
}

/* Sets each entry's range of the data. */
static bool place_entries(const wk_export *export, int64_t (*ranges)[2]) {
    int64_t end = 0;
    for (int64_t width = WIDEST; width > 0; width /= 2) {
        for (int64_t i = 0; i < export->archive->entries.count; i++) {
            if (wk_itemsize(type_of(export, i)) != width || is_noted(export, i)) continue;
            ranges[i][0] = end;
            if (__builtin_add_overflow(end, wk_export_bytes(export, i, type_of(export, i)), &end))
                return wk_fail(WICK_ERROR_OVERFLOW, "the tensors' bytes do not fit in 64 bits");
            ranges[i][1] = end;
        }
    }
    return true;
}

static bool check_name(const wick_entry *entry) {
    return (wk_is_utf8(wk_span_of(entry->name)) &&
            strcmp(entry->name, WK_SAFETENSORS_METADATA) != 0) ||
           wk_fail(WICK_ERROR_ARGUMENT,
                   "a name in safetensors must be UTF-8, and not " WK_SAFETENSORS_METADATA
                   "; got '%s'",
                   entry->label);
}

void wk_put_json_string(wk_sink *sink, const char *text) {
    wk_put_char(sink, '"');
    for (const char *at = text; *at; at++) {
        bool is_zero = strncmp(at, WK_INNER_ZERO, strlen(WK_INNER_ZERO)) == 0;
        if (*at == '"' || *at == '\\') wk_put_char(sink, '\\');
        if (is_zero || (unsigned char)*at < ' ')
            wk_put_format(sink, "\\u%04X", is_zero ? 0 : *at);
        else
            wk_put_char(sink, *at);
        at += is_zero;
    }
    wk_put_char(sink, '"');
}

void wk_put_json_key(wk_sink *sink, int64_t earlier, const char *key) {
    if (earlier) wk_put_char(sink, ',');
    wk_put_json_string(sink, key);
    wk_put_char(sink, ':');
}

int64_t wk_put_json_notes(wk_sink *sink, const wk_metadata *all) {
    int64_t count = 0;
    for (wk_note note = {0}; wk_next_note(all, &note);) {
        wk_put_json_key(sink, count++, note.key);
        wk_put_json_string(sink, note.value);
    }
    return count;
}

static void put_header(wk_sink *sink, const wk_export *export, int64_t (*ranges)[2]) {
    const wick_archive *archive = export->archive;
    wk_put_string(sink, "{\"" WK_SAFETENSORS_METADATA "\":{");
    int64_t notes = wk_put_json_notes(sink, metadata_of(export));
    for (int64_t i = 0; i < archive->entries.count; i++) {
        if (!is_noted(export, i)) continue;
        wk_put_json_key(sink, notes++, about(export, i)->name);
        wk_put_json_string(sink, about(export, about(export, i)->tied_to)->name);
    }
    wk_put_char(sink, '}');
    for (int64_t i = 0; i < archive->entries.count && !sink->failed; i++) {
        const wick_entry *entry = about(export, i);
        if (is_noted(export, i)) continue;
        wk_put_json_key(sink, 1, *entry->name ? entry->name : "tensor");
        wk_put_string(sink, "{\"dtype\":\"");
        wk_put_string(sink, wk_types[type_of(export, i)].names[WK_SAFETENSORS_NAME]);
        wk_put_string(sink, "\",\"shape\":");
        wk_put_string(sink, wk_numbers_text(entry->shape, entry->ndim).chars);
        wk_put_format(sink, ",\"data_offsets\":%s}", wk_numbers_text(ranges[i], 2).chars);
    }
    wk_put_char(sink, '}');
}

/* Its length comes before it, so it is made twice. */
static bool write_header(const wk_export *export, int64_t (*ranges)[2], wick_write_fn *write,
                         void *context) {
    int64_t length = 0;
    wk_sink sink;
    if (!wk_sink_open(&sink, NULL, 0, wk_count_bytes, &length)) return false;
    put_header(&sink, export, ranges);
    if (!wk_sink_close(&sink)) return false;
    if (length > WK_SAFETENSORS_MAX_HEADER)
        return wk_fail(WICK_ERROR_OVERFLOW, "the header would be longer than %d bytes",
                       WK_SAFETENSORS_MAX_HEADER);

    int64_t padded = wk_round_up(length, WIDEST);
    if (!wk_sink_open(&sink, NULL, 0, write, context)) return false;
    wk_put_little_endian(&sink, (uint64_t)padded, WK_SAFETENSORS_LENGTH_BYTES);
    put_header(&sink, export, ranges);
    for (; length < padded; length++) wk_put_char(&sink, ' ');
    return wk_sink_close(&sink);
}

bool wk_safetensors_write(const wk_export *export, wick_write_fn *write, void *context) {
    int64_t count = export->archive->entries.count;
    if (wk_entry_named(export->archive, "") && wk_entry_named(export->archive, "tensor"))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a tensor with no name is saved as 'tensor', and that name is taken");
    for (int64_t i = 0; i < count; i++) {
        if (!check_name(about(export, i))) return false;
    }
    int64_t(*ranges)[2] = wk_calloc((size_t)count + 1, sizeof *ranges);
    bool ok =
        ranges && place_entries(export, ranges) && write_header(export, ranges, write, context);
    free(ranges);
    for (int64_t width = WIDEST; width > 0; width /= 2)
        for (int64_t i = 0; ok && i < count; i++)
            ok = wk_itemsize(type_of(export, i)) != width || is_noted(export, i) ||
                 wk_export_elements(export, i, type_of(export, i), write, context);
    return ok;
}
