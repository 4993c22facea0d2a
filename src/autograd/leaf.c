/* A leaf's gradient and its latest value. */
#include "autograd/leaf.h"

#include "base/lock.h"
#include "graph/history.h"

#include <wick/autograd.h>
#include <wick/ops.h>

/* Held only to read or swap a pointer. */
WK_LOCK(leaves)

static wick_tensor *hold(wick_tensor *const *slot) {
    lock_leaves();
    wick_tensor *held = wick_retain(*slot);
    unlock_leaves();
    return held;
}

static wk_record *leaf_of(const wick_tensor *tensor) {
    if (!wk_check_values(tensor)) return NULL;
    wk_record *record = wk_history_of(tensor);
    if (!record)
        return wk_fail_null(WICK_ERROR_ARGUMENT,
                            "the tensor does not require a gradient; make it with requires_grad");
    if (record->op)
        return wk_fail_null(WICK_ERROR_ARGUMENT,
                            "the tensor is a result of %s, and only a leaf keeps a gradient",
                            record->op->schema.name);
    return record;
}

void wk_leaf_assign(wick_tensor *leaf, wick_tensor *value) {
    wk_set_history(value, NULL, 0);
    wk_storage_touch(value->storage);
    lock_leaves();
    wick_tensor *old = wk_history_of(leaf)->latest;
    wk_history_of(leaf)->latest = value;
    unlock_leaves();
    wick_release(old);
}

wick_tensor *wk_leaf_gradient(wick_tensor *leaf) { return hold(&wk_history_of(leaf)->gradient); }

void wk_leaf_replace_gradient(wick_tensor *leaf, const wick_tensor *before, wick_tensor *total) {
    wk_record *record = wk_history_of(leaf);
    lock_leaves();
    wick_tensor *dropped = record->gradient == before ? record->gradient : total;
    if (record->gradient == before) record->gradient = total;
    unlock_leaves();
    wick_release(dropped);
}

wick_tensor *wick_latest(wick_tensor *tensor) {
    if (!wk_present(tensor, "the tensor")) return NULL;
    wk_record *record = wk_history_of(tensor);
    wick_tensor *value = record && !record->op ? hold(&record->latest) : NULL;
    if (!value) return wick_retain(tensor);
    wick_tensor *latest = wk_alias(value);
    if (latest) wk_set_history(latest, record, 0);
    wick_release(value);
    return latest;
}

wick_tensor *wick_grad(wick_tensor *leaf) {
    wk_record *record = leaf_of(leaf);
    if (!record) return NULL;
    lock_leaves();
    wick_tensor *gradient = wick_retain(record->gradient);
    bool zeroed = record->zeroed;
    unlock_leaves();
    if (!gradient && !zeroed)
        return wk_fail_null(WICK_ERROR_ARGUMENT,
                            "the tensor has no gradient yet; run backward first");
    wick_tensor *snapshot = gradient ? wk_alias(gradient) : wick_zeros_like(leaf, NULL);
    wick_release(gradient);
    return snapshot;
}

wick_status wick_zero_grad(wick_tensor *leaf) {
    wk_record *record = leaf_of(leaf);
    if (!record) return wick_error_code();
    lock_leaves();
    wick_tensor *old = record->gradient;
    record->zeroed |= old != NULL;
    record->gradient = NULL;
    unlock_leaves();
    wick_release(old);
    return WICK_OK;
}
