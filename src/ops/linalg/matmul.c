/* Matrix products. */
#include "gpu/product.h"
#include "graph/derivative.h"
#include "graph/fusion.h"
#include "ops/linalg/batch.h"
#include "ops/linalg/gemm.h"
#include "ops/linalg/multiply.h"
#include "ops/reduce/bound.h"
#include "ops/temporary.h"
#include "plan/pass.h"

#include <string.h>
#include <wick/ops.h>

enum { INPUT, OTHER };

/* A vector counts as one row on the left, and as one column on the right. */
static wk_layout as_matrices(const wk_layout *operand, int side) {
    wk_layout matrices = *operand;
    if (operand->ndim == 1) wk_insert_dim(&matrices, side == INPUT ? 0 : 1, sym_of(1), sym_of(1));
    return matrices;
}

static bool product_layout(const wk_call *call, wk_layout *product) {
    const wk_layout *input = wk_arg_layout(call, INPUT), *other = wk_arg_layout(call, OTHER);
    wk_layout a = as_matrices(input, INPUT), b = as_matrices(other, OTHER);
    wick_sym columns = a.size[a.ndim - 1], rows = b.size[b.ndim - 2];
    if (!sym_require(sym_eq(columns, rows)))
        return wk_fail(WICK_ERROR_SHAPE, "cannot multiply %s by %s: %s columns but %s rows",
                       wk_shape_text(input).chars, wk_shape_text(other).chars,
                       wk_sym_text(columns).chars, wk_sym_text(rows).chars);
    return wk_layout_per_pair(product, a.dtype, &a, &b, a.size[a.ndim - 2], b.size[b.ndim - 1]);
}

static int matmul_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *b = wk_arg_layout(call, OTHER);
    if (a->ndim == 0 || b->ndim == 0)
        return wk_fail(WICK_ERROR_SHAPE, "both operands need a dim, not %s and %s",
                       wk_shape_text(a).chars, wk_shape_text(b).chars);
    if (a->dtype != b->dtype)
        return wk_fail(WICK_ERROR_DTYPE, "the operands must have one dtype, not %s and %s",
                       wick_dtype_name(a->dtype), wick_dtype_name(b->dtype));
    if (a->dtype == WICK_BOOL8)
        return wk_fail(WICK_ERROR_DTYPE, "bool has no matrix product; cast it to a number type");
    if (!product_layout(call, results)) return false;
    wk_dims row = 1U << (results->ndim - 2), column = row << 1;
    wk_remove_dims(results, (a->ndim == 1 ? row : 0) | (b->ndim == 1 ? column : 0));
    return 1;
}

static bool check_ranks(const wk_call *call, int ndim) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *b = wk_arg_layout(call, OTHER);
    return (a->ndim == ndim && b->ndim == ndim) ||
           wk_fail(WICK_ERROR_SHAPE, "both operands must have %d dims, not %s and %s", ndim,
                   wk_shape_text(a).chars, wk_shape_text(b).chars);
}

static int mm_shape(wk_call *call, wk_layout *results) {
    return check_ranks(call, 2) && matmul_shape(call, results);
}

static int bmm_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *b = wk_arg_layout(call, OTHER);
    if (!check_ranks(call, 3)) return false;
    if (!sym_require(sym_eq(a->size[0], b->size[0])))
        return wk_fail(WICK_ERROR_SHAPE, "%s and %s differ in the number of matrices",
                       wk_shape_text(a).chars, wk_shape_text(b).chars);
    return matmul_shape(call, results);
}

/* Sums of products of narrow integers are exact in float64 while they stay within 2^53. */
static wick_dtype working_dtype(wick_dtype dtype, int64_t depth) {
    if (wk_is_floating(dtype)) return wk_working_float(dtype);
    return wk_itemsize(dtype) <= 2 && depth <= 1 << (53 - 30) ? WICK_FLOAT64 : WICK_INT64;
}

static wick_tensor *temporary_view(wk_call *call, wick_tensor *base, const wk_layout *layout) {
    return base ? wk_temp(call, wk_tensor_view(base->storage, layout)) : NULL;
}

/* The operand itself if wk_gemm takes it; else a copy, with each broadcast matrix only once. */
static wick_tensor *ready_operand(wk_call *call, int side, wick_dtype dtype) {
    wick_tensor *x = wk_arg_tensor(call, side);
    wk_layout layout = as_matrices(&x->layout, side);
    if (wk_ndim(x) == 1 && !(x = temporary_view(call, x, &layout))) return NULL;
    if (layout.dtype == dtype &&
        wk_gemm_takes(dtype, wk_matrix_at(x, x, 0), wk_rows(x), wk_columns(x)))
        return x;
    for (int d = 0; d < layout.ndim - 2; d++) {
        if (wk_step(x, d) == 0) layout.size[d] = sym_of(1);
    }
    x = temporary_view(call, x, &layout);
    return x ? wk_temp(call, wk_dense_copy(x, dtype)) : NULL;
}

