/* Recognises the calls with which PyTorch would rebuild a tensor, and describes all else. */
#include "io/formats/pytorch/pytorch.h"
#include "io/report.h"

#include <inttypes.h>

/* The arguments of _rebuild_tensor_v3. Version 2 has no DTYPE; both may leave out the last. Version
 * 1 ends with the strides. */
enum { STORAGE, OFFSET, SIZES, STRIDES, REQUIRES_GRAD, HOOKS, DTYPE, METADATA, TENSOR_ARGS };

/* The items of a storage's persistent id. Only the old format has the last. */
enum { TAG, CLASS, KEY, DEVICE, LENGTH, VIEW, STORAGE_ITEMS };

/* Calls whose first argument is the tensor. A fourth holds its attributes, if anything. */
static const char wrappers[] = "_rebuild_parameter _rebuild_parameter_with_state "
                               "_rebuild_device_tensor_from_cpu_tensor "
                               "_rebuild_device_tensor_from_numpy _rebuild_xla_tensor";

/* Calls that hold numbers which are not read. */
static const struct {
    const char *package, *names, *what;
} unread[] = {
    {"torch", "_rebuild_qtensor", "a quantized tensor"},
    {"torch", "_rebuild_sparse_tensor", "a sparse tensor"},
    {"torch", "_rebuild_nested_tensor", "a nested tensor"},
    {"torch", "_rebuild_meta_tensor_no_storage", "a meta tensor"},
    {"torch", "_rebuild_wrapper_subclass", "a tensor subclass with no data of its own"},
    {"torch", "_load_from_bytes", "a storage in a pickle of its own"},
    {"numpy", "_mareconstruct", "a masked array"},
    {"array", "array _array_reconstructor", "an array of Python's array module"},
};

/* Takes off one wrapper, if there is one. */
static bool peel(const wk_pickle *pickle, wk_unwrapped *inner) {
    const wk_py_value *args[4];
    wk_py_call outer = inner->call;
    if (wk_py_unpack(pickle, outer.args, args, WK_COUNT(args)) < 3) return false;
    if (wk_py_calls(pickle, outer, "jax", "_reconstruct_array")) {
        inner->call = (wk_py_call){args[0], args[1], args[2]};
        return true;
    }
    if (wk_py_calls(pickle, outer, "torch", "_rebuild_from_type _rebuild_from_type_v2"))
        inner->call = (wk_py_call){args[0], args[2], outer.state};
    else if (wk_py_calls(pickle, outer, "torch", wrappers))
        inner->call = wk_py_call_of(pickle, args[0]);
    else
        return false;
    inner->attributes[inner->count++] = args[3];
    return true;
}

wk_unwrapped wk_unwrap(const wk_pickle *pickle, const wk_py_value *value) {
    wk_unwrapped inner = {wk_py_call_of(pickle, value)};
    for (int layers = 0; layers < WK_MAX_WRAPPERS && peel(pickle, &inner);) layers++;
    return inner;
}

/* NULL for any other call. */
static const char *describe_unread(const wk_pickle *pickle, wk_py_call made) {
    for (size_t i = 0; i < WK_COUNT(unread); i++) {
        if (wk_py_calls(pickle, made, unread[i].package, unread[i].names)) return unread[i].what;
    }
    return NULL;
}

bool wk_is_weights(const wk_pickle *pickle, const wk_py_value *value) {
    const wk_py_value *id[STORAGE_ITEMS];
    if (value->kind == WK_PY_PERSISTENT) { /* or in the old format a module's class */
        wk_py_unpack(pickle, &pickle->values[value->persistent], id, STORAGE_ITEMS);
        return !wk_py_is_text(id[TAG], "module");
    }
    if (value->kind != WK_PY_CALL) return false;
    wk_py_call made = wk_unwrap(pickle, value).call;
    return wk_span_is(wk_py_module(pickle, made.function), "torch._utils") ||
           wk_is_pickled_array(pickle, made) || describe_unread(pickle, made);
}

