/* Loading an archive's entry a piece at a time. */
#include "base/error.h"
#include "base/memory.h"
#include "io/stream.h"
#include "plan/copy.h"
#include "plan/schedule.h"
#include "plan/team.h"
#include "plan/window.h"

#include <inttypes.h>
#include <stdlib.h>

struct wick_reader {
    const wick_archive *archive;
    const wk_entry *entry;
    wk_layout layout;
    int64_t done, total;
    wick_tensor *tensor;     /* where having it whole costs nothing, or cannot be helped */
    wk_inflater *inflater;   /* else, for a deflated member */
    wk_kept_windows windows; /* on a tensor that has blocks */
    bool failed;
};

static bool begin_reading(wick_reader *self) {
    const wk_entry *entry = self->entry;
    const wk_member *member = &entry->member;
    if (!wk_stored_layout(&entry->array, &self->layout)) return false;
    self->total = sym_value(wk_numel(&self->layout));
    if (entry->tensor || entry->make || (member->deflated && !wk_is_contiguous(&self->layout))) {
        self->tensor = wk_load_entry(self->archive, entry, false);
        return self->tensor != NULL;
    }
    if (member->deflated) {
        self->inflater = wk_inflater_new(member, NULL);
        return self->inflater != NULL;
    }
    if (!wk_checksum_verify(member->checksum, &member->bytes))
        return wk_settle_read(self->archive, entry, NULL) != NULL;
    if (!wk_lies_ready(&member->bytes, &entry->array) || wk_needs_decoding(&entry->array))
        return true;
    self->tensor = wk_read_array(&member->bytes, &entry->array);
    return self->tensor != NULL;
}

wick_reader *wk_reader_of(const wick_archive *archive, const wk_entry *entry) {
    wick_reader *self = entry && wk_check_loadable(archive, entry) ? wk_malloc(sizeof *self) : NULL;
    if (!self) return NULL;
    *self = (wick_reader){.archive = archive, .entry = entry, .windows.holds = 1};
    if (begin_reading(self)) return self;
    wick_reader_free(self);
    return NULL;
}

wick_reader *wick_reader_new(const wick_archive *archive, int64_t index) {
    return wk_reader_of(archive, wk_entry_at(archive, index));
}

void wick_reader_free(wick_reader *self) {
    if (!self) return;
    wk_swap_windows(&self->windows);
    wk_drop_windows();
    wk_swap_windows(&self->windows);
    wick_release(self->tensor);
    wk_inflater_free(self->inflater);
    free(self);
}

/* Of a contiguous tensor that is not in memory. */
static wick_tensor *make_run(const wick_tensor *flat, wk_range run) {
    wick_tensor part = wk_narrowed(flat, 0, run);
    if (!wk_has_blocks(flat->storage) || wk_team()) return wk_dense_copy(&part, wk_dtype(flat));
    wick_tensor *window =
        wk_settle(flat->storage, WK_READ_IN_ORDER) ? wk_window_on(flat, 0, run) : NULL;
    if (!window || wk_has_memory(window->storage)) return window;
    wick_tensor *copy = wk_verified_copy(window, wk_dtype(flat));
    wick_release(window);
    return copy;
}

static wick_tensor *next_of_tensor(const wick_reader *self, int64_t count) {
    const wick_tensor *whole = self->tensor;
    if (count > 0 && wk_is_contiguous(&whole->layout)) {
        wick_tensor flat = {.storage = whole->storage,
                            .layout = {wk_dtype(whole), 1, whole->layout.offset,
                                       .size = {sym_of(self->total)}, .stride = {sym_of(1)}}};
        wk_range run = {self->done, self->done + count};
        if (!wk_has_memory(whole->storage)) return make_run(&flat, run);
        flat = wk_narrowed(&flat, 0, run);
        return wk_tensor_view(whole->storage, &flat.layout);
    }
    wick_tensor *piece = wk_tensor_empty(wk_dtype(whole), &count, 1);
    if (!piece) return NULL;
    return wk_keep_if(piece, wk_copy_range(wk_data(piece), whole, self->done, self->done + count) &&
                                 wk_storage_verify(whole->storage));
}

/* Element by element, since nothing is known of their alignment. */
static void gather_stored(const wick_reader *self, char *into, int64_t count) {
    const wk_stored_array *array = &self->entry->array;
    const char *first = self->entry->member.bytes.data + array->offset;
    int64_t size = wk_itemsize(array->type);
    int last = array->ndim - 1;
    for (int64_t at = self->done, end = at + count; at < end;) {
        int64_t offset = 0;
        int64_t rest = at;
        for (int d = last; d >= 0; rest /= array->size[d--])
            offset += rest % array->size[d] * sym_value(self->layout.stride[d]);
        int64_t run = wk_min(end - at, array->size[last] - at % array->size[last]);
        int64_t stride = sym_value(self->layout.stride[last]);
        for (int64_t i = 0; i < run; i++, into += size)
            memcpy(into, first + wk_position_of(array, offset + i * stride), (size_t)size);
        at += run;
    }
}

static wick_tensor *next_of_stored(wick_reader *self, int64_t count) {
    const wk_stored_array *array = &self->entry->array;
    if (wk_is_contiguous(&self->layout)) {
        wick_tensor *run = wk_read_stored_run(self->entry, self->inflater, self->done, count);
        bool is_last = self->inflater && self->done + count == self->total;
        return wk_keep_if(run, !run || !is_last || wk_inflater_finish(self->inflater));
    }
    wk_stored_array piece = {array->type, array->big_endian, .ndim = 1, .size = {count},
                             .elements_before = self->done};
    wk_storage *bytes = wk_storage_new((size_t)(count * wk_itemsize(array->type)));
    if (!bytes) return NULL;
    gather_stored(self, bytes->data, count);
    wick_tensor *tensor = wk_read_array(&(wk_source){bytes->data, bytes->bytes, bytes}, &piece);
    wk_storage_release(bytes);
    return tensor;
}

wick_tensor *wick_reader_next(wick_reader *self, int64_t count) {
    if (!wk_present(self, "reader")) return NULL;
    if (count < 0)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "count must not be negative, got %" PRId64, count);
    if (self->failed) return wk_fail_null(WICK_ERROR_IO, "the reader has failed before");
    count = wk_min(count, self->total - self->done);
    wk_swap_windows(&self->windows);
    wick_tensor *piece = self->tensor ? next_of_tensor(self, count) : next_of_stored(self, count);
    wk_swap_windows(&self->windows);
    piece = wk_settle_read(self->archive, self->entry, piece);
    self->done += count;
    self->failed = !piece;
    return piece;
}
