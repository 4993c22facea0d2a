/* `torch nn`, and its verbs that make modules and optimizers. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "command/operands.h"
#include "verbs/verbs.h"

/* Takes over the object, which is NULL if the library failed. */
static bool give(command *self, const handle_kind *kind, void *object) {
    return command_hold(self, object, kind->release) && command_give_handle(self, kind, object);
}

static bool run_maker(command *self) {
    size_t count;
    const wick_arg *args = command_args(self, &count);
    const char *name = verb_name_in_group(&self->verb);
    if (!args) return false;
    if (!self->module) return give(self, &module_kind, wick_module_new(name, args, count));
    return give(self, &optimizer_kind, wick_optimizer_new(name, self->module, args, count));
}

/* A verb is copied by value, so its strings must live elsewhere. */
typedef struct maker {
    verb verb;
    char name[48], example[192], example_output[48];
} maker;

enum { MAX_MAKERS = 64 };
static maker makers[MAX_MAKERS]; /* filled once */
static size_t maker_count;

/* A kind's own example prints a handle, which differs each time. */
static void fill_maker(maker *self, const wick_op *kind) {
    static const wick_param optimized[] = {MODULE_PARAM, {0}};
    wick_schema schema = *wick_op_schema(kind);
    bool optimizes = strcmp(schema.family, "optimizer") == 0;
    snprintf(self->name, sizeof self->name, VERB_GROUP " %s", schema.name);
    snprintf(self->example, sizeof self->example, "%s%s | torch nn info | grep kind",
             optimizes ? "m=$(torch nn linear 2 1)\n" : "", schema.example);
    snprintf(self->example_output, sizeof self->example_output, "kind: %s", schema.name);
    schema.name = self->name;
    schema.example = self->example;
    schema.example_output = self->example_output;
    self->verb = (verb){.schema = schema,
                        .params = optimizes ? optimized : NULL,
                        .kind = kind,
                        .run = run_maker,
                        .first_operand = optimizes ? OPERAND_MODULE : OPERAND_TENSOR,
                        .places_operands = true,
                        .need = NEEDS_DAEMON};
}

static void list_makers(void) {
    for (size_t i = 0; maker_count < MAX_MAKERS && wick_nn_kind_at(i); i++)
        if (strcmp(wick_op_schema(wick_nn_kind_at(i))->name, "sequential") != 0)
            fill_maker(&makers[maker_count++], wick_nn_kind_at(i));
}

const verb *verb_maker_at(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_makers);
    return index < maker_count ? &makers[index].verb : NULL;
}

static bool run_sequential(command *self) {
    const word_list words = self->arguments[0].words;
    wick_module **children = command_array(self, words.count, wick_module *);
    if (!children) return false;
    for (size_t i = 0; i < words.count; i++) {
        children[i] = operand_object(self, &module_kind, words.items[i]);
        if (!children[i]) return false;
    }
    if (!give(self, &module_kind, wick_sequential(children, words.count))) return false;
    /* One by one: a child may be named twice, or have been freed meanwhile. */
    for (size_t i = 0; i < words.count; i++)
        registry_remove(command_handles(self), &words.items[i], 1, &(problem){0});
    return true;
}

const verb verb_nn_sequential = {
    .schema = {.name = "nn sequential",
               .family = "module",
               .summary = "Run modules one after another.",
               .details = "It takes over the children: their handles are freed. In a checkpoint a "
                          "child's name is its position.",
               .example = "m=$(torch nn sequential $(torch nn linear 2 8) $(torch nn relu))\n"
                          "torch forward $m '[[1,2]]' | torch shape",
               .example_output = "[1,8]"},
    PARAMS(OPERAND("modules", TENSORS, "nn:// handles", .min_count = 1)),
    .first_operand = OPERAND_MODULE,
    .resolves_operands = true,
    .need = NEEDS_DAEMON,
    .run = run_sequential,
};

static bool run_nn(command *self) {
    text_put(&self->out, "usage: torch nn COMMAND [ARGUMENT...] [--flag VALUE]...\n");
    static const char *const families[] = {"module", "optimizer", TRAINING_FAMILY};
    for (size_t f = 0; f < sizeof families / sizeof *families; f++) {
        text_print(&self->out, "\n%s:\n", families[f]);
        verb each;
        for (size_t i = 0; verb_next_in(families[f], &i, &each);)
            if (verb_name_in_group(&each))
                text_print(&self->out, "  %-18s %s\n", verb_name_in_group(&each),
                           each.schema.summary);
    }
    return true;
}

const verb verb_nn = {
    .schema = {.name = VERB_GROUP,
               .family = TRAINING_FAMILY,
               .summary = "Make modules and optimizers, and work with them.",
               .details = "Alone it lists its commands; `torch nn COMMAND --help` describes one.",
               .example = "torch nn | awk '$1 ~ /^adam/ {print $1}'",
               .example_output = "adam\nadamw"},
    .words = "[COMMAND ARGUMENT...]",
    .run = run_nn,
};
