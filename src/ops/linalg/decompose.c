/* Decompositions of a matrix into factors. */
#include "ops/linalg/adjoint.h"
#include "ops/linalg/lapack.h"
#include "ops/temporary.h"

#include <string.h>

enum { INPUT, FORM };

static wick_sym rows_of(const wk_layout *a) { return a->size[a->ndim - 2]; }
static wick_sym columns_of(const wk_layout *a) { return a->size[a->ndim - 1]; }

static bool matrix_result(wk_layout *result, const wk_layout *a, wick_sym rows, wick_sym columns) {
    return wk_layout_per_matrix(result, a, (wick_sym[]){rows, columns}, 2);
}

static int shorter_side(const wk_factoring *f) { return f->m < f->n ? f->m : f->n; }

static void prepare_cholesky(wk_factoring *f) {
    f->part = wk_arg_bool(f->call, FORM) ? WK_UPPER : WK_LOWER;
}

static int factor_cholesky(wk_factoring *f) {
    wk_answer lower = wk_answer_of(f, f->a, f->a_leading, f->n, f->n);
    f->answers[0] = f->part == WK_UPPER ? wk_transposed_answer(lower) : lower;
    /* OpenBLAS lets a pivot pass that overflow has made NaN, and then so is the last. */
    return WK_LAPACK(f, potrf, 'L', f->n, f->a, f->a_leading) ||
           !(wk_get_real(f, f->a, (int64_t)f->n * f->n - 1) > 0);
}

WK_OP(cholesky) = {
    {.name = "cholesky",
     .family = "linalg",
     .summary = "The lower triangular L for which L L' is a symmetric, positive definite matrix",
     .details = "Only the lower triangle is read. " WK_FINITE_WORDS
                " So is a matrix that is not positive definite.",
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch cholesky '[[4,2],[2,10]]' --print",
     .example_output = "[[2.0,0.0],[1.0,3.0]]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("upper", BOOL, "read the upper triangle, and give L'")),
    WK_FACTORING(wk_square_shape, wk_factor_input, prepare_cholesky, factor_cholesky,
                 "is not positive definite"),
    WK_DERIVATIVE(wk_derive_cholesky),
};

static int call_syevd(wk_factoring *f, int work_count, int integer_count) {
    return WK_LAPACK(f, syevd, 'V', 'L', f->n, f->a, f->a_leading, f->spare, f->work, work_count,
                     f->integers, integer_count);
}

static void prepare_eigh(wk_factoring *f) {
    f->part = strcmp(wk_arg_string(f->call, FORM), "U") == 0 ? WK_UPPER : WK_LOWER;
    call_syevd(f, -1, -1);
    wk_note_work(f);
    f->integer_count = f->integers[0];
    f->spare_count = f->n;
}

static int factor_eigh(wk_factoring *f) {
    f->answers[0] = wk_answer_of(f, f->spare, 1, 1, f->n);
    f->answers[1] = wk_answer_of(f, f->a, f->a_leading, f->n, f->n);
    return call_syevd(f, f->work_count, f->integer_count);
}

static int eigh_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT);
    bool valid = wk_square_shape(call, &results[1]) &&
                 wk_layout_dense(&results[0], a->dtype, a->size, a->ndim - 1);
    return valid ? 2 : 0;
}

WK_OP(eigh) = {
    {.name = "eigh",
     .family = "linalg",
     .summary = "The eigenvalues and eigenvectors of a symmetric matrix",
     .details = "The values ascend. The vectors are the columns, of length 1 and either "
                "sign. " WK_FINITE_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch eigh '[[2,0],[0,1]]' --print",
     .example_output = "[1.0,2.0]\n[[0.0,1.0],[1.0,0.0]]",
     .returns_list = true,
     .result_names = {"eigenvalues", "eigenvectors"}},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("UPLO", STRING, "the triangle to read: lower or upper",
                        WK_DEFAULT_STRING("L"), .choices = (const char *const[]){"L", "U", NULL})),
    WK_FACTORING(eigh_shape, wk_factor_input, prepare_eigh, factor_eigh,
                 "has eigenvalues that did not converge"),
    WK_DERIVATIVE(wk_derive_eigh),
};

static bool is_complete(const wk_call *call) {
    return strcmp(wk_arg_string(call, FORM), "complete") == 0;
}

static int q_columns(const wk_factoring *f) {
    return is_complete(f->call) ? f->m : shorter_side(f);
}

/* The spare array holds Q, and then the reflectors' scales. */
static void prepare_qr(wk_factoring *f) {
    WK_LAPACK(f, geqrf, f->m, f->n, f->a, f->a_leading, f->spare, f->work, -1);
    wk_note_work(f);
    WK_LAPACK(f, orgqr, f->m, q_columns(f), shorter_side(f), f->a, f->a_leading, f->spare, f->work,
              -1);
    wk_note_work(f);
    f->spare_count = (int64_t)f->m * q_columns(f) + shorter_side(f);
}

static int factor_qr(wk_factoring *f) {
    int columns = q_columns(f), reflectors = shorter_side(f);
    void *q = f->spare, *scales = wk_real_at(f, q, (int64_t)f->m * columns);
    WK_LAPACK(f, geqrf, f->m, f->n, f->a, f->a_leading, scales, f->work, f->work_count);
    memcpy(q, f->a, wk_real_size(f) * f->m * reflectors);
    for (int64_t j = 0; j < reflectors; j++)
        memset(wk_real_at(f, f->a, j * f->m + j + 1), 0, (columns - j - 1) * wk_real_size(f));
    f->answers[0] = wk_answer_of(f, q, f->a_leading, f->m, columns);
    f->answers[1] = wk_answer_of(f, f->a, f->a_leading, columns, f->n);
    return WK_LAPACK(f, orgqr, f->m, columns, reflectors, q, f->a_leading, scales, f->work,
                     f->work_count);
}

