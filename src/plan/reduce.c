/* Running a planned reduction. */
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plan/copy.h"
#include "plan/reader.h"
#include "plan/reduce_part.h"
#include "plan/reduce_pass.h"
#include "plan/reduce_plan.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_READ_AHEAD = 4096, /* bytes */
    STACK_SCRATCH = 8192,    /* bytes; a small reduction allocates nothing */
    TILES_PER_CHECKPOINT = 256,
    FEW_ROWS = 16,
};

/* One of the reductions that a sweep serves. */
typedef struct sink {
    const wk_reduction *reduction;
    wk_reduce_plan plan;
    wk_reduce_args args;
    wk_reader reader[WK_REDUCE_MAX_INPUTS];
    wk_copier unpack[WK_REDUCE_MAX_INPUTS];
    wk_copier deliver[WK_REDUCE_MAX_RESULTS];
    int64_t slot_pitch, states_bytes, buffer_bytes, worker_bytes;
    char *scratch;  /* for each worker: two sets of states, and a buffer for each input */
    char *partials; /* a set of states for each task, when tasks share results */
    _Atomic wk_flaw flaw;
} sink;

typedef struct sweep {
    sink *sinks;
    int count;
    const wk_reduce_plan *plan; /* for what all the sinks' plans have in common */
    int64_t capacity;           /* elements that a kernel gets at once; 0 for any number */
    atomic_bool cancelled;
} sweep;

/* A sink's side of a tile. Its inputs are planes whose rows are results and whose columns are
 * elements. */
typedef struct side {
    int64_t kept_offset[WK_ITER_MAX_OPERANDS];
    wk_plane input[WK_REDUCE_MAX_INPUTS];
    int64_t first_index, index_step;
    wk_states total, part;
    char *buffers;
} side;

/* Narrow rows are read `fold` at a time as one, and `length` is a multiple of that. */
typedef struct tile {
    int64_t width, length, fold;
    int worker;
    bool is_first;
    side sides[WK_MOST_WAITING];
} tile;

static wk_states states_at(const sink *d, char *memory, int64_t set) {
    return (wk_states){memory + set * d->states_bytes, d->slot_pitch};
}

/* Finds where each of a few rows lies, if they are in several shards. */
static bool locate_rows(const sink *d, int worker, wk_plane stored, int64_t columns, int64_t count,
                        char *rows[FEW_ROWS]) {
    bool found = count <= FEW_ROWS && !d->plan.along && !d->plan.packed[0] &&
                 d->reduction->input_count == 1 && wk_takes_scattered_rows(d->plan.kernel);
    for (int64_t i = 0; found && i < count; i++) {
        wk_plane row = wk_plane_at(stored, 0, i);
        found = wk_reader_locate(d->reader, worker, &row, columns, 1);
        rows[i] = row.data;
    }
    return found;
}

/* From what a kernel reads in memory to what it should fetch. If a tile has all the rows, those are
 * the next tile's columns. */
static int64_t reach_ahead(const wk_reduce_plan *plan, wk_plane stored, int64_t columns) {
    if (plan->along) return WK_RUN_AHEAD;
    bool goes_sideways = plan->reduced.it.numel <= FEW_ROWS && plan->kept.pieces_per_line > 1;
    return wk_max(goes_sideways ? columns * stored.step : WK_ROW_GROUP * stored.pitch,
                  LEAST_READ_AHEAD);
}

