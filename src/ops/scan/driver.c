/* In memory order the result is [lines, steps, columns], with a scan for each line and column.
 *
 * When there are scans enough, a task runs some of them from end to end. Otherwise they are cut
 * into segments, and taken a cache-sized wave at a time: the segments' own totals on all threads,
 * then the state at the start of each, then the results on all threads. */
#include "ops/scan/driver.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "plan/copy.h"

#include <string.h>

enum {
    MAX_STATES = 1024,     /* scans that a task runs at once */
    MIN_STRIP = 256,       /* fewer columns than this make poor use of the prefetcher */
    TILE = 8192,           /* elements in a call of the kernel */
    MAX_TASK = 1 << 22,    /* elements in a task */
    MIN_WHOLE_TASKS = 8,   /* with fewer, long scans are cut */
    NARROW_SEGMENT = 8000, /* elements; not a power of two, so that lanes use different sets */
    WAVE_TASKS = 16,       /* for each thread */
};

typedef struct scan {
    const wk_scan_kernel *kernel;
    const char *in;
    char *out;
    int64_t *indices; /* or NULL */
    int64_t lines, steps, columns;
    int workers;
    /* Unless both arrays are of the kernel's dtype, elements pass through a tile. */
    wk_copier load, store, store_indices;
    char *tiles;
    int64_t tile_bytes; /* for a worker: elements, then any indices */
    wick_dtype dtype;   /* of the result */
    atomic_bool *overflowed;
} scan;

/* A wk_scan_box of any size, placed by its first element. */
typedef struct part {
    int64_t at;
    int64_t lines, steps, width;
    int64_t line_pitch;
} part;

static wk_scan_states states_from(wk_scan_states states, int64_t first) {
    return (wk_scan_states){states.value + first, states.extra + first, states.lost + first};
}

static void start(const scan *s, wk_scan_states states, int64_t count) {
    int64_t value = s->kernel->start.word;
    for (int64_t i = 0; i < count; i++) states.value[i] = value;
    memset(states.extra, 0, (size_t)count * sizeof *states.extra);
    memset(states.lost, 0, (size_t)count * sizeof *states.lost);
}

static void copy_states(wk_scan_states to, wk_scan_states from, int64_t count) {
    memcpy(to.value, from.value, (size_t)count * sizeof *to.value);
    memcpy(to.extra, from.extra, (size_t)count * sizeof *to.extra);
    memcpy(to.lost, from.lost, (size_t)count * sizeof *to.lost);
}

/* A part as it lies in the arrays. Its lines are whole ones, or segments of one. */
static wk_scan_box box_of(const scan *s, part p, wk_scan_states states) {
    wk_scan_box box = {NULL, NULL, p.lines, p.steps, p.width, p.line_pitch, s->columns, states};
    box.overflowed = s->overflowed;
    if (s->indices) {
        box.indices = s->indices + p.at;
        box.first_step = p.at / s->columns % s->steps;
        box.line_steps = p.line_pitch / s->columns % s->steps;
    }
    return box;
}

/* A part that has several lines has all their columns, so either way it is a plane. */
static void advance_in_tile(const scan *s, part p, wk_scan_states states, bool write, char *tile) {
    bool whole_rows = p.width == s->columns;
    int64_t length = whole_rows ? p.steps * p.width : p.width;
    int64_t rows = whole_rows ? p.lines : p.steps;
    int64_t pitch = whole_rows ? p.line_pitch : s->columns;
    if (pitch == length) {
        length *= rows;
        rows = 1;
    }
    int64_t in_size = s->load.from_size, size = s->load.to_size, out_size = s->store.to_size;
    wk_plane staged = {tile, size, length * size};
    wk_plane from = {(char *)s->in + p.at * in_size, in_size, pitch * in_size};
    wk_plane to = {s->out + p.at * out_size, out_size, pitch * out_size};

    wk_scan_box box = box_of(s, p, states);
    box.in = tile;
    box.out = write ? tile : NULL;
    box.indices = (int64_t *)(tile + TILE * size);
    box.line_pitch = p.steps * p.width;
    box.step_pitch = p.width;

    wk_copy_plane(&s->load, staged, from, length, rows);
    s->kernel->advance(&box);
    if (write && !wk_is_floating(s->dtype) &&
        !wk_integers_fit((const int64_t *)tile, length * rows, s->dtype))
        *s->overflowed = true;
    if (write) wk_copy_plane(&s->store, to, staged, length, rows);
    if (write && s->indices) {
        int64_t word = sizeof *s->indices;
        wk_copy_plane(&s->store_indices,
                      (wk_plane){(char *)(s->indices + p.at), word, pitch * word},
                      (wk_plane){(char *)box.indices, word, length * word}, length, rows);
    }
}

