/* What the definitions of most reducers have in common. Each macro follows the rest of the schema,
 * and gives an op its name, its family, and a result dtype with the words for it. The reducer
 * may be followed by more fields of wk_reducer_op, by name. */
#pragma once

#include "graph/reducer.h"
#include "ops/reduce/gradient.h"

#define WK_REDUCER_SIGNATURE(op, in_family, dtype_words, rule, ...)                         \
    .schema.name = #op, .schema.family = (in_family), .schema.result_dtype = (dtype_words), \
    WK_REDUCER(.family = (rule), .reducer = __VA_ARGS__)

/* `rule` is a wk_family less its prefix. */
#define WK_REDUCTION(op, rule, ...) \
    WK_REDUCER_SIGNATURE(op, "reduction", WK_##rule##_FAMILY, WK_FAMILY_##rule, __VA_ARGS__)
#define WK_LOSS(op, ...) \
    WK_REDUCER_SIGNATURE(op, "loss", WK_LOSS_FAMILY, WK_FAMILY_LOSS, __VA_ARGS__)

/* This gives the parameters too. */
#define WK_PAIR(op, ...) \
    WK_PAIR_PARAMS,      \
        WK_REDUCER_SIGNATURE(op, "reduction", WK_PAIR_FAMILY, WK_FAMILY_FLOAT, __VA_ARGS__)
