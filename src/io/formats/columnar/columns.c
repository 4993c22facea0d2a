/* Stored columns as a table's entries and keys, by the rules of docs/tables.md. */
#include "io/formats/columnar/column.h"

#include "base/memory.h"
#include "io/formats/table/table.h"
#include "io/keys.h"
#include "io/report.h"

#include <stdlib.h>

wk_stored_column *wk_add_stored_column(wk_columnar *self, const char *name) {
    if (self->count == WK_MAX_COLUMNS)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "it has more than %d columns", WK_MAX_COLUMNS);
    if (!wk_make_room((void *)&self->columns, self->count, sizeof *self->columns)) return NULL;
    wk_stored_column *added = &self->columns[self->count++];
    *added = (wk_stored_column){wk_new_string("%s", name)};
    return added->name ? added : NULL;
}

static bool is_whole(const wk_value_type *of) {
    return of->kind == WK_NUMBERS ? !wk_is_floating(of->type)
                                  : of->kind == WK_DECIMALS && !of->scale;
}

static wick_dtype type_to_give(const wk_column_reader *reader, wick_dtype asked) {
    const wk_value_type *of = &reader->of;
    if (of->kind == WK_NUMBERS && wk_is_floating(of->type)) return of->type;
    if (reader->has_nulls || reader->is_huge || asked == WICK_FLOAT64 ||
        (of->kind == WK_DECIMALS && of->scale))
        return WICK_FLOAT64;
    return of->kind == WK_NUMBERS ? of->type : WICK_INT64;
}

static wk_column_reader *open_column(wk_columnar *self, int64_t index, wk_time_part part) {
    const wk_stored_column *column = &self->columns[index];
    if (column->problem) return wk_fail_null(WICK_ERROR_DTYPE, "it is %s", column->problem);
    if (part && column->of.kind != WK_TIMES)
        return wk_fail_null(WICK_ERROR_DTYPE, "it is not a time, and has no parts");
    if (part && column->of.has_zone)
        return wk_fail_null(WICK_ERROR_UNSUPPORTED,
                            "its parts depend on a time zone other than UTC");
    wk_column_reader *reader = wk_chunked_new(self->reader_bytes, self->class, &self->source,
                                              self->archive->path, wk_span_of(column->name));
    if (!reader) return NULL;
    reader->of = column->of;
    reader->part = part;
    reader->array.ndim = 1;
    if (self->open(self, index, reader)) return reader;
    wk_chunked_release(&reader->array);
    return NULL;
}

static wick_tensor *tensor_of(const wk_columnar *self, wk_column_reader *reader, bool is_list,
                              wick_dtype asked) {
    wk_chunked *array = &reader->array;
    wick_tensor *tensor = NULL;
    wk_layout rows;
    array->type = type_to_give(reader, asked);
    reader->is_exact &=
        is_whole(&reader->of) && array->type == WICK_FLOAT64 && asked != WICK_FLOAT64;
    is_list &= self->rows || reader->length; /* so that it can be joined to lists of any length */
    if (!wk_layout_of_numbers(&rows, wk_decoded(array->type),
                              (int64_t[]){self->rows, reader->length}, 1 + is_list) ||
        (sym_value(wk_numel(&rows)) != array->size[0] &&
         !wk_fail(WICK_ERROR_FORMAT, "it has not as many rows as the table")) ||
        (self->map && !self->map(reader, &tensor)) ||
        (!tensor && !(tensor = wk_chunked_tensor(&array, 1, false))))
        return NULL;
    tensor->layout = rows;
    return tensor;
}

static bool add_keys(wk_columnar *self, int64_t index, wk_choice choice) {
    const wk_stored_column *column = &self->columns[index];
    if (column->is_list)
        return wk_fail(WICK_ERROR_SHAPE, "'%s' is a list, and cannot be a key",
                       wk_quote(choice.name).chars);
    wk_column_reader *reader = open_column(self, index, choice.part);
    if (!reader) return wk_blame(choice.name);
    bool is_coded = column->of.kind == WK_TEXTS || is_whole(&column->of) ||
                    (column->of.kind == WK_TIMES && !choice.part);
    bool ok = (reader->array.size[0] == self->rows ||
               wk_fail(WICK_ERROR_FORMAT, "it has not as many rows as the table")) &&
              (is_coded ? wk_add_coded_column(self->archive, choice.name, reader)
                        : wk_add_keys(self->archive, choice.name, tensor_of(self, reader, false, 0),
                                      false) != NULL);
    wk_chunked_release(&reader->array);
    return ok;
}

