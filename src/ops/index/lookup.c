/* A lane is one line of elements along the indexed dim, with a table of its own. Work is cut into
 * strips of neighbouring lanes, and those into segments of steps along the dim. Strips share no
 * table, and a scatter runs its segments one after another, so the last write wins on any number
 * of threads. */
#include "ops/index/lookup.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "gpu/lookup.h"
#include "kernels/move/lookup.h"

#include <inttypes.h>

enum { VALUES, INDEX, TABLE, INITIAL, OPERANDS };

enum {
    CACHED_BYTES = 1 << 20, /* tables no bigger are left where they are */
    STAGE_BYTES = 1 << 19,  /* the aim for a staged strip */
    MAX_STAGE_BYTES = 1 << 23,
    LONG_SEGMENT = 1 << 22, /* elements that a task may take where cutting has a price */
};

typedef struct plan {
    const wk_lookup_job *job;
    wk_lookup_fn *loop;
    wk_move_fn *move;
    int64_t width;
    wick_iter lanes;         /* over the other dims; strips are cut from its innermost */
    int64_t along[OPERANDS]; /* each operand's step along the indexed dim */
    int64_t steps;
    bool lanes_inner; /* whether the inner loop runs across the lanes */
    int64_t strip_lanes, strips_per_row, strips, strips_per_task;
    int64_t segment_steps, first_segment, segments_at_once;
    /* A strip of a big table is a cache line here and there, and power-of-two strides make those
     * evict each other. Such a strip is staged: packed into a worker's own memory while in use. */
    int64_t stage_bytes;
    char *stages;
    wk_bad_index bad;
} plan;

static void add_lanes(plan *p, int operand, const wk_window *window) {
    p->along[operand] = window->step[p->job->dim];
    wk_iter_add_strided(&p->lanes, window->data, window->dtype, window->step);
}

static int64_t across(const plan *p, int operand) { return p->lanes.operand[operand].stride[0]; }

static void find_lanes(plan *p) {
    const wk_lookup_job *job = p->job;
    int64_t size[WICK_MAX_DIMS] = {0};
    for (int d = 0; d < job->ndim; d++) size[d] = d == job->dim ? 1 : job->size[d];
    wk_iter_init_sizes(&p->lanes, size, job->ndim);
    add_lanes(p, VALUES, &job->values);
    add_lanes(p, INDEX, &job->index);
    add_lanes(p, TABLE, &job->table);
    add_lanes(p, INITIAL, job->initial ? job->initial : &job->table);
    wk_iter_arrange(&p->lanes);

    int leader = job->scatter ? INDEX : VALUES;
    p->steps = job->size[job->dim];
    p->lanes_inner =
        p->lanes.size[0] > 1 && (p->steps == 1 || across(p, leader) < p->along[leader]);
}

static bool worth_staging(const plan *p) {
    int64_t entries = p->job->entries;
    bool copies_runs = p->lanes_inner && across(p, INDEX) == 0 && across(p, TABLE) == p->width;
    bool entries_adjacent = !p->lanes_inner && p->along[TABLE] <= p->width;
    return !copies_runs && !entries_adjacent && p->steps >= entries / 4 &&
           p->lanes.size[0] * p->width > WK_CACHE_LINE &&
           entries <= MAX_STAGE_BYTES / WK_CACHE_LINE &&
           p->lanes.size[0] > CACHED_BYTES / (wk_max(entries, 1) * p->width) && entries > 0;
}

static void cut_work(plan *p) {
    const wk_lookup_job *job = p->job;
    int64_t lanes = p->lanes.size[0];
    int64_t line = WK_CACHE_LINE / p->width;
    int64_t lane_work = wk_max(p->steps, job->initial ? job->entries : 1);
    bool staged = worth_staging(p);

    int64_t wanted = wk_ceil_div(WK_GRAIN, lane_work);
    if (staged)
        wanted = wk_round_up(wk_ceil_div(STAGE_BYTES, job->entries * p->width), line);
    else if (p->lanes_inner) /* long rows, though a scatter has no other source of tasks */
        wanted = wk_round_up(wk_max(wanted, job->scatter ? lanes / 16 : WK_GRAIN), line);
    p->strip_lanes = wk_min(wk_min(wanted, WK_GRAIN), lanes);
    p->strips_per_row = wk_ceil_div(lanes, p->strip_lanes);
    p->strips = p->lanes.numel / lanes * p->strips_per_row;
    p->strips_per_task = wk_max(WK_GRAIN / p->strip_lanes / lane_work, 1);
    p->segment_steps = (staged || job->scatter ? LONG_SEGMENT : WK_GRAIN) / p->strip_lanes;
    if (staged)
        p->stage_bytes = wk_round_up(p->strip_lanes * job->entries * p->width, WK_CACHE_LINE);
}

