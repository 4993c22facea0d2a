#include "plan/reduce_pass.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "plan/columns.h"
#include "plan/pass.h"
#include "plan/reduce_part.h"
#include "plan/reduce_plan.h"
#include "plan/window.h"

#include <stdlib.h>

enum {
    READ_AT_ONCE = 8 * WK_BLOCK, /* elements for a block of results: no copy is made of them */
    MERGED_AT_ONCE =
        WK_GRAIN / 4,     /* states in a task: whole vectors, so that no two write the same */
    THIN_ROWS = 16,       /* a shard of so few rows, */
    THIN_WIDTH = 1 << 15, /* and so many results, is smaller than its states */
    DEEPEST_WAIT = 64,    /* so that a row of waiting reductions is of bounded depth */
};

typedef struct cut {
    int dim; /* of the reduction's shape; -1 for none */
    bool merges;
    wk_pieces pieces;
} cut;

static bool is_worth_merging(const wk_reduction *r, const cut *c) {
    const wk_cuts *cuts = c->pieces.cuts;
    return cuts->block || wk_kept_count(r) < THIN_WIDTH ||
           c->pieces.size > THIN_ROWS * (cuts->count + 1);
}

/* That of the first input that is cut in a reduced dim, else of the first that is cut at all. */
static cut find_cut(const wk_reduction *r) {
    cut found = {-1};
    if (wk_is_in_piece() || sym_value(wk_numel(r->shape)) == 0) return found;
    for (int k = 0; k < r->input_count; k++) {
        const wick_tensor *input = r->inputs[k];
        cut own = {.pieces = wk_pieces_of(input)};
        if (own.pieces.dim < 0) continue;
        own.dim = own.pieces.dim + r->shape->ndim - wk_ndim(input);
        own.merges = wk_has_dim(r->dims, own.dim);
        if (own.merges) return is_worth_merging(r, &own) ? own : (cut){-1};
        int64_t size = own.pieces.size;
        own.pieces = wk_blocks_of(input, wk_min(READ_AT_ONCE / (wk_count(input) / size),
                                                WK_BLOCK / (wk_kept_count(r) / size)));
        if (found.dim < 0) found = own;
    }
    return found;
}

static bool has_wide_blocks(const wk_reduction *r, const cut *c) {
    return c->merges && c->pieces.cuts->block && !wk_device_of_reduction(r) &&
           r->dims == 1U << c->dim && wk_kept_count(r) > wk_most_results(r) &&
           wk_suits_wide_rows(r);
}

static bool are_same_pieces(wk_pieces a, wk_pieces b) {
    bool same = a.size == b.size;
    while (same && wk_next_piece(&a))
        same = wk_next_piece(&b) && a.rows.end == b.rows.end && a.shard.end == b.shard.end;
    return same;
}

bool wk_can_share_a_pass(const wk_reduction *a, const wk_reduction *b) {
    if (wk_device_of_reduction(a) != wk_device_of_reduction(b)) return false;
    cut first = find_cut(a), second = find_cut(b);
    bool alike = a->dims == b->dims && wk_same_shape(a->shape, b->shape) &&
                 wk_most_results(a) == wk_most_results(b);
    if (first.dim < 0 || second.dim < 0) return alike && first.dim == second.dim;
    bool is_wide = (first.merges && wk_kept_count(a) > wk_most_results(a)) ||
                   (second.merges && wk_kept_count(b) > wk_most_results(b));
    return (!is_wide || (alike && first.dim == second.dim)) &&
           has_wide_blocks(a, &first) == has_wide_blocks(b, &second) &&
           are_same_pieces(first.pieces, second.pieces);
}

wk_reading wk_reading_by(const wk_reduction *r, int input) {
    enum { WIDEST_TILE = WK_SLOT_BYTES / WK_MAX_ITEMSIZE };
    wk_dims kept = r->dims ^ wk_all_dims(r->shape->ndim);
    bool follows_rows = (kept & (kept + 1)) == 0 || wk_kept_count(r) <= WIDEST_TILE;
    return follows_rows && wk_same_shape(r->shape, &r->inputs[input]->layout)
               ? wk_reading_of(r->inputs[input])
               : WK_READ_SCATTERED;
}

