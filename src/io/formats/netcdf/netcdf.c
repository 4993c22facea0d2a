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
    wk_scanner text;
    int version, count_bytes;
    int64_t records; /* -1 if the file's size must tell */
    dim *dims;
    int64_t dim_count;
    wk_dataset dataset;
    wk_stored_array *arrays; /* for each variable; with no type for text */
} header;

static bool fail_damaged(const char *what) {
    return wk_fail(WICK_ERROR_FORMAT, "its NetCDF header is damaged: %s", what);
}

/* So many items, which are padded to 4 bytes. */
static bool take(header *h, int64_t count, int64_t size, const char **bytes) {
    *bytes = h->text.at;
    if (count > (h->text.end - h->text.at) / 4 * 4 / size)
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short in its header");
    h->text.at += wk_round_up(count * size, 4);
    return true;
}

static bool take_number(header *h, int width, int64_t *number) {
    const char *bytes;
    return take(h, 1, width, &bytes) && ((*number = (int64_t)wk_big_endian(bytes, width)) >= 0 ||
                                         fail_damaged("a negative size"));
}

static bool take_count(header *h, int64_t *count) { return take_number(h, h->count_bytes, count); }

static bool take_name(header *h, wk_span *name) {
    int64_t length;
    if (!take_count(h, &length) || !take(h, length, 1, &name->data)) return false;
    name->length = strnlen(name->data, (size_t)length);
    return length <= WK_MAX_NAME_BYTES || fail_damaged("a name is too long");
}

static bool take_list(header *h, int64_t expected, int64_t *count) {
    int64_t tag;
    return take_number(h, 4, &tag) && take_count(h, count) &&
           (tag == expected || (tag == 0 && *count == 0) ||
            fail_damaged("a list is out of place")) &&
           (*count <= wk_min((h->text.end - h->text.at) / 8, WK_MAX_ENTRIES) ||
            fail_damaged("a list is longer than the file"));
}

static bool take_type(header *h, wick_dtype *type) {
    int64_t code;
    if (!take_number(h, 4, &code)) return false;
    if (code < 1 || code > WK_NC_LAST_TYPE) return fail_damaged("an unknown type");
    *type = wk_netcdf_types[code];
    return true;
}

static int64_t size_of(wick_dtype type) { return type ? wk_itemsize(type) : 1; }

static bool take_attributes(header *h, wk_variable *variable) {
    int64_t count, length;
    if (!take_list(h, WK_NC_ATTRIBUTES, &count)) return false;
    while (count-- > 0) {
        wk_span name;
        wick_dtype type = WICK_NO_DTYPE;
        const char *values;
        if (!take_name(h, &name) || !take_type(h, &type) || !take_count(h, &length) ||
            !take(h, length, size_of(type), &values))
            return false;
        if (!type) length = (int64_t)strnlen(values, (size_t)length);
        wk_attribute *added = wk_add_attribute(variable, name, type, length, values);
        if (!added) return false;
        if (!WK_BIG_ENDIAN_HOST) wk_decode()->swap(added->values, values, length, size_of(type));
    }
    return true;
}

static bool take_dims(header *h) {
    if (!take_list(h, WK_NC_DIMS, &h->dim_count) ||
        !(h->dims = wk_calloc((size_t)h->dim_count + 1, sizeof *h->dims)))
        return false;
    for (dim *each = h->dims; each < h->dims + h->dim_count; each++)
        if (!take_name(h, &each->name) || !take_count(h, &each->size)) return false;
    return true;
}

static bool take_variable(header *h) {
    wk_span name;
    int64_t ndim, id, offset;
    const char *unused_size; /* which is wrong for a large one */
    if (!take_name(h, &name) || !take_count(h, &ndim) ||
        !wk_make_room((void *)&h->arrays, h->dataset.count, sizeof *h->arrays))
        return false;
    if (ndim > WICK_MAX_DIMS)
        return wk_fail(WICK_ERROR_OVERFLOW, "a variable has %" PRId64 " dims, and the limit is %d",
                       ndim, WICK_MAX_DIMS);
    wk_stored_array *array = &h->arrays[h->dataset.count];
    *array = (wk_stored_array){.big_endian = true, .ndim = (int)ndim};
    struct wk_found *found = wk_add_found(&h->dataset, name);
    for (int d = 0; found && d < ndim; d++) {
        if (!take_count(h, &id) || (id >= h->dim_count && !fail_damaged("an unknown dim")) ||
            !wk_name_dim(found->variable, d, h->dims[id].name))
            return false;
        if ((array->size[d] = h->dims[id].size)) continue;
        if (d > 0) return fail_damaged("the unlimited dim is not first");
        found->variable->unlimited = 1;
    }
    if (!found || !take_attributes(h, found->variable) || !take_type(h, &array->type) ||
        !take(h, 1, h->count_bytes, &unused_size) ||
        !take_number(h, h->version == 1 ? 4 : 8, &offset))
        return false;
    array->offset = (size_t)offset;
    return true;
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
        if (overflows) return fail_damaged("a record is too large");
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
    const char *records;
    int64_t count;
    if (!take(h, 1, h->count_bytes, &records)) return false;
    h->records = (int64_t)wk_big_endian(records, h->count_bytes);
    if (h->count_bytes == 4 && h->records == UINT32_MAX) h->records = -1;
    if (!take_dims(h) || !take_attributes(h, h->dataset.globals) ||
        !take_list(h, WK_NC_VARIABLES, &count))
        return false;
    while (count-- > 0)
        if (!take_variable(h)) return false;
    return true;
}

static bool list_netcdf(wick_archive *archive, const wk_source *source,
                        const wick_load_opts *opts) {
    (void)opts;
    if (!sniff_netcdf(source))
        return wk_fail(WICK_ERROR_FORMAT, "not a NetCDF file: it starts with neither CDF nor HDF");
    header h = {{source->data, source->data + 4, source->data + source->size}, source->data[3]};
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
