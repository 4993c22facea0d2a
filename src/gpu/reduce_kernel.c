/* In the text, sink N has the lane type vecN, the datum inN and the states sN[HELD]. */
#include "gpu/reduce_kernel.h"

#define EACH_HELD "#pragma unroll\nfor (int h = 0; h < HELD; h++)"
#define EACH_SLOT "\n#pragma unroll\nfor (int i = 0; i < %d; i++)"

static wk_code name_of(const wk_gpu_sink *d, const char *name) {
    return wk_reducer_name(d->text->element, d->text->lane, name);
}

static wk_code step_of(const wk_gpu_sink *d, const char *step) {
    return name_of(d, wk_code_of("%s_%s", d->text->traits().name, step).text);
}

static void declare_sink(wk_kernel *k, const wk_gpu_pass *p, int n) {
    const wk_gpu_sink *d = &p->sinks[n];
    const wk_reduce_args *args = &d->reduction->args;
    wk_emit(k, "typedef %s vec%d;\nSHARED vec%d exchange%d[%d][%d];", name_of(d, "vec").text, n, n,
            n, d->slots, WK_GROUP_SIZE);
    wk_emit(k, "vec%d s%d[HELD][%d], other%d[%d];\n%s in%d;", n, n, WK_MAX_SLOTS, n, WK_MAX_SLOTS,
            name_of(d, "datum").text, n);
    wk_emit(k, "in%d.x = in%d.y = in%d.index = 0;", n, n, n);
    const double reals[] = {(double)p->length, args->p, args->q};
    const int64_t integers[] = {args->low, args->high};
    for (int i = 0; i < 3; i++) {
        wk_emit(k, "in%d.args.%s = %s;", n, (const char *[]){"count", "p", "q"}[i],
                wk_element_word(k, &reals[i], WICK_FLOAT64).text);
        wk_emit(k, "in%d.args.%s = %s;", n, (const char *[]){"low", "high", "flags"}[i],
                (i < 2 ? wk_long_word(k, integers[i]) : wk_setting(k, args->flags)).text);
    }
}

/* A thread past the last result does the work of the first, so that all reach each barrier. */
static void emit_start(wk_kernel *k, const wk_gpu_pass *p, const wk_gpu_stage *s) {
    wk_emit(k, "enum { HELD = %d };", s->held);
    for (int n = 0; n < p->count; n++) declare_sink(k, p, n);
    wk_emit(k, "const position lanes = %s;", wk_setting(k, s->lanes).text);
    wk_emit(k, "const position places = %d / lanes;", WK_GROUP_SIZE);
    wk_emit(k, "const bool along = %s;", wk_setting(k, s->along).text);
    wk_emit(k, "position lane = along ? (quantity)THREAD %% lanes : (quantity)THREAD / places;\n"
               "position place = along ? (quantity)THREAD / lanes : (quantity)THREAD %% places;\n"
               "position split = 0, block = GROUP;");
    if (s->splits > 1) {
        wk_code blocks = wk_word(k, s->blocks);
        wk_code split = wk_emit_quotient(k, "GROUP", blocks, s->blocks);
        wk_emit(k, "split = %s;\nblock -= split * %s;", split.text, blocks.text);
    }
    wk_emit(k, "position results = %s, result = (block * places + place) * HELD;",
            wk_word(k, p->results).text);
    wk_emit(k,
            "bool delivers = result < results && lane == 0;\nif (result >= results) result = 0;");
}

/* ---- Absorbing ---- */

static wk_code emit_input(wk_kernel *k, const wk_gpu_pass *p, int input, const char *at,
                          int width) {
    const wick_tensor *tensor = p->sinks->reduction->inputs[input];
    wick_dtype dtype = wk_dtype(tensor);
    wk_grid kept = wk_grid_of(&p->sinks->kept, input, dtype);
    wk_grid reduced = wk_grid_of(&p->reduced, input, dtype);
    int64_t start = sym_value(tensor->layout.offset);
    wk_place place = p->absorbing.held > 1
                         ? (wk_place){start, kept, "result", &reduced, at, width}
                         : (wk_place){start, reduced, at, &kept, "result", width, p->has_edges};
    return wk_emit_read(k, tensor->storage, dtype, &place);
}

