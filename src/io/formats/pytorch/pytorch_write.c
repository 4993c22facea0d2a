/* What torch.save writes for a dict of tensors: a zip of a pickle, and a member for each storage.
 * The pickle names only what torch.load(weights_only=True) allows. */
#include "base/error.h"
#include "base/memory.h"
#include "io/export.h"
#include "io/formats/pytorch/pytorch.h"
#include "text/number.h"
#include "text/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define FOLDER "archive/"

enum { OTHER_MEMBERS = 3, MEMBER_NAME_BYTES = sizeof FOLDER "data/" + 20 };

static void put_integer(wk_sink *sink, int64_t number) {
    wk_put_string(sink, number <= INT32_MAX ? "J" : "\x8a\x08"); /* BININT, or LONG1 */
    wk_put_little_endian(sink, (uint64_t)number, number <= INT32_MAX ? 4 : 8);
}

static void put_text(wk_sink *sink, const char *text) {
    wk_put_char(sink, 'X'); /* BINUNICODE */
    wk_put_little_endian(sink, strlen(text), 4);
    wk_put_string(sink, text);
}

/* Between MARK and TUPLE. */
static void put_tuple(wk_sink *sink, const int64_t *items, int count) {
    wk_put_char(sink, '(');
    for (int i = 0; i < count; i++) put_integer(sink, items[i]);
    wk_put_char(sink, 't');
}

/* PyTorch has the types that safetensors has, but counts those of half a byte in pairs. */
static wick_dtype type_of(const wk_export *export, int64_t index) {
    wick_dtype type = wk_export_type(export, index, WK_SAFETENSORS_NAME);
    return wk_elements_in_item(type) > 1 ? wk_decoded(type) : type;
}

/* A type that has no storage class of its own is bytes, with its dtype as one more argument. */
static void put_tensor(wk_sink *sink, const wk_export *export, int64_t index) {
    const wick_entry *entry = wick_archive_entry(export->archive, index);
    wick_dtype type = type_of(export, index);
    const char *storage = wk_types[type].names[WK_PYTORCH_STORAGE];
    int64_t strides[WICK_MAX_DIMS], stride = 1;
    for (int d = entry->ndim; d-- > 0; stride *= wk_max(entry->shape[d], 1)) strides[d] = stride;
    wk_put_format(sink, "ctorch._utils\n_rebuild_tensor_v%d\n((", storage ? 2 : 3);
    put_text(sink, "storage");
    wk_put_string(sink, storage ? wk_phrase_of("ctorch\n%s\n", storage).chars
                                : "ctorch.storage\nUntypedStorage\n");
    put_text(sink, wk_phrase_of("%" PRId64, entry->tied_to < 0 ? index : entry->tied_to).chars);
    put_text(sink, "cpu");
    put_integer(sink, wk_export_bytes(export, index, type) / (storage ? wk_itemsize(type) : 1));
    wk_put_string(sink, "tQ"); /* TUPLE, BINPERSID */
    put_integer(sink, 0);
    put_tuple(sink, entry->shape, entry->ndim);
    put_tuple(sink, strides, entry->ndim);
    wk_put_string(sink, "\x89"
                        "ccollections\nOrderedDict\n)R"); /* no gradient, and no hooks */
    if (!storage) wk_put_format(sink, "ctorch\n%s\n", wk_types[type].names[WK_NAME]);
    wk_put_string(sink, "tR");
}

/* A lone tensor with no name is in no dict. */
static bool write_pickle(const wk_export *export, wick_write_fn *write, void *context) {
    const wk_entries *entries = &export->archive->entries;
    bool is_lone = entries->count == 1 && !*entries->items[0]->about.name;
    wk_sink sink;
    if (!wk_sink_open(&sink, NULL, 0, write, context)) return false;
    wk_put_string(&sink, is_lone ? "\x80\x02" : "\x80\x02}");
    for (int64_t i = 0; i < entries->count; i++) {
        if (!is_lone) put_text(&sink, entries->items[i]->about.name);
        put_tensor(&sink, export, i);
        if (!is_lone) wk_put_char(&sink, 's'); /* SETITEM */
    }
    wk_put_char(&sink, '.');
    return wk_sink_close(&sink);
}

static bool put_member(wk_zip_writer *zip, const char *name, const char *text) {
    return wk_zip_begin(zip, name, strlen(text)) && wk_zip_put(zip, text, strlen(text)) &&
           wk_zip_end(zip);
}

bool wk_pytorch_write(const wk_export *export, wick_write_fn *write, void *context) {
    const wk_entries *entries = &export->archive->entries;
    for (int64_t i = 0; i < entries->count; i++) {
        const wick_entry *entry = &entries->items[i]->about;
        if (!wk_is_utf8(wk_span_of(entry->name)))
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "a name in a PyTorch file must be UTF-8; got '%.200s'", entry->label);
    }
    int64_t length = 0;
    wk_zip_writer zip = {write, context, "",
                         wk_calloc((size_t)entries->count + OTHER_MEMBERS, sizeof *zip.records)};
    char(*names)[MEMBER_NAME_BYTES] = wk_calloc((size_t)entries->count + 1, sizeof *names);
    bool ok = zip.records && names && write_pickle(export, wk_count_bytes, &length) &&
              wk_zip_begin(&zip, FOLDER "data.pkl", (uint64_t)length) &&
              write_pickle(export, wk_zip_put, &zip) && wk_zip_end(&zip) &&
              put_member(&zip, FOLDER "byteorder", WK_BIG_ENDIAN_HOST ? "big" : "little");
    for (int64_t i = 0; ok && i < entries->count; i++) {
        if (entries->items[i]->about.tied_to >= 0) continue;
        (void)snprintf(names[i], sizeof names[i], FOLDER "data/%" PRId64, i);
        ok = wk_zip_begin(&zip, names[i],
                          (uint64_t)wk_export_bytes(export, i, type_of(export, i))) &&
             wk_export_elements(export, i, type_of(export, i), wk_zip_put, &zip) &&
             wk_zip_end(&zip);
    }
    ok = ok && put_member(&zip, FOLDER "version", "3\n") && wk_zip_finish(&zip);
    free(names);
    free(zip.records);
    return ok;
}
