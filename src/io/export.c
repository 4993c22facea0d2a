#include "io/export.h"

#include "base/error.h"
#include "io/report.h"
#include "iter/copy.h"

#include <wick/ops.h>

#include <inttypes.h>

/* Long enough that a write's fixed cost vanishes, and for every thread to share in a cast. */
enum { PIECE_ELEMENTS = 1 << 20 };

static wick_dtype saved_dtype(const wk_export *export, wick_dtype dtype) {
    wick_dtype wanted = export->opts->dtype;
    return wanted != WICK_NO_DTYPE && wk_is_floating(dtype) ? wanted : dtype;
}

wick_dtype wk_export_dtype(const wk_export *export, int64_t index) {
    return saved_dtype(export, export->archive->entries.items[index]->about.dtype);
}

static bool count_infinities(wick_tensor *tensor, int64_t *count) {
    wick_tensor *matches = wick_match_condition(tensor, "isinf", NULL);
    bool ok = wick_item_int(matches, count) == WICK_OK;
    wick_release(matches);
    return ok;
}

/* Consumes the tensor, and adds the values that become infinite to `overflows`. */
static wick_tensor *cast(const wk_export *export, wick_tensor *tensor, int64_t *overflows) {
    wick_dtype dtype = tensor ? saved_dtype(export, wk_dtype(tensor)) : WICK_NO_DTYPE;
    if (!tensor || dtype == wk_dtype(tensor)) return tensor;
    wick_tensor *result = wk_dense_copy(tensor, dtype);
    int64_t before = 0;
    int64_t after = 0;
    bool ok = result && wk_storage_verify(tensor->storage);
    if (ok && export->opts->warn && !wk_holds_exactly(dtype, wk_dtype(tensor)))
        ok = count_infinities(result, &after) && (!after || count_infinities(tensor, &before));
    *overflows += after - before;
    wick_release(tensor);
    if (!ok) wick_release(result);
    return ok ? result : NULL;
}

static void warn_of(const wk_export *export, const char *label, int64_t overflows) {
    if (overflows == 0) return;
    wick_load_opts listener = {.warn = export->opts->warn, .context = export->opts->context};
    wk_warn(&listener, "%.128s%s%" PRId64 " value%s too large for %s became infinite", label,
            *label ? ": " : "", overflows, overflows == 1 ? "" : "s",
            wick_dtype_name(export->opts->dtype));
}

static bool write_piece(wick_tensor *piece, wick_write_fn *write, void *context) {
    wk_sink sink;
    if (!wk_sink_open(&sink, &piece, 1, write, context)) return false;
    wk_put_elements(&sink, piece);
    return wk_sink_close(&sink);
}

static bool write_elements(const wk_export *export, const wk_entry *entry, wick_write_fn *write,
                           void *context) {
    wick_reader *reader = wk_reader_of(export->archive, entry);
    int64_t overflows = 0;
    bool ok = reader != NULL;
    for (int64_t count = PIECE_ELEMENTS; ok && count == PIECE_ELEMENTS;) {
        wick_tensor *piece = cast(export, wick_reader_next(reader, count), &overflows);
        ok = piece && write_piece(piece, write, context);
        if (piece) count = wk_count(piece);
        wick_release(piece);
    }
    wick_reader_free(reader);
    if (ok) warn_of(export, entry->about.label, overflows);
    return ok;
}

bool wk_export_elements(const wk_export *export, int64_t index, wick_write_fn *write,
                        void *context) {
    return write_elements(export, export->archive->entries.items[index], write, context);
}

wk_encoding wk_export_encoding(const wk_export *export, int64_t index) {
    const wk_entry *entry = export->archive->entries.items[index];
    bool is_cast = export->opts->dtype != WICK_NO_DTYPE && wk_is_floating(entry->about.dtype);
    return is_cast ? WK_AS_DTYPE : entry->array.encoding;
}

bool wk_export_encoded(const wk_export *export, int64_t index, wick_write_fn *write,
                       void *context) {
    static const wick_dtype of_size[] = {
        [1] = WICK_INT8, [2] = WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64};
    wk_entry entry = *export->archive->entries.items[index];
    if (wk_export_encoding(export, index) != WK_AS_DTYPE) {
        /* Integers of the same size carry the bits unchanged. */
        entry.array.dtype = of_size[wk_stored_itemsize(&entry.array)];
        entry.array.encoding = WK_AS_DTYPE;
    }
    return write_elements(export, &entry, write, context);
}

static wick_tensor *cast_and_warn(const wk_export *export, wick_tensor *tensor, const char *label) {
    int64_t overflows = 0;
    tensor = cast(export, tensor, &overflows);
    if (tensor) warn_of(export, label, overflows);
    return tensor;
}

wick_tensor *wk_export_entry(const wk_export *export, int64_t index) {
    return cast_and_warn(export, wick_archive_load(export->archive, index),
                         export->archive->entries.items[index]->about.label);
}

wick_tensor *wk_export_whole(const wk_export *export) {
    return cast_and_warn(export, wick_archive_whole(export->archive), "");
}
