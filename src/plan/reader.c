#include "plan/reader.h"

#include "base/memory.h"
#include "plan/program.h"
#include "plan/window.h"

#include <string.h>

static char *scratch_of(const wk_reader *reader, int worker) {
    return reader->scratch + worker * reader->program->scratch_bytes;
}

static void clear(const wk_program *program, char *scratch) {
    bool shards = program->root->kind == WK_THUNK_SHARDS;
    memset(scratch, 0,
           shards ? sizeof(wk_shard_log) : (program->term_count + 1) * sizeof(wk_range));
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (source->inner) clear(source->inner, scratch + source->inner_at);
    }
}

void wk_program_note_use(const wk_program *program, int64_t elements) {
    for (int s = 0; s < program->step_count; s++)
        program->steps[s].thunk->computed += wk_min(elements, program->count);
    for (int t = 0; t < program->term_count; t++) {
        const wk_source_plan *source = &program->terms[t].source;
        if (source->inner) wk_program_note_use(source->inner, elements);
        if (source->from) wk_storage_touch(source->from->tensor->storage);
    }
}

bool wk_reader_open(wk_reader *reader, const wick_tensor *tensor, int64_t elements, int workers) {
    *reader = (wk_reader){.workers = workers};
    if (elements == 0) {
        reader->data = WK_NO_MEMORY;
        return true;
    }
    if (wk_has_blocks(tensor->storage) &&
        !(tensor = reader->window = wk_window_on(tensor, -1, (wk_range){0})))
        return false;
    wk_thunk *thunk = wk_hold_thunk(tensor->storage);
    if (!thunk) {
        reader->data = wk_data(tensor);
        return true;
    }
    reader->program = wk_program_new(thunk);
    if (!reader->program) return false;
    wk_program_note_use(reader->program, elements);
    reader->data = WK_NO_MEMORY + sym_value(tensor->layout.offset) * reader->program->itemsize;
    reader->scratch = wk_block_alloc((size_t)(workers * reader->program->scratch_bytes));
    for (int worker = 0; reader->scratch && worker < workers; worker++)
        clear(reader->program, scratch_of(reader, worker));
    if (reader->scratch && reader->program->worth_a_table && elements > WK_BYTE_VALUES)
        wk_program_tabulate(reader->program, reader->scratch);
    return reader->scratch != NULL;
}

static bool finish(const wk_program *program, char *scratch, bool is_first_worker) {
    if (program->root->kind == WK_THUNK_SHARDS) return wk_shards_finish(program, scratch);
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

void wk_reader_writes_memory(wk_reader *reader, int64_t bytes) {
    if (reader->program && bytes >= WK_LEAST_UNCACHED) reader->program->uncached = *wk_uncached();
}

bool wk_reader_close(wk_reader *reader) {
    bool intact = !reader->window || wk_storage_verify(reader->window->storage);
    for (int worker = 0; reader->scratch && worker < reader->workers; worker++)
        intact &= finish(reader->program, scratch_of(reader, worker), worker == 0);
    if (reader->program) {
        wk_block_free(reader->scratch, (size_t)(reader->workers * reader->program->scratch_bytes));
        wk_program_free(reader->program);
    }
    wick_release(reader->window); /* last, since its storage owns the cuts that the program reads */
    return intact;
}

void wk_reader_copy(const wk_reader *reader, int worker, const wk_copier *copier, wk_plane to,
                    wk_plane from, int64_t length, int64_t rows) {
    if (reader->program)
        wk_program_copy(reader->program, scratch_of(reader, worker), copier, to, from, length,
                        rows);
    else
        wk_copy_plane(copier, to, from, length, rows);
}

uintptr_t wk_reader_behind(const wk_reader *reader, uintptr_t address, uintptr_t otherwise) {
    const wk_program *program = reader->program;
    for (int i = 0; i < program->stream_count; i++) {
        if (program->streams[i].itemsize == program->itemsize)
            return address - (uintptr_t)WK_NO_MEMORY + (uintptr_t)program->streams[i].data;
    }
    return otherwise;
}

/* For a step that only gives other strides to memory, as a window on a box does. */
static bool locate_in_input(const wk_program *program, wk_plane *plane, int64_t length,
                            int64_t rows) {
    const wk_thunk *step = program->root;
    const wk_thunk_input *input = step->inputs;
    if (step->kind != WK_THUNK_STEP || step->loop ||
        wk_dtype(input->tensor) != step->layout.dtype || input->via != step->layout.dtype ||
        !wk_has_memory(input->tensor->storage))
        return false;
    const wk_walk *walk = &input->walk;
    int64_t size = program->itemsize, first = (plane->data - WK_NO_MEMORY) / size,
            inner = walk->size[0];
    for (int d = 1; d < walk->ndim - 1; d++) inner *= walk->size[d];
    if (plane->step != size || walk->step[0] != size ||
        first % walk->size[0] + length > walk->size[0] ||
        (rows > 1 && plane->pitch % (inner * size)))
        return false;
    plane->data = wk_data(input->tensor) + wk_walk_offset(walk, first);
    plane->pitch = plane->pitch / (inner * size) * walk->step[walk->ndim - 1];
    return true;
}

bool wk_reader_locate(const wk_reader *reader, int worker, wk_plane *plane, int64_t length,
                      int64_t rows) {
    const wk_program *program = reader->program;
    if (!program) return true;
    if (program->root->kind != WK_THUNK_SHARDS)
        return locate_in_input(program, plane, length, rows);
    int64_t span = ((length - 1) * plane->step + (rows - 1) * plane->pitch) / program->itemsize + 1;
    /* Pages come in whole, so what lies between the rows counts as read. */
    const char *found =
        wk_shards_locate(program, scratch_of(reader, worker),
                         (plane->data - WK_NO_MEMORY) / program->itemsize, span, span);
    if (found) plane->data = (char *)found;
    return found != NULL;
}

const char *wk_read_tile(const wk_reader *reader, int worker, const wk_copier *copier,
                         wk_plane from, int64_t length, int64_t rows, char *buffer) {
    if (wk_reader_locate(reader, worker, &from, length, rows))
        return wk_read_memory(copier, from, length, rows, buffer);
    wk_plane to = {buffer, copier->to_size, length * copier->to_size};
    wk_reader_copy(reader, worker, copier, to, from, length, rows);
    return buffer;
}
