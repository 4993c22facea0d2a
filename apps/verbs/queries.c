/* Verbs that describe a tensor without reading its data. */
#include <wick/fusion.h>

#include "command/values.h"
#include "verbs/verbs.h"

#define INPUT_PARAM OPERAND("input", TENSOR, "the tensor to describe")

static const wick_tensor *input(const command *self) {
    return command_value(self, "input").as.tensor;
}

static bool print_sizes(command *self, wick_value sizes) {
    binding_list bound;
    if (!values_read_bindings(self, &bound)) return false;
    if (sizes.kind == WICK_VALUE_SYM && !wick_sym_is_valid(wick_value_sym(sizes)))
        return command_fail_as_library(self);
    if (bound.count > 0) {
        /* A size that is a number rests on the tensor's guards too. */
        if (wick_sym_check(wick_sym_context_of(input(self)), bound.items, bound.count) != WICK_OK)
            return command_fail_as_library(self);
        sizes = wick_sym_evaluate(command_symbols(self), sizes, bound.items, bound.count);
        if (sizes.kind == WICK_VALUE_UNSET) return command_fail_as_library(self);
    }
    text_put_sizes(&self->out, sizes);
    text_put(&self->out, "\n");
    return true;
}

static bool run_shape(command *self) { return print_sizes(self, wick_sym_shape(input(self))); }
static bool run_stride(command *self) { return print_sizes(self, wick_sym_strides(input(self))); }

static bool run_numel(command *self) {
    return print_sizes(self, WICK_SYM(wick_sym_numel(command_symbols(self), input(self))));
}

static bool run_nbytes(command *self) {
    return print_sizes(self, WICK_SYM(wick_sym_nbytes(command_symbols(self), input(self))));
}

static bool run_storage_offset(command *self) {
    return print_sizes(self, WICK_SYM(wick_sym_storage_offset(input(self))));
}

static bool run_dtype(command *self) {
    text_print(&self->out, "%s\n", wick_dtype_name(wick_dtype_of(input(self))));
    return true;
}

const verb verb_shape = {
    .schema = {.name = "shape",
               .summary = "Print a tensor's sizes.",
               .example = "torch shape '[[1,2,3],[4,5,6]]'",
               .example_output = "[2,3]"},
    PARAMS(INPUT_PARAM, BIND_PARAM),
    .prints_json = true,
    .run = run_shape,
};

const verb verb_stride = {
    .schema = {.name = "stride",
               .summary = "Print a tensor's strides, in elements.",
               .example = "torch zeros 2,3 | torch t | torch stride",
               .example_output = "[1,3]"},
    PARAMS(INPUT_PARAM, BIND_PARAM),
    .prints_json = true,
    .run = run_stride,
};

const verb verb_dtype = {
    .schema = {.name = "dtype",
               .summary = "Print a tensor's dtype.",
               .example = "torch gt '[1,2]' 1 | torch dtype",
               .example_output = "bool"},
    PARAMS(INPUT_PARAM),
    .run = run_dtype,
};

const verb verb_numel = {
    .schema = {.name = "numel",
               .summary = "Print how many elements a tensor has.",
               .example = "torch zeros 2,3 | torch numel",
               .example_output = "6"},
    PARAMS(INPUT_PARAM, BIND_PARAM),
    .prints_json = true,
    .run = run_numel,
};

const verb verb_nbytes = {
    .schema = {.name = "nbytes",
               .summary = "Print a tensor's number of elements times their size.",
               .example = "torch zeros 2,3 | torch nbytes",
               .example_output = "24"},
    PARAMS(INPUT_PARAM, BIND_PARAM),
    .prints_json = true,
    .run = run_nbytes,
};

const verb verb_storage_offset = {
    .schema = {.name = "storage_offset",
               .summary = "Print where a tensor starts in its storage, in elements.",
               .example = "torch zeros 4,3 | torch narrow 0 2 1 | torch storage_offset",
               .example_output = "6"},
    PARAMS(INPUT_PARAM, BIND_PARAM),
    .prints_json = true,
    .run = run_storage_offset,
};

static bool run_explain(command *self) {
    return command_check(self, wick_explain(input(self), text_write, &self->out));
}

const verb verb_explain = {
    .schema = {.name = "explain",
               .summary = "Show a tensor's pending steps, and the passes that they will take.",
               .details = "Pointwise ops and casts wait until something reads their result. The "
                          "text is for people, and may change.",
               .example = "torch sub '[1,2]' 1 | torch square | torch explain",
               .example_output = "%0 = float32 [2], resident\n"
                                 "%1 = sub %0 1: float32 [2]\n"
                                 "%2 = square %1: float32 [2]\n"
                                 "2 pending steps in 1 pass over 1 input; nothing is stored"},
    PARAMS(INPUT_PARAM),
    .run = run_explain,
};
