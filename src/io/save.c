/* From tensors to a file or a stream: format, then sink, then perhaps gzip. */
#include "io/save.h"

#include "base/error.h"
#include "base/options.h"
#include "io/codec/gzip.h"
#include "io/export.h"
#include "io/formats/safetensors/safetensors.h"
#include "plan/team.h"
#include "plan/window.h"

#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct plan {
    const wk_format *format;
    bool gzip;
    wick_save_opts opts;
} plan;

bool wk_read_save_options(wick_save_opts *opts, const wick_save_opts *given) {
    int64_t directory = AT_FDCWD, mask = WK_PROCESS_UMASK;
    bool ok =
        wk_read_options(opts, sizeof *opts, given) &&
        wk_read_int(opts->directory, AT_FDCWD, INT_MAX, &directory,
                    "directory must be a file descriptor") &&
        wk_read_int(opts->umask, 0, ACCESSPERMS, &mask, "umask must be an integer from 0 to 511");
    opts->directory = WICK_INT(directory);
    opts->umask = WICK_INT(mask);
    return ok;
}

static bool is_float8(wick_dtype type) { return type == WK_FLOAT8_E4M3 || type == WK_FLOAT8_E5M2; }

static bool read_options(wick_save_opts *opts, const wick_save_opts *given) {
    if (!wk_read_save_options(opts, given) || (opts->dtype && !wk_check_dtype(opts->dtype)))
        return false;
    if (opts->dtype && opts->stored_as)
        return wk_fail(WICK_ERROR_ARGUMENT, "dtype and stored_as exclude each other");
    wick_dtype type = wk_cast_type(opts);
    if ((!type && !opts->stored_as) || (wk_is_dtype(type) && wk_is_floating(type)) ||
        is_float8(type) || type == (wick_dtype)WK_Q8_0)
        return true;
    return wk_fail(WICK_ERROR_DTYPE,
                   "dtype must be a floating one, got %.40s; a file can also have float8_e4m3fn, "
                   "float8_e5m2 or Q8_0",
                   type ? wk_types[type].names[WK_NAME] : opts->stored_as);
}

static bool check_cast(const wk_format *format, wick_dtype type) {
    if (is_float8(type) && format != &wk_safetensors_format && format != &wk_pytorch_format)
        return wk_fail(WICK_ERROR_DTYPE, "only .safetensors and .pt have %s",
                       wk_types[type].names[WK_NAME]);
    return type != (wick_dtype)WK_Q8_0 || format == &wk_gguf_format ||
           wk_fail(WICK_ERROR_DTYPE, "only .gguf has Q8_0");
}

static bool make_plan(plan *how, const char *name, const wick_save_opts *given) {
    if (!read_options(&how->opts, given)) return false;
    if (how->opts.shard)
        return wk_fail(WICK_ERROR_ARGUMENT, "shards go to a folder, and not to a stream");
    how->format = wk_format_to_write(how->opts.format, name, &how->gzip);
    return how->format && check_cast(how->format, wk_cast_type(&how->opts));
}

static bool write_entries(const wick_archive *archive, const plan *how, wick_write_fn *write,
                          void *context) {
    wk_export export = {archive, &how->opts};
    if (how->format == &wk_zarr_format)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "Zarr is a folder, and cannot be gzipped or go to a stream");
    if (how->format->write_named) return how->format->write_named(&export, write, context);
    if (archive->entries.count > 1 && !archive->join)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       ".%s holds one tensor, not %" PRId64 "; use .safetensors, .npz or .pt",
                       how->format->endings, archive->entries.count);
    wick_tensor *tensor = wk_export_whole(&export);
    wk_sink sink;
    bool ok = tensor && wk_sink_open(&sink, &tensor, 1, write, context);
    if (ok) how->format->write(&sink, tensor);
    ok = ok && wk_sink_close(&sink);
    wick_release(tensor);
    return ok;
}

static bool write_plain(const wick_archive *archive, const plan *how, wick_write_fn *write,
                        void *context) {
    wk_export_tell_losses(&(wk_export){archive, &how->opts}, how->format);
    bool copies_cells =
        archive->cells && (how->format == &wk_csv_format || how->format == &wk_tsv_format);
    bool drops_text = how->opts.rows && !archive->cells;
    for (int64_t i = 0; !copies_cells && !drops_text && i < archive->entries.count; i++) {
        if (!wk_check_loadable(archive, archive->entries.items[i])) return false;
    }
    if (!how->opts.rows || copies_cells) return write_entries(archive, how, write, context);
    wick_archive *chosen = wk_archive_of_rows(archive, &how->opts);
    bool ok = chosen && write_entries(chosen, how, write, context);
    wick_archive_free(chosen);
    return ok;
}

