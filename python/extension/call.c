/* Calls by name: each argument is read as the op table says. */
#include "extension.h"

#include <string.h>

enum { MOST_ARGUMENTS = 32 };

/* The parameter that is being read. */
typedef struct slot {
    const char *function;
    const wick_param *param;
    loans *lent;
    wick_dtype floats; /* for a list of them, unless the loans want float64 */
} slot;

/* Replaces a TypeError, if one is set, and keeps any other exception. */
static bool refuse(const slot *at, PyObject *object, const char *wanted) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError)) return false;
    PyErr_Clear();
    PyObject *name = PyObject_GetAttrString((PyObject *)Py_TYPE(object), "__name__");
    if (name) {
        PyErr_Format(PyExc_TypeError, "%s: %s takes %s, not %S", at->function, at->param->name,
                     wanted, name);
    }
    Py_XDECREF(name);
    return false;
}

static bool read_integer(const slot *at, PyObject *object, int64_t *integer) {
    if (PyBool_Check(object)) return refuse(at, object, "an integer");
    *integer = PyLong_AsLongLong(object);
    if (*integer != -1 || !PyErr_Occurred()) return true;
    if (!PyErr_ExceptionMatches(PyExc_OverflowError)) return refuse(at, object, "an integer");
    PyErr_Format(PyExc_OverflowError, "%s: %s does not fit in int64", at->function,
                 at->param->name);
    return false;
}

static bool read_float(const slot *at, PyObject *object, wick_value *value) {
    *value = WICK_FLOAT(PyFloat_AsDouble(object));
    return value->as.real != -1 || !PyErr_Occurred() || refuse(at, object, "a number");
}

/* An array has __index__ whatever its dtype, so that must be tried. */
static bool read_number(const slot *at, PyObject *object, wick_value *value) {
    if (PyBool_Check(object)) {
        *value = WICK_BOOL(object == Py_True);
        return true;
    }
    if (PyIndex_Check(object)) {
        *value = WICK_INT(0);
        if (read_integer(at, object, &value->as.integer)) return true;
        if (!PyErr_ExceptionMatches(PyExc_TypeError)) return false;
        PyErr_Clear();
    }
    return read_float(at, object, value);
}

/* Subclasses are not, since numpy.float64 is one and has a dtype to keep. */
static bool is_plain_number(PyObject *object) {
    return PyFloat_CheckExact(object) || PyLong_CheckExact(object) || PyBool_Check(object);
}

static wick_tensor *converted(const slot *at, PyObject *object) {
    wick_param_type type = at->param->type;
    wick_dtype floats =
        type == WICK_PARAM_REALS || at->lent->wants_float64 ? WICK_FLOAT64 : at->floats;
    PyObject *made = PyObject_CallFunction(package.convert, "OOs", object,
                                           type == WICK_PARAM_INDEX ? Py_True : Py_False,
                                           floats ? wick_dtype_name(floats) : NULL);
    wick_tensor *tensor = made && made != Py_None ? hold(made) : NULL;
    if (made == Py_None) refuse(at, object, "a tensor, an array, a number or a list");
    Py_XDECREF(made);
    return tensor;
}

/* What it puts in `to` is the caller's, even after a failure. */
static bool read_tensor(const slot *at, PyObject *object, wick_tensor **to) {
    *to = NULL;
    if (is_plain_number(object)) {
        wick_value number;
        return read_number(at, object, &number) && ((*to = wick_number(number)) || raise_error());
    }
    const bool is_own = is_handle(object),
               is_nested = !is_own && (PyList_Check(object) || PyTuple_Check(object));
    *to = is_own ? hold(object) : is_nested ? NULL : borrow_array(object);
    if (!*to && !(*to = converted(at, object))) return false;
    const wick_dtype dtype = wick_dtype_of(*to);
    const bool is_wide =
        dtype == WICK_FLOAT64 || (!is_nested && (dtype == WICK_INT64 || dtype == WICK_INT32));
    at->lent->has_narrow_list |= is_nested && dtype == WICK_FLOAT32;
    at->lent->wants_float64 |=
        is_wide && (at->param->type == WICK_PARAM_TENSOR || at->param->type == WICK_PARAM_TENSORS);
    return is_own || is_nested || add_loan(at->lent, to);
}

