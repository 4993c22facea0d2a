#include "io/codec/gzip.h"

#include "base/memory.h"
#include "io/codec/inflate.h"
#include "io/codec/little_endian.h"
#include "io/report.h"

#include <wick/runtime.h>

#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#define MAX_INFLATED ((size_t)16 << 30)

enum {
    GZIP_WRAPPER = 16 + MAX_WBITS, /* zlib's way to ask for it */
    SMALLEST_MEMBER = 18,
    PIECE = 32 << 10,
};

size_t wk_gzip_declared_size(const wk_source *source) {
    return source->size < SMALLEST_MEMBER ? 0
                                          : wk_little_endian(source->data + source->size - 4, 4);
}

static bool find_size(wk_member *file, size_t limit) {
    if (!wk_measure_gzip(file, limit)) return false;
    if (file->inflated_size > limit)
        return wk_fail(limit < MAX_INFLATED ? WICK_ERROR_MEMORY : WICK_ERROR_OVERFLOW,
                       "it inflates to more than %zu bytes, %s", limit,
                       limit < MAX_INFLATED ? "the memory budget"
                                            : "the limit for gzip; unpack it first");
    return file->inflated_size > 0 ||
           wk_fail(WICK_ERROR_FORMAT, "it is empty inside its gzip wrapping");
}

bool wk_gunzip(wk_source *source) {
    size_t size = wk_gzip_declared_size(source), budget = wick_memory_budget();
    size_t limit = budget < MAX_INFLATED ? budget : MAX_INFLATED;
    bool is_likely = size > 0 && size / WK_BEST_DEFLATE_RATIO <= source->size && size <= limit;
    wk_member file = {*source, .deflated = true, .gzipped = true, .inflated_size = size};
    wk_source inflated = {0};
    return (!is_likely || wk_try_to_inflate(&file, &inflated)) &&
           (inflated.storage || (find_size(&file, limit) && wk_inflate_member(&file, &inflated))) &&
           wk_source_replace(source, inflated.storage, inflated.size);
}

struct wk_gzip {
    z_stream stream;
    wick_write_fn *write;
    void *context;
};

wk_gzip *wk_gzip_open(wick_write_fn *write, void *context) {
    enum { DEFAULT_MEMORY_LEVEL = 8 };
    wk_gzip *gzip = wk_malloc(sizeof *gzip);
    if (!gzip) return NULL;
    *gzip = (wk_gzip){.write = write, .context = context};
    /* On numbers, higher levels take several times as long to save a few percent. */
    if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WRAPPER, DEFAULT_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) == Z_OK)
        return gzip;
    free(gzip);
    return wk_fail_null(WICK_ERROR_MEMORY, "no memory left for gzip");
}

static bool deflate_pending(wk_gzip *gzip, int flush) {
    do {
        unsigned char piece[PIECE];
        gzip->stream.next_out = piece;
        gzip->stream.avail_out = PIECE;
        deflate(&gzip->stream, flush); /* cannot fail on a valid stream with room to write */
        size_t made = PIECE - gzip->stream.avail_out;
        if (!wk_write_out(gzip->write, gzip->context, piece, made)) return false;
    } while (gzip->stream.avail_out == 0);
    return true;
}

bool wk_gzip_write(void *gzip, const void *bytes, size_t count) {
    z_stream *stream = &((wk_gzip *)gzip)->stream;
    stream->next_in = bytes;
    stream->avail_in = (unsigned)count;
    return deflate_pending(gzip, Z_NO_FLUSH);
}

bool wk_gzip_close(wk_gzip *gzip, bool complete) {
    complete = complete && deflate_pending(gzip, Z_FINISH);
    deflateEnd(&gzip->stream);
    free(gzip);
    return complete;
}
