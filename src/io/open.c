/* From a path, a descriptor or memory to an archive: open, unwrap, tell the format, list. */
#include "io/open.h"

#include "base/memory.h"
#include "base/options.h"
#include "io/codec/encoding.h"
#include "io/codec/gzip.h"
#include "io/codec/inflate.h"
#include "io/keys.h"
#include "io/report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wick/runtime.h>

/* Downloads do get gzipped twice, and a file can be made that inflates to itself. */
enum { MAX_GZIP_LAYERS = 4 };

/* Far more than any header that a program writes. */
enum { START_BYTES = 64 << 10 };

static bool is_dtype_or_unset(wick_dtype dtype) {
    return dtype == WICK_NO_DTYPE || wk_check_dtype(dtype);
}

bool wk_read_load_options(wick_load_opts *opts, const wick_load_opts *given) {
    if (!wk_read_options(opts, sizeof *opts, given)) return false;
    if (opts->raw == WICK_NO_DTYPE && (opts->shape.kind || opts->offset.kind))
        return wk_fail(WICK_ERROR_ARGUMENT, "shape and offset go with raw, which names a dtype");
    if (opts->more_paths && !opts->cat.kind)
        return wk_fail(WICK_ERROR_ARGUMENT, "more_paths goes with cat, which names a dim");
    return is_dtype_or_unset(opts->dtype) && is_dtype_or_unset(opts->default_dtype) &&
           is_dtype_or_unset(opts->raw);
}

wick_archive *wk_archive_for(const char *path) {
    wick_archive *archive = wick_archive_new();
    if (!archive || !path) return archive;
    archive->path = wk_new_string("%s", path);
    return wk_keep_archive_if(archive, archive->path);
}

static bool ungzip(wk_source *source) {
    for (int layers = 0; wk_is_gzip(source) && !wk_safetensors_format.sniff(source); layers++) {
        if (layers == MAX_GZIP_LAYERS)
            return wk_fail(WICK_ERROR_OVERFLOW, "it is gzipped more than %d times", layers);
        if (!wk_gunzip(source)) return false;
    }
    return true;
}

/* The array that a gzipped file starts with, and where it ends; 0 if it takes the whole to tell. */
static size_t find_gzipped_array(const wk_member *file, const wick_load_opts *opts,
                                 wk_stored_array *array) {
    wick_archive *found = wick_archive_new();
    char *bytes = found ? wk_malloc(START_BYTES) : NULL;
    wk_source start = {bytes, START_BYTES, .only_start = true};
    size_t end = 0;
    if (bytes && wk_inflate_start(file, bytes, START_BYTES) &&
        ((wk_npy_format.sniff(&start) && wk_npy_format.list(found, &start, opts)) ||
         (wk_idx_format.sniff(&start) && wk_idx_format.list(found, &start, opts))) &&
        found->entries.count == 1 && !*found->entries.items[0]->about.name) {
        *array = found->entries.items[0]->array;
        (void)wk_check_stored(array, SIZE_MAX, &end);
    }
    free(bytes);
    wick_archive_free(found);
    return end;
}

/* Lists a gzipped array as it lies, if it is large or is not to be read. Else it adds nothing. */
static bool list_gzipped(wick_archive *archive, const wk_source *source,
                         const wick_load_opts *opts) {
    size_t most = archive->room, declared = wk_gzip_declared_size(source);
    bool may_be_large =
        source->storage && source->size > most / WK_BEST_DEFLATE_RATIO / 2; /* unsigned doubles */
    if (!wk_is_gzip(source) || !(opts->meta || may_be_large)) return true;
    wk_member file = {*source, .deflated = true, .gzipped = true};
    wk_stored_array array;
    if (opts->raw != WICK_NO_DTYPE) {
        char start[2];
        /* A trailer far below the file's size is not of the whole. */
        if (!may_be_large || (declared <= most && declared > source->size / 2) ||
            !wk_inflate_start(&file, start, sizeof start) ||
            wk_is_gzip(&(wk_source){start, sizeof start}))
            return true;
        return wk_measure_gzip(&file, SIZE_MAX) &&
               (file.inflated_size <= most ||
                wk_list_raw(archive, &file, file.inflated_size, opts));
    }
    size_t end = file.inflated_size = find_gzipped_array(&file, opts, &array);
    if (end == 0 || (!opts->meta && end <= most && wk_loaded_bytes(&array) <= most)) return true;
    if (!opts->meta && declared != (uint32_t)end && !wk_measure_gzip(&file, end)) return false;
    /* What follows the array may be another. */
    return file.inflated_size > end || wk_archive_add_stored(archive, WK_NO_NAME, &file, &array);
}

