/* What the generated typed functions (ops/typed.c) forward to. */
#pragma once

#include "graph/op.h"

/* `required` holds the operands and positional parameters. `opts` is NULL or the op's options
 * struct: its size, `out`, then a wick_value for each option in order. */
wick_tensor *wk_typed_tensor(const wick_op *op, const wick_value *required, const void *opts);
wick_list *wk_typed_list(const wick_op *op, const wick_value *required, const void *opts);
