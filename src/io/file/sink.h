/* A sink buffers output made from some tensors. The first failure sticks, and nothing is passed on
 * after it, so a writer checks once a loop and not once a call. */
#pragma once

#include "base/error.h"
#include "tensor/tensor.h"

#include <wick/io.h>

#include <string.h>

enum { WK_SINK_CAPACITY = 64 << 10 };

typedef struct wk_sink {
    char *buffer;
    size_t used;
    bool failed;
    int64_t done, total; /* progress, in elements; writers advance `done` */
    wick_write_fn *write;
    void *context;
} wk_sink;

/* The tensors give the total for progress. */
bool wk_sink_open(wk_sink *sink, wick_tensor *const *tensors, int count, wick_write_fn *write,
                  void *context);

/* Flushes and frees. Gives whether everything was written. */
bool wk_sink_close(wk_sink *sink);

/* Empties the buffer, even after a failure. */
void wk_sink_flush(wk_sink *sink);

/* Copies a range of elements and verifies the copy, which is how a writer reads a tensor. */
void wk_sink_fetch(wk_sink *sink, char *into, const wick_tensor *tensor, int64_t begin,
                   int64_t end);

/* Room for up to WK_SINK_CAPACITY bytes. Fill some of it, then say where they end. */
static inline char *wk_sink_reserve(wk_sink *sink, size_t bytes) {
    if (WK_SINK_CAPACITY - sink->used < bytes) wk_sink_flush(sink);
    return sink->buffer + sink->used;
}

static inline void wk_sink_commit(wk_sink *sink, const char *end) {
    sink->used = (size_t)(end - sink->buffer);
}

static inline void wk_put_char(wk_sink *sink, char c) {
    *wk_sink_reserve(sink, 1) = c;
    sink->used++;
}

static inline void wk_put_bytes(wk_sink *sink, const void *bytes, size_t count) {
    memcpy(wk_sink_reserve(sink, count), bytes, count);
    sink->used += count;
}

static inline void wk_put_string(wk_sink *sink, const char *text) {
    wk_put_bytes(sink, text, strlen(text));
}

/* As much as a wk_phrase holds. */
#define wk_put_format(sink, ...) wk_put_string(sink, wk_phrase_of(__VA_ARGS__).chars)

static inline void wk_put_little_endian(wk_sink *sink, uint64_t number, int64_t bytes) {
    for (int i = 0; i < bytes; i++) wk_put_char(sink, (char)(number >> 8 * i));
}

/* The elements' bytes in row-major order, as `type`: the tensor's dtype, or any that is stored. */
void wk_put_elements(wk_sink *sink, const wick_tensor *tensor, wick_dtype type);

/* The same through a sink of its own. */
bool wk_write_elements(wick_tensor *tensor, wick_dtype type, wick_write_fn *write, void *context);