static int qr_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT);
    if (!wk_check_matrices(a, false)) return 0;
    wick_sym m = rows_of(a), n = columns_of(a), k = is_complete(call) ? m : sym_min(m, n);
    return matrix_result(&results[0], a, m, k) && matrix_result(&results[1], a, k, n) ? 2 : 0;
}

WK_OP(qr) = {
    {.name = "qr",
     .family = "linalg",
     .summary = "A matrix as Q R: orthonormal columns times an upper triangle",
     .details = "[M,N] gives [M,K] and [K,N], where K is the lesser of M and N. " WK_FINITE_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch qr '[[0],[2]]' --print",
     .example_output = "[[0.0],[-1.0]]\n[[-2.0]]",
     .returns_list = true,
     .result_names = {"Q", "R"}},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("mode", STRING, "complete makes K equal M", WK_DEFAULT_STRING("reduced"),
                        .choices = (const char *const[]){"reduced", "complete", NULL})),
    WK_FACTORING(qr_shape, wk_factor_input, prepare_qr, factor_qr, "could not be factored"),
    WK_DERIVATIVE(wk_derive_qr),
};

static int singular_vectors(const wk_factoring *f, int side) {
    return wk_arg_bool(f->call, FORM) ? shorter_side(f) : side;
}

static int call_gesdd(wk_factoring *f, void *u, void *s, void *vt, int work_count) {
    return WK_LAPACK(f, gesdd, wk_arg_bool(f->call, FORM) ? 'S' : 'A', f->m, f->n, f->a, f->m, s, u,
                     f->m, vt, singular_vectors(f, f->n), f->work, work_count, f->integers);
}

/* The spare array holds U, V transposed, and S. */
static void prepare_svd(wk_factoring *f) {
    f->spare_count = (int64_t)f->m * singular_vectors(f, f->m) +
                     (int64_t)f->n * singular_vectors(f, f->n) + shorter_side(f);
    if (shorter_side(f) == 0) return;
    call_gesdd(f, f->spare, f->spare, f->spare, -1);
    wk_note_work(f);
    f->integer_count = 8 * shorter_side(f);
}

static int factor_svd(wk_factoring *f) {
    int64_t left = singular_vectors(f, f->m), right = singular_vectors(f, f->n);
    void *u = f->spare, *vt = wk_real_at(f, u, f->m * left), *s = wk_real_at(f, vt, f->n * right);
    f->answers[0] = wk_answer_of(f, u, f->m, f->m, left);
    f->answers[1] = wk_answer_of(f, s, 1, 1, shorter_side(f));
    f->answers[2] = wk_transposed_answer(wk_answer_of(f, vt, right, right, f->n));
    if (shorter_side(f) > 0) return call_gesdd(f, u, s, vt, f->work_count);
    /* One factor is empty, and any basis will do for the other. */
    for (int64_t i = 0; i < f->spare_count; i++)
        wk_set_real(f, f->spare, i, i % (f->m + f->n + 1) == 0);
    return 0;
}

static int svd_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT);
    if (!wk_check_matrices(a, false)) return 0;
    wick_sym m = rows_of(a), n = columns_of(a), k = sym_min(m, n);
    bool some = wk_arg_bool(call, FORM);
    bool valid = matrix_result(&results[0], a, m, some ? k : m) &&
                 wk_layout_per_matrix(&results[1], a, &k, 1) &&
                 matrix_result(&results[2], a, n, some ? k : n);
    return valid ? 3 : 0;
}

WK_OP(svd) = {
    {.name = "svd",
     .family = "linalg",
     .summary = "The singular value decomposition: U, S and V, for a matrix U diag(S) V'",
     .details = "[M,N] gives [M,M], [K] and [N,N], where K is the lesser of M and N. The values "
                "descend, and a pair of vectors may have either sign. " WK_FINITE_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch svd '[[3,0],[0,2]]' --print",
     .example_output = "[[1.0,0.0],[0.0,1.0]]\n[3.0,2.0]\n[[1.0,0.0],[0.0,1.0]]",
     .returns_list = true,
     .result_names = {"U", "S", "V"}},
    WK_PARAMS(WK_INPUT, WK_OPTION("some", BOOL, "give only the first K columns of U and V")),
    WK_FACTORING(svd_shape, wk_factor_input, prepare_svd, factor_svd,
                 "has singular values that did not converge"),
    WK_DERIVATIVE(wk_derive_svd),
};

static bool svdvals(wk_call *call) {
    wick_list *factors =
        wick_svd(wk_arg_tensor(call, INPUT), WICK_OPTS(wick_svd_opts, .some = WICK_BOOL(true)));
    return wk_return(call, wick_retain(wk_temp_item(call, factors, 1)));
}

WK_OP(svdvals) = {
    {.name = "svdvals",
     .family = "linalg",
     .summary = "The singular values, descending",
     .details = WK_FINITE_WORDS,
     .result_dtype = WK_FACTOR_DTYPE_WORDS,
     .example = "torch svdvals '[[0,2],[3,0]]' --print",
     .example_output = "[3.0,2.0]"},
    WK_PARAMS(WK_INPUT),
    WK_COMPOSITE(svdvals),
};
