/* Loading an archive's entry whole. */
#include "io/report.h"
#include "io/stream.h"
#include "plan/pending.h"

/* A view would keep all of a file's copy alive, or share a mapping's fate. */
static bool should_copy(const wick_archive *archive, const wk_entry *entry) {
    const wk_storage *file = entry->member.bytes.storage;
    if (!file) return true;
    return file->class->verify ? archive->copy
                               : (size_t)entry->about.stored_bytes < file->bytes / 2;
}

/* The memory that loading it takes, if it could be left in its file; else 0. */
static size_t bytes_to_spare(const wk_entry *entry) {
    const wk_source *file = &entry->member.bytes;
    size_t loaded = wk_loaded_bytes(&entry->array), inflated = entry->member.inflated_size;
    if (!file->storage || loaded <= WK_MAX_ITEMSIZE) return 0;
    if (entry->member.deflated) return loaded > inflated ? loaded : inflated;
    return file->storage->class->verify && !wk_lies_ready(file, &entry->array) ? loaded : 0;
}

static wick_tensor *read_stored(const wick_archive *archive, const wk_entry *entry,
                                bool may_stream) {
    wk_source source = entry->member.bytes;
    if (!wk_checksum_verify(entry->member.checksum, &source)) return NULL;
    size_t bytes = may_stream ? bytes_to_spare(entry) : 0;
    /* Decoding a packed type again costs about as much as reading what it decodes to. */
    if (wk_is_packed(entry->array.type) && !archive->copy && bytes > WK_BLOCK * sizeof(float))
        return wk_stream_entry(archive, entry, true);
    if (bytes > archive->room) return wk_stream_entry(archive, entry, bytes > archive->most_held);
    if (!entry->member.deflated) {
        if (should_copy(archive, entry)) source.storage = NULL;
        return wk_read_array(&source, &entry->array);
    }
    if (!wk_inflate_member(&entry->member, &source)) return NULL;
    wick_tensor *tensor = wk_read_array(&source, &entry->array);
    wk_source_close(&source);
    return tensor;
}

wick_tensor *wk_settle_read(const wick_archive *archive, const wk_entry *entry,
                            wick_tensor *tensor) {
    /* Also after a failure, of which a change to the file would be the true cause. */
    if (wk_source_verify(&entry->member.bytes) && tensor) return tensor;
    wick_release(tensor);
    wk_blame_entry(archive, entry);
    return NULL;
}

static wick_tensor *make(const wk_entry *entry) {
    wick_tensor *made = entry->make(entry->context);
    wk_layout promised;
    if (wk_check_values(made) && wk_stored_layout(&entry->array, &promised) &&
        ((wk_dtype(made) == promised.dtype && wk_same_shape(&made->layout, &promised)) ||
         wk_fail(WICK_ERROR_SHAPE, "it was to be %s %s", entry->about.stored_as,
                 wk_shape_text(&promised).chars)))
        return made;
    wick_release(made);
    wk_blame(wk_span_of(entry->about.name));
    return NULL;
}

wick_tensor *wk_load_entry(const wick_archive *archive, const wk_entry *entry, bool may_stream) {
    if (!entry || !wk_check_loadable(archive, entry)) return NULL;
    if (entry->chunked && archive->copy) {
        wick_tensor *copy = wk_verified_copy(entry->tensor, wk_dtype(entry->tensor));
        if (copy) copy->storage->stored_as = entry->tensor->storage->stored_as;
        return copy;
    }
    if (entry->tensor) return wk_alias(entry->tensor);
    if (entry->make) return make(entry);
    return wk_settle_read(archive, entry, read_stored(archive, entry, may_stream));
}

wick_tensor *wick_archive_load(const wick_archive *archive, int64_t index) {
    return wk_load_entry(archive, wk_entry_at(archive, index), true);
}

wick_tensor *wick_archive_whole(const wick_archive *archive) {
    if (!wk_present(archive, "archive")) return NULL;
    if (archive->join && archive->entries.count) return archive->join(archive);
    return wk_load_entry(archive, wk_only_entry(archive), true);
}
