/* Chunked arrays as pending tensors. */
#include "io/chunks/chunked.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "plan/pending.h"
#include "text/label.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wick/runtime.h>

enum {
    BLOCK = 4 * WK_BLOCK,
    READ_AHEAD = 2 * WK_BLOCK, /* elements that are worth waking the threads for */
    MOST_CHUNKS_AHEAD = 1024,
    LARGEST_CHUNK = INT32_MAX,
    /* Ranks share shards, and each shard has a state of its own to merge. */
    MOST_SHARDS = 64,
    SHARD_ROWS = 64,
};

void *wk_chunked_new(size_t bytes, const wk_chunked_class *class, const wk_source *file,
                     const char *path, wk_span name) {
    wk_chunked *self = wk_calloc(1, bytes);
    if (!self) return NULL;
    *self = (wk_chunked){1, class};
    self->label = wk_new_string("%s%s%s", path ? path : "", path && name.length ? ": " : "",
                                wk_quote(name).chars);
    if (self->label && (!file || wk_source_keep(&self->file, file))) return self;
    wk_chunked_release(self);
    return NULL;
}

wk_chunked *wk_chunked_retain(wk_chunked *self) {
    if (self) self->references++;
    return self;
}

void wk_chunked_release(wk_chunked *self) {
    if (!self || !wk_drop_reference(&self->references)) return;
    if (self->class->destroy) self->class->destroy(self);
    wk_source_close(&self->file);
    wk_budget_release(self->counted_bytes);
    free(self->starts);
    free(self->label);
    free(self);
}

bool wk_count_chunk_table(wk_chunked *self, size_t bytes) {
    if (!wk_budget_reserve(bytes)) return false;
    self->counted_bytes += bytes;
    return true;
}

bool wk_lay_out_chunks(wk_chunked *self) {
    wk_layout layout;
    if (!wk_layout_of_numbers(&layout, WICK_FLOAT64, self->size, self->ndim)) return false;
    int64_t elements = 1;
    self->count = sym_value(wk_numel(&layout)) > 0;
    for (int d = self->ndim - 1; d >= 0; elements *= self->extent[d--]) {
        if (self->extent[d] < 1 || self->extent[d] > LARGEST_CHUNK / elements)
            return wk_fail(WICK_ERROR_FORMAT, "its chunks of %s are empty or too large",
                           wk_numbers_text(self->extent, self->ndim).chars);
        self->stride[d] = elements;
        self->count *= wk_ceil_div(self->size[d], self->extent[d]);
    }
    return true;
}

void wk_cut_in_runs(wk_chunked *self, int64_t elements) {
    for (int d = self->ndim - 1; d >= 0; d--) {
        int64_t size = wk_max(self->size[d], 1);
        self->extent[d] = wk_ceil_div(size, wk_ceil_div(size, elements));
        elements = wk_max(elements / size, 1);
    }
}

bool wk_append_chunk(wk_chunked *self, int64_t length) {
    if (length > LARGEST_CHUNK)
        return wk_fail(WICK_ERROR_OVERFLOW, "a chunk has %" PRId64 " elements", length);
    if ((!self->starts && !wk_make_room((void *)&self->starts, 0, sizeof *self->starts)) ||
        !wk_make_room((void *)&self->starts, self->count + 1, sizeof *self->starts))
        return false;
    self->ndim = 1;
    self->stride[0] = 1;
    self->starts[self->count++] = self->size[0];
    self->starts[self->count] = self->size[0] += length;
    self->extent[0] = wk_max(self->extent[0], length);
    return true;
}

static int64_t chunk_at(const wk_chunked *self, int dim, int64_t position) {
    if (!self->starts) return position / wk_max(self->extent[dim], 1);
    return wk_count_up_to(self->starts + 1, self->count - 1, position);
}

wk_range wk_chunks_over(const wk_chunked *self, int dim, wk_range positions) {
    return (wk_range){chunk_at(self, dim, positions.begin),
                      chunk_at(self, dim, positions.end - 1) + 1};
}

wk_range wk_positions_in(const wk_chunked *self, int dim, int64_t chunk) {
    if (self->starts) return (wk_range){self->starts[chunk], self->starts[chunk + 1]};
    if (self->ndim == 0) return (wk_range){0, 1};
    return (wk_range){chunk * self->extent[dim],
                      wk_min((chunk + 1) * self->extent[dim], self->size[dim])};
}

/* ---- The producer ---- */

typedef struct decoder {
    wk_producer producer;
    bool raw;
    int dim; /* of its rows, which is 0 if it has several parts */
    int64_t count;
    int64_t *first_rows; /* of the parts, after which they lie */
    wk_chunked *parts[];
} decoder;

static int64_t part_at(const decoder *self, int64_t row) {
    return wk_count_up_to(self->first_rows + 1, self->count - 1, row);
}

