/* HDF5, and NetCDF 4 which is made of it: see lister.h. What the helper says is checked as a file
 * would be. */
#include "base/error.h"
#include "base/memory.h"
#include "io/dataset/dataset.h"
#include "io/file/helper.h"
#include "io/formats/hdf5/lister.h"

#include <stdio.h>
#include <stdlib.h>

#define CRASHED "it is damaged: libhdf5 crashed or hung on it"

/* ---- Chunks ---- */

typedef struct hdf5_array {
    wk_chunked array;
    wk_hdf5_layout layout;
    wk_filters filters;
    wk_hdf5_place *places;
} hdf5_array;

static bool read_chunk(const wk_chunked *array, wk_chunk *chunk) {
    const hdf5_array *self = (const hdf5_array *)array;
    if (self->layout == WK_HDF5_UNWANTED) return wk_fail(WICK_ERROR_ARGUMENT, "it was not chosen");
    wk_hdf5_place place = self->places ? self->places[chunk->number] : (wk_hdf5_place){0};
    uint64_t size = (uint64_t)wk_itemsize(array->type),
             bytes = (uint64_t)wk_chunk_elements(array) * size;
    if ((chunk->is_absent = place.bytes == 0)) return true;
    if (array->reads_parts
            ? place.bytes != bytes || place.offset > INT64_MAX
            : place.bytes > wk_filtered_bound(bytes) || place.bytes > array->scratch_bytes)
        return wk_fail(WICK_ERROR_FORMAT, "a chunk is damaged: it has the wrong size");
    if (array->reads_parts)
        return wk_source_read(&array->file, place.offset + (uint64_t)chunk->wanted.begin * size,
                              (uint64_t)wk_length_of(chunk->wanted) * size, chunk->elements);
    return wk_source_read(&array->file, place.offset, place.bytes, chunk->scratch) &&
           wk_unfilter(&self->filters, place.skipped_filters, chunk->scratch, place.bytes,
                       chunk->elements, bytes);
}

static void destroy(wk_chunked *array) { free(((hdf5_array *)array)->places); }

static const wk_chunked_class hdf5_class = {"hdf5", read_chunk, destroy};

static bool lay_out(hdf5_array *self, const wk_hdf5_array *told) {
    wk_chunked *array = &self->array;
    array->type = told->type;
    array->big_endian = told->big_endian;
    array->ndim = told->ndim;
    memcpy(array->size, told->size, sizeof array->size);
    memcpy(array->extent, told->extent, sizeof array->extent);
    memcpy(array->fill, told->fill, sizeof array->fill);
    self->layout = told->layout;
    if (told->layout == WK_HDF5_UNWRITTEN) wk_cut_in_runs(array, 1 << 16);
    if (!wk_lay_out_chunks(array)) return false;
    if (told->layout != WK_HDF5_CHUNKED) return true;
    self->filters = told->filters;
    array->reads_parts = self->filters.count == 0;
    if (array->count > WK_HDF5_MOST_CHUNKS) return wk_fail(WICK_ERROR_FORMAT, CRASHED);
    return (array->count <= WK_UNCOUNTED_ITEMS ||
            wk_count_chunk_table(array, (size_t)array->count * sizeof *self->places)) &&
           (self->places = wk_calloc((size_t)array->count + 1, sizeof *self->places));
}

/* ---- Listing ---- */

static _Thread_local wk_helper helper;
static _Thread_local int keepers;

void wk_keep_hdf5_helper(void) { keepers++; }

void wk_dismiss_hdf5_helper(void) {
    if (--keepers == 0) wk_helper_stop(&helper);
}

/* What is known of a variable until all are. */
typedef struct links {
    uint64_t address, dims[WICK_MAX_DIMS]; /* the latter are those of their scales */
    int ndim;
    bool is_scale, is_only_a_dim;
} links;

