/* Brings lines to a loop. Evenly spaced neighbours make a bundle, which passes through a tile if it
 * is not as the loop wants it, so that a cache line of strided lines is fetched once. */
#include "graph/line.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "graph/args.h"
#include "plan/copy.h"

#include <string.h>
#include <wick/runtime.h>

enum {
    BUNDLE_WIDTH = 256,        /* bytes of neighbouring lines that are moved together */
    TILE_BYTES = 1 << 22,      /* the aim for a thread's tiles */
    WIDE_TILE_BYTES = 1 << 24, /* the most that they take to be a cache line wide */
    PANELS_ELEMENTS = 1 << 12, /* the aim for a bundle of small panels */
    LONG_TILE_BYTES = 1 << 28, /* the most for long lines, beyond one */
};

wk_dims wk_line_dims(const wk_call *call) {
    int at = wk_param_named(call->op, wk_span_of("dim")), ndim = wk_arg_layout(call, 0)->ndim;
    wk_dims dims = 0;
    for (int i = 0; i < wk_arg_count(call, at); i++) {
        int64_t dim = wk_arg_ints(call, at)[i];
        dims |= dim < -ndim || dim >= ndim ? wk_all_dims(ndim) : 1U << (dim + ndim) % ndim;
    }
    return dims ? dims : wk_all_dims(ndim);
}

int wk_dim_in_line_result(const wk_call *call, int dim, int result_ndim) {
    int ndim = wk_arg_layout(call, 0)->ndim,
        keepdim = wk_param_named(call->op, wk_span_of("keepdim"));
    wk_dims dropped = keepdim < 0 || wk_arg_bool(call, keepdim) ? 0 : wk_line_dims(call);
    return result_ndim - (ndim - dim) + __builtin_popcount(dropped >> dim);
}

wk_lines wk_lines_of(const wick_tensor *input, wk_dims dims, wick_tensor *values,
                     wick_tensor *indices) {
    wk_lines lines = {input, values, indices, dims, dims ? __builtin_ctz(dims) : 0, 1};
    for (int d = 0; d < wk_ndim(input); d++)
        if (wk_has_dim(dims, d)) lines.length *= wk_size(input, d);
    lines.count = wk_count(input) / lines.length;
    return lines;
}

bool wk_run_line_op(wk_call *call, wick_tensor *const *results) {
    if (wk_count(results[0]) == 0) return true;
    wk_lines lines = wk_lines_of(wk_arg_tensor(call, 0), wk_line_dims(call), results[0],
                                 call->result_count > 1 ? results[1] : NULL);
    return call->op->kernel.on_lines(call, lines);
}

/* The input's layout with some dims cut to their first position. */
static wk_layout without(const wk_lines *lines, wk_dims dims) {
    wk_layout layout;
    wk_layout_copy(&layout, &lines->input->layout);
    for (int d = 0; d < layout.ndim; d++)
        if (wk_has_dim(dims, d)) layout.size[d] = sym_of(1);
    return layout;
}

wick_tensor *wk_gather_lines(const wk_lines *lines, wick_dtype dtype) {
    const wk_layout *input = &lines->input->layout;
    wk_layout layout = without(lines, ~lines->dims);
    layout.dtype = dtype;
    layout.offset = sym_of(0);
    if (!wk_layout_dense_like(&layout, &input, 1)) return NULL;
    for (int64_t d = layout.ndim - 1, stride = lines->length; d >= 0; d--) {
        if (wk_has_dim(lines->dims, (int)d)) continue;
        layout.size[d] = input->size[d];
        layout.stride[d] = sym_of(stride);
        stride *= sym_value(input->size[d]);
    }
    wick_tensor *copy = wk_check_sizes(&layout) ? wk_tensor_new(&layout) : NULL;
    return wk_keep_if(copy, copy && wk_copy(copy, lines->input));
}

