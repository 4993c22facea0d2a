/* Verbs for tensors without data, their sizes, and the functions captured from them. */
#include <string.h>

#include "command/values.h"
#include "verbs/verbs.h"

/* Without brackets it takes digits alone or a comma, since train-images is an expression too. */
static bool is_shape(const char *word) {
    word += strspn(word, " \t\r\n");
    return *word == '[' || !word[strspn(word, "0123456789")] ||
           (strchr(word, ',') && !strpbrk(word, "./"));
}

static bool run_meta(command *self) {
    const char *word = command_string(self, "shape");
    wick_dtype dtype = command_dtype(self, "dtype");
    if (!is_shape(word))
        return command_give_one(
            self, command_load(self, word, (wick_load_opts){.dtype = dtype, .meta = true}));
    wick_value shape = wick_sym_parse(command_symbols(self), word);
    if (dtype == WICK_NO_DTYPE) dtype = WICK_FLOAT32;
    return command_give_one(self, command_own(self, wick_meta(shape, dtype, NULL)));
}

const verb verb_meta = {
    .schema = {.name = "meta",
               .summary = "Make a tensor without data, whose sizes may be symbolic.",
               .details = "A name is an integer of 1 or more, and B=32 gives it a hint. Every op "
                          "takes such a tensor and checks all that needs no values. Of a file, "
                          "only the header is read.",
               .result_dtype = "float32, or the file's",
               .example = "torch meta '[B,T,64]' | torch flatten --end_dim 1 | torch shape",
               .example_output = "[\"B*T\",64]"},
    PARAMS(POSITIONAL("shape", STRING, "sizes such as [B,T,64], or a file to take them from"),
           OPTION("dtype", DTYPE, "the dtype to make")),
    .gives_tensors = true,
    .run = run_meta,
};

static bool run_sym(command *self) {
    binding_list bound;
    if (!values_read_bindings(self, &bound)) return false;
    wick_sym_context *context = command_symbols(self);
    wick_value value = wick_sym_parse(context, command_string(self, "expr"));
    /* It was simplified on the strength of its symbols' ranges. */
    if (value.kind == WICK_VALUE_UNSET ||
        wick_sym_check(context, bound.items, bound.count) != WICK_OK)
        return command_fail_as_library(self);
    value = wick_sym_substitute(context, value, bound.items, bound.count);
    if (value.kind == WICK_VALUE_UNSET) return command_fail_as_library(self);
    text_put_value(&self->out, value);
    text_put(&self->out, "\n");
    return true;
}

const verb verb_sym = {
    .schema = {.name = "sym",
               .summary = "Simplify or evaluate an expression of sizes.",
               .details = "It is written as in Python, with + - * / // %, min, max, sqrt, "
                          "comparisons, and, or, not. Symbols that are not bound stay.",
               .example = "torch sym '(B*T*64)//(8*B)'",
               .example_output = "8*T"},
    PARAMS(POSITIONAL("expr", STRING, "the expression"), BIND_PARAM),
    .run = run_sym,
};

static bool run_guards(command *self) {
    const wick_sym_context *context = wick_sym_context_of(command_value(self, "input").as.tensor);
    for (size_t i = 0; wick_sym_guard_at(context, i).kind != WICK_VALUE_UNSET; i++) {
        text_put_value(&self->out, wick_sym_guard_at(context, i));
        text_put(&self->out, "\n");
    }
    return true;
}

const verb verb_guards = {
    .schema = {.name = "guards",
               .summary = "Print the conditions that a meta tensor rests on, a line each.",
               .example = "torch meta '[B]' | torch narrow 0 0 4 | torch guards",
               .example_output = "B >= 4"},
    PARAMS(OPERAND("input", TENSOR, "the tensor to describe")),
    .run = run_guards,
};

static bool read_inputs(command *self, wick_value *inputs) {
    const char *word = command_string(self, "inputs");
    size_t length = word ? strlen(word) : 0;
    char *rest = command_copy(self, word ? word : "", length);
    wick_tensor **tensors = command_array(self, length / 2 + 1, wick_tensor *);
    if (!rest || !tensors) return false;
    *inputs = WICK_TENSOR_ARRAY(tensors, 0);
    for (const char *name; (name = strtok_r(rest, ", \t\r\n", &rest));) {
        if (!is_handle(name))
            return problem_set(&self->why, "--inputs takes handles of meta tensors, got '" WORD "'",
                               name);
        tensors[inputs->count] = command_own(self, command_take_handle(self, &tensor_kind, name));
        if (!tensors[inputs->count++]) return false;
    }
    return inputs->count > 0 ||
           problem_set(&self->why, "missing --inputs: the meta tensors that the function takes");
}

static bool run_capture(command *self) {
    wick_value inputs;
    if (!read_inputs(self, &inputs)) return false;
    self->function = command_hold(self, wick_capture(command_value(self, "outputs"), inputs),
                                  function_kind.release);
    return self->function && command_give_function(self);
}

const verb verb_capture = {
    .schema = {.name = "capture",
               .summary = "Make a function of the steps from some meta tensors to others.",
               .details = "Tensors with data that the steps use travel with it. Run it with "
                          "`call`, and keep it with `save` or --out in a .wick file.",
               .example = "x=$(torch meta '[N]'); f=$(torch mul $x 2 | torch capture --inputs $x)\n"
                          "torch call $f '[1,2,3]' --print",
               .example_output = "[2.0,4.0,6.0]"},
    PARAMS(OPERAND("outputs", TENSORS, "what it gives", .min_count = 1),
           OPTION("inputs", STRING,
                  "the handles of the meta tensors that it takes, with commas between; required")),
    .gives_tensors = true,
    .need = USES_DAEMON,
    .run = run_capture,
};

/* A pipe fills the first slots, but in `torch ones 3 | torch call $f` it holds the inputs. */
static bool prepare_call(command *self) {
    if (self->words.count == 1 && self->piped.count > 0 && strcmp(self->words.items[0], "-") != 0 &&
        handle_kind_of(self->piped.items[0]) != &function_kind) {
        self->arguments[0].words = self->words;
        self->arguments[1].words = self->piped;
    }
    return true;
}

static bool run_call(command *self) {
    return command_give_list(self,
                             wick_function_call(self->function, command_value(self, "inputs")));
}

const verb verb_call = {
    .schema = {.name = "call",
               .summary = "Run a captured function.",
               .details = "It binds the symbols from the inputs' sizes, checks the guards, and "
                          "runs the steps. Given only files, it needs no daemon.",
               .example = "x=$(torch meta '[2*N]')\n"
                          "torch reshape $x '[N,2]' | torch capture --inputs $x --out pairs.wick\n"
                          "torch call pairs.wick '[1,2,3,4]' --print",
               .example_output = "[[1.0,2.0],[3.0,4.0]]"},
    PARAMS(OPERAND("fn", TENSOR, "a fn:// handle or a .wick file"),
           OPERAND("inputs", TENSORS, "the tensors that it takes", .min_count = 1)),
    .first_operand = OPERAND_FUNCTION,
    .places_operands = true,
    .gives_tensors = true,
    .prepare = prepare_call,
    .run = run_call,
};
