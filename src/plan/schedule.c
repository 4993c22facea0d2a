#include "plan/schedule.h"

#include "base/error.h"
#include "base/memory.h"
#include "plan/reduce_pass.h"
#include "plan/window.h"
#include "tensor/deferral.h"

#include <stdlib.h>
#include <wick/fusion.h>

/* For whom a vertex is needed: the reader, or anyone with a waiting reduction. */
enum { READER = 1, ANYONE = 2 };

int wk_find_vertex(const wk_graph *g, const wk_storage *storage) {
    const wk_map_value *at = wk_map_find(&g->places, (const void *)&storage, sizeof(void *));
    return at ? (int)at->number : -1;
}

static wk_vertex *input_of(const wk_graph *g, const wk_thunk *thunk, int k) {
    WK_ASSUME(thunk);
    return &g->vertices[wk_find_vertex(g, thunk->inputs[k].tensor->storage)];
}

static size_t source_bytes(const wk_graph *g, int source) {
    return g->vertices[source].storage->bytes;
}

/* Once its inputs have been added. The thunk is NULL if the storage has its data. */
static bool add_vertex(wk_graph *g, const wk_storage *storage, const wick_tensor *tensor,
                       wk_thunk *thunk) {
    wk_map_value *place = wk_make_room((void *)&g->vertices, g->count, sizeof *g->vertices)
                              ? wk_map_add(&g->places, (const void *)&storage, sizeof(void *))
                              : NULL;
    if (!place) return false;
    wk_vertex *v = &g->vertices[place->number = g->count++];
    *v = (wk_vertex){storage, tensor, thunk, .source = -1};
    wk_node_retain((wk_node *)thunk);
    for (int k = 0; k < wk_inputs_to_follow(thunk); k++) {
        wk_vertex *from = input_of(g, thunk, k);
        from->readers++;
        v->may_change |= from->may_change;
        if (v->source < 0 || source_bytes(g, from->source) > source_bytes(g, v->source))
            v->source = from->source;
    }
    if (v->source < 0) { /* A file or borrowed memory; but who joins shards asks for few passes. */
        v->source = g->count - 1;
        v->may_change = thunk ? thunk->kind == WK_THUNK_BLOCKS : storage->class->read_only;
    }
    return true;
}

static bool leave(wk_visitor *visitor, wick_tensor *tensor, wk_node *node) {
    return add_vertex((wk_graph *)visitor, tensor->storage, tensor, (wk_thunk *)node);
}

static bool enter(wk_visitor *visitor, wick_tensor *tensor, wk_node **node) {
    if (wk_find_vertex((wk_graph *)visitor, tensor->storage) >= 0) return true;
    wk_thunk *thunk = wk_hold_thunk(tensor->storage);
    if (wk_inputs_to_follow(thunk) > 0) return (*node = &thunk->node);
    bool added = leave(visitor, tensor, (wk_node *)thunk);
    wk_thunk_release(thunk);
    return added;
}

/* Adds a storage, unless the graph has it, after all that it is computed from. */
static bool add(wk_graph *g, const wk_storage *storage, const wick_tensor *tensor,
                wk_thunk *thunk) {
    g->visitor = (wk_visitor){enter, leave};
    bool added =
        wk_find_vertex(g, storage) >= 0 ||
        (wk_visit(&g->visitor, thunk ? thunk->node.inputs : NULL, wk_inputs_to_follow(thunk)) &&
         add_vertex(g, storage, tensor, thunk));
    WK_ASSUME(!added || g->vertices);
    return added;
}

void wk_graph_free(wk_graph *g) {
    while (g->count > 0) wk_thunk_release(g->vertices[--g->count].thunk);
    free(g->vertices);
    free(g->places.slots);
}

static bool is_reduction(const wk_vertex *v) { return v->thunk && v->thunk->reduction; }

static size_t bytes_of(const wk_thunk *thunk) {
    return (size_t)(sym_value(wk_numel(&thunk->layout)) * wk_itemsize(thunk->layout.dtype));
}

static bool must_be_computed(const wk_vertex *v) {
    if (v->readings & WK_READ_WHOLE) return true;
    if (!is_reduction(v) || v->thunk->reduction->streams) return false;
    return !v->thunk->per_line || v->readings != WK_READ_BY_LINE;
}