/* Those of a part count through the whole. */
static void emit_index(wk_kernel *k, const wk_gpu_sink *d, int n, const char *at) {
    const wk_reduction *r = d->reduction;
    wk_code index = wk_code_of("%s + j / HELD", at);
    if (r->whole) {
        k->wide |= sym_value(wk_numel(r->whole)) > INT32_MAX / 2;
        index = wk_emit_offset(k, &d->indices, index.text);
        wk_emit(k, "%s += %s;", index.text, wk_word(k, r->first_index).text);
    }
    wk_emit(k, "in%d.index = (vec%d)(%s);", n, n, index.text);
}

static void emit_counted_step(wk_kernel *k, const wk_gpu_sink *d, int n) {
    wk_emit(k, "if (%s && (in%d.x != in%d.x || in%d.y != in%d.y)) continue;",
            wk_setting(k, (d->reduction->args.flags & WK_TAKE_NO_NAN) != 0).text, n, n, n, n);
    wk_emit(k, "if (present%d[j %% HELD]++ == 0) %s(state, in%d);", n, step_of(d, "do_start").text,
            n);
}

static void emit_settling(wk_kernel *k, const wk_gpu_pass *p) {
    wk_emit(k, "unsettled = 0;");
    for (int n = 0; n < p->count; n++) {
        if (p->sinks[n].text->traits().settles)
            wk_emit(k, EACH_HELD " %s(s%d[h]);", step_of(&p->sinks[n], "settle").text, n);
    }
}

/* Reads `taken` elements from `at` for each result that is held, and starts from them or absorbs
 * them. */
static void emit_steps(wk_kernel *k, const wk_gpu_pass *p, const char *at, int taken, bool starts) {
    const wk_reduction *first = p->sinks->reduction;
    int width = p->absorbing.held * taken;
    wk_code stored[WK_REDUCE_MAX_INPUTS];
    for (int i = 0; i < first->input_count; i++) stored[i] = emit_input(k, p, i, at, width);
    k->reusable = k->buffer_count;
    for (int n = 0; n < p->count; n++) {
        const wk_gpu_sink *d = &p->sinks[n];
        const wk_reduction *r = d->reduction;
        if (starts && r->counts) continue;
        wk_code values[WK_REDUCE_MAX_INPUTS];
        for (int i = 0; i < first->input_count; i++) {
            values[i] = wk_emit_convert_via(k, stored[i], wk_dtype(r->inputs[i]), r->read_as,
                                            d->text->lane, width);
        }
        wk_emit(k, "#pragma unroll\nfor (int j = 0; j < %d; j++) {\nvec%d *state = s%d[j %% HELD];",
                width, n, n);
        wk_emit(k, "in%d.x = %s[j];\nin%d.y = %s[j];", n, values[0].text, n,
                values[first->input_count - 1].text);
        if (r->indexed) emit_index(k, d, n, at);
        if (r->counts) emit_counted_step(k, d, n);
        wk_emit(k, "%s(state, in%d);", step_of(d, starts ? "do_start" : "do_absorb").text, n);
        if (taken > WK_ROW_GROUP && d->text->traits().settles)
            wk_emit(k, "if (j == %d) %s(state);", taken / 2 - 1, step_of(d, "settle").text);
        wk_emit(k, "}");
    }
    if (starts) return;
    wk_emit(k, "absorbed += %d;\nif ((unsettled += %d) > %d) {", taken, taken,
            WK_ROW_GROUP - p->taken);
    emit_settling(k, p);
    wk_emit(k, "}");
}

/* Sets `begin` and `end`, between which a result's positions lie. */
static void emit_segment(wk_kernel *k, const wk_gpu_pass *p) {
    const wk_segments *segments = p->segments;
    const wk_reduction *r = p->sinks->reduction;
    int dim = wk_first_reduced(r);
    int64_t inner = 1;
    for (int d = dim + 1; d < r->shape->ndim; d++) inner *= sym_value(r->shape->size[d]);
    wk_grid grid = {3, {inner, wk_size(r->results[0], dim), 1}, {0, 1, 0}};
    wk_code number = wk_emit_offset(k, &grid, "result");
    if (segments->starts) {
        wk_emit(k, "GLOBAL int *starts = %s + %s;\nbegin = starts[0], end = starts[1];",
                wk_buffer(k, segments->starts, WICK_INT32).text, number.text);
        return;
    }
    wk_emit(k, "begin = %s * %s;", number.text, wk_word(k, segments->step).text);
    wk_emit(k, "begin += %s;", wk_word(k, segments->first).text);
    wk_emit(k, "end = begin + %s;", wk_word(k, segments->longest).text);
    wk_emit(k, "end = min(end, %s);\nif (begin < 0) begin = 0;", wk_word(k, p->reduced.numel).text);
}

