#include "plan/pass.h"

#include "base/memory.h"
#include "plan/copy.h"
#include "plan/schedule.h"
#include "plan/team.h"
#include "plan/window.h"

#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

enum { GATHERED_BYTES = 1 << 20 }; /* at once, or else a row */

/* A shard goes to the rank in whose share its middle lies. */
static wk_range rows_of_rank(wk_pieces pieces, const wick_team *team, int rank) {
    if (!team) return (wk_range){0, pieces.size};
    wk_range own = {0};
    for (pieces.most_rows = INT64_MAX; wk_next_piece(&pieces);) {
        double middle = (double)(pieces.rows.begin + pieces.rows.end) / 2;
        int64_t owner =
            wk_min((int64_t)(middle / (double)pieces.size * team->ranks), team->ranks - 1);
        if (owner < rank) own.begin = pieces.rows.end;
        if (owner <= rank) own.end = pieces.rows.end;
    }
    return own;
}

static bool visit(wk_pass *pass, wk_range rows, char *state) {
    wick_tensor *windows[WK_PASS_MAX_TENSORS];
    const wk_cut_tensor *inputs = pass->inputs;
    int made = 0;
    wk_begin_piece();
    while (made < pass->input_count &&
           (windows[made] = wk_window_on(inputs[made].tensor,
                                         pass->pieces.dim < 0 ? -1 : inputs[made].dim, rows)))
        made++;
    bool ok = made == pass->input_count && pass->visit(pass, windows, rows, state);
    while (made > 0) wick_release(windows[--made]);
    wk_end_piece();
    return ok;
}

/* The states that a run has besides the total. A rank after the first keeps one for each of its
 * shards, until the total of the ranks before it arrives. */
typedef struct states {
    size_t bytes;
    char *block;
    char **shards;
    int64_t kept;
} states;

/* Zeroed, so that what no visit writes is the same from run to run. */
static char *state_in(const wk_pass *pass, char **place) {
    if (!*place && (*place = wk_block_alloc(pass->state_bytes)) && !pass->skips_zeroing)
        memset(*place, 0, pass->state_bytes);
    return *place;
}

static bool absorb_piece(wk_pass *pass, const wk_pieces *piece, bool leads, states *s,
                         char *total) {
    if (s->bytes == 0) return visit(pass, piece->rows, NULL);
    bool starts = piece->rows.begin == piece->shard.begin;
    char *shard = piece->shard.begin == 0 ? total : state_in(pass, &s->shards[s->kept]);
    char *state = starts ? shard : state_in(pass, &s->block);
    if (!shard || !state || !visit(pass, piece->rows, state) ||
        (!starts && !pass->merge(pass, shard, state)))
        return false;
    if (piece->rows.end < piece->shard.end || shard == total) return true;
    s->kept += !leads;
    return !leads || pass->merge(pass, total, shard);
}

static bool pass_total_on(wk_pass *pass, wick_team *team, wk_range own, const states *s,
                          char *total) {
    bool ok = true;
    if (own.begin > 0) team->receive(team, team->rank - 1, total, s->bytes);
    for (int64_t i = 0; ok && i < s->kept; i++) ok = pass->merge(pass, total, s->shards[i]);
    if (own.end > 0 && team->rank < team->ranks - 1)
        team->send(team, team->rank + 1, total, s->bytes);
    team->broadcast(team, team->ranks - 1, total, s->bytes);
    return wk_team_agree(ok);
}

static bool gather(const wk_pass *pass, wick_team *team, wk_cut_tensor result) {
    const wick_tensor *whole = result.tensor;
    int64_t row_bytes = wk_max(wick_nbytes(whole) / pass->pieces.size, 1);
    int64_t step = wk_min(wk_max(GATHERED_BYTES / row_bytes, 1), pass->pieces.size);
    wk_storage *buffer = wk_storage_new((size_t)(step * row_bytes));
    bool began = wk_team_agree(buffer) && buffer, ok = began;
    for (int rank = 0; began && rank < team->ranks; rank++) {
        wk_range rows = rows_of_rank(pass->pieces, team, rank);
        for (int64_t at = rows.begin; at < rows.end; at += step) {
            wick_tensor part =
                wk_narrowed(whole, result.dim, (wk_range){at, wk_min(at + step, rows.end)});
            wick_tensor sent = {.storage = buffer};
            ok &= wk_layout_dense(&sent.layout, wk_dtype(whole), part.layout.size, wk_ndim(whole));
            if (rank == team->rank) ok &= wk_copy(&sent, &part);
            team->broadcast(team, rank, buffer->data, (size_t)wick_nbytes(&sent));
            if (rank != team->rank) ok &= wk_copy(&part, &sent);
        }
    }
    wk_storage_release(buffer);
    return began && wk_team_agree(ok);
}

