/* Ops that read or write through an index. */
#include "base/parallel.h"
#include "ops/create/create.h"
#include "ops/index/lookup.h"
#include "ops/require.h"
#include "ops/shape/inverse.h"

#include <wick/ops.h>

enum { INPUT, INDEX };

/* Every op here lists its dim last. */
static bool indexed_dim(const wk_call *call, int *dim) {
    return wk_wrap_dim(wk_arg_int(call, call->op->param_count - 1),
                       wk_arg_layout(call, INPUT)->ndim, dim);
}

static int checked_dim(const wk_call *call) {
    return wk_arg_dim(call, call->op->param_count - 1, wk_arg_layout(call, INPUT)->ndim);
}

static bool check_index_dtype(const wk_call *call) {
    const wk_layout *index = wk_arg_layout(call, INDEX);
    return index->dtype == WICK_INT64 || index->dtype == WICK_INT32 ||
           sym_known(sym_is(wk_numel(index), 0)) || wk_fail_dtype(call, INDEX, "int64 or int32");
}

/* A 0-d tensor counts as a vector of one element. */
static int rank_of(const wk_layout *layout) { return layout->ndim > 0 ? layout->ndim : 1; }
static wick_sym size_of(const wk_layout *layout, int d) {
    return layout->ndim > 0 ? layout->size[d] : sym_of(1);
}

/* The index must be no bigger than the tensor `name` in any dim but `except`, which may be -1. */
static bool check_fits(const wk_layout *index, const wk_layout *tensor, const char *name,
                       int except) {
    if (sym_known(sym_is(wk_numel(index), 0))) return true;
    if (rank_of(index) != rank_of(tensor))
        return wk_fail(WICK_ERROR_SHAPE, "index %s and %s %s must have the same number of dims",
                       wk_shape_text(index).chars, name, wk_shape_text(tensor).chars);
    for (int d = 0; d < rank_of(index); d++)
        if (d != except && !sym_require(sym_le(size_of(index, d), size_of(tensor, d))))
            return wk_fail(WICK_ERROR_SHAPE, "index %s is bigger than %s %s in dim %d",
                           wk_shape_text(index).chars, name, wk_shape_text(tensor).chars, d);
    return true;
}

static bool has_elements(const wk_call *call) {
    return wk_count(wk_arg_tensor(call, INPUT)) > 0 && wk_count(wk_arg_tensor(call, INDEX)) > 0;
}

static int gather_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wk_layout *index = wk_arg_layout(call, INDEX);
    int dim;
    return indexed_dim(call, &dim) && check_index_dtype(call) &&
           check_fits(index, input, "input", dim) &&
           wk_layout_dense(result, input->dtype, index->size, index->ndim);
}

static bool gather_run(wk_call *call, wick_tensor *const *results) {
    wk_lookup_job job = wk_lookup_job_for(results[0], results[0], wk_arg_tensor(call, INDEX),
                                          wk_arg_tensor(call, INPUT), checked_dim(call));
    return wk_run_lookup(&job);
}

WK_OP(gather) = {
    {.name = "gather",
     .family = "shape",
     .summary = "Picks an element along a dim for each element of an index",
     .details =
         "Along dim 0 of a matrix, result[i][j] is input[index[i][j]][j]. The result has the "
         "shape of the index, which may be no bigger than the input in the other dims.",
     .result_dtype = "the input's",
     .example = "torch gather '[[1,2],[3,4]]' '[[0,0],[1,0]]' --dim 1 --print",
     .example_output = "[[1.0,1.0],[4.0,3.0]]"},
    WK_PARAMS(WK_INPUT,
              WK_OPERAND("index", INDEX, "positions from 0, with as many dims as the input"),
              WK_INDEXED_DIM),
    WK_KERNEL(gather_shape, gather_run, gather_run, has_elements),
    WK_GRADIENTS("scatter_add(zeros_like(input), index, grad, dim=dim)"),
};

static int take_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wk_layout *index = wk_arg_layout(call, INDEX);
    if (!wk_require_dtype(call, INDEX, WICK_INT64)) return false;
    if (!wk_given(call, 2)) {
        wick_sym count = wk_numel(index);
        return wk_layout_dense(result, input->dtype, &count, 1);
    }
    if (index->ndim != input->ndim)
        return wk_fail(WICK_ERROR_SHAPE, "index %s and input %s must have the same number of dims",
                       wk_shape_text(index).chars, wk_shape_text(input).chars);
    if (input->ndim == 0) return wk_fail(WICK_ERROR_INDEX, "a 0-d tensor has no dim to take along");

    int dim;
    if (!indexed_dim(call, &dim)) return false;
    wk_layout_copy(result, input);
    result->size[dim] = index->size[dim];
    if (!wk_broadcast(result, index))
        return wk_fail(WICK_ERROR_SHAPE, "index %s and input %s do not broadcast outside dim %d",
                       wk_shape_text(index).chars, wk_shape_text(input).chars, dim);
    return wk_layout_dense(result, input->dtype, result->size, result->ndim);
}

