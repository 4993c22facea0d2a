/* The work is cut by the shapes alone, so the bits are the same on any number of threads. Small
 * matrices go whole, several to a task. A big result is cut into blocks. A small result of a long
 * sum is cut into slices of the depth, whose partial results are added in order. */
#include "ops/linalg/multiply.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "iter/copy.h"
#include "ops/linalg/batch.h"
#include "ops/linalg/gemm.h"

/* Costs count multiplications at the speed of the BLAS. */
enum {
    TASK_COST = 1 << 19,    /* worth a task */
    LONGEST_TASK = 1 << 30, /* some tens of milliseconds, so that cancelling is prompt */
    READ_COST = 16,         /* of fetching and packing an element of an operand */
    INTEGER_COST = 32,
    LARGEST_BLOCK = 1 << 20, /* elements of the result */
    BLOCK_GRAIN = 16,        /* sides are multiples of the BLAS's register tiles */
    SHORTEST_SLICE = 1024,
    MOST_SLICES = 32,
};

typedef struct plan {
    const wick_tensor *a, *b, *c;
    wick_dtype dtype;
    int64_t matrices, rows, columns, depth;
    int64_t height, width;       /* of a block */
    int64_t down, across;        /* blocks in a matrix */
    int64_t slices, slice_depth; /* all slices but the first write to `partials` */
    int64_t pass_depth, done;    /* how much of each slice a loop takes, and earlier loops took */
    int64_t pieces, share;       /* blocks of all slices and matrices, and how many make a task */
    char *partials;
} plan;

static double cost_per_depth(const plan *p) {
    double products = (double)p->height * (double)p->width;
    if (p->dtype == WICK_INT64) return products * INTEGER_COST;
    return products + READ_COST * (double)(p->height + p->width);
}

static int64_t piece_count(const plan *p) { return p->matrices * p->down * p->across * p->slices; }

/* Each cut makes the BLAS pack an operand once more, which big blocks hide best. So the number of
 * pieces grows only as the square root of the cost, once there are two. */
static bool wants_cutting(const plan *p) {
    double cost = cost_per_depth(p) * (double)p->slice_depth, pieces = (double)piece_count(p);
    if (p->height * p->width > LARGEST_BLOCK) return true;
    if (pieces == 1) return cost >= 2 * TASK_COST;
    bool packs_nothing = p->dtype == WICK_INT64 || p->rows == 1 || p->columns == 1;
    return cost >= pieces * (packs_nothing ? 4.0 * TASK_COST : LONGEST_TASK / 4.0);
}

static int64_t halved(int64_t side) { return wk_round_up(wk_ceil_div(side, 2), BLOCK_GRAIN); }

/* Halves the longest of the three sides, but the depth only where it is by far the longest. */
static bool cut(plan *p) {
    int64_t side = wk_max(p->height, p->width);
    if (p->slices < MOST_SLICES && p->slice_depth >= 2 * wk_max(SHORTEST_SLICE, 8 * side)) {
        p->slice_depth = halved(p->slice_depth);
        p->slices = wk_ceil_div(p->depth, p->slice_depth);
    } else if (side <= BLOCK_GRAIN) {
        return false;
    } else if (side == p->height) {
        p->height = halved(side);
        p->down = wk_ceil_div(p->rows, p->height);
    } else {
        p->width = halved(side);
        p->across = wk_ceil_div(p->columns, p->width);
    }
    return true;
}

/* Matrices of a that follow one another like rows, and share one b, are one tall matrix. */
static bool is_one_tall_matrix(const plan *p) {
    const wick_tensor *a = p->a, *b = p->b;
    int64_t next = p->rows * wk_step(a, wk_ndim(a) - 2);
    for (int d = 0; d < wk_ndim(b) - 2; d++) {
        if (wk_step(b, d) != 0) return false;
    }
    for (int d = wk_ndim(a) - 3; d >= 0; next *= wk_size(a, d--)) {
        if (wk_size(a, d) > 1 && wk_step(a, d) != next) return false;
    }
    int64_t rows = p->matrices * p->rows;
    return wk_count(a) / p->depth == rows &&
           wk_gemm_takes(p->dtype, wk_matrix_at(a, a, 0), rows, p->depth);
}

