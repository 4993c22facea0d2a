/* From thunks to a program. */
#include "base/error.h"
#include "base/memory.h"
#include "plan/program.h"
#include "plan/reader.h"
#include "plan/reduce_pass.h"
#include "plan/team.h"

#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

enum {
    TILE_BYTES = 2048, /* of the widest term; a dozen such stay in L1 beside the data */
    STAGE_ELEMENTS = 8192,
    LINES_ELEMENTS = 2048, /* in a tile of short lines */
    LONGEST_PERIOD = 8192,
    BAND_ROWS = 16, /* a cache line of float32 */
    LARGEST_BAND = 1 << 20,
    /* A loop's time for an element, as the bytes that memory gives meanwhile. */
    CHEAP_LOOP = 1,
    COSTLY_LOOP = 12,
    WRITING = 3, /* fresh memory, against reading it */
    NO_TERM = -1,
};

/* The term to fill in, or NULL. It is as `input` is, per line or not. */
static wk_term *add_term(wk_program *program, wk_term_kind kind, wick_dtype dtype, int input) {
    if (!wk_make_room((void *)&program->terms, program->term_count, sizeof(wk_term))) return NULL;
    wk_term *term = memset(&program->terms[program->term_count++], 0, sizeof *term);
    term->kind = kind;
    term->dtype = term->via = dtype;
    term->arity = kind != WK_TERM_READ;
    term->inputs[0] = input;
    term->per_line = input != NO_TERM && program->terms[input].per_line;
    return term;
}

static int number_of(const wk_program *program, const wk_term *term) {
    return term ? (int)(term - program->terms) : NO_TERM;
}

static int converted(wk_program *program, int input, wick_dtype via, wick_dtype dtype) {
    if (input == NO_TERM) return NO_TERM;
    wk_copier copier = wk_copier_for(program->terms[input].dtype, via, dtype);
    if (!copier.first) return input;
    for (int t = input + 1; t < program->term_count; t++) {
        const wk_term *known = &program->terms[t];
        if (known->kind == WK_TERM_CONVERT && known->inputs[0] == input && known->via == via &&
            known->dtype == dtype)
            return t;
    }
    wk_term *term = add_term(program, WK_TERM_CONVERT, dtype, input);
    if (term) term->via = via, term->copier = copier;
    return number_of(program, term);
}

static bool read_alike(const wk_thunk_input *a, const wk_thunk_input *b) {
    size_t bytes = (size_t)a->walk.ndim * sizeof(int64_t);
    return a->tensor->storage == b->tensor->storage && a->via == b->via &&
           wk_dtype(a->tensor) == wk_dtype(b->tensor) &&
           sym_value(a->tensor->layout.offset) == sym_value(b->tensor->layout.offset) &&
           a->walk.ndim == b->walk.ndim && memcmp(a->walk.size, b->walk.size, bytes) == 0 &&
           memcmp(a->walk.step, b->walk.step, bytes) == 0;
}

static int64_t period_of(const wk_walk *walk) {
    int64_t period = 1;
    int moving = walk->ndim;
    while (moving > 0 && walk->step[moving - 1] == 0) moving--;
    for (int d = 0; d < moving; d++) period *= walk->size[d];
    return period;
}

static int64_t distinct_elements(const wk_walk *walk) {
    int64_t count = 1;
    for (int d = 0; d < walk->ndim; d++) count *= walk->step[d] ? walk->size[d] : 1;
    return count;
}

static void choose_reading(wk_source_plan *source, int64_t count, int64_t itemsize) {
    const wk_walk *walk = &source->from->walk;
    int64_t period = period_of(walk);
    source->dense = wk_walk_is_dense(walk, wk_itemsize(wk_dtype(source->from->tensor)));
    source->in_place = source->dense && source->as_stored && !source->inner;
    if (period < count && period <= LONGEST_PERIOD)
        source->period = period;
    else if (walk->step[1] > 0 && walk->step[1] < walk->step[0] &&
             walk->size[0] <= LARGEST_BAND / BAND_ROWS / itemsize)
        source->band = wk_min(walk->size[0] * BAND_ROWS, count);
}

