#include "plan/window.h"

#include "base/memory.h"
#include "plan/copy.h"
#include "plan/reduce_pass.h"
#include "plan/shards.h"
#include "tensor/deferral.h"

#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

enum {
    MOST_INPUTS = 10,
    MOST_KERNEL_STEPS = 6, /* before each input of a step */
    MOST_PLACES = 4,       /* for the boxes of one storage */
    MOST_REPEATS = 8,      /* a window that a step broadcasts this often is computed once */
};

/* From its offset on, the storage of `held` has the elements in `range` of another. */
typedef struct window {
    wick_tensor *held;
    wk_range range;
} window;

typedef struct wk_kept_window {
    wk_storage *storage;
    window window;
    wk_box *box; /* if the storage has a span: outside these columns the window is not valid */
    wk_storage *filled; /* the elements of the box, if a producer filled it */
    uint64_t read_at;
    bool is_used;  /* in this piece */
    bool has_more; /* blocks follow it, so a reader that takes turns with others may come back */
} kept_window;

static _Thread_local wk_kept_windows kept;
static _Thread_local int open_pieces;

static void empty(kept_window *place) {
    wick_release(place->window.held);
    wk_storage_release(place->filled);
    free(place->box);
    *place = (kept_window){place->storage, .is_used = place->is_used};
}

static void drop_unused(bool all) {
    int left = 0;
    for (kept_window *each = kept.items; each < kept.items + kept.count; each++) {
        if (!all && (each->is_used || each->has_more)) {
            each->is_used = false;
            kept.items[left++] = *each;
        } else {
            empty(each);
            wk_storage_release(each->storage);
        }
    }
    kept.count = left;
}

void wk_hold_windows(void) { kept.holds++; }

void wk_drop_windows(void) {
    if (--kept.holds > 0 || !kept.items) return;
    drop_unused(true);
    free(kept.items);
    kept.items = NULL;
    kept.capacity = 0;
}

void wk_swap_windows(wk_kept_windows *other) {
    wk_kept_windows own = kept;
    kept = *other;
    *other = own;
}

void wk_begin_piece(void) {
    wk_hold_windows();
    wk_begin_deferring(WK_DEFER_NOTHING);
    open_pieces++;
}

void wk_end_piece(void) {
    if (--open_pieces == 0 && kept.items) drop_unused(false);
    wk_end_deferring(WK_DEFER_NOTHING);
    wk_drop_windows();
}

bool wk_is_in_piece(void) { return open_pieces > 0; }

/* A place stays where it is among the kept for this piece. These give -1 on failure. */

static int add_place(wk_storage *storage) {
    if (kept.count == kept.capacity &&
        !wk_make_room((void *)&kept.items, kept.count, sizeof *kept.items))
        return -1;
    if (kept.count == kept.capacity) kept.capacity++;
    kept.items[kept.count] = (kept_window){wk_storage_retain(storage)};
    return kept.count++;
}

static int place_of(wk_storage *storage) {
    for (int at = 0; at < kept.count; at++)
        if (kept.items[at].storage == storage) return at;
    return add_place(storage);
}

static int64_t row_length(const wk_thunk *thunk) {
    int dim = wk_outermost_dim(&thunk->layout);
    return dim < 0 ? 1 : sym_value(thunk->layout.stride[dim]);
}

static wk_layout layout_of_rows(const wk_thunk *thunk, wk_range rows) {
    wk_layout layout = thunk->layout;
    int dim = wk_outermost_dim(&layout);
    if (dim >= 0) layout.size[dim] = sym_of(rows.end - rows.begin);
    return layout;
}

/* Those that follow are as deep in recursion as a chain is long, so what takes stack is kept apart.
 */
#define APART static __attribute__((noinline))

APART wk_thunk *step_for_rows(const wk_thunk *thunk, wk_range rows) {
    wk_layout layout = layout_of_rows(thunk, rows);
    wk_thunk *step = wk_thunk_new(WK_THUNK_STEP, thunk->name, &layout, WK_POINTWISE_MAX_INPUTS);
    if (!step) return NULL;
    step->loop = thunk->loop;
    step->compute = thunk->compute;
    return step;
}

