/* Walks an ONNX model for its initializers and Constant nodes, in subgraphs and functions too. */
#include "io/formats/onnx/onnx.h"

#include "base/error.h"
#include "base/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { DEEPEST_GRAPH = 64 };

/* The numbers of the fields that are read, for each message. */
enum { MODEL_GRAPH = 7, MODEL_METADATA = 14, MODEL_TRAINING = 20, MODEL_FUNCTION = 25 };
enum { GRAPH_NODE = 1, GRAPH_INITIALIZER = 5, GRAPH_SPARSE = 15, FUNCTION_NODE = 7 };
enum { NODE_OUTPUT = 2, NODE_OP = 4, NODE_ATTRIBUTE = 5, NODE_DOMAIN = 7 };
enum {
    ATTRIBUTE_NAME = 1,
    FLOAT,
    INT,
    TENSOR = 5,
    GRAPH,
    FLOATS,
    INTS,
    GRAPHS = 11,
    REFERENCE = 21
};
enum { SPARSE_VALUES = 1, TENSOR_NAME = 8, KEY = 1, VALUE };

/* The last one, or an empty span. Whoever walks the message finds any damage. */
static wk_span find(wk_span message, uint64_t number) {
    wk_span found = {"", 0};
    for (wk_wire wire = {message}; wk_next_field(&wire);)
        if (wire.field.number == number) found = wire.field.bytes;
    return found;
}

static bool add_constant(wk_onnx_file *file, wk_span name, wk_span attribute) {
    static const struct {
        const char *name;
        uint64_t field;
        wick_dtype type;
        int ndim;
    } lists[] = {{"value_float", FLOAT, WICK_FLOAT32, 0},
                 {"value_int", INT, WICK_INT64, 0},
                 {"value_floats", FLOATS, WICK_FLOAT32, -1},
                 {"value_ints", INTS, WICK_INT64, -1}};
    wk_span kind = find(attribute, ATTRIBUTE_NAME);
    if (find(attribute, REFERENCE).length) return true; /* to what a function's caller gives */
    if (wk_span_is(kind, "value")) return wk_onnx_add_tensor(file, name, find(attribute, TENSOR));
    for (size_t i = 0; i < WK_COUNT(lists); i++) {
        if (!wk_span_is(kind, lists[i].name)) continue;
        /* A writer may leave out a number that is 0. */
        if (lists[i].ndim == 0 && !find(attribute, lists[i].field).length)
            attribute = lists[i].field == INT ? (wk_span){"\x18", 2} : (wk_span){"\x15\0\0\0", 5};
        return wk_onnx_add_numbers(file, name, attribute, lists[i].field,
                                   (wk_stored_array){lists[i].type, .ndim = lists[i].ndim});
    }
    return wk_span_is(kind, "sparse_value")
               ? wk_archive_skip_tensor(file->archive, name, "a sparse tensor")
               : wk_archive_skip(file->archive, name, "text");
}

/* Trees and linear models keep their weights in attributes. */
static bool add_weights(wk_onnx_file *file, wk_span output, wk_span attribute) {
    wk_span own = find(attribute, ATTRIBUTE_NAME), tensor = find(attribute, TENSOR);
    if (!tensor.length && !find(attribute, FLOATS).length) return true;
    char *name =
        wk_new_string("%.*s.%.*s", (int)wk_min((int64_t)output.length, WK_MAX_NAME_BYTES),
                      output.data, (int)wk_min((int64_t)own.length, WK_MAX_NAME_BYTES), own.data);
    bool ok =
        name && (tensor.length ? wk_onnx_add_tensor(file, wk_span_of(name), tensor)
                               : wk_onnx_add_numbers(file, wk_span_of(name), attribute, FLOATS,
                                                     (wk_stored_array){WICK_FLOAT32, .ndim = -1}));
    free(name);
    return ok;
}

static bool list_graph(wk_onnx_file *file, wk_span graph, uint64_t nodes, int depth);

static bool list_subgraphs(wk_onnx_file *file, wk_span attribute, int depth) {
    wk_wire wire = {attribute};
    while (wk_next_field(&wire))
        if (wire.field.number == GRAPH || wire.field.number == GRAPHS)
            wire.failed = !list_graph(file, wire.field.bytes, GRAPH_NODE, depth + 1);
    return !wire.failed;
}

