/* A tree of groups, listed depth first, whose leaves are the columns. */
#include "io/formats/parquet/parquet.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

enum { DEEPEST = 64, WIDEST_DECIMAL = 32 };

/* -1 if it has none. */
static int64_t converted_of(const wk_thrift_struct *node) {
    return node->of[WK_NODE_CONVERTED].type ? node->of[WK_NODE_CONVERTED].number : -1;
}

static void read_time(wk_value_type *of, wk_value_kind kind, wk_thrift_value logical,
                      bool is_micros) {
    wk_thrift_struct unit = wk_thrift_open(wk_thrift_open(logical).of[2]);
    of->kind = kind;
    of->unit = unit.of[3].type ? 1 : (logical.type ? unit.of[2].type : is_micros) ? 1000 : 1000000;
}

static void read_integer(wk_value_type *of, const wk_thrift_struct *logical, int64_t converted) {
    static const wick_dtype types[] = {WICK_UINT8, WK_UINT16,  WK_UINT32,  WK_UINT64,
                                       WICK_INT8,  WICK_INT16, WICK_INT32, WICK_INT64};
    const wk_thrift_value *own = logical->of;
    wk_thrift_struct integer = wk_thrift_open(own[WK_LOGICAL_INTEGER]);
    int64_t bits = integer.of[1].number;
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
        converted = (integer.of[2].number ? WK_CONVERTED_INT8 : WK_CONVERTED_UINT8) +
                    __builtin_ctzll((uint64_t)bits / 8);
    of->type = of->width == 4 ? WICK_INT32 : WICK_INT64;
    if (own[WK_LOGICAL_DATE].type || converted == WK_CONVERTED_DATE)
        of->kind = WK_TIMES, of->unit = (int64_t)WK_SECONDS_A_DAY * WK_NANOS_A_SECOND;
    else if (own[WK_LOGICAL_TIME].type || converted == WK_CONVERTED_TIME ||
             converted == WK_CONVERTED_TIME + 1)
        read_time(of, WK_DURATIONS, own[WK_LOGICAL_TIME], converted != WK_CONVERTED_TIME);
    else if (own[WK_LOGICAL_TIMESTAMP].type || converted == WK_CONVERTED_TIMESTAMP ||
             converted == WK_CONVERTED_TIMESTAMP + 1)
        read_time(of, WK_TIMES, own[WK_LOGICAL_TIMESTAMP], converted != WK_CONVERTED_TIMESTAMP);
    else if (converted >= WK_CONVERTED_UINT8 && converted <= WK_CONVERTED_INT64 &&
             wk_max(wk_itemsize(types[converted - WK_CONVERTED_UINT8]), 4) == of->width)
        of->type = types[converted - WK_CONVERTED_UINT8];
}

static void read_type(wk_stored_column *column, const wk_thrift_struct *node,
                      wk_physical physical) {
    static const wk_value_type plain[] = {
        [WK_PQ_BOOLEAN] = {WK_NUMBERS, .width = 1, WICK_BOOL8},
        [WK_PQ_INT32] = {WK_NUMBERS, .width = 4},
        [WK_PQ_INT64] = {WK_NUMBERS, .width = 8},
        [WK_PQ_INT96] = {WK_TIMES, .width = 12, .unit = 1},
        [WK_PQ_FLOAT] = {WK_NUMBERS, .width = 4, WICK_FLOAT32},
        [WK_PQ_DOUBLE] = {WK_NUMBERS, .width = 8, WICK_FLOAT64},
        [WK_PQ_BYTES] = {WK_TEXTS},
        [WK_PQ_FIXED_BYTES] = {WK_NUMBERS, .width = 2, WICK_FLOAT16}};
    wk_thrift_struct logical = wk_thrift_open(node->of[WK_NODE_LOGICAL]);
    wk_value_type *of = &column->of;
    *of = plain[physical];
    bool is_integer = physical == WK_PQ_INT32 || physical == WK_PQ_INT64,
         is_bytes = physical >= WK_PQ_BYTES;
    if (physical == WK_PQ_FIXED_BYTES) of->width = node->of[WK_NODE_WIDTH].number;
    bool has_width =
        physical != WK_PQ_FIXED_BYTES || (of->width > 0 && of->width <= WIDEST_DECIMAL);
    wk_thrift_value decimal = logical.of[WK_LOGICAL_DECIMAL];
    if ((decimal.type || converted_of(node) == WK_CONVERTED_DECIMAL) && (is_integer || is_bytes) &&
        has_width) {
        of->kind = WK_DECIMALS;
        of->big_endian = is_bytes;
        of->scale =
            (int16_t)(decimal.type ? wk_thrift_open(decimal).of[1] : node->of[WK_NODE_SCALE])
                .number;
    } else if (is_integer) {
        read_integer(of, &logical, converted_of(node));
    } else if (physical == WK_PQ_FIXED_BYTES &&
               !(logical.of[WK_LOGICAL_FLOAT16].type && of->width == 2)) {
        of->kind = WK_TEXTS;
        if (of->width < 1 || of->width > UINT16_MAX) column->problem = "bytes";
    }
}

