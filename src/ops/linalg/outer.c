/* Products that sum over no dim, and so are made of pointwise steps. */
#include "ops/temporary.h"

enum { INPUT, OTHER, DIM };

static bool fail_shapes(const wk_call *call, const char *need) {
    return wk_fail(WICK_ERROR_SHAPE, "input %s and other %s must %s",
                   wk_shape_text(wk_arg_layout(call, INPUT)).chars,
                   wk_shape_text(wk_arg_layout(call, OTHER)).chars, need);
}

static bool outer(wk_call *call) {
    wick_tensor *a = wk_arg_tensor(call, INPUT), *b = wk_arg_tensor(call, OTHER);
    if (wk_ndim(a) != 1 || wk_ndim(b) != 1) return fail_shapes(call, "be vectors");
    return wk_return(call, wick_mul(wk_temp(call, wick_unsqueeze(a, 1, NULL)), b, NULL));
}

WK_OP(outer) = {
    {.name = "outer",
     .family = "linalg",
     .summary = "The matrix of each element of a vector times each of another",
     .result_dtype = "the operands' common dtype",
     .example = "torch outer '[1,2]' '[3,4]' --print",
     .example_output = "[[3.0,4.0],[6.0,8.0]]"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "a vector, with an element for each row"),
              WK_OPERAND("other", TENSOR, "a vector, with an element for each column")),
    WK_COMPOSITE(outer),
};

/* The size of a dim when sizes of 1 are put in front, up to `ndim` dims. */
static wick_sym aligned_size(const wick_tensor *x, int ndim, int dim) {
    int own = dim - (ndim - wk_ndim(x));
    return own < 0 ? sym_of(1) : x->layout.size[own];
}

static wick_tensor *row_major_as(wk_call *call, wick_tensor *x, const wick_sym *size, int ndim) {
    x = wk_temp(call, wick_contiguous(x, NULL));
    return wk_temp(call, wick_reshape(x, wk_sizes_value(size, ndim), NULL));
}

/* The operands' dims are interleaved, so that their broadcast product has the result's order.
 * Those of size 1 are left out, to stay within the limit on dims. */
static bool kron(wk_call *call) {
    wick_tensor *x[] = {wk_arg_tensor(call, INPUT), wk_arg_tensor(call, OTHER)};
    int ndim = (int)wk_max(wk_ndim(x[0]), wk_ndim(x[1])), count = 0;
    if (x[0]->is_number || x[1]->is_number) return wk_return(call, wick_mul(x[0], x[1], NULL));

    bool crowded = wk_ndim(x[0]) + wk_ndim(x[1]) > WICK_MAX_DIMS;
    wick_sym size[WICK_MAX_DIMS] = {{0}}, spread[2][2 * WICK_MAX_DIMS] = {{{0}}};
    for (int d = 0; d < ndim; d++) {
        size[d] = sym_mul(aligned_size(x[0], ndim, d), aligned_size(x[1], ndim, d));
        if (!sym_is_valid(size[d])) return false;
        for (int k = 0; k < 2; k++) {
            spread[k][count] = aligned_size(x[k], ndim, d);
            spread[1 - k][count] = sym_of(1);
            wick_symbool unit = sym_is(spread[k][count], 1);
            count += !(crowded ? sym_choose(unit) : sym_known(unit));
        }
    }
    for (int k = 0; k < 2; k++) x[k] = row_major_as(call, x[k], spread[k], count);
    wick_tensor *product = wk_temp(call, wick_mul(x[0], x[1], NULL));
    return wk_return(call, wick_reshape(product, wk_sizes_value(size, ndim), NULL));
}

WK_OP(kron) = {
    {.name = "kron",
     .family = "linalg",
     .summary = "The Kronecker product: a scaled copy of other for each element of the input",
     .details = "Between them the operands can have 16 dims of a size other than 1.",
     .result_dtype = "the operands' common dtype",
     .example = "torch kron '[1,10]' '[1,2,3]' --print",
     .example_output = "[1.0,2.0,3.0,10.0,20.0,30.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("other", TENSOR, "the block that is repeated")),
    WK_COMPOSITE(kron),
};

static bool find_cross_dim(const wk_call *call, int *dim) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *b = wk_arg_layout(call, OTHER);
    if (a->ndim != b->ndim || a->ndim == 0)
        return fail_shapes(call, "have the same number of dims, at least 1");
    if (wk_given(call, DIM)) {
        if (!wk_wrap_dim(wk_arg_int(call, DIM), a->ndim, dim)) return false;
    } else {
        for (*dim = 0; *dim < a->ndim - 1 && !sym_choose(sym_is(a->size[*dim], 3));) ++*dim;
    }
    return (sym_require(sym_is(a->size[*dim], 3)) && sym_require(sym_is(b->size[*dim], 3))) ||
           fail_shapes(call, "have size 3 in the dim of the product");
}

/* Floats are widened, so that narrower ones multiply exactly and their difference keeps its
 * digits. */
static wick_tensor *component(wk_call *call, int operand, int dim, int index) {
    wick_tensor *x = wk_arg_tensor(call, operand);
    wick_dtype wide = wk_is_floating(wk_dtype(x)) ? WICK_FLOAT64 : wk_dtype(x);
    x = wk_temp(call, wick_select(x, dim, WICK_INT(index % 3), NULL));
    return wk_temp_as(call, x, wide);
}

static wick_tensor *term(wk_call *call, int dim, int i, int j) {
    return wk_temp(call,
                   wick_mul(component(call, INPUT, dim, i), component(call, OTHER, dim, j), NULL));
}

static bool cross(wk_call *call) {
    wick_dtype dtype = wk_arg_layout(call, INPUT)->dtype, other = wk_arg_layout(call, OTHER)->dtype;
    if (dtype != other || dtype == WICK_BOOL8)
        return wk_fail(WICK_ERROR_DTYPE,
                       "input and other must have one numeric dtype, got %s and %s",
                       wick_dtype_name(dtype), wick_dtype_name(other));
    int dim = 0;
    wk_layout shape = *wk_arg_layout(call, INPUT);
    if (!find_cross_dim(call, &dim) || !wk_broadcast(&shape, wk_arg_layout(call, OTHER)))
        return false;
    wick_tensor *parts[3];
    for (int i = 0; i < 3; i++) {
        wick_tensor *wide = wk_temp(
            call, wick_sub(term(call, dim, i + 1, i + 2), term(call, dim, i + 2, i + 1), NULL));
        parts[i] = wk_temp_as(call, wide, dtype);
        if (!parts[i]) return false;
    }
    return wk_return(call, wick_stack(WICK_TENSOR_ARRAY(parts, 3),
                                      WICK_OPTS(wick_stack_opts, .dim = WICK_INT(dim))));
}

WK_OP(cross) = {
    {.name = "cross",
     .family = "linalg",
     .summary = "The cross product of vectors of 3 elements",
     .result_dtype = "the operands', which must be the same",
     .example = "torch cross '[1,2,3]' '[4,5,6]' --print",
     .example_output = "[-3.0,6.0,-3.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("other", TENSOR, "broadcasts with the input in the other dims"),
              WK_OPTION("dim", INT, "the dim of the vectors; when not given, the first of size 3")),
    WK_FUSED_COMPOSITE(cross),
};
