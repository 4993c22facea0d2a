/* What chunks and pages are compressed, shuffled and checked with. All of it serves on any thread,
 * and loads its library at first use. */
#pragma once

#include "io/span.h"

#include <stdint.h>

typedef enum wk_codec {
    WK_STORED,
    WK_ZLIB,
    WK_GZIP,
    WK_ZSTD,
    WK_BLOSC,
    WK_SNAPPY,
    WK_BROTLI,
    WK_LZ4_BLOCK,
    WK_LZ4_FRAME,
    WK_LZ4_HADOOP, /* blocks behind their lengths, or else one bare block */
    /* These are only filters. */
    WK_SHUFFLED,
    WK_FLETCHER32,
    WK_CRC32C,
} wk_codec;

/* Fails unless it gives exactly `size` bytes. */
bool wk_decompress(wk_codec codec, wk_span from, char *into, size_t size);

/* `size` is the room, at least wk_filtered_bound of the input, and then what was used. */
bool wk_compress_zstd(wk_span from, char *into, size_t *size);

enum { WK_MOST_FILTERS = 8 };

/* In the order in which a writer applied them. */
typedef struct wk_filters {
    int count;
    struct wk_filter {
        wk_codec codec;
        int64_t item_bytes; /* for a shuffle */
    } items[WK_MOST_FILTERS];
} wk_filters;

/* The most that filters make of so many bytes: a multiple of the cache line. */
static inline size_t wk_filtered_bound(size_t bytes) {
    return (bytes + bytes / 8 + 1024) & ~(size_t)63;
}

/* For filters that give `size` bytes, from at most `stored`. */
size_t wk_filter_room(const wk_filters *filters, size_t size, size_t stored);

/* Undoes the filters whose bits are not set in `skipped`, to give `size` bytes. `work` has
 * wk_filter_room, and starts with the `length` bytes that were stored. */
bool wk_unfilter(const wk_filters *filters, uint32_t skipped, char *work, size_t length, char *into,
                 size_t size);