bool read_operand(const char *function, const char *name, PyObject *object, wick_tensor **to,
                  loans *lent) {
    return read_tensor(&(slot){function, &(wick_param){name}, lent}, object, to);
}

static bool is_list(PyObject *object) {
    return PySequence_Check(object) && !is_handle(object) && !PyUnicode_Check(object) &&
           !PyBytes_Check(object);
}

/* `value` counts the items that have been read, so it can be freed after a failure. */
static bool read_items(const slot *at, PyObject *tuple, wick_value *value) {
    Py_ssize_t count = PyTuple_Size(tuple);
    bool of_tensors = at->param->type == WICK_PARAM_TENSORS;
    size_t item_size = of_tensors ? sizeof(wick_tensor *) : sizeof(int64_t);
    void *items = count <= INT32_MAX ? PyMem_Malloc((size_t)count * item_size) : NULL;
    if (!items) return PyErr_NoMemory() != NULL;
    *value = of_tensors ? WICK_TENSOR_ARRAY(items, 0) : WICK_INT_ARRAY(items, 0);
    while (value->count < count) {
        int32_t i = value->count++;
        PyObject *item = PyTuple_GetItem(tuple, i);
        if (of_tensors ? !read_tensor(at, item, (wick_tensor **)items + i)
                       : !read_integer(at, item, (int64_t *)items + i))
            return false;
    }
    return true;
}

/* Reading an item can run code that changes a list, and a tuple stays as it is. */
static bool read_list(const slot *at, PyObject *object, const char *wanted, wick_value *value) {
    PyObject *tuple = is_list(object) ? PySequence_Tuple(object) : NULL;
    if (!tuple) return refuse(at, object, wanted);
    bool ok = read_items(at, tuple, value);
    Py_DECREF(tuple);
    return ok;
}

/* The text lives as long as the object. */
static const char *read_text(const slot *at, PyObject *object, const char *wanted) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(object) ? PyUnicode_AsUTF8AndSize(object, &length) : NULL;
    if (text && strlen(text) == (size_t)length) return text;
    if (text) PyErr_SetString(PyExc_ValueError, "embedded null character");
    refuse(at, object, wanted);
    return NULL;
}

static bool read_dtype(const slot *at, PyObject *object, wick_value *value) {
    const char *name = read_text(at, object, "a name such as \"float32\"");
    if (!name) return false;
    *value = WICK_DTYPE(wick_dtype_from_name(name));
    return value->as.integer != WICK_NO_DTYPE || raise_error() != NULL;
}

/* A flag that is False stays unset, as one that is not given to the command does. */
static bool read_bool(const slot *at, PyObject *object, wick_value *value) {
    bool is_flag = at->param->role == WICK_OPTION && at->param->fallback.kind == WICK_VALUE_UNSET;
    if (object == Py_True || !is_flag) *value = WICK_BOOL(object == Py_True);
    return PyBool_Check(object) || refuse(at, object, "a bool");
}

static bool read_value(const slot *at, PyObject *object, wick_value *value) {
    *value = WICK_UNSET;
    if (object == Py_None && at->param->role == WICK_OPTION) return true;
    switch (at->param->type) {
    case WICK_PARAM_TENSOR:
    case WICK_PARAM_INDEX:
    case WICK_PARAM_REALS:
        *value = WICK_TENSOR(NULL);
        return read_tensor(at, object, &value->as.tensor);
    case WICK_PARAM_TENSORS: return read_list(at, object, "a list of tensors", value);
    case WICK_PARAM_INTS:
    case WICK_PARAM_SIZES:
        if (is_list(object)) return read_list(at, object, "a list of integers", value);
        /* fall through */
    case WICK_PARAM_INT:
    case WICK_PARAM_SIZE: *value = WICK_INT(0); return read_integer(at, object, &value->as.integer);
    case WICK_PARAM_BOOL: return read_bool(at, object, value);
    case WICK_PARAM_FLOAT: return read_float(at, object, value);
    case WICK_PARAM_NUMBER: return read_number(at, object, value);
    case WICK_PARAM_DTYPE: return read_dtype(at, object, value);
    case WICK_PARAM_STRING:
        *value = WICK_STRING(read_text(at, object, "a string"));
        return value->as.string != NULL;
    case WICK_PARAM_GENERATOR: break;
    }
    *value = WICK_GENERATOR(generator_of(object));
    if (!is_tracing) return value->as.generator || refuse(at, object, "a wick.Generator");
    return PyErr_Format(PyExc_ValueError, "%s: a fused function draws from the default generator",
                        at->function);
}

