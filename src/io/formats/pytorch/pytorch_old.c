/* The format before PyTorch 1.6: pickles of a signature, a version, the system, the object and the
 * keys of its storages; and then each of those, behind its count of elements. */
#include "base/error.h"
#include "base/memory.h"
#include "io/codec/little_endian.h"
#include "io/formats/pytorch/pytorch.h"
#include "text/label.h"

#include <stdlib.h>

enum { PICKLES_BEFORE = 3, COUNT_BYTES = 8 };

static bool read_next(wk_pickle *pickle, wk_span *rest) {
    size_t most = rest->length < WK_MAX_PICKLE_BYTES ? rest->length : WK_MAX_PICKLE_BYTES;
    if (!wk_pickle_read(pickle, (wk_span){rest->data, most})) return false;
    *rest = wk_past(*rest, pickle->length);
    return true;
}

/* Those that cannot be read must still be stepped over. 0 if it is not known. */
static int64_t element_bytes(wk_span class) {
    static const struct {
        const char *class;
        int64_t bytes;
    } others[] = {{"UntypedStorage", 1},  {"ComplexFloatStorage", 8}, {"ComplexDoubleStorage", 16},
                  {"QInt8Storage", 1},    {"QUInt8Storage", 1},       {"QInt32Storage", 4},
                  {"QUInt4x2Storage", 1}, {"QUInt2x4Storage", 1}};
    for (size_t i = 0; i < WK_COUNT(others); i++)
        if (wk_span_is(class, others[i].class)) return others[i].bytes;
    return wk_itemsize(wk_type_named(WK_PYTORCH_STORAGE, class.data, class.length));
}

static bool find_element_bytes(const wk_pickle *pickle, wk_map *by_key) {
    for (size_t i = 0; i < pickle->count; i++) {
        wk_storage_id id;
        if (!wk_read_storage_id(pickle, &pickle->values[i], &id)) continue;
        wk_map_value *size = wk_map_add(by_key, id.key.data, id.key.length);
        if (!size) return false;
        if (!size->number) size->number = element_bytes(id.class);
    }
    return true;
}

/* Takes one off the start of `rest`. */
static bool place_storage(wk_zip *all, const wk_map *sizes, const wk_py_value *key, wk_span *rest,
                          wk_storage *file) {
    const wk_map_value *size =
        key->kind == WK_PY_TEXT ? wk_map_find(sizes, key->text.data, key->text.length) : NULL;
    if (!size || !size->number)
        return wk_fail(WICK_ERROR_FORMAT, "it lists a storage of no known type");
    uint64_t count = rest->length < COUNT_BYTES ? 0 : wk_little_endian(rest->data, COUNT_BYTES);
    if (rest->length < COUNT_BYTES || count > (rest->length - COUNT_BYTES) / (size_t)size->number)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short inside the storage %s",
                       wk_quote(key->text).chars);
    size_t bytes = count * (size_t)size->number;
    wk_map_value *place = wk_map_add(&all->by_name, key->text.data, key->text.length);
    if (!place) return false;
    if (!place->pointer) place->pointer = &all->items[all->by_name.count - 1];
    *(wk_zip_item *)place->pointer =
        (wk_zip_item){key->text, {{rest->data + COUNT_BYTES, bytes, file}, .inflated_size = bytes}};
    *rest = wk_past(*rest, COUNT_BYTES + bytes);
    return true;
}

static bool place_storages(wk_zip *all, const wk_pickle *object, wk_span rest, wk_storage *file) {
    wk_pickle keys = {0};
    wk_map sizes = {0};
    bool ok = find_element_bytes(object, &sizes) && read_next(&keys, &rest) &&
              (all->items = wk_calloc(sizes.count, sizeof *all->items));
    for (uint32_t cell = ok ? keys.values[keys.root].first : 0; ok && cell;
         cell = keys.cells[cell].next)
        ok = place_storage(all, &sizes, &keys.values[keys.cells[cell].item], &rest, file);
    wk_pickle_free(&keys);
    free(sizes.slots);
    return ok &&
           (rest.length == 0 ||
            wk_fail(WICK_ERROR_FORMAT, "it has %zu bytes after its last storage", rest.length));
}

bool wk_list_old_pytorch(wick_archive *archive, const wk_source *source) {
    wk_zip storages = {0};
    wk_checkpoint_file file = {&storages, WK_NO_NAME, .records = ""};
    wk_span rest = {source->data, source->size};
    bool ok = true;
    for (int i = 0; ok && i <= PICKLES_BEFORE; i++) {
        wk_pickle_free(&file.pickle);
        ok = read_next(&file.pickle, &rest);
    }
    ok = ok && place_storages(&storages, &file.pickle, rest, source->storage) &&
         wk_list_pickled(archive, &file, NULL);
    wk_source_close(&file.arrays);
    wk_pickle_free(&file.pickle);
    wk_zip_close(&storages);
    return ok;
}
