/* Version 3, with zstd. The store is made under another name, and then takes the place of the old
 * one in one step. In a team every rank reads, and the first writes. */
#include "io/formats/zarr/zarr.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/system.h"
#include "io/codec/base64.h"
#include "io/file/atomic.h"
#include "io/file/descriptor.h"
#include "io/formats/safetensors/safetensors.h"
#include "io/open.h"
#include "io/report.h"
#include "plan/copy.h"
#include "plan/team.h"
#include "plan/window.h"
#include "text/number.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wick/runtime.h>

enum { CHUNK_BYTES = 2 << 20, MOST_AT_ONCE = 16 };

typedef struct saving {
    const wk_export *export;
    wk_outgoing_set set;
    int folder; /* -1 on a rank that does not write */
    mode_t mask;
    bool has_mask;
} saving;

static wick_dtype storable(wick_dtype type) {
    return type == WICK_BFLOAT16 || type > WK_UINT64 ? WICK_FLOAT32 : type;
}

static wk_chunked layout_of(const wk_outgoing *item) {
    wk_chunked array = {.type = item->type, .ndim = wk_ndim(item->tensor)};
    for (int d = 0; d < array.ndim; d++) array.size[d] = wk_size(item->tensor, d);
    wk_cut_in_runs(&array, CHUNK_BYTES / wk_itemsize(item->type));
    (void)wk_lay_out_chunks(&array); /* which a tensor's sizes suit */
    return array;
}

/* ---- Files ---- */

static bool make_folder(const saving *s, int base, const char *name) {
    if (mkdirat(base, name, ACCESSPERMS & ~s->mask) != 0) return false;
    if (s->has_mask) (void)fchmodat(base, name, ACCESSPERMS & ~s->mask, 0);
    return true;
}

static bool open_file(const saving *s, const char *folder, const char *name, wk_atomic_file *file) {
    char *path = wk_new_string("%s/%s", folder, name);
    *file = (wk_atomic_file){.fd = path ? openat(s->folder, path,
                                                 O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                                 DEFFILEMODE & ~s->mask)
                                        : -1,
                             .folder = -1,
                             .in_place = true};
    bool ok = path && (file->fd >= 0 || wk_fail_errno("write"));
    if (ok && s->has_mask) (void)fchmod(file->fd, DEFFILEMODE & ~s->mask);
    free(path);
    return ok;
}

/* ---- JSON ---- */

static void put_value(wk_sink *sink, const wk_attribute *attribute) {
    char text[WK_NUMBER_ROOM];
    if (!attribute->type) {
        wk_put_json_string(sink, attribute->values);
    } else if (strcmp(attribute->name, "_FillValue") == 0 && wk_is_floating(attribute->type) &&
               attribute->count) {
        double value = wk_attribute_number(attribute, 0);
        wk_to_base64((wk_span){(const char *)&value, sizeof value}, text);
        wk_put_json_string(sink, text);
    } else {
        if (attribute->count != 1) wk_put_char(sink, '[');
        for (int64_t i = 0; i < attribute->count; i++) {
            if (i) wk_put_char(sink, ',');
            wk_put_bytes(sink, text, (size_t)(wk_print_attribute(text, attribute, i) - text));
        }
        if (attribute->count != 1) wk_put_char(sink, ']');
    }
}

static void put_array(wk_sink *sink, const wk_outgoing *item) {
    wk_chunked array = layout_of(item);
    const char *fill = item->type == WICK_BOOL8     ? "false"
                       : wk_is_floating(item->type) ? "\"NaN\""
                                                    : "0";
    wk_put_string(sink, "{\"zarr_format\":3,\"node_type\":\"array\",\"shape\":");
    wk_put_string(sink, wk_numbers_text(array.size, array.ndim).chars);
    wk_put_string(sink,
                  ",\"chunk_grid\":{\"name\":\"regular\",\"configuration\":{\"chunk_shape\":");
    wk_put_string(sink, wk_numbers_text(array.extent, array.ndim).chars);
    wk_put_format(
        sink,
        "}},\"data_type\":\"%s\",\"fill_value\":%s,"
        "\"chunk_key_encoding\":{\"name\":\"default\",\"configuration\":{\"separator\":\".\"}},"
        "\"codecs\":[{\"name\":\"bytes\",\"configuration\":{\"endian\":\"%s\"}},"
        "{\"name\":\"zstd\",\"configuration\":{\"level\":1,\"checksum\":false}},"
        "{\"name\":\"crc32c\"}],\"dimension_names\":[",
        wk_types[item->type].names[WK_NAME], fill, WK_BIG_ENDIAN_HOST ? "big" : "little");
    for (int d = 0; d < array.ndim; d++) {
        if (d) wk_put_char(sink, ',');
        wk_put_json_string(sink, item->variable->dims[d]);
    }
    wk_put_string(sink, "],\"attributes\":{");
    for (int64_t i = 0; i < item->variable->attribute_count; i++) {
        wk_put_json_key(sink, i, item->variable->attributes[i]->name);
        put_value(sink, item->variable->attributes[i]);
    }
    wk_put_string(sink, "}}");
}

