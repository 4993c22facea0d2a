/* Verbs that read and write files. */
#include <string.h>

#include "command/grammar.h"
#include "command/operands.h"
#include "command/placing.h"
#include "command/reading.h"
#include "verbs/inspect.h"
#include "verbs/renaming.h"

#define FORMAT_PARAM OPTION("format", STRING, "an ending, such as csv or npy.gz, to go by")

static bool run_load(command *self) {
    wick_load_opts opts = command_load_opts(self);
    opts.dtype = command_dtype(self, "dtype");
    opts.copy = command_flag(self, "copy");
    wick_tensor *loaded = NULL;
    if (!command_load_function(self, command_string(self, "file"), &loaded, opts)) return false;
    if (loaded) return command_give_one(self, placing_deliver(self, loaded));
    if (command_string(self, "device"))
        return problem_set(&self->why, "--device is for tensors, and this is a function");
    if (opts.dtype != WICK_NO_DTYPE)
        return problem_set(&self->why, "--dtype is for tensors, and this is a function");
    return command_give_function(self);
}

const verb verb_load = {
    .schema =
        {.name = "load",
         .summary = "Read a tensor or a function from a file.",
         .details =
             "The content tells the format: .npy, .npz, safetensors, PyTorch's, GGUF, ONNX, IDX, "
             "NetCDF, HDF5, Zarr, Parquet, Arrow, PNG, JPEG, JSON or a table, gzipped or not, or "
             ".wick. FILE:NAME is one tensor or "
             "column. A big file is mapped; if it changes later, ops on the tensor "
             "fail. With --cat, several files or a quoted pattern are one tensor, and "
             "nothing is copied.",
         .result_dtype = "the file's",
         .example = "echo '[1,2,3]' | gzip | torch load - --dtype uint8 | torch value",
         .example_output = "[1,2,3]"},
    PARAMS(POSITIONAL("file", STRING, "a path, or - for stdin"),
           OPTION("dtype", DTYPE, "convert to this dtype"),
           OPTION("copy", BOOL, "take a snapshot instead of mapping the file"), READ_PARAMS,
           CAT_PARAM, DEVICE_PARAM),
    .joins_files = true,
    .gives_tensors = true,
    .run = run_load,
};

static bool fail_unnamed(command *self, word_list inputs) {
    if (self->piped.count == inputs.count)
        problem_set(&self->why, "expected 1 piped handle(s), got %zu", inputs.count);
    else
        problem_set(&self->why, "too many arguments");
    return problem_add(&self->why, "; to save several tensors, give each as NAME=T");
}

static bool save_named(command *self, word_list inputs) {
    wick_archive *archive = command_own_archive(self, wick_archive_new());
    if (!archive) return false;
    for (size_t i = 0; i < inputs.count; i++)
        if (!grammar_after_name(inputs.items[i])) return fail_unnamed(self, inputs);
    for (size_t i = 0; i < inputs.count; i++) {
        const char *word = inputs.items[i], *operand = grammar_after_name(word);
        const char *name = command_copy(self, word, strcspn(word, "="));
        wick_tensor *tensor = name ? operand_tensor(self, operand) : NULL;
        if (!tensor || !command_check(self, wick_archive_add(archive, name, tensor))) return false;
    }
    return command_save_archive(self, archive, command_string(self, "file"),
                                (wick_save_opts){.format = command_string(self, "format")});
}

static bool run_save(command *self) {
    const word_list inputs = self->arguments[0].words;
    const char *first = inputs.items[0];
    if (inputs.count > 1 || (grammar_after_name(first) && !command_names_file(self, first)))
        return save_named(self, inputs);
    wick_tensor *tensor = NULL;
    if (handle_kind_of(first) == &function_kind)
        self->function = operand_object(self, &function_kind, first);
    else
        tensor = operand_tensor(self, first);
    return (tensor || self->function) &&
           command_save(self, tensor, command_string(self, "file"), command_string(self, "format"));
}

