/* A scan is a reducer that is finished after every element. One kernel serves every layout.
 *
 * A group's threads are some scans by `lanes` that share each of them, arranged so that
 * neighbouring threads touch neighbouring memory. The group goes along a tile at a time: each lane
 * reduces a few consecutive elements, the lanes scan their states, and each goes over its elements
 * again from the state before them. When there are few scans, they are split among groups: a first
 * launch leaves the state of each part, and in the second a group starts by merging those before
 * its own. The order depends on shape and layout alone, and nothing is atomic. */
#include "gpu/scan.h"

#include "gpu/kernel.h"

#include <math.h>

enum {
    ITEMS = 8, /* a lane's elements in a tile */
    ENOUGH_GROUPS = 1024,
    LEAST_TILES = 4, /* in a part */
    MOST_SLOTS = 3,  /* of the reducers below */
    WARP = 32,
};

typedef struct rule {
    const char *reducer;
    const char *real_start, *integer_start; /* an element for the state of none to start from */
} rule;

static const rule rules[] = {
    [WK_SCAN_SUM] = {"sum", "0", "0"},
    [WK_SCAN_PRODUCT] = {"product", "0", "0"},
    [WK_SCAN_LOG_SUM_EXP] = {"logsumexp", "-INFINITY", NULL},
    [WK_SCAN_MAX] = {"argmax", "-INFINITY", "-0x7fffffffffffffffL - 1"},
    [WK_SCAN_MIN] = {"argmin", "INFINITY", "0x7fffffffffffffffL"},
};

/* In the result, element `step` of a scan is at (line * steps + step) * columns + column. */
typedef struct plan {
    wk_scan_kind kind;
    wick_tensor *result, *indices;
    const wick_tensor *input;
    wick_dtype element, lane; /* the variant of the reducer */
    wk_grid source;           /* the input, in the order of the result */
    int64_t count, steps, columns, scans;
    int64_t lanes, lane_step, blocks, splits, tiles; /* the tiles are those of one part */
    wk_storage *partials;                            /* [split][slot][scan] */
} plan;

static wk_code step_of(const plan *p, const char *step) {
    return wk_reducer_name(p->element, p->lane,
                           wk_code_of("%s_%s", rules[p->kind].reducer, step).text);
}

#define EACH_SLOT "\n#pragma unroll\nfor (int i = 0; i < SLOTS; i++) "

