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

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL
#define KEYWORDS(function) (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS

static PyMethodDef functions[] = {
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
    {"op_table", core_op_table, METH_NOARGS},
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

/* Takes over the type, which may be NULL. */
static bool add_type(PyObject *module, const char *name, PyObject *type) {
    bool added = PyModule_AddObjectRef(module, name, type) == 0;
    Py_XDECREF(type);
    return added;
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "wick._core", NULL, -1, functions};
    PyObject *module = prepare_for_interrupts() ? PyModule_Create(&definition) : NULL;
    if (module && !(add_type(module, "Handle", make_handle_type()) &&
                    add_type(module, "Direct", make_direct_type()) &&
                    add_type(module, "Generator", make_generator_type()) &&
                    PyModule_AddStringConstant(module, "VERSION", wick_version()) == 0))
        Py_CLEAR(module);
    return module;
}
