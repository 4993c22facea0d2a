/* Many files as one tensor, or as one table. */
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/dataset/dataset.h"
#include "io/file/glob.h"
#include "io/formats/table/stack.h"
#include "io/keys.h"
#include "io/open.h"
#include "io/survey.h"
#include "plan/shards.h"
#include "plan/team.h"
#include "tensor/list.h"

#include <inttypes.h>
#include <stdlib.h>

/* The shards so far. */
typedef struct joining {
    const wick_load_opts *opts;
    wk_shard_file *files; /* whose paths are owned */
    int64_t file_count;
    wick_tensor **shards;
    int64_t count;
    wick_dtype dtype;
    wick_tensor *first; /* that has a shape to go by */
    char *first_path;
    int dim;
    int64_t length; /* along dim */
    /* Tables that are joined by their rows. The first is the model for the order of columns. The
     * rest are kept, and not made shards, while the result may yet be a table. */
    wick_archive **tables;
    int64_t table_count;
    bool may_be_table;
    wick_archive *empty_table; /* the first that has no rows */
    bool is_gridded;           /* then `tables` are all the files, and there are no shards */
} joining;

/* As in cat, shape [0] goes with any other. */
static bool is_shapeless(const wick_tensor *shard) {
    return wk_ndim(shard) == 1 && wk_size(shard, 0) == 0;
}

