/* Gradients. */
#include "extension.h"

PyObject *core_set_requires_grad(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object;
    int wanted;
    if (!PyArg_ParseTuple(args, "O!p", package.tensor_type, &object, &wanted)) return NULL;
    if (wick_set_requires_grad(tensor_of(object), wanted) != WICK_OK) return raise_error();
    Py_RETURN_NONE;
}

PyObject *core_backward(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *result, *gradient = NULL;
    if (!PyArg_ParseTuple(args, "O!|O!", package.tensor_type, &result, package.tensor_type,
                          &gradient))
        return NULL;
    wick_tensor *held[] = {hold(result), gradient ? hold(gradient) : NULL};
    const wick_backward_opts opts = {sizeof opts, gradient ? WICK_TENSOR(held[1]) : WICK_UNSET};
    unlocked work;
    unlock(&work);
    bool done = relock(&work, wick_backward(held[0], &opts) == WICK_OK);
    let_go(held[0]);
    let_go(held[1]);
    return done ? Py_NewRef(Py_None) : NULL;
}

/* None for what is no leaf, or has not been reached. */
PyObject *core_grad(PyObject *Py_UNUSED(module), PyObject *leaf) {
    wick_tensor *tensor = hold(leaf);
    if (!tensor) return NULL;
    unlocked work;
    unlock(&work);
    wick_tensor *gradient = wick_grad(tensor);
    bool has_none = !gradient && wick_error_code() == WICK_ERROR_ARGUMENT;
    PyObject *result = !has_none             ? relock_with(&work, gradient)
                       : relock(&work, true) ? Py_NewRef(Py_None)
                                             : NULL;
    let_go(tensor);
    return result;
}

PyObject *core_zero_grad(PyObject *Py_UNUSED(module), PyObject *leaf) {
    wick_tensor *tensor = hold(leaf);
    if (!tensor) return NULL;
    unlocked work;
    unlock(&work);
    bool done = relock(&work, wick_zero_grad(tensor) == WICK_OK);
    let_go(tensor);
    return done ? Py_NewRef(Py_None) : NULL;
}

PyObject *core_set_grad_enabled(PyObject *Py_UNUSED(module), PyObject *flag) {
    return PyBool_FromLong(wick_set_grad_enabled(flag == Py_True));
}
