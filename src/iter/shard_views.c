#include "base/error.h"
#include "base/memory.h"
#include "tensor/list.h"
#include "tensor/seams.h"

#include <wick/io.h>

static bool add_view(wick_list *views, const wk_pieces *piece) {
    wk_layout layout = piece->tensor->layout;
    layout.offset =
        sym_add(layout.offset, sym_mul(sym_of(piece->begin), layout.stride[piece->dim]));
    layout.size[piece->dim] = sym_of(piece->end - piece->begin);
    views->items[views->count] = wk_tensor_view(piece->tensor->storage, &layout);
    return views->items[views->count++];
}

wick_list *wick_shards(wick_tensor *tensor) {
    if (!wk_check_values(tensor)) return NULL;
    wk_pieces pieces = wk_pieces_of(tensor);
    size_t most = pieces.dim < 0 ? 1 : (size_t)tensor->storage->seams->count + 1;
    wick_list *views = wk_calloc(1, sizeof *views + most * sizeof(wick_tensor *));
    bool ok = views;
    if (ok && pieces.dim < 0) ok = (views->items[views->count++] = wk_alias(tensor));
    while (ok && pieces.dim >= 0 && wk_next_piece(&pieces)) ok = add_view(views, &pieces);
    if (ok) return views;
    wick_list_free(views);
    return NULL;
}
