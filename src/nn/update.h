/* One parameter's part in an optimizer's step. */
#pragma once

#include "nn/kind.h"

/* Every optimizer's first parameters. */
enum { WK_LR, WK_WEIGHT_DECAY };

/* Tensors here are borrowed. The work is deferred, so each of the results takes one pass. */
struct wk_update {
    const wk_settings *settings;
    double lr;
    int64_t step; /* of this parameter, from 1 */
    wick_tensor *value, *gradient;
    wick_tensor *moments[WK_MAX_MOMENTS]; /* running averages: NULL at first, and set by the rule */
    wick_scope *scope;
};
