/* Walks whatever in a pickle leads to weights, joining keys, places and attributes with dots. What
 * has no weights in it, such as a list of losses, is one skipped entry. */
#include "base/error.h"
#include "io/formats/pytorch/pytorch.h"

#include <inttypes.h>

enum {
    MAX_DEPTH = 100,
    MAX_SURVEY_DEPTH = 1000, /* about as deep as Python can pickle */
    /* Without shared containers, a name takes a byte of the pickle at least. With them, a few bytes
     * can stand for billions. */
    SPARE_NAMES = 1 << 16,
    MAX_TOTAL_NAME_BYTES = 128 << 20,
    MODULE_ATTRIBUTES = 64, /* nn.Module sets its own first, and has fewer than this */
};

/* Bits of a value's `visit`. */
enum { SURVEYED = 1, IS_WEIGHTS = 2, HAS_WEIGHTS = 4, ON_PATH = 8, LISTED = 16 };

typedef struct walk {
    wick_archive *archive;
    wk_checkpoint_file *file;
    const wk_pickle *pickle;
    size_t names_left, name_bytes_left;
    char name[WK_MAX_NAME_BYTES];
} walk;

typedef struct place {
    bool is_named;
    size_t length; /* of the name */
    int depth;
} place;

static wk_py_value *item_in(const wk_pickle *pickle, uint32_t cell) {
    return &pickle->values[pickle->cells[cell].item];
}

static wk_py_value *to_mark(const wk_pickle *pickle, const wk_py_value *value) {
    return &pickle->values[value - pickle->values];
}

static bool check_depth(int depth, int limit) {
    return depth < limit ||
           wk_fail(WICK_ERROR_OVERFLOW, "its containers nest too deeply; the limit is %d", limit);
}

/* Marks the value, and its parent if it leads to weights. Each is visited once. */
static bool survey(const wk_pickle *pickle, wk_py_value *value, wk_py_value *parent, int depth) {
    if (!value->visit) {
        value->visit = SURVEYED | (wk_is_weights(pickle, value) ? IS_WEIGHTS | HAS_WEIGHTS : 0);
        bool is_call = value->kind == WK_PY_CALL;
        bool ok = check_depth(depth, MAX_SURVEY_DEPTH) &&
                  (!is_call || survey(pickle, &pickle->values[value->call.args], value, depth + 1));
        for (uint32_t cell = value->first; ok && cell; cell = pickle->cells[cell].next) {
            if (value->keyed) cell = pickle->cells[cell].next;
            ok = survey(pickle, item_in(pickle, cell), value, depth + 1);
        }
        if (!ok ||
            (is_call && !survey(pickle, &pickle->values[value->call.state], value, depth + 1)))
            return false;
    }
    parent->visit |= value->visit & HAS_WEIGHTS;
    return true;
}

static bool count_name(walk *w, size_t length) {
    if (w->names_left == 0 || w->name_bytes_left < length)
        return wk_fail(WICK_ERROR_OVERFLOW,
                       "its containers give too many names; the limits are %d more than its pickle "
                       "has bytes, and %d MiB in all",
                       SPARE_NAMES, MAX_TOTAL_NAME_BYTES >> 20);
    w->names_left--;
    w->name_bytes_left -= length;
    return true;
}

static bool extend_name(walk *w, place *at, wk_span key) {
    if (at->is_named + key.length > sizeof w->name - at->length)
        return wk_fail(WICK_ERROR_OVERFLOW, "a name in it is too long; the limit is %d bytes",
                       WK_MAX_NAME_BYTES);
    if (at->is_named) w->name[at->length++] = '.';
    memcpy(w->name + at->length, key.data, key.length);
    at->length += key.length;
    at->is_named = true;
    return count_name(w, at->length);
}

/* `key` is NULL in a list. A key that is neither text nor an integer goes by its index: #0. */
static bool add_key(walk *w, place *at, const wk_py_value *key, int64_t index) {
    if (key && key->kind == WK_PY_TEXT) return extend_name(w, at, key->text);
    bool is_integer = key && key->kind == WK_PY_INT;
    wk_phrase number = wk_phrase_of("%s%" PRId64, key && !is_integer ? "#" : "",
                                    is_integer ? key->integer : index);
    return extend_name(w, at, wk_span_of(number.chars));
}

static bool is_news(const wk_py_value *value) {
    return (value->visit & (HAS_WEIGHTS | LISTED)) == HAS_WEIGHTS;
}

