/* JSON's structure: nested lists, alone or in {"dtype":..,"shape":[..],"data":..}. */
#include "io/formats/json/json.h"

#include "base/parallel.h"
#include "io/format.h"
#include "io/print/text.h"
#include "io/report.h"

#include <inttypes.h>

enum { UNKNOWN = -1, CHECKPOINT_EVERY = 1 << 16 };

typedef struct shape {
    int ndim;
    int64_t size[WICK_MAX_DIMS];
} shape;

/* Reads nested lists with a counter for each open one, so depth costs no stack. */
typedef struct list_reader {
    wk_scanner text;
    wk_json_elements elements;
    char *data;
    int64_t count, capacity;
    shape found; /* set by the first list to end at each depth */
    int depth;
    int64_t items[WICK_MAX_DIMS];
} list_reader;

static bool fail_depth(list_reader *reader, const char *how) {
    return wk_json_fail(&reader->text, WICK_ERROR_SHAPE,
                        "ragged lists: this item is nested %s than earlier ones", how);
}

static bool open_list(list_reader *reader) {
    if (reader->depth == reader->found.ndim) return fail_depth(reader, "deeper");
    if (reader->depth == WICK_MAX_DIMS)
        return wk_json_fail(&reader->text, WICK_ERROR_OVERFLOW,
                            "lists are nested deeper than the limit of %d dims", WICK_MAX_DIMS);
    reader->items[reader->depth++] = 0;
    reader->text.at++;
    return true;
}

static bool close_list(list_reader *reader) {
    if (reader->found.ndim == UNKNOWN) reader->found.ndim = reader->depth;
    int dim = --reader->depth;
    int64_t *size = &reader->found.size[dim];
    if (*size == UNKNOWN) *size = reader->items[dim];
    if (*size != reader->items[dim])
        return wk_json_fail(&reader->text, WICK_ERROR_SHAPE,
                            "ragged lists: this one has length %" PRId64
                            " and earlier ones %" PRId64,
                            reader->items[dim], *size);
    if (dim > 0) reader->items[dim - 1]++;
    reader->text.at++;
    return true;
}

static bool read_element(list_reader *reader) {
    wk_scanner *text = &reader->text;
    if (reader->count % CHECKPOINT_EVERY == 0 && !wk_checkpoint(reader->count, reader->capacity))
        return false;
    if (reader->count == reader->capacity) return wk_json_expected(text, "the end of the data");
    const char *start = text->at;
    char *element = reader->data + reader->count++ * wk_itemsize(reader->elements.dtype);
    if (!wk_json_read_element(text, &reader->elements, element)) return false;
    if (reader->found.ndim == UNKNOWN) reader->found.ndim = reader->depth;
    if (reader->depth != reader->found.ndim) {
        text->at = start;
        return fail_depth(reader, "less deep");
    }
    if (reader->depth > 0) reader->items[reader->depth - 1]++;
    return true;
}

static bool read_lists(list_reader *reader) {
    wk_scanner *text = &reader->text;
    reader->found.ndim = UNKNOWN;
    for (int d = 0; d < WICK_MAX_DIMS; d++) reader->found.size[d] = UNKNOWN;
    do {
        bool is_empty = false;
        while (wk_peek(text) == '[') {
            if (!open_list(reader)) return false;
            is_empty = wk_peek(text) == ']';
        }
        if (!is_empty && !read_element(reader)) return false;
        while (reader->depth > 0 && wk_peek(text) == ']') {
            if (!close_list(reader)) return false;
        }
        if (reader->depth == 0) return true;
    } while (wk_accept(text, ','));
    return wk_json_expected(text, "',' or ']'");
}

/* A value's text, and what an object around it declares. */
typedef struct document {
    wk_scanner data;
    wick_dtype dtype;
    shape declared;
} document;

/* Steps to the ',' or '}' after a member's value, which is checked when it is read. */
static void skip_value(wk_scanner *text) {
    for (int64_t depth = 0; text->at < text->end; text->at++) {
        char c = *text->at;
        if (c == '}' || c == ':' || (depth <= 0 && c == ',')) return;
        depth += (c == '[') - (c == ']');
    }
}