APART wick_tensor *view_of_rows(const wick_tensor *tensor, int dim, wk_range rows) {
    wick_tensor part = wk_narrowed(tensor, dim, rows);
    return wk_alias(&part);
}

/* Takes over the step and the input; either may be NULL. */
static wk_thunk *with_input(wk_thunk *step, wick_tensor *input, wick_dtype via) {
    bool ok = step && input && wk_thunk_add(step, input, via, &step->layout);
    wick_release(input);
    if (ok) return step;
    wk_thunk_release(step);
    return NULL;
}

static wick_tensor *window_within(const wick_tensor *tensor, int dim, wk_range rows,
                                  const wick_tensor *wanted);

/* What a box of a step reads of an input. */
APART wick_tensor *view_of_box(const wk_thunk *thunk, const wick_tensor *input, const wk_box *box) {
    wick_tensor part = wk_narrowed(input, -1, (wk_range){0});
    for (int d = 0, lacking = thunk->layout.ndim - wk_ndim(input); box && d < wk_ndim(input); d++)
        if (d + lacking >= 0) part = wk_narrowed(&part, d, box->of[d + lacking]);
    return wk_alias(&part);
}

/* A kernel has a whole chain in its text and its arguments, so a long one is cut in each window. */
static bool keep_chain_short(wk_thunk *step, const wick_tensor *input) {
    int steps = wk_outlook_of(input->storage).weight;
    step->outlook.weight =
        (int)wk_max(step->outlook.weight, 1) + (steps > MOST_KERNEL_STEPS ? 0 : steps);
    return steps <= MOST_KERNEL_STEPS || wk_compute(input);
}

static wick_tensor *rows_of_step(const wk_thunk *thunk, wk_range rows, const wk_box *box) {
    wk_thunk *step = step_for_rows(thunk, rows);
    for (int k = 0; step && k < thunk->node.input_count; k++) {
        const wick_tensor *whole = thunk->inputs[k].tensor;
        int dim = wk_outermost_dim(&thunk->layout) - thunk->layout.ndim + wk_ndim(whole);
        wick_tensor *wanted = view_of_box(thunk, whole, box);
        wick_tensor *input = wanted ? window_within(whole, dim, rows, wanted) : NULL;
        wick_release(wanted);
        if (input && input->storage != whole->storage &&
            wk_count(input) <= sym_value(wk_numel(&step->layout)) / MOST_REPEATS &&
            input->storage->bytes / WK_MAX_ITEMSIZE <= (size_t)sym_value(wk_numel(&step->layout)) &&
            !wk_compute(input)) {
            wick_release(input);
            input = NULL;
        }
        if (input && thunk->device) input = wk_keep_if(input, keep_chain_short(step, input));
        step = with_input(step, input, thunk->inputs[k].via);
    }
    return wk_pending_tensor(step, thunk->device);
}

/* Takes over some rows of a thunk, or NULL, and gives them its dtype and strides. */
static wick_tensor *conformed(wick_tensor *part, const wk_thunk *thunk, wk_range rows) {
    if (!part || (wk_dtype(part) == thunk->layout.dtype && wk_has_strides(part, &thunk->layout)))
        return part;
    return wk_pending_tensor(with_input(step_for_rows(thunk, rows), part, wk_dtype(part)),
                             thunk->device);
}

/* One shard that is pending stays so. Beside others it is copied. */
static wick_tensor *rows_of_shards(const wk_thunk *thunk, wk_range rows) {
    int dim = (int)wk_max(wk_outermost_dim(&thunk->layout), 0);
    int64_t length = row_length(thunk), first = wk_shard_at(thunk->cuts, rows.begin * length);
    int64_t count = wk_shard_at(thunk->cuts, rows.end * length - 1) + 1 - first, made = 0;
    wick_tensor **parts = (wick_tensor **)wk_calloc((size_t)count, sizeof(wick_tensor *));
    bool ok = parts;
    for (; ok && made < count; made++) {
        const wick_tensor *shard = thunk->inputs[first + made].tensor;
        int64_t start = wk_shard_start(thunk->cuts, first + made) / length;
        wk_range own = {wk_max(rows.begin - start, 0),
                        wk_min(rows.end - start, wk_size(shard, dim))};
        wick_tensor *part = parts[made] = wk_window_on(shard, dim, own);
        if (part && count > 1 && wk_is_pending(part->storage)) {
            parts[made] = wk_dense_copy(part, wk_dtype(part));
            wick_release(part);
        }
        ok = parts[made];
    }
    wick_tensor *joined = NULL;
    if (ok && wk_is_pending(parts[0]->storage))
        joined = conformed(wick_retain(parts[0]), thunk, rows);
    else if (ok)
        joined = wk_join_shards(parts, count, dim, thunk->layout.dtype);
    while (made > 0) wick_release(parts[--made]);
    free((void *)parts);
    return joined;
}

