/* Every kind of module and optimizer, made as in its example and trained for a few steps. */
#include "base/common.h"
#include "line.h"
#include "suites.h"
#include "sweep.h"

#include <stdio.h>
#include <string.h>

typedef struct training {
    line module, optimizer;
    wick_tensor *input;
} training;

static wick_module *new_module(const line *kind) {
    wick_arg args[MAX_LINE_ARGS];
    size_t count = line_args(kind, args);
    wick_manual_seed(0);
    return wick_module_new(kind->op->schema.name, args, count);
}

static void observe_state(wick_module *module) {
    wick_archive *state;
    STEP(state = wick_module_state(module));
    for (int64_t i = 0; i < wick_archive_count(state); i++) {
        wick_tensor *value;
        STEP_TENSOR(value, wick_archive_load(state, i));
        observe_text(wick_archive_entry(state, i)->name);
        observe(value);
    }
    wick_archive_free(state);
}

static void learn(wick_module *module, wick_tensor *input) {
    wick_tensor *result;
    STEP_OK(wick_module_zero_grad(module));
    STEP_TENSOR(result, (wick_manual_seed(1), wick_forward(module, input)));
    observe(result);
    if (wick_requires_grad(result)) STEP_OK(wick_backward(keep(wick_norm2(result, NULL)), NULL));
}

/* A module that has learnt takes the state of a new one. */
static void use_module(const void *subject) {
    const training *task = subject;
    wick_module *inner, *outer, *fresh;
    STEP(inner = new_module(&task->module));
    STEP(outer = wick_sequential(&inner, 1));
    learn(outer, task->input);
    observe_state(outer);
    wick_tensor *result;
    STEP_OK(wick_module_set_training(outer, false));
    STEP_TENSOR(result, wick_forward(outer, task->input));
    observe(result);
    wick_tensor *meta =
        keep(wick_meta(wick_sym_shape(task->input), wick_dtype_of(task->input), NULL));
    STEP_TENSOR(result, wick_forward(outer, meta));
    observe(result);
    MUST(fresh = new_module(&task->module));
    wick_archive *state = wick_module_state(fresh);
    STEP_OK(wick_module_load_state(inner, state));
    observe_state(inner);
    wick_archive_free(state);
    wick_module_release(fresh);
    wick_module_release(inner);
    wick_module_release(outer);
}

/* The first step makes the running averages, and the second updates them. */
static void use_optimizer(const void *subject) {
    const training *task = subject;
    wick_module *module = new_module(&task->module);
    wick_arg args[MAX_LINE_ARGS];
    size_t count = line_args(&task->optimizer, args);
    wick_optimizer *optimizer;
    STEP(optimizer = wick_optimizer_new(task->optimizer.op->schema.name, module, args, count));
    for (int step = 0; step < 2; step++) {
        wick_module_zero_grad(module);
        wick_backward(keep(wick_norm2(keep(wick_forward(module, task->input)), NULL)), NULL);
        wick_tensor *weight, *latest;
        STEP_TENSOR(weight, wick_module_parameter(module, 0));
        STEP_OK(wick_step(optimizer));
        STEP_TENSOR(latest, wick_latest(weight));
        observe(latest);
    }
    observe_state(module);
    wick_optimizer_info info = {sizeof info};
    STEP_OK(wick_optimizer_describe(optimizer, &info));
    observe_number((double)info.steps);
    wick_optimizer_release(optimizer);
    wick_module_release(module);
}

/* The first of these that the example's module takes. */
static bool sweep_with_some_input(training *task) {
    wick_tensor *inputs[] = {
        sample(WICK_FLOAT32, WICK_INTS(2, 8, 4, 4), 1),
        sample(WICK_FLOAT32, WICK_INTS(2, 1, 4, 4), 1),
        sample(WICK_FLOAT32, WICK_INTS(2, 4, 64), 1),
        sample(WICK_FLOAT32, WICK_INTS(2, 784), 1),
        sample(WICK_INT64, WICK_INTS(2, 3), 9),
    };
    bool swept = false;
    for (size_t i = 0; i < WK_COUNT(inputs); i++) {
        wick_module *module = new_module(&task->module);
        wick_tensor *result = swept ? NULL : wick_forward(module, task->input = inputs[i]);
        if (result)
            sweep(&(scenario){task->module.op->schema.name, use_module, task}, FAULT_MEMORY);
        swept |= result != NULL;
        wick_release(result);
        wick_module_release(module);
        wick_release(inputs[i]);
    }
    return swept;
}

static void sweep_optimizer(const wick_op *kind, const char *options) {
    char text[128];
    (void)snprintf(text, sizeof text, "%s%s", kind->schema.example, options);
    training task = {line_read("linear 3 2", wick_nn_kind_find("linear")), line_read(text, kind),
                     sample(WICK_FLOAT32, WICK_INTS(4, 3), 1)};
    sweep(&(scenario){text, use_optimizer, &task}, FAULT_MEMORY);
    wick_release(task.input);
}

void sweep_modules(void) {
    const wick_op *kind;
    for (size_t i = 0; (kind = wick_nn_kind_at(i)); i++) {
        const wick_schema *schema = &kind->schema;
        if (strcmp(schema->family, "optimizer") == 0) {
            sweep_optimizer(kind, "");
        } else if (strcmp(schema->name, "sequential") != 0) { /* that holds each of the others */
            training task = {line_read(schema->example, kind)};
            if (!sweep_with_some_input(&task)) complain("no input suits %s", schema->name);
        }
    }
    sweep_optimizer(wick_nn_kind_find("sgd"), " --momentum 0.9 --weight_decay 0.1 --nesterov");
    sweep_optimizer(wick_nn_kind_find("rmsprop"), " --momentum 0.9");
}
