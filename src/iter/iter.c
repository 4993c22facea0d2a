/* Building an iterator, and finding an element in it. */
#include "iter/iter.h"

#include <stdlib.h>

void wk_iter_init_sizes(wick_iter *it, const int64_t *size, int ndim) {
    it->ndim = ndim;
    it->operand_count = 0;
    it->output_count = 1;
    it->numel = wk_product_of(size, ndim);
    for (int d = 0; d < ndim; d++) it->size[d] = size[ndim - 1 - d];
}

void wk_iter_init(wick_iter *it, const wk_layout *shape) {
    wk_iter_init_sizes(it, (const int64_t *)shape->size, shape->ndim);
}

static wk_operand *add_operand(wick_iter *it, void *data, wick_dtype dtype) {
    wk_operand *operand = &it->operand[it->operand_count++];
    operand->data = data;
    operand->dtype = operand->via = operand->tile_dtype = dtype;
    return operand;
}

wk_operand *wk_iter_add_layout(wick_iter *it, void *data, const wk_layout *layout) {
    wk_operand *operand = add_operand(it, data, layout->dtype);
    const int64_t itemsize = wk_itemsize(layout->dtype);
    for (int d = 0, own = layout->ndim - 1; d < it->ndim; d++, own--) {
        bool moves = own >= 0 && sym_value(layout->size[own]) > 1;
        operand->stride[d] = moves ? sym_value(layout->stride[own]) * itemsize : 0;
    }
    return operand;
}

wk_operand *wk_iter_add(wick_iter *it, const wick_tensor *tensor) {
    return wk_iter_add_layout(it, wk_data(tensor), &tensor->layout);
}

wk_operand *wk_iter_add_strided(wick_iter *it, void *data, wick_dtype dtype,
                                const int64_t *stride) {
    wk_operand *operand = add_operand(it, data, dtype);
    for (int d = 0; d < it->ndim; d++) operand->stride[d] = stride[it->ndim - 1 - d];
    return operand;
}

static bool continues(const wick_iter *it, int inner, int outer) {
    for (int k = 0; k < it->operand_count; k++) {
        const int64_t *stride = it->operand[k].stride;
        int64_t reach;
        if (__builtin_mul_overflow(stride[inner], it->size[inner], &reach) ||
            reach != stride[outer])
            return false;
    }
    return true;
}

void wk_iter_pad(wick_iter *it) {
    for (; it->ndim < 2; it->ndim++) {
        it->size[it->ndim] = 1;
        for (int k = 0; k < it->operand_count; k++) it->operand[k].stride[it->ndim] = 0;
    }
}

void wk_iter_merge(wick_iter *it) {
    int ndim = 0;
    for (int d = 0; d < it->ndim; d++) {
        if (it->size[d] == 1) continue;
        if (ndim > 0 && continues(it, ndim - 1, d)) {
            it->size[ndim - 1] *= it->size[d];
            continue;
        }
        it->size[ndim] = it->size[d];
        for (int k = 0; k < it->operand_count; k++)
            it->operand[k].stride[ndim] = it->operand[k].stride[d];
        ndim++;
    }
    it->ndim = ndim;
    wk_iter_pad(it);
}

void wk_iter_swap_dims(wick_iter *it, int a, int b) {
    int64_t size = it->size[a];
    it->size[a] = it->size[b];
    it->size[b] = size;
    for (int k = 0; k < it->operand_count; k++) {
        int64_t *stride = it->operand[k].stride;
        int64_t moved = stride[a];
        stride[a] = stride[b];
        stride[b] = moved;
    }
}

/* Negative if dim `a` belongs inside dim `b`, positive if outside, 0 if no operand tells. */
static int compare_dims(const wick_iter *it, int a, int b) {
    for (int k = 0; k < it->operand_count; k++) {
        int64_t stride_a = llabs(it->operand[k].stride[a]);
        int64_t stride_b = llabs(it->operand[k].stride[b]);
        if (stride_a != 0 && stride_b != 0 && stride_a != stride_b)
            return stride_a < stride_b ? -1 : 1;
    }
    return 0;
}

bool wk_iter_sort(wick_iter *it, int *labels) {
    bool moved = false;
    for (int i = 1; i < it->ndim; i++) {
        for (int at = i, j = i - 1; j >= 0; j--) {
            int comparison = compare_dims(it, at, j);
            if (comparison > 0) break;
            if (comparison == 0) continue;
            wk_iter_swap_dims(it, at, j);
            if (labels) {
                int label = labels[at];
                labels[at] = labels[j];
                labels[j] = label;
            }
            at = j;
            moved = true;
        }
    }
    return moved;
}

void wk_iter_arrange(wick_iter *it) {
    wk_iter_merge(it);
    if (wk_iter_sort(it, NULL)) wk_iter_merge(it);
}

void wk_iter_narrow(wick_iter *it, int dim, int64_t start, int64_t length) {
    it->size[dim] = length;
    it->numel = wk_product_of(it->size, it->ndim);
    for (int k = 0; k < it->operand_count; k++) {
        /* An empty walk has no first element, and `start` may lie outside the memory. */
        if (it->numel > 0) it->operand[k].data += start * it->operand[k].stride[dim];
    }
}

void wk_iter_offsets(const wick_iter *it, int first_dim, int64_t position, int64_t *offset) {
    for (int k = 0; k < it->operand_count; k++) offset[k] = 0;
    for (int d = first_dim; position > 0; d++) {
        int64_t index = position < it->size[d] ? position : position % it->size[d];
        position = position < it->size[d] ? 0 : position / it->size[d];
        for (int k = 0; k < it->operand_count; k++) offset[k] += index * it->operand[k].stride[d];
    }
}

void wk_iter_seek(const wick_iter *it, int first_dim, int64_t position, char **data) {
    int64_t offset[WK_ITER_MAX_OPERANDS];
    wk_iter_offsets(it, first_dim, position, offset);
    for (int k = 0; k < it->operand_count; k++) data[k] = it->operand[k].data + offset[k];
}
