/* Generated from the op table by `make generate`. Do not edit. */
/* clang-format off */

/* A function per op. Its operands and positional parameters come first, then NULL or its
 * options, made with WICK_OPTS. Every op has the option `out`: a tensor for each result
 * (WICK_TENSOR or WICK_TENSORS), of the result's shape and of a dtype that the result can be
 * cast to, which is written and returned. */
#ifndef WICK_OPS_H
#define WICK_OPS_H

#include <wick/value.h>

/* ---- comparison ---- */

typedef struct wick_eq_opts {
    size_t size;
    wick_value out;
} wick_eq_opts;

/* Where input == other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_eq(wick_tensor *input, wick_tensor *other, const wick_eq_opts *opts);

typedef struct wick_ge_opts {
    size_t size;
    wick_value out;
} wick_ge_opts;

/* Where input >= other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_ge(wick_tensor *input, wick_tensor *other, const wick_ge_opts *opts);

typedef struct wick_gt_opts {
    size_t size;
    wick_value out;
} wick_gt_opts;

/* Where input > other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_gt(wick_tensor *input, wick_tensor *other, const wick_gt_opts *opts);

typedef struct wick_le_opts {
    size_t size;
    wick_value out;
} wick_le_opts;

/* Where input <= other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_le(wick_tensor *input, wick_tensor *other, const wick_le_opts *opts);

typedef struct wick_lt_opts {
    size_t size;
    wick_value out;
} wick_lt_opts;

/* Where input < other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_lt(wick_tensor *input, wick_tensor *other, const wick_lt_opts *opts);

typedef struct wick_ne_opts {
    size_t size;
    wick_value out;
} wick_ne_opts;

/* Where input != other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: bool. */
WICK_API wick_tensor *wick_ne(wick_tensor *input, wick_tensor *other, const wick_ne_opts *opts);

/* ---- pointwise ---- */

typedef struct wick_abs_opts {
    size_t size;
    wick_value out;
} wick_abs_opts;

/* Absolute value.
 *   input: the tensor
 * Result dtype: the input's. */
WICK_API wick_tensor *wick_abs(wick_tensor *input, const wick_abs_opts *opts);

typedef struct wick_add_opts {
    size_t size;
    wick_value out;
    /* multiplies the second operand; 1 if not given (WICK_BOOL, WICK_INT or WICK_FLOAT) */
    wick_value alpha;
} wick_add_opts;

/* Add: input + alpha * other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: the operands' promoted dtype. */
WICK_API wick_tensor *wick_add(wick_tensor *input, wick_tensor *other, const wick_add_opts *opts);

typedef struct wick_div_opts {
    size_t size;
    wick_value out;
} wick_div_opts;

/* Divide, without rounding to an integer.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: the operands' promoted dtype if floating, else float32. */
WICK_API wick_tensor *wick_div(wick_tensor *input, wick_tensor *other, const wick_div_opts *opts);

typedef struct wick_exp_opts {
    size_t size;
    wick_value out;
} wick_exp_opts;

/* e to the power of the input.
 *   input: the tensor
 * Result dtype: the input's if floating, else float32. */
WICK_API wick_tensor *wick_exp(wick_tensor *input, const wick_exp_opts *opts);

typedef struct wick_log_opts {
    size_t size;
    wick_value out;
} wick_log_opts;

/* Natural logarithm.
 *   input: the tensor
 * Result dtype: the input's if floating, else float32. */
WICK_API wick_tensor *wick_log(wick_tensor *input, const wick_log_opts *opts);

typedef struct wick_mul_opts {
    size_t size;
    wick_value out;
} wick_mul_opts;

/* Multiply.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: the operands' promoted dtype. */
WICK_API wick_tensor *wick_mul(wick_tensor *input, wick_tensor *other, const wick_mul_opts *opts);

typedef struct wick_neg_opts {
    size_t size;
    wick_value out;
} wick_neg_opts;

/* Negate.
 *   input: the tensor
 * Result dtype: the input's. */
WICK_API wick_tensor *wick_neg(wick_tensor *input, const wick_neg_opts *opts);

typedef struct wick_sqrt_opts {
    size_t size;
    wick_value out;
} wick_sqrt_opts;

/* Square root.
 *   input: the tensor
 * Result dtype: the input's if floating, else float32. */
WICK_API wick_tensor *wick_sqrt(wick_tensor *input, const wick_sqrt_opts *opts);

