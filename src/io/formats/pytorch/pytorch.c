/* Tells PyTorch's kinds of file apart, and opens those that are zipped. */
#include "io/formats/pytorch/pytorch.h"

#include "io/format.h"
#include "io/report.h"

#define PICKLE_NAME "data.pkl"
/* The number that is pickled first in a file from before version 1.6. */
#define OLD_MAGIC "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

enum { OLD_MAGIC_WITHIN = 32, MAX_BYTE_ORDER_BYTES = 64 };

wk_span wk_top_folder(wk_span name) {
    const char *slash = memchr(name.data, '/', name.length);
    return (wk_span){name.data, slash ? (size_t)(slash + 1 - name.data) : 0};
}

const wk_zip_item *wk_find_record(const wk_checkpoint_file *file, const char *prefix,
                                  wk_span name) {
    char joined[UINT16_MAX + 1]; /* no member's name is this long */
    size_t length = file->folder.length + strlen(prefix) + name.length;
    if (length >= sizeof joined) return NULL;
    memcpy(joined, file->folder.data, file->folder.length);
    memcpy(stpcpy(joined + file->folder.length, prefix), name.data, name.length);
    return wk_zip_find(file->zip, (wk_span){joined, length});
}

const wk_zip_item *wk_find_pickle(const wk_zip *zip) {
    for (size_t i = 0; i < zip->count; i++) {
        wk_span name = zip->items[i].name;
        if (wk_span_is(wk_past(name, wk_top_folder(name).length), PICKLE_NAME))
            return &zip->items[i];
    }
    return NULL;
}

/* A file without the record is little-endian. */
static bool read_byte_order(const wk_zip_item *record, bool *big_endian) {
    if (!record) return true;
    wk_source content;
    if (!wk_zip_read(record, MAX_BYTE_ORDER_BYTES, &content)) return false;
    wk_span word = {content.data, content.size};
    *big_endian = wk_span_is(word, "big");
    bool known = *big_endian || wk_span_is(word, "little") ||
                 wk_fail(WICK_ERROR_FORMAT, "its byte order is '%s', not little or big",
                         wk_excerpt_of(word.data, word.length).chars);
    wk_source_close(&content);
    return known;
}

static bool list_record(wick_archive *archive, wk_checkpoint_file file, const wk_zip_item *pickle,
                        const char *prefix) {
    wk_source bytes;
    if (!wk_zip_read(pickle, WK_MAX_PICKLE_BYTES, &bytes)) return false;
    bool ok = wk_pickle_read(&file.pickle, (wk_span){bytes.data, bytes.size}) &&
              wk_list_pickled(archive, &file, prefix);
    wk_source_close(&file.arrays);
    wk_pickle_free(&file.pickle);
    wk_source_close(&bytes);
    return ok;
}

/* TorchScript has a second pickle, of the tensors that its code names. */
bool wk_list_pytorch(wick_archive *archive, const wk_zip *zip, const wk_zip_item *pickle) {
    wk_checkpoint_file file = {zip, wk_top_folder(pickle->name), .records = "data/"};
    const wk_zip_item *constants = wk_find_record(&file, "constants.pkl", WK_NO_NAME);
    if (!read_byte_order(wk_find_record(&file, "byteorder", WK_NO_NAME), &file.big_endian) ||
        !list_record(archive, file, pickle, NULL))
        return false;
    file.records = "constants/";
    return !constants || list_record(archive, file, constants, "CONSTANTS");
}

static bool sniff_old_format(const wk_source *source) {
    size_t start = (size_t)wk_min((int64_t)source->size, OLD_MAGIC_WITHIN);
    return wk_source_starts(source, "\x80", 1) &&
           memmem(source->data, start, OLD_MAGIC, strlen(OLD_MAGIC));
}

/* Zip files are claimed by wk_npz_format, which passes PyTorch's on. This gets the rest. */
static bool list_unzipped(wick_archive *archive, const wk_source *source,
                          const wick_load_opts *opts) {
    (void)opts;
    if (sniff_old_format(source)) return wk_list_old_pytorch(archive, source);
    return wk_fail(WICK_ERROR_FORMAT,
                   "not a PyTorch file: it starts '%s'; for bare numbers, give --raw DTYPE",
                   wk_excerpt_of(source->data, source->size).chars);
}

const wk_format wk_pytorch_format = {"pt pth bin", sniff_old_format, list_unzipped,
                                     .write_named = wk_pytorch_write, .is_binary = true};
