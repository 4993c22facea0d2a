#include "plan/reduce_plan.h"

#include "base/error.h"
#include "base/parallel.h"

#include <string.h>

enum {
    SHORT_RUN = 64, /* the most that shortest_run gives, but for a kernel that counts */
    SHORT_COUNTED_RUN = 512,
    TURNED_TILE = 12 << 10, /* bytes: it and its transpose stay in L1 */
    SMALL_SLAB = 2047,      /* bytes; a larger one is worth a tile of its own */
    SHORT_LINE = 16,        /* a dim too short to be worth a call */
    FOLDED_ROW = 512,       /* elements; narrower rows are folded up to at least this */
    MOST_ROWS = 1024,       /* in a tile, which bounds the rounding error of a column */
    MOST_DOUBLE_ROWS = 128, /* for elements that are as precise as their sums */
    LARGEST_TILE = 1 << 18, /* elements */
    ENOUGH_TASKS = 64,
    LARGE_STATE = 6, /* slots; each task that shares a piece keeps its states to the end */
};

static bool holds_indices(wick_dtype lane, const wk_reduction *r) {
    int64_t count = 1;
    if (r->open_ended) return wk_itemsize(lane) == WK_MAX_ITEMSIZE;
    for (int d = 0; d < r->shape->ndim; d++)
        count *= wk_has_dim(r->dims, d) ? sym_value(r->shape->size[d]) : 1;
    return lane == WICK_UINT8 ? count <= 1 << 8 : lane != WICK_FLOAT32 || count <= 1 << 24;
}

const wk_reduce_kernel *wk_plain_kernel_for(const wk_reduction *r) {
    const wk_reduce_kernel *const *variants = r->reducer->kernel[wk_current_isa()];
    if (r->integral) return variants[WK_VARIANT_i64_i64];
    /* The first variant that reads this dtype; else the first that it converts to exactly. */
    wick_dtype dtype = r->read_as == WICK_BOOL8 ? WICK_UINT8 : r->read_as;
    const wk_reduce_kernel *converting = NULL;
    const wk_reduce_kernel *usual = variants[WK_VARIANT_f32_f64];
    if (dtype == WICK_FLOAT32 && usual && !variants[WK_VARIANT_f32_f32]) return usual;
    for (int v = 0; v < WK_VARIANT_COUNT; v++) {
        const wk_reduce_kernel *kernel = variants[v];
        if (!kernel || (r->real && kernel->lane == WICK_INT64) || (r->counts && !kernel->counted))
            continue;
        if (kernel->element != dtype && (converting || kernel->element == WICK_BFLOAT16 ||
                                         !wk_holds_exactly(kernel->element, dtype)))
            continue;
        if (r->indexed && !holds_indices(kernel->lane, r)) continue;
        if (kernel->element == dtype) return kernel;
        converting = kernel;
    }
    return converting ? converting : variants[WK_VARIANT_f64_f64];
}

const wk_reduce_kernel *wk_reduce_kernel_for(const wk_reduction *r) {
    if (r->kernel) return r->kernel;
    const wk_reduce_kernel *kernel = wk_plain_kernel_for(r);
    return kernel && r->counts ? kernel->counted : kernel;
}

bool wk_reads_as_stored(const wk_reduction *r, const wk_reduce_kernel *kernel, int input) {
    wick_dtype stored = wk_dtype(r->inputs[input]);
    return (stored == WICK_BOOL8 ? WICK_UINT8 : stored) == kernel->element &&
           (stored == r->read_as || wk_holds_exactly(r->read_as, stored));
}

wk_copier wk_unpacker_for(const wk_reduction *r, const wk_reduce_kernel *kernel, int input) {
    wick_dtype own = wk_dtype(r->inputs[input]);
    wick_dtype stored = wk_reads_as_stored(r, kernel, input) ? kernel->element : own;
    return wk_copier_for(stored, stored == own ? r->read_as : stored,
                         wk_subtracts_first(r) ? WICK_INT64 : kernel->element);
}

/* In halves, which cannot overflow. */
void wk_subtract_exactly(char *xs, char *ys, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int64_t x;
        int64_t y;
        memcpy(&x, xs + i * sizeof x, sizeof x);
        memcpy(&y, ys + i * sizeof y, sizeof y);
        double gap = (double)((x >> 32) - (y >> 32)) * 0x1p32 +
                     (double)((x & UINT32_MAX) - (y & UINT32_MAX));
        memcpy(xs + i * sizeof x, &gap, sizeof gap);
    }
    memset(ys, 0, count * sizeof(double));
}

