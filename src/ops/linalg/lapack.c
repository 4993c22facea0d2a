#include "ops/linalg/lapack.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Within these, the lengths of work arrays that LAPACK computes fit its int. */
enum { LONGEST_SIDE = 1 << 24, MOST_ELEMENTS = 500000000 };

enum { TASK_COST = 1 << 16 };
enum { NOT_FINITE, OUT_OF_RANGE, METHOD_FAILED, CAUSES };

static wk_any_fn *routines[WK_ROUTINE_COUNT];

wk_any_fn *wk_lapack_function(int which) { return routines[which]; }

static bool load_routines(void) {
#define NAMES(name) "LAPACKE_s" #name "_work", "LAPACKE_d" #name "_work",
    static const char *const names[] = {WK_EACH_ROUTINE(NAMES)};
    static atomic_bool loaded;
    return wk_load_once(&loaded, "liblapacke.so.3", "liblapacke", names, routines,
                        WK_ROUTINE_COUNT);
}

bool wk_check_matrices(const wk_layout *a, bool square) {
    if (!wk_is_floating(a->dtype))
        return wk_fail(WICK_ERROR_DTYPE, "the input must be floating, not %s",
                       wick_dtype_name(a->dtype));
    if (a->ndim < 2 || (square && !sym_require(sym_eq(a->size[a->ndim - 2], a->size[a->ndim - 1]))))
        return wk_fail(WICK_ERROR_SHAPE, "the input must be a %smatrix or a batch of them, not %s",
                       square ? "square " : "", wk_shape_text(a).chars);
    return true;
}

int wk_square_shape(wk_call *call, wk_layout *result) {
    const wk_layout *a = wk_arg_layout(call, 0);
    return wk_check_matrices(a, true) && wk_layout_dense(result, a->dtype, a->size, a->ndim);
}

bool wk_layout_per_matrix(wk_layout *result, const wk_layout *a, const wick_sym *sizes, int count) {
    wk_layout shape = wk_batch_of(a);
    for (int i = 0; i < count; i++) shape.size[shape.ndim++] = sizes[i];
    return wk_layout_dense(result, a->dtype, shape.size, shape.ndim);
}

/* A float32 may have rounded the length down. */
void wk_note_work(wk_factoring *f) {
    double wanted = ceil(wk_get_real(f, f->work, 0) * (1 + 0x1p-22));
    f->work_count = (int)fmax(f->work_count, fmin(wanted, INT_MAX));
}

typedef struct batch {
    const wk_method *method;
    const wick_tensor *a, *b, *whole;
    int64_t matrices, share;
    wk_factoring model;
    wk_copier fetch_a, fetch_b, deliver;
    char *scratch;
    int64_t scratch_bytes;    /* for each worker */
    _Atomic int64_t failures; /* the least of CAUSES * matrix + cause */
} batch;

/* Points the arrays into `memory`, unless it is NULL, and gives the bytes that they take. */
static int64_t place_arrays(wk_factoring *f, char *memory) {
    int64_t lengths[] = {(int64_t)f->a_leading * f->n, (int64_t)f->b_leading * f->sides,
                         f->spare_count, f->work_count, f->integer_count};
    void *arrays[WK_COUNT(lengths)];
    int64_t bytes = 0;
    for (size_t i = 0; i < WK_COUNT(lengths); i++) {
        arrays[i] = memory ? memory + bytes : NULL;
        /* The line to spare is for OpenBLAS's kernels, which may load past an array's end. */
        bytes += wk_round_up(lengths[i] * wk_real_size(f), WK_CACHE_LINE) + WK_CACHE_LINE;
    }
    f->a = arrays[0];
    f->b = arrays[1];
    f->spare = arrays[2];
    f->work = arrays[3];
    f->integers = arrays[4];
    return bytes;
}

/* Copies a matrix in, and says whether it is finite. */
static bool fetch(const wk_factoring *f, const wk_copier *copier, wk_plane from, wk_part part,
                  void *array, int64_t leading, int64_t columns) {
    int64_t item = wk_real_size(f);
    if (f->m == 0 || columns == 0) return true;
    if (part != WK_UPPER) from = wk_plane_transposed(from);
    wk_copy_plane(copier, (wk_plane){array, item, leading * item}, from, f->m, columns);
    bool finite = true;
    for (int64_t j = 0; j < columns; j++) {
        void *column = wk_real_at(f, array, j * leading);
        if (part != WK_WHOLE) memset(column, 0, j * item);
        for (int64_t i = 0; i < f->m; i++) finite &= isfinite(wk_get_real(f, column, i)) != 0;
    }
    return finite;
}

static int factor_one(const batch *job, wk_factoring *f, int64_t index) {
    wk_plane a = wk_matrix_at(job->a, job->whole, index);
    bool finite = fetch(f, &job->fetch_a, a, f->part, f->a, f->a_leading, f->n);
    if (job->b) {
        wk_plane b = wk_matrix_at(job->b, job->whole, index);
        finite &= fetch(f, &job->fetch_b, b, WK_WHOLE, f->b, f->b_leading, f->sides);
    }
    if (!finite && !job->method->takes_any) return WK_NOT_FINITE;
    int status = job->method->run(f);
    for (int64_t i = 0, item = job->deliver.to_size; status == 0 && i < f->call->result_count;
         i++) {
        wk_answer answer = f->answers[i];
        int64_t bytes = answer.rows * answer.columns * item;
        if (bytes == 0) continue;
        wk_plane to = {wk_data(f->call->results[i]) + index * bytes, item, answer.columns * item};
        wk_copy_plane(&job->deliver, to, answer.plane, answer.columns, answer.rows);
    }
    return status;
}