bool wk_run_pass(wk_pass *pass, char *total) {
    wk_pieces pieces = pass->pieces;
    int64_t shards = pieces.cuts ? pieces.cuts->count + 1 : 1;
    wick_team *team = pass->alone || shards == 1 ? NULL : wk_team();
    wk_range own = rows_of_rank(pieces, team, team ? team->rank : 0);
    if (!team) shards = 1;
    states s = {pass->state_bytes, .shards = (char **)wk_calloc((size_t)shards, sizeof(char *))};
    bool ok = s.shards;
    if (s.bytes && !pass->skips_zeroing) memset(total, 0, s.bytes);
    wk_hold_windows();
    while (ok && wk_next_piece(&pieces) && pieces.rows.begin < own.end) {
        if (pieces.rows.begin >= own.begin)
            ok = absorb_piece(pass, &pieces, own.begin == 0, &s, total);
    }
    wk_drop_windows();
    pass->was_shared = team;
    if (team)
        ok = wk_team_agree(ok) && ok && (!s.bytes || pass_total_on(pass, team, own, &s, total));
    for (int i = 0; ok && team && i < pass->result_count; i++)
        ok = gather(pass, team, pass->results[i]);
    for (int64_t i = 0; s.shards && i < shards; i++) wk_block_free(s.shards[i], s.bytes);
    wk_block_free(s.block, s.bytes);
    free((void *)s.shards);
    return ok;
}

bool wk_should_stream(const wick_tensor *tensor) {
    if (wk_is_in_piece() || wk_device_of(tensor)) return false;
    return wk_pieces_of(tensor).dim >= 0 ||
           (wk_is_pending(tensor->storage) &&
            (size_t)wick_nbytes(tensor) > wick_memory_budget() / 2);
}

bool wk_plan_blocks(wk_pass *pass, const wk_cut_tensor *inputs, int count, int64_t elements) {
    const wick_tensor *first = inputs[0].tensor;
    int64_t rows = inputs[0].dim < 0 ? 1 : wk_size(first, inputs[0].dim);
    pass->pieces = wk_blocks_of(first, elements / wk_max(wk_count(first) / wk_max(rows, 1), 1));
    pass->inputs = inputs;
    pass->input_count = count;
    for (int k = 0; k < count; k++) {
        if (!wk_settle(inputs[k].tensor->storage, wk_reading_of(inputs[k].tensor))) return false;
    }
    return true;
}

typedef struct summing {
    wk_pass pass;
    wk_part_fn *part;
    void *context;
    wk_layout sums;
} summing;

static bool take_part(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)rows;
    const summing *s = (summing *)pass;
    wick_tensor *real[WK_PASS_MAX_TENSORS];
    int made = 0;
    while (made < pass->input_count && (real[made] = wk_realize(windows[made]))) made++;
    wick_tensor *part = made == pass->input_count ? s->part(s->context, real) : NULL;
    wick_tensor sums = {.storage = &(wk_storage){.data = state}, .layout = s->sums};
    bool ok = part && wk_copy(&sums, part);
    wick_release(part);
    while (made > 0) wick_release(real[--made]);
    return ok;
}

static bool add_sums(wk_pass *pass, char *into, char *later) {
    size_t count = pass->state_bytes / sizeof(double);
    if (((summing *)pass)->sums.dtype == WICK_INT64) {
        for (size_t i = 0; i < count; i++) ((int64_t *)into)[i] += ((int64_t *)later)[i];
    } else {
        for (size_t i = 0; i < count; i++) ((double *)into)[i] += ((double *)later)[i];
    }
    return true;
}

bool wk_sum_blocks(wick_tensor *result, const wk_cut_tensor *inputs, int count, wk_part_fn *part,
                   void *context) {
    enum { PER_SUM = 2 }; /* elements of a block for each sum, so that adding costs little */
    summing s = {{.visit = take_part,
                  .state_bytes = (size_t)wk_count(result) * sizeof(double),
                  .merge = add_sums},
                 part,
                 context};
    wick_dtype wide = wk_is_floating(wk_dtype(result)) ? WICK_FLOAT64 : WICK_INT64;
    if (!wk_layout_dense(&s.sums, wide, result->layout.size, wk_ndim(result)) ||
        !wk_plan_blocks(&s.pass, inputs, count, wk_max(WK_BLOCK, PER_SUM * wk_count(result))))
        return false;
    wick_tensor *total = wk_tensor_new(&s.sums);
    bool ok = total && wk_run_pass(&s.pass, wk_data(total)) && wk_copy(result, total);
    wick_release(total);
    return ok;
}