/* How a thunk that is read in some ways reads an input. */
static unsigned pass_down(const wk_thunk *thunk, int k, const wk_vertex *from, unsigned readings) {
    const wk_thunk_input *input = &thunk->inputs[k];
    if (thunk->reduction) return wk_reading_by(&thunk->reduction->reduction, k);
    if (thunk->producer) return wk_reading_of(input->tensor);
    if (input->use == WK_USE_BY_LINE && !(readings & WK_READ_SCATTERED) &&
        !thunk->outlook.has_blocks)
        return WK_READ_BY_LINE;
    if (input->use != WK_USE_AS_IT_COMES) return WK_READ_WHOLE;
    if (!wk_walk_is_dense(&input->walk, wk_itemsize(wk_dtype(input->tensor))))
        return WK_READ_SCATTERED;
    bool same_lines = from->thunk && from->thunk->per_line == thunk->per_line &&
                      wk_is_in_step(input, sym_value(wk_numel(&thunk->layout)));
    return same_lines || !(readings & WK_READ_BY_LINE)
               ? readings
               : (readings ^ WK_READ_BY_LINE) | WK_READ_IN_ORDER;
}

/* Finds what must be computed for the readings that have been set. */
static void mark(wk_graph *g, unsigned whom) {
    for (int at = g->count; at-- > 0;) {
        wk_vertex *v = &g->vertices[at];
        if (!v->thunk || !v->readings) continue;
        bool computed = must_be_computed(v);
        if (computed) v->needed |= whom;
        for (int k = 0; k < wk_inputs_to_follow(v->thunk); k++) {
            wk_vertex *from = input_of(g, v->thunk, k);
            from->readings |=
                pass_down(v->thunk, k, from, computed ? WK_READ_IN_ORDER : v->readings);
        }
    }
}

/* Those that the graph lacked are to be computed. */
static bool add_waiting(wk_graph *g) {
    wk_thunk *thunks[WK_MOST_WAITING];
    const wk_storage *owners[WK_MOST_WAITING];
    bool ok = true;
    for (int i = 0, count = wk_hold_waiting(thunks, owners); i < count; i++) {
        int known = g->count;
        ok = ok && add(g, owners[i], NULL, thunks[i]);
        wk_thunk_release(thunks[i]);
        if (ok && g->count > known) g->vertices[g->count - 1].readings = WK_READ_WHOLE;
    }
    return ok;
}

static bool is_ready(const wk_vertex *v, unsigned whom) {
    return !v->pass && v->needed & whom && !(v->blocked & whom);
}

/* Chooses what to compute next: one thing that is no reduction, or else a pass. Gives how many. */
static int choose(wk_graph *g, wk_vertex **chosen) {
    wk_vertex *leader = NULL, *end = g->vertices + g->count;
    for (wk_vertex *v = g->vertices; v < end; v++) {
        v->blocked = 0;
        v->reads_source = v == g->vertices + v->source;
        for (int k = 0; !v->pass && k < wk_inputs_to_follow(v->thunk); k++) {
            const wk_vertex *from = input_of(g, v->thunk, k);
            v->blocked |= from->pass ? 0 : from->blocked | from->needed;
            v->reads_source |= from->reads_source && from->source == v->source;
        }
        if (is_ready(v, READER) && (!leader || !is_reduction(v))) leader = v;
    }
    if (!leader) return 0;
    int count = 0;
    chosen[count++] = leader;
    for (wk_vertex *v = g->vertices; is_reduction(leader) && v < end && count < WK_MOST_WAITING;
         v++) {
        if (v != leader && is_reduction(v) &&
            (is_ready(v, READER) || (is_ready(v, ANYONE) && v->source == leader->source)) &&
            wk_can_share_a_pass(&leader->thunk->reduction->reduction,
                                &v->thunk->reduction->reduction))
            chosen[count++] = v;
    }
    g->passes += is_reduction(leader);
    for (int i = 0; i < count; i++) chosen[i]->pass = (int)wk_max(g->passes, 1);
    return count;
}

/* Should the pass fail, what nobody asked for may be why. */
static bool run(wk_vertex *const *chosen, int count) {
    if (!is_reduction(*chosen)) return wk_compute((*chosen)->tensor);
    wk_thunk *thunks[WK_MOST_WAITING];
    int asked = 0, others = count;
    for (int i = 0; i < count; i++)
        thunks[chosen[i]->needed & READER ? asked++ : --others] = chosen[i]->thunk;
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    if (wk_compute_reductions(thunks, count)) return true;
    if (asked == count || wick_error_code() == WICK_ERROR_CANCELLED) return false;
    for (int i = asked; i < count; i++) wk_stop_waiting(thunks[i]);
    wk_restore_error(&earlier);
    return wk_compute_reductions(thunks, asked);
}

/* The root is the graph's last vertex. A reduction that is read for itself is stored if it is
 * small, which lets others share its pass. */
static bool schedule(wk_graph *g, wk_reading reading, bool runs) {
    wk_vertex *root = &g->vertices[g->count - 1], *chosen[WK_MOST_WAITING];
    root->readings =
        is_reduction(root) && wk_is_small_on(root->thunk->device, bytes_of(root->thunk))
            ? WK_READ_WHOLE
            : reading;
    mark(g, READER | ANYONE);
    bool is_needed = false;
    for (int at = 0; at < g->count; at++) is_needed |= g->vertices[at].needed;
    if (runs && is_needed && !add_waiting(g)) return false;
    mark(g, ANYONE);
    for (int count; (count = choose(g, chosen)) > 0;) {
        if (runs && !run(chosen, count)) return false;
    }
    return true;
}