static bool read_dtype(wk_scanner *text, wick_dtype *dtype) {
    wk_scanner before = *text;
    wk_span name;
    if (!wk_accept_quoted(text, &name)) return wk_json_expected(text, "a dtype's name");
    wk_excerpt printable = wk_excerpt_of(name.data, name.length);
    *dtype = wick_dtype_from_name(printable.chars);
    return *dtype != WICK_NO_DTYPE ||
           wk_json_fail_for(&before, WICK_ERROR_DTYPE, wick_error_message());
}

static bool read_shape(wk_scanner *text, shape *declared) {
    if (!wk_accept(text, '[')) return wk_json_expected(text, "a list of sizes");
    declared->ndim = 0;
    if (wk_accept(text, ']')) return true;
    do {
        if (declared->ndim == WICK_MAX_DIMS)
            return wk_json_fail(text, WICK_ERROR_OVERFLOW, "a shape has at most %d dims",
                                WICK_MAX_DIMS);
        if (!wk_is_digit(wk_peek(text))) return wk_json_expected(text, "a size");
        if (!wk_json_read_element(text, &(wk_json_elements){.dtype = WICK_INT64},
                                  &declared->size[declared->ndim++]))
            return false;
    } while (wk_accept(text, ','));
    return wk_accept(text, ']') || wk_json_expected(text, "',' or ']'");
}

static bool read_member(wk_scanner *text, document *into) {
    wk_scanner at_key = *text;
    wk_span key;
    if (!wk_accept_quoted(text, &key)) return wk_json_expected(text, "a key in quotes");
    if (!wk_accept(text, ':')) return wk_json_expected(text, "':'");
    if (wk_span_is(key, "dtype") && into->dtype == WICK_NO_DTYPE)
        return read_dtype(text, &into->dtype);
    if (wk_span_is(key, "shape") && into->declared.ndim == UNKNOWN)
        return read_shape(text, &into->declared);
    if (wk_span_is(key, "data") && !into->data.at) {
        into->data = *text;
        skip_value(text);
        into->data.end = text->at;
        return true;
    }
    return wk_json_fail(&at_key, WICK_ERROR_FORMAT,
                        "unexpected key \"%s\"; an object has \"dtype\", \"shape\" and \"data\", "
                        "each once",
                        wk_excerpt_of(key.data, key.length).chars);
}

/* The data is read last, since the dtype may come after it. */
static bool read_document(wk_scanner *text, document *into) {
    *into = (document){.declared.ndim = UNKNOWN};
    if (!wk_accept(text, '{')) {
        into->data = *text;
        return true;
    }
    do {
        if (!read_member(text, into)) return false;
    } while (wk_accept(text, ','));
    if (wk_peek(text) != '}') return wk_json_expected(text, "',' or '}'");
    if (!into->data.at) return wk_json_fail(text, WICK_ERROR_FORMAT, "the object has no \"data\"");
    text->at++;
    return wk_at_end(text) || wk_json_expected(text, "nothing after the object");
}

/* With no dtype named, the first to try. */
static wk_json_elements choose_elements(const document *doc, const wick_load_opts *opts,
                                        bool is_literal) {
    if (doc->dtype != WICK_NO_DTYPE) return (wk_json_elements){.dtype = doc->dtype};
    if (opts->dtype != WICK_NO_DTYPE) return (wk_json_elements){opts->dtype, .truncate = true};
    wk_scanner first = doc->data;
    while (wk_accept(&first, '[')) continue;
    if (wk_json_at_boolean(first)) return (wk_json_elements){WICK_BOOL8, .inferred = true};
    if (opts->default_dtype) return (wk_json_elements){opts->default_dtype, .inferred = true};
    return (wk_json_elements){is_literal ? WICK_FLOAT32 : WICK_INT64, .inferred = true,
                              .on_trial = true};
}