static bool take_as_first(joining *self, wick_tensor *shard, const char *path) {
    int64_t dim = self->opts->cat.as.integer;
    int ndim = wk_ndim(shard);
    if (ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "a 0-d tensor cannot be joined");
    if (dim < -ndim || dim >= ndim)
        return wk_fail(WICK_ERROR_INDEX, "dim %" PRId64 " is out of range for shape %s", dim,
                       wk_shape_text(&shard->layout).chars);
    self->dim = (int)(dim < 0 ? dim + ndim : dim);
    self->first = wick_retain(shard);
    self->first_path = wk_new_string("%s", path);
    return self->first_path != NULL;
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

/* Borrows the shard. */
static bool add_shard(joining *self, wick_tensor *shard, const char *path) {
    self->dtype = self->dtype == WICK_NO_DTYPE ? wk_dtype(shard)
                                               : wk_joined_dtype(self->dtype, wk_dtype(shard));
    if (is_shapeless(shard)) return true;
    if (!(self->first ? check_fit(self, shard) : take_as_first(self, shard, path))) return false;
    int64_t length = wk_size(shard, self->dim);
    if (__builtin_add_overflow(self->length, length, &self->length))
        return wk_fail(WICK_ERROR_OVERFLOW, "the joined size overflows");
    if (length > 0) self->shards[self->count++] = wick_retain(shard);
    return true;
}

static bool add_whole(joining *self, const wick_archive *archive) {
    const wick_load_opts *opts = self->opts;
    wick_tensor *shard = opts->meta ? wk_tensor_of(archive, opts) : wick_archive_whole(archive);
    bool ok = shard && add_shard(self, shard, archive->path);
    if (ok) wk_source_drop_pages(&archive->entries.items[0]->member.bytes);
    if (shard && !ok) wk_blame_entry(archive, NULL);
    wick_release(shard);
    return ok;
}

static bool add_table(joining *self, wick_archive *table) {
    return wk_line_up(table, self->tables[0]) && add_whole(self, table);
}

static bool give_up_table(joining *self) {
    bool ok = true;
    for (int64_t i = 0; ok && self->may_be_table && i < self->table_count; i++)
        ok = add_table(self, self->tables[i]);
    self->may_be_table = false;
    return ok;
}

/* Takes over the archive. */
static bool add_gridded(joining *self, wick_archive *archive) {
    self->tables[self->table_count++] = archive;
    return (archive->is_gridded || wk_fail(WICK_ERROR_FORMAT, "%s is of another kind than %s",
                                           archive->path, self->tables[0]->path)) &&
           wk_fit_dataset(archive, self->tables[0], self->opts->cat.as.integer);
}

static bool add_file(joining *self, wk_shard_file file, bool is_first) {
    wick_archive *archive = wk_open_shard(file, *self->opts);
    if (!archive) return false;
    self->is_gridded |= is_first && archive->is_gridded;
    if (self->is_gridded) return add_gridded(self, archive);
    bool by_rows = wk_joins_by_rows(archive, self->opts),
         is_empty = by_rows && wk_has_no_rows(archive);
    if (is_empty && !self->empty_table) self->empty_table = archive;
    bool is_listed = by_rows && !is_empty && (self->may_be_table || !self->table_count);
    if (is_listed) self->tables[self->table_count++] = archive;
    bool ok = by_rows ? is_empty || self->may_be_table || add_table(self, archive)
                      : give_up_table(self) && add_whole(self, archive);
    if (archive != self->empty_table && !is_listed) wick_archive_free(archive);
    return ok;
}

static bool list_matching(joining *self, const char *pattern) {
    wk_paths found = {0};
    const char *name = self->opts->name;
    wk_shard_file *files =
        wk_glob(pattern, self->opts, &found, &name)
            ? wk_realloc_array(self->files, (size_t)(self->file_count + found.count), sizeof *files)
            : NULL;
    for (int64_t i = 0; files && i < found.count; i++)
        files[self->file_count++] = (wk_shard_file){found.items[i], name};
    if (files) self->files = files, found.count = 0;
    wk_paths_free(&found);
    return files;
}

/* Ranks open only their own files, unless the result is to be a table or a dataset. */
static bool add_for_team(joining *self) {
    wick_list *shards = wk_survey(self->files, self->file_count, self->opts);
    bool ok = shards;
    for (int64_t i = 0; ok && i < shards->count; i++) {
        ok = add_shard(self, shards->items[i], self->files[i].path);
        if (!ok) wk_error_prefix(self->files[i].path);
    }
    wick_list_free(shards);
    return ok;
}

static bool is_opened_by_all(const joining *self) {
    wick_load_opts opts = *self->opts;
    opts.warn = NULL;
    opts.only_gridded = !self->may_be_table;
    wick_archive *first = wk_open_shard(*self->files, opts);
    bool answer = first && (first->is_gridded || wk_joins_by_rows(first, &opts));
    wick_archive_free(first);
    return answer;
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
    wick_tensor *joined = wk_join_shards(self->shards, self->count, self->dim, dtype);
    wick_dtype stored = wk_stored_type(self->shards[0]);
    bool keeps_type = self->opts->dtype == WICK_NO_DTYPE && wk_decoded(stored) == dtype;
    for (int64_t i = 1; i < self->count; i++)
        keeps_type &= wk_stored_type(self->shards[i]) == stored;
    if (joined && keeps_type) joined->storage->stored_as = (unsigned char)stored;
    return joined;
}

static bool list_all(joining *self, const char *pattern) {
    if (self->opts->cat.kind != WICK_VALUE_INT)
        return wk_fail(WICK_ERROR_ARGUMENT, "cat must be an integer");
    bool ok = list_matching(self, pattern);
    for (const char *const *next = self->opts->more_paths; ok && next && *next; next++)
        ok = list_matching(self, *next);
    if (!ok) return false;
    self->shards = (wick_tensor **)wk_calloc((size_t)self->file_count, sizeof(wick_tensor *));
    self->tables = (wick_archive **)wk_calloc((size_t)self->file_count, sizeof(wick_archive *));
    return self->shards && self->tables;
}

static bool add_all(joining *self) {
    bool ok = true;
    if (wk_team() && !self->opts->meta && !self->opts->only_gridded && !is_opened_by_all(self)) {
        if (!add_for_team(self)) return false;
        if (self->first) return true;
    }
    wk_keep_hdf5_helper();
    for (int64_t i = 0; ok && i < self->file_count; i++)
        ok = wk_checkpoint(i, self->file_count) && add_file(self, self->files[i], i == 0);
    wk_dismiss_hdf5_helper();
    return ok && (!self->empty_table || self->first || self->table_count ||
                  add_whole(self, self->empty_table));
}

static void release(joining *self) {
    for (int64_t i = 0; i < self->count; i++) wick_release(self->shards[i]);
    for (int64_t i = 0; self->tables && i < self->table_count; i++)
        wick_archive_free(self->tables[i]);
    for (int64_t i = 0; i < self->file_count; i++) free((char *)self->files[i].path);
    free(self->files);
    free((void *)self->shards);
    free((void *)self->tables);
    wick_archive_free(self->empty_table);
    wick_release(self->first);
    free(self->first_path);
}

static wick_archive *archive_of(const joining *self) {
    if (self->is_gridded)
        return wk_stack_datasets(self->tables, self->table_count, self->opts->cat.as.integer);
    if (self->may_be_table && self->table_count)
        return wk_stack_tables(self->tables, self->table_count);
    if (self->opts->keys)
        return wk_fail_null(WICK_ERROR_ARGUMENT,
                            "joined files have keys only if they are whole tables with rows");
    wick_archive *archive = wick_archive_new();
    return wk_keep_archive_if(archive,
                              archive && wk_archive_add_tensor(archive, WK_NO_NAME, join(self)));
}

wick_tensor *wk_load_joined(const char *pattern, const wick_load_opts *opts) {
    joining self = {opts};
    bool ok = list_all(&self, pattern) && add_all(&self);
    wick_archive *stack = ok && self.is_gridded ? archive_of(&self) : NULL;
    wick_tensor *joined = stack                    ? wk_tensor_of(stack, opts)
                          : ok && !self.is_gridded ? join(&self)
                                                   : NULL;
    wick_archive_free(stack);
    release(&self);
    return joined;
}

/* Numbers are joined as any shards are. Words are ranked together, so every rank reads them all. */
static bool add_keys(joining *self, const char *pattern, wick_archive *keys) {
    for (int64_t i = 0; i < self->file_count; i++) {
        if (!wk_checkpoint(i, self->file_count) ||
            !(self->tables[i] = wk_open_shard(self->files[i], *self->opts)))
            return false;
        self->table_count++;
        if (!self->tables[0]->keys[0]->is_coded) break;
    }
    const wk_keys *first = self->tables[0]->keys[0];
    if (first->is_coded) return wk_stack_keys(keys, self->tables, self->table_count);
    wick_load_opts opts = *self->opts;
    opts.keys = NULL;
    return wk_add_keys(keys, wk_span_of(first->name), wk_load_joined(pattern, &opts), false);
}

static wick_archive *archive_of_keys(joining *self, const char *pattern) {
    wick_archive *archive = wick_archive_new();
    return wk_keep_archive_if(archive, archive && add_keys(self, pattern, archive));
}

wick_archive *wk_open_joined(const char *pattern, const wick_load_opts *opts) {
    joining self = {opts, .may_be_table = true};
    wick_archive *archive = !list_all(&self, pattern)  ? NULL
                            : wk_wants_only_keys(opts) ? archive_of_keys(&self, pattern)
                            : add_all(&self)           ? archive_of(&self)
                                                       : NULL;
    release(&self);
    return archive;
}
