/* Every sample in the folder, by each way that there is to read it. */
#include "io/format.h"
#include "suites.h"
#include "sweep.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE_BYTES = 32 << 10 };

typedef struct sample_file {
    const char *path;
    wick_load_opts opts;
    char *bytes; /* NULL for a folder */
    size_t size;
} sample_file;

static void ignore_warning(void *unused, const char *message) {
    (void)unused;
    (void)message;
}

/* A reader that has failed is not used again, so all its calls are one step. */
static bool read_in_pieces(const wick_archive *archive, int64_t index, wick_tensor **pieces) {
    wick_reader *reader = wick_reader_new(archive, index);
    bool ok = (pieces[0] = keep(wick_reader_next(reader, 2))) &&
              (pieces[1] = keep(wick_reader_next(reader, INT64_MAX)));
    wick_reader_free(reader);
    return ok;
}

static void read_archive(const void *subject) {
    const sample_file *file = subject;
    wick_archive *archive;
    STEP(archive = wick_archive_open(file->path, &file->opts));
    for (int64_t i = 0; i < wick_archive_count(archive); i++) {
        wick_tensor *tensor;
        STEP_TENSOR(tensor, wick_archive_load(archive, i));
        observe_text(wick_archive_entry(archive, i)->name);
        observe(tensor);
        wick_tensor *pieces[2] = {0};
        STEP(read_in_pieces(archive, i, pieces));
        observe(pieces[0]);
        observe(pieces[1]);
    }
    wick_archive_free(archive);
}

static void convert(const void *subject) {
    const sample_file *file = subject;
    wick_archive *archive = wick_archive_open(file->path, &file->opts);
    output *bytes;
    STEP_OK(wick_archive_save_stream(archive, "x.safetensors", write_output, bytes = fresh_output(),
                                     NULL));
    observe_bytes(bytes->bytes, bytes->count);
    wick_archive_free(archive);
}

static void read_keys(const void *subject) {
    const sample_file *file = subject;
    wick_archive *archive;
    STEP(archive = wick_archive_open(file->path, &file->opts));
    const wick_keys *keys;
    for (int64_t i = 0; (keys = wick_archive_keys(archive, i)); i++) {
        observe(keys->tensor);
        for (int64_t group = 0; group < keys->count; group++) observe_text(keys->texts[group]);
    }
    wick_archive_free(archive);
}

static void keep_rows(const void *subject) {
    const sample_file *file = subject;
    wick_archive *archive;
    STEP(archive = wick_archive_open(file->path, &file->opts));
    wick_tensor *mask;
    STEP_TENSOR(mask, wick_from_data((bool[]){true, false, true}, WICK_BOOL8, WICK_INT(3)));
    output *bytes;
    STEP_OK(wick_archive_save_stream(archive, "x.csv", write_output, bytes = fresh_output(),
                                     WICK_OPTS(wick_save_opts, .rows = mask)));
    observe_bytes(bytes->bytes, bytes->count);
    wick_archive_free(archive);
}

static void read_path(const void *subject) {
    const sample_file *file = subject;
    wick_tensor *tensor;
    STEP_TENSOR(tensor, wick_load(file->path, &file->opts));
    observe(tensor);
}

static void read_descriptor(const void *subject) {
    const sample_file *file = subject;
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    wick_tensor *tensor;
    STEP_TENSOR(tensor, (lseek(fd, 0, SEEK_SET), wick_load_fd(fd, file->path, &file->opts)));
    close(fd);
    observe(tensor);
}

static void read_bytes(const void *subject) {
    const sample_file *file = subject;
    wick_tensor *tensor;
    STEP_TENSOR(tensor, wick_load_bytes(file->bytes, file->size, file->path, &file->opts));
    observe(tensor);
}

/* Joined to itself, reduced by month, and written with its coordinates. */
static void use_dataset(const void *subject) {
    const sample_file *file = subject;
    wick_load_opts opts = {sizeof opts, .name = "x", .cat = WICK_INT(0),
                           .more_paths = (const char *[]){file->path, NULL}, .keys = "t.month"};
    wick_archive *archive, *results = wick_archive_new();
    wick_tensor *whole, *means;
    STEP(archive = wick_archive_open(file->path, &opts));
    STEP_TENSOR(whole, wick_archive_whole(archive));
    STEP_TENSOR(
        means,
        wick_mean(whole, WICK_OPTS(wick_mean_opts,
                                   .by = WICK_TENSOR(wick_archive_keys(archive, 0)->tensor))));
    observe(means);
    STEP((wick_archive_free(results), results = wick_archive_new()) &&
         wick_archive_add_with_dims(results, "x", means, (const char *[]){"month", "k"}, archive) ==
             WICK_OK);
    output *bytes;
    STEP_OK(wick_archive_save_stream(results, "x.nc", write_output, bytes = fresh_output(), NULL));
    observe_bytes(bytes->bytes, bytes->count);
    wick_archive_free(results);
    wick_archive_free(archive);
}