/* Takes over `thunk`, which is the input's if that is pending. */
static int add_read(wk_program *program, const wk_thunk_input *from, wick_dtype dtype,
                    wk_thunk *thunk, bool per_line) {
    for (int t = 0; t < program->term_count; t++) {
        const wk_term *known = &program->terms[t];
        if (known->kind != WK_TERM_READ || known->dtype != dtype ||
            !read_alike(known->source.from, from))
            continue;
        wk_thunk_release(thunk);
        return t;
    }
    const wick_tensor *tensor = from->tensor;
    int64_t stored = wk_itemsize(wk_dtype(tensor));
    char *data = thunk ? WK_NO_MEMORY + sym_value(tensor->layout.offset) * stored : wk_data(tensor);
    wk_term *term = add_term(program, WK_TERM_READ, dtype, NO_TERM);
    bool has_tiles = term && thunk && !thunk->producer && !thunk->reduction;
    if (!has_tiles) wk_thunk_release(thunk);
    if (!term) return NO_TERM;
    term->per_line = per_line;
    term->copier = wk_copier_for(wk_dtype(tensor), from->via, dtype);
    wk_source_plan *source = &term->source;
    *source = (wk_source_plan){from, data, .as_stored = !term->copier.first};
    if (has_tiles && !(source->inner = wk_program_new(thunk))) return NO_TERM;
    if (!per_line) choose_reading(source, program->count, wk_itemsize(dtype));

    wk_cost cost = source->inner ? source->inner->cost : (wk_cost){0, 1, stored};
    program->cost.steps += cost.steps;
    if (distinct_elements(&from->walk) > program->count / 2) {
        program->cost.reads += cost.reads;
        program->cost.bytes += cost.bytes;
    }
    return number_of(program, term);
}

static int add_step(wk_program *program, const wk_storage *storage, wk_thunk *thunk, bool per_line);

/* Whether a pending input that is in step can be terms of the program. */
static bool can_flatten(const wk_program *program, const wk_thunk *thunk, bool per_line) {
    int64_t line = program->root->by_line;
    if (per_line) return thunk->per_line == line;
    return thunk->kind == WK_THUNK_STEP && (thunk->by_line == 0 || thunk->by_line == line);
}

static int add_input(wk_program *program, const wk_thunk_input *from, wick_dtype dtype,
                     bool per_line) {
    wk_storage *storage = from->tensor->storage;
    bool spreads = from->use == WK_USE_BY_LINE;
    bool in_step =
        spreads || wk_is_in_step(from, program->count / (per_line ? program->root->by_line : 1));
    int term = NO_TERM;
    for (int s = 0; in_step && s < program->step_count; s++) {
        if (program->steps[s].storage == storage) term = program->steps[s].term;
    }
    if (term == NO_TERM) {
        wk_thunk *thunk = wk_hold_thunk(storage);
        if (!thunk || !in_step || !can_flatten(program, thunk, per_line || spreads))
            return add_read(program, from, dtype, thunk, per_line);
        term = add_step(program, storage, thunk, per_line || spreads);
    }
    term = converted(program, term, from->via, dtype);
    if (!spreads || term == NO_TERM) return term;
    program->line = program->root->by_line;
    wk_term *spread = add_term(program, WK_TERM_SPREAD, dtype, term);
    if (spread) spread->per_line = false, spread->copier = wk_copier_for(dtype, dtype, dtype);
    return number_of(program, spread);
}

static int add_reduction(wk_program *program, const wk_thunk *thunk) {
    const wk_reduce_kernel *kernel = thunk->reduction->reduction.kernel;
    int input = add_input(program, thunk->inputs, kernel->element, false);
    wk_term *term =
        input == NO_TERM ? NULL : add_term(program, WK_TERM_REDUCE, thunk->layout.dtype, input);
    if (!term) return NO_TERM;
    term->per_line = true;
    term->reduction = thunk->reduction;
    term->copier = wk_copier_for(kernel->lane, term->dtype, term->dtype);
    return number_of(program, term);
}

static int add_loop(wk_program *program, const wk_thunk *thunk, bool per_line) {
    int inputs[WK_POINTWISE_MAX_INPUTS] = {0};
    for (int k = 0; k < thunk->node.input_count; k++) {
        inputs[k] = add_input(program, &thunk->inputs[k], thunk->compute, per_line);
        if (inputs[k] == NO_TERM) return NO_TERM;
    }
    if (!thunk->loop) return inputs[0];
    wk_term *term = add_term(program, WK_TERM_APPLY, thunk->compute, inputs[0]);
    if (!term) return NO_TERM;
    term->arity = (int)thunk->node.input_count;
    memcpy(term->inputs, inputs, sizeof inputs);
    term->loop = thunk->loop;
    if (thunk->loop->predicate) term->dtype = WICK_BOOL8;
    return converted(program, number_of(program, term), thunk->layout.dtype, thunk->layout.dtype);
}

