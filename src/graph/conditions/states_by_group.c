/* A reducer's groups. A strip of columns has a state for each group and column. Its rows are cut in
 * splits, which are absorbed afresh and merged in order, so that sums stay short. Where strips are
 * few, several tasks share one, each with a run of its splits. All that follows from shapes alone.
 */
#include "base/memory.h"
#include "base/parallel.h"
#include "graph/conditions/buckets.h"
#include "graph/conditions/conditions.h"
#include "graph/conditions/keys.h"
#include "plan/columns.h"
#include "plan/pass.h"
#include "plan/reduce_part.h"

#include <string.h>

enum {
    FEWEST_COLUMNS = 4,      /* that are worth a vector */
    SHORT_COLUMN = 256,      /* which is not worth a call of its own */
    STRIP_BYTES = 256 << 10, /* of states, which stay in L2 */
    WIDEST_STRIP = 1024,
    BUFFER_ELEMENTS = 8192,
    BUFFER_BYTES = BUFFER_ELEMENTS * WK_MAX_ITEMSIZE,
    ROWS_PER_GROUP = 16, /* in a split, so that merging it costs little */
    ENOUGH_TASKS = 16,
    PASS_BYTES = 4 << 20, /* of states, unless one strip has more */
    WIDE_ROW = 1 << 14,
    PIECE_ELEMENTS = 1 << 24, /* after which cancelling is looked for */
};

typedef struct job {
    wk_pass pass;
    wk_columns columns;
    const wk_groups *groups;
    const wk_reduce_kernel *plain;
    wk_key_reader keys;
    bool scatters;                   /* an element at a time, and not a row */
    int64_t width, pitch, set_bytes; /* of a strip, and of its states */
    int64_t scatter_bytes;           /* of those states as a scatter keeps them */
    wk_range strips;                 /* in hand */

    /* For the rows in hand. */
    int64_t length, first_index, splits, ways;
    bool has_buckets; /* in place of a scatter */
    char *totals;     /* a set for each strip, or NULL to give the results at once */
    char *partials;   /* a set for each task, if strips are shared */
    char *scratch;
    int64_t worker_bytes;
} job;

static wk_states set_at(const job *j, char *sets, int64_t i) {
    return (wk_states){sets + i * j->set_bytes, j->pitch};
}

static int64_t states_in(const job *j, const wk_strip *strip) {
    return j->groups->count * strip->width;
}

static void clear(const job *j, wk_states states, int64_t count) {
    wk_clear_states(j->columns.kernel, states, count, &j->columns.reduction->args);
}

static void merge(const job *j, wk_states into, wk_states from, int64_t count) {
    j->columns.kernel->merge(into, from, count, 0, &j->columns.reduction->args);
}

/* Between rows of slots and the states of a scatter, whose slots lie side by side. */
static void turn(const job *j, wk_states rows, char *sides, bool to_sides) {
    int64_t bytes = j->columns.kernel->lane_bytes, slots = j->columns.kernel->slots;
    wk_plane a = {rows.data, bytes, rows.pitch},
             b = {sides, wk_scatter_slots((int)slots) * bytes, bytes};
    wk_move()->run[bytes](to_sides ? b : a, to_sides ? a : b, j->groups->count, slots);
}

/* `spare` has room for a buffer, and then the buckets. */
static void absorb_by_buckets(const job *j, int worker, const wk_strip *strip, wk_range split,
                              wk_states states, char *spare) {
    wk_buckets buckets = {
        j->columns.kernel,   j->plain, &j->columns.reduction->args, states, j->groups->count,
        spare + BUFFER_BYTES};
    wk_buckets_start(&buckets);
    for (int64_t first = split.begin; first < split.end; first += WK_KEYS_AT_ONCE) {
        int64_t count = wk_min(WK_KEYS_AT_ONCE, split.end - first);
        int32_t groups[WK_KEYS_AT_ONCE];
        wk_plane input;
        wk_read_groups(&j->keys, worker, first, count, groups);
        wk_read_strip(&j->columns, worker, strip, (wk_range){first, first + count}, false, spare,
                      BUFFER_BYTES, &input);
        wk_buckets_add(&buckets, input.data, groups, count,
                       wk_keys_to_prefetch(&j->keys, first + count));
    }
    wk_buckets_empty(&buckets);
}