static wk_plane orient(const plan *p, char *data, int64_t along, int64_t across_lanes) {
    return p->lanes_inner ? (wk_plane){data, across_lanes, along}
                          : (wk_plane){data, along, across_lanes};
}

static wk_plane plane_of(const plan *p, int operand, char *const *data, int64_t first_step) {
    return orient(p, data[operand] + first_step * p->along[operand], p->along[operand],
                  across(p, operand));
}

static void copy_tables(const plan *p, wk_plane to, wk_plane from, int64_t lanes) {
    int64_t entries = p->job->entries;
    p->move(to, from, p->lanes_inner ? lanes : entries, p->lanes_inner ? entries : lanes);
}

void wk_note_bad_index(wk_bad_index *bad, int64_t index) {
    int64_t noted = atomic_load(&bad->index);
    while (index > noted && !atomic_compare_exchange_weak(&bad->index, &noted, index)) continue;
    bad->found = true;
}

static void look_up(plan *p, char *const *data, wk_plane table, int64_t lanes, int64_t segment) {
    int64_t first = segment * p->segment_steps;
    int64_t steps = wk_min(p->segment_steps, p->steps - first);
    wk_lookup_block block = {
        .values = plane_of(p, VALUES, data, first),
        .index = plane_of(p, INDEX, data, first),
        .table = orient(p, table.data, 0, p->lanes_inner ? table.step : table.pitch),
        .entry_step = p->lanes_inner ? table.pitch : table.step,
        .entries = p->job->entries,
        .from_end = p->job->from_end,
        .length = p->lanes_inner ? lanes : steps,
        .rows = p->lanes_inner ? steps : lanes};
    int64_t bad;
    if (!p->loop(&block, &bad)) wk_note_bad_index(&p->bad, bad);
}

static void run_strip(plan *p, int64_t strip, int64_t segment, int worker) {
    int64_t first_lane = strip % p->strips_per_row * p->strip_lanes;
    int64_t lanes = wk_min(p->strip_lanes, p->lanes.size[0] - first_lane);
    char *data[WK_ITER_MAX_OPERANDS];
    wk_iter_seek(&p->lanes, 1, strip / p->strips_per_row, data);
    for (int operand = 0; operand < OPERANDS; operand++)
        data[operand] += first_lane * across(p, operand);

    wk_plane home = plane_of(p, TABLE, data, 0);
    wk_plane contents = plane_of(p, segment == 0 ? INITIAL : TABLE, data, 0);
    wk_plane table = home;
    if (p->stages)
        table = (wk_plane){p->stages + worker * p->stage_bytes, p->width,
                           (p->lanes_inner ? lanes : p->job->entries) * p->width};
    if (table.data != contents.data) copy_tables(p, table, contents, lanes);
    look_up(p, data, table, lanes, segment);
    if (p->stages && p->job->scatter) copy_tables(p, home, table, lanes);
}

static void run_task(void *context, int64_t task, int worker) {
    plan *p = context;
    int64_t segment = p->first_segment + task % p->segments_at_once;
    int64_t first = task / p->segments_at_once * p->strips_per_task;
    for (int64_t strip = first; strip < wk_min(first + p->strips_per_task, p->strips); strip++)
        run_strip(p, strip, segment, worker);
}

/* A kernel tells only that there is one. This names the first. */
static bool fail_on_bad_index(const wk_lookup_job *job) {
    wick_tensor *copy = wk_dense_copy(job->whole_index, WICK_INT64);
    if (!copy) return false;
    const int64_t *index = (const int64_t *)wk_data(copy);
    const int64_t *last = index + wk_count(copy) - 1;
    int64_t lowest = job->from_end ? -job->entries : 0;
    while (index < last && *index >= lowest && *index < job->entries) index++;
    int64_t bad = *index;
    wick_release(copy);
    return wk_fail_index(bad, job->dim, job->entries);
}

