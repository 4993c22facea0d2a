/* Lists a GGUF, and the other parts of one that is split. */
#include "io/formats/gguf/gguf.h"

#include "base/memory.h"
#include "io/open.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NOTES = 1 << 16, MOST_NOTE_BYTES = 1 << 30 };

// clang-format off
const uint8_t wk_gguf_types[WK_GGUF_TYPE_END] = {
    WICK_FLOAT32, WICK_FLOAT16, WK_Q4_0, WK_Q4_1, [6] = WK_Q5_0, WK_Q5_1, WK_Q8_0,
    [10] = WK_Q2_K, WK_Q3_K, WK_Q4_K, WK_Q5_K, WK_Q6_K,
    [16] = WK_IQ2_XXS, WK_IQ2_XS, WK_IQ3_XXS, WK_IQ1_S, WK_IQ4_NL, WK_IQ3_S, WK_IQ2_S, WK_IQ4_XS,
    [24] = WICK_INT8, WICK_INT16, WICK_INT32, WICK_INT64, WICK_FLOAT64, WK_IQ1_M, WICK_BFLOAT16,
    [34] = WK_TQ1_0, WK_TQ2_0, [39] = WK_MXFP4, WK_NVFP4, WK_Q1_0};
// clang-format on

typedef struct part {
    wk_member file;
    wk_scanner bytes;
    uint64_t tensors;
    wk_metadata notes;
    wk_source typed_notes;
    int64_t alignment;
} part;

/* What the header says of a tensor. Its array has no type if the code is unknown. */
typedef struct record {
    wk_span name;
    uint64_t code, offset;
    wk_stored_array array;
} record;

static bool sniff_gguf(const wk_source *source) {
    return source->size >= 8 && wk_source_starts(source, WK_GGUF_SIGNATURE, 4) &&
           source->data[5] == 0;
}

static bool read_start(part *p, uint64_t *notes) {
    const wk_source *source = &p->file.bytes;
    uint64_t version;
    if (!wk_source_starts(source, WK_GGUF_SIGNATURE, 4))
        return wk_fail(WICK_ERROR_FORMAT, "not a GGUF file, despite its name: it starts '%s'",
                       wk_excerpt_of(source->data, source->size).chars);
    p->bytes = (wk_scanner){source->data, source->data + 4, source->data + source->size};
    if (!wk_gguf_read_integer(&p->bytes, 4, &version)) return false;
    if (version >> 24 && !(version & 0xffffff))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it is a big-endian GGUF, which is not read");
    if (version != 2 && version != 3)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it is GGUF version %" PRIu64 "; 2 and 3 are known",
                       version);
    return wk_gguf_read_integer(&p->bytes, 8, &p->tensors) &&
           wk_gguf_read_integer(&p->bytes, 8, notes) &&
           ((p->tensors <= WK_MAX_ENTRIES && *notes <= MOST_NOTES) ||
            wk_fail(WICK_ERROR_OVERFLOW,
                    "it claims %" PRIu64 " tensors and %" PRIu64
                    " items of metadata; the limits are %d and %d",
                    p->tensors, *notes, WK_MAX_ENTRIES, MOST_NOTES));
}

static bool read_notes(part *p, uint64_t count) {
    const char *start = p->bytes.at;
    wk_map keys = {0};
    bool ok = wk_reserve_notes(&p->notes, 0);
    for (wk_gguf_note note; ok && count > 0; count--) {
        wk_map_value *seen;
        ok = wk_gguf_read_note(&p->bytes, &note) &&
             (p->bytes.at - start <= MOST_NOTE_BYTES ||
              wk_fail(WICK_ERROR_OVERFLOW, "its metadata is longer than %d bytes",
                      MOST_NOTE_BYTES)) &&
             (seen = wk_map_add(&keys, note.key.data, note.key.length)) &&
             (!seen->number++ ||
              wk_fail(WICK_ERROR_FORMAT, "it has the key '%s' twice", wk_quote(note.key).chars)) &&
             wk_gguf_add_note(&p->notes, &note);
    }
    free(keys.slots);
    p->typed_notes = (wk_source){start, (size_t)(p->bytes.at - start), p->file.bytes.storage};
    return ok && wk_gguf_alignment(&p->notes, &p->alignment);
}

static bool read_record(wk_scanner *bytes, record *found) {
    uint64_t ndim, size;
    *found = (record){0};
    if (!wk_gguf_read_string(bytes, &found->name) || !wk_gguf_read_integer(bytes, 4, &ndim))
        return false;
    if (ndim > WICK_MAX_DIMS)
        return wk_fail(WICK_ERROR_FORMAT, "'%s' claims %" PRIu64 " dims; the limit is %d",
                       wk_quote(found->name).chars, ndim, WICK_MAX_DIMS);
    found->array.ndim = (int)ndim;
    while (ndim-- > 0) {
        if (!wk_gguf_read_integer(bytes, 8, &size)) return false;
        found->array.size[ndim] = (int64_t)(size < INT64_MAX ? size : INT64_MAX);
    }
    if (!wk_gguf_read_integer(bytes, 4, &found->code)) return false;
    if (found->code < WK_GGUF_TYPE_END) found->array.type = wk_gguf_types[found->code];
    return wk_gguf_read_integer(bytes, 8, &found->offset);
}

