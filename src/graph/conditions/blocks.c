/* Results as large as the data, a block of rows at a time: of windows, and of `transform`. */
#include "base/memory.h"
#include "graph/conditions/parts.h"
#include "plan/schedule.h"
#include "plan/shards.h"
#include "plan/window.h"
#include "tensor/deferral.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <wick/ops.h>
#include <wick/runtime.h>

/* How a result's rows are cut, given that each `step` rows of the model make one. A block has at
 * least `least` rows. */
static wk_pieces pieces_for(const wick_tensor *model, const wk_layout *result, int64_t step,
                            int64_t least) {
    int dim = wk_outermost_dim(&model->layout);
    int64_t count = sym_value(wk_numel(result));
    size_t bytes = (size_t)wk_max(wick_nbytes(model), count * wk_itemsize(result->dtype));
    if (dim < 0 || count == 0 || wk_device_of(model) || wk_is_in_piece() ||
        sym_value(result->size[dim]) == 1 ||
        (wk_pieces_of(model).dim < 0 && bytes <= wick_memory_budget() / 2))
        return (wk_pieces){.dim = -1};
    int64_t rows = sym_value(result->size[dim]);
    int64_t most = wk_max(wk_max(WK_BLOCK / (count / rows) / step, 2 * least), 1);
    return (wk_pieces){model->storage->cuts,
                       dim,
                       sym_value(model->layout.offset),
                       sym_value(model->layout.stride[dim]) * step,
                       rows,
                       wk_min(INT64_C(1) << (63 - __builtin_clzll(most)), rows - 1)};
}

/* Takes over the producer, which may be NULL. */
static wick_tensor *in_blocks(const wk_call *call, wk_producer *producer, wk_layout layout,
                              wk_pieces pieces, const wk_cut_tensor *inputs, int count,
                              bool may_defer) {
    if (producer && !wk_lay_out_rows(&layout, pieces.dim)) {
        producer->destroy(producer);
        return NULL;
    }
    wick_tensor *result =
        wk_applied_tensor(call->op->schema.name, &layout, producer, inputs, count, 1);
    return wk_keep_if(result, result && wk_cut_like(result, pieces.dim, pieces) &&
                                  wk_bound_depth(result) &&
                                  ((may_defer && wk_defers()) || wk_compute(result)));
}

/* ---- Windows ---- */

typedef struct sliding {
    wk_producer producer;
    wk_reduction reduction; /* without its tensors */
    wk_windows windows;
    const wk_method *method;
    wk_layout shape; /* of the results */
    int64_t size;    /* of the dim in the input */
    int row_dim, result;
} sliding;

/* Gives the reduction new results, as far as it can. */
static bool slide(wk_reduction *r, const wk_windows *windows, const wk_method *method,
                  wk_layout shape, int row_dim) {
    for (int i = 0; i < r->result_count; i++) {
        shape.dtype = r->result_dtypes[i];
        if (!wk_lay_out_rows(&shape, row_dim) ||
            !(r->results[i] = wk_tensor_new_on(wk_device_of_reduction(r), &shape)))
            return false;
    }
    bool ok = wk_count(r->results[0]) == 0 || method->by_window(r, windows) ||
              wk_blame_memory(wk_phrase_of("a window of %" PRId64 " is too long", windows->length));
    for (int k = 0; k < r->input_count; k++) ok = ok && wk_storage_verify(r->inputs[k]->storage);
    return ok;
}

static wk_range rows_under(const wk_producer *producer, wk_range rows) {
    const sliding *self = (const sliding *)producer;
    const wk_windows *w = &self->windows;
    if (!wk_has_dim(self->reduction.dims, self->row_dim)) return rows;
    return (wk_range){wk_max(w->first + rows.begin * w->step, 0),
                      wk_min(w->first + (rows.end - 1) * w->step + w->length, self->size)};
}

static wick_tensor *slide_rows(wk_producer *producer, wick_tensor *const *inputs, wk_range rows) {
    const sliding *self = (sliding *)producer;
    wk_reduction r = self->reduction;
    wk_windows windows = self->windows;
    wk_layout shape = self->shape;
    shape.size[self->row_dim] = sym_of(rows.end - rows.begin);
    for (int k = 0; k < r.input_count; k++) r.inputs[k] = inputs[k];
    r.shape = &inputs[0]->layout;
    if (wk_has_dim(r.dims, self->row_dim)) {
        r.first_index = rows_under(producer, rows).begin;
        windows.first += rows.begin * windows.step - r.first_index;
    }
    wick_tensor *wanted = slide(&r, &windows, self->method, shape, self->row_dim)
                              ? wick_retain(r.results[self->result])
                              : NULL;
    for (int i = 0; i < r.result_count; i++) wick_release(r.results[i]);
    return wanted;
}

