/* A vector is a column, and a matrix a column of lists. Pages are plain and not compressed, with a
 * checksum. Nothing is null: NaN stays NaN. */
#include "io/formats/parquet/parquet.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/export.h"
#include "io/report.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>

enum { PAGE_BYTES = 1 << 20, GROUP_BYTES = 128 << 20, MOST_GROUP_ROWS = 1 << 20, LEVEL_BYTES = 16 };

typedef struct column {
    wick_tensor *tensor;
    const char *name;
    wick_dtype type;
    bool is_list, is_time;
    int64_t length; /* of a row */
} column;

typedef struct writing {
    column *columns;
    int64_t count, rows, group_rows, groups;
    int64_t *starts; /* of each column in each group, and of the footer */
    wick_write_fn *write;
    void *context;
    int64_t written;
    char *page; /* its levels, and then its values */
    size_t page_bytes, page_room;
} writing;

static wk_physical physical_of(wick_dtype type) {
    return type == WICK_BOOL8       ? WK_PQ_BOOLEAN
           : type == WICK_FLOAT16   ? WK_PQ_FIXED_BYTES
           : type == WICK_FLOAT32   ? WK_PQ_FLOAT
           : type == WICK_FLOAT64   ? WK_PQ_DOUBLE
           : wk_itemsize(type) == 8 ? WK_PQ_INT64
                                    : WK_PQ_INT32;
}

static bool to_file(void *context, const void *bytes, size_t count) {
    writing *w = context;
    w->written += (int64_t)count;
    return w->write(w->context, bytes, count);
}

static bool to_page(void *context, const void *bytes, size_t count) {
    writing *w = context;
    memcpy(w->page + w->page_bytes, bytes, count);
    w->page_bytes += count;
    return true;
}

static void put_i32(wk_sink *sink, int *last, int field, int64_t number) {
    wk_thrift_put_integer(sink, last, field, WK_THRIFT_I32, number);
}
static void put_i64(wk_sink *sink, int *last, int field, int64_t number) {
    wk_thrift_put_integer(sink, last, field, WK_THRIFT_I64, number);
}

static void put_text(wk_sink *sink, int *last, int field, const char *text) {
    wk_thrift_put_field(sink, last, field, WK_THRIFT_BINARY);
    wk_thrift_put_text(sink, text);
}

/* ---- Pages ---- */

static int64_t varint_bytes(int64_t number) {
    return (70 - __builtin_clzll((uint64_t)number | 1)) / 7;
}

static void put_run(wk_sink *sink, int64_t count, int level) {
    wk_put_varint(sink, 2 * (uint64_t)count);
    wk_put_char(sink, (char)level);
}

static void put_levels(wk_sink *sink, int64_t rows, int64_t length) {
    wk_put_little_endian(
        sink, (uint64_t)(rows * (2 + (length > 1 ? varint_bytes(2 * (length - 1)) + 1 : 0))), 4);
    for (int64_t row = 0; row < rows; row++) {
        put_run(sink, 1, 0);
        if (length > 1) put_run(sink, length - 1, 1);
    }
    wk_put_little_endian(sink, (uint64_t)varint_bytes(2 * rows * length) + 1, 4);
    put_run(sink, rows * length, 1);
}

static bool fill_page(writing *w, const column *own, wk_range rows) {
    wk_sink sink;
    wk_physical physical = physical_of(own->type);
    wick_tensor part = wk_narrowed(own->tensor, wk_ndim(own->tensor) ? 0 : -1, rows);
    w->page_bytes = 0;
    if (!wk_sink_open(&sink, NULL, 0, to_page, w)) return false;
    if (own->is_list) put_levels(&sink, wk_length_of(rows), own->length);
    wk_sink_flush(&sink);
    char *values = w->page + w->page_bytes;
    wk_put_elements(&sink, &part,
                    physical == WK_PQ_INT32 && own->type != WK_UINT32 ? WICK_INT32 : own->type);
    if (!wk_sink_close(&sink)) return false;
    for (int64_t i = 0, count = wk_count(&part); physical == WK_PQ_BOOLEAN && i < count; i++) {
        values[i / 8] = (char)((i % 8 ? values[i / 8] : 0) | values[i] << i % 8);
        w->page_bytes -= i % 8 > 0;
    }
    return true;
}

