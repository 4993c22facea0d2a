/* The k largest or smallest of each line.
 *
 * A line streams past a threshold, and what reaches it is held. When about 2k are held, the best k
 * are selected and the threshold rises to just above the worst of them. On most data nearly all
 * keys fail one vector comparison; on any data the time is linear. Long lines are cut into parts,
 * whose winners then meet in a further round. */
#include "graph/fusion.h"
#include "graph/line.h"
#include "kernels/line/select.h"
#include "kernels/line/top.h"
#include "ops/order/on_gpu.h"
#include "ops/order/sort_keys.h"
#include "ops/order/topk_pass.h"
#include "ops/reduce/gradient.h"
#include "ops/require.h"
#include "plan/copy.h"
#include "plan/pass.h"

#include <string.h>
#include <wick/ops.h>

enum {
    MAX_K = 1 << 29,         /* twice this is within what selection can count */
    STRETCH = 4096,          /* elements of a line that are read at once */
    TILE_STRETCH = 1024,     /* the same where they are first copied into a tile */
    HELPING = 256,           /* keys that are offered between looks at how many are held */
    MAX_LANES = 64,          /* lines in a task; strided ones are transposed together */
    SLACK = 32,              /* so few candidates are not worth a selection */
    PART_ELEMENTS = 1 << 19, /* in a task, where lines are cut */
    MIN_PART_OVER_K = 64,
};

typedef struct contest {
    int64_t k, parts;
    bool smallest, sorted;
    wick_dtype dtype;
    int64_t width, largest_key;
    const wk_key_kernels *select;
    const wk_top_key_kernels *top;
    int64_t capacity; /* of a list of candidates */
    /* The scratch holds a stretch of keys, the selection's work space, and a spare list. */
    int64_t work_at, spare_at;
} contest;

/* A line's state. */
typedef struct lane {
    wk_candidates held;
    int64_t least; /* the threshold */
    bool closed;   /* k of the largest possible key are held */
    _Alignas(WK_CACHE_LINE) char list[];
} lane;

static int64_t list_bytes(const contest *c, int64_t capacity) {
    return capacity * (c->width + (int64_t)sizeof(int64_t));
}

static wk_candidates list_in(char *memory, int64_t capacity) {
    return (wk_candidates){memory + capacity * sizeof(int64_t), (int64_t *)memory, 0};
}

static int64_t spare_capacity(const contest *c) { return wk_max(c->k, SLACK); }

static void prune(const contest *c, lane *l, char *scratch) {
    wk_candidates *held = &l->held;
    int64_t at =
        c->select->select(held->keys, held->count, held->count - c->k, scratch + c->work_at);
    int64_t last = c->select->key_at(held->keys, at);
    c->top->keep(held, c->k, last);
    l->closed = last == c->largest_key;
    if (!l->closed) l->least = last + 1;
}

/* A first threshold, for little work: with the keys laid out in rows, k of them reach the k-th
 * largest of the columns' peaks, and on most data few more do. */
static void guess_threshold(const contest *c, lane *l, char *scratch, int64_t count) {
    int64_t columns = wk_round_up(2 * c->k, WK_PEAK_COLUMNS);
    if (count < 2 * columns) return;
    void *peaks = l->held.keys; /* not yet in use */
    c->top->peaks(peaks, scratch, count / columns, columns, c->smallest);
    int64_t at = c->select->select(peaks, columns, columns - c->k, scratch + c->work_at);
    l->least = c->select->key_at(peaks, at);
}

static void feed(const contest *c, lane *l, const wk_line *stretch) {
    char *keys = stretch->scratch;
    c->select->encode(keys, stretch->input.data, stretch->length, c->dtype);
    if (l->held.count == 0) guess_threshold(c, l, keys, stretch->length);
    for (int64_t done = 0; done < stretch->length && !l->closed; done += HELPING) {
        c->top->admit(&l->held, keys + done * c->width, wk_min(stretch->length - done, HELPING),
                      stretch->first + done, l->least, c->smallest);
        if (l->held.count >= 2 * c->k + SLACK) prune(c, l, stretch->scratch);
    }
}

WK_INLINE void copy_winners(const wk_line *line, const int64_t *winners, int64_t k, size_t width) {
    wk_plane values = wk_plane_at(line->values, line->part * k, 0), source = line->source;
    wk_plane indices = wk_plane_at(line->indices, line->part * k, 0);
    for (int64_t i = 0; i < k; i++) {
        memcpy(wk_plane_at(values, i, 0).data, wk_plane_at(source, winners[i], 0).data, width);
        *(int64_t *)wk_plane_at(indices, i, 0).data = winners[i];
    }
}

/* Values come from the source, since keys lose the sign of 0 and the payload of NaN. */
static void finish(const contest *c, lane *l, const wk_line *line) {
    bool sorted = c->sorted && c->parts == 1;
    if (l->held.count > c->k && (!sorted || l->held.count > SLACK)) prune(c, l, line->scratch);
    wk_candidates spare = list_in(line->scratch + c->spare_at, spare_capacity(c));
    const int64_t *winners = sorted ? c->top->sort(&l->held, &spare) : l->held.indices;
    WK_FOR_SIZE(c->width, copy_winners, line, winners, c->k);
}

static void take_stretch(const void *context, const wk_line *stretch) {
    const contest *c = context;
    lane *l = (lane *)stretch->state;
    if (stretch->opens) {
        l->held = list_in(l->list, c->capacity);
        l->least = -c->largest_key - 1;
        l->closed = false;
    }
    if (!l->closed) feed(c, l, stretch);
    if (stretch->closes) finish(c, l, stretch);
}

