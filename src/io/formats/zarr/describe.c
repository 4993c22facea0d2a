/* The JSON that describes an array, in versions 2 and 3. */
#include "io/formats/zarr/zarr.h"

#include "io/codec/base64.h"
#include "io/codec/little_endian.h"
#include "io/formats/json/json.h"
#include "io/formats/json/members.h"
#include "io/report.h"
#include "kernels/move/convert.h"
#include "text/number.h"

#include <stdlib.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct picking {
    const char *const *names;
    wk_scanner *values;
} picking;

/* Steps over the next value, and gives a scanner of that alone. */
static bool take_value(wk_scanner *text, wk_scanner *value) {
    wk_peek(text);
    *value = *text;
    if (!wk_skip_value(text)) return false;
    value->end = text->at;
    return true;
}

static bool pick(void *context, wk_scanner *text, wk_span name) {
    const picking *self = context;
    wk_scanner value;
    if (!take_value(text, &value)) return false;
    for (int i = 0; self->names[i] && *value.at != 'n' /* null */; i++)
        if (wk_span_is(name, self->names[i])) self->values[i] = value;
    return true;
}

bool wk_pick_members(wk_scanner object, const char *const *names, wk_scanner *values) {
    for (int i = 0; names[i]; i++) values[i] = (wk_scanner){0};
    return !object.at ||
           (wk_each_member(&object, pick, &(picking){names, values}) && wk_expect_end(&object));
}

static bool fail_unknown(const char *what, wk_scanner value) {
    return wk_fail(WICK_ERROR_UNSUPPORTED, "%s %s is not supported", what,
                   value.at ? wk_excerpt_of(value.at, (size_t)(value.end - value.at)).chars
                            : "null");
}

typedef struct sizes {
    int64_t of[WICK_MAX_DIMS];
    int count;
} sizes;

static bool add_size(void *context, wk_scanner *text) {
    sizes *list = context;
    if (list->count == WICK_MAX_DIMS)
        return wk_fail(WICK_ERROR_OVERFLOW, "it has more than %d dims", WICK_MAX_DIMS);
    return wk_next_size(text, &list->of[list->count]) &&
           (list->of[list->count++] >= 0 || wk_fail(WICK_ERROR_FORMAT, "a size is not a count"));
}

/* With `*ndim` below 0, any number of them. */
static bool read_sizes(wk_scanner value, int64_t *into, int *ndim) {
    sizes list = {0};
    if (!value.at) return wk_fail(WICK_ERROR_FORMAT, "a shape is missing");
    if (!wk_each_item(&value, add_size, &list)) return false;
    if (*ndim < 0) *ndim = list.count;
    memcpy(into, list.of, sizeof list.of);
    return list.count == *ndim || wk_fail(WICK_ERROR_FORMAT, "its shapes differ in their dims");
}

/* ---- Attributes ---- */

typedef struct naming {
    wk_variable *variable;
    int count;
} naming;

static bool add_dim(void *context, wk_scanner *text) {
    naming *self = context;
    size_t length = 0;
    bool is_null = wk_accept_word(text, "null");
    char *name = is_null ? NULL : wk_next_string(text, &length);
    bool ok = (is_null || name) &&
              (self->count >= WICK_MAX_DIMS ||
               wk_name_dim(self->variable, self->count, (wk_span){name ? name : "", length}));
    self->count++;
    free(name);
    return ok;
}

static bool read_dims(wk_variable *variable, wk_scanner list, int ndim) {
    naming names = {variable};
    return !list.at || (wk_each_item(&list, add_dim, &names) &&
                        (names.count == ndim ||
                         wk_fail(WICK_ERROR_FORMAT, "it has not one name for each dim")));
}

/* Of a number or a list of them, as int64 if all are written as integers. Other values have 0. */
static int64_t count_numbers(wk_scanner value, wick_dtype *type) {
    int64_t count = 0, whole;
    bool is_list = wk_accept(&value, '['), had_fraction;
    *type = WICK_INT64;
    do {
        wk_decimal number;
        const char *end = wk_peek(&value) ? wk_scan_decimal(value.at, value.end, &number) : NULL;
        if (!end || !number.is_integer || !wk_decimal_to_int(&number, &whole, &had_fraction))
            *type = WICK_FLOAT64;
        if (end) value.at = end;
        if (!end && !wk_accept_word(&value, "NaN") && !wk_accept_word(&value, "Infinity") &&
            !wk_accept_word(&value, "-Infinity"))
            return 0;
        count++;
    } while (is_list && wk_accept(&value, ','));
    return count;
}

