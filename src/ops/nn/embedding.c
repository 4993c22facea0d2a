/* Looking rows up in a table, and the gradient of the table. */
#include "base/parallel.h"
#include "graph/derivative.h"
#include "graph/devices.h"
#include "kernels/move/spans.h"
#include "ops/index/lookup.h"
#include "ops/index/on_gpu.h"
#include "ops/require.h"
#include "ops/temporary.h"

#include <string.h>

enum { WEIGHT, INDICES, PADDING };
enum { GRAD, NUM_WEIGHTS = 2, GRAD_PADDING, BY_FREQUENCY };

#define EMBEDDING_OPTIONS                                                                      \
    WK_OPTION("padding_idx", SIZE, "a row that gets no gradient; from the end when negative"), \
        WK_OPTION("scale_grad_by_freq", BOOL, "divide a row's gradient by the number of its uses")

static bool check_lookup(const wk_call *call, int padding_at, wick_sym rows) {
    wick_dtype dtype = wk_arg_layout(call, INDICES)->dtype;
    if (dtype != WICK_INT64 && dtype != WICK_INT32)
        return wk_fail_dtype(call, INDICES, "int64 or int32");
    if (!wk_given(call, padding_at)) return true;
    wick_sym padding = wk_arg_size(call, padding_at);
    return (sym_require(sym_lt(padding, rows)) &&
            sym_require(sym_ge(sym_add(padding, rows), sym_of(0)))) ||
           wk_fail(WICK_ERROR_INDEX, "padding_idx %s is out of range for %s rows",
                   wk_sym_text(padding).chars, wk_sym_text(rows).chars);
}

static bool embedding(wk_call *call) {
    const wk_layout *weight = wk_arg_layout(call, WEIGHT);
    if (weight->ndim != 2) return wk_fail_shape(call, WEIGHT, "be a matrix");
    wk_layout result = *wk_arg_layout(call, INDICES);
    if (!check_lookup(call, PADDING, weight->size[0]) ||
        !wk_insert_dim(&result, result.ndim, weight->size[1], sym_of(1)) ||
        !wk_layout_dense(&result, weight->dtype, result.size, result.ndim))
        return false;
    if (call->meta) return wk_return(call, wk_new_result(call, &result));

    wick_tensor *flat = wk_temp(call, wick_flatten(wk_arg_tensor(call, INDICES), NULL));
    wick_tensor *rows = wk_temp(call, wick_index_select(wk_arg_tensor(call, WEIGHT), flat, NULL));
    return rows && wk_return(call, wk_tensor_view(rows->storage, &result));
}

static wick_tensor *embedding_derivative(wk_backward *b) {
    wk_bind(b, "rows", wk_size_value(wk_arg_layout(&b->call, WEIGHT)->size[0]));
    return wk_formula(b, "embedding_backward(grad, indices, rows, padding_idx=padding_idx,"
                         "scale_grad_by_freq=scale_grad_by_freq)");
}

WK_OP(embedding) = {
    {.name = "embedding",
     .family = "nn",
     .summary = "The rows of a table that indices pick",
     .details = "The result has the shape of the indices, and then the length of a row. The "
                "options bear only on the gradient.",
     .result_dtype = "the weight's",
     .example = "torch embedding '[[1,2],[3,4],[5,6]]' '[2,0]' --print",
     .example_output = "[[5.0,6.0],[1.0,2.0]]"},
    WK_PARAMS(WK_OPERAND("weight", TENSOR, "the table, a matrix"),
              WK_OPERAND("indices", INDEX, "rows from 0, in any shape"), EMBEDDING_OPTIONS),
    WK_COMPOSITE(embedding),
    WK_DERIVATIVE(embedding_derivative),
    .batch = WK_BATCH_INDICES,
};

static int backward_shape(wk_call *call, wk_layout *result) {
    const wk_layout *grad = wk_arg_layout(call, GRAD);
    if (grad->ndim == 0) return wk_fail_shape(call, GRAD, "have at least 1 dim");
    wick_sym size[] = {wk_arg_size(call, NUM_WEIGHTS), grad->size[grad->ndim - 1]};
    return wk_require_floating(call, GRAD) &&
           wk_require_shape(call, INDICES, grad->size, grad->ndim - 1) &&
           wk_layout_dense(result, grad->dtype, size, 2) &&
           check_lookup(call, GRAD_PADDING, size[0]);
}

/* Each row of the table adds up its own uses, in order, so no two threads share a sum. */
typedef struct table_job {
    const wk_span_kernels *spans;
    char *grad, *table;
    wk_copier widen;
    wk_convert_fn *narrow;
    int64_t rows, length;
    int64_t padding; /* -1 for none */
    bool by_frequency;
    int64_t *start, *uses; /* row r is used at uses[start[r]] up to uses[start[r + 1]] */
} table_job;