typedef struct listing {
    wk_dataset dataset;
    links *links;       /* for each variable */
    wk_map numbers;     /* of the variables, from 1, by address */
    wk_hdf5_array told; /* the latest */
} listing;

static bool is_plain(wick_dtype type) { return (unsigned)type - 1 < (unsigned)WK_UINT64; }

static bool is_sound(const wk_hdf5_array *told) {
    bool sound = is_plain(told->type) && (unsigned)told->ndim <= WICK_MAX_DIMS &&
                 (unsigned)told->filters.count <= WK_MOST_FILTERS &&
                 told->unlimited >> told->ndim == 0;
    for (int i = 0; sound && i < told->filters.count; i++)
        sound = told->filters.items[i].item_bytes > 0;
    return sound;
}

static wk_chunked *plain_array(const listing *self, wk_span name, const wk_source *file) {
    const wk_hdf5_array *told = &self->told;
    wk_stored_array array = {told->type, told->big_endian, .ndim = told->ndim,
                             .offset = told->offset};
    memcpy(array.size, told->size, sizeof array.size);
    return wk_plain_array(self->dataset.archive, name, file, &array);
}

static wk_chunked *array_as_told(const listing *self, wk_span name) {
    if (self->told.layout == WK_HDF5_CONTIGUOUS)
        return plain_array(self, name, &self->dataset.file);
    hdf5_array *made = wk_chunked_new(sizeof *made, &hdf5_class, &self->dataset.file,
                                      self->dataset.archive->path, name);
    if (made && lay_out(made, &self->told)) return &made->array;
    wk_chunked_release((wk_chunked *)made);
    return NULL;
}

static bool add_variable(listing *self, wk_span name, uint64_t address) {
    if (!wk_make_room((void *)&self->links, self->dataset.count, sizeof *self->links)) return false;
    self->links[self->dataset.count] = (links){address};
    struct wk_found *found = wk_add_found(&self->dataset, name);
    wk_map_value *number = found ? wk_map_add(&self->numbers, &address, sizeof address) : NULL;
    if (!number) return false;
    if (!number->number && address) number->number = self->dataset.count;
    char *base = (char *)wk_base_name(found->name);
    const char *own = wk_without_prefix(base, "_nc4_non_coord_"); /* since a dim has its name */
    memmove(base, own, strlen(own) + 1);
    return true;
}

static bool add_attribute(listing *self, const char *name, wick_dtype type, wk_span values) {
    int64_t last = self->dataset.count - 1;
    if (last >= 0 && !type && strcmp(name, "CLASS") == 0)
        self->links[last].is_scale = strcmp(values.data, "DIMENSION_SCALE") == 0;
    if (last >= 0 && !type && strcmp(name, "NAME") == 0)
        self->links[last].is_only_a_dim = strstr(values.data, "not a netCDF variable");
    return wk_lists_word("CLASS NAME _Netcdf4Dimid _Netcdf4Coordinates _NCProperties _nc3_strict",
                         name) ||
           wk_add_attribute(last < 0 ? self->dataset.globals : self->dataset.items[last].variable,
                            wk_span_of(name), type,
                            (int64_t)values.length / (type ? wk_itemsize(type) : 1), values.data);
}

static bool add_places(wk_chunked *array, uint64_t first, wk_span places) {
    if (!array) return true;
    hdf5_array *self = (hdf5_array *)array;
    if (array->class != &hdf5_class || !self->places || first > (uint64_t)array->count ||
        places.length > ((uint64_t)array->count - first) * sizeof *self->places)
        return wk_fail(WICK_ERROR_FORMAT, CRASHED);
    memcpy(self->places + first, places.data, places.length);
    size_t size = (size_t)(wk_chunk_elements(array) * wk_itemsize(array->type));
    for (size_t i = 0; self->filters.count && i < places.length / sizeof *self->places; i++)
        array->scratch_bytes = (size_t)wk_max(
            (int64_t)array->scratch_bytes,
            (int64_t)wk_filter_room(&self->filters, size, self->places[first + i].bytes));
    return true;
}

