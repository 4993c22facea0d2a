/* The module and its table of functions. */
#include "extension.h"

package_parts package;

/* If the package is imported a second time, the first parts may be in use, and are kept. */
static PyObject *core_bind(PyObject *Py_UNUSED(module), PyObject *args) {
    package_parts given;
    if (!PyArg_ParseTuple(args, "O!OOO", &PyType_Type, &given.tensor_type, &given.make_error,
                          &given.convert, &given.convert_out))
        return NULL;
    Py_INCREF(args);
    package = given;
    Py_RETURN_NONE;
}

/* A thread in a random op holds the generator, and may ask for the GIL before it lets go. */
static PyObject *core_manual_seed(PyObject *Py_UNUSED(module), PyObject *number) {
    uint64_t seed = PyLong_AsUnsignedLongLong(number);
    if (PyErr_Occurred()) return NULL;
    unlocked work;
    unlock(&work);
    wick_manual_seed(seed);
    return relock(&work, true) ? Py_NewRef(Py_None) : NULL;
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL
#define KEYWORDS(function) (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS

static PyMethodDef functions[] = {
    {"address", core_address, METH_O},
    {"backward", core_backward, METH_VARARGS},
    {"bind", core_bind, METH_VARARGS},
    {"call", FAST(core_call)},
    {"call_into", FAST(core_call_into)},
    {"capture", core_capture, METH_VARARGS},
    {"eval", core_eval, METH_VARARGS},
    {"from_bytes", core_from_bytes, METH_VARARGS},
    {"from_capsule", FAST(core_from_capsule)},
    {"grad", core_grad, METH_O},
    {"is_tracing", core_is_tracing, METH_NOARGS},
    {"load", KEYWORDS(core_load)},
    {"load_entry", core_load_entry, METH_VARARGS},
    {"load_keys", core_load_keys, METH_VARARGS},
    {"make_writable", core_make_writable, METH_O},
    {"manual_seed", core_manual_seed, METH_O},
    {"meta", core_meta, METH_VARARGS},
    {"open", KEYWORDS(core_open)},
    {"preview", core_preview, METH_O},
    {"replay", core_replay, METH_VARARGS},
    {"save", core_save, METH_VARARGS},
    {"save_all", core_save_all, METH_VARARGS},
    {"set_grad_enabled", core_set_grad_enabled, METH_O},
    {"set_requires_grad", core_set_requires_grad, METH_VARARGS},
    {"set_threads", core_set_threads, METH_VARARGS},
    {"set_tracing", core_set_tracing, METH_O},
    {"to_bytes", core_to_bytes, METH_VARARGS},
    {"to_capsule", core_to_capsule, METH_VARARGS},
    {"zero_grad", core_zero_grad, METH_O},
    {NULL},
};

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "wick._core", NULL, -1, functions};
    PyObject *handle_type = prepare_for_interrupts() ? make_handle_type() : NULL;
    PyObject *direct_type = handle_type ? make_direct_type() : NULL;
    PyObject *module = direct_type ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddObjectRef(module, "Handle", handle_type) < 0 ||
                   PyModule_AddObjectRef(module, "Direct", direct_type) < 0 ||
                   PyModule_AddStringConstant(module, "VERSION", wick_version()) < 0))
        Py_CLEAR(module);
    Py_XDECREF(handle_type);
    Py_XDECREF(direct_type);
    return module;
}