static void observe_function(wick_function *function) {
    output *text = fresh_output();
    MUST(wick_function_save_stream(function, NULL, write_output, text, NULL) == WICK_OK);
    observe_bytes(text->bytes, text->count);
    wick_function_release(function);
}

static void read_function(const void *subject) {
    const sample_file *file = subject;
    wick_function *function;
    STEP(function = wick_function_load(file->path));
    observe_function(function);
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    STEP(function = (lseek(fd, 0, SEEK_SET), wick_function_load_fd(fd, file->path)));
    close(fd);
    observe_function(function);
}

static void sweep_reading(const char *way, void (*run)(const void *), sample_file file) {
    char name[300];
    (void)snprintf(name, sizeof name, "%s (%s)", file.path, way);
    sweep(&(scenario){name, run, &file}, FAULT_MEMORY);
}

/* Where the file has several tensors, these take its last. */
static void sweep_one_tensor(sample_file file, bool is_index) {
    wick_archive *archive = wick_archive_open(file.path, &file.opts);
    int64_t count = wick_archive_count(archive);
    MUST(count > 0);
    if (count > 1 && !wick_archive_is_table(archive))
        file.opts.name = wick_archive_entry(archive, count - 1)->name;
    sweep_reading("path", read_path, file);
    if (file.bytes && file.size < LARGE_BYTES && !is_index) {
        sweep_reading("descriptor", read_descriptor, file);
        sweep_reading("bytes", read_bytes, file);
        file.opts.dtype = WICK_FLOAT64;
        sweep_reading("converted", read_path, file);
    }
    file.opts.meta = true;
    sweep_reading("meta", read_path, file);
    wick_archive_free(archive);
}

/* For a sample of three rows with the columns k, t and x. */
static void sweep_keys(sample_file file, bool is_table) {
    file.opts.with_text = true;
    sweep_reading("rows", keep_rows, file);
    file.opts.with_text = false;
    file.opts.keys = "k,t,t.year,x";
    sweep_reading("keys", read_keys, file);
    file.opts.name = "t";
    sweep_reading("times", read_path, file);
    file.opts.cat = WICK_INT(0);
    file.opts.more_paths = (const char *[]){file.path, NULL};
    file.opts.name = NULL;
    if (is_table) sweep_reading("joined keys", read_keys, file);
    file.opts.keys = "";
    file.opts.name = "k";
    sweep_reading("only keys", read_keys, file);
}

/* Gives the format that the bytes have as they lie, if any. */
static const wk_format *sweep_sample(const char *path) {
    sample_file file = {path, {sizeof file.opts, .warn = ignore_warning}};
    if (strstr(path, ".raw")) file.opts.raw = WICK_INT16;
    if (strstr(path, "latin1")) file.opts.encoding = "latin1";
    if (strstr(path, "chosen")) file.opts.columns = "c,a";
    if (strstr(path, "matched")) file.opts.match = "!(b*)";
    struct stat status;
    MUST(stat(path, &status) == 0);
    if (S_ISREG(status.st_mode)) {
        FILE *stream = fopen(path, "rbe");
        MUST(stream && (file.bytes = malloc(file.size = (size_t)status.st_size)));
        MUST(fread(file.bytes, file.size, 1, stream) == 1 && fclose(stream) == 0);
    }
    const wk_format *format = wk_format_to_read(&(wk_source){file.bytes, file.size}, path);
    if (format == &wk_npz_format && strstr(path, ".pt"))
        format = &wk_pytorch_format; /* passed on */
    if (strstr(path, ".zarr")) format = &wk_zarr_format;
    if (strstr(path, "new.nc")) sweep_reading("dataset", use_dataset, file);
    if (strstr(path, ".wick")) {
        sweep_reading("function", read_function, file);
    } else {
        if (file.size < LARGE_BYTES) sweep_reading("archive", read_archive, file);
        if (file.size < LARGE_BYTES) sweep_reading("convert", convert, file);
        sweep_one_tensor(file, format == &wk_shards_format);
    }
    if (strstr(path, "keyed")) sweep_keys(file, !strstr(path, ".npz"));
    free(file.bytes);
    return format;
}

static void use_shards(const void *subject) {
    wick_tensor *joined, *result;
    STEP_TENSOR(joined, wick_load("parts/*.npy", subject));
    STEP_TENSOR(result, wick_var(joined, WICK_OPTS(wick_var_opts, .dim = WICK_INT(0))));
    observe(result);
    STEP_TENSOR(result, wick_amax(joined, WICK_OPTS(wick_amax_opts, .dim = WICK_INT(1))));
    observe(result);
    wick_list *shards;
    STEP_LIST(shards, wick_shards(joined));
    observe_list(shards);
    start_fusing();
    wick_tensor *doubled;
    STEP_TENSOR(doubled, wick_add(joined, joined, NULL));
    STEP_TENSOR(result, wick_sum(doubled, NULL));
    observe(result);
    STEP_TENSOR(result, wick_flip(joined, WICK_INT(0), NULL));
    observe(result);
}

