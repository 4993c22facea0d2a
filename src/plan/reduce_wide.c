/* Wide rows are read a tile of columns at a time, which is as wide as what is decoded together. A
 * few rows of one group are absorbed afresh, a strip at a time, and merged into the tile's states.
 * No column's arithmetic depends on the tiles, so those may follow the budget and the threads. */
#include "plan/columns.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "plan/pass.h"
#include "plan/reduce_part.h"
#include "plan/team.h"
#include "plan/window.h"

#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

enum {
    STRIP = 512,
    MOST_ROWS = 32,
    RUN_ELEMENTS = 1 << 22, /* in the whole rows of a run */
    BUFFER_BYTES = STRIP * MOST_ROWS * WK_MAX_ITEMSIZE,
    SET_BYTES = WK_MAX_SLOTS * (STRIP * WK_MAX_ITEMSIZE + WK_CACHE_LINE),
    STRIPS_IN_TASK = 8,
};

typedef struct member {
    wk_columns columns;
    wk_reduce_args args;
    int64_t width, strips, pitch, set_bytes;
    int64_t at; /* in a state, which starts with whether each group in hand has had rows */
} member;

typedef struct job {
    wk_pass pass;
    const int32_t *groups;
    int64_t group_count, most_rows, most_bytes;
    member *members;
    int count, workers;
    char *scratch;
    int64_t worker_bytes;
    wk_range in_hand; /* groups */
} job;

/* What a loop over the strips of one member works on. */
typedef struct sweep {
    const job *job;
    member *member;
    void (*visit)(const struct sweep *s, int64_t strip, int worker);
    char *state;
    const char *later;
    int64_t group; /* among those in hand */
    wk_range rows;
} sweep;

static wk_states set_in(const char *state, const sweep *s, int64_t strip) {
    const member *m = s->member;
    return (wk_states){(char *)state + m->at + (s->group * m->strips + strip) * m->set_bytes,
                       m->pitch};
}

static void sweep_task(void *context, int64_t task, int worker) {
    const sweep *s = context;
    int64_t end = wk_min((task + 1) * STRIPS_IN_TASK, s->member->strips);
    for (int64_t strip = task * STRIPS_IN_TASK; strip < end; strip++) s->visit(s, strip, worker);
}

static bool run_sweep(sweep *s) {
    return wk_parallel_on(s->job->workers, wk_ceil_div(s->member->strips, STRIPS_IN_TASK),
                          sweep_task, s);
}

static void absorb_strip(const sweep *s, int64_t number, int worker) {
    const member *m = s->member;
    const wk_reduce_kernel *kernel = m->columns.kernel;
    wk_strip strip = wk_strip_at(&m->columns, m->width, number);
    char *buffers = s->job->scratch + worker * s->job->worker_bytes;
    wk_states total = set_in(s->state, s, number),
              fresh = {buffers + WK_REDUCE_MAX_INPUTS * BUFFER_BYTES, m->pitch};
    bool has_begun = s->state[s->group];
    wk_reduce_job rows = {.width = strip.width,
                          wk_length_of(s->rows),
                          s->rows.begin,
                          1,
                          .states = has_begun ? fresh : total,
                          &m->args};
    wk_read_strip(&m->columns, worker, &strip, (wk_range){0, rows.length}, false, buffers,
                  BUFFER_BYTES, rows.input);
    for (int k = 0; k < m->columns.reduction->input_count; k++)
        rows.ahead[k] = strip.width * rows.input[k].step;
    kernel->across(&rows);
    if (has_begun) kernel->merge(total, fresh, strip.width, 0, &m->args);
}

static void merge_strip(const sweep *s, int64_t number, int worker) {
    (void)worker;
    const member *m = s->member;
    wk_states into = set_in(s->state, s, number), from = set_in(s->later, s, number);
    if (s->state[s->group])
        m->columns.kernel->merge(into, from, wk_strip_at(&m->columns, m->width, number).width, 0,
                                 &m->args);
    else
        memcpy(into.data, from.data, (size_t)m->set_bytes);
}

static void deliver_strip(const sweep *s, int64_t number, int worker) {
    (void)worker;
    member *m = s->member;
    wk_strip strip = wk_strip_at(&m->columns, m->width, number);
    int64_t group = s->job->in_hand.begin + s->group;
    m->columns.kernel->finish(set_in(s->state, s, number), strip.width, &m->args);
    wk_deliver_strip(&m->columns, &strip, (wk_range){group, group + 1},
                     set_in(s->state, s, number));
}

static bool absorb_run(sweep *s) {
    wk_columns *columns = &s->member->columns;
    const wk_reduction *r = columns->reduction;
    wick_tensor *windows[WK_REDUCE_MAX_INPUTS] = {0};
    bool ok = true;
    for (int k = 0; ok && k < r->input_count; k++)
        ok = (windows[k] =
                  wk_window_on(r->inputs[k], wk_dim_in_input(r, k, wk_first_reduced(r)), s->rows));
    ok = ok && wk_columns_close(columns, wk_columns_open(columns, (const wick_tensor **)windows,
                                                         s->job->workers) &&
                                             run_sweep(s));
    for (int k = 0; k < WK_REDUCE_MAX_INPUTS; k++) {
        ok = ok && (!windows[k] || wk_storage_verify(windows[k]->storage));
        wick_release(windows[k]);
    }
    return ok;
}