static bool take_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    wick_tensor *index = wk_arg_tensor(call, INDEX);
    if (!wk_given(call, 2)) {
        input = wk_temp(call, wick_flatten(input, NULL));
        index = wk_temp(call, wick_flatten(index, NULL));
        if (!input || !index) return false;
    }
    wk_lookup_job job = wk_lookup_job_for(results[0], results[0], index, input, checked_dim(call));
    job.from_end = true;
    return wk_run_lookup(&job);
}

WK_OP(take_along_dim) = {
    {.name = "take_along_dim",
     .family = "shape",
     .summary = "Picks elements along a dim, by an index that broadcasts with the input",
     .result_dtype = "the input's",
     .example = "torch take_along_dim '[[1,2,3],[4,5,6]]' '[[-1,0]]' --dim 1 --print",
     .example_output = "[[3.0,1.0],[6.0,4.0]]"},
    WK_PARAMS(
        WK_INPUT, WK_OPERAND("index", INDEX, "int64 positions; from the end when negative"),
        WK_OPTION("dim", INT,
                  "the dim that the index runs along; when not given, both tensors are flattened")),
    WK_KERNEL(take_shape, take_run, take_run, has_elements),
    WK_DERIVATIVE(wk_derive_by_positions),
};

bool wk_slices_shape(const wk_call *call, int dim_at, wk_layout *slices) {
    const wk_layout *input = wk_arg_layout(call, INPUT), *index = wk_arg_layout(call, INDEX);
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, dim_at), input->ndim, &dim) || !check_index_dtype(call))
        return false;
    if (index->ndim > 1) return wk_fail_shape(call, INDEX, "be a vector");
    if (input->ndim == 0 && !sym_require(sym_is(wk_numel(index), 1)))
        return wk_fail_shape(call, INDEX, "have one element for a 0-d input");
    wk_layout_copy(slices, input);
    slices->size[dim] = wk_numel(index);
    return wk_layout_dense(slices, input->dtype, slices->size, slices->ndim);
}

static int select_shape(wk_call *call, wk_layout *result) {
    return wk_slices_shape(call, INDEX + 1, result);
}

static bool select_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    const wick_tensor *index = wk_arg_tensor(call, INDEX);
    int dim = checked_dim(call);
    if (wk_count(results[0]) > 0) return wk_pick_slices(results[0], input, index, dim);

    /* The slices are empty, but they must exist. */
    wk_indices indices = wk_indices_of(index);
    int64_t distinct = indices.step == 0 ? wk_min(indices.length, 1) : indices.length;
    for (int64_t i = 0; i < distinct; i++) {
        int64_t entry = wk_index_at(&indices, i);
        if (entry < 0 || entry >= wk_size(input, dim))
            return wk_fail_index(entry, dim, wk_size(input, dim));
    }
    return true;
}

static wick_tensor *select_derivative(wk_backward *b) {
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    if (checked_dim(&b->call) > 0 || wk_ndim(input) < 2 || wk_count(b->grads[0]) == 0)
        return wk_formula(b, "index_add(zeros_like(input), index, grad, dim=dim)");
    /* Whole rows are summed straight into the result. */
    wk_bind(b, "rows", WICK_INT(wk_size(input, 0)));
    return wk_formula(
        b, "reshape(embedding_backward(flatten(grad, start_dim=1), flatten(index), rows), sizes)");
}

