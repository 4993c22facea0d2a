/* Decoding a page: its levels, then its values side by side, which are then spread among nulls. */
#include "io/formats/parquet/parquet.h"

#include "base/error.h"
#include "io/codec/little_endian.h"

#include <libdeflate.h>
#include <stdlib.h>

/* The start of a worker's scratch. */
typedef struct latest_dictionary {
    const wk_page *page;
    wk_value_dictionary values;
} latest_dictionary;

typedef struct workspace {
    latest_dictionary *latest;
    char *dictionary, *entries, *stored, *page, *values;
    uint8_t *repeats, *defined;
} workspace;

static size_t grown(size_t room, int64_t bytes) {
    return (size_t)wk_max((int64_t)room, wk_round_up(bytes, WK_CACHE_LINE));
}

void wk_measure_pages(wk_parquet_column *self) {
    int64_t width = wk_value_bytes(&self->reader.of);
    for (int64_t i = 0; i < self->page_count; i++) {
        const wk_page *page = &self->pages[i];
        /* Prefixed bytes need two lengths each, and the latest value. */
        int64_t values = page->encoding == WK_PQ_DELTA_BYTES
                             ? 8 * (int64_t)page->values + page->bytes
                         : page->encoding == WK_PQ_DICTIONARY ? 4 * (int64_t)page->values
                         : page->encoding == WK_PQ_PLAIN && self->reader.of.width > 1
                             ? 0
                             : (width + 4) * page->values;
        self->stored_room = grown(self->stored_room, page->codec ? page->stored_bytes : 0);
        self->page_room = grown(self->page_room, page->bytes);
        self->level_room = grown(self->level_room, self->leaf.most_defined ? page->values : 0);
        self->value_room = grown(self->value_room, values);
    }
    for (int64_t i = 0; i < self->dictionary_count; i++) {
        const wk_page *page = &self->dictionaries[i];
        self->stored_room = grown(self->stored_room, page->codec ? page->stored_bytes : 0);
        self->dictionary_room = grown(self->dictionary_room, page->bytes);
        self->entry_room =
            grown(self->entry_room,
                  (WK_MAX_ITEMSIZE + (self->reader.of.width > 1 ? 0 : width)) * page->values);
    }
    self->reader.array.scratch_bytes = WK_CACHE_LINE + self->dictionary_room + self->entry_room +
                                       self->stored_room + self->page_room + self->value_room +
                                       2 * self->level_room;
}

static workspace workspace_in(const wk_parquet_column *self, char *scratch) {
    workspace w = {(latest_dictionary *)scratch, scratch + WK_CACHE_LINE};
    w.entries = w.dictionary + self->dictionary_room;
    w.stored = w.entries + self->entry_room;
    w.page = w.stored + self->stored_room;
    w.values = w.page + self->page_room;
    w.defined = (uint8_t *)w.values + self->value_room;
    w.repeats = w.defined + self->level_room;
    return w;
}

static bool fail_damaged(void) { return wk_fail(WICK_ERROR_FORMAT, "a page is damaged"); }

static bool fetch(const wk_parquet_column *self, const wk_page *page, char *stored, char *into) {
    if (!page->codec) stored = into;
    if (!wk_source_read(&self->reader.array.file, (uint64_t)page->offset,
                        (uint64_t)page->stored_bytes, stored))
        return false;
    if (page->has_crc && libdeflate_crc32(0, stored, (size_t)page->stored_bytes) != page->crc)
        return wk_fail(WICK_ERROR_FORMAT, "a page is damaged: its checksum does not match");
    size_t levels =
        page->define_bytes < 0 ? 0 : (size_t)page->repeat_bytes + (size_t)page->define_bytes;
    if (page->codec) memcpy(into, stored, levels);
    return !page->codec || (size_t)page->bytes == levels ||
           wk_decompress(page->codec,
                         (wk_span){stored + levels, (size_t)page->stored_bytes - levels},
                         into + levels, (size_t)page->bytes - levels);
}

/* Of so many bytes, or with -1 of as many as its first four say. */
static bool take_part(wk_span *bytes, int64_t length, wk_span *part) {
    if (length >= 0) return wk_take_bytes(bytes, (uint64_t)length, part);
    return wk_take_bytes(bytes, 4, part) &&
           wk_take_bytes(bytes, wk_little_endian(part->data, 4), part);
}

typedef struct levels {
    int64_t present, rows; /* the values that are not null, and the lists that start */
    wk_span rest;
} levels;