typedef struct describing {
    wk_variable *variable;
    int ndim;
    wick_dtype type;
} describing;

/* In the array's own type. xarray writes a float as the base64 of a double. */
static bool add_fill_value(const describing *self, wick_dtype type, const void *value) {
    wk_attribute *added =
        wk_add_attribute(self->variable, wk_span_of("_FillValue"), self->type, 1, NULL);
    if (added && self->type == WK_UINT64)
        *(uint64_t *)added->values = type == WICK_INT64 ? *(const uint64_t *)value : UINT64_MAX;
    else if (added)
        wk_convert()->run[type][self->type](added->values, value, 1);
    return added;
}

static bool add_text(const describing *self, wk_scanner value, wk_span name) {
    size_t length, count;
    char *text = wk_next_string(&value, &length), bytes[16];
    bool is_fill = text && self->type && wk_span_is(name, "_FillValue") && length <= sizeof bytes &&
                   wk_from_base64((wk_span){text, length}, bytes, &count) &&
                   count == sizeof(double);
    union {
        uint64_t bits;
        double real;
    } fill = {is_fill ? wk_little_endian(bytes, sizeof fill) : 0};
    bool ok = text && (is_fill ? add_fill_value(self, WICK_FLOAT64, &fill.real)
                               : wk_add_attribute(self->variable, name, 0, (int64_t)strlen(text),
                                                  text) != NULL);
    free(text);
    return ok;
}

static bool add_attribute(void *context, wk_scanner *text, wk_span name) {
    const describing *self = context;
    char first = wk_peek(text);
    wk_scanner value;
    if (!take_value(text, &value)) return false;
    if (wk_span_is(name, "_ARRAY_DIMENSIONS"))
        return !self->type || read_dims(self->variable, value, self->ndim);
    if (first == '"') return add_text(self, value, name);
    wk_json_elements how = {0};
    int64_t count = count_numbers(value, &how.dtype), one;
    if (count == 1 && first != '[' && self->type && wk_span_is(name, "_FillValue"))
        return wk_json_read_element(&value, &how, &one) && add_fill_value(self, how.dtype, &one);
    wk_attribute *added =
        count ? wk_add_attribute(self->variable, name, how.dtype, count, NULL) : NULL;
    for (int64_t i = 0; added && i < count; i++) {
        wk_accept(&value, i ? ',' : '[');
        if (!wk_json_read_element(&value, &how, added->values + i * sizeof one)) return false;
    }
    return added || !count;
}

bool wk_read_zarr_attributes(wk_variable *variable, wk_scanner object, int ndim, wick_dtype type) {
    return !object.at ||
           wk_each_member(&object, add_attribute, &(describing){variable, ndim, type});
}

/* ---- Elements ---- */

/* Such as 0x7fc00000 or -1, which may be too long for int64. */
static bool read_bits(wk_scanner value, uint64_t *bits) {
    static const char digits[] = "0123456789abcdef";
    bool is_negative = wk_accept(&value, '-'), is_hex = wk_accept_word(&value, "\"0x");
    unsigned base = is_hex ? 16 : 10;
    const char *first = value.at, *digit;
    for (*bits = 0; value.at < value.end && (digit = memchr(digits, *value.at | 0x20, base));
         value.at++)
        *bits = *bits * base + (uint64_t)(digit - digits);
    if (is_negative) *bits = -*bits;
    bool has_digits = value.at > first;
    wk_accept_word(&value, is_hex ? "\"" : ".0");
    return has_digits && wk_at_end(&value);
}

