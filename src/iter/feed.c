#include "iter/feed.h"

#include "base/memory.h"
#include "iter/program.h"

#include <string.h>

/* A result this big would push itself out of the last cache before it is read. */
enum { LEAST_UNCACHED = 32 << 20 };

static char *scratch_of(const wk_feed *feed, int worker) {
    return feed->scratch + worker * feed->program->scratch_bytes;
}

static void clear(const wk_program *program, char *scratch) {
    bool shards = program->root->kind == WK_RECIPE_SHARDS;
    memset(scratch, 0, shards ? sizeof(wk_shard_log) : program->term_count * sizeof(wk_range));
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (source->inner) clear(source->inner, scratch + source->inner_at);
    }
}

void wk_program_note_use(const wk_program *program, int64_t elements) {
    for (int s = 0; s < program->step_count; s++)
        program->steps[s].recipe->computed += wk_min(elements, program->count);
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (source->inner) wk_program_note_use(source->inner, elements);
        if (source->from) wk_storage_touch(source->from->tensor->storage);
    }
}

bool wk_feed_open(wk_feed *feed, const wick_tensor *tensor, int64_t elements, int workers) {
    *feed = (wk_feed){.workers = workers};

    wk_recipe *recipe = wk_hold_recipe(tensor->storage);
    if (!recipe) {
        feed->data = wk_data(tensor);
        return true;
    }
    bool too_long; /* never: a chain only gets shorter */
    feed->program = wk_program_new(recipe, &too_long);
    if (!feed->program) return false;
    wk_program_note_use(feed->program, elements);
    feed->data = WK_NO_MEMORY + sym_value(tensor->layout.offset) * feed->program->itemsize;
    feed->scratch = wk_block_alloc((size_t)(workers * feed->program->scratch_bytes));
    for (int worker = 0; feed->scratch && worker < workers; worker++)
        clear(feed->program, scratch_of(feed, worker));
    if (feed->scratch && feed->program->worth_a_table && elements > WK_BYTE_VALUES)
        wk_program_tabulate(feed->program, feed->scratch);
    return feed->scratch != NULL;
}

static bool finish(const wk_program *program, char *scratch, bool is_first_worker) {
    if (program->root->kind == WK_RECIPE_SHARDS) return wk_shards_finish(program, scratch);
    bool intact = true;
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (source->inner)
            intact &= finish(source->inner, scratch + source->inner_at, is_first_worker);
        else if (source->from && is_first_worker)
            intact &= wk_storage_verify(source->from->tensor->storage);
    }
    return intact;
}

void wk_feed_writes_memory(wk_feed *feed, int64_t bytes) {
    if (feed->program && bytes >= LEAST_UNCACHED) feed->program->uncached = *wk_uncached();
}

bool wk_feed_close(wk_feed *feed) {
    if (!feed->program) return true;
    bool intact = true;
    for (int worker = 0; feed->scratch && worker < feed->workers; worker++)
        intact &= finish(feed->program, scratch_of(feed, worker), worker == 0);
    wk_block_free(feed->scratch, (size_t)(feed->workers * feed->program->scratch_bytes));
    wk_program_free(feed->program);
    return intact;
}

void wk_feed_copy(const wk_feed *feed, int worker, const wk_copier *copier, wk_plane to,
                  wk_plane from, int64_t length, int64_t rows) {
    wk_program_copy(feed->program, scratch_of(feed, worker), copier, to, from, length, rows);
}

uintptr_t wk_feed_behind(const wk_feed *feed, uintptr_t address, uintptr_t otherwise) {
    const wk_program *program = feed->program;
    for (int i = 0; i < program->stream_count; i++) {
        if (program->streams[i].itemsize == program->itemsize)
            return address - (uintptr_t)WK_NO_MEMORY + (uintptr_t)program->streams[i].data;
    }
    return otherwise;
}

bool wk_feed_locate(const wk_feed *feed, int worker, wk_plane *plane, int64_t length,
                    int64_t rows) {
    const wk_program *program = feed->program;
    if (program->root->kind != WK_RECIPE_SHARDS) return false;
    int64_t span = ((length - 1) * plane->step + (rows - 1) * plane->pitch) / program->itemsize + 1;
    /* Pages come in whole, so what lies between the rows counts as read. */
    const char *found =
        wk_shards_locate(program, scratch_of(feed, worker),
                         (plane->data - WK_NO_MEMORY) / program->itemsize, span, span);
    if (found) plane->data = (char *)found;
    return found != NULL;
}