static bool write_page(writing *w, const column *own, wk_range rows) {
    wk_sink sink;
    if (!fill_page(w, own, rows) || !wk_sink_open(&sink, NULL, 0, to_file, w)) return false;
    int last = 0, inner = 0;
    put_i32(&sink, &last, WK_PAGE_KIND, WK_PQ_DATA_PAGE);
    put_i32(&sink, &last, WK_PAGE_BYTES, (int64_t)w->page_bytes);
    put_i32(&sink, &last, WK_PAGE_STORED_BYTES, (int64_t)w->page_bytes);
    put_i32(&sink, &last, WK_PAGE_CRC, (int32_t)libdeflate_crc32(0, w->page, w->page_bytes));
    wk_thrift_put_field(&sink, &last, WK_PAGE_DATA, WK_THRIFT_STRUCT);
    const int64_t fields[] = {wk_length_of(rows) * own->length, WK_PQ_PLAIN, WK_PQ_RLE, WK_PQ_RLE};
    for (size_t i = 0; i < WK_COUNT(fields); i++) put_i32(&sink, &inner, inner + 1, fields[i]);
    wk_put_bytes(&sink, "\0", 2);
    return wk_sink_close(&sink) && wk_write_out(to_file, w, w->page, w->page_bytes);
}

static int64_t page_rows(const column *own) {
    return wk_max(PAGE_BYTES / (wk_max(wk_itemsize(own->type), 4) * own->length), 1);
}

static wk_range rows_of_group(const writing *w, int64_t group) {
    return (wk_range){group * w->group_rows, wk_min((group + 1) * w->group_rows, w->rows)};
}

static bool write_groups(writing *w) {
    for (int64_t i = 0; i < w->groups * w->count; i++) {
        const column *own = &w->columns[i % w->count];
        wk_range rows = rows_of_group(w, i / w->count);
        w->starts[i] = w->written;
        for (int64_t row = rows.begin; row < rows.end; row += page_rows(own))
            if (!write_page(w, own, (wk_range){row, wk_min(row + page_rows(own), rows.end)}))
                return false;
    }
    w->starts[w->groups * w->count] = w->written;
    return true;
}

/* ---- The footer ---- */

static void put_group_node(wk_sink *sink, const char *name, int repetition, int64_t children,
                           bool is_list) {
    int last = 0;
    put_i32(sink, &last, WK_NODE_REPETITION, repetition);
    put_text(sink, &last, WK_NODE_NAME, name);
    put_i32(sink, &last, WK_NODE_CHILDREN, children);
    if (is_list) put_i32(sink, &last, WK_NODE_CONVERTED, WK_CONVERTED_LIST);
    wk_put_char(sink, 0);
}

static void put_nodes(wk_sink *sink, const column *own) {
    static const char half[] = "\xfc\0\0",
                      nanoseconds[] = "\x8c\x12\x1c\x3c\0\0\0\0"; /* logical types */
    wk_physical physical = physical_of(own->type);
    int last = 0;
    if (own->is_list) put_group_node(sink, own->name, WK_PQ_REQUIRED, 1, true);
    if (own->is_list) put_group_node(sink, "list", WK_PQ_REPEATED, 1, false);
    put_i32(sink, &last, WK_NODE_TYPE, physical);
    if (own->type == WICK_FLOAT16) put_i32(sink, &last, WK_NODE_WIDTH, 2);
    put_i32(sink, &last, WK_NODE_REPETITION, WK_PQ_REQUIRED);
    put_text(sink, &last, WK_NODE_NAME, own->is_list ? "element" : own->name);
    if (own->is_time || own->type == WICK_FLOAT16) {
        wk_thrift_put_field(sink, &last, WK_NODE_LOGICAL, WK_THRIFT_STRUCT);
        wk_put_bytes(sink, own->is_time ? nanoseconds : half,
                     (own->is_time ? sizeof nanoseconds : sizeof half) - 1);
    } else if (physical == WK_PQ_INT32 || physical == WK_PQ_INT64) {
        put_i32(sink, &last, WK_NODE_CONVERTED,
                (wk_types[own->type].range ? WK_CONVERTED_INT8 : WK_CONVERTED_UINT8) +
                    __builtin_ctzll((uint64_t)wk_itemsize(own->type)));
    }
    wk_put_char(sink, 0);
}