static plan plan_for(const wick_tensor *a, const wick_tensor *b, const wick_tensor *c) {
    plan p = {a, b, c, wk_dtype(c), .rows = wk_rows(c), .columns = wk_columns(c)};
    p.depth = p.slice_depth = wk_columns(a);
    p.matrices = wk_count(c) / (p.rows * p.columns);
    if (p.matrices > 1 && is_one_tall_matrix(&p)) {
        p.rows *= p.matrices;
        p.matrices = 1;
    }
    p.height = p.rows;
    p.width = p.columns;
    p.down = p.across = p.slices = 1;
    while (wants_cutting(&p) && cut(&p)) {
    }
    double cost = cost_per_depth(&p);
    int64_t passes = 1 + (int64_t)(cost * (double)p.slice_depth / LONGEST_TASK);
    p.pass_depth = wk_round_up(wk_ceil_div(p.slice_depth, passes), BLOCK_GRAIN);
    p.pieces = piece_count(&p);
    p.share = 1 + (int64_t)(TASK_COST / (cost * (double)p.slice_depth));
    return p;
}

static void multiply_piece(const plan *p, int64_t piece) {
    int64_t left = piece % p->across * p->width;
    piece /= p->across;
    int64_t top = piece % p->down * p->height;
    piece /= p->down;
    int64_t matrix = piece % p->matrices, slice = piece / p->matrices;
    int64_t begin = slice * p->slice_depth + p->done;
    int64_t end = wk_min(wk_min(begin + p->pass_depth, (slice + 1) * p->slice_depth), p->depth);
    if (begin >= end) return;

    int64_t item = wk_itemsize(p->dtype);
    char *results = slice ? p->partials + (slice - 1) * wk_count(p->c) * item : wk_data(p->c);
    wk_plane c = {results, item, p->columns * item};
    wk_gemm(&(wk_product){p->dtype, wk_min(p->height, p->rows - top),
                          wk_min(p->width, p->columns - left), end - begin,
                          wk_plane_at(wk_matrix_at(p->a, p->c, matrix), begin, top),
                          wk_plane_at(wk_matrix_at(p->b, p->c, matrix), left, begin),
                          wk_plane_at(c, left, matrix * p->rows + top), .accumulate = p->done > 0});
}

static void multiply_pieces(void *context, int64_t begin, int64_t end) {
    for (int64_t piece = begin; piece < end; piece++) multiply_piece(context, piece);
}

/* As a product too: a row of ones times a matrix whose rows are the partial results. */
static void add_partials(const plan *p) {
    union {
        float singles[2 * MOST_SLICES];
        double doubles[2 * MOST_SLICES];
        int64_t integers[2 * MOST_SLICES];
    } ones;
    for (int64_t i = 0; i < p->slices; i++) {
        if (p->dtype == WICK_FLOAT32)
            ones.singles[i] = 1;
        else if (p->dtype == WICK_FLOAT64)
            ones.doubles[i] = 1;
        else
            ones.integers[i] = 1;
    }
    int64_t item = wk_itemsize(p->dtype), count = wk_count(p->c);
    wk_gemm(&(wk_product){p->dtype,
                          1,
                          count,
                          p->slices - 1,
                          {(char *)&ones, item, 0},
                          {p->partials, item, count * item},
                          {wk_data(p->c), item, 0},
                          .accumulate = true});
}

static bool run_plan(plan *p) {
    size_t bytes = (p->slices - 1) * wk_count(p->c) * wk_itemsize(p->dtype);
    bool going = bytes == 0 || (p->partials = wk_block_alloc(bytes));
    for (; going && p->done < p->slice_depth; p->done += p->pass_depth) {
        going = (p->done == 0 || wk_checkpoint(p->done, p->slice_depth)) &&
                wk_parallel_for(p->pieces, p->share, multiply_pieces, p);
    }
    if (going && p->partials) add_partials(p);
    wk_block_free(p->partials, bytes);
    return going;
}

bool wk_multiply(const wick_tensor *a, const wick_tensor *b, const wick_tensor *c) {
    plan p = plan_for(a, b, c);
    if (p.dtype == WICK_INT64) return run_plan(&p);
    if (!wk_blas_hold()) return false;
    bool done = run_plan(&p);
    wk_blas_release();
    return done;
}
