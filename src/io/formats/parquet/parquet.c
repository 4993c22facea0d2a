/* The footer, and the headers of the pages of the columns that are read. */
#include "io/formats/parquet/parquet.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/codec/base64.h"
#include "io/codec/little_endian.h"
#include "io/formats/arrow/arrow.h"

#include <stdlib.h>

typedef struct file {
    wk_columnar table;
    wk_leaf *leaves;
    wk_thrift_value *runs; /* what is said of each column in each group of rows */
    int64_t *group_rows, groups;
} file;

static bool fail_damaged(const char *what) {
    return wk_fail(WICK_ERROR_FORMAT, "%s is damaged", what);
}

static bool is_count(wk_thrift_value value) {
    return value.type && value.number >= 0 && value.number <= INT32_MAX;
}

/* ---- Pages ---- */

/* Gives the offset of what follows it. Only a long one is read from the mapping. */
static bool read_header(const wk_source *source, int64_t *offset, char (*room)[256],
                        wk_thrift_struct *header) {
    if (*offset < 0 || (size_t)*offset >= source->size)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short");
    size_t left = source->size - (size_t)*offset,
           length = left < sizeof *room ? left : sizeof *room;
    wk_span rest = {*room, length};
    if (!wk_source_read(source, (uint64_t)*offset, length, *room)) return false;
    if (!wk_thrift_take(&rest, header)) {
        rest = (wk_span){source->data + *offset, length = left};
        if (!wk_thrift_take(&rest, header)) return fail_damaged("a page's header");
    }
    *offset += (int64_t)(length - rest.length);
    return (is_count(header->of[WK_PAGE_BYTES]) && is_count(header->of[WK_PAGE_STORED_BYTES])) ||
           fail_damaged("a page's header");
}

static bool describe_page(wk_page *page, const wk_thrift_struct *header, const wk_leaf *leaf) {
    enum {
        VALUES = 1,
        ENCODING,
        DEFINED_AS,
        REPEATS_AS,
        ENCODING_2 = 4,
        DEFINE_BYTES,
        REPEAT_BYTES,
        IS_COMPRESSED
    };
    int64_t kind = header->of[WK_PAGE_KIND].number;
    wk_thrift_struct own =
        wk_thrift_open(header->of[kind == WK_PQ_DATA_PAGE     ? WK_PAGE_DATA
                                  : kind == WK_PQ_DATA_PAGE_2 ? WK_PAGE_DATA_2
                                                              : WK_PAGE_DICTIONARY]);
    int64_t encoding = own.of[kind == WK_PQ_DATA_PAGE_2 ? ENCODING_2 : ENCODING].number;
    if (encoding < 0 || encoding > WK_PQ_SPLIT)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it has an unknown encoding, %d", (int)encoding);
    if (kind == WK_PQ_DATA_PAGE &&
        ((leaf->most_defined && own.of[DEFINED_AS].number != WK_PQ_RLE) ||
         (leaf->in_list && own.of[REPEATS_AS].number != WK_PQ_RLE)))
        return wk_fail(WICK_ERROR_UNSUPPORTED,
                       "its levels are in the obsolete bit-packed encoding");
    page->encoding =
        encoding == WK_PQ_OLD_DICTIONARY ? WK_PQ_DICTIONARY : (wk_page_encoding)encoding;
    page->values = (int32_t)own.of[VALUES].number;
    bool is_sound = is_count(own.of[VALUES]);
    if (kind == WK_PQ_DATA_PAGE_2) {
        page->define_bytes = (int32_t)own.of[DEFINE_BYTES].number;
        page->repeat_bytes = (int32_t)own.of[REPEAT_BYTES].number;
        if (own.of[IS_COMPRESSED].type == WK_THRIFT_FALSE) page->codec = WK_STORED;
        is_sound &= is_count(own.of[DEFINE_BYTES]) && is_count(own.of[REPEAT_BYTES]) &&
                    (int64_t)page->define_bytes + page->repeat_bytes <=
                        wk_min(page->bytes, page->stored_bytes);
    }
    return (is_sound && (page->codec || page->bytes == page->stored_bytes)) ||
           fail_damaged("a page's header");
}