static bool list_value(walk *w, wk_py_value *value, place at, bool only_news);

static bool list_items(walk *w, const wk_py_value *container, place at, bool only_news) {
    const wk_pickle *pickle = w->pickle;
    int64_t index = 0;
    for (uint32_t cell = container->first; cell; cell = pickle->cells[cell].next, index++) {
        const wk_py_value *key = container->keyed ? item_in(pickle, cell) : NULL;
        if (key) cell = pickle->cells[cell].next;
        wk_py_value *item = item_in(pickle, cell);
        place inner = at;
        if (!add_key(w, &inner, key, index)) return false;
        if ((!only_news || is_news(item)) && !list_value(w, item, inner, false)) return false;
    }
    return true;
}

/* An object's items, state and arguments all go under its name. They often repeat each other, as
 * in a dict whose keys are attributes too, so after the first only weights that are news count. */
static bool list_part(walk *w, const wk_py_value *part, place at, bool *only_news) {
    if (!(part->visit & HAS_WEIGHTS) || (*only_news && part->visit & IS_WEIGHTS && !is_news(part)))
        return true;
    bool ok = count_name(w, 0) && list_value(w, to_mark(w->pickle, part), at, *only_news);
    *only_news = true;
    return ok;
}

/* An object with __slots__ has two dicts of attributes, of which the first may be None. */
static bool list_state(walk *w, const wk_py_value *state, place at, bool *only_news) {
    const wk_py_value *pair[2];
    if (wk_py_unpack(w->pickle, state, pair, 2) == 2 && pair[1]->kind == WK_PY_DICT &&
        (pair[0]->kind == WK_PY_DICT || pair[0]->kind == WK_PY_NONE))
        return list_part(w, pair[0], at, only_news) && list_part(w, pair[1], at, only_news);
    return list_part(w, state, at, only_news);
}

/* A set, or the result of torch.topk, is made from a list of its items. */
static bool list_arguments(walk *w, wk_py_call call, place at, bool *only_news) {
    bool takes_items = wk_lists("torch.return_types builtins __builtin__ collections",
                                wk_py_module(w->pickle, call.function), false);
    return (!takes_items || list_part(w, item_in(w->pickle, call.args->first), at, only_news)) &&
           list_part(w, call.args, at, only_news);
}

/* The items of a set, a list, or what is made from one. */
static const wk_py_value *items_of(const wk_pickle *pickle, const wk_py_value *value) {
    uint32_t first = wk_py_call_of(pickle, value).args->first;
    return !value->first && first ? item_in(pickle, first) : value;
}

/* Steps through a dict from a cell of 0. Python 2 made an OrderedDict from a list of pairs. */
static bool next_pair(const wk_pickle *pickle, const wk_py_value *dict, uint32_t *cell,
                      wk_py_value **key, wk_py_value **value) {
    const wk_py_value *items = items_of(pickle, dict);
    *cell = *cell ? pickle->cells[*cell].next : items->first;
    uint32_t first = !*cell || items->keyed ? *cell : item_in(pickle, *cell)->first;
    uint32_t second = pickle->cells[first].next;
    if (!first || !second) return false;
    if (items->keyed) *cell = second;
    *key = item_in(pickle, first), *value = item_in(pickle, second);
    return true;
}

static bool is_list_of_pairs(const wk_pickle *pickle, const wk_py_value *value) {
    return wk_py_calls(pickle, wk_py_call_of(pickle, value), "collections", "OrderedDict") &&
           items_of(pickle, value)->kind == WK_PY_LIST;
}

/* An absent value if the object has no such attribute among its first. */
static const wk_py_value *attribute(const wk_pickle *pickle, const wk_py_value *object,
                                    const char *name) {
    wk_py_value *key, *value;
    uint32_t cell = 0;
    for (int i = 0; i < MODULE_ATTRIBUTES &&
                    next_pair(pickle, wk_py_call_of(pickle, object).state, &cell, &key, &value);
         i++)
        if (wk_py_is_text(key, name)) return value;
    return pickle->values;
}

/* Those of a dict's items that have the bits `wanted`, and none of `unwanted`. */
static bool list_pairs(walk *w, const wk_py_value *dict, place at, int wanted, int unwanted) {
    wk_py_value *key, *item;
    bool ok = true;
    int64_t index = 0;
    for (uint32_t cell = 0; ok && next_pair(w->pickle, dict, &cell, &key, &item); index++) {
        place inner = at;
        ok = add_key(w, &inner, key, index) && ((item->visit & (wanted | unwanted)) != wanted ||
                                                list_value(w, item, inner, unwanted));
    }
    return ok;
}

