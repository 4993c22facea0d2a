/* DLPack's capsules. A consumer takes one by renaming it; until then its destructor owns the
 * tensor. What we export holds no Python object, so its deleter needs no GIL and no interpreter. */
#include "extension.h"

static const char VERSIONED[] = "dltensor_versioned", USED_VERSIONED[] = "used_dltensor_versioned";
static const char LEGACY[] = "dltensor", USED_LEGACY[] = "used_dltensor";

/* The deleter can reach another producer's, which can run Python code. */
static void free_managed(void *managed, bool versioned) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (versioned)
        wick_dlpack_free(managed);
    else
        wick_dlpack_free_legacy(managed);
    PyErr_Restore(type, value, traceback);
}

/* NULL, with no exception, unless it is a capsule that is still to be taken. */
static void *contents(PyObject *capsule, bool *versioned) {
    *versioned = PyCapsule_IsValid(capsule, VERSIONED);
    const char *name = *versioned ? VERSIONED : LEGACY;
    return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

static void destroy(PyObject *capsule) {
    bool versioned;
    void *managed = contents(capsule, &versioned);
    if (managed) free_managed(managed, versioned);
}

static bool read_copy(PyObject *object, wick_value *copy) {
    int truth = PyObject_IsTrue(object);
    *copy = object == Py_None ? WICK_UNSET : WICK_BOOL(truth);
    return truth >= 0;
}

PyObject *core_from_capsule(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    if (count != 2) return PyErr_Format(PyExc_TypeError, "from_capsule takes a capsule and copy");
    wick_dlpack_opts opts = {sizeof opts};
    if (!read_copy(args[1], &opts.copy)) return NULL;
    bool versioned;
    void *managed = contents(args[0], &versioned);
    if (!managed) return PyErr_Format(PyExc_TypeError, "__dlpack__ gave no unused DLPack capsule");
    if (PyCapsule_SetName(args[0], versioned ? USED_VERSIONED : USED_LEGACY) < 0) return NULL;

    unlocked work;
    unlock(&work);
    wick_tensor *tensor =
        versioned ? wick_from_dlpack(managed, &opts) : wick_from_dlpack_legacy(managed, &opts);
    bool taken = tensor != NULL;
    PyObject *result = relock_with(&work, tensor);
    if (!taken) free_managed(managed, versioned);
    return result;
}

static void *export(wick_tensor *tensor, bool versioned, bool copy) {
    const wick_dlpack_opts opts = {sizeof opts, WICK_BOOL(copy)};
    return versioned ? (void *)wick_to_dlpack(tensor, &opts) : wick_to_dlpack_legacy(tensor, &opts);
}

static void *export_copy(PyObject *object, bool versioned) {
    unlocked work;
    if (!unlock_on(&work, object)) return NULL;
    void *managed = export(work.held, versioned, true);
    if (relock(&work, true)) return managed;
    free_managed(managed, versioned);
    return NULL;
}

PyObject *core_to_capsule(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object, *copy_object;
    int versioned;
    wick_value copy;
    if (!PyArg_ParseTuple(args, "O!pO", package.tensor_type, &object, &versioned, &copy_object) ||
        !read_copy(copy_object, &copy))
        return NULL;
    bool may_share = copy.kind == WICK_VALUE_UNSET || !copy.as.integer;
    bool may_copy = copy.kind == WICK_VALUE_UNSET || copy.as.integer;
    /* With the GIL, so that no thread starts on the tensor while it is being made writable. */
    void *managed = may_share ? export(tensor_of(object), versioned, false) : NULL;
    if (!managed && may_copy) managed = export_copy(object, versioned);
    if (!managed)
        return PyErr_Occurred() ? NULL
                                : PyErr_Format(PyExc_BufferError, "%s", wick_error_message());
    PyObject *capsule = PyCapsule_New(managed, versioned ? VERSIONED : LEGACY, destroy);
    if (!capsule) free_managed(managed, versioned);
    return capsule;
}