/* Gives the kernel some rows of an input: where they lie, or else in the input's buffer. */
static void present(const sink *d, int k, int worker, wk_plane stored, int64_t columns,
                    int64_t rows, bool more_rows, char *buffer, char *scattered[FEW_ROWS],
                    wk_reduce_job *job) {
    const wk_reader *reader = &d->reader[k];
    bool real = !reader->program || wk_reader_locate(reader, worker, &stored, columns, rows);
    job->input[k] = stored;
    job->ahead[k] = reach_ahead(&d->plan, stored, columns);
    if (real && !d->plan.packed[k]) return;
    if (!real && locate_rows(d, worker, stored, columns, rows, scattered)) {
        job->rows = scattered;
        return;
    }
    int64_t size = wk_itemsize(d->plan.kernel->element);
    job->input[k] = (wk_plane){buffer, size, columns * size};
    if (real)
        wk_copy_plane(&d->unpack[k], job->input[k], stored, columns, rows);
    else
        wk_reader_copy(reader, worker, &d->unpack[k], job->input[k], stored, columns, rows);
    /* While the kernel walks the buffer, it fetches the memory that is to be packed next. */
    int64_t next = more_rows ? rows * stored.pitch : columns * stored.step;
    uintptr_t upcoming = (uintptr_t)stored.data + next;
    if (!real) upcoming = wk_reader_behind(reader, upcoming, (uintptr_t)buffer);
    job->ahead[k] = (int64_t)(upcoming - (uintptr_t)buffer);
}

/* A kernel that works across rows rounds by groups of them. Whole groups keep the bits the same
 * whether or not an input passes through a buffer. */
static int64_t rows_per_batch(const sweep *s, int64_t columns, int64_t rows) {
    if (s->capacity == 0 || rows * columns <= s->capacity) return rows;
    if (s->plan->along) return wk_max(s->capacity / columns, 1);
    return wk_max(s->capacity / columns / WK_ROW_GROUP, 1) * WK_ROW_GROUP;
}

/* The first kernel would wait for memory, and memory for the others. So each fetches a share of the
 * next run while it works on this one. */
static void share_prefetching(const sweep *s, int64_t index, wk_reduce_job *job) {
    int shift = 31 - __builtin_clz((unsigned)s->count);
    int64_t bytes = job->length * job->input[0].step;
    job->ahead_shift = shift;
    job->ahead[0] = index >> shift ? 0 : bytes + (index * bytes >> shift);
}

/* Gives a sink's kernel `count` of a tile's rows in memory, from `row`. */
WK_INLINE void absorb_rows(const sweep *s, const sink *d, const tile *t, const side *own,
                           int64_t columns, int64_t row, int64_t count, bool more_rows) {
    const wk_reduce_plan *plan = &d->plan;
    wk_reduce_job job; /* field by field, as clearing it would take longer than a small tile */
    job.width = plan->along ? count : columns * plan->inner;
    job.length = plan->along ? columns : count;
    job.index_step = own->index_step * t->fold;
    job.first_index = own->first_index + (plan->along ? 0 : row * job.index_step);
    job.ahead_shift = 0;
    job.resume = row > 0;
    job.states = t->is_first ? own->total : own->part;
    job.args = &d->args;
    job.input[1].data = NULL;
    job.ahead[1] = 0;
    job.rows = NULL;
    char *scattered[FEW_ROWS];
    for (int k = 0; k < d->reduction->input_count; k++) {
        wk_plane stored = own->input[k];
        stored.step *= t->fold;
        stored = wk_plane_at(plan->along ? stored : wk_plane_transposed(stored), 0, row);
        if (plan->inner > 1) stored.pitch /= plan->inner;
        present(d, k, t->worker, stored, columns, count * plan->inner, more_rows,
                own->buffers + k * d->buffer_bytes, scattered, &job);
        job.input[k].pitch *= plan->inner;
    }
    if (wk_subtracts_first(d->reduction))
        wk_subtract_exactly(own->buffers, own->buffers + d->buffer_bytes, job.width * job.length);
    if (plan->along) {
        if (s->count > 1 && !d->buffer_bytes) share_prefetching(s, d - s->sinks, &job);
        job.states.data += row * plan->kernel->lane_bytes;
        plan->kernel->along(&job);
    } else {
        plan->kernel->across(&job);
    }
}