static const char *describe_call(const wk_pickle *pickle, const wk_py_value *value,
                                 wk_phrase *room) {
    wk_py_call made = wk_unwrap(pickle, value).call;
    const char *known = describe_unread(pickle, made);
    if (known) return known;
    if (wk_py_calls(pickle, made, "numpy", "scalar")) return "a NumPy scalar";
    if (made.function->kind != WK_PY_GLOBAL) return "a Python object";
    wk_span module = wk_py_module(pickle, made.function);
    wk_span name = wk_py_name(pickle, made.function);
    *room =
        wk_phrase_of("a Python object made by %s.%s", wk_quote(module).chars, wk_quote(name).chars);
    return room->chars;
}

static const char *describe(const wk_pickle *pickle, const wk_py_value *value, wk_phrase *room) {
    if (value->keyed) return "a dict without tensors";
    switch (value->kind) {
    case WK_PY_BOOL: return "a boolean";
    case WK_PY_INT:
    case WK_PY_NUMBER: return "a number";
    case WK_PY_TEXT: return "text";
    case WK_PY_BYTES: return "bytes";
    case WK_PY_GLOBAL: return "a Python name";
    case WK_PY_PERSISTENT: return "a bare storage";
    case WK_PY_TUPLE: return "a tuple without tensors";
    case WK_PY_LIST: return "a list without tensors";
    case WK_PY_SET: return "a set";
    case WK_PY_CALL: return describe_call(pickle, value, room);
    default: return "None";
    }
}

static bool skip_tensor(wick_archive *archive, const wk_span *name, const char *what) {
    return name ? wk_archive_skip_tensor(archive, *name, what)
                : wk_fail(WICK_ERROR_UNSUPPORTED, "it holds nothing that can be read, only %s",
                          what);
}

static bool fail_tensor(const char *part) {
    return wk_fail(WICK_ERROR_FORMAT, "the pickle gives a tensor malformed %s", part);
}

static bool read_view(const wk_pickle *pickle, const wk_py_value *const *args,
                      wk_stored_array *array) {
    array->order = WK_STRIDED;
    array->ndim = wk_py_counts(pickle, args[SIZES], array->size);
    if (array->ndim < 0)
        return wk_fail(WICK_ERROR_FORMAT, "its shape is malformed, or has more than %d dims",
                       WICK_MAX_DIMS);
    if (wk_py_counts(pickle, args[STRIDES], array->stride) != array->ndim)
        return fail_tensor("strides");
    if (!wk_py_is_count(args[OFFSET]) ||
        __builtin_mul_overflow(args[OFFSET]->integer, wk_itemsize(array->type), &array->offset))
        return fail_tensor("offset");
    for (int d = 0; d < array->ndim; d++) {
        if (array->size[d] == 0) array->offset = 0; /* an empty view may start anywhere */
    }
    return true;
}

bool wk_read_storage_id(const wk_pickle *pickle, const wk_py_value *value, wk_storage_id *id) {
    const wk_py_value *items[STORAGE_ITEMS];
    if (value->kind != WK_PY_PERSISTENT ||
        wk_py_unpack(pickle, &pickle->values[value->persistent], items, STORAGE_ITEMS) <= LENGTH ||
        !wk_py_is_text(items[TAG], "storage") || items[KEY]->kind != WK_PY_TEXT ||
        !wk_py_is_count(items[LENGTH]))
        return false;
    *id = (wk_storage_id){wk_py_name(pickle, items[CLASS]), items[KEY]->text,
                          items[LENGTH]->integer, items[VIEW]->kind == WK_PY_TUPLE};
    return true;
}

/* `unit` is the bytes in which the pickle counts the storage's length. */
static bool find_storage(const wk_checkpoint_file *file, wk_storage_id id, int64_t unit,
                         wk_member *member) {
    const wk_zip_item *item = wk_find_record(file, file->records, id.key);
    if (!item)
        return wk_fail(WICK_ERROR_FORMAT, "its storage, %s%s, is not in the file", file->records,
                       wk_quote(id.key).chars);
    *member = item->member;
    size_t bytes;
    return (!__builtin_mul_overflow(id.length, unit, &bytes) && bytes == member->inflated_size) ||
           wk_fail(WICK_ERROR_FORMAT, "its storage has %zu bytes, not %" PRId64 " times %" PRId64,
                   member->inflated_size, id.length, unit);
}

