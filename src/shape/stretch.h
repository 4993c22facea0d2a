/* Which dims broadcast. */
#pragma once

#include "shape/sym.h"

bool wk_sym_stretches(wick_sym size, wick_sym wanted);

/* Whether a dim has size 1, and so stands for `wanted` of them. A symbol is taken to be 1 only
 * where the hints leave no other way, and then that is a guard. A "no" adds none. */
static inline bool wk_stretches(wick_sym size, wick_sym wanted) {
    return WK_LIKELY(sym_is_plain(size)) ? sym_value(size) == 1 : wk_sym_stretches(size, wanted);
}