enum { INPUT, VALUES, INDICES, ARRAYS };
enum { COLUMN = ARRAYS, NUMBER }; /* operands that count lines: along `across`, and in all */

typedef struct array {
    wk_plane home;       /* the first bundle, as it lies */
    bool is_cut;         /* into stretches */
    wick_dtype from, to; /* the input goes to its tile, and a result comes from its own */
    wk_copier copier;
    int64_t tile_at, tile_step, tile_pitch; /* the pitch is 0 if it needs no tile */
} array;

typedef struct plan {
    wk_line_loop loop;
    int64_t length;
    array of[ARRAYS];
    wick_iter *bundles;
    int across;                /* its dim along which a bundle's lines lie */
    int64_t neighbours, width; /* lines along it, and in a bundle */
    bool is_interleaved;       /* neighbours in a tile share cache lines at home */
    int64_t per_task;          /* parts of bundles */
    /* For each worker: the loop's scratch, the lines' states, then the tiles. */
    char *memory;
    int64_t worker_bytes;
} plan;

/* ---- Running ---- */

static wk_plane row_of(wk_plane plane, int64_t row) {
    return plane.data ? wk_plane_at(plane, 0, row) : plane;
}

/* To an array's tile, or from it. */
static bool move_lines(const plan *p, const array *x, wk_plane to, wk_plane from,
                       const wk_line *bundle) {
    if (!p->loop.on_all_threads) {
        wk_copy_plane(&x->copier, to, from, bundle->length, bundle->count);
        return true;
    }
    wick_iter it;
    wk_iter_init_sizes(&it, (int64_t[]){bundle->count, bundle->length}, 2);
    wk_iter_add_strided(&it, to.data, x->to, (int64_t[]){to.pitch, to.step});
    wk_iter_add_strided(&it, from.data, x->from, (int64_t[]){from.pitch, from.step});
    wk_iter_arrange(&it);
    return wk_iter_blocks(&it, wk_copy_block, (void *)&x->copier);
}

static void run_panels(const plan *p, const wk_line *bundle) {
    const wk_copier *load = &p->of[INPUT].copier, *store = &p->of[VALUES].copier;
    char *tile = bundle->scratch + p->of[INPUT].tile_at;
    int64_t size = load->to_size, length = p->length;
    wk_line panel = *bundle;
    for (int64_t row = 0; row < bundle->count; row += p->loop.most) {
        int64_t count = wk_min(p->loop.most, bundle->count - row);
        int64_t pitch = size * (count < p->loop.most ? wk_round_up(count, p->loop.lanes) : count);
        if (pitch > count * size) memset(tile, 0, (size_t)(length * pitch));
        wk_copy_plane(load, (wk_plane){tile, size, pitch},
                      wk_plane_transposed(wk_plane_at(bundle->input, 0, row)), count, length);
        panel.count = count;
        panel.input = (wk_plane){tile, pitch, size};
        panel.values = row_of(bundle->values, row);
        panel.indices = row_of(bundle->indices, row);
        p->loop.side_by_side(p->loop.context, &panel);

        if (p->loop.results != WK_RESULTS_IN_PANEL) continue;
        if (panel.values.step == store->to_size)
            wk_copy_plane(store, panel.values, panel.input, length, count);
        else
            wk_copy_plane(store, wk_plane_transposed(panel.values), (wk_plane){tile, size, pitch},
                          count, length);
    }
}

static bool run_each_line(const wk_line_loop *loop, const wk_line *bundle) {
    wk_line line = *bundle;
    line.count = 1;
    for (int64_t row = 0; row < bundle->count; row++, line.number++) {
        line.input.data = row_of(bundle->input, row).data;
        line.source.data = row_of(bundle->source, row).data;
        line.values.data = row_of(bundle->values, row).data;
        line.indices.data = row_of(bundle->indices, row).data;
        line.state = bundle->state + row * loop->state_bytes;
        if (loop->in_turn)
            loop->in_turn(loop->context, &line);
        else if (!loop->on_all_threads(loop->context, &line))
            return false;
    }
    return true;
}