static bool add_page(wk_page **pages, int64_t *count, wk_page page) {
    if (!wk_make_room((void *)pages, *count, sizeof page)) return false;
    (*pages)[(*count)++] = page;
    return true;
}

static bool list_pages(wk_parquet_column *column, const wk_thrift_struct *about) {
    static const wk_codec codecs[] = {WK_STORED,     WK_SNAPPY, WK_GZIP,     [4] = WK_BROTLI,
                                      WK_LZ4_HADOOP, WK_ZSTD,   WK_LZ4_BLOCK};
    uint64_t codec = (uint64_t)about->of[WK_ABOUT_CODEC].number;
    if (codec >= WK_COUNT(codecs) || (codec && !codecs[codec]))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it has an unknown codec, %d", (int)codec);
    int64_t offset = about->of[WK_ABOUT_DATA].number, first = about->of[WK_ABOUT_DICTIONARY].number;
    if (first > 0 && first < offset) offset = first;
    int32_t dictionary = -1;
    for (int64_t left = about->of[WK_ABOUT_VALUES].number; left > 0;) {
        char room[256];
        wk_thrift_struct header;
        if (!read_header(&column->reader.array.file, &offset, &room, &header)) return false;
        const wk_thrift_value *own = header.of;
        wk_page page = {offset,
                        (int32_t)own[WK_PAGE_STORED_BYTES].number,
                        (int32_t)own[WK_PAGE_BYTES].number,
                        .repeat_bytes = -1,
                        -1,
                        dictionary,
                        .codec = codecs[codec],
                        own[WK_PAGE_CRC].type,
                        (uint32_t)own[WK_PAGE_CRC].number};
        int64_t kind = own[WK_PAGE_KIND].number;
        if ((size_t)(offset += page.stored_bytes) > column->reader.array.file.size)
            return wk_fail(WICK_ERROR_FORMAT, "it is cut short");
        if (kind != WK_PQ_DATA_PAGE && kind != WK_PQ_DATA_PAGE_2 && kind != WK_PQ_DICTIONARY_PAGE)
            continue;
        if (!describe_page(&page, &header, &column->leaf)) return false;
        if (kind == WK_PQ_DICTIONARY_PAGE) dictionary = (int32_t)column->dictionary_count;
        if (kind == WK_PQ_DICTIONARY_PAGE
                ? !add_page(&column->dictionaries, &column->dictionary_count, page)
                : page.values && !add_page(&column->pages, &column->page_count, page))
            return false;
        if (kind != WK_PQ_DICTIONARY_PAGE && (left -= page.values) < 0)
            return fail_damaged("its count of values");
    }
    return true;
}

/* ---- Columns ---- */

/* For what the footer does not say: whether it has nulls, and which lists are null. */
static wk_level_counts *count_levels(wk_parquet_column *column) {
    size_t bytes = column->reader.array.scratch_bytes;
    wk_level_counts *counts = wk_calloc((size_t)column->page_count + 1, sizeof *counts);
    char *scratch = counts ? wk_block_alloc(bytes) : NULL;
    bool ok = scratch;
    for (int64_t i = 0; ok && i < column->page_count; i++) {
        ok = wk_checkpoint(i, column->page_count) &&
             wk_count_levels(column, &column->pages[i], scratch, &counts[i]);
        column->reader.has_nulls |= counts[i].nulls > 0;
    }
    wk_block_free(scratch, bytes);
    if (!ok) free(counts);
    return ok ? counts : NULL;
}

static bool cut_in_chunks(wk_parquet_column *column, int64_t rows, const wk_level_counts *counts) {
    int64_t values = 0, null_lists = 0, empty_lists = 0, *length = &column->reader.length;
    for (int64_t i = 0; i < column->page_count; i++) {
        values += column->pages[i].values;
        null_lists += counts ? counts[i].null_lists : 0;
        empty_lists += counts ? counts[i].empty_lists : 0;
    }
    *length = !column->leaf.in_list ? 1
              : rows > null_lists   ? (values - null_lists) / (rows - null_lists)
                                    : 0;
    if (column->leaf.in_list && (*length > INT32_MAX || (*length && empty_lists) ||
                                 *length * (rows - null_lists) != values - null_lists))
        return wk_fail_ragged();
    for (int64_t i = 0; *length && i < column->page_count; i++) {
        if (!wk_append_chunk(&column->reader.array,
                             column->pages[i].values +
                                 (counts ? counts[i].null_lists * (*length - 1) : 0)))
            return false;
    }
    return true;
}

