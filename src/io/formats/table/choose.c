/* Which of a table's columns the options ask for, as entries and as keys. */
#include "io/formats/table/table.h"

#include "base/memory.h"
#include "io/keys.h"
#include "io/report.h"
#include "text/expression.h"

#include <stdio.h>
#include <stdlib.h>

static wk_column *find_column(const wk_table *table, wk_span name) {
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        if (column->name.length == name.length &&
            memcmp(column->name.data, name.data, name.length) == 0)
            return column;
    }
    return NULL;
}

static bool fail_no_column(const wk_table *table, wk_span name) {
    enum { SHOWN = 8 };
    char names[SHOWN * (sizeof(wk_excerpt) + 2)];
    int used = 0;
    for (int64_t c = 0; c < wk_min(table->width, SHOWN); c++)
        used += snprintf(
            names + used, sizeof names - (size_t)used, "%s%s", c ? ", " : "",
            wk_excerpt_of(table->columns[c].name.data, table->columns[c].name.length).chars);
    return wk_fail(WICK_ERROR_ARGUMENT, "no column is named '%s'; it has %s%s",
                   wk_excerpt_of(name.data, name.length).chars, names,
                   table->width > SHOWN ? ", ..." : "");
}

/* A column's own name comes before the part of a time. */
static wk_choice find_choice(const wk_table *table, wk_span name) {
    wk_choice found = {find_column(table, name), .name = name};
    if (found.column || !(found.part = wk_take_time_part(&name))) return found;
    found.column =
        find_column(table, name.length || table->width > 1 ? name : table->columns->name);
    return found;
}

static bool add_choice(wk_choices *list, wk_choice choice) {
    if (!wk_make_room((void *)&list->items, list->count, sizeof choice)) return false;
    list->items[list->count++] = choice;
    return true;
}

/* `at` is one name, or with `is_list` may be several between commas. */
static bool choose_named(const wk_table *table, const char *at, bool is_list, wk_choices *list) {
    while (at) {
        wk_choice found = find_choice(table, wk_span_of(at));
        if (is_list && !found.column) found = find_choice(table, (wk_span){at, strcspn(at, ",")});
        if (!found.column) return fail_no_column(table, found.name);
        if (!add_choice(list, found)) return false;
        at = at[found.name.length] ? at + found.name.length + 1 : NULL;
    }
    return true;
}

static bool choose_all(const wk_table *table, wk_choices *list) {
    for (wk_column *column = table->columns; column < table->columns + table->width; column++) {
        if (!add_choice(list, (wk_choice){column, .name = column->name})) return false;
    }
    return true;
}

static bool is_chosen(const wk_choices *list, wk_choice choice) {
    for (int64_t i = 0; i < list->count; i++)
        if (list->items[i].column == choice.column && list->items[i].part == choice.part)
            return true;
    return false;
}

/* The longest name that the table has. A part's name is kept among the archive's unread ones. */
static bool choose_reference(wick_archive *archive, const wk_table *table, const wk_code *code,
                             int64_t at, wk_choices *columns, wk_choices *keys) {
    wk_reference wanted;
    for (int attributes = WK_MOST_DOTS; attributes >= 0; attributes--) {
        if (!wk_read_reference(code, at, attributes, &wanted)) continue;
        wk_choice found = find_choice(table, wk_span_of(wanted.name));
        if (!found.column || (found.part && !strchr(wanted.name, '.'))) continue;
        wk_choices *list = wanted.is_key && !found.part ? keys : columns;
        if (is_chosen(list, found)) return true;
        if (!wk_archive_note_unread(archive, found.name)) return false;
        found.name.data = archive->unread.items[archive->unread.count - 1]->about.name;
        return add_choice(list, found);
    }
    return true;
}

static bool choose_for_formula(wick_archive *archive, const wk_table *table, wk_choices *columns,
                               wk_choices *keys) {
    wk_code code;
    bool ok = wk_parse_formula(&code, table->opts->formula);
    for (int64_t at = 0; ok && at < code.count; at++)
        ok = code.items[at].code != WK_DO_NAME ||
             choose_reference(archive, table, &code, at, columns, keys);
    for (int64_t c = 0; ok && c < table->width; c++)
        ok = wk_archive_note_unread(archive, table->columns[c].name);
    free(code.items);
    return ok;
}

bool wk_choose_columns(wick_archive *archive, const wk_table *table, wk_choices *columns,
                       wk_choices *keys) {
    const wick_load_opts *opts = table->opts;
    if (opts->formula) return choose_for_formula(archive, table, columns, keys);
    const char *names = opts->name ? opts->name : opts->columns;
    bool only_keys = wk_wants_only_keys(opts);
    wk_choices *list = only_keys && (opts->name || table->width == 1) ? keys : columns;
    return (names ? choose_named(table, names, !opts->name, list) : choose_all(table, list)) &&
           (only_keys || choose_named(table, opts->keys, true, keys));
}
