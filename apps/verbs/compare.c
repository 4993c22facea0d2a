/* A gate on whether two files hold the same tensors. */
#include <string.h>
#include <wick/runtime.h>

#include "verbs/inspect.h"
#include "verbs/renaming.h"

static const column columns[] = {
    {"name"},     {"status"},       {"dtype_a"},          {"dtype_b"},
    {"shape_a"},  {"shape_b"},      {"mismatches", true}, {"max_error", true},
    {"position"}, {"rel_l2", true}, {"cosine", true},
};
enum { COLUMNS = sizeof columns / sizeof *columns };

/* One of a pair. */
typedef struct side {
    const wick_archive *archive;
    int64_t index;
    const wick_entry *entry; /* NULL if the archive lacks it */
} side;

static side side_of(const wick_archive *archive, int64_t index) {
    return (side){archive, index, wick_archive_entry(archive, index)};
}

static side side_named(const wick_archive *archive, const char *name) {
    int64_t index = command_find_entry(archive, name);
    return index >= 0 ? side_of(archive, index) : (side){0};
}

static double real_flag(const command *self, const char *name, double otherwise) {
    wick_value value = command_value(self, name);
    return value.kind == WICK_VALUE_UNSET ? otherwise : value.as.real;
}

static bool check_tolerance(command *self, const char *name) {
    double value = real_flag(self, name, 0);
    return value >= 0 || problem_set(&self->why, "--%s must be 0 or more, got %g", name, value);
}

static bool measure(command *self, side a, side b, bool floating, wick_difference *difference) {
    wick_difference_opts opts = {.size = sizeof opts,
                                 .rtol = real_flag(self, "rtol", floating ? 1e-5 : 0),
                                 .atol = real_flag(self, "atol", floating ? 1e-8 : 0),
                                 .equal_nan = command_flag(self, "equal_nan")};
    size_t size_a = wick_dtype_size(a.entry->dtype), size_b = wick_dtype_size(b.entry->dtype);
    /* Each side may hold a piece both as stored and decoded. */
    size_t share = wick_memory_budget() / 8, bytes = share < PIECE_BYTES ? share : PIECE_BYTES;
    int64_t step = (int64_t)((bytes < 8 ? 8 : bytes) / (size_a > size_b ? size_a : size_b));
    wick_reader *from_a = wick_reader_new(a.archive, a.index);
    wick_reader *from_b = from_a ? wick_reader_new(b.archive, b.index) : NULL;
    bool ok = from_b;
    for (int64_t left = inspect_count(a.entry); ok && left > 0; left -= step) {
        wick_tensor *x = wick_reader_next(from_a, step);
        wick_tensor *y = x ? wick_reader_next(from_b, step) : NULL;
        ok = wick_difference_add(difference, x, y, &opts) == WICK_OK;
        wick_release(x);
        wick_release(y);
    }
    wick_reader_free(from_a);
    wick_reader_free(from_b);
    return ok || command_fail_as_library(self);
}

static bool same_shape(const wick_entry *a, const wick_entry *b) {
    bool same = a->ndim == b->ndim;
    for (int d = 0; same && d < a->ndim; d++) same = a->shape[d] == b->shape[d];
    return same;
}

/* Either may be NULL. A terminal, being narrow, is shown dtypes and shapes only where they differ.
 */
static void begin_row(rows *out, const wick_entry *a, const wick_entry *b, const char *status) {
    const wick_entry *both[] = {a, b};
    bool brief = out->form == ROWS_ALIGNED;
    bool dtypes = !brief || (a && b && strcmp(a->stored_as, b->stored_as) != 0);
    bool shapes = !brief || (a && b && !same_shape(a, b));
    rows_name(out, a && (!b || *a->name) ? a : b);
    rows_word(out, status);
    for (int i = 0; i < 2; i++)
        both[i] && dtypes ? rows_word(out, both[i]->stored_as) : rows_blank(out);
    for (int i = 0; i < 2; i++) both[i] && shapes ? rows_shape(out, both[i]) : rows_blank(out);
}

static void add_unpaired(rows *out, const wick_entry *a, const wick_entry *b, const char *status) {
    out->owner->says_no = true;
    begin_row(out, a, b, status);
    while (out->cell_count % COLUMNS != 0) rows_blank(out);
}

static bool add_pair(rows *out, side a, side b) {
    if (!b.entry || !same_shape(a.entry, b.entry)) {
        add_unpaired(out, a.entry, b.entry, b.entry ? "shape" : "only_a");
        return true;
    }
    bool floating =
        wick_dtype_is_floating(a.entry->dtype) || wick_dtype_is_floating(b.entry->dtype);
    wick_difference found = {0};
    if (!measure(out->owner, a, b, floating, &found)) return false;
    bool equal = found.largest.high == 0;
    out->owner->says_no |= found.mismatches > 0;
    begin_row(out, a.entry, b.entry, found.mismatches > 0 ? "differs" : equal ? "equal" : "close");
    rows_integer(out, found.mismatches);
    rows_wide(out, found.largest, !floating);
    equal ? rows_blank(out) : rows_position(out, a.entry, found.largest_at);
    rows_real(out, wick_difference_relative_l2(&found));
    rows_real(out, wick_difference_cosine(&found));
    return true;
}

