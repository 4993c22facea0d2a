#include "plan/reduce_part.h"

#include "base/memory.h"
#include "plan/pending.h"

#include <stdlib.h>

enum { LARGEST_STATES = 4 << 20 };

int wk_dim_in_results(const wk_reduction *r, int dim) {
    if (wk_has_dim(r->dims, dim)) return -1;
    return r->keepdim ? dim : dim - __builtin_popcount(r->dims & wk_all_dims(dim));
}

const wk_reduction *wk_narrow_reduction(wk_reduction_part *part, const wk_reduction *whole, int dim,
                                        wk_range rows) {
    wk_reduction *r = &part->reduction;
    *r = *whole;
    part->shape = *whole->shape;
    part->shape.size[dim] = sym_of(rows.end - rows.begin);
    r->shape = &part->shape;
    for (int k = 0; k < r->input_count; k++) {
        int lacking = r->shape->ndim - wk_ndim(r->inputs[k]);
        part->inputs[k] = wk_narrowed(r->inputs[k], dim - lacking, rows);
        r->inputs[k] = &part->inputs[k];
    }
    for (int i = 0; i < r->result_count; i++) {
        part->results[i] = wk_narrowed(r->results[i], wk_dim_in_results(r, dim), rows);
        r->results[i] = &part->results[i];
    }
    return r;
}

void wk_aim_at_states(wk_reduction_part *part, const wk_layout *result, wk_states states) {
    part->results[0] = (wick_tensor){.layout = *result};
    part->results[0].layout.dtype = WICK_UINT8;
    part->results[0].layout.offset = sym_of(0);
    part->reduction.result_count = 1;
    part->reduction.results[0] = &part->results[0];
    part->reduction.unfinished = states;
}

int64_t wk_most_results(const wk_reduction *r) {
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    const wk_device *device = wk_device_of_reduction(r);
    int64_t bytes = device ? wk_min(LARGEST_STATES, (int64_t)device->budget / 8) : LARGEST_STATES;
    return wk_max(bytes / wk_max(kernel->slots * kernel->lane_bytes, WK_CACHE_LINE), 1);
}

bool wk_each_run_of_results(const wk_reduction **group, int count, int64_t most, wk_visit_fn *visit,
                            void *context) {
    WK_ASSUME(count > 0);
    const wk_reduction *whole = *group, *runs[WK_MOST_WAITING];
    int64_t width = wk_kept_count(whole);
    if (width <= most) return visit(group, count, context);

    int dim = 0;
    while (wk_has_dim(whole->dims, dim) || sym_value(whole->shape->size[dim]) == 1) dim++;
    int64_t size = sym_value(whole->shape->size[dim]);
    int64_t step = wk_max(most / (width / size), 1);
    wk_reduction_part *parts = wk_calloc((size_t)count, sizeof *parts);
    bool ok = parts;
    for (int64_t begin = 0; ok && begin < size; begin += step) {
        for (int i = 0; i < count; i++)
            runs[i] = wk_narrow_reduction(&parts[i], group[i], dim,
                                          (wk_range){begin, wk_min(begin + step, size)});
        ok = wk_each_run_of_results(runs, count, most, visit, context);
    }
    free(parts);
    return ok;
}
