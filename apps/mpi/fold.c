/* A rank keeps a state for each of its shards until the total of the ranks before it arrives,
 * merges them into that one by one, and passes it on. So the merges are those of one process, in
 * the same order, and a rank sends one state however many shards it has. */
#include "mpi/fold.h"

#include "tensor/list.h"

typedef struct fold {
    job *job;
    const wk_split *split;
    const shard_set *sets, *leader;
    wick_tensor **shards; /* one for each input, while they are absorbed */
    wick_state **total;
    wick_state ***waiting; /* for each of this rank's shards; the root has nothing to wait for */
    wick_list **pieces;    /* likewise */
    int64_t done;
    wick_list **of_ranks; /* at the root: the joined pieces of each rank that has any */
    int64_t ranks_heard;
} fold;

static bool fail_as_library(fold *self) {
    command_fail_as_library(&self->job->line);
    return false;
}

static bool absorb_shard(fold *self, int64_t index) {
    int64_t inputs = self->split->whole.function->input_count;
    const shard *item = &self->leader->items[index];
    wick_state **states = self->total;
    if (!job_is_root(self->job))
        states = self->waiting[self->done] = wk_split_new_states(self->split);
    bool ok = states || fail_as_library(self);
    for (int64_t i = 0; ok && i < inputs; i++) {
        if (self->sets[i].count > 0)
            ok = (self->shards[i] = shards_load(self->job, &self->sets[i], index));
    }
    wick_list *pieces =
        ok ? wk_split_absorb(self->split, states, item->begin, item->end, self->shards) : NULL;
    if (ok && !pieces)
        problem_set(&self->job->line.why, WORD ": %s", item->path, job_cause(self->job));
    self->pieces[self->done++] = pieces;
    for (int64_t i = 0; i < inputs; i++) {
        wick_release(self->shards[i]);
        self->shards[i] = NULL;
    }
    return pieces;
}

static bool absorb_own(fold *self) {
    command *line = &self->job->line;
    const shard_set *leader = self->leader;
    size_t own = (size_t)(leader->last - leader->first);
    size_t inputs = (size_t)self->split->whole.function->input_count;
    self->shards = (wick_tensor **)command_allocate(line, inputs, sizeof(void *));
    self->waiting = (wick_state ***)command_allocate(line, own, sizeof(void *));
    self->pieces = (wick_list **)command_allocate(line, own, sizeof(void *));
    self->of_ranks =
        (wick_list **)command_allocate(line, (size_t)self->job->team.size, sizeof(void *));
    if (!self->shards || !self->waiting || !self->pieces || !self->of_ranks) return false;
    self->total = wk_split_new_states(self->split);
    if (!self->total) return fail_as_library(self);
    for (int64_t i = leader->first; i < leader->last; i++) {
        if (leader->items[i].end > leader->items[i].begin && !absorb_shard(self, i)) return false;
    }
    return true;
}

/* Through a failure, the next functions still send and receive all that the other ranks wait for.
 * What a failed rank sends is empty, and is passed over. */

static bool send_state(fold *self, int to, const wick_state *state, bool well) {
    size_t size = well ? wick_state_serialize(state, NULL, 0) : 0;
    text bytes = {command_allocate(&self->job->line, size, 1), size};
    bytes.failed = !bytes.data || !well;
    if (!bytes.failed) wick_state_serialize(state, bytes.data, size);
    team_send(&self->job->team, to, &bytes);
    return !bytes.failed;
}

static bool receive_state(fold *self, int from, wick_state *state) {
    text bytes = {0};
    team_receive(from, &bytes);
    bool ok = job_check_text(self->job, &bytes) &&
              (bytes.size == 0 || !state ||
               wick_state_merge_serialized(state, bytes.data, bytes.size) == WICK_OK ||
               fail_as_library(self));
    text_free(&bytes);
    return ok;
}

