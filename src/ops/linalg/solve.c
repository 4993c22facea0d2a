/* Determinants, inverses and linear systems. */
#include "ops/linalg/adjoint.h"
#include "ops/linalg/lapack.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { INPUT, OTHER, RCOND };

static void prepare_lu(wk_factoring *f) {
    f->integer_count = f->n;
    f->spare_count = 1;
}

static double pivot_at(const wk_factoring *f, int i) {
    return wk_get_real(f, f->a, (int64_t)i * f->a_leading + i);
}

/* Positive if a pivot is exactly zero. OpenBLAS multiplies by a pivot's reciprocal, which for a
 * subnormal one may be infinite. */
static int factor_lu(wk_factoring *f) {
    int status = WK_LAPACK(f, getrf, f->n, f->n, f->a, f->a_leading, f->integers);
    for (int i = 0; i < f->n; i++) {
        double pivot = pivot_at(f, i);
        if (pivot != 0 && !(f->wide ? isnormal(pivot) : isnormal((float)pivot)))
            return WK_OUT_OF_RANGE;
    }
    return status;
}

static bool has_nan(const wk_factoring *f) {
    for (int64_t i = 0; i < (int64_t)f->n * f->n; i++) {
        if (isnan(wk_get_real(f, f->a, i))) return true;
    }
    return false;
}

/* The exponent is kept apart, so that only the result can overflow or underflow. */
static double signed_product_of_pivots(const wk_factoring *f) {
    double fraction = 1;
    int exponent = 0;
    for (int i = 0, shift, carry; i < f->n; i++) {
        double pivot = frexp(pivot_at(f, i), &shift);
        fraction = frexp(fraction * (f->integers[i] == i + 1 ? pivot : -pivot), &carry);
        if (isfinite(fraction)) exponent += shift + carry;
    }
    return fraction == 0 ? 0 : ldexp(fraction, exponent);
}

static int determinant(wk_factoring *f) {
    bool defined = !has_nan(f);
    if (f->second_try) /* getrf2 is slower, but divides by a small pivot */
        WK_LAPACK(f, getrf2, f->n, f->n, f->a, f->a_leading, f->integers);
    else if (defined && factor_lu(f) == WK_OUT_OF_RANGE)
        return WK_TRY_AGAIN;
    wk_set_real(f, f->spare, 0, defined ? signed_product_of_pivots(f) : NAN);
    f->answers[0] = wk_answer_of(f, f->spare, 1, 1, 1);
    return 0;
}

static int det_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT);
    return wk_check_matrices(a, true) && wk_layout_per_matrix(results, a, NULL, 0);
}

WK_OP(det) = {
    {.name = "det",
     .family = "linalg",
     .summary = "The determinant of a square matrix",
     .details = "Leading dims are a batch. A matrix with NaN gives NaN, and one with an infinity "
                "gives an infinity or NaN.",
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch det '[[2,1],[4,8]]' --print",
     .example_output = "12.0"},
    WK_PARAMS(WK_INPUT),
    WK_FACTORING(det_shape, wk_factor_input, prepare_lu, determinant, .takes_any = true),
    WK_DERIVATIVE(wk_derive_det),
};

static void prepare_inverse(wk_factoring *f) {
    prepare_lu(f);
    WK_LAPACK(f, getri, f->n, f->a, f->a_leading, f->integers, f->work, -1);
    wk_note_work(f);
}

static int invert(wk_factoring *f) {
    f->answers[0] = wk_answer_of(f, f->a, f->a_leading, f->n, f->n);
    int status = factor_lu(f);
    if (status != 0) return status;
    return WK_LAPACK(f, getri, f->n, f->a, f->a_leading, f->integers, f->work, f->work_count);
}

#define PIVOT_WORDS                                                                             \
    WK_FINITE_WORDS " So is a singular matrix, which has a pivot of exactly zero, and a pivot " \
                    "that overflows or is subnormal."

WK_OP(inverse) = {
    {.name = "inverse",
     .family = "linalg",
     .summary = "The inverse of a square matrix",
     .details = PIVOT_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch inverse '[[2,1],[4,4]]' --print",
     .example_output = "[[1.0,-0.25],[-1.0,0.5]]"},
    WK_PARAMS(WK_INPUT),
    WK_FACTORING(wk_square_shape, wk_factor_input, prepare_inverse, invert, "is singular"),
    WK_GRADIENTS("r = result.mT; -matmul(r, matmul(grad, r))"),
};

/* As in PyTorch: one vector, or one for each matrix. */
static bool is_vectors(const wk_layout *a, const wk_layout *b) {
    if (b->ndim == 1 || b->ndim != a->ndim - 1) return b->ndim == 1;
    wick_symbool same = sym_eq(a->size[0], b->size[0]);
    for (int d = 1; d < b->ndim; d++) same = sym_and(same, sym_eq(a->size[d], b->size[d]));
    return sym_choose(same);
}

/* The right sides and the solution as matrices, in which a vector is one column. */
static bool system_layouts(const wk_call *call, wick_dtype dtype, wk_layout *b, wk_layout *x) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *other = wk_arg_layout(call, OTHER);
    *b = *other;
    if (is_vectors(a, b) && !wk_insert_dim(b, b->ndim, sym_of(1), sym_of(1))) return false;
    if (b->ndim < 2 || !sym_require(sym_eq(a->size[a->ndim - 2], b->size[b->ndim - 2])))
        return wk_fail(WICK_ERROR_SHAPE, "%s and its right side %s differ in the number of rows",
                       wk_shape_text(a).chars, wk_shape_text(other).chars);
    return wk_layout_per_pair(x, dtype, a, b, a->size[a->ndim - 1], b->size[b->ndim - 1]);
}

