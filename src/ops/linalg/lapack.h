/* Runs a LAPACK method on each matrix of a batch, one matrix to a thread. */
#pragma once

#include "graph/op.h"
#include "iter/copy.h"
#include "ops/linalg/batch.h"
#include "ops/linalg/blas.h"

#include <limits.h>

/* For names and types. Nothing here is complex, and <complex.h> would claim the name I. */
#define lapack_complex_float float _Complex
#define lapack_complex_double double _Complex
#include <lapacke.h>

/* One matrix of a result, in the working dtype. */
typedef struct wk_answer {
    wk_plane plane;
    int64_t rows, columns;
} wk_answer;

typedef enum wk_part { WK_WHOLE, WK_LOWER, WK_UPPER } wk_part;

/* One matrix in the making. All arrays are column-major, and the method may overwrite them. */
typedef struct wk_factoring {
    const wk_call *call;
    bool wide;       /* float64, else float32 */
    int m, n, sides; /* a is m by n; b is m by `sides`, with room for n rows */
    int a_leading, b_leading;
    void *a, *b;

    /* More arrays, of the lengths that the method's `prepare` asks for. */
    void *spare, *work;
    int *integers;
    int64_t spare_count;
    int work_count, integer_count;

    wk_part part;    /* what is read of a; a triangle arrives as the lower one, with zeros above */
    bool second_try; /* the method gave WK_TRY_AGAIN for this matrix */
    wk_answer answers[3];
} wk_factoring;

/* What a method can give besides LAPACK's own numbers. */
enum {
    WK_NOT_FINITE = INT_MIN,
    WK_OUT_OF_RANGE, /* a step overflowed or underflowed */
    WK_TRY_AGAIN,    /* on a fresh copy of the matrix */
};

typedef struct wk_method {
    /* Sets the three counts, and any `part`. There are no arrays yet. */
    void (*prepare)(wk_factoring *f);
    /* Sets an answer for each result, and gives 0; or fails with any other number. */
    int (*run)(wk_factoring *f);
    const char *failure; /* follows "the matrix" */
    bool takes_any;      /* NaN and infinity, which otherwise fail */
    bool wide;           /* it works in float64, whatever the result's dtype */
} wk_method;

/* Fills the call's results by its op's method. `b` may be NULL. The leading dims of both broadcast
 * to `whole`'s. */
bool wk_factor_each(const wk_call *call, const wick_tensor *a, const wick_tensor *b,
                    const wick_tensor *whole);

/* The loop of an op whose only matrices are its first operand's. */
bool wk_factor_input(wk_call *call, wick_tensor *const *results);

/* A definition's kernel. The further arguments are the fields of its wk_method. */
#define WK_FACTORING(shape_rule, loop, ...) \
    WK_KERNEL(shape_rule, loop, .context = &(const wk_method){__VA_ARGS__})

/* The shape rule of an op that gives a square matrix for each. */
int wk_square_shape(wk_call *call, wk_layout *result);

/* For shape rules: fails unless the layout is of floating matrices. */
bool wk_check_matrices(const wk_layout *a, bool square);

/* For shape rules: the dtype and leading dims of `a`, then `count` sizes. */
bool wk_layout_per_matrix(wk_layout *result, const wk_layout *a, const wick_sym *sizes, int count);

/* Calls LAPACKE_sNAME_work or LAPACKE_dNAME_work, which allocate nothing. */
#define WK_EACH_ROUTINE(X) \
    X(getrf) X(getrf2) X(getri) X(getrs) X(potrf) X(geqrf) X(orgqr) X(syevd) X(gesdd) X(gelsd)
#define WK_ROUTINE_NUMBERS_(name) WK_s##name, WK_d##name,
enum { WK_EACH_ROUTINE(WK_ROUTINE_NUMBERS_) WK_ROUTINE_COUNT };
wk_any_fn *wk_lapack_function(int which);
#define WK_ROUTINE_(name) ((__typeof__(LAPACKE_##name##_work) *)wk_lapack_function(WK_##name))
#define WK_LAPACK(f, name, ...)                                      \
    ((f)->wide ? WK_ROUTINE_(d##name)(LAPACK_COL_MAJOR, __VA_ARGS__) \
               : WK_ROUTINE_(s##name)(LAPACK_COL_MAJOR, __VA_ARGS__))

/* In `prepare`, a routine that is given f->work and a length of -1 writes there the length that it
 * wants. This raises work_count to it. */
void wk_note_work(wk_factoring *f);

static inline int64_t wk_real_size(const wk_factoring *f) { return f->wide ? 8 : 4; }

static inline void *wk_real_at(const wk_factoring *f, void *array, int64_t index) {
    return (char *)array + index * wk_real_size(f);
}

static inline double wk_get_real(const wk_factoring *f, const void *array, int64_t index) {
    return f->wide ? ((const double *)array)[index] : ((const float *)array)[index];
}

static inline void wk_set_real(const wk_factoring *f, void *array, int64_t index, double value) {
    if (f->wide)
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}

static inline wk_answer wk_answer_of(const wk_factoring *f, void *array, int64_t leading,
                                     int64_t rows, int64_t columns) {
    return (wk_answer){{array, leading * wk_real_size(f), wk_real_size(f)}, rows, columns};
}

static inline wk_answer wk_transposed_answer(wk_answer a) {
    return (wk_answer){wk_plane_transposed(a.plane), a.columns, a.rows};
}

#define WK_FINITE_WORDS "Leading dims are a batch. NaN or infinity is an error."
#define WK_FACTOR_DTYPE_WORDS "the input's, which is floating; halves are computed in float32"
