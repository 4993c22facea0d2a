/* Walks a pickle's dicts, lists and tuples, joining their keys with dots. A container with no
 * weights in it, such as a list of losses, is one skipped entry. */
#include "base/error.h"
#include "io/pytorch.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_DEPTH = 100,
    /* Without shared containers, a name takes a byte of the pickle at least. With them, a few bytes
     * can stand for billions. */
    SPARE_NAMES = 1 << 16,
    MAX_TOTAL_NAME_BYTES = 128 << 20,
};

/* Bits of a container's `visit`. */
enum { SURVEYED = 1, HAS_WEIGHTS = 2, ON_PATH = 4 };

typedef struct walk {
    wick_archive *archive;
    const wk_checkpoint_file *file;
    size_t names_left, name_bytes_left;
    char name[WK_MAX_NAME_BYTES];
} walk;

/* An object that was given keys and values, as an OrderedDict is, counts as a dict. */
static bool is_container(const wk_py_value *value) {
    return value->kind == WK_PY_TUPLE || value->kind == WK_PY_LIST || value->keyed;
}

static wk_py_value *item_in(const wk_pickle *pickle, uint32_t cell) {
    return &pickle->values[pickle->cells[cell].item];
}

static bool check_depth(int depth) {
    return depth < MAX_DEPTH ||
           wk_fail(WICK_ERROR_OVERFLOW, "its containers nest too deeply; the limit is %d",
                   MAX_DEPTH);
}

/* Marks the containers that lead to weights, visiting each once. */
static bool survey(const wk_pickle *pickle, wk_py_value *value, int depth) {
    if (value->visit) return true;
    value->visit = SURVEYED;
    if (!is_container(value)) {
        if (wk_holds_weights(pickle, value)) value->visit |= HAS_WEIGHTS;
        return true;
    }
    if (!check_depth(depth)) return false;
    for (uint32_t cell = value->first; cell; cell = pickle->cells[cell].next) {
        if (value->keyed) cell = pickle->cells[cell].next;
        wk_py_value *item = item_in(pickle, cell);
        if (!survey(pickle, item, depth + 1)) return false;
        value->visit |= item->visit & HAS_WEIGHTS;
    }
    return true;
}

typedef struct digits {
    char chars[24];
} digits;

/* `key` is NULL in a list. A key that is neither text nor an integer goes by its place: #0. */
static wk_span key_text(const wk_py_value *key, int64_t place, digits *room) {
    if (key && key->kind == WK_PY_TEXT) return key->text;
    bool is_integer = key && key->kind == WK_PY_INT;
    int length = snprintf(room->chars, sizeof room->chars, "%s%" PRId64,
                          key && !is_integer ? "#" : "", is_integer ? key->integer : place);
    return (wk_span){room->chars, (size_t)length};
}

/* Puts a key after the first `*length` bytes of the name. */
static bool extend_name(walk *w, size_t *length, wk_span key, bool dot) {
    if (dot + key.length > sizeof w->name - *length)
        return wk_fail(WICK_ERROR_OVERFLOW, "a name in it is too long; the limit is %d bytes",
                       WK_MAX_NAME_BYTES);
    if (dot) w->name[(*length)++] = '.';
    memcpy(w->name + *length, key.data, key.length);
    *length += key.length;
    if (w->names_left == 0 || w->name_bytes_left < *length)
        return wk_fail(WICK_ERROR_OVERFLOW,
                       "its containers give too many names; the limits are %d more than its pickle "
                       "has bytes, and %d MiB in all",
                       SPARE_NAMES, MAX_TOTAL_NAME_BYTES >> 20);
    w->names_left--;
    w->name_bytes_left -= *length;
    return true;
}

static bool list_items(walk *w, wk_py_value *container, size_t prefix, int depth);

static bool list_item(walk *w, wk_py_value *item, size_t length, int depth) {
    wk_span name = {w->name, length};
    if (item->visit & ON_PATH) return wk_archive_skip(w->archive, name, "a circular reference");
    if (is_container(item) && item->visit & HAS_WEIGHTS) return list_items(w, item, length, depth);
    return wk_add_pickled(w->archive, w->file, &name, item);
}

static bool list_items(walk *w, wk_py_value *container, size_t prefix, int depth) {
    if (!check_depth(depth)) return false;
    const wk_pickle *pickle = &w->file->pickle;
    container->visit |= ON_PATH;
    int64_t place = 0;
    for (uint32_t cell = container->first; cell; cell = pickle->cells[cell].next, place++) {
        const wk_py_value *key = container->keyed ? item_in(pickle, cell) : NULL;
        if (key) cell = pickle->cells[cell].next;
        size_t length = prefix;
        digits room;
        if (!extend_name(w, &length, key_text(key, place, &room), depth > 0) ||
            !list_item(w, item_in(pickle, cell), length, depth + 1))
            return false;
    }
    container->visit &= ~ON_PATH;
    return true;
}

bool wk_list_pickled(wick_archive *archive, wk_checkpoint_file *file, size_t pickle_bytes) {
    wk_py_value *root = &file->pickle.values[file->pickle.root];
    if (!survey(&file->pickle, root, 0)) return false;
    if (!is_container(root) || !(root->keyed || root->visit & HAS_WEIGHTS))
        return wk_add_pickled(archive, file, NULL, root);
    walk w = {archive, file, SPARE_NAMES + pickle_bytes, MAX_TOTAL_NAME_BYTES};
    return list_items(&w, root, 0, 0);
}
