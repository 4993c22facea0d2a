/* Building a public iterator from tensors and options. */
#include "base/memory.h"
#include "base/options.h"
#include "iter/handle.h"
#include "iter/operands.h"

#include <inttypes.h>
#include <string.h>

typedef struct request {
    wick_iter_opts opts;
    wk_inputs inputs;
    wick_tensor *outputs[WICK_ITER_MAX_OPERANDS];
    int output_count;
    bool given; /* the outputs are the caller's; otherwise they are references of ours */
    bool reduces;
    wk_dims reduced;
    wk_layout shape;
    wick_dtype common;
} request;

static bool read_tensors(wick_value value, const char *what, wick_tensor **tensors, int *count) {
    wick_tensor *const *items;
    if (!wk_read_tensors(&value, what, &items, count)) return false;
    if (*count > WICK_ITER_MAX_OPERANDS) {
        return wk_fail(WICK_ERROR_OVERFLOW, "%s has %d tensors, and the limit is %d operands", what,
                       *count, WICK_ITER_MAX_OPERANDS);
    }
    for (int k = 0; k < *count; k++) {
        if (!wk_check_data(items[k])) return false;
        tensors[k] = items[k];
    }
    return true;
}

static bool count_outputs(request *r) {
    int64_t count = r->given ? r->output_count : 1;
    if (!wk_read_int(r->opts.output_count, 0, INT64_MAX, &count,
                     "output_count must be an integer of 0 or more"))
        return false;
    if (r->given && count != r->output_count) {
        return wk_fail(WICK_ERROR_ARGUMENT, "out has %d tensor(s), and output_count is %" PRId64,
                       r->output_count, count);
    }
    if (count > WICK_ITER_MAX_OPERANDS - r->inputs.count) {
        return wk_fail(WICK_ERROR_OVERFLOW,
                       "%" PRId64 " output(s) and %d input(s) pass the limit of %d operands", count,
                       r->inputs.count, WICK_ITER_MAX_OPERANDS);
    }
    r->output_count = (int)count;
    return r->inputs.count > 0 || (r->given && count > 0 && !r->reduces) ||
           wk_fail(WICK_ERROR_ARGUMENT, "an iterator needs an input%s",
                   r->reduces ? " to reduce" : ", or out");
}

static bool settle_dtypes(request *r) {
    const wick_iter_opts *opts = &r->opts;
    if ((unsigned)opts->rule > WICK_ITER_STORED)
        return wk_fail(WICK_ERROR_ARGUMENT, "%d is not a wick_iter_rule", (int)opts->rule);
    if (opts->dtype && !wk_check_dtype(opts->dtype)) return false;
    for (int k = 0; k < WICK_ITER_MAX_OPERANDS; k++) {
        if (!opts->dtypes[k]) continue;
        if (!wk_check_dtype(opts->dtypes[k]) ||
            !wk_check_iterator_index("dtypes: operand", k, r->output_count + r->inputs.count))
            return false;
        if (k >= r->output_count) r->inputs.unpromoted |= 1U << (k - r->output_count);
    }
    bool floating = opts->rule == WICK_ITER_FLOAT;
    r->common = opts->dtype ? opts->dtype : wk_common_dtype(&r->inputs, floating);
    if (!r->common && r->given && r->output_count > 0) r->common = wk_dtype(r->outputs[0]);
    if (!r->common || floating) r->common = wk_floating_or_default(r->common);
    return true;
}

static wick_dtype loop_dtype(const request *r, int k) {
    bool output = k < r->output_count;
    if (r->opts.dtypes[k]) return r->opts.dtypes[k];
    if (r->opts.rule == WICK_ITER_BOOL && output) return WICK_BOOL8;
    if (r->opts.rule != WICK_ITER_STORED || (output && !r->given)) return r->common;
    return wk_dtype(output ? r->outputs[k] : r->inputs.tensor[k - r->output_count]);
}

static bool settle_shape(request *r, const wick_value *dim) {
    if (r->inputs.count == 0) {
        wk_layout_copy(&r->shape, &r->outputs[0]->layout);
        return true;
    }
    r->shape.dtype = WICK_FLOAT64; /* so that the bytes of any operand's walk are known to fit */
    if (!wk_broadcast_inputs(&r->inputs, &r->shape) || !wk_check_sizes(&r->shape)) return false;
    if (!dim) return true;
    const int64_t *dims;
    int count;
    r->reduced = wk_all_dims(r->shape.ndim);
    return dim->kind == WICK_VALUE_UNSET || (wk_read_integers(dim, "dim", &dims, &count) &&
                                             wk_wrap_dims(dims, count, r->shape.ndim, &r->reduced));
}

static bool result_rule(const request *r, wick_dtype dtype, wk_layout *result) {
    result->ndim = wk_reduced_sizes(result->size, &r->shape, r->reduced, true);
    if (!wk_lay_out_result(&r->inputs, dtype, result)) return false;
    if (!r->opts.keepdim) wk_remove_dims(result, r->reduced);
    return true;
}

