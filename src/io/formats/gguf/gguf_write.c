/* Writes version 3. Metadata that came from a GGUF keeps its types, and any other is strings. */
#include "base/memory.h"
#include "io/export.h"
#include "io/formats/gguf/gguf.h"
#include "io/report.h"
#include "text/number.h"

#include <fnmatch.h>
#include <stdlib.h>

#define FILE_TYPE_KEY "general.file_type"
#define VERSION_KEY "general.quantization_version"

enum { VERSION = 3, MOST_DIMS = 4, LONGEST_NAME = 63 };

/* ---- Types ---- */

static int code_of(wick_dtype type) {
    int code = WK_GGUF_TYPE_END - 1;
    while (code >= 0 && wk_gguf_types[code] != type) code--;
    return code;
}

/* What llama.cpp never quantises, and may compute on in float32 alone. In a model of its own, that
 * is also all that is no weight. */
static bool must_stay_wide(const wk_export *export, const wick_entry *entry) {
    static const char *const parts[] = {"norm.weight",
                                        ".bias",
                                        "ffn_gate_inp",
                                        "position_embd",
                                        "token_types",
                                        "patch_embd",
                                        "rel_b",
                                        "rel_pos",
                                        "conv1d",
                                        "conv_dw",
                                        "shortconv.conv",
                                        "altup",
                                        "laurel",
                                        "per_layer_model_proj",
                                        "time_mix_first",
                                        "time_mix_decay_w",
                                        "time_mix_lerp",
                                        "_w1.",
                                        "_w2.",
                                        "_v1.",
                                        "_v2.",
                                        "_a1.",
                                        "_a2.",
                                        "_g1.",
                                        "_g2."};
    for (size_t i = 0; i < WK_COUNT(parts); i++)
        if (strstr(entry->name, parts[i])) return true;
    bool is_vector = true,
         is_of_model = wk_find_note(&export->archive->metadata, "general.architecture");
    for (int d = 0; d < entry->ndim - 1; d++) is_vector &= entry->shape[d] == 1;
    return is_vector || (is_of_model && fnmatch("*weight", entry->name, 0) != 0);
}

static wick_dtype type_of(const wk_export *export, int64_t index) {
    const wk_entry *entry = export->archive->entries.items[index];
    const wick_entry *about = &entry->about;
    wick_dtype cast = wk_export_cast(export, index), type = entry->array.type;
    if (cast && cast != WICK_FLOAT64 && must_stay_wide(export, about)) return WICK_FLOAT32;
    if (cast) return wk_has_whole_rows(&entry->array, cast) ? cast : WICK_FLOAT16;
    if (code_of(type) < 0) type = about->dtype;
    return type == WICK_BOOL8 ? WICK_INT8 : type == WICK_UINT8 ? WICK_INT16 : type;
}

/* ---- Metadata ---- */

static void put_span(wk_sink *sink, wk_span bytes) {
    for (size_t at = 0; at < bytes.length; at += WK_SINK_CAPACITY)
        wk_put_bytes(sink, bytes.data + at,
                     (size_t)wk_min((int64_t)(bytes.length - at), WK_SINK_CAPACITY));
}

static void put_string(wk_sink *sink, const char *text) {
    wk_put_little_endian(sink, strlen(text), 8);
    put_span(sink, wk_span_of(text));
}

static bool read_scalar(const char *text, wick_dtype type, uint64_t *bits) {
    const char *end = text + strlen(text);
    wk_decimal number;
    int64_t value = 0;
    bool has_fraction;
    *bits = strcmp(text, "true") == 0;
    if (type == WICK_BOOL8) return *bits || strcmp(text, "false") == 0;
    if (wk_scan_decimal(text, end, &number) != end) return false;
    if (wk_is_floating(type)) return *bits = wk_decimal_to_float(&number, type), true;
    bool is_integer = wk_decimal_to_int(&number, &value, &has_fraction) && !has_fraction;
    *bits = (uint64_t)value;
    return is_integer && (value >= 0 || wk_types[type].range) &&
           (wk_types[type].digits > 62 ||
            (value < 0 ? ~value : value) >> wk_types[type].digits == 0);
}

static bool put_note(wk_sink *sink, wk_note note, uint32_t kind) {
    wick_dtype type = wk_gguf_scalars[kind];
    uint64_t bits = 0;
    if (kind == WK_GGUF_ARRAY || (type && !read_scalar(note.value, type, &bits)))
        return wk_fail(WICK_ERROR_ARGUMENT, "%s is %s, and cannot be set to '%s'",
                       wk_quote_name(note.key).chars,
                       type ? wk_types[type].names[WK_NAME] : "a list",
                       wk_quote_name(note.value).chars);
    put_string(sink, note.key);
    wk_put_little_endian(sink, kind, 4);
    type ? wk_put_little_endian(sink, bits, wk_itemsize(type)) : put_string(sink, note.value);
    return true;
}

typedef struct writing {
    const wk_export *export;
    wk_metadata notes;
    wk_map stored; /* where each note that came from a GGUF lies */
    int64_t alignment;
} writing;

static wk_scanner stored_notes(const writing *w) {
    const wk_source *all = &w->export->archive->typed_metadata;
    return (wk_scanner){all->data, all->data, all->size ? all->data + all->size : all->data};
}

