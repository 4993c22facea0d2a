/* An optimizer's life, and its step: all new values are computed before any takes effect. */
#include "autograd/leaf.h"
#include "base/memory.h"
#include "base/options.h"
#include "nn/state.h"
#include "nn/update.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <wick/fusion.h>

/* What it remembers of a parameter. */
typedef struct memory {
    int64_t steps;
    wick_tensor *moments[WK_MAX_MOMENTS];
} memory;

struct wick_optimizer {
    atomic_long references;
    wk_settings settings;
    wick_module *module;
    /* These three can be read during a step, which may be long. */
    _Atomic double lr;
    _Atomic int64_t steps, bytes;
    pthread_mutex_t lock;  /* over a step, and the rest */
    memory *kept, *staged; /* one for each parameter; `staged` is empty between steps */
};

static void forget(memory *one) {
    for (int i = 0; i < WK_MAX_MOMENTS; i++) wick_release(one->moments[i]);
    *one = (memory){0};
}

wick_optimizer *wick_optimizer_retain(wick_optimizer *optimizer) {
    if (optimizer) atomic_fetch_add(&optimizer->references, 1);
    return optimizer;
}

void wick_optimizer_release(wick_optimizer *optimizer) {
    if (!optimizer || !wk_drop_reference(&optimizer->references)) return;
    for (int64_t i = 0; optimizer->kept && i < optimizer->module->parameter_count; i++)
        forget(&optimizer->kept[i]);
    free(optimizer->kept);
    free(optimizer->staged);
    pthread_mutex_destroy(&optimizer->lock);
    wick_module_release(optimizer->module);
    free(optimizer);
}

static bool set_up(wick_optimizer *optimizer) {
    size_t count = (size_t)optimizer->module->parameter_count;
    if (count == 0) return wk_fail(WICK_ERROR_ARGUMENT, "the module has no parameters");
    optimizer->lr = wk_setting_float(&optimizer->settings, WK_LR);
    optimizer->kept = wk_calloc(count, sizeof(memory));
    optimizer->staged = wk_calloc(count, sizeof(memory));
    return optimizer->kept && optimizer->staged;
}

wick_optimizer *wick_optimizer_new(const char *name, wick_module *module, const wick_arg *args,
                                   size_t count) {
    const wk_nn_kind *kind =
        wk_present(module, "the module") ? wk_find_nn_kind(name, "optimizer") : NULL;
    wick_optimizer *optimizer = kind ? wk_calloc(1, sizeof *optimizer) : NULL;
    if (!optimizer) return NULL;
    atomic_init(&optimizer->references, 1);
    pthread_mutex_init(&optimizer->lock, NULL);
    optimizer->module = wick_module_retain(module);
    if (wk_read_settings(&optimizer->settings, kind, args, count) && set_up(optimizer))
        return optimizer;
    wk_error_prefix(name);
    wick_optimizer_release(optimizer);
    return NULL;
}

/* Takes over the gradient. The moments are computed first, so that the new value only reads them.
 */
static wick_tensor *stage(wick_optimizer *optimizer, int64_t index, wick_tensor *value,
                          wick_tensor *gradient) {
    const memory *kept = &optimizer->kept[index];
    memory *staged = &optimizer->staged[index];
    wick_scope *scope = wick_scope_new_fusing();
    wk_update update = {.settings = &optimizer->settings,
                        .lr = optimizer->lr,
                        .step = kept->steps + 1,
                        .value = value,
                        .gradient = wick_own(scope, gradient),
                        .moments = {kept->moments[0], kept->moments[1]},
                        .scope = scope};
    wick_tensor *result = update.gradient ? optimizer->settings.kind->update(&update) : NULL;
    bool ok = result != NULL;
    staged->steps = update.step;
    for (int i = 0; ok && i < WK_MAX_MOMENTS; i++) {
        staged->moments[i] = wick_retain(update.moments[i]);
        ok = !update.moments[i] || wk_compute(update.moments[i]);
    }
    result = ok && wk_compute(result) ? wick_retain(result) : NULL;
    wick_scope_free(scope);
    return result;
}

static bool stage_all(void *context, wick_tensor *const *before, wick_tensor **after) {
    wick_optimizer *optimizer = context;
    for (int64_t i = 0; i < optimizer->module->parameter_count; i++) {
        int64_t at = optimizer->module->parameters[i];
        forget(&optimizer->staged[i]);
        wick_tensor *gradient = wk_leaf_gradient(before[at]);
        if (!gradient) continue;
        after[at] = stage(optimizer, i, before[at], gradient);
        if (!after[at]) return false;
    }
    return true;
}

wick_status wick_step(wick_optimizer *optimizer) {
    if (!wk_present(optimizer, "the optimizer")) return wick_error_code();
    pthread_mutex_lock(&optimizer->lock);
    bool ok = wk_rewrite_state(optimizer->module, stage_all, optimizer);
    int64_t bytes = 0;
    for (int64_t i = 0; i < optimizer->module->parameter_count; i++) {
        memory *kept = &optimizer->kept[i], *staged = &optimizer->staged[i];
        if (ok && staged->steps > 0) {
            forget(kept);
            *kept = *staged;
            *staged = (memory){0};
        }
        forget(staged);
        for (int k = 0; k < WK_MAX_MOMENTS; k++)
            if (kept->moments[k]) bytes += wick_nbytes(kept->moments[k]);
    }
    optimizer->steps += ok;
    optimizer->bytes = bytes;
    pthread_mutex_unlock(&optimizer->lock);
    return wk_status(ok);
}

wick_status wick_optimizer_set_lr(wick_optimizer *optimizer, double lr) {
    if (!wk_present(optimizer, "the optimizer")) return wick_error_code();
    if (!isfinite(lr) || lr < 0)
        return wk_status(
            wk_fail(WICK_ERROR_ARGUMENT, "lr must be finite and at least 0, not %g", lr));
    pthread_mutex_lock(&optimizer->lock);
    optimizer->lr = lr;
    pthread_mutex_unlock(&optimizer->lock);
    return WICK_OK;
}

wick_status wick_optimizer_describe(wick_optimizer *optimizer, wick_optimizer_info *info) {
    if (!wk_present(optimizer, "the optimizer") || !wk_check_size(info, sizeof *info))
        return wick_error_code();
    *info = (wick_optimizer_info){.size = sizeof *info,
                                  .kind = optimizer->settings.kind->op.schema.name,
                                  .arguments = optimizer->settings.text,
                                  .module = optimizer->module,
                                  .lr = optimizer->lr,
                                  .steps = optimizer->steps,
                                  .bytes = optimizer->bytes};
    return WICK_OK;
}