static bool write_archive(const wick_archive *archive, const plan *how, wick_write_fn *write,
                          void *context) {
    wk_gzip *gzip = how->gzip ? wk_gzip_open(write, context) : NULL;
    if (how->gzip && !gzip) return false;
    wk_hold_windows(); /* a format may take a tensor in pieces */
    bool ok = gzip ? wk_gzip_close(gzip, write_plain(archive, how, wk_gzip_write, gzip))
                   : write_plain(archive, how, write, context);
    wk_drop_windows();
    return ok;
}

static wick_status name_failure(bool ok, const char *name) {
    if (!ok && name) wk_error_prefix(name);
    return wk_status(ok);
}

static bool names_zarr(const char *path, const wick_save_opts *opts) {
    if (opts->shard) return false;
    if (opts->format) return strcasecmp(opts->format, "zarr") == 0;
    const char *ending = strrchr(path, '.');
    size_t length = strlen(".zarr");
    return ending && strncasecmp(ending, ".zarr", length) == 0 &&
           !ending[length + strspn(ending + length, "/")];
}

static bool save_zarr(const wick_archive *archive, const char *path, const wick_save_opts *opts) {
    wick_archive *chosen = opts->rows ? wk_archive_of_rows(archive, opts) : NULL;
    bool ok = (chosen || !opts->rows) && check_cast(&wk_zarr_format, wk_cast_type(opts)) &&
              wk_save_zarr(&(wk_export){chosen ? chosen : archive, opts}, path);
    wick_archive_free(chosen);
    return ok;
}

wick_status wick_archive_save(const wick_archive *archive, const char *path,
                              const wick_save_opts *opts) {
    if (!wk_present(archive, "archive") || !wk_present(path, "path")) return wk_status(false);
    plan how;
    wk_atomic_file file;
    bool ok = read_options(&how.opts, opts);
    if (ok && names_zarr(path, &how.opts))
        return name_failure(save_zarr(archive, path, &how.opts), path);
    if (ok && (how.opts.shard || (*path && path[strlen(path) - 1] == '/')))
        return name_failure(check_cast(&wk_safetensors_format, wk_cast_type(&how.opts)) &&
                                wk_save_folder(archive, path, &how.opts),
                            path);
    ok = ok && make_plan(&how, path, opts);
    if (wk_team())
        ok = ok && wk_team_open(&file, path, &how.opts) &&
             wk_team_close(&file, write_archive(archive, &how, wk_team_write, &file));
    else
        ok = ok && wk_atomic_open(&file, path, &how.opts) &&
             wk_atomic_close(&file, write_archive(archive, &how, wk_atomic_write, &file));
    return name_failure(ok, path);
}

wick_status wick_archive_save_stream(const wick_archive *archive, const char *name,
                                     wick_write_fn *write, void *context,
                                     const wick_save_opts *opts) {
    if (!wk_present(archive, "archive")) return wk_status(false);
    if (!write) return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the write callback is NULL"));
    plan how;
    return name_failure(make_plan(&how, name, opts) && write_archive(archive, &how, write, context),
                        name);
}

wick_status wick_save_bytes(const void *bytes, size_t count, const char *path,
                            const wick_save_opts *opts) {
    if ((count > 0 && !wk_present(bytes, "bytes")) || !wk_present(path, "path"))
        return wk_status(false);
    wick_save_opts known;
    wk_atomic_file file;
    bool ok = wk_read_save_options(&known, opts) && wk_atomic_open(&file, path, &known) &&
              wk_atomic_close(&file, count == 0 || wk_atomic_write(&file, bytes, count));
    return name_failure(ok, path);
}

static wick_archive *archive_of(wick_tensor *tensor) {
    wick_archive *archive = wick_archive_new();
    return wk_keep_archive_if(archive, wick_archive_add(archive, "", tensor) == WICK_OK);
}

wick_status wick_save(wick_tensor *tensor, const char *path, const wick_save_opts *opts) {
    wick_archive *archive = archive_of(tensor);
    wick_status status = wick_archive_save(archive, path, opts);
    wick_archive_free(archive);
    return status;
}

wick_status wick_save_stream(wick_tensor *tensor, const char *name, wick_write_fn *write,
                             void *context, const wick_save_opts *opts) {
    wick_archive *archive = archive_of(tensor);
    wick_status status = wick_archive_save_stream(archive, name, write, context, opts);
    wick_archive_free(archive);
    return status;
}