/* Exact for valid data that is not empty, and never too small. */
static int64_t most_elements(const wk_scanner *text) {
    enum { RUN = 64 }; /* a fixed count, which compilers turn into vector code */
    int64_t commas = 0;
    const char *at = text->at;
    for (; text->end - at >= RUN; at += RUN) {
        uint8_t in_run = 0;
        for (int i = 0; i < RUN; i++) in_run += at[i] == ',';
        commas += in_run;
    }
    for (; at < text->end; at++) commas += *at == ',';
    return commas + 1;
}

static bool layout_of(wk_layout *layout, wick_dtype dtype, const shape *sizes) {
    return wk_layout_of_numbers(layout, dtype, sizes->size, sizes->ndim);
}

/* Lists cannot show the sizes that follow a 0. */
static bool nests_as(const shape *found, const shape *declared) {
    for (int d = 0; d < found->ndim; d++) {
        if (d == declared->ndim || found->size[d] != declared->size[d]) return false;
        if (found->size[d] == 0) return true;
    }
    return found->ndim == declared->ndim;
}

static bool settle_layout(wk_layout *layout, const list_reader *reader, const shape *declared) {
    wick_dtype dtype = reader->elements.dtype;
    if (declared->ndim == UNKNOWN) return layout_of(layout, dtype, &reader->found);
    if (!layout_of(layout, dtype, declared)) return false;
    bool is_flat = reader->found.ndim == 1 && reader->count == sym_value(wk_numel(layout));
    if (is_flat || nests_as(&reader->found, declared)) return true;
    wk_layout found;
    return layout_of(&found, dtype, &reader->found) &&
           wk_fail(WICK_ERROR_SHAPE, "the JSON declares shape %s, but its data has shape %s",
                   wk_shape_text(layout).chars, wk_shape_text(&found).chars);
}

static wick_tensor *read_data(const document *doc, wk_json_elements *elements) {
    list_reader reader = {doc->data, *elements, .capacity = most_elements(&doc->data)};
    wk_storage *storage = wk_storage_new((size_t)(reader.capacity * wk_itemsize(elements->dtype)));
    if (!storage) return NULL;
    reader.data = storage->data;

    wk_layout layout;
    bool ok =
        read_lists(&reader) &&
        (wk_at_end(&reader.text) || wk_json_expected(&reader.text, "nothing after the data")) &&
        settle_layout(&layout, &reader, &doc->declared);
    wick_tensor *tensor = ok ? wk_tensor_view(storage, &layout) : NULL;
    wk_storage_release(storage);
    elements->outgrown = reader.elements.outgrown;
    return tensor;
}

/* Numbers get the first dtype that keeps them all: float32 if they are typed, int64, float64. */
static wick_tensor *read_json(const wk_source *source, const wick_load_opts *opts,
                              bool is_literal) {
    wk_scanner text = {source->data, source->data, source->data + source->size};
    document doc;
    if (!read_document(&text, &doc)) return NULL;
    wk_json_elements elements = choose_elements(&doc, opts, is_literal);
    for (;;) {
        elements.nulls = !is_literal && elements.dtype != WICK_BOOL8;
        wick_tensor *tensor = read_data(&doc, &elements);
        if (!elements.outgrown) return tensor;
        bool to_integers = elements.dtype == WICK_FLOAT32;
        elements = (wk_json_elements){to_integers ? WICK_INT64 : WICK_FLOAT64, .inferred = true,
                                      .on_trial = to_integers};
    }
}

/* A list, an object or a lone scalar, with no zero byte early on as binary formats have. */
static bool sniff_json(const wk_source *source) {
    if (memchr(source->data, 0, (size_t)wk_min((int64_t)source->size, 16))) return false;
    wk_scanner text = {source->data, source->data, source->data + source->size};
    return wk_peek(&text) == '[' || wk_peek(&text) == '{' || wk_json_is_scalar(text);
}

static bool list_json(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    return wk_archive_add_tensor(archive, WK_NO_NAME, read_json(source, opts, false));
}

static bool list_literal(wick_archive *archive, const wk_source *source,
                         const wick_load_opts *opts) {
    return wk_archive_add_tensor(archive, WK_NO_NAME, read_json(source, opts, true));
}

const wk_format wk_json_format = {"json", sniff_json, list_json, wk_put_meta};
const wk_format wk_literal_format = {"json", .list = list_literal};