static void put_run_of_pages(wk_sink *sink, const column *own, int64_t rows, const int64_t *start) {
    int last = 0, inner = 0;
    put_i64(sink, &last, WK_RUN_OFFSET, 0);
    wk_thrift_put_field(sink, &last, WK_RUN_ABOUT, WK_THRIFT_STRUCT);
    put_i32(sink, &inner, WK_ABOUT_TYPE, physical_of(own->type));
    wk_thrift_put_list(sink, &inner, WK_ABOUT_ENCODINGS, WK_THRIFT_I32, 2);
    wk_put_varint(sink, 2 * WK_PQ_PLAIN), wk_put_varint(sink, 2 * WK_PQ_RLE);
    wk_thrift_put_list(sink, &inner, WK_ABOUT_PATH, WK_THRIFT_BINARY, own->is_list ? 3 : 1);
    wk_thrift_put_text(sink, own->name);
    if (own->is_list) wk_thrift_put_text(sink, "list"), wk_thrift_put_text(sink, "element");
    put_i32(sink, &inner, WK_ABOUT_CODEC, 0);
    put_i64(sink, &inner, WK_ABOUT_VALUES, rows * own->length);
    put_i64(sink, &inner, WK_ABOUT_BYTES, start[1] - start[0]);
    put_i64(sink, &inner, WK_ABOUT_STORED_BYTES, start[1] - start[0]);
    put_i64(sink, &inner, WK_ABOUT_DATA, start[0]);
    wk_thrift_put_field(sink, &inner, WK_ABOUT_STATISTICS, WK_THRIFT_STRUCT);
    put_i64(sink, &(int){0}, WK_STATISTICS_NULLS, 0);
    wk_put_bytes(sink, "\0\0", 3);
}

static void put_notes(wk_sink *sink, int *last, const wk_metadata *notes) {
    int64_t count = 0;
    for (wk_note note = {0}; wk_next_note(notes, &note);) count++;
    if (count) wk_thrift_put_list(sink, last, WK_FILE_NOTES, WK_THRIFT_STRUCT, count);
    for (wk_note note = {0}; wk_next_note(notes, &note); wk_put_char(sink, 0)) {
        int inner = 0;
        put_text(sink, &inner, 1, note.key);
        put_text(sink, &inner, 2, note.value);
    }
}

static bool write_footer(writing *w, const wk_metadata *notes) {
    wk_sink sink;
    if (!wk_sink_open(&sink, NULL, 0, to_file, w)) return false;
    int last = 0;
    int64_t nodes = 1;
    for (int64_t c = 0; c < w->count; c++) nodes += w->columns[c].is_list ? 3 : 1;
    put_i32(&sink, &last, WK_FILE_VERSION, 1);
    wk_thrift_put_list(&sink, &last, WK_FILE_SCHEMA, WK_THRIFT_STRUCT, nodes);
    put_group_node(&sink, "schema", WK_PQ_REQUIRED, w->count, false);
    for (int64_t c = 0; c < w->count; c++) put_nodes(&sink, &w->columns[c]);
    put_i64(&sink, &last, WK_FILE_ROWS, w->rows);
    wk_thrift_put_list(&sink, &last, WK_FILE_GROUPS, WK_THRIFT_STRUCT, w->groups);
    for (int64_t g = 0; g < w->groups; g++) {
        const int64_t *starts = w->starts + g * w->count, rows = wk_length_of(rows_of_group(w, g));
        int inner = 0;
        wk_thrift_put_list(&sink, &inner, WK_GROUP_COLUMNS, WK_THRIFT_STRUCT, w->count);
        for (int64_t c = 0; c < w->count; c++)
            put_run_of_pages(&sink, &w->columns[c], rows, starts + c);
        put_i64(&sink, &inner, WK_GROUP_BYTES, starts[w->count] - starts[0]);
        put_i64(&sink, &inner, WK_GROUP_ROWS, rows);
        wk_put_char(&sink, 0);
    }
    put_notes(&sink, &last, notes);
    put_text(&sink, &last, WK_FILE_WRITER, "wick");
    wk_put_char(&sink, 0);
    wk_sink_flush(&sink);
    wk_put_little_endian(&sink, (uint64_t)(w->written - w->starts[w->groups * w->count]), 4);
    wk_put_string(&sink, WK_PARQUET_SIGNATURE);
    return wk_sink_close(&sink);
}

