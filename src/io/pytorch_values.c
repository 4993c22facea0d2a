/* Recognises the calls with which PyTorch would rebuild a tensor, and describes all else. */
#include "base/error.h"
#include "io/label.h"
#include "io/pytorch.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_WRAPPERS = 4,
    MODULE_ATTRIBUTES = 64, /* nn.Module sets its own first, and has fewer than this */
};

/* The arguments of _rebuild_tensor_v3. Version 2 has no DTYPE; both may leave out the last. */
enum { STORAGE, OFFSET, SIZES, STRIDES, REQUIRES_GRAD, HOOKS, DTYPE, METADATA, TENSOR_ARGS };

/* The items of a storage's persistent id. */
enum { TAG, CLASS, KEY, DEVICE, LENGTH, STORAGE_ITEMS };

typedef struct element_type {
    const char *name, *storage_class;
    wick_dtype dtype;
    wk_encoding encoding;
} element_type;

static const element_type element_types[] = {
    {"float32", "FloatStorage", WICK_FLOAT32},
    {"bfloat16", "BFloat16Storage", WICK_BFLOAT16},
    {"float16", "HalfStorage", WICK_FLOAT16},
    {"float64", "DoubleStorage", WICK_FLOAT64},
    {"int64", "LongStorage", WICK_INT64},
    {"int32", "IntStorage", WICK_INT32},
    {"int16", "ShortStorage", WICK_INT16},
    {"int8", "CharStorage", WICK_INT8},
    {"uint8", "ByteStorage", WICK_UINT8},
    {"bool", "BoolStorage", WICK_BOOL8},
    {"uint16", .encoding = WK_AS_UINT16},
    {"uint32", .encoding = WK_AS_UINT32},
    {"uint64", .encoding = WK_AS_UINT64},
    {"float8_e4m3fn", .encoding = WK_AS_FLOAT8_E4M3},
    {"float8_e5m2", .encoding = WK_AS_FLOAT8_E5M2},
};

typedef struct call {
    const wk_py_value *function, *args;
} call;

typedef struct reason {
    char chars[32 + 2 * sizeof(wk_quoted)];
} reason;

static const wk_span no_text = {"", 0};

static wk_span module_of(const wk_pickle *pickle, const wk_py_value *global) {
    return global->kind == WK_PY_GLOBAL ? pickle->values[global->global.module].text : no_text;
}

static wk_span name_of(const wk_pickle *pickle, const wk_py_value *global) {
    return global->kind == WK_PY_GLOBAL ? pickle->values[global->global.name].text : no_text;
}

static bool is_text(const wk_py_value *value, const char *text) {
    return value->kind == WK_PY_TEXT && wk_span_is(value->text, text);
}

static bool is_count(const wk_py_value *value) {
    return value->kind == WK_PY_INT && value->integer >= 0;
}

static call call_of(const wk_pickle *pickle, const wk_py_value *value) {
    if (value->kind != WK_PY_CALL) return (call){&pickle->values[0], &pickle->values[0]};
    return (call){&pickle->values[value->call.function], &pickle->values[value->call.args]};
}

static bool calls(const wk_pickle *pickle, call made, const char *module, const char *name) {
    return wk_span_is(name_of(pickle, made.function), name) &&
           wk_span_is(module_of(pickle, made.function), module);
}

/* Looks through a parameter, and a tensor's subclass or attributes, to the call for its data. */
static call unwrap(const wk_pickle *pickle, const wk_py_value *value) {
    call made = call_of(pickle, value);
    for (int i = 0; i < MAX_WRAPPERS; i++) {
        const wk_py_value *args[4];
        if (wk_py_unpack(pickle, made.args, args, WK_COUNT(args)) < 3) break;
        if (calls(pickle, made, "torch._utils", "_rebuild_parameter") ||
            calls(pickle, made, "torch._utils", "_rebuild_parameter_with_state"))
            made = call_of(pickle, args[0]);
        else if (calls(pickle, made, "torch._tensor", "_rebuild_from_type_v2"))
            made = (call){args[0], args[2]};
        else
            break;
    }
    return made;
}

static bool is_module(const wk_pickle *pickle, const wk_py_value *value) {
    if (value->kind != WK_PY_CALL) return false;
    uint32_t cell = pickle->values[value->call.state].first;
    for (int i = 0; cell && i < 2 * MODULE_ATTRIBUTES; i++, cell = pickle->cells[cell].next) {
        if (is_text(&pickle->values[pickle->cells[cell].item], "_modules")) return true;
    }
    return false;
}

bool wk_holds_weights(const wk_pickle *pickle, const wk_py_value *value) {
    return value->kind == WK_PY_PERSISTENT || is_module(pickle, value) ||
           wk_span_is(module_of(pickle, unwrap(pickle, value).function), "torch._utils");
}

static const char *describe_call(const wk_pickle *pickle, const wk_py_value *value, reason *room) {
    static const char *const tensors[][2] = {
        {"_rebuild_qtensor", "a quantized tensor"},
        {"_rebuild_sparse_tensor", "a sparse tensor"},
        {"_rebuild_nested_tensor", "a nested tensor"},
        {"_rebuild_meta_tensor_no_storage", "a meta tensor"},
        {"_rebuild_wrapper_subclass", "a tensor subclass with no data of its own"},
    };
    call made = unwrap(pickle, value);
    for (size_t i = 0; i < WK_COUNT(tensors); i++) {
        if (calls(pickle, made, "torch._utils", tensors[i][0])) return tensors[i][1];
    }
    if (is_module(pickle, value)) return "a whole pickled module; save its state_dict() instead";
    if (made.function->kind != WK_PY_GLOBAL) return "a Python object";
    wk_span module = module_of(pickle, made.function);
    wk_span name = name_of(pickle, made.function);
    (void)snprintf(room->chars, sizeof room->chars, "a Python object made by %s.%s",
                   wk_quote(module).chars, wk_quote(name).chars);
    return room->chars;
}