static bool list_node(wk_onnx_file *file, wk_span node, int depth) {
    bool is_constant = wk_span_is(find(node, NODE_OP), "Constant");
    bool has_weights = wk_span_is(find(node, NODE_DOMAIN), "ai.onnx.ml");
    wk_span output = find(node, NODE_OUTPUT);
    wk_wire wire = {node};
    while (wk_next_field(&wire))
        if (wire.field.number == NODE_ATTRIBUTE)
            wire.failed = !list_subgraphs(file, wire.field.bytes, depth) ||
                          (is_constant && !add_constant(file, output, wire.field.bytes)) ||
                          (has_weights && !add_weights(file, output, wire.field.bytes));
    return !wire.failed;
}

/* Or a function, which has nodes in another field and nothing else. */
static bool list_graph(wk_onnx_file *file, wk_span graph, uint64_t nodes, int depth) {
    if (depth > DEEPEST_GRAPH)
        return wk_fail(WICK_ERROR_OVERFLOW, "its graphs nest more than %d deep", DEEPEST_GRAPH);
    wk_wire wire = {graph};
    while (wk_next_field(&wire)) {
        wk_span bytes = wire.field.bytes;
        if (wire.field.number == nodes) wire.failed = !list_node(file, bytes, depth);
        if (nodes != GRAPH_NODE) continue;
        if (wire.field.number == GRAPH_INITIALIZER)
            wire.failed = !wk_onnx_add_tensor(file, (wk_span){0}, bytes);
        if (wire.field.number == GRAPH_SPARSE)
            wire.failed = !wk_archive_skip_tensor(
                file->archive, find(find(bytes, SPARSE_VALUES), TENSOR_NAME), "a sparse tensor");
    }
    return !wire.failed;
}

static bool add_note(wk_metadata *all, wk_span key, wk_span value) {
    return (wk_is_utf8(key) && wk_is_utf8(value))
               ? wk_add_note(all, key, value)
               : wk_fail(WICK_ERROR_FORMAT, "its metadata is not UTF-8");
}

static bool list_model(wk_onnx_file *file) {
    wk_wire wire = {{file->model.bytes.data, file->model.bytes.size}};
    bool has_graph = false;
    while (wk_next_field(&wire)) {
        wk_span bytes = wire.field.bytes;
        has_graph |= wire.field.number == MODEL_GRAPH;
        switch (wire.field.number) {
        case MODEL_GRAPH: wire.failed = !list_graph(file, bytes, GRAPH_NODE, 0); break;
        case MODEL_FUNCTION: wire.failed = !list_graph(file, bytes, FUNCTION_NODE, 0); break;
        case MODEL_TRAINING:
            wire.failed = !list_graph(file, find(bytes, 1), GRAPH_NODE, 0) ||
                          !list_graph(file, find(bytes, 2), GRAPH_NODE, 0);
            break;
        case MODEL_METADATA:
            wire.failed = !add_note(&file->archive->metadata, find(bytes, KEY), find(bytes, VALUE));
            break;
        default: break;
        }
    }
    return !wire.failed &&
           (has_graph ||
            wk_fail(WICK_ERROR_FORMAT, "it is cut short, or is no ONNX model: it has no graph"));
}

static bool list_onnx(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    wk_onnx_file file = {archive, {*source}, opts};
    bool ok = list_model(&file);
    for (int64_t i = 0; i < file.external_count; i++) wk_source_close(&file.externals[i]);
    free(file.externals);
    free(file.places.slots);
    free(file.repeats.slots);
    return ok;
}

/* There is no signature, but writers start with a small ir_version and another of the first fields.
 */
static bool sniff_onnx(const wk_source *source) {
    const unsigned char *bytes = (const unsigned char *)source->data;
    return source->size > 3 && bytes[0] == 0x08 && bytes[1] > 0 && bytes[1] < ' ' && bytes[2] &&
           strchr("\x12\x1a\x22\x28\x32\x3a\x42", bytes[2]);
}

const wk_format wk_onnx_format = {"onnx", sniff_onnx, list_onnx, .is_binary = true};
