/* Finding the batches: of a stream one after another, and of a file by its footer. */
#include "io/formats/arrow/arrow.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

#define SIGNATURE "ARROW1"

static bool fail_damaged(void) {
    return wk_fail(WICK_ERROR_FORMAT, "the description of a batch is damaged");
}

static bool add_batch(wk_arrow_file *self, wk_flatbuffer *message, uint64_t header,
                      bool is_dictionary, wk_span body) {
    enum { ROWS, NODES, BUFFERS, COMPRESSION, VIEW_COUNTS };
    enum { ID, VALUES, IS_DELTA };
    uint64_t own = is_dictionary ? wk_fb_child(message, header, VALUES) : header;
    uint64_t compression = wk_fb_child(message, own, COMPRESSION);
    int64_t codec = wk_fb_number(message, compression, 0, 1, 0);
    if (codec > 1)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it has an unknown codec, %d", (int)codec);
    wk_arrow_batch batch = {wk_fb_number(message, own, ROWS, 8, 0),
                            wk_fb_vector(message, own, NODES, 16),
                            wk_fb_vector(message, own, BUFFERS, 16),
                            wk_fb_vector(message, own, VIEW_COUNTS, 8),
                            body,
                            !compression ? WK_STORED
                            : codec      ? WK_ZSTD
                                         : WK_LZ4_FRAME,
                            is_dictionary ? wk_fb_number(message, header, ID, 8, 0)
                                          : self->dictionary_count,
                            is_dictionary && wk_fb_number(message, header, IS_DELTA, 1, 0)};
    if (message->is_damaged || batch.rows < 0 || batch.rows > INT64_MAX / 64 - self->table.rows)
        return fail_damaged();
    wk_arrow_batch **list = is_dictionary ? &self->dictionaries : &self->batches;
    int64_t *count = is_dictionary ? &self->dictionary_count : &self->batch_count;
    if (!wk_make_room((void *)list, *count, sizeof batch)) return false;
    (*list)[(*count)++] = batch;
    if (!is_dictionary) self->table.rows += batch.rows;
    return true;
}

/* Leaves no bytes after the mark that ends a stream. */
static bool take_batch(wk_arrow_file *self, wk_span *bytes) {
    enum { DROP_EVERY = 64 };
    wk_flatbuffer message;
    if (!wk_checkpoint(bytes->data - self->table.source.data, (int64_t)self->table.source.size) ||
        !wk_take_arrow_message(bytes, &message))
        return false;
    if (message.bytes.length == 0)
        return bytes->length == 0 ||
               wk_fail(WICK_ERROR_FORMAT, "it has more after the end of its stream");
    uint64_t root = wk_fb_follow(&message, 0);
    int64_t kind = wk_fb_number(&message, root, WK_MESSAGE_KIND, 1, 0);
    wk_span body;
    if (!wk_take_bytes(bytes, wk_fb_number(&message, root, WK_MESSAGE_BODY_BYTES, 8, 0), &body))
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short");
    if (self->batch_count % DROP_EVERY == DROP_EVERY - 1) wk_source_drop_pages(&self->table.source);
    return kind == WK_ARROW_BATCH || kind == WK_ARROW_DICTIONARY
               ? add_batch(self, &message, wk_fb_child(&message, root, WK_MESSAGE_HEADER),
                           kind == WK_ARROW_DICTIONARY, body)
               : fail_damaged();
}

static bool read_stream(wk_arrow_file *self, wk_span bytes) {
    bool ok = wk_read_arrow_message(&self->table, &self->fields, &bytes);
    while (ok && bytes.length) ok = take_batch(self, &bytes);
    return ok;
}

static bool read_file(wk_arrow_file *self, wk_span bytes) {
    enum { SCHEMA = 1, DICTIONARIES, BATCHES, BLOCK_BYTES = 24, TAIL = 4 + sizeof SIGNATURE - 1 };
    if (bytes.length < 2 * TAIL ||
        memcmp(bytes.data + bytes.length - TAIL + 4, SIGNATURE, strlen(SIGNATURE)) != 0)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short: an Arrow file ends with its footer");
    size_t length = wk_little_endian(bytes.data + (bytes.length -= TAIL), 4);
    if (length > bytes.length) return fail_damaged();
    wk_flatbuffer footer = {{bytes.data + (bytes.length -= length), length}};
    uint64_t root = wk_fb_follow(&footer, 0);
    if (!wk_read_arrow_schema(&self->table, &self->fields, &footer,
                              wk_fb_child(&footer, root, SCHEMA)))
        return false;
    for (int field = DICTIONARIES; field <= BATCHES; field++) {
        wk_span blocks = wk_fb_vector(&footer, root, field, BLOCK_BYTES);
        for (size_t at = 0; at < blocks.length; at += BLOCK_BYTES) {
            uint64_t offset = wk_little_endian(blocks.data + at, 8);
            if (offset > bytes.length) return fail_damaged();
            if (!take_batch(self, &(wk_span){bytes.data + offset, bytes.length - offset}))
                return false;
        }
    }
    return !footer.is_damaged || fail_damaged();
}

static bool sniff_arrow(const wk_source *source) {
    return wk_source_starts(source, SIGNATURE "\0", sizeof SIGNATURE) ||
           (wk_source_starts(source, "\xff\xff\xff\xff", 4) && source->size >= 16 &&
            source->data[4] % 8 == 0 && source->data[7] == 0 &&
            wk_little_endian(source->data + 9, 3) == 0 && source->data[8]);
}

static bool list_arrow(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    wk_arrow_file self = {wk_arrow_table};
    self.table.archive = archive;
    const wk_source *own = &self.table.source;
    bool ok = wk_source_keep(&self.table.source, source) &&
              (wk_source_starts(own, SIGNATURE, strlen(SIGNATURE)) ? read_file : read_stream)(
                  &self, (wk_span){own->data, own->size});
    for (int64_t i = 0; ok && opts->with_text && i < self.table.count; i++)
        self.table.columns[i].bytes = wk_arrow_text_bytes(&self, i);
    ok = wk_finish_columnar(&self.table, ok, opts);
    free(self.fields);
    free(self.batches);
    free(self.dictionaries);
    return ok;
}

const wk_format wk_arrow_format = {"arrow arrows feather", sniff_arrow, list_arrow,
                                   .is_binary = true};