static bool run_stretch(const plan *p, const wk_plane *home, wk_line *bundle) {
    wk_plane far[ARRAYS], *near[] = {&bundle->input, &bundle->values, &bundle->indices};
    for (int a = 0; a < ARRAYS; a++) {
        const array *x = &p->of[a];
        far[a] = x->is_cut ? wk_plane_at(home[a], bundle->first, 0) : home[a];
        *near[a] = x->tile_pitch
                       ? (wk_plane){bundle->scratch + x->tile_at, x->tile_step, x->tile_pitch}
                       : far[a];
    }
    const array *input = &p->of[INPUT];
    if (input->tile_pitch && !move_lines(p, input, bundle->input, far[INPUT], bundle)) return false;
    if (p->loop.side_by_side)
        run_panels(p, bundle);
    else if (!run_each_line(&p->loop, bundle))
        return false;
    for (int a = VALUES; a < ARRAYS; a++) {
        if (p->of[a].tile_pitch && !move_lines(p, &p->of[a], far[a], *near[a], bundle))
            return false;
    }
    return true;
}

/* Only a loop that has all threads can fail. */
static bool run_part(const plan *p, int64_t number, int64_t part, char *memory) {
    int64_t offset[WK_ITER_MAX_OPERANDS];
    wk_iter_offsets(p->bundles, 0, number, offset);
    wk_plane home[ARRAYS];
    for (int a = 0; a < ARRAYS; a++) {
        home[a] = p->of[a].home;
        if (home[a].data) home[a].data += offset[a];
    }
    wk_line bundle = {.count = wk_min(p->width, p->neighbours - offset[COLUMN]),
                      .scratch = memory,
                      .number = offset[NUMBER],
                      .part = part,
                      .state = memory + p->loop.scratch_bytes,
                      .source = home[INPUT]};

    int64_t begin = part * p->loop.part_length;
    int64_t end = part == p->loop.parts - 1 ? p->length : begin + p->loop.part_length;
    for (bundle.first = begin; bundle.first < end; bundle.first += p->loop.stretch) {
        bundle.length = wk_min(p->loop.stretch, end - bundle.first);
        bundle.opens = bundle.first == begin;
        bundle.closes = bundle.first + bundle.length == end;
        if (!run_stretch(p, home, &bundle)) return false;
    }
    return true;
}

/* Parts are taken in the order of memory. */
static void run_task(void *context, int64_t task, int worker) {
    const plan *p = context;
    int64_t bundles = p->bundles->numel, parts = p->loop.parts;
    int64_t end = wk_min((task + 1) * p->per_task, bundles * parts);
    char *memory = p->memory + worker * p->worker_bytes;
    for (int64_t i = task * p->per_task; i < end; i++) {
        if (p->is_interleaved)
            run_part(p, i % bundles, i / bundles, memory);
        else
            run_part(p, i / parts, i % parts, memory);
    }
}

/* ---- Planning ---- */

/* Bytes between the elements of a line, or -1 if they are not evenly spaced. */
static int64_t input_step(const wk_lines *lines) {
    if (lines->dims == 1U << lines->dim) return wk_step(lines->input, lines->dim);
    wk_layout line = without(lines, ~lines->dims);
    wick_iter it;
    wk_iter_init(&it, &line);
    const wk_operand *elements = wk_iter_add_layout(&it, NULL, &line);
    wk_iter_arrange(&it);
    return it.size[0] == it.numel ? elements->stride[0] : -1;
}

