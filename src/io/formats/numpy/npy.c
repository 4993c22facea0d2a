/* NumPy's .npy: a signature, a version, a header's length, the header as a Python dict, data. */
#include "io/formats/numpy/npy.h"

#include "io/codec/little_endian.h"
#include "io/export.h"
#include "io/report.h"
#include "io/times.h"
#include "text/scan.h"

#include <inttypes.h>
#include <stdio.h>

#define SIGNATURE "\x93NUMPY"

enum { SIGNATURE_BYTES = 6, LENGTH_AT = 8, DATA_ALIGNMENT = 64 };

static bool fail_header(const wk_scanner *header, const char *expected) {
    return wk_fail(WICK_ERROR_FORMAT, "its .npy header is malformed: expected %s at '%s'", expected,
                   wk_excerpt_of(header->at, (size_t)(header->end - header->at)).chars);
}

static const char *refused_kind(char letter) {
    switch (letter) {
    case 'O': return "an object array";
    case 'c': return "an array of complex numbers";
    case 'M': return "a datetime array of an unusual unit";
    case 'm': return "a timedelta array of an unusual unit";
    case 'V': return "an array of raw records";
    case 'f': return "an array of floats of another width";
    default: return "an array of an unknown type";
    }
}

static bool starts_with_one_of(wk_span text, const char *letters) {
    return text.length && *text.data && strchr(letters, *text.data);
}

bool wk_npy_read_type(wk_span type, wk_npy_array *found) {
    found->array.big_endian =
        starts_with_one_of(type, WK_BIG_ENDIAN_HOST ? "<" : ">") != WK_BIG_ENDIAN_HOST;
    if (starts_with_one_of(type, "<>|=")) type = wk_past(type, 1);
    found->array.type = wk_type_named(WK_NUMPY_CODE, type.data, type.length);
    if (!found->array.type)
        found->array.type = wk_type_named(WK_NUMPY_ALIASES, type.data, type.length);
    if (found->array.type == (wick_dtype)WK_LONG_DOUBLE &&
        found->array.big_endian != WK_BIG_ENDIAN_HOST)
        found->array.type = WICK_NO_DTYPE;
    if (type.length > strlen("M8[]") && starts_with_one_of(type, "Mm") &&
        memcmp(type.data + 1, "8[", 2) == 0) {
        wk_span unit = {type.data + 3, type.length - 4};
        bool is_duration = *type.data == 'm';
        bool varies = wk_span_is(unit, "Y") || wk_span_is(unit, "M"); /* in its length */
        found->array.time_unit = is_duration && varies ? 0 : wk_time_unit_named(unit);
        found->array.is_duration = is_duration;
    }
    if (found->array.time_unit) found->array.type = WICK_INT64;
    if (found->array.type) return true;
    found->is_text = starts_with_one_of(type, "SaUT");
    found->refused =
        found->is_text ? "an array of strings" : refused_kind((char)(type.length ? *type.data : 0));
    return false;
}

static bool parse_type(wk_scanner *header, wk_npy_array *found) {
    if (wk_peek(header) == '[') return wk_npy_parse_fields(header, found);
    wk_span type;
    if (!wk_accept_quoted(header, &type) || type.length == 0) return fail_header(header, "a type");
    return wk_npy_read_type(type, found) ||
           wk_fail(WICK_ERROR_DTYPE, "it holds %s ('%s'), for which there is no dtype",
                   found->refused, wk_excerpt_of(type.data, type.length).chars);
}

static bool parse_order(wk_scanner *header, wk_npy_array *found) {
    wk_stored_array *array = &found->array;
    array->order = wk_accept_word(header, "True") ? WK_COLUMN_MAJOR : WK_ROW_MAJOR;
    return array->order == WK_COLUMN_MAJOR || wk_accept_word(header, "False") ||
           fail_header(header, "True or False");
}