/* Reduces a tile into fresh states, a few rows at a time, and merges those into the totals. */
static void reduce_tile(const sweep *s, const tile *t) {
    int64_t columns = s->plan->along ? t->length : t->width * t->fold;
    int64_t rows = s->plan->along ? t->width : t->fold == 1 ? t->length : t->length / t->fold;
    int64_t batch = rows_per_batch(s, columns * s->plan->inner, rows);
    for (int64_t row = 0; row < rows; row += batch) {
        int64_t count = wk_min(batch, rows - row);
        for (int i = 0; i < s->count; i++)
            absorb_rows(s, &s->sinks[i], t, &t->sides[i], columns, row, count, count < rows);
    }
    for (int i = 0; i < s->count; i++) {
        const sink *d = &s->sinks[i];
        const side *own = &t->sides[i];
        wk_states states = t->is_first ? own->total : own->part;
        for (int64_t half = t->fold / 2; half > 0; half /= 2) {
            wk_states upper = {states.data + half * t->width * d->plan.kernel->lane_bytes,
                               states.pitch};
            d->plan.kernel->merge(states, upper, half * t->width, half * own->index_step, &d->args);
        }
        if (!t->is_first)
            d->plan.kernel->merge(own->total, states, t->width * d->plan.inner, 0, &d->args);
    }
}

/* Points a tile at a piece of the results. Its totals are the worker's own, or with a task that's.
 */
static void locate_results(const sweep *s, tile *t, int64_t piece, int64_t task, int worker) {
    WK_ASSUME(s->count > 0);
    t->worker = worker;
    for (int i = 0; i < s->count; i++) {
        const sink *d = &s->sinks[i];
        side *own = &t->sides[i];
        char *scratch = d->scratch + worker * d->worker_bytes;
        t->width = wk_locate_piece(&d->plan.kept, piece, own->kept_offset);
        own->total = task < 0 ? states_at(d, scratch, 0) : states_at(d, d->partials, task);
        own->part = states_at(d, scratch, 1);
        own->buffers = scratch + 2 * d->states_bytes;
    }
}

/* Points a sink's side at a piece of the elements, less its first `skipped`. Gives its length. */
static int64_t locate_elements(const sink *d, side *own, int64_t piece, int64_t skipped) {
    const wk_reduction *r = d->reduction;
    const wk_operand *reduced = d->plan.reduced.it.operand;
    int64_t offset[WK_ITER_MAX_OPERANDS];
    int64_t length = wk_locate_piece(&d->plan.reduced, piece, offset);
    for (int k = 0; k < r->input_count; k++) {
        int64_t step = reduced[k].stride[0];
        own->input[k] =
            (wk_plane){d->reader[k].data + own->kept_offset[k] + offset[k] + skipped * step, step,
                       d->plan.kept.it.operand[k].stride[0]};
    }
    own->index_step = r->indexed ? reduced[r->input_count].stride[0] : 0;
    own->first_index =
        r->indexed ? r->first_index + offset[r->input_count] + skipped * own->index_step : 0;
    return length - skipped;
}

/* A task of a huge reduction is long, so it looks for cancellation itself. */
static bool keep_going(sweep *s, int worker, int64_t piece) {
    if (piece % TILES_PER_CHECKPOINT != TILES_PER_CHECKPOINT - 1) return true;
    if (worker == 0 && !s->cancelled && !wk_checkpoint(piece, s->plan->reduced.pieces))
        s->cancelled = true;
    return !s->cancelled;
}

/* Reduces one split of a tile's results into its totals. */
static void reduce_split(sweep *s, tile *t, int64_t split) {
    const wk_reduce_plan *plan = s->plan;
    int64_t begin = 0;
    int64_t end = plan->reduced.pieces;
    if (plan->splits > 1) {
        begin = end / plan->splits * split + wk_min(split, end % plan->splits);
        end = begin + end / plan->splits + (split < end % plan->splits);
    }
    t->is_first = true;
    for (int64_t piece = begin; piece < end && keep_going(s, t->worker, piece); piece++) {
        /* Twice round if some rows are left over from folding. */
        for (int64_t done = 0, left = 1; left > 0; done += t->length, left -= t->length) {
            for (int i = 0; i < s->count; i++)
                left = locate_elements(&s->sinks[i], &t->sides[i], piece, done);
            t->fold = left >= plan->fold ? plan->fold : 1;
            t->length = left & -t->fold;
            reduce_tile(s, t);
            t->is_first = false;
        }
    }
}

