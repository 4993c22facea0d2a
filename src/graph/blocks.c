#include "graph/blocks.h"

#include "base/memory.h"
#include "graph/call.h"
#include "graph/conditions/conditions.h"
#include "graph/line.h"
#include "graph/record.h"
#include "plan/copy.h"
#include "plan/pass.h"
#include "plan/schedule.h"
#include "plan/shards.h"
#include "plan/window.h"
#include "tensor/deferral.h"
#include "tensor/list.h"

#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

typedef struct batch {
    int operand;
    int result_dim;
    wk_pieces pieces;
    wk_cut_tensor inputs[WK_MAX_PARAMS]; /* the call's tensors, in order */
    int input_count;
} batch;

/* Groups and windows stream in ways of their own. */
static bool has_slices(const wk_call *call) {
    int at = wk_condition_at(call, WK_SKIPNA);
    return at > 0 && strcmp(call->op->params[at].name, "skipna") == 0 && wk_has_slices(call);
}

static bool is_batch_dim(const wk_call *call, int operand, int dim) {
    int ndim = wk_arg_layout(call, 0)->ndim;
    int other = call->args[1].kind == WICK_VALUE_TENSOR ? wk_arg_layout(call, 1)->ndim : 0;
    switch (call->op->batch) {
    case WK_BATCH_LINES: return !has_slices(call) && !wk_has_dim(wk_line_dims(call), dim);
    case WK_BATCH_ROWS:
    case WK_BATCH_PRODUCT:
        return operand == 0 ? dim < ndim - 1 && other <= 2 : dim == 1 && other == 2;
    case WK_BATCH_IMAGES: return dim == 0 && other <= ndim;
    default: return true;
    }
}

static int dim_in_result(const wk_call *call, int operand, int dim, int result_ndim) {
    if (call->op->batch == WK_BATCH_PRODUCT && operand == 1) return result_ndim - 1;
    return call->op->batch == WK_BATCH_LINES ? wk_dim_in_line_result(call, dim, result_ndim) : dim;
}

/* The op's results for these tensors in the place of its own. */
static wick_list *call_with(const wick_op *op, const wick_value *given,
                            wick_tensor *const *tensors) {
    wick_value args[WK_MAX_PARAMS] = {0};
    for (int at = 0; at < op->param_count; at++)
        args[at] = given[at].kind == WICK_VALUE_TENSOR ? WICK_TENSOR(*tensors++) : given[at];
    return wk_call_again(op, args);
}

static wick_list *meta_results(wk_call *call, const batch *b) {
    wick_tensor *tensors[WK_MAX_PARAMS];
    for (int k = 0; k < b->input_count; k++) {
        const wick_tensor *input = b->inputs[k].tensor;
        tensors[k] =
            wk_temp(call, b->inputs[k].dim < 0
                              ? wk_alias(input)
                              : wick_meta(WICK_SYM_ARRAY(input->layout.size, wk_ndim(input)),
                                          wk_dtype(input), NULL));
        if (!tensors[k]) return NULL;
    }
    return wick_own_list(call->scope, call_with(call->op, call->args, tensors));
}

/* ---- Now ---- */

typedef struct storing {
    wk_pass pass;
    const wk_call *call;
} storing;

static bool store_block(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    const wk_call *call = ((storing *)pass)->call;
    wick_list *block = call_with(call->op, call->args, windows);
    bool ok = block;
    for (int i = 0; ok && i < pass->result_count; i++) {
        wick_tensor part = wk_narrowed(pass->results[i].tensor, pass->results[i].dim, rows);
        ok = wk_copy(&part, block->items[i]);
    }
    wick_list_free(block);
    return ok;
}

static bool store_all(const wk_call *call, const batch *b) {
    wk_cut_tensor results[WK_MAX_RESULTS];
    for (int i = 0; i < call->result_count; i++)
        results[i] = (wk_cut_tensor){call->results[i], b->result_dim};
    for (int k = 0; k < b->input_count; k++) {
        if (!wk_settle(b->inputs[k].tensor->storage, wk_reading_of(b->inputs[k].tensor)))
            return false;
    }
    storing self = {{b->pieces, b->inputs, b->input_count, store_block, .results = results,
                     (int)call->result_count},
                    call};
    return wk_run_pass(&self.pass, NULL);
}

/* ---- Later ---- */

typedef struct deferred_call {
    wk_producer producer;
    wk_record *record; /* for its arguments; the tensors are the thunk's */
    int result;
} deferred_call;

