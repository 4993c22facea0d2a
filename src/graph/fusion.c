#include "graph/fusion.h"

#include "graph/args.h"
#include "plan/copy.h"
#include "plan/program.h"
#include "plan/reader.h"
#include "plan/shards.h"
#include "tensor/deferral.h"

#include <wick/runtime.h>

enum {
    /* A chain keeps its inputs alive, so a running total of big tensors must not be long. */
    MOST_READS = 8,
    /* An input that a broadcast would have computed this many times over is computed once. */
    MOST_REPEATS = 8,
};

/* A program writes around the cache, which makes a step that waits for memory a quarter faster. */
static bool is_bound_by_memory(const wk_step_plan *step) {
    int64_t count = sym_value(wk_numel(step->result));
    bool suits = count >= WK_LEAST_UNCACHED / wk_itemsize(step->result->dtype) && !step->costly;
    for (int k = 0; suits && k < step->inputs->count; k++)
        suits = wk_is_contiguous(&step->inputs->tensor[k]->layout);
    return suits && wk_fusion_is_on();
}

bool wk_should_fuse(const wk_call *call, const wk_step_plan *step) {
    if (call->device) return sym_value(wk_numel(step->result)) > 0;
    if (call->meta) return false;
    bool defers = call->out.kind == WICK_VALUE_UNSET && (wk_defers() || is_bound_by_memory(step));
    if (!defers && !call->lazy) return false;
    bool joins = false, waits = false;
    for (int k = 0; k < step->inputs->count; k++) {
        wk_storage *storage = step->inputs->tensor[k]->storage;
        if (storage->writable) return false;
        joins |= wk_is_pending(storage);
        waits |= wk_waits(storage);
    }
    return (defers || joins) && sym_value(wk_numel(step->result)) > !waits;
}

/* 0 for what has no steps to save. */
static int weight_of(wk_storage *storage) { return wk_outlook_of(storage).weight; }

/* The length of the lines along which a step repeats each element of an input, in order; or 0. */
static int64_t spread_along(const wk_thunk_input *input) {
    const wk_walk *walk = &input->walk;
    int64_t size = wk_itemsize(wk_dtype(input->tensor));
    bool spreads = walk->ndim == 2 && walk->step[0] == 0 && walk->step[1] == size &&
                   input->tensor->storage->bytes == (size_t)(walk->size[1] * size);
    return spreads ? walk->size[0] : 0;
}

/* Settles how a step reads its latest input, which is pending with the thunk `earlier`. */
static bool choose_use(wk_thunk *thunk, const wk_thunk *earlier) {
    wk_thunk_input *input = &thunk->inputs[thunk->node.input_count - 1];
    const wick_tensor *tensor = input->tensor;
    int64_t count = sym_value(wk_numel(&thunk->layout));
    int dim = wk_pieces_of(tensor).dim;
    bool follows_rows =
        earlier->outlook.has_blocks && dim >= 0 &&
        dim + thunk->layout.ndim - wk_ndim(tensor) == wk_outermost_dim(&thunk->layout);
    if (sym_value(wk_numel(&earlier->layout)) > count / MOST_REPEATS || follows_rows) {
        if (wk_is_in_step(input, count) && !thunk->per_line) thunk->per_line = earlier->per_line;
        if (wk_is_in_step(input, count) && !thunk->by_line) thunk->by_line = earlier->by_line;
        return wk_keep_if_cheaper(tensor->storage);
    }
    if (!earlier->waits) return wk_compute(tensor);
    int64_t line = earlier->per_line;
    bool by_line =
        line && spread_along(input) == line && (!thunk->by_line || thunk->by_line == line);
    if (by_line) thunk->by_line = line;
    input->use = by_line ? WK_USE_BY_LINE : WK_USE_WHOLE;
    return true;
}

/* A small part of what is made in blocks, if every block of a step would make it again. */
static bool is_part_to_copy(const wk_thunk *thunk, const wick_tensor *input) {
    int dim = wk_outermost_dim(&thunk->layout) - thunk->layout.ndim + wk_ndim(input);
    return (dim < 0 || wk_step(input, dim) == 0) && wk_has_blocks(input->storage) &&
           wk_is_small((size_t)wick_nbytes(input)) &&
           (size_t)wick_nbytes(input) < input->storage->bytes / 2;
}

static bool add_input(wk_thunk *thunk, const wick_tensor *given, wick_dtype via) {
    wick_tensor *part = NULL;
    if (is_part_to_copy(thunk, given) && !(part = wk_dense_copy(given, wk_dtype(given))))
        return false;
    const wick_tensor *input = part ? part : given;
    wk_thunk *earlier = wk_hold_thunk(input->storage);
    bool ok = wk_thunk_add(thunk, input, via, &thunk->layout) &&
              (!earlier || earlier->outlook.weight == 0 || choose_use(thunk, earlier));
    wk_thunk_release(earlier);
    wick_release(part);
    if (thunk->by_line) thunk->per_line = 0;
    return ok;
}

/* A value that comes of files takes no memory until it is kept. */
static bool is_too_large_to_keep(const wick_tensor *tensor) {
    wk_storage *storage = tensor->storage;
    if (storage->device) return wk_has_blocks(storage) && storage->bytes > storage->device->budget;
    return storage->bytes > wick_memory_budget() / (wk_may_fail_to_read(storage) ? 4 : 1);
}