/* Adds it to the iterator, which so far has the input's dims. */
static void add_array(plan *p, int a, const wk_lines *lines, const wick_tensor *tensor) {
    int64_t stride[WICK_MAX_DIMS] = {0};
    if (!tensor) {
        wk_iter_add_strided(p->bundles, NULL, WICK_UINT8, stride);
        return;
    }
    int64_t size = wk_itemsize(wk_dtype(tensor)), reach = size;
    bool is_reduced = a != INPUT && p->loop.results == WK_RESULTS_REDUCED;
    for (int d = wk_ndim(lines->input) - 1; d >= 0; d--) {
        if (wk_has_dim(lines->dims, d)) continue;
        stride[d] = is_reduced ? reach : wk_step(tensor, d);
        reach *= wk_size(lines->input, d);
    }
    wk_iter_add_strided(p->bundles, NULL, wk_dtype(tensor), stride);
    int64_t step = is_reduced       ? reach
                   : p->length == 1 ? size
                   : a == INPUT     ? input_step(lines)
                                    : wk_step(tensor, lines->dim);
    p->of[a].home = (wk_plane){wk_data(tensor), step};
}

/* For an array that the loop sees as `seen`, and contiguous unless it is in a panel. */
static void plan_copies(plan *p, int a, wick_dtype seen, bool is_in_panel) {
    array *x = &p->of[a];
    if (!x->home.data) return;
    wick_dtype stored = p->bundles->operand[a].dtype;
    x->from = a == INPUT ? stored : seen;
    x->to = a == INPUT ? seen : stored;
    x->copier = wk_copier_for(x->from, a == INPUT ? p->loop.via : seen, x->to);
    x->is_cut = true;
    x->tile_step = wk_itemsize(seen);
    if (is_in_panel || wk_is_tile(&x->copier, x->home, p->length, 1)) return;
    /* An odd number of cache lines, so that the rows of a tile use different sets. */
    x->tile_pitch =
        (wk_ceil_div(p->loop.stretch * x->tile_step, WK_CACHE_LINE) | 1) * WK_CACHE_LINE;
}

/* Bundles lie along the innermost dim. Panels take the innermost that fills their lanes, or else
 * the longest. */
static void find_neighbours(plan *p) {
    const int64_t *size = p->bundles->size;
    for (int d = 1; d < p->bundles->ndim && size[p->across] < p->loop.lanes; d++)
        if (size[d] > size[p->across]) p->across = d;
    p->neighbours = size[p->across];
    for (int a = 0; a < ARRAYS; a++) {
        array *x = &p->of[a];
        x->home.pitch = p->bundles->operand[a].stride[p->across];
        p->is_interleaved |= x->tile_pitch && x->home.pitch < x->home.step;
    }
}

static int64_t bundle_width(const plan *p, int workers) {
    int64_t line_bytes = 0, size = wk_itemsize(p->loop.dtype);
    for (int a = 0; a < ARRAYS; a++) line_bytes += p->of[a].tile_pitch;
    int64_t worth_a_task = wk_ceil_div(WK_GRAIN, p->length);
    if (line_bytes == 0) return worth_a_task;
    int64_t fit =
        wk_max(TILE_BYTES / line_bytes, wk_min(WK_CACHE_LINE / size, WIDE_TILE_BYTES / line_bytes));
    if (p->loop.on_all_threads) fit = LONG_TILE_BYTES / line_bytes;
    fit = wk_min(fit, (int64_t)(wick_memory_budget() / 8) / workers / line_bytes);
    int64_t share = wk_ceil_div(p->bundles->numel * p->loop.parts, workers);
    return wk_min(wk_min(fit, BUNDLE_WIDTH / size), p->is_interleaved ? share : worth_a_task);
}

