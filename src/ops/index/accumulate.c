/* Ops that add through an index, into a float64 or int64 copy of the input. Threads split a dim
 * other than the indexed one, so each sum takes its terms in the order of the index. */
#include "base/parallel.h"
#include "graph/derivative.h"
#include "graph/devices.h"
#include "graph/formula/inner.h"
#include "ops/create/create.h"
#include "ops/index/lookup.h"
#include "ops/index/on_gpu.h"
#include "ops/reduce/bound.h"
#include "ops/require.h"
#include "ops/temporary.h"
#include "plan/pass.h"

enum { INPUT, INDEX, SRC, DIM, ALPHA };
enum { TABLE, POSITIONS, TERMS };
enum { ROUND = 1 << 22, MIN_STRIP = 64 };

typedef struct accumulation {
    wk_lookup_job job;
    wk_element alpha;     /* in the table's dtype */
    int split;            /* the dim that tasks divide; -1 if there is none */
    int64_t strip;        /* a task's positions in that dim */
    int64_t first, steps; /* this round's positions in the indexed dim */
    atomic_bool overflowed;
    wk_bad_index bad;
} accumulation;

/* False if an integer wraps. */
WK_INLINE bool add_term(char *sum, const char *term, wick_dtype dtype, wk_element alpha) {
    if (dtype == WICK_INT64) {
        int64_t scaled;
        return !__builtin_mul_overflow(alpha.integer, *(const int64_t *)term, &scaled) &&
               !__builtin_add_overflow(*(int64_t *)sum, scaled, (int64_t *)sum);
    }
    *(double *)sum +=
        alpha.real * (dtype == WICK_FLOAT32 ? *(const float *)term : *(const double *)term);
    return true;
}

WK_INLINE void add_rows(accumulation *a, wk_block block, wick_dtype dtype) {
    const int64_t entries = a->job.entries, entry_step = a->job.table.step[a->job.dim];
    const wk_element alpha = a->alpha;
    for (int64_t row = 0; row < block.rows; row++) {
        char *table = block.data[TABLE] + row * block.pitch[TABLE];
        const char *terms = block.data[TERMS] + row * block.pitch[TERMS];
        wk_indices positions = {block.data[POSITIONS] + row * block.pitch[POSITIONS], WICK_INT64,
                                block.step[POSITIONS]};
        for (int64_t i = 0; i < block.length; i++) {
            int64_t entry = wk_index_at(&positions, i);
            if (WK_UNLIKELY(entry < 0 || entry >= entries))
                wk_note_bad_index(&a->bad, entry);
            else if (!add_term(table + i * block.step[TABLE] + entry * entry_step,
                               terms + i * block.step[TERMS], dtype, alpha))
                a->overflowed = true;
        }
    }
}

static void add_block(void *context, const wk_block *block) {
    accumulation *a = context;
    switch (a->job.values.dtype) {
    case WICK_FLOAT32: add_rows(a, *block, WICK_FLOAT32); break;
    case WICK_FLOAT64: add_rows(a, *block, WICK_FLOAT64); break;
    default: add_rows(a, *block, WICK_INT64);
    }
}

static void add_strip(void *context, int64_t task, int worker) {
    (void)worker;
    accumulation *a = context;
    const wk_lookup_job *job = &a->job;
    wk_window table = job->table;
    table.step[job->dim] = 0;
    wick_iter it;
    wk_iter_init_sizes(&it, job->size, job->ndim);
    wk_iter_add_strided(&it, table.data, table.dtype, table.step);
    wk_iter_add_strided(&it, job->index.data, job->index.dtype, job->index.step);
    wk_iter_add_strided(&it, job->values.data, job->values.dtype, job->values.step);
    wk_iter_narrow(&it, job->ndim - 1 - job->dim, a->first, a->steps);
    if (a->split >= 0)
        wk_iter_narrow(&it, job->ndim - 1 - a->split, task * a->strip,
                       wk_min(a->strip, job->size[a->split] - task * a->strip));
    wk_iter_merge(&it);
    wk_iter_range(&it, 0, it.numel, add_block, a);
}