static bool read_levels(const wk_parquet_column *self, const wk_page *page, workspace w,
                        levels *found) {
    int most = self->leaf.most_defined;
    wk_span repeats = {0}, defined = {0};
    *found = (levels){page->values, 0, {w.page, (size_t)page->bytes}};
    if (!fetch(self, page, w.stored, w.page)) return false;
    return (((!self->leaf.in_list && page->repeat_bytes < 0) ||
             take_part(&found->rest, page->repeat_bytes, &repeats)) &&
            ((!most && page->define_bytes < 0) ||
             take_part(&found->rest, page->define_bytes, &defined)) &&
            (!self->leaf.in_list ||
             wk_take_levels(&repeats, 1, page->values, w.repeats, 0, &found->rows)) &&
            (!most || wk_take_levels(&defined, 32 - __builtin_clz((unsigned)most), page->values,
                                     w.defined, most, &found->present))) ||
           fail_damaged();
}

bool wk_count_levels(const wk_parquet_column *self, const wk_page *page, char *scratch,
                     wk_level_counts *counts) {
    workspace w = workspace_in(self, scratch);
    levels found;
    if (!read_levels(self, page, w, &found)) return false;
    *counts = (wk_level_counts){page->values - found.present};
    for (int64_t i = 0; counts->nulls && self->leaf.in_list && i < page->values; i++) {
        counts->null_lists += w.defined[i] < self->leaf.in_list;
        counts->empty_lists += w.defined[i] == self->leaf.in_list - 1;
    }
    return true;
}

/* ---- Values ---- */

/* Gives them as wk_convert_values takes them: where they lie, or in `room`. */
static const char *plain_values(const wk_parquet_column *self, wk_span bytes, int64_t count,
                                char *room) {
    if (self->leaf.physical == WK_PQ_BOOLEAN) {
        if ((size_t)wk_ceil_div(count, 8) > bytes.length) return NULL;
        for (int64_t i = 0; i < count; i++) room[i] = (char)(bytes.data[i / 8] >> i % 8 & 1);
        return room;
    }
    if (self->reader.of.width)
        return (size_t)(count * self->reader.of.width) <= bytes.length ? bytes.data : NULL;
    for (int64_t i = 0; i < count; i++)
        if (!take_part(&bytes, -1, (wk_span *)room + i)) return NULL;
    return room;
}

static const char *measured_values(wk_span bytes, int64_t count, char *room) {
    uint32_t *lengths = (uint32_t *)((wk_span *)room + count);
    if (!wk_take_deltas(&bytes, count, sizeof *lengths, (char *)lengths)) return NULL;
    for (int64_t i = 0; i < count; i++)
        if (!take_part(&bytes, lengths[i], (wk_span *)room + i)) return NULL;
    return room;
}

/* NULL if it is damaged, or in an encoding that its type does not have. */
static const char *values_of(const wk_parquet_column *self, wk_page_encoding encoding,
                             wk_span bytes, int64_t count, char *room) {
    int64_t width = self->reader.of.width, trues;
    wk_physical physical = self->leaf.physical;
    wk_span runs;
    switch (encoding) {
    case WK_PQ_PLAIN: return plain_values(self, bytes, count, room);
    case WK_PQ_RLE:
        return physical == WK_PQ_BOOLEAN && take_part(&bytes, -1, &runs) &&
                       wk_take_levels(&runs, 1, count, (uint8_t *)room, 1, &trues)
                   ? room
                   : NULL;
    case WK_PQ_DELTAS:
        return (physical == WK_PQ_INT32 || physical == WK_PQ_INT64) &&
                       wk_take_deltas(&bytes, count, width, room)
                   ? room
                   : NULL;
    case WK_PQ_DELTA_LENGTHS: return width ? NULL : measured_values(bytes, count, room);
    case WK_PQ_SPLIT:
        if (!width || (size_t)(count * width) != bytes.length) return NULL;
        wk_decode()->interleave(room, bytes.data, count, width, count);
        return room;
    default: return NULL;
    }
}

/* Each value is the start of the one before and then its own end, so they come one at a time. */
static bool convert_prefixed(const wk_column_reader *reader, wk_span bytes, int64_t count,
                             char *room, char *into) {
    uint32_t *shared = (uint32_t *)room, *lengths = shared + count;
    char *text = (char *)(lengths + count);
    wk_span value = {text}, end;
    if (!wk_take_deltas(&bytes, count, sizeof *shared, room) ||
        !wk_take_deltas(&bytes, count, sizeof *lengths, (char *)lengths))
        return fail_damaged();
    for (int64_t i = 0; i < count; i++) {
        if (shared[i] > value.length || !take_part(&bytes, lengths[i], &end)) return fail_damaged();
        memcpy(text + shared[i], end.data, end.length);
        value.length = shared[i] + end.length;
        if (reader->of.width && value.length != (size_t)reader->of.width) return fail_damaged();
        if (!wk_convert_values(reader, reader->of.width ? text : (const char *)&value, 1,
                               into + i * wk_itemsize(reader->array.type)))
            return false;
    }
    return true;
}

