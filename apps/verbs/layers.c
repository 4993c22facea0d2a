/* `torch nn info`: what a module or an optimizer is, and what shapes its layers give. */
#include <inttypes.h>
#include <string.h>

#include "command/operands.h"
#include "command/rows.h"
#include "verbs/verbs.h"

static bool is(const wick_module_info *info, const char *kind) {
    return strcmp(info->kind, kind) == 0;
}

static const char *truth(bool value) { return value ? "true" : "false"; }

/* A pass over the modules that have no children, in the order in which they run. */
typedef struct walk {
    command *owner;
    wick_tensor *flowing; /* the meta tensor that the next layer takes; NULL without --input */
    text name;            /* of the module at hand, as in a checkpoint */
    rows table;
    size_t layers;
} walk;

static void put_object(walk *self, const wick_module_info *info) {
    text *out = &self->owner->out;
    text_print(out, "%s{\"name\":\"%s\",\"kind\":\"%s\",\"arguments\":", self->layers++ ? "," : "",
               self->name.data, info->kind);
    text_put_json(out, info->arguments);
    if (self->flowing) {
        text_put(out, ",\"shape\":");
        text_put_sizes(out, wick_sym_shape(self->flowing));
    }
    text_print(out, ",\"elements\":%" PRId64 "}", info->elements);
}

static void put_row(walk *self, const wick_module_info *info) {
    if (self->name.size > 0)
        rows_word(&self->table, self->name.data);
    else
        rows_blank(&self->table);
    text_print(rows_cell(&self->table), "%s(%s)", info->kind, info->arguments);
    text_put_value(rows_cell(&self->table), wick_sym_shape(self->flowing));
    rows_integer(&self->table, info->elements);
}

static bool visit_layer(walk *self, wick_module *layer, const wick_module_info *info) {
    command *owner = self->owner;
    if (self->name.failed) return problem_set(&owner->why, "out of memory");
    if (self->flowing) {
        self->flowing = wick_own(owner->temporaries, wick_forward(layer, self->flowing));
        if (!self->flowing && self->name.size == 0) return command_fail_as_library(owner);
        if (!self->flowing)
            return problem_set(&owner->why, "layer %s: %s", self->name.data, wick_error_message());
    }
    if (self->table.form == ROWS_JSON)
        put_object(self, info);
    else
        put_row(self, info);
    return true;
}

/* The library bounds the depth. */
static bool visit(walk *self, wick_module *module) {
    wick_module_info info = module_info(module);
    if (!is(&info, "sequential")) return visit_layer(self, module, &info);
    size_t stem = self->name.size;
    for (int64_t i = 0; i < info.children; i++) {
        self->name.size = stem;
        text_print(&self->name, "%s%" PRId64, stem ? "." : "", i);
        if (!visit(self, wick_module_child(module, i))) return false;
    }
    return true;
}

static bool put_layers(command *self, const char *input) {
    static const column columns[] = {{"name"}, {"layer"}, {"shape"}, {"parameters", true}};
    walk pass = {self, .table.form = ROWS_JSON};
    if (input) {
        wick_value shape = wick_sym_parse(command_symbols(self), input);
        if (shape.kind == WICK_VALUE_UNSET) return command_fail_as_library(self);
        pass.flowing = command_own(self, wick_meta(shape, operand_dtype_for(self->module), NULL));
        if (!pass.flowing) return false;
    }
    bool json = command_flag(self, "json");
    if (!json) pass.table = rows_begin(self, columns, sizeof columns / sizeof *columns);
    text_put(&pass.name, "");
    bool done = visit(&pass, self->module) && (json || rows_end(&pass.table));
    text_free(&pass.name);
    return done;
}

static bool put_facts(command *self, const wick_module_info *info) {
    text *out = &self->out;
    text_print(out, "kind: %s\nparameters: %" PRId64 " tensor(s), %" PRId64 " element(s)\n",
               info->kind, info->parameters, info->elements);
    if (is(info, "linear")) {
        wick_tensor *weight = wick_own(self->temporaries, wick_module_parameter(self->module, 0));
        if (!weight) return command_fail_as_library(self);
        text_print(out, "features: %" PRId64 " in, %" PRId64 " out, bias: %s\n",
                   wick_shape(weight)[1], wick_shape(weight)[0], truth(info->parameters > 1));
    }
    for (int64_t i = 0; i < info->children; i++)
        text_print(out, "%s%s%s",
                   i ? " -> " : "children: ", module_info(wick_module_child(self->module, i)).kind,
                   i + 1 == info->children ? "\n" : "");
    if (is(info, "sequential") || is(info, "dropout") || is(info, "batch_norm"))
        text_print(out, "training: %s\n", truth(info->training));
    return true;
}

static bool put_optimizer(command *self) {
    wick_optimizer_info info = optimizer_info(self->optimizer);
    if (command_flag(self, "json")) {
        text_print(&self->out,
                   "{\"kind\":\"%s\",\"lr\":%.15g,\"steps\":%" PRId64 ",\"arguments\":", info.kind,
                   info.lr, info.steps);
        text_put_json(&self->out, info.arguments);
        text_put(&self->out, "}\n");
        return true;
    }
    text_print(&self->out, "kind: %s\nlr: %.15g\nsteps: %" PRId64 "\n", info.kind, info.lr,
               info.steps);
    if (*info.arguments) text_print(&self->out, "arguments: %s\n", info.arguments);
    return true;
}

static bool run_info(command *self) {
    const char *input = command_string(self, "input");
    if (self->optimizer)
        return input ? problem_set(&self->why, "--input is for a module, and this is an optimizer")
                     : put_optimizer(self);
    wick_module_info info = module_info(self->module);
    if (!command_flag(self, "json")) {
        if (!put_facts(self, &info)) return false;
        if (input) text_put(&self->out, "\n");
        return !input || put_layers(self, input);
    }
    text_print(&self->out,
               "{\"kind\":\"%s\",\"parameters\":%" PRId64 ",\"elements\":%" PRId64
               ",\"training\":%s,\"layers\":[",
               info.kind, info.parameters, info.elements, truth(info.training));
    if (!put_layers(self, input)) return false;
    text_put(&self->out, "]}\n");
    return true;
}

const verb verb_nn_info = {
    .schema = {.name = "nn info",
               .family = TRAINING_FAMILY,
               .summary = "Describe a module or an optimizer.",
               .details = "With --input it adds a row for each layer: the shape that it gives, and "
                          "how many numbers it learns. No data is needed, and nothing changes.",
               .example = "torch nn conv2d 1 8 3 | torch nn info --input '[B,1,28,28]' | tail -1 | "
                          "cut -f 3,4 | xargs",
               .example_output = "[B,8,26,26] 80"},
    PARAMS(OPERAND("handle", TENSOR, "an nn:// or optim:// handle"),
           OPTION("input", STRING, "the shape of an input, such as [B,1,28,28]"),
           OPTION("json", BOOL, "print a JSON object")),
    .first_operand = OPERAND_MODULE_OR_OPTIMIZER,
    .run = run_info,
};