/* The way to a node. */
typedef struct path {
    const char *name;
    int defined, in_list, lists, depth;
    int unnamed; /* levels that only wrap a list's items */
    bool in_map;
} path;

typedef struct walk {
    wk_columnar *table;
    wk_leaf **leaves;
    wk_span rest;
} walk;

static bool add_leaf(walk *w, const wk_thrift_struct *node, path to) {
    uint64_t physical = (uint64_t)node->of[WK_NODE_TYPE].number;
    if (physical > WK_PQ_FIXED_BYTES)
        return wk_fail(WICK_ERROR_FORMAT, "its schema has an unknown type");
    if (!wk_make_room((void *)w->leaves, w->table->count, sizeof **w->leaves)) return false;
    (*w->leaves)[w->table->count] = (wk_leaf){(wk_physical)physical, to.defined, to.in_list};
    wk_stored_column *column = wk_add_stored_column(w->table, to.name);
    if (!column) return false;
    read_type(column, node, (wk_physical)physical);
    column->is_list = to.lists > 0;
    column->holds_numbers = !column->problem && column->of.kind != WK_TEXTS;
    if (to.lists > 1 || to.in_map) column->problem = to.in_map ? "in a map" : "lists in lists";
    return true;
}

static bool read_node(walk *w, path to) {
    wk_thrift_struct node;
    if (to.depth > DEEPEST || !wk_thrift_take(&w->rest, &node))
        return wk_fail(WICK_ERROR_FORMAT, "its schema is damaged");
    int64_t repetition = to.depth ? node.of[WK_NODE_REPETITION].number : WK_PQ_REQUIRED;
    int64_t children = node.of[WK_NODE_CHILDREN].number;
    wk_span own = node.of[WK_NODE_NAME].bytes;
    if (strlen(to.name) + own.length > WK_MAX_NAME_BYTES)
        return wk_fail(WICK_ERROR_OVERFLOW, "a column's name is too long");
    char *name = to.unnamed || !own.length ? wk_new_string("%s", to.name)
                                           : wk_new_string("%s%s%.*s", to.name, *to.name ? "." : "",
                                                           (int)own.length, own.data);
    if (!name) return false;
    to.name = name;
    to.depth++;
    to.defined += repetition != WK_PQ_REQUIRED;
    if (repetition == WK_PQ_REPEATED) to.lists++, to.in_list = to.defined;
    to.in_map |= converted_of(&node) == WK_CONVERTED_MAP;
    bool is_list = converted_of(&node) == WK_CONVERTED_LIST ||
                   wk_thrift_open(node.of[WK_NODE_LOGICAL]).of[WK_LOGICAL_LIST].type;
    to.unnamed = is_list ? 2 : to.unnamed == 2 && children == 1;
    bool ok =
        children > 0 || to.depth == 1 || !node.of[WK_NODE_TYPE].type || add_leaf(w, &node, to);
    for (int64_t i = 0; ok && i < children; i++) ok = read_node(w, to);
    free(name);
    return ok;
}

bool wk_read_parquet_schema(wk_columnar *table, wk_leaf **leaves, wk_thrift_value schema) {
    return read_node(&(walk){table, leaves, schema.bytes}, (path){"", .unnamed = 1});
}
