/* Every format that is written, plain and gzipped, over an old file: with no memory, a full disk, a
 * broken one, a callback that refuses, and a kill. */
#include "io/file/descriptor.h"
#include "io/format.h"
#include "suites.h"
#include "sweep.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char old_content[] = "the old file";

typedef struct saving {
    const char *path;
    wick_status (*to_file)(const struct saving *job);
    wick_status (*to_stream)(const struct saving *job, output *bytes); /* may be NULL */
    wick_archive *archive;
    wick_function *function;
    const wick_save_opts *opts;
} saving;

static wick_status save_archive(const saving *job) {
    return wick_archive_save(job->archive, job->path, job->opts);
}

static wick_status stream_archive(const saving *job, output *bytes) {
    return wick_archive_save_stream(job->archive, job->path, write_output, bytes, job->opts);
}

static wick_status save_function(const saving *job) {
    return wick_function_save(job->function, job->path, NULL);
}

static wick_status stream_function(const saving *job, output *bytes) {
    return wick_function_save_stream(job->function, job->path, write_output, bytes, NULL);
}

static wick_status save_bytes(const saving *job) {
    return wick_save_bytes("new", 3, job->path, NULL);
}

static void put_old_file(const char *path) {
    (void)unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    MUST(write(fd, old_content, sizeof old_content) == sizeof old_content && close(fd) == 0);
}

static const output *content_of(const char *path) {
    output *content = fresh_output();
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) complain("the file is gone");
    content->count = (size_t)read(fd, content->bytes, OUTPUT_BYTES);
    close(fd);
    return content;
}

static bool holds(const char *path, const char *bytes, size_t count) {
    const output *content = content_of(path);
    return content->count == count && memcmp(content->bytes, bytes, count) == 0;
}

/* Gives how many other files there were. */
static int remove_all_but(const char *path) {
    DIR *folder = opendir(".");
    MUST(folder);
    int count = 0;
    for (const struct dirent *file; (file = readdir(folder));)
        count += strcmp(file->d_name, path) != 0 && unlink(file->d_name) == 0;
    closedir(folder);
    return count;
}

static void check_old_file(const void *subject) {
    const saving *job = subject;
    if (!holds(job->path, old_content, sizeof old_content)) complain("the old file has changed");
}

static void save_over_old_file(const void *subject) {
    const saving *job = subject;
    put_old_file(job->path);
    STEP_OK(job->to_file(job));
    const output *content = content_of(job->path);
    observe_bytes(content->bytes, content->count);
    if (remove_all_but(job->path) > 0) complain("a temporary file is left");
}

static void save_to_stream(const void *subject) {
    const saving *job = subject;
    output *bytes;
    STEP_OK(job->to_stream(job, bytes = fresh_output()));
    observe_bytes(bytes->bytes, bytes->count);
}

/* False if the save has fewer calls than that. */
static bool kill_save(const saving *job, int64_t at) {
    (void)snprintf(so_far->trial, sizeof so_far->trial, "%s, killed at call %d", job->path,
                   (int)at);
    put_old_file(job->path);
    pid_t child = fork();
    if (child == 0) {
        fault.kind = FAULT_KILL;
        fault.at = at;
        fault.calls = 0;
        fault.armed = true;
        _exit(job->to_file(job));
    }
    int status;
    MUST(child > 0 && waitpid(child, &status, 0) == child);
    if (status != 0 && status != SIGKILL) complain("it ends with status %#x", status);
    return status != 0;
}

static void sweep_kills(const saving *job) {
    kill_save(job, 0);
    const output *saved = content_of(job->path);
    size_t size = saved->count;
    char *whole = malloc(size);
    MUST(whole);
    memcpy(whole, saved->bytes, size);
    int old = 0, new = 0, litter = 0;
    for (int64_t at = 1; kill_save(job, at); at++, so_far->faults++) {
        if (new == 0 && holds(job->path, old_content, sizeof old_content))
            old++;
        else if (holds(job->path, whole, size))
            new ++;
        else
            complain("the file is neither the old one nor the new one");
        litter += remove_all_but(job->path);
    }
    if (old == 0 || new == 0) complain("no kill came before the rename, or none after");
    /* An unnamed file has a name only between its link and its rename. */
    if (!fault.no_unnamed_files && litter > 1) complain("%d kills left a temporary file", litter);
    free(whole);
}

