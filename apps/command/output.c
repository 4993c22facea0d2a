/* A command's output: handles, values and files. */
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <wick/fusion.h>
#include <wick/runtime.h>

#include "command/columns.h"
#include "command/dims.h"
#include "command/overwrite.h"

enum { FLUSH_AT = 1 << 16, MAX_PREVIEWS = 8 };

/* In pieces, for the client holds a whole message at once. */
static bool write_stream(command *self, stream to, const char *bytes, size_t count) {
    for (size_t at = 0; at < count; at += FLUSH_AT) {
        wick_job_commit();
        message order = {MESSAGE_WRITE, to, bytes + at,
                         count - at < FLUSH_AT ? count - at : FLUSH_AT};
        if (!command_send(self, order, NULL)) return false;
    }
    return true;
}

static bool flush_text(command *self, text *held, stream to) {
    if (held->failed) return problem_set(&self->why, "out of memory");
    size_t size = held->size;
    held->size = 0;
    return write_stream(self, to, held->data, size);
}

bool command_flush(command *self) {
    self->wrote_stdout |= self->out.size > 0;
    return flush_text(self, &self->out, self->given.size ? STREAM_HANDLES : STREAM_OUT);
}

static bool to_stdout(void *context, const void *bytes, size_t count) {
    command *self = context;
    text_add(&self->out, bytes, count);
    return (self->out.size < FLUSH_AT && !self->out.failed) || command_flush(self);
}

/* Little is held back as stdout's is, so that an early failure writes nothing, not a header. */
static bool to_file(void *context, const void *bytes, size_t count) {
    command *self = context;
    if (self->unsent.size + count >= FLUSH_AT)
        return flush_text(self, &self->unsent, STREAM_FILE) &&
               write_stream(self, STREAM_FILE, bytes, count);
    text_add(&self->unsent, bytes, count);
    return true;
}

static bool print_to(command *self, wick_value tensors, wick_write_fn *write, void *context) {
    bool meta = command_flag(self, "meta"), tsv = command_flag(self, "tsv");
    if (meta && tsv) return problem_set(&self->why, "--meta and --tsv exclude each other");
    wick_text_form form = meta ? WICK_TEXT_META : tsv ? WICK_TEXT_TSV : WICK_TEXT_JSON;
    return wick_to_text(tensors, write, context, WICK_OPTS(wick_text_opts, .form = form)) ==
           WICK_OK;
}

typedef struct labeller {
    command *owner;
    const char *name; /* for every row, in place of the command's labels */
    int64_t row;
    bool is_inside_row;
} labeller;

static void put_label(command *self, int64_t index) {
    (self->labels.are_numbers ? text_put : text_put_cell)(&self->out, self->labels.items[index]);
}

static bool to_labelled_rows(void *context, const void *bytes, size_t count) {
    labeller *self = context;
    command *owner = self->owner;
    for (const char *at = bytes, *end = at + count, *next; at < end; at = next) {
        if (!self->is_inside_row && (self->name || self->row < owner->labels.count)) {
            self->name ? text_put_cell(&owner->out, self->name) : put_label(owner, self->row++);
            text_put(&owner->out, "\t");
        }
        next = memchr(at, '\n', (size_t)(end - at));
        self->is_inside_row = !next;
        next = next ? next + 1 : end;
        if (!to_stdout(owner, at, (size_t)(next - at))) return false;
    }
    return true;
}

static bool print_labelled(command *self, wick_tensor *const *results, size_t count) {
    wick_tensor **turned = command_array(self, count, wick_tensor *);
    if (!turned || !columns_face_labels(self, results, count, turned)) return false;
    for (int64_t i = 0; self->labels.head_columns && i < self->labels.count; i++) {
        text_put(&self->out, i ? "\t" : "name\t");
        put_label(self, i);
    }
    if (self->labels.head_columns) text_put(&self->out, "\n");
    return print_to(self, WICK_TENSOR_ARRAY(turned, (int32_t)count), to_labelled_rows,
                    &(labeller){self}) ||
           command_fail_as_library(self);
}