static bool settle(const wk_storage *storage, wk_thunk *thunk, wk_reading reading) {
    wk_graph g = {0};
    bool ok = add(&g, storage, NULL, thunk);
    int count = g.count;
    bool still_waits = !(ok = ok && schedule(&g, reading, true));
    for (int at = 0; at < count; at++)
        still_waits |= is_reduction(&g.vertices[at]) && !g.vertices[at].pass;
    if (!still_waits && !thunk->reduction) thunk->waits = false;
    wk_graph_free(&g);
    return ok;
}

bool wk_settle(wk_storage *storage, wk_reading reading) {
    wk_thunk *thunk = wk_hold_thunk(storage);
    bool ok = !thunk || !thunk->waits || wk_is_in_piece() || settle(storage, thunk, reading);
    wk_thunk_release(thunk);
    return ok;
}

bool wk_plan_passes(wk_graph *g, const wick_tensor *tensor) {
    *g = (wk_graph){0};
    wk_thunk *thunk = wk_hold_thunk(tensor->storage);
    bool added = add(g, tensor->storage, tensor, thunk);
    wk_thunk_release(thunk);
    return added && schedule(g, wk_reading_of(tensor), false);
}

/* Marks what would stay in memory if no reduction waited. */
static void find_held(wk_graph *g) {
    for (int at = g->count; at-- > 0;) {
        wk_vertex *v = &g->vertices[at];
        if (is_reduction(v)) continue;
        v->is_held |= atomic_load(&v->storage->references) > v->readers;
        for (int k = 0; v->is_held && k < wk_inputs_to_follow(v->thunk); k++)
            input_of(g, v->thunk, k)->is_held = true;
    }
}

static _Thread_local uint64_t scope_number;

uint64_t wk_scope_number(void) {
    static atomic_uint_fast64_t scopes;
    return scope_number ? scope_number : (scope_number = ++scopes);
}

/* An orphan is a reduction whose input nothing else holds. It can gain nothing by waiting. */
typedef enum due { OWN_ORPHANS, OWN_ORPHANS_AND_CHANGING, ALL_ORPHANS } due;

/* Computes those that are due, and makes room in a full list. It fails for one of this
 * scope's, or when cancelled; any other error is left for the reader. */
static bool end_waiting(due which) {
    if (!wk_any_waits()) return true;
    wk_graph g = {0};
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    bool ok = add_waiting(&g);
    int room = WK_MOST_WAITING;
    for (int at = 0; at < g.count; at++) room -= is_reduction(&g.vertices[at]);
    find_held(&g);
    for (int at = 0; ok && at < g.count; at++) {
        const wk_vertex *v = &g.vertices[at];
        if (!is_reduction(v)) continue;
        bool is_own = v->thunk->reduction->scope == scope_number;
        bool is_due = !g.vertices[v->source].is_held
                          ? is_own || which == ALL_ORPHANS
                          : is_own && v->may_change && which == OWN_ORPHANS_AND_CHANGING;
        if (!(is_due || room < WK_REDUCE_MAX_RESULTS) || !wk_stop_waiting(v->thunk)) continue;
        room++;
        if (!is_due && !is_own) continue; /* it only loses its place, for it may be long work */
        ok = settle(v->storage, v->thunk, WK_READ_WHOLE) ||
             (!is_own && wick_error_code() != WICK_ERROR_CANCELLED);
    }
    wk_graph_free(&g);
    if (ok) wk_restore_error(&earlier);
    return ok;
}

bool wk_make_room_to_wait(void) { return end_waiting(OWN_ORPHANS); }

wick_status wick_release_inputs(void) {
    return wk_status(end_waiting(wk_defers() ? OWN_ORPHANS_AND_CHANGING : ALL_ORPHANS));
}

static void end_scope(void) {
    wk_end_deferring(WK_DEFER_ALL);
    if (wk_defers()) return;
    if (wk_any_waits()) {
        wk_earlier_error earlier;
        wk_save_error(&earlier);
        for (int i = 0; i < WK_MOST_WAITING && !end_waiting(OWN_ORPHANS_AND_CHANGING); i++)
            continue;
        wk_restore_error(&earlier);
    }
    scope_number = 0;
}

wick_scope *wick_scope_new_fusing(void) {
    wick_scope *scope = wick_scope_new();
    if (!scope) return NULL;
    wk_scope_call_at_end(scope, end_scope);
    wk_begin_deferring(WK_DEFER_ALL);
    return scope;
}
