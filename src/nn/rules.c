/* The optimizers' rules, with PyTorch's order of operations and so its roundings. */
#include "nn/terms.h"
#include "nn/update.h"

#include <math.h>

enum { SGD_MOMENTUM = 2, DAMPENING, NESTEROV };
enum { BETA1 = 2, BETA2, ADAM_EPS };
enum { ALPHA = 2, RMS_EPS, RMS_MOMENTUM };

#define RATES(rate, decay)                                                       \
    WK_OPTION("lr", FLOAT, "the learning rate", WK_DEFAULT_FLOAT(rate)),         \
        WK_OPTION("weight_decay", FLOAT, "how strongly weights are pulled to 0", \
                  WK_DEFAULT_FLOAT(decay))
#define MOMENTUM_OPTION \
    WK_OPTION("momentum", FLOAT, "the share of the last step that is kept", WK_DEFAULT_FLOAT(0))
#define EPS_OPTION WK_OPTION("eps", FLOAT, "what is added to the divisor", WK_DEFAULT_FLOAT(1e-8))

static double setting(const wk_update *u, int at) { return wk_setting_float(u->settings, at); }

static bool check_signs(const wk_settings *s) {
    for (int at = 0; at < s->kind->op.param_count; at++) {
        if (s->args[at].kind == WICK_VALUE_FLOAT && !wk_need_float(s, at, INFINITY)) return false;
    }
    return true;
}

static wick_tensor *decayed_gradient(const wk_update *u) {
    double decay = setting(u, WK_WEIGHT_DECAY);
    return decay == 0 ? u->gradient : wk_plus_scaled(u->scope, u->gradient, decay, u->value);
}

static wick_tensor *moment_or_zeros(const wk_update *u, int at) {
    return u->moments[at] ? u->moments[at] : wick_own(u->scope, wick_zeros_like(u->value, NULL));
}

/* Moves a moment towards the gradient's square, and gives its root. */
static wick_tensor *root_mean_square(wk_update *u, int at, wick_tensor *gradient, double kept) {
    wick_scope *s = u->scope;
    u->moments[at] =
        wick_own(s, wick_addcmul(wk_times(s, moment_or_zeros(u, at), kept), gradient, gradient,
                                 WICK_OPTS(wick_addcmul_opts, .value = WICK_FLOAT(1 - kept))));
    return wick_own(s, wick_sqrt(u->moments[at], NULL));
}

/* base + factor * a / b */
static wick_tensor *plus_ratio(wick_scope *s, wick_tensor *base, double factor, wick_tensor *a,
                               wick_tensor *b) {
    return wick_own(
        s, wick_addcdiv(base, a, b, WICK_OPTS(wick_addcdiv_opts, .value = WICK_FLOAT(factor))));
}

static bool check_sgd(const wk_settings *s) {
    bool suits_nesterov =
        wk_setting_float(s, SGD_MOMENTUM) > 0 && wk_setting_float(s, DAMPENING) == 0;
    return check_signs(s) &&
           (!wk_setting_int(s, NESTEROV) || suits_nesterov ||
            wk_fail(WICK_ERROR_ARGUMENT, "nesterov needs a momentum, and no dampening"));
}

static wick_tensor *sgd(wk_update *u) {
    wick_scope *s = u->scope;
    wick_tensor *gradient = decayed_gradient(u);
    double momentum = setting(u, SGD_MOMENTUM);
    if (momentum == 0) return wk_plus_scaled(s, u->value, -u->lr, gradient);
    wick_tensor *velocity = u->step == 1 ? gradient
                                         : wk_plus_scaled(s, wk_times(s, u->moments[0], momentum),
                                                          1 - setting(u, DAMPENING), gradient);
    u->moments[0] = velocity;
    bool looks_ahead = wk_setting_int(u->settings, NESTEROV);
    return wk_plus_scaled(s, u->value, -u->lr,
                          looks_ahead ? wk_plus_scaled(s, gradient, momentum, velocity) : velocity);
}