static bool results_fit(const wk_reduction *r, const wk_reduce_kernel *kernel, wk_states states,
                        int64_t width) {
    if (!r->must_fit || kernel->element == WICK_UINT8) return true; /* which give int64 */
    bool fit = true;
    if (kernel->lane == WICK_FLOAT32) { /* the sizes of int8 or int16 */
        float largest = (float)wk_largest_exact_integer(r->result_dtypes[0]);
        for (int64_t j = 0; j < width; j++) fit &= ((const float *)states.data)[j] <= largest;
        return fit;
    }
    const int64_t *results = (const int64_t *)states.data;
    const int64_t *excess = (const int64_t *)(states.data + states.pitch);
    for (int64_t j = 0; j < width; j++)
        fit &= kernel->slots - wk_counts(kernel) > 1 ? !excess[j] : results[j] >= 0;
    return fit && wk_integers_fit(results, width, r->result_dtypes[0]);
}

wk_flaw wk_flaw_of(const wk_reduction *r, const wk_reduce_kernel *kernel, wk_states states,
                   int64_t width) {
    const char *counts = states.data + (kernel->slots - 1) * states.pitch;
    for (int64_t j = wk_minds_too_few(r) ? 0 : width; j < width; j++) {
        const void *count = counts + j * kernel->lane_bytes;
        if (kernel->lane == WICK_INT64 ? *(const int64_t *)count < r->args.least
                                       : *(const double *)count < (double)r->args.least)
            return WK_TOO_FEW;
    }
    return results_fit(r, kernel, states, width) ? WK_FLAWLESS : WK_TOO_LARGE;
}

bool wk_check_flaw(const wk_reduction *r, wk_flaw flaw) {
    if (flaw != WK_TOO_FEW) return flaw == WK_FLAWLESS || wk_fail_to_fit(r->result_dtypes[0]);
    const char *lack = r->args.least > 1 ? "fewer elements than min_count" : "no elements";
    if (r->indexed)
        return wk_fail(WICK_ERROR_ARGUMENT, "a slice has %s, and so no index%s", lack,
                       r->result_count > 1 ? "; amax and amin give NaN there" : "");
    return wk_fail(WICK_ERROR_DTYPE, "a slice has %s, and %s has no NaN to give", lack,
                   wick_dtype_name(r->result_dtypes[0]));
}

void wk_reduce_dims(wick_iter *it, const wk_reduction *r, bool reduced) {
    int extras = reduced ? r->indexed : r->result_count;
    it->ndim = 0;
    it->numel = 1;
    it->operand_count = r->input_count + extras;
    int result_dim = wk_ndim(r->results[0]);
    int64_t index_step = 1;
    for (int d = r->shape->ndim - 1; d >= 0; d--) {
        result_dim -= r->keepdim || !wk_has_dim(r->dims, d);
        if (wk_has_dim(r->dims, d) != reduced) continue;
        for (int k = 0; k < r->input_count; k++)
            it->operand[k].stride[it->ndim] = wk_input_step(r, k, d);
        for (int k = 0; k < extras; k++) {
            it->operand[r->input_count + k].stride[it->ndim] =
                reduced ? index_step : wk_step(r->results[k], result_dim);
        }
        it->size[it->ndim] = sym_value(r->shape->size[d]);
        it->numel *= it->size[it->ndim++];
        index_step *= sym_value((r->whole ? r->whole : r->shape)->size[d]);
    }
}

/* Makes the first dim of a useful length, or else the longest, the one that tiles follow. */
static void prefer_long_lines(wk_reduce_axis *axis) {
    wick_iter *it = &axis->it;
    int best = 0;
    for (int d = 1; d < it->ndim && it->size[best] < SHORT_LINE; d++) {
        if (it->size[d] > it->size[best]) best = d;
    }
    for (int d = 0; d < best; d++) axis->inner_lines *= it->size[d];
    if (best > 0) wk_iter_swap_dims(it, 0, best);
}

static void cut(wk_reduce_axis *axis, int64_t piece_size) {
    const wick_iter *it = &axis->it;
    axis->piece_size = wk_max(1, wk_min(piece_size, it->size[0]));
    axis->pieces = axis->pieces_per_line =
        piece_size >= it->size[0] ? 1 : wk_ceil_div(it->size[0], piece_size);
    for (int d = 1; d < it->ndim; d++) axis->pieces *= it->size[d];
}