/* Advances the states over a part, and writes its results if asked to. */
static void advance(const scan *s, part p, wk_scan_states states, bool write, int worker) {
    int64_t size = s->load.to_size;
    int64_t stride = TILE / (p.lines * p.width);
    if (stride < p.steps) stride -= stride % WK_SCAN_LINES;
    for (int64_t left = p.steps; left > 0; left -= stride, p.at += stride * s->columns) {
        p.steps = wk_min(left, stride);
        if (s->tiles) {
            advance_in_tile(s, p, states, write, s->tiles + s->tile_bytes * worker);
        } else {
            wk_scan_box box = box_of(s, p, states);
            box.in = s->in + p.at * size;
            box.out = write ? s->out + p.at * size : NULL;
            s->kernel->advance(&box);
        }
    }
}

/* Whole scans. */

typedef struct whole_plan {
    const scan *scan;
    int64_t strip, strips;         /* columns in a task, and tasks across a line */
    int64_t box_lines, task_lines; /* lines at once, and in a task */
} whole_plan;

static void whole_task(void *context, int64_t task, int worker) {
    const whole_plan *plan = context;
    const scan *s = plan->scan;
    int64_t value[MAX_STATES], extra[MAX_STATES], lost[MAX_STATES];
    wk_scan_states states = {value, extra, lost};

    int64_t column = task % plan->strips * plan->strip;
    int64_t line = task / plan->strips * plan->task_lines;
    int64_t end = wk_min(line + plan->task_lines, s->lines);
    int64_t line_pitch = s->steps * s->columns;
    for (; line < end; line += plan->box_lines) {
        part p = {line * line_pitch + column, wk_min(plan->box_lines, end - line), s->steps,
                  wk_min(plan->strip, s->columns - column), line_pitch};
        bool stateless = p.width < WK_SCAN_NARROW && p.lines * p.steps * p.width <= TILE;
        if (!stateless) start(s, states, p.lines * p.width);
        advance(s, p, stateless ? (wk_scan_states){0} : states, true, worker);
    }
}

static bool scan_whole(const scan *s) {
    whole_plan plan = {.scan = s, .strip = s->columns, .box_lines = 1};
    if (s->columns > MIN_STRIP) {
        int64_t shared_out = s->columns / wk_ceil_div(s->workers, s->lines);
        int64_t widest = wk_max(wk_min(shared_out, MAX_TASK / s->steps), MIN_STRIP);
        int64_t strips = wk_ceil_div(s->columns, wk_min(widest, MAX_STATES));
        plan.strip = wk_min(wk_round_up(wk_ceil_div(s->columns, strips), 16), s->columns);
    }
    plan.strips = wk_ceil_div(s->columns, plan.strip);
    if (plan.strips == 1) {
        int64_t fit = wk_min(MAX_STATES, TILE / s->steps) / plan.strip;
        int64_t least = plan.strip < WK_SCAN_NARROW ? WK_SCAN_LINES : 1;
        plan.box_lines = wk_max(fit / WK_SCAN_LINES * WK_SCAN_LINES, least);
    }
    plan.task_lines = wk_round_up(wk_ceil_div(WK_GRAIN, s->steps * plan.strip), plan.box_lines);
    int64_t tasks = wk_ceil_div(s->lines, plan.task_lines) * plan.strips;
    return wk_parallel_on((int)wk_min(s->workers, tasks), tasks, whole_task, &plan);
}

/* Scans in segments. */

typedef struct wave {
    const scan *scan;
    part segments;         /* a line for each */
    int64_t task_segments; /* in a task */
    wk_scan_states states; /* at the start of each segment, and after the last */
    bool write;            /* the results, from those states; or else only each segment's total */
} wave;

static part segments_from(part segments, int64_t first, int64_t count) {
    segments.at += first * segments.line_pitch;
    segments.lines = wk_min(count, segments.lines - first);
    return segments;
}

static void wave_task(void *context, int64_t task, int worker) {
    const wave *w = context;
    int64_t first = task * w->task_segments;
    part p = segments_from(w->segments, first, w->task_segments);
    wk_scan_states shared = states_from(w->states, (w->write ? first : first + 1) * p.width);

    /* Its own copy, since neighbours' states share cache lines. */
    int64_t value[MAX_STATES], extra[MAX_STATES], lost[MAX_STATES];
    wk_scan_states states = {value, extra, lost};
    if (w->write) copy_states(states, shared, p.lines * p.width);
    if (!w->write) start(w->scan, states, p.lines * p.width);
    advance(w->scan, p, states, w->write, worker);
    if (!w->write) copy_states(shared, states, p.lines * p.width);
}

/* Goes on from the wave's first states, and leaves there the states after it. */
static bool run_wave(wave *w) {
    const scan *s = w->scan;
    int64_t width = w->segments.width;
    int64_t tasks = wk_ceil_div(w->segments.lines, w->task_segments);
    int workers = (int)wk_min(s->workers, tasks);

    w->write = false;
    if (!wk_parallel_on(workers, tasks, wave_task, w)) return false;
    for (int64_t i = 0; i < w->segments.lines; i++) {
        wk_scan_states before = states_from(w->states, i * width);
        wk_scan_states after = states_from(before, width);
        if (s->kernel->merge(after, before, width)) continue;
        copy_states(after, before, width);
        advance(s, segments_from(w->segments, i, 1), after, false, 0);
    }
    w->write = true;
    if (!wk_parallel_on(workers, tasks, wave_task, w)) return false;
    copy_states(w->states, states_from(w->states, w->segments.lines * width), width);
    return true;
}