/* In this machine's byte order. */
static bool read_fill(wk_chunked *array, wk_scanner value, char *native) {
    wk_scanner start = value;
    int64_t size = wk_itemsize(array->type);
    uint64_t bits = value.at && wk_accept_word(&value, "true");
    double real;
    if (!value.at || bits || wk_accept_word(&value, "false") ||
        ((!wk_is_floating(array->type) || wk_accept_word(&start, "\"0x")) &&
         read_bits(value, &bits))) {
        memcpy(native, (char *)&bits + (WK_BIG_ENDIAN_HOST ? 8 - size : 0), (size_t)size);
    } else if (wk_is_floating(array->type)) {
        if (!wk_json_read_element(&value, &(wk_json_elements){WICK_FLOAT64}, &real)) return false;
        wk_convert()->run[WICK_FLOAT64][array->type](native, &real, 1);
    } else {
        return fail_unknown("the fill value", value);
    }
    for (int64_t i = 0; i < size; i++)
        array->fill[i] = native[array->big_endian == WK_BIG_ENDIAN_HOST ? i : size - 1 - i];
    return true;
}

static bool add_filter(wk_filters *filters, wk_scanner name, wk_scanner options) {
    static const struct {
        const char *names;
        wk_codec codec;
    } known[] = {
        {"blosc numcodecs.blosc", WK_BLOSC},    {"zstd numcodecs.zstd", WK_ZSTD},
        {"gzip numcodecs.gzip", WK_GZIP},       {"zlib numcodecs.zlib", WK_ZLIB},
        {"crc32c numcodecs.crc32c", WK_CRC32C}, {"shuffle numcodecs.shuffle", WK_SHUFFLED}};
    wk_scanner given[2];
    wk_span word = wk_string_in(name);
    if (wk_lists("bitround numcodecs.bitround", word, false)) return true; /* nothing to undo */
    struct wk_filter filter = {.item_bytes = 4};
    for (size_t i = 0; i < WK_COUNT(known); i++)
        if (wk_lists(known[i].names, word, false)) filter.codec = known[i].codec;
    if (!wk_pick_members(options, NAMES("elementsize", "location"), given) ||
        (given[0].at && !wk_next_size(&given[0], &filter.item_bytes)))
        return false;
    if (!filter.codec || filters->count == WK_MOST_FILTERS || filter.item_bytes < 1 ||
        wk_is_string(given[1], "start"))
        return fail_unknown("the codec", name);
    filters->items[filters->count++] = filter;
    return true;
}

/* `order` has the dims as a chunk stores them, outermost first. */
static bool finish_layout(wk_zarr_array *self, const int64_t *order) {
    wk_chunked *array = &self->array;
    if (!wk_lay_out_chunks(array)) return false;
    int64_t stride = 1;
    for (int d = array->ndim - 1; d >= 0; stride *= array->extent[order[d--]])
        array->stride[order[d]] = stride;
    array->reads_parts = self->filters.count == 0 && !self->index_bytes;
    array->scratch_bytes =
        WK_CACHE_LINE + 3 * wk_filtered_bound(self->index_bytes) +
        (array->reads_parts
             ? 0
             : wk_filter_room(&self->filters, (size_t)(stride * wk_itemsize(array->type)),
                              SIZE_MAX));
    return true;
}

static bool read_separator(wk_zarr_array *self, wk_scanner value, char usual) {
    self->separator = (char)(wk_is_string(value, "/")   ? '/'
                             : wk_is_string(value, ".") ? '.'
                                                        : usual);
    return !value.at || value.at[1] == self->separator || fail_unknown("the separator", value);
}

/* ---- Version 2 ---- */

static bool add_old_filter(void *context, wk_scanner *text) {
    wk_zarr_array *self = context;
    wk_scanner object, id;
    return take_value(text, &object) && wk_pick_members(object, NAMES("id"), &id) &&
           add_filter(&self->filters, id, object);
}