/* A message about the latest variable. */
static bool describe(listing *self, const wk_hdf5_message *message, const char *text,
                     wk_span payload) {
    struct wk_found *found = &self->dataset.items[self->dataset.count - 1];
    links *own = &self->links[self->dataset.count - 1];
    wk_span name = wk_span_of(found->name);
    if (message->kind == WK_HDF5_DIM) {
        if (message->count < WICK_MAX_DIMS) own->dims[message->count] = message->at;
        return true;
    }
    if (message->kind == WK_HDF5_PLACES) return add_places(found->array, message->at, payload);
    wk_chunked_release(found->array);
    found->array = NULL;
    if (own->is_only_a_dim) return true;
    if (message->kind == WK_HDF5_LEFT_OUT)
        return (message->count ? wk_archive_skip_tensor : wk_archive_skip)(self->dataset.archive,
                                                                           name, text);
    if (message->kind == WK_HDF5_ARRAY && payload.length == sizeof self->told)
        memcpy(&self->told, payload.data, sizeof self->told);
    if (!is_sound(&self->told)) return wk_fail(WICK_ERROR_FORMAT, CRASHED);
    own->ndim = self->told.ndim;
    found->variable->unlimited = self->told.unlimited;
    if (message->kind == WK_HDF5_ARRAY && self->told.layout == WK_HDF5_COMPACT) return true;
    found->array = message->kind == WK_HDF5_ELEMENTS
                       ? plain_array(self, name, &(wk_source){payload.data, payload.length})
                       : array_as_told(self, name);
    return found->array || wk_archive_skip_failed(self->dataset.archive, name);
}

static bool send_bytes(const listing *self, uint64_t at, uint64_t count) {
    for (uint64_t done = 0, length; done < count; done += length) {
        char bytes[16 << 10];
        length = count - done < sizeof bytes ? count - done : sizeof bytes;
        if (!wk_source_read(&self->dataset.file, at + done, length, bytes) ||
            !wk_helper_send(&helper, bytes, length))
            return false;
    }
    return true;
}

static bool act_on(listing *self, const wk_hdf5_message *message, const char *name,
                   wk_span payload) {
    switch (message->kind) {
    case WK_HDF5_READ: return send_bytes(self, message->at, message->count);
    case WK_HDF5_VARIABLE: return add_variable(self, wk_span_of(name), message->at);
    case WK_HDF5_ATTRIBUTE: return add_attribute(self, name, message->type, payload);
    case WK_HDF5_DONE: return !*name || wk_fail(WICK_ERROR_FORMAT, "%.200s", name);
    default: return self->dataset.count == 0 || describe(self, message, name, payload);
    }
}

static bool take_message(listing *self, wk_hdf5_message *message) {
    if (!wk_helper_receive(&helper, message, sizeof *message)) return false;
    if (message->name_bytes > WK_HDF5_LARGEST_PAYLOAD ||
        message->payload_bytes > WK_HDF5_LARGEST_PAYLOAD ||
        (message->type && !is_plain(message->type)))
        return wk_fail(WICK_ERROR_FORMAT, CRASHED);
    char *name = wk_calloc(message->name_bytes + message->payload_bytes + 2, 1);
    char *payload = name ? name + message->name_bytes + 1 : NULL;
    bool ok = name && wk_helper_receive(&helper, name, message->name_bytes) &&
              wk_helper_receive(&helper, payload, message->payload_bytes) &&
              act_on(self, message, name, (wk_span){payload, message->payload_bytes});
    free(name);
    return ok;
}