/* `spare` has room for the buffers, after two sets if it scatters. */
static void absorb_split(const job *j, int worker, const wk_strip *strip, wk_range split,
                         wk_states states, char *spare) {
    const wk_reduction *r = j->columns.reduction;
    const wk_reduce_kernel *kernel = j->columns.kernel;
    char *earlier = spare + j->scatter_bytes, *buffers = earlier + j->scatter_bytes;
    bool has_earlier = kernel->element != WICK_FLOAT32 && kernel->lane == WICK_FLOAT64;
    int32_t groups[WK_KEYS_AT_ONCE + WK_GROUPS_AHEAD] = {0};
    clear(j, states, states_in(j, strip));
    if (j->scatters) turn(j, states, spare, true);
    if (j->scatters && has_earlier) memcpy(earlier, spare, (size_t)j->scatter_bytes);
    int64_t batch = wk_min(WK_KEYS_AT_ONCE, BUFFER_ELEMENTS / strip->width);
    for (int64_t first = split.begin; first < split.end; first += batch) {
        int64_t count = wk_min(batch, split.end - first), index = j->first_index + first;
        wk_plane input[WK_REDUCE_MAX_INPUTS] = {0};
        wk_read_groups(&j->keys, worker, first, count, groups);
        wk_read_strip(&j->columns, worker, strip, (wk_range){first, first + count}, false, buffers,
                      BUFFER_BYTES, input);
        if (j->scatters)
            kernel->scatter(&(wk_scatter_job){{input[0].data, input[1].data},
                                              groups,
                                              count,
                                              index,
                                              spare,
                                              earlier,
                                              wk_keys_to_prefetch(&j->keys, first + count),
                                              &r->args});
        for (int64_t row = 0, end; !j->scatters && row < count; row = end) {
            for (end = row + 1; end < count && groups[end] == groups[row];) end++;
            if (groups[row] < 0) continue;
            wk_reduce_job rows = {
                .width = strip->width, end - row, index + row, 1, .resume = true, states, &r->args};
            rows.states.data += groups[row] * strip->width * kernel->lane_bytes;
            for (int k = 0; k < r->input_count; k++) {
                rows.input[k] = wk_plane_at(input[k], 0, row);
                rows.ahead[k] = wk_min(end - row, WK_ROW_GROUP) * input[k].pitch;
            }
            kernel->across(&rows);
        }
    }
    if (j->scatters) turn(j, states, spare, false);
    if (!j->scatters || !has_earlier) return;
    /* A merge reads its last vector whole. */
    clear(j, (wk_states){spare + j->groups->count * kernel->lane_bytes, j->pitch}, 1);
    turn(j, set_at(j, spare, 0), earlier, false);
    merge(j, states, set_at(j, spare, 0), states_in(j, strip));
}

static void deliver(job *j, const wk_strip *strip, wk_states states) {
    j->columns.kernel->finish(states, states_in(j, strip), &j->columns.reduction->args);
    wk_deliver_strip(&j->columns, strip, (wk_range){0, j->groups->count}, states);
}

static void absorb_task(void *context, int64_t task, int worker) {
    job *j = context;
    int64_t number = task / j->ways, way = task % j->ways;
    wk_strip strip = wk_strip_at(&j->columns, j->width, j->strips.begin + number);
    char *scratch = j->scratch + worker * j->worker_bytes;
    wk_states part = set_at(j, scratch, 1);
    wk_states total = j->ways > 1 ? set_at(j, j->partials, task)
                      : j->totals ? set_at(j, j->totals, number)
                                  : set_at(j, scratch, 0);
    int64_t begin = j->splits * way / j->ways, rows = wk_ceil_div(j->length, j->splits);
    for (int64_t split = begin; split < j->splits * (way + 1) / j->ways; split++) {
        (j->has_buckets ? absorb_by_buckets : absorb_split)(
            j, worker, &strip, (wk_range){split * rows, wk_min((split + 1) * rows, j->length)},
            split == begin ? total : part, set_at(j, scratch, 2).data);
        if (split > begin) merge(j, total, part, states_in(j, &strip));
    }
    if (j->ways == 1 && !j->totals) deliver(j, &strip, total);
}