static bool check_adam(const wk_settings *s) {
    for (int at = BETA1; at <= BETA2; at++) {
        if (wk_setting_float(s, at) >= 1)
            return wk_fail(WICK_ERROR_ARGUMENT, "%s must be less than 1, not %.15g",
                           s->kind->op.params[at].name, wk_setting_float(s, at));
    }
    return check_signs(s);
}

static wick_tensor *adam_from(wk_update *u, wick_tensor *value, wick_tensor *gradient) {
    wick_scope *s = u->scope;
    double beta1 = setting(u, BETA1);
    double beta2 = setting(u, BETA2);
    u->moments[0] =
        wick_own(s, wick_lerp(moment_or_zeros(u, 0), gradient, wk_real(s, 1 - beta1), NULL));
    wick_tensor *root = root_mean_square(u, 1, gradient, beta2);
    wick_tensor *correction = wk_real(s, sqrt(1 - pow(beta2, (double)u->step)));
    wick_tensor *divisor =
        wk_plus(s, wick_own(s, wick_div(root, correction, NULL)), setting(u, ADAM_EPS));
    return plus_ratio(s, value, -u->lr / (1 - pow(beta1, (double)u->step)), u->moments[0], divisor);
}

static wick_tensor *adam(wk_update *u) { return adam_from(u, u->value, decayed_gradient(u)); }

static wick_tensor *adamw(wk_update *u) {
    return adam_from(u, wk_times(u->scope, u->value, 1 - u->lr * setting(u, WK_WEIGHT_DECAY)),
                     u->gradient);
}

#define ADAM_PARAMS(decay)                                                                   \
    WK_PARAMS(RATES(1e-3, decay),                                                            \
              WK_OPTION("beta1", FLOAT, "the share of the mean gradient that is kept",       \
                        WK_DEFAULT_FLOAT(0.9)),                                              \
              WK_OPTION("beta2", FLOAT, "the same for its square", WK_DEFAULT_FLOAT(0.999)), \
              EPS_OPTION)

static wick_tensor *rmsprop(wk_update *u) {
    wick_scope *s = u->scope;
    wick_tensor *gradient = decayed_gradient(u);
    wick_tensor *divisor =
        wk_plus(s, root_mean_square(u, 0, gradient, setting(u, ALPHA)), setting(u, RMS_EPS));
    double momentum = setting(u, RMS_MOMENTUM);
    if (momentum == 0) return plus_ratio(s, u->value, -u->lr, gradient, divisor);
    u->moments[1] =
        plus_ratio(s, wk_times(s, moment_or_zeros(u, 1), momentum), 1, gradient, divisor);
    return wk_plus_scaled(s, u->value, -u->lr, u->moments[1]);
}

const wk_nn_kind wk_optimizer_kinds[] = {
    {{WK_OPTIMIZER("sgd", "Gradient descent, with momentum if asked", "torch nn sgd $m --lr 0.05"),
      WK_PARAMS(RATES(1e-3, 0), MOMENTUM_OPTION,
                WK_OPTION("dampening", FLOAT, "the share of a gradient that momentum leaves out",
                          WK_DEFAULT_FLOAT(0)),
                WK_OPTION("nesterov", BOOL, "use Nesterov's momentum"))},
     .check = check_sgd,
     .update = sgd},
    {{WK_OPTIMIZER("adam", "Steps scaled by running averages of the gradient and its square",
                   "torch nn adam $m"),
      ADAM_PARAMS(0)},
     .check = check_adam,
     .update = adam},
    {{WK_OPTIMIZER("adamw", "Adam, with the weight decay kept apart from the gradient",
                   "torch nn adamw $m"),
      ADAM_PARAMS(0.01)},
     .check = check_adam,
     .update = adamw},
    {{WK_OPTIMIZER("rmsprop", "Steps divided by the gradient's running root mean square",
                   "torch nn rmsprop $m"),
      WK_PARAMS(RATES(1e-2, 0),
                WK_OPTION("alpha", FLOAT, "the share of the mean square that is kept",
                          WK_DEFAULT_FLOAT(0.99)),
                EPS_OPTION, MOMENTUM_OPTION)},
     .check = check_signs,
     .update = rmsprop},
    {{{NULL}}},
};
