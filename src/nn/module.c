/* Making modules, and asking about them. */
#include "base/map.h"
#include "base/memory.h"
#include "base/options.h"
#include "nn/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/autograd.h>

enum { MAX_LEVELS = 32, MAX_MODULES = 65536 };

const wk_nn_kind wk_container_kinds[] = {
    {{WK_MODULE("sequential", "Modules run one after another", "torch nn sequential $a $b")}},
    {{{NULL}}},
};

static wick_module *allocate(void) {
    wick_module *module = wk_calloc(1, sizeof *module);
    if (!module) return NULL;
    atomic_init(&module->references, 1);
    atomic_init(&module->training, true);
    return module;
}

wick_module *wick_module_retain(wick_module *module) {
    if (module) atomic_fetch_add(&module->references, 1);
    return module;
}

void wick_module_release(wick_module *module) { // NOLINT(misc-no-recursion): MAX_LEVELS
    if (!module || !wk_drop_reference(&module->references)) return;
    for (int i = 0; i < module->own_count; i++) wick_release(module->own[i].tensor);
    for (int64_t i = 0; i < module->child_count; i++) wick_module_release(module->children[i]);
    for (int64_t i = 0; i < module->state_count; i++) free(module->state[i].name);
    free((void *)module->children);
    free(module->state);
    free(module->parameters);
    free(module);
}

static bool list_slot(wick_module *module, const char *prefix, const char *name, wk_slot *slot) {
    size_t size = strlen(prefix) + strlen(name) + 1;
    char *whole = wk_malloc(size);
    if (!whole) return false;
    (void)snprintf(whole, size, "%s%s", prefix, name);
    if (slot->is_parameter) module->parameters[module->parameter_count++] = module->state_count;
    module->state[module->state_count++] = (wk_named_slot){whole, slot};
    return true;
}

static bool list_state(wick_module *module) {
    size_t count = (size_t)module->own_count;
    for (int64_t i = 0; i < module->child_count; i++) count += module->children[i]->state_count;
    module->state = wk_calloc(count + 1, sizeof *module->state);
    module->parameters = wk_calloc(count + 1, sizeof *module->parameters);
    bool ok = module->state && module->parameters;
    for (int i = 0; ok && i < module->own_count; i++)
        ok = list_slot(module, "", module->own[i].name, &module->own[i]);
    for (int64_t i = 0; i < module->child_count; i++) {
        const wick_module *child = module->children[i];
        char prefix[24];
        (void)snprintf(prefix, sizeof prefix, "%" PRId64 ".", i);
        for (int64_t k = 0; ok && k < child->state_count; k++)
            ok = list_slot(module, prefix, child->state[k].name, child->state[k].slot);
    }
    return ok;
}

static wick_module *finish(wick_module *module, const wk_nn_kind *kind, bool ok) {
    if (ok) return module;
    wk_error_prefix(kind->op.schema.name);
    wick_module_release(module);
    return NULL;
}

wick_module *wick_module_new(const char *name, const wick_arg *args, size_t count) {
    const wk_nn_kind *kind = wk_find_nn_kind(name, "module");
    if (!kind) return NULL;
    if (!kind->forward) return wk_fail_null(WICK_ERROR_ARGUMENT, "use wick_sequential to make one");
    wick_module *module = allocate();
    wick_scope *scope = wick_scope_new();
    bool ok = module && scope && wk_read_settings(&module->settings, kind, args, count) &&
              (!kind->build || kind->build(module, scope)) && list_state(module);
    wick_scope_free(scope);
    return finish(module, kind, ok);
}

static bool adopt(wick_module *module, wick_module *const *children, size_t count) {
    module->children = (wick_module **)wk_calloc(count + 1, sizeof(wick_module *));
    if (!module->children) return false;
    for (size_t i = 0; i < count; i++) {
        module->children[module->child_count++] = wick_module_retain(children[i]);
        module->descendants += children[i]->descendants + 1;
        module->levels = wk_max(module->levels, children[i]->levels + 1);
    }
    if (module->levels > MAX_LEVELS)
        return wk_fail(WICK_ERROR_OVERFLOW, "modules may be nested %d deep at most", MAX_LEVELS);
    return module->descendants <= MAX_MODULES ||
           wk_fail(WICK_ERROR_OVERFLOW, "it may hold %d modules in all, not %" PRId64, MAX_MODULES,
                   module->descendants);
}

