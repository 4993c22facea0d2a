#include "tensor/box.h"

#include "base/common.h"

/* The dim along which a view's stride runs, or -1. */
static int dim_along(const wk_layout *dense, int64_t stride) {
    for (int d = 0; d < dense->ndim; d++) {
        int64_t own = sym_value(dense->stride[d]), size = sym_value(dense->size[d]);
        if (size > 1 && stride % own == 0 && stride / own < size) return d;
    }
    return -1;
}

wk_box wk_box_around(const wk_layout *dense, const wk_layout *view) {
    wk_box box = {0};
    int64_t first = sym_value(view->offset);
    for (int d = 0; d < dense->ndim; d++) {
        int64_t size = sym_value(dense->size[d]);
        box.of[d].begin = size > 1 ? first / sym_value(dense->stride[d]) % size : 0;
        box.of[d].end = box.of[d].begin + 1;
    }
    bool fits = true;
    for (int v = 0; fits && v < view->ndim; v++) {
        int64_t steps = sym_value(view->size[v]) - 1, stride = sym_value(view->stride[v]);
        if (steps == 0 || stride == 0) continue;
        int d = dim_along(dense, stride);
        fits = d >= 0 && (box.of[d].end += steps * (stride / sym_value(dense->stride[d]))) <=
                             sym_value(dense->size[d]);
    }
    if (fits) return box;
    int rows = wk_row_dim(dense);
    int64_t length = sym_value(dense->stride[rows]);
    for (int d = 0; d < dense->ndim; d++) box.of[d] = (wk_range){0, sym_value(dense->size[d])};
    box.of[rows] =
        (wk_range){first / length, wk_ceil_div(first + sym_value(wk_extent(view)), length)};
    return box;
}
