/* The rows of a base that are nearest to each query. A product of rows rounded to 16 bits bounds
 * every pair's score from below, and only a pair that may be among the best so far is measured in
 * float64. So the rounding decides the time, and never the result. */
#include "base/memory.h"
#include "base/parallel.h"
#include "kernels/distance/screen.h"
#include "kernels/move/convert.h"
#include "ops/distance/pairs.h"
#include "ops/require.h"
#include "plan/pass.h"

#include <string.h>
#include <wick/ops.h>
#include <wick/runtime.h>

enum { QUERIES, BASE, K, METRIC };

enum {
    MOST_QUERIES = 4096,     /* in a pass over the base */
    MOST_ROWS = 768,         /* of the base, in a task */
    TASK_BYTES = 192 << 10,  /* of those rows when rounded, which stay in L2 */
    DEEPEST_BOUND = 1 << 26, /* beyond which a product and its slack could overflow */
    PIECE = 512,             /* elements of a row that are widened at once */
};

typedef enum metric { EUCLIDEAN, COSINE, DOT } metric;
static const char *const metrics[] = {"euclidean", "cosine", "dot", NULL};

/* The least score is the best, so a similarity is negated. */
typedef struct neighbour {
    double score;
    int64_t index;
} neighbour;

/* Some rows, less the centre: their norms, and what wk_screen_job wants of them. */
typedef struct panel {
    const wk_matrix *matrix;
    int64_t first, count;
    double *norms;
    float *scales;
    int32_t *rounded;
} panel;

typedef struct search {
    wk_pass pass;
    metric metric;
    int64_t k, rows, first_index;
    int64_t couples; /* of elements in a rounded row; 0 if every pair is to be measured */
    int32_t slack;
    const wk_screen_kernels *kernels;
    wk_pairs pairs;
    wk_ruler ruler;
    wk_copier widen[2], stage_centre; /* the first two for the queries and the base */
    wk_plane centre;                  /* of doubles */
    panel queries;
    int workers;
    /* For each worker its heaps and a panel; then the queries' panel and the centre. */
    char *scratch;
    size_t scratch_bytes;
    int64_t worker_bytes, heap_bytes;
} search;

/* NaN is the worst score, and a lower index wins a tie. */
static bool is_better(neighbour a, neighbour b) {
    if (isnan(a.score) || isnan(b.score))
        return isnan(a.score) == isnan(b.score) ? a.index < b.index : !isnan(a.score);
    return a.score < b.score || (a.score == b.score && a.index < b.index);
}

