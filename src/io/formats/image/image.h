/* A picture is one chunk of [H,W] or [H,W,C] elements, as its file has them. */
#pragma once

#include "io/chunks/chunked.h"
#include "io/format.h"

typedef struct wk_picture {
    int64_t height, width, channels;
    wick_dtype type; /* big-endian */
} wk_picture;

typedef struct wk_picture_class {
    wk_chunked_class chunks; /* whose `read` is wk_read_picture */
    /* With no `elements` it reads only the header. Else they must take `room` bytes. */
    bool (*decode)(wk_span file, wk_picture *picture, char *elements, int64_t room);
} wk_picture_class;

bool wk_read_picture(const wk_chunked *array, wk_chunk *chunk);

/* Files that are joined along dim 0 get a dim in front, of size 1. */
bool wk_add_picture(wick_archive *archive, const wk_source *source, const wick_load_opts *opts,
                    const wk_picture_class *class);
