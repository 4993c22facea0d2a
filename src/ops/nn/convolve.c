/* Within a sample and a group, grid = weight * patches, where the patches are the image unfolded.
 * They exist only a tile at a time, in cache: a block of channels by a piece of the positions.
 * How the work is cut depends on the shapes alone, and no two tasks write the same element. */
#include "ops/nn/convolve.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "iter/copy.h"
#include "ops/linalg/gemm.h"

#include <string.h>

enum {
    TILE_BYTES = 1 << 17,
    TILE_ROWS = 256,     /* the aim; a channel's taps are never split */
    MIN_PIECE = 192,     /* positions enough to repay the BLAS for packing the weights */
    MAX_PIECE = 1024,    /* so that the grid's part stays in cache too */
    TASK_WORK = 1 << 19, /* multiplications */
    WEIGHT_TASKS = 32,   /* the aim, where samples must be shared out to have so many */
};

typedef struct conv_job conv_job;
struct conv_job {
    void (*run)(const conv_job *job, int64_t item, char *scratch);
    int64_t items, items_per_task;
    const wk_window_kernels *kernels;
    wk_window window;
    wick_dtype dtype;
    int64_t width;
    char *image, *weight, *grid, *bias;
    int64_t samples, groups;
    int64_t channels, filters; /* in a group */
    int64_t area, positions, taps;
    int64_t block, blocks, piece, pieces;
    bool in_place; /* the image is its own patches */
    char *scratch;
    int64_t scratch_bytes; /* for each worker */
    /* The weight's gradient is a sum of shares. The first is made in place. */
    int64_t shares, weight_bytes;
    char *later_shares;
};

typedef struct tile {
    wk_patches patches;
    int64_t rows;
    char *image;
    wk_plane matrix; /* the patches: rows by positions */
    wk_plane weight; /* filters by rows */
    wk_plane grid;   /* filters by positions */
} tile;

/* Slices number the groups through all samples. */
static tile tile_at(const conv_job *j, int64_t slice, int64_t block, int64_t piece, char *scratch) {
    int64_t channel = block * j->block, first = piece * j->piece, width = j->width;
    int64_t depth = j->channels * j->taps, first_filter = slice % j->groups * j->filters;
    wk_patches patches = {scratch, wk_min(j->block, j->channels - channel), first,
                          wk_min(j->piece, j->positions - first)};
    char *image = j->image + (slice * j->channels + channel) * j->area * width;
    return (tile){
        .patches = patches,
        .rows = patches.channels * j->taps,
        .image = image,
        .matrix = j->in_place ? (wk_plane){image + first * width, width, j->area * width}
                              : (wk_plane){scratch, width, patches.count * width},
        .weight = {j->weight + (first_filter * depth + channel * j->taps) * width, width,
                   depth * width},
        .grid = {j->grid + (slice * j->filters * j->positions + first) * width, width,
                 j->positions * width},
    };
}

/* Starts each row of a result at its channel's bias, or at 0. */
static void start_rows(const conv_job *j, wk_plane to, int64_t channel, int64_t rows,
                       int64_t length) {
    for (int64_t i = 0; i < rows; i++)
        j->kernels->fill(to.data + i * to.pitch,
                         j->bias ? j->bias + (channel + i) * j->width : NULL, length);
}

static void compute_grid_piece(const conv_job *j, int64_t item, char *scratch) {
    int64_t slice = item / j->pieces;
    for (int64_t block = 0; block < j->blocks; block++) {
        tile t = tile_at(j, slice, block, item % j->pieces, scratch);
        if (block == 0)
            start_rows(j, t.grid, slice % j->groups * j->filters, j->filters, t.patches.count);
        if (!j->in_place) j->kernels->unfold(&j->window, t.patches, t.image);
        wk_gemm(&(wk_product){j->dtype, j->filters, t.patches.count, t.rows, t.weight, t.matrix,
                              t.grid, .accumulate = true});
    }
}

static void compute_image_block(const conv_job *j, int64_t item, char *scratch) {
    int64_t slice = item / j->blocks, block = item % j->blocks;
    for (int64_t piece = 0; piece < j->pieces; piece++) {
        tile t = tile_at(j, slice, block, piece, scratch);
        if (piece == 0)
            start_rows(j, (wk_plane){t.image, j->width, j->area * j->width},
                       slice % j->groups * j->channels + block * j->block, t.patches.channels,
                       j->area);
        /* This is quicker than the BLAS's own way of clearing a result. */
        if (!j->in_place) memset(scratch, 0, t.rows * t.matrix.pitch);
        wk_gemm(&(wk_product){j->dtype, t.rows, t.patches.count, j->filters,
                              wk_plane_transposed(t.weight), t.grid, t.matrix, .accumulate = true});
        if (!j->in_place) j->kernels->fold(&j->window, t.patches, t.image);
    }
}

static char *share_at(const conv_job *j, int64_t share) {
    return share == 0 ? j->weight : j->later_shares + (share - 1) * j->weight_bytes;
}