/* The root repeats its arrays' descriptions, which xarray looks for first. */
static void put_root(wk_sink *sink, const saving *s) {
    bool is_flat = true;
    wk_put_string(sink, ",\"attributes\":{");
    wk_put_json_notes(sink, &s->export->archive->metadata);
    wk_put_char(sink, '}');
    for (int64_t i = 0; i < s->set.count; i++) is_flat &= !strchr(s->set.items[i].name, '/');
    if (!is_flat) return;
    wk_put_string(
        sink,
        ",\"consolidated_metadata\":{\"kind\":\"inline\",\"must_understand\":false,\"metadata\":{");
    for (int64_t i = 0; i < s->set.count; i++) {
        wk_put_json_key(sink, i, s->set.items[i].name);
        put_array(sink, &s->set.items[i]);
    }
    wk_put_string(sink, "}}");
}

/* Of an array, or with NULL of a group. */
static bool write_document(const saving *s, const char *folder, const wk_outgoing *item) {
    wk_atomic_file file;
    wk_sink sink;
    if (!open_file(s, folder, "zarr.json", &file)) return false;
    if (!wk_sink_open(&sink, NULL, 0, wk_atomic_write, &file)) return wk_atomic_close(&file, false);
    if (item) put_array(&sink, item);
    if (!item) wk_put_string(&sink, "{\"zarr_format\":3,\"node_type\":\"group\"");
    if (!item && strcmp(folder, ".") == 0) put_root(&sink, s);
    wk_put_string(&sink, item ? "\n" : "}\n");
    return wk_atomic_close(&file, wk_sink_close(&sink));
}

/* Its folder, and those of the groups that it is in. `groups` has the ones that are there. */
static bool make_node(const saving *s, const wk_outgoing *item, wk_map *groups) {
    wk_span name = wk_span_of(item->name);
    if (!wk_stays_inside(name) || *item->name == '.' || strstr(item->name, "/.") ||
        strstr(item->name, "//"))
        return wk_fail(WICK_ERROR_ARGUMENT, "'%s' cannot name a folder; use --rename",
                       wk_quote(name).chars);
    for (const char *slash = item->name; (slash = strchr(slash, '/')); slash++) {
        wk_map_value *is_made = wk_map_add(groups, item->name, (size_t)(slash - item->name));
        if (is_made && is_made->number++) continue;
        char *group = is_made ? wk_new_string("%.*s", (int)(slash - item->name), item->name) : NULL;
        bool ok = group && (make_folder(s, s->folder, group) || wk_fail_errno("write")) &&
                  write_document(s, group, NULL);
        free(group);
        if (!ok) return false;
    }
    return (make_folder(s, s->folder, item->name) || wk_fail_errno("write")) &&
           write_document(s, item->name, item);
}

/* ---- Chunks ---- */

/* Chunks that are compressed together. Each has room for its elements, and then for the result. */
typedef struct batch {
    char *room;
    size_t chunk_bytes, pitch;
    size_t sizes[MOST_AT_ONCE]; /* 0 after a failure */
    wk_phrase names[MOST_AT_ONCE];
} batch;

static bool compress(batch *b, int64_t index) {
    char *from = b->room + (size_t)index * b->pitch, *to = from + b->chunk_bytes;
    size_t size = b->pitch - b->chunk_bytes - sizeof(uint32_t);
    b->sizes[index] = 0;
    if (!wk_compress_zstd((wk_span){from, b->chunk_bytes}, to, &size)) return false;
    uint32_t crc = wk_decode()->crc32c(to, size);
    for (size_t i = 0; i < sizeof crc; i++) to[size++] = (char)(crc >> 8 * i);
    return (b->sizes[index] = size);
}

static void compress_task(void *context, int64_t task, int worker) {
    (void)worker, (void)compress(context, task);
}

/* A chunk is a run of the array, and then zeros if it is at an edge. */
static bool fetch(batch *b, int64_t index, const wk_chunked *array, const wick_tensor *elements,
                  int64_t number) {
    int64_t at[WICK_MAX_DIMS], begin = 0, count = 1, inner = 1, size = wk_itemsize(array->type);
    for (int d = array->ndim - 1; d >= 0; inner *= array->size[d--]) {
        int64_t across = wk_ceil_div(array->size[d], array->extent[d]);
        wk_range own = wk_positions_in(array, d, at[d] = number % across);
        number /= across;
        begin += own.begin * inner;
        count *= wk_length_of(own);
    }
    b->names[index] = wk_phrase_of("c");
    for (int d = 0; d < array->ndim; d++)
        b->names[index] = wk_phrase_of("%s.%" PRId64, b->names[index].chars, at[d]);
    char *into = b->room + (size_t)index * b->pitch;
    memset(into + count * size, 0, b->chunk_bytes - (size_t)(count * size));
    return wk_copy_range(into, elements, begin, begin + count) &&
           wk_storage_verify(elements->storage);
}

