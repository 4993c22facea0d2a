/* A column's chunks are its batches, or parts of those that are large and not compressed. */
#include "io/formats/arrow/arrow.h"

#include "base/error.h"
#include "base/memory.h"
#include "plan/pending.h"
#include "plan/shards.h"

#include <stdlib.h>

enum { TILE = 1024, VIEW_BYTES = 16, LARGEST_BUFFER = INT64_C(1) << 30 };

typedef struct piece {
    wk_arrow_batch batch;
    wk_range rows;
} piece;

typedef struct column {
    wk_column_reader reader;
    wk_arrow_field field;
    piece *pieces;
    wk_arrow_batch *dictionaries; /* all of the file's, if it has one */
    int64_t entries;              /* in those that are its own */
    size_t dictionary_room;
} column;

static bool fail_damaged(void) { return wk_fail(WICK_ERROR_FORMAT, "a batch is damaged"); }

static uint64_t word_at(wk_span list, int64_t index) {
    return wk_little_endian(list.data + 8 * index, 8);
}

/* ---- Nodes and their buffers ---- */

typedef struct node {
    int64_t length, nulls;
    int64_t buffer_count;
    const wk_span *buffers; /* validity first */
} node;

/* Memory that is handed out in turn. Without any, it is only measured. */
typedef struct arena {
    char *memory;
    size_t used, room;
} arena;

static char *take(arena *self, size_t bytes) {
    size_t at = self->used;
    self->used += (size_t)wk_round_up((int64_t)bytes, VIEW_BYTES);
    return self->memory && self->used <= self->room ? self->memory + at : NULL;
}

static bool open_buffer(const wk_arrow_batch *batch, int64_t index, arena *room, wk_span *bytes) {
    uint64_t offset = word_at(batch->buffers, 2 * index),
             length = word_at(batch->buffers, 2 * index + 1);
    if (offset > batch->body.length || length > batch->body.length - offset) return fail_damaged();
    *bytes = (wk_span){batch->body.data + offset, length};
    if (!batch->codec || length == 0) return true;
    if (length < 8) return fail_damaged();
    uint64_t size = word_at(*bytes, 0);
    wk_span stored = *bytes = wk_past(*bytes, 8);
    if (size == UINT64_MAX) return true;
    if (size / LARGEST_BUFFER > 64) return fail_damaged();
    char *into = take(room, size);
    *bytes = (wk_span){into, size};
    return !room->memory || size == 0 ||
           (into ? wk_decompress(batch->codec, stored, into, size) : fail_damaged());
}

/* A view has as many more buffers as the batch says. */
static bool open_node(const wk_arrow_batch *batch, wk_arrow_place place, int64_t buffers,
                      bool is_view, arena *room, node *own) {
    int64_t known = (int64_t)batch->buffers.length / 16;
    if (place.node >= (int64_t)batch->nodes.length / 16 ||
        place.view + is_view > (int64_t)batch->view_counts.length / 8)
        return fail_damaged();
    for (int64_t i = 0; i < place.view + is_view; i++) {
        uint64_t more = word_at(batch->view_counts, i);
        if (more > (uint64_t)known) return fail_damaged();
        *(i < place.view ? &place.buffer : &buffers) += (int64_t)more;
    }
    wk_span *opened = (wk_span *)take(room, (size_t)buffers * sizeof *opened), unkept;
    *own = (node){(int64_t)word_at(batch->nodes, 2 * place.node),
                  (int64_t)word_at(batch->nodes, 2 * place.node + 1), buffers, opened};
    if (place.buffer + buffers > known || own->length < 0 || own->length > INT64_MAX / 64 ||
        own->nulls < 0 || own->nulls > own->length || (room->memory && !opened))
        return fail_damaged();
    for (int64_t i = 0; i < buffers; i++)
        if (!open_buffer(batch, place.buffer + i, room, opened ? &opened[i] : &unkept))
            return false;
    return !opened || !own->nulls || opened->length >= (size_t)wk_ceil_div(own->length, 8) ||
           fail_damaged();
}

static bool open_values(const wk_arrow_batch *batch, wk_arrow_place place, wk_arrow_layout layout,
                        arena *room, node *own) {
    if (layout == WK_ARROW_NULLS) return *own = (node){INT64_MAX / 64, INT64_MAX / 64}, true;
    return open_node(batch, place,
                     layout == WK_ARROW_OFFSETS || layout == WK_ARROW_LONG_OFFSETS ? 3 : 2,
                     layout == WK_ARROW_VIEWS, room, own);
}