/* Takes over the thunk. Gives the term that holds its value, as it would be stored. */
static int add_step(wk_program *program, const wk_storage *storage, wk_thunk *thunk,
                    bool per_line) {
    if (!wk_make_room((void *)&program->steps, program->step_count, sizeof *program->steps)) {
        wk_thunk_release(thunk);
        return NO_TERM;
    }
    int step = program->step_count++;
    program->steps[step] = (struct wk_program_step){storage, thunk, NO_TERM};
    program->cost.steps++;
    if (!per_line || thunk->reduction)
        program->cost.bytes += thunk->costly             ? COSTLY_LOOP
                               : thunk->loop || per_line ? CHEAP_LOOP
                                                         : 0;
    int term =
        thunk->reduction ? add_reduction(program, thunk) : add_loop(program, thunk, per_line);
    return program->steps[step].term = term;
}

static int64_t reserve(wk_program *program, int64_t bytes) {
    int64_t at = program->scratch_bytes;
    program->scratch_bytes += wk_round_up(bytes, WK_CACHE_LINE);
    return at;
}

/* With lines, the terms between two that are per line run a chunk at a time. A value that is wanted
 * beyond them is held for the whole tile. */
static void find_uses(wk_program *program) {
    for (int t = 0, stretch = 0; t < program->term_count; t++) {
        wk_term *term = &program->terms[t];
        if (term->per_line) stretch = t + 1;
        if (term->kind == WK_TERM_READ && term->source.period != 1)
            term->pace = wk_itemsize(term->dtype);
        for (int k = 0; k < term->arity; k++) {
            wk_term *input = &program->terms[term->inputs[k]];
            input->last_use = t;
            if (term->inputs[k] < stretch && input->kind != WK_TERM_READ)
                input->pace = wk_itemsize(input->dtype);
        }
    }
}

static bool shares_buffers(const wk_term *term) {
    return !term->pace && !term->per_line &&
           (term->kind == WK_TERM_APPLY || term->kind == WK_TERM_CONVERT);
}

/* A computed term takes the buffer of one that nothing reads any more. */
static void place_buffers(wk_program *program, int64_t widest) {
    int64_t spare[WK_MAX_STEPS];
    int spares = 0;
    for (int t = 0; t < program->term_count; t++) {
        wk_term *term = &program->terms[t];
        wk_source_plan *source = &term->source;
        int64_t held = source->period + source->band + program->tile;
        if (program->line && term->per_line) held /= program->line;
        if (!shares_buffers(term))
            term->buffer_at = reserve(program, held * wk_itemsize(term->dtype));
        else
            term->buffer_at = spares ? spare[--spares] : reserve(program, program->chunk * widest);
        if (source->inner) source->inner_at = reserve(program, source->inner->scratch_bytes);
        for (int k = 0; k < term->arity; k++) {
            wk_term *input = &program->terms[term->inputs[k]];
            if (!shares_buffers(input) || input->last_use != t || spares == WK_MAX_STEPS) continue;
            spare[spares++] = input->buffer_at;
            input->last_use = NO_TERM;
        }
    }
}

static void list_streams(wk_program *program) {
    int loops = 0, reductions = 0;
    int64_t reduced_size = 0;
    for (int t = 0; t < program->term_count; t++) {
        const wk_term *term = &program->terms[t];
        loops += term->kind != WK_TERM_READ && term->kind != WK_TERM_SPREAD && !term->per_line;
        if (term->kind == WK_TERM_REDUCE) {
            reductions++;
            reduced_size = wk_max(reduced_size, wk_itemsize(program->terms[term->inputs[0]].dtype));
        }
        if (term->source.dense && !term->source.inner && program->stream_count < WK_MAX_STREAMS)
            program->streams[program->stream_count++] =
                (wk_stream){term->source.data, term->copier.from_size};
    }
    program->reductions_prefetch = program->stream_count == 1 &&
                                   reduced_size == program->streams->itemsize &&
                                   program->tile == program->line;
    int64_t left = program->chunk;
    if (program->reductions_prefetch) left -= wk_min(reductions, 2) * (left >> WK_REDUCTION_SHARE);
    program->share = wk_round_up(wk_ceil_div(left, wk_max(loops, 1)),
                                 program->line ? WK_CACHE_LINE / 4 : WK_CACHE_LINE);
}

static bool is_worth_a_table(const wk_program *program) {
    enum { LEAST_ELEMENTS = 16 * WK_BYTE_VALUES, LEAST_COST = 1 + 3 * CHEAP_LOOP };
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (!source->from || source->period == 1) continue;
        wick_dtype dtype = wk_dtype(source->from->tensor);
        if (!source->dense || source->inner || source->data != program->streams[0].data ||
            (dtype != WICK_UINT8 && dtype != WICK_INT8))
            return false;
    }
    return !program->line && program->stream_count > 0 && program->itemsize > 1 &&
           program->count >= LEAST_ELEMENTS && program->cost.bytes >= LEAST_COST;
}

