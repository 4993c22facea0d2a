#include "io/formats/netcdf/netcdf.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/codec/little_endian.h"

#include <inttypes.h>
#include <stdlib.h>

const wick_dtype wk_netcdf_types[] = {[1] = WICK_INT8, [3] = WICK_INT16, WICK_INT32, WICK_FLOAT32,
                                      WICK_FLOAT64,    WICK_UINT8,       WK_UINT16,  WK_UINT32,
                                      WICK_INT64,      WK_UINT64};

typedef struct dim {
    wk_span name;
    int64_t size; /* 0 for the unlimited one */
} dim;

typedef struct header {
    wk_span rest;
    bool failed; /* which sticks: all that is taken after it is 0 or empty */
    int version, count_bytes;
    int64_t records; /* -1 if the file's size must tell */
    dim *dims;
    int64_t dim_count;
    wk_dataset dataset;
    wk_stored_array *arrays; /* for each variable; with no type for text */
} header;

static bool require(header *h, bool is_sound, const char *damage) {
    if (!h->failed && !is_sound)
        wk_set_error(WICK_ERROR_FORMAT, "its NetCDF header is damaged: %s", damage);
    h->failed |= !is_sound;
    return !h->failed;
}

/* So many items, which are padded to 4 bytes. */
static wk_span take(header *h, int64_t count, int64_t size) {
    h->failed = h->failed || !(count <= (int64_t)h->rest.length / 4 * 4 / size ||
                               wk_fail(WICK_ERROR_FORMAT, "it is cut short in its header"));
    wk_span items = {h->rest.data, h->failed ? 0 : (size_t)(count * size)};
    h->rest = wk_past(h->rest, (size_t)wk_round_up((int64_t)items.length, 4));
    return items;
}

static int64_t take_number(header *h, int width) {
    wk_span bytes = take(h, 1, width);
    int64_t number = (int64_t)wk_big_endian(bytes.data, (int)bytes.length);
    return require(h, number >= 0, "a negative size") ? number : 0;
}

static int64_t take_count(header *h) { return take_number(h, h->count_bytes); }

static wk_span take_name(header *h) {
    wk_span name = take(h, take_count(h), 1);
    require(h, name.length <= WK_MAX_NAME_BYTES, "a name is too long");
    return (wk_span){name.data, strnlen(name.data, name.length)};
}

/* Gives the count of its items. */
static int64_t take_list(header *h, int64_t expected) {
    int64_t tag = take_number(h, 4), count = take_count(h),
            most = wk_min((int64_t)h->rest.length / 8, WK_MAX_ENTRIES);
    require(h, tag == expected || (tag == 0 && count == 0), "a list is out of place");
    return require(h, count <= most, "a list is longer than the file") ? count : 0;
}

static wick_dtype take_type(header *h) {
    int64_t code = take_number(h, 4);
    return wk_netcdf_types[require(h, code >= 1 && code <= WK_NC_LAST_TYPE, "an unknown type")
                               ? code
                               : 0];
}

static int64_t size_of(wick_dtype type) { return type ? wk_itemsize(type) : 1; }

static bool take_attributes(header *h, wk_variable *variable) {
    for (int64_t count = take_list(h, WK_NC_ATTRIBUTES); count > 0; count--) {
        wk_span name = take_name(h);
        wick_dtype type = take_type(h);
        int64_t length = take_count(h);
        wk_span values = take(h, length, size_of(type));
        if (!type) length = (int64_t)strnlen(values.data, values.length);
        wk_attribute *added =
            h->failed ? NULL : wk_add_attribute(variable, name, type, length, values.data);
        if (!added) return false;
        if (!WK_BIG_ENDIAN_HOST)
            wk_decode()->swap(added->values, values.data, length, size_of(type));
    }
    return !h->failed;
}

static bool take_variable(header *h) {
    wk_span name = take_name(h);
    int64_t ndim = take_count(h);
    if (h->failed || !wk_make_room((void *)&h->arrays, h->dataset.count, sizeof *h->arrays))
        return false;
    if (ndim > WICK_MAX_DIMS)
        return wk_fail(WICK_ERROR_OVERFLOW, "a variable has %" PRId64 " dims, and the limit is %d",
                       ndim, WICK_MAX_DIMS);
    wk_stored_array *array = &h->arrays[h->dataset.count];
    *array = (wk_stored_array){.big_endian = true, .ndim = (int)ndim};
    struct wk_found *found = wk_add_found(&h->dataset, name);
    for (int d = 0; found && d < ndim; d++) {
        int64_t id = take_count(h);
        if (!require(h, id < h->dim_count, "an unknown dim") ||
            !wk_name_dim(found->variable, d, h->dims[id].name))
            return false;
        if ((array->size[d] = h->dims[id].size)) continue;
        require(h, d == 0, "the unlimited dim is not first");
        found->variable->unlimited = 1;
    }
    if (!found || !take_attributes(h, found->variable)) return false;
    array->type = take_type(h);
    take(h, 1, h->count_bytes); /* its size, which is wrong for a large one */
    array->offset = (size_t)take_number(h, h->version == 1 ? 4 : 8);
    return !h->failed;
}

