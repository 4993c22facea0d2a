/* A forward pass: it reads the weights once, runs the layers, and then updates the buffers. */
#include "base/memory.h"
#include "graph/fusion.h"
#include "nn/state.h"
#include "tensor/deferral.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/ops.h>

wick_tensor *wk_forward_by_op(const wk_layer_call *call) {
    const wick_op *op = wick_op_find(call->settings->kind->op.schema.name);
    if (!op) return NULL;
    wick_arg args[WK_MAX_PARAMS] = {{NULL, WICK_TENSOR(call->input)}};
    for (int at = 1; at < op->param_count; at++) {
        const char *name = op->params[at].name;
        bool is_bias = strcmp(name, "bias") == 0;
        if (!is_bias && strcmp(name, "weight") != 0)
            args[at].value = wk_setting_named(call->settings, name);
        else if (call->slots[is_bias ? WK_BIAS : WK_WEIGHT])
            args[at].value = WICK_TENSOR(call->slots[is_bias ? WK_BIAS : WK_WEIGHT]);
    }
    return wick_list_get(wick_own_list(call->scope, wick_call(op, args, op->param_count)), 0);
}

bool wk_check_input_dtype(const wk_layer_call *call) {
    wick_dtype dtype = wk_dtype(call->slots[WK_WEIGHT]);
    return wk_dtype(call->input) == dtype ||
           wk_fail(WICK_ERROR_DTYPE, "the input is %s, but the weights are %s",
                   wick_dtype_name(wk_dtype(call->input)), wick_dtype_name(dtype));
}

bool wk_input_fits(const wk_layer_call *call, int first, int weight_first, int count) {
    const wk_layout *input = &call->input->layout;
    if (first < 0 || first + count > input->ndim) return false;
    for (int d = 0; d < count; d++) {
        wick_sym size = input->size[first + d];
        if (sym_is_plain(size) &&
            sym_value(size) != wk_size(call->slots[WK_WEIGHT], weight_first + d))
            return false;
    }
    return true;
}

static wick_tensor *run_layer(const wick_module *module, wick_tensor *input,
                              wick_tensor *const *values, wk_observation *observations) {
    wk_layer_call call = {.settings = &module->settings,
                          .training = atomic_load(&module->training),
                          .input = input,
                          .observations = observations,
                          .scope = wick_scope_new()};
    for (int i = 0; i < module->own_count; i++) call.slots[i] = values[i];
    wick_tensor *result = call.scope ? wick_retain(module->settings.kind->forward(&call)) : NULL;
    wick_scope_free(call.scope);
    const char *name = module->settings.kind->op.schema.name;
    if (!result && strncmp(wick_error_message(), name, strlen(name)) != 0) wk_error_prefix(name);
    return result;
}

// NOLINTNEXTLINE(misc-no-recursion): a module's levels are bounded
static wick_tensor *run(const wick_module *module, wick_tensor *input, wick_tensor *const *values,
                        wk_observation *observations) {
    if (module->settings.kind->forward) return run_layer(module, input, values, observations);
    wick_tensor *current = wick_retain(input);
    for (int64_t i = 0; i < module->child_count; i++) {
        const wick_module *child = module->children[i];
        wick_tensor *next = run(child, current, values, observations);
        wick_release(current);
        if (!next) {
            char place[32];
            (void)snprintf(place, sizeof place, "layer %" PRId64, i);
            wk_error_prefix(place);
            return NULL;
        }
        current = next;
        values += child->state_count;
        observations += child->state_count;
    }
    return current;
}

typedef struct observed {
    int64_t count;
    wk_observation *items;
} observed;

static wick_tensor *absorb(wick_tensor *buffer, const wk_observation *seen) {
    if (!wk_is_floating(wk_dtype(buffer))) return wick_add(buffer, seen->value, NULL);
    wick_tensor *rate = wick_number(WICK_FLOAT(seen->rate));
    wick_tensor *moved = wick_lerp(buffer, seen->value, rate, NULL);
    wick_tensor *result =
        wick_to(moved, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(wk_dtype(buffer))));
    wick_release(moved);
    wick_release(rate);
    return result;
}

static bool absorb_all(void *context, wick_tensor *const *before, wick_tensor **after) {
    const observed *all = context;
    for (int64_t i = 0; i < all->count; i++) {
        if (!all->items[i].value) continue;
        after[i] = absorb(before[i], &all->items[i]);
        if (!after[i]) return false;
    }
    return true;
}

static bool update_buffers(const wick_module *module, observed *all) {
    for (int64_t i = 0; i < all->count; i++) {
        if (all->items[i].value) return wk_rewrite_state(module, absorb_all, all);
    }
    return true;
}

wick_tensor *wick_forward(wick_module *module, wick_tensor *input) {
    if (!wk_present(module, "the module") || !wk_present(input, "the input")) return NULL;
    wick_tensor **values = wk_read_state(module);
    observed all = {module->state_count,
                    wk_calloc((size_t)module->state_count + 1, sizeof(wk_observation))};
    wk_begin_deferring(WK_DEFER_STEPS);
    wick_tensor *result = values && all.items ? run(module, input, values, all.items) : NULL;
    bool ok = wk_finish_deferring(WK_DEFER_STEPS, &result, result && !wk_is_meta(result)) &&
              result && update_buffers(module, &all);
    for (int64_t i = 0; all.items && i < all.count; i++) wick_release(all.items[i].value);
    free(all.items);
    wk_free_state(module, values);
    return wk_keep_if(result, ok);
}
