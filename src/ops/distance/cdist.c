/* Distances between the rows of two batches of matrices. */
#include "base/parallel.h"
#include "graph/formula/inner.h"
#include "ops/distance/pairs.h"
#include "ops/linalg/batch.h"
#include "ops/reduce/gradient.h"
#include "ops/require.h"

#include <math.h>

enum { INPUT, OTHER, ORDER };

static int cdist_shape(wk_call *call, wk_layout *results) {
    const wk_layout *a = wk_arg_layout(call, INPUT), *b = wk_arg_layout(call, OTHER);
    if (!wk_require_not_negative(call, ORDER)) return false;
    if (a->ndim < 2 || b->ndim < 2)
        return wk_fail(WICK_ERROR_SHAPE, "both operands need at least 2 dims, not %s and %s",
                       wk_shape_text(a).chars, wk_shape_text(b).chars);
    if (!sym_require(sym_eq(a->size[a->ndim - 1], b->size[b->ndim - 1])))
        return wk_fail(WICK_ERROR_SHAPE, "the rows of %s and %s differ in length",
                       wk_shape_text(a).chars, wk_shape_text(b).chars);

    wick_dtype dtype = wk_floating_or_default(wick_promote_types(a->dtype, b->dtype));
    return wk_layout_per_pair(results, dtype, a, b, a->size[a->ndim - 2], b->size[b->ndim - 2]);
}

/* The results in row-major order, LARGEST_SHARE at most to a task. */
typedef struct sweep {
    const wick_tensor *a, *b, *result;
    wk_ruler ruler;
    wk_convert_fn *deliver;
} sweep;

enum { LARGEST_SHARE = 512 };

static void sweep_range(void *context, int64_t first, int64_t end) {
    const sweep *s = context;
    int64_t rows = s->ruler.pairs->a.rows, columns = s->ruler.pairs->b.rows;
    int64_t count = end - first;
    double distances[LARGEST_SHARE];
    for (int64_t done = 0; done < count;) {
        int64_t row = (first + done) / columns, column = (first + done) % columns;
        char *a = wk_plane_at(wk_matrix_at(s->a, s->result, row / rows), 0, row % rows).data;
        wk_plane b = wk_matrix_at(s->b, s->result, row / rows);
        for (; column < columns && done < count; column++)
            distances[done++] = wk_ruler_distance(&s->ruler, a, wk_plane_at(b, 0, column).data);
    }
    s->deliver(wk_data(s->result) + first * wk_itemsize(wk_dtype(s->result)), distances, count);
}

static bool cdist_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *a = wk_arg_tensor(call, INPUT), *b = wk_arg_tensor(call, OTHER);
    const wick_tensor *result = results[0];
    int64_t count = wk_count(result);
    if (count == 0) return true;
    wk_pairs pairs = {WK_MEASURE_DISTANCE,
                      wk_arg_float(call, ORDER),
                      wick_promote_types(wk_dtype(a), wk_dtype(b)),
                      wk_size(a, wk_ndim(a) - 1),
                      wk_matrix_of(a),
                      wk_matrix_of(b),
                      wk_matrix_of(result),
                      wk_dtype(result)};
    if (!wk_tiles_suit(&pairs)) {
        int64_t share = wk_min(LARGEST_SHARE, wk_ceil_div(WK_GRAIN, wk_max(pairs.depth, 1)));
        sweep s = {a, b, result, wk_ruler_for(&pairs),
                   wk_convert()->run[WICK_FLOAT64][wk_dtype(result)]};
        return wk_parallel_for(count, share, sweep_range, &s);
    }
    for (int64_t index = 0; index < count / (pairs.a.rows * pairs.b.rows); index++) {
        pairs.a.plane = wk_matrix_at(a, result, index);
        pairs.b.plane = wk_matrix_at(b, result, index);
        pairs.result.plane = wk_matrix_at(result, result, index);
        if (!wk_pairs_by_tiles(&pairs)) return false;
    }
    return true;
}

static bool suits_gpu(const wk_call *call) {
    const wick_tensor *a = wk_arg_tensor(call, INPUT), *b = wk_arg_tensor(call, OTHER);
    return call->device->has_float64 && wk_dtype(a) == wk_dtype(b) && wk_dtype(a) != WICK_INT64 &&
           wk_count(a) > 0 && wk_count(b) > 0;
}

/* The differences are never stored. */
static bool cdist_on_gpu(wk_call *call, wick_tensor *const *results) {
    return wk_write_formula(call, results[0],
                            "norm(to(unsqueeze(input, -2), float64) - "
                            "to(unsqueeze(other, -3), float64), -1, p=p)",
                            NULL, 0);
}

/* As in PyTorch, and unlike in a norm, the sign of NaN is NaN, a difference of 0 takes none from
 * its row, and ties for the largest difference each take the whole gradient. */
static const char *terms_of(double p) {
    if (p > 0 && p < 1)
        return "grad * sign(input) * where(input == 0, 0, pow(abs(input) / result, p - 1))";
    if (p == 1) return "grad * where(isnan(input), nan, sign(input))";
    if (!isinf(p)) return wk_norm_gradient(p);
    return "size = abs(input); largest = size == amax(size, dim=-1, keepdim=true);"
           "grad * where(isnan(input), nan, sign(input)) * largest";
}

/* That of a norm of the differences, which are [...,N,M,D] and stay pending until summed. */
static wick_tensor *cdist_derivative(wk_backward *b) {
    wick_dtype dtype = wk_dtype(b->results[0]);
    double p = wk_arg_float(&b->call, ORDER);
    if (p == 0 || wk_count(wk_arg_tensor(&b->call, b->at)) == 0) return wk_formula(b, "0");
    if (!b->shared) {
        if (!wk_bind_wide(b, "x", wk_formula(b, "unsqueeze(input, -2)"), dtype) ||
            !wk_bind_wide(b, "y", wk_formula(b, "unsqueeze(other, -3)"), dtype) ||
            !wk_bind_wide(b, "grad", wk_formula(b, "unsqueeze(grad, -1)"), dtype) ||
            !wk_bind_wide(b, "result", wk_formula(b, "unsqueeze(result, -1)"), dtype))
            return NULL;
        wk_bind_formula(b, "input", "x - y");
        b->shared = wk_formula(b, terms_of(p));
    }
    wk_bind(b, "terms", WICK_TENSOR(b->shared));
    return wk_formula(b, b->at == INPUT ? "sum(terms, dim=-2)" : "-sum(terms, dim=-3)");
}

WK_OP(cdist) = {
    {.name = "cdist",
     .family = "distance",
     .summary = "The distance of order p from each row of one matrix to each row of another",
     .details = "[...,N,D] and [...,M,D] give [...,N,M], and the leading dims broadcast. Order 0 "
                "counts the elements that differ, and inf gives the largest "
                "difference. " WK_TILED_EUCLIDEAN_WORDS,
     .result_dtype = "the promoted dtype" WK_IF_FLOATING_WORDS,
     .example = "torch cdist '[[0,0],[3,0]]' '[[3,4]]' --print",
     .example_output = "[[5.0],[4.0]]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("other", TENSOR, "the rows to measure to"),
              WK_OPTION("p", FLOAT, "the order: 0 or more, or inf", WK_DEFAULT_FLOAT(2))),
    WK_KERNEL(cdist_shape, cdist_run, cdist_on_gpu, suits_gpu),
    WK_DERIVATIVE(cdist_derivative),
    .batch = WK_BATCH_ROWS,
};
