#include "tensor/deferral.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wick/fusion.h>

typedef enum setting { UNSET, ON, OFF } setting;

static _Thread_local int requests[WK_DEFER_NOTHING + 1];
static _Thread_local setting thread_setting;
static _Atomic setting process_setting;

void wk_begin_deferring(wk_deferral what) { requests[what]++; }
void wk_end_deferring(wk_deferral what) { requests[what] -= requests[what] > 0; }

bool wk_defers_reductions(void) { return !requests[WK_DEFER_STEPS] && wk_defers(); }

bool wk_defers(void) {
    return (requests[WK_DEFER_STEPS] || requests[WK_DEFER_ALL]) && !requests[WK_DEFER_NOTHING] &&
           wk_fusion_is_on();
}

bool wk_fusion_is_on(void) {
    if (thread_setting != UNSET) return thread_setting == ON;
    if (process_setting == UNSET) {
        const char *word = getenv("WICK_FUSE");
        process_setting = word && strcmp(word, "0") == 0 ? OFF : ON;
    }
    return process_setting == ON;
}

wick_status wick_set_fusion(wick_value enabled) {
    if (enabled.kind != WICK_VALUE_UNSET && enabled.kind != WICK_VALUE_BOOL)
        return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "fusion is set to a bool, or unset"));
    thread_setting = enabled.kind == WICK_VALUE_UNSET ? UNSET : enabled.as.integer ? ON : OFF;
    return WICK_OK;
}