/* A counting sort, of a private copy: a mapped file could change between its two passes. */
static bool list_uses(wk_call *call, table_job *job) {
    const wick_tensor *copy =
        wk_temp(call, wk_dense_copy(wk_arg_tensor(call, INDICES), WICK_INT64));
    if (!copy) return false;
    const int64_t *index = (const int64_t *)wk_data(copy);
    int64_t count = wk_count(copy);
    for (int64_t i = 0; i < count; i++) {
        if (index[i] < 0 || index[i] >= job->rows) return wk_fail_index(index[i], 0, job->rows);
    }
    if (job->length == 0) return true;

    job->start = wk_temp_words(call, job->rows + 1);
    job->uses = wk_temp_words(call, count);
    if (!job->start || !job->uses) return false;
    memset(job->start, 0, (job->rows + 1) * sizeof *job->start);
    for (int64_t i = 0; i < count; i++) job->start[index[i]]++;
    for (int64_t row = 0; row < job->rows; row++) job->start[row + 1] += job->start[row];
    for (int64_t i = count; i-- > 0;) job->uses[--job->start[index[i]]] = i;
    return true;
}

static void sum_row(const table_job *job, int64_t row) {
    int64_t uses = row == job->padding ? 0 : job->start[row + 1] - job->start[row];
    int64_t length = job->length, width = job->widen.from_size;
    char *to = job->table + row * length * width;
    const int64_t *use = job->uses + job->start[row];
    if (uses == 0) memset(to, 0, length * width);
    for (int64_t at = 0; uses > 0 && at < length; at += WK_SPAN) {
        _Alignas(WK_CACHE_LINE) double total[WK_SPAN], buffer[WK_SPAN];
        int64_t count = wk_min(WK_SPAN, length - at);
        const double *sum = wk_read_run(&job->widen, job->grad, use[0] * length + at, count, total);
        for (int64_t i = 1; i < uses; i++, sum = total) {
            const double *term =
                wk_read_run(&job->widen, job->grad, use[i] * length + at, count, buffer);
            job->spans->add_scaled(total, sum, term, 1, count);
        }
        if (job->by_frequency && uses > 1)
            job->spans->rescale(total, sum, 0, 1 / (double)uses, 0, count);
        job->narrow(to + at * width, sum, count);
    }
}

static void sum_rows(void *context, int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; row++) sum_row(context, row);
}

static int64_t padding_row(const wk_call *call) {
    int64_t padding = wk_arg_int(call, GRAD_PADDING);
    return !wk_given(call, GRAD_PADDING)
               ? -1
               : padding + (padding < 0 ? wk_arg_int(call, NUM_WEIGHTS) : 0);
}

static bool backward_on_gpu(wk_call *call, wick_tensor *const *results) {
    wk_gpu_sums sums = {.terms = wk_arg_tensor(call, GRAD),
                        .positions = wk_arg_tensor(call, INDICES),
                        .entries = wk_size(results[0], 0),
                        .width = wk_size(results[0], 1),
                        .factor = 1,
                        .skipped = padding_row(call),
                        .averages = wk_arg_bool(call, BY_FREQUENCY)};
    bool in_range;
    return wk_check_index_on_gpu(call, sums.positions, sums.entries, WICK_UNSET, &in_range) &&
           (in_range ? wk_add_up_on_gpu(call, &sums, results[0]) : wk_run_again_on_host(call));
}

static bool backward_run(wk_call *call, wick_tensor *const *results) {
    wick_dtype dtype = wk_dtype(results[0]);
    table_job job = {.spans = wk_spans(),
                     .grad = wk_arg_data(call, GRAD, dtype),
                     .table = wk_data(results[0]),
                     .widen = wk_copier_for(dtype, dtype, WICK_FLOAT64),
                     .narrow = wk_convert()->run[WICK_FLOAT64][dtype],
                     .rows = wk_size(results[0], 0),
                     .length = wk_size(results[0], 1),
                     .padding = padding_row(call),
                     .by_frequency = wk_arg_bool(call, BY_FREQUENCY)};
    if (!job.grad || !list_uses(call, &job)) return false;
    if (job.rows == 0 || job.length == 0) return true;
    int64_t row_work = job.length + wk_count(wk_arg_tensor(call, GRAD)) / job.rows;
    return wk_parallel_for(job.rows, wk_ceil_div(WK_GRAIN, row_work), sum_rows, &job);
}

static wick_tensor *backward_derivative(wk_backward *b) {
    const wk_call *call = &b->call;
    wk_bind_formula(b, "table",
                    wk_given(call, GRAD_PADDING)
                        ? "select_scatter(grad, zeros_like(select(grad, 0, 0)), 0, padding_idx)"
                        : "grad");
    if (!wk_arg_bool(call, BY_FREQUENCY)) return wk_formula(b, "embedding(table, indices)");
    return wk_formula(b, "uses = unsqueeze(bincount(flatten(indices)), 1);"
                         "embedding(table, indices) / embedding(uses, indices)");
}

WK_OP(embedding_backward) = {
    {.name = "embedding_backward",
     .family = "nn",
     .summary = "The dense gradient of embedding's table",
     .result_dtype = "the gradient's, which is floating",
     .example = "torch embedding_backward '[[1,2],[3,4],[5,6]]' '[2,0,2]' 3 --print",
     .example_output = "[[3.0,4.0],[0.0,0.0],[6.0,8.0]]"},
    WK_PARAMS(WK_OPERAND("grad", TENSOR, "the gradient of embedding's result"),
              WK_OPERAND("indices", INDEX, "the rows that were picked"),
              WK_POSITIONAL("num_weights", SIZE, "the number of rows in the table"),
              EMBEDDING_OPTIONS),
    WK_KERNEL(backward_shape, backward_run, backward_on_gpu, wk_sums_suit_gpu),
    WK_DERIVATIVE(backward_derivative),
};
