/* A reader reads a tensor that may be pending, a tile at a time, on several threads.
 *
 * The caller addresses elements from `data` with the tensor's own strides. For a pending tensor
 * those addresses have no memory behind them, and mean something only to the functions here. */
#pragma once

#include "plan/copy.h"

typedef struct wk_reader {
    char *data;
    struct wk_program *program; /* NULL if the addresses are real */
    char *scratch;
    int workers;
    wick_tensor *window; /* on all of a tensor that has blocks */
} wk_reader;

/* Computes a pending storage for good once running it again and again has cost as much, and there
 * is room. Fails only as computing does. */
bool wk_keep_if_cheaper(wk_storage *storage);

/* The tensor is settled. `elements` is how many will be read. Close the reader even after a
 * failure. */
bool wk_reader_open(wk_reader *reader, const wick_tensor *tensor, int64_t elements, int workers);

/* A hint that so many bytes go to memory, and not to a buffer. */
void wk_reader_writes_memory(wk_reader *reader, int64_t bytes);

/* Fails if a file that was read has changed. */
bool wk_reader_close(wk_reader *reader);

/* As wk_read_memory. */
const char *wk_read_tile(const wk_reader *reader, int worker, const wk_copier *copier,
                         wk_plane from, int64_t length, int64_t rows, char *buffer);

/* As wk_copy_plane. */
void wk_reader_copy(const wk_reader *reader, int worker, const wk_copier *copier, wk_plane to,
                    wk_plane from, int64_t length, int64_t rows);

/* For a prefetch, from a reader that has a program: an address that computing the one given will
 * read; `otherwise` if none is known. */
uintptr_t wk_reader_behind(const wk_reader *reader, uintptr_t address, uintptr_t otherwise);

/* Whether the plane lies in memory as it is, as inside one shard. It is then made a real one. */
bool wk_reader_locate(const wk_reader *reader, int worker, wk_plane *plane, int64_t length,
                      int64_t rows);
