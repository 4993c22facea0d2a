/* A feed reads a tensor that may be pending, a tile at a time, on several threads.
 *
 * The caller addresses elements from `data` with the tensor's own strides. For a pending tensor
 * those addresses have no memory behind them, and mean something only to the functions here. */
#pragma once

#include "iter/copy.h"

typedef struct wk_feed {
    char *data;
    struct wk_program *program; /* NULL if the addresses are real */
    char *scratch;
    int workers;
} wk_feed;

/* Computes a pending storage for good once running it again and again has cost as much, and there
 * is room. Fails only as computing does. */
bool wk_keep_if_cheaper(wk_storage *storage);

/* `elements` is how many will be read. Close the feed even after a failure. */
bool wk_feed_open(wk_feed *feed, const wick_tensor *tensor, int64_t elements, int workers);

/* A hint that so many bytes go to memory, and not to a buffer. */
void wk_feed_writes_memory(wk_feed *feed, int64_t bytes);

/* Fails if a file that was read has changed. */
bool wk_feed_close(wk_feed *feed);

/* The rest are for a feed that has a program. */

/* As wk_copy_plane. */
void wk_feed_copy(const wk_feed *feed, int worker, const wk_copier *copier, wk_plane to,
                  wk_plane from, int64_t length, int64_t rows);

/* For a prefetch: an address that computing the one given will read; `otherwise` if none is known.
 */
uintptr_t wk_feed_behind(const wk_feed *feed, uintptr_t address, uintptr_t otherwise);

/* Makes the plane a real one if it lies in memory as it is, as inside one shard. */
bool wk_feed_locate(const wk_feed *feed, int worker, wk_plane *plane, int64_t length, int64_t rows);