static void free_value(const wick_value *value) {
    if (value->kind == WICK_VALUE_TENSOR) let_go(value->as.tensor);
    if (value->kind == WICK_VALUE_INTS) PyMem_Free((void *)value->as.integers);
    if (value->kind != WICK_VALUE_TENSORS) return;
    for (int32_t i = 0; i < value->count; i++) let_go(value->as.tensors[i]);
    PyMem_Free((void *)value->as.tensors);
}

void drop_arguments(wick_arg *args, Py_ssize_t count, loans *lent) {
    for (Py_ssize_t i = 0; i < count; args[i++].value = WICK_UNSET) free_value(&args[i].value);
    lent->count = 0;
}

/* It would be recorded as a constant, and get no gradient. */
static bool is_leaf_while_tracing(const wick_arg *args, size_t count) {
    for (size_t i = 0; is_tracing && i < count; i++) {
        const wick_value *value = &args[i].value;
        bool is_one = value->kind == WICK_VALUE_TENSOR;
        for (int k = 0; k < (value->kind == WICK_VALUE_TENSORS ? value->count : is_one); k++) {
            const wick_tensor *tensor = is_one ? value->as.tensor : value->as.tensors[k];
            if (wick_is_meta(tensor) || !wick_requires_grad(tensor)) continue;
            PyErr_SetString(
                PyExc_ValueError,
                "a fused function must take a tensor that requires a gradient as an argument");
            return true;
        }
    }
    return false;
}

PyObject *run_work(work_fn *work, const void *subject, const wick_arg *args, size_t count,
                   loans *lent, bool freeze) {
    if (is_leaf_while_tracing(args, count)) return NULL;
    unlocked stretch;
    unlock(&stretch);
    bool is_lazy = lazy_bytes_of(args, count) > 0;
    wick_scope *scope = is_lazy ? wick_scope_new_fusing() : NULL;
    bool is_ready = (scope || !is_lazy) && prepare_loans(lent, args, count, freeze);
    wick_list *results = is_ready ? work(subject, args, count) : NULL;
    wick_scope_free(scope);
    PyObject *tuple = relock(&stretch, results) ? PyTuple_New(wick_list_count(results)) : NULL;
    for (Py_ssize_t i = 0; tuple && i < wick_list_count(results); i++) {
        wick_tensor *result = wick_list_get(results, i);
        PyObject *item = NULL;
        if (owes_to(lent, result)) {
            unlock(&stretch);
            item = relock_with(&stretch, independent(lent, result));
        } else {
            item = wrap(wick_retain(result));
        }
        if (!item || PyTuple_SetItem(tuple, i, item) < 0) Py_CLEAR(tuple);
    }
    wick_list_free(results);
    return tuple;
}

/* Lists come last, to suit the other arguments. `values` starts unset. */
static bool read_arguments(const wick_op *op, PyObject *const *args, Py_ssize_t count,
                           wick_arg *values, loans *lent) {
    wick_dtype floats = WICK_NO_DTYPE;
    for (int lists = 0; lists <= 1; lists++) {
        for (Py_ssize_t i = 0; i < count; i++) {
            if ((PyList_Check(args[i]) || PyTuple_Check(args[i])) != lists) continue;
            slot at = {wick_op_schema(op)->name, wick_op_param(op, i), lent, floats};
            if (!read_value(&at, args[i], &values[i].value)) return false;
            wick_value read = values[i].value;
            lent->wants_float64 |= read.kind == WICK_VALUE_DTYPE && read.as.integer == WICK_FLOAT64;
            if (!lists && at.param->type == WICK_PARAM_TENSOR && read.kind == WICK_VALUE_TENSOR &&
                !is_plain_number(args[i]) && wick_dtype_is_floating(wick_dtype_of(read.as.tensor)))
                floats = WICK_FLOAT32;
        }
    }
    return true;
}

