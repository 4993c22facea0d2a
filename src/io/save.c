/* From a tensor to a file or a stream: format, then sink, then perhaps gzip. */
#include "io/save.h"

#include "base/error.h"
#include "base/options.h"
#include "io/format.h"
#include "io/gzip.h"

#include <fcntl.h>
#include <sys/stat.h>

typedef struct plan {
    const wk_format *format;
    bool gzip;
    wick_save_opts opts;
} plan;

/* Leaves `number` alone if the option is unset. */
static bool read_int(wick_value option, const char *name, int low, int high, int *number) {
    if (option.kind == WICK_VALUE_UNSET) return true;
    if (option.kind != WICK_VALUE_INT || option.as.integer < low || option.as.integer > high)
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be an integer from %d to %d", name, low, high);
    *number = (int)option.as.integer;
    return true;
}

typedef struct place {
    int directory, mask;
} place;

static bool read_place(const wick_save_opts *opts, place *where) {
    *where = (place){AT_FDCWD, WK_PROCESS_UMASK};
    return read_int(opts->directory, "directory", AT_FDCWD, INT_MAX, &where->directory) &&
           read_int(opts->umask, "umask", 0, ACCESSPERMS, &where->mask);
}

bool wk_open_destination(wk_atomic_file *file, const char *path, const wick_save_opts *opts) {
    place where;
    return read_place(opts, &where) && wk_atomic_open(file, where.directory, path, where.mask);
}

static bool make_plan(plan *how, const char *name, const wick_save_opts *given) {
    place unused;
    if (!wk_read_options(&how->opts, sizeof how->opts, given) || !read_place(&how->opts, &unused))
        return false;
    how->format = wk_format_to_write(how->opts.format, name, &how->gzip);
    return how->format != NULL;
}

static bool write_plain(wick_tensor *tensor, const wk_format *format, wick_write_fn *write,
                        void *context) {
    wk_sink sink;
    if (!wk_sink_open(&sink, &tensor, 1, write, context)) return false;
    if (!format->write(&sink, tensor)) sink.failed = true;
    return wk_sink_close(&sink);
}

static bool write_tensor(wick_tensor *tensor, const plan *how, wick_write_fn *write,
                         void *context) {
    if (!how->gzip) return write_plain(tensor, how->format, write, context);
    wk_gzip *gzip = wk_gzip_new(write, context);
    if (!gzip) return false;
    bool ok = write_plain(tensor, how->format, wk_gzip_write, gzip) &&
              (wk_gzip_finish(gzip) || wk_fail(WICK_ERROR_IO, "cannot write the output"));
    wk_gzip_free(gzip);
    return ok;
}

static wick_status name_failure(bool ok, const char *name) {
    if (!ok && name) wk_error_prefix(name);
    return wk_status(ok);
}

wick_status wick_save(wick_tensor *tensor, const char *path, const wick_save_opts *opts) {
    if (!wk_check_data(tensor) || !wk_present(path, "path")) return wk_status(false);
    plan how;
    wk_atomic_file file;
    bool ok = make_plan(&how, path, opts) && wk_open_destination(&file, path, &how.opts) &&
              wk_atomic_close(&file, write_tensor(tensor, &how, wk_atomic_write, &file));
    return name_failure(ok, path);
}

wick_status wick_save_stream(wick_tensor *tensor, const char *name, wick_write_fn *write,
                             void *context, const wick_save_opts *opts) {
    if (!wk_check_data(tensor)) return wk_status(false);
    if (!write) return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the write callback is NULL"));
    plan how;
    return name_failure(make_plan(&how, name, opts) && write_tensor(tensor, &how, write, context),
                        name);
}
