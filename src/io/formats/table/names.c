/* Column names, made unique as pandas does: "Unnamed: 2" for a blank, "x.1" for a second "x". */
#include "io/formats/table/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUFFIX_ROOM = 32 };

static bool set_name(const wk_table *table, wk_column *column, const wk_cell *cell) {
    if (cell->text.length > WK_MAX_NAME_BYTES)
        return wk_fail(WICK_ERROR_OVERFLOW, "a column's name is longer than %d bytes",
                       WK_MAX_NAME_BYTES);
    size_t length;
    char *name = wk_text_of_cell(cell, SUFFIX_ROOM, &length);
    if (!name) return false;
    column->name.data = name;
    column->is_unnamed = length == 0;
    if (length == 0)
        length = (size_t)snprintf(name, SUFFIX_ROOM, "%s%td", table->header ? "Unnamed: " : "",
                                  column - table->columns);
    column->name.length = length;
    return true;
}

/* Names as written come first, so that a made-up one never takes the place of a real one. */
static bool make_unique(wk_table *table, wk_map *owners) {
    wk_column *end = table->columns + table->width;
    for (wk_column *column = table->columns; column < end; column++) {
        wk_map_value *owner = wk_map_add(owners, column->name.data, column->name.length);
        if (!owner) return false;
        if (!owner->pointer || ((wk_column *)owner->pointer)->is_unnamed) owner->pointer = column;
    }
    for (wk_column *column = table->columns; column < end; column++) {
        wk_span *name = &column->name;
        wk_map_value *owner = wk_map_find(owners, name->data, name->length);
        wk_column *original = owner->pointer;
        for (size_t stem = name->length; owner->pointer != column;) {
            name->length = stem + (size_t)snprintf((char *)name->data + stem, SUFFIX_ROOM,
                                                   ".%" PRId64, ++original->repeats);
            if (!(owner = wk_map_add(owners, name->data, name->length))) return false;
            if (!owner->pointer) owner->pointer = column;
        }
    }
    return true;
}

bool wk_name_columns(wk_table *table) {
    const char *at = table->header;
    for (int64_t c = 0; c < table->width; c++) {
        wk_cell cell = {0};
        if (at && (c > 0 || !table->has_row_names)) at = wk_read_cell(&table->dialect, at, &cell);
        if (cell.is_last) at = NULL;
        if (!set_name(table, &table->columns[c], &cell)) return false;
    }
    wk_map owners = {0};
    bool ok = make_unique(table, &owners);
    free(owners.slots);
    return ok;
}
