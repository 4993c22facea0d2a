/* A reducer's windows. A task takes a run of them down a strip of columns. Where columns are too
 * few to fill a vector, runs of one column stand side by side in their place. */
#include "base/memory.h"
#include "base/parallel.h"
#include "graph/conditions/conditions.h"
#include "plan/columns.h"

enum {
    LEAST_RUN = 256, /* positions */
    LONE_RUN = 2048, /* of a column that is read by itself, so that it is read in few streams */
    TILE_ELEMENTS = 1 << 15,
    MOST_TILES = 8,     /* in a task; each fetches the next as it is computed */
    FEWEST_COLUMNS = 8, /* the lanes of the widest vector */
};

typedef struct job {
    wk_columns columns;
    wk_windows windows;
    int64_t size, count; /* positions of the dim, and windows */
    int64_t run, runs;   /* windows in a run, and runs in a column */
    int64_t width, strips;
    /* Runs that are whole and that no edge cuts short go `abreast` at a time. */
    wk_range inner;
    int64_t abreast, tiles, batch;
    bool all_slots;
    char *scratch;
    int64_t buffer_bytes, slot_bytes, worker_bytes;
} job;

static int64_t rows_under(const job *j, int64_t windows) {
    return (windows - 1) * j->windows.step + j->windows.length;
}

/* What one call of the kernel takes. */
typedef struct tile {
    wk_strip strip;
    wk_range windows, rows;
    int64_t top, index_pitch; /* the row of its first window, and from a lane's to the next's */
} tile;

static wk_range runs_of_band(const job *j, int64_t band) {
    int64_t inner_bands = wk_ceil_div(j->inner.end - j->inner.begin, j->abreast);
    int64_t inner = band - j->inner.begin;
    if (inner < 0) return (wk_range){band, band + 1};
    if (inner >= inner_bands)
        return (wk_range){j->inner.end + inner - inner_bands,
                          j->inner.end + inner - inner_bands + 1};
    int64_t first = j->inner.begin + inner * j->abreast;
    return (wk_range){first, wk_min(first + j->abreast, j->inner.end)};
}

static tile tile_at(const job *j, int64_t number) {
    const wk_reduction *r = j->columns.reduction;
    wk_range runs = runs_of_band(j, number / j->strips);
    int64_t first = runs.begin * j->run, count = wk_min(j->run, j->count - first);
    int64_t top = j->windows.first + first * j->windows.step;
    tile t = {wk_strip_at(&j->columns, j->width, number % j->strips),
              {first, first + count},
              {wk_max(top, 0), wk_min(top + rows_under(j, count), j->size)},
              top};
    if (runs.end - runs.begin == 1) return t;
    t.strip.width = runs.end - runs.begin;
    t.index_pitch = j->run * j->windows.step;
    for (int k = 0; k < r->input_count + r->result_count; k++)
        t.strip.across[k] = j->columns.down[k] * (k < r->input_count ? t.index_pitch : j->run);
    return t;
}

/* The memory of an operand from some row on, as the rows of a tile in the order that it lies. */
static wk_plane to_prefetch(const job *j, const tile *t, int k, char *data, int64_t row) {
    int64_t across = t->strip.across[k], down = j->columns.down[k];
    data += t->strip.offset[k] + row * down;
    return across > down ? (wk_plane){data, down, t->strip.width * down}
                         : (wk_plane){data, across, down};
}

static void slide_tile(job *j, int worker, const tile *t, const tile *next) {
    const wk_reduction *r = j->columns.reduction;
    const wk_reader *reader = j->columns.reader;
    char *buffers = j->scratch + worker * j->worker_bytes,
         *slots = buffers + r->input_count * j->buffer_bytes;
    wk_slide_job slide = {
        .width = t->strip.width,
        t->windows.end - t->windows.begin,
        j->windows.length,
        j->windows.step,
        t->rows.begin - t->top,
        t->rows.end - t->top,
        r->first_index + t->top,
        t->index_pitch,
        {slots, j->slot_bytes},
        j->all_slots,
        slots + (j->all_slots ? j->columns.kernel->slots : 1) * j->slot_bytes,
        {reader->program ? (wk_plane){slots}
                         : to_prefetch(j, next, 0, reader->data, next->rows.begin),
         to_prefetch(j, t, r->input_count, wk_data(r->results[0]), t->windows.begin)},
        &r->args};
    wk_read_strip(&j->columns, worker, &t->strip, t->rows, true, buffers, j->buffer_bytes,
                  slide.input);
    j->columns.kernel->slide(&slide);
    wk_deliver_strip(&j->columns, &t->strip, t->windows, slide.results);
}

