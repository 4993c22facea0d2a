/* Changing a public iterator, and cutting it into parts. */
#include "iter/handle.h"
#include "iter/operands.h"
#include "tensor/overlap.h"

#include <inttypes.h>

static bool has_dim(const wick_iterator *iterator, int dim) {
    return wk_present(iterator, "the iterator") &&
           wk_check_iterator_index("dim", dim, iterator->info.ndim);
}

static bool check_span(const wick_iterator *iterator, int dim, int64_t start, int64_t length) {
    int64_t size = iterator->it.size[dim];
    return (start >= 0 && length >= 0 && length <= size - start) ||
           wk_fail(WICK_ERROR_INDEX,
                   "%" PRId64 " position(s) from %" PRId64 " do not lie in dim %d of size %" PRId64,
                   length, start, dim, size);
}

static void narrow(wick_iterator *iterator, int dim, int64_t start, int64_t length) {
    if (wk_is_reduced(iterator, dim)) {
        iterator->info.accumulate |= start > 0;
        iterator->info.final_output &= start + length == iterator->it.size[dim];
    }
    iterator->view_offsets[dim] += start;
    wick_iter *it = &iterator->it;
    wk_iter_narrow(it, dim, start, length);
    /* A reduction of no elements still has outputs to point at. */
    if (it->numel == 0 && length > 0 && iterator->info.output_numel > 0) {
        for (int k = 0; k < it->output_count; k++)
            it->operand[k].data += start * it->operand[k].stride[dim];
    }
    wk_iterator_refresh(iterator);
}

wick_status wick_iter_narrow(wick_iterator *iterator, int dim, int64_t start, int64_t length) {
    if (!has_dim(iterator, dim) || !check_span(iterator, dim, start, length))
        return wick_error_code();
    narrow(iterator, dim, start, length);
    return WICK_OK;
}

wick_status wick_iter_select(wick_iterator *iterator, int first_dim, wick_value indices) {
    const int64_t *index;
    int count;
    if (!has_dim(iterator, first_dim) || !wk_read_integers(&indices, "indices", &index, &count))
        return wick_error_code();
    if (count != iterator->info.ndim - first_dim) {
        return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "%d indices for the %d dim(s) from dim %d on",
                                 count, iterator->info.ndim - first_dim, first_dim));
    }
    for (int i = 0; i < count; i++) {
        if (!check_span(iterator, first_dim + i, index[i], 1)) return wick_error_code();
    }
    for (int i = 0; i < count; i++) narrow(iterator, first_dim + i, index[i], 1);
    return WICK_OK;
}

wick_iterator *wick_iter_split(wick_iterator *iterator, int dim) {
    if (!has_dim(iterator, dim)) return NULL;
    int64_t size = iterator->it.size[dim];
    if (size < 2)
        return wk_fail_null(WICK_ERROR_SHAPE, "dim %d of size %" PRId64 " cannot be split", dim,
                            size);
    wick_iterator *first = wick_iter_clone(iterator);
    if (!first) return NULL;
    narrow(first, dim, 0, size / 2);
    narrow(iterator, dim, size / 2, size - size / 2);
    return first;
}

wick_status wick_iter_remove(wick_iterator *iterator, int operand) {
    if (!wick_iter_operand(iterator, operand)) return wick_error_code();
    wick_iter *it = &iterator->it;
    if (it->operand_count == 1)
        return wk_status(
            wk_fail(WICK_ERROR_ARGUMENT, "an iterator's only operand cannot be removed"));
    wk_let_go(&iterator->held[operand]);
    it->operand_count--;
    if (operand < it->output_count) it->output_count--;
    for (int k = operand; k < it->operand_count; k++) {
        it->operand[k] = it->operand[k + 1];
        iterator->held[k] = iterator->held[k + 1];
    }
    wk_iterator_refresh(iterator);
    return WICK_OK;
}