typedef struct nodes {
    node outer[WK_ARROW_DEEPEST], leaf;
} nodes;

static bool open_nodes(const column *self, const wk_arrow_batch *batch, arena *room, nodes *all) {
    const wk_arrow_field *field = &self->field;
    for (int i = 0; i < field->depth; i++) {
        bool has_offsets = i == field->depth - 1 && field->offset_bytes;
        if (!open_node(batch, field->outer[i], 1 + has_offsets, false, room, &all->outer[i]))
            return false;
        if (all->outer[i].length < batch->rows) return fail_damaged();
    }
    return open_values(batch, field->place, field->index_bytes ? WK_ARROW_FIXED : field->layout,
                       room, &all->leaf);
}

static bool is_valid(const node *own, int64_t at) {
    return !own->nulls || (own->buffers && own->buffers->data[at / 8] >> at % 8 & 1);
}

/* ---- Values ---- */

static bool read_offsets(wk_span offsets, int width, int64_t at, uint64_t limit, wk_range *range) {
    if ((size_t)((at + 2) * width) > offsets.length) return fail_damaged();
    uint64_t begin = wk_little_endian(offsets.data + at * width, width),
             end = wk_little_endian(offsets.data + (at + 1) * width, width);
    *range = (wk_range){(int64_t)begin, (int64_t)end};
    return (begin <= end && end <= limit) || fail_damaged();
}

static bool read_text(const node *own, wk_arrow_layout layout, int64_t at, wk_span *text) {
    enum { LONGEST_INSIDE = 12 };
    wk_range range;
    if (layout != WK_ARROW_VIEWS)
        return read_offsets(own->buffers[1], layout == WK_ARROW_OFFSETS ? 4 : 8, at,
                            own->buffers[2].length, &range) &&
               (*text = (wk_span){own->buffers[2].data + range.begin, (size_t)wk_length_of(range)},
                true);
    if ((size_t)(at + 1) * VIEW_BYTES > own->buffers[1].length) return fail_damaged();
    const char *view = own->buffers[1].data + at * VIEW_BYTES;
    *text = (wk_span){view + 4, wk_little_endian(view, 4)};
    if (text->length <= LONGEST_INSIDE) return true;
    uint64_t buffer = 2 + wk_little_endian(view + 8, 4), offset = wk_little_endian(view + 12, 4);
    if (buffer >= (uint64_t)own->buffer_count ||
        offset + text->length > own->buffers[buffer].length)
        return fail_damaged();
    text->data = own->buffers[buffer].data + offset;
    return true;
}

/* As wk_convert_values takes them: where they lie, or in `room`. */
static const char *values_of(const column *self, const node *own, int64_t first, int64_t count,
                             char *room) {
    wk_arrow_layout layout = self->field.layout;
    wk_span data = own->buffers[1];
    int64_t end = first + count, width = self->reader.of.width;
    if (layout <= WK_ARROW_BITS &&
        (size_t)(layout == WK_ARROW_BITS ? wk_ceil_div(end, 8) : end * width) > data.length)
        return fail_damaged(), NULL;
    if (layout == WK_ARROW_FIXED) return data.data + first * width;
    for (int64_t at = first; at < end; at++) {
        if (layout == WK_ARROW_BITS)
            room[at - first] = (char)(data.data[at / 8] >> at % 8 & 1);
        else if (!read_text(own, layout, at, (wk_span *)room + (at - first)))
            return NULL;
    }
    return room;
}

/* The start of a worker's scratch. The dictionary follows, and then the batch's buffers. */
typedef struct latest_dictionary {
    const column *owner;
    int64_t before; /* the file's dictionaries that it is of */
    wk_value_dictionary values;
} latest_dictionary;

static bool open_dictionary(const column *self, int64_t before, latest_dictionary *latest) {
    if (latest->owner == self && latest->before == before) return true;
    int64_t first = before, width = wk_value_bytes(&self->reader.of), count = 0;
    while (first > 0 && (self->dictionaries[--first].dictionary != self->field.dictionary ||
                         self->dictionaries[first].is_delta))
        continue;
    arena room = {(char *)latest + WK_CACHE_LINE, .room = self->dictionary_room};
    char *elements = take(&room, (size_t)self->entries * WK_MAX_ITEMSIZE),
         *values = take(&room, (size_t)(self->entries * width));
    latest->owner = NULL;
    for (const wk_arrow_batch *batch = self->dictionaries + first;
         batch < self->dictionaries + before; batch++) {
        node own;
        if (batch->dictionary != self->field.dictionary) continue;
        const char *added = open_values(batch, (wk_arrow_place){0}, self->field.layout, &room, &own)
                                ? values_of(self, &own, 0, batch->rows, values + count * width)
                                : NULL;
        if (!added) return false;
        memmove(values + count * width, added, (size_t)(batch->rows * width));
        count += batch->rows;
    }
    *latest = (latest_dictionary){NULL, before, {values, count, elements}};
    return wk_open_dictionary(&self->reader, &latest->values) && (latest->owner = self);
}

