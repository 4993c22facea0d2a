/* Whether this thread leaves results pending. Each pair of calls nests. */
#pragma once

#include <stdbool.h>
#include <wick/scope.h>

typedef enum wk_deferral {
    WK_DEFER_STEPS,   /* pointwise steps and blocks, but no reduction, whoever else asks */
    WK_DEFER_ALL,     /* reductions too */
    WK_DEFER_NOTHING, /* whoever else asks: for code that reads the memory of what it calls */
} wk_deferral;

void wk_begin_deferring(wk_deferral what);
void wk_end_deferring(wk_deferral what);

bool wk_fusion_is_on(void);
bool wk_defers(void);
bool wk_defers_reductions(void);

/* Has a function called when the scope has released all that it owns. */
void wk_scope_call_at_end(wick_scope *scope, void (*function)(void));
