#include "ops/shape/window.h"

#include "gpu/move.h"
#include "graph/args.h"

bool wk_copy_window(const wk_window *to, const wk_window *from, const int64_t *size, int ndim) {
    wick_iter it;
    wk_iter_init_sizes(&it, size, ndim);
    wk_iter_add_strided(&it, to->data, to->dtype, to->step);
    wk_iter_add_strided(&it, from->data, from->dtype, from->step);
    if (!to->storage || !to->storage->device) return wk_iter_copy(&it);
    if (!from->storage) return wk_gpu_fill_iter(&it, to->storage, from->data);
    if (from->dtype == to->dtype)
        it.operand[0].dtype = it.operand[1].dtype = wk_moved_as(from->storage, from->dtype);
    return wk_gpu_copy_iter(&it, to->storage, from->storage);
}

bool wk_casts_suit_gpu(const wk_call *call) {
    for (int at = 0; at < call->op->param_count && !call->device->has_float64; at++) {
        wick_tensor *const *inputs;
        for (int i = wk_value_tensors(&call->args[at], &inputs); i-- > 0;)
            if (wk_dtype(inputs[i]) == WICK_FLOAT64) return false;
    }
    return true;
}