static bool put_valid(const column *self, const node *own, wk_range range,
                      const wk_value_dictionary *dictionary, char *into) {
    int width = self->field.index_bytes;
    if ((size_t)(range.end * width) > own->buffers[1].length) return fail_damaged();
    int64_t step = !width && self->field.layout == WK_ARROW_FIXED ? wk_length_of(range) : TILE;
    for (int64_t at = range.begin; at < range.end;
         at += step, into += step * wk_itemsize(self->reader.array.type)) {
        union {
            wk_span texts[TILE];
            uint32_t indices[TILE];
        } tile;
        int64_t count = wk_min(step, range.end - at);
        for (int64_t i = 0; width && i < count; i++)
            tile.indices[i] = (uint32_t)wk_min(
                (int64_t)(wk_little_endian(own->buffers[1].data + (at + i) * width, width) &
                          INT64_MAX),
                UINT32_MAX);
        const char *values = width ? NULL : values_of(self, own, at, count, (char *)&tile);
        if (width ? !wk_look_up_values(&self->reader, dictionary, tile.indices, count, into)
                  : !values || !wk_convert_values(&self->reader, values, count, into))
            return false;
    }
    return true;
}

static bool put_values(const column *self, const node *own, wk_range range,
                       const wk_value_dictionary *dictionary, char *into) {
    if (range.end > own->length) return fail_damaged();
    for (wk_range run = {.end = range.begin}; (run.begin = run.end) < range.end;) {
        bool has_values = is_valid(own, run.begin);
        if (!own->nulls) run.end = range.end;
        while (run.end < range.end && is_valid(own, run.end) == has_values) run.end++;
        char *to = into + (run.begin - range.begin) * wk_itemsize(self->reader.array.type);
        if (has_values ? !put_valid(self, own, run, dictionary, to)
                       : !wk_put_nulls(&self->reader, wk_length_of(run), to))
            return false;
    }
    return true;
}

/* ---- Rows ---- */

static bool is_valid_row(const column *self, const nodes *all, int64_t row) {
    bool valid = true;
    for (int i = 0; i < self->field.depth; i++) valid &= is_valid(&all->outer[i], row);
    return valid;
}

/* Takes rows that are all null, or whose values follow one another; which it then gives. */
static bool take_rows(const column *self, const nodes *all, wk_range *rows, int64_t end,
                      wk_range *values) {
    const wk_arrow_field *field = &self->field;
    int64_t length = self->reader.length;
    bool is_valid = is_valid_row(self, all, rows->begin);
    if (field->depth == 0) rows->end = end;
    while (rows->end < end && is_valid_row(self, all, rows->end) == is_valid) rows->end++;
    *values = (wk_range){is_valid ? rows->begin * length : -1, rows->end * length};
    for (int64_t row = rows->begin; is_valid && field->offset_bytes && row < rows->end; row++) {
        wk_range own;
        if (!read_offsets(all->outer[field->depth - 1].buffers[1], field->offset_bytes, row,
                          INT64_MAX, &own))
            return false;
        if (wk_length_of(own) != length) return wk_fail_ragged();
        *values = (wk_range){row == rows->begin ? own.begin : values->begin, own.end};
    }
    return true;
}

static bool read_piece(const wk_chunked *array, wk_chunk *chunk) {
    const column *self = (const column *)array;
    const piece *own = &self->pieces[chunk->number];
    latest_dictionary *latest = (latest_dictionary *)chunk->scratch;
    size_t kept = WK_CACHE_LINE + self->dictionary_room;
    nodes all;
    if (!open_nodes(self, &own->batch,
                    &(arena){chunk->scratch + kept, .room = array->scratch_bytes - kept}, &all) ||
        (self->field.index_bytes && !open_dictionary(self, own->batch.dictionary, latest)))
        return false;
    for (wk_range rows = {.end = own->rows.begin}, values;
         (rows.begin = rows.end) < own->rows.end;) {
        char *into = chunk->elements + (rows.begin - own->rows.begin) * self->reader.length *
                                           wk_itemsize(array->type);
        if (!take_rows(self, &all, &rows, own->rows.end, &values) ||
            (values.begin < 0
                 ? !wk_put_nulls(&self->reader, wk_length_of(rows) * self->reader.length, into)
                 : !put_values(self, &all.leaf, values, &latest->values, into)))
            return false;
    }
    wk_storage *file = array->file.storage;
    if (file->class->drop_pages)
        file->class->drop_pages(file, (size_t)(own->batch.body.data - file->data),
                                own->batch.body.length);
    return true;
}

