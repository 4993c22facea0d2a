/* The distinct keys of a vector, numbered in ascending order. NaN is no key. */
#pragma once

#include "base/error.h"
#include "plan/reader.h"

typedef struct wk_key_index wk_key_index;

/* With one reference. Its memory counts against the budget. Each rank reads all the keys. */
wk_key_index *wk_index_keys(wick_tensor *keys);
wk_key_index *wk_key_index_retain(wk_key_index *index);
void wk_key_index_release(wk_key_index *index);

int64_t wk_key_count(const wk_key_index *index);
bool wk_has_missing_keys(const wk_key_index *index);

/* New int32: each key's number, or `missing`. */
wick_tensor *wk_number_keys(const wk_key_index *index, const wick_tensor *keys, int64_t missing);

/* Reads a vector of such keys, or a part of one, as their numbers. */
typedef struct wk_key_reader {
    const wk_key_index *index;
    wk_reader reader;
    wk_copier copier;
    int64_t step;
} wk_key_reader;

enum { WK_KEYS_AT_ONCE = 1024 };

/* Close its `reader`, even after a failure. */
bool wk_key_reader_open(wk_key_reader *reader, const wk_key_index *index, const wick_tensor *keys,
                        int workers);

/* Up to WK_KEYS_AT_ONCE, and -1 for one that is missing. */
void wk_read_groups(const wk_key_reader *reader, int worker, int64_t first, int64_t count,
                    int32_t *groups);

static inline wk_plane wk_keys_to_prefetch(const wk_key_reader *reader, int64_t first) {
    if (reader->reader.program) return (wk_plane){(char *)reader};
    return (wk_plane){reader->reader.data + first * reader->step, reader->step};
}

/* If the error is a lack of memory, these say what that was for. They give false. */
bool wk_blame_groups(int64_t count);

static inline bool wk_blame_memory(wk_phrase cause) {
    if (wick_error_code() == WICK_ERROR_MEMORY) wk_error_prefix(cause.chars);
    return false;
}