/* ---- The whole ---- */

static bool add_column(writing *w, const wk_export *export) {
    enum { LONGEST_LIST = 1 << 27 };
    const wick_entry *about = &export->archive->entries.items[w->count]->about;
    const char *label = *about->label ? about->label : "the tensor";
    int64_t rows = about->ndim ? about->shape[0] : 1,
            length = about->ndim > 1 ? about->shape[1] : 1;
    if (about->ndim > 2 || length < 1 || length > LONGEST_LIST)
        return wk_fail(WICK_ERROR_SHAPE,
                       "Parquet holds vectors, and matrices of 1 to %d columns; %.100s is neither",
                       LONGEST_LIST, label);
    if (w->count && rows != w->rows)
        return wk_fail(WICK_ERROR_SHAPE,
                       "a table's columns have one length: %.100s has %" PRId64
                       " rows, and not %" PRId64,
                       label, rows, w->rows);
    wick_tensor *tensor = wk_export_entry(export, w->count);
    if (!tensor) return false;
    wick_dtype type = wk_stored_type(tensor);
    column *own = &w->columns[w->count++];
    *own = (column){tensor,
                    *about->name ? about->name : "tensor",
                    type == WICK_BFLOAT16 || type > WK_UINT64 ? WICK_FLOAT32 : type,
                    about->ndim == 2,
                    type == WICK_INT64 && strcmp(about->stored_as, "time") == 0,
                    length};
    w->rows = rows;
    w->page_room =
        (size_t)wk_max((int64_t)w->page_room, page_rows(own) * (length * WK_MAX_ITEMSIZE +
                                                                (own->is_list ? LEVEL_BYTES : 0)) +
                                                  LEVEL_BYTES);
    return true;
}

bool wk_parquet_write(const wk_export *export, wick_write_fn *write, void *context) {
    int64_t count = export->archive->entries.count, row_bytes = 1;
    writing w = {wk_calloc((size_t)count + 1, sizeof(column)), .write = write, context};
    bool ok = w.columns && (count || wk_fail(WICK_ERROR_ARGUMENT, "a table needs a tensor"));
    while (ok && w.count < count) ok = add_column(&w, export);
    for (int64_t c = 0; c < w.count; c++)
        row_bytes += w.columns[c].length * wk_itemsize(w.columns[c].type);
    w.group_rows = wk_min(wk_ceil_div(GROUP_BYTES, row_bytes), MOST_GROUP_ROWS);
    w.groups = wk_ceil_div(w.rows, w.group_rows);
    ok = ok && (w.starts = wk_calloc((size_t)(w.groups * count) + 1, sizeof *w.starts)) &&
         (w.page = wk_block_alloc(w.page_room)) &&
         wk_write_out(to_file, &w, WK_PARQUET_SIGNATURE, 4) && write_groups(&w) &&
         write_footer(&w, &export->archive->metadata);
    for (int64_t c = 0; c < w.count; c++) wick_release(w.columns[c].tensor);
    wk_block_free(w.page, w.page_room);
    free(w.starts);
    free(w.columns);
    return ok;
}
