/* A row of statistics for each tensor of a file, or for each of its groups. */
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <wick/ops.h>
#include <wick/runtime.h>

#include "verbs/groups.h"
#include "verbs/inspect.h"

static const column fixed_columns[] = {
    {"name"},      {"count", true}, {"mean", true}, {"std", true}, {"min", true},
    {"max", true}, {"zeros", true}, {"nan", true},  {"inf", true},
};
enum { NAME, COUNT, MEAN, STD, MIN, MAX, ZEROS, NANS, INFINITIES, FIXED };
static const column last_columns[] = {{"abs_max", true}, {"norm", true}};
enum { LAST = sizeof last_columns / sizeof *last_columns, MAX_QUANTILES = 1024 };

typedef struct request {
    column columns[FIXED + MAX_QUANTILES + LAST];
    double fractions[MAX_QUANTILES];
    int quantiles;
    int sorts_by; /* a column, or -1 */
} request;

static int width_of(const request *asked) { return FIXED + asked->quantiles + LAST; }

/* Its column is named for the word as it was typed: q0.99. */
static bool add_quantile(command *self, request *asked, const char *word, size_t size) {
    if (asked->quantiles == MAX_QUANTILES)
        return problem_set(&self->why, "--quantiles takes at most %d", MAX_QUANTILES);
    char *name = command_format(self, "q%.*s", (int)size, word), *end;
    if (!name) return false;
    double fraction = strtod(name + 1, &end);
    if (size == 0 || *end || strspn(word, "0123456789.eE+-") < size || fraction < 0 || fraction > 1)
        return problem_set(
            &self->why, "--quantiles must be numbers from 0 to 1, such as 0.5,0.99, got '" WORD "'",
            name + 1);
    asked->columns[FIXED + asked->quantiles] = (column){name, true};
    asked->fractions[asked->quantiles++] = fraction;
    return true;
}

static bool read_quantiles(command *self, request *asked) {
    const char *word = command_string(self, "quantiles");
    if (!word) return true;
    const char *end = word + strlen(word);
    if (*word == '[' && end[-1] == ']') {
        word++;
        end--;
    }
    for (size_t size; word <= end; word += size + 1) {
        word += strspn(word, " ");
        const char *comma = strchr(word, ',');
        size = (size_t)((comma ? comma : end) - word);
        if (!add_quantile(self, asked, word, size)) return false;
    }
    return true;
}

static bool read_request(command *self, request *asked) {
    memcpy(asked->columns, fixed_columns, sizeof fixed_columns);
    if (!read_quantiles(self, asked)) return false;
    memcpy(asked->columns + FIXED + asked->quantiles, last_columns, sizeof last_columns);
    const char *sort = command_string(self, "sort");
    asked->sorts_by = sort ? width_of(asked) - 1 : -1;
    while (asked->sorts_by >= 0 && strcmp(asked->columns[asked->sorts_by].name, sort) != 0)
        asked->sorts_by--;
    if (!sort || asked->sorts_by >= 0) return true;
    problem_set(&self->why, "--sort '" WORD "' is none of the columns:", sort);
    for (int c = 0; c < width_of(asked); c++)
        problem_add(&self->why, " %s", asked->columns[c].name);
    return false;
}

static int64_t finite_count(const wick_summary *summary) {
    return summary->count - summary->nans - summary->infinities;
}

/* With NaNs or infinities, the finite elements must fit in memory. */
static bool find_quantiles(const request *asked, wick_tensor *x, const wick_summary *summary,
                           double *found) {
    if (asked->quantiles == 0 || finite_count(summary) == 0) return true;
    wick_scope *scope = wick_scope_new();
    if (!scope) return false;
    if (finite_count(summary) < summary->count)
        x = wick_own(scope, wick_masked_select(x, wick_own(scope, wick_isfinite(x, NULL)), NULL));
    wick_tensor *q =
        wick_own(scope, wick_from_data(asked->fractions, WICK_FLOAT64, WICK_INT(asked->quantiles)));
    wick_quantile_opts opts = {sizeof opts, .dtype = WICK_DTYPE(WICK_FLOAT64)};
    bool ok = wick_to_data(wick_own(scope, wick_quantile(x, q, &opts)), WICK_FLOAT64, found,
                           (size_t)asked->quantiles * sizeof *found) == WICK_OK;
    wick_scope_free(scope);
    return ok;
}