/* ---- Opening ---- */

static void destroy(wk_chunked *array) {
    column *self = (column *)array;
    wk_free_words(self->reader.words);
    free(self->pieces);
    free(self->dictionaries);
}

static bool measure_dictionaries(column *self, const wk_arrow_file *file) {
    arena room = {0};
    if (!(self->dictionaries =
              wk_calloc((size_t)file->dictionary_count + 1, sizeof *self->dictionaries)))
        return false;
    for (int64_t i = 0; i < file->dictionary_count; i++) {
        const wk_arrow_batch *batch =
            memcpy(&self->dictionaries[i], &file->dictionaries[i], sizeof *batch);
        node own;
        if (batch->dictionary != self->field.dictionary) continue;
        if (!open_values(batch, (wk_arrow_place){0}, self->field.layout, &room, &own)) return false;
        if (own.nulls) return wk_fail(WICK_ERROR_UNSUPPORTED, "its dictionary has a null");
        if ((self->entries += batch->rows) > INT32_MAX) return fail_damaged();
    }
    take(&room, (size_t)self->entries * WK_MAX_ITEMSIZE);
    take(&room, (size_t)(self->entries * wk_value_bytes(&self->reader.of)));
    self->dictionary_room = room.used;
    return true;
}

/* From the first list of a batch that is not null, if it has one. */
static bool find_length(column *self, const wk_arrow_batch *batch, size_t bytes) {
    arena room = {wk_block_alloc(bytes), .room = bytes};
    nodes all;
    bool ok = room.memory && open_nodes(self, batch, &room, &all);
    int64_t row = 0;
    while (ok && row < batch->rows && !is_valid_row(self, &all, row)) row++;
    wk_range own = {0};
    if (ok && row < batch->rows)
        ok = read_offsets(all.outer[self->field.depth - 1].buffers[1], self->field.offset_bytes,
                          row, INT32_MAX, &own) &&
             (wk_length_of(own) || all.leaf.length == 0 || wk_fail_ragged());
    self->reader.length = wk_length_of(own);
    wk_block_free(room.memory, bytes);
    return ok;
}

static bool measure_batch(column *self, const wk_arrow_batch *batch, size_t *most) {
    arena room = {0};
    nodes all;
    if (!open_nodes(self, batch, &room, &all)) return false;
    *most = room.used > *most ? room.used : *most;
    int64_t null_rows = 0;
    for (int i = 0; i < self->field.depth; i++) null_rows |= all.outer[i].nulls;
    self->reader.has_nulls |= null_rows || all.leaf.nulls;
    if (!self->field.offset_bytes || batch->rows == 0) return true;
    if (self->reader.length == 0 && !find_length(self, batch, room.used)) return false;
    return null_rows || self->field.layout == WK_ARROW_NULLS ||
           (all.leaf.length % batch->rows == 0 &&
            all.leaf.length / batch->rows == self->reader.length) ||
           wk_fail_ragged();
}

static bool cut_in_pieces(column *self, const wk_arrow_batch *batch) {
    wk_chunked *array = &self->reader.array;
    int64_t length = self->reader.length,
            most = batch->codec ? INT64_MAX / 64 : wk_ceil_div(WK_BLOCK, length);
    /* Only nulls take less than a bit an element. */
    if (length > INT32_MAX || batch->rows > INT64_MAX / 64 / length ||
        (!batch->codec &&
         (self->field.layout == WK_ARROW_NULLS
              ? batch->rows * length > INT32_MAX
              : (size_t)(batch->rows * length / 8) >
                    batch->body.length + INT32_MAX * (size_t)self->reader.has_nulls)))
        return fail_damaged();
    for (int64_t row = 0; row < batch->rows; row += most) {
        wk_range rows = {row, wk_min(row + most, batch->rows)};
        if (!wk_make_room((void *)&self->pieces, array->count, sizeof *self->pieces)) return false;
        self->pieces[array->count] = (piece){*batch, rows};
        if (!wk_append_chunk(array, wk_length_of(rows) * length)) return false;
    }
    return true;
}