/* Computes the longest of the chains that lead to a step, until the whole is within bounds. */
static bool bound_chain(wk_thunk *thunk) {
    for (;;) {
        wk_node_retain(&thunk->node);
        wk_program *program = wk_program_new(thunk);
        if (!program) return false;
        wk_cost cost = program->cost;
        wk_program_free(program);
        thunk->outlook.weight = cost.steps;
        if (cost.steps <= WK_MAX_STEPS && cost.reads <= MOST_READS) return true;

        const wick_tensor *longest = thunk->inputs[0].tensor;
        for (int k = 1; k < thunk->node.input_count; k++) {
            const wick_tensor *input = thunk->inputs[k].tensor;
            if (weight_of(input->storage) > weight_of(longest->storage)) longest = input;
        }
        if (cost.steps <= WK_LONGEST_CHAIN && is_too_large_to_keep(longest)) return true;
        if (weight_of(longest->storage) > 0 && !wk_compute(longest)) return false;
    }
}

static wick_tensor *defer(const wk_call *call, const wk_step_plan *step) {
    const wk_inputs *inputs = step->inputs;
    wk_thunk *thunk =
        wk_thunk_new(WK_THUNK_STEP, call->op->schema.name, step->result, inputs->count);
    if (!thunk) return NULL;
    thunk->loop = step->loop;
    thunk->compute = step->compute;
    thunk->costly = step->costly;
    bool ok = true;
    for (int k = 0; ok && k < inputs->count; k++)
        ok = add_input(thunk, inputs->tensor[k], step->via[k]);
    if (ok && bound_chain(thunk)) return wk_pending_tensor(thunk, call->device);
    wk_thunk_release(thunk);
    return NULL;
}

bool wk_fuse_step(wk_call *call, const wk_step_plan *step) {
    return wk_return(call, defer(call, step)) && wk_pass_on_cuts(call, step->inputs) &&
           wk_bound_depth(call->results[0]) &&
           (call->out.kind != WICK_VALUE_UNSET || wk_defers() || wk_compute(call->results[0]));
}

bool wk_pass_on_cuts(wk_call *call, const wk_inputs *inputs) {
    if (call->out.kind != WICK_VALUE_UNSET) return true;
    for (int k = 0; k < inputs->count; k++) {
        wick_tensor *result = call->results[0];
        wk_pieces pieces = wk_pieces_of(inputs->tensor[k]);
        if (!wk_cut_like(result, pieces.dim + wk_ndim(result) - wk_ndim(inputs->tensor[k]), pieces))
            return false;
    }
    return true;
}

bool wk_keep_rows_outermost(const wk_inputs *inputs, wk_layout *result) {
    for (int k = 0; k < inputs->count; k++) {
        int dim = wk_pieces_of(inputs->tensor[k]).dim;
        if (dim < 0) continue;
        dim += result->ndim - wk_ndim(inputs->tensor[k]);
        return dim == wk_outermost_dim(result) || wk_lay_out_rows(result, dim);
    }
    return true;
}

bool wk_streams_copies(const wk_call *call, const wick_tensor *tensor) {
    return !call->meta && wk_defers() && wk_pieces_of(tensor).dim >= 0 &&
           (size_t)wick_nbytes(tensor) > wick_memory_budget() / 2;
}

wick_tensor *wk_row_major_copy(const wk_call *call, wick_tensor *tensor) {
    wk_layout layout;
    if (!wk_layout_dense(&layout, wk_dtype(tensor), tensor->layout.size, wk_ndim(tensor)))
        return NULL;
    if (call->meta) return wk_new_result(call, &layout);
    wk_step_plan step = {
        &(wk_inputs){{tensor}, 1}, {layout.dtype}, .compute = layout.dtype, .result = &layout};
    bool streams = wk_streams_copies(call, tensor);
    wick_tensor *copy = streams ? defer(call, &step) : wk_new_result(call, &layout);
    wk_pieces pieces = wk_pieces_of(tensor);
    return wk_keep_if(copy, copy && (streams ? wk_bound_depth(copy) : wk_copy(copy, tensor)) &&
                                wk_cut_like(copy, pieces.dim, pieces));
}

bool wk_device_can_run(const wk_device *device, const wk_step_plan *step) {
    bool needs_float64 = step->compute == WICK_FLOAT64 || step->result->dtype == WICK_FLOAT64;
    for (int k = 0; k < step->inputs->count; k++) {
        const wick_tensor *input = step->inputs->tensor[k];
        needs_float64 |= wk_device_of(input) && wk_dtype(input) == WICK_FLOAT64;
    }
    return device->has_float64 || !needs_float64;
}

static wick_tensor *realized(wk_call *call, wick_tensor *tensor) {
    (void)call;
    return wk_has_memory(tensor->storage) ? wick_retain(tensor) : wk_realize(tensor);
}

bool wk_realize_args(wk_call *call) { return !call->lazy || wk_replace_args(call, realized); }

bool wk_finish_deferring(wk_deferral what, wick_tensor *const *results, int64_t count) {
    wk_end_deferring(what);
    for (int64_t i = 0; i < count && !wk_defers(); i++) {
        if (weight_of(results[i]->storage) > 0 && !wk_compute(results[i])) return false;
    }
    return true;
}
