/* What a file holds, from its headers. */
#include <stdlib.h>
#include <string.h>

#include "verbs/inspect.h"

static bool add_dims(rows *out, const wick_entry *entry) {
    const char *list = "";
    for (int d = 0; list && entry->dims && d < entry->ndim; d++)
        list = command_format(out->owner, "%s%s%s", list, d ? "," : "", entry->dims[d]);
    if (list) rows_text(out, list, list);
    return list;
}

/* A file has ties or names for dims, and never both. */
static bool list_entries(command *self, const wick_archive *archive) {
    bool has_ties = false, has_dims = false;
    for (int64_t i = 0; i < wick_archive_count(archive); i++) {
        has_ties |= wick_archive_entry(archive, i)->tied_to >= 0;
        has_dims |= wick_archive_entry(archive, i)->dims != NULL;
    }
    const column columns[] = {
        {"name"}, {"dtype"}, {"shape"}, {"bytes", true}, {has_dims ? "dims" : "tied"}};
    rows out =
        rows_begin(self, columns, sizeof columns / sizeof *columns - !(has_ties || has_dims));
    for (int64_t i = 0; i < wick_archive_count(archive); i++) {
        const wick_entry *entry = wick_archive_entry(archive, i);
        rows_name(&out, entry);
        rows_word(&out, entry->stored_as);
        rows_shape(&out, entry);
        rows_integer(&out, entry->stored_bytes);
        if (has_dims && !add_dims(&out, entry)) return false;
        if (has_ties && !has_dims)
            entry->tied_to < 0 ? rows_blank(&out)
                               : rows_name(&out, wick_archive_entry(archive, entry->tied_to));
    }
    return rows_end(&out);
}

/* ---- Totals ---- */

typedef struct total {
    const char *name, *label;
    int64_t first; /* of its entries */
    int64_t tensors, elements, bytes;
} total;

static const char *prefix_of(command *self, const char *name, int64_t parts) {
    size_t length = 0;
    for (int64_t part = 0; part < parts && name[length]; part++)
        length += (part > 0) + strcspn(name + length + (part > 0), ".");
    return command_copy(self, name, length);
}

static int by_place(const void *left, const void *right) {
    const total *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static int by_name(const void *left, const void *right) {
    int order = strcmp(((const total *)left)->name, ((const total *)right)->name);
    return order ? order : by_place(left, right);
}

/* A tied tensor's elements count where it first stands. */
static bool list_totals(command *self, const wick_archive *archive, int64_t depth) {
    static const column columns[] = {
        {"name"}, {"tensors", true}, {"elements", true}, {"bytes", true}};
    if (depth < 0) return problem_set(&self->why, "--depth must be 0 or more");
    size_t count = (size_t)wick_archive_count(archive), kept = 0;
    total *totals = command_allocate(self, count + 1, sizeof *totals);
    if (!totals) return false;
    *totals = (total){"", ""};
    for (size_t i = 0; i < count; i++) {
        const wick_entry *entry = wick_archive_entry(archive, (int64_t)i);
        bool counts = entry->tied_to < 0;
        totals[i] = (total){prefix_of(self, entry->name, depth),
                            prefix_of(self, entry->label, depth),
                            (int64_t)i,
                            1,
                            counts ? inspect_count(entry) : 0,
                            counts ? entry->stored_bytes : 0};
        if (!totals[i].name || !totals[i].label) return false;
    }
    qsort(totals, count, sizeof *totals, by_name);
    for (size_t i = 1; i < count; i++) {
        total *sum = &totals[kept];
        if (strcmp(sum->name, totals[i].name) != 0)
            totals[++kept] = totals[i];
        else if (sum->tensors++,
                 __builtin_add_overflow(sum->elements, totals[i].elements, &sum->elements) ||
                     __builtin_add_overflow(sum->bytes, totals[i].bytes, &sum->bytes))
            return problem_set(&self->why, "the total does not fit in 64 bits");
    }
    kept += count > 0 || depth == 0;
    qsort(totals, kept, sizeof *totals, by_place);
    rows out = rows_begin(self, columns, sizeof columns / sizeof *columns);
    for (const total *each = totals; each < totals + kept; each++) {
        rows_text(&out, each->name, each->label);
        rows_integer(&out, each->tensors);
        rows_integer(&out, each->elements);
        rows_integer(&out, each->bytes);
    }
    return rows_end(&out);
}

/* ---- Metadata ---- */

static void add_metadata(void *out, const wick_metadata *item) {
    rows_text(out, item->key, item->key_label);
    rows_text(out, item->value, item->value_label);
}

static bool list_metadata(command *self, const wick_archive *archive) {
    static const column columns[] = {{"key"}, {"value"}};
    rows out = rows_begin(self, columns, sizeof columns / sizeof *columns);
    return command_check(self, wick_archive_each_metadata(archive, add_metadata, &out)) &&
           rows_end(&out);
}

static bool run_ls(command *self) {
    wick_value depth = command_value(self, "depth");
    if (depth.kind && command_flag(self, "metadata"))
        return problem_set(&self->why, "--depth and --metadata exclude each other");
    const wick_archive *archive = inspect_open(self, 0, (wick_load_opts){.with_text = true});
    if (!archive) return false;
    if (command_flag(self, "metadata")) return list_metadata(self, archive);
    return depth.kind ? list_totals(self, archive, depth.as.integer) : list_entries(self, archive);
}

const verb verb_ls = {
    .schema = {.name = "ls",
               .summary = "List the tensors in a file: name, dtype, shape and bytes.",
               .details =
                   "It reads headers alone, but a table or JSON whole. The dtype and the "
                   "bytes are those in the file, before any compression. A column of text "
                   "or times has the dtype text or time. If some names share one tensor, a "
                   "last column says to which each is tied. If dims have names, it gives those.",
               .example = "torch zeros 2,3 --out x.npy && torch ls x.npy --json",
               .example_output =
                   "[{\"name\":\"\",\"dtype\":\"float32\",\"shape\":[2,3],\"bytes\":24}]"},
    PARAMS(
        OPERAND("input", TENSOR, "a file, a model's folder or a tensor"),
        OPTION("depth", INT, "totals for each start of a name with so many parts; 0 for the whole"),
        OPTION("metadata", BOOL, "list the file's metadata in place of its tensors"), MATCH_PARAM,
        JSON_PARAM, READ_PARAMS),
    .resolves_operands = true,
    .run = run_ls,
};
