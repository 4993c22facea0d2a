/* Arrays that are stored as they are, and read in runs. */
#include "io/dataset/dataset.h"

#include "base/error.h"

enum { RUN = 1 << 16 };

typedef struct plain {
    wk_chunked array;
    size_t offset;
    int64_t step[WICK_MAX_DIMS]; /* in bytes */
    bool has_gaps;
} plain;

static bool read_run(const wk_chunked *array, wk_chunk *chunk) {
    const plain *self = (const plain *)array;
    int64_t size = wk_itemsize(array->type), at = chunk->wanted.begin * size;
    for (int d = 0; d < array->ndim; d++) at += chunk->at[d] * array->extent[d] * self->step[d];
    return wk_source_read(&array->file, self->offset + (size_t)at,
                          (uint64_t)(wk_length_of(chunk->wanted) * size), chunk->elements);
}

static const wk_chunked_class plain_class = {"stored", read_run};

static bool lay_out(plain *self, int64_t pitch) {
    wk_chunked *array = &self->array;
    wk_cut_in_runs(array, RUN);
    if (!wk_lay_out_chunks(array)) return false;
    int64_t bytes = wk_itemsize(array->type);
    for (int d = array->ndim - 1; array->count && d >= 0; bytes *= array->size[d--])
        self->step[d] = bytes;
    self->has_gaps = pitch && pitch != self->step[0] && array->count && array->size[0] > 1;
    if (self->has_gaps) {
        if (__builtin_mul_overflow(array->size[0] - 1, pitch, &bytes) ||
            __builtin_add_overflow(bytes, self->step[0], &bytes))
            bytes = INT64_MAX;
        self->step[0] = pitch;
        array->extent[0] = 1;
    }
    size_t size = array->file.size;
    if (array->count && (self->offset > size || (size_t)bytes > size - self->offset))
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short");
    return wk_lay_out_chunks(array);
}

wk_chunked *wk_plain_array(const wick_archive *archive, wk_span name, const wk_source *file,
                           const wk_stored_array *array) {
    plain *self = wk_chunked_new(sizeof *self, &plain_class, file, archive->path, name);
    if (!self) return NULL;
    self->array.type = array->type;
    self->array.big_endian = array->big_endian;
    self->array.ndim = array->ndim;
    self->array.reads_parts = true;
    memcpy(self->array.size, array->size, sizeof array->size);
    self->offset = array->offset;
    if (lay_out(self, array->pitch)) return &self->array;
    wk_chunked_release(&self->array);
    return NULL;
}

wick_tensor *wk_tensor_of_array(wk_chunked *array) {
    const plain *self = (const plain *)array;
    if (array->class != &plain_class || self->has_gaps || array->packed_as || !array->count)
        return wk_chunked_tensor(&array, 1, false);
    wk_stored_array stored = {array->type, array->big_endian, .ndim = array->ndim,
                              .offset = self->offset};
    memcpy(stored.size, array->size, sizeof stored.size);
    return wk_lies_ready(&array->file, &stored) && !wk_needs_decoding(&stored)
               ? wk_read_array(&array->file, &stored)
               : wk_chunked_tensor(&array, 1, false);
}