/* Each variable's part of a record is padded, unless it is the only one. */
static bool measure_records(header *h, size_t file_bytes, int64_t *pitch) {
    int64_t count = 0, bytes = 0, first = (int64_t)file_bytes;
    bool overflows = false;
    *pitch = 0;
    for (int64_t i = 0; i < h->dataset.count; i++) {
        const wk_stored_array *array = &h->arrays[i];
        if (!h->dataset.items[i].variable->unlimited) continue;
        bytes = size_of(array->type);
        for (int d = 1; d < array->ndim; d++)
            overflows |= __builtin_mul_overflow(bytes, array->size[d], &bytes);
        overflows |= __builtin_add_overflow(*pitch, bytes, pitch) ||
                     __builtin_add_overflow(*pitch, -bytes & 3, pitch);
        if (!require(h, !overflows, "a record is too large")) return false;
        first = wk_min(first, (int64_t)array->offset);
        count++;
    }
    if (count == 1) *pitch = bytes;
    if (h->records < 0) h->records = *pitch ? ((int64_t)file_bytes - first) / *pitch : 0;
    return true;
}

static bool find_arrays(header *h, wick_archive *archive) {
    int64_t pitch;
    if (!measure_records(h, h->dataset.file.size, &pitch)) return false;
    for (int64_t i = 0; i < h->dataset.count; i++) {
        struct wk_found *found = &h->dataset.items[i];
        wk_stored_array *array = &h->arrays[i];
        wk_span name = wk_span_of(found->name);
        if (found->variable->unlimited) array->size[0] = h->records, array->pitch = pitch;
        if (!(array->type
                  ? (found->array = wk_plain_array(archive, name, &h->dataset.file, array)) ||
                        wk_archive_skip_failed(archive, name)
                  : wk_archive_skip(archive, name, "text")))
            return false;
    }
    return true;
}

static bool sniff_netcdf(const wk_source *source) {
    return wk_source_starts(source, "CDF\1", 4) || wk_source_starts(source, "CDF\2", 4) ||
           wk_source_starts(source, "CDF\5", 4);
}

static bool take_header(header *h) {
    wk_span records = take(h, 1, h->count_bytes);
    h->records = (int64_t)wk_big_endian(records.data, (int)records.length);
    if (h->count_bytes == 4 && h->records == UINT32_MAX) h->records = -1;
    h->dim_count = take_list(h, WK_NC_DIMS);
    if (!(h->dims = wk_calloc((size_t)h->dim_count, sizeof *h->dims))) return false;
    for (dim *each = h->dims; each < h->dims + h->dim_count; each++) {
        each->name = take_name(h);
        each->size = take_count(h);
    }
    if (!take_attributes(h, h->dataset.globals)) return false;
    for (int64_t count = take_list(h, WK_NC_VARIABLES); count > 0; count--)
        if (!take_variable(h)) return false;
    return !h->failed;
}

static bool list_netcdf(wick_archive *archive, const wk_source *source,
                        const wick_load_opts *opts) {
    (void)opts;
    if (!sniff_netcdf(source))
        return wk_fail(WICK_ERROR_FORMAT, "not a NetCDF file: it starts with neither CDF nor HDF");
    header h = {{source->data + 4, source->size - 4}, .version = source->data[3]};
    h.count_bytes = h.version == 5 ? 8 : 4;
    bool ok = wk_begin_dataset(&h.dataset, archive, source) && take_header(&h) &&
              find_arrays(&h, archive);
    free(h.dims);
    free(h.arrays);
    return wk_finish_dataset(&h.dataset, ok);
}

const wk_format wk_netcdf_format = {"nc",
                                    sniff_netcdf,
                                    list_netcdf,
                                    .write_named = wk_netcdf_write,
                                    .is_binary = true,
                                    .is_gridded = true,
                                    .has_metadata = true};