static void start_empty(const wk_reduce_kernel *kernel, const wk_reduce_args *args,
                        wk_states states, int64_t width) {
    alignas(WK_CACHE_LINE) static char zeros[WK_SLOT_BYTES];
    wk_reduce_job job = {{{zeros}, {zeros}}, .width = width, .states = states, .args = args};
    kernel->across(&job);
}

/* The stand-in result has one byte an element, so its offsets count states. */
static void hand_over(const sink *d, int64_t first, int64_t width, wk_states states) {
    wk_states unfinished = d->reduction->unfinished;
    int64_t bytes = d->plan.kernel->lane_bytes;
    int64_t step = d->plan.kept.it.operand[d->reduction->input_count].stride[0];
    int64_t run = step == 1 ? width : 1;
    for (int slot = 0; slot < d->plan.kernel->slots; slot++) {
        const char *from = states.data + slot * states.pitch;
        for (int64_t i = 0; i < d->plan.inner; i++, from += width * bytes) {
            char *to = unfinished.data + slot * unfinished.pitch +
                       (first + i * d->plan.inner_step[0]) * bytes;
            for (int64_t j = 0; j < width; j += run)
                memcpy(to + j * step * bytes, from + j * bytes, run * bytes);
        }
    }
}

static void deliver(sink *d, const int64_t *kept_offset, int64_t width, wk_states states) {
    const wk_reduction *r = d->reduction;
    const wk_reduce_plan *plan = &d->plan;
    if (r->unfinished.data) {
        hand_over(d, kept_offset[r->input_count], width, states);
        return;
    }
    plan->kernel->finish(states, width * plan->inner, &d->args);
    wk_flaw flaw = wk_flaw_of(r, plan->kernel, states, width * plan->inner);
    if (flaw) d->flaw = flaw;
    for (int i = 0; i < r->result_count; i++) {
        int k = r->input_count + i;
        int64_t bytes = plan->kernel->lane_bytes;
        wk_plane result = {wk_data(r->results[i]) + kept_offset[k],
                           plan->kept.it.operand[k].stride[0], plan->inner_step[i]};
        wk_plane slot = {states.data + (r->first_slot + i) * states.pitch, bytes, width * bytes};
        wk_copy_plane(&d->deliver[i], result, slot, width, plan->inner);
    }
}

static void run_whole_pieces(void *context, int64_t task, int worker) {
    sweep *s = context;
    int64_t end = wk_min((task + 1) * s->plan->batch, s->plan->kept.pieces);
    bool is_empty = s->plan->reduced.it.numel == 0;
    for (int64_t piece = task * s->plan->batch; piece < end; piece++) {
        tile t;
        locate_results(s, &t, piece, -1, worker);
        if (!is_empty) reduce_split(s, &t, 0);
        for (int i = 0; i < s->count && !s->cancelled; i++) {
            sink *d = &s->sinks[i];
            if (is_empty) start_empty(d->plan.kernel, &d->args, t.sides[i].total, t.width);
            deliver(d, t.sides[i].kept_offset, t.width, t.sides[i].total);
        }
        if (s->cancelled) return;
    }
}

/* Neighbouring tasks take neighbouring results, which tend to be neighbours in memory. */
static void run_split(void *context, int64_t task, int worker) {
    sweep *s = context;
    tile t;
    locate_results(s, &t, task % s->plan->kept.pieces, task, worker);
    reduce_split(s, &t, task / s->plan->kept.pieces);
}

