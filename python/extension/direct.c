/* Stands before an op's Python function, which takes as long to fill in a dozen defaults as a small
 * op does to run. A call that names no option goes past it. In all else it is that function. */
#include "extension.h"

typedef struct direct {
    PyObject base;
    PyObject *function;
    const wick_op *op; /* NULL if the library has lost it, as it has until `make generate` ends */
    Py_ssize_t least, most; /* arguments that go without a name */
} direct;

enum { MOST_IN_ORDER = 8 };

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(options)) {
    PyObject *function;
    const char *name;
    Py_ssize_t most;
    if (!PyArg_ParseTuple(args, "Osn", &function, &name, &most)) return NULL;
    const wick_op *op = wick_op_find(name);
    direct *self = (direct *)PyType_GenericAlloc(type, 0);
    if (!self) return NULL;
    self->function = Py_NewRef(function);
    self->op = op;
    self->most = most < MOST_IN_ORDER ? most : MOST_IN_ORDER;
    while (op && self->least < most && wick_op_param(op, self->least) &&
           wick_op_param(op, self->least)->role != WICK_OPTION)
        self->least++;
    return (PyObject *)self;
}

static void deallocate(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_DECREF(((direct *)self)->function);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *call(PyObject *object, PyObject *args, PyObject *options) {
    const direct *self = (direct *)object;
    Py_ssize_t count = PyTuple_Size(args);
    if (options || !self->op || count < self->least || count > self->most)
        return PyObject_Call(self->function, args, options);
    PyObject *items[MOST_IN_ORDER];
    for (Py_ssize_t i = 0; i < count; i++) items[i] = PyTuple_GetItem(args, i);
    return call_op(self->op, Py_None, items, count);
}

static PyObject *get_attribute(PyObject *self, PyObject *name) {
    PyObject *function = ((direct *)self)->function;
    if (PyUnicode_CompareWithASCIIString(name, "__wrapped__") == 0) return Py_NewRef(function);
    if (PyUnicode_CompareWithASCIIString(name, "__reduce_ex__") == 0 ||
        PyUnicode_CompareWithASCIIString(name, "__reduce__") == 0)
        return PyObject_GenericGetAttr(self, name);
    return PyObject_GetAttr(function, name);
}

static PyObject *method_type;

static PyObject *bind(PyObject *self, PyObject *tensor, PyObject *Py_UNUSED(type)) {
    return tensor ? PyObject_CallFunctionObjArgs(method_type, self, tensor, NULL) : Py_NewRef(self);
}

/* Pickled by its name, as a function is. */
static PyObject *reduce(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return PyObject_GetAttrString(self, "__name__");
}

static PyObject *get_doc(PyObject *self, void *Py_UNUSED(closure)) {
    return PyObject_GetAttrString(self, "__doc__");
}

static PyObject *describe(PyObject *self) { return PyObject_Repr(((direct *)self)->function); }

PyObject *make_direct_type(void) {
    static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS}, {NULL}};
    static PyGetSetDef properties[] = {{"__doc__", get_doc}, {NULL}}; /* help() looks here */
    PyType_Slot slots[] = {{Py_tp_new, create},
                           {Py_tp_dealloc, deallocate},
                           {Py_tp_call, call},
                           {Py_tp_getattro, get_attribute},
                           {Py_tp_descr_get, bind},
                           {Py_tp_repr, describe},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {0}};
    PyObject *types = PyImport_ImportModule("types");
    method_type = types ? PyObject_GetAttrString(types, "MethodType") : NULL;
    Py_XDECREF(types);
    return method_type ? PyType_FromSpec(&(PyType_Spec){"wick._core.Direct", sizeof(direct), 0,
                                                        Py_TPFLAGS_DEFAULT, slots})
                       : NULL;
}