APART wick_tensor *apply(const wk_thunk *thunk, wick_tensor *const *inputs, wk_range rows) {
    return conformed(thunk->reduction ? wk_reduce_rows(thunk->reduction, inputs, rows)
                                      : thunk->producer->apply(thunk->producer, inputs, rows),
                     thunk, rows);
}

static window make_block(wk_thunk *thunk, wk_range range) {
    thunk->computed += range.end - range.begin;
    if (thunk->producer && thunk->node.input_count == 0) {
        wick_tensor *held = thunk->producer->produce(thunk->producer, &range);
        return (window){held, range};
    }
    wk_range rows = {range.begin / row_length(thunk), range.end / row_length(thunk)};
    wk_range read = thunk->producer && thunk->producer->reach
                        ? thunk->producer->reach(thunk->producer, rows)
                        : rows;
    wick_tensor *inputs[MOST_INPUTS];
    int made = 0;
    while (made < thunk->node.input_count &&
           (inputs[made] = wk_window_on(thunk->inputs[made].tensor, thunk->inputs[made].dim, read)))
        made++;
    wick_tensor *held = made == thunk->node.input_count ? apply(thunk, inputs, rows) : NULL;
    while (made > 0) wick_release(inputs[--made]);
    return (window){held, range};
}

static wick_tensor flat_part(window from, wk_range part) {
    wick_sym offset = sym_add(from.held->layout.offset, sym_of(part.begin - from.range.begin));
    return (wick_tensor){
        .storage = from.held->storage,
        .layout = {wk_dtype(from.held), 1, offset, {sym_of(part.end - part.begin)}, {sym_of(1)}}};
}

APART bool copy_part(window to, window from, wk_range part) {
    wick_tensor target = flat_part(to, part), source = flat_part(from, part);
    return wk_copy_pending(&target, &source);
}

APART wick_tensor *new_run(const wk_thunk *thunk, wk_range range) {
    wk_layout run = {thunk->layout.dtype, 1, sym_of(0), {sym_of(wk_length_of(range))}, {sym_of(1)}};
    return wk_tensor_new_on(thunk->device, &run);
}

/* The blocks that a range lies in, side by side. It takes over the window before. */
static window join_blocks(wk_thunk *thunk, const wk_cuts *cuts, wk_range range, window before) {
    int64_t count = sym_value(wk_numel(&thunk->layout));
    wk_range first = wk_block_at(cuts, range.begin, count);
    range = (wk_range){first.begin, wk_block_at(cuts, range.end - 1, count).end};
    if (range.end == first.end) {
        wick_release(before.held);
        return make_block(thunk, first);
    }
    window joined = {new_run(thunk, range), range};
    for (wk_range part = {.end = range.begin}; joined.held && part.end < range.end;) {
        part = wk_block_at(cuts, part.end, count);
        if (!wk_covers(before.range, part)) {
            wick_release(before.held);
            before = make_block(thunk, part);
        }
        if (before.held && copy_part(joined, before, part)) continue;
        wick_release(joined.held);
        joined.held = NULL;
    }
    wick_release(before.held);
    return joined;
}

/* ---- Boxes ---- */

static bool has_columns(const wk_layout *layout, const wk_box *outer, const wk_box *inner) {
    for (int d = 0, rows = wk_row_dim(layout); d < layout->ndim; d++)
        if (d != rows && !wk_covers(outer->of[d], inner->of[d])) return false;
    return true;
}

