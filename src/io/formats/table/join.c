/* Columns side by side, in one pass. */
#include "io/formats/table/table.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/span.h"
#include "plan/window.h"

#include <stdlib.h>

/* A tile of this many rows is filled a column at a time while it is in the cache. */
enum { TILE_ROWS = 64 };

typedef struct joiner {
    wick_tensor **columns; /* in memory, and of the result's dtype or int64 for float64 */
    wick_tensor *result;
} joiner;

WK_INLINE void spread(char *to, int64_t step, const char *from, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) memcpy(to + i * step, from + (size_t)i * size, size);
}

static void copy_piece(const joiner *job, int64_t index, int64_t row, int64_t count) {
    const wick_tensor *column = job->columns[index];
    int64_t size = wk_itemsize(wk_dtype(column)), width = wk_size(job->result, 1);
    const char *from = column->storage->data + (sym_value(column->layout.offset) + row) * size;
    char *to = job->result->storage->data + (row * width + index) * size;
    if (wk_dtype(column) != wk_dtype(job->result)) {
        for (int64_t i = 0; i < count; i++)
            ((double *)to)[i * width] = (double)((const int64_t *)from)[i];
    } else if (size == 8) {
        spread(to, width * size, from, count, 8);
    } else if (size == 4) {
        spread(to, width * size, from, count, 4);
    } else if (size == 2) {
        spread(to, width * size, from, count, 2);
    } else {
        spread(to, width * size, from, count, 1);
    }
}

static void join_rows(void *context, int64_t begin, int64_t end) {
    const joiner *job = context;
    for (int64_t row = begin; row < end; row += TILE_ROWS) {
        for (int64_t c = 0; c < wk_size(job->result, 1); c++)
            copy_piece(job, c, row, wk_min(TILE_ROWS, end - row));
    }
}

bool wk_check_complete(const wick_archive *archive) {
    for (int64_t i = 0; i < archive->skipped.count; i++) {
        const wk_entry *entry = archive->skipped.items[i];
        const char *reason = entry->skipped_for;
        bool is_unreadable = wk_without_prefix(reason, WK_UNREADABLE) != reason;
        const char *cause =
            wk_without_prefix(reason, is_unreadable ? WK_UNREADABLE : WK_MIXED_TEXT);
        if (cause == reason) continue;
        wk_set_error(WICK_ERROR_FORMAT, "%s", cause);
        return wk_blame_entry(archive, is_unreadable ? entry : NULL);
    }
    return true;
}

/* Some rows of the columns, which are windows if they have blocks. */
static wick_tensor *join(wick_tensor *const *columns, int64_t count, wk_range rows,
                         wick_dtype dtype) {
    int64_t size[] = {wk_length_of(rows), count};
    joiner job = {wk_calloc((size_t)count, sizeof(wick_tensor *)), wk_tensor_empty(dtype, size, 2)};
    bool ok = job.columns && job.result;
    for (int64_t c = 0; ok && c < count; c++) {
        wick_tensor *part = wk_window_on(columns[c], 0, rows);
        bool is_ready =
            part && wk_has_memory(part->storage) && !part->storage->class->verify &&
            (wk_dtype(part) == dtype || (wk_dtype(part) == WICK_INT64 && dtype == WICK_FLOAT64));
        ok =
            part && (job.columns[c] = is_ready ? wick_retain(part) : wk_verified_copy(part, dtype));
        wick_release(part);
    }
    ok = ok && wk_parallel_for(size[0], 8 * WK_GRAIN / count + 1, join_rows, &job);
    for (int64_t c = 0; job.columns && c < count; c++) wick_release(job.columns[c]);
    free((void *)job.columns);
    return wk_keep_if(job.result, ok);
}

typedef struct matrix {
    wk_producer producer;
    wick_dtype dtype;
    int64_t count;
    wick_tensor *columns[];
} matrix;

static wick_tensor *produce(wk_producer *producer, wk_range *range) {
    const matrix *self = (matrix *)producer;
    return join(self->columns, self->count,
                (wk_range){range->begin / self->count, range->end / self->count}, self->dtype);
}

static void destroy(wk_producer *producer) {
    matrix *self = (matrix *)producer;
    for (int64_t c = 0; c < self->count; c++) wick_release(self->columns[c]);
    free(self);
}

/* Takes over the matrix. It stays pending if it is large and its columns are still in their file.
 */
static wick_tensor *tensor_of(matrix *self) {
    int64_t size[] = {wk_size(self->columns[0], 0), self->count};
    bool is_in_file = false;
    for (int64_t c = 0; c < self->count; c++)
        is_in_file |= wk_may_fail_to_read(self->columns[c]->storage);
    wk_layout layout;
    bool ok = wk_layout_of_numbers(&layout, self->dtype, size, 2);
    if (!ok || !is_in_file || size[0] * size[1] <= WK_BLOCK) {
        wick_tensor *whole =
            ok ? join(self->columns, self->count, (wk_range){0, size[0]}, self->dtype) : NULL;
        destroy(&self->producer);
        return whole;
    }
    wick_tensor *pending = wk_produced_tensor("columns", &layout, &self->producer);
    if (pending) pending->storage->cuts->block = wk_round_up(WK_BLOCK, size[1]);
    return pending;
}

wick_tensor *wk_join_columns(const wick_archive *archive) {
    wk_entry *const *entries = archive->entries.items;
    int64_t count = archive->entries.count;
    for (int64_t c = 0; c < count; c++) {
        if (!wk_check_loadable(archive, entries[c])) return NULL;
        if (entries[c]->about.ndim == 1 || count == 1) continue;
        wk_set_error(
            WICK_ERROR_SHAPE,
            "it is a list, and cannot stand beside other columns; choose one as FILE:NAME");
        wk_blame_entry(archive, entries[c]);
        return NULL;
    }
    if (!wk_check_complete(archive)) return NULL;
    if (entries[0]->about.ndim != 1) return wk_load_entry(archive, *entries, true);
    matrix *self = wk_malloc(sizeof *self + (size_t)count * sizeof(wick_tensor *));
    if (!self) return NULL;
    *self = (matrix){{produce, destroy}, WICK_BOOL8};
    while (self->count < count &&
           (self->columns[self->count] = wk_load_entry(archive, entries[self->count], true)))
        self->dtype = wk_joined_dtype(self->dtype, entries[self->count++]->about.dtype);
    if (self->count > 0 && self->count == count) return tensor_of(self);
    destroy(&self->producer);
    return NULL;
}