bool command_print(command *self, wick_value tensors) {
    return print_to(self, tensors, to_stdout, self) || command_fail_as_library(self);
}

static bool to_one_line(void *context, const void *bytes, size_t count) {
    return to_stdout(context, bytes,
                     count - (count > 0 && ((const char *)bytes)[count - 1] == '\n'));
}

/* Rows that start with the name, or one JSON object. */
static bool print_archive(command *self, const wick_archive *archive) {
    bool tsv = command_flag(self, "tsv");
    for (int64_t i = 0; i < wick_archive_count(archive); i++) {
        const wick_entry *entry = wick_archive_entry(archive, i);
        if (!tsv) {
            text_put(&self->out, i ? "," : "{");
            text_put_json(&self->out, entry->label);
            text_put(&self->out, ":");
        }
        wick_tensor *x = wick_archive_load(archive, i);
        bool ok = x && (tsv ? print_to(self, WICK_TENSOR(x), to_labelled_rows,
                                       &(labeller){self, entry->label})
                            : print_to(self, WICK_TENSOR(x), to_one_line, self));
        wick_release(x);
        if (!ok) return command_fail_as_library(self);
    }
    if (!tsv) text_put(&self->out, wick_archive_count(archive) ? "}\n" : "{}\n");
    return true;
}

static bool stop_at_once(void *began, const void *bytes, size_t count) {
    (void)bytes, (void)count;
    *(bool *)began = true;
    return false;
}

/* Fails as command_print would before its first byte. */
static bool check_printable(command *self, wick_value tensors) {
    bool began = false;
    return print_to(self, tensors, stop_at_once, &began) || began || command_fail_as_library(self);
}

/* One of the two, or with neither the command's function. */
typedef struct content {
    wick_tensor *tensor;
    const wick_archive *archive;
} content;

static wick_status save_stream(command *self, content what, const char *name,
                               const wick_save_opts *opts) {
    if (what.tensor) return wick_save_stream(what.tensor, name, to_file, self, opts);
    if (what.archive) return wick_archive_save_stream(what.archive, name, to_file, self, opts);
    return wick_function_save_stream(self->function, name, to_file, self, opts);
}

static wick_status save_file(command *self, content what, const char *name,
                             const wick_save_opts *opts) {
    if (what.tensor) return wick_save(what.tensor, name, opts);
    if (what.archive) return wick_archive_save(what.archive, name, opts);
    return wick_function_save(self->function, name, opts);
}

/* Has the client open the folder of a path, or else the stream that the path names. */
static bool open_output(command *self, const char *path, reply *answer) {
    if (!*path) return problem_set(&self->why, "the name of the file to write is empty");
    if (!command_send(self, (message){MESSAGE_OPEN_OUTPUT, 0, path, strlen(path)}, answer))
        return false;
    return !answer->error ||
           problem_set(&self->why, "cannot write " WORD ": %s", path, strerror(answer->error));
}

/* The file may have been an operand, so the command cannot start over once it is replaced. */
static bool finish_file(int folder, bool saved) {
    close(folder);
    if (saved) wick_job_commit();
    return saved;
}

bool command_save_bytes(command *self, const void *bytes, size_t count, const char *path) {
    reply answer = {0};
    if (!open_output(self, path, &answer)) return false;
    if (answer.fd < 0) return write_stream(self, STREAM_FILE, bytes, count);
    wick_status status = wick_save_bytes(bytes, count, base_name(path),
                                         WICK_OPTS(wick_save_opts, .directory = WICK_INT(answer.fd),
                                                   .umask = WICK_INT(self->call->around.umask)));
    return finish_file(answer.fd, command_check(self, status));
}

/* A lone tensor takes the name of the entry that it replaces, if that has one. */
static bool keep_name(command *self, content *what, const wick_archive *replaced) {
    if (!what->tensor || !replaced || wick_archive_count(replaced) == 0) return true;
    const char *name = wick_archive_entry(replaced, 0)->name;
    if (!*name) return true;
    *what = (content){.archive = command_archive_of(self, name, what->tensor)};
    return what->archive;
}