/* Moves `begin` and `end` in to where the first input's elements are aligned. */
static void emit_alignment(wk_kernel *k, const wk_gpu_pass *p) {
    const wick_tensor *input = p->sinks->reduction->inputs[0];
    wk_grid kept = wk_grid_of(&p->sinks->kept, 0, wk_dtype(input));
    wk_code row = wk_emit_offset(k, &kept, "result");
    wk_emit(k, "begin = -(%s + %s) & %d;\nend -= (end - begin) & %d;", row.text,
            wk_word(k, sym_value(input->layout.offset)).text, p->taken - 1, p->taken - 1);
}

/* The lanes of a group start from one element, so that their states merge with the least work. */
static void emit_absorbing(wk_kernel *k, const wk_gpu_pass *p) {
    wk_emit(k, "position length = %s, begin = 0, end = length, absorbed = 0, unsettled = 0;",
            wk_word(k, p->length).text);
    if (p->segments) emit_segment(k, p);
    if (p->has_edges) emit_alignment(k, p);
    bool any_is_plain = false;
    for (int n = 0; n < p->count; n++) {
        any_is_plain |= !p->sinks[n].reduction->counts;
        if (!p->sinks[n].reduction->counts) continue;
        wk_emit(k, "position present%d[HELD];\n" EACH_HELD " present%d[h] = 0, %s(s%d[h], in%d);",
                n, n, step_of(&p->sinks[n], "do_start").text, n, n);
    }
    wk_emit(k, "position first = split * lanes * %d;", p->taken);
    if (any_is_plain) emit_steps(k, p, "first", 1, true);
    if (p->has_edges) { /* One lane takes those before the runs, and then those after them. */
        wk_emit(k, "#pragma unroll 1\nfor (int side = 0;; side++) {\n"
                   "position stop = split > 0 || lane > 0 ? 0 : side ? length : begin;\n"
                   "#pragma unroll 1\nfor (position at = side ? end : 0; at < stop; at++) {");
        emit_steps(k, p, "at", 1, false);
        wk_emit(k, "}\nif (side) break;");
    }
    bool has_many_states = p->sinks->slots * p->absorbing.held >= 16; /* to keep in 64 registers */
    int64_t stride = p->absorbing.splits * p->absorbing.lanes * p->taken;
    wk_emit(k, "position stride = %s;",
            (p->absorbing.splits > 1 ? wk_word(k, stride) : wk_setting(k, (int)stride)).text);
    wk_emit(k,
            "#pragma unroll %d\nfor (position at = begin + first + lane * %d; at < end; "
            "at += stride) {",
            k->small          ? 1
            : has_many_states ? 2
                              : 4,
            p->taken);
    if (p->segments && p->segments->order)
        wk_emit(k, "position member = %s[at];", wk_buffer(k, p->segments->order, WICK_INT32).text);
    emit_steps(k, p, p->segments && p->segments->order ? "member" : "at", p->taken, false);
    wk_emit(k, p->has_edges ? "}\n}" : "}");
    emit_settling(k, p);
    for (int n = 0; n < p->count; n++) {
        const wk_gpu_sink *d = &p->sinks[n];
        wk_code count = wk_code_of(d->reduction->counts ? "present%d[h]" : "absorbed", n);
        int slots[] = {d->text->traits().count_slot, d->reduction->counts ? d->slots - 1 : 0};
        for (int i = 0; i < 2; i++) {
            if (slots[i]) wk_emit(k, EACH_HELD " s%d[h][%d] = %s;", n, slots[i], count.text);
        }
    }
}

/* ---- Merging and delivering ---- */

/* Of otherN into sN[h]. A state that counts no elements has not been started from one. */
static void emit_merge(wk_kernel *k, const wk_gpu_sink *d, int n) {
    int last = d->slots - 1;
    if (d->reduction->counts) {
        wk_emit(k, "vec%d both = s%d[h][%d] + other%d[%d];", n, n, last, n, last);
        wk_emit(k, "if (s%d[h][%d] == 0) {" EACH_SLOT " s%d[h][i] = other%d[i];", n, last, last, n,
                n);
        wk_emit(k, "} else if (other%d[%d] != 0)", n, last);
    }
    wk_emit(k, "%s(s%d[h], other%d, in%d);", step_of(d, "do_merge").text, n, n, n);
    if (d->reduction->counts) wk_emit(k, "s%d[h][%d] = both;", n, last);
}