static bool check_length(int64_t length) {
    return length <= WK_GEMM_MAX_SIZE ||
           wk_fail(WICK_ERROR_OVERFLOW, "a matrix may have at most %d columns, not %s",
                   WK_GEMM_MAX_SIZE, wk_sym_text(sym_of(length)).chars);
}

/* wk_multiply wraps. Where it might, `dot` says whether a result does. */
static bool check_fits_int64(wk_call *call, wick_tensor *a, wick_tensor *b) {
    if (wk_sums_fit(WICK_INT64, wk_columns(a), a, b)) return true;
    wick_tensor *rows = wk_temp(call, wick_unsqueeze(a, -1, NULL));
    wick_tensor *columns = wk_temp(call, wick_unsqueeze(b, -3, NULL));
    return wk_temp(call, wick_dot(rows, columns, WICK_OPTS(wick_dot_opts, .dim = WICK_INT(-2))));
}

/* `context` is the side that comes first in the block. */
static wick_tensor *multiply_block(void *context, wick_tensor *const *block) {
    int first = *(const int *)context;
    const wick_to_opts *working =
        WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(working_dtype(wk_dtype(*block), 0)));
    wick_tensor *a = wick_to(block[first], working), *b = wick_to(block[!first], working);
    wick_tensor *product = wick_matmul(a, b, NULL);
    wick_release(a);
    wick_release(b);
    return product;
}

/* The side of a product of floating matrices that is cut along the dim that is summed; or -1. */
static int side_cut_in_depth(const wk_cut_tensor *sides) {
    if (wk_ndim(sides[INPUT].tensor) > 2 || wk_ndim(sides[OTHER].tensor) > 2 ||
        !wk_is_floating(wk_dtype(sides->tensor)))
        return -1;
    for (int side = INPUT; side <= OTHER; side++) {
        if (wk_should_stream(sides[side].tensor) &&
            wk_outermost_dim(&sides[side].tensor->layout) == sides[side].dim)
            return side;
    }
    return -1;
}

static bool matmul_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    int64_t depth = wk_columns(wk_arg_tensor(call, INPUT));
    if (wk_count(result) == 0) return true;
    if (depth == 0) {
        memset(wk_data(result), 0, wk_count(result) * wk_itemsize(wk_dtype(result)));
        return true;
    }
    wk_cut_tensor sides[] = {{wk_arg_tensor(call, INPUT), wk_arg_layout(call, INPUT)->ndim - 1},
                             {wk_arg_tensor(call, OTHER), 0}};
    int first = call->lazy ? side_cut_in_depth(sides) : -1;
    if (first >= 0)
        return wk_sum_blocks(result, (wk_cut_tensor[]){sides[first], sides[!first]}, 2,
                             multiply_block, &first);
    wk_layout layout;
    if (!wk_realize_args(call) || !product_layout(call, &layout) || !check_length(depth) ||
        !check_length(sym_value(layout.size[layout.ndim - 1])))
        return false;
    wick_dtype dtype = working_dtype(layout.dtype, depth);
    wick_tensor *a = ready_operand(call, INPUT, dtype);
    wick_tensor *b = a ? ready_operand(call, OTHER, dtype) : NULL;
    if (!b || (dtype == WICK_INT64 && !check_fits_int64(call, a, b))) return false;
    if (layout.ndim != wk_ndim(result) && !(result = temporary_view(call, result, &layout)))
        return false;
    if (dtype == layout.dtype) return wk_multiply(a, b, result);
    wick_tensor *wide = wk_open_result(call, result, dtype);
    if (!wide || !wk_multiply(a, b, wide)) return false;
    if (dtype == WICK_FLOAT64) wide = wk_temp(call, wk_dense_copy(wide, WICK_INT64));
    return wide && wk_store_sums(result, wide);
}

static bool suits_gpu(const wk_call *call) {
    wick_tensor *a = wk_arg_tensor(call, INPUT), *b = wk_arg_tensor(call, OTHER);
    return wk_ndim(a) > 0 && wk_count(a) > 0 && wk_count(b) > 0 &&
           wk_gpu_multiplies(call->device, wk_dtype(a)) &&
           wk_sums_fit(wk_dtype(a), wk_size(a, wk_ndim(a) - 1), a, b);
}

static bool matmul_on_gpu(wk_call *call, wick_tensor *const *results) {
    wick_tensor *factors[2];
    for (int side = INPUT; side <= OTHER; side++) {
        wick_tensor *x = wk_arg_tensor(call, side);
        wk_layout matrices = as_matrices(&x->layout, side);
        factors[side] = temporary_view(call, x, &matrices);
        if (!factors[side]) return false;
    }
    wk_layout layout;
    wick_tensor *result =
        product_layout(call, &layout) ? temporary_view(call, results[0], &layout) : NULL;
    return result && wk_multiply_on_gpu(factors[INPUT], factors[OTHER], result);
}