static wick_tensor *apply(wk_producer *producer, wick_tensor *const *windows, wk_range rows) {
    (void)rows;
    const deferred_call *self = (deferred_call *)producer;
    wick_list *block = call_with(self->record->op, self->record->args, windows);
    wick_tensor *wanted = block ? wick_retain(block->items[self->result]) : NULL;
    wick_list_free(block);
    return wanted;
}

static void destroy(wk_producer *producer) {
    deferred_call *self = (deferred_call *)producer;
    wk_node_release(&self->record->node);
    free(self);
}

/* NULL on failure. */
static wk_producer *call_later(const wk_call *call, int result) {
    deferred_call *self = wk_malloc(sizeof *self);
    wk_record *record = self ? wk_record_of_call(call, false) : NULL;
    if (!record) {
        free(self);
        return NULL;
    }
    wk_node_drop_inputs(&record->node);
    *self = (deferred_call){
        {.destroy = destroy, .apply = apply, .device = call->device}, record, result};
    return &self->producer;
}

/* ---- The choice ---- */

/* Integers can overflow or be out of range, which the command that has them should say. */
static bool may_defer(const wk_call *call, const batch *b, size_t bytes) {
    for (int k = 0; k < b->input_count; k++) {
        if (b->inputs[k].tensor->storage->writable) return false;
    }
    return call->out.kind == WICK_VALUE_UNSET && wk_defers() &&
           (wk_is_floating(wk_arg_layout(call, b->operand)->dtype) ||
            !wk_is_small_on(call->device, bytes));
}

/* A block is worth the whole operands that it reads, and is computed from them in memory. */
static bool cut_in_blocks(const wk_call *call, batch *b, const wick_list *results) {
    const wick_tensor *operand = wk_arg_tensor(call, b->operand);
    int dim = wk_outermost_dim(&operand->layout);
    int64_t elements = WK_BLOCK, widest = wk_max(wk_count(operand), wk_count(results->items[0]));
    for (int k = 0; k < b->input_count; k++) {
        const wick_tensor *input = b->inputs[k].tensor;
        if (b->inputs[k].dim >= 0) continue;
        if (!wk_waits(input->storage) && !wk_compute(input)) return false;
        elements = wk_max(elements, wk_count(input));
    }
    b->pieces = wk_blocks_of(operand, elements / (widest / wk_size(operand, dim)));
    b->result_dim = dim_in_result(call, b->operand, dim, wk_ndim(results->items[0]));
    return true;
}

bool wk_run_by_blocks(wk_call *call) {
    batch b = {call->op->batch == WK_BATCH_INDICES ||
               (call->op->batch == WK_BATCH_PRODUCT &&
                wk_count(wk_arg_tensor(call, 1)) > wk_count(wk_arg_tensor(call, 0)) &&
                wk_pieces_of(wk_arg_tensor(call, 0)).dim < 0)};
    const wick_tensor *operand = wk_arg_tensor(call, b.operand);
    int dim = wk_outermost_dim(&operand->layout);
    bool is_cut = wk_pieces_of(operand).dim >= 0;
    bool looks_inside = call->tracked && call->op->kind == wk_composite_kind;
    if ((call->device && !is_cut) || wk_is_in_piece() || looks_inside || dim < 0 ||
        !is_batch_dim(call, b.operand, dim) ||
        !(is_cut || (size_t)wick_nbytes(operand) > wick_memory_budget() / 2))
        return call->op->kind(call);
    for (int at = 0; at < call->op->param_count; at++) {
        if (call->args[at].kind == WICK_VALUE_TENSOR)
            b.inputs[b.input_count++] =
                (wk_cut_tensor){wk_arg_tensor(call, at), at == b.operand ? dim : -1};
    }
    const wick_list *results = meta_results(call, &b);
    if (!results) return false;
    if (wk_count(results->items[0]) == 0 || wk_count(operand) == 0) return call->op->kind(call);
    if (!cut_in_blocks(call, &b, results)) return false;
    if (b.pieces.dim < 0) return call->op->kind(call);

    bool defers = may_defer(call, &b, (size_t)wick_nbytes(results->items[0]));
    for (int i = 0; i < results->count; i++) {
        wk_layout layout = results->items[i]->layout;
        if (!wk_lay_out_rows(&layout, b.result_dim) ||
            !wk_return(call,
                       defers ? wk_applied_tensor(call->op->schema.name, &layout,
                                                  call_later(call, i), b.inputs, b.input_count, 1)
                              : wk_tensor_new_on(call->device, &layout)) ||
            !wk_cut_like(call->results[i], b.result_dim, b.pieces) ||
            !wk_bound_depth(call->results[i]))
            return false;
    }
    return defers || store_all(call, &b);
}
