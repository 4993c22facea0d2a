/* Verbs that bring values in and take them out. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wick/random.h>
#include <wick/runtime.h>

#include "command/placing.h"
#include "command/values.h"
#include "verbs/verbs.h"

static bool run_tensor(command *self) {
    const char *json = self->words.count > 0 ? self->words.items[0] : "-";
    size_t size = strlen(json);
    if (self->words.count == 0 && invocation_on_terminal(self->call, STDIN_FILENO))
        return problem_set(&self->why, "missing tensor data: pass it as an argument or pipe it in");
    if (strcmp(json, "-") == 0 && !command_read_stdin(self, wick_memory_budget(), &json, &size))
        return false;
    wick_tensor *made = command_read_json(self, json, size,
                                          (wick_load_opts){.dtype = command_dtype(self, "dtype")});
    bool tracked = command_flag(self, "requires_grad");
    if (made && tracked && !command_dtype(self, "dtype") && wick_dtype_of(made) == WICK_INT64)
        made = command_read_json(self, json, size, (wick_load_opts){.default_dtype = WICK_FLOAT64});
    made = placing_deliver(self, made);
    if (!made) return false;
    return (!tracked || command_check(self, wick_set_requires_grad(made, true))) &&
           command_give_one(self, made);
}

const verb verb_tensor = {
    .schema =
        {.name = "tensor",
         .summary = "Make a tensor from JSON.",
         .details = "Reads the argument, or else all of stdin: a number, nested lists, or "
                    "what `value --meta` prints.",
         .result_dtype =
             "float32 if that keeps the numbers' digits, else int64 or float64; bool from booleans",
         .example = "torch tensor '[[1,2],[3,4]]' --dtype int64 | torch value",
         .example_output = "[[1,2],[3,4]]"},
    .words = "[JSON]",
    .max_words = 1,
    PARAMS(OPTION("dtype", DTYPE, "the dtype to make"),
           OPTION("requires_grad", BOOL, "mark it as needing a gradient"), DEVICE_PARAM),
    .gives_tensors = true,
    .run = run_tensor,
};

static bool run_value(command *self) { return command_print(self, command_value(self, "tensors")); }

const verb verb_value = {
    .schema = {.name = "value",
               .summary = "Print tensors, a line of JSON for each.",
               .details = "A float has the fewest digits that read back as the same value in its "
                          "dtype. The rest are \"NaN\", \"Infinity\" and \"-Infinity\".",
               .example = "torch div '[1,0]' '[3,0]' | torch value --meta",
               .example_output =
                   "{\"dtype\":\"float32\",\"shape\":[2],\"data\":[0.33333334,\"NaN\"]}"},
    PARAMS(OPERAND("tensors", TENSORS, "what to print", .min_count = 1),
           OPTION("meta", BOOL, "add dtype and shape, so that `tensor` reads it back exactly"),
           OPTION("tsv", BOOL, "print tab-separated rows, tensors side by side")),
    .prints_json = true,
    .run = run_value,
};

/* As in PyTorch, a seed is an int64 or a uint64. */
static bool run_manual_seed(command *self) {
    const char *word = command_string(self, "seed");
    char *end;
    errno = 0;
    uint64_t seed = strtoull(word, &end, 10);
    bool is_unsigned = isdigit((unsigned char)*word) && !*end && errno == 0;
    int64_t negative;
    if (!is_unsigned && !value_as_integer(word, &negative))
        return problem_set(&self->why, "SEED must be a 64-bit integer, got '" WORD "'", word);
    wick_manual_seed(seed);
    return true;
}

const verb verb_manual_seed = {
    .schema = {.name = "manual_seed",
               .summary = "Seed the generator that random ops draw from.",
               .details = "The generator lives in the daemon, and gives PyTorch's CPU sequence.",
               .example = "torch manual_seed 0 && torch rand 2 --print",
               .example_output = "[0.4962566,0.7682218]"},
    PARAMS(POSITIONAL("seed", STRING, "a 64-bit integer")),
    .need = NEEDS_DAEMON,
    .run = run_manual_seed,
};