/* Reductions that share passes, ops that go by blocks, and ops that fold them. */
static void run_passes(const void *subject) {
    wick_tensor *joined = keep(wick_load("parts/*.npy", subject)), *mean, *std, *result;
    wick_list *results;
    start_fusing();
    STEP_TENSOR(mean, wick_mean(joined, WICK_OPTS(wick_mean_opts, .dim = WICK_INT(0))));
    STEP_TENSOR(std, wick_std(joined, NULL));
    wick_tensor *centred, *shares, *turned, *counts;
    STEP_TENSOR(centred, wick_sub(joined, mean, NULL));
    STEP_TENSOR(shares, wick_softmax(centred, NULL));
    STEP_TENSOR(result, wick_div(shares, std, NULL));
    STEP_OK(wick_explain(result, write_output, fresh_output()));
    STEP_LIST(results,
              wick_topk(result, WICK_INT(2), WICK_OPTS(wick_topk_opts, .dim = WICK_INT(0))));
    observe_list(results);
    STEP_TENSOR(counts, wick_histc(result, NULL));
    observe(counts);
    STEP_TENSOR(turned, wick_t(joined, NULL));
    STEP_TENSOR(result, wick_cov(turned, NULL));
    observe(result);

    wick_tensor *lines;
    STEP_TENSOR(lines, wick_ones(WICK_INTS(40, 64), NULL));
    STEP_TENSOR(mean, wick_mean(lines, WICK_OPTS(wick_mean_opts, .dim = WICK_INT(1),
                                                 .keepdim = WICK_BOOL(true))));
    STEP_TENSOR(result, wick_sub(lines, mean, NULL));
    observe(result);
}

/* A function on shards. */
static void call_on_shards(const void *subject) {
    wick_tensor *joined = keep(wick_load("parts/*.npy", subject));
    wick_sym_context *symbols = wick_sym_context_new();
    wick_tensor *input = keep(wick_meta(wick_sym_parse(symbols, "[B,3]"), WICK_FLOAT32, NULL));
    wick_sym_context_free(symbols);
    wick_tensor *total = keep(
        wick_sum(keep(wick_cumsum(input, WICK_OPTS(wick_cumsum_opts, .dim = WICK_INT(1)))), NULL));
    wick_function *function = wick_capture(WICK_TENSOR(total), WICK_TENSOR(input));
    wick_list *results;
    STEP_LIST(results, wick_function_call(function, WICK_TENSOR(joined)));
    observe_list(results);
    wick_function_release(function);
}

/* The array is past a quarter of the budget, so each pass inflates it. */
static void use_stream(const void *path) {
    wick_tensor *streamed, *total;
    wick_set_memory_budget(300 << 10);
    STEP_TENSOR(streamed, wick_load(path, NULL));
    wick_set_memory_budget(0);
    STEP_TENSOR(total,
                wick_sum(keep(wick_narrow(streamed, 0, WICK_INT(9), WICK_INT(99), NULL)), NULL));
    observe(total);
    output *bytes;
    STEP_OK(wick_save_stream(streamed, "x.npy", write_output, bytes = fresh_output(), NULL));
    observe_bytes(bytes->bytes, bytes->count);
}

static int is_sample(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "parts") != 0;
}

void sweep_readers(void) {
    struct dirent **samples;
    int count = scandir(".", &samples, is_sample, alphasort);
    MUST(count > 0);
    uint64_t covered = 0;
    for (int i = 0; i < count; i++) {
        (void)snprintf(so_far->trial, sizeof so_far->trial, "%s", samples[i]->d_name);
        const wk_format *format = sweep_sample(samples[i]->d_name);
        for (size_t at = 0; wk_format_at(at); at++)
            covered |= (uint64_t)(wk_format_at(at) == format) << at;
        free(samples[i]);
    }
    free((void *)samples);
    for (size_t at = 0; wk_format_at(at); at++) {
        if (!(covered >> at & 1)) complain("format %zu of the table has no sample", at);
    }
    sweep(&(scenario){"a stream", use_stream, "long.npy.gz"}, FAULT_MEMORY);
    for (int copy = 0; copy < 2; copy++) {
        const wick_load_opts *opts = WICK_OPTS(wick_load_opts, .cat = WICK_INT(0), .copy = copy);
        sweep(&(scenario){"shards", use_shards, opts}, FAULT_MEMORY);
        sweep(&(scenario){"passes", run_passes, opts}, FAULT_MEMORY);
        sweep(&(scenario){"a function of shards", call_on_shards, opts}, FAULT_MEMORY);
    }
}