/* The terms of the sum are the pieces of all samples. */
static void compute_weight_block(const conv_job *j, int64_t item, char *scratch) {
    int64_t block = item % j->blocks, group = item / j->blocks % j->groups;
    int64_t share = item / j->blocks / j->groups, terms = j->samples * j->pieces;
    int64_t first = terms * share / j->shares, end = terms * (share + 1) / j->shares;
    for (int64_t term = first; term < end; term++) {
        tile t = tile_at(j, term / j->pieces * j->groups + group, block, term % j->pieces, scratch);
        t.weight.data = share_at(j, share) + (t.weight.data - j->weight);
        if (!j->in_place) j->kernels->unfold(&j->window, t.patches, t.image);
        wk_gemm(&(wk_product){j->dtype, j->filters, t.rows, t.patches.count, t.grid,
                              wk_plane_transposed(t.matrix), t.weight, .accumulate = term > first});
    }
}

static void run_task(void *context, int64_t task, int worker) {
    const conv_job *j = context;
    char *scratch = j->in_place ? NULL : j->scratch + worker * j->scratch_bytes;
    int64_t first = task * j->items_per_task;
    for (int64_t item = first; item < wk_min(first + j->items_per_task, j->items); item++)
        j->run(j, item, scratch);
}

static bool run_items(conv_job *j) {
    double work = (double)(j->samples * j->groups * j->filters * j->positions) *
                  (double)(j->channels * j->taps);
    j->items_per_task = 1 + (int64_t)(TASK_WORK * (double)j->items / work);
    int64_t tasks = wk_ceil_div(j->items, j->items_per_task);
    int workers = wk_workers_for(tasks);
    if (!wk_blas_hold()) return false;
    size_t bytes = workers * j->scratch_bytes;
    if (!j->in_place) j->scratch = wk_block_alloc(bytes);
    bool done = (j->in_place || j->scratch) && wk_parallel_on(workers, tasks, run_task, j);
    wk_block_free(j->scratch, bytes);
    wk_blas_release();
    return done;
}

static bool compute_weight(wk_call *call, conv_job *j) {
    int64_t count = j->groups * j->filters * j->channels * j->taps;
    j->weight_bytes = count * j->width;
    j->shares = wk_min(wk_ceil_div(WEIGHT_TASKS, j->groups * j->blocks), j->samples * j->pieces);
    const wick_tensor *later =
        wk_temp(call, wk_tensor_empty(j->dtype, (int64_t[]){j->shares - 1, count}, 2));
    if (!later) return false;
    j->later_shares = wk_data(later);
    j->run = compute_weight_block;
    j->items = j->shares * j->groups * j->blocks;
    if (!run_items(j)) return false;
    for (int64_t share = 1; share < j->shares; share++)
        j->kernels->add(j->weight, share_at(j, share), count);
    return true;
}

/* The length of parts that are about equal, and no longer than `most`. */
static int64_t even_part(int64_t total, int64_t most) {
    return wk_ceil_div(total, wk_ceil_div(total, most));
}

static bool is_identity(const wk_axis *axis) {
    return axis->taps == 1 && axis->stride == 1 && axis->padding == 0 &&
           axis->size == axis->positions;
}

static void plan_tiles(conv_job *j) {
    j->in_place = is_identity(&j->window.y) && is_identity(&j->window.x);
    j->block = even_part(j->channels, wk_max(TILE_ROWS / j->taps, 1));
    j->blocks = wk_ceil_div(j->channels, j->block);
    int64_t column_bytes = j->block * j->taps * j->width;
    int64_t longest = wk_min(wk_max(TILE_BYTES / column_bytes, MIN_PIECE), MAX_PIECE);
    j->piece = even_part(j->positions, longest);
    j->pieces = wk_ceil_div(j->positions, j->piece);
    j->scratch_bytes = wk_round_up(j->piece * column_bytes, WK_CACHE_LINE);
}

bool wk_convolve(wk_call *call, const wk_convolution *c, wk_conv_role computed) {
    const wick_tensor *image = c->tensors[WK_CONV_IMAGE], *grid = c->tensors[WK_CONV_GRID];
    const wick_tensor *weight = c->tensors[WK_CONV_WEIGHT];
    int64_t taps[] = {wk_size(weight, 2), wk_size(weight, 3)};
    wk_window window = wk_window_of(&c->slide, taps, image, grid);
    conv_job j = {.kernels = wk_window_kernels_for(wk_dtype(image)),
                  .window = window,
                  .dtype = wk_dtype(image),
                  .width = wk_itemsize(wk_dtype(image)),
                  .image = wk_data(image),
                  .weight = wk_data(weight),
                  .grid = wk_data(grid),
                  .bias = c->bias ? wk_data(c->bias) : NULL,
                  .samples = wk_ndim(image) == 4 ? wk_size(image, 0) : 1,
                  .groups = c->groups,
                  .channels = wk_size(weight, 1),
                  .filters = wk_size(weight, 0) / c->groups,
                  .area = window.y.size * window.x.size,
                  .positions = window.y.positions * window.x.positions,
                  .taps = taps[0] * taps[1]};
    if (wk_max(wk_max(j.area, j.positions), wk_count(weight)) > WK_GEMM_MAX_SIZE)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "a channel or a weight may have at most %d elements",
                       WK_GEMM_MAX_SIZE);
    plan_tiles(&j);
    if (computed == WK_CONV_WEIGHT) return compute_weight(call, &j);
    j.run = computed == WK_CONV_GRID ? compute_grid_piece : compute_image_block;
    j.items = j.samples * j.groups * (computed == WK_CONV_GRID ? j.pieces : j.blocks);
    return run_items(&j);
}