static void destroy_sliding(wk_producer *producer) { free(producer); }

bool wk_return_windows(wk_call *call, const wk_reduction *reduction, wk_windows windows,
                       int64_t count, const wk_method *method) {
    wk_reduction r = *reduction;
    int dim = wk_first_reduced(&r);
    wk_layout shape = *r.shape;
    shape.size[dim] = sym_of(count);
    shape.dtype = r.result_dtypes[r.result_count - 1];
    bool runs_down = dim == wk_outermost_dim(r.shape);
    wk_pieces pieces = pieces_for(r.inputs[0], &shape, runs_down ? windows.step : 1,
                                  runs_down ? windows.length / windows.step : 0);
    bool ok = true;
    if (pieces.dim < 0) {
        for (int k = 0; k < r.input_count; k++)
            ok = ok && wk_settle(r.inputs[k]->storage, WK_READ_SCATTERED);
        ok = ok && slide(&r, &windows, method, shape, 0);
        for (int i = 0; i < r.result_count; i++) ok &= wk_return(call, r.results[i]);
        return ok;
    }
    wk_cut_tensor inputs[] = {{r.inputs[0], pieces.dim}, {r.inputs[r.input_count - 1], pieces.dim}};
    for (int i = 0; ok && i < r.result_count; i++) {
        sliding *self = wk_malloc(sizeof *self);
        if (self)
            *self = (sliding){{.destroy = destroy_sliding, slide_rows, rows_under},
                              r,
                              windows,
                              method,
                              shape,
                              sym_value(r.shape->size[dim]),
                              pieces.dim,
                              i};
        shape.dtype = r.result_dtypes[i];
        /* What can fail for its data runs at once if there is room, so that this call says so. */
        bool may_defer =
            !(r.must_fit || wk_minds_too_few(&r)) ||
            !wk_is_small((size_t)(sym_value(wk_numel(&shape)) * wk_itemsize(shape.dtype)));
        ok = wk_return(call, in_blocks(call, (wk_producer *)self, shape, pieces, inputs,
                                       r.input_count, may_defer));
    }
    return ok;
}

/* ---- Transform ---- */

typedef struct spreading {
    wk_producer producer;
    wk_key_index *index;
    int dim;
} spreading;

/* A missing key takes the entry after those of the groups. */
static wick_tensor *spread(wk_producer *producer, wick_tensor *const *inputs, wk_range rows) {
    (void)rows;
    const spreading *self = (spreading *)producer;
    wick_tensor *groups = wk_number_keys(self->index, inputs[0], wk_key_count(self->index));
    wick_tensor *result =
        groups ? wick_index_select(inputs[1], groups,
                                   WICK_OPTS(wick_index_select_opts, .dim = WICK_INT(self->dim)))
               : NULL;
    wick_release(groups);
    return result;
}

static void destroy_spreading(wk_producer *producer) {
    wk_key_index_release(((spreading *)producer)->index);
    free(producer);
}

static wick_tensor *with_entry_of_nan(wk_call *call, wick_tensor *of_groups, int dim) {
    if (!wk_is_floating(wk_dtype(of_groups)))
        return wk_fail_null(WICK_ERROR_DTYPE,
                            "a key is missing, and %s has no NaN to give its elements",
                            wick_dtype_name(wk_dtype(of_groups)));
    int64_t widths[2 * WICK_MAX_DIMS] = {0};
    int count = 2 * (wk_ndim(of_groups) - dim);
    widths[count - 1] = 1;
    return wk_temp(call, wick_pad(of_groups, WICK_INT_ARRAY(widths, count),
                                  WICK_OPTS(wick_pad_opts, .value = WICK_FLOAT(NAN))));
}

wick_tensor *wk_transform(wk_call *call, const wick_tensor *model, int dim, wick_tensor *keys,
                          wk_key_index *index, wick_tensor *of_groups) {
    if (wk_has_missing_keys(index) && !(of_groups = with_entry_of_nan(call, of_groups, dim)))
        return NULL;
    wk_layout shape = model->layout;
    shape.dtype = wk_dtype(of_groups);
    wk_pieces pieces = pieces_for(model, &shape, 1, 0);
    spreading now = {{.destroy = destroy_spreading, spread}, index, dim};
    if (pieces.dim < 0)
        return spread(&now.producer, (wick_tensor *[]){keys, of_groups}, (wk_range){0});
    spreading *self = wk_malloc(sizeof *self);
    if (self) *self = now, wk_key_index_retain(index);
    wk_cut_tensor inputs[] = {{keys, pieces.dim == dim ? 0 : -1},
                              {of_groups, pieces.dim == dim ? -1 : pieces.dim}};
    return in_blocks(call, (wk_producer *)self, shape, pieces, inputs, 2, true);
}
