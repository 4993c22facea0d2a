/* From a word to the value of a parameter that is not a tensor. */
#pragma once

#include "command/command.h"

/* Sets the value of every such argument that was given. */
bool values_parse(command *self);

/* Decimal, in the range of int64. */
bool value_as_integer(const char *word, int64_t *integer);

/* A bool, an integer, or a float such as 1e-5, -.5, inf or nan. An integer past int64 is a float.
 */
bool value_as_number(const char *word, wick_value *number);

static inline bool param_takes_tensors(const wick_param *param) {
    return param->type == WICK_PARAM_TENSOR || param->type == WICK_PARAM_INDEX ||
           param->type == WICK_PARAM_REALS || param->type == WICK_PARAM_TENSORS;
}