static void emit_start(wk_kernel *k, const plan *p, bool totals_only) {
    const rule *r = &rules[p->kind];
    wk_emit(k, "typedef %s vec;", wk_type_name(p->lane));
    wk_emit(k, "enum { SLOTS = %s, ITEMS = %d };", step_of(p, "slots").text, ITEMS);
    wk_emit(k, "SHARED vec exchange[SLOTS][%d];", WK_GROUP_SIZE);
    const struct {
        const char *name;
        int64_t value;
    } words[] = {{"steps", p->steps},   {"columns", p->columns},     {"scans", p->scans},
                 {"lanes", p->lanes},   {"lane_step", p->lane_step}, {"tiles", p->tiles},
                 {"blocks", p->blocks}, {"totals_only", totals_only}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        wk_emit(k, "position %s = %s;", words[i].name, wk_word(k, words[i].value).text);
    wk_emit(k, "position lane = THREAD / lane_step %% lanes, split = GROUP / blocks;");
    wk_emit(k, "position scan = GROUP %% blocks * (%d / lanes) + THREAD %% lane_step +",
            WK_GROUP_SIZE);
    wk_emit(k, "THREAD / (lane_step * lanes) * lane_step;\nbool live = scan < scans;");
    wk_emit(k, "position origin = live ? scan / columns * steps * columns + scan %% columns : 0;");
    wk_emit(k, "GLOBAL vec *partials = %s;", wk_buffer(k, p->partials, p->lane).text);
    wk_emit(k, "vec x[ITEMS], none[SLOTS], carry[SLOTS], own[SLOTS], other[SLOTS];");
    wk_emit(k, "%s in;", wk_reducer_name(p->element, p->lane, "datum").text);
    wk_emit(k, "in.args.count = in.args.p = in.args.q = 0;");
    wk_emit(k, "in.args.low = in.args.high = in.args.flags = 0;");
    wk_emit(k, "in.x = %s;\nin.y = 0;\nin.index = 1;",
            p->lane == WICK_INT64 ? r->integer_start : r->real_start);
    wk_emit(k, "%s(none, in);" EACH_SLOT "carry[i] = none[i];", step_of(p, "do_start").text);
}

/* Takes element `item` into `own`. The reducers of extremes give a tie to the lowest index, and a
 * scan to the latest, so they are given the indices negated. */
static void emit_absorb(wk_kernel *k, const plan *p) {
    wk_emit(k, "in.x = x[item];");
    if (p->indices) {
        wk_emit(k, "in.index = -(vec)(first + item);\n%s(other, in);", step_of(p, "do_start").text);
        wk_emit(k, "%s(own, other, in);", step_of(p, "do_merge").text);
        return;
    }
    wk_emit(k, "%s(own, in);", step_of(p, "do_absorb").text);
    if (p->kind == WK_SCAN_PRODUCT && p->lane != WICK_INT64)
        wk_emit(k, "%s(own);", step_of(p, "settle").text);
}

/* Opens a block for each run of `width` among a lane's elements, which starts at `at`. */
static void open_runs(wk_kernel *k, int width) {
    wk_emit(k, "#pragma unroll %d\nfor (int run = 0; run < ITEMS; run += %d) {",
            k->small ? 1 : ITEMS / width, width);
    wk_emit(k, "if (!live || first + run >= steps) continue;");
    wk_emit(k, "position at = origin + (first + run) * columns;");
}

static void open_items(wk_kernel *k, int width) {
    wk_emit(k, "#pragma unroll\nfor (int w = 0; w < %d; w++) {\nint item = run + w;", width);
}

/* Leaves in `own` a lane's share of a round. Round 0 is all of a part, for its total, or else the
 * parts before it; each later round is a tile. */
static void emit_reducing(wk_kernel *k, const plan *p, int width) {
    wk_emit(k, EACH_SLOT "own[i] = none[i];\nposition first = 0;");
    wk_emit(k, "if (live && round == 0 && !totals_only) {");
    wk_emit(k, "for (position part = lane; part < split; part += lanes) {");
    wk_emit(k, EACH_SLOT "other[i] = partials[(part * SLOTS + i) * scans + scan];");
    wk_emit(k, "%s(own, other, in);\n}\n}", step_of(p, "do_merge").text);

    wk_emit(k, "for (position tile = round ? round - 1 : 0; tile < (totals_only ? tiles : round);");
    wk_emit(k, "tile++) {\nfirst = ((split * tiles + tile) * lanes + lane) * ITEMS;");
    open_runs(k, width);
    wick_dtype from = wk_dtype(p->input);
    wk_place place = {sym_value(p->input->layout.offset), p->source, "at", .width = width};
    wk_code values = wk_emit_read(k, p->input->storage, from, &place);
    values = wk_emit_convert_via(k, values, from, wk_dtype(p->result), p->lane, width);
    open_items(k, width);
    wk_emit(k, "x[item] = %s[w];", values.text);
    emit_absorb(k, p);
    wk_emit(k, "}\n}\n}");
}

/* Leaves in `own` the state before a lane's share, and in `carry` that after the last lane's. */
static void emit_lane_scan(wk_kernel *k, const plan *p) {
    wk_code merge = step_of(p, "do_merge");
    wk_emit(k, EACH_SLOT "exchange[i][THREAD] = own[i];\nBARRIER;");
    wk_emit(k, "for (position reach = 1; reach < lanes; reach *= 2) {\nif (lane >= reach) {");
    wk_emit(k, EACH_SLOT "other[i] = exchange[i][THREAD - reach * lane_step];");
    wk_emit(k, "%s(own, other, in);\n}\nBARRIER;", merge.text);
    wk_emit(k, EACH_SLOT "exchange[i][THREAD] = own[i];\nBARRIER;\n}");
    wk_emit(k, EACH_SLOT "own[i] = carry[i];\nif (lane > 0) {");
    wk_emit(k, EACH_SLOT "other[i] = exchange[i][THREAD - lane_step];");
    wk_emit(k, "%s(own, other, in);\n}", merge.text);
    wk_emit(k, EACH_SLOT "other[i] = exchange[i][THREAD + (lanes - 1 - lane) * lane_step];");
    wk_emit(k, "%s(carry, other, in);\nBARRIER;", merge.text);
}

static void emit_results(wk_kernel *k, const plan *p, int width) {
    wk_emit(k, "if (round > 0) {");
    open_runs(k, width);
    wk_emit(k, "vec found[%d];\nlong found_at[%d];", width, width);
    open_items(k, width);
    emit_absorb(k, p);
    wk_emit(k, EACH_SLOT "other[i] = own[i];\n%s(other, in);", step_of(p, "do_finish").text);
    wk_emit(k, "found[w] = other[0];\n%s}", p->indices ? "found_at[w] = -(long)other[1];\n" : "");

    /* As on the CPU, a 16-bit float is rounded from a float32. */
    wick_dtype to = wk_dtype(p->result);
    wick_dtype via = p->lane == WICK_INT64 || to == WICK_FLOAT64 ? p->lane : WICK_FLOAT32;
    wk_code values = wk_emit_convert(k, wk_code_of("found"), p->lane, via, width);
    wk_place place = {0, {1, {p->count}, {1}}, "at", .width = width};
    wk_emit_write(k, p->result->storage, to, &place, wk_emit_convert(k, values, via, to, width));
    if (p->indices)
        wk_emit_write(k, p->indices->storage, WICK_INT64, &place, wk_code_of("found_at"));
    wk_emit(k, "}\n}");
}

static bool launch(const plan *p, bool totals_only) {
    wk_kernel k;
    wk_kernel_begin(&k, wk_device_of(p->result), p->count);
    int width = p->columns == 1 ? wk_width_for(&k, p->steps, wk_dtype(p->input)) : 1;
    emit_start(&k, p, totals_only);
    wk_emit(&k, "for (position round = 0; round <= (totals_only ? 0 : tiles); round++) {");
    emit_reducing(&k, p, width);
    emit_lane_scan(&k, p);
    emit_results(&k, p, width);
    wk_emit(&k, "}\nif (totals_only && live && lane == 0) {");
    wk_emit(&k, EACH_SLOT "partials[(split * SLOTS + i) * scans + scan] = carry[i];\n}");
    return wk_kernel_run(&k, p->blocks * (p->splits - totals_only)); /* none needs the last total */
}

static void share_out(plan *p) {
    bool lanes_needless = p->columns >= WARP && p->scans >= (int64_t)ENOUGH_GROUPS * WK_GROUP_SIZE;
    p->lane_step = wk_min(wk_power_reaching(p->columns), WARP);
    p->lanes = wk_min(wk_power_reaching(lanes_needless ? 1 : wk_ceil_div(p->steps, ITEMS)),
                      WK_GROUP_SIZE / p->lane_step);
    p->blocks = wk_ceil_div(p->scans, WK_GROUP_SIZE / p->lanes);
    int64_t tiles = wk_ceil_div(p->steps, p->lanes * ITEMS);
    /* No group merges more states than it has elements. */
    int64_t most = wk_min(tiles / LEAST_TILES, (int64_t)sqrt((double)p->steps));
    p->tiles = wk_ceil_div(tiles, wk_max(wk_min(ENOUGH_GROUPS / p->blocks, most), 1));
    p->splits = wk_ceil_div(tiles, p->tiles);
}

static wk_grid source_in_order(const wick_tensor *result, const wick_tensor *input, bool flat) {
    wick_iter it;
    wk_iter_init(&it, &input->layout);
    if (!flat) wk_iter_add(&it, result);
    wk_iter_add(&it, input);
    (flat ? wk_iter_merge : wk_iter_arrange)(&it);
    return wk_grid_of(&it, it.operand_count - 1, wk_dtype(input));
}

bool wk_gpu_scan(wk_scan_kind kind, wick_tensor *result, wick_tensor *indices,
                 const wick_tensor *input, int dim) {
    plan p = {kind, result, indices, input, .count = wk_count(result)};
    if (p.count == 0) return true;
    wick_dtype to = wk_dtype(result);
    p.lane = wk_is_floating(to) ? WICK_FLOAT64 : WICK_INT64;
    bool full_range = to == WICK_FLOAT64 || kind == WK_SCAN_LOG_SUM_EXP;
    p.element = wk_is_floating(to) && !full_range ? WICK_FLOAT32 : p.lane;
    p.source = source_in_order(result, input, dim < 0);
    p.steps = dim < 0 ? p.count : wk_size(result, dim);
    p.columns = dim < 0 || p.steps == 1 ? 1 : sym_value(result->layout.stride[dim]);
    p.scans = p.count / p.steps;
    share_out(&p);

    wk_device *device = wk_device_of(result);
    int64_t states = wk_max((p.splits - 1) * p.scans, 1);
    p.partials = device->new_storage(device, (size_t)(states * MOST_SLOTS * wk_itemsize(p.lane)));
    bool done = p.partials && (p.splits == 1 || launch(&p, true)) && launch(&p, false);
    wk_storage_release(p.partials);
    return done;
}