/* Widens a box to take in another's columns, unless most of that would lie between the two. */
static bool take_in(const wk_layout *layout, wk_box *box, const wk_box *other) {
    wk_box both = *box;
    int64_t own = 1, others = 1, all = 1;
    for (int d = 0, rows = wk_row_dim(layout); d < layout->ndim; d++) {
        if (d == rows) continue;
        both.of[d] = (wk_range){wk_min(box->of[d].begin, other->of[d].begin),
                                wk_max(box->of[d].end, other->of[d].end)};
        own *= wk_length_of(box->of[d]), others *= wk_length_of(other->of[d]),
            all *= wk_length_of(both.of[d]);
    }
    if (all > 2 * (own + others)) return false;
    *box = both;
    return true;
}

/* Views that take turns would undo each other's work in one place. So those that are near share a
 * box, and those that are far apart get places of their own, if there is room. */
APART int place_for_box(wk_storage *storage, const wk_layout *layout, wk_range rows, wk_box *box) {
    int dim = wk_row_dim(layout), near = -1, spare = -1, count = 0;
    size_t bytes = 0;
    for (int at = 0; at < kept.count; at++) {
        const kept_window *place = &kept.items[at];
        if (place->storage != storage) continue;
        if (spare < 0 || !place->box ||
            (kept.items[spare].box && place->read_at < kept.items[spare].read_at))
            spare = at;
        if (!place->box) continue;
        wk_range had = place->box->of[dim];
        bool fits = has_columns(layout, place->box, box);
        if (fits && wk_covers(had, rows)) return at;
        if (rows.begin <= had.end && had.begin <= rows.end &&
            (fits || (near < 0 && place->is_used && take_in(layout, (wk_box[]){*box}, place->box))))
            near = at;
        count++, bytes += place->filled->bytes;
    }
    if (near >= 0) return take_in(layout, box, kept.items[near].box), near;
    bool has_room = count < MOST_PLACES && bytes <= wick_memory_budget() / 8;
    return spare < 0 || (kept.items[spare].box && has_room) ? add_place(storage) : spare;
}

/* Of what is wanted, and the rows that are needed now. */
APART wk_box *box_to_make(const wk_layout *layout, const wick_tensor *wanted, wk_range rows) {
    wk_box *box = wk_malloc(sizeof *box);
    if (!box) return NULL;
    *box = wk_box_around(layout, &wanted->layout);
    wk_range *own = &box->of[wk_row_dim(layout)];
    *own = (wk_range){rows.begin, wk_max(own->end, rows.end)};
    return box;
}

/* Whole rows with the strides of the box alone, so that only its own elements are at their places.
 * Gives how far into the storage those start. */
static int64_t lay_over(wk_layout *rows, const wk_box *box) {
    int64_t stride = 1, start = 0;
    for (int d = rows->ndim - 1, dim = wk_row_dim(rows); d >= 0; d--) {
        rows->stride[d] = sym_of(stride);
        if (d > dim) start += box->of[d].begin * stride;
        stride *= wk_length_of(box->of[d]);
    }
    return start;
}

