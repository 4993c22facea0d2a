/* A batch of matrix products on a device. */
#include "base/error.h"
#include "gpu/map.h"
#include "gpu/product.h"
#include "ops/linalg/batch.h"
#include "ops/linalg/gemm.h"
#include "ops/linalg/multiply.h"

#include <limits.h>

static int64_t size_at(const wk_layout *layout, int d) { return sym_value(layout->size[d]); }
static int64_t stride_at(const wk_layout *layout, int d) { return sym_value(layout->stride[d]); }

/* The operand's matrices under the leading dims of the result. */
static wk_layout broadcast(const wk_layout *operand, const wk_layout *result) {
    wk_layout whole = *operand;
    while (whole.ndim < result->ndim) wk_insert_dim(&whole, 0, sym_of(1), sym_of(0));
    for (int d = 0; d < whole.ndim - 2; d++) {
        if (size_at(&whole, d) == 1) whole.stride[d] = sym_of(0);
        whole.size[d] = result->size[d];
    }
    return whole;
}

/* Fails unless the matrices are evenly spaced. */
static bool find_stride(const wk_layout *layout, int64_t *stride) {
    int64_t count = 1;
    *stride = 0;
    for (int d = layout->ndim - 3; d >= 0; count *= size_at(layout, d--)) {
        if (size_at(layout, d) == 1) continue;
        if (count == 1) *stride = stride_at(layout, d);
        if (stride_at(layout, d) != *stride * count) return false;
    }
    return *stride >= 0;
}

static int lead_of(const wk_layout *layout, int dense, int across) {
    return (int)wk_leading_of(1, stride_at(layout, dense), size_at(layout, dense),
                              stride_at(layout, across), size_at(layout, across));
}

static bool describe(wk_storage *storage, const wk_layout *layout, wk_gpu_matrices *matrices) {
    int last = layout->ndim - 1;
    *matrices = (wk_gpu_matrices){storage, sym_value(layout->offset)};
    matrices->by_columns = !lead_of(layout, last, last - 1);
    matrices->lead =
        matrices->by_columns ? lead_of(layout, last - 1, last) : lead_of(layout, last, last - 1);
    return matrices->lead && find_stride(layout, &matrices->stride);
}

/* Gives a reference to the tensor that `matrices` are in: the operand if it will do, or a copy. */
static wick_tensor *ready(wick_tensor *operand, const wk_layout *result,
                          wk_gpu_matrices *matrices) {
    wk_layout whole = broadcast(&operand->layout, result);
    if (!wk_is_pending(operand->storage) && describe(operand->storage, &whole, matrices))
        return wick_retain(operand);

    /* One matrix that serves the whole batch is copied only once. */
    int64_t stride;
    bool is_shared = find_stride(&whole, &stride) && stride == 0;
    for (int d = 0; is_shared && d < whole.ndim - 2; d++) whole.size[d] = sym_of(1);
    wick_tensor *copy =
        wk_gpu_row_major(&(wick_tensor){.storage = operand->storage, .layout = whole}, whole.dtype);
    if (copy) describe(copy->storage, &copy->layout, matrices);
    return copy;
}

bool wk_multiply_on_gpu(wick_tensor *a, wick_tensor *b, wick_tensor *c) {
    int64_t count = wk_count(c) / wk_rows(c) / wk_columns(c);
    if (wk_max(wk_max(count, wk_columns(a)), wk_max(wk_rows(c), wk_columns(c))) > INT_MAX)
        return wk_fail(WICK_ERROR_OVERFLOW, "on %s a product's sizes may be at most %d",
                       wick_device(c), INT_MAX);
    wk_gpu_product product = {wk_dtype(c), (int)count, (int)wk_rows(c), (int)wk_columns(c),
                              (int)wk_columns(a)};
    describe(c->storage, &c->layout, &product.c);
    wick_tensor *left = ready(a, &c->layout, &product.a);
    wick_tensor *right = left ? ready(b, &c->layout, &product.b) : NULL;
    bool done = right && wk_gpu_multiply(wk_device_of(c), &product);
    wick_release(left);
    wick_release(right);
    return done;
}
