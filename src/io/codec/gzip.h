/* gzip around a source or a sink. */
#pragma once

#include "io/file/source.h"

static inline bool wk_is_gzip(const wk_source *source) {
    return wk_source_starts(source, "\x1f\x8b", 2);
}

/* Replaces the source's bytes with what they inflate to. */
bool wk_gunzip(wk_source *source);

/* From its trailer: right for an intact file of one member below 4 GiB, and else a guess. */
size_t wk_gzip_declared_size(const wk_source *source);

/* Compresses what wk_gzip_write is given and passes it on. */
typedef struct wk_gzip wk_gzip;

wk_gzip *wk_gzip_open(wick_write_fn *write, void *context);
bool wk_gzip_write(void *gzip, const void *bytes, size_t count); /* below 4 GiB at a time */

/* Writes the end if the rest is `complete`, and frees. Gives whether all was written. */
bool wk_gzip_close(wk_gzip *gzip, bool complete);