static bool open_dictionary(const wk_parquet_column *self, const wk_page *page, workspace w) {
    if (w.latest->page == page) return true;
    w.latest->page = NULL;
    if (!fetch(self, page, w.stored, w.dictionary)) return false;
    const char *values =
        plain_values(self, (wk_span){w.dictionary, (size_t)page->bytes}, page->values,
                     w.entries + WK_MAX_ITEMSIZE * (size_t)page->values);
    w.latest->values = (wk_value_dictionary){values, page->values, w.entries};
    if (!values) return fail_damaged();
    if (!wk_open_dictionary(&self->reader, &w.latest->values)) return false;
    w.latest->page = page;
    return true;
}

static bool convert_page(const wk_parquet_column *self, const wk_page *page, workspace w,
                         levels found, char *into) {
    if (found.present == 0) return true;
    if (page->encoding == WK_PQ_DELTA_BYTES)
        return convert_prefixed(&self->reader, found.rest, found.present, w.values, into);
    if (page->encoding != WK_PQ_DICTIONARY) {
        const char *values = values_of(self, page->encoding, found.rest, found.present, w.values);
        return values ? wk_convert_values(&self->reader, values, found.present, into)
                      : fail_damaged();
    }
    wk_span bits;
    if (page->dictionary < 0 || !take_part(&found.rest, 1, &bits) ||
        !wk_take_words(&found.rest, (unsigned char)*bits.data, found.present, (uint32_t *)w.values))
        return fail_damaged();
    return open_dictionary(self, &self->dictionaries[page->dictionary], w) &&
           wk_look_up_values(&self->reader, &w.latest->values, (const uint32_t *)w.values,
                             found.present, into);
}

/* ---- Nulls and lists ---- */

/* Whether the levels are those of `count` elements from number `first`, in rows of one length. */
static bool has_even_lists(const wk_parquet_column *self, const wk_page *page, workspace w,
                           levels found, int64_t first, int64_t count) {
    int64_t length = self->reader.length, at = first;
    if (found.present == page->values) {
        for (at = (length - first % length) % length; at < page->values; at += length)
            found.rows -= 1 + w.repeats[at] * count;
        return found.rows == 0 && count == page->values;
    }
    for (int64_t i = 0; i < page->values; i++) {
        bool is_null = w.defined[i] < self->leaf.in_list;
        if ((at % length == 0) == w.repeats[i] || w.defined[i] == self->leaf.in_list - 1 ||
            (is_null && w.repeats[i]))
            return false;
        at += is_null ? length : 1;
    }
    return at - first == count;
}

/* From the end, since the values are at the start. */
WK_INLINE void spread_each(const uint8_t *defined, int most, int64_t count, int64_t present,
                           char *elements, const char *null, size_t size) {
    for (int64_t i = count - 1; i >= present; i--) {
        bool is_there = defined[i] == most;
        present -= is_there;
        memcpy(elements + (size_t)i * size, is_there ? elements + (size_t)present * size : null,
               size);
    }
}

static bool spread(const wk_parquet_column *self, const wk_page *page, workspace w, int64_t present,
                   wk_chunk *chunk) {
    alignas(WK_MAX_ITEMSIZE) char null[WK_MAX_ITEMSIZE];
    int64_t size = wk_itemsize(self->reader.array.type), end = wk_length_of(chunk->wanted);
    int most = self->leaf.most_defined;
    if (!wk_put_nulls(&self->reader, 1, null)) return false;
    if (end == page->values && size == 8)
        return spread_each(w.defined, most, end, present, chunk->elements, null, 8), true;
    if (end == page->values && size == 4)
        return spread_each(w.defined, most, end, present, chunk->elements, null, 4), true;
    for (int64_t i = page->values - 1; end > present; i--) {
        present -= w.defined[i] == most;
        for (int64_t left = w.defined[i] < self->leaf.in_list ? self->reader.length : 1; left > 0;
             left--)
            memcpy(chunk->elements + --end * size,
                   w.defined[i] == most ? chunk->elements + present * size : null, (size_t)size);
    }
    return true;
}

static bool read_page(const wk_chunked *array, wk_chunk *chunk) {
    const wk_parquet_column *self = (const wk_parquet_column *)array;
    const wk_page *page = &self->pages[chunk->number];
    workspace w = workspace_in(self, chunk->scratch);
    levels found;
    return read_levels(self, page, w, &found) &&
           (!self->leaf.in_list ||
            has_even_lists(self, page, w, found, array->starts[chunk->number],
                           wk_length_of(chunk->wanted)) ||
            wk_fail_ragged()) &&
           convert_page(self, page, w, found, chunk->elements) &&
           (found.present == page->values || spread(self, page, w, found.present, chunk));
}

static void destroy(wk_chunked *array) {
    wk_parquet_column *self = (wk_parquet_column *)array;
    wk_free_words(self->reader.words);
    free(self->pages);
    free(self->dictionaries);
}

const wk_chunked_class wk_parquet_class = {"parquet", read_page, destroy};