/* Goes along the indexed dim in rounds, between which it can be cancelled. */
static bool add_all(accumulation *a) {
    const wk_lookup_job *job = &a->job;
    int64_t lanes = 1, steps = job->size[job->dim], tasks = 1;
    a->split = -1;
    for (int d = 0; d < job->ndim; d++) {
        if (d == job->dim) continue;
        lanes *= job->size[d];
        if (a->split < 0 || job->size[d] > job->size[a->split]) a->split = d;
    }
    if (lanes == 0 || steps == 0) return true;
    if (a->split >= 0) {
        int64_t size = job->size[a->split];
        a->strip = wk_ceil_div(size, wk_workers_for(lanes * steps / WK_GRAIN));
        if (a->split == job->ndim - 1) a->strip = wk_round_up(a->strip, MIN_STRIP);
        tasks = wk_ceil_div(size, a->strip);
    }
    for (a->first = 0; a->first < steps && !a->bad.found; a->first += a->steps) {
        a->steps = wk_min(wk_ceil_div(ROUND, lanes), steps - a->first);
        if (!wk_checkpoint(a->first, steps) || !wk_parallel(tasks, add_strip, a)) return false;
    }
    if (a->bad.found) return wk_fail_index(a->bad.index, job->dim, job->entries);
    return !a->overflowed || wk_fail_to_fit(WICK_INT64);
}

/* With `slices`, the index is a vector along the dim. Otherwise it has a position for each term. */
typedef struct adding {
    wk_pass pass;
    wick_tensor *table;
    wick_dtype terms;
    wk_element alpha;
    int dim;
    bool slices;
} adding;

static wick_tensor *in_memory_as(const wick_tensor *x, wick_dtype dtype) {
    return wk_dtype(x) == dtype ? wk_realize(x) : wk_dense_copy(x, dtype);
}

/* Gets the terms, then the index. */
static bool add_terms(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)rows, (void)state;
    const adding *self = (adding *)pass;
    wick_tensor *src = in_memory_as(windows[0], self->terms);
    wick_tensor *index = src ? in_memory_as(windows[1], WICK_INT64) : NULL;
    bool ok = index;
    if (ok && wk_count(index) > 0) {
        accumulation a = {
            wk_lookup_job_for(self->slices ? src : index, src, index, self->table, self->dim),
            self->alpha, .bad.index = INT64_MIN};
        if (self->slices) wk_index_slices(&a.job);
        ok = add_all(&a) && wk_storage_verify(windows[0]->storage) &&
             wk_storage_verify(windows[1]->storage);
    }
    wick_release(src);
    wick_release(index);
    return ok;
}

/* Slices that are cut along the dim come a block at a time, in their order on every rank. */
static bool accumulate(wk_call *call, wick_tensor *result, wick_tensor *src, bool slices) {
    wick_dtype dtype = wk_dtype(result), wide = wk_is_floating(dtype) ? WICK_FLOAT64 : WICK_INT64;
    adding self = {{.visit = add_terms, .alone = true},
                   wk_open_result(call, result, wide),
                   dtype == WICK_FLOAT32 ? dtype : wide,
                   .dim = wk_arg_dim(call, DIM, wk_ndim(result)),
                   .slices = slices};
    if (!self.table || !wk_copy(self.table, wk_arg_tensor(call, INPUT)) ||
        !wk_element_from_number(&self.alpha, wide, slices ? call->args[ALPHA] : WICK_INT(1)))
        return false;
    wick_tensor *index = wk_arg_tensor(call, INDEX);
    wk_cut_tensor inputs[] = {{src, self.dim}, {index, 0}};
    bool ok = slices && wk_should_stream(src) && wk_outermost_dim(&src->layout) == self.dim
                  ? wk_plan_blocks(&self.pass, inputs, 2, WK_BLOCK) && wk_run_pass(&self.pass, NULL)
                  : add_terms(&self.pass, (wick_tensor *[]){src, index}, (wk_range){0}, NULL);
    return ok && (self.table == result || wk_store_sums(result, self.table));
}

/* A scatter adds single elements, at their places in the whole row-major table. */
static bool flatten_scatter(wk_call *call, const wick_tensor *result, int dim, wk_gpu_sums *sums) {
    wk_layout rows = result->layout, part = sums->terms->layout;
    const wk_layout *index = &sums->positions->layout;
    if (!wk_layout_dense(&rows, rows.dtype, rows.size, rows.ndim)) return false;
    int64_t strides[WICK_MAX_DIMS] = {0};
    for (int d = 0; d < index->ndim; d++) {
        if (d != dim) strides[d] = sym_value(rows.stride[d]);
        part.stride[d] = d < part.ndim ? part.stride[d] : sym_of(0);
        part.size[d] = index->size[d];
    }
    part.ndim = index->ndim;
    const wick_arg names[] = {{"count", WICK_INT(wk_count(result))},
                              {"place", WICK_STRING(wick_device(result))},
                              {"sizes", wk_sizes_value(index->size, index->ndim)},
                              {"strides", WICK_INT_ARRAY(strides, index->ndim)},
                              {"step", WICK_INT(rows.ndim ? sym_value(rows.stride[dim]) : 1)}};
    sums->entries = wk_count(result);
    sums->width = 1;
    return (sums->terms = wk_temp(call, wk_tensor_view(sums->terms->storage, &part))) &&
           (sums->positions = wk_evaluate_formula(
                call,
                "as_strided(arange(count, dtype=int64, device=place), sizes, strides) +"
                "to(index, int64) * step",
                names, WK_COUNT(names)));
}