static bool describe_old(wk_zarr_array *self, wk_variable *variable, wk_scanner document) {
    enum { SHAPE, CHUNKS, DTYPE, FILL, ORDER, FILTERS, COMPRESSOR, SEPARATOR, MEMBERS };
    wk_chunked *array = &self->array;
    wk_scanner m[MEMBERS];
    if (!wk_pick_members(document,
                         NAMES("shape", "chunks", "dtype", "fill_value", "order", "filters",
                               "compressor", "dimension_separator"),
                         m))
        return false;
    wk_span code = wk_string_in(m[DTYPE]);
    if (code.length > 1 && strchr("SUO", code.data[1])) return wk_fail(WICK_ERROR_DTYPE, "text");
    if (code.length < 2 ||
        !(array->type = wk_type_named(WK_NUMPY_CODE, code.data + 1, code.length - 1)))
        return fail_unknown("the dtype", m[DTYPE]);
    array->big_endian = *code.data == '>';
    int64_t order[WICK_MAX_DIMS];
    alignas(WK_MAX_ITEMSIZE) char fill[WK_MAX_ITEMSIZE];
    if (!read_sizes(m[SHAPE], array->size, &array->ndim) ||
        !read_sizes(m[CHUNKS], array->extent, &array->ndim) || !read_fill(array, m[FILL], fill) ||
        !read_separator(self, m[SEPARATOR], '.') ||
        (m[FILTERS].at && !wk_each_item(&m[FILTERS], add_old_filter, self)) ||
        (m[COMPRESSOR].at && !add_old_filter(self, &m[COMPRESSOR])))
        return false;
    for (int d = 0; d < array->ndim; d++)
        order[d] = wk_is_string(m[ORDER], "F") ? array->ndim - 1 - d : d;
    return finish_layout(self, order) &&
           (!m[FILL].at ||
            wk_add_attribute(variable, wk_span_of("_FillValue"), array->type, 1, fill));
}

/* ---- Version 3 ---- */

typedef struct pipeline {
    wk_zarr_array *self;
    wk_filters *filters;
    int64_t order[WICK_MAX_DIMS];
    bool has_bytes, big_endian, is_closed;
    int depth;
} pipeline;

static bool add_codec(void *context, wk_scanner *text);

static bool read_codecs(pipeline *line, wk_scanner list) {
    return (!list.at || wk_each_item(&list, add_codec, line)) &&
           (line->has_bytes ||
            wk_fail(WICK_ERROR_FORMAT, "it has no codec from elements to bytes"));
}

static bool add_transpose(pipeline *line, wk_scanner given) {
    int64_t order[WICK_MAX_DIMS], before[WICK_MAX_DIMS];
    int ndim = line->self->array.ndim;
    unsigned seen = 0;
    if (!read_sizes(given, order, &ndim)) return false;
    memcpy(before, line->order, sizeof before);
    for (int d = 0; d < ndim && order[d] < ndim; d++)
        seen |= 1U << order[d], line->order[d] = before[order[d]];
    line->depth++;
    return seen + 1 == 1U << ndim || fail_unknown("the order", given);
}

static bool add_shards(pipeline *line, wk_scanner options) {
    enum { CHUNKS, CODECS, INDEX_CODECS, LOCATION, MEMBERS, MOST_IN_SHARD = 1 << 24 };
    wk_zarr_array *self = line->self;
    wk_chunked *array = &self->array;
    wk_scanner m[MEMBERS];
    int64_t shard[WICK_MAX_DIMS], count = 1;
    memcpy(shard, array->extent, sizeof shard);
    if (!wk_pick_members(options, NAMES("chunk_shape", "codecs", "index_codecs", "index_location"),
                         m) ||
        !read_sizes(m[CHUNKS], array->extent, &array->ndim))
        return false;
    for (int d = 0; d < array->ndim; count *= self->in_shard[d++]) {
        self->in_shard[d] =
            array->extent[d] && shard[d] % array->extent[d] == 0 ? shard[d] / array->extent[d] : 0;
        if (!self->in_shard[d] || self->in_shard[d] > MOST_IN_SHARD / count)
            return fail_unknown("in its shards, the chunk shape", m[CHUNKS]);
    }
    self->index_bytes = (size_t)count * 2 * sizeof(uint64_t);
    self->index_is_first = wk_is_string(m[LOCATION], "start");
    line->depth++;
    pipeline index = {self, &self->index_filters, .depth = 1};
    if (!read_codecs(line, m[CODECS]) || !read_codecs(&index, m[INDEX_CODECS])) return false;
    line->is_closed = true;
    const wk_filters *own = &self->index_filters;
    return (!index.big_endian && index.depth == 1 &&
            own->count <= (own->items->codec == WK_CRC32C)) ||
           fail_unknown("the index of shards", m[INDEX_CODECS]);
}

