/* Loading keys and weights beside an op's input, and labelling its results. */
#include "command/columns.h"

#include <string.h>
#include <wick/ops.h>

#include "command/dims.h"
#include "command/operands.h"
#include "command/reading.h"
#include "command/values.h"

argument *columns_given(command *self, const char *name) {
    argument *found = command_argument(self, name);
    return found && found->words.count > 0 ? found : NULL;
}

static const char *input_of(const command *self) { return self->arguments->words.items[0]; }

bool columns_set_tensor(argument *given, wick_tensor *tensor) {
    given->value = WICK_TENSOR(tensor);
    given->is_resolved = true;
    return tensor;
}

bool columns_take_keys(command *self, argument *by, const wick_archive *archive) {
    const wick_keys *keys = wick_archive_keys(archive, 0);
    if (!keys) return false;
    if (wick_archive_keys(archive, 1))
        return problem_set(&self->why, "--by takes one column here; torch stats takes several");
    if (command_flag(self, "tsv") && !command_flag(self, "transform"))
        self->labels = (labels){keys->labels, keys->count, keys->are_numbers};
    return columns_set_tensor(by, keys->tensor);
}

/* Keys lie along the first dim of their files, however the input's are joined. */
static bool load_from(command *self, argument *given, const char *path, const char *const *more) {
    bool is_keys = strcmp(given->param->name, "by") == 0;
    wick_load_opts opts = {.keys = is_keys ? "" : NULL, .more_paths = more};
    if (more || command_is_pattern(self, path))
        opts.cat = is_keys ? WICK_INT(0) : command_cat(self);
    if (is_keys && command_flag(self, "tsv"))
        return columns_take_keys(self, given, command_load_archive(self, path, opts));
    return columns_set_tensor(given, command_load(self, path, opts));
}

/* FILE:NAME, from a word that is FILE with or without a name. */
static const char *with_name(command *self, const char *word, const char *name) {
    return command_format(self, "%.*s:%s", (int)command_file_length(self, word), word, name);
}

const char *const *columns_beside_input(command *self, const argument *given, const char *name) {
    if (command_is_stream(input_of(self))) {
        problem_set(&self->why, "--%s cannot read " WORD " again; save it to a file",
                    given->param->name, input_of(self));
        return NULL;
    }
    const char *const *rest = self->shards.more_paths;
    size_t count = 0;
    while (rest && rest[count]) count++;
    const char **paths = command_array(self, count + 2, const char *);
    for (size_t i = 0; paths && i <= count; i++)
        if (!(paths[i] = with_name(self, i ? rest[i - 1] : input_of(self), name))) return NULL;
    return paths;
}

static bool load_beside_input(command *self, argument *given, const char *name) {
    const char *const *paths = columns_beside_input(self, given, name);
    return paths && load_from(self, given, *paths, paths[1] ? paths + 1 : NULL);
}

static bool is_one_file(command *self) {
    return !self->shards.more_paths && !command_is_pattern(self, input_of(self));
}

static const wick_archive *open_input(command *self, wick_load_opts opts) {
    const wick_archive *archive = command_load_archive(self, input_of(self), opts);
    if (archive &&
        columns_set_tensor(self->arguments, command_own(self, wick_archive_whole(archive))))
        return archive;
    command_hint_at_load(self, input_of(self));
    return NULL;
}

/* A word is tried as a file, unless it looks like nothing but a name. */
static bool resolve_beside(command *self, argument *given, bool is_keys) {
    const char *word = given->words.items[0];
    bool has_file = operand_is_path(input_of(self));
    wick_value number;
    if (!operand_is_path(word) && !(is_keys && has_file && value_as_number(word, &number)))
        return true;
    bool may_be_file = !has_file || !strchr(input_of(self), ':') || strpbrk(word, "./:*");
    size_t opened = self->inputs.size;
    if (may_be_file && load_from(self, given, word, NULL)) return true;
    if (may_be_file && (!has_file || self->inputs.size > opened || command_is_stream(word))) {
        command_hint_at_load(self, word);
        return false;
    }
    problem as_file = self->why;
    *self->why.text = '\0';
    if (is_keys && is_one_file(self)
            ? columns_take_keys(self, given, open_input(self, (wick_load_opts){.keys = word}))
            : load_beside_input(self, given, word))
        return true;
    if (may_be_file && strstr(self->why.text, "it has no names")) self->why = as_file;
    return false;
}

static bool label_variables(command *self) {
    wick_load_opts opts = {0};
    if (!is_one_file(self)) {
        opts.cat = command_cat(self);
        opts.more_paths = self->shards.more_paths;
        self->shards.more_paths = NULL;
    }
    const wick_archive *table = open_input(self, opts);
    if (!wick_archive_is_table(table)) return table;
    int64_t count = wick_archive_count(table);
    const char **names = command_array(self, (size_t)count, const char *);
    for (int64_t i = 0; names && i < count; i++) names[i] = wick_archive_entry(table, i)->label;
    self->labels = (labels){names, count, .head_columns = true};
    return names;
}

bool columns_resolve(command *self) {
    if (!self->verb.op || self->own_count == 0 || self->arguments->words.count == 0) return true;
    if (!dims_resolve(self)) return false;
    argument *by = columns_given(self, "by"), *weights = columns_given(self, "weights");
    if (columns_given(self, "columns") && command_flag(self, "columns") &&
        command_flag(self, "tsv") && operand_is_path(input_of(self)) && !self->variable)
        return label_variables(self);
    return (!weights || weights->is_resolved || resolve_beside(self, weights, false)) &&
           (!by || by->is_resolved || resolve_beside(self, by, true));
}

/* The groups stand where the first reduced dim stood, after any dim that the op puts in front. */
static int dim_of_groups(command *self, const wick_tensor *result) {
    int ndim = 1, first = WICK_MAX_DIMS;
    for (const argument *each = self->arguments; each->param->role == WICK_OPERAND; each++) {
        bool is_data =
            each->param->type == WICK_PARAM_TENSOR && each->value.kind == WICK_VALUE_TENSOR;
        if (is_data && wick_ndim(each->value.as.tensor) > ndim)
            ndim = wick_ndim(each->value.as.tensor);
    }
    wick_value dims = command_value(self, "dim");
    const int64_t one = dims.as.integer;
    if (dims.kind == WICK_VALUE_INT) dims = WICK_INT_ARRAY(&one, 1);
    for (int i = 0; i < dims.count; i++) {
        int dim = (int)(dims.as.integers[i] + ndim) % ndim;
        if (dim < first) first = dim;
    }
    int kept = command_flag(self, "keepdim")
                   ? ndim
                   : ndim + 1 - wick_ndim(command_value(self, "by").as.tensor);
    return (dims.count ? first : 0) + wick_ndim(result) - kept;
}

bool columns_face_labels(command *self, wick_tensor *const *results, size_t count,
                         wick_tensor **turned) {
    for (size_t i = 0; i < count; i++) {
        bool turns = !self->labels.head_columns && wick_ndim(results[i]) == 2 &&
                     dim_of_groups(self, results[i]) == 1;
        turned[i] = turns ? command_own(self, wick_t(results[i], NULL)) : results[i];
        if (!turned[i]) return false;
    }
    return true;
}