static bool pair_by_name(rows *out, const wick_archive *a, const wick_archive *b) {
    for (int64_t i = 0; i < wick_archive_count(a); i++) {
        side ours = side_of(a, i);
        if (!add_pair(out, ours, side_named(b, ours.entry->name))) return false;
    }
    for (int64_t i = 0; i < wick_archive_count(b); i++) {
        const wick_entry *theirs = wick_archive_entry(b, i);
        if (!side_named(a, theirs->name).entry) add_unpaired(out, NULL, theirs, "only_b");
    }
    return true;
}

/* What --match left of a file is known by its name, however little it is. */
static bool is_lone(const command *self, const wick_archive *archive) {
    return wick_archive_count(archive) == 1 &&
           (!command_string(self, "match") || !*wick_archive_entry(archive, 0)->name);
}

static bool faces_matrix(const command *self, const wick_archive *table,
                         const wick_archive *other) {
    return wick_archive_is_table(table) && is_lone(self, other) &&
           wick_archive_entry(other, 0)->ndim == 2;
}

static bool pair_as_wholes(rows *out, const wick_archive *a, const wick_archive *b) {
    command *self = out->owner;
    bool table_first = wick_archive_is_table(a);
    wick_tensor *matrix = command_own(self, wick_archive_whole(table_first ? a : b));
    const wick_archive *whole = command_archive_of(self, "", matrix);
    return whole &&
           add_pair(out, side_of(table_first ? whole : a, 0), side_of(table_first ? b : whole, 0));
}

static bool pair_up(rows *out, const wick_archive *a, const wick_archive *b) {
    const command *self = out->owner;
    if (faces_matrix(self, a, b) || faces_matrix(self, b, a)) return pair_as_wholes(out, a, b);
    if (wick_archive_count(a) == 1 && wick_archive_count(b) == 1 &&
        (is_lone(self, a) || is_lone(self, b)))
        return add_pair(out, side_of(a, 0), side_of(b, 0));
    return pair_by_name(out, a, b);
}

static bool names_gguf(const command *self, size_t operand) {
    return strstr(self->arguments[operand].words.items[0], ".gguf");
}

/* Beside a GGUF, --match waits until the original has the same names. */
static wick_archive *open_side(command *self, size_t operand, bool matches_later) {
    wick_load_opts opts = command_load_opts(self);
    opts.match = NULL;
    return renaming_apply(
        self,
        matches_later ? command_open_archive(self, self->arguments[operand].words.items[0], opts)
                      : inspect_open(self, operand, (wick_load_opts){.strict = true}),
        false);
}

static wick_archive *like_gguf(command *self, wick_archive *original, const wick_archive *gguf) {
    return wick_archive_is_gguf(gguf) && !wick_archive_is_gguf(original)
               ? command_own_archive(self, wick_archive_as_gguf(original, gguf))
               : original;
}

static bool run_compare(command *self) {
    if (!check_tolerance(self, "rtol") || !check_tolerance(self, "atol")) return false;
    const char *match = command_string(self, "match");
    bool matches_later = match && names_gguf(self, 0) != names_gguf(self, 1);
    wick_archive *a = open_side(self, 0, matches_later),
                 *b = a ? open_side(self, 1, matches_later) : NULL;
    if (!b || !(a = like_gguf(self, a, b)) || !(b = like_gguf(self, b, a))) return false;
    const wick_load_opts *choice = WICK_OPTS(wick_load_opts, .match = match, .strict = true);
    if (matches_later && (!command_check(self, wick_archive_choose(a, choice)) ||
                          !command_check(self, wick_archive_choose(b, choice))))
        return false;
    if (wick_archive_count(b) == 0 && !inspect_require_entries(self, 0, a)) return false;
    rows out = rows_begin(self, columns, COLUMNS);
    return pair_up(&out, a, b) && rows_end(&out);
}

const verb verb_compare = {
    .schema = {.name = "compare",
               .summary = "Compare the tensors of two files by name; exit with 1 if they differ.",
               .details = "Elements match if |a - b| <= atol + rtol * |b|. Nothing is broadcast, "
                          "and dtypes may differ. Two lone tensors are paired whatever their "
                          "names, and a GGUF with the model that it was made from. "
                          "--raw says how to read A alone.",
               .example = "torch compare '[1,2]' '[1,2.5]' | cut -f 2,8,9 | tail -1 | xargs",
               .example_output = "differs 0.5 [1]"},
    PARAMS(OPERAND("a", TENSOR, "a file, a model's folder or a tensor"),
           OPERAND("b", TENSOR, "the same: the reference"),
           OPTION("rtol", FLOAT, "relative tolerance: 1e-5, or 0 for integers"),
           OPTION("atol", FLOAT, "absolute tolerance: 1e-8, or 0 for integers"),
           OPTION("equal_nan", BOOL, "let NaN match NaN"), MATCH_PARAM, RENAME_PARAM, JSON_PARAM,
           READ_PARAMS),
    .resolves_operands = true,
    .judges_numbers = true,
    .run = run_compare,
};