static bool add_codec(void *context, wk_scanner *text) {
    pipeline *line = context;
    bool is_bare = wk_peek(text) == '"';
    wk_scanner object, m[2] = {0}, options[2];
    if (!take_value(text, &object)) return false;
    if (is_bare) m[0] = object;
    if ((!is_bare && !wk_pick_members(object, NAMES("name", "configuration"), m)) ||
        !wk_pick_members(m[1], NAMES("endian", "order"), options))
        return false;
    if (line->is_closed) return fail_unknown("around shards, the codec", m[0]);
    if (line->has_bytes || wk_is_string(m[0], "numcodecs.bitround"))
        return add_filter(line->filters, m[0], m[1]);
    if (wk_is_string(m[0], "transpose")) return add_transpose(line, options[1]);
    if (wk_is_string(m[0], "sharding_indexed") && line->depth == 0) return add_shards(line, m[1]);
    line->big_endian = wk_is_string(options[0], "big");
    return (line->has_bytes = wk_is_string(m[0], "bytes")) || fail_unknown("the codec", m[0]);
}

static bool read_grid(wk_zarr_array *self, wk_scanner grid, wk_scanner keys) {
    wk_scanner g[2], k[2], shape, separator;
    if (!wk_pick_members(grid, NAMES("name", "configuration"), g) ||
        !wk_pick_members(g[1], NAMES("chunk_shape"), &shape) ||
        !wk_pick_members(keys, NAMES("name", "configuration"), k) ||
        !wk_pick_members(k[1], NAMES("separator"), &separator))
        return false;
    self->has_prefix = wk_is_string(k[0], "default");
    return (wk_is_string(g[0], "regular") || fail_unknown("the grid", g[0])) &&
           (self->has_prefix || wk_is_string(k[0], "v2") ||
            fail_unknown("the key encoding", k[0])) &&
           read_sizes(shape, self->array.extent, &self->array.ndim) &&
           read_separator(self, separator, self->has_prefix ? '/' : '.');
}

static bool describe_new(wk_zarr_array *self, wk_variable *variable, wk_scanner document) {
    enum { SHAPE, DTYPE, GRID, KEYS, FILL, CODECS, DIMS, ATTRIBUTES, TRANSFORMERS, MEMBERS };
    wk_chunked *array = &self->array;
    wk_scanner m[MEMBERS];
    if (!wk_pick_members(document,
                         NAMES("shape", "data_type", "chunk_grid", "chunk_key_encoding",
                               "fill_value", "codecs", "dimension_names", "attributes",
                               "storage_transformers"),
                         m))
        return false;
    wk_span name = wk_string_in(m[DTYPE]);
    if (wk_span_is(name, "string") ||
        (m[DTYPE].at && memmem(m[DTYPE].at, (size_t)(m[DTYPE].end - m[DTYPE].at), "_utf32", 6)))
        return wk_fail(WICK_ERROR_DTYPE, "text");
    array->type = wk_type_named(WK_NAME, name.data, name.length);
    if (!array->type || array->type > WK_UINT64) return fail_unknown("the data type", m[DTYPE]);
    wk_scanner rest = m[TRANSFORMERS];
    if (rest.at && !(wk_accept(&rest, '[') && wk_accept(&rest, ']')))
        return fail_unknown("the transformer", m[TRANSFORMERS]);
    pipeline line = {self, &self->filters};
    for (int d = 0; d < WICK_MAX_DIMS; d++) line.order[d] = d;
    alignas(WK_MAX_ITEMSIZE) char fill[WK_MAX_ITEMSIZE];
    if (!read_sizes(m[SHAPE], array->size, &array->ndim) || !read_grid(self, m[GRID], m[KEYS]) ||
        !read_codecs(&line, m[CODECS]))
        return false;
    array->big_endian = line.big_endian;
    return read_fill(array, m[FILL], fill) && finish_layout(self, line.order) &&
           read_dims(variable, m[DIMS], array->ndim) &&
           wk_read_zarr_attributes(variable, m[ATTRIBUTES], array->ndim, array->type);
}

bool wk_describe_zarr_array(wk_zarr_array *self, wk_variable *variable, wk_scanner document,
                            int version) {
    self->array.ndim = -1;
    for (int d = 0; d < WICK_MAX_DIMS; d++) self->in_shard[d] = 1;
    return (version == 2 ? describe_old : describe_new)(self, variable, document);
}