const verb verb_save = {
    .schema = {.name = "save",
               .summary = "Write tensors or a function to a file.",
               .details =
                   "The name's ending tells the format; without one it is .npy. Several "
                   "tensors, each as NAME=T, go to .safetensors, .npz, .pt or .csv; NAME=- takes "
                   "a line of stdin. The file is replaced whole or not at all.",
               .example = "torch arange 3 | torch save w=- b=0.5 x.safetensors && "
                          "torch value x.safetensors:w",
               .example_output = "[0.0,1.0,2.0]"},
    PARAMS(OPERAND("input", TENSORS, "what to write: T, or NAME=T for each", .min_count = 1),
           POSITIONAL("file", STRING, "a path, or - for stdout"), FORMAT_PARAM),
    .names_operands = true,
    .resolves_operands = true,
    .run = run_save,
};

static bool writes_table(const command *self) {
    const char *format = command_string(self, "format");
    return path_matches(format ? format : command_string(self, "out"), "?(*.)[ct]sv?(.gz)");
}

static bool set_metadata(command *self, wick_archive *archive) {
    word_list pairs = command_words(self, "metadata");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *value = grammar_after_name(pairs.items[i]);
        if (!value)
            return problem_set(&self->why, "--metadata must be KEY=VALUE, got '" WORD "'",
                               pairs.items[i]);
        const char *key = command_copy(self, pairs.items[i], (size_t)(value - 1 - pairs.items[i]));
        if (!key || !command_check(self, wick_archive_set_metadata(archive, key, value)))
            return false;
    }
    return true;
}

/* An adapter must fit the whole of its base, so --match waits for it. */
static wick_archive *open_to_convert(command *self, bool with_text) {
    const char *lora = command_string(self, "lora");
    wick_load_opts reading = command_load_opts(self);
    wick_load_opts choosing = {sizeof choosing, .match = reading.match};
    reading.strict = true;
    reading.with_text = with_text;
    if (lora) reading.match = NULL;
    wick_archive *archive = command_open_archive(self, command_string(self, "in"), reading);
    if (!archive || !lora) return archive;
    archive = command_load_lora(self, archive, lora);
    return archive && command_check(self, wick_archive_choose(archive, &choosing)) ? archive : NULL;
}

static bool run_convert(command *self) {
    const char *choice = command_word(self, "rows");
    wick_save_opts opts = {.format = command_string(self, "format"),
                           .shard = command_string(self, "shard")};
    if (!inspect_stored_type(self, &opts.stored_as)) return false;
    if (choice && !(opts.rows = placing_fetch(self, operand_index(self, choice)))) return false;
    wick_archive *archive =
        renaming_apply(self, open_to_convert(self, choice && writes_table(self)), true);
    return archive && set_metadata(self, archive) &&
           command_save_archive(self, archive, command_string(self, "out"), opts);
}

const verb verb_convert = {
    .schema = {.name = "convert",
               .summary =
                   "Copy a file's tensors to another format, dtype or names, or merge an adapter.",
               .details = "It holds one piece of one tensor at a time. Integer and bool tensors "
                          "keep their dtype, and a cast that would make infinities is an error. "
                          "With --rows, a table that is written as a table keeps its text.",
               .example = "torch save w='[0.5,1]' a.safetensors && "
                          "torch convert a.safetensors b.safetensors --dtype bfloat16 && "
                          "torch dtype b.safetensors:w",
               .example_output = "bfloat16"},
    PARAMS(
        POSITIONAL("in", STRING, "a file, a model's folder, or - for stdin"),
        POSITIONAL("out", STRING, "a path, FOLDER/ for a model's folder, or - for stdout"),
        OPTION("dtype", STRING,
               "cast floating tensors to this: a dtype, float8_e4m3fn, float8_e5m2 or Q8_0"),
        OPTION("match", STRING, "only the tensors whose names match"), RENAME_PARAM,
        OPTION("metadata", STRING, "set this; may be repeated, as --rename may"),
        OPTION("shard", STRING, "write a folder of safetensors of at most this size, such as 2G"),
        OPTION("lora", STRING, "merge the PEFT adapter in this folder"),
        OPTION("rows", INDEX, "only these rows: a mask or an index, or - for one that is piped"),
        FORMAT_PARAM, READ_PARAMS, CAT_PARAM),
    .resolves_operands = true,
    .run = run_convert,
};