static void join_ways(void *context, int64_t number, int worker) {
    (void)worker;
    job *j = context;
    wk_strip strip = wk_strip_at(&j->columns, j->width, j->strips.begin + number);
    wk_states total = set_at(j, j->partials, number * j->ways);
    for (int64_t way = 1; way < j->ways; way++)
        merge(j, total, set_at(j, j->partials, number * j->ways + way), states_in(j, &strip));
    if (j->totals)
        memcpy(set_at(j, j->totals, number).data, total.data, (size_t)j->set_bytes);
    else
        deliver(j, &strip, total);
}

/* The inputs are followed by their keys. */
static bool absorb_rows(job *j, const wick_tensor *const *inputs, int64_t first, char *totals) {
    const wk_reduction *r = j->columns.reduction;
    const wick_tensor *keys = inputs[r->input_count];
    int64_t strips = j->strips.end - j->strips.begin;
    int64_t least = j->scatters                              ? WK_GRAIN
                    : wk_needs_short_sums(j->columns.kernel) ? WK_LONGEST_SUM
                                                             : 8 * WK_LONGEST_SUM;
    j->length = wk_count(keys);
    j->first_index = first;
    j->totals = totals;
    int64_t split_rows = ROWS_PER_GROUP * j->groups->count;
    j->has_buckets = j->scatters && r->input_count == 1 && !r->indexed &&
                     j->groups->count <= WK_MOST_BUCKETS &&
                     j->length >= j->groups->count * WK_BUCKET_ELEMENTS;
    if (j->has_buckets) split_rows *= WK_BUCKET_ELEMENTS / 2;
    j->splits = wk_max(j->length / wk_max(least, split_rows), 1);
    j->ways =
        wk_min(INT64_C(1) << (63 - __builtin_clzll(j->splits)), wk_ceil_div(ENOUGH_TASKS, strips));
    j->splits -= j->splits % j->ways;
    int64_t tasks = strips * j->ways;
    int workers = wk_workers_for(wk_min(tasks, wk_ceil_div(wk_count(inputs[0]), WK_GRAIN)));
    j->worker_bytes = 2 * (j->set_bytes + j->scatter_bytes) + r->input_count * BUFFER_BYTES +
                      (j->has_buckets ? wk_bucket_bytes(j->groups->count) : 0);
    size_t bytes = (size_t)(workers * j->worker_bytes + (j->ways > 1 ? tasks : 0) * j->set_bytes);
    j->keys.reader = (wk_reader){0};
    j->scratch = NULL;
    bool ok = wk_columns_open(&j->columns, inputs, workers) &&
              wk_key_reader_open(&j->keys, j->groups->index, keys, workers) &&
              (j->scratch = wk_block_alloc(bytes));
    if (ok) j->partials = j->scratch + workers * j->worker_bytes;
    ok = ok && wk_parallel_on(workers, tasks, absorb_task, j) &&
         (j->ways == 1 || wk_parallel(strips, join_ways, j));
    wk_block_free(j->scratch, bytes);
    return wk_columns_close(&j->columns, wk_reader_close(&j->keys.reader) && ok);
}

static void plan(job *j, const wk_reduction *r, const wk_groups *groups) {
    *j = (job){.groups = groups, .plain = wk_plain_kernel_for(r)};
    wk_columns_init(&j->columns, r);
    const wk_reduce_kernel *kernel = j->columns.kernel;
    const wick_iter *kept = &j->columns.kept;
    int64_t fitting = STRIP_BYTES / (groups->count * kernel->slots * kernel->lane_bytes);
    bool runs_down =
        j->columns.down[0] < kept->operand[0].stride[0] && wk_count(groups->keys) >= SHORT_COLUMN;
    j->scatters = kernel->scatter && (kept->size[0] < FEWEST_COLUMNS || runs_down);
    j->width =
        j->scatters ? 1 : wk_min(wk_min(wk_max(fitting & -16, 16), WIDEST_STRIP), kept->size[0]);
    j->pitch = wk_states_pitch(kernel, groups->count * j->width);
    j->set_bytes = kernel->slots * j->pitch;
    j->scatter_bytes = j->scatters ? wk_scatter_slots(kernel->slots) * j->pitch : 0;
    j->strips = (wk_range){0, wk_strip_count(&j->columns, j->width)};
}

/* ---- Pieces ---- */

static bool absorb_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    return absorb_rows((job *)pass, (const wick_tensor *const *)windows, rows.begin, state);
}

