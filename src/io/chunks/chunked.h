/* An array that a file keeps in chunks, each of which is decoded alone. A format says how to read
 * one. Choosing the chunks, the threads and the memory is the same for all. */
#pragma once

#include "io/array.h"
#include "kernels/move/decode.h"
#include "tensor/box.h"
#include "text/scan.h"

typedef struct wk_chunked wk_chunked;

typedef struct wk_chunk {
    int64_t number; /* in row-major order */
    int64_t at[WICK_MAX_DIMS];
    wk_range wanted; /* of its elements; all, unless the array `reads_parts` */
    char *elements;  /* room for those, aligned */
    char *scratch;   /* the worker's own, whose first cache line starts as zeros */
    bool is_absent;  /* set by the reader, for a chunk that is all fill */
} wk_chunk;

typedef struct wk_chunked_class {
    const char *name;
    /* Runs on any thread, and may set that thread's error. It takes no memory from the budget. */
    bool (*read)(const wk_chunked *self, wk_chunk *chunk);
    void (*destroy)(wk_chunked *self);      /* optional: frees what it points to */
    bool (*verify)(const wk_chunked *self); /* optional: as wk_storage_verify, beside `file` */
} wk_chunked_class;

/* A format embeds this first. */
struct wk_chunked {
    atomic_long references;
    const wk_chunked_class *class;
    wk_source file; /* may be empty */
    char *label;    /* for messages */
    size_t counted_bytes;

    wick_dtype type; /* of the elements that `read` gives; not packed */
    bool big_endian;
    int ndim;
    int64_t size[WICK_MAX_DIMS];
    /* A chunk's sizes, which those at the edges have too, and its strides in elements. */
    int64_t extent[WICK_MAX_DIMS], stride[WICK_MAX_DIMS];
    /* For a vector in uneven chunks: where each starts, and the end. `extent` is the longest. */
    int64_t *starts, count;
    bool reads_parts;
    size_t scratch_bytes;
    char fill[WK_MAX_ITEMSIZE];

    /* How the elements are unpacked, unless they are asked for raw. */
    wick_dtype packed_as, unpacked; /* both 0 for not at all */
    wk_rescaling rescaling;
};

/* Zeroed, with one reference, and a hold on the file unless that is NULL. `path` may be NULL. */
void *wk_chunked_new(size_t bytes, const wk_chunked_class *class, const wk_source *file,
                     const char *path, wk_span name);

/* These accept NULL. */
wk_chunked *wk_chunked_retain(wk_chunked *self);
void wk_chunked_release(wk_chunked *self);

/* Counts a table of its chunks against the budget. */
bool wk_count_chunk_table(wk_chunked *self, size_t bytes);

/* Checks `size` and `extent`, and sets `count` and row-major strides. */
bool wk_lay_out_chunks(wk_chunked *self);

/* Sets an `extent` of about so many elements, which are a run of a row-major array. */
void wk_cut_in_runs(wk_chunked *self, int64_t elements);

/* Adds a chunk to the end of an uneven vector. */
bool wk_append_chunk(wk_chunked *self, int64_t length);

static inline int64_t wk_chunk_elements(const wk_chunked *self) {
    return wk_product_of(self->extent, self->ndim);
}

static inline wick_dtype wk_chunked_dtype(const wk_chunked *self, bool raw) {
    return wk_decoded(self->packed_as && !raw ? self->unpacked : self->type);
}

/* A pending tensor of some arrays, one after another along dim 0. They have one dtype, and agree in
 * their other sizes. */
wick_tensor *wk_chunked_tensor(wk_chunked *const *parts, int64_t count, bool raw);

/* For the above: writes the elements of a box of them, row-major. */
bool wk_decode_box(wk_chunked *const *parts, const int64_t *first_rows, int64_t count, bool raw,
                   const wk_box *box, char *elements);

/* The chunks that some positions of a dim lie in, and the positions that a chunk has. */
wk_range wk_chunks_over(const wk_chunked *self, int dim, wk_range positions);
wk_range wk_positions_in(const wk_chunked *self, int dim, int64_t chunk);
