/* The Python object that holds a tensor. */
#include "extension.h"

typedef struct handle {
    PyObject base;
    wick_tensor *tensor; /* never replaced */
} handle;

static PyTypeObject *handle_type;

wick_tensor *tensor_of(PyObject *self) { return ((handle *)self)->tensor; }

bool is_handle(PyObject *object) { return PyObject_TypeCheck(object, handle_type); }

wick_tensor *hold(PyObject *object) {
    if (is_handle(object)) return wick_retain(tensor_of(object));
    PyErr_SetString(PyExc_TypeError, "expected a wick.Tensor");
    return NULL;
}

void let_go(wick_tensor *tensor) {
    if (!PyErr_Occurred()) {
        wick_release(tensor);
        return;
    }
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    wick_release(tensor);
    PyErr_Restore(type, value, traceback);
}

PyObject *wrap(wick_tensor *tensor) {
    PyObject *self = PyType_GenericAlloc((PyTypeObject *)package.tensor_type, 0);
    if (self)
        ((handle *)self)->tensor = tensor;
    else
        let_go(tensor);
    return self;
}

static void deallocate(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    let_go(tensor_of(self));
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

PyObject *tuple_of(const int64_t *integers, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *item = PyLong_FromLongLong(integers[i]);
        if (!item || PyTuple_SetItem(tuple, i, item) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure)) {
    const int64_t *sizes = wick_shape(tensor_of(self));
    return sizes ? tuple_of(sizes, wick_ndim(tensor_of(self))) : raise_error();
}

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(closure)) {
    const int64_t *strides = wick_strides(tensor_of(self));
    return strides ? tuple_of(strides, wick_ndim(tensor_of(self))) : raise_error();
}

static PyObject *storage_offset(PyObject *self, PyObject *Py_UNUSED(unused)) {
    int64_t offset = wick_storage_offset(tensor_of(self));
    return offset < 0 ? raise_error() : PyLong_FromLongLong(offset);
}

static PyObject *data_ptr(PyObject *self, PyObject *Py_UNUSED(unused)) {
    unlocked work;
    if (!unlock_on(&work, self)) return NULL;
    const void *data = wick_data(work.held);
    bool found = relock(&work, data || wick_numel(work.held) == 0);
    return found ? PyLong_FromVoidPtr((void *)data) : NULL;
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(wick_dtype_name(wick_dtype_of(tensor_of(self))));
}

static PyObject *get_device(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(wick_device(tensor_of(self)));
}

static PyObject *get_ndim(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromLong(wick_ndim(tensor_of(self)));
}

static PyObject *get_requires_grad(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(wick_requires_grad(tensor_of(self)));
}

static PyObject *get_is_meta(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(wick_is_meta(tensor_of(self)));
}

/* With the GIL, so that no thread starts on the tensor meanwhile. */
PyObject *core_make_writable(PyObject *Py_UNUSED(module), PyObject *tensor) {
    if (!is_handle(tensor)) return PyErr_Format(PyExc_TypeError, "expected a wick.Tensor");
    if (wick_numel(tensor_of(tensor)) > 0 && !wick_mutable_data(tensor_of(tensor)))
        return raise_error();
    Py_RETURN_NONE;
}

PyObject *make_handle_type(void) {
    static PyGetSetDef properties[] = {
        {"shape", get_shape, NULL, "The size of each dim."},
        {"ndim", get_ndim, NULL, "The number of dims."},
        {"requires_grad", get_requires_grad, NULL, "Whether a backward pass goes through it."},
        {"_strides", get_strides},
        {"_is_meta", get_is_meta},
        {"dtype", get_dtype, NULL, "The name of the elements' type, such as \"float32\"."},
        {"device", get_device, NULL, "\"cpu\", \"cuda:N\" or \"opencl:N\"."},
        {NULL},
    };
    static PyMethodDef methods[] = {
        {"storage_offset", storage_offset, METH_NOARGS, "The elements before its first."},
        {"data_ptr", data_ptr, METH_NOARGS, "The address of its first element, for reading."},
        {NULL},
    };
    PyType_Slot slots[] = {
        {Py_tp_dealloc, deallocate}, {Py_tp_getset, properties}, {Py_tp_methods, methods}, {0}};
    PyType_Spec spec = {
        .name = "wick._core.Handle",
        .basicsize = sizeof(handle),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
        .slots = slots,
    };
    if (!handle_type) handle_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return Py_XNewRef((PyObject *)handle_type);
}
