/* Reads an archive's entries for a writer. */
#include "io/export.h"

#include "io/quantise.h"
#include "io/report.h"

#include <wick/ops.h>

/* Long enough that a write's fixed cost vanishes, and for every thread to share in a cast. */
enum { PIECE_ELEMENTS = 1 << 20 };

wick_dtype wk_cast_type(const wick_save_opts *opts) {
    return opts->stored_as ? wk_type_from_name(opts->stored_as) : opts->dtype;
}

wick_dtype wk_export_cast(const wk_export *export, int64_t index) {
    const wk_entry *entry = export->archive->entries.items[index];
    wick_dtype wanted = wk_cast_type(export->opts);
    if (!wanted || !wk_is_floating(entry->about.dtype)) return WICK_NO_DTYPE;
    return wk_is_scale(export->archive, entry) ? WICK_NO_DTYPE : wanted;
}

wick_dtype wk_export_type(const wk_export *export, int64_t index, wk_naming format) {
    const wk_stored_array *array = &export->archive->entries.items[index]->array;
    wick_dtype cast = wk_export_cast(export, index);
    if (cast) return cast;
    return wk_has_whole_rows(array, array->type) ? wk_type_to_write(array->type, format)
                                                 : wk_decoded(array->type);
}

int64_t wk_export_bytes(const wk_export *export, int64_t index, wick_dtype type) {
    const wk_stored_array *array = &export->archive->entries.items[index]->array;
    return wk_bytes_of(type, wk_product_of(array->size, array->ndim));
}

bool wk_count_bytes(void *length, const void *bytes, size_t count) {
    (void)bytes;
    *(int64_t *)length += (int64_t)count;
    return true;
}

static bool count_infinities(wick_tensor *tensor, int64_t *count) {
    wick_tensor *matches = wick_match_condition(tensor, "isinf", NULL);
    bool ok = wick_item_int(matches, count) == WICK_OK;
    wick_release(matches);
    return ok;
}

static bool check_range(wick_tensor *tensor, wick_tensor *result, const char *label) {
    int64_t before = 0;
    int64_t after = 0;
    if (wk_holds_exactly(wk_dtype(result), wk_dtype(tensor))) return true;
    if (!count_infinities(result, &after) || (after && !count_infinities(tensor, &before)))
        return false;
    return after == before ||
           wk_fail(WICK_ERROR_OVERFLOW,
                   "%.128s has a value too large for %s, which would be infinite",
                   *label ? label : "the tensor", wick_dtype_name(wk_dtype(result)));
}

/* Consumes the tensor. */
static wick_tensor *cast(wick_tensor *tensor, wick_dtype dtype, const char *label) {
    if (!tensor || !dtype || dtype == wk_dtype(tensor) || !wk_is_floating(wk_dtype(tensor)))
        return tensor;
    wick_tensor *result = wk_verified_copy(tensor, dtype);
    bool ok = result && check_range(tensor, result, label);
    wick_release(tensor);
    return wk_keep_if(result, ok);
}

/* From a file, integers of the same size carry the bits with no decoding. */
static void take_as_bits(wk_entry *entry) {
    static const wick_dtype of_size[] = {
        [1] = WICK_INT8, [2] = WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64};
    wk_stored_array *array = &entry->array;
    if (wk_elements_in_item(array->type) == 1)
        array->type = of_size[wk_itemsize(array->type)];
    else
        *array = (wk_stored_array){
            WICK_INT8, .ndim = 1, {entry->about.stored_bytes}, .offset = array->offset};
}

bool wk_export_elements(const wk_export *export, int64_t index, wick_dtype type,
                        wick_write_fn *write, void *context) {
    wk_entry entry = *export->archive->entries.items[index];
    bool is_kept = type == entry.array.type;
    bool is_cast = !is_kept && wk_is_floating(entry.about.dtype) && type != entry.about.dtype;
    /* Whole, so that ranks can each write their own shards. */
    if ((entry.tensor || entry.make) && !is_cast) {
        wick_tensor *whole = wick_archive_load(export->archive, index);
        bool written = whole && wk_write_elements(whole, type, write, context);
        wick_release(whole);
        return written;
    }
    if (is_kept && !wk_is_dtype(type)) {
        take_as_bits(&entry);
        type = entry.array.type;
    }
    wick_dtype dtype = is_cast ? wk_decoded(type) : WICK_NO_DTYPE;
    const char *label = entry.about.label;
    wick_reader *reader = wk_reader_of(export->archive, &entry);
    bool ok = reader != NULL;
    for (int64_t count = PIECE_ELEMENTS; ok && count == PIECE_ELEMENTS;) {
        wick_tensor *piece = cast(wick_reader_next(reader, count), dtype, label);
        ok = piece &&
             (is_cast && type != dtype ? wk_write_quantised(piece, type, label, write, context)
                                       : wk_write_elements(piece, type, write, context));
        if (piece) count = wk_count(piece);
        wick_release(piece);
    }
    wick_reader_free(reader);
    return ok;
}

wick_tensor *wk_export_entry(const wk_export *export, int64_t index) {
    return cast(wick_archive_load(export->archive, index), wk_export_cast(export, index),
                export->archive->entries.items[index]->about.label);
}

wick_tensor *wk_export_whole(const wk_export *export) {
    return cast(wick_archive_whole(export->archive), wk_cast_type(export->opts), "");
}

void wk_export_tell_losses(const wk_export *export, const wk_format *format) {
    const wick_archive *archive = export->archive;
    wick_load_opts listener = {.warn = export->opts->warn, .context = export->opts->context};
    if (format == &wk_safetensors_format && archive->typed_metadata.size)
        wk_warn(&listener, "its metadata is kept as text, without long lists such as a vocabulary");
    for (wk_note note = {0}; !format->has_metadata && wk_next_note(&archive->metadata, &note);) {
        /* All that most files have is the mark that transformers asks for, which tells a user
         * nothing. */
        if (strcmp(note.key, "format") == 0 && strcmp(note.value, "pt") == 0) continue;
        wk_warn(&listener, ".%.*s has no metadata, so that is dropped, such as %s=%s",
                (int)strcspn(format->endings, " "), format->endings, wk_quote_name(note.key).chars,
                wk_quote_name(note.value).chars);
        break;
    }
    if (archive->has_more_metadata)
        wk_warn(&listener, "the shards' metadata differs, and all but the first is dropped");
}
