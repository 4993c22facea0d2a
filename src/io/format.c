#include "io/format.h"

#include "io/report.h"

#include <strings.h>

#define READABLE "a known format"
#define WRITABLE                                                                                \
    ".npy, .npz, .safetensors, .pt, .gguf, .nc, .zarr, .parquet, .json, .csv or .tsv, with or " \
    "without .gz"

/* In the order of sniffing: the surest signature first. */
static const wk_format *const formats[] = {
    &wk_npy_format,    &wk_safetensors_format, &wk_npz_format,     &wk_pytorch_format,
    &wk_netcdf_format, &wk_hdf5_format,        &wk_parquet_format, &wk_arrow_format,
    &wk_png_format,    &wk_jpeg_format,        &wk_zarr_format,    &wk_gguf_format,
    &wk_onnx_format,   &wk_shards_format,      &wk_idx_format,     &wk_json_format,
    &wk_csv_format,    &wk_tsv_format,
};

const wk_format *wk_format_at(size_t index) {
    return index < WK_COUNT(formats) ? formats[index] : NULL;
}

static bool take_off_gz(wk_span *name) {
    bool gzip = name->length >= 3 && wk_lists(".gz", wk_past(*name, name->length - 3), true);
    if (gzip) name->length -= 3;
    return gzip;
}

/* After its last dot, not counting a ".gz". The path may be NULL. */
static wk_span ending_of(const char *path, bool *gzip) {
    wk_span name = wk_span_of(path ? wk_base_name(path) : "");
    *gzip = take_off_gz(&name);
    const char *dot = memrchr(name.data, '.', name.length);
    return wk_past(name, dot ? (size_t)(dot + 1 - name.data) : name.length);
}

static const wk_format *format_with(wk_span ending) {
    for (size_t i = 0; i < WK_COUNT(formats); i++) {
        if (wk_lists(formats[i]->endings, ending, true)) return formats[i];
    }
    return NULL;
}

/* What people point at by mistake, or in hope. Letters match in either case. */
static const struct {
    size_t offset;
    const char *mark;
    const char *what;
    bool is_word; /* which may as well be in a table, so that it counts only in binary data */
} lookalikes[] = {
    {0, "version https://git-lfs", "a Git LFS pointer; fetch the data with `git lfs pull`"},
    {0, "wick function", "a captured function; run it with `torch call`"},
    {0, "/annex/objects/", "a git-annex pointer; fetch the data with `git annex get`"},
    {0, "<!doctype html", "an HTML page, as a failed download leaves"},
    {0, "<html", "an HTML page, as a failed download leaves"},
    {0, "<head", "an HTML page, as a failed download leaves"},
    {0, "<?xml", "an XML document, as a failed download leaves"},
    {0, "GRIB", "a GRIB file; convert it first, as with `cdo -f nc copy`", true},
    {0, "\x0e\x03\x13\x01", "an HDF4 file"},
    {0, "%PDF", "a PDF document"},
    {0, "MATLAB", "a MATLAB file", true},
    {0, "BZh9", "bzip2 data; unpack it first"},
    {0, "\3757zXZ", "xz data; unpack it first"},
    {0, "\x28\xb5\x2f\xfd", "zstd data; unpack it first"},
    {0, "\x80\x02", "a Python pickle"},
    {0, "\x80\x03", "a Python pickle"},
    {0, "\x80\x04", "a Python pickle"},
    {0, "\x80\x05", "a Python pickle"},
    {0, "\xef\xbf\xbdNUMPY", "a .npy file that was damaged by being saved as text"},
    {257, "ustar", "a tar archive; unpack it first", true},
};

static bool is_plain_text(const wk_source *source) {
    for (int64_t i = 0; i < wk_min((int64_t)source->size, 512); i++) {
        if ((unsigned char)source->data[i] < '\a') return false;
    }
    return true;
}

static const char *lookalike_of(const wk_source *source) {
    const char *at = source->data;
    const char *end = at + source->size;
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r')) at++;
    for (size_t i = 0; i < WK_COUNT(lookalikes); i++) {
        size_t length = strlen(lookalikes[i].mark);
        if ((size_t)(end - at) >= lookalikes[i].offset + length &&
            strncasecmp(at + lookalikes[i].offset, lookalikes[i].mark, length) == 0 &&
            !(lookalikes[i].is_word && is_plain_text(source)))
            return lookalikes[i].what;
    }
    return NULL;
}

const wk_format *wk_binary_format_of(const wk_source *source) {
    for (size_t i = 0; i < WK_COUNT(formats) && source->size; i++) {
        if (formats[i]->is_binary && formats[i]->sniff(source)) return formats[i];
    }
    return NULL;
}

/* A header such as "[m],[s]" starts as JSON does, but its bracket closes on the first line and
 * none ends the text. */
static bool is_bracketed_table(const wk_source *source) {
    const char *at = source->data, *end = at + source->size;
    if (*at != '[') return false;
    while (wk_is_space(end[-1])) end--;
    int64_t depth = 1;
    for (at++; at < end && depth > 0 && *at != '\n'; at++) depth += (*at == '[') - (*at == ']');
    return depth == 0 && end[-1] != ']' && memchr(at, '\n', (size_t)(end - at));
}

const wk_format *wk_format_to_read(const wk_source *source, const char *name) {
    if (source->size == 0) return wk_fail_null(WICK_ERROR_FORMAT, "it is empty");
    const wk_format *named = format_with(ending_of(name, &(bool){false}));
    if (named != &wk_json_format && is_bracketed_table(source) && is_plain_text(source))
        return &wk_csv_format;
    for (size_t i = 0; i < WK_COUNT(formats); i++) {
        if (formats[i]->sniff && formats[i]->sniff(source)) return formats[i];
    }
    const char *lookalike = lookalike_of(source);
    if (lookalike)
        return wk_fail_null(WICK_ERROR_FORMAT, "not " READABLE ": it looks like %s", lookalike);
    /* The reader that the name points to says best what is wrong. */
    if (named && named->list) return named;
    if (is_plain_text(source)) return &wk_csv_format;
    return wk_fail_null(WICK_ERROR_FORMAT,
                        "not " READABLE ": it looks like binary data, and starts '%s'",
                        wk_excerpt_of(source->data, source->size).chars);
}

const wk_format *wk_format_to_write(const char *choice, const char *name, bool *gzip) {
    wk_span wanted = choice ? wk_span_of(choice) : ending_of(name, gzip);
    if (choice) *gzip = take_off_gz(&wanted);
    const wk_format *format = wanted.length || choice ? format_with(wanted) : &wk_npy_format;
    if (format && (format->write || format->write_named || format == &wk_zarr_format))
        return format;
    return wk_fail_null(WICK_ERROR_ARGUMENT, "cannot write the format '%s'; use " WRITABLE,
                        wk_excerpt_of(wanted.data, wanted.length).chars);
}