static void emit_tree(wk_kernel *k, const wk_gpu_sink *d, int n) {
    wk_emit(k, "for (position reach = lanes / 2; reach > 0; reach /= 2) {\n"
               "position apart = along ? reach : reach * places;");
    wk_emit(k, "if (IN_WARP(apart)) {" EACH_SLOT " other%d[i] = FROM_ABOVE(s%d[h][i], apart);",
            d->slots, n, n);
    wk_emit(k, "} else {" EACH_SLOT " exchange%d[i][THREAD] = s%d[h][i];\nBARRIER;", d->slots, n,
            n);
    wk_emit(k, EACH_SLOT " other%d[i] = exchange%d[i][(THREAD + apart) & %d];\nBARRIER;\n}",
            d->slots, n, n, WK_GROUP_SIZE - 1);
    wk_emit(k, "if (lane < reach) {");
    emit_merge(k, d, n);
    wk_emit(k, "}\n}");
}

static void emit_results(wk_kernel *k, const wk_gpu_sink *d, int n) {
    const wk_reduction *r = d->reduction;
    if (r->counts) wk_emit(k, "in%d.args.count = s%d[h][%d];", n, n, d->slots - 1);
    wk_emit(k, "%s(s%d[h], in%d);", step_of(d, "do_finish").text, n, n);
    if (r->counts && wk_is_floating(d->text->lane)) {
        wk_emit(k, "if (in%d.args.count < %s) s%d[h][0] = s%d[h][1] = NAN;", n,
                wk_long_word(k, r->args.least).text, n, n);
    }
    for (int i = 0; i < r->result_count; i++) {
        wick_dtype dtype = r->result_dtypes[i];
        wk_grid grid = wk_grid_of(&d->kept, r->input_count + i, dtype);
        wk_code slot = wk_code_of("(s%d[h] + %d)", n, r->first_slot + i);
        wk_place place = {sym_value(r->results[i]->layout.offset), grid, "result + h", .width = 1};
        wk_emit_write(k, r->results[i]->storage, dtype, &place,
                      wk_emit_convert(k, slot, d->text->lane, dtype, 1));
    }
}

static bool finish(wk_kernel *k, const wk_gpu_pass *p, const wk_gpu_stage *s) {
    wk_emit(k, EACH_HELD " {");
    for (int n = 0; n < p->count; n++) emit_tree(k, &p->sinks[n], n);
    wk_emit(k, "if (delivers) {");
    for (int n = 0; n < p->count; n++) {
        const wk_gpu_sink *d = &p->sinks[n];
        if (s->splits == 1 && !d->states) {
            emit_results(k, d, n);
            continue;
        }
        wk_grid grid = wk_grid_of(&d->kept, d->reduction->input_count, WICK_UINT8);
        wk_code at =
            s->splits > 1 ? wk_code_of("result + h") : wk_emit_offset(k, &grid, "result + h");
        wk_code to = wk_buffer(k, s->splits > 1 ? d->partials : d->states, d->text->lane);
        wk_emit(k, EACH_SLOT " %s[(split * %d + i) * results + %s] = s%d[h][i];", d->slots, to.text,
                d->slots, at.text, n);
    }
    wk_emit(k, "}\n}");
    return wk_kernel_run(k, s->blocks * s->splits);
}

bool wk_run_absorbing(const wk_gpu_pass *p) {
    wk_kernel k;
    wk_kernel_begin(&k, p->device, p->results * p->length);
    emit_start(&k, p, &p->absorbing);
    emit_absorbing(&k, p);
    return finish(&k, p, &p->absorbing);
}

/* There are as many splits as lanes at least. */
bool wk_run_merging(const wk_gpu_pass *p) {
    wk_kernel k;
    wk_kernel_begin(&k, p->device, 0);
    emit_start(&k, p, &p->merging);
    wk_emit(&k, "for (position part = lane; part < %s; part += lanes) {\nconst int h = 0;",
            wk_word(&k, p->absorbing.splits).text);
    for (int n = 0; n < p->count; n++) {
        const wk_gpu_sink *d = &p->sinks[n];
        wk_emit(&k, EACH_SLOT " other%d[i] = %s[(part * %d + i) * results + result];", d->slots, n,
                wk_buffer(&k, d->partials, d->text->lane).text, d->slots);
        wk_emit(&k, "if (part == lane) {" EACH_SLOT " s%d[h][i] = other%d[i];\n} else {", d->slots,
                n, n);
        emit_merge(&k, d, n);
        wk_emit(&k, "}");
    }
    wk_emit(&k, "}");
    return finish(&k, p, &p->merging);
}
