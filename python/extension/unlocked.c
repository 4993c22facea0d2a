/* Working without the GIL.
 *
 * No Python code may run inside an op, since it could call another. So a long op never runs signal
 * handlers: it stops for SIGINT only where the handler would just raise KeyboardInterrupt, and
 * leaves any other until it returns. */
#include "extension.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* A look may wait 5 ms for the GIL. */
enum { MS_BETWEEN_LOOKS = 100 };

/* The library's setting belongs to a thread, and the package's to the process. */
static atomic_int thread_count;

static PyObject *get_handler, *default_handler, *interrupt_number;

/* The functions of `signal` are Python code, and those of `_signal` beneath it are not. */
bool prepare_for_interrupts(void) {
    PyObject *module = PyImport_ImportModule("_signal");
    bool ready = module && (get_handler = PyObject_GetAttrString(module, "getsignal")) &&
                 (default_handler = PyObject_GetAttrString(module, "default_int_handler")) &&
                 (interrupt_number = PyLong_FromLong(SIGINT));
    Py_XDECREF(module);
    return ready;
}

static bool take_interrupt(void) {
    PyObject *handler = PyObject_CallFunctionObjArgs(get_handler, interrupt_number, NULL);
    bool is_default = handler == default_handler;
    Py_XDECREF(handler);
    PyErr_Clear();
    return is_default && PyOS_InterruptOccurred();
}

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Only the main thread looks. It alone gets signals, and another that asks for the GIL while the
 * interpreter exits is ended there, in the middle of its loop. */
static bool may_go_on(void *context, int64_t Py_UNUSED(done), int64_t Py_UNUSED(total)) {
    unlocked *work = context;
    int64_t now = milliseconds();
    if (work->interrupted || now < work->next_look_ms) return !work->interrupted;
    if (work->next_look_ms > 0 && gettid() == getpid()) {
        PyEval_RestoreThread(work->thread);
        work->interrupted = take_interrupt();
        work->thread = PyEval_SaveThread();
    }
    work->next_look_ms = now + MS_BETWEEN_LOOKS;
    return !work->interrupted;
}

void unlock(unlocked *work) {
    *work = (unlocked){.thread = PyEval_SaveThread()};
    wick_set_threads(atomic_load_explicit(&thread_count, memory_order_relaxed));
    wick_set_progress(may_go_on, work);
}

bool unlock_on(unlocked *work, PyObject *handle) {
    wick_tensor *tensor = hold(handle);
    if (tensor) unlock(work);
    work->held = tensor;
    return tensor;
}

PyObject *raise_error(void) {
    PyObject *error =
        PyObject_CallFunction(package.make_error, "iy", wick_error_code(), wick_error_message());
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

bool relock(unlocked *work, bool done) {
    wick_set_progress(NULL, NULL);
    PyEval_RestoreThread(work->thread);
    if (work->interrupted)
        PyErr_SetNone(PyExc_KeyboardInterrupt);
    else if (!done)
        raise_error();
    if (work->held) let_go(work->held);
    return done && !work->interrupted;
}

PyObject *relock_with(unlocked *work, wick_tensor *result) {
    if (relock(work, result != NULL)) return wrap(result);
    let_go(result);
    return NULL;
}

PyObject *relock_with_status(unlocked *work, wick_status status) {
    return relock(work, status == WICK_OK) ? Py_NewRef(Py_None) : NULL;
}

PyObject *core_set_threads(PyObject *Py_UNUSED(module), PyObject *args) {
    int count;
    if (!PyArg_ParseTuple(args, "i:set_threads", &count)) return NULL;
    if (wick_set_threads(count) != WICK_OK) return raise_error();
    thread_count = count;
    Py_RETURN_NONE;
}
