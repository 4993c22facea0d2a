/* Reading ranges of joined shards. */
#include "plan/program.h"

/* The part of a range that a shard holds, counted from that shard's start. */
static wk_range part_in(const wk_thunk *shards, int64_t index, wk_range range) {
    int64_t start = wk_shard_start(shards->cuts, index);
    return (wk_range){wk_max(range.begin - start, 0),
                      wk_min(range.end - start, wk_count(shards->inputs[index].tensor))};
}

static bool reaches(const wk_thunk *shards, int64_t index, wk_range range) {
    return index < shards->node.input_count && wk_shard_start(shards->cuts, index) < range.end;
}

static void drop_pages(const wk_thunk *shards, wk_shard_log *log) {
    wk_range range = log->undropped;
    for (int64_t i = wk_shard_at(shards->cuts, range.begin); reaches(shards, i, range); i++) {
        const wick_tensor *shard = shards->inputs[i].tensor;
        int64_t size = wk_itemsize(wk_dtype(shard));
        wk_range part = wk_walk_is_dense(&shards->inputs[i].walk, size)
                            ? part_in(shards, i, range)
                            : (wk_range){0, sym_value(wk_extent(&shard->layout))};
        if (shard->storage->class->drop_pages)
            shard->storage->class->drop_pages(
                shard->storage, (size_t)((sym_value(shard->layout.offset) + part.begin) * size),
                (size_t)((part.end - part.begin) * size));
    }
    *log = (wk_shard_log){log->read};
}

static void widen(wk_range *range, int64_t begin, int64_t count) {
    range->begin = range->end ? wk_min(range->begin, begin) : begin;
    range->end = wk_max(range->end, begin + count);
}

/* `used` of the range's elements are about to be read. */
static void note_read(const wk_program *program, char *scratch, int64_t begin, int64_t count,
                      int64_t used) {
    wk_shard_log *log = (wk_shard_log *)scratch;
    widen(&log->read, begin, count);
    if (!program->drop_after) return;
    if (log->undropped_bytes > program->drop_after) drop_pages(program->root, log);
    widen(&log->undropped, begin, count);
    log->undropped_bytes += used * program->itemsize;
}

const char *wk_shards_locate(const wk_program *program, char *scratch, int64_t begin, int64_t count,
                             int64_t used) {
    const wk_thunk *shards = program->root;
    int64_t index = wk_shard_at(shards->cuts, begin);
    const wk_thunk_input *shard = &shards->inputs[index];
    int64_t at = begin - wk_shard_start(shards->cuts, index);
    if (wk_dtype(shard->tensor) != shards->layout.dtype ||
        !wk_walk_is_dense(&shard->walk, program->itemsize) || at + count > shard->walk.size[0])
        return NULL;
    note_read(program, scratch, begin, count, used);
    return wk_data(shard->tensor) + at * program->itemsize;
}

void wk_shards_copy(const wk_program *program, char *scratch, int64_t begin, int64_t count,
                    char *out) {
    const wk_thunk *shards = program->root;
    wk_range range = {begin, begin + count};
    note_read(program, scratch, begin, count, count);
    for (int64_t i = wk_shard_at(shards->cuts, begin); reaches(shards, i, range); i++) {
        const wk_thunk_input *shard = &shards->inputs[i];
        wk_range part = part_in(shards, i, range);
        wk_gather(&(wk_source_plan){shard, wk_data(shard->tensor)}, NULL,
                  &program->copiers[wk_dtype(shard->tensor)], out, part.begin,
                  part.end - part.begin);
        out += (part.end - part.begin) * program->itemsize;
    }
}

bool wk_shards_finish(const wk_program *program, char *scratch) {
    const wk_thunk *shards = program->root;
    wk_shard_log *log = (wk_shard_log *)scratch;
    drop_pages(shards, log);
    for (int64_t i = wk_shard_at(shards->cuts, log->read.begin); reaches(shards, i, log->read);
         i++) {
        if (!wk_storage_verify(shards->inputs[i].tensor->storage)) return false;
    }
    return true;
}
