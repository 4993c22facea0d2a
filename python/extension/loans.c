/* Other libraries' arrays as operands: read where they lie, and done with when the call returns. */
#include "extension.h"

#include <string.h>

/* What a NumPy array's __array_struct__ points to. */
typedef struct array_interface {
    int two, ndim;
    char kind;
    int itemsize, flags;
    const intptr_t *shape, *strides;
    void *data;
} array_interface;

enum { ALIGNED = 0x100, NOT_SWAPPED = 0x200 };

/* NumPy is never imported from here. A subclass may have more to it, such as a mask. */
static PyObject *describe(PyObject *object) {
    static PyObject *array_type, *attribute;
    PyObject *numpy = array_type ? NULL : PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
    if (numpy && (attribute = PyUnicode_InternFromString("__array_struct__")))
        array_type = PyObject_GetAttrString(numpy, "ndarray");
    return (PyObject *)Py_TYPE(object) == array_type ? PyObject_GetAttr(object, attribute) : NULL;
}

/* Bools are left out, since their bytes must be checked. */
static wick_dtype dtype_of(const array_interface *array) {
    static const wick_dtype floats[9] = {
        [2] = WICK_FLOAT16, [4] = WICK_FLOAT32, [8] = WICK_FLOAT64};
    static const wick_dtype integers[9] = {
        [1] = WICK_INT8, [2] = WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64};
    if (array->itemsize > 8 || ~array->flags & (ALIGNED | NOT_SWAPPED)) return WICK_NO_DTYPE;
    if (array->kind == 'u') return array->itemsize == 1 ? WICK_UINT8 : WICK_NO_DTYPE;
    return array->kind == 'f'   ? floats[array->itemsize]
           : array->kind == 'i' ? integers[array->itemsize]
                                : WICK_NO_DTYPE;
}

static void give_back(void *capsule) {
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)capsule);
    PyGILState_Release(state);
}

wick_tensor *borrow_array(PyObject *object) {
    PyObject *capsule = describe(object);
    const array_interface *array = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    wick_dtype dtype = array && array->ndim <= WICK_MAX_DIMS ? dtype_of(array) : WICK_NO_DTYPE;
    int64_t shape[WICK_MAX_DIMS], strides[WICK_MAX_DIMS];
    for (int d = 0; dtype && d < array->ndim; d++) {
        shape[d] = array->shape[d];
        strides[d] = array->strides[d] >> __builtin_ctz(array->itemsize);
        if (strides[d] < 0 || strides[d] * array->itemsize != array->strides[d])
            dtype = WICK_NO_DTYPE;
    }
    wick_tensor *tensor = NULL;
    if (dtype)
        tensor =
            wick_wrap(array->data, dtype, WICK_INT_ARRAY(shape, array->ndim),
                      WICK_OPTS(wick_wrap_opts, .strides = WICK_INT_ARRAY(strides, array->ndim),
                                .deleter = give_back, .context = capsule));
    if (tensor) return tensor;
    PyErr_Clear();
    Py_XDECREF(capsule);
    return NULL;
}

static bool is_in_memory(const wick_tensor *tensor) {
    return wick_residence_of(tensor) == WICK_RESIDENT && wick_numel(tensor) > 0 &&
           strcmp(wick_device(tensor), "cpu") == 0;
}

bool add_loan(loans *all, wick_tensor **slot) {
    if (!is_in_memory(*slot)) return true;
    wick_tensor ***slots = all->slots;
    if ((all->count & (all->count - 1)) == 0)
        slots = (wick_tensor ***)PyMem_Realloc((void *)slots,
                                               (2 * (size_t)all->count + 1) * sizeof *slots);
    if (!slots) return PyErr_NoMemory() != NULL;
    all->slots = slots;
    slots[all->count++] = slot;
    return true;
}

static wick_tensor *copy_of(wick_tensor *tensor) {
    struct DLManagedTensorVersioned *managed =
        wick_to_dlpack(tensor, WICK_OPTS(wick_dlpack_opts, .copy = WICK_BOOL(true)));
    wick_tensor *copy = managed ? wick_from_dlpack(managed, NULL) : NULL;
    if (managed && !copy) wick_dlpack_free(managed);
    return copy;
}

static void release(void *tensor) { wick_release(tensor); }

/* Puts in its place a tensor over the same memory, with the promise that nobody writes that. */
static bool freeze_slot(wick_tensor **slot) {
    wick_tensor *own = *slot;
    const int ndim = wick_ndim(own);
    wick_tensor *frozen =
        wick_wrap((void *)wick_data(own), wick_dtype_of(own), WICK_INT_ARRAY(wick_shape(own), ndim),
                  WICK_OPTS(wick_wrap_opts, .strides = WICK_INT_ARRAY(wick_strides(own), ndim),
                            .deleter = release, .context = own, .read_only = true));
    if (frozen) *slot = frozen;
    return frozen;
}

/* A mapped file whose results will surely fit is worked on at once, as memory is. */
int64_t lazy_bytes_of(const wick_arg *args, size_t count) {
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const wick_tensor *tensor = args[i].value.as.tensor;
        wick_residence residence =
            args[i].value.kind == WICK_VALUE_TENSOR ? wick_residence_of(tensor) : WICK_RESIDENT;
        bool is_lazy =
            residence == WICK_PENDING ||
            (residence == WICK_MAPPED && (size_t)wick_nbytes(tensor) > wick_memory_budget() / 4);
        if (is_lazy && wick_nbytes(tensor) > most) most = wick_nbytes(tensor);
    }
    return most;
}

bool prepare_loans(loans *all, const wick_arg *args, size_t count, bool freeze) {
    if (!all->count) return true;
    /* What records its steps keeps their operands, and copies only those that may change. */
    for (size_t i = 0; i < count; i++) {
        const wick_tensor *tensor = args[i].value.as.tensor;
        if (args[i].value.kind == WICK_VALUE_TENSOR &&
            (wick_is_meta(tensor) || wick_requires_grad(tensor)))
            return true;
    }
    const int64_t lazy_bytes = lazy_bytes_of(args, count);
    for (int i = 0; i < all->count; i++) {
        wick_tensor **slot = all->slots[i];
        bool copies = wick_nbytes(*slot) <= lazy_bytes / 2;
        if (copies) {
            wick_tensor *copy = copy_of(*slot);
            if (!copy) return false;
            wick_release(*slot);
            *slot = copy;
        }
        if ((copies || freeze) && !freeze_slot(slot)) return false;
        all->are_frozen |= freeze && !copies;
    }
    return true;
}

static bool begins_in(wick_tensor *tensor, wick_tensor *whole) {
    uintptr_t last = 0;
    for (int d = 0; d < wick_ndim(whole); d++)
        last += (wick_shape(whole)[d] - 1) * wick_strides(whole)[d];
    return (uintptr_t)wick_data(tensor) - (uintptr_t)wick_data(whole) <=
           last * wick_dtype_size(wick_dtype_of(whole));
}

static bool shares_memory(const loans *all, wick_tensor *result) {
    for (int i = 0; i < all->count; i++)
        if (is_in_memory(result) && begins_in(result, *all->slots[i]))
            return !wick_requires_grad(result);
    return false;
}

bool owes_to(const loans *all, wick_tensor *result) {
    return (all->are_frozen && wick_residence_of(result) == WICK_PENDING) ||
           shares_memory(all, result);
}

wick_tensor *independent(const loans *all, wick_tensor *result) {
    if (wick_compute(result) != WICK_OK) return NULL;
    return shares_memory(all, result) ? copy_of(result) : wick_retain(result);
}