static bool fail_not_gridded(void) {
    return wk_fail(WICK_ERROR_UNSUPPORTED, "it is not NetCDF, HDF5 or Zarr, and has no named dims");
}

static bool list(wick_archive *archive, wk_source *source, const wk_format *format,
                 const wick_load_opts *opts) {
    if (format) return wk_decode_text(source) && format->list(archive, source, opts);
    if (opts->only_gridded && !((format = wk_binary_format_of(source)) && format->is_gridded))
        return fail_not_gridded();
    /* Bare elements can start with any bytes, so for once the name decides. */
    bool is_raw = opts->raw != WICK_NO_DTYPE;
    if (!is_raw || (archive->path && wk_ends_with(wk_span_of(archive->path), ".gz"))) {
        if (!list_gzipped(archive, source, opts)) return false;
        if (archive->entries.count) return true;
        if (!ungzip(source)) return false;
    }
    if (is_raw) return wk_list_raw(archive, &(wk_member){*source}, source->size, opts);
    if (opts->encoding && !wk_binary_format_of(source) && !wk_recode_text(source, opts->encoding))
        return false;
    if (!wk_binary_format_of(source) && !wk_decode_text(source)) return false;
    format = wk_format_to_read(source, archive->path);
    return format && format->list(archive, source, opts);
}

/* Shards together leave half of the budget free. */
static void set_limits(wick_archive *archive, const wick_load_opts *opts) {
    size_t quarter = wick_memory_budget() / 4, used = opts->cat.kind ? wick_memory_used() : 0;
    archive->copy = opts->copy;
    archive->most_held = archive->room = opts->copy ? SIZE_MAX : quarter;
    if (!opts->copy && used > quarter) archive->room = used < 2 * quarter ? 2 * quarter - used : 0;
}

bool wk_list_source(wick_archive *archive, wk_source *source, const wk_format *format,
                    const wick_load_opts *opts) {
    set_limits(archive, opts);
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    bool listed = list(archive, source, format, opts);
    if (listed) wk_restore_error(&earlier);
    /* Also after a failure, of which a change to the file would be the true cause. */
    bool intact = wk_source_verify(source);
    wk_source_close(source);
    return listed && intact;
}

bool wk_list_file(wick_archive *archive, int fd, const wick_load_opts *opts) {
    wk_source source;
    return wk_source_open(&source, fd, archive->path, opts) &&
           wk_list_source(archive, &source, NULL, opts);
}

int wk_open_path(const char *path, const wick_load_opts *opts) {
    return opts->open ? opts->open(opts->context, path)
                      : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
}

bool wk_open_source(wk_source *source, const char *path, const wick_load_opts *opts) {
    *source = (wk_source){0};
    int fd = wk_open_path(path, opts);
    if (fd < 0) return wk_fail_errno("open");
    bool ok = wk_source_open(source, fd, path, opts);
    close(fd);
    return ok;
}

bool wk_stays_inside(wk_span path) {
    if (path.length == 0 || path.data[0] == '/') return false;
    for (size_t i = 0, start = 0; i <= path.length; i++) {
        unsigned char c = i < path.length ? (unsigned char)path.data[i] : '/';
        if (c < ' ' || c == 0x7f) return false;
        if (c != '/') continue;
        if (wk_span_is((wk_span){path.data + start, i - start}, "..")) return false;
        start = i + 1;
    }
    return true;
}

