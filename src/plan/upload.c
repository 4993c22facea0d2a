/* Tensors too large for their device, whose blocks are sent there as a pass reads them. */
#include "base/memory.h"
#include "plan/copy.h"
#include "plan/pending.h"
#include "plan/shards.h"

#include <stdlib.h>

enum { LARGEST_BLOCK = 64 << 20, BLOCKS_IN_BUDGET = 16 }; /* bytes; and a pass holds several */

typedef struct sender {
    wk_producer producer;
    wk_layout layout;
} sender;

static wick_tensor *send(wk_producer *producer, wick_tensor *const *windows, wk_range rows) {
    wk_layout layout = ((sender *)producer)->layout;
    layout.size[wk_outermost_dim(&layout)] = sym_of(wk_length_of(rows));
    wick_tensor *block = wk_tensor_new_on(producer->device, &layout);
    return wk_keep_if(block, block && wk_copy_pending(block, *windows) &&
                                 wk_storage_verify((*windows)->storage));
}

static void destroy(wk_producer *producer) { free(producer); }

wick_tensor *wk_stream_to(wk_device *device, const wick_tensor *tensor) {
    wk_layout layout = tensor->layout;
    int dim = wk_outermost_dim(&layout);
    sender *self = wk_lay_out_rows(&layout, dim) ? wk_malloc(sizeof *self) : NULL;
    if (!self) return NULL;
    *self = (sender){{.destroy = destroy, .apply = send, .device = device}, layout};
    int64_t bytes = wk_min(LARGEST_BLOCK, (int64_t)(device->budget / BLOCKS_IN_BUDGET));
    wk_pieces pieces = wk_blocks_of(tensor, bytes / (wick_nbytes(tensor) / wk_size(tensor, dim)));
    wick_tensor *streamed =
        wk_applied_tensor("to", &layout, &self->producer, &(wk_cut_tensor){tensor, dim}, 1, 0);
    return wk_keep_if(streamed, streamed && wk_cut_like(streamed, dim, pieces));
}
