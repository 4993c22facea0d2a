/* Verbs that describe a tensor without reading its data. */
#include <inttypes.h>

#include "verbs/verbs.h"

static const wick_param one_tensor[] = {
    {"input", WICK_OPERAND, WICK_PARAM_TENSOR, "the tensor to describe"},
    {0},
};

static const wick_tensor *input(const command *self) {
    return command_value(self, "input").as.tensor;
}

static bool print_per_dim(command *self, const int64_t *items) {
    text_put_integers(&self->out, items, wick_ndim(input(self)));
    text_put(&self->out, "\n");
    return true;
}

static bool print_integer(command *self, int64_t integer) {
    text_print(&self->out, "%" PRId64 "\n", integer);
    return true;
}

static bool run_shape(command *self) { return print_per_dim(self, wick_shape(input(self))); }
static bool run_stride(command *self) { return print_per_dim(self, wick_strides(input(self))); }
static bool run_numel(command *self) { return print_integer(self, wick_numel(input(self))); }
static bool run_nbytes(command *self) { return print_integer(self, wick_nbytes(input(self))); }

static bool run_storage_offset(command *self) {
    return print_integer(self, wick_storage_offset(input(self)));
}

static bool run_dtype(command *self) {
    text_print(&self->out, "%s\n", wick_dtype_name(wick_dtype_of(input(self))));
    return true;
}

const verb verb_shape = {
    .schema = {.name = "shape",
               .family = VERB_FAMILY,
               .summary = "Print a tensor's sizes.",
               .example = "torch shape '[[1,2,3],[4,5,6]]'",
               .example_output = "[2,3]"},
    .params = one_tensor,
    .run = run_shape,
};

const verb verb_stride = {
    .schema = {.name = "stride",
               .family = VERB_FAMILY,
               .summary = "Print a tensor's strides, in elements.",
               .example = "torch zeros 2,3 | torch t | torch stride",
               .example_output = "[1,3]"},
    .params = one_tensor,
    .run = run_stride,
};

const verb verb_dtype = {
    .schema = {.name = "dtype",
               .family = VERB_FAMILY,
               .summary = "Print a tensor's dtype.",
               .example = "torch gt '[1,2]' 1 | torch dtype",
               .example_output = "bool"},
    .params = one_tensor,
    .run = run_dtype,
};

const verb verb_numel = {
    .schema = {.name = "numel",
               .family = VERB_FAMILY,
               .summary = "Print how many elements a tensor has.",
               .example = "torch zeros 2,3 | torch numel",
               .example_output = "6"},
    .params = one_tensor,
    .run = run_numel,
};

const verb verb_nbytes = {
    .schema = {.name = "nbytes",
               .family = VERB_FAMILY,
               .summary = "Print a tensor's number of elements times their size.",
               .example = "torch zeros 2,3 | torch nbytes",
               .example_output = "24"},
    .params = one_tensor,
    .run = run_nbytes,
};

const verb verb_storage_offset = {
    .schema = {.name = "storage_offset",
               .family = VERB_FAMILY,
               .summary = "Print where a tensor starts in its storage, in elements.",
               .example = "torch zeros 4,3 | torch narrow 0 2 1 | torch storage_offset",
               .example_output = "6"},
    .params = one_tensor,
    .run = run_storage_offset,
};