static void lay_out_steps(wk_program *program) {
    int64_t widest = 1;
    for (int t = 0; t < program->term_count; t++)
        widest = wk_max(widest, wk_itemsize(program->terms[t].dtype));
    int64_t line = program->line;
    program->tile = program->chunk = wk_min(TILE_BYTES / widest, program->count);
    reserve(program, (program->term_count + 1) * (int64_t)sizeof(wk_range));
    program->values_at = reserve(program, program->term_count * (int64_t)sizeof(char *));
    if (line) {
        int64_t lines = wk_min(wk_max(LINES_ELEMENTS / line, 1), program->count / line);
        program->tile = lines * line;
        if (line < program->chunk) program->chunk -= program->chunk % line;
        program->line_at = reserve(program, line * program->itemsize);
        program->states_at = reserve(program, WK_MAX_SLOTS * wk_line_states_pitch(lines));
    }
    find_uses(program);
    place_buffers(program, widest);
    list_streams(program);
    program->worth_a_table = is_worth_a_table(program);
}

static void lay_out_shards(wk_program *program) {
    enum { LEAST_DROP = 256 << 10, MOST_DROP = 64 << 20 };
    for (wick_dtype from = WICK_BOOL8; from <= WICK_FLOAT64; from++)
        program->copiers[from] = wk_copier_for(from, from, program->root->layout.dtype);
    /* Mapped pages are outside the budget, but they show as the process's memory. */
    size_t budget = wick_memory_budget();
    int64_t share = (int64_t)(budget / 16 / (size_t)wick_threads());
    if ((size_t)(program->count * program->itemsize) > budget / 4)
        program->drop_after = wk_min(wk_max(share, LEAST_DROP), MOST_DROP);
    program->cost = (wk_cost){0, 1, program->itemsize};
    reserve(program, sizeof(wk_shard_log));
}

wk_program *wk_program_new(wk_thunk *root) {
    wk_program *program = wk_malloc(sizeof *program);
    if (!program) {
        wk_thunk_release(root);
        return NULL;
    }
    memset(program, 0, offsetof(wk_program, table));
    program->root = root;
    program->itemsize = wk_itemsize(root->layout.dtype);
    program->count = sym_value(wk_numel(&root->layout));
    if (root->kind == WK_THUNK_SHARDS) {
        lay_out_shards(program);
    } else {
        wk_node_retain(&root->node);
        if (add_step(program, NULL, root, false) == NO_TERM) {
            wk_program_free(program);
            return NULL;
        }
        lay_out_steps(program);
    }
    program->stage = wk_min(STAGE_ELEMENTS, program->count);
    program->stage_at = reserve(program, program->stage * program->itemsize);
    return program;
}

void wk_program_free(wk_program *program) {
    if (!program) return;
    for (int t = 0; t < program->term_count; t++) wk_program_free(program->terms[t].source.inner);
    for (int s = 0; s < program->step_count; s++) wk_thunk_release(program->steps[s].thunk);
    wk_thunk_release(program->root);
    free(program->terms);
    free(program->steps);
    free(program);
}

/* Keeps when the runs so far have cost, beyond reading a kept value, what writing one does. That
 * is never more than twice the cost of the best choice in hindsight. */
bool wk_keep_if_cheaper(wk_storage *storage) {
    wk_thunk *thunk = wk_hold_thunk(storage);
    int64_t runs = thunk ? thunk->computed / sym_value(wk_numel(&thunk->layout)) : 0;
    size_t budget = storage->device ? storage->device->budget / 4 : wick_memory_budget();
    size_t used = storage->device ? 0 : wick_memory_used();
    /* Ranks differ in what they have read, and must not in what they keep. */
    bool may_keep =
        runs > 0 && !wk_team() && used <= budget && storage->bytes <= (budget - used) / 2;
    if (!may_keep || thunk->producer || thunk->reduction) {
        wk_thunk_release(thunk);
        return !may_keep || storage->class->compute(storage);
    }
    wk_program *program = wk_program_new(thunk);
    if (!program) return false;
    double excess = (double)(program->cost.bytes - program->itemsize);
    bool cheaper = (double)runs * excess >= (double)(WRITING * program->itemsize);
    wk_program_free(program);
    return !cheaper || storage->class->compute(storage);
}