/* To the end of a chunk, and on until the threads have even shares, as far as the budget allows. */
static int64_t read_ahead(const wk_producer *producer, const wk_box *box, int64_t needed) {
    const decoder *self = (const decoder *)producer;
    const wk_chunked *model = *self->parts;
    wk_range rows = box->of[self->dim];
    int64_t length = 1, chunks = 0, threads = wick_threads(), row = rows.begin;
    for (int d = self->dim + 1; d < model->ndim; d++) length *= wk_length_of(box->of[d]);
    int64_t fitting = (int64_t)(wick_memory_budget() / 4) /
                      (length * wk_itemsize(wk_chunked_dtype(model, self->raw)));
    int64_t last = wk_max(wk_min(rows.end, rows.begin + fitting), needed);
    while (row < last &&
           (row < needed || (chunks < 4 * threads && chunks % threads) ||
            ((row - rows.begin) * length < READ_AHEAD && chunks < MOST_CHUNKS_AHEAD))) {
        int64_t part = part_at(self, row), first = self->first_rows[part];
        const wk_chunked *array = self->parts[part];
        int64_t across = 1, own = row - first;
        for (int d = self->dim + 1; d < array->ndim; d++)
            across *= wk_length_of(wk_chunks_over(array, d, box->of[d]));
        chunks += across;
        int64_t end = wk_positions_in(array, self->dim, chunk_at(array, self->dim, own)).end;
        if (array->reads_parts)
            end = wk_min(end, wk_max(needed - first, own + READ_AHEAD / length + 1));
        /* A chunk that does not fit is decoded again, so none is begun that is not needed. */
        if (row >= needed && first + end > last && last < rows.end) break;
        row = first + end;
    }
    return wk_min(row, last);
}

static bool fill(wk_producer *producer, const wk_box *box, char *elements) {
    const decoder *self = (decoder *)producer;
    int64_t first = part_at(self, box->of[0].begin), last = part_at(self, box->of[0].end - 1);
    return wk_decode_box(self->parts + first, self->first_rows + first, last + 1 - first, self->raw,
                         box, elements);
}

static void destroy(wk_producer *producer) {
    decoder *self = (decoder *)producer;
    for (int64_t i = 0; i < self->count; i++) wk_chunked_release(self->parts[i]);
    free(self);
}

static int64_t span_of(const wk_chunked *array, const wk_layout *layout, int rows) {
    int dim = rows + 1;
    while (dim < array->ndim && array->size[dim] == 1) dim++;
    if (dim >= array->ndim) return 1;
    return sym_value(layout->stride[dim]) *
           (array->reads_parts ? 1 : wk_min(array->extent[dim], array->size[dim]));
}

/* Shards start where chunks do. */
static wk_cuts *cuts_of(const decoder *self, const wk_layout *layout) {
    int64_t rows = sym_value(layout->size[self->dim]),
            length = sym_value(layout->stride[self->dim]);
    int64_t step = wk_max(wk_max(wk_ceil_div(rows, MOST_SHARDS), SHARD_ROWS), 4 * BLOCK / length);
    wk_cuts *cuts = wk_cuts_new(MOST_SHARDS);
    if (!cuts) return NULL;
    cuts->block = wk_max(BLOCK / length, 1) * length;
    for (int64_t row = step; row < rows; row += step) {
        int64_t part = part_at(self, row - 1), first = self->first_rows[part];
        int64_t chunk = chunk_at(self->parts[part], self->dim, row - 1 - first);
        row = first + wk_positions_in(self->parts[part], self->dim, chunk).end;
        if (row < rows) cuts->at[cuts->count++] = row * length;
    }
    return cuts;
}

wick_tensor *wk_chunked_tensor(wk_chunked *const *parts, int64_t count, bool raw) {
    const wk_chunked *model = *parts;
    decoder *self =
        wk_malloc(sizeof *self + (size_t)count * (sizeof(wk_chunked *) + sizeof(int64_t)));
    if (!self) return NULL;
    *self = (decoder){{.destroy = destroy, .read_ahead = read_ahead, .fill = fill},
                      raw,
                      .first_rows = (int64_t *)(self->parts + count)};
    int64_t size[WICK_MAX_DIMS], rows = 0;
    wick_dtype stored = model->type;
    for (wk_chunked *const *part = parts; part < parts + count; part++) {
        int64_t own = model->ndim ? (*part)->size[0] : 1;
        if ((*part)->type != stored || ((*part)->packed_as && !raw)) stored = WICK_NO_DTYPE;
        self->first_rows[self->count] = rows;
        if (own) self->parts[self->count++] = wk_chunked_retain(*part);
        if (__builtin_add_overflow(rows, own, &rows)) rows = INT64_MAX;
    }
    memcpy(size, model->size, sizeof size);
    size[0] = rows;
    wk_layout layout;
    bool ok =
        wk_layout_of_numbers(&layout, wk_chunked_dtype(model, raw), size, wk_max(model->ndim, 1));
    if (!ok || sym_value(wk_numel(&layout)) == 0) {
        destroy(&self->producer);
        return ok ? wk_tensor_new(&layout) : NULL;
    }
    self->dim = wk_row_dim(&layout);
    for (int64_t i = 0; i < self->count; i++)
        self->producer.span =
            wk_max(self->producer.span, span_of(self->parts[i], &layout, self->dim));
    wick_tensor *tensor = wk_produced_tensor(model->class->name, &layout, &self->producer);
    wk_cuts *cuts = tensor ? cuts_of(self, &layout) : NULL;
    if (!cuts) {
        wick_release(tensor);
        return NULL;
    }
    free(tensor->storage->cuts);
    tensor->storage->cuts = cuts;
    tensor->storage->stored_as = (unsigned char)(stored ? stored : layout.dtype);
    tensor->layout.ndim = model->ndim;
    return tensor;
}