static void slide_task(void *context, int64_t task, int worker) {
    job *j = context;
    int64_t end = wk_min((task + 1) * j->batch, j->tiles);
    for (int64_t number = task * j->batch; number < end; number++) {
        tile t = tile_at(j, number), next = tile_at(j, wk_min(number + 1, end - 1));
        slide_tile(j, worker, &t, &next);
    }
}

static void plan(job *j) {
    const wk_windows *w = &j->windows;
    const wick_iter *kept = &j->columns.kept;
    int64_t in_block = wk_ceil_div(w->length, w->step), block = in_block * w->step;
    bool is_lone = kept->size[0] == 1 && j->size >= 64 * (int64_t)LONE_RUN;
    j->run = wk_min(in_block * wk_ceil_div(is_lone ? LONE_RUN : LEAST_RUN, block), j->count);
    j->runs = wk_ceil_div(j->count, j->run);
    int64_t lanes = wk_max(TILE_ELEMENTS / rows_under(j, j->run) & -FEWEST_COLUMNS, FEWEST_COLUMNS);
    j->width = wk_min(lanes, kept->size[0]);
    j->abreast = 1;
    j->inner = (wk_range){0, j->runs};
    bool runs_down = j->width < FEWEST_COLUMNS || j->columns.down[0] < kept->operand[0].stride[0];
    if (runs_down && j->runs > (j->width < FEWEST_COLUMNS ? j->width : 4 * lanes)) {
        int64_t stride = j->run * w->step, room = j->size - w->first - rows_under(j, j->run);
        j->width = 1;
        j->abreast = wk_min(lanes, j->runs);
        j->inner.begin = wk_min(wk_ceil_div(-wk_min(w->first, 0), stride), j->runs);
        j->inner.end =
            wk_max(wk_min(room < 0 ? 0 : room / stride + 1, j->count / j->run), j->inner.begin);
    }
    int64_t inner = j->inner.end - j->inner.begin;
    j->strips = wk_strip_count(&j->columns, j->width);
    j->tiles = (j->runs - inner + wk_ceil_div(inner, j->abreast)) * j->strips;
    j->batch = wk_min(wk_ceil_div(j->tiles, 64), MOST_TILES);
}

bool wk_states_by_window(const wk_reduction *r, const wk_windows *windows) {
    int dim = wk_first_reduced(r);
    job j = {.windows = *windows, sym_value(r->shape->size[dim]), wk_size(r->results[0], dim)};
    wk_columns_init(&j.columns, r);
    const wk_reduce_kernel *kernel = j.columns.kernel;
    plan(&j);
    int64_t lanes = j.width * j.abreast, rows = wk_min(rows_under(&j, j.run), j.size);
    j.all_slots = r->result_count > 1 || r->first_slot > 0 || r->must_fit || wk_minds_too_few(r);
    j.buffer_bytes =
        wk_round_up(rows * lanes * wk_itemsize(kernel->element), WK_CACHE_LINE) + WK_CACHE_LINE;
    j.slot_bytes = wk_states_pitch(kernel, j.run * lanes);
    j.worker_bytes = r->input_count * j.buffer_bytes +
                     (j.all_slots ? kernel->slots : 1) * j.slot_bytes +
                     wk_round_up(wk_slide_scratch(kernel, windows->length), WK_CACHE_LINE);
    int64_t tasks = wk_ceil_div(j.tiles, j.batch);
    int workers =
        wk_workers_for(wk_min(tasks, wk_ceil_div(sym_value(wk_numel(r->shape)), WK_GRAIN)));
    size_t bytes = (size_t)(workers * j.worker_bytes);
    bool ok = wk_columns_open(&j.columns, r->inputs, workers) &&
              (j.scratch = wk_block_alloc(bytes)) && wk_parallel_on(workers, tasks, slide_task, &j);
    wk_block_free(j.scratch, bytes);
    return wk_columns_close(&j.columns, ok);
}