static int cause_of(int status) {
    if (status == WK_NOT_FINITE) return NOT_FINITE;
    return status == WK_OUT_OF_RANGE ? OUT_OF_RANGE : METHOD_FAILED;
}

static void factor_task(void *context, int64_t task, int worker) {
    batch *job = context;
    wk_factoring f = job->model;
    place_arrays(&f, job->scratch + worker * job->scratch_bytes);
    int64_t end = wk_min((task + 1) * job->share, job->matrices);
    wk_blas_enter();
    for (int64_t index = task * job->share; index < end && CAUSES * index < job->failures;
         index++) {
        int status = factor_one(job, &f, index);
        if (status == WK_TRY_AGAIN) {
            f.second_try = true;
            status = factor_one(job, &f, index);
            f.second_try = false;
        }
        int64_t failure = CAUSES * index + cause_of(status), least = INT64_MAX;
        while (status && failure < least &&
               !atomic_compare_exchange_weak(&job->failures, &least, failure)) {
        }
    }
    wk_blas_leave();
}

static bool report_failure(const batch *job) {
    const char *const causes[CAUSES] = {
        [NOT_FINITE] = job->b ? "or its right side is not finite: it holds NaN or infinity"
                              : "is not finite: it holds NaN or infinity",
        [OUT_OF_RANGE] = "has a pivot that overflows or is subnormal; scale it first",
        [METHOD_FAILED] = job->method->failure,
    };
    const char *cause = causes[job->failures % CAUSES];
    if (wk_ndim(job->whole) == 2) return wk_fail(WICK_ERROR_ARGUMENT, "the matrix %s", cause);
    return wk_fail(WICK_ERROR_ARGUMENT, "matrix %" PRId64 " of the batch %s",
                   job->failures / CAUSES, cause);
}

static void ask_for_lengths(batch *job) {
    wk_factoring *f = &job->model;
    union {
        float single;
        double wide;
    } wanted = {0}, unused = {0};
    int wanted_integers = 0;
    f->a = f->b = f->spare = &unused;
    f->work = &wanted;
    f->integers = &wanted_integers;
    job->method->prepare(f);
    job->scratch_bytes = place_arrays(f, NULL);
}

static bool run_batch(batch *job) {
    ask_for_lengths(job);
    const wk_factoring *f = &job->model;
    double side = fmax(f->m, f->n) + 4, cost = side * side * (side + f->sides);
    job->share = 1 + (int64_t)(TASK_COST / cost);
    int64_t tasks = wk_ceil_div(job->matrices, job->share);
    int workers = wk_workers_for(tasks);
    job->scratch = wk_block_alloc(workers * job->scratch_bytes);
    bool done = job->scratch && wk_parallel_on(workers, tasks, factor_task, job);
    wk_block_free(job->scratch, workers * job->scratch_bytes);
    return done && (job->failures == INT64_MAX || report_failure(job));
}

static bool check_size(int64_t rows, int64_t columns) {
    if (wk_max(rows, columns) <= LONGEST_SIDE && rows * columns <= MOST_ELEMENTS) return true;
    return wk_fail(WICK_ERROR_OVERFLOW,
                   "a matrix of [%" PRId64 ",%" PRId64 "] is past the limit of %d to a side and "
                   "%d elements",
                   rows, columns, LONGEST_SIDE, MOST_ELEMENTS);
}

bool wk_factor_each(const wk_call *call, const wick_tensor *a, const wick_tensor *b,
                    const wick_tensor *whole) {
    const wk_method *method = call->op->kernel.context;
    int64_t m = wk_rows(a), n = wk_columns(a), sides = b ? wk_columns(b) : 0;
    int64_t matrices = wk_product_of(wick_shape(whole), wk_ndim(whole) - 2), largest = 0;
    for (int64_t i = 0; i < call->result_count; i++)
        largest = wk_max(largest, wk_count(call->results[i]));
    if (largest == 0) return true;
    if (!check_size(m, n) || !check_size(wk_max(m, n), sides)) return false;
    /* A full square factor of a tall or wide matrix. */
    if (largest / matrices > MOST_ELEMENTS) return check_size(wk_max(m, n), wk_max(m, n));

    wick_dtype dtype = wk_dtype(call->results[0]), b_dtype = wk_dtype(b ? b : a);
    wick_dtype working = dtype == WICK_FLOAT64 || method->wide ? WICK_FLOAT64 : WICK_FLOAT32;
    batch job = {method,
                 a,
                 b,
                 whole,
                 matrices,
                 .model = {call, working == WICK_FLOAT64, (int)m, (int)n, (int)sides,
                           (int)wk_max(m, 1), (int)wk_max(wk_max(m, n), 1)},
                 .fetch_a = wk_copier_for(wk_dtype(a), wk_dtype(a), working),
                 .fetch_b = wk_copier_for(b_dtype, b_dtype, working),
                 .deliver = wk_copier_for(working, working, dtype),
                 .failures = INT64_MAX};
    if (!wk_blas_hold()) return false;
    bool done = load_routines() && run_batch(&job);
    wk_blas_release();
    return done;
}

bool wk_factor_input(wk_call *call, wick_tensor *const *results) {
    (void)results;
    return wk_factor_each(call, wk_arg_tensor(call, 0), NULL, wk_arg_tensor(call, 0));
}