static const char *without_slashes(command *self, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    return command_copy(self, path, length);
}

/* The client opens the folder, or if there is none the one that it is to be made in. */
static bool save_folder(command *self, content what, const char *path, wick_save_opts opts) {
    const char *folder = without_slashes(self, path);
    const char *lone = folder ? command_format(self, "%s/model.safetensors", folder) : NULL;
    const char *index = lone ? command_format(self, "%s.index.json", lone) : NULL;
    reply answer = {0};
    bool exists = index && open_output(self, index, &answer);
    if (!exists && answer.error != ENOENT) return false;
    *self->why.text = '\0';
    if (!exists && !open_output(self, folder, &answer)) return false;
    if (answer.fd < 0) return problem_set(&self->why, WORD " is a stream, and no folder", path);
    const char *name = exists ? "./" : command_format(self, "%s/", base_name(folder));
    opts.directory = WICK_INT(answer.fd);
    bool may_write =
        name &&
        (!exists || (overwrite_check(self, answer.fd, lone, what.archive, &opts.replaces) &&
                     overwrite_check(self, answer.fd, index, what.archive, &opts.replaces)));
    return finish_file(answer.fd,
                       may_write && command_check(self, save_file(self, what, name, &opts)));
}

static bool save(command *self, content what, const char *path, wick_save_opts opts) {
    opts.size = sizeof opts;
    opts.warn = command_warn;
    opts.context = self;
    opts.umask = WICK_INT(self->call->around.umask);
    bool is_zarr =
        !opts.shard && (what.tensor || what.archive) && strcmp(path, "-") != 0 &&
        (opts.format ? path_matches(opts.format, "zarr") : path_matches(path, "*.zarr*(/)"));
    if (!is_zarr && what.archive && *path && strcmp(path, "-") != 0 &&
        (opts.shard || path[strlen(path) - 1] == '/'))
        return save_folder(self, what, path, opts);
    /* A store is a folder, so the client is asked for a file beside it. */
    if (is_zarr) path = without_slashes(self, path);
    const char *beside = is_zarr && path ? command_format(self, "%s.json", path) : path;
    reply answer = {0};
    if (!beside || !open_output(self, beside, &answer)) return false;
    const char *name = base_name(path);
    if (answer.fd < 0)
        return command_check(self, save_stream(self, what, name, &opts)) &&
               flush_text(self, &self->unsent, STREAM_FILE);
    opts.directory = WICK_INT(answer.fd);
    bool saved = overwrite_check(self, answer.fd, path, what.archive, &opts.replaces) &&
                 keep_name(self, &what, opts.replaces) &&
                 command_check(self, save_file(self, what, name, &opts));
    return finish_file(answer.fd, saved);
}

bool command_save(command *self, wick_tensor *tensor, const char *path, const char *format) {
    return save(self, (content){.tensor = tensor}, path, (wick_save_opts){.format = format});
}

bool command_save_archive(command *self, const wick_archive *archive, const char *path,
                          wick_save_opts opts) {
    return save(self, (content){.archive = archive}, path, opts);
}

static bool prints_values(const command *self) {
    return (self->verb.schema.gives_verdict && !command_string(self, "out")) ||
           command_flag(self, "print") || command_flag(self, "meta") || command_flag(self, "tsv");
}

bool command_makes_handles(const command *self) {
    return self->verb.gives_tensors && !prints_values(self) && !command_string(self, "out") &&
           !command_flag(self, "explain");
}

/* A courtesy: without it the result is still good. */
static void preview(command *self, wick_tensor *tensor) {
    text shown = {0};
    if (text_put_preview(&shown, tensor, WICK_UNSET, WICK_UNSET) && command_flush(self))
        write_stream(self, STREAM_ERR, shown.data, shown.size);
    text_free(&shown);
}

