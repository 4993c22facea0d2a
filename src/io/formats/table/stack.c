/* Tables that follow one another, with their columns matched by name. */
#include "io/formats/table/stack.h"

#include "base/memory.h"
#include "io/formats/table/table.h"
#include "io/keys.h"
#include "io/report.h"
#include "plan/shards.h"

#include <stdlib.h>

/* The table's column for one of the model's, or NULL. */
static wk_entry *counterpart(const wick_archive *table, const wick_archive *model, int64_t index) {
    if (table->has_header == model->has_header)
        index = wk_archive_lookup(table, wk_span_of(model->entries.items[index]->about.name));
    return index >= 0 && index < table->entries.count ? table->entries.items[index] : NULL;
}

static const wk_entry *left_out(const wick_archive *table, const char *name) {
    for (int64_t i = 0; i < table->skipped.count; i++) {
        if (strcmp(table->skipped.items[i]->about.name, name) == 0) return table->skipped.items[i];
    }
    return NULL;
}

static bool check_has_all(const wick_archive *table, const wick_archive *model, bool may_be_text) {
    for (int64_t c = 0; c < model->entries.count; c++) {
        const char *name = model->entries.items[c]->about.name;
        if (counterpart(table, model, c) || (may_be_text && left_out(table, name))) continue;
        return wk_fail(WICK_ERROR_SHAPE,
                       "%s has no numbers named '%s', as %s has; choose columns with --cols",
                       table->path, wk_quote_name(name).chars, model->path);
    }
    return true;
}

static bool check_alike(const wick_archive *a, const wick_archive *b, bool may_be_text) {
    return check_has_all(a, b, may_be_text) && check_has_all(b, a, may_be_text);
}

bool wk_line_up(wick_archive *table, const wick_archive *model) {
    if (!wk_check_complete(table) || !check_alike(table, model, false)) return false;
    size_t count = (size_t)table->entries.count;
    wk_entry **ordered = wk_calloc(count, sizeof(wk_entry *));
    if (!ordered) return false;
    for (size_t c = 0; c < count; c++) ordered[c] = counterpart(table, model, (int64_t)c);
    memcpy((void *)table->entries.items, (void *)ordered, count * sizeof(wk_entry *));
    free((void *)ordered);
    wk_archive_reindex(table);
    return true;
}

/* `parts` has room for one from each table. */
static bool add_column(wick_archive *stack, wick_archive *const *tables, int64_t count,
                       int64_t index, wick_tensor **parts) {
    wick_dtype dtype = WICK_BOOL8;
    for (int64_t i = 0; i < count; i++) {
        const wk_entry *part = counterpart(tables[i], tables[0], index);
        if (!part) return true;
        parts[i] = part->tensor;
        if (part->about.ndim != wk_ndim(*parts) ||
            (part->about.ndim > 1 && part->about.shape[1] != wk_size(*parts, 1))) {
            wk_set_error(WICK_ERROR_SHAPE, "its lists are not as long as in %s", tables[0]->path);
            return wk_blame_entry(tables[i], part);
        }
        dtype = wk_joined_dtype(dtype, part->about.dtype);
    }
    return wk_archive_add_tensor(stack, wk_span_of(tables[0]->entries.items[index]->about.name),
                                 count > 1 ? wk_join_shards(parts, count, 0, dtype)
                                           : wick_retain(*parts));
}

wick_archive *wk_stack_tables(wick_archive *const *tables, int64_t count) {
    wick_archive *stack = wick_archive_new();
    if (!stack) return NULL;
    stack->join = wk_join_columns;
    stack->has_header = tables[0]->has_header;
    wick_tensor **parts = wk_calloc((size_t)count, sizeof(wick_tensor *));
    bool ok = parts;
    for (int64_t i = 0; ok && i < count; i++)
        ok = check_alike(tables[i], tables[0], true) && wk_copy_unread_tensors(stack, tables[i]);
    for (int64_t c = 0; ok && c < tables[0]->entries.count; c++)
        ok = add_column(stack, tables, count, c, parts);
    free((void *)parts);
    return wk_keep_archive_if(stack, ok && wk_stack_keys(stack, tables, count));
}
