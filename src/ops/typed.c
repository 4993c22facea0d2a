/* Generated from the op table by `make generate`. Do not edit. */
/* clang-format off */
#include "graph/typed.h"

#include <wick/ops.h>

extern const wick_op wk_op_abs;
wick_tensor *wick_abs(wick_tensor *input, const wick_abs_opts *opts) {
    return wk_typed_tensor(&wk_op_abs, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_add;
wick_tensor *wick_add(wick_tensor *input, wick_tensor *other, const wick_add_opts *opts) {
    return wk_typed_tensor(&wk_op_add, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_contiguous;
wick_tensor *wick_contiguous(wick_tensor *input, const wick_contiguous_opts *opts) {
    return wk_typed_tensor(&wk_op_contiguous, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_cumprod;
wick_tensor *wick_cumprod(wick_tensor *input, const wick_cumprod_opts *opts) {
    return wk_typed_tensor(&wk_op_cumprod, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_cumsum;
wick_tensor *wick_cumsum(wick_tensor *input, const wick_cumsum_opts *opts) {
    return wk_typed_tensor(&wk_op_cumsum, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_div;
wick_tensor *wick_div(wick_tensor *input, wick_tensor *other, const wick_div_opts *opts) {
    return wk_typed_tensor(&wk_op_div, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_eq;
wick_tensor *wick_eq(wick_tensor *input, wick_tensor *other, const wick_eq_opts *opts) {
    return wk_typed_tensor(&wk_op_eq, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_exp;
wick_tensor *wick_exp(wick_tensor *input, const wick_exp_opts *opts) {
    return wk_typed_tensor(&wk_op_exp, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_ge;
wick_tensor *wick_ge(wick_tensor *input, wick_tensor *other, const wick_ge_opts *opts) {
    return wk_typed_tensor(&wk_op_ge, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_gt;
wick_tensor *wick_gt(wick_tensor *input, wick_tensor *other, const wick_gt_opts *opts) {
    return wk_typed_tensor(&wk_op_gt, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_le;
wick_tensor *wick_le(wick_tensor *input, wick_tensor *other, const wick_le_opts *opts) {
    return wk_typed_tensor(&wk_op_le, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_log;
wick_tensor *wick_log(wick_tensor *input, const wick_log_opts *opts) {
    return wk_typed_tensor(&wk_op_log, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_lt;
wick_tensor *wick_lt(wick_tensor *input, wick_tensor *other, const wick_lt_opts *opts) {
    return wk_typed_tensor(&wk_op_lt, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_median;
wick_list *wick_median(wick_tensor *input, const wick_median_opts *opts) {
    return wk_typed_list(&wk_op_median, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_mul;
wick_tensor *wick_mul(wick_tensor *input, wick_tensor *other, const wick_mul_opts *opts) {
    return wk_typed_tensor(&wk_op_mul, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_ne;
wick_tensor *wick_ne(wick_tensor *input, wick_tensor *other, const wick_ne_opts *opts) {
    return wk_typed_tensor(&wk_op_ne, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_neg;
wick_tensor *wick_neg(wick_tensor *input, const wick_neg_opts *opts) {
    return wk_typed_tensor(&wk_op_neg, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_sqrt;
wick_tensor *wick_sqrt(wick_tensor *input, const wick_sqrt_opts *opts) {
    return wk_typed_tensor(&wk_op_sqrt, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_square;
wick_tensor *wick_square(wick_tensor *input, const wick_square_opts *opts) {
    return wk_typed_tensor(&wk_op_square, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_sub;
wick_tensor *wick_sub(wick_tensor *input, wick_tensor *other, const wick_sub_opts *opts) {
    return wk_typed_tensor(&wk_op_sub, (wick_value[]){WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}

extern const wick_op wk_op_to;
wick_tensor *wick_to(wick_tensor *input, const wick_to_opts *opts) {
    return wk_typed_tensor(&wk_op_to, (wick_value[]){WICK_TENSOR(input)}, opts);
}

extern const wick_op wk_op_where;
wick_tensor *wick_where(wick_tensor *condition, wick_tensor *input, wick_tensor *other,
                        const wick_where_opts *opts) {
    return wk_typed_tensor(&wk_op_where, (wick_value[]){WICK_TENSOR(condition), WICK_TENSOR(input), WICK_TENSOR(other)}, opts);
}
