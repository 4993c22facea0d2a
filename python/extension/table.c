/* The op table as tuples, which wick/_table.py names. */
#include "extension.h"

void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0) Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *describe_default(wick_value value) {
    switch (value.kind) {
    case WICK_VALUE_BOOL: return PyBool_FromLong(value.as.integer);
    case WICK_VALUE_INT: return PyLong_FromLongLong(value.as.integer);
    case WICK_VALUE_FLOAT: return PyFloat_FromDouble(value.as.real);
    case WICK_VALUE_DTYPE: return PyUnicode_FromString(wick_dtype_name(value.as.integer));
    case WICK_VALUE_STRING: return PyUnicode_FromString(value.as.string);
    case WICK_VALUE_INTS: return tuple_of(value.as.integers, value.count);
    default: Py_RETURN_NONE;
    }
}

static PyObject *describe_param(const wick_param *param) {
    PyObject *choices = PyList_New(0);
    for (size_t i = 0; choices && param->choices && param->choices[i]; i++)
        append(&choices, PyUnicode_FromString(param->choices[i]));
    return Py_BuildValue("siizNNi", param->name, param->role, param->type, param->help,
                         describe_default(param->fallback), choices, param->symbolic);
}

static PyObject *describe_op(const wick_op *op) {
    const wick_schema *schema = wick_op_schema(op);
    PyObject *params = PyList_New(0);
    for (size_t i = 0; params && wick_op_param(op, i); i++)
        append(&params, describe_param(wick_op_param(op, i)));
    return Py_BuildValue("(zzzzz)iiN", schema->name, schema->family, schema->summary,
                         schema->details, schema->result_dtype, schema->returns_list,
                         schema->gives_verdict, params);
}

PyObject *core_op_table(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    PyObject *ops = PyList_New(0);
    for (size_t i = 0; ops && wick_op_at(i); i++) append(&ops, describe_op(wick_op_at(i)));
    return ops;
}
