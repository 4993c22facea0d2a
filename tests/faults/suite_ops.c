/* Every op in the table, on the example in its schema and on variations of that. */
#include "graph/derivative.h"
#include "suites.h"
#include "ways.h"

#include <stdio.h>
#include <string.h>

/* A sweep's time goes as the square of its allocations, so a long derivative gets only one. */
enum { MOST_ALLOCATIONS = 2048, LONG_DERIVATIVE = 128 };

/* Of one op's variations. */
static struct {
    bool swept_counts[2][MOST_ALLOCATIONS]; /* forward and backward */
    bool derived;
} seen;

static void sweep_way(const char *name, void (*way)(const void *), const line *call) {
    char title[256];
    (void)snprintf(title, sizeof title, "%s (%s)", call->op->schema.name, name);
    sweep(&(scenario){title, way, call}, FAULT_MEMORY);
}

/* False if the op refuses it. One that allocates as often as an earlier one is taken for the same.
 */
static bool sweep_if_new(const char *name, void (*way)(const void *), const line *call) {
    int64_t count = count_allocations(&(scenario){name, way, call, .may_be_refused = true});
    if (count < 0) return false;
    MUST(count < MOST_ALLOCATIONS);
    bool *swept = &seen.swept_counts[way != run_forward][count];
    if (count > LONG_DERIVATIVE && way != run_forward && seen.derived) return true;
    if (!*swept) sweep_way(name, way, call);
    return *swept = true;
}

static void sweep_variation(const char *name, const line *call) {
    if (sweep_if_new(name, run_forward, call))
        seen.derived |= sweep_if_new(name, run_backward, call) ||
                        sweep_if_new(name, run_backward_to_first, call);
}

static void vary_option(const line *example, int at, wick_value value) {
    line call = *example;
    call.values[at] = value;
    sweep_variation(call.op->params[at].name, &call);
}

/* A weight or a bias: a vector of each short length. */
static void add_vector(const line *example, int at) {
    for (int length = 1; length <= 4; length++) {
        line call = *example;
        call.values[at].kind = WICK_VALUE_TENSOR;
        call.first_tensor[at] = call.tensor_count;
        wick_tensor *vector = call.tensors[call.tensor_count++] =
            sample(WICK_FLOAT32, WICK_INT(length), 1);
        sweep_variation(call.op->params[at].name, &call);
        wick_release(vector);
    }
}

static void vary_options(const line *example) {
    for (int at = 0; at < example->op->param_count; at++) {
        const wick_param *param = &example->op->params[at];
        for (const char *const *choice = param->choices; choice && *choice; choice++)
            vary_option(example, at, WICK_STRING(*choice));
        if (param->role != WICK_OPTION) continue;
        if (param->type == WICK_PARAM_TENSOR && !example->values[at].kind) add_vector(example, at);
        if (param->type == WICK_PARAM_BOOL)
            vary_option(example, at, WICK_BOOL(!param->fallback.as.integer));
        if (param->type == WICK_PARAM_DTYPE) vary_option(example, at, WICK_DTYPE(WICK_FLOAT64));
        if (strcmp(param->name, "dim") == 0) vary_option(example, at, WICK_INT(0));
    }
}

/* The same values in every other element of a storage. */
static wick_tensor *spread(wick_scope *scope, wick_tensor *tensor) {
    wick_tensor *pairs =
        wick_own(scope, wick_stack(WICK_TENSORS(tensor, tensor),
                                   WICK_OPTS(wick_stack_opts, .dim = WICK_INT(-1))));
    return wick_own(scope, wick_select(pairs, -1, WICK_INT(0), NULL));
}

/* These are the inputs that get converted or copied before a loop sees them. */
static void vary_inputs(const line *example, wick_dtype dtype) {
    wick_scope *scope = wick_scope_new();
    line call = *example;
    for (int i = 0; i < call.tensor_count; i++) {
        wick_tensor *input = call.tensors[i];
        if (wick_ndim(input) == 0) continue;
        if (wick_dtype_of(input) == WICK_FLOAT32)
            input = wick_own(scope,
                             wick_to(input, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
        MUST(call.tensors[i] = spread(scope, input));
    }
    if (dtype == WICK_FLOAT16)
        sweep_variation(wick_dtype_name(dtype), &call);
    else
        sweep_if_new(wick_dtype_name(dtype), run_forward, &call);
    wick_scope_free(scope);
}

static void sweep_example(const line *call) {
    memset(&seen, 0, sizeof seen);
    if (!sweep_if_new("forward", run_forward, call)) complain("it fails: %s", wick_error_message());
    sweep_variation("backward", call);
    vary_options(call);
    vary_inputs(call, WICK_FLOAT16);
    vary_inputs(call, WICK_FLOAT64);
    vary_inputs(call, WICK_INT16);
    if (!seen.derived && call->op->derivative && call->op->derivative != wk_no_derivative)
        complain("nothing reaches the derivative of %s", call->op->schema.name);
    if (!call->op->schema.gives_verdict) sweep_way("out", run_to_out, call);
    sweep_way("fused", run_fused, call);
    if (call->tensor_count == 0) return;
    sweep_way("symbolic", run_symbolic, call);
    sweep_way("captured", run_captured, call);
}

void sweep_ops(void) {
    const wick_op *op;
    for (size_t i = 0; (op = wick_op_at(i)); i++) {
        (void)snprintf(so_far->trial, sizeof so_far->trial, "%s", op->schema.example);
        line example = line_read(op->schema.example, op);
        sweep_example(&example);
    }
}