static bool check_alike(const wick_tensor *tensor, const wick_tensor *old) {
    bool alike = wk_dtype(tensor) == wk_dtype(old) &&
                 wk_same_shape(&tensor->layout, &old->layout) &&
                 wk_has_strides(tensor, &old->layout);
    return alike || wk_fail(wk_dtype(tensor) == wk_dtype(old) ? WICK_ERROR_SHAPE : WICK_ERROR_DTYPE,
                            "%s %s with strides %s cannot replace %s %s with strides %s",
                            wick_dtype_name(wk_dtype(tensor)), wk_shape_text(&tensor->layout).chars,
                            wk_syms_text(tensor->layout.stride, wk_ndim(tensor)).chars,
                            wick_dtype_name(wk_dtype(old)), wk_shape_text(&old->layout).chars,
                            wk_syms_text(old->layout.stride, wk_ndim(old)).chars);
}

static bool check_newcomer(const wick_iterator *iterator, int operand, wick_tensor *tensor) {
    int outputs = iterator->it.output_count;
    if (operand < outputs && !wk_check_out(&tensor, 0, &tensor->layout)) return false;
    for (int k = 0; k < iterator->it.operand_count; k++) {
        const wick_tensor *other = iterator->held[k].tensor;
        if (k == operand || (k >= outputs && operand >= outputs)) continue;
        if (k >= outputs || operand >= outputs) {
            if (!wk_check_apart(k < outputs ? other : tensor, k < outputs ? tensor : other,
                                iterator->reduces))
                return false;
        } else if (wk_overlap_of(tensor, other) != WK_APART) {
            return wk_fail(WICK_ERROR_ARGUMENT, "two tensors of out overlap");
        }
    }
    return true;
}

wick_status wick_iter_replace(wick_iterator *iterator, int operand, wick_tensor *tensor) {
    if (!wick_iter_operand(iterator, operand) || !wk_check_data(tensor) ||
        !check_alike(tensor, iterator->held[operand].tensor) ||
        !check_newcomer(iterator, operand, tensor)) {
        return wick_error_code();
    }
    wk_held old = iterator->held[operand];
    wk_held held = iterator->held[operand] = wk_hold(tensor, !iterator->borrows, true);
    char **data = &iterator->it.operand[operand].data;
    *data = held.origin + (*data - old.origin);
    wk_let_go(&old);
    wk_iterator_refresh(iterator);
    return WICK_OK;
}

/* Consumes `rest`. Each level halves a dim, so the recursion is shallow. */
static wick_status visit_32bit(wick_iterator *rest, wick_part_fn *visit, void *context) {
    if (!rest) return wick_error_code();
    wick_status status = WICK_OK;
    while (status == WICK_OK && !rest->info.fits_32bit)
        status = visit_32bit(wick_iter_split(rest, rest->info.dim_to_split), visit, context);
    if (status == WICK_OK) status = visit(context, rest);
    wick_iter_free(rest);
    return status;
}

static bool can_visit(const wick_iterator *iterator, wick_part_fn *visit) {
    return wk_present(iterator, "the iterator") &&
           (visit || wk_fail(WICK_ERROR_ARGUMENT, "the function to visit parts with is NULL"));
}

wick_status wick_iter_each_32bit(const wick_iterator *iterator, wick_part_fn *visit,
                                 void *context) {
    if (!can_visit(iterator, visit)) return wick_error_code();
    return visit_32bit(wick_iter_clone(iterator), visit, context);
}

wick_status wick_iter_each_output(const wick_iterator *iterator, wick_part_fn *visit,
                                  void *context) {
    if (!can_visit(iterator, visit)) return wick_error_code();
    wick_status status = WICK_OK;
    for (int64_t i = 0; status == WICK_OK && i < iterator->info.output_numel; i++) {
        wick_iterator *part = wick_iter_clone(iterator);
        if (!part) return wick_error_code();
        int64_t position = i;
        for (int d = 0; d < iterator->info.ndim; d++) {
            if (wk_is_reduced(iterator, d)) continue;
            narrow(part, d, position % iterator->it.size[d], 1);
            position /= iterator->it.size[d];
        }
        status = visit(context, part);
        wick_iter_free(part);
    }
    return status;
}