/* Its result would be recorded as a constant, and come again in each call. */
static bool draws_while_tracing(const wick_op *op, const wick_arg *args) {
    bool draws = false;
    for (size_t i = 0; is_tracing && wick_op_param(op, i); i++)
        draws |= wick_op_param(op, i)->type == WICK_PARAM_GENERATOR;
    if (!draws || (args->value.kind == WICK_VALUE_TENSOR && wick_is_meta(args->value.as.tensor)))
        return false;
    PyErr_Format(PyExc_ValueError,
                 "%s: a fused function can draw only in the shape of a tensor that comes of its "
                 "arguments, as rand_like does",
                 wick_op_schema(op)->name);
    return true;
}

static bool read_out(const wick_op *op, PyObject *out, wick_arg *arg, loans *lent) {
    static const wick_param param = {"out", WICK_OPTION, WICK_PARAM_TENSORS};
    PyObject *tensors = PyObject_CallFunctionObjArgs(package.convert_out, out, NULL);
    arg->name = param.name;
    bool ok = tensors &&
              read_value(&(slot){wick_op_schema(op)->name, &param, lent}, tensors, &arg->value);
    Py_XDECREF(tensors);
    lent->count = 0; /* the results are then the caller's own memory, and nothing is deferred */
    return ok;
}

static wick_list *run_op(const void *op, const wick_arg *args, size_t count) {
    return wick_call(op, args, count);
}

PyObject *call_op(const wick_op *op, PyObject *out, PyObject *const *args, Py_ssize_t count) {
    if (count > MOST_ARGUMENTS || (count > 0 && !wick_op_param(op, count - 1)))
        return PyErr_Format(PyExc_TypeError, "%s: too many arguments", wick_op_schema(op)->name);
    while (count > 0 && args[count - 1] == Py_None &&
           wick_op_param(op, count - 1)->role == WICK_OPTION)
        count--;

    wick_arg values[MOST_ARGUMENTS + 1];
    memset(values, 0, ((size_t)count + 1) * sizeof *values);
    loans lent = {0};
    bool ok = read_arguments(op, args, count, values, &lent);
    if (ok && lent.has_narrow_list && lent.wants_float64) {
        drop_arguments(values, count, &lent);
        ok = read_arguments(op, args, count, values, &lent);
    }
    ok = ok && !draws_while_tracing(op, values) &&
         (out == Py_None || read_out(op, out, &values[count++], &lent));
    PyObject *answer = ok ? run_work(run_op, op, values, count, &lent, false) : NULL;
    drop_arguments(values, count, &lent);
    PyMem_Free((void *)lent.slots);
    if (!answer || wick_op_schema(op)->returns_list || PyTuple_Size(answer) != 1) return answer;
    PyObject *only = Py_NewRef(PyTuple_GetItem(answer, 0));
    Py_DECREF(answer);
    return only;
}

static PyObject *call(PyObject *op_name, PyObject *out, PyObject *const *args, Py_ssize_t count) {
    const char *name = PyUnicode_AsUTF8AndSize(op_name, NULL);
    const wick_op *op = name ? wick_op_find(name) : NULL;
    return op ? call_op(op, out, args, count) : name ? raise_error() : NULL;
}

PyObject *core_call(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    return count < 1 ? PyErr_Format(PyExc_TypeError, "call takes a name")
                     : call(args[0], Py_None, args + 1, count - 1);
}

PyObject *core_call_into(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    return count < 2 ? PyErr_Format(PyExc_TypeError, "call_into takes a name and out")
                     : call(args[0], args[1], args + 2, count - 2);
}