static bool check_unshared(const wick_module *module) {
    wk_map names = {0}; /* by the slot's address */
    bool ok = true;
    for (int64_t i = 0; ok && i < module->state_count; i++) {
        const wk_named_slot *each = &module->state[i];
        wk_map_value *name = wk_map_add(&names, (const void *)&each->slot, sizeof(wk_slot *));
        ok = name &&
             (!name->pointer ||
              wk_fail(WICK_ERROR_ARGUMENT, "a module with weights is given twice: %s is also %s",
                      (const char *)name->pointer, each->name));
        if (ok) name->pointer = each->name;
    }
    free(names.slots);
    return ok;
}

wick_module *wick_sequential(wick_module *const *children, size_t count) {
    if (count > 0 && !wk_present((const void *)children, "the children")) return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!wk_present(children[i], "a child")) return NULL;
    }
    wick_module *module = allocate();
    bool ok = module && wk_read_settings(&module->settings, wk_container_kinds, NULL, 0) &&
              adopt(module, children, count) && list_state(module) && check_unshared(module);
    return finish(module, wk_container_kinds, ok);
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_LEVELS
wick_status wick_module_set_training(wick_module *module, bool training) {
    if (!wk_present(module, "the module")) return wick_error_code();
    atomic_store(&module->training, training);
    for (int64_t i = 0; i < module->child_count; i++)
        wick_module_set_training(module->children[i], training);
    return WICK_OK;
}

wick_status wick_module_describe(wick_module *module, wick_module_info *info) {
    if (!wk_present(module, "the module") || !wk_check_size(info, sizeof *info))
        return wick_error_code();
    *info = (wick_module_info){.size = sizeof *info,
                               .kind = module->settings.kind->op.schema.name,
                               .arguments = module->settings.text,
                               .training = atomic_load(&module->training),
                               .children = module->child_count,
                               .parameters = module->parameter_count};
    for (int64_t i = 0; i < module->state_count; i++) {
        const wk_slot *slot = module->state[i].slot;
        int64_t elements = sym_value(wk_numel(&slot->layout));
        if (slot->is_parameter) info->elements += elements;
        info->bytes += elements * wk_itemsize(slot->layout.dtype);
    }
    return WICK_OK;
}

static bool check_index(int64_t index, int64_t count, const char *what) {
    return (index >= 0 && index < count) ||
           wk_fail(WICK_ERROR_INDEX, "there is no %s %" PRId64 " among %" PRId64, what, index,
                   count);
}

wick_module *wick_module_child(const wick_module *module, int64_t index) {
    bool found =
        wk_present(module, "the module") && check_index(index, module->child_count, "child");
    return found ? module->children[index] : NULL;
}

static const wk_named_slot *parameter_at(const wick_module *module, int64_t index) {
    bool found = wk_present(module, "the module") &&
                 check_index(index, module->parameter_count, "parameter");
    return found ? &module->state[module->parameters[index]] : NULL;
}

wick_tensor *wick_module_parameter(wick_module *module, int64_t index) {
    const wk_named_slot *parameter = parameter_at(module, index);
    return parameter ? wk_read_slot(parameter->slot) : NULL;
}

const char *wick_module_parameter_name(const wick_module *module, int64_t index) {
    const wk_named_slot *parameter = parameter_at(module, index);
    return parameter ? parameter->name : NULL;
}

wick_status wick_module_zero_grad(wick_module *module) {
    wick_tensor **values = wk_present(module, "the module") ? wk_read_state(module) : NULL;
    if (!values) return wick_error_code();
    for (int64_t i = 0; i < module->parameter_count; i++)
        wick_zero_grad(values[module->parameters[i]]);
    wk_free_state(module, values);
    return WICK_OK;
}
