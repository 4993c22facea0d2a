/* All pairs of rows, a tile at a time. Each side is packed into panels a slab at a time, so the
 * scratch memory is bounded. A result's bits do not depend on how the tiles are shared out. */
#include "base/memory.h"
#include "base/parallel.h"
#include "ops/distance/pairs.h"

enum {
    SLAB_BYTES = 8 << 20,
    BAND_BYTES = 256 << 10, /* of the second side's panels: a task keeps them in its cache */
    BAND_PANELS = 32,
    TASK_PANELS = 4, /* of the first side */
    FEWEST_ROWS = 6,
    FEWEST_PAIRS = 256,
    /* Shorter rows are too often close for products to pay. */
    SHALLOWEST_PRODUCTS = 16,
};

typedef struct method {
    wick_dtype lanes;
    wk_term term;
    wk_finish finish;
    bool centred; /* Euclidean distances from rounded products */
} method;

/* The rows of one side that are packed now. */
typedef struct slab {
    const struct job *job;
    const wk_matrix *matrix;
    wk_copier pack;
    int64_t capacity; /* in panels */
    int64_t first, rows;
    char *panels;
    double *squares;
} slab;

typedef struct job {
    const wk_pairs *pairs;
    method method;
    const wk_panel_kernels *kernels;
    int64_t width, panel_bytes, band;
    float *centre;
    slab a, b;
    wk_ruler ruler;
    wk_copier deliver;
} job;

static bool is_byte(wick_dtype dtype) { return wk_itemsize(dtype) == 1; }

bool wk_tiles_suit(const wk_pairs *pairs) {
    wick_dtype dtype = pairs->read_as;
    if (pairs->depth == 0 || pairs->depth > WK_DEEPEST_PANEL || dtype == WICK_INT64 ||
        wk_min(pairs->a.rows, pairs->b.rows) < FEWEST_ROWS ||
        pairs->a.rows * pairs->b.rows < FEWEST_PAIRS) {
        return false;
    }
    switch (pairs->measure) {
    case WK_MEASURE_DISTANCE:
        return wk_term_of_order(pairs->p) != WK_TERM_POWER;
        /* Sums of products of int32 pass 2^53, and those of float64 may overflow. */
    case WK_MEASURE_DOT: return wk_holds_exactly(WICK_FLOAT32, dtype);
    default: return dtype != WICK_FLOAT64;
    }
}

/* float32 lanes are exact for bytes. Other dtypes get them only where the error can be bounded
 * relative to the result, which is so for Euclidean distances alone. */
static method method_for(const wk_pairs *pairs) {
    wick_dtype dtype = pairs->read_as, lanes = is_byte(dtype) ? WICK_FLOAT32 : WICK_FLOAT64;
    switch (pairs->measure) {
    case WK_MEASURE_DOT: return (method){lanes, WK_TERM_PRODUCT};
    case WK_MEASURE_COSINE: return (method){lanes, WK_TERM_PRODUCT, WK_FINISH_COSINE};
    case WK_MEASURE_COSINE_DISTANCE:
        return (method){lanes, WK_TERM_PRODUCT, WK_FINISH_COSINE_DISTANCE};
    default: break;
    }
    if (pairs->p != 2) return (method){lanes, wk_term_of_order(pairs->p)};
    if (is_byte(dtype)) return (method){lanes, WK_TERM_PRODUCT, WK_FINISH_EUCLIDEAN};
    if (dtype == WICK_FLOAT64) return (method){lanes, WK_TERM_SQUARE, WK_FINISH_ROOT_IN_RANGE};
    if (wk_is_floating(dtype) && pairs->depth >= SHALLOWEST_PRODUCTS) {
        return (method){WICK_FLOAT32, WK_TERM_PRODUCT, .centred = true};
    }
    return (method){lanes, WK_TERM_SQUARE, WK_FINISH_ROOT};
}

static int64_t panels_in(const slab *s) { return wk_ceil_div(s->rows, s->job->width); }

/* Spare places repeat the last row, so that they raise no doubts of their own. */
static void pack_panel(const slab *s, char *panel, wk_plane from, int64_t rows) {
    int64_t size = s->pack.to_size, width = s->job->width, depth = s->job->pairs->depth;
    wk_plane to = {panel, size, size * width};
    wk_copy_plane(&s->pack, to, wk_plane_transposed(from), rows, depth);
    if (rows == width) return;
    wk_plane last = {wk_plane_at(from, 0, rows - 1).data, 0, from.step};
    wk_copy_plane(&s->pack, wk_plane_at(to, rows, 0), last, width - rows, depth);
}