/* Pieces of a kept dim have results of their own. */
static bool reduce_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    const job *whole = (job *)pass;
    wk_reduction_part part;
    const wk_reduction *r =
        wk_narrow_reduction(&part, whole->columns.reduction, pass->pieces.dim, rows);
    for (int k = 0; k < r->input_count; k++) part.reduction.inputs[k] = windows[k];
    job j;
    plan(&j, r, whole->groups);
    return absorb_rows(&j, (const wick_tensor *const *)windows, 0, NULL);
}

/* `partials` are the later states; or NULL, to give the results. */
static void end_strip(void *context, int64_t number, int worker) {
    (void)worker;
    job *j = context;
    wk_strip strip = wk_strip_at(&j->columns, j->width, j->strips.begin + number);
    if (j->partials)
        merge(j, set_at(j, j->totals, number), set_at(j, j->partials, number),
              states_in(j, &strip));
    else
        deliver(j, &strip, set_at(j, j->totals, number));
}

static bool merge_pieces(wk_pass *pass, char *into, char *later) {
    job *j = (job *)pass;
    j->totals = into;
    j->partials = later;
    return wk_parallel(j->strips.end - j->strips.begin, end_strip, j);
}

/* A pass for each run of strips. */
static bool reduce_in_passes(job *j) {
    int64_t strips = j->strips.end, most = wk_max(PASS_BYTES / j->set_bytes, 1);
    bool ok = true;
    for (int64_t first = 0; ok && first < strips; first += most) {
        j->strips = (wk_range){first, wk_min(first + most, strips)};
        j->pass.state_bytes = (size_t)((j->strips.end - first) * j->set_bytes);
        char *total = wk_block_alloc(j->pass.state_bytes);
        ok = total && wk_run_pass(&j->pass, total) && merge_pieces(&j->pass, total, NULL) &&
             wk_check_flaw(j->columns.reduction, j->columns.flaw);
        wk_block_free(total, j->pass.state_bytes);
    }
    return ok;
}

static bool reduce_wide_rows(job *j, wk_pieces pieces) {
    wick_tensor *groups = wk_number_keys(j->groups->index, j->groups->keys, -1);
    bool ok = groups && wk_reduce_wide_rows(&j->columns.reduction, 1, pieces,
                                            (int32_t *)wk_data(groups), j->groups->count);
    wick_release(groups);
    return ok;
}

bool wk_states_by_group(const wk_reduction *r, const wk_groups *groups) {
    job j;
    plan(&j, r, groups);
    const wick_tensor *input = r->inputs[0],
                      *tensors[] = {input, r->inputs[r->input_count - 1], groups->keys};
    tensors[r->input_count] = groups->keys;
    int dim = wk_first_reduced(r);
    int64_t length = wk_count(groups->keys);
    wk_pieces pieces = wk_pieces_of(input);
    for (int k = 1; pieces.dim < 0 && k < r->input_count; k++) pieces = wk_pieces_of(r->inputs[k]);
    if (pieces.dim < 0 &&
        (wk_pieces_of(groups->keys).dim >= 0 || length * j.width / ENOUGH_TASKS > PIECE_ELEMENTS)) {
        pieces = wk_blocks_of(groups->keys,
                              wk_max(PIECE_ELEMENTS / j.width, ROWS_PER_GROUP * groups->count));
        if (pieces.dim == 0) pieces.dim = dim;
    }
    if (pieces.dim < 0) return absorb_rows(&j, tensors, 0, NULL);

    bool merges = pieces.dim == dim;
    if (merges && pieces.cuts && pieces.cuts->block && wk_kept_count(r) >= WIDE_ROW &&
        wk_suits_wide_rows(r))
        return reduce_wide_rows(&j, pieces);
    wk_cut_tensor inputs[WK_REDUCE_MAX_INPUTS + 1], results[WK_REDUCE_MAX_RESULTS];
    for (int k = 0; k <= r->input_count; k++)
        inputs[k] = (wk_cut_tensor){tensors[k], k < r->input_count ? pieces.dim : merges ? 0 : -1};
    for (int i = 0; i < r->result_count; i++)
        results[i] = (wk_cut_tensor){r->results[i], pieces.dim};
    j.pass = (wk_pass){pieces,
                       inputs,
                       r->input_count + 1,
                       merges ? absorb_piece : reduce_piece,
                       .merge = merge_pieces,
                       results,
                       merges ? 0 : r->result_count};
    return merges ? reduce_in_passes(&j) : wk_run_pass(&j.pass, NULL);
}