typedef struct wick_square_opts {
    size_t size;
    wick_value out;
} wick_square_opts;

/* Square.
 *   input: the tensor
 * Result dtype: the input's; int64 for bool. */
WICK_API wick_tensor *wick_square(wick_tensor *input, const wick_square_opts *opts);

typedef struct wick_sub_opts {
    size_t size;
    wick_value out;
    /* multiplies the second operand; 1 if not given (WICK_BOOL, WICK_INT or WICK_FLOAT) */
    wick_value alpha;
} wick_sub_opts;

/* Subtract: input - alpha * other.
 *   input: the first operand
 *   other: the second; the two broadcast
 * Result dtype: the operands' promoted dtype. */
WICK_API wick_tensor *wick_sub(wick_tensor *input, wick_tensor *other, const wick_sub_opts *opts);

typedef struct wick_to_opts {
    size_t size;
    wick_value out;
    wick_value dtype; /* the new dtype; the input's if not given (WICK_DTYPE) */
    wick_value device; /* the new device; the input's if not given (WICK_STRING) */
} wick_to_opts;

/* Convert to another dtype or device. Floats round to nearest. A float becomes an integer by
 * truncation: to int32 and int64 it saturates, to narrower types it wraps, and NaN gives 0.
 * Integers wrap.
 *   input: the tensor
 * Result dtype: the one asked for. */
WICK_API wick_tensor *wick_to(wick_tensor *input, const wick_to_opts *opts);

/* ---- reduction ---- */

typedef struct wick_cumprod_opts {
    size_t size;
    wick_value out;
    wick_value dim; /* the dim to run along; without it, the flattened tensor (WICK_INT) */
    wick_value dtype; /* the result's dtype, to which the input is cast first (WICK_DTYPE) */
} wick_cumprod_opts;

/* The running product along a dim. Floats are multiplied with float64's precision and no limit
 * to the exponent, so a result that overflows or underflows does not spoil later ones. Integers
 * wrap.
 *   input: the tensor
 * Result dtype: the input's if floating, else int64. */
WICK_API wick_tensor *wick_cumprod(wick_tensor *input, const wick_cumprod_opts *opts);

typedef struct wick_cumsum_opts {
    size_t size;
    wick_value out;
    wick_value dim; /* the dim to run along; without it, the flattened tensor (WICK_INT) */
    wick_value dtype; /* the result's dtype, to which the input is cast first (WICK_DTYPE) */
} wick_cumsum_opts;

/* The running sum along a dim. Floats are summed in float64, and each result is rounded from
 * that. Integers wrap.
 *   input: the tensor
 * Result dtype: the input's if floating, else int64. */
WICK_API wick_tensor *wick_cumsum(wick_tensor *input, const wick_cumsum_opts *opts);

typedef struct wick_median_opts {
    size_t size;
    wick_value out;
    wick_value dim; /* the dim to reduce; without it, all of them (WICK_INT) */
    wick_value keepdim; /* keep each reduced dim, with size 1 (WICK_BOOL) */
    wick_value dtype; /* the values' dtype, to which the input is cast first (WICK_DTYPE) */
} wick_median_opts;

/* The middle value; with a dim, the values and their indices. Of an even number of elements it
 * is the lower of the middle two. Any NaN makes it NaN. The index is the lowest that holds the
 * value. The median of nothing is an error.
 *   input: the tensor
 * Result dtype: the input's; int64 for the indices. */
WICK_API wick_list *wick_median(wick_tensor *input, const wick_median_opts *opts);

/* ---- shape ---- */

typedef struct wick_contiguous_opts {
    size_t size;
    wick_value out;
} wick_contiguous_opts;

/* The same values in dense row-major memory. A tensor that is already so is not copied.
 *   input: the tensor
 * Result dtype: the input's. */
WICK_API wick_tensor *wick_contiguous(wick_tensor *input, const wick_contiguous_opts *opts);

typedef struct wick_where_opts {
    size_t size;
    wick_value out;
} wick_where_opts;

/* Take from one operand where a condition holds, and from the other elsewhere.
 *   condition: a mask; anything but 0 is true
 *   input: taken where it holds
 *   other: taken elsewhere; all three broadcast
 * Result dtype: the promoted dtype of input and other. */
WICK_API wick_tensor *wick_where(wick_tensor *condition, wick_tensor *input, wick_tensor *other,
                                 const wick_where_opts *opts);

#endif
