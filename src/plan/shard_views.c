#include "tensor/cuts.h"
#include "tensor/list.h"

#include <wick/io.h>

static bool add_view(wick_list *views, const wick_tensor *tensor, const wk_pieces *piece) {
    wick_tensor part = wk_narrowed(tensor, piece->dim, piece->rows);
    views->items[views->count] = wk_alias(&part);
    return views->items[views->count++];
}

wick_list *wick_shards(wick_tensor *tensor) {
    if (!wk_check_values(tensor)) return NULL;
    wk_pieces pieces = wk_pieces_of(tensor);
    pieces.most_rows = INT64_MAX;
    wick_list *views = wk_list_new(pieces.cuts ? pieces.cuts->count + 1 : 1);
    bool ok = views;
    while (ok && wk_next_piece(&pieces)) ok = add_view(views, tensor, &pieces);
    if (ok) return views;
    wick_list_free(views);
    return NULL;
}
