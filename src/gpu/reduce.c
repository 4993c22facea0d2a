/* Planning the kernels of gpu/reduce_kernel.h. */
#include "gpu/reduce_kernel.h"

#include "base/memory.h"
#include "plan/reduce_plan.h"
#include "tensor/cuts.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH_GROUPS = 2048, /* several waves on the largest GPUs */
    LANE_ROUNDS = 8,      /* of a lane's loop, to be worth its merge */
    SPLIT_ROUNDS = 16,    /* and to be worth a split */
    WARP = 32,
    MOST_SLOTS = 12, /* of the sinks of a kernel, whose states are in registers */
};

bool wk_gpu_can_reduce(const wk_reduction *r, const wk_device *device) {
    const wk_reduce_kernel *kernel = wk_plain_kernel_for(r);
    bool splits_integers = (r->of_difference && r->read_as == WICK_INT64) ||
                           (kernel->element == WICK_INT64 && kernel->lane == WICK_FLOAT64);
    return device->has_float64 && kernel->traits && !splits_integers && !wk_minds_too_few(r) &&
           sym_value(wk_numel(r->shape)) > 0;
}

/* The largest power of two that is at most both; at least 1. */
static int power_within(int64_t a, int64_t b) {
    return 1 << (63 - __builtin_clzll((uint64_t)wk_max(wk_min(a, b), 1)));
}

/* Two lanes at least read whole sectors of memory. Few results want as many as can have work. */
static wk_gpu_stage share_out(int64_t results, int64_t rounds, bool along, int held) {
    int64_t threads = results / held;
    bool are_plenty = threads >= (int64_t)ENOUGH_GROUPS * WK_GROUP_SIZE;
    int most = WK_GROUP_SIZE;
    if (!along) most /= are_plenty ? WK_GROUP_SIZE : power_within(2 * threads - 1, WARP);
    int64_t wanted = threads < ENOUGH_GROUPS ? rounds : wk_max(rounds / LANE_ROUNDS, 2);
    wk_gpu_stage s = {along, held, power_within(wk_min(wanted, rounds), most), .splits = 1};
    s.places = WK_GROUP_SIZE / s.lanes;
    s.blocks = wk_ceil_div(threads, s.places);
    return s;
}

/* Whether runs of `width` are aligned in all inputs where they are in the first. */
static bool are_in_phase(const wk_gpu_pass *p, int width) {
    const wk_reduction *r = p->sinks->reduction;
    wk_grid rows = wk_grid_of(&p->sinks->kept, 0, wk_dtype(r->inputs[0]));
    for (int k = 0; k < r->input_count; k++) {
        const wick_tensor *input = r->inputs[k];
        wk_grid line = wk_grid_of(&p->reduced, k, wk_dtype(input));
        wk_grid own = wk_grid_of(&p->sinks->kept, k, wk_dtype(input));
        if (line.ndim > 1 || line.stride[0] != 1 ||
            (sym_value(input->layout.offset) - sym_value(r->inputs[0]->layout.offset)) % width)
            return false;
        for (int d = 0; d < own.ndim; d++) {
            if ((own.stride[d] - rows.stride[d]) % width) return false;
        }
    }
    return true;
}

static bool is_aligned(const wk_gpu_pass *p, int width) {
    const wick_tensor *input = p->sinks->reduction->inputs[0];
    wk_grid rows = wk_grid_of(&p->sinks->kept, 0, wk_dtype(input));
    int64_t bits = p->length | sym_value(input->layout.offset);
    for (int d = 0; d < rows.ndim; d++) bits |= rows.stride[d];
    return bits % width == 0;
}

static void plan_stages(wk_gpu_pass *p) {
    const wk_reduction *r = p->sinks->reduction;
    const wick_iter *kept = &p->sinks->kept;
    int64_t result_step = 0, element_step = 0;
    for (int k = 0; k < r->input_count; k++) {
        result_step = wk_max(result_step, kept->operand[k].stride[0]);
        element_step = wk_max(element_step, p->reduced.operand[k].stride[0]);
    }
    bool along = result_step == 0 || (element_step > 0 && element_step <= result_step);
    if (p->segments && !p->segments->order) along = false; /* neighbouring windows overlap */
    wk_kernel probe;
    wk_kernel_begin(&probe, p->device, p->results * p->length);
    wick_dtype dtype = wk_dtype(r->inputs[0]);
    int widest = p->segments ? 1 : wk_width_for(&probe, WK_MAX_WIDTH, dtype);
    int width =
        (int)wk_min(widest, wk_width_for(&probe, (along ? &p->reduced : kept)->size[0], dtype));
    p->has_edges = along && p->length >= (int64_t)LANE_ROUNDS * widest && !is_aligned(p, widest) &&
                   are_in_phase(p, widest);
    p->taken = p->has_edges ? widest : along ? width : 1;

    int64_t rounds = p->length / p->taken;
    wk_gpu_stage *s = &p->absorbing;
    *s = share_out(p->results, rounds, along, along ? 1 : (int)wk_min(width, WK_MAX_WIDTH / 2));
    if (!probe.small)
        s->splits = wk_max(1, wk_min(ENOUGH_GROUPS / s->blocks, rounds / s->lanes / SPLIT_ROUNDS));
    p->merging = share_out(p->results, s->splits, false, 1);
}