static bool open_column(const wk_columnar *table, int64_t index, wk_column_reader *reader) {
    const file *self = (const file *)table;
    wk_parquet_column *column = (wk_parquet_column *)reader;
    const wk_value_type *of = &reader->of;
    column->leaf = self->leaves[index];
    bool is_unknown = false;
    for (int64_t g = 0; g < self->groups; g++) {
        wk_thrift_struct about = wk_thrift_open(self->runs[g * table->count + index]);
        wk_thrift_struct statistics = wk_thrift_open(about.of[WK_ABOUT_STATISTICS]);
        wk_thrift_value nulls = statistics.of[WK_STATISTICS_NULLS];
        wk_span most = statistics.of[WK_STATISTICS_MAX].bytes;
        reader->is_huge |= of->type == WK_UINT64 && most.length == 8 && most.data[7] & 0x80;
        if (self->group_rows[g] == 0) continue;
        if (!about.of[WK_ABOUT_VALUES].type)
            return wk_fail(WICK_ERROR_UNSUPPORTED, "it is encrypted, or in another file");
        if (!column->leaf.in_list && about.of[WK_ABOUT_VALUES].number != self->group_rows[g])
            return fail_damaged("its count of values");
        if (!wk_checkpoint(g, self->groups) || !list_pages(column, &about)) return false;
        reader->has_nulls |= nulls.number > 0;
        is_unknown |= !nulls.type && column->leaf.most_defined;
    }
    wk_measure_pages(column);
    bool takes_nulls = of->kind == WK_TEXTS || (of->kind == WK_NUMBERS && wk_is_floating(of->type));
    bool must_count = column->leaf.in_list ? is_unknown || reader->has_nulls
                                           : is_unknown && !reader->has_nulls && !takes_nulls;
    wk_level_counts *counts = must_count ? count_levels(column) : NULL;
    bool ok = (counts || !must_count) && cut_in_chunks(column, table->rows, counts) &&
              (column->page_count <= WK_UNCOUNTED_ITEMS ||
               wk_count_chunk_table(&reader->array, (size_t)column->page_count * sizeof(wk_page)));
    free(counts);
    return ok;
}

/* ---- The footer ---- */

static bool read_groups(file *self, wk_thrift_value list) {
    wk_columnar *table = &self->table;
    if (list.type != WK_THRIFT_LIST || (list.bytes.length && !list.count) ||
        (table->count && list.count > (int64_t)list.bytes.length / table->count))
        return fail_damaged("its footer");
    if (!(self->runs = wk_calloc((size_t)(list.count * table->count) + 1, sizeof *self->runs)) ||
        !(self->group_rows = wk_calloc((size_t)list.count + 1, sizeof *self->group_rows)))
        return false;
    for (wk_thrift_struct group, run; self->groups < list.count; self->groups++) {
        if (!wk_thrift_take(&list.bytes, &group) ||
            group.of[WK_GROUP_COLUMNS].count != table->count ||
            (self->group_rows[self->groups] = group.of[WK_GROUP_ROWS].number) < 0 ||
            __builtin_add_overflow(table->rows, self->group_rows[self->groups], &table->rows) ||
            table->rows > INT64_MAX / 16)
            return fail_damaged("its footer");
        for (int64_t c = 0; c < table->count; c++) {
            if (!wk_thrift_take(&group.of[WK_GROUP_COLUMNS].bytes, &run))
                return fail_damaged("its footer");
            if (run.of[WK_RUN_FILE].bytes.length) continue;
            self->runs[self->groups * table->count + c] = run.of[WK_RUN_ABOUT];
            if (table->columns[c].of.kind == WK_TEXTS)
                table->columns[c].bytes += wk_min(
                    wk_max(wk_thrift_open(run.of[WK_RUN_ABOUT]).of[WK_ABOUT_BYTES].number, 0),
                    INT64_MAX - table->columns[c].bytes);
        }
    }
    return true;
}