WK_OP(index_select) = {
    {.name = "index_select",
     .family = "shape",
     .summary = "Picks whole slices of a dim, in the order of an index",
     .result_dtype = "the input's",
     .example = "torch index_select '[[1,2],[3,4],[5,6]]' '[2,0]' --print",
     .example_output = "[[5.0,6.0],[1.0,2.0]]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("index", INDEX, "a vector of positions from 0"), WK_INDEXED_DIM),
    WK_KERNEL(select_shape, select_run, select_run, has_elements),
    WK_DERIVATIVE(select_derivative),
};

enum { SRC = 2 };

int wk_scatter_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wk_layout *index = wk_arg_layout(call, INDEX);
    const wick_tensor *src = wk_arg_tensor(call, SRC);
    int dim;
    if (!indexed_dim(call, &dim) || !check_index_dtype(call) ||
        !check_fits(index, input, "input", dim))
        return false;
    return (src->is_number || (wk_require_dtype(call, SRC, input->dtype) &&
                               check_fits(index, &src->layout, "src", -1))) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

static bool element_of(wick_tensor *src, wick_dtype dtype, wk_element *element) {
    wick_value number;
    return wk_number_of(src, &number) && wk_element_from_number(element, dtype, number);
}

static int scatter_shape(wk_call *call, wk_layout *result) {
    wick_tensor *src = wk_arg_tensor(call, SRC);
    return wk_scatter_shape(call, result) &&
           (!src->is_number || sym_known(sym_is(wk_numel(wk_arg_layout(call, INDEX)), 0)) ||
            element_of(src, result->dtype, &(wk_element){0}));
}

static bool reaches_every_lane(const wick_tensor *index, const wick_tensor *input, int dim) {
    if (wk_count(index) == 0 || wk_ndim(index) != wk_ndim(input)) return false;
    for (int d = 0; d < wk_ndim(input); d++)
        if (d != dim && wk_size(index, d) != wk_size(input, d)) return false;
    return true;
}

static bool scatter_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    const wick_tensor *index = wk_arg_tensor(call, INDEX);
    wick_tensor *src = wk_arg_tensor(call, SRC);
    int dim = checked_dim(call);
    wk_lookup_job job = wk_lookup_job_for(index, src, index, results[0], dim);
    job.scatter = true;
    wk_element element;
    if (src->is_number && wk_count(index) > 0) {
        if (!element_of(src, wk_dtype(input), &element)) return false;
        job.values = (wk_window){(char *)&element, wk_dtype(input)};
    }
    wk_window initial = wk_window_on(input);
    /* Long lanes are copied beforehand, on all threads. */
    if (!call->device && reaches_every_lane(index, input, dim) && job.entries <= WK_GRAIN)
        job.initial = &initial;
    else if (!wk_copy(results[0], input))
        return false;
    return wk_run_lookup(&job);
}

/* Writes to one place are told apart by their position along the dim, as an int32. */
static bool scatter_suits_gpu(const wk_call *call) {
    const wick_tensor *index = wk_arg_tensor(call, INDEX);
    for (int d = 0; d < wk_ndim(index); d++)
        if (wk_size(index, d) > INT32_MAX) return false;
    return has_elements(call);
}

wick_tensor *wk_gradient_of_src(wk_backward *b) {
    const wk_layout *index = wk_arg_layout(&b->call, INDEX), *src = wk_arg_layout(&b->call, SRC);
    if (sym_value(wk_numel(index)) == 0) return wk_formula(b, "0");
    wick_sym margins[2 * WICK_MAX_DIMS] = {{0}};
    for (int d = 0; d < src->ndim; d++)
        margins[2 * (src->ndim - d) - 1] = sym_sub(src->size[d], size_of(index, d));
    wk_bind(b, "margins", wk_sizes_value(margins, 2 * src->ndim));
    if (sym_value(wk_numel(index)) == sym_value(wk_numel(src)))
        return wk_formula(b, "gather(grad, index, dim=dim)");
    return wk_formula(b, index->ndim > 0 ? "pad(gather(grad, index, dim=dim), margins)"
                                         : "pad(flatten(gather(grad, index, dim=dim)), margins)");
}

/* As in PyTorch, an element that a later write replaced gets the gradient too. */
static wick_tensor *scatter_derivative(wk_backward *b) {
    return b->at == SRC ? wk_gradient_of_src(b) : wk_formula(b, "scatter(grad, index, 0, dim=dim)");
}

WK_OP(scatter) = {
    {.name = "scatter",
     .family = "shape",
     .summary = "A copy with elements of src written where an index says",
     .details =
         "Along dim 0 of a matrix, result[index[i][j]][j] becomes src[i][j]. Where a position "
         "comes up more than once, the last write wins.",
     .result_dtype = "the input's",
     .example = "torch scatter '[0,0,0]' '[2,0,2]' '[7,8,9]' --print",
     .example_output = "[8.0,0.0,9.0]"},
    WK_SCATTER_PARAMS,
    WK_KERNEL(scatter_shape, scatter_run, scatter_run, scatter_suits_gpu),
    WK_DERIVATIVE(scatter_derivative),
};
