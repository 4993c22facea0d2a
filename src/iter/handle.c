/* A public iterator's life, and what can be asked of it. */
#include "iter/handle.h"

#include "base/memory.h"
#include "tensor/overlap.h"

#include <stdlib.h>

static void retain(const wk_held *held) {
    if (!held->owned) return;
    wick_retain(held->tensor);
    wk_storage_retain(held->storage);
}

wk_held wk_hold(wick_tensor *tensor, bool owned, bool given) {
    wk_held held = {tensor, tensor->storage, wk_data(tensor), owned, given};
    retain(&held);
    return held;
}

void wk_let_go(const wk_held *held) {
    if (!held->owned) return;
    wk_storage_release(held->storage);
    wick_release(held->tensor);
}

bool wk_check_apart(const wick_tensor *output, const wick_tensor *input, bool reduces) {
    wk_overlap overlap = wk_overlap_of(output, input);
    return overlap == WK_APART || (overlap == WK_COINCIDE && !reduces) ||
           wk_fail(WICK_ERROR_ARGUMENT, "out of shape %s overlaps an input of shape %s",
                   wk_shape_text(&output->layout).chars, wk_shape_text(&input->layout).chars);
}

bool wk_check_iterator_index(const char *what, int index, int count) {
    return (index >= 0 && index < count) ||
           wk_fail(WICK_ERROR_INDEX, "%s %d is out of range: the iterator has %d", what, index,
                   count);
}

/* Bytes from an operand's first element to its last along a dim. */
static int64_t span(const wick_iter *it, int operand, int dim) {
    return it->numel == 0 ? 0 : (it->size[dim] - 1) * it->operand[operand].stride[dim];
}

/* A dim along which nothing moves still counts its positions, which must fit in 32 bits too. */
static int widest_dim(const wick_iter *it) {
    int widest = -1;
    int64_t most = 0;
    for (int d = it->ndim - 1; d >= 0; d--) {
        int64_t extent = it->size[d] - 1;
        for (int k = 0; k < it->operand_count; k++) extent = wk_max(extent, span(it, k, d));
        if (extent <= most) continue;
        most = extent;
        widest = d;
    }
    return widest;
}

static bool is_one_run(const wick_iter *it, const wk_operand *operand) {
    int64_t expected = wk_itemsize(operand->dtype);
    for (int d = 0; it->numel > 0 && d < it->ndim; d++) {
        if (it->size[d] > 1 && operand->stride[d] != expected) return false;
        expected *= it->size[d];
    }
    return true;
}

static void refresh_operand(wick_iterator *iterator, int k) {
    const wick_iter *it = &iterator->it;
    const wk_operand *operand = &it->operand[k];
    int64_t last_offset = 0;
    for (int d = 0; d < it->ndim; d++) last_offset += span(it, k, d);
    iterator->inner_strides[k] = operand->stride[0];
    iterator->operand_info[k] = (wick_operand_info){
        .tensor = iterator->held[k].tensor,
        .data = operand->data,
        .strides = operand->stride,
        .device = wick_device(iterator->held[k].tensor),
        .element_size = wk_itemsize(operand->dtype),
        .dtype = operand->dtype,
        .loop_dtype = operand->tile_dtype,
        .is_scalar = it->numel > 0 && last_offset == 0,
    };
    iterator->info.is_contiguous &= is_one_run(it, operand);
    iterator->info.is_trivial_1d &= !wk_is_converted(operand);
    iterator->info.fits_32bit &= last_offset < INT32_MAX;
}

void wk_iterator_refresh(wick_iterator *iterator) {
    const wick_iter *it = &iterator->it;
    wick_iter_info *info = &iterator->info;
    info->operand_count = it->operand_count;
    info->output_count = it->output_count;
    info->input_count = it->operand_count - it->output_count;
    info->numel = it->numel;
    info->output_numel = 1;
    for (int d = 0; d < it->ndim; d++) {
        if (!wk_is_reduced(iterator, d)) info->output_numel *= it->size[d];
    }
    info->shape = it->size;
    info->view_offsets = iterator->view_offsets;
    info->inner_strides = iterator->inner_strides;
    info->permutation = iterator->permutation;
    info->inverse_permutation = iterator->inverse_permutation;
    info->reduced_dim_count = __builtin_popcount(info->reduced_dims);
    info->dim_to_split = widest_dim(it);
    info->is_contiguous = true;
    info->is_trivial_1d = info->ndim == 1;
    info->fits_32bit = it->numel <= INT32_MAX;
    for (int k = 0; k < it->operand_count; k++) refresh_operand(iterator, k);
}

wick_iterator *wick_iter_clone(const wick_iterator *iterator) {
    wick_iterator *clone = wk_present(iterator, "the iterator") ? wk_malloc(sizeof *clone) : NULL;
    if (!clone) return NULL;
    *clone = *iterator;
    for (int k = 0; k < clone->it.operand_count; k++) retain(&clone->held[k]);
    wk_iterator_refresh(clone);
    return clone;
}

void wick_iter_free(wick_iterator *iterator) {
    if (!iterator) return;
    for (int k = 0; k < iterator->it.operand_count; k++) wk_let_go(&iterator->held[k]);
    free(iterator);
}

wick_tensor *wick_iter_output(const wick_iterator *iterator, int index) {
    bool exists = wk_present(iterator, "the iterator") &&
                  wk_check_iterator_index("output", index, iterator->it.output_count);
    return exists ? wick_retain(iterator->held[index].tensor) : NULL;
}

const wick_iter_info *wick_iter_describe(const wick_iterator *iterator) {
    return wk_present(iterator, "the iterator") ? &iterator->info : NULL;
}

const wick_operand_info *wick_iter_operand(const wick_iterator *iterator, int operand) {
    bool exists = wk_present(iterator, "the iterator") &&
                  wk_check_iterator_index("operand", operand, iterator->it.operand_count);
    return exists ? &iterator->operand_info[operand] : NULL;
}
