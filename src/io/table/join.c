/* Columns side by side, in one pass. */
#include "io/table/table.h"

#include "base/parallel.h"

/* A tile of this many rows is filled a column at a time while it is in the cache. */
enum { TILE_ROWS = 64 };

typedef struct joiner {
    const wk_entries *columns;
    wick_tensor *result;
    int64_t task_rows;
} joiner;

WK_INLINE void spread(char *to, int64_t step, const char *from, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) memcpy(to + i * step, from + (size_t)i * size, size);
}

static void copy_piece(const joiner *job, int64_t index, int64_t row, int64_t count) {
    const wick_tensor *column = job->columns->items[index]->tensor;
    int64_t size = wk_itemsize(wk_dtype(column)), width = job->columns->count;
    const char *from = column->storage->data + (sym_value(column->layout.offset) + row) * size;
    char *to = job->result->storage->data + (row * width + index) * size;
    if (wk_dtype(column) != wk_dtype(job->result)) {
        for (int64_t i = 0; i < count; i++)
            ((double *)to)[i * width] = (double)((const int64_t *)from)[i];
    } else if (size == 8) {
        spread(to, width * size, from, count, 8);
    } else if (size == 4) {
        spread(to, width * size, from, count, 4);
    } else {
        spread(to, width * size, from, count, 2);
    }
}

static void join_rows(void *context, int64_t task, int worker) {
    (void)worker;
    const joiner *job = context;
    int64_t end = wk_min((task + 1) * job->task_rows, wk_size(job->result, 0));
    for (int64_t row = task * job->task_rows; row < end; row += TILE_ROWS) {
        for (int64_t c = 0; c < job->columns->count; c++)
            copy_piece(job, c, row, wk_min(TILE_ROWS, end - row));
    }
}

/* The columns have one dtype, or are int64 and float64. */
wick_tensor *wk_join_columns(const wick_archive *archive) {
    const wk_entries *columns = &archive->entries;
    wick_dtype dtype = WICK_INT64;
    for (int64_t c = 0; c < columns->count && dtype == WICK_INT64; c++)
        dtype = wk_dtype(columns->items[c]->tensor);
    int64_t size[] = {wk_size(columns->items[0]->tensor, 0), columns->count};
    joiner job = {columns, wk_tensor_empty(dtype, size, 2), 8 * WK_GRAIN / columns->count + 1};
    if (!job.result || wk_parallel((size[0] + job.task_rows - 1) / job.task_rows, join_rows, &job))
        return job.result;
    wick_release(job.result);
    return NULL;
}