static void pack_task(void *context, int64_t task, int worker) {
    (void)worker;
    const slab *s = context;
    const job *j = s->job;
    int64_t row = task * j->width;
    char *panel = s->panels + task * j->panel_bytes;
    pack_panel(s, panel, wk_plane_at(s->matrix->plane, 0, s->first + row),
               wk_min(j->width, s->rows - row));
    if (j->method.finish || j->centre)
        j->kernels->prepare(panel, j->pairs->depth, j->centre, s->squares + row);
}

static bool pack_slab(slab *s, int64_t first) {
    if (s->rows > 0 && s->first == first) return true;
    s->first = first;
    s->rows = wk_min(s->capacity * s->job->width, s->matrix->rows - first);
    int64_t work = wk_ceil_div(s->rows * s->job->pairs->depth, WK_GRAIN);
    return wk_parallel_on(wk_workers_for(work), panels_in(s), pack_task, s);
}

/* The mean of a few rows of the second side. A poor centre costs time, never accuracy. */
static void find_centre(const job *j) {
    wk_plane spread = j->b.matrix->plane;
    int64_t rows = wk_min(j->width, j->b.matrix->rows);
    spread.pitch *= j->b.matrix->rows / rows;
    pack_panel(&j->b, j->b.panels, spread, rows);
    const float *step = (const float *)j->b.panels;
    for (int64_t k = 0; k < j->pairs->depth; k++, step += j->width) {
        double sum = 0;
        for (int64_t r = 0; r < rows; r++) sum += isfinite(step[r]) ? step[r] : 0;
        j->centre[k] = (float)(sum / (double)rows);
    }
}

/* A tile's panels, and its place in the result. */
typedef struct tile {
    const void *a, *b;
    const double *squares_a, *squares_b;
    int64_t row, rows, column, columns;
} tile;

static tile tile_at(const job *j, int64_t panel_a, int64_t panel_b) {
    int64_t at_a = panel_a * j->width, at_b = panel_b * j->width;
    return (tile){.a = j->a.panels + panel_a * j->panel_bytes,
                  .b = j->b.panels + panel_b * j->panel_bytes,
                  .squares_a = j->a.squares + at_a,
                  .squares_b = j->b.squares + at_b,
                  .row = j->a.first + at_a,
                  .rows = wk_min(j->width, j->a.rows - at_a),
                  .column = j->b.first + at_b,
                  .columns = wk_min(j->width, j->b.rows - at_b)};
}

static double measure_again(const job *j, const tile *t, int64_t r, int64_t c) {
    return wk_ruler_distance(&j->ruler, wk_plane_at(j->pairs->a.plane, 0, t->row + r).data,
                             wk_plane_at(j->pairs->b.plane, 0, t->column + c).data);
}

static void deliver(const job *j, const tile *t, void *results) {
    wk_plane from = {results, j->deliver.from_size, j->width * j->deliver.from_size};
    wk_copy_plane(&j->deliver, wk_plane_at(j->pairs->result.plane, t->column, t->row), from,
                  t->columns, t->rows);
}

static void run_tile(const job *j, const tile *t) {
    _Alignas(WK_CACHE_LINE) double totals[WK_WIDEST_PANEL * WK_WIDEST_PANEL];
    j->kernels->tile(j->method.term, t->a, t->b, j->pairs->depth, totals);
    bool doubts = j->ruler.kernels->finish(j->method.finish, totals, (int)j->width, t->squares_a,
                                           t->squares_b);
    for (int64_t r = 0; doubts && r < t->rows; r++) {
        double *row = totals + r * j->width;
        for (int64_t c = 0; c < t->columns; c++) {
            if (row[c] == WK_DOUBTFUL) row[c] = measure_again(j, t, r, c);
        }
    }
    deliver(j, t, totals);
}