/* ---- Rows ---- */

typedef struct line {
    const wick_entry *entry;
    const wick_summary *summary;
    const double *quantiles;
    int64_t group;
    size_t place;
    long double rank; /* its value in the column that is sorted by */
} line;

static long double exactly(wick_value x) {
    return x.kind == WICK_VALUE_INT ? (long double)x.as.integer : x.as.real;
}

/* Of any column but the name. */
static long double cell_of(const request *asked, const line *row, int at) {
    const wick_summary *s = row->summary;
    int64_t finite = finite_count(s);
    const int64_t counts[FIXED] = {
        [COUNT] = s->count, [ZEROS] = s->zeros, [NANS] = s->nans, [INFINITIES] = s->infinities};
    long double mean = wick_summary_mean(s);
    if (at == MEAN || at == STD) return at == MEAN ? mean : wick_summary_std(s);
    if (at < FIXED && at != MIN && at != MAX) return (long double)counts[at];
    if (finite == 0) return NAN;
    if (at < FIXED) return exactly(at == MIN ? s->min : s->max);
    if (at < FIXED + asked->quantiles) return row->quantiles[at - FIXED];
    if (at == FIXED + asked->quantiles)
        return fmaxl(fabsl(exactly(s->min)), fabsl(exactly(s->max)));
    return sqrtl(ldexpl((long double)s->squares.high + s->squares.low, (int)s->squares.exponent) +
                 mean * mean * (long double)finite);
}

static void add_cells(rows *out, const request *asked, const line *row) {
    rows_name(out, row->entry);
    for (int at = COUNT; at < width_of(asked); at++) {
        long double x = cell_of(asked, row, at);
        bool is_element = at == MIN || at == MAX || at == FIXED + asked->quantiles;
        bool is_integer = is_element ? !wick_dtype_is_floating(row->entry->dtype) && !isnan(x)
                                     : at == COUNT || (at >= ZEROS && at < FIXED);
        if (is_integer && x <= INT64_MAX)
            rows_integer(out, (int64_t)x);
        else
            rows_wide(out, (wick_wide){(double)x}, is_integer);
    }
}