/* PyTorch counts a type of half a byte in pairs, along its last dim. False if it is not row-major.
 */
static bool split_pairs(wk_stored_array *array) {
    wk_layout layout;
    if (!wk_stored_layout(array, &layout) || !wk_is_contiguous(&layout)) return false;
    if (array->ndim == 0) array->size[array->ndim++] = 1;
    array->size[array->ndim - 1] *= 2;
    array->order = WK_ROW_MAJOR;
    return true;
}

static bool add_tensor(wick_archive *archive, const wk_checkpoint_file *file, const wk_span *name,
                       const wk_py_value *tuple, bool has_dtype) {
    const wk_pickle *pickle = &file->pickle;
    const wk_py_value *args[TENSOR_ARGS];
    wk_storage_id storage;
    if (wk_py_unpack(pickle, tuple, args, TENSOR_ARGS) <= STRIDES ||
        !wk_read_storage_id(pickle, args[STORAGE], &storage))
        return fail_tensor("arguments");

    wk_span type_name = has_dtype ? wk_py_name(pickle, args[DTYPE]) : storage.class;
    bool is_in_pairs = wk_span_is(type_name, "float4_e2m1fn_x2");
    wick_dtype type = is_in_pairs ? (wick_dtype)WK_FLOAT4
                                  : wk_type_named(has_dtype ? WK_NAME : WK_PYTORCH_STORAGE,
                                                  type_name.data, type_name.length);
    if (!type || (wk_elements_in_item(type) > 1 && !is_in_pairs))
        return skip_tensor(archive, name,
                           wk_phrase_of("a tensor of %s", wk_quote(type_name).chars).chars);
    /* The only metadata is flags which say that the stored values are not the tensor's. */
    if (args[has_dtype ? METADATA : DTYPE]->first)
        return skip_tensor(archive, name, "a lazily negated view; save its resolve_neg() instead");
    if (storage.is_view) return skip_tensor(archive, name, "a tensor in a view of a storage");

    wk_stored_array array = {type, file->big_endian};
    wk_member member;
    if (!find_storage(file, storage, has_dtype ? 1 : wk_itemsize(type), &member) ||
        !read_view(pickle, args, &array))
        return false;
    if (is_in_pairs && (member.deflated || !split_pairs(&array)))
        return skip_tensor(archive, name, "a strided or deflated tensor of float4");
    return wk_archive_add_stored(archive, name ? *name : WK_NO_NAME, &member, &array);
}

static bool add_array(wick_archive *archive, wk_checkpoint_file *file, const wk_span *name,
                      wk_py_call made) {
    wk_npy_array found = {0};
    wk_member member = {0};
    if (wk_read_pickled_array(file, made, &found, &member))
        return wk_archive_add_stored(archive, name ? *name : WK_NO_NAME, &member, &found.array);
    if (!found.refused) return false;
    return name ? wk_npy_skip(archive, *name, &found) : skip_tensor(archive, NULL, found.refused);
}

bool wk_add_pickled(wick_archive *archive, wk_checkpoint_file *file, const wk_span *name,
                    const wk_py_value *value) {
    const wk_pickle *pickle = &file->pickle;
    wk_py_call made = wk_unwrap(pickle, value).call;
    bool has_dtype = wk_py_calls(pickle, made, "torch", "_rebuild_tensor_v3");
    bool is_tensor =
        has_dtype || wk_py_calls(pickle, made, "torch", "_rebuild_tensor _rebuild_tensor_v2");
    if (!is_tensor && !wk_is_pickled_array(pickle, made)) {
        wk_phrase room;
        const char *what = describe(pickle, value, &room);
        return name && !wk_is_weights(pickle, value) ? wk_archive_skip(archive, *name, what)
                                                     : skip_tensor(archive, name, what);
    }
    bool ok = is_tensor ? add_tensor(archive, file, name, made.args, has_dtype)
                        : add_array(archive, file, name, made);
    return ok || (name && wk_blame(*name));
}
