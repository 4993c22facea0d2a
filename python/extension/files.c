/* Tensors to and from files. */
#include "extension.h"

static const char ARCHIVE[] = "wick archive";

static void add_line(void *self, const char *line) {
    (void)fprintf(((written_text *)self)->stream, "%s\n", line);
}

/* For "O&": an integer, a bool or None. */
static int parse_value(PyObject *object, void *to) {
    wick_value *value = to;
    if (object == Py_None) return true;
    *value =
        PyBool_Check(object) ? WICK_BOOL(object == Py_True) : WICK_INT(PyLong_AsLongLong(object));
    return !PyErr_Occurred();
}

/* Without the guard, cutting a mapped file short would end the interpreter with SIGBUS. */
static bool start_reading(PyObject *args, PyObject *options, const char **path,
                          wick_load_opts *opts, written_text *warnings) {
    static char *names[] = {"",         "name",    "dtype",     "copy",    "dates",   "cat",
                            "match",    "columns", "separator", "decimal", "comment", "quote",
                            "encoding", "header",  "skip_rows", "na",      NULL};
    *opts = (wick_load_opts){sizeof *opts, .warn = add_line, .context = warnings};
    int copy = false;
    if (!PyArg_ParseTupleAndKeywords(
            args, options, "y|$zO&pzO&zzzzzzzO&O&z:load", names, path, &opts->name, parse_dtype,
            &opts->dtype, &copy, &opts->dates, parse_value, &opts->cat, &opts->match,
            &opts->columns, &opts->separator, &opts->decimal, &opts->comment, &opts->quote,
            &opts->encoding, parse_value, &opts->header, parse_value, &opts->skip_rows, &opts->na))
        return false;
    opts->copy = copy;
    return (wick_guard_mapped_files() == WICK_OK || raise_error()) && open_text(warnings);
}

/* Takes over the object, which may be NULL, and gives it in a tuple with the lines. */
static PyObject *with_warnings(PyObject *object, written_text *warnings) {
    return Py_BuildValue("NN", object, close_text(warnings, object != NULL));
}

PyObject *core_load(PyObject *Py_UNUSED(module), PyObject *args, PyObject *options) {
    written_text warnings;
    wick_load_opts opts;
    const char *path;
    if (!start_reading(args, options, &path, &opts, &warnings)) return NULL;
    unlocked work;
    unlock(&work);
    return with_warnings(relock_with(&work, wick_load(path, &opts)), &warnings);
}

static void free_archive(PyObject *capsule) {
    wick_archive_free(PyCapsule_GetPointer(capsule, ARCHIVE));
}

/* Takes over the archive. Gives it in a tuple with the names of its entries. */
static PyObject *wrap_archive(wick_archive *archive) {
    PyObject *capsule = PyCapsule_New(archive, ARCHIVE, free_archive);
    if (!capsule) wick_archive_free(archive);
    PyObject *names = capsule ? PyList_New(0) : NULL;
    for (int64_t i = 0; names && i < wick_archive_count(archive); i++)
        append(&names, PyBytes_FromString(wick_archive_entry(archive, i)->name));
    return Py_BuildValue("NN", capsule, names);
}

PyObject *core_open(PyObject *Py_UNUSED(module), PyObject *args, PyObject *options) {
    written_text warnings;
    wick_load_opts opts;
    const char *path;
    if (!start_reading(args, options, &path, &opts, &warnings)) return NULL;
    unlocked work;
    unlock(&work);
    wick_archive *archive = wick_archive_open(path, &opts);
    if (relock(&work, archive)) return with_warnings(wrap_archive(archive), &warnings);
    wick_archive_free(archive);
    return with_warnings(NULL, &warnings);
}

PyObject *core_load_entry(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(args, "On", &capsule, &index)) return NULL;
    const wick_archive *archive = PyCapsule_GetPointer(capsule, ARCHIVE);
    if (!archive) return NULL;
    unlocked work;
    unlock(&work);
    return relock_with(&work, wick_archive_load(archive, index));
}

PyObject *core_load_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    written_text warnings;
    wick_load_opts opts = {sizeof opts, .warn = add_line, .context = &warnings, .keys = ""};
    const char *path;
    if (!PyArg_ParseTuple(args, "yzz:load_keys", &path, &opts.name, &opts.dates) ||
        !open_text(&warnings))
        return NULL;
    unlocked work;
    unlock(&work);
    wick_archive *archive =
        wick_guard_mapped_files() == WICK_OK ? wick_archive_open(path, &opts) : NULL;
    const wick_keys *keys = wick_archive_keys(archive, 0);
    PyObject *tensor = relock_with(&work, keys ? wick_retain(keys->tensor) : NULL);
    PyObject *texts = tensor && keys ? PyList_New(0) : NULL;
    for (int64_t i = 0; texts && i < keys->count; i++)
        append(&texts, PyUnicode_FromString(keys->texts[i]));
    wick_archive_free(archive);
    return Py_BuildValue("NNN", tensor, texts, close_text(&warnings, texts != NULL));
}

PyObject *core_save(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object;
    const char *path;
    if (!PyArg_ParseTuple(args, "O!y:save", package.tensor_type, &object, &path)) return NULL;
    unlocked work;
    return unlock_on(&work, object) ? relock_with_status(&work, wick_save(work.held, path, NULL))
                                    : NULL;
}

PyObject *core_save_all(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *entries;
    const char *path;
    if (!PyArg_ParseTuple(args, "O!y:save", &PyTuple_Type, &entries, &path)) return NULL;
    wick_archive *archive = wick_archive_new();
    bool ok = archive || raise_error();
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(entries); i++) {
        const char *name;
        PyObject *object;
        ok = PyArg_Parse(PyTuple_GetItem(entries, i), "(yO!)", &name, package.tensor_type,
                         &object) &&
             (wick_archive_add(archive, name, tensor_of(object)) == WICK_OK || raise_error());
    }
    if (ok) {
        unlocked work;
        unlock(&work);
        ok = relock(&work, wick_archive_save(archive, path, NULL) == WICK_OK);
    }
    wick_archive_free(archive);
    return ok ? Py_NewRef(Py_None) : NULL;
}
