/* A program's own reducer, dressed as a kernel of one lane so that the usual driver runs it. */
#include "base/memory.h"
#include "base/options.h"
#include "graph/reducer.h"
#include "iter/copy.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <wick/reducer.h>

enum { STATE_ALIGNMENT = 16, LONGEST_NAME = 63, BLOCK_COLUMNS = 16, BLOCK_ROWS = 128 };

typedef struct custom {
    wick_op op; /* first, so that a call's op leads here */
    wk_reducer_op reducer_op;
    wk_reducer variants;
    wk_reduce_kernel kernel, counted;
    wick_reducer user;
    char name[LONGEST_NAME + 1];
    char summary[];
} custom;

static char *state_at(const custom *c, wk_states states, int64_t j) {
    return states.data + j * c->kernel.lane_bytes;
}
static bool is_pair(const custom *c) { return c->user.family == WICK_FAMILY_PAIR; }

static char *start(const custom *c, wk_states states, int64_t j) {
    char *state = memset(state_at(c, states, j), 0, c->kernel.lane_bytes);
    c->user.start(state, c->user.context);
    return state;
}

static void along(const wk_reduce_job *job) {
    const custom *c = job->args->custom;
    for (int64_t j = 0; j < job->width; j++) {
        const char *y = is_pair(c) ? job->input[1].data + j * job->input[1].pitch : NULL;
        c->user.absorb(start(c, job->states, j), job->input[0].data + j * job->input[0].pitch, y,
                       job->length, c->user.context);
    }
}

/* Turns a block of columns into runs. */
static void absorb_block(const custom *c, const wk_reduce_job *job, int64_t column, int64_t row) {
    alignas(
        WK_CACHE_LINE) char runs[WK_REDUCE_MAX_INPUTS][BLOCK_COLUMNS][BLOCK_ROWS * WK_MAX_ITEMSIZE];
    int64_t size = wk_itemsize(c->kernel.element);
    int64_t columns = wk_min(BLOCK_COLUMNS, job->width - column);
    int64_t rows = wk_min(BLOCK_ROWS, job->length - row);
    for (int k = 0; k <= is_pair(c); k++) {
        wk_plane from = {job->input[k].data + row * job->input[k].pitch + column * size,
                         job->input[k].pitch, size};
        wk_move()->run[size]((wk_plane){runs[k][0], size, sizeof runs[k][0]}, from, rows, columns);
    }
    for (int64_t j = 0; j < columns; j++) {
        c->user.absorb(state_at(c, job->states, column + j), runs[0][j],
                       is_pair(c) ? runs[1][j] : NULL, rows, c->user.context);
    }
}

static void across(const wk_reduce_job *job) {
    const custom *c = job->args->custom;
    for (int64_t j = 0; !job->resume && j < job->width; j++) start(c, job->states, j);
    for (int64_t row = 0; row < job->length; row += BLOCK_ROWS) {
        for (int64_t column = 0; column < job->width; column += BLOCK_COLUMNS)
            absorb_block(c, job, column, row);
    }
}

static void merge(wk_states into, wk_states from, int64_t width, int64_t index_offset,
                  const wk_reduce_args *args) {
    (void)index_offset;
    const custom *c = args->custom;
    for (int64_t j = 0; j < width; j++)
        c->user.merge(state_at(c, into, j), state_at(c, from, j), c->user.context);
}

/* Each result takes the place of the start of its state. */
static void finish(wk_states states, int64_t width, const wk_reduce_args *args) {
    const custom *c = args->custom;
    const wk_convert_kernels *convert = wk_convert();
    for (int64_t j = 0; j < width; j++) {
        wick_value result =
            c->user.finish(state_at(c, states, j), (int64_t)args->count, c->user.context);
        wick_dtype given = result.kind == WICK_VALUE_FLOAT ? WICK_FLOAT64 : WICK_INT64;
        convert->run[given][c->kernel.lane](state_at(c, states, j), &result.as, 1);
    }
}

/* ---- With states that count: a second slot starts with the count, in the type of a lane ---- */

static void add_to_count(const custom *c, char *count, int64_t more) {
    if (c->kernel.lane == WICK_INT64)
        *(int64_t *)count += more;
    else
        *(double *)count += (double)more;
}

static int64_t count_in(const custom *c, wk_states states, int64_t j) {
    const void *count = state_at(c, states, j) + states.pitch;
    return c->kernel.lane == WICK_INT64 ? *(const int64_t *)count
                                        : (int64_t) * (const double *)count;
}

static void clear(const custom *c, wk_states states, int64_t j) {
    memset(start(c, states, j) + states.pitch, 0, c->kernel.lane_bytes);
}

