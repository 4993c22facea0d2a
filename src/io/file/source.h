/* A source is the whole of an input as one run of bytes: read, mapped, inflated or borrowed. */
#pragma once

#include "tensor/storage.h"

#include <wick/io.h>

#include <string.h>

typedef struct wk_source {
    const char *data;
    size_t size;
    wk_storage *storage; /* holds the bytes; NULL when they are borrowed */
    bool only_start;     /* there is more, which a meta tensor does not need */
} wk_source;

/* Takes what is left of a file or pipe, mapping a big file if it can. A shard, as `opts` tells, is
 * mapped whatever its size, and fails if there is no room for that. `name` may be NULL. */
bool wk_source_open(wk_source *source, int fd, const char *name, const wick_load_opts *opts);
void wk_source_close(wk_source *source);

/* As wick_check_start. */
bool wk_check_start(const char *bytes, size_t count, const char *name, const wick_load_opts *opts);

/* Fails unless all that has been read is what the file held when it was opened. */
static inline bool wk_source_verify(const wk_source *source) {
    return !source->storage || wk_storage_verify(source->storage);
}

/* Moves on to the first `size` bytes of `decoded`, which were computed from the present ones. It
 * takes over the caller's reference, even on failure. */
bool wk_source_replace(wk_source *source, wk_storage *decoded, size_t size);

/* A read-only storage over part of a source that is not borrowed. It outlives the source. */
wk_storage *wk_source_share(const wk_source *source, size_t offset, size_t bytes);

/* Another hold on the same bytes, or on a copy if they are borrowed. */
bool wk_source_keep(wk_source *kept, const wk_source *source);

/* These two serve on any thread, and fail on a range that is not all there. A mapped file is read
 * through its descriptor, which costs less than its page faults and leaves nothing resident. */
bool wk_source_read(const wk_source *source, uint64_t offset, uint64_t count, void *into);
bool wk_read_at(int fd, uint64_t offset, uint64_t count, void *into);

/* The system maps a header's neighbours with it, and over many files those add up. */
static inline void wk_source_drop_pages(const wk_source *source) {
    wk_storage *file = source->storage;
    if (file && file->class->drop_pages) file->class->drop_pages(file, 0, file->bytes);
}

static inline bool wk_source_starts(const wk_source *source, const char *prefix, size_t length) {
    return source->size >= length && memcmp(source->data, prefix, length) == 0;
}