#define PRODUCT(rule) WK_KERNEL(rule, matmul_run, matmul_on_gpu, suits_gpu, .streams = true)
#define DTYPE_WORDS \
    "The operands share a dtype, not bool. Halves are summed in float32. " WK_MUST_FIT_WORDS
#define FACTORS                                               \
    WK_PARAMS(WK_OPERAND("input", TENSOR, "the left factor"), \
              WK_OPERAND("other", TENSOR, "the right factor"))

static wick_tensor *transposed(wk_call *call, wick_tensor *x) {
    return wk_temp(call, wick_transpose(x, -1, -2, NULL));
}

/* The product, stored by columns if the model is: a weight's gradient then lies as the weight does.
 */
static wick_tensor *product_like(wk_call *call, wick_tensor *a, wick_tensor *b,
                                 const wick_tensor *model) {
    int last = wk_ndim(model) - 1;
    if (wk_step(model, last - 1) >= wk_step(model, last))
        return wk_temp(call, wick_matmul(a, b, NULL));
    return transposed(call,
                      wk_temp(call, wick_matmul(transposed(call, b), transposed(call, a), NULL)));
}

static wick_tensor *product_derivative(wk_backward *b) {
    wk_call *call = &b->call;
    wick_tensor *left = wk_arg_tensor(call, INPUT), *right = wk_arg_tensor(call, OTHER);
    wick_tensor *grad = b->grads[0];
    bool is_row = wk_ndim(left) == 1, is_column = wk_ndim(right) == 1;
    if (is_column) {
        right = wk_temp(call, wick_unsqueeze(right, -1, NULL));
        grad = wk_temp(call, wick_unsqueeze(grad, -1, NULL));
    }
    if (is_row) {
        left = wk_temp(call, wick_unsqueeze(left, -2, NULL));
        grad = wk_temp(call, wick_unsqueeze(grad, -2, NULL));
    }
    if (!left || !right || !grad) return NULL;
    if (b->at == INPUT) return product_like(call, grad, transposed(call, right), left);

    /* A matrix that serves a whole batch gets its sum from one product. */
    if (wk_ndim(right) == 2 && wk_ndim(left) > 2) {
        const wick_flatten_opts *rows = WICK_OPTS(wick_flatten_opts, .end_dim = WICK_INT(-2));
        left = wk_temp(call, wick_flatten(left, rows));
        grad = wk_temp(call, wick_flatten(grad, rows));
    }
    wick_tensor *gradient = product_like(call, transposed(call, left), grad, right);
    return is_column ? wk_temp(call, wick_select(gradient, -1, WICK_INT(0), NULL)) : gradient;
}

WK_OP(matmul) = {
    {.name = "matmul",
     .family = "linalg",
     .summary = "The matrix product of vectors, matrices or batches of them",
     .details = "[...,N,K] and [...,K,M] give [...,N,M], and the leading dims broadcast. A vector "
                "is a row on the left and a column on the right, and the result lacks that "
                "dim. " DTYPE_WORDS,
     .result_dtype = "the operands'",
     .example = "torch matmul '[[1,2],[3,4]]' '[1,1]' --print",
     .example_output = "[3.0,7.0]"},
    FACTORS,
    PRODUCT(matmul_shape),
    WK_DERIVATIVE(product_derivative),
    .batch = WK_BATCH_PRODUCT,
};

WK_OP(mm) = {
    {.name = "mm",
     .family = "linalg",
     .summary = "The product of two matrices",
     .details = "[N,K] and [K,M] give [N,M]. " DTYPE_WORDS,
     .result_dtype = "the operands'",
     .example = "torch mm '[[1,2],[3,4]]' '[[0,1],[1,0]]' --print",
     .example_output = "[[2.0,1.0],[4.0,3.0]]"},
    FACTORS,
    PRODUCT(mm_shape),
    WK_DERIVATIVE(product_derivative),
    .batch = WK_BATCH_PRODUCT,
};

WK_OP(bmm) = {
    {.name = "bmm",
     .family = "linalg",
     .summary = "The products of two batches of matrices",
     .details = "[B,N,K] and [B,K,M] give [B,N,M]. " DTYPE_WORDS,
     .result_dtype = "the operands'",
     .example = "torch bmm '[[[1,2]],[[3,4]]]' '[[[1],[1]],[[2],[0]]]' --print",
     .example_output = "[[[3.0]],[[6.0]]]"},
    FACTORS,
    PRODUCT(bmm_shape),
    WK_DERIVATIVE(product_derivative),
};