/* Absorbs `length` elements of each input, `step` bytes apart, less those that are skipped. */
static void absorb_present(const wk_reduce_args *args, wk_states states, int64_t j,
                           const wk_plane *inputs, int64_t length) {
    const custom *c = args->custom;
    alignas(WK_CACHE_LINE) char runs[WK_REDUCE_MAX_INPUTS][BLOCK_ROWS * WK_MAX_ITEMSIZE];
    int64_t size = wk_itemsize(c->kernel.element);
    wk_convert_fn *widen = wk_convert()->run[c->kernel.element][WICK_FLOAT64];
    for (int64_t i = 0, kept = 0; i < length; i++) {
        bool is_skipped = false;
        for (int k = 0; k <= is_pair(c); k++) {
            double x = 0;
            const char *element =
                memcpy(runs[k] + kept * size, inputs[k].data + i * inputs[k].step, (size_t)size);
            if (args->flags & WK_TAKE_NO_NAN) widen(&x, element, 1);
            is_skipped |= isnan(x);
        }
        kept += !is_skipped;
        if (kept == 0 || (kept < BLOCK_ROWS && i < length - 1)) continue;
        c->user.absorb(state_at(c, states, j), runs[0], is_pair(c) ? runs[1] : NULL, kept,
                       c->user.context);
        add_to_count(c, state_at(c, states, j) + states.pitch, kept);
        kept = 0;
    }
}

/* Reduction j of a job is a run of `step` that starts j times `pitch` in. */
static void absorb_each(const wk_reduce_job *job, bool is_along) {
    const custom *c = job->args->custom;
    int64_t size = wk_itemsize(c->kernel.element);
    for (int64_t j = 0; j < job->width; j++) {
        wk_plane runs[WK_REDUCE_MAX_INPUTS] = {0};
        for (int k = 0; k <= is_pair(c) && job->length > 0; k++) {
            int64_t pitch = job->input[k].pitch;
            runs[k] = (wk_plane){job->input[k].data + j * (is_along ? pitch : size),
                                 is_along ? size : pitch};
        }
        if (!job->resume) clear(c, job->states, j);
        absorb_present(job->args, job->states, j, runs, job->length);
    }
}

static void counted_along(const wk_reduce_job *job) { absorb_each(job, true); }
static void counted_across(const wk_reduce_job *job) { absorb_each(job, false); }

static void counted_merge(wk_states into, wk_states from, int64_t width, int64_t index_offset,
                          const wk_reduce_args *args) {
    const custom *c = args->custom;
    merge(into, from, width, index_offset, args);
    for (int64_t j = 0; j < width; j++)
        add_to_count(c, state_at(c, into, j) + into.pitch, count_in(c, from, j));
}

static void counted_finish(wk_states states, int64_t width, const wk_reduce_args *args) {
    const custom *c = args->custom;
    wk_reduce_args own = *args;
    for (int64_t j = 0; j < width; j++) {
        char *state = state_at(c, states, j);
        own.count = (double)count_in(c, states, j);
        if (count_in(c, states, j) >= args->least)
            finish((wk_states){state}, 1, &own);
        else
            *(double *)state = NAN; /* or for an integer, the call fails */
    }
}

static void absorb_row(const wk_slide_job *job, wk_states state, int64_t column, int64_t row) {
    const custom *c = job->args->custom;
    wk_plane elements[WK_REDUCE_MAX_INPUTS] = {0};
    if (row < job->begin || row >= job->end) return;
    for (int k = 0; k <= is_pair(c); k++)
        elements[k] = wk_plane_at(job->input[k], column, row - job->begin);
    absorb_present(job->args, state, 0, elements, 1);
}

/* As kernels/counted_slide.h does, with all of a block's suffixes in the scratch. */
static void slide(const wk_slide_job *job) {
    const custom *c = job->args->custom;
    const int64_t bytes = c->kernel.lane_bytes, in_block = wk_ceil_div(job->window, job->step);
    const wk_states prefix = {job->scratch + 2 * job->window * bytes, bytes};
    for (int64_t task = 0; task < job->width * wk_ceil_div(job->count, in_block); task++) {
        int64_t column = task % job->width, first = task / job->width * in_block,
                block = first * job->step;
        clear(c, prefix, 0);
        for (int64_t t = job->window; t-- > 0;) {
            wk_states suffix = {memcpy(job->scratch + 2 * t * bytes,
                                       job->scratch + 2 * (t + 1) * bytes, (size_t)(2 * bytes)),
                                bytes};
            absorb_row(job, suffix, column, block + t);
        }
        for (int64_t t = 0; t < job->window && first + t / job->step < job->count; t++) {
            wk_states window = {job->scratch + 2 * t * bytes, bytes};
            if (t % job->step == 0) {
                counted_merge(window, prefix, 1, 0, job->args);
                counted_finish(window, 1, job->args);
                char *result =
                    state_at(c, job->results, (first + t / job->step) * job->width + column);
                for (int slot = 0; slot <= job->all_slots; slot++)
                    memcpy(result + slot * job->results.pitch, window.data + slot * bytes,
                           WK_MAX_ITEMSIZE);
            }
            absorb_row(job, prefix, column, block + job->window + t);
        }
    }
}

