/* Loading the one tensor that a file, or some text, stands for. */
#include "base/error.h"
#include "io/keys.h"
#include "io/open.h"
#include "plan/pending.h"

static wick_tensor *describe(const wk_layout *layout, wick_dtype dtype) {
    wick_value shape = WICK_SYM_ARRAY(layout->size, layout->ndim);
    if (dtype != WICK_NO_DTYPE && dtype != layout->dtype) return wick_meta(shape, dtype, NULL);
    return wick_meta(
        shape, layout->dtype,
        WICK_OPTS(wick_meta_opts, .strides = WICK_SYM_ARRAY(layout->stride, layout->ndim)));
}

static wick_tensor *describe_entry(const wk_entry *entry, wick_dtype dtype) {
    wk_layout layout;
    return entry && wk_stored_layout(&entry->array, &layout) ? describe(&layout, dtype) : NULL;
}

wick_tensor *wk_tensor_of(const wick_archive *archive, const wick_load_opts *opts) {
    if (wk_wants_only_keys(opts)) return wk_alias(archive->keys[0]->about.tensor);
    if (opts->meta && !archive->join) return describe_entry(wk_only_entry(archive), opts->dtype);
    wick_tensor *whole = wick_archive_whole(archive);
    if (!whole || (!opts->meta && opts->dtype == WICK_NO_DTYPE)) return whole;
    if (!opts->meta && opts->dtype == wk_dtype(whole)) {
        whole->storage->stored_as = (unsigned char)opts->dtype; /* so that it is saved as asked */
        return whole;
    }
    bool streams = wk_has_blocks(whole->storage) && wk_count(whole) > 0;
    wick_tensor *result = opts->meta ? describe(&whole->layout, opts->dtype)
                          : streams  ? wk_cast_later(whole, opts->dtype)
                                     : wk_verified_copy(whole, opts->dtype);
    if (!result) wk_blame_entry(archive, NULL);
    wick_release(whole);
    return result;
}

/* Consumes the archive, which may be NULL. */
static wick_tensor *take(wick_archive *archive, const wick_load_opts *opts) {
    wick_tensor *tensor = archive ? wk_tensor_of(archive, opts) : NULL;
    wick_archive_free(archive);
    return tensor;
}

wick_tensor *wick_load(const char *path, const wick_load_opts *opts) {
    wick_load_opts known;
    if (!wk_present(path, "path") || !wk_read_load_options(&known, opts)) return NULL;
    known.with_text = false;
    known.formula = NULL;
    if (!wk_wants_only_keys(&known)) known.keys = NULL;
    if (known.cat.kind && !known.keys) return wk_load_joined(path, &known);
    return take(wk_open_ranked(path, &known, false), &known);
}

static bool read_pathless_options(wick_load_opts *opts, const wick_load_opts *given) {
    return wk_read_load_options(opts, given) &&
           (!opts->cat.kind || wk_fail(WICK_ERROR_ARGUMENT, "cat joins files by their paths")) &&
           ((!opts->keys && !opts->with_text && !opts->formula) ||
            wk_fail(WICK_ERROR_ARGUMENT, "keys, formula and with_text go with a path"));
}

wick_tensor *wick_load_fd(int fd, const char *name, const wick_load_opts *opts) {
    wick_load_opts known;
    wick_archive *archive = read_pathless_options(&known, opts) ? wk_archive_for(name) : NULL;
    if (!archive) return NULL;
    return take(wk_finish_archive(archive, wk_list_file(archive, fd, &known), &known), &known);
}

static wick_tensor *read_memory(const char *bytes, size_t count, const wk_format *format,
                                const char *name, const wick_load_opts *opts) {
    wick_load_opts known;
    if ((count && !wk_present(bytes, "input")) || !read_pathless_options(&known, opts)) return NULL;
    wick_archive *archive = wk_archive_for(name);
    if (!archive) return NULL;
    wk_source source = {count ? bytes : "", count, NULL};
    bool listed = wk_list_source(archive, &source, format, &known);
    return take(wk_finish_archive(archive, listed, &known), &known);
}

wick_tensor *wick_load_bytes(const void *bytes, size_t count, const char *name,
                             const wick_load_opts *opts) {
    return read_memory(bytes, count, NULL, name, opts);
}

wick_tensor *wick_from_json(const char *text, size_t length, const wick_load_opts *opts) {
    return read_memory(text, length, &wk_literal_format, NULL, opts);
}