/* Room for the k winners of each part. */
static wick_tensor *for_winners(wk_call *call, const wick_tensor *like, int dim, int64_t parts) {
    int64_t size[WICK_MAX_DIMS];
    for (int d = 0; d < wk_ndim(like); d++) size[d] = wk_size(like, d) * (d == dim ? parts : 1);
    return wk_temp(call, wk_tensor_empty(wk_dtype(like), size, wk_ndim(like)));
}

static bool find_top(wk_call *call, contest c, wk_lines lines) {
    bool are_runs = wk_lines_are_runs(&lines, lines.input);
    int64_t together = are_runs ? 1 : wk_min(lines.count, MAX_LANES);
    c.parts = wk_max(lines.length / wk_max(PART_ELEMENTS / together, MIN_PART_OVER_K * c.k), 1);
    c.capacity = wk_min(lines.length, 2 * c.k + SLACK + HELPING);
    c.work_at = STRETCH * c.width;
    c.spare_at = c.work_at + wk_select_work_bytes(c.capacity);
    wk_line_loop loop = {.in_turn = take_stretch,
                         .context = &c,
                         .via = c.dtype,
                         .dtype = c.dtype,
                         .scratch_bytes = c.spare_at + list_bytes(&c, spare_capacity(&c)),
                         .most = MAX_LANES,
                         .parts = c.parts,
                         .part_length = lines.length / c.parts,
                         .stretch = wk_min(are_runs ? STRETCH : TILE_STRETCH, lines.length),
                         .state_bytes = (int64_t)sizeof(lane) + list_bytes(&c, c.capacity)};
    if (c.parts == 1) return wk_run_lines(&lines, &loop);

    wk_lines heats = lines;
    heats.values = for_winners(call, lines.values, lines.dim, c.parts);
    heats.indices = for_winners(call, lines.indices, lines.dim, c.parts);
    if (!heats.values || !heats.indices || !wk_run_lines(&heats, &loop) ||
        !find_top(call, c, wk_lines_of(heats.values, lines.dims, lines.values, lines.indices)))
        return false;
    const wick_tensor *origins =
        wk_temp(call, wick_gather(heats.indices, lines.indices,
                                  WICK_OPTS(wick_gather_opts, .dim = WICK_INT(lines.dim))));
    return origins && wk_copy(lines.indices, origins);
}

enum { INPUT, K, DIM, SMALLEST, UNSORTED };

static int topk_shape(wk_call *call, wk_layout *results) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    int dim;
    if (!wk_wrap_dim(wk_arg_int(call, DIM), input->ndim, &dim)) return false;
    wick_sym k = wk_arg_size(call, K), length = input->ndim ? input->size[dim] : sym_of(1);
    if (!sym_require(sym_ge(k, sym_of(0))) || !sym_require(sym_le(k, length)))
        return wk_fail(WICK_ERROR_INDEX, "k %s is out of range for dim %d of size %s",
                       wk_sym_text(k).chars, dim, wk_sym_text(length).chars);
    if (sym_known(sym_gt(k, sym_of(MAX_K))))
        return wk_fail(WICK_ERROR_OVERFLOW, "k %s is over the limit of %d", wk_sym_text(k).chars,
                       MAX_K);
    wick_sym size[WICK_MAX_DIMS];
    for (int d = 0; d < input->ndim; d++) size[d] = d == dim ? k : input->size[d];
    return wk_values_and_indices(results, input->dtype, size, input->ndim);
}

static bool topk_run(wk_call *call, wk_lines lines) {
    if (call->device)
        return wk_take_sorted_on_gpu(call, &lines, !wk_arg_bool(call, SMALLEST),
                                     wk_arg_bool(call, UNSORTED));
    wick_dtype dtype = wk_dtype(lines.input);
    int64_t width = wk_itemsize(dtype);
    contest c = {.k = wk_ndim(lines.input) ? wk_arg_int(call, K) : 1, /* as in PyTorch */
                 .smallest = wk_arg_bool(call, SMALLEST),
                 .sorted = !wk_arg_bool(call, UNSORTED),
                 .dtype = dtype,
                 .width = width,
                 .largest_key = INT64_MAX >> (64 - 8 * width),
                 .select = wk_select()->of[width],
                 .top = wk_top()->of[width]};
    if (wk_should_stream(lines.input) && wk_outermost_dim(&lines.input->layout) == lines.dim &&
        wk_is_small((size_t)wick_nbytes(lines.indices)))
        return wk_topk_in_pass(call->results, lines.input, lines.dim, c.smallest, !c.sorted);
    if (!wk_realize_args(call)) return false;
    lines.input = wk_arg_tensor(call, INPUT);
    return find_top(call, c, lines);
}

WK_OP(topk) = {
    {.name = "topk",
     .family = "reduction",
     .summary = "The k largest values along a dim, largest first, and their indices",
     .details = "Of equal values the one with the lowest index comes first. NaN is larger than any "
                "number. k can be at most 536870912.",
     .result_dtype = "the input's; int64 for the indices",
     .example = "torch topk '[4,9,1,9,7]' 3 --print",
     .example_output = "[9.0,9.0,7.0]\n[1,3,4]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    WK_PARAMS(WK_INPUT, WK_POSITIONAL("k", SIZE, "how many values to take"),
              WK_OPTION("dim", INT, "the dim to take them from", WK_DEFAULT_INT(-1)),
              WK_OPTION("smallest", BOOL, "take the smallest, smallest first"),
              WK_OPTION("unsorted", BOOL, "leave them in the order of their indices")),
    WK_LINE(topk_shape, topk_run, WK_ORDER_ON_GPU, .streams = true),
    WK_DERIVATIVE(wk_derive_ordered),
};