/* Takes over the box. Rows that the window before has are copied, if there is room for both. */
APART void fill_box(kept_window *place, wk_thunk *thunk, wk_range rows, wk_box *box) {
    int dim = wk_row_dim(&thunk->layout);
    wk_range *made = &box->of[dim], had = place->box ? place->box->of[dim] : (wk_range){0};
    bool goes_on = place->filled && had.begin <= rows.begin && rows.begin < had.end &&
                   has_columns(&thunk->layout, place->box, box) &&
                   wk_is_small(place->filled->bytes);
    wk_storage *before = goes_on ? wk_storage_retain(place->filled) : NULL;
    int64_t reach = made->end;
    made->begin = goes_on ? had.end : rows.begin;
    rows.end = made->end = thunk->producer->read_ahead(thunk->producer, box, rows.end);
    empty(place);

    wk_layout layout = thunk->layout;
    int64_t size = wk_itemsize(layout.dtype), start = lay_over(&layout, box) * size;
    int64_t row_bytes = sym_value(layout.stride[dim]) * size, length = row_length(thunk);
    int64_t carried = (made->begin - rows.begin) * row_bytes;
    layout.size[dim] = sym_of(wk_length_of(rows));
    wk_storage *filled = wk_storage_new((size_t)(sym_value(wk_extent(&layout)) * size));
    if (filled && before)
        memcpy(filled->data + start, before->data + start + (rows.begin - had.begin) * row_bytes,
               (size_t)carried);
    wk_storage_release(before);
    thunk->computed += wk_length_of(*made) * row_bytes / size;
    bool ok = filled && thunk->producer->fill(thunk->producer, box, filled->data + start + carried);
    wick_tensor *held = ok ? conformed(wk_tensor_view(filled, &layout), thunk, rows) : NULL;
    *made = rows;
    *place = (kept_window){place->storage,
                           {held, {rows.begin * length, rows.end * length}},
                           box,
                           filled,
                           place->read_at,
                           .is_used = true,
                           .has_more = rows.end < reach};
    if (!held) empty(place);
}

/* ---- Any thunk ---- */

/* Borrowed from the kept. */
static window window_over(wk_storage *storage, wk_thunk *thunk, wk_range range,
                          const wick_tensor *wanted) {
    static _Thread_local uint64_t reads;
    int64_t length = row_length(thunk);
    wk_range rows = {range.begin / length, wk_ceil_div(range.end, length)};
    wk_box *box = thunk->outlook.span ? box_to_make(&thunk->layout, wanted, rows) : NULL;
    int at = thunk->outlook.span && !box ? -1
             : box && thunk->producer    ? place_for_box(storage, &thunk->layout, rows, box)
                                         : place_of(storage);
    if (at < 0) return free(box), (window){0};
    kept_window *place = &kept.items[at];
    place->is_used = true;
    place->read_at = ++reads;
    window found = place->window;
    if (wk_covers(found.range, range) && (!box || has_columns(&thunk->layout, place->box, box))) {
        free(box);
        return found;
    }
    if (box && thunk->producer) {
        fill_box(place, thunk, rows, box);
        return place->window;
    }
    place->window = (window){0};
    free(place->box);
    place->box = box;
    if (thunk->producer || thunk->reduction) {
        found = join_blocks(thunk, storage->cuts, range, found);
        kept.items[at].has_more = found.range.end < sym_value(wk_numel(&thunk->layout));
    } else {
        wick_release(found.held);
        found.held = thunk->kind == WK_THUNK_STEP ? rows_of_step(thunk, rows, box)
                                                  : rows_of_shards(thunk, rows);
        found.range = (wk_range){rows.begin * length, rows.end * length};
    }
    if (found.held) kept.items[at].window = found;
    return found;
}

/* Only the elements that are in `wanted`, a view of the tensor, need be valid. */
static wick_tensor *window_within(const wick_tensor *tensor, int dim, wk_range rows,
                                  const wick_tensor *wanted) {
    wick_tensor *view = view_of_rows(tensor, dim, rows);
    wk_thunk *thunk = view ? wk_hold_thunk(view->storage) : NULL;
    /* A reduction that cannot be made in blocks has been settled. */
    if (thunk && thunk->outlook.has_blocks && wk_count(view) > 0) {
        int64_t first = sym_value(view->layout.offset);
        bool reads_on = dim < 0 || dim == wk_outermost_dim(&tensor->layout);
        wk_begin_piece();
        window over = window_over(view->storage, thunk,
                                  (wk_range){first, first + sym_value(wk_extent(&view->layout))},
                                  reads_on ? wanted : view);
        wick_tensor *shown = over.held ? wk_tensor_view(over.held->storage, &view->layout) : NULL;
        if (shown)
            shown->layout.offset =
                sym_add(over.held->layout.offset, sym_of(first - over.range.begin));
        wk_end_piece();
        wick_release(view);
        view = shown;
    }
    wk_thunk_release(thunk);
    return view;
}

wick_tensor *wk_window_on(const wick_tensor *tensor, int dim, wk_range rows) {
    return window_within(tensor, dim, rows, tensor);
}
