#include "ops/pointwise/widened.h"

#include "ops/temporary.h"

bool wk_widen_operands(wk_backward *b) {
    wick_dtype wide = wk_dtype(b->results[0]) == WICK_FLOAT64 ? WICK_FLOAT64 : WICK_FLOAT32;
    for (int at = 0; at < b->call.op->param_count; at++) {
        if (b->call.args[at].kind != WICK_VALUE_TENSOR) continue;
        wick_tensor *operand = wk_arg_tensor(&b->call, at);
        if (wk_dtype(operand) == wide && !operand->is_number) continue;
        operand = wk_temp_as(&b->call, operand, wide);
        if (!operand) return false;
        b->call.args[at] = WICK_TENSOR(operand);
    }
    return true;
}

wick_tensor *wk_derive_widened(wk_backward *b) {
    return wk_widen_operands(b) ? wk_derive_by_formula(b) : NULL;
}