static void sweep_saving(const saving *job) {
    scenario to_file = {job->path, save_over_old_file, job, job->path, check_old_file};
    for (fault_kind kind = FAULT_MEMORY; kind <= FAULT_SHORT; kind++) sweep(&to_file, kind);
    /* A process for each kill is dear, and gzip is the same around any format. */
    if (!strstr(job->path, ".gz") || strstr(job->path, ".npy")) sweep_kills(job);
    if (job->to_stream)
        sweep(&(scenario){job->path, save_to_stream, job, job->path}, FAULT_REFUSED);
    MUST(unlink(job->path) == 0);
}

/* The first tensor is strided, and as text it takes more than one write. */
static wick_archive *new_archive(int count) {
    static const char *const names[] = {"a name that is long enough to make buffers grow", "b"};
    wick_archive *archive = wick_archive_new();
    for (int i = 0; i < count; i++) {
        wick_tensor *values = sample(i ? WICK_INT16 : WICK_FLOAT64, WICK_INTS(i ? 2 : 60, 60), 9);
        wick_tensor *view = wick_t(values, NULL);
        MUST(wick_archive_add(archive, names[i], view) == WICK_OK);
        wick_release(view);
        wick_release(values);
    }
    return archive;
}

static void sweep_format(const wk_format *format, const char *wrapping,
                         const wick_save_opts *opts) {
    char path[64];
    (void)snprintf(path, sizeof path, "x.%.*s%s", (int)strcspn(format->endings, " "),
                   format->endings, wrapping);
    saving job = {path, save_archive, stream_archive, new_archive(format->write_named ? 2 : 1),
                  .opts = opts};
    sweep_saving(&job);
    wick_archive_free(job.archive);
}

static wick_function *new_function(void) {
    wick_tensor *input = wick_meta(WICK_INTS(3), WICK_FLOAT32, NULL);
    wick_tensor *constant = sample(WICK_FLOAT32, WICK_INTS(3), 1);
    wick_tensor *sum = wick_add(input, constant, NULL);
    wick_function *function = wick_capture(WICK_TENSOR(sum), WICK_TENSOR(input));
    wick_release(sum);
    wick_release(constant);
    wick_release(input);
    MUST(function);
    return function;
}

/* Enough entries for a header to outgrow its first buffer. */
static void sweep_many_entries(const char *name) {
    wick_tensor *one = sample(WICK_UINT8, WICK_INTS(1), 9);
    saving job = {name, .to_stream = stream_archive, wick_archive_new()};
    for (int i = 0; i < 40; i++) {
        char entry[256];
        (void)snprintf(entry, sizeof entry, "%250d", i);
        MUST(wick_archive_add(job.archive, entry, one) == WICK_OK);
    }
    sweep(&(scenario){name, save_to_stream, &job, name}, FAULT_MEMORY);
    wick_archive_free(job.archive);
    wick_release(one);
}

static void save_store(const void *archive) {
    STEP_OK(wick_archive_save(archive, "x.zarr", NULL));
    observe(keep(wick_load("x.zarr:b", NULL)));
}

void sweep_writers(void) {
    const wk_format *format;
    for (size_t i = 0; (format = wk_format_at(i)); i++) {
        if (!format->write && !format->write_named) continue;
        sweep_format(format, "", NULL);
        sweep_format(format, ".gz", WICK_OPTS(wick_save_opts, .dtype = WICK_FLOAT16));
    }
    sweep_many_entries("many.safetensors");
    wick_archive *two = new_archive(2);
    sweep(&(scenario){"x.zarr", save_store, two}, FAULT_MEMORY);
    wick_archive_free(two);
    wk_remove_tree(AT_FDCWD, "x.zarr");
    wick_function *function = new_function();
    for (int named = 0; named < 2; named++) {
        fault.no_unnamed_files = named;
        sweep_saving(&(saving){"x.wick", save_function, stream_function, .function = function});
        sweep_saving(&(saving){"x.bytes", save_bytes});
    }
    sweep_format(&wk_npz_format, "", NULL);
    wick_function_release(function);
}
