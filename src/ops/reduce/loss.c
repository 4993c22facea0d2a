/* Losses: a mean or a sum in one pass, or the loss of each element. */
#include "ops/reduce/bound.h"
#include "ops/reduce/signatures.h"

#include <float.h>
#include <math.h>

enum { INPUT, TARGET, REDUCTION, OWN };

static const char *const reductions[] = {"none", "mean", "sum", NULL};

#define LOSS_PARAMS(input_help, target_help)                                            \
    WK_OPERAND("input", TENSOR, input_help), WK_OPERAND("target", TENSOR, target_help), \
        WK_OPTION("reduction", STRING, "what to make of the elements' losses",          \
                  WK_DEFAULT_STRING("mean"), .choices = reductions)
#define REGRESSION_PARAMS LOSS_PARAMS("the predictions", "the true values; the two broadcast")

WK_DECLARE_REDUCER(euclidean, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(manhattan, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(huber, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(cross_entropy, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(logit_entropy, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(divergence, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(log_divergence, WK_IF_PLAIN_FLOAT);

WK_EXPRESSION(mse, WK_FLOAT_TYPES);
WK_EXPRESSION(l1, WK_FLOAT_TYPES);
WK_EXPRESSION(smooth_l1, WK_FLOAT_TYPES);
WK_EXPRESSION(huber, WK_FLOAT_TYPES);
WK_EXPRESSION(cross_entropy, WK_FLOAT_TYPES);
WK_EXPRESSION(logit_entropy, WK_FLOAT_TYPES);
WK_EXPRESSION(divergence, WK_FLOAT_TYPES);
WK_EXPRESSION(log_divergence, WK_FLOAT_TYPES);

static bool read_beta(const wk_call *call, wk_reduction *r) {
    double beta = r->args.p = wk_arg_float(call, OWN);
    if (beta >= DBL_MIN)
        r->args.q = 1 / beta;
    else
        r->reducer = &manhattan_reducer;
    return (beta >= 0 && isfinite(beta)) ||
           wk_fail(WICK_ERROR_ARGUMENT, "beta must be finite and 0 or more, not %g", beta);
}

static bool read_delta(const wk_call *call, wk_reduction *r) {
    r->args.p = wk_arg_float(call, OWN);
    r->args.q = 1;
    return r->args.p > 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "delta must be more than 0, not %g", r->args.p);
}

static bool require_same_shape(const wk_call *call, wk_reduction *r) {
    (void)r;
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wk_layout *target = wk_arg_layout(call, TARGET);
    return wk_same_shape(input, target) ||
           wk_fail(WICK_ERROR_SHAPE, "the input is %s and the target %s",
                   wk_shape_text(input).chars, wk_shape_text(target).chars);
}

static bool require_probabilities(wk_call *call) {
    for (int at = INPUT; at <= TARGET && wk_count(wk_arg_tensor(call, at)) > 0; at++) {
        double least, most;
        if (!wk_read_extremes(wk_arg_tensor(call, at), WICK_FLOAT64, &least, &most)) return false;
        if (least < 0 || most > 1) {
            return wk_fail(WICK_ERROR_ARGUMENT, "the %s must be from 0 to 1, and holds %g",
                           call->op->params[at].name, least < 0 ? least : most);
        }
    }
    return true;
}

static bool read_log_target(const wk_call *call, wk_reduction *r) {
    if (wk_arg_bool(call, OWN)) r->reducer = &log_divergence_reducer;
    r->elementwise = wk_arg_bool(call, OWN) ? &log_divergence_expression : &divergence_expression;
    return true;
}

WK_OP(mse_loss) = {
    {.summary = "Squared error",
     .example = "torch mse_loss '[1,2]' '[1,5]' --print",
     .example_output = "4.5"},
    WK_REDUCER_PARAMS(REGRESSION_PARAMS),
    WK_LOSS(mse_loss, &euclidean_reducer, .elementwise = &mse_expression, .of_difference = true),
    WK_REDUCER_GRADIENTS("2 * grad * (input - target)", "2 * grad * (target - input)"),
};

WK_OP(l1_loss) = {
    {.summary = "Absolute error",
     .example = "torch l1_loss '[1,2]' '[1,5]' --reduction none --print",
     .example_output = "[0.0,3.0]"},
    WK_REDUCER_PARAMS(REGRESSION_PARAMS),
    WK_LOSS(l1_loss, &manhattan_reducer, .elementwise = &l1_expression, .of_difference = true),
    WK_REDUCER_GRADIENTS("grad * sign(input - target)", "grad * sign(target - input)"),
};

WK_OP(smooth_l1_loss) = {
    {.summary = "Absolute error, rounded into a parabola near 0",
     .example = "torch smooth_l1_loss '[1,2]' '[1,5]' --print",
     .example_output = "1.25"},
    WK_REDUCER_PARAMS(REGRESSION_PARAMS,
                      WK_OPTION("beta", FLOAT, "the error at which the parabola ends",
                                WK_DEFAULT_FLOAT(1))),
    WK_LOSS(smooth_l1_loss, &huber_reducer, .elementwise = &smooth_l1_expression,
            .of_difference = true, .configure = read_beta),
    WK_REDUCER_GRADIENTS("d = input - target; grad * where(abs(d) >= beta, sign(d), d / beta)",
                         "d = target - input; grad * where(abs(d) >= beta, sign(d), d / beta)"),
};

WK_OP(huber_loss) = {
    {.summary = "Half the squared error, continued as a straight line",
     .example = "torch huber_loss '[1,2]' '[1,5]' --delta 2 --print",
     .example_output = "2.0"},
    WK_REDUCER_PARAMS(REGRESSION_PARAMS,
                      WK_OPTION("delta", FLOAT, "the error at which the line starts",
                                WK_DEFAULT_FLOAT(1))),
    WK_LOSS(huber_loss, &huber_reducer, .elementwise = &huber_expression, .of_difference = true,
            .configure = read_delta),
    WK_REDUCER_GRADIENTS("grad * clamp(input - target, min=-delta, max=delta)",
                         "grad * clamp(target - input, min=-delta, max=delta)"),
};

WK_OP(binary_cross_entropy) = {
    {.summary = "Cross entropy of predicted probabilities",
     .details = "No logarithm counts as less than -100. A value outside 0 to 1 is an error.",
     .example = "torch binary_cross_entropy '[0.5,0.5]' '[1,0]' --print",
     .example_output = "0.6931472"},
    WK_REDUCER_PARAMS(LOSS_PARAMS("probabilities", "probabilities of the same shape")),
    WK_LOSS(binary_cross_entropy, &cross_entropy_reducer, .elementwise = &cross_entropy_expression,
            .configure = require_same_shape, .validate = require_probabilities),
    WK_REDUCER_GRADIENTS("grad * (input - target) / clamp((1 - input) * input, min=1e-12)",
                         "-grad * clamp(logit(input), min=-100, max=100)"),
};

WK_OP(binary_cross_entropy_with_logits) = {
    {.summary = "Cross entropy of predicted logits",
     .example = "torch binary_cross_entropy_with_logits '[0,0]' '[1,0]' --print",
     .example_output = "0.6931472"},
    WK_REDUCER_PARAMS(LOSS_PARAMS("logits", "probabilities of the same shape")),
    WK_LOSS(binary_cross_entropy_with_logits, &logit_entropy_reducer,
            .elementwise = &logit_entropy_expression, .configure = require_same_shape),
    WK_REDUCER_GRADIENTS("grad * (sigmoid(input) - target)", "-grad * input"),
};

/* As in PyTorch, a target of 0 has a gradient of NaN. */
static wick_tensor *kl_div_derivative(wk_backward *b) {
    static const char *const formulas[2][2] = {
        {"-grad * target", "grad * (log(target) + target / target - input)"},
        {"-grad * exp(target)", "grad * exp(target) * (target - input + 1)"}};
    return wk_reducer_formula(b, formulas[wk_arg_bool(&b->call, OWN)][b->at > 0]);
}

WK_OP(kl_div) = {
    {.summary = "Kullback-Leibler divergence: target * (ln target - input)",
     .details = "The mean is over all elements, as in PyTorch.",
     .example = "torch kl_div '[-1,-2]' '[1,0]' --reduction sum --print",
     .example_output = "1.0"},
    WK_REDUCER_PARAMS(LOSS_PARAMS("log-probabilities", "probabilities; the two broadcast"),
                      WK_OPTION("log_target", BOOL, "the target holds log-probabilities too")),
    WK_LOSS(kl_div, &divergence_reducer, .elementwise = &divergence_expression,
            .configure = read_log_target),
    WK_DERIVATIVE(kl_div_derivative),
};