int64_t wk_locate_piece(const wk_reduce_axis *axis, int64_t piece, int64_t *offset) {
    const wick_iter *it = &axis->it;
    int64_t start = 0;
    int64_t line = piece;
    if (axis->pieces_per_line > 1) {
        int64_t group = piece / axis->inner_lines;
        start = group % axis->pieces_per_line * axis->piece_size;
        line = piece % axis->inner_lines + group / axis->pieces_per_line * axis->inner_lines;
    }
    wk_iter_offsets(it, 1, line, offset);
    for (int k = 0; k < it->operand_count; k++) offset[k] += start * it->operand[k].stride[0];
    return wk_min(axis->piece_size, it->size[0] - start);
}

/* How many rows to read as one, where they are narrow and follow each other without a gap. */
static int64_t fold_for(const wk_reduce_plan *plan, int input_count) {
    const wick_iter *kept = &plan->kept.it;
    const wick_iter *reduced = &plan->reduced.it;
    for (int k = 0; k < input_count; k++) {
        if (reduced->operand[k].stride[0] != kept->operand[k].stride[0] * kept->size[0]) return 1;
    }
    int64_t fold = 1;
    /* Each copy of the states is merged in the end, so once vectors are full it must have work. */
    for (int64_t width = kept->size[0]; width < FOLDED_ROW; width *= 2, fold *= 2)
        if (reduced->size[0] < (width < 2 * SHORT_LINE ? 8 : 64) * fold) break;
    return fold;
}

/* Below this, folding a run's lanes costs more than transposing it. Large states fold slowly. */
static int64_t shortest_run(const wk_reduce_kernel *kernel) {
    if (kernel->lanes == 1) return SHORT_RUN;
    if (wk_counts(kernel)) return SHORT_COUNTED_RUN;
    int64_t run = wk_max(4 * (int64_t)kernel->lanes, WK_CACHE_LINE / wk_itemsize(kernel->element));
    return wk_min(run << (kernel->slots - 1) / 2, SHORT_RUN);
}

static void choose_direction(wk_reduce_plan *plan, int input_count, int64_t short_run) {
    const wick_iter *kept = &plan->kept.it;
    const wick_iter *reduced = &plan->reduced.it;
    int64_t width = kept->size[0];
    int64_t length = reduced->size[0];
    int64_t result_step = 0;
    int64_t element_step = 0;
    for (int k = 0; k < input_count; k++) {
        result_step = wk_max(result_step, kept->operand[k].stride[0]);
        element_step = wk_max(element_step, reduced->operand[k].stride[0]);
    }
    plan->fold = width > 1 && plan->kernel->lanes > 1 ? fold_for(plan, input_count) : 1;
    bool runs = length >= short_run && (element_step <= result_step || result_step == 0);
    plan->along =
        plan->fold == 1 &&
        (runs || (width < wk_max(plan->kernel->lanes, 4) && length > width) || width == 1);
}

/* For many small slabs [reduced, kept] that follow each other in memory, as in [N,10,3] over dim 1.
 * A tile is then several slabs, transposed, and their kept dim leaves the axis. */
static bool stack_slabs(wk_reduce_plan *plan, const wk_reduction *r, int64_t widest) {
    wick_iter *kept = &plan->kept.it;
    const wick_iter *reduced = &plan->reduced.it;
    int64_t inner = kept->size[0], slab = inner * reduced->numel;
    bool suits = plan->kernel->lanes > 1 && reduced->size[0] == reduced->numel && slab > 0 &&
                 slab <= SMALL_SLAB / wk_max(wk_itemsize(plan->kernel->element), 2) &&
                 inner * SHORT_LINE <= widest && kept->size[1] >= SHORT_LINE;
    for (int k = 0; suits && k < r->input_count; k++) {
        int64_t step = kept->operand[k].stride[0];
        suits = step > 0 && reduced->operand[k].stride[0] == inner * step;
    }
    if (!suits) return false;
    plan->inner = inner;
    for (int i = 0; i < r->result_count; i++)
        plan->inner_step[i] = kept->operand[r->input_count + i].stride[0];
    wk_iter_narrow(kept, 0, 0, 1);
    wk_iter_merge(kept);
    return true;
}

/* So many results at most, in whole cache lines of elements, that a tile holds all their rows. */
static int64_t turned_width(const wk_reduce_plan *plan, const wk_reduction *r, int64_t widest) {
    int64_t size = wk_itemsize(wk_dtype(r->inputs[0])), line = WK_CACHE_LINE / size;
    int64_t slab = plan->inner * wk_max(plan->reduced.it.size[0], 1);
    int64_t width = wk_min(wk_max(TURNED_TILE / size / slab, line), widest / plan->inner);
    return width < line ? width : width - width % line;
}