/* Only Arrow's schema says that integers are durations, or which zone times are in. */
static bool refine_types(wk_columnar *table, wk_span encoded) {
    char *message = wk_malloc(encoded.length + 1);
    wk_columnar arrow = {0};
    wk_arrow_field *fields = NULL;
    size_t length;
    bool ok = message &&
              (wk_from_base64(encoded, message, &length) || fail_damaged("its Arrow schema")) &&
              wk_read_arrow_message(&arrow, &fields, &(wk_span){message, length});
    for (int64_t i = 0; i < arrow.count; free(arrow.columns[i++].name)) {
        for (int64_t k = 0; ok && arrow.columns[i].of.unit && k < table->count; k++) {
            wk_stored_column *own = &table->columns[(i + k) % table->count];
            if (strcmp(own->name, arrow.columns[i].name) != 0) continue;
            own->of.has_zone = arrow.columns[i].of.has_zone;
            if (arrow.columns[i].of.kind == WK_DURATIONS && own->of.kind == WK_NUMBERS &&
                own->of.type == WICK_INT64)
                own->of = arrow.columns[i].of, own->of.width = sizeof(int64_t);
            break;
        }
    }
    free(arrow.columns);
    free(fields);
    free(message);
    return ok;
}

static bool read_notes(wk_columnar *table, wk_thrift_value list) {
    for (wk_thrift_struct pair; list.count-- > 0 && wk_thrift_take(&list.bytes, &pair);) {
        wk_span key = pair.of[1].bytes, value = pair.of[2].bytes;
        /* These describe the columns, and would be untrue of a copy. */
        if (!key.length || wk_span_is(key, "pandas") || wk_span_is(key, "huggingface") ||
            wk_span_is(key, "geo") || memmem(key.data, key.length, ".spark.", strlen(".spark.")))
            continue;
        if (wk_span_is(key, "ARROW:schema") ? !refine_types(table, value)
                                            : !wk_add_note(&table->archive->metadata, key, value))
            return false;
    }
    return true;
}

static bool read_footer(file *self) {
    enum { TAIL = 8, SMALLEST = 4 + TAIL };
    const wk_source *source = &self->table.source;
    const char *tail = source->data + source->size - wk_min(TAIL, (int64_t)source->size);
    if (wk_source_starts(source, "PARE", 4))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it is encrypted");
    if (!wk_source_starts(source, WK_PARQUET_SIGNATURE, 4))
        return wk_fail(WICK_ERROR_FORMAT,
                       "not a Parquet file: it does not start with " WK_PARQUET_SIGNATURE);
    if (source->size < SMALLEST || memcmp(tail + 4, WK_PARQUET_SIGNATURE, 4) != 0)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short: a Parquet file ends with its footer");
    size_t length = wk_little_endian(tail, 4);
    wk_thrift_struct footer;
    if (length > source->size - SMALLEST ||
        !wk_thrift_take(&(wk_span){tail - length, length}, &footer))
        return fail_damaged("its footer");
    return wk_read_parquet_schema(&self->table, &self->leaves, footer.of[WK_FILE_SCHEMA]) &&
           read_groups(self, footer.of[WK_FILE_GROUPS]) &&
           read_notes(&self->table, footer.of[WK_FILE_NOTES]);
}

/* A table of text may start with PAR1 too, but a page's header or the footer follows here. */
static bool sniff_parquet(const wk_source *source) {
    return wk_source_starts(source, WK_PARQUET_SIGNATURE "\x15", 5) ||
           (wk_source_starts(source, WK_PARQUET_SIGNATURE, 4) &&
            memchr(source->data, 0, (size_t)wk_min((int64_t)source->size, 512)));
}

static bool list_parquet(wick_archive *archive, const wk_source *source,
                         const wick_load_opts *opts) {
    file self = {{archive, .class = &wk_parquet_class, sizeof(wk_parquet_column), open_column}};
    bool ok = wk_finish_columnar(
        &self.table, wk_source_keep(&self.table.source, source) && read_footer(&self), opts);
    free(self.leaves);
    free(self.runs);
    free(self.group_rows);
    return ok;
}

const wk_format wk_parquet_format = {"parquet",         sniff_parquet,
                                     list_parquet,      .write_named = wk_parquet_write,
                                     .is_binary = true, .has_metadata = true};