static bool provide_output(request *r, int k) {
    wk_layout result;
    if (!result_rule(r, loop_dtype(r, k), &result)) return false;
    if (!r->given) {
        r->outputs[k] = wk_tensor_new(&result);
        if (r->outputs[k] && r->reduces)
            memset(r->outputs[k]->storage->data, 0, r->outputs[k]->storage->bytes);
        return r->outputs[k] != NULL;
    }
    if (!wk_check_out(r->outputs, k, &result)) return false;
    for (int i = 0; i < r->inputs.count; i++) {
        if (!wk_check_apart(r->outputs[k], r->inputs.tensor[i], r->reduces)) return false;
    }
    return true;
}

/* An output that lacks the reduced dims does not broadcast, so its strides are placed anew. */
static void spread_strides(const request *r, const wick_tensor *output, wk_operand *operand) {
    int ndim = r->shape.ndim;
    for (int d = 0, kept = 0; d < ndim; d++)
        operand->stride[ndim - 1 - d] = wk_has_dim(r->reduced, d) ? 0 : wk_step(output, kept++);
}

static void bind_operands(const request *r, wick_iterator *iterator) {
    wick_iter *it = &iterator->it;
    wk_iter_bind(it, &r->shape, r->outputs, r->output_count, &r->inputs);
    for (int k = 0; k < it->operand_count; k++) {
        bool output = k < r->output_count;
        bool given = !output || r->given;
        wick_tensor *tensor = output ? r->outputs[k] : r->inputs.tensor[k - r->output_count];
        iterator->held[k] = wk_hold(tensor, !given || !r->opts.borrow, given);
        it->operand[k].tile_dtype = loop_dtype(r, k);
        if (output && r->reduced && !r->opts.keepdim) spread_strides(r, tensor, &it->operand[k]);
    }
}

/* Reduced dims merge only with each other, since outputs move along all the rest. */
static void merge_dims(wick_iterator *iterator) {
    wick_iter *it = &iterator->it;
    wk_iter_merge(it);
    iterator->info.ndim = it->size[1] == 1 ? 1 : it->ndim;
    iterator->info.reduced_dims = 0;
    for (int d = 0; iterator->reduces && d < it->ndim; d++) {
        if (it->size[d] > 1 && it->operand[0].stride[d] == 0)
            iterator->info.reduced_dims |= UINT32_C(1) << d;
    }
}

static void order_dims(const request *r, wick_iterator *iterator) {
    wick_iter *it = &iterator->it;
    int ndim = r->shape.ndim;
    for (int i = 0; i < ndim; i++) iterator->permutation[i] = ndim - 1 - i;
    if (!r->opts.row_major) wk_iter_sort(it, iterator->permutation);
    for (int i = 0; i < ndim; i++) {
        iterator->inverse_permutation[iterator->permutation[i]] = i;
        if (wk_has_dim(r->reduced, iterator->permutation[i]))
            iterator->info.reduced_dims |= UINT32_C(1) << i;
    }
    iterator->info.tensor_ndim = ndim;
    iterator->info.ndim = ndim > 0 ? ndim : 1;
    /* Without elements, or without outputs, strides would not tell which dims are reduced. */
    if (r->opts.unmerged || it->numel == 0 || (r->reduces && r->output_count == 0)) {
        wk_iter_pad(it);
    } else {
        merge_dims(iterator);
    }
}

static wick_iterator *assemble(const request *r) {
    wick_iterator *iterator = wk_calloc(1, sizeof *iterator);
    if (!iterator) return NULL;
    iterator->reduces = r->reduces;
    iterator->borrows = r->opts.borrow;
    iterator->info.common_dtype = r->common;
    iterator->info.final_output = true;
    bind_operands(r, iterator);
    order_dims(r, iterator);
    wk_iterator_refresh(iterator);
    return iterator;
}

/* `dim` is NULL unless it reduces. */
static wick_iterator *build(wick_value inputs, const wick_value *dim, const wick_iter_opts *opts) {
    request r = {.reduces = dim != NULL};
    if (!wk_read_options(&r.opts, sizeof r.opts, opts)) return NULL;
    r.given = r.opts.out.kind != WICK_VALUE_UNSET;
    bool ok = read_tensors(inputs, "inputs", r.inputs.tensor, &r.inputs.count) &&
              read_tensors(r.opts.out, "out", r.outputs, &r.output_count) && count_outputs(&r) &&
              settle_dtypes(&r) && settle_shape(&r, dim);
    for (int k = 0; ok && k < r.output_count; k++) ok = provide_output(&r, k);
    wick_iterator *iterator = ok ? assemble(&r) : NULL;
    for (int k = 0; !r.given && k < r.output_count; k++) wick_release(r.outputs[k]);
    return iterator;
}

wick_iterator *wick_iter_new(wick_value inputs, const wick_iter_opts *opts) {
    return build(inputs, NULL, opts);
}

wick_iterator *wick_iter_reduce(wick_value inputs, wick_value dim, const wick_iter_opts *opts) {
    return build(inputs, &dim, opts);
}