bool wk_settle_inputs(const wk_reduction *r) {
    for (int k = 0; k < r->input_count; k++) {
        if (!wk_settle(r->inputs[k]->storage, wk_reading_by(r, k))) return false;
    }
    return true;
}

/* ---- The pass ---- */

typedef struct member {
    const wk_reduction *whole;
    cut cut;
    int64_t width, at, pitch; /* of its states, if it merges */
    wk_reduction_part part;
} member;

typedef struct reducing {
    wk_pass pass;
    member *members;
    int count;
} reducing;

static bool reduce_in_memory(wk_reduction *r) {
    wick_tensor *real[WK_REDUCE_MAX_INPUTS] = {0};
    bool ok = true;
    for (int k = 0; ok && k < r->input_count; k++)
        ok = (r->inputs[k] = real[k] = wk_realize(r->inputs[k]));
    ok = ok && r->in_memory(r);
    for (int k = 0; k < WK_REDUCE_MAX_INPUTS; k++) wick_release(real[k]);
    return ok;
}

static bool reduce_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    const reducing *self = (reducing *)pass;
    const wk_reduction *parts[WK_MOST_WAITING];
    for (int i = 0; i < self->count; i++) {
        member *m = &self->members[i];
        wk_reduction *part = &m->part.reduction;
        parts[i] = wk_narrow_reduction(&m->part, m->whole, m->cut.dim, rows);
        for (int k = 0; k < part->input_count; k++) part->inputs[k] = *windows++;
        if (part->in_memory && !m->cut.merges)
            return reduce_in_memory(part); /* which is never shared */
        if (!m->cut.merges) continue;
        wk_aim_at_states(&m->part, &m->whole->results[0]->layout,
                         (wk_states){state + m->at, m->pitch});
        part->whole = m->whole->shape;
        part->first_index = rows.begin;
        for (int d = m->cut.dim + 1; d < part->whole->ndim; d++)
            part->first_index *= wk_has_dim(part->dims, d) ? sym_value(part->whole->size[d]) : 1;
    }
    return wk_reduce_together(parts, self->count);
}

typedef struct merging {
    const member *member;
    char *into, *later;
} merging;

static void merge_range(void *context, int64_t begin, int64_t end) {
    const merging *job = context;
    const member *m = job->member;
    const wk_reduce_kernel *kernel = m->whole->kernel;
    int64_t at = m->at + begin * kernel->lane_bytes;
    kernel->merge((wk_states){job->into + at, m->pitch}, (wk_states){job->later + at, m->pitch},
                  end - begin, 0, &m->whole->args);
}

static bool merge_states(wk_pass *pass, char *into, char *later) {
    const reducing *self = (reducing *)pass;
    for (const member *m = self->members; m < self->members + self->count; m++) {
        if (!wk_parallel_for(m->width, MERGED_AT_ONCE, merge_range, &(merging){m, into, later}))
            return false;
    }
    return true;
}

/* For runs of the members' results. */
static bool run_pass(const wk_reduction **group, int count, void *context) {
    wk_cut_tensor inputs[WK_PASS_MAX_TENSORS], results[WK_PASS_MAX_TENSORS];
    member *members = context;
    reducing self = {{members->cut.pieces, inputs, .visit = reduce_piece, .merge = merge_states,
                      .results = results},
                     members,
                     count};
    wk_pass *pass = &self.pass;
    for (member *m = members; m < members + count; m++) {
        const wk_reduction *r = m->whole = *group++;
        for (int k = 0; k < r->input_count; k++)
            inputs[pass->input_count++] =
                (wk_cut_tensor){r->inputs[k], wk_dim_in_input(r, k, m->cut.dim)};
        for (int i = 0; !m->cut.merges && i < r->result_count; i++)
            results[pass->result_count++] =
                (wk_cut_tensor){r->results[i], wk_dim_in_results(r, m->cut.dim)};
        if (!m->cut.merges) continue;
        m->width = wk_count(r->results[0]);
        m->at = (int64_t)pass->state_bytes;
        m->pitch = wk_states_pitch(r->kernel, m->width);
        pass->state_bytes += (size_t)(r->kernel->slots * m->pitch);
    }
    char *total = pass->state_bytes ? wk_block_alloc(pass->state_bytes) : NULL;
    bool ok = (total || !pass->state_bytes) && wk_run_pass(pass, total);
    for (const member *m = members; ok && m < members + count; m++) {
        ok = !m->cut.merges || wk_finish_states(m->whole, (wk_states){total + m->at, m->pitch},
                                                sym_value(wk_numel(m->whole->shape)) / m->width);
    }
    wk_block_free(total, pass->state_bytes);
    return ok;
}

