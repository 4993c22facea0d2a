/* Reading and replacing the values of a module's slots, all at one instant. In each array here,
 * item i belongs to module->state[i]. */
#pragma once

#include "nn/module.h"

/* A new reference. That of a parameter is its leaf. */
wick_tensor *wk_read_slot(const wk_slot *slot);

/* NULL on failure. */
wick_tensor **wk_read_state(const wick_module *module);

/* Releases such an array and its items. Accepts NULL. */
void wk_free_state(const wick_module *module, wick_tensor **values);

/* Sets `after` to a new reference for each value that is to change. Its ops are not recorded. */
typedef bool wk_rewrite_fn(void *context, wick_tensor *const *before, wick_tensor **after);

/* Changes all those values or none. `rewrite` runs with no lock held, and runs again if another
 * thread has changed one of them first. */
bool wk_rewrite_state(const wick_module *module, wk_rewrite_fn *rewrite, void *context);
