/* The checks and derivatives that pointwise ops share. */
#include "ops/pointwise/signatures.h"

#include "ops/temporary.h"

bool wk_widen_operands(wk_backward *b) {
    wick_dtype wide = wk_working_float(wk_dtype(b->results[0]));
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

bool wk_check_factor(const wk_call *call, int at, wick_dtype common) {
    if (call->args[at].kind == WICK_VALUE_FLOAT && !wk_is_floating(common))
        return wk_fail(WICK_ERROR_DTYPE, "%s must be an integer for %s operands, not %g",
                       call->op->params[at].name, wick_dtype_name(common), wk_arg_float(call, at));
    return wk_check_number_fits(call, at, common);
}
