#include "ops/linalg/gemm.h"

#include "iter/copy.h"

#include <cblas.h>
#include <string.h>

/* Up to this many multiplications, a loop is done before the BLAS has begun. */
enum { TINY_PRODUCT = 128 };

/* A matrix as the BLAS takes it. */
typedef struct blas_matrix {
    bool transposed;
    int64_t leading; /* elements from one dense line to the next; 0 if there are no such lines */
} blas_matrix;

int64_t wk_leading_of(int64_t item, int64_t step, int64_t length, int64_t pitch, int64_t lines) {
    if (length > 1 && step != item) return 0;
    int64_t leading = lines > 1 ? pitch / item : length;
    return leading >= length && (lines == 1 || leading <= WK_GEMM_MAX_SIZE) ? leading : 0;
}

static blas_matrix describe(wick_dtype dtype, wk_plane matrix, int64_t rows, int64_t columns) {
    int64_t item = wk_itemsize(dtype);
    int64_t leading = wk_leading_of(item, matrix.step, columns, matrix.pitch, rows);
    if (leading) return (blas_matrix){false, leading};
    return (blas_matrix){true, wk_leading_of(item, matrix.pitch, rows, matrix.step, columns)};
}

bool wk_gemm_takes(wick_dtype dtype, wk_plane matrix, int64_t rows, int64_t columns) {
    return describe(dtype, matrix, rows, columns).leading > 0;
}

WK_INLINE void *element(wk_plane matrix, int64_t row, int64_t column) {
    return matrix.data + row * matrix.pitch + column * matrix.step;
}

WK_INLINE double real_at(bool wide, wk_plane matrix, int64_t row, int64_t column) {
    const void *at = element(matrix, row, column);
    return wide ? *(const double *)at : *(const float *)at;
}

WK_INLINE void multiply_tiny(wk_product p, bool wide) {
    for (int64_t i = 0; i < p.rows; i++) {
        for (int64_t j = 0; j < p.columns; j++) {
            double sum = p.accumulate ? real_at(wide, p.c, i, j) : 0;
            for (int64_t k = 0; k < p.depth; k++)
                sum += real_at(wide, p.a, i, k) * real_at(wide, p.b, k, j);
            if (wide)
                *(double *)element(p.c, i, j) = sum;
            else
                *(float *)element(p.c, i, j) = (float)sum;
        }
    }
}

static void clear_result(const wk_product *p) {
    for (int64_t i = 0; i < p->rows; i++)
        memset(element(p->c, i, 0), 0, p->columns * wk_itemsize(p->dtype));
}

/* Adds to c, a square of b at a time, which stays in cache whichever way it lies. */
static void multiply_integers(wk_product p) {
    enum { SIDE = 64 };
    for (int64_t top = 0; top < p.depth; top += SIDE) {
        int64_t bottom = wk_min(top + SIDE, p.depth);
        for (int64_t left = 0; left < p.columns; left += SIDE) {
            int64_t right = wk_min(left + SIDE, p.columns);
            for (int64_t i = 0; i < p.rows; i++) {
                for (int64_t j = left; j < right; j++) {
                    uint64_t sum = 0;
                    for (int64_t k = top; k < bottom; k++)
                        sum += *(uint64_t *)element(p.a, i, k) * *(uint64_t *)element(p.b, k, j);
                    *(uint64_t *)element(p.c, i, j) += sum;
                }
            }
        }
    }
}

/* Calls cblas_sNAME or cblas_dNAME, by the product's dtype. */
#define ROUTINE(name, which) ((__typeof__(cblas_##name) *)wk_blas_function(which))
#define BLAS(p, name, NAME, ...)                                                           \
    ((p)->dtype == WICK_FLOAT32 ? ROUTINE(s##name, WK_S##NAME)(CblasRowMajor, __VA_ARGS__) \
                                : ROUTINE(d##name, WK_D##NAME)(CblasRowMajor, __VA_ARGS__))

static enum CBLAS_TRANSPOSE flag_of(blas_matrix m) {
    return m.transposed ? CblasTrans : CblasNoTrans;
}

/* Adds to a c of one column. */
static void multiply_vector(const wk_product *p) {
    int64_t item = wk_itemsize(p->dtype);
    blas_matrix a = describe(p->dtype, p->a, p->rows, p->depth);
    int lines = (int)(a.transposed ? p->depth : p->rows);
    int length = (int)(a.transposed ? p->rows : p->depth);
    int b_step = p->depth > 1 ? (int)(p->b.pitch / item) : 1;
    int c_step = p->rows > 1 ? (int)(p->c.pitch / item) : 1;
    BLAS(p, gemv, GEMV, flag_of(a), lines, length, 1, (void *)p->a.data, (int)a.leading,
         (void *)p->b.data, b_step, 1, (void *)p->c.data, c_step);
}

static void multiply_matrices(const wk_product *p) {
    blas_matrix a = describe(p->dtype, p->a, p->rows, p->depth);
    blas_matrix b = describe(p->dtype, p->b, p->depth, p->columns);
    int rows = (int)p->rows, columns = (int)p->columns, depth = (int)p->depth;
    int c_leading = (int)(p->c.pitch / wk_itemsize(p->dtype));
    BLAS(p, gemm, GEMM, flag_of(a), flag_of(b), rows, columns, depth, 1, (void *)p->a.data,
         (int)a.leading, (void *)p->b.data, (int)b.leading, p->accumulate, (void *)p->c.data,
         c_leading);
}

static void multiply_by_blas(const wk_product *p) {
    wk_blas_enter();
    if (p->columns == 1) {
        multiply_vector(p);
    } else if (p->rows == 1) {
        multiply_vector(&(wk_product){p->dtype, p->columns, 1, p->depth, wk_plane_transposed(p->b),
                                      wk_plane_transposed(p->a), wk_plane_transposed(p->c)});
    } else {
        multiply_matrices(p);
    }
    wk_blas_leave();
}

void wk_gemm(const wk_product *p) {
    bool integers = p->dtype == WICK_INT64;
    if (!p->accumulate && (integers || p->rows == 1 || p->columns == 1)) clear_result(p);
    if (integers)
        multiply_integers(*p);
    else if (p->rows * p->columns > TINY_PRODUCT / p->depth)
        multiply_by_blas(p);
    else if (p->dtype == WICK_FLOAT32)
        multiply_tiny(*p, false);
    else
        multiply_tiny(*p, true);
}
