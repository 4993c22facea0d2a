/* Tensors to and from bytes and text. */
#include "extension.h"

#include <stdio.h>
#include <stdlib.h>

bool open_text(written_text *self) {
    self->stream = open_memstream(&self->chars, &self->length);
    return self->stream || PyErr_NoMemory() != NULL;
}

static bool add_bytes(void *self, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, ((written_text *)self)->stream) == count;
}

PyObject *close_text(written_text *self, bool wanted) {
    bool whole = fclose(self->stream) == 0;
    PyObject *result = NULL;
    if (wanted) {
        result = whole ? PyUnicode_DecodeUTF8(self->chars, (Py_ssize_t)self->length, "replace")
                       : PyErr_NoMemory();
    }
    free(self->chars);
    return result;
}

int parse_dtype(PyObject *object, void *dtype) {
    const char *name;
    if (!PyArg_Parse(object, "z", &name)) return false;
    *(wick_dtype *)dtype = name ? wick_dtype_from_name(name) : WICK_NO_DTYPE;
    return !name || *(wick_dtype *)dtype != WICK_NO_DTYPE || raise_error() != NULL;
}

PyObject *core_from_bytes(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *bytes;
    Py_ssize_t length;
    wick_dtype dtype;
    if (!PyArg_ParseTuple(args, "y#O&", &bytes, &length, parse_dtype, &dtype)) return NULL;
    int64_t size = (int64_t)wick_dtype_size(dtype);
    unlocked work;
    unlock(&work);
    return relock_with(&work, wick_from_data(bytes, dtype, WICK_INT(size ? length / size : 0)));
}

PyObject *core_to_bytes(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object;
    wick_dtype dtype;
    if (!PyArg_ParseTuple(args, "O!O&", package.tensor_type, &object, parse_dtype, &dtype))
        return NULL;
    Py_ssize_t length;
    if (__builtin_mul_overflow(wick_numel(tensor_of(object)), wick_dtype_size(dtype), &length))
        return PyErr_NoMemory();
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, length);
    if (!bytes) return NULL;
    char *buffer = PyBytes_AsString(bytes);
    unlocked work;
    if (!unlock_on(&work, object) ||
        !relock(&work, wick_to_data(work.held, dtype, buffer, (size_t)length) == WICK_OK))
        Py_CLEAR(bytes);
    return bytes;
}

PyObject *core_preview(PyObject *Py_UNUSED(module), PyObject *object) {
    const wick_text_opts opts = {sizeof opts, WICK_TEXT_PREVIEW};
    written_text lines;
    if (!open_text(&lines)) return NULL;
    unlocked work;
    bool done =
        unlock_on(&work, object) &&
        relock(&work, wick_to_text(WICK_TENSOR(work.held), add_bytes, &lines, &opts) == WICK_OK);
    return close_text(&lines, done);
}