/* A fit, which need not be square, takes integers too. */
static bool solution_layout(const wk_call *call, bool square, wk_layout *x) {
    wk_layout a = *wk_arg_layout(call, INPUT), b;
    wick_dtype other = wk_arg_layout(call, OTHER)->dtype;
    if (!square && !(wk_is_floating(a.dtype) && wk_is_floating(other)))
        a.dtype = other =
            wick_promote_types(wk_floating_or_default(a.dtype), wk_floating_or_default(other));
    if (!wk_check_matrices(&a, square)) return false;
    if (a.dtype != other)
        return wk_fail(WICK_ERROR_DTYPE, "the operands must have one dtype, not %s and %s",
                       wick_dtype_name(a.dtype), wick_dtype_name(other));
    if (!system_layouts(call, a.dtype, &b, x)) return false;
    x->ndim -= b.ndim - wk_arg_layout(call, OTHER)->ndim;
    return true;
}

static bool solve_systems(wk_call *call, wick_tensor *const *results) {
    wk_layout b_layout, x_layout;
    if (!system_layouts(call, wk_dtype(results[0]), &b_layout, &x_layout)) return false;
    wick_tensor *b = wk_temp(call, wk_tensor_view(wk_arg_tensor(call, OTHER)->storage, &b_layout));
    wick_tensor *x = wk_temp(call, wk_tensor_view(results[0]->storage, &x_layout));
    return b && x && wk_factor_each(call, wk_arg_tensor(call, INPUT), b, x);
}

static int substitute(wk_factoring *f) {
    f->answers[0] = wk_answer_of(f, f->b, f->b_leading, f->n, f->sides);
    int status = factor_lu(f);
    if (status != 0) return status;
    return WK_LAPACK(f, getrs, 'N', f->n, f->sides, f->a, f->a_leading, f->integers, f->b,
                     f->b_leading);
}

static int solve_shape(wk_call *call, wk_layout *results) {
    return solution_layout(call, true, results);
}

#define SYSTEM                                   \
    WK_OPERAND("input", TENSOR, "the matrix A"), \
        WK_OPERAND("other", TENSOR,              \
                   "the right side B: a matrix, a vector, or a vector for each A")

static bool solves_for_vectors(const wk_call *call) {
    return is_vectors(wk_arg_layout(call, INPUT), wk_arg_layout(call, OTHER));
}

static wick_tensor *solve_derivative(wk_backward *b) {
    return wk_gradient_of_solve(b, solves_for_vectors(&b->call));
}

WK_OP(solve) = {
    {.name = "solve",
     .family = "linalg",
     .summary = "Solves A X = B for a square A",
     .details = PIVOT_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch solve '[[2,1],[4,4]]' '[4,12]' --print",
     .example_output = "[1.0,2.0]"},
    WK_PARAMS(SYSTEM),
    WK_FACTORING(solve_shape, solve_systems, prepare_lu, substitute, "is singular"),
    WK_DERIVATIVE(solve_derivative),
};

static double rcond_of(const wk_call *call) {
    const wick_tensor *a = wk_arg_tensor(call, INPUT);
    double usual = DBL_EPSILON * (double)wk_max(wk_rows(a), wk_columns(a));
    /* LAPACK would take 1 or more to mean its least value. */
    return fmin(wk_given(call, RCOND) ? wk_arg_float(call, RCOND) : usual, 1 - FLT_EPSILON);
}

static int call_gelsd(wk_factoring *f, int work_count) {
    int rank;
    return WK_LAPACK(f, gelsd, f->m, f->n, f->sides, f->a, f->a_leading, f->b, f->b_leading,
                     f->spare, rcond_of(f->call), &rank, f->work, work_count, f->integers);
}

static void prepare_fit(wk_factoring *f) {
    if (f->m == 0) return;
    call_gelsd(f, -1);
    wk_note_work(f);
    f->integer_count = f->integers[0];
    f->spare_count = wk_min(f->m, f->n);
}

static int fit(wk_factoring *f) {
    f->answers[0] = wk_answer_of(f, f->b, f->b_leading, f->n, f->sides);
    if (f->m > 0) return call_gelsd(f, f->work_count);
    memset(f->b, 0, wk_real_size(f) * f->b_leading * f->sides);
    return 0;
}

static int lstsq_shape(wk_call *call, wk_layout *results) {
    double rcond = wk_given(call, RCOND) ? wk_arg_float(call, RCOND) : 0;
    if (!(rcond >= 0 && rcond < 1))
        return wk_fail(WICK_ERROR_ARGUMENT, "rcond must be at least 0 and below 1, not %g", rcond);
    return solution_layout(call, false, results);
}

static wick_tensor *lstsq_derivative(wk_backward *b) {
    return wk_gradient_of_lstsq(b, solves_for_vectors(&b->call), rcond_of(&b->call));
}

WK_OP(lstsq) = {
    {.name = "lstsq",
     .family = "linalg",
     .summary = "The X that brings A X nearest to B, by least squares",
     .details = "A may have any shape and rank; of equally good solutions it gives the one of "
                "least norm. It is solved in float64. " WK_FINITE_WORDS,
     .result_dtype = "the operands'" WK_IF_FLOATING_WORDS,
     .example = "torch lstsq '[[2],[0]]' '[6,1]' --print",
     .example_output = "[3.0]"},
    WK_PARAMS(SYSTEM, WK_OPTION("rcond", FLOAT,
                                "singular values below this share of the largest count as 0; if "
                                "not given, float64's epsilon times the longer side")),
    WK_FACTORING(lstsq_shape, solve_systems, prepare_fit, fit,
                 "has singular values that did not converge", .wide = true),
    WK_DERIVATIVE(lstsq_derivative),
};
