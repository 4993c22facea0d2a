/* The state of every reducer, and a reducer of the program's own. */
#include "graph/op.h"
#include "suites.h"
#include "sweep.h"

#include <string.h>

static wick_status absorb(const wick_op *op, wick_state *state, wick_tensor *chunk) {
    return wick_reducer_family(op) >= WICK_FAMILY_PAIR ? wick_state_absorb_pair(state, chunk, chunk)
                                                       : wick_state_absorb(state, chunk);
}

static size_t state_args(const wick_op *op, wick_arg *args) {
    size_t count = 0;
    for (const wick_param *param = op->params; param < op->params + op->param_count; param++) {
        if (param->role == WICK_POSITIONAL)
            args[count++] = (wick_arg){param->name, WICK_STRING(param->choices[0])};
        if (strcmp(param->name, "dim") == 0) args[count++] = (wick_arg){"dim", WICK_INT(0)};
    }
    return count;
}

static void use_state(const void *op) {
    wick_arg args[WK_MAX_PARAMS];
    size_t count = state_args(op, args), size;
    wick_tensor *chunk = grid(WICK_FLOAT32, 4, 3);
    wick_state *state, *later;
    STEP(state = wick_state_new(op, args, count));
    STEP(later = wick_state_new(op, args, count));
    STEP_OK(absorb(op, state, chunk));
    STEP_OK(absorb(op, state, chunk));
    char bytes[4096];
    STEP(size = wick_state_serialize(state, bytes, sizeof bytes));
    STEP_OK(wick_state_merge_serialized(later, bytes, size));
    STEP_OK(wick_state_merge(state, later));
    wick_list *results;
    STEP_LIST(results, wick_state_finish(state));
    observe_list(results);
    wick_state_free(state);
    wick_state_free(later);
}

static void start_total(void *state, void *unused) {
    (void)unused;
    *(double *)state = 0;
}

static void absorb_total(void *state, const void *x, const void *y, int64_t count, void *unused) {
    (void)y, (void)unused;
    for (int64_t i = 0; i < count; i++) *(double *)state += ((const double *)x)[i];
}

static void merge_total(void *state, const void *other, void *unused) {
    absorb_total(state, other, NULL, 1, unused);
}

static wick_value finish_total(const void *state, int64_t count, void *unused) {
    (void)count, (void)unused;
    return WICK_FLOAT(*(const double *)state);
}

static const wick_reducer total_reducer = {
    sizeof(wick_reducer), "total",     NULL,         WICK_FAMILY_FLOAT, WICK_FLOAT64,
    sizeof(double),       start_total, absorb_total, merge_total,       finish_total};

static void use_own_reducer(const void *op) {
    double total;
    wick_arg input = {NULL, WICK_TENSOR(grid(WICK_FLOAT32, 300, 400))};
    STEP_OK(wick_reduce_to_float(op, &input, 1, &total));
    observe_number(total);
}

static void register_reducer(const void *unused) {
    (void)unused;
    const wick_op *op;
    STEP(op = wick_reducer_register(&total_reducer));
    observe_text(wick_op_schema(op)->name);
}

void sweep_reducers(void) {
    sweep(&(scenario){"registering", register_reducer, .is_first_use = true}, FAULT_MEMORY);
    const wick_op *op = wick_reducer_register(&total_reducer);
    sweep(&(scenario){"a program's reducer", use_own_reducer, op}, FAULT_MEMORY);
    for (size_t i = 0; (op = wick_op_at(i)); i++) {
        if (wick_reducer_family(op))
            sweep(&(scenario){op->schema.name, use_state, op}, FAULT_MEMORY);
    }
}
