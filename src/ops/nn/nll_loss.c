/* The negative log likelihood, which reads one element of each sample, and its gradient. */
#include "graph/derivative.h"
#include "graph/formula/inner.h"
#include "ops/create/create.h"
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
    char *table; /* the input, or its gradient */
    int64_t width;
    wk_convert_fn *widen;
    const double *grad;
    double divisor;
} nll_job;

static char *element_of(const nll_job *job, int64_t sample, int64_t label) {
    int64_t area = job->base.area;
    int64_t at = area == 1 ? sample * job->base.classes + label
                           : (sample / area * job->base.classes + label) * area + sample % area;
    return job->table + at * job->width;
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
    for (int64_t i = 0; i < count; i++) {
        int64_t label = wk_take_label(base, first + i, tally);
        weights[i] = label < 0 ? 0 : wk_class_weight(base, label);
        if (label >= 0)
            move_element((char *)elements + i * job->width, element_of(job, first + i, label),
                         job->width);
    }
    job->widen(losses, elements, count);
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
    wick_dtype dtype = wk_dtype(results[0]);
    nll_job job = {{.run = pick_losses},
                   wk_arg_data(call, INPUT, dtype),
                   wk_itemsize(dtype),
                   wk_convert()->run[dtype][WICK_FLOAT64]};
    double total_weight;
    if (!job.table || !wk_begin_class_job(call, INPUT, WEIGHT, 1, &job.base) ||
        !wk_run_class_job(&job.base, results[0], &total_weight))
        return false;
    if (call->result_count == 1) return true;
    if (wk_ndim(results[0]) > 0) total_weight = 0;
    job.base.narrow(wk_data(results[1]), &total_weight, 1);
    return true;
}

static bool loss_on_gpu(wk_call *call, wick_tensor *const *results) {
    wk_class_names names;
    if (!wk_name_classes(call, INPUT, WEIGHT, &names) ||
        !wk_write_class_loss(call, &names, WEIGHT, "terms = where(hit, 0 - input * w, 0);",
                             WK_TOTAL_WEIGHT))
        return false;
    if (call->result_count == 1) return true;
    return wk_ndim(results[0]) > 0 ? wk_fill(results[1], WICK_INT(0))
                                   : wk_write_formula(call, results[1], WK_TOTAL_WEIGHT, names.all,
                                                      WK_COUNT(names.all));
}

static wick_tensor *total_weight_of(wk_call *call) {
    wick_list *results =
        wick_nll_loss_forward(wk_arg_tensor(call, INPUT), wk_arg_tensor(call, TARGET),
                              WICK_OPTS(wick_nll_loss_forward_opts, .weight = call->args[WEIGHT],
                                        .ignore_index = call->args[WEIGHT + 2]));
    return wk_temp_item(call, results, 1);
}

static wick_tensor *loss_derivative(wk_backward *b) {
    wk_call *call = &b->call;
    if (b->at != INPUT) return wk_no_derivative(b);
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
    WK_KERNEL(loss_shape, loss_run, loss_on_gpu, wk_classes_suit_gpu),
    WK_DERIVATIVE(loss_derivative),
};

WK_OP(nll_loss_forward) = {
    {.name = "nll_loss_forward",
     .family = "loss",
     .summary = "nll_loss, with the total weight of the targets",
     .details = "As in PyTorch, the total is 0 for a batch that is not reduced.",
     .returns_list = true,
     .result_names = {"output", "total_weight"},
     .result_dtype = "the input's, which is floating",
     .example = "torch nll_loss_forward '[[-1,-2],[-3,-4]]' '[0,1]' --weight '[1,3]' --print",
     .example_output = "3.25\n4.0"},
    WK_PARAMS(NLL_OPERANDS, WK_CLASS_OPTIONS),
    WK_KERNEL(forward_shape, loss_run, loss_on_gpu, wk_classes_suit_gpu),
    WK_DERIVATIVE(loss_derivative),
};

static bool require_one_element(const wk_call *call, int at) {
    return sym_require(sym_is(wk_numel(wk_arg_layout(call, at)), 1)) ||
           wk_fail_shape(call, at, "have one element");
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
    int64_t labels[WK_SPAN];
    for (int64_t i = 0; i < count; i++) {
        labels[i] = wk_take_label(base, first + i, tally);
        double weight = labels[i] < 0 ? 0 : wk_class_weight(base, labels[i]);
        values[i] = -job->grad[each ? first + i : 0] / job->divisor * weight;
    }
    double elements[WK_SPAN];
    base->narrow(elements, values, count);
    for (int64_t i = 0; i < count; i++) {
        if (labels[i] >= 0)
            move_element(element_of(job, first + i, labels[i]), (char *)elements + i * job->width,
                         job->width);
    }
}

static bool backward_run(wk_call *call, wick_tensor *const *results) {
    nll_job job = {{.run = place_gradients},
                   wk_data(results[0]),
                   wk_itemsize(wk_dtype(results[0])),
                   .grad = wk_arg_data(call, GRAD, WICK_FLOAT64),
                   .divisor = 1};
    return job.grad && wk_fill(results[0], WICK_INT(0)) &&
           wk_begin_class_job(call, SAVED_INPUT, SAVED_WEIGHT, 1, &job.base) &&
           (job.base.reduction != WK_LOSS_MEAN ||
            wick_item_float(wk_arg_tensor(call, TOTAL_WEIGHT), &job.divisor) == WICK_OK) &&
           wk_run_class_job(&job.base, NULL, NULL);
}

static bool backward_on_gpu(wk_call *call, wick_tensor *const *results) {
#define ONE(name) "to(reshape(" name ", []), float64)"
    wk_loss_reduction reduction = wk_loss_reduction_of(call, SAVED_WEIGHT);
    const char *text = reduction == WK_LOSS_MEAN
                           ? "where(hit, -" ONE("grad") " / " ONE("total_weight") " * w, 0)"
                       : reduction == WK_LOSS_SUM || wk_ndim(results[0]) == 1
                           ? "where(hit, -" ONE("grad") " * w, 0)"
                           : "where(hit, -unsqueeze(grad, dim) * w, 0)";
    wk_class_names names;
    return wk_name_classes(call, SAVED_INPUT, SAVED_WEIGHT, &names) &&
           wk_write_formula(call, results[0], text, names.all, WK_COUNT(names.all));
}

static wick_tensor *backward_derivative(wk_backward *b) {
    if (b->at == SAVED_INPUT) return wk_formula(b, "0");
    if (b->at != GRAD) return wk_no_derivative(b);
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
    WK_KERNEL(backward_shape, backward_run, backward_on_gpu, wk_classes_suit_gpu),
    WK_DERIVATIVE(backward_derivative),
};