/* What is not numbers is listed, or noted as left out. A key needs no note. */
static bool pass_over(wk_columnar *self, const wk_stored_column *column, bool is_key,
                      const wick_load_opts *opts) {
    wk_span name = wk_span_of(column->name);
    bool is_text = column->of.kind == WK_TEXTS;
    if (column->problem)
        return (column->holds_numbers ? wk_archive_skip_tensor
                                      : wk_archive_skip)(self->archive, name, column->problem);
    if (opts->with_text && !column->is_list)
        return wk_archive_add_text(self->archive, name, is_text ? "text" : "time", self->rows,
                                   is_text ? column->bytes : 8 * self->rows);
    return is_key || wk_archive_skip(self->archive, name, is_text ? "text" : "time");
}

static bool add_entry(wk_columnar *self, int64_t index, wk_choice choice,
                      const wick_load_opts *opts) {
    const wk_stored_column *column = &self->columns[index];
    bool is_named = wk_names_columns(opts);
    wk_value_kind kind = column->of.kind;
    if (!is_named && !opts->with_text &&
        strncmp(column->name, "__index_level_", strlen("__index_level_")) == 0)
        return wk_archive_skip(self->archive, choice.name, "row names");
    if (is_named && kind == WK_TEXTS && !column->problem && !opts->with_text)
        return wk_fail(WICK_ERROR_DTYPE, "'%s' is text, which can only be a key",
                       wk_quote(choice.name).chars);
    if (kind == WK_TEXTS ? !is_named || opts->with_text
                         : !is_named && (column->problem || kind == WK_TIMES))
        return pass_over(self, column, choice.column->is_key, opts);
    wk_column_reader *reader = open_column(self, index, choice.part);
    /* Among other columns it is rounded, as it would be beside any floats. */
    if (reader) reader->is_exact = opts->strict || opts->name || opts->formula;
    wk_entry model = {.tensor =
                          reader ? tensor_of(self, reader, column->is_list, opts->dtype) : NULL,
                      .chunked = (wk_chunked *)reader};
    model.about.stored_as = choice.part            ? NULL
                            : kind == WK_TIMES     ? "time"
                            : kind == WK_DURATIONS ? "duration"
                            : kind == WK_DECIMALS  ? "decimal"
                                                   : wk_types[column->of.type].names[WK_NAME];
    bool is_read = model.tensor;
    wk_entry *entry = wk_archive_add_like(self->archive, choice.name, model);
    if (entry && kind == WK_NUMBERS)
        entry->about.stored_bytes = wk_count(entry->tensor) * wk_itemsize(column->of.type);
    wk_chunked_release(model.chunked);
    if (is_read) return entry;
    return is_named ? wk_blame(choice.name) : wk_archive_skip_failed(self->archive, choice.name);
}

static bool add_chosen(wk_columnar *self, const wick_load_opts *opts) {
    wk_table names = {.opts = opts,
                      .width = self->count,
                      .columns = wk_calloc((size_t)self->count + 1, sizeof(wk_column))};
    for (int64_t i = 0; names.columns && i < self->count; i++)
        names.columns[i].name = wk_span_of(self->columns[i].name);
    wk_choices entries = {0}, keys = {0};
    bool ok = names.columns && wk_choose_columns(self->archive, &names, &entries, &keys);
    for (int64_t i = 0; ok && i < keys.count; i++) {
        keys.items[i].column->is_key = true;
        ok = add_keys(self, keys.items[i].column - names.columns, keys.items[i]);
    }
    for (int64_t i = 0; ok && i < entries.count; i++)
        ok = add_entry(self, entries.items[i].column - names.columns, entries.items[i], opts);
    free(entries.items);
    free(keys.items);
    free(names.columns);
    return ok;
}

bool wk_finish_columnar(wk_columnar *self, bool listed, const wick_load_opts *opts) {
    self->archive->join = wk_join_columns;
    self->archive->has_header = true;
    bool ok = listed && (self->count || wk_fail(WICK_ERROR_FORMAT, "it has no columns")) &&
              add_chosen(self, opts);
    for (int64_t i = 0; i < self->count; i++) free(self->columns[i].name);
    free(self->columns);
    wk_source_drop_pages(&self->source);
    wk_source_close(&self->source);
    return ok;
}