/* From here on the iterator is over bundles. */
static void make_bundles(plan *p, int workers) {
    int64_t most = p->loop.most;
    p->width = p->loop.side_by_side ? most * wk_ceil_div(PANELS_ELEMENTS, most * p->length)
                                    : wk_min(bundle_width(p, workers), most ? most : INT64_MAX);
    p->width = wk_max(wk_min(p->width, p->neighbours), 1);
    wick_iter *it = p->bundles;
    it->operand_count = NUMBER + 1;
    for (int64_t d = 0, inner = 1; d < it->ndim; inner *= it->size[d++]) {
        it->operand[COLUMN].stride[d] = d == p->across;
        it->operand[NUMBER].stride[d] = inner;
    }
    for (int k = 0; k < it->operand_count; k++) it->operand[k].stride[p->across] *= p->width;
    it->size[p->across] = wk_ceil_div(p->neighbours, p->width);
    it->numel = it->numel / p->neighbours * it->size[p->across];
    p->per_task = wk_ceil_div(WK_GRAIN, p->width * p->loop.part_length);
}

static void lay_out_memory(plan *p) {
    const wk_line_loop *loop = &p->loop;
    p->worker_bytes = loop->scratch_bytes + p->width * loop->state_bytes;
    for (int a = 0; a < ARRAYS; a++) {
        p->of[a].tile_at = p->worker_bytes;
        p->worker_bytes += p->width * p->of[a].tile_pitch;
        if (a == INPUT && loop->side_by_side)
            p->worker_bytes += p->length * wk_itemsize(loop->dtype) *
                               wk_min(wk_round_up(p->width, loop->lanes), loop->most);
    }
}

static bool run_plan(plan *p, int workers) {
    int64_t tasks = wk_ceil_div(p->bundles->numel * p->loop.parts, p->per_task);
    workers = (int)wk_min(workers, tasks);
    size_t bytes = (size_t)(workers * p->worker_bytes);
    p->memory = bytes > 0 ? wk_block_alloc(bytes) : WK_NO_MEMORY;
    bool ok = p->memory && (p->loop.on_all_threads || wk_parallel_on(workers, tasks, run_task, p));
    for (int64_t i = 0; ok && p->loop.on_all_threads && i < p->bundles->numel; i++)
        ok = run_part(p, i, 0, p->memory);
    if (bytes > 0) wk_block_free(p->memory, bytes);
    return ok;
}

static bool run_gathered(wk_lines lines, const wk_line_loop *loop) {
    wick_tensor *gathered = wk_gather_lines(&lines, loop->via);
    lines.input = gathered;
    bool ok = gathered && wk_run_lines(&lines, loop);
    wick_release(gathered);
    return ok;
}

bool wk_run_lines(const wk_lines *lines, const wk_line_loop *loop) {
    wick_iter bundles;
    plan p = {*loop, lines->length, .bundles = &bundles};
    if (loop->parts == 0) {
        p.loop.parts = 1;
        p.loop.part_length = p.loop.stretch = p.length;
    }
    p.loop.scratch_bytes = wk_round_up(loop->scratch_bytes, WK_CACHE_LINE);
    p.loop.state_bytes = wk_round_up(loop->state_bytes, WK_CACHE_LINE);

    wk_layout others = without(lines, lines->dims);
    wk_iter_init(&bundles, &others);
    add_array(&p, INPUT, lines, lines->input);
    if (p.of[INPUT].home.step < 0) return run_gathered(*lines, loop);
    add_array(&p, VALUES, lines, lines->values);
    add_array(&p, INDICES, lines, lines->indices);
    plan_copies(&p, INPUT, loop->dtype, loop->side_by_side);
    if (loop->results == WK_RESULTS_CONTIGUOUS || loop->results == WK_RESULTS_IN_PANEL) {
        plan_copies(&p, VALUES, loop->dtype, loop->results == WK_RESULTS_IN_PANEL);
        plan_copies(&p, INDICES, WICK_INT64, false);
    }
    wk_iter_arrange(&bundles);
    find_neighbours(&p);

    int workers =
        loop->on_all_threads ? 1 : wk_workers_for(wk_ceil_div(lines->count * p.length, WK_GRAIN));
    make_bundles(&p, workers);
    lay_out_memory(&p);
    return run_plan(&p, workers);
}
