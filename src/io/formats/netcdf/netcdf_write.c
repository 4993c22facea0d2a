/* CDF-2, which every program reads; or CDF-5, if a type or a size needs it. No dim is unlimited. */
#include "io/formats/netcdf/netcdf.h"

#include "io/report.h"

#include <stdlib.h>

typedef struct writing {
    wk_outgoing_set set;
    const wk_metadata *notes;
    wk_map ids; /* of the dims, from 1 */
    int count_bytes;
    wk_sink sink;
} writing;

/* 0 if it has none. */
static int code_of(wick_dtype type) {
    int code = WK_NC_LAST_TYPE;
    while (code && wk_netcdf_types[code] != type) code--;
    return code;
}

static wick_dtype storable(wick_dtype type) {
    return code_of(type) ? type : type == WICK_BOOL8 ? WICK_INT8 : WICK_FLOAT32;
}

static int64_t bytes_of(const wk_outgoing *item) {
    return wk_count(item->tensor) * wk_itemsize(item->type);
}

static void put_number(writing *w, int64_t number, int bytes) {
    while (bytes-- > 0) wk_put_char(&w->sink, (char)(number >> 8 * bytes));
}

static void put_count(writing *w, int64_t count) { put_number(w, count, w->count_bytes); }

/* Behind their count, and padded. */
static void put_items(writing *w, const char *items, int64_t count, int64_t size) {
    put_count(w, count);
    for (int64_t i = 0; i < count * size; i++)
        wk_put_char(&w->sink, items[WK_BIG_ENDIAN_HOST ? i : i ^ (size - 1)]);
    put_number(w, 0, (int)(-count * size & 3));
}

static void put_text(writing *w, const char *text) { put_items(w, text, (int64_t)strlen(text), 1); }

static void put_list(writing *w, int tag, int64_t count) {
    put_number(w, count ? tag : 0, 4);
    put_count(w, count);
}

static void put_variable(writing *w, const wk_outgoing *item, int64_t offset) {
    const wk_variable *variable = item->variable;
    put_text(w, item->name);
    put_count(w, wk_ndim(item->tensor));
    for (int d = 0; d < wk_ndim(item->tensor); d++)
        put_count(w,
                  wk_map_find(&w->ids, variable->dims[d], strlen(variable->dims[d]))->number - 1);
    int64_t count = 0;
    for (int64_t i = 0; i < variable->attribute_count; i++)
        count += code_of(variable->attributes[i]->type) != 0;
    put_list(w, WK_NC_ATTRIBUTES, count);
    for (int64_t i = 0; i < variable->attribute_count; i++) {
        const wk_attribute *attribute = variable->attributes[i];
        if (!code_of(attribute->type)) continue;
        put_text(w, attribute->name);
        put_number(w, code_of(attribute->type), 4);
        put_items(w, attribute->values, attribute->count,
                  attribute->type ? wk_itemsize(attribute->type) : 1);
    }
    put_number(w, code_of(item->type), 4);
    put_count(w, wk_round_up(bytes_of(item), 4));
    put_number(w, offset, 8);
}

static void put_dims(writing *w) {
    put_list(w, WK_NC_DIMS, (int64_t)w->ids.count);
    int64_t written = 0;
    for (const wk_outgoing *item = w->set.items; item < w->set.items + w->set.count; item++) {
        for (int d = 0; d < wk_ndim(item->tensor); d++) {
            const char *name = item->variable->dims[d];
            if (wk_map_find(&w->ids, name, strlen(name))->number <= written) continue;
            put_text(w, name);
            put_count(w, wk_size(item->tensor, d));
            written++;
        }
    }
}

/* `offset` is its own length. */
static bool write_header(writing *w, int64_t offset, wick_write_fn *write, void *context) {
    if (!wk_sink_open(&w->sink, NULL, 0, write, context)) return false;
    wk_put_string(&w->sink, w->count_bytes == 8 ? "CDF\5" : "CDF\2");
    put_count(w, 0);
    put_dims(w);
    int64_t notes = 0;
    for (wk_note note = {0}; wk_next_note(w->notes, &note);) notes++;
    put_list(w, WK_NC_ATTRIBUTES, notes);
    for (wk_note note = {0}; wk_next_note(w->notes, &note);) {
        put_text(w, note.key);
        put_number(w, WK_NC_CHAR, 4);
        put_text(w, note.value);
    }
    put_list(w, WK_NC_VARIABLES, w->set.count);
    for (int64_t i = 0; i < w->set.count; offset += wk_round_up(bytes_of(&w->set.items[i++]), 4))
        put_variable(w, &w->set.items[i], offset);
    return wk_sink_close(&w->sink);
}

/* Numbers its dims, and sees whether it needs CDF-5. */
static bool plan(writing *w, const wk_outgoing *item) {
    if (strchr(item->name, '/'))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       ".nc has no groups, as '%s' needs; use .zarr, or --rename",
                       wk_quote_name(item->name).chars);
    if (wk_count(item->tensor) == 0)
        return wk_fail(WICK_ERROR_SHAPE, ".nc has no empty arrays, as '%s' is",
                       wk_quote_name(item->name).chars);
    bool is_wide = code_of(item->type) > WK_NC_DOUBLE || bytes_of(item) > INT32_MAX;
    for (int64_t i = 0; i < item->variable->attribute_count; i++)
        is_wide |= code_of(item->variable->attributes[i]->type) > WK_NC_DOUBLE;
    if (is_wide) w->count_bytes = 8;
    for (int d = 0; d < wk_ndim(item->tensor); d++) {
        wk_map_value *id =
            wk_map_add(&w->ids, item->variable->dims[d], strlen(item->variable->dims[d]));
        if (!id) return false;
        if (!id->number) id->number = (int64_t)w->ids.count;
    }
    return true;
}

typedef struct swapping {
    wick_write_fn *write;
    void *context;
    int64_t size;
} swapping;

/* A sink passes on whole elements. */
static bool write_big_endian(void *context, const void *bytes, size_t count) {
    const swapping *self = context;
    if (self->size == 1 || WK_BIG_ENDIAN_HOST) return self->write(self->context, bytes, count);
    for (size_t at = 0, length; at < count; at += length) {
        alignas(WK_CACHE_LINE) char swapped[WK_SINK_CAPACITY];
        length = (size_t)wk_min((int64_t)(count - at), sizeof swapped);
        wk_decode()->swap(swapped, (const char *)bytes + at, (int64_t)length / self->size,
                          self->size);
        if (!self->write(self->context, swapped, length)) return false;
    }
    return true;
}

bool wk_netcdf_write(const wk_export *export, wick_write_fn *write, void *context) {
    writing w = {.notes = &export->archive->metadata, .count_bytes = 4};
    int64_t length = 0;
    bool ok = wk_gather_outgoing(&w.set, export, storable);
    for (int64_t i = 0; ok && i < w.set.count; i++) ok = plan(&w, &w.set.items[i]);
    ok = ok && write_header(&w, 0, wk_count_bytes, &length) &&
         write_header(&w, length, write, context);
    for (int64_t i = 0; ok && i < w.set.count; i++) {
        const wk_outgoing *item = &w.set.items[i];
        swapping swapper = {write, context, wk_itemsize(item->type)};
        ok = wk_write_elements(item->tensor, item->type, write_big_endian, &swapper) &&
             wk_write_out(write, context, "\0\0\0", (size_t)(-bytes_of(item) & 3));
    }
    free(w.ids.slots);
    wk_free_outgoing(&w.set);
    return ok;
}