static bool absorb_shard(wk_pass *pass, wick_tensor *const *windows, wk_range shard, char *state) {
    (void)windows;
    const job *j = (job *)pass;
    memset(state, 0, (size_t)wk_length_of(j->in_hand));
    for (wk_range rows = {.end = shard.begin}; (rows.begin = rows.end) < shard.end;) {
        int64_t group = j->groups ? j->groups[rows.begin] : 0;
        int64_t last = wk_min(shard.end, rows.begin + j->most_rows);
        while (++rows.end < last && (!j->groups || j->groups[rows.end] == group)) continue;
        if (group < j->in_hand.begin || group >= j->in_hand.end) continue;
        group -= j->in_hand.begin;
        for (member *m = j->members; m < j->members + j->count; m++) {
            if (!absorb_run(&(sweep){j, m, absorb_strip, state, .group = group, rows}))
                return false;
        }
        state[group] = true;
    }
    return true;
}

/* With no later states it gives the results. */
static bool end_states(wk_pass *pass, char *into, char *later) {
    const job *j = (job *)pass;
    for (int64_t group = 0; group < wk_length_of(j->in_hand); group++) {
        if (later && !later[group]) continue;
        for (member *m = j->members; m < j->members + j->count; m++) {
            if (!run_sweep(
                    &(sweep){j, m, later ? merge_strip : deliver_strip, into, later, group}) ||
                !wk_check_flaw(m->columns.reduction, m->columns.flaw))
                return false;
        }
        into[group] = true;
    }
    return true;
}

static bool reduce_in_hand(job *j) {
    int64_t groups = wk_length_of(j->in_hand), bytes = wk_round_up(groups, WK_CACHE_LINE);
    for (member *m = j->members; m < j->members + j->count; m++) {
        m->at = bytes;
        bytes += groups * m->strips * m->set_bytes;
    }
    char *total = wk_block_alloc(j->pass.state_bytes = (size_t)bytes);
    bool ok = total && wk_run_pass(&j->pass, total) && end_states(&j->pass, total, NULL);
    wk_block_free(total, j->pass.state_bytes);
    return ok;
}

static bool reduce_tile(const wk_reduction **tiles, int count, void *context) {
    job *j = context;
    int64_t group_bytes = 1;
    for (int i = 0; i < count; i++) {
        member *m = &j->members[i];
        wk_columns_init(&m->columns, tiles[i]);
        m->args = tiles[i]->args;
        m->args.count = (double)j->pass.pieces.size;
        m->width = wk_min(STRIP, m->columns.kept.size[0]);
        m->strips = wk_strip_count(&m->columns, m->width);
        m->pitch = wk_states_pitch(m->columns.kernel, m->width);
        m->set_bytes = m->columns.kernel->slots * m->pitch;
        group_bytes += m->strips * m->set_bytes;
    }
    int64_t most = wk_max(j->most_bytes / group_bytes, 1);
    for (int64_t first = 0; first < j->group_count; first += most) {
        j->in_hand = (wk_range){first, wk_min(first + most, j->group_count)};
        if (!reduce_in_hand(j)) return false;
    }
    return true;
}

/* Whole spans, if the budget has room for one's states and for a run of it. */
static int64_t tile_width(const job *j, const wk_reduction **group) {
    int64_t span = 1, state_bytes = 0, element_bytes = 1;
    for (const wk_reduction **r = group; r < group + j->count; r++) {
        const wk_reduce_kernel *kernel = wk_reduce_kernel_for(*r);
        state_bytes += kernel->slots * kernel->lane_bytes;
        for (int k = 0; k < (*r)->input_count; k++) {
            const wick_tensor *input = (*r)->inputs[k];
            if (wk_count(input) < sym_value(wk_numel((*r)->shape))) continue;
            span = wk_max(span, wk_span_of_blocks(input->storage));
            element_bytes = wk_max(element_bytes, wk_itemsize(wk_dtype(input)));
        }
    }
    int64_t most = wk_min(j->most_bytes / wk_max(state_bytes, 1),
                          (int64_t)wick_memory_budget() / 4 / (j->most_rows * element_bytes));
    most = wk_max(most, STRIP);
    return span > most
               ? most
               : wk_min(wk_round_up(wick_threads() * WK_GRAIN / 2, span), most - most % span);
}

bool wk_reduce_wide_rows(const wk_reduction **reductions, int count, wk_pieces pieces,
                         const int32_t *groups, int64_t group_count) {
    wick_team *team = wk_team();
    int64_t shards = pieces.cuts->count + 1, width = wk_kept_count(*reductions);
    int64_t states = 1 + (team ? wk_ceil_div(shards, team->ranks) : shards > 1); /* at once */
    pieces.most_rows = INT64_MAX;
    job j = {{pieces, .visit = absorb_shard, .merge = end_states, .skips_zeroing = true},
             groups,
             group_count,
             wk_min(wk_ceil_div(RUN_ELEMENTS, width), MOST_ROWS),
             (int64_t)wick_memory_budget() / 4 / states,
             wk_calloc((size_t)count, sizeof(member)),
             count,
             wk_workers_for(width / (STRIP * STRIPS_IN_TASK) + 1),
             .worker_bytes = WK_REDUCE_MAX_INPUTS * BUFFER_BYTES + SET_BYTES};
    size_t bytes = (size_t)(j.workers * j.worker_bytes);
    bool ok = wk_team_agree(j.members && (j.scratch = wk_block_alloc(bytes)));
    int64_t tile = tile_width(&j, reductions);
    if (ok && team) tile = team->least(team, tile);
    ok = ok && wk_each_run_of_results(reductions, count, tile, reduce_tile, &j);
    wk_block_free(j.scratch, bytes);
    free(j.members);
    return ok;
}
