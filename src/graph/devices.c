#include "graph/devices.h"

#include "graph/args.h"
#include "graph/fusion.h"
#include "graph/history.h"

/* A composite that is differentiated through its inner calls leaves the moving to them, since a
 * moved tensor has no history. */
static bool must_stay(const wick_tensor *tensor) { return tensor->history && wk_records(); }

static wick_tensor *on_device(wk_call *call, wick_tensor *tensor) {
    return wk_device_of(tensor) ? wick_retain(tensor) : wk_move_to(call->device, tensor);
}

static wick_tensor *on_device_unless_scalar(wk_call *call, wick_tensor *tensor) {
    if (must_stay(tensor)) return wick_retain(tensor);
    if (wk_device_of(tensor) || wk_ndim(tensor) > 0) return on_device(call, tensor);
    /* A kernel takes it as an argument, so it must be there and stay as it is. */
    return wk_is_pending(tensor->storage) || tensor->storage->writable ? wk_move_to(NULL, tensor)
                                                                       : wick_retain(tensor);
}

bool wk_settle_device(wk_call *call) {
    const wick_tensor *placed = NULL;
    const wick_tensor *stray = NULL;
    for (int at = 0; at < call->op->param_count; at++) {
        wick_tensor *const *inputs;
        for (int i = 0, count = wk_value_tensors(&call->args[at], &inputs); i < count; i++) {
            const wk_device *device = wk_device_of(inputs[i]);
            if (device && !placed) placed = inputs[i];
            if (device ? device != wk_device_of(placed) : wk_ndim(inputs[i]) > 0 && !call->is_inner)
                stray = inputs[i];
        }
    }
    if (!placed) return true;
    if (stray)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "operands are on different devices, %s and %s; move one with `to`",
                       wick_device(placed), wick_device(stray));
    call->device = call->destination = wk_device_of(placed);
    return wk_replace_args(call, on_device_unless_scalar);
}

bool wk_upload_args(wk_call *call) { return wk_replace_args(call, on_device); }

bool wk_run_on_host(wk_call *call) {
    call->device = NULL;
    return wk_realize_args(call) && call->op->kind(call);
}

bool wk_run_again_on_host(wk_call *call) {
    while (call->result_count > 0) wick_release(call->results[--call->result_count]);
    return wk_run_on_host(call);
}

bool wk_has_float64(const wk_call *call) { return call->device->has_float64; }

static bool should_stream(const wk_device *device, const wick_tensor *tensor) {
    return device && !wk_device_of(tensor) && !tensor->storage->writable &&
           (size_t)wick_nbytes(tensor) > device->budget && wk_outermost_dim(&tensor->layout) >= 0;
}

bool wk_place_results(wk_call *call) {
    for (int64_t i = 0; i < call->result_count; i++) {
        wick_tensor *result = call->results[i];
        if (wk_device_of(result) == call->destination) continue;
        call->results[i] = should_stream(call->destination, result)
                               ? wk_stream_to(call->destination, result)
                               : wk_move_to(call->destination, result);
        bool becomes_leaf = result->requires_grad && !result->history;
        wick_release(result);
        if (!call->results[i]) return false;
        call->results[i]->requires_grad = becomes_leaf;
    }
    return true;
}
