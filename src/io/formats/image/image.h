/* A picture is one chunk of [H,W] or [H,W,C] elements, as its file has them. */
#pragma once

#include "io/chunks/chunked.h"
#include "io/format.h"

typedef struct wk_picture {
    int64_t height, width, channels;
    wick_dtype type; /* big-endian */
} wk_picture;

/* Files that are joined along dim 0 get a dim in front, of size 1. */
bool wk_add_picture(wick_archive *archive, const wk_source *source, const wick_load_opts *opts,
                    const wk_chunked_class *class, wk_picture picture);

/* For a reader: the file's bytes, in the chunk's scratch. */
static inline bool wk_fetch_picture(const wk_chunked *array, wk_chunk *chunk) {
    return wk_source_read(&array->file, 0, array->file.size, chunk->scratch);
}
