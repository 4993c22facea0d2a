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
    wick_tensor *given = gradient ? hold(gradient) : NULL;
    const wick_backward_opts opts = {sizeof opts, given ? WICK_TENSOR(given) : WICK_UNSET};
    unlocked work;
    PyObject *none = unlock_on(&work, result)
                         ? relock_with_status(&work, wick_backward(work.held, &opts))
                         : NULL;
    let_go(given);
    return none;
}

/* None for what is no leaf, or has not been reached. */
PyObject *core_grad(PyObject *Py_UNUSED(module), PyObject *leaf) {
    unlocked work;
    if (!unlock_on(&work, leaf)) return NULL;
    wick_tensor *gradient = wick_grad(work.held);
    bool has_none = !gradient && wick_error_code() == WICK_ERROR_ARGUMENT;
    return has_none ? relock_with_status(&work, WICK_OK) : relock_with(&work, gradient);
}

PyObject *core_zero_grad(PyObject *Py_UNUSED(module), PyObject *leaf) {
    unlocked work;
    return unlock_on(&work, leaf) ? relock_with_status(&work, wick_zero_grad(work.held)) : NULL;
}

PyObject *core_set_grad_enabled(PyObject *Py_UNUSED(module), PyObject *flag) {
    return PyBool_FromLong(wick_set_grad_enabled(flag == Py_True));
}
