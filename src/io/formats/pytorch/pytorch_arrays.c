/* The NumPy arrays in a checkpoint, whose data lies in the pickle itself. */
#include "base/error.h"
#include "io/formats/pytorch/pytorch.h"
#include "text/utf8.h"

enum { ALIGNMENT = 8, DTYPE_STATE_ITEMS = 9 };

typedef struct parts {
    const wk_py_value *data, *dtype, *shape;
    bool fortran;
    const wk_py_value *axes; /* the order into which the dims are then put; or absent */
} parts;

/* Protocol 5 has a call of its own for an array that is dense in some order. */
static parts parts_of(const wk_pickle *pickle, wk_py_call call) {
    const wk_py_value *items[5];
    if (wk_py_calls(pickle, call, "numpy", "_frombuffer")) {
        wk_py_unpack(pickle, call.args, items, WK_COUNT(items));
        return (parts){items[0], items[1], items[2], wk_py_is_text(items[3], "F"), items[4]};
    }
    wk_py_unpack(pickle, call.state, items, WK_COUNT(items));
    bool fortran = items[3]->kind == WK_PY_BOOL && items[3]->integer;
    return (parts){items[4], items[2], items[1], fortran, pickle->values};
}

bool wk_is_pickled_array(const wk_pickle *pickle, wk_py_call call) {
    return wk_py_calls(pickle, call, "numpy", "_reconstruct _frombuffer") &&
           parts_of(pickle, call).data->kind != WK_PY_LIST;
}

/* A type from another package is given by its class, so here "V2" is only ever a record. */
static bool read_type(const wk_pickle *pickle, const wk_py_value *dtype, wk_npy_array *found) {
    const wk_py_value *args[3], *state[DTYPE_STATE_ITEMS];
    wk_py_call call = wk_py_call_of(pickle, dtype);
    wk_py_unpack(pickle, call.args, args, WK_COUNT(args));
    wk_py_unpack(pickle, call.state, state, WK_COUNT(state));
    wk_span type = args[0]->kind == WK_PY_TEXT ? args[0]->text : wk_py_name(pickle, args[0]);
    if (!wk_npy_read_type(wk_span_is(type, "V2") ? wk_span_of("V") : type, found)) return false;
    found->array.big_endian = wk_py_is_text(state[1], ">");
    return true;
}

static bool fail_array(const char *part) {
    return wk_fail(WICK_ERROR_FORMAT, "the pickle gives an array malformed %s", part);
}

static bool permute(const wk_pickle *pickle, const wk_py_value *tuple, wk_stored_array *array) {
    int64_t axes[WICK_MAX_DIMS];
    wk_layout before;
    if (wk_py_counts(pickle, tuple, axes) != array->ndim) return fail_array("axes");
    if (!wk_stored_layout(array, &before)) return false;
    array->order = WK_STRIDED;
    for (int d = 0; d < array->ndim; d++) {
        if (axes[d] >= array->ndim) return fail_array("axes");
        array->size[d] = sym_value(before.size[axes[d]]);
        array->stride[d] = sym_value(before.stride[axes[d]]);
    }
    return true;
}

/* Protocol 2 has no bytes, so they are a call that encodes text, a character for each. */
static bool find_bytes(const wk_pickle *pickle, const wk_py_value *data, wk_span *bytes) {
    const wk_py_value *args[2];
    wk_py_call call = wk_py_call_of(pickle, data);
    int count = wk_py_unpack(pickle, call.args, args, WK_COUNT(args));
    if (data->kind == WK_PY_BYTES)
        *bytes = data->text;
    else if (wk_py_calls(pickle, call, "_codecs", "encode") && args[0]->kind == WK_PY_TEXT)
        *bytes = args[0]->text;
    else if (count == 0 && wk_span_is(wk_py_name(pickle, call.function), "bytes"))
        *bytes = wk_span_of("");
    else
        return fail_array("data");
    return true;
}

/* Gives the end of the bytes, or NULL. */
static char *put_characters(char *to, wk_span text) {
    while (text.length > 0) {
        uint32_t code;
        size_t length = wk_read_utf8(text, &code);
        if (length == 0 || code > UINT8_MAX) return NULL;
        *to++ = (char)code;
        text = wk_past(text, length);
    }
    return to;
}

/* Moves the value's bytes to `arrays`, once however many names the array has. They fit with their
 * padding, since each array takes more of the pickle than that. */
static bool extract(wk_checkpoint_file *file, wk_py_value *data) {
    wk_source *arrays = &file->arrays;
    if (!arrays->storage) arrays->storage = wk_storage_new(file->pickle.length);
    if (!arrays->storage) return false;
    arrays->data = arrays->storage->data;
    wk_span bytes = {0};
    if (!find_bytes(&file->pickle, data, &bytes)) return false;
    if ((uintptr_t)bytes.data - (uintptr_t)arrays->data < arrays->size) return true;
    size_t at = (size_t)wk_round_up((int64_t)arrays->size, ALIGNMENT);
    if (at + bytes.length > file->pickle.length) return fail_array("data");
    char *start = arrays->storage->data + at;
    char *end = data->kind == WK_PY_BYTES ? mempcpy(start, bytes.data, bytes.length)
                                          : put_characters(start, bytes);
    if (!end) return fail_array("data");
    arrays->size = (size_t)(end - arrays->data);
    data->kind = WK_PY_BYTES;
    data->text = (wk_span){start, (size_t)(end - start)};
    return true;
}

bool wk_read_pickled_array(wk_checkpoint_file *file, wk_py_call call, wk_npy_array *found,
                           wk_member *member) {
    const wk_pickle *pickle = &file->pickle;
    parts given = parts_of(pickle, call);
    wk_stored_array *array = &found->array;
    if (!read_type(pickle, given.dtype, found)) return false;
    array->order = given.fortran ? WK_COLUMN_MAJOR : WK_ROW_MAJOR;
    array->ndim = wk_py_counts(pickle, given.shape, array->size);
    if (array->ndim < 0) {
        found->refused = "an array of too many dims";
        return false;
    }
    wk_py_value *data = &pickle->values[given.data - pickle->values];
    size_t end;
    if (!extract(file, data) || !wk_check_stored(array, data->text.length, &end)) return false;
    if (end != data->text.length) return fail_array("data");
    member->bytes = (wk_source){data->text.data, data->text.length, file->arrays.storage};
    return given.axes->kind != WK_PY_TUPLE || permute(pickle, given.axes, array);
}
