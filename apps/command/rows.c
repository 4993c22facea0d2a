/* Writing cells in each form of table, and aligning them for a terminal. */
#include "command/rows.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* Until the end, aligned rows are kept as TSV too: no cell holds a tab or a newline. */
text *rows_cell(rows *self) {
    text *out = &self->owner->out;
    size_t at = self->cell_count % self->column_count;
    const char *before = at > 0 ? "," : self->cell_count > 0 ? "},{" : "{";
    text_put(out, self->form == ROWS_JSON ? before : at > 0 ? "\t" : "\n");
    if (self->form == ROWS_JSON) {
        text_put_json(out, self->columns[at].name);
        text_put(out, ":");
    }
    self->cell_count++;
    return out;
}

rows rows_begin(command *owner, const column *columns, size_t count) {
    rows_form form = invocation_on_terminal(owner->call, STDOUT_FILENO) ? ROWS_ALIGNED : ROWS_TSV;
    if (command_flag(owner, "json")) form = ROWS_JSON;
    rows made = {owner, form, columns, count, .start = owner->out.size};
    if (form == ROWS_JSON) text_put(&owner->out, "[");
    for (size_t i = 0; form != ROWS_JSON && i < count; i++) {
        if (i > 0) text_put(&owner->out, "\t");
        (form == ROWS_TSV ? text_put_cell : text_put)(&owner->out, columns[i].name);
    }
    return made;
}

void rows_blank(rows *self) {
    static const char *const blanks[] = {
        [ROWS_ALIGNED] = "", [ROWS_TSV] = "NA", [ROWS_JSON] = "null"};
    text_put(rows_cell(self), blanks[self->form]);
}

void rows_word(rows *self, const char *word) {
    (self->form == ROWS_JSON ? text_put_json : text_put)(rows_cell(self), word);
}

static bool is_ascii(const char *name) {
    while (*name && (unsigned char)*name < 0x7f) name++;
    return !*name;
}

void rows_text(rows *self, const char *bytes, const char *label) {
    text *out = rows_cell(self);
    if (self->form == ROWS_JSON) {
        /* JSON can escape ASCII's control characters, but not bytes that are no UTF-8. */
        text_put_json(out, is_ascii(bytes) ? bytes : label);
    } else if (self->form == ROWS_TSV) {
        text_put_cell(out, *label ? label : "NA");
    } else {
        text_put(out, label);
    }
}

void rows_name(rows *self, const wick_entry *entry) { rows_text(self, entry->name, entry->label); }

void rows_integer(rows *self, int64_t value) {
    char digits[sizeof "-9223372036854775808"], *at = digits + sizeof digits;
    uint64_t left = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do *--at = (char)('0' + left % 10);
    while (left /= 10);
    if (value < 0) *--at = '-';
    text_add(rows_cell(self), at, (size_t)(digits + sizeof digits - at));
}

/* The library prints a vector far faster than as many scalars, so reals wait for the end. */
typedef struct waiting_real {
    double value;
    uint64_t place; /* in the command's `out` */
} waiting_real;

void rows_real(rows *self, double value) {
    text *out = rows_cell(self);
    if (self->form == ROWS_ALIGNED && isfinite(value))
        text_print(out, "%.6g", value);
    else
        text_add(&self->owner->reals, (char *)&(waiting_real){value, out->size},
                 sizeof(waiting_real));
}

/* `printed` has each real, and a character after it. */
static void splice(text *out, const waiting_real *reals, size_t count, const char *printed) {
    text whole = {0};
    size_t done = 0;
    for (size_t i = 0; i < count; done = reals[i++].place) {
        size_t size = strcspn(printed, ",]\n");
        text_add(&whole, out->data + done, reals[i].place - done);
        text_add(&whole, printed, size);
        printed += size + 1;
    }
    text_add(&whole, out->data + done, out->size - done);
    text_free(out);
    *out = whole;
}

