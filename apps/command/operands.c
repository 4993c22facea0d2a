/* Turning each operand's word into a tensor, or into the object of a handle. */
#include "command/operands.h"

#include <string.h>
#include <wick/autograd.h>

#include "command/columns.h"
#include "command/each.h"
#include "command/literals.h"
#include "command/placing.h"
#include "command/reading.h"
#include "command/values.h"

/* 0,2 */
static bool is_bare_list(const char *word) {
    return strchr(word, ',') && !word[strspn(word, "0123456789-, ")];
}

static wick_tensor *read_bare_list(command *self, const char *word, wick_load_opts opts) {
    const char *json = command_format(self, "[%s]", word);
    return json ? command_read_json(self, json, strlen(json), opts) : NULL;
}

static void *fail_empty(command *self) {
    return problem_null(&self->why,
                        "an operand is empty; did the command that was to make it fail?");
}

wick_dtype operand_dtype_for(wick_module *module) {
    wick_module_info info = module_info(module);
    if (info.parameters == 0) return WICK_FLOAT32;
    while (info.children > 0) {
        wick_module *parent = module;
        int64_t next = 0;
        do module = wick_module_child(parent, next++);
        while ((info = module_info(module)).parameters == 0);
    }
    if (strcmp(info.kind, "embedding") == 0) return WICK_INT64;
    wick_tensor *weight = wick_module_parameter(module, 0);
    wick_dtype dtype = wick_dtype_of(weight);
    wick_release(weight);
    return dtype;
}

/* A parameter's handle is live: it stands for the value that the last step left. */
static wick_tensor *look_up(command *self, const char *word) {
    wick_tensor *held = command_take_handle(self, &tensor_kind, word);
    wick_tensor *latest = held ? command_own(self, wick_latest(held)) : NULL;
    wick_release(held);
    return latest;
}

static wick_tensor *resolve(command *self, const char *word, const wick_param *param) {
    if (is_handle(word)) return look_up(self, word);
    wick_value number;
    if (value_as_number(word, &number)) return command_own(self, wick_number(number));
    wick_load_opts opts = {0};
    if (param->type == WICK_PARAM_INDEX) opts.default_dtype = WICK_INT64;
    if (param->type == WICK_PARAM_REALS) opts.default_dtype = WICK_FLOAT64;
    if (self->module) opts.default_dtype = operand_dtype_for(self->module);
    if (word_is_json(word)) return command_read_json(self, word, strlen(word), opts);
    if (param->type == WICK_PARAM_INDEX && is_bare_list(word))
        return read_bare_list(self, word, opts);
    if (!*word) return fail_empty(self);
    if (self->shards.more_paths || command_is_pattern(self, word)) {
        opts.cat = command_cat(self);
        opts.more_paths = self->shards.more_paths;
        self->shards.more_paths = NULL;
    }
    wick_tensor *loaded =
        (self->verb.maps_checkpoints && !opts.cat.kind ? each_load : command_load)(self, word,
                                                                                   opts);
    if (!loaded) command_hint_at_load(self, word);
    return loaded;
}

wick_tensor *operand_index(command *self, const char *word) {
    return resolve(self, word, &(wick_param){.type = WICK_PARAM_INDEX});
}

wick_tensor *operand_tensor(command *self, const char *word) {
    return resolve(self, word, &(wick_param){.type = WICK_PARAM_TENSOR});
}

bool operand_is_path(const char *word) {
    wick_value number;
    return *word && !is_handle(word) && !word_is_json(word) && !value_as_number(word, &number);
}

wick_archive *command_open_archive(command *self, const char *word, wick_load_opts opts) {
    if (operand_is_path(word)) return command_load_archive(self, word, opts);
    if (opts.keys)
        return problem_null(&self->why, "--by names a file's columns, and '" WORD "' is no file",
                            word);
    if (opts.cat.kind)
        return problem_null(&self->why, "--cat joins files, and '" WORD "' is not one", word);
    wick_tensor *tensor = placing_fetch(self, operand_tensor(self, word));
    if (tensor && self->verb.judges_numbers && word_is_json(word))
        tensor = literal_to_judge(self, word, tensor);
    return command_archive_of(self, "", tensor);
}