/* What failed among the threads is tried again on this one, for its error. */
static bool write_batch(const saving *s, const char *folder, batch *b, int64_t count) {
    bool ok = wk_parallel(count, compress_task, b);
    if (ok) wick_error_clear();
    for (int64_t i = 0; ok && i < count; i++) {
        wk_atomic_file file;
        ok = (b->sizes[i] || compress(b, i)) && open_file(s, folder, b->names[i].chars, &file) &&
             wk_atomic_close(&file,
                             wk_atomic_write(&file, b->room + (size_t)i * b->pitch + b->chunk_bytes,
                                             b->sizes[i]));
    }
    return ok;
}

static bool write_chunks(const saving *s, const wk_outgoing *item) {
    wk_chunked array = layout_of(item);
    if (array.count == 0) return true;
    batch b = {.chunk_bytes = (size_t)(wk_chunk_elements(&array) * wk_itemsize(item->type))};
    b.pitch = (size_t)wk_round_up((int64_t)b.chunk_bytes, WK_CACHE_LINE) +
              wk_filtered_bound(b.chunk_bytes);
    int64_t most = wk_min(wk_workers_for(array.count), MOST_AT_ONCE);
    while (most > 1 && !wk_is_small((size_t)most * b.chunk_bytes)) most--;
    wick_tensor *elements = item->type == wk_dtype(item->tensor)
                                ? wick_retain(item->tensor)
                                : wk_cast_later(item->tensor, item->type);
    bool ok = elements && (b.room = wk_block_alloc((size_t)most * b.pitch));
    wk_hold_windows();
    for (int64_t first = 0; ok && first < array.count; first += most) {
        int64_t count = wk_min(most, array.count - first);
        for (int64_t i = 0; ok && i < count; i++) ok = fetch(&b, i, &array, elements, first + i);
        ok = ok && (s->folder < 0 || write_batch(s, item->name, &b, count));
    }
    wk_drop_windows();
    wk_block_free(b.room, (size_t)most * b.pitch);
    wick_release(elements);
    return ok;
}

/* ---- The store ---- */

static bool write_store(const saving *s) {
    wk_map groups = {0};
    bool ok = s->folder < 0 || write_document(s, ".", NULL);
    for (int64_t i = 0; ok && s->folder >= 0 && i < s->set.count; i++)
        ok = make_node(s, &s->set.items[i], &groups);
    free(groups.slots);
    for (int64_t i = 0; ok && i < s->set.count; i++) ok = write_chunks(s, &s->set.items[i]);
    return ok;
}

static bool check_replaceable(int base, const char *path, bool *exists) {
    int old = openat(base, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    *exists = old >= 0 && wk_is_zarr(old);
    if (old >= 0) close(old);
    return old >= 0 || errno == ENOENT ||
           wk_fail(WICK_ERROR_IO, "it is a file or a link, and a Zarr store is a folder");
}

/* A folder that is no store is replaced only if it is empty. */
static bool put_in_place(const saving *s, int base, const char *temporary, const char *path,
                         bool exists) {
    if (syncfs(s->folder) != 0) return wk_fail_errno("write");
    return wk_checkpoint(WICK_LAST_CHANCE, WICK_LAST_CHANCE) &&
           ((exists ? wk_exchange(base, temporary, path)
                    : renameat(base, temporary, base, path) == 0) ||
            wk_fail_errno("write"));
}

bool wk_save_zarr(const wk_export *export, const char *given) {
    const wick_save_opts *opts = export->opts;
    bool has_mask = opts->umask.as.integer != WK_PROCESS_UMASK, exists = false, is_made = false;
    saving s = {export, .folder = -1, has_mask ? (mode_t)opts->umask.as.integer : 0, has_mask};
    int base = (int)opts->directory.as.integer, length = (int)strlen(given);
    while (length > 1 && given[length - 1] == '/') length--;
    char *path = wk_new_string("%.*s", length, given);
    char *temporary =
        path ? wk_new_string("%.*s.wick-%x-%" PRIx64 ".tmp", (int)(wk_base_name(path) - path), path,
                             (unsigned)getpid(), wk_nanoseconds())
             : NULL;
    bool ok = temporary && wk_gather_outgoing(&s.set, export, storable);
    if (ok && wk_team_rank() == 0)
        ok = check_replaceable(base, path, &exists) &&
             (((is_made = make_folder(&s, base, temporary)) &&
               (s.folder = openat(base, temporary, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0) ||
              wk_fail_errno("write"));
    ok = wk_team_agree(ok) && ok && wk_team_agree(write_store(&s)) &&
         wk_team_agree(s.folder < 0 || put_in_place(&s, base, temporary, path, exists));
    if (s.folder >= 0) close(s.folder);
    if (is_made) wk_remove_tree(base, temporary);
    wk_free_outgoing(&s.set);
    free(temporary);
    free(path);
    return ok;
}
