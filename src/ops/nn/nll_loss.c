/* The negative log likelihood, which reads one element of each sample, and its gradient. */
#include "graph/derivative.h"
#include "ops/nn/classes.h"

#include <string.h>

/* Positions of the forward ops' parameters, and of the backward op's. */
enum { INPUT, TARGET, WEIGHT };
enum { GRAD, SAVED_INPUT, SAVED_TARGET, TOTAL_WEIGHT, SAVED_WEIGHT };

#define NLL_OPERANDS                                                       \
    WK_OPERAND("input", TENSOR, "log-probabilities, as [C] or [N,C,...]"), \
        WK_OPERAND("target", INDEX, "classes from 0, in the input's shape without C")

typedef struct nll_job {
    wk_class_job base;
    wk_reals table; /* the input, or its gradient */
    wk_reals grad;
    double divisor;
} nll_job;

static char *element_of(const nll_job *job, int64_t sample, int64_t label) {
    int64_t area = job->base.area;
    int64_t at = area == 1 ? sample * job->base.classes + label
                           : (sample / area * job->base.classes + label) * area + sample % area;
    return job->table.data + at * job->table.width;
}

/* A width that the compiler knows is a move, and not a call. */
static void move_element(char *to, const char *from, int64_t width) {
    if (width == sizeof(float))
        memcpy(to, from, sizeof(float));
    else
        memcpy(to, from, width);
}

static void pick_losses(const wk_class_job *base, int64_t first, int64_t count, int worker,
                        double *losses, wk_tally *tally) {
    (void)worker;
    const nll_job *job = (const nll_job *)base;
    double elements[WK_SPAN] = {0};
    double weights[WK_SPAN];
    wk_reals picked = job->table;
    picked.data = (char *)elements;
    for (int64_t i = 0; i < count; i++) {
        int64_t label = wk_take_label(base, first + i, tally);
        weights[i] = label < 0 ? 0 : wk_class_weight(base, label);
        if (label >= 0)
            move_element(picked.data + i * picked.width, element_of(job, first + i, label),
                         picked.width);
    }
    wk_read_reals(&picked, 0, count, losses);
    for (int64_t i = 0; i < count; i++) losses[i] = 0 - losses[i] * weights[i];
}

static int loss_shape(wk_call *call, wk_layout *result) {
    return wk_class_loss_shape(call, INPUT, WEIGHT, result) &&
           wk_check_class_target(call, INPUT, WEIGHT);
}

static int forward_shape(wk_call *call, wk_layout *results) {
    bool valid = loss_shape(call, results) &&
                 wk_layout_dense(&results[1], results[0].dtype, results[0].size, 0);
    return valid ? 2 : 0;
}

static bool loss_run(wk_call *call, wick_tensor *const *results) {
    nll_job job = {.base.run = pick_losses};
    double total_weight;
    if (!wk_begin_class_job(call, INPUT, WEIGHT, 1, &job.base) ||
        !wk_open_reals(call, INPUT, &job.table) ||
        !wk_run_class_job(&job.base, results[0], &total_weight))
        return false;
    if (call->result_count == 1) return true;
    if (wk_ndim(results[0]) > 0) total_weight = 0;
    wk_reals total = wk_reals_of(results[1]);
    wk_write_reals(&total, 0, 1, &total_weight);
    return true;
}

static wick_tensor *total_weight_of(wk_call *call) {
    wick_list *results =
        wick_nll_loss_forward(wk_arg_tensor(call, INPUT), wk_arg_tensor(call, TARGET),
                              WICK_OPTS(wick_nll_loss_forward_opts, .weight = call->args[WEIGHT],
                                        .ignore_index = call->args[WEIGHT + 2]));
    wick_tensor *total = results ? wk_temp(call, wick_retain(wick_list_get(results, 1))) : NULL;
    wick_list_free(results);
    return total;
}

static wick_tensor *loss_derivative(wk_backward *b, int at, int item) {
    (void)item;
    wk_call *call = &b->call;
    if (at != INPUT) return wk_no_derivative(b, at);
    if (!b->grads[0]) return wk_formula(b, "0"); /* the total weight does not depend on the input */
    wk_bind(b, "total", WICK_TENSOR(b->result_count > 1 ? b->results[1] : total_weight_of(call)));
    return wk_formula(b, "nll_loss_backward(grad, input, target, total, weight=weight,"
                         "reduction=reduction, ignore_index=ignore_index)");
}

WK_OP(nll_loss) = {
    {.name = "nll_loss",
     .family = "loss",
     .summary = "Negative log likelihood: minus the input at each sample's class",
     .details = "The mean divides by the total weight of the targets that are not ignored.",
     .result_dtype = "the input's, which is floating",
     .example = "torch nll_loss '[[-1,-2],[-3,-4]]' '[0,1]' --print",
     .example_output = "2.5"},
    WK_PARAMS(NLL_OPERANDS, WK_CLASS_OPTIONS),
    WK_KERNEL(loss_shape, loss_run),
    WK_DERIVATIVE(loss_derivative),
};