bool wk_open_beside(wk_source *source, const wick_archive *archive, wk_span path,
                    const wick_load_opts *opts) {
    *source = (wk_source){0};
    if (!archive->path)
        return wk_fail(WICK_ERROR_FORMAT, "it needs '%s', and has no path to find that by",
                       wk_quote(path).chars);
    if (path.length > PATH_MAX || !wk_stays_inside(path))
        return wk_fail(WICK_ERROR_FORMAT, "it needs '%s', which is not inside its folder",
                       wk_quote(path).chars);
    char *whole = wk_new_string("%.*s%.*s", (int)(wk_base_name(archive->path) - archive->path),
                                archive->path, (int)path.length, path.data);
    wick_load_opts bare = *opts;
    bare.raw = WICK_UINT8; /* it may start with anything */
    bool ok = whole && wk_open_source(source, whole, &bare);
    free(whole);
    return ok || wk_blame(path);
}

bool wk_is_missing(int error) {
    return error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG;
}

/* Opens the longest part of `path` that is a file and ends at a colon or at the end, and cuts the
 * path there. Both a file's name and a tensor's may hold colons. */
static int open_longest(char *path, const wick_load_opts *opts) {
    size_t length = strlen(path);
    for (;;) {
        int fd = wk_open_path(path, opts);
        char *colon =
            fd < 0 && wk_is_missing(errno) && !opts->name ? memrchr(path, ':', length) : NULL;
        if (!colon || colon == path) return fd;
        *colon = '\0';
        length = (size_t)(colon - path);
    }
}

wick_archive *wk_finish_archive(wick_archive *archive, bool listed, const wick_load_opts *opts) {
    return wk_keep_archive_if(archive, (listed && wk_archive_choose(archive, opts)) ||
                                           wk_blame_entry(archive, NULL));
}

static bool list_any(wick_archive *archive, int fd, const wick_load_opts *opts) {
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode)) return wk_list_file(archive, fd, opts);
    if (!wk_is_zarr(fd))
        return opts->only_gridded ? fail_not_gridded() : wk_list_folder(archive, fd, opts);
    set_limits(archive, opts);
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    bool listed = wk_list_zarr(archive, fd);
    if (listed) wk_restore_error(&earlier);
    return listed;
}

wick_archive *wk_open_archive(const char *path, const wick_load_opts *opts) {
    wick_archive *archive = wk_archive_for(path);
    if (!archive) return NULL;
    int fd = open_longest(archive->path, opts);
    bool opened = fd >= 0 || wk_fail_errno("open");
    if (!opened) memcpy(archive->path, path, strlen(path) + 1); /* any colon may be the file's */
    wick_load_opts named = *opts;
    const char *rest = path + strlen(archive->path);
    if (*rest) named.name = rest + 1;
    bool listed = opened && list_any(archive, fd, &named);
    if (fd >= 0) close(fd);
    return wk_finish_archive(archive, listed, &named);
}

wick_archive *wk_open_ranked(const char *path, const wick_load_opts *opts, bool spells) {
    wick_archive *archive = (opts->cat.kind ? wk_open_joined : wk_open_archive)(path, opts);
    if (!archive || wk_rank_keys(archive, spells)) return archive;
    return wk_finish_archive(archive, false, opts);
}

wick_archive *wick_archive_open(const char *path, const wick_load_opts *opts) {
    wick_load_opts known;
    if (!wk_present(path, "path") || !wk_read_load_options(&known, opts)) return NULL;
    if (known.meta || known.dtype != WICK_NO_DTYPE)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "an archive takes neither dtype nor meta");
    if (known.with_text && known.cat.kind)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "with_text takes one file, so not cat");
    return wk_open_ranked(path, &known, true);
}