static const char *describe(const wk_pickle *pickle, const wk_py_value *value, reason *room) {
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

/* From a dtype, or else a storage's class. NULL if there is no such dtype here. */
static const element_type *element_type_of(wk_span name, bool is_dtype) {
    for (size_t i = 0; i < WK_COUNT(element_types); i++) {
        const char *known = is_dtype ? element_types[i].name : element_types[i].storage_class;
        if (known && wk_span_is(name, known)) return &element_types[i];
    }
    return NULL;
}

/* Gives how many numbers the tuple has, or -1. */
static int read_counts(const wk_pickle *pickle, const wk_py_value *tuple, int64_t *counts) {
    const wk_py_value *items[WICK_MAX_DIMS];
    int ndim = wk_py_unpack(pickle, tuple, items, WICK_MAX_DIMS);
    for (int d = 0; d < ndim; d++) {
        if (!is_count(items[d])) return -1;
        counts[d] = items[d]->integer;
    }
    return ndim;
}

static bool read_view(const wk_pickle *pickle, const wk_py_value *const *args,
                      wk_stored_array *array) {
    array->order = WK_STRIDED;
    array->ndim = read_counts(pickle, args[SIZES], array->size);
    if (array->ndim < 0)
        return wk_fail(WICK_ERROR_FORMAT, "its shape is malformed, or has more than %d dims",
                       WICK_MAX_DIMS);
    if (read_counts(pickle, args[STRIDES], array->stride) != array->ndim)
        return fail_tensor("strides");
    if (!is_count(args[OFFSET]) ||
        __builtin_mul_overflow(args[OFFSET]->integer, wk_stored_itemsize(array), &array->offset))
        return fail_tensor("offset");
    for (int d = 0; d < array->ndim; d++) {
        if (array->size[d] == 0) array->offset = 0; /* an empty view may start anywhere */
    }
    return true;
}

/* `unit` is the bytes in which the pickle counts the storage's length. */
static const wk_member *find_storage(const wk_checkpoint_file *file,
                                     const wk_py_value *const *storage, int64_t unit) {
    wk_span key = storage[KEY]->text;
    const wk_zip_item *item = wk_zip_find(file->zip, file->storages, key);
    if (!item)
        return wk_fail_null(WICK_ERROR_FORMAT, "its storage, data/%s, is not in the file",
                            wk_quote(key).chars);
    size_t bytes;
    if (__builtin_mul_overflow(storage[LENGTH]->integer, unit, &bytes) ||
        bytes != item->member.inflated_size)
        return wk_fail_null(WICK_ERROR_FORMAT,
                            "its storage has %zu bytes, not %" PRId64 " times %" PRId64,
                            item->member.inflated_size, storage[LENGTH]->integer, unit);
    return &item->member;
}

static bool unpack_storage(const wk_pickle *pickle, const wk_py_value *value,
                           const wk_py_value **storage) {
    return value->kind == WK_PY_PERSISTENT &&
           wk_py_unpack(pickle, &pickle->values[value->persistent], storage, STORAGE_ITEMS) ==
               STORAGE_ITEMS &&
           is_text(storage[TAG], "storage") && storage[KEY]->kind == WK_PY_TEXT &&
           is_count(storage[LENGTH]);
}

static bool add_tensor(wick_archive *archive, const wk_checkpoint_file *file, const wk_span *name,
                       const wk_py_value *tuple, bool has_dtype) {
    const wk_pickle *pickle = &file->pickle;
    const wk_py_value *args[TENSOR_ARGS];
    const wk_py_value *storage[STORAGE_ITEMS];
    if (wk_py_unpack(pickle, tuple, args, TENSOR_ARGS) <= HOOKS ||
        !unpack_storage(pickle, args[STORAGE], storage))
        return fail_tensor("arguments");

    wk_span type_name = name_of(pickle, has_dtype ? args[DTYPE] : storage[CLASS]);
    const element_type *type = element_type_of(type_name, has_dtype);
    if (!type) {
        reason what;
        (void)snprintf(what.chars, sizeof what.chars, "a tensor of %s", wk_quote(type_name).chars);
        return skip_tensor(archive, name, what.chars);
    }
    /* The only metadata is flags which say that the stored values are not the tensor's. */
    if (args[has_dtype ? METADATA : DTYPE]->first)
        return skip_tensor(archive, name, "a lazily negated view; save its resolve_neg() instead");

    wk_stored_array array = {type->dtype, type->encoding, file->big_endian};
    const wk_member *member =
        find_storage(file, storage, has_dtype ? 1 : wk_stored_itemsize(&array));
    return member && read_view(pickle, args, &array) &&
           wk_archive_add_stored(archive, name ? *name : WK_NO_NAME, member, &array);
}

bool wk_add_pickled(wick_archive *archive, const wk_checkpoint_file *file, const wk_span *name,
                    const wk_py_value *value) {
    const wk_pickle *pickle = &file->pickle;
    call made = unwrap(pickle, value);
    bool has_dtype = calls(pickle, made, "torch._utils", "_rebuild_tensor_v3");
    if (!has_dtype && !calls(pickle, made, "torch._utils", "_rebuild_tensor_v2")) {
        reason room;
        const char *what = describe(pickle, value, &room);
        return name && !wk_holds_weights(pickle, value) ? wk_archive_skip(archive, *name, what)
                                                        : skip_tensor(archive, name, what);
    }
    if (add_tensor(archive, file, name, made.args, has_dtype)) return true;
    if (name) wk_error_prefix(wk_quote(*name).chars);
    return false;
}