/* The last rank sends only when all have passed, since the root is not listening before. */
static bool pass_states_on(fold *self) {
    const team *ranks = &self->job->team;
    int next = (ranks->rank + 1) % ranks->size;
    bool ok = true;
    for (int64_t s = 0; s < self->split->state_count; s++) {
        if (ranks->rank != ROOT) ok &= receive_state(self, ranks->rank - 1, self->total[s]);
        for (int64_t i = 0; ok && ranks->rank != ROOT && i < self->done; i++)
            ok = command_check(&self->job->line,
                               wick_state_merge(self->total[s], self->waiting[i][s]));
        if (next != ROOT) ok = send_state(self, next, self->total[s], ok);
    }
    for (int64_t s = 0; next == ROOT && s < self->split->state_count; s++)
        ok = send_state(self, ROOT, self->total[s], ok);
    return ok;
}

/* At the root, whose own total has gone round. */
static bool take_states_back(fold *self) {
    wk_split_free_states(self->total);
    self->total = wk_split_new_states(self->split);
    bool ok = self->total || fail_as_library(self);
    for (int64_t s = 0; s < self->split->state_count; s++)
        ok &= receive_state(self, self->job->team.size - 1, self->total ? self->total[s] : NULL);
    return ok;
}

static bool send_pieces(fold *self, const wick_list *joined) {
    bool ok = true;
    for (int64_t i = 0; i < self->split->piece_count; i++) {
        text bytes = {0};
        if (ok && joined) {
            ok = command_check(&self->job->line,
                               wick_save_stream(joined->items[i], "piece.safetensors", text_write,
                                                &bytes, NULL)) &&
                 job_check_text(self->job, &bytes);
        }
        bytes.failed |= !ok;
        team_send(&self->job->team, ROOT, &bytes);
        text_free(&bytes);
    }
    return ok;
}

static bool receive_pieces(fold *self, int from) {
    wick_list *pieces = wk_list_new(self->split->piece_count);
    bool ok = pieces || fail_as_library(self);
    for (int64_t i = 0; i < self->split->piece_count; i++) {
        text bytes = {0};
        team_receive(from, &bytes);
        ok = ok && job_check_text(self->job, &bytes);
        if (ok && bytes.size > 0) {
            pieces->items[pieces->count] = wick_load_bytes(bytes.data, bytes.size, NULL, NULL);
            ok = pieces->items[pieces->count++] || fail_as_library(self);
        }
        text_free(&bytes);
    }
    if (ok && pieces->count > 0)
        self->of_ranks[self->ranks_heard++] = pieces;
    else
        wick_list_free(pieces);
    return ok;
}

/* Results that keep the joined dim go straight to the root. */
static bool gather_pieces(fold *self) {
    wick_list *own = self->done ? wk_split_join(self->split, self->pieces, self->done) : NULL;
    bool ok = own || !self->done || fail_as_library(self);
    if (!job_is_root(self->job)) {
        ok &= send_pieces(self, own);
        wick_list_free(own);
        return ok;
    }
    if (own) self->of_ranks[self->ranks_heard++] = own;
    for (int rank = 1; rank < self->job->team.size; rank++) ok &= receive_pieces(self, rank);
    return ok;
}

static bool exchange(fold *self) {
    bool alone = self->job->team.size == 1;
    bool merged = alone || pass_states_on(self);
    if (!alone && job_is_root(self->job)) merged &= take_states_back(self);
    return gather_pieces(self) && merged;
}

static bool give_outputs(fold *self) {
    wick_list *joined = wk_split_join(self->split, self->of_ranks, self->ranks_heard);
    wick_list *outputs = joined ? wk_split_finish(self->split, self->total, joined) : NULL;
    wick_list_free(joined);
    return command_give_list(&self->job->line, outputs);
}

bool fold_run(job *self, const wk_split *split, const shard_set *sets, const shard_set *leader) {
    fold work = {self, split, sets, leader};
    bool done = job_agree(self, absorb_own(&work)) && job_agree(self, exchange(&work)) &&
                (!job_is_root(self) || give_outputs(&work));
    for (int64_t i = 0; i < work.done; i++) {
        wk_split_free_states(work.waiting[i]);
        wick_list_free(work.pieces[i]);
    }
    for (int64_t i = 0; i < work.ranks_heard; i++) wick_list_free(work.of_ranks[i]);
    wk_split_free_states(work.total);
    return done;
}
