/* From a path, a descriptor or memory to a tensor: open, unwrap, tell the format, read, verify. */
#include "base/memory.h"
#include "base/options.h"
#include "io/encoding.h"
#include "io/format.h"
#include "io/gzip.h"
#include "io/report.h"
#include "iter/copy.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Downloads do get gzipped twice, and a file can be made that inflates to itself. */
enum { MAX_GZIP_LAYERS = 4 };

/* Far more than any header that a program writes. */
enum { START_BYTES = 64 << 10 };

static bool read_options(wick_load_opts *opts, const wick_load_opts *given) {
    return wk_read_options(opts, sizeof *opts, given) &&
           (opts->dtype == WICK_NO_DTYPE || wk_check_dtype(opts->dtype)) &&
           (opts->default_dtype == WICK_NO_DTYPE || wk_check_dtype(opts->default_dtype));
}

static bool unwrap(wk_source *source) {
    for (int layers = 0; wk_is_gzip(source); layers++) {
        if (layers == MAX_GZIP_LAYERS)
            return wk_fail(WICK_ERROR_OVERFLOW, "it is gzipped more than %d times", layers);
        if (!wk_gunzip(source)) return false;
    }
    return wk_decode_text(source);
}

/* A meta tensor from the start of a gzipped file. NULL where it takes the whole to tell. */
static wick_tensor *read_gzipped_header(const wk_source *source, const wick_load_opts *opts) {
    char *bytes = wk_malloc(START_BYTES);
    wk_source start = {bytes, START_BYTES, .only_start = true};
    wick_tensor *tensor = NULL;
    if (bytes && wk_gunzip_start(source, bytes, START_BYTES)) {
        if (wk_npy_format.sniff(&start)) tensor = wk_npy_format.read(&start, opts);
        if (wk_idx_format.sniff(&start)) tensor = wk_idx_format.read(&start, opts);
    }
    free(bytes);
    return tensor;
}

/* Consumes the tensor. */
static wick_tensor *convert(wick_tensor *tensor, const wick_load_opts *opts) {
    wick_dtype dtype = opts->dtype == WICK_NO_DTYPE ? wk_dtype(tensor) : opts->dtype;
    if (dtype == wk_dtype(tensor) && opts->meta == wk_is_meta(tensor)) return tensor;
    wick_tensor *converted =
        opts->meta ? wick_meta(wick_sym_shape(tensor), dtype, NULL) : wk_dense_copy(tensor, dtype);
    wick_release(tensor);
    return converted;
}

/* Consumes the source. `format` is NULL where the content and the name are to tell. */
static wick_tensor *read_source(wk_source *source, const wk_format *format, const char *name,
                                const wick_load_opts *opts) {
    wick_tensor *tensor =
        opts->meta && !format && wk_is_gzip(source) ? read_gzipped_header(source, opts) : NULL;
    if (!tensor && (format ? wk_decode_text(source) : unwrap(source))) {
        if (!format) format = wk_format_to_read(source, name);
        if (format) tensor = format->read(source, opts);
    }
    if (tensor) tensor = convert(tensor, opts);
    /* Also after a failure, of which a change to the file would be the true cause. */
    if (!wk_source_verify(source)) {
        wick_release(tensor);
        tensor = NULL;
    }
    wk_source_close(source);
    return tensor;
}

static wick_tensor *name_failure(wick_tensor *tensor, const char *name) {
    if (!tensor && name) wk_error_prefix(name);
    return tensor;
}

wick_tensor *wick_load_fd(int fd, const char *name, const wick_load_opts *opts) {
    wick_load_opts known;
    if (!read_options(&known, opts)) return NULL;
    wk_source source;
    bool opened = wk_source_open(&source, fd, known.meta || !known.copy);
    return name_failure(opened ? read_source(&source, NULL, name, &known) : NULL, name);
}

wick_tensor *wick_load(const char *path, const wick_load_opts *opts) {
    if (!wk_present(path, "path")) return NULL;
    int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        wk_fail_errno("open");
        return name_failure(NULL, path);
    }
    wick_tensor *tensor = wick_load_fd(fd, path, opts);
    close(fd);
    return tensor;
}

static wick_tensor *read_memory(const char *bytes, size_t count, const wk_format *format,
                                const char *name, const wick_load_opts *opts) {
    wick_load_opts known;
    if ((count && !wk_present(bytes, "input")) || !read_options(&known, opts)) return NULL;
    wk_source source = {count ? bytes : "", count, NULL};
    return name_failure(read_source(&source, format, name, &known), name);
}

wick_tensor *wick_load_bytes(const void *bytes, size_t count, const char *name,
                             const wick_load_opts *opts) {
    return read_memory(bytes, count, NULL, name, opts);
}

wick_tensor *wick_from_json(const char *text, size_t length, const wick_load_opts *opts) {
    return read_memory(text, length, &wk_json_format, NULL, opts);
}