static bool reduce_group(const wk_reduction **group, int count) {
    cut first = find_cut(*group);
    if (first.dim < 0 && (*group)->in_memory) return reduce_in_memory((wk_reduction[]){**group});
    if (first.dim < 0) return wk_reduce_together(group, count);
    if (has_wide_blocks(*group, &first))
        return wk_reduce_wide_rows(group, count, first.pieces, NULL, 1);
    member *members = wk_calloc((size_t)count, sizeof *members);
    for (int i = 0; members && i < count; i++) members[i].cut = find_cut(group[i]);
    bool ok =
        members && (first.merges ? wk_each_run_of_results(group, count, wk_most_results(*group),
                                                          run_pass, members)
                                 : run_pass(group, count, members));
    free(members);
    return ok;
}

static bool cut_result(const wk_reduction *r, wick_tensor *result) {
    cut at = find_cut(r);
    return at.dim < 0 || at.merges || wk_cut_like(result, wk_dim_in_results(r, at.dim), at.pieces);
}

bool wk_reduce_now(const wk_reduction *reduction, bool out) {
    wk_reduction r = *reduction;
    r.kernel = wk_reduce_kernel_for(&r);
    bool ok = wk_settle_inputs(&r) && reduce_group((const wk_reduction *[]){&r}, 1);
    for (int i = 0; ok && !out && i < r.result_count; i++) ok = cut_result(&r, r.results[i]);
    return ok;
}

/* ---- Pending ---- */

static bool streams(const wk_reduction *r, const wk_layout *result) {
    cut at = find_cut(r);
    return at.dim >= 0 && !at.merges && wk_dim_in_results(r, at.dim) == wk_outermost_dim(result);
}

static bool has_small_results(const wk_reduction *r) {
    return wk_is_small_on(wk_device_of_reduction(r), (size_t)wk_kept_count(r) * WK_MAX_ITEMSIZE);
}

bool wk_can_defer_reduction(const wk_reduction *r, const wk_layout *results) {
    return has_small_results(r) || streams(r, results);
}

static bool describe(wk_thunk *thunk, const wk_reduction *r, const wk_layout *layouts, int index,
                     uint64_t serial) {
    wk_deferred_reduction *d = thunk->reduction = wk_malloc(sizeof *d);
    if (!d) return false;
    *d = (wk_deferred_reduction){*r,
                                 *r->shape,
                                 {layouts[0], layouts[r->result_count - 1]},
                                 index,
                                 serial,
                                 streams(r, layouts),
                                 wk_scope_number()};
    d->reduction.shape = &d->shape;
    d->reduction.kernel = wk_reduce_kernel_for(r);
    for (int k = 0; k < r->input_count; k++) {
        if (!wk_thunk_add(thunk, r->inputs[k], r->read_as, r->shape)) return false;
        d->reduction.inputs[k] = thunk->inputs[k].tensor;
        if (d->streams) thunk->inputs[k].dim = wk_dim_in_input(r, k, find_cut(r).dim);
    }
    if (!thunk->outlook.has_blocks && find_cut(r).dim < 0 && !wk_device_of_reduction(r))
        thunk->per_line = wk_line_length(r);
    thunk->outlook.has_blocks = d->streams;
    thunk->outlook.weight = 1;
    if (d->streams || thunk->per_line) return true;
    bool is_deep = thunk->outlook.depth > DEEPEST_WAIT;
    thunk->outlook.depth = 0;
    return !is_deep || wk_settle_inputs(r);
}