static void share_out(wk_reduce_plan *plan, int64_t task_size) {
    int64_t piece_elements = plan->kept.piece_size * plan->inner * plan->reduced.it.numel;
    int64_t wanted =
        wk_min(wk_ceil_div(ENOUGH_TASKS, plan->kept.pieces), piece_elements / task_size);
    if (plan->kernel->slots > LARGE_STATE) wanted /= 2;
    plan->splits = wk_max(1, wk_min(wanted, plan->reduced.pieces));
    plan->batch =
        plan->splits > 1 ? 1 : wk_max(1, task_size / wk_max(piece_elements, plan->kept.piece_size));
}

void wk_plan_reduction(wk_reduce_plan *plan, const wk_reduction *r, const wk_reduce_kernel *kernel,
                       int64_t lane_bytes) {
    wk_reduce_axis *kept = &plan->kept;
    wk_reduce_axis *reduced = &plan->reduced;
    plan->kernel = kernel;
    wk_reduce_dims(&kept->it, r, false);
    wk_reduce_dims(&reduced->it, r, true);
    wk_iter_arrange(&kept->it);
    wk_iter_arrange(&reduced->it);
    kept->inner_lines = reduced->inner_lines = 1;
    plan->fold = plan->inner = 1;
    plan->inner_step[0] = plan->inner_step[1] = 0;
    plan->along = false;
    int64_t total = kept->it.numel * reduced->it.numel;
    int64_t widest = wk_max(SHORT_LINE, WK_SLOT_BYTES / lane_bytes);
    int64_t short_run = shortest_run(kernel);
    prefer_long_lines(reduced);
    if (!stack_slabs(plan, r, widest)) {
        if (reduced->it.size[0] < short_run) prefer_long_lines(kept);
        choose_direction(plan, r->input_count, short_run);
    }

    for (int k = 0; k < r->input_count; k++) {
        const wick_iter *vectors = plan->along ? &reduced->it : &kept->it;
        bool contiguous =
            vectors->size[0] == 1 || vectors->operand[k].stride[0] == wk_itemsize(kernel->element);
        plan->packed[k] = !contiguous || plan->inner > 1 || !wk_reads_as_stored(r, kernel, k);
    }

    int64_t tile = wk_max(wk_min(total / 4, LARGEST_TILE / 4), wk_min(total / 16, LARGEST_TILE));
    tile = wk_max(tile, WK_GRAIN);
    int64_t most_rows = wk_needs_short_sums(kernel) ? MOST_DOUBLE_ROWS : MOST_ROWS;
    if (total <= wk_longest_run(kernel) && kept->it.size[0] * plan->inner <= widest &&
        (plan->along || reduced->it.size[0] <= most_rows)) {
        cut(kept, INT64_MAX);
        cut(reduced, INT64_MAX);
    } else if (plan->along) {
        cut(reduced, wk_longest_run(kernel));
        cut(kept, wk_min(widest, tile / reduced->piece_size));
    } else {
        bool is_turned =
            plan->inner > 1 || (reduced->it.size[0] < short_run &&
                                reduced->it.operand[0].stride[0] < kept->it.operand[0].stride[0]);
        cut(kept, is_turned ? turned_width(plan, r, widest) : widest);
        cut(reduced, plan->fold * wk_min(most_rows, wk_ceil_div(tile, wk_tile_lanes(plan))));
    }
    plan->splits = 1;
    plan->batch = kept->pieces;
    if (total > WK_GRAIN || kept->it.numel * plan->inner > WK_GRAIN) share_out(plan, tile);
}

static bool are_cut_alike(const wk_reduce_axis *a, const wk_reduce_axis *b) {
    return a->piece_size == b->piece_size && a->pieces == b->pieces &&
           a->inner_lines == b->inner_lines && a->it.size[0] == b->it.size[0] &&
           a->it.numel == b->it.numel;
}

bool wk_have_same_tiles(const wk_reduce_plan *a, const wk_reduce_plan *b) {
    return a->along == b->along && a->fold == b->fold && a->inner == b->inner &&
           a->splits == b->splits && a->batch == b->batch && are_cut_alike(&a->kept, &b->kept) &&
           are_cut_alike(&a->reduced, &b->reduced);
}

int64_t wk_line_length(const wk_reduction *r) {
    enum { LONGEST_LINE = 8192 };
    int64_t length = 1;
    for (int d = r->shape->ndim; d-- > 0 && wk_has_dim(r->dims, d);)
        length *= sym_value(r->shape->size[d]);
    wk_dims kept = r->dims ^ wk_all_dims(r->shape->ndim);
    bool suits = (kept & (kept + 1)) == 0 && r->input_count == 1 && wk_is_contiguous(r->shape) &&
                 wk_reduce_kernel_for(r)->traits;
    return suits && length >= SHORT_RUN && length <= LONGEST_LINE ? length : 0;
}