static bool accumulate_on_gpu(wk_call *call, wick_tensor *result, wick_tensor *src, bool slices) {
    int dim = wk_arg_dim(call, DIM, wk_ndim(result));
    wk_element alpha;
    if (!wk_element_from_number(&alpha, WICK_FLOAT64, slices ? call->args[ALPHA] : WICK_INT(1)))
        return false;
    wk_gpu_sums sums = {wk_arg_tensor(call, INPUT),
                        src,
                        wk_arg_tensor(call, INDEX),
                        wk_ndim(result) ? wk_size(result, dim) : 1,
                        wk_product_of(wick_shape(result) + dim + 1, wk_ndim(result) - dim - 1),
                        alpha.real,
                        .skipped = -1};
    bool in_range;
    if (!wk_check_index_on_gpu(call, sums.positions, sums.entries, WICK_UNSET, &in_range))
        return false;
    if (!in_range) return wk_run_again_on_host(call);
    return (slices || flatten_scatter(call, result, dim, &sums)) &&
           wk_add_up_on_gpu(call, &sums, result);
}

static bool scatter_add_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *src = wk_arg_tensor(call, SRC);
    if (src->is_number) {
        wick_value number;
        if (!wk_number_of(src, &number)) return false;
        src = wk_temp(call, wk_tensor_empty(wk_dtype(results[0]), NULL, 0));
        if (!src || !wk_fill(src, number)) return false;
        if (call->device && !(src = wk_temp(call, wk_move_to(call->device, src)))) return false;
    }
    return (call->device ? accumulate_on_gpu : accumulate)(call, results[0], src, false);
}

#define SUMS_WORDS                                                                                 \
    "Terms are added in the order of the index at any thread count. Floats are summed in float64 " \
    "and rounded once. An integer sum that leaves int64, or ends outside its dtype, is an error."

static wick_tensor *scatter_add_derivative(wk_backward *b) {
    return b->at == SRC ? wk_gradient_of_src(b) : b->grads[0];
}

WK_OP(scatter_add) = {
    {.name = "scatter_add",
     .family = "shape",
     .summary = "A copy with elements of src added where an index says",
     .details =
         "Along dim 0 of a matrix, src[i][j] is added to result[index[i][j]][j]. " SUMS_WORDS,
     .result_dtype = "the input's",
     .example = "torch scatter_add '[0,0,0]' '[2,0,2]' '[7,8,9]' --print",
     .example_output = "[8.0,0.0,16.0]"},
    WK_SCATTER_PARAMS,
    WK_KERNEL(wk_scatter_shape, scatter_add_run, scatter_add_run, wk_sums_suit_gpu),
    WK_DERIVATIVE(scatter_add_derivative),
};

static int index_add_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (!wk_slices_shape(call, DIM, result) || !wk_require_dtype(call, SRC, input->dtype))
        return false;
    if (!wk_is_floating(input->dtype) && call->args[ALPHA].kind == WICK_VALUE_FLOAT)
        return wk_fail(WICK_ERROR_DTYPE, "alpha must be an integer for %s, got %g",
                       wick_dtype_name(input->dtype), wk_arg_float(call, ALPHA));
    return wk_require_shape(call, SRC, result->size, result->ndim) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

static bool index_add_run(wk_call *call, wick_tensor *const *results) {
    return (call->device ? accumulate_on_gpu : accumulate)(call, results[0],
                                                           wk_arg_tensor(call, SRC), true);
}

WK_OP(index_add) = {
    {.name = "index_add",
     .family = "shape",
     .summary = "A copy with slices of source added to the slices that an index picks",
     .details = SUMS_WORDS,
     .result_dtype = "the input's",
     .example = "torch index_add '[[0,0],[0,0]]' '[1,1]' '[[1,2],[3,4]]' --print",
     .example_output = "[[0.0,0.0],[4.0,6.0]]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("index", INDEX, "a vector of positions from 0"),
              WK_OPERAND("source", TENSOR, "a slice for each index, in the input's dtype"),
              WK_INDEXED_DIM, WK_OPTION("alpha", NUMBER, "a factor for source", WK_DEFAULT_INT(1))),
    WK_KERNEL(index_add_shape, index_add_run, index_add_run, wk_sums_suit_gpu, .streams = true),
    WK_GRADIENTS("grad", NULL, "index_select(grad, index, dim=dim) * alpha"),
};