/* A dim is named for the variable that is its scale. */
static bool name_dims(const listing *self, int64_t index) {
    const links *own = &self->links[index];
    const char *names[WICK_MAX_DIMS];
    bool has_any = false;
    int ndim = own->ndim;
    for (int d = 0; d < ndim; d++) {
        const wk_map_value *number =
            wk_map_find(&self->numbers, &own->dims[d], sizeof own->dims[d]);
        int64_t scale = number && number->number  ? number->number - 1
                        : own->is_scale && d == 0 ? index
                                                  : -1;
        names[d] = scale < 0 ? "" : wk_base_name(self->dataset.items[scale].name);
        has_any |= scale >= 0;
    }
    for (int d = 0; has_any && d < ndim; d++)
        if (!wk_name_dim(self->dataset.items[index].variable, d, wk_span_of(names[d])))
            return false;
    return true;
}

/* NetCDF lets a variable be shorter than its unlimited dim, and means the rest to be its fill. */
static bool pad_records(const listing *self) {
    wk_map longest = {0}; /* by the address of the dim */
    bool ok = true;
    for (int64_t turn = 0; ok && turn < 2 * self->dataset.count; turn++) {
        int64_t index = turn % self->dataset.count;
        const links *own = &self->links[index];
        hdf5_array *padded = (hdf5_array *)self->dataset.items[index].array;
        uint64_t dim = own->is_scale ? own->address : own->dims[0];
        if (!padded || padded->array.class != &hdf5_class || !dim ||
            !(self->dataset.items[index].variable->unlimited & 1))
            continue;
        wk_chunked *array = &padded->array;
        wk_map_value *size = wk_map_add(&longest, &dim, sizeof dim);
        if ((ok = size)) size->number = wk_max(size->number, array->size[0]);
        if (!ok || turn == index || size->number == array->size[0]) continue;
        int64_t before = padded->places ? array->count : 0;
        array->size[0] = size->number;
        ok = wk_lay_out_chunks(array) &&
             (array->count <= WK_HDF5_MOST_CHUNKS ||
              wk_fail(WICK_ERROR_OVERFLOW, "an array has too many chunks"));
        wk_hdf5_place *places = ok ? wk_calloc((size_t)array->count + 1, sizeof *places) : NULL;
        if ((ok = places) && before)
            memcpy(places, padded->places, (size_t)before * sizeof *places);
        free(padded->places);
        padded->places = places;
    }
    free(longest.slots);
    return ok;
}

static bool ask_helper(listing *self, const wick_load_opts *opts) {
    wk_hdf5_request request = {self->dataset.file.size};
    if (opts->name && (strchr(opts->name, '\\') ||
                       snprintf(request.wanted, sizeof request.wanted, "%s,%s", opts->name,
                                opts->keys ? opts->keys : "") >= (int)sizeof request.wanted))
        *request.wanted = '\0';
    wk_hdf5_message message = {WK_HDF5_READ};
    bool ok =
        (helper.pid || (wk_load_hdf5() && wk_helper_start(&helper, wk_serve_hdf5, CRASHED))) &&
        wk_helper_send(&helper, &request, sizeof request);
    while (ok && message.kind != WK_HDF5_DONE) ok = take_message(self, &message);
    if (!ok || !keepers) wk_helper_stop(&helper);
    for (int64_t i = 0; ok && i < self->dataset.count; i++) ok = name_dims(self, i);
    return ok && pad_records(self);
}

/* The signature may follow a block of the user's, as MATLAB writes one. */
static bool sniff_hdf5(const wk_source *source) {
    for (size_t at = 0; at <= 2048 && at + 8 <= source->size; at = at ? 2 * at : 512)
        if (memcmp(source->data + at, "\x89HDF\r\n\x1a\n", 8) == 0) return true;
    return false;
}

static bool list_hdf5(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    listing self = {0};
    bool ok = wk_begin_dataset(&self.dataset, archive, source) && ask_helper(&self, opts);
    free(self.links);
    free(self.numbers.slots);
    return wk_finish_dataset(&self.dataset, ok);
}

const wk_format wk_hdf5_format = {"h5 hdf5 nc4", sniff_hdf5, list_hdf5, .is_binary = true,
                                  .is_gridded = true};
