/* A reduction across shards: a state for each shard, merged in their order. */
#include "base/memory.h"
#include "iter/reduce.h"
#include "tensor/seams.h"

#include <string.h>

/* Past this, states would be a burden beside the result, and the shards are reduced as one. */
enum { LARGEST_STATES = 4 << 20 };

static wick_tensor narrowed(const wick_tensor *tensor, int ndim, int dim, const wk_pieces *piece) {
    wick_tensor part = {.storage = tensor->storage, .layout = tensor->layout};
    dim -= ndim - wk_ndim(tensor);
    if (dim < 0 || wk_size(tensor, dim) == 1) return part;
    wk_layout *layout = &part.layout;
    layout->offset = sym_add(layout->offset, sym_mul(sym_of(piece->begin), layout->stride[dim]));
    layout->size[dim] = sym_of(piece->end - piece->begin);
    return part;
}

static bool reduce_piece(const wk_reduction *whole, int dim, const wk_pieces *piece,
                         wk_states states) {
    wk_reduction part = *whole;
    wk_layout shape = *whole->shape;
    wick_tensor inputs[WK_REDUCE_MAX_INPUTS];
    for (int k = 0; k < whole->input_count; k++) {
        inputs[k] = narrowed(whole->inputs[k], shape.ndim, dim, piece);
        part.inputs[k] = &inputs[k];
    }
    shape.size[dim] = sym_of(piece->end - piece->begin);
    part.shape = &shape;
    return wk_reduce_to_states(&part, &whole->results[0]->layout, states);
}

static bool fold(const wk_reduction *r, int dim, wk_pieces pieces) {
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    int64_t width = wk_count(r->results[0]);
    int64_t pitch = wk_states_pitch(kernel, width);
    size_t bytes = (size_t)(kernel->slots * pitch);
    char *memory = wk_block_alloc(2 * bytes);
    if (!memory) return false;
    memset(memory, 0, 2 * bytes);
    wk_states total = {memory, pitch};
    wk_states part = {memory + bytes, pitch};
    bool ok = true;
    while (ok && wk_next_piece(&pieces)) {
        ok = reduce_piece(r, dim, &pieces, pieces.begin ? part : total);
        if (ok && pieces.begin) kernel->merge(total, part, width, 0, &r->args);
    }
    if (ok) wk_finish_states(r, total, sym_value(wk_numel(r->shape)) / width);
    wk_block_free(memory, 2 * bytes);
    return ok;
}

bool wk_reduce_shards(const wk_reduction *r) {
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    /* What gives indices compares and never rounds, so any cut gives the same. */
    bool worth_cutting =
        !r->indexed && sym_value(wk_numel(r->shape)) > 0 &&
        wk_count(r->results[0]) <= LARGEST_STATES / (kernel->slots * kernel->lane_bytes);
    for (int k = 0; worth_cutting && k < r->input_count; k++) {
        wk_pieces pieces = wk_pieces_of(r->inputs[k]);
        int dim = pieces.dim + r->shape->ndim - wk_ndim(r->inputs[k]);
        if (pieces.dim >= 0 && wk_has_dim(r->dims, dim)) return fold(r, dim, pieces);
    }
    return wk_reduce(r);
}