/* Under the names of its state_dict, and then its other tensors. All else goes unmentioned. */
static bool list_module(walk *w, const wk_py_value *module, place at) {
    static const char *const parts[] = {"_parameters", "_buffers", "_modules"};
    for (size_t i = 0; i < WK_COUNT(parts); i++) {
        wk_py_value *dict = to_mark(w->pickle, attribute(w->pickle, module, parts[i]));
        if (!list_pairs(w, dict, at, HAS_WEIGHTS, 0)) return false;
        dict->visit |= LISTED;
    }
    return list_pairs(w, wk_py_call_of(w->pickle, module).state, at, HAS_WEIGHTS, LISTED);
}

static bool is_scripted(const wk_pickle *pickle, wk_py_call call) {
    static const char package[] = "__torch__";
    wk_span module = wk_py_module(pickle, call.function);
    return module.length >= strlen(package) && memcmp(module.data, package, strlen(package)) == 0 &&
           call.state->keyed;
}

static bool list_container(walk *w, const wk_py_value *value, place at, bool only_news) {
    wk_py_call call = wk_py_call_of(w->pickle, value);
    if (attribute(w->pickle, value, "_modules")->kind) return list_module(w, value, at);
    if (is_scripted(w->pickle, call)) return list_pairs(w, call.state, at, HAS_WEIGHTS, 0);
    if (is_list_of_pairs(w->pickle, value)) return list_pairs(w, value, at, 0, 0);
    if (!list_items(w, value, at, only_news)) return false;
    only_news |= value->first != 0;
    return list_state(w, call.state, at, &only_news) && list_arguments(w, call, at, &only_news);
}

/* A tensor can have others as attributes. */
static bool list_leaf(walk *w, const wk_py_value *value, place at) {
    wk_span name = {w->name, at.length};
    bool ok = wk_add_pickled(w->archive, w->file, at.is_named ? &name : NULL, value);
    wk_unwrapped inner = wk_unwrap(w->pickle, value);
    for (int i = 0; ok && i < inner.count; i++)
        ok = list_state(w, inner.attributes[i], at, &(bool){true});
    return ok;
}

static bool list_value(walk *w, wk_py_value *value, place at, bool only_news) {
    if (value->visit & ON_PATH)
        return wk_archive_skip(w->archive, (wk_span){w->name, at.length}, "a circular reference");
    bool is_entered = !(value->visit & IS_WEIGHTS) &&
                      (value->visit & HAS_WEIGHTS || (at.depth == 0 && value->keyed));
    if (!check_depth(at.depth, is_entered ? MAX_DEPTH : MAX_SURVEY_DEPTH)) return false;
    at.depth++;
    value->visit |= ON_PATH | LISTED;
    bool ok = is_entered ? list_container(w, value, at, only_news) : list_leaf(w, value, at);
    value->visit &= ~ON_PATH;
    return ok;
}

/* Whatever the walk cannot reach is still owned up to. */
static bool note_strays(const walk *w) {
    for (size_t i = 0; i < w->pickle->count; i++) {
        const wk_py_value *value = &w->pickle->values[i];
        if (!value->visit && wk_is_weights(w->pickle, value))
            return wk_archive_skip_tensor(w->archive, wk_span_of("#nameless"),
                                          "a tensor that no name leads to, such as a dict's key");
    }
    return true;
}

bool wk_list_pickled(wick_archive *archive, wk_checkpoint_file *file, const char *prefix) {
    walk w = {archive, file, &file->pickle, SPARE_NAMES + file->pickle.length,
              MAX_TOTAL_NAME_BYTES};
    wk_py_value *root = &file->pickle.values[file->pickle.root];
    place top = {0};
    if (!survey(w.pickle, root, root, 0) || (prefix && !extend_name(&w, &top, wk_span_of(prefix))))
        return false;
    /* A program may keep all its tensors in one of its pickles. */
    bool may_be_empty = prefix || is_scripted(w.pickle, wk_py_call_of(w.pickle, root));
    return ((may_be_empty && !(root->visit & HAS_WEIGHTS)) || list_value(&w, root, top, false)) &&
           note_strays(&w);
}
