/* Work that runs as one plan: a formula, or a function that was traced on meta tensors. */
#include "extension.h"

static const char FUNCTION[] = "wick function";

_Thread_local bool is_tracing;

PyObject *core_set_tracing(PyObject *Py_UNUSED(module), PyObject *flag) {
    is_tracing = flag == Py_True;
    Py_RETURN_NONE;
}

PyObject *core_is_tracing(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyBool_FromLong(is_tracing);
}

/* A tensor's own memory may be an array's too. Beside a lazy operand it is left as it is, so that
 * the results can stay lazy. */
static bool read_inputs(const char *function, PyObject *objects, wick_arg *args, loans *lent) {
    Py_ssize_t count = PyTuple_Size(objects);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *object = PyTuple_GetItem(objects, i);
        wick_value *value = &args[i].value;
        if (PyUnicode_Check(object)) {
            *value = WICK_STRING(NULL);
            if (!PyArg_Parse(object, "s", &value->as.string)) return false;
            continue;
        }
        *value = WICK_TENSOR(NULL);
        if (!read_operand(function, args[i].name ? args[i].name : "an input", object,
                          &value->as.tensor, lent))
            return false;
    }
    bool any_is_lazy = lazy_bytes_of(args, (size_t)count) > 0;
    for (Py_ssize_t i = 0; !any_is_lazy && i < count; i++) {
        wick_tensor **slot = &args[i].value.as.tensor;
        if (is_handle(PyTuple_GetItem(objects, i)) && wick_ndim(*slot) > 0 && !add_loan(lent, slot))
            return false;
    }
    return true;
}

static PyObject *run_plan(const char *function, work_fn *work, const void *subject, PyObject *names,
                          PyObject *objects) {
    Py_ssize_t count = PyTuple_Size(objects);
    wick_arg *args = PyMem_Calloc((size_t)count + 1, sizeof *args);
    if (!args) return PyErr_NoMemory();
    bool ok = true;
    for (Py_ssize_t i = 0; ok && names && i < count; i++) {
        PyObject *name = PyTuple_GetItem(names, i);
        ok = name && PyArg_Parse(name, "s", &args[i].name);
    }
    loans lent = {0};
    ok = ok && read_inputs(function, objects, args, &lent);
    if (ok && lent.has_narrow_list && lent.wants_float64) {
        drop_arguments(args, count, &lent);
        ok = read_inputs(function, objects, args, &lent);
    }
    PyObject *results = ok ? run_work(work, subject, args, (size_t)count, &lent, true) : NULL;
    drop_arguments(args, count, &lent);
    PyMem_Free((void *)lent.slots);
    PyMem_Free(args);
    return results;
}

static wick_list *evaluate(const void *formula, const wick_arg *args, size_t count) {
    return wick_eval(formula, args, count, NULL);
}

PyObject *core_eval(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *formula;
    PyObject *names, *values;
    if (!PyArg_ParseTuple(args, "sO!O!:eval", &formula, &PyTuple_Type, &names, &PyTuple_Type,
                          &values))
        return NULL;
    return run_plan("eval", evaluate, formula, names, values);
}

PyObject *core_meta(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *sizes;
    wick_dtype dtype;
    if (!PyArg_ParseTuple(args, "sO&", &sizes, parse_dtype, &dtype)) return NULL;
    wick_sym_context *context = wick_sym_context_new();
    wick_value shape = context ? wick_sym_parse(context, sizes) : WICK_UNSET;
    wick_tensor *meta = shape.kind ? wick_meta(shape, dtype, NULL) : NULL;
    wick_sym_context_free(context);
    return meta ? wrap(meta) : raise_error();
}

enum { MOST_TENSORS = 256 };

/* They are borrowed from the tuple. */
static bool list_tensors(PyObject *tuple, wick_tensor **tensors, wick_value *list) {
    *list = WICK_TENSOR_ARRAY(tensors, 0);
    if (PyTuple_Size(tuple) > MOST_TENSORS)
        return PyErr_Format(PyExc_ValueError, "a fused function takes and gives at most %d tensors",
                            MOST_TENSORS);
    for (; list->count < PyTuple_Size(tuple); list->count++) {
        PyObject *item = PyTuple_GetItem(tuple, list->count);
        if (!is_handle(item))
            return PyErr_Format(PyExc_TypeError,
                                "a fused function gives a tensor or a tuple of them, not %R",
                                Py_TYPE(item));
        tensors[list->count] = tensor_of(item);
    }
    return true;
}

static void free_function(PyObject *capsule) {
    wick_function_release(PyCapsule_GetPointer(capsule, FUNCTION));
}

PyObject *core_capture(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *given[2];
    wick_tensor *tensors[2][MOST_TENSORS];
    wick_value outputs, inputs;
    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &given[0], &PyTuple_Type, &given[1]) ||
        !list_tensors(given[0], tensors[0], &outputs) ||
        !list_tensors(given[1], tensors[1], &inputs))
        return NULL;
    wick_function *function = wick_capture(outputs, inputs);
    PyObject *capsule = function ? PyCapsule_New(function, FUNCTION, free_function) : raise_error();
    if (!capsule) wick_function_release(function);
    return capsule;
}

static wick_list *replay(const void *function, const wick_arg *args, size_t count) {
    wick_tensor *inputs[MOST_TENSORS];
    int used = 0;
    for (size_t i = 0; i < count && used < MOST_TENSORS; i++)
        if (args[i].value.kind == WICK_VALUE_TENSOR) inputs[used++] = args[i].value.as.tensor;
    return wick_function_call(function, WICK_TENSOR_ARRAY(inputs, used));
}

PyObject *core_replay(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule, *inputs;
    if (!PyArg_ParseTuple(args, "OO!", &capsule, &PyTuple_Type, &inputs)) return NULL;
    const wick_function *function = PyCapsule_GetPointer(capsule, FUNCTION);
    return function ? run_plan("fuse", replay, function, NULL, inputs) : NULL;
}
