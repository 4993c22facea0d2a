#include "io/survey.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/formats/table/stack.h"
#include "io/open.h"
#include "plan/pending.h"
#include "plan/shards.h"
#include "plan/team.h"
#include "tensor/list.h"

#include <stdlib.h>
#include <string.h>

/* What some files in a row load as. It is compared and sent as bytes, so it has no gaps. */
typedef struct outline {
    int64_t files;
    int32_t stored_as, ndim, is_table, needs_blocks;
    int64_t size[WICK_MAX_DIMS], stride[WICK_MAX_DIMS];
} outline;

/* What the shards of one load share. */
typedef struct shared {
    atomic_long references;
    wick_load_opts opts;
    wick_archive *model; /* the first table, for the order of the columns; or NULL */
} shared;

typedef struct unopened {
    wk_producer producer;
    shared *load;
    outline outline;
    const char *name;
    char path[];
} unopened;

/* Gives a table with no rows as shape [0]. */
static wick_tensor *load_shard(wk_shard_file file, wick_load_opts opts, const wick_archive *model,
                               outline *found) {
    wick_archive *archive = wk_open_shard(file, opts);
    if (!archive) return NULL;
    bool is_table = wk_joins_by_rows(archive, &opts);
    bool is_empty = is_table && wk_has_no_rows(archive);
    wick_tensor *tensor = is_empty ? wk_tensor_empty(WICK_BOOL8, (int64_t[]){0}, 1)
                          : !is_table || !model || wk_line_up(archive, model)
                              ? wick_archive_whole(archive)
                              : NULL;
    wick_archive_free(archive);
    if (!tensor) return NULL;
    *found = (outline){1, wk_stored_type(tensor), wk_ndim(tensor), is_table && !is_empty,
                       wk_needs_blocks(tensor)};
    for (int d = 0; d < wk_ndim(tensor); d++) {
        found->size[d] = wk_size(tensor, d);
        found->stride[d] = sym_value(tensor->layout.stride[d]);
    }
    return tensor;
}

static bool are_alike(outline a, outline b) {
    a.files = b.files;
    return memcmp(&a, &b, sizeof a) == 0;
}

static wick_tensor *open_shard(wk_producer *producer, wk_range *range) {
    (void)range;
    const unopened *self = (unopened *)producer;
    outline found;
    wick_tensor *tensor = load_shard((wk_shard_file){self->path, self->name}, self->load->opts,
                                     self->load->model, &found);
    wk_count_shard();
    if (!tensor || are_alike(found, self->outline)) return tensor;
    wick_release(tensor);
    return wk_fail_null(WICK_ERROR_IO, "%.300s: file changed since it was loaded", self->path);
}

static void release_shared(shared *load) {
    if (!load || !wk_drop_reference(&load->references)) return;
    wick_archive_free(load->model);
    free(load);
}

static void destroy(wk_producer *producer) {
    release_shared(((unopened *)producer)->load);
    free(producer);
}

/* Its storage stands for that of the file's tensor, and is one block. */
static wick_tensor *stand_in(shared *load, wk_shard_file file, const outline *as) {
    wk_layout layout;
    if (!wk_layout_of_numbers(&layout, wk_decoded(as->stored_as), as->size, as->ndim)) return NULL;
    if (sym_value(wk_numel(&layout)) == 0) return wk_tensor_new(&layout);
    for (int d = 0; d < as->ndim; d++) layout.stride[d] = sym_of(as->stride[d]);
    size_t length = strlen(file.path) + 1;
    unopened *self = wk_malloc(sizeof *self + length);
    if (!self) return NULL;
    *self = (unopened){{open_shard, destroy}, load, *as, file.name};
    memcpy(self->path, file.path, length);
    load->references++;
    wick_sym extent = wk_extent(&layout);
    wick_tensor *tensor = wk_produced_tensor(
        "unopened", &(wk_layout){layout.dtype, 1, sym_of(0), {extent}, {sym_of(1)}},
        &self->producer);
    if (!tensor) return NULL;
    tensor->layout = layout;
    tensor->storage->stored_as = (unsigned char)as->stored_as;
    tensor->storage->cuts->block = as->needs_blocks ? sym_value(extent) : 0;
    return tensor;
}

/* Fills `runs` with those of all ranks, in order, and gives how many there are, or -1. */
static int64_t share_outlines(const wk_shard_file *files, int64_t count, const wick_load_opts *opts,
                              outline *runs) {
    wick_team *team = wk_team();
    int64_t first = wk_ceil_div(count * team->rank, team->ranks), own = 0, total = 0;
    bool ok = true;
    for (int64_t i = first; ok && i < wk_ceil_div(count * (team->rank + 1), team->ranks); i++) {
        outline *next = &runs[first + own];
        wick_tensor *tensor = load_shard(files[i], *opts, NULL, next);
        ok = tensor;
        wick_release(tensor);
        if (ok && own > 0 && are_alike(next[-1], *next))
            next[-1].files++;
        else
            own++;
    }
    if (!wk_team_agree(ok)) return -1;
    for (int rank = 0; rank < team->ranks; rank++) {
        int64_t sent = own;
        team->broadcast(team, rank, &sent, sizeof sent);
        if (rank == team->rank) memmove(runs + total, runs + first, (size_t)own * sizeof *runs);
        team->broadcast(team, rank, runs + total, (size_t)sent * sizeof *runs);
        total += sent;
    }
    return total;
}

static bool see_the_same(int64_t count) {
    if (!wk_team_agree(true)) return false;
    return wk_team()->least(wk_team(), count) == count ||
           wk_fail(WICK_ERROR_IO, "the ranks do not see the same files");
}

wick_list *wk_survey(const wk_shard_file *files, int64_t count, const wick_load_opts *opts) {
    outline *runs = wk_calloc((size_t)count, sizeof *runs);
    shared *load = wk_calloc(1, sizeof *load);
    wick_list *shards = wk_list_new(count);
    if (load) {
        *load = (shared){1, *opts};
        load->opts.open = NULL;
        load->opts.warn = NULL;
    }
    bool ok = runs && load && shards && wk_team_agree(see_the_same(count));
    int64_t run_count = ok ? share_outlines(files, count, opts, runs) : -1;
    ok = run_count >= 0;
    for (int64_t r = 0; ok && r < run_count; r++) {
        if (runs[r].is_table && !load->model)
            ok = (load->model = wk_open_shard(files[shards->count], load->opts));
        for (int64_t i = 0; ok && i < runs[r].files; i++) {
            ok = (shards->items[shards->count] = stand_in(load, files[shards->count], &runs[r]));
            shards->count += ok;
        }
    }
    free(runs);
    release_shared(load);
    if (ok) return shards;
    wick_list_free(shards);
    return NULL;
}