static bool resolve_argument(command *self, argument *given) {
    const word_list words = given->words;
    if (given->param->type != WICK_PARAM_TENSORS) {
        /* An op may tell a number from a tensor, as repeat_interleave does. */
        if (self->verb.op && value_as_number(words.items[0], &given->value)) return true;
        given->value = WICK_TENSOR(resolve(self, words.items[0], given->param));
        return given->value.as.tensor;
    }
    wick_tensor **tensors = command_array(self, words.count, wick_tensor *);
    if (!tensors) return false;
    for (size_t i = 0; i < words.count; i++) {
        tensors[i] = resolve(self, words.items[i], given->param);
        if (!tensors[i]) return false;
    }
    given->value = WICK_TENSOR_ARRAY(tensors, (int32_t)words.count);
    return true;
}

void *operand_object(command *self, const handle_kind *kind, const char *word) {
    if (*word) return command_hold(self, command_take_handle(self, kind, word), kind->release);
    return fail_empty(self);
}

static bool resolve_function(command *self, const char *word) {
    if (self->function) return true; /* torch-mpi reads it first */
    if (*word && !is_handle(word))
        return command_load_function(self, word, NULL, (wick_load_opts){0});
    self->function = operand_object(self, &function_kind, word);
    return self->function;
}

static bool resolve_first(command *self, argument *given) {
    const char *word = given->words.items[0];
    operand_kind wanted = self->verb.first_operand;
    if (wanted == OPERAND_TENSOR) return resolve_argument(self, given);
    if (wanted == OPERAND_FUNCTION) return resolve_function(self, word);
    bool either = wanted == OPERAND_MODULE_OR_OPTIMIZER;
    const handle_kind *named = handle_kind_of(word);
    if (wanted == OPERAND_OPTIMIZER || (either && named == &optimizer_kind))
        self->optimizer = operand_object(self, &optimizer_kind, word);
    else
        self->module = operand_object(self, &module_kind, word);
    if (self->module || self->optimizer) return true;
    if (either && *word && named != &module_kind && named != &optimizer_kind)
        problem_add(&self->why, " or %s://", optimizer_kind.scheme);
    return false;
}

static bool is_mask(const argument *given) {
    return given->param->role == WICK_OPERAND && (strcmp(given->param->name, "mask") == 0 ||
                                                  strcmp(given->param->name, "condition") == 0);
}

static bool holds_bools(const argument *given) {
    return given->value.kind == WICK_VALUE_TENSOR &&
           wick_dtype_of(given->value.as.tensor) == WICK_BOOL8;
}

/* A mask may be of any dtype and a pipe fills the first slot, so in `gt x 0 | masked_select x` the
 * data would select from its own mask. */
static bool check_mask(command *self) {
    const argument *mask = NULL, *bools = NULL;
    for (const argument *given = self->arguments; given < self->arguments + self->own_count;
         given++) {
        if (is_mask(given))
            mask = given;
        else if (holds_bools(given))
            bools = given;
    }
    if (!mask || !bools || mask->value.kind != WICK_VALUE_TENSOR || holds_bools(mask)) return true;
    problem_set(&self->why,
                "%s is bool but %s is %s; they look swapped. Write - where stdin goes, as in: ... "
                "| torch %s",
                bools->param->name, mask->param->name,
                wick_dtype_name(wick_dtype_of(mask->value.as.tensor)), self->verb.schema.name);
    /* The first slot got the pipe, which was meant for the other of the two. */
    const argument *piped = mask == self->arguments ? bools : mask;
    for (size_t i = 0; i < self->own_count && self->arguments[i].param->role == WICK_OPERAND; i++)
        problem_add(&self->why, " %s",
                    &self->arguments[i] == piped ? "-" : self->arguments[i].param->name);
    return false;
}

bool operands_resolve(command *self) {
    if (!columns_resolve(self)) return false;
    for (size_t i = 0; i < self->own_count; i++) {
        argument *given = &self->arguments[i];
        if (given->words.count == 0 || given->is_resolved || !param_takes_tensors(given->param))
            continue;
        if (i == 0 ? !resolve_first(self, given) : !resolve_argument(self, given)) return false;
    }
    return check_mask(self) && literals_widen(self) && placing_arrange(self);
}