static bool run_on_gpu(const wk_lookup_job *job) {
    wk_gpu_lookup lookup = {.values = job->values.storage,
                            .index = job->index.storage,
                            .table = job->table.storage,
                            .entries = job->entries,
                            .entry_step = job->table.step[job->dim],
                            .from_end = job->from_end,
                            .scatter = job->scatter,
                            .contested = job->values.step[job->dim] != 0};
    wk_window windows[] = {[WK_LOOKUP_VALUES] = job->values,
                           [WK_LOOKUP_INDEX] = job->index,
                           [WK_LOOKUP_TABLE] = job->table,
                           [WK_LOOKUP_STEP] = {WK_NO_MEMORY, WICK_INT8}};
    windows[WK_LOOKUP_TABLE].step[job->dim] = 0;
    windows[WK_LOOKUP_STEP].step[job->dim] = job->scatter;
    wk_iter_init_sizes(&lookup.it, job->size, job->ndim);
    for (int i = 0; i <= WK_LOOKUP_STEP; i++)
        wk_iter_add_strided(&lookup.it, windows[i].data, windows[i].dtype, windows[i].step);
    bool in_range;
    return wk_gpu_look_up(&lookup, &in_range) && (in_range || fail_on_bad_index(job));
}

bool wk_run_lookup(const wk_lookup_job *job) {
    for (int d = 0; d < job->ndim; d++)
        if (job->size[d] == 0) return true;
    if (job->table.storage->device) return run_on_gpu(job);

    plan p = {.job = job, .width = wk_itemsize(job->table.dtype), .bad.index = INT64_MIN};
    const wk_lookup_loops *loops = &wk_lookup()->by_width[p.width];
    p.loop = (job->scatter ? loops->scatter : loops->gather)[job->index.dtype == WICK_INT64];
    p.move = wk_move()->run[p.width];
    find_lanes(&p);
    cut_work(&p);

    int64_t segments = wk_ceil_div(p.steps, p.segment_steps);
    p.segments_at_once = job->scatter ? 1 : segments;
    int64_t tasks = wk_ceil_div(p.strips, p.strips_per_task) * p.segments_at_once;
    int workers = wk_workers_for(tasks);
    if (p.stage_bytes > 0) {
        p.stages = wk_block_alloc(workers * p.stage_bytes);
        if (!p.stages) return false;
    }
    bool ok = true;
    for (; ok && !p.bad.found && p.first_segment < segments; p.first_segment += p.segments_at_once)
        ok = (p.first_segment == 0 || wk_checkpoint(p.first_segment, segments)) &&
             wk_parallel_on(workers, tasks, run_task, &p);
    wk_block_free(p.stages, workers * p.stage_bytes);
    return ok && (!p.bad.found || wk_fail_index(p.bad.index, job->dim, job->entries));
}

wk_lookup_job wk_lookup_job_for(const wick_tensor *shape, const wick_tensor *values,
                                const wick_tensor *index, const wick_tensor *table, int dim) {
    wk_lookup_job job = {.values = wk_window_on(values),
                         .index = wk_window_on(index),
                         .table = wk_window_on(table),
                         .ndim = (int)wk_max(wk_ndim(shape), 1),
                         .size = {1},
                         .dim = dim,
                         .whole_index = index,
                         .entries = wk_ndim(table) > 0 ? wk_size(table, dim) : 1};
    for (int d = 0; d < wk_ndim(shape); d++) job.size[d] = wk_size(shape, d);
    return job;
}

void wk_index_slices(wk_lookup_job *job) {
    job->index.step[0] = 0;
    job->index.step[job->dim] = wk_indices_of(job->whole_index).step;
}

bool wk_pick_slices(wick_tensor *result, const wick_tensor *input, const wick_tensor *index,
                    int dim) {
    wk_lookup_job job = wk_lookup_job_for(result, result, index, input, dim);
    wk_index_slices(&job);
    return wk_run_lookup(&job);
}

bool wk_fail_index(int64_t index, int dim, int64_t entries) {
    return wk_fail(WICK_ERROR_INDEX,
                   "index %" PRId64 " is out of range for dim %d of size %" PRId64, index, dim,
                   entries);
}
