/* Verbs that run a module, and read and set its state. */
#include "verbs/verbs.h"

/* The module finds its slot by its scheme, so `torch ones 3 | torch forward $m` works. */
static bool prepare_forward(command *self) {
    word_list first = self->arguments[0].words, second = self->arguments[1].words;
    bool piped_first = self->piped.count == 1 && first.items[0] == self->piped.items[0];
    if (handle_kind_of(first.items[0]) != &module_kind &&
        (piped_first || handle_kind_of(second.items[0]) == &module_kind)) {
        self->arguments[0].words = second;
        self->arguments[1].words = first;
    }
    return true;
}

static bool run_forward(command *self) {
    wick_tensor *input = command_value(self, "input").as.tensor;
    return command_give_one(self, command_own(self, wick_forward(self->module, input)));
}

const verb verb_forward = {
    .schema = {.name = "forward",
               .family = TRAINING_FAMILY,
               .summary = "Run a module on a tensor.",
               .details = "Either may come from a pipe. A meta tensor gives the result's shape.",
               .example = "m=$(torch nn linear 2 1 --weight '[[1,2]]' --no-bias)\n"
                          "torch ones 1,2 | torch forward $m | torch value",
               .example_output = "[[3.0]]"},
    PARAMS(MODULE_PARAM, OPERAND("input", TENSOR, "what it takes")),
    .first_operand = OPERAND_MODULE,
    .places_operands = true,
    .gives_tensors = true,
    .prepare = prepare_forward,
    .run = run_forward,
};

static bool run_parameters(command *self) {
    size_t count = (size_t)module_info(self->module).parameters;
    wick_tensor **all = command_array(self, count, wick_tensor *);
    if (!all) return false;
    for (size_t i = 0; i < count; i++) {
        all[i] = command_own(self, wick_module_parameter(self->module, (int64_t)i));
        if (!all[i]) return false;
    }
    return command_give(self, all, count);
}

const verb verb_nn_parameters = {
    .schema = {.name = "nn parameters",
               .family = TRAINING_FAMILY,
               .summary = "A module's parameters, in PyTorch's order.",
               .details = "The handles are live: they show each step, and `grad` takes them. "
                          "Freeing one changes nothing in the module.",
               .example = "torch nn layer_norm 2 | torch nn parameters | torch value",
               .example_output = "[1.0,1.0]\n[0.0,0.0]",
               .returns_list = true},
    PARAMS(MODULE_PARAM),
    .first_operand = OPERAND_MODULE,
    .gives_tensors = true,
    .run = run_parameters,
};

static bool run_train(command *self) {
    return command_check(self, wick_module_set_training(self->module, true));
}

const verb verb_nn_train = {
    .schema =
        {.name = "nn train",
         .family = TRAINING_FAMILY,
         .summary = "Put a module in training mode, in which it starts.",
         .example =
             "m=$(torch nn dropout --p 1); torch nn train $m; torch forward $m '[1,2]' --print",
         .example_output = "[0.0,0.0]"},
    PARAMS(MODULE_PARAM),
    .first_operand = OPERAND_MODULE,
    .run = run_train,
};

static bool run_eval(command *self) {
    return command_check(self, wick_module_set_training(self->module, false));
}

const verb verb_nn_eval = {
    .schema =
        {.name = "nn eval",
         .family = TRAINING_FAMILY,
         .summary = "Put a module in evaluation mode.",
         .details = "Dropout then drops nothing, and batch norm uses its running statistics.",
         .example =
             "m=$(torch nn dropout --p 1); torch nn eval $m; torch forward $m '[1,2]' --print",
         .example_output = "[1.0,2.0]"},
    PARAMS(MODULE_PARAM),
    .first_operand = OPERAND_MODULE,
    .run = run_eval,
};

static bool run_save(command *self) {
    const wick_archive *state = command_own_archive(self, wick_module_state(self->module));
    return state && command_save_archive(self, state, command_string(self, "file"),
                                         (wick_save_opts){.format = "safetensors"});
}

const verb verb_nn_save = {
    .schema =
        {.name = "nn save",
         .family = TRAINING_FAMILY,
         .summary = "Write a module's parameters and buffers to a safetensors file.",
         .details = "The names are those of PyTorch's state_dict(). The file is replaced whole or "
                    "not at all.",
         .example =
             "torch nn linear 3 2 | torch nn save m.safetensors; torch shape m.safetensors:weight",
         .example_output = "[2,3]"},
    PARAMS(MODULE_PARAM, POSITIONAL("file", STRING, "a path, or - for stdout")),
    .first_operand = OPERAND_MODULE,
    .run = run_save,
};

static bool run_load(command *self) {
    const wick_archive *state =
        command_load_archive(self, command_string(self, "file"), (wick_load_opts){0});
    return state && command_check(self, wick_module_load_state(self->module, state));
}

const verb verb_nn_load = {
    .schema =
        {.name = "nn load",
         .family = TRAINING_FAMILY,
         .summary = "Set a module's parameters and buffers from a checkpoint.",
         .details = "It may be safetensors, PyTorch's own or .npz. Unless it has exactly the "
                    "module's names and shapes, nothing changes.",
         .example =
             "torch save weight='[[2]]' bias='[1]' line.safetensors; m=$(torch nn linear 1 1)\n"
             "torch nn load $m line.safetensors; torch forward $m '[3]' --print",
         .example_output = "[7.0]"},
    PARAMS(MODULE_PARAM, POSITIONAL("file", STRING, "a path, or - for stdin")),
    .first_operand = OPERAND_MODULE,
    .run = run_load,
};