static bool open_column(const wk_columnar *table, int64_t index, wk_column_reader *reader) {
    enum { DROP_EVERY = 64 };
    const wk_arrow_file *file = (const wk_arrow_file *)table;
    column *self = (column *)reader;
    self->field = file->fields[index];
    self->reader.length = self->field.offset_bytes ? 0 : self->field.length;
    size_t most = 0;
    bool ok = !self->field.index_bytes || measure_dictionaries(self, file);
    for (int64_t i = 0; ok && i < file->batch_count; i++) {
        ok = measure_batch(self, &file->batches[i], &most);
        if (i % DROP_EVERY == DROP_EVERY - 1) wk_source_drop_pages(&table->source);
    }
    for (int64_t i = 0; ok && self->reader.length && i < file->batch_count; i++)
        ok = cut_in_pieces(self, &file->batches[i]);
    self->reader.array.scratch_bytes = WK_CACHE_LINE + self->dictionary_room + most;
    return ok;
}

int64_t wk_arrow_text_bytes(const wk_arrow_file *file, int64_t index) {
    const wk_arrow_field *field = &file->fields[index];
    int64_t bytes = 0;
    for (int64_t i = 0; file->table.columns[index].of.kind == WK_TEXTS && i < file->batch_count;
         i++) {
        const wk_arrow_batch *batch = &file->batches[i];
        int64_t buffer =
            field->place.buffer + (field->index_bytes || field->layout == WK_ARROW_VIEWS ? 1 : 2);
        for (int64_t k = 0; k < wk_min(field->place.view, (int64_t)batch->view_counts.length / 8);
             k++)
            buffer += (int64_t)(word_at(batch->view_counts, k) & INT32_MAX);
        wk_span own = {0};
        if (buffer < (int64_t)batch->buffers.length / 16 &&
            open_buffer(batch, buffer, &(arena){0}, &own))
            bytes += wk_min((int64_t)own.length, INT64_MAX - bytes);
    }
    return bytes;
}

/* ---- Mapping ---- */

/* Leaves NULL if the batch's values do not lie ready. */
static bool map_batch(const column *self, const wk_arrow_batch *batch, wick_tensor **view) {
    const wk_source *file = &self->reader.array.file;
    wk_span spans[2 * WK_ARROW_DEEPEST + 2];
    nodes all;
    if (batch->codec) return true;
    if (!open_nodes(self, batch, &(arena){(char *)spans, .room = sizeof spans}, &all)) return false;
    wk_stored_array array = {self->reader.of.type, .ndim = 1, {batch->rows * self->reader.length}};
    const char *values = values_of(self, &all.leaf, 0, array.size[0], NULL);
    array.offset = values ? (size_t)(values - file->data) : 0;
    return values && (!wk_lies_ready(file, &array) || (*view = wk_read_array(file, &array)));
}

static bool map_column(const wk_column_reader *reader, wick_tensor **view) {
    const column *self = (const column *)reader;
    const wk_chunked *array = &reader->array;
    int64_t batches = 0, made = 0;
    for (int64_t i = 0; i < array->count; i++) batches += self->pieces[i].rows.begin == 0;
    if (reader->has_nulls || reader->of.kind != WK_NUMBERS || array->type != reader->of.type ||
        !wk_is_dtype(array->type) || self->field.layout != WK_ARROW_FIXED ||
        self->field.index_bytes || self->field.offset_bytes || batches == 0 ||
        (batches > 1 && array->size[0] / batches < WK_BLOCK))
        return true;
    wick_tensor **parts = (wick_tensor **)wk_calloc((size_t)batches, sizeof(wick_tensor *));
    bool ok = parts, lie_ready = true;
    for (const piece *own = self->pieces; ok && lie_ready && made < batches; own++) {
        if (own->rows.begin > 0) continue;
        ok = map_batch(self, &own->batch, &parts[made]);
        lie_ready = parts[made++];
    }
    if (ok && lie_ready)
        ok = (*view = batches == 1 ? wick_retain(*parts)
                                   : wk_join_shards(parts, batches, 0, array->type));
    while (made > 0) wick_release(parts[--made]);
    free((void *)parts);
    return ok;
}

static const wk_chunked_class class = {"arrow", read_piece, destroy};
const wk_columnar wk_arrow_table = {.class = &class, sizeof(column), open_column, map_column};