/* One whose text is unchanged is copied. */
static bool put_typed_note(wk_sink *sink, const writing *w, wk_note note) {
    const wk_map_value *place = wk_map_find(&w->stored, note.key, strlen(note.key));
    bool is_count = strcmp(note.key, WK_GGUF_ALIGNMENT_KEY) == 0 ||
                    strcmp(note.key, FILE_TYPE_KEY) == 0 || strcmp(note.key, VERSION_KEY) == 0;
    if (!place) return put_note(sink, note, is_count ? WK_GGUF_UINT32 : WK_GGUF_STRING);
    wk_scanner bytes = stored_notes(w);
    bytes.at += place->number;
    wk_gguf_note stored;
    wk_metadata text = {0};
    wk_note before = {0};
    bool ok = wk_gguf_read_note(&bytes, &stored) && wk_gguf_add_note(&text, &stored) &&
              wk_next_note(&text, &before);
    if (ok && strcmp(before.value, note.value) == 0)
        put_span(sink, stored.whole);
    else
        ok = ok && put_note(sink, note, stored.kind);
    free(text.text);
    return ok;
}

static bool gather_notes(writing *w) {
    static const char *const file_types[WK_TYPE_END] = {
        [WICK_FLOAT32] = "0", [WICK_FLOAT16] = "1", [WK_Q8_0] = "7", [WICK_BFLOAT16] = "32"};
    const char *file_type = file_types[wk_cast_type(w->export->opts)];
    const wk_metadata *given = &w->export->archive->metadata;
    for (wk_note note = {0}; wk_next_note(given, &note);) {
        bool is_outdated = file_type && strcmp(note.key, FILE_TYPE_KEY) == 0;
        if (!wk_add_note(&w->notes, wk_span_of(note.key),
                         wk_span_of(is_outdated ? file_type : note.value)))
            return false;
    }
    if (wk_cast_type(w->export->opts) == (wick_dtype)WK_Q8_0 && !wk_find_note(given, VERSION_KEY) &&
        !wk_add_note(&w->notes, wk_span_of(VERSION_KEY), wk_span_of("2")))
        return false;
    for (wk_scanner bytes = stored_notes(w); bytes.at != bytes.end;) {
        wk_gguf_note note;
        wk_map_value *place = wk_gguf_read_note(&bytes, &note)
                                  ? wk_map_add(&w->stored, note.key.data, note.key.length)
                                  : NULL;
        if (!place) return false;
        place->number = note.whole.data - bytes.start;
    }
    return wk_gguf_alignment(&w->notes, &w->alignment) &&
           ((w->alignment & (w->alignment - 1)) == 0 ||
            wk_fail(WICK_ERROR_ARGUMENT,
                    "llama.cpp needs a " WK_GGUF_ALIGNMENT_KEY " that is a power of two"));
}

/* ---- The file ---- */

static bool put_record(wk_sink *sink, const writing *w, int64_t index, int64_t *offset) {
    const wick_entry *entry = wick_archive_entry(w->export->archive, index);
    wick_dtype type = type_of(w->export, index);
    if (entry->ndim > MOST_DIMS || strlen(entry->name) > LONGEST_NAME)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a tensor in GGUF has at most %d dims and a name of %d bytes; got '%.200s' "
                       "with %d dims",
                       MOST_DIMS, LONGEST_NAME, entry->label, entry->ndim);
    bool is_lone = !*entry->name && w->export->archive->entries.count == 1;
    put_string(sink, is_lone ? "tensor" : entry->name);
    wk_put_little_endian(sink, (uint64_t)entry->ndim, 4);
    for (int d = entry->ndim; d-- > 0;) wk_put_little_endian(sink, (uint64_t)entry->shape[d], 8);
    wk_put_little_endian(sink, (uint64_t)code_of(type), 4);
    wk_put_little_endian(sink, (uint64_t)*offset, 8);
    return !__builtin_add_overflow(
               *offset, wk_round_up(wk_export_bytes(w->export, index, type), w->alignment),
               offset) ||
           wk_fail(WICK_ERROR_OVERFLOW, "the tensors' bytes do not fit in 64 bits");
}

static bool write_header(const writing *w, wick_write_fn *write, void *context) {
    const wick_archive *archive = w->export->archive;
    int64_t notes = 0, offset = 0;
    wk_sink sink;
    if (!wk_sink_open(&sink, NULL, 0, write, context)) return false;
    for (wk_note note = {0}; wk_next_note(&w->notes, &note);) notes++;
    wk_put_string(&sink, WK_GGUF_SIGNATURE);
    wk_put_little_endian(&sink, VERSION, 4);
    wk_put_little_endian(&sink, (uint64_t)archive->entries.count, 8);
    wk_put_little_endian(&sink, (uint64_t)notes, 8);
    for (wk_note note = {0}; !sink.failed && wk_next_note(&w->notes, &note);)
        sink.failed |= !put_typed_note(&sink, w, note);
    for (int64_t i = 0; !sink.failed && i < archive->entries.count; i++)
        sink.failed |= !put_record(&sink, w, i, &offset);
    return wk_sink_close(&sink) && wk_source_verify(&archive->typed_metadata);
}

static bool pad(const writing *w, int64_t length, wick_write_fn *write, void *context) {
    wk_sink sink;
    if (length % w->alignment == 0) return true;
    if (!wk_sink_open(&sink, NULL, 0, write, context)) return false;
    for (; length % w->alignment; length++) wk_put_char(&sink, 0);
    return wk_sink_close(&sink);
}

/* The header is made twice, so that it fails before anything is written. */
bool wk_gguf_write(const wk_export *export, wick_write_fn *write, void *context) {
    writing w = {export, .alignment = WK_GGUF_USUAL_ALIGNMENT};
    int64_t length = 0;
    bool ok = gather_notes(&w) && write_header(&w, wk_count_bytes, &length) &&
              write_header(&w, write, context) && pad(&w, length, write, context);
    for (int64_t i = 0; ok && i < export->archive->entries.count; i++)
        ok = wk_export_elements(export, i, type_of(export, i), write, context) &&
             pad(&w, wk_export_bytes(export, i, type_of(export, i)), write, context);
    free(w.notes.text);
    free(w.stored.slots);
    return ok;
}