/* Digits that make a size. Those past INT64_MAX give INT64_MAX, which no shape can hold. */
static bool accept_size(wk_scanner *text, int64_t *size) {
    if (!wk_is_digit(wk_peek(text))) return false;
    for (*size = 0; text->at < text->end && wk_is_digit(*text->at); text->at++) {
        if (__builtin_mul_overflow(*size, 10, size) ||
            __builtin_add_overflow(*size, *text->at - '0', size))
            *size = INT64_MAX;
    }
    return true;
}

bool wk_npy_parse_shape(wk_scanner *header, wk_npy_array *found) {
    wk_stored_array *array = &found->array;
    if (!wk_accept(header, '(')) return fail_header(header, "a shape");
    int ndim = 0;
    for (; !wk_accept(header, ')'); ndim++) {
        int64_t size;
        if (!accept_size(header, &size)) return fail_header(header, "a size");
        if (ndim < WICK_MAX_DIMS) array->size[ndim] = size;
        wk_accept(header, 'L'); /* as Python 2 wrote it */
        if (!wk_accept(header, ',') && wk_peek(header) != ')') return fail_header(header, "','");
    }
    array->ndim = ndim;
    return wk_check_rank(ndim);
}

static bool parse_header(wk_scanner *header, wk_npy_array *found) {
    static const struct {
        const char *key;
        bool (*parse)(wk_scanner *, wk_npy_array *);
    } fields[] = {
        {"descr", parse_type}, {"fortran_order", parse_order}, {"shape", wk_npy_parse_shape}};
    bool seen[WK_COUNT(fields)] = {false};

    if (!wk_accept(header, '{')) return fail_header(header, "'{'");
    while (!wk_accept(header, '}')) {
        wk_scanner at_key = *header;
        wk_span key;
        if (!wk_accept_quoted(header, &key) || !wk_accept(header, ':'))
            return fail_header(&at_key, "a key");
        size_t i = 0;
        while (i < WK_COUNT(fields) && !wk_span_is(key, fields[i].key)) i++;
        if (i == WK_COUNT(fields)) return fail_header(&at_key, "descr, fortran_order or shape");
        if (!fields[i].parse(header, found)) return false;
        seen[i] = true;
        if (!wk_accept(header, ',') && wk_peek(header) != '}') return fail_header(header, "','");
    }
    for (size_t i = 0; i < WK_COUNT(fields); i++) {
        if (!seen[i])
            return wk_fail(WICK_ERROR_FORMAT, "its .npy header lacks '%s'", fields[i].key);
    }
    return wk_at_end(header) || fail_header(header, "its end");
}

/* Also true of a file that ends inside the signature. */
static bool sniff_npy(const wk_source *source) {
    return wk_source_starts(source, SIGNATURE,
                            (size_t)wk_min((int64_t)source->size, SIGNATURE_BYTES));
}

static bool fail_cut_header(void) {
    return wk_fail(WICK_ERROR_FORMAT, "it is cut short inside its .npy header");
}

