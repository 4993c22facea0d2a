/* wick._core: what the package needs of libwick, through the public headers and the limited API.
 * Functions here fail with NULL or false and a Python exception. _core.pyi describes the module. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <wick/wick.h>

/* What the package's Python code hands to `bind` when it is imported. */
typedef struct package_parts {
    PyObject *tensor_type, *make_error, *convert, *convert_out;
} package_parts;

extern package_parts package;

/* The macro of 3.12's headers takes no reference, which older interpreters need. */
#undef Py_RETURN_NONE
#define Py_RETURN_NONE return Py_NewRef(Py_None)

/* handle.c */

/* The base of wick.Tensor. A new reference. */
PyObject *make_handle_type(void);
bool is_handle(PyObject *object);

/* Borrowed from a handle, for as long as the GIL is held. */
wick_tensor *tensor_of(PyObject *self);

/* For work without the GIL: a reference that keeps other threads from exporting the memory. */
wick_tensor *hold(PyObject *object);

/* wick_release, for when an exception may be set: a producer's deleter can run Python code. */
void let_go(wick_tensor *tensor);

/* Takes over the reference. */
PyObject *wrap(wick_tensor *tensor);

PyObject *tuple_of(const int64_t *integers, int count);

/* table.c */

/* Takes over the item, which may be NULL. On failure it drops the list. */
void append(PyObject **list, PyObject *item);

/* generator.c */

PyObject *make_generator_type(void);

/* NULL, with no exception, for any other object. */
wick_generator *generator_of(PyObject *object);

/* loans.c */

/* The operands of a call whose memory is somebody else's, and may change once it has returned. */
typedef struct loans {
    wick_tensor ***slots;
    int count;
    bool are_frozen;
    /* A list was read as float32; and some operand calls for float64, so they are read again. */
    bool has_narrow_list, wants_float64;
} loans;

/* A tensor over a NumPy array that needs no copy and no checks. Else NULL, with no exception. */
wick_tensor *borrow_array(PyObject *object);

/* The size of the largest operand on which work is put off until its result is read; or 0. */
int64_t lazy_bytes_of(const wick_arg *args, size_t count);

bool add_loan(loans *all, wick_tensor **slot);

/* These need no GIL, and leave a failure in the library. The first lets the library defer work
 * on the loans: on copies of those that are small beside a lazy operand, and with `freeze` on the
 * others too. The second gives a result that owes nothing to them. */
bool prepare_loans(loans *all, const wick_arg *args, size_t count, bool freeze);
wick_tensor *independent(const loans *all, wick_tensor *result);
bool owes_to(const loans *all, wick_tensor *result);

/* call.c */

/* Reads an operand as `name` of `function`. What it puts in `to` is the caller's, even on failure.
 */
bool read_operand(const char *function, const char *name, PyObject *object, wick_tensor **to,
                  loans *lent);

/* Frees what was read into the arguments, and leaves them unset and nothing lent. */
void drop_arguments(wick_arg *args, Py_ssize_t count, loans *lent);

/* Runs work without the GIL, and gives a tuple of its results. */
typedef wick_list *work_fn(const void *subject, const wick_arg *args, size_t count);
PyObject *run_work(work_fn *work, const void *subject, const wick_arg *args, size_t count,
                   loans *lent, bool freeze);

/* Takes the arguments in the op table's order. `out` may be None. */
PyObject *call_op(const wick_op *op, PyObject *out, PyObject *const *args, Py_ssize_t count);

/* direct.c */

PyObject *make_direct_type(void);

/* plans.c */

/* Whether this thread runs a function for `fuse` to record. */
extern _Thread_local bool is_tracing;

/* data.c */

/* Text that the library writes while the GIL is released. */
typedef struct written_text {
    FILE *stream;
    char *chars;
    size_t length;
} written_text;

bool open_text(written_text *self);

/* Gives a str if it is `wanted`. */
PyObject *close_text(written_text *self, bool wanted);

/* For "O&": a name, or None. */
int parse_dtype(PyObject *object, void *dtype);

/* unlocked.c */

/* A stretch of work without the GIL, which Ctrl-C cancels. */
typedef struct unlocked {
    PyThreadState *thread;
    int64_t next_look_ms;
    bool interrupted;
    wick_tensor *held; /* until it is locked again, or NULL */
} unlocked;

bool prepare_for_interrupts(void);
void unlock(unlocked *work);

/* The same, holding a handle's tensor. For any other object it fails, and keeps the GIL. */
bool unlock_on(unlocked *work, PyObject *handle);

/* Raises KeyboardInterrupt, or else the library's error unless the work is `done`. */
bool relock(unlocked *work, bool done);

/* The same for work that made a tensor, which it wraps; and for work whose result is None. */
PyObject *relock_with(unlocked *work, wick_tensor *result);
PyObject *relock_with_status(unlocked *work, wick_status status);

/* Raises the library's latest error as a wick.Error, and gives NULL. */
PyObject *raise_error(void);

/* The module's functions. */

typedef PyObject *core_fn(PyObject *module, PyObject *args);
typedef PyObject *core_fast_fn(PyObject *module, PyObject *const *args, Py_ssize_t count);
typedef PyObject *core_keywords_fn(PyObject *module, PyObject *args, PyObject *options);

core_fast_fn core_call, core_call_into, core_from_capsule;
core_keywords_fn core_load, core_open;
core_fn core_backward, core_capture, core_eval, core_from_bytes, core_grad, core_is_tracing,
    core_load_entry, core_load_keys, core_make_writable, core_manual_seed, core_meta, core_op_table,
    core_preview, core_replay, core_save, core_save_all, core_set_grad_enabled,
    core_set_requires_grad, core_set_threads, core_set_tracing, core_to_bytes, core_to_capsule,
    core_zero_grad;
