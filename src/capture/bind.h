/* Finding the symbols' values in the sizes of tensors. */
#pragma once

#include "capture/function.h"

/* Checks all that can be known before the first step: count, dtypes, shapes, ranges and guards. */
bool wk_bind_inputs(const wick_function *function, wick_tensor *const *inputs, int count,
                    wk_known *known);

bool wk_bind_match(const wick_function *function, const wk_record *match, const wick_tensor *tensor,
                   wk_known *known);

/* The numbers that `count` sizes stand for. */
bool wk_evaluate(const wk_known *known, const int64_t *words, int count, int64_t *numbers);