static void run_centred_tile(const job *j, const tile *t) {
    _Alignas(WK_CACHE_LINE) float buffer[WK_WIDEST_PANEL * WK_WIDEST_PANEL];
    wk_plane place = wk_plane_at(j->pairs->result.plane, t->column, t->row);
    bool in_place = j->pairs->result.dtype == WICK_FLOAT32 && place.step == sizeof(float) &&
                    t->rows == j->width && t->columns == j->width;
    float *to = in_place ? (float *)place.data : buffer;
    int64_t pitch = in_place ? place.pitch / place.step : j->width;
    bool doubts =
        j->kernels->euclidean(t->a, t->b, j->pairs->depth, t->squares_a, t->squares_b, to, pitch);
    for (int64_t r = 0; doubts && r < t->rows; r++) {
        float *row = to + r * pitch;
        for (int64_t c = 0; c < t->columns; c++) {
            if (row[c] == WK_DOUBTFUL) row[c] = (float)measure_again(j, t, r, c);
        }
    }
    if (!in_place) deliver(j, t, buffer);
}

/* Neighbouring tasks share a band. */
static void tiles_task(void *context, int64_t task, int worker) {
    (void)worker;
    const job *j = context;
    int64_t groups = wk_ceil_div(panels_in(&j->a), TASK_PANELS);
    int64_t first_a = task % groups * TASK_PANELS, first_b = task / groups * j->band;
    int64_t end_a = wk_min(first_a + TASK_PANELS, panels_in(&j->a));
    int64_t end_b = wk_min(first_b + j->band, panels_in(&j->b));
    for (int64_t a = first_a; a < end_a; a++) {
        for (int64_t b = first_b; b < end_b; b++) {
            tile t = tile_at(j, a, b);
            if (j->centre) {
                run_centred_tile(j, &t);
            } else {
                run_tile(j, &t);
            }
        }
    }
}

static bool run_slabs(job *j) {
    if (j->centre) find_centre(j);
    for (int64_t column = 0; column < j->pairs->b.rows; column += j->b.rows) {
        if (!pack_slab(&j->b, column)) return false;
        for (int64_t row = 0; row < j->pairs->a.rows; row += j->a.rows) {
            if (!pack_slab(&j->a, row)) return false;
            int64_t groups = wk_ceil_div(panels_in(&j->a), TASK_PANELS);
            int64_t bands = wk_ceil_div(panels_in(&j->b), j->band);
            if (!wk_parallel(groups * bands, tiles_task, j)) return false;
        }
    }
    return true;
}

static slab slab_for(const job *j, const wk_matrix *matrix) {
    int64_t most = wk_max(1, SLAB_BYTES / (j->panel_bytes + j->width * (int64_t)sizeof(double)));
    return (slab){j, matrix, wk_copier_for(matrix->dtype, j->pairs->read_as, j->method.lanes),
                  .capacity = wk_min(most, wk_ceil_div(matrix->rows, j->width))};
}

bool wk_pairs_by_tiles(const wk_pairs *pairs) {
    job j = {pairs, method_for(pairs), .ruler = wk_ruler_for(pairs)};
    wick_dtype made = j.method.centred ? WICK_FLOAT32 : WICK_FLOAT64;
    j.deliver = wk_copier_for(made, pairs->rounded_to, pairs->result.dtype);
    j.kernels = j.method.lanes == WICK_FLOAT32 ? wk_float_panels() : wk_double_panels();
    j.width = j.kernels->width;
    j.panel_bytes = j.width * pairs->depth * wk_itemsize(j.method.lanes);
    j.band = wk_min(BAND_PANELS, wk_ceil_div(BAND_BYTES, j.panel_bytes));
    j.a = slab_for(&j, &pairs->a);
    j.b = slab_for(&j, &pairs->b);

    /* One block: the panels of both sides, their rows' squares, and the centre. */
    int64_t panels = j.a.capacity + j.b.capacity;
    size_t bytes =
        panels * (j.panel_bytes + j.width * sizeof(double)) + pairs->depth * sizeof(float);
    char *block = wk_block_alloc(bytes);
    if (!block) return false;
    j.a.panels = block;
    j.b.panels = block + j.a.capacity * j.panel_bytes;
    j.a.squares = (double *)(block + panels * j.panel_bytes);
    j.b.squares = j.a.squares + j.a.capacity * j.width;
    if (j.method.centred) j.centre = (float *)(j.a.squares + panels * j.width);
    bool done = run_slabs(&j);
    wk_block_free(block, bytes);
    return done;
}