/* The largest first and NaN last, but names from a to z. */
static int compare_lines(const void *left, const void *right, void *by_name) {
    const line *a = left, *b = right;
    int order = by_name                         ? strcmp(a->entry->name, b->entry->name)
                : isunordered(a->rank, b->rank) ? !!isnan(a->rank) - !!isnan(b->rank)
                                                : (a->rank < b->rank) - (a->rank > b->rank);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static void sort_lines(request *asked, line *lines, size_t count) {
    if (asked->sorts_by < 0) return;
    for (size_t i = 0; i < count; i++) {
        lines[i].place = i;
        lines[i].rank = asked->sorts_by == NAME ? 0 : cell_of(asked, &lines[i], asked->sorts_by);
    }
    qsort_r(lines, count, sizeof *lines, compare_lines, asked->sorts_by == NAME ? asked : NULL);
}

/* Shards are summarised in one pass that ranks can share, with the dim that joins them first. */
static bool summarise_shards(command *self, const wick_archive *archive, int64_t index,
                             wick_summary *summary) {
    wick_tensor *joined = command_own(self, wick_archive_load(archive, index));
    const wick_list *shards = wick_own_list(self->temporaries, wick_shards(joined));
    if (!shards) return command_fail_as_library(self);
    if (wick_list_count(shards) == 1) return inspect_summarise(self, archive, index, summary);
    int dim = 0;
    while (wick_shape(wick_list_get(shards, 0))[dim] == wick_shape(joined)[dim]) dim++;
    return command_check(
        self, wick_summary_add(summary, command_own(self, wick_transpose(joined, 0, dim, NULL))));
}

static bool summarise_entry(command *self, const request *asked, const wick_archive *archive,
                            int64_t index, line *row) {
    bool may_be_joined =
        command_value(self, "cat").kind || is_handle(self->arguments[0].words.items[0]);
    wick_summary *summary =
        command_allocate(self, 1, sizeof *summary + (size_t)asked->quantiles * sizeof(double));
    if (!summary ||
        !(may_be_joined ? summarise_shards : inspect_summarise)(self, archive, index, summary))
        return false;
    *row = (line){wick_archive_entry(archive, index), summary, (double *)(summary + 1)};
    wick_tensor *elements = asked->quantiles ? wick_archive_load(archive, index) : NULL;
    bool ok = find_quantiles(asked, elements, summary, (double *)(summary + 1));
    wick_release(elements);
    return ok || command_fail_as_library(self);
}

static bool print_entries(command *self, request *asked, const wick_archive *archive) {
    size_t count = (size_t)wick_archive_count(archive);
    line *lines = command_allocate(self, count, sizeof *lines);
    for (size_t i = 0; lines && i < count; i++)
        if (!summarise_entry(self, asked, archive, (int64_t)i, &lines[i])) return false;
    if (!lines) return false;
    sort_lines(asked, lines, count);
    rows out = rows_begin(self, asked->columns, (size_t)width_of(asked));
    for (size_t i = 0; i < count; i++) add_cells(&out, asked, &lines[i]);
    return rows_end(&out);
}

/* ---- Groups ---- */

/* Keys keep their spelling, so 007 and 5% are strings in JSON. */
static bool are_bare_numbers(const wick_keys *keys) {
    regex_t json;
    if (!keys->are_numbers || regcomp(&json, "^-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?$",
                                      REG_EXTENDED | REG_NOSUB))
        return false;
    int64_t bare = 0;
    while (bare < keys->count && regexec(&json, keys->texts[bare], 0, NULL, 0) == 0) bare++;
    regfree(&json);
    return bare == keys->count;
}

/* The keys' columns, and then those that were asked for. No two have one name. */
static column *name_columns(command *self, const request *asked, const groups *all) {
    int own = width_of(asked), keys = all->key_count;
    column *columns = command_allocate(self, (size_t)keys + (size_t)own, sizeof *columns);
    if (!columns) return NULL;
    memcpy(columns + keys, asked->columns, (size_t)own * sizeof *columns);
    for (int k = 0; k < keys; k++) {
        const wick_keys *key = wick_archive_keys(all->archive, k);
        bool is_taken = false;
        for (int c = 0; c < own; c++) is_taken |= strcmp(asked->columns[c].name, key->label) == 0;
        const char *name = command_format(self, "%s%s", key->label, is_taken ? ".key" : "");
        if (!name) return NULL;
        columns[k] = (column){name, are_bare_numbers(key)};
        for (int c = 0; c < k; c++)
            if (strcmp(columns[c].name, name) == 0)
                return problem_null(&self->why, "--by names '" WORD "' twice", key->label);
    }
    return columns;
}

static bool is_key(const groups *all, const wick_entry *entry) {
    for (int k = 0; k < all->key_count; k++)
        if (strcmp(wick_archive_keys(all->archive, k)->name, entry->name) == 0) return true;
    return false;
}

/* What is found of one entry, for each group. */
typedef struct figures {
    const wick_entry *entry;
    int64_t index, width; /* the elements in a row */
    wick_reader *reader;
    wick_summary *summaries;
    double *quantiles;
} figures;

typedef struct block {
    int64_t length;
    int64_t *places, *starts; /* as groups_sort gives them */
    wick_tensor *order;       /* of those places */
} block;

/* Making the rows writable copies them, and so brings them into the cache in order. That is faster
 * than missing it on each. */
static bool add_block(const request *asked, const groups *all, block part, const figures *into) {
    const int64_t *starts = part.starts;
    wick_tensor *run = wick_reader_next(into->reader, part.length * into->width);
    wick_tensor *own = into->width == 1
                           ? wick_retain(run)
                           : wick_reshape(run, WICK_INTS(part.length, into->width), NULL);
    bool is_ready = own && (part.length == all->rows || wick_mutable_data(own));
    wick_tensor *sorted = is_ready ? wick_index_select(own, part.order, NULL) : NULL;
    wick_release(own);
    wick_release(run);
    bool ok = sorted;
    for (int64_t g = 0; ok && g < all->count; g++) {
        if (starts[g] == starts[g + 1]) continue;
        wick_tensor *x =
            wick_narrow(sorted, 0, WICK_INT(starts[g]), WICK_INT(starts[g + 1] - starts[g]), NULL);
        ok = wick_summary_add(&into->summaries[g], x) == WICK_OK &&
             find_quantiles(asked, x, &into->summaries[g], into->quantiles + g * asked->quantiles);
        wick_release(x);
    }
    wick_release(sorted);
    return ok;
}

/* One pass over the keys and some entries. */
static bool summarise_some(command *self, const request *asked, const groups *all, block part,
                           figures *entries, int64_t count) {
    wick_reader **keys = groups_open_keys(self, all);
    bool ok = keys;
    for (int64_t i = 0; ok && i < count; i++)
        ok = (entries[i].reader = wick_reader_new(all->archive, entries[i].index));
    for (int64_t left = all->rows; ok && left > 0; left -= part.length) {
        if (part.length > left) part.length = left;
        ok = groups_sort(all, keys, part.length, part.places, part.starts);
        part.order =
            ok ? wick_wrap(part.places, WICK_INT64, WICK_INT(part.starts[all->count]), NULL) : NULL;
        for (int64_t i = 0; ok && i < count; i++) ok = add_block(asked, all, part, &entries[i]);
        wick_release(part.order);
    }
    for (int64_t i = 0; i < count; i++) wick_reader_free(entries[i].reader);
    groups_close_keys(all, keys);
    return ok || (keys && command_fail_as_library(self));
}

/* Rows are sorted in blocks that stay in the cache, if each group has a long run in them.
 * Quantiles need all of a group at once. A reader may hold some megabytes that it has decoded. */
static bool summarise_groups(command *self, const request *asked, const groups *all,
                             figures *entries, int64_t count) {
    enum { LEAST_BLOCK = 1 << 16, LONG_RUN = 512, READER_BYTES = 8 << 20 };
    int64_t share = (int64_t)wick_memory_budget() / 4, widest = 1;
    for (int64_t i = 0; i < count; i++)
        widest = entries[i].width > widest ? entries[i].width : widest;
    int64_t most = LEAST_BLOCK / widest + LONG_RUN * all->count,
            row_bytes = widest * (int64_t)sizeof(double);
    if (most > share / (4 * row_bytes)) most = share / (4 * row_bytes) + 1;
    block part = {asked->quantiles || most > all->rows ? all->rows : most};
    bool ok = (part.places = groups_allocate(self, part.length, sizeof *part.places)) &&
              (part.starts = groups_allocate(self, all->count + 3, sizeof *part.starts));
    int64_t at_once = share / (READER_BYTES + part.length * row_bytes) + 1;
    for (int64_t first = 0; ok && first < count; first += at_once)
        ok = summarise_some(self, asked, all, part, entries + first,
                            count - first < at_once ? count - first : at_once);
    return ok;
}

static void add_key_cells(rows *out, const groups *all, int64_t group) {
    for (int k = 0; k < all->key_count; k++) {
        const wick_keys *keys = wick_archive_keys(all->archive, k);
        int64_t rank = all->ranks[k][group];
        if (out->columns[k].numeric)
            text_put(rows_cell(out), keys->texts[rank]);
        else
            rows_text(out, keys->texts[rank], keys->labels[rank]);
    }
}

static bool print_groups(command *self, request *asked, const wick_archive *archive) {
    groups all;
    const column *columns =
        groups_find(self, archive, &all) ? name_columns(self, asked, &all) : NULL;
    figures *entries =
        columns ? command_allocate(self, (size_t)wick_archive_count(archive) + 1, sizeof *entries)
                : NULL;
    if (!entries) return false;
    int64_t count = 0;
    for (int64_t i = 0; i < wick_archive_count(archive); i++) {
        const wick_entry *entry = wick_archive_entry(archive, i);
        if (is_key(&all, entry) || entry->is_coordinate) continue;
        figures *its = &entries[count++];
        *its = (figures){entry, i, all.rows ? inspect_count(entry) / all.rows : 0};
        if (!groups_check_entry(self, &all, entry) ||
            !(its->summaries = groups_allocate(self, all.count, sizeof *its->summaries)) ||
            !(its->quantiles = groups_allocate(self, all.count * asked->quantiles, sizeof(double))))
            return false;
    }
    if (all.count > 0 && !summarise_groups(self, asked, &all, entries, count)) return false;
    line *lines = groups_allocate(self, all.count * count, sizeof *lines);
    size_t line_count = 0;
    for (int64_t g = 0; lines && g < all.count; g++)
        for (const figures *its = entries; its < entries + count; its++)
            lines[line_count++] =
                (line){its->entry, &its->summaries[g], its->quantiles + g * asked->quantiles, g};
    if (!lines) return false;
    sort_lines(asked, lines, line_count);
    rows out = rows_begin(self, columns, (size_t)width_of(asked) + (size_t)all.key_count);
    for (size_t i = 0; i < line_count; i++) {
        add_key_cells(&out, &all, lines[i].group);
        add_cells(&out, asked, &lines[i]);
    }
    return rows_end(&out);
}

static bool run_stats(command *self) {
    request *asked = command_allocate(self, 1, sizeof *asked);
    if (!asked || !read_request(self, asked)) return false;
    const char *by = command_string(self, "by");
    if (by && !*by) return problem_set(&self->why, "--by is empty, and must name columns");
    const wick_archive *archive = inspect_open(self, 0, (wick_load_opts){.keys = by});
    return archive && (by ? print_groups : print_entries)(self, asked, archive);
}

const verb verb_stats = {
    .schema = {.name = "stats",
               .summary = "Summarise each tensor of a file, or each column of a table.",
               .details = "Count is of all elements. Mean, std, min, max, quantiles, abs_max and "
                          "norm are of the "
                          "finite ones, in float64; std divides by one less than their number.",
               .example = "torch stats '[0,2,4,NaN]' --json",
               .example_output = "[{\"name\":\"\",\"count\":4,\"mean\":2.0,\"std\":2.0,\"min\":0.0,"
                                 "\"max\":4.0,\"zeros\":1,\"nan\":1,\"inf\":0,\"abs_max\":4.0,"
                                 "\"norm\":4.47213595499958}]"},
    PARAMS(OPERAND("input", TENSOR, "a file, a model's folder or a tensor"),
           OPTION("quantiles", STRING, "add these, such as 0.5,0.99"),
           OPTION("by", STRING,
                  "a row for each combination of these columns, such as region,date.year"),
           OPTION("sort", STRING, "put the rows in the order of this column, largest first"),
           MATCH_PARAM, JSON_PARAM, READ_PARAMS, CAT_PARAM),
    .joins_files = true,
    .resolves_operands = true,
    .judges_numbers = true,
    .run = run_stats,
};