WK_OP(nll_loss_forward) = {
    {.name = "nll_loss_forward",
     .family = "loss",
     .summary = "nll_loss, with the total weight of the targets",
     .details = "As in PyTorch, the total is 0 for a batch that is not reduced.",
     .returns_list = true,
     .result_dtype = "the input's, which is floating",
     .example = "torch nll_loss_forward '[[-1,-2],[-3,-4]]' '[0,1]' --weight '[1,3]' --print",
     .example_output = "3.25\n4.0"},
    WK_PARAMS(NLL_OPERANDS, WK_CLASS_OPTIONS),
    WK_KERNEL(forward_shape, loss_run),
    WK_DERIVATIVE(loss_derivative),
};

static bool require_one_element(const wk_call *call, int at) {
    const wk_layout *layout = wk_arg_layout(call, at);
    return sym_require(sym_is(wk_numel(layout), 1)) ||
           wk_fail(WICK_ERROR_SHAPE, "%s must have one element, got shape %s",
                   call->op->params[at].name, wk_shape_text(layout).chars);
}

static int backward_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, SAVED_INPUT);
    wk_layout loss;
    return wk_class_loss_shape(call, SAVED_INPUT, SAVED_WEIGHT, &loss) &&
           wk_check_class_target(call, SAVED_INPUT, SAVED_WEIGHT) &&
           (loss.ndim > 0 ? wk_require_shape(call, GRAD, loss.size, loss.ndim)
                          : require_one_element(call, GRAD)) &&
           require_one_element(call, TOTAL_WEIGHT) &&
           (wk_arg_tensor(call, GRAD)->is_number || wk_require_dtype(call, GRAD, input->dtype)) &&
           (wk_arg_tensor(call, TOTAL_WEIGHT)->is_number ||
            wk_require_dtype(call, TOTAL_WEIGHT, input->dtype)) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

static void place_gradients(const wk_class_job *base, int64_t first, int64_t count, int worker,
                            double *values, wk_tally *tally) {
    (void)worker;
    const nll_job *job = (const nll_job *)base;
    bool each = base->reduction == WK_LOSS_EACH;
    wk_read_reals(&job->grad, each ? first : 0, each ? count : 1, values);
    double shared = values[0];
    int64_t labels[WK_SPAN];
    for (int64_t i = 0; i < count; i++) {
        labels[i] = wk_take_label(base, first + i, tally);
        double weight = labels[i] < 0 ? 0 : wk_class_weight(base, labels[i]);
        values[i] = -(each ? values[i] : shared) / job->divisor * weight;
    }
    double elements[WK_SPAN];
    wk_reals rounded = job->table;
    rounded.data = (char *)elements;
    wk_write_reals(&rounded, 0, count, values);
    for (int64_t i = 0; i < count; i++) {
        if (labels[i] >= 0)
            move_element(element_of(job, first + i, labels[i]), rounded.data + i * rounded.width,
                         rounded.width);
    }
}

static bool backward_run(wk_call *call, wick_tensor *const *results) {
    nll_job job = {.base.run = place_gradients, .table = wk_reals_of(results[0])};
    const wick_tensor *zero = wk_temp(call, wick_number(WICK_INT(0)));
    wk_reals total_weight;
    if (!zero || !wk_copy(results[0], zero) ||
        !wk_begin_class_job(call, SAVED_INPUT, SAVED_WEIGHT, 1, &job.base) ||
        !wk_open_reals(call, GRAD, &job.grad) || !wk_open_reals(call, TOTAL_WEIGHT, &total_weight))
        return false;
    job.divisor = 1;
    if (job.base.reduction == WK_LOSS_MEAN) wk_read_reals(&total_weight, 0, 1, &job.divisor);
    return wk_run_class_job(&job.base, NULL, NULL);
}

static wick_tensor *backward_derivative(wk_backward *b, int at, int item) {
    (void)item;
    if (at == SAVED_INPUT) return wk_formula(b, "0");
    if (at != GRAD) return wk_no_derivative(b, at);
    wk_loss_reduction reduction = wk_loss_reduction_of(&b->call, SAVED_WEIGHT);
    wk_bind(b, "reduction", WICK_STRING(reduction == WK_LOSS_EACH ? "none" : "sum"));
    if (reduction != WK_LOSS_MEAN) wk_bind(b, "total_weight", WICK_INT(1));
    return wk_formula(b, "nll_loss(grad, target, weight=weight, reduction=reduction,"
                         "ignore_index=ignore_index) / total_weight");
}

WK_OP(nll_loss_backward) = {
    {.name = "nll_loss_backward",
     .family = "loss",
     .summary = "The gradient of nll_loss's input",
     .result_dtype = "the input's, which is floating",
     .example = "torch nll_loss_backward 1 '[[-1,-2],[-3,-4]]' '[0,1]' 2 --print",
     .example_output = "[[-0.5,0.0],[0.0,-0.5]]"},
    WK_PARAMS(WK_OPERAND("grad", TENSOR, "the gradient of the loss"), NLL_OPERANDS,
              WK_OPERAND("total_weight", TENSOR, "as nll_loss_forward gave it"), WK_CLASS_OPTIONS),
    WK_KERNEL(backward_shape, backward_run),
    WK_DERIVATIVE(backward_derivative),
};