static size_t slot_bytes(const wk_gpu_pass *p, const wk_gpu_sink *d) {
    return (size_t)(p->results * d->text->lane_bytes);
}

static bool run(wk_gpu_pass *p) {
    p->results = p->sinks->kept.numel;
    if (p->results == 0) return true;
    plan_stages(p);
    int64_t splits = p->absorbing.splits;
    wk_gpu_sink *end = p->sinks + p->count;
    bool ok = true;
    for (wk_gpu_sink *d = p->sinks; ok && d < end; d++) {
        size_t bytes = d->slots * slot_bytes(p, d);
        ok = (splits == 1 || (d->partials = p->device->new_storage(p->device, splits * bytes))) &&
             (!d->reduction->unfinished.data ||
              (d->states = p->device->new_storage(p->device, bytes)));
    }
    ok = ok && wk_run_absorbing(p) && (splits == 1 || wk_run_merging(p));
    for (wk_gpu_sink *d = p->sinks; d < end; d++) {
        wk_states to = d->reduction->unfinished;
        for (int i = 0; ok && d->states && i < d->slots; i++)
            ok = wk_gpu_download(to.data + i * to.pitch, d->states, i * slot_bytes(p, d),
                                 slot_bytes(p, d));
        wk_storage_release(d->partials);
        wk_storage_release(d->states);
    }
    return ok;
}

static void describe_sink(wk_gpu_sink *d, const wk_reduction *r) {
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    *d = (wk_gpu_sink){r, r->counts ? wk_plain_kernel_for(r) : kernel, kernel->slots};
}

/* Indices must rise along a lane, so their dims stay in order. */
static void lay_out_elements(wick_iter *reduced, const wk_reduction *r) {
    wk_reduce_dims(reduced, r, true);
    (r->indexed ? wk_iter_merge : wk_iter_arrange)(reduced);
}

static bool walk_alike(const wick_iter *a, const wick_iter *b, int operands) {
    size_t bytes = a->ndim * sizeof *a->size;
    bool alike = a->ndim == b->ndim && memcmp(a->size, b->size, bytes) == 0;
    for (int k = 0; alike && k < operands; k++)
        alike = memcmp(a->operand[k].stride, b->operand[k].stride, bytes) == 0;
    return alike;
}

/* Adds a sink, unless the pass has others and it reads anything else, or in another order. */
static bool join(wk_gpu_pass *p, const wk_reduction *r) {
    if (p->count == WK_MOST_SINKS) return false;
    wk_gpu_sink *d = &p->sinks[p->count];
    describe_sink(d, r);
    wk_reduce_dims(&d->kept, r, false);
    wk_iter_arrange(&d->kept);
    wick_iter reduced;
    lay_out_elements(&reduced, r);
    if (p->count == 0) p->reduced = reduced;
    if (r->indexed) d->indices = wk_grid_of(&reduced, r->input_count, WICK_UINT8);
    const wk_reduction *first = p->sinks->reduction;
    int slots = 0;
    for (int n = 0; n <= p->count; n++) slots += p->sinks[n].slots;
    bool fits = p->count == 0 || (slots <= MOST_SLOTS && r->input_count == first->input_count &&
                                  walk_alike(&reduced, &p->reduced, r->input_count) &&
                                  walk_alike(&d->kept, &p->sinks->kept, r->input_count));
    for (int k = 0; fits && k < r->input_count; k++) {
        const wick_tensor *own = r->inputs[k], *other = first->inputs[k];
        fits = own->storage == other->storage && wk_dtype(own) == wk_dtype(other) &&
               sym_value(own->layout.offset) == sym_value(other->layout.offset);
    }
    p->count += fits;
    return fits;
}

bool wk_gpu_reduce(const wk_reduction **group, int count) {
    wk_gpu_pass *p = wk_malloc(sizeof *p);
    bool ok = p;
    while (ok && count > 0) {
        p->device = wk_device_of_reduction(*group);
        p->count = 0;
        p->segments = NULL;
        int left = 0;
        for (int i = 0; i < count; i++) {
            if (!join(p, group[i])) group[left++] = group[i];
        }
        p->length = p->reduced.numel;
        ok = run(p);
        count = left;
    }
    free(p);
    return ok;
}

/* The segments are one more kept dim, along which the inputs do not move. */
bool wk_gpu_reduce_segments(const wk_reduction *r, const wk_segments *segments) {
    wk_gpu_pass *p = wk_calloc(1, sizeof *p);
    if (!p) return false;
    p->device = wk_device_of_reduction(r);
    p->count = 1;
    p->length = segments->longest;
    p->segments = segments;
    describe_sink(p->sinks, r);
    lay_out_elements(&p->reduced, r);

    wk_reduction each = *r;
    wick_tensor starts[WK_REDUCE_MAX_INPUTS];
    for (int k = 0; k < r->input_count; k++) {
        starts[k] = wk_narrowed(r->inputs[k], wk_first_reduced(r), (wk_range){0, 1});
        each.inputs[k] = &starts[k];
    }
    each.shape = &r->results[0]->layout;
    each.dims = 0;
    wk_reduce_dims(&p->sinks->kept, &each, false);
    wk_iter_merge(&p->sinks->kept);
    bool ok = run(p);
    free(p);
    return ok;
}