static bool put_reals(rows *self) {
    text *out = &self->owner->out, *waiting = &self->owner->reals, printed = {0};
    size_t count = waiting->size / sizeof(waiting_real);
    out->failed |= waiting->failed;
    if (count == 0 || out->failed) return true;
    wick_text_opts opts = {sizeof opts, self->form == ROWS_JSON ? WICK_TEXT_JSON : WICK_TEXT_TSV};
    wick_tensor *values = wick_wrap(waiting->data, WICK_FLOAT64, WICK_INT(count),
                                    WICK_OPTS(wick_wrap_opts, .strides = WICK_INT(2)));
    bool ok =
        command_check(self->owner, wick_to_text(WICK_TENSOR(values), text_write, &printed, &opts));
    out->failed = printed.failed;
    if (ok && !out->failed)
        splice(out, (waiting_real *)waiting->data, count, printed.data + (self->form == ROWS_JSON));
    wick_release(values);
    text_free(&printed);
    text_free(waiting);
    return ok;
}

void rows_wide(rows *self, wick_wide value, bool is_integer) {
    long double whole = ldexpl((long double)value.high + value.low, (int)value.exponent);
    if (is_integer)
        text_print(rows_cell(self), "%.0Lf", whole);
    else
        rows_real(self, (double)whole);
}

void rows_shape(rows *self, const wick_entry *entry) {
    text_put_value(rows_cell(self), WICK_INT_ARRAY(entry->shape, entry->ndim));
}

void rows_position(rows *self, const wick_entry *entry, int64_t position) {
    int64_t indices[WICK_MAX_DIMS];
    for (int d = entry->ndim - 1; d >= 0; d--) {
        indices[d] = position % entry->shape[d];
        position /= entry->shape[d];
    }
    text_put_value(rows_cell(self), WICK_INT_ARRAY(indices, entry->ndim));
}

/* Of UTF-8. The three-byte characters from U+3000 to U+DFFF are East Asian, and take two places. */
static int width_of(const char *cell, size_t size) {
    int width = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)cell[i];
        width += ((byte & 0xc0) != 0x80) + (byte >= 0xe3 && byte <= 0xed);
    }
    return width;
}

/* A column that is blank below its header keeps a width of 0. */
static void measure(const rows *self, const char *cell, int *widths) {
    for (size_t i = 0; *cell; i++) {
        size_t size = strcspn(cell, "\t\n"), at = i % self->column_count;
        if (i >= self->column_count && size > 0) {
            const char *name = self->columns[at].name;
            int width = width_of(cell, size), header = width_of(name, strlen(name));
            if (width < header) width = header;
            if (width > widths[at]) widths[at] = width;
        }
        cell += size + 1;
    }
}

static void put_aligned(const rows *self, const char *cell, const int *widths, text *out) {
    int spaces = 0; /* that are owed, if anything follows on the line */
    for (size_t i = 0; *cell; i++) {
        size_t size = strcspn(cell, "\t\n"), at = i % self->column_count;
        if (widths[at] > 0) {
            int room = widths[at] - width_of(cell, size);
            int before = self->columns[at].numeric ? room : 0;
            if (size > 0) text_print(out, "%*s%.*s", spaces + before, "", (int)size, cell);
            spaces = 2 + (size > 0 ? room - before : spaces + room);
        }
        if (cell[size] == '\n') {
            text_put(out, "\n");
            spaces = 0;
        }
        cell += size + 1;
    }
}

static bool align(rows *self) {
    text *out = &self->owner->out;
    int *widths = command_allocate(self->owner, self->column_count, sizeof *widths);
    if (!widths) return false;
    text aligned = {0};
    text_add(&aligned, out->data, self->start);
    measure(self, out->data + self->start, widths);
    if (self->cell_count > 0) put_aligned(self, out->data + self->start, widths, &aligned);
    text_free(out);
    *out = aligned;
    return true;
}

bool rows_end(rows *self) {
    text *out = &self->owner->out;
    text_put(out, self->form != ROWS_JSON ? "\n" : self->cell_count > 0 ? "}]\n" : "]\n");
    if (!put_reals(self)) return false;
    if (out->failed) return problem_set(&self->owner->why, "out of memory");
    return !*self->owner->why.text && (self->form != ROWS_ALIGNED || align(self));
}
