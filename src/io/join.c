#include "io/join.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/glob.h"
#include "io/open.h"
#include "iter/shards.h"

#include <inttypes.h>
#include <stdlib.h>

/* The shards so far. */
typedef struct joining {
    const wick_load_opts *opts;
    wick_tensor **shards;
    int64_t count;
    wick_dtype dtype;
    wick_tensor *first; /* that has a shape to go by */
    char *first_path;
    int dim;
    int64_t length; /* along dim */
} joining;

/* As in cat, shape [0] goes with any other. */
static bool is_shapeless(const wick_tensor *shard) {
    return wk_ndim(shard) == 1 && wk_size(shard, 0) == 0;
}

static bool take_as_first(joining *self, wick_tensor *shard, char **path) {
    int64_t dim = self->opts->cat.as.integer;
    int ndim = wk_ndim(shard);
    if (ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "a 0-d tensor cannot be joined");
    if (dim < -ndim || dim >= ndim)
        return wk_fail(WICK_ERROR_INDEX, "dim %" PRId64 " is out of range for shape %s", dim,
                       wk_shape_text(&shard->layout).chars);
    self->dim = (int)(dim < 0 ? dim + ndim : dim);
    self->first = wick_retain(shard);
    self->first_path = *path;
    *path = NULL;
    return true;
}

static bool check_fit(const joining *self, const wick_tensor *shard) {
    bool fits = wk_ndim(shard) == wk_ndim(self->first);
    for (int d = 0; fits && d < wk_ndim(shard); d++)
        fits = d == self->dim || wk_size(shard, d) == wk_size(self->first, d);
    return fits ||
           wk_fail(WICK_ERROR_SHAPE, "shape %s cannot be joined along dim %d to shape %s of %s",
                   wk_shape_text(&shard->layout).chars, self->dim,
                   wk_shape_text(&self->first->layout).chars, self->first_path);
}

/* Borrows the shard. It may take the path. */
static bool add_shard(joining *self, wick_tensor *shard, char **path) {
    self->dtype = self->dtype == WICK_NO_DTYPE ? wk_dtype(shard)
                                               : wick_promote_types(self->dtype, wk_dtype(shard));
    if (is_shapeless(shard)) return true;
    if (!(self->first ? check_fit(self, shard) : take_as_first(self, shard, path))) return false;
    int64_t length = wk_size(shard, self->dim);
    if (__builtin_add_overflow(self->length, length, &self->length))
        return wk_fail(WICK_ERROR_OVERFLOW, "the joined size overflows");
    if (length > 0) self->shards[self->count++] = wick_retain(shard);
    return true;
}

/* The system maps a header's neighbours with it, and over many files those add up. */
static void drop_header_pages(const wick_archive *archive) {
    wk_storage *file = archive->entries.items[0]->member.bytes.storage;
    if (file && file->class->drop_pages) file->class->drop_pages(file, 0, file->bytes);
}

static bool add_file(joining *self, char **path, const wick_load_opts *opts) {
    wick_archive *archive = wk_open_archive(*path, opts);
    if (!archive) return false;
    wick_tensor *shard = opts->meta ? wk_tensor_of(archive, opts) : wick_archive_whole(archive);
    bool ok = shard && add_shard(self, shard, path);
    if (ok) drop_header_pages(archive);
    if (shard && !ok) wk_blame_entry(archive, NULL);
    wick_release(shard);
    wick_archive_free(archive);
    return ok;
}

static bool make_room(joining *self, int64_t more) {
    void *shards =
        wk_realloc_array((void *)self->shards, (size_t)(self->count + more), sizeof(wick_tensor *));
    if (shards) self->shards = (wick_tensor **)shards;
    return shards != NULL;
}

static bool add_matching(joining *self, const char *pattern) {
    wick_load_opts opts = *self->opts;
    wk_paths found = {0};
    bool ok = wk_glob(pattern, self->opts, &found, &opts.name) && make_room(self, found.count);
    for (int64_t i = 0; ok && i < found.count; i++)
        ok = wk_checkpoint(i, found.count) && add_file(self, &found.items[i], &opts);
    wk_paths_free(&found);
    return ok;
}

static wick_tensor *join(const joining *self) {
    wick_dtype dtype = self->opts->dtype != WICK_NO_DTYPE ? self->opts->dtype : self->dtype;
    int64_t size[WICK_MAX_DIMS] = {0};
    int ndim = self->first ? wk_ndim(self->first) : 1;
    for (int d = 0; self->first && d < ndim; d++)
        size[d] = d == self->dim ? self->length : wk_size(self->first, d);
    wk_layout layout;
    if (!wk_layout_of_numbers(&layout, dtype, size, ndim)) return NULL;
    if (self->opts->meta) return wick_meta(WICK_SYM_ARRAY(layout.size, ndim), dtype, NULL);
    if (sym_value(wk_numel(&layout)) == 0) return wk_tensor_new(&layout);
    return wk_join_shards(self->shards, self->count, self->dim, dtype);
}

wick_tensor *wk_load_joined(const char *pattern, const wick_load_opts *opts) {
    if (opts->cat.kind != WICK_VALUE_INT)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "cat must be an integer");
    joining self = {opts};
    bool ok = add_matching(&self, pattern);
    for (const char *const *next = opts->more_paths; ok && next && *next; next++)
        ok = add_matching(&self, *next);
    wick_tensor *joined = ok ? join(&self) : NULL;
    for (int64_t i = 0; i < self.count; i++) wick_release(self.shards[i]);
    free((void *)self.shards);
    wick_release(self.first);
    free(self.first_path);
    return joined;
}