bool wk_defer_reduction(const char *name, const wk_reduction *r, const wk_layout *layouts,
                        wick_tensor **results) {
    static atomic_uint_fast64_t calls;
    uint64_t serial = calls++;
    bool ok = wk_make_room_to_wait();
    int made = 0;
    for (; ok && made < r->result_count; made++) {
        wk_thunk *thunk = wk_thunk_new(WK_THUNK_REDUCTION, name, &layouts[made], r->input_count);
        ok = thunk && describe(thunk, r, layouts, made, serial);
        if (!ok) wk_thunk_release(thunk);
        wick_tensor *result = results[made] =
            ok ? wk_pending_tensor(thunk, wk_device_of_reduction(r)) : NULL;
        ok = result && cut_result(r, result) && wk_bound_depth(result) &&
             (!has_small_results(r) || !wk_is_pending(result->storage) || wk_start_waiting(thunk) ||
              wk_compute(result));
    }
    while (!ok && made > 0) wick_release(results[--made]);
    return ok;
}

/* Gives a reduction new tensors for all its results, as far as it can. */
static bool make_results(wk_reduction *r, const wk_layout *layouts) {
    for (int i = 0; i < r->result_count; i++) {
        if (!(r->results[i] = wk_tensor_new_on(wk_device_of_reduction(r), &layouts[i])))
            return false;
    }
    return true;
}

bool wk_compute_reductions(wk_thunk *const *thunks, int count) {
    WK_ASSUME(count > 0);
    wk_reduction *runs = wk_calloc((size_t)count, sizeof *runs);
    const wk_reduction *group[WK_MOST_WAITING], *run_of[WK_MOST_WAITING];
    int made = 0;
    bool ok = runs;
    for (int i = 0; ok && i < count; i++) {
        const wk_deferred_reduction *d = thunks[i]->reduction;
        int twin = 0;
        while (thunks[twin]->reduction->serial != d->serial) twin++;
        run_of[i] = twin < i ? run_of[twin] : &runs[made];
        if (twin < i) continue;
        runs[made] = d->reduction;
        group[made] = &runs[made];
        ok = make_results(&runs[made++], d->results);
    }
    ok = ok && reduce_group(group, made);
    for (int i = 0; ok && i < made; i++) {
        for (int k = 0; k < runs[i].input_count; k++)
            ok = ok && wk_storage_verify(runs[i].inputs[k]->storage);
    }
    for (int i = 0; ok && i < count; i++)
        wk_publish(thunks[i], run_of[i]->results[thunks[i]->reduction->index]->storage);
    while (made-- > 0) {
        for (int i = 0; i < WK_REDUCE_MAX_RESULTS; i++) wick_release(runs[made].results[i]);
    }
    free(runs);
    return ok;
}

wick_tensor *wk_reduce_rows(const wk_deferred_reduction *d, wick_tensor *const *windows,
                            wk_range rows) {
    wk_reduction r = d->reduction;
    wk_layout shape = d->shape, layouts[] = {d->results[0], d->results[1]};
    int dim = 0, result_dim = wk_outermost_dim(d->results);
    while (wk_dim_in_results(&r, dim) != result_dim) dim++;
    shape.size[dim] = layouts[0].size[result_dim] = layouts[1].size[result_dim] =
        sym_of(rows.end - rows.begin);
    r.shape = &shape;
    for (int k = 0; k < r.input_count; k++) r.inputs[k] = windows[k];
    bool ok = make_results(&r, layouts) && wk_reduce(&r);
    for (int k = 0; k < r.input_count; k++) ok = ok && wk_storage_verify(windows[k]->storage);
    wick_tensor *wanted = ok ? wick_retain(r.results[d->index]) : NULL;
    for (int i = 0; i < WK_REDUCE_MAX_RESULTS; i++) wick_release(r.results[i]);
    return wanted;
}
