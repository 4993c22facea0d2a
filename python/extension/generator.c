/* wick.Generator, and the seed of the default one. */
#include "extension.h"

typedef struct generator {
    PyObject base;
    wick_generator *own;
} generator;

static PyTypeObject *generator_type;

static bool read_seed(PyObject *object, uint64_t *seed) {
    PyObject *number = PyNumber_Index(object);
    *seed = number ? PyLong_AsUnsignedLongLong(number) : 0;
    Py_XDECREF(number);
    return !PyErr_Occurred();
}

/* A thread in a random op holds the generator, and may ask for the GIL before it lets go. */
PyObject *core_manual_seed(PyObject *Py_UNUSED(module), PyObject *number) {
    uint64_t seed;
    if (!read_seed(number, &seed)) return NULL;
    unlocked work;
    unlock(&work);
    wick_manual_seed(seed);
    return relock_with_status(&work, WICK_OK);
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *options) {
    static char *names[] = {"seed", NULL};
    PyObject *number;
    uint64_t seed;
    if (!PyArg_ParseTupleAndKeywords(args, options, "O:Generator", names, &number) ||
        !read_seed(number, &seed))
        return NULL;
    generator *self = (generator *)PyType_GenericAlloc(type, 0);
    if (!self || (self->own = wick_generator_new(seed))) return (PyObject *)self;
    Py_DECREF(self);
    return raise_error();
}

static void deallocate(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    wick_generator_free(((generator *)self)->own);
    PyObject_Free(self);
    Py_DECREF(type);
}

wick_generator *generator_of(PyObject *object) {
    return Py_IS_TYPE(object, generator_type) ? ((generator *)object)->own : NULL;
}

PyObject *make_generator_type(void) {
    PyType_Slot slots[] = {
        {Py_tp_new, create},
        {Py_tp_dealloc, deallocate},
        {Py_tp_doc, "Generator(seed)\n--\n\nA sequence of its own, for a random op's `generator`."},
        {0}};
    PyType_Spec spec = {"wick.Generator", sizeof(generator), 0, Py_TPFLAGS_DEFAULT, slots};
    if (!generator_type) generator_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return Py_XNewRef((PyObject *)generator_type);
}