static void merge_splits(void *context, int64_t piece, int worker) {
    (void)worker;
    const sweep *s = context;
    for (sink *d = s->sinks; d < s->sinks + s->count; d++) {
        int64_t offset[WK_ITER_MAX_OPERANDS];
        int64_t width = wk_locate_piece(&d->plan.kept, piece, offset);
        wk_states total = states_at(d, d->partials, piece);
        for (int64_t split = 1; split < d->plan.splits; split++) {
            d->plan.kernel->merge(total,
                                  states_at(d, d->partials, split * d->plan.kept.pieces + piece),
                                  width * d->plan.inner, 0, &d->args);
        }
        deliver(d, offset, width, total);
    }
}

static void prepare(sink *d, const wk_reduction *r, int64_t lane_bytes) {
    const wk_reduce_plan *plan = &d->plan;
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    wk_plan_reduction(&d->plan, r, kernel, lane_bytes);
    d->reduction = r;
    d->args = r->args;
    d->args.count = (double)plan->reduced.it.numel;
    d->reader[0] = d->reader[1] = (wk_reader){0};
    atomic_init(&d->flaw, WK_FLAWLESS);
    d->buffer_bytes = 0;
    for (int k = 0; k < r->input_count; k++) {
        if (!plan->packed[k] && !wk_is_pending(r->inputs[k]->storage)) continue;
        d->unpack[k] = wk_unpacker_for(r, kernel, k);
        int64_t group = plan->along ? 0 : WK_ROW_GROUP * wk_tile_lanes(plan);
        int64_t elements = wk_min(wk_max(wk_longest_run(kernel), group),
                                  plan->kept.piece_size * plan->inner * plan->reduced.piece_size);
        d->buffer_bytes = wk_round_up(elements * wk_itemsize(kernel->element), WK_CACHE_LINE);
    }
    for (int i = 0; i < r->result_count; i++) {
        d->deliver[i] = wk_copier_for(kernel->lane, r->result_dtypes[i], wk_dtype(r->results[i]));
    }
    d->slot_pitch = wk_states_pitch(kernel, wk_tile_lanes(plan));
    d->states_bytes = kernel->slots * d->slot_pitch;
    d->worker_bytes = 2 * d->states_bytes + r->input_count * d->buffer_bytes;
}

static bool run_sweep(sweep *s) {
    const wk_reduce_plan *plan = s->plan;
    sink *end = s->sinks + s->count;
    bool split = plan->splits > 1;
    int64_t tasks =
        split ? plan->splits * plan->kept.pieces : wk_ceil_div(plan->kept.pieces, plan->batch);
    int workers = wk_workers_for(tasks);
    size_t bytes = 0;
    for (sink *d = s->sinks; d < end; d++) {
        bytes += workers * d->worker_bytes + (split ? tasks * d->states_bytes : 0);
        int64_t run = wk_longest_run(d->plan.kernel);
        if (d->buffer_bytes || s->count > 1)
            s->capacity = s->capacity ? wk_min(s->capacity, run) : run;
    }
    alignas(WK_CACHE_LINE) char on_stack[STACK_SCRATCH];
    char *memory = bytes <= sizeof on_stack ? on_stack : wk_block_alloc(bytes), *next = memory;
    if (!memory) return false;

    bool done = true;
    for (sink *d = s->sinks; d < end; d++) {
        const wk_reduction *r = d->reduction;
        d->scratch = next;
        d->partials = next + workers * d->worker_bytes;
        next = d->partials + (split ? tasks * d->states_bytes : 0);
        for (int k = 0; done && k < r->input_count; k++)
            done =
                wk_reader_open(&d->reader[k], r->inputs[k], sym_value(wk_numel(r->shape)), workers);
    }
    done = done && wk_parallel_on(workers, tasks, split ? run_split : run_whole_pieces, s) &&
           !s->cancelled && (!split || wk_parallel(plan->kept.pieces, merge_splits, s));
    for (sink *d = s->sinks; d < end; d++) {
        for (int k = 0; k < d->reduction->input_count; k++) done &= wk_reader_close(&d->reader[k]);
        done = done && wk_check_flaw(d->reduction, d->flaw);
    }
    if (memory != on_stack) wk_block_free(memory, bytes);
    return done;
}

