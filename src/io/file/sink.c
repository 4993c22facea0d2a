#include "io/file/sink.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/array.h"
#include "io/file/atomic.h"
#include "io/report.h"
#include "plan/copy.h"
#include "plan/pass.h"
#include "plan/schedule.h"
#include "plan/window.h"

#include <errno.h>
#include <stdlib.h>

/* Long enough that a write's fixed cost vanishes, short enough to stay in cache. */
enum { SLAB_BYTES = 1 << 20 };

bool wk_sink_open(wk_sink *sink, wick_tensor *const *tensors, int count, wick_write_fn *write,
                  void *context) {
    *sink = (wk_sink){.write = write, .context = context};
    for (int i = 0; i < count; i++) {
        if (__builtin_add_overflow(sink->total, wk_count(tensors[i]), &sink->total))
            sink->total = INT64_MAX;
    }
    sink->buffer = wk_malloc(WK_SINK_CAPACITY);
    if (sink->buffer) wk_hold_windows(); /* a writer reads a little at a time */
    return sink->buffer != NULL;
}

static bool pass_on(const wk_sink *sink, const char *bytes, size_t count) {
    return wk_checkpoint(sink->done, sink->total) &&
           wk_write_out(sink->write, sink->context, bytes, count);
}

void wk_sink_fetch(wk_sink *sink, char *into, const wick_tensor *tensor, int64_t begin,
                   int64_t end) {
    sink->failed = sink->failed || !wk_copy_range(into, tensor, begin, end) ||
                   !wk_storage_verify(tensor->storage);
}

void wk_sink_flush(wk_sink *sink) {
    sink->failed = sink->failed || !pass_on(sink, sink->buffer, sink->used);
    sink->used = 0;
}

bool wk_sink_close(wk_sink *sink) {
    wk_sink_flush(sink);
    free(sink->buffer);
    wk_drop_windows();
    return !sink->failed;
}

typedef struct placing {
    wk_pass pass;
    wk_atomic_file *file;
    int64_t row_bytes, offset;
} placing;

static bool write_in_place(void *context, const void *bytes, size_t count) {
    placing *self = context;
    self->offset += (int64_t)count;
    return wk_team_write_at(self->file, self->offset - (int64_t)count, bytes, count);
}

static bool put_piece(wk_pass *pass, wick_tensor *const *windows, wk_range rows, char *state) {
    (void)state;
    placing *self = (placing *)pass;
    self->offset = self->file->size + rows.begin * self->row_bytes;
    bool ok = wk_write_elements(*windows, wk_dtype(*windows), write_in_place, self);
    errno = self->file->write_errno;
    return errno ? wk_fail_errno("write") : ok;
}

/* Each rank writes its own shards, where those are runs of the file. False if they are not. */
static bool put_as_team(wk_sink *sink, const wick_tensor *tensor) {
    wk_cut_tensor source = {tensor, 0};
    placing self = {{wk_pieces_of(tensor), &source, 1, put_piece}, sink->context};
    while (source.dim < self.pass.pieces.dim && wk_size(tensor, source.dim) == 1) source.dim++;
    if (sink->write != wk_team_write || self.file->in_place || source.dim != self.pass.pieces.dim)
        return false;
    self.row_bytes = wick_nbytes(tensor) / self.pass.pieces.size;
    wk_sink_flush(sink);
    sink->failed = sink->failed || !wk_settle(tensor->storage, wk_reading_of(tensor)) ||
                   !wk_run_pass(&self.pass, NULL);
    self.file->size += wick_nbytes(tensor);
    return true;
}

static void put_slabs(wk_sink *sink, const wick_tensor *tensor) {
    int64_t size = wk_itemsize(wk_dtype(tensor)), count = wk_count(tensor);
    /* Memory that can change is copied too, so that what is verified is what is written. */
    bool in_place = wk_is_contiguous(&tensor->layout) && !tensor->storage->class->verify &&
                    wk_has_memory(tensor->storage);
    size_t slab_bytes = (size_t)wk_min(count * size, SLAB_BYTES);
    char *slab = in_place ? NULL : wk_block_alloc(slab_bytes);
    if (!in_place && !slab) sink->failed = true;

    for (int64_t begin = 0; begin < count && !sink->failed;) {
        int64_t length = wk_min(count - begin, SLAB_BYTES / size);
        if (!in_place) wk_sink_fetch(sink, slab, tensor, begin, begin + length);
        /* Only now, so that no header goes out for elements that cannot follow it. */
        if (begin == 0) wk_sink_flush(sink);
        const char *bytes = in_place ? wk_data(tensor) + begin * size : slab;
        sink->failed = sink->failed || !pass_on(sink, bytes, (size_t)(length * size));
        sink->done += length;
        begin += length;
    }
    wk_block_free(slab, slab_bytes);
}

void wk_put_elements(wk_sink *sink, const wick_tensor *tensor, wick_dtype type) {
    if (wk_count(tensor) == 0 || sink->failed) return;
    wick_tensor *encoded = NULL;
    if (type != wk_dtype(tensor)) tensor = encoded = wk_cast_later(tensor, type);
    sink->failed = !tensor;
    if (tensor && !put_as_team(sink, tensor)) put_slabs(sink, tensor);
    wick_release(encoded);
}

bool wk_write_elements(wick_tensor *tensor, wick_dtype type, wick_write_fn *write, void *context) {
    wk_sink sink;
    if (!wk_sink_open(&sink, &tensor, 1, write, context)) return false;
    wk_put_elements(&sink, tensor, type);
    return wk_sink_close(&sink);
}