/* All or none: if the command fails, they are taken back. */
static bool give_handles(command *self, wick_tensor *const *results, size_t count) {
    if (!command_check(self, wick_release_inputs())) return false;
    for (size_t i = 0; i < count; i++)
        if (!command_give_handle(self, &tensor_kind, results[i])) return false;
    if (!invocation_on_terminal(self->call, STDOUT_FILENO) ||
        !invocation_on_terminal(self->call, STDERR_FILENO) || self->out.failed)
        return true;
    text lines = self->out;
    self->out = (text){0};
    const char *line = lines.data;
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(line, "\n") + 1;
        text_add(&self->out, line, length);
        line += length;
        if (i < MAX_PREVIEWS) preview(self, results[i]);
    }
    text_free(&lines);
    return true;
}

/* Under their names, or else their numbers. `named` is the list that they are, or NULL. */
static bool save_all(command *self, wick_tensor *const *results, size_t count,
                     const wick_list *named, const char *path) {
    if (self->variable && dims_are_kept_in(path)) {
        const wick_archive *described = dims_describe(self, results, count, named);
        return described && command_save_archive(self, described, path, (wick_save_opts){0});
    }
    bool holds_names =
        path_matches(path, "*.@(npz|safetensors|pt|pth|bin|csv|tsv|nc|zarr|parquet)?(.gz)*(/)");
    if (count == 1 && !(named && *wick_list_name(named, 0) && holds_names))
        return command_save(self, *results, path, NULL);
    if (!holds_names)
        return problem_set(&self->why,
                           "there are %zu results, and --out writes one unless to a format with "
                           "names, such as .npz or .safetensors",
                           count);
    wick_archive *archive = command_own_archive(self, wick_archive_new());
    for (size_t i = 0; archive && i < count; i++) {
        const char *name = named ? wick_list_name(named, (int64_t)i) : "";
        if (!*name) name = command_format(self, "%zu", i);
        if (!name || !command_check(self, wick_archive_add(archive, name, results[i])))
            return false;
    }
    return archive && command_save_archive(self, archive, path, (wick_save_opts){0});
}

static bool give(command *self, wick_tensor *const *results, size_t count, const wick_list *named) {
    if (command_makes_handles(self)) return give_handles(self, results, count);
    const char *file = command_string(self, "out");
    wick_value tensors = WICK_TENSOR_ARRAY(results, (int32_t)count);
    /* A file that has been written cannot be taken back. */
    if (file && ((prints_values(self) && !check_printable(self, tensors)) ||
                 !save_all(self, results, count, named, file)))
        return false;
    if (self->labels.items) return print_labelled(self, results, count);
    return !prints_values(self) || count == 0 || command_print(self, tensors);
}

bool command_give(command *self, wick_tensor *const *results, size_t count) {
    return give(self, results, count, NULL);
}

bool command_give_list(command *self, wick_list *results) {
    if (!wick_own_list(self->temporaries, results)) return command_fail_as_library(self);
    size_t count = (size_t)wick_list_count(results);
    wick_tensor **tensors = command_array(self, count, wick_tensor *);
    if (!tensors) return false;
    for (size_t i = 0; i < count; i++) tensors[i] = wick_list_get(results, (int64_t)i);
    return give(self, tensors, count, results);
}

/* Printing comes first, since the file may be one that the results are made from. */
bool command_give_archive(command *self, const wick_archive *results) {
    const char *file = command_string(self, "out");
    return (!prints_values(self) || print_archive(self, results)) &&
           (!file || command_save_archive(self, results, file, (wick_save_opts){0}));
}

bool command_give_function(command *self) {
    if (command_makes_handles(self))
        return command_give_handle(self, &function_kind, self->function);
    if (command_flag(self, "meta") || command_flag(self, "tsv"))
        return problem_set(&self->why,
                           "--meta and --tsv are for tensors; --print shows a function");
    const char *file = command_string(self, "out");
    if (file && !command_save(self, NULL, file, NULL)) return false;
    return !prints_values(self) ||
           command_check(self,
                         wick_function_save_stream(self->function, NULL, to_stdout, self, NULL));
}
