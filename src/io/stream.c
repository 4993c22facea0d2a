#include "io/stream.h"

#include "base/lock.h"
#include "base/memory.h"
#include "io/open.h"
#include "plan/pending.h"

#include <stdlib.h>

/* A field's elements are brought together, since its records may be far larger. */
static bool inflate_run(const wk_stored_array *all, wk_inflater *inflater, int64_t begin,
                        int64_t count, char *into) {
    int64_t size = wk_itemsize(all->type);
    for (int64_t at = begin, end = begin + count, length; at < end; at += length) {
        length = all->pitch ? wk_min(all->run - at % all->run, end - at) : count;
        if (!wk_inflater_read(inflater, all->offset + wk_position_of(all, at),
                              into + (at - begin) * size, (size_t)(length * size)))
            return false;
    }
    return true;
}

wick_tensor *wk_read_stored_run(const wk_entry *entry, wk_inflater *inflater, int64_t begin,
                                int64_t count) {
    const wk_stored_array *all = &entry->array;
    wk_stored_array run = {
        all->type, all->big_endian,          .ndim = 1, .size = {count}, .elements_before = begin,
        all->run,  inflater ? 0 : all->pitch};
    if (!inflater)
        return wk_read_array(&(wk_source){entry->member.bytes.data + all->offset +
                                          (count ? wk_position_of(all, begin) : 0)},
                             &run);
    wk_storage *bytes = wk_storage_new((size_t)(count * wk_itemsize(all->type)));
    wick_tensor *tensor = bytes && inflate_run(all, inflater, begin, count, bytes->data)
                              ? wk_read_array(&(wk_source){bytes->data, bytes->bytes, bytes}, &run)
                              : NULL;
    wk_storage_release(bytes);
    return tensor;
}

/* Inflating only goes forwards. With the places where the last few blocks ended, views that overlap
 * or lie far apart are read together without starting again for each block. A place is 40 KB. */
enum { PLACES = 8 };

typedef struct stream {
    wk_producer producer;
    wick_archive *archive; /* of the entry alone */
    int64_t count;
    wk_inflater *places[PLACES];
    unsigned parked;
} stream;

WK_LOCK(places)

static wk_inflater *resume(stream *self, const wk_member *member, size_t position) {
    wk_inflater *nearest = NULL;
    lock_places();
    for (int i = 0; i < PLACES; i++) {
        wk_inflater *place = self->places[i];
        if (place && wk_inflater_position(place) <= position &&
            (!nearest || wk_inflater_position(place) > wk_inflater_position(nearest)))
            nearest = place;
    }
    wk_inflater *inflater = wk_inflater_new(member, nearest);
    unlock_places();
    return inflater;
}

/* Takes over the inflater, and forgets the oldest place. */
static void park(stream *self, wk_inflater *inflater) {
    lock_places();
    wk_inflater **place = &self->places[self->parked++ % PLACES];
    wk_inflater *oldest = *place;
    *place = inflater;
    unlock_places();
    wk_inflater_free(oldest);
}

static void forget_places(stream *self) {
    for (int i = 0; i < PLACES; i++) park(self, NULL);
}

static wick_tensor *produce(wk_producer *producer, wk_range *range) {
    stream *self = (stream *)producer;
    const wk_entry *entry = self->archive->entries.items[0];
    size_t position = entry->array.offset + wk_position_of(&entry->array, range->begin);
    wk_inflater *inflater = entry->member.deflated ? resume(self, &entry->member, position) : NULL;
    wick_tensor *run =
        inflater || !entry->member.deflated
            ? wk_read_stored_run(entry, inflater, range->begin, range->end - range->begin)
            : NULL;
    park(self, inflater);
    if (!run || range->end == self->count) forget_places(self);
    return wk_settle_read(self->archive, entry, run);
}

static wick_tensor *produce_whole(wk_producer *producer, wk_range *range) {
    const stream *self = (stream *)producer;
    *range = (wk_range){0, self->count};
    return wk_load_entry(self->archive, self->archive->entries.items[0], false);
}

static void destroy(wk_producer *producer) {
    forget_places((stream *)producer);
    wick_archive_free(((stream *)producer)->archive);
    free(producer);
}

wick_tensor *wk_stream_entry(const wick_archive *archive, const wk_entry *entry, bool in_blocks) {
    wk_layout layout, flat;
    if (!wk_check_decodable(&entry->array) || !wk_stored_layout(&entry->array, &layout) ||
        (in_blocks && !wk_check_deflated(&entry->member)))
        return NULL;
    stream *self = wk_malloc(sizeof *self);
    if (!self) return NULL;
    *self = (stream){{in_blocks ? produce : produce_whole, destroy},
                     wk_archive_for(archive->path),
                     sym_value(wk_extent(&layout))};
    if (!self->archive || !wk_layout_of_numbers(&flat, layout.dtype, &self->count, 1) ||
        !wk_archive_add_stored(self->archive, wk_span_of(entry->about.name), &entry->member,
                               &entry->array)) {
        destroy(&self->producer);
        return NULL;
    }
    wick_tensor *tensor =
        wk_produced_tensor(entry->member.deflated ? "deflated" : "mapped", &flat, &self->producer);
    if (!tensor) return NULL;
    if (!in_blocks) tensor->storage->cuts->block = 0;
    tensor->storage->stored_as = (unsigned char)wk_type_to_keep(&entry->array);
    wk_layout_copy(&tensor->layout, &layout);
    return tensor;
}