/* One strip of columns of one line, starting at element `at`. */
static bool scan_strip(const scan *s, int64_t at, int64_t width) {
    bool narrow = s->columns < WK_SCAN_NARROW;
    int64_t length = narrow ? NARROW_SEGMENT / width : wk_max(WK_GRAIN / s->columns, 64);
    part all = {at, s->steps / length, length, width, length * s->columns};
    part rest = {at + all.lines * all.line_pitch, 1, s->steps % length, width, all.line_pitch};

    wave w = {.scan = s, .task_segments = narrow ? WK_SCAN_LINES : 1};
    int64_t wave_segments = w.task_segments * (s->workers > 1 ? s->workers * WAVE_TASKS : 1);
    int64_t state_count = (wave_segments + 1) * width;
    size_t bytes = 3 * (size_t)state_count * sizeof(int64_t);
    int64_t *words = wk_block_alloc(bytes);
    if (!words) return false;
    w.states = (wk_scan_states){words, words + state_count, words + 2 * state_count};

    bool ok = true;
    start(s, w.states, width);
    for (int64_t first = 0; ok && first < all.lines; first += wave_segments) {
        w.segments = segments_from(all, first, wave_segments);
        ok = wk_checkpoint(first, all.lines) && run_wave(&w);
    }
    if (ok) advance(s, rest, w.states, true, 0);
    wk_block_free(words, bytes);
    return ok;
}

static bool scan_in_segments(const scan *s) {
    for (int64_t line = 0; line < s->lines; line++) {
        for (int64_t column = 0; column < s->columns; column += MAX_STATES) {
            int64_t at = line * s->steps * s->columns + column;
            if (!scan_strip(s, at, wk_min(MAX_STATES, s->columns - column))) return false;
        }
    }
    return true;
}

/* Cutting changes how floats round, so this looks at the shape alone. */
static bool needs_segments(const scan *s) {
    int64_t task_lines = s->columns < WK_SCAN_NARROW ? WK_SCAN_LINES : 1;
    int64_t line_size = s->steps * wk_min(s->columns, MIN_STRIP);
    int64_t tasks = s->lines / task_lines * wk_ceil_div(s->columns, MIN_STRIP);
    if (line_size > MAX_TASK / task_lines) return true;
    if (tasks >= MIN_WHOLE_TASKS) return false;
    return line_size > (tasks == 0 ? WK_GRAIN : 4 * WK_GRAIN);
}

static wick_dtype kernel_dtype(wick_dtype dtype) {
    return wk_is_floating(dtype) ? wk_working_float(dtype) : WICK_INT64;
}

bool wk_run_scan(const wk_scan_op op, const wk_lines *lines, bool is_flat) {
    const wick_tensor *input = lines->input;
    wick_tensor *indices = lines->indices;
    wick_tensor result = {.storage = lines->values->storage, .layout = lines->values->layout};
    int64_t count = wk_count(input);
    wick_dtype to = wk_dtype(&result), dtype = kernel_dtype(to);
    if (is_flat && !wk_layout_dense(&result.layout, to, input->layout.size, wk_ndim(input)))
        return false;
    /* An input that lies otherwise is first cast into the result, to be scanned in place. */
    if (!wk_has_strides(input, &result.layout)) {
        if (!wk_copy(&result, input)) return false;
        input = &result;
    }
    wick_dtype from = wk_dtype(input);
    atomic_bool overflowed = false;
    scan s = {&op[dtype],  wk_data(input), wk_data(&result), .steps = lines->length,
              .dtype = to, &overflowed};
    s.workers = wk_workers_for(wk_ceil_div(count, WK_GRAIN));
    s.columns = is_flat ? 1 : s.steps > 1 ? sym_value(result.layout.stride[lines->dim]) : count;
    s.lines = lines->count / s.columns;
    s.load = wk_copier_for(from, to, dtype);
    s.store = wk_copier_for(dtype, dtype, to);
    if (indices) {
        s.indices = (int64_t *)wk_data(indices);
        s.store_indices = wk_copier_for(WICK_INT64, WICK_INT64, WICK_INT64);
    }
    s.tile_bytes = TILE * (wk_itemsize(dtype) + (indices ? wk_itemsize(WICK_INT64) : 0));
    size_t tile_bytes = (size_t)(s.workers * s.tile_bytes);
    if (from != dtype || to != dtype) {
        s.tiles = wk_block_alloc(tile_bytes);
        if (!s.tiles) return false;
    }
    bool ok = needs_segments(&s) ? scan_in_segments(&s) : scan_whole(&s);
    wk_block_free(s.tiles, tile_bytes);
    return ok && (!overflowed || wk_fail_to_fit(to));
}