static bool find_header(const wk_source *source, wk_scanner *header) {
    if (!sniff_npy(source))
        return wk_fail(WICK_ERROR_FORMAT, "not a .npy file, despite its name: it starts '%s'",
                       wk_excerpt_of(source->data, source->size).chars);
    if (source->size < LENGTH_AT) return fail_cut_header();
    const unsigned char *bytes = (const unsigned char *)source->data;
    int major = bytes[SIGNATURE_BYTES];
    int minor = bytes[SIGNATURE_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return wk_fail(WICK_ERROR_FORMAT, "it is .npy version %d.%d; 1.0, 2.0 and 3.0 are known",
                       major, minor);

    size_t start = LENGTH_AT + (major == 1 ? 2 : 4);
    if (source->size < start) return fail_cut_header();
    size_t length = wk_little_endian(source->data + LENGTH_AT, (int)(start - LENGTH_AT));
    if (length > WK_NPY_MAX_HEADER)
        return wk_fail(WICK_ERROR_OVERFLOW, "its .npy header claims %zu bytes; the limit is %d",
                       length, WK_NPY_MAX_HEADER);
    if (length > source->size - start) return fail_cut_header();
    *header = (wk_scanner){source->data, source->data + start, source->data + start + length};
    return true;
}

bool wk_npy_parse(const wk_source *source, wk_npy_array *found) {
    wk_scanner header = {0};
    *found = (wk_npy_array){0};
    if (!find_header(source, &header)) return false;
    found->is_utf8 = source->data[SIGNATURE_BYTES] >= 3;
    if (!parse_header(&header, found)) return false;
    found->array.offset = (size_t)(header.end - source->data);
    return true;
}

/* np.save can be called several times on one open file, and then the arrays go by their places.
 * Other bytes after an array mean damage, such as line ends that a transfer rewrote. */
static bool list_npy(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    (void)opts;
    wk_member rest = {*source};
    for (int place = 0; place == 0 || rest.bytes.size; place++) {
        char digits[16];
        wk_span name = {digits, (size_t)snprintf(digits, sizeof digits, "%d", place)};
        wk_npy_array found;
        if (!wk_npy_parse(&rest.bytes, &found))
            return place > 0 && found.refused &&
                   wk_archive_skip_tensor(archive, name, found.refused);
        size_t end = rest.bytes.size;
        if (!source->only_start && !wk_npy_find_end(&found, rest.bytes.size, &end)) return false;
        wk_source next = {rest.bytes.data + end, rest.bytes.size - end, source->storage};
        if (next.size && !wk_source_starts(&next, SIGNATURE, SIGNATURE_BYTES))
            return wk_fail(WICK_ERROR_FORMAT, "it is %zu bytes too long for its shape, %s",
                           next.size, wk_stored_shape_text(&found.array).chars);
        if (!wk_npy_add(archive, place || next.size ? name : WK_NO_NAME, &rest, &found))
            return false;
        rest.bytes = next;
    }
    return true;
}

bool wk_npy_header(wk_npy_start *start, wick_dtype dtype, const int64_t *shape, int ndim) {
    const char *code = wk_types[dtype].names[WK_NUMPY_CODE];
    if (!code)
        return wk_fail(
            WICK_ERROR_DTYPE,
            ".npy has no %s; convert to float32, which is exact, or save as .safetensors",
            wick_dtype_name(dtype));

    char *header = start->bytes + LENGTH_AT + 2;
    size_t room = sizeof start->bytes - LENGTH_AT - 2;
    const char *order = wk_itemsize(dtype) == 1 ? "|" : WK_BIG_ENDIAN_HOST ? ">" : "<";
    int used =
        snprintf(header, room, "{'descr': '%s%s', 'fortran_order': False, 'shape': (", order, code);
    for (int d = 0; d < ndim; d++)
        used += snprintf(header + used, room - (size_t)used, "%s%" PRId64, d ? ", " : "", shape[d]);
    used += snprintf(header + used, room - (size_t)used, "%s), }", ndim == 1 ? "," : "");
    while ((LENGTH_AT + 2 + used + 1) % DATA_ALIGNMENT) header[used++] = ' ';
    header[used++] = '\n';

    memcpy(start->bytes, SIGNATURE "\x01", LENGTH_AT);
    start->bytes[LENGTH_AT] = (char)(used & 0xff);
    start->bytes[LENGTH_AT + 1] = (char)(used >> 8);
    start->length = LENGTH_AT + 2 + (size_t)used;
    return true;
}

static void write_npy(wk_sink *sink, const wick_tensor *tensor) {
    wk_npy_start start;
    wick_dtype type = wk_type_to_write(wk_stored_type(tensor), WK_NUMPY_CODE);
    sink->failed = !wk_npy_header(&start, type, wick_shape(tensor), wk_ndim(tensor));
    if (!sink->failed) wk_put_bytes(sink, start.bytes, start.length);
    wk_put_elements(sink, tensor, type);
}

const wk_format wk_npy_format = {"npy", sniff_npy, list_npy, write_npy, .is_binary = true};