/* The worst of a heap is its first, which this replaces. */
static void sift(neighbour *heap, int64_t count, neighbour added) {
    int64_t at = 0;
    for (int64_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_better(heap[child], heap[child + 1]);
        if (!is_better(added, heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = added;
}

static neighbour *heap_of(const search *s, int worker, int64_t query) {
    return (neighbour *)(s->scratch + worker * s->worker_bytes) + query * s->k;
}

static char *row_of(const panel *p, int64_t row) {
    return wk_plane_at(p->matrix->plane, 0, p->first + row).data;
}

/* With room for one more row, in which a query is rounded before it is spread over its lane. */
static int64_t panel_bytes(const search *s, int64_t rows) {
    int64_t row_bytes = (int64_t)(sizeof(double) + sizeof(float) + s->couples * sizeof(int32_t));
    return wk_round_up((rows + 1) * row_bytes, WK_CACHE_LINE);
}

static panel panel_in(const search *s, char *room, int64_t rows) {
    int32_t *rounded = (int32_t *)(room + rows * (sizeof(double) + sizeof(float)));
    memset(room, 0, panel_bytes(s, rows));
    return (panel){.norms = (double *)room, (float *)(room + rows * sizeof(double)), rounded};
}

/* What a row is scaled to WK_SCREEN_LENGTH from. NaN, which rules nothing out, where float32 could
 * overflow or vanish. A row that short still has a bound, but for its cosine. */
static double length_of(const search *s, double norm) {
    if (!s->couples || !(norm < 0x1p60)) return NAN;
    return norm > 0x1p-40 ? norm : s->metric == COSINE ? NAN : 0x1p-40;
}

static void round_row(const search *s, const panel *p, int64_t row, int32_t *to) {
    const bool is_base = p->matrix == &s->pairs.b;
    wk_pairs from_centre = s->pairs;
    from_centre.a = *p->matrix;
    from_centre.b.plane = s->centre;
    wk_ruler ruler = s->ruler;
    ruler.pairs = &from_centre;
    ruler.stage_a = is_base ? s->ruler.stage_b : s->ruler.stage_a;
    ruler.stage_b = s->stage_centre;
    if (s->couples || s->metric == COSINE)
        p->norms[row] = wk_ruler_distance(&ruler, row_of(p, row), s->centre.data);
    double length = length_of(s, p->norms[row]);
    p->scales[row] = (float)((s->metric == COSINE ? length / length : length) / WK_SCREEN_LENGTH);
    if (s->metric == EUCLIDEAN && is_base) p->scales[row] *= 2;
    for (int64_t first = 0; !isnan(length) && first < s->pairs.depth; first += PIECE) {
        int64_t count = wk_min(PIECE, s->pairs.depth - first);
        double room[PIECE];
        wk_plane from = wk_plane_at(p->matrix->plane, first, p->first + row);
        s->kernels->round((int16_t *)to + first,
                          wk_read_memory(&s->widen[is_base], from, count, 1, room),
                          (double *)s->centre.data + first, WK_SCREEN_LENGTH / length, count);
    }
}

/* A bound's slack grows with the norms, so distances are taken about a point among the queries: the
 * median of three. Past 2^53, int64 has no exact doubles to subtract it from. */
static void choose_centre(const search *s) {
    const panel *p = &s->queries;
    for (int64_t first = 0; s->couples && first < s->pairs.depth; first += PIECE) {
        int64_t count = wk_min(PIECE, s->pairs.depth - first);
        double room[3][PIECE], *centre = (double *)s->centre.data + first;
        const double *x[3];
        for (int i = 0; i < 3; i++) {
            wk_plane from = wk_plane_at(p->matrix->plane, first, i * (p->count - 1) / 2);
            x[i] = wk_read_memory(&s->widen[0], from, count, 1, room[i]);
        }
        bool centres = s->metric == EUCLIDEAN && s->pairs.read_as != WICK_INT64;
        for (int64_t j = 0; j < count; j++) {
            double median = fmax(fmin(x[0][j], x[1][j]), fmin(fmax(x[0][j], x[1][j]), x[2][j]));
            centre[j] = centres && isfinite(median) ? median : 0;
        }
    }
}

static void round_queries(const search *s) {
    const panel *p = &s->queries;
    int64_t width = s->kernels->width;
    int32_t *spare = p->rounded + wk_round_up(p->count, width) * s->couples;
    choose_centre(s);
    for (int64_t i = 0; i < p->count; i++) {
        round_row(s, p, i, spare);
        int32_t *lane = p->rounded + i / width * width * s->couples + i % width;
        for (int64_t k = 0; k < s->couples; k++) memcpy(lane + k * width, spare + k, sizeof *lane);
    }
}

/* In units that are powers of two, so that no cosine overflows on the way. */
static double similarity(const search *s, const panel *base, int64_t query, int64_t row) {
    enum { CHAINS = 4 };
    const double norms[] = {s->queries.norms[query], base->norms[row]};
    double unit[] = {1, 1}, sums[CHAINS] = {0};
    for (int i = 0; s->metric == COSINE && i < 2; i++)
        unit[i] = ldexp(1, -(int)fmax(-1000, fmin(logb(norms[i]), 1000)));
    wk_plane a = {row_of(&s->queries, query), s->pairs.a.plane.step},
             b = {row_of(base, row), s->pairs.b.plane.step};
    for (int64_t first = 0; first < s->pairs.depth; first += PIECE) {
        int64_t count = wk_min(PIECE, s->pairs.depth - first);
        double room[2][PIECE];
        const double *x = wk_read_memory(&s->widen[0], wk_plane_at(a, first, 0), count, 1, room[0]);
        const double *y = wk_read_memory(&s->widen[1], wk_plane_at(b, first, 0), count, 1, room[1]);
        for (int64_t i = 0; i < count; i++) sums[i % CHAINS] += x[i] * unit[0] * (y[i] * unit[1]);
    }
    double dot = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return s->metric == DOT ? dot : dot / (norms[0] * unit[0] * (norms[1] * unit[1]));
}

/* Well over the relative error of the few float32 operations in a bound. */
#define MARGIN 0x1p-18

/* Each element is rounded by half a unit at most. By Cauchy and Schwarz, a product then errs by no
 * more than this. */
static int32_t slack_for(int64_t depth) {
    double error = sqrt((double)depth) / 2, length = WK_SCREEN_LENGTH;
    return (int32_t)(2 * error * length + error * error + MARGIN * length * length);
}

/* What a pair's bound must not pass if it is to beat the worst of a heap. */
static float limit_for(const search *s, int64_t query, double worst) {
    double norm = s->queries.norms[query];
    if (s->metric == EUCLIDEAN) worst = worst * worst * (1 + MARGIN) - norm * norm * (1 - MARGIN);
    return nextafterf((float)worst, INFINITY);
}

/* Gives whether the pair is now among the best. */
static bool offer(const search *s, const panel *base, int64_t query, int64_t row, neighbour *heap) {
    neighbour found = {
        s->metric == EUCLIDEAN
            ? wk_ruler_distance(&s->ruler, row_of(&s->queries, query), row_of(base, row))
            : -similarity(s, base, query, row),
        s->first_index + base->first + row};
    if (!is_better(found, *heap)) return false;
    sift(heap, s->k, found);
    return true;
}

/* For a kernel's width of queries, from `first`. */
static void screen_rows(const search *s, const panel *base, const float *offsets, int64_t first,
                        int worker) {
    int count = (int)wk_min(s->kernels->width, s->queries.count - first);
    float limits[32];
    for (int i = 0; i < s->kernels->width; i++)
        limits[i] =
            i < count ? limit_for(s, first + i, heap_of(s, worker, first + i)->score) : -INFINITY;
    const wk_screen_job job = {s->queries.rounded + first * s->couples,
                               s->queries.scales + first,
                               limits,
                               base->rounded,
                               base->scales,
                               offsets,
                               s->couples,
                               base->count,
                               s->slack};
    uint32_t left[WK_SCREEN_ROWS];
    for (int64_t row = 0; (row = s->kernels->screen(&job, row, left)) < base->count;) {
        for (int r = 0; r < WK_SCREEN_ROWS; r++, row++) {
            for (; row < base->count && left[r]; left[r] &= left[r] - 1) {
                int i = __builtin_ctz(left[r]);
                neighbour *heap = heap_of(s, worker, first + i);
                if (i < count && offer(s, base, first + i, row, heap))
                    limits[i] = limit_for(s, first + i, heap->score);
            }
        }
    }
}

static void search_rows(void *context, int64_t task, int worker) {
    const search *s = context;
    panel base = panel_in(s, (char *)heap_of(s, worker, 0) + s->heap_bytes, s->rows);
    base.matrix = &s->pairs.b;
    base.first = task * s->rows;
    base.count = wk_min(s->rows, s->pairs.b.rows - base.first);
    float offsets[MOST_ROWS] = {0};
    for (int64_t j = 0; j < base.count; j++) {
        round_row(s, &base, j, base.rounded + j * s->couples);
        if (s->metric == EUCLIDEAN)
            offsets[j] = (float)(base.norms[j] * base.norms[j] * (1 - MARGIN));
    }
    for (int64_t first = 0; first < s->queries.count; first += s->kernels->width)
        screen_rows(s, &base, offsets, first, worker);
}

static bool search_among(search *s, const wick_tensor *rows, int64_t first_index) {
    s->pairs.b = wk_matrix_of(rows);
    s->first_index = first_index;
    return wk_parallel_on(s->workers, wk_ceil_div(s->pairs.b.rows, s->rows), search_rows, s);
}

static bool search_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    wick_tensor *piece = wk_realize(*windows);
    bool ok = piece && search_among((search *)pass, piece, rows.begin);
    wick_release(piece);
    return ok;
}

typedef struct delivery {
    const search *s;
    char *scores;
    int64_t *indices;
    int64_t score_bytes;
    wk_convert_fn *convert;
} delivery;

/* Merges the workers' heaps into the first, and empties that from its worst to its best. */
static void deliver(void *context, int64_t query, int worker) {
    (void)worker;
    const delivery *to = context;
    const search *s = to->s;
    neighbour *heap = heap_of(s, 0, query);
    for (int other = 1; other < s->workers; other++) {
        const neighbour *found = heap_of(s, other, query);
        for (int64_t i = 0; i < s->k; i++)
            if (is_better(found[i], *heap)) sift(heap, s->k, found[i]);
    }
    for (int64_t left = s->k, at = (query + 1) * s->k; at--, left-- > 0;
         sift(heap, left, heap[left])) {
        double score = s->metric == EUCLIDEAN ? heap->score : 0 - heap->score;
        to->convert(to->scores + at * to->score_bytes, &score, 1);
        to->indices[at] = heap->index;
    }
}

/* One pass over the base, for the queries from `first` on that `own` holds. */
static bool search_for(search *s, const wick_tensor *own, wick_tensor *base, int64_t first,
                       wick_tensor *const *results) {
    s->pairs.a = wk_matrix_of(own);
    s->queries = panel_in(s, s->scratch + s->workers * s->worker_bytes,
                          wk_round_up(s->pairs.a.rows, s->kernels->width));
    s->queries.matrix = &s->pairs.a;
    s->queries.count = s->pairs.a.rows;
    round_queries(s);
    for (int worker = 0; worker < s->workers; worker++) {
        neighbour *heaps = heap_of(s, worker, 0);
        for (int64_t i = 0; i < s->queries.count * s->k; i++)
            heaps[i] = (neighbour){NAN, INT64_MAX};
    }
    wk_cut_tensor input = {base, 0};
    s->pass = (wk_pass){.visit = search_piece, .alone = true};
    bool ok = wk_has_memory(base->storage)
                  ? search_among(s, base, 0)
                  : wk_plan_blocks(
                        &s->pass, &input, 1,
                        wk_min((int64_t)(wick_memory_budget() / 64), 16 * (int64_t)WK_BLOCK)) &&
                        wk_run_pass(&s->pass, NULL);
    int64_t size = wk_itemsize(wk_dtype(results[0]));
    delivery to = {s, wk_data(results[0]) + first * s->k * size,
                   (int64_t *)wk_data(results[1]) + first * s->k, size,
                   wk_convert()->run[WICK_FLOAT64][wk_dtype(results[0])]};
    return ok && wk_parallel(s->queries.count, deliver, &to);
}

/* Sizes the work so that a worker's scratch, beyond one heap and a few rows, is a few MiB. Gives
 * the queries of a pass. */
static int64_t plan(search *s, const wick_tensor *queries, const wick_tensor *base) {
    int64_t depth = wk_size(base, 1), share = (int64_t)(wick_memory_budget() / 16);
    int64_t width = (s->kernels = wk_screen())->width, heap = s->k * (int64_t)sizeof(neighbour);
    s->workers = (int)wk_max(wk_workers_for(wk_ceil_div(wk_size(base, 0), WK_SCREEN_ROWS)), 1);
    /* Rounding a row costs more than measuring it twice. */
    bool screens = (s->metric != EUCLIDEAN || wk_size(queries, 0) > 2) && depth <= DEEPEST_BOUND &&
                   depth * (width + s->workers * WK_SCREEN_ROWS) <= share;
    s->couples = screens ? wk_ceil_div(depth, 2) : 0;
    s->slack = screens ? slack_for(depth) : 0;
    int64_t room = wk_min(share / s->workers, 4 << 20), row_bytes = panel_bytes(s, 63) / 64;
    s->rows =
        wk_min(wk_min(room, TASK_BYTES) / row_bytes, wk_ceil_div(wk_size(base, 0), s->workers));
    s->rows = wk_round_up(wk_max(wk_min(s->rows, MOST_ROWS), 1), WK_SCREEN_ROWS);
    int64_t copied = depth * wk_itemsize(wk_dtype(queries));
    int64_t count = wk_min(MOST_QUERIES, room / wk_max(wk_max(row_bytes, copied), heap));
    count = wk_max(wk_min(count > width ? count - count % width : count, wk_size(queries, 0)), 1);
    s->heap_bytes = wk_round_up(count * heap, WK_CACHE_LINE);
    s->worker_bytes = s->heap_bytes + panel_bytes(s, s->rows);
    s->scratch_bytes = s->workers * s->worker_bytes + panel_bytes(s, wk_round_up(count, width)) +
                       (2 * s->couples + 1) * sizeof(double);
    wick_dtype dtypes[] = {wk_dtype(queries), wk_dtype(base)},
               read_as = wick_promote_types(dtypes[0], dtypes[1]);
    s->pairs = (wk_pairs){WK_MEASURE_DISTANCE, 2, read_as, depth, {.dtype = dtypes[0]},
                          {.dtype = dtypes[1]}};
    s->ruler = wk_ruler_for(&s->pairs);
    s->stage_centre = wk_copier_for(WICK_FLOAT64, WICK_FLOAT64, s->ruler.staged);
    for (int i = 0; i < 2; i++) s->widen[i] = wk_copier_for(dtypes[i], read_as, WICK_FLOAT64);
    return count;
}

static bool knn_run(wk_call *call, wick_tensor *const *results) {
    if (wk_count(results[0]) == 0) return true;
    wick_tensor *queries = wk_arg_tensor(call, QUERIES), *base = wk_arg_tensor(call, BASE);
    if (wk_ndim(queries) == 1) queries = wk_temp(call, wick_unsqueeze(queries, 0, NULL));
    if (!wk_should_stream(base) || wk_outermost_dim(&base->layout) != 0)
        base = wk_temp(call, wk_realize(base));
    if (!queries || !base) return false;
    search s = {.metric = (metric)wk_arg_choice(call, METRIC), .k = wk_arg_int(call, K)};
    int64_t most = plan(&s, queries, base);
    if (!(s.scratch = wk_block_alloc(s.scratch_bytes))) return false;
    double *centre = (double *)(s.scratch + s.scratch_bytes) - (2 * s.couples + 1);
    *centre = 0;
    s.centre = (wk_plane){(char *)centre, s.couples ? sizeof *centre : 0};
    bool ok = true;
    for (int64_t first = 0; ok && first < wk_size(queries, 0); first += most) {
        wick_tensor *some = wick_narrow(queries, 0, WICK_INT(first),
                                        WICK_INT(wk_min(most, wk_size(queries, 0) - first)), NULL);
        wick_tensor *own = some ? wk_dense_copy(some, wk_dtype(some)) : NULL;
        ok = own && search_for(&s, own, base, first, results);
        wick_release(own);
        wick_release(some);
    }
    wk_block_free(s.scratch, s.scratch_bytes);
    return ok;
}

static int knn_shape(wk_call *call, wk_layout *results) {
    const wk_layout *queries = wk_arg_layout(call, QUERIES), *base = wk_arg_layout(call, BASE);
    if (queries->ndim != 1 && queries->ndim != 2)
        return wk_fail_shape(call, QUERIES, "be a vector or a matrix");
    if (base->ndim != 2) return wk_fail_shape(call, BASE, "be a matrix");
    if (!sym_require(sym_eq(queries->size[queries->ndim - 1], base->size[1])))
        return wk_fail(WICK_ERROR_SHAPE, "the rows of %s and %s differ in length",
                       wk_shape_text(queries).chars, wk_shape_text(base).chars);
    if (!wk_require_at_least(call, K, 0)) return 0;
    if (!sym_require(sym_le(wk_arg_size(call, K), base->size[0])))
        return wk_fail(WICK_ERROR_SHAPE, "k is %s, and base has only %s rows",
                       wk_sym_text(wk_arg_size(call, K)).chars, wk_sym_text(base->size[0]).chars);
    wick_sym size[] = {queries->size[0], queries->size[0]};
    size[queries->ndim - 1] = wk_arg_size(call, K);
    wick_dtype dtype = wk_floating_or_default(wick_promote_types(queries->dtype, base->dtype));
    return wk_values_and_indices(results, dtype, size, queries->ndim);
}

WK_OP(knn) = {
    {.name = "knn",
     .family = "distance",
     .summary = "The k nearest rows of a base for each query: their distances and their indices",
     .details =
         "The best comes first, ties go to the lowest index, and NaN is the worst. For cosine and "
         "dot the best is the largest similarity. Rows are ranked by their measure in float64. "
         "All pairs are never held, and the base may be larger than memory.",
     .result_dtype = "the operands', promoted," WK_IF_FLOATING_WORDS "; int64 for the indices",
     .example = "torch knn '[[0,0]]' '[[3,4],[0,1],[6,8]]' 2 --print",
     .example_output = "[[1.0,5.0]]\n[[1,0]]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    WK_PARAMS(WK_OPERAND("queries", TENSOR, "[Q,D], or one of [D]"),
              WK_OPERAND("base", TENSOR, "[N,D]"),
              WK_POSITIONAL("k", SIZE, "how many rows to find"),
              WK_OPTION("metric", STRING, "what to rank by", WK_DEFAULT_STRING("euclidean"),
                        .choices = metrics)),
    WK_KERNEL(knn_shape, knn_run, .streams = true),
};