/* True if the reduction needs no sweep, and has had what it needs. */
static bool is_done_at_once(const wk_reduction *r, bool *succeeded) {
    *succeeded = true;
    return wk_count(r->results[0]) == 0 ||
           (!r->unfinished.data && wk_reduce_at_once(r, wk_reduce_kernel_for(r), succeeded));
}

bool wk_reduce(const wk_reduction *r) {
    if (wk_device_of_reduction(r)) return wk_device_of_reduction(r)->reduce(&r, 1);
    bool done;
    if (is_done_at_once(r, &done)) return done;
    sink d;
    prepare(&d, r, wk_reduce_kernel_for(r)->lane_bytes);
    return run_sweep(&(sweep){&d, 1, &d.plan});
}

bool wk_reduce_together(const wk_reduction **group, int count) {
    if (count == 1) return wk_reduce(*group);
    if (wk_device_of_reduction(*group)) return wk_device_of_reduction(*group)->reduce(group, count);
    sink *sinks = wk_calloc((size_t)count, sizeof *sinks);
    bool ok = sinks;
    while (ok && count > 0) {
        sweep s = {sinks, 0, &sinks->plan};
        int left = 0;
        for (int i = 0; ok && i < count; i++) {
            if (is_done_at_once(group[i], &ok)) continue;
            prepare(&sinks[s.count], group[i],
                    wk_max(wk_reduce_kernel_for(group[i])->lane_bytes, WK_MAX_ITEMSIZE));
            if (wk_have_same_tiles(s.plan, &sinks[s.count].plan))
                s.count++;
            else
                group[left++] = group[i];
        }
        ok = ok && (s.count == 0 || run_sweep(&s));
        count = left;
    }
    free(sinks);
    return ok;
}

static bool reduce_run_to_states(const wk_reduction **run, int count, void *context) {
    (void)count;
    wk_reduction r = **run;
    r.unfinished = *(const wk_states *)context;
    r.unfinished.data +=
        sym_value(r.results[0]->layout.offset) * wk_reduce_kernel_for(&r)->lane_bytes;
    return wk_reduce(&r);
}

bool wk_reduce_to_states(const wk_reduction *reduction, const wk_layout *result, wk_states states) {
    wk_reduction_part part = {*reduction};
    const wk_reduction *r = &part.reduction;
    wk_aim_at_states(&part, result, states);
    return wk_settle_inputs(r) &&
           wk_each_run_of_results(&r, 1, wk_most_results(r), reduce_run_to_states, &states);
}

bool wk_finish_states(const wk_reduction *r, wk_states states, int64_t length) {
    const wk_reduce_kernel *kernel = wk_reduce_kernel_for(r);
    wk_reduce_args args = r->args;
    args.count = (double)length;
    int64_t width = wk_count(r->results[0]);
    const int64_t piece = WK_SLOT_BYTES / WK_MAX_ITEMSIZE;
    for (int64_t j = 0; length == 0 && j < width; j += piece) {
        start_empty(kernel, &args, (wk_states){states.data + j * kernel->lane_bytes, states.pitch},
                    wk_min(piece, width - j));
    }
    kernel->finish(states, width, &args);
    for (int i = 0; i < r->result_count; i++) {
        wk_copier copier = wk_copier_for(kernel->lane, kernel->lane, r->result_dtypes[i]);
        wk_plane slot = {states.data + (r->first_slot + i) * states.pitch, kernel->lane_bytes};
        wick_tensor *result = r->results[i];
        wick_tensor *near =
            wk_device_of(result)
                ? wk_tensor_empty(wk_dtype(result), wick_shape(result), wk_ndim(result))
                : result;
        if (near) wk_copy_plane(&copier, (wk_plane){wk_data(near), copier.to_size}, slot, width, 1);
        if (near == result) continue;
        bool is_sent = near && wk_copy(result, near);
        wick_release(near);
        if (!is_sent) return false;
    }
    return wk_check_flaw(r, wk_flaw_of(r, kernel, states, width));
}