/* ---- The op ---- */

static bool configure(const wk_call *call, wk_reduction *r) {
    const custom *c = (const custom *)call->op;
    r->args.custom = c;
    return wick_can_cast(r->read_as, c->user.dtype) ||
           wk_fail(WICK_ERROR_DTYPE, "it reads %s, to which %s does not cast",
                   wick_dtype_name(c->user.dtype), wick_dtype_name(r->read_as));
}

/* What a reducer of each family is modelled on. */
static const struct model {
    wick_op op;
    wk_family family;
} models[] = {
    [WICK_FAMILY_SAME] = {{{.result_dtype = WK_SAME_FAMILY}, WK_REDUCE_PARAMS}, WK_FAMILY_SAME},
    [WICK_FAMILY_FLOAT] = {{{.result_dtype = WK_FLOAT_FAMILY}, WK_REDUCE_PARAMS}, WK_FAMILY_FLOAT},
    [WICK_FAMILY_BOOL] = {{{.result_dtype = WK_BOOL_FAMILY}, WK_TRUTH_PARAMS}, WK_FAMILY_BOOL},
    [WICK_FAMILY_LONG] = {{{.result_dtype = WK_LONG_FAMILY}, WK_COUNT_PARAMS}, WK_FAMILY_LONG},
    [WICK_FAMILY_PAIR] = {{{.result_dtype = WK_PAIR_FAMILY}, WK_PAIR_PARAMS}, WK_FAMILY_FLOAT},
};

static bool check_definition(const wick_reducer *user) {
    const char *name = user->name ? user->name : "";
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || length > LONGEST_NAME || name[length] != '\0' ||
        (name[0] >= '0' && name[0] <= '9')) {
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a reducer's name is an identifier of 1 to %d characters, not '%.80s'",
                       LONGEST_NAME, name);
    }
    if (user->family < WICK_FAMILY_SAME || user->family > WICK_FAMILY_PAIR) {
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "%s: the family must be same, float, bool, long or pair", name);
    }
    if (user->state_size == 0 || user->state_size > WICK_MAX_STATE_SIZE) {
        return wk_fail(WICK_ERROR_ARGUMENT, "%s: a state takes 1 to %d bytes, not %zu", name,
                       WICK_MAX_STATE_SIZE, user->state_size);
    }
    if (!user->start || !user->absorb || !user->merge || !user->finish) {
        return wk_fail(WICK_ERROR_ARGUMENT, "%s: it needs start, absorb, merge and finish", name);
    }
    return wk_check_dtype(user->dtype);
}

const wick_op *wick_reducer_register(const wick_reducer *reducer) {
    wick_reducer user;
    if (!wk_present(reducer, "the reducer") || !wk_read_options(&user, sizeof user, reducer) ||
        !check_definition(&user))
        return NULL;
    const char *summary = user.summary ? user.summary : "";
    custom *c = wk_calloc(1, sizeof *c + strlen(summary) + 1);
    if (!c) return NULL;
    memcpy(c->name, user.name, strlen(user.name) + 1);
    memcpy(c->summary, summary, strlen(summary) + 1);
    c->user = user;

    bool integral = user.family == WICK_FAMILY_LONG ||
                    (user.family == WICK_FAMILY_SAME && !wk_is_floating(user.dtype));
    c->kernel =
        (wk_reduce_kernel){along,
                           across,
                           merge,
                           finish,
                           user.dtype,
                           integral ? WICK_INT64 : WICK_FLOAT64,
                           .lanes = 1,
                           .slots = 1,
                           .lane_bytes = wk_round_up((int64_t)user.state_size, STATE_ALIGNMENT)};
    c->counted = (wk_reduce_kernel){counted_along,
                                    counted_across,
                                    counted_merge,
                                    counted_finish,
                                    user.dtype,
                                    c->kernel.lane,
                                    1,
                                    2,
                                    c->kernel.lane_bytes,
                                    .slide = slide};
    c->kernel.counted = &c->counted;
    for (int isa = 0; isa < WK_ISA_COUNT; isa++)
        c->variants.kernel[isa][WK_VARIANT_f64_f64] = &c->kernel;
    c->reducer_op =
        (wk_reducer_op){&c->variants, models[user.family].family, .configure = configure};
    c->op = models[user.family].op;
    c->op.schema =
        (wick_schema){c->name, "reduction", c->summary, NULL, c->op.schema.result_dtype, "", ""};
    c->op.kind = wk_reducer_kind;
    c->op.reducer = &c->reducer_op;
    if (wk_register_op(&c->op)) return &c->op;
    free(c);
    return NULL;
}