static bool place(const part *p, record *r, size_t data) {
    wk_stored_array *array = &r->array;
    int64_t block = wk_elements_in_item(array->type),
            row = array->ndim ? array->size[array->ndim - 1] : 1;
    if (row % block != 0)
        return wk_fail(WICK_ERROR_FORMAT,
                       "'%s' has rows of %" PRId64 ", and its type has blocks of %" PRId64,
                       wk_quote(r->name).chars, row, block);
    if (r->offset % (uint64_t)p->alignment != 0)
        return wk_fail(WICK_ERROR_FORMAT,
                       "'%s' is at byte %" PRIu64 " of the data, which is no multiple of %" PRId64,
                       wk_quote(r->name).chars, r->offset, p->alignment);
    array->offset = data + (r->offset < SIZE_MAX / 2 ? r->offset : SIZE_MAX / 2);
    return true;
}

static int compare_places(const void *left, const void *right) {
    const wk_entry *a = *(wk_entry *const *)left, *b = *(wk_entry *const *)right;
    return (a->array.offset > b->array.offset) - (a->array.offset < b->array.offset);
}

/* Of the entries from `first` on. */
static bool check_overlap(const wk_entries *all, int64_t first) {
    const wk_entry **sorted =
        (const wk_entry **)wk_calloc((size_t)(all->count - first) + 1, sizeof(wk_entry *));
    size_t count = 0;
    if (!sorted) return false;
    for (int64_t i = first; i < all->count; i++)
        if (all->items[i]->about.stored_bytes) sorted[count++] = all->items[i];
    qsort((void *)sorted, count, sizeof(wk_entry *), compare_places);
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        ok = sorted[i - 1]->array.offset + (size_t)sorted[i - 1]->about.stored_bytes <=
                 sorted[i]->array.offset ||
             wk_fail(WICK_ERROR_FORMAT, "the data of '%.128s' and '%.128s' overlap",
                     sorted[i - 1]->about.label, sorted[i]->about.label);
    free((void *)sorted);
    return ok;
}

/* The records are read twice, since the data starts where they end. */
static bool add_tensors(wick_archive *archive, part *p) {
    wk_scanner again = p->bytes;
    int64_t first = archive->entries.count;
    record r;
    for (uint64_t i = 0; i < p->tensors; i++)
        if (!read_record(&p->bytes, &r)) return false;
    size_t data = (size_t)wk_round_up(p->bytes.at - p->bytes.start, p->alignment);
    bool ok = true;
    for (uint64_t i = 0; ok && i < p->tensors; i++)
        ok = read_record(&again, &r) &&
             (r.array.type
                  ? place(p, &r, data) && wk_archive_add_stored(archive, r.name, &p->file, &r.array)
                  : wk_archive_skip_tensor(
                        archive, r.name,
                        wk_phrase_of("a tensor of GGML's type %" PRIu64, r.code).chars));
    return ok && check_overlap(&archive->entries, first);
}

static bool list_part(wick_archive *archive, part *p) {
    uint64_t notes;
    return read_start(p, &notes) && read_notes(p, notes) && add_tensors(archive, p);
}

/* `stem` is the first part's name up to its number. */
static bool add_part(wick_archive *archive, wk_span stem, int64_t number, int64_t parts,
                     const wick_load_opts *opts) {
    char *name = wk_new_string("%.*s-%05" PRId64 "-of-%05" PRId64 ".gguf", (int)stem.length,
                               stem.data, number + 1, parts);
    part p = {0};
    bool opened = name && wk_open_beside(&p.file.bytes, archive, wk_span_of(name), opts);
    bool ok = opened && list_part(archive, &p) &&
              (wk_gguf_number(&p.notes, "split.no", -1) == number ||
               wk_fail(WICK_ERROR_FORMAT, "its split.no is not %" PRId64, number));
    ok = opened && wk_source_verify(&p.file.bytes) && ok;
    if (opened && !ok) wk_blame(wk_span_of(name));
    wk_source_close(&p.file.bytes);
    free(p.notes.text);
    free(name);
    return ok;
}

/* The first part stands for them all, and any other for itself. */
static bool add_other_parts(wick_archive *archive, const wick_load_opts *opts) {
    const wk_metadata *notes = &archive->metadata;
    int64_t parts = wk_gguf_number(notes, "split.count", 1);
    if (parts <= 1 || wk_gguf_number(notes, "split.no", 0) != 0) return true;
    wk_phrase ending = wk_phrase_of("-00001-of-%05" PRId64 ".gguf", parts);
    wk_span stem = wk_span_of(archive->path ? wk_base_name(archive->path) : "");
    if (!wk_ends_with(stem, ending.chars))
        return wk_fail(WICK_ERROR_FORMAT,
                       "it is the first of %" PRId64 " parts, so its name must end in %s", parts,
                       ending.chars);
    stem.length -= strlen(ending.chars);
    for (int64_t number = 1; number < parts; number++)
        if (!add_part(archive, stem, number, parts, opts)) return false;
    int64_t found = archive->entries.count + archive->skipped.count;
    return wk_gguf_number(notes, "split.tensors.count", found) == found ||
           wk_fail(WICK_ERROR_FORMAT,
                   "its parts have %" PRId64 " tensors, which is not its split.tensors.count",
                   found);
}

static bool is_of_model(const void *context, wk_note note) {
    (void)context;
    return strncmp(note.key, "split.", strlen("split.")) != 0;
}

static bool list_gguf(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    part first = {{*source}};
    bool ok = list_part(archive, &first);
    archive->metadata = first.notes;
    archive->typed_metadata = first.typed_notes;
    if (first.typed_notes.storage) wk_storage_retain(first.typed_notes.storage);
    ok = ok && add_other_parts(archive, opts);
    wk_filter_notes(&archive->metadata, is_of_model, NULL);
    return ok;
}

const wk_format wk_gguf_format = {"gguf",
                                  sniff_gguf,
                                  list_gguf,
                                  .write_named = wk_gguf_write,
                                  .is_binary = true,
                                  .has_metadata = true};
