/* NumPy's .npz: a zip with a .npy member for each array. */
#include "base/memory.h"
#include "io/codec/inflate.h"
#include "io/export.h"
#include "io/formats/numpy/npy.h"
#include "io/formats/pytorch/pytorch.h"
#include "io/report.h"

#include <stdlib.h>

#define SUFFIX ".npy"
#define LONE_NAME "arr_0"

enum {
    SUFFIX_BYTES = sizeof SUFFIX - 1,
    USUAL_START = 512,
    LONGEST_START = WK_NPY_MAX_HEADER + 12
};

/* Replaces `start`, into which the array may then point. */
static bool parse_start(const wk_member *member, size_t limit, char **start, wk_npy_array *array) {
    size_t count = member->inflated_size < limit ? member->inflated_size : limit;
    free(*start);
    return (*start = wk_malloc(count + 1)) && wk_inflate_start(member, *start, count) &&
           wk_npy_parse(&(wk_source){*start, count}, array);
}

static bool parse_header(const wk_member *member, char **start, wk_npy_array *array) {
    if (!member->deflated) return wk_npy_parse(&member->bytes, array);
    return parse_start(member, USUAL_START, start, array) ||
           (wick_error_code() == WICK_ERROR_FORMAT &&
            parse_start(member, LONGEST_START, start, array));
}

static bool check_size(const wk_member *member, const wk_npy_array *found) {
    size_t end;
    return wk_npy_find_end(found, member->inflated_size, &end) &&
           (end == member->inflated_size ||
            wk_fail(WICK_ERROR_FORMAT, "it is %zu bytes too long for its shape, %s",
                    member->inflated_size - end, wk_stored_shape_text(&found->array).chars));
}

static bool add_array(wick_archive *archive, const wk_zip_item *item) {
    wk_span name = {item->name.data, item->name.length - SUFFIX_BYTES};
    wk_npy_array found = {0};
    char *start = NULL;
    bool parsed = parse_header(&item->member, &start, &found);
    bool ok = found.refused ? wk_npy_skip(archive, name, &found)
              : parsed && check_size(&item->member, &found)
                  ? wk_npy_add(archive, name, &item->member, &found)
                  : wk_blame(item->name);
    free(start);
    return ok;
}

/* Folders, and the attributes that macOS adds when it zips one. */
static bool is_clutter(wk_span name) {
    return wk_ends_with(name, "/") || wk_span_is(wk_top_folder(name), "__MACOSX/");
}

static bool list_arrays(wick_archive *archive, const wk_zip *zip) {
    bool any = zip->count == 0;
    for (const wk_zip_item *item = zip->items; item < zip->items + zip->count; item++) {
        if (is_clutter(item->name)) continue;
        bool is_array = wk_ends_with(item->name, SUFFIX);
        if (!(is_array ? add_array(archive, item)
                       : wk_archive_skip_tensor(archive, item->name, "no .npy array")))
            return false;
        any |= is_array;
    }
    return any || wk_fail(WICK_ERROR_FORMAT,
                          "not a .npz or PyTorch file: it is a zip archive of other files, such as "
                          "'%s'; unpack it first",
                          wk_quote(zip->items[zip->count - 1].name).chars);
}

/* torch.save puts all in one folder. Other members, such as a second checkpoint, are not read. */
static bool list_checkpoint(wick_archive *archive, const wk_zip *zip, const wk_zip_item *pickle) {
    size_t folder = wk_top_folder(pickle->name).length;
    bool ok = wk_list_pytorch(archive, zip, pickle);
    for (const wk_zip_item *item = zip->items; ok && item < zip->items + zip->count; item++) {
        wk_span name = item->name;
        bool is_inside = name.length >= folder && memcmp(name.data, pickle->name.data, folder) == 0;
        if (!is_clutter(name) && (!is_inside || wk_ends_with(name, SUFFIX)))
            ok = wk_archive_skip_tensor(archive, name, "no part of the checkpoint");
    }
    return ok;
}

static bool list_zip(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    (void)opts;
    if (!wk_looks_like_zip(source))
        return wk_fail(WICK_ERROR_FORMAT, "not a .npz file, despite its name: it starts '%s'",
                       wk_excerpt_of(source->data, source->size).chars);
    wk_zip zip;
    if (!wk_zip_open(&zip, source)) return false;
    const wk_zip_item *pickle = wk_find_pickle(&zip);
    bool ok = pickle ? list_checkpoint(archive, &zip, pickle) : list_arrays(archive, &zip);
    wk_zip_close(&zip);
    return ok;
}

static bool make_header(const wk_export *export, int64_t index, wk_npy_start *start) {
    const wick_entry *entry = wick_archive_entry(export->archive, index);
    return wk_npy_header(start, wk_export_type(export, index, WK_NUMPY_CODE), entry->shape,
                         entry->ndim);
}

static bool check_entry(const wk_export *export, int64_t index) {
    const wick_entry *entry = wick_archive_entry(export->archive, index);
    wk_span name = wk_span_of(entry->name);
    if (!name.length && wk_entry_named(export->archive, LONE_NAME))
        return wk_fail(WICK_ERROR_ARGUMENT, "a tensor with no name would be a second " LONE_NAME);
    wk_npy_start start;
    bool ok = strcmp(entry->name, entry->label) == 0
                  ? make_header(export, index, &start)
                  : wk_fail(WICK_ERROR_ARGUMENT, "a name in a .npz must be printable UTF-8");
    return ok || (name.length && wk_blame(name));
}

static bool write_entry(wk_zip_writer *zip, const wk_export *export, int64_t index) {
    const wick_entry *entry = wick_archive_entry(export->archive, index);
    wick_dtype type = wk_export_type(export, index, WK_NUMPY_CODE);
    uint64_t bytes = (uint64_t)wk_export_bytes(export, index, type);
    wk_npy_start start;
    return make_header(export, index, &start) &&
           wk_zip_begin(zip, *entry->name ? entry->name : LONE_NAME, start.length + bytes) &&
           wk_zip_put(zip, start.bytes, start.length) &&
           wk_export_elements(export, index, type, wk_zip_put, zip) && wk_zip_end(zip);
}

static bool write_npz(const wk_export *export, wick_write_fn *write, void *context) {
    int64_t count = wick_archive_count(export->archive);
    for (int64_t i = 0; i < count; i++) {
        if (!check_entry(export, i)) return false;
    }
    wk_zip_writer zip = {write, context, SUFFIX, wk_calloc((size_t)count + 1, sizeof *zip.records)};
    bool ok = zip.records != NULL;
    for (int64_t i = 0; ok && i < count; i++) ok = write_entry(&zip, export, i);
    ok = ok && wk_zip_finish(&zip);
    free(zip.records);
    return ok;
}

const wk_format wk_npz_format = {"npz", wk_looks_like_zip, list_zip, .write_named = write_npz,
                                 .is_binary = true};
