/* A gate on the values, shapes and dtypes of a file's tensors. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "command/values.h"
#include "verbs/inspect.h"

typedef struct demands {
    bool finite;
    const char *dtype; /* or NULL */
    wick_value shape;  /* or unset */
} demands;

static bool read_demands(command *self, demands *wanted) {
    const char *shape = command_string(self, "shape");
    wick_value finite = command_value(self, "finite");
    *wanted = (demands){0};
    if (!inspect_stored_type(self, &wanted->dtype)) return false;
    bool others = shape || wanted->dtype;
    wanted->finite = finite.kind == WICK_VALUE_UNSET ? !others : finite.as.integer != 0;
    if (!others && !wanted->finite) return problem_set(&self->why, "there is nothing to check");
    if (!shape) return true;
    int64_t *sizes = command_allocate(self, strlen(shape) / 2 + 1, sizeof *sizes);
    if (!sizes) return false;
    return (value_as_list(shape, true, sizes, &wanted->shape) &&
            wanted->shape.count <= WICK_MAX_DIMS) ||
           problem_set(&self->why,
                       "--shape must be at most %d sizes or *, such as '*,4096', got '" WORD "'",
                       WICK_MAX_DIMS, shape);
}

static void add_offence(rows *out, const wick_entry *entry, const char *check, const char *found) {
    out->owner->says_no = true;
    rows_name(out, entry);
    rows_word(out, check);
    rows_word(out, found);
}

static void check_shape(rows *out, const demands *wanted, const wick_entry *entry) {
    const int64_t *sizes = wanted->shape.as.integers;
    bool fits = entry->ndim == wanted->shape.count;
    for (int d = 0; fits && d < entry->ndim; d++)
        fits = sizes[d] == ANY_SIZE || sizes[d] == entry->shape[d];
    if (fits) return;
    char found[SHAPE_TEXT_BYTES];
    wick_sym_format(WICK_INT_ARRAY(entry->shape, entry->ndim), found, sizeof found);
    add_offence(out, entry, "shape", found);
    rows_blank(out);
}

static void check_dtype(rows *out, const demands *wanted, const wick_entry *entry) {
    if (strcmp(entry->stored_as, wanted->dtype) == 0) return;
    add_offence(out, entry, "dtype", entry->stored_as);
    rows_blank(out);
}

static bool check_finite(rows *out, const wick_archive *archive, int64_t index) {
    const wick_entry *entry = wick_archive_entry(archive, index);
    wick_summary summary;
    if (!inspect_summarise(out->owner, archive, index, &summary)) return false;
    if (summary.nans + summary.infinities == 0) return true;
    char found[64];
    snprintf(found, sizeof found, "%" PRId64 " nan, %" PRId64 " inf", summary.nans,
             summary.infinities);
    add_offence(out, entry, "finite", found);
    rows_position(out, entry, summary.first_nonfinite);
    return true;
}

static bool check_all(rows *out, const demands *wanted, const wick_archive *archive) {
    int64_t count = wick_archive_count(archive);
    bool as_whole = wick_archive_is_table(archive) && wanted->shape.count == 2;
    if (as_whole) {
        int64_t shape[] = {inspect_count(wick_archive_entry(archive, 0)), count};
        check_shape(out, wanted, &(wick_entry){.name = "", .label = "", .ndim = 2, .shape = shape});
    }
    for (int64_t i = 0; i < count; i++) {
        const wick_entry *entry = wick_archive_entry(archive, i);
        if (wanted->shape.kind && !as_whole) check_shape(out, wanted, entry);
        if (wanted->dtype) check_dtype(out, wanted, entry);
        if (wanted->finite && !check_finite(out, archive, i)) return false;
    }
    return true;
}

static bool run_check(command *self) {
    static const column columns[] = {{"name"}, {"check"}, {"found"}, {"position"}};
    demands wanted;
    if (!read_demands(self, &wanted)) return false;
    const wick_archive *archive = inspect_open(self, 0, (wick_load_opts){.strict = true});
    if (!archive || !inspect_require_entries(self, 0, archive)) return false;
    rows out = rows_begin(self, columns, sizeof columns / sizeof *columns);
    if (!check_all(&out, &wanted, archive) || !rows_end(&out)) return false;
    if (!self->says_no && out.form == ROWS_ALIGNED)
        text_print(&self->out, "ok: %" PRId64 " checked\n", wick_archive_count(archive));
    return true;
}

const verb verb_check = {
    .schema = {.name = "check",
               .summary = "Exit with 1 unless every tensor is finite, or of a shape or dtype.",
               .details = "A row names each offence, with the first bad position. With no other "
                          "demand it checks --finite. Finding no tensor to check is an error.",
               .example = "torch check '[[1,2],[NaN,4]]' --json || echo no",
               .example_output = "[{\"name\":\"\",\"check\":\"finite\",\"found\":\"1 nan, 0 inf\","
                                 "\"position\":[1,0]}]\nno"},
    PARAMS(OPERAND("input", TENSOR, "a file, a model's folder or a tensor"),
           OPTION("finite", BOOL, "demand no NaN and no infinity"),
           OPTION("shape", STRING, "demand this shape, in which * is any size"),
           OPTION("dtype", STRING, "demand that it is stored as this type, as ls names it"),
           MATCH_PARAM, JSON_PARAM, TABLE_PARAMS),
    .resolves_operands = true,
    .judges_numbers = true,
    .run = run_check,
};
