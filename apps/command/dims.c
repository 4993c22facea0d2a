/* From names to dims on the way in, and from dims to names on the way out. */
#include "command/dims.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <wick/ops.h>

#include "command/columns.h"
#include "command/help.h"
#include "command/operands.h"

static bool reads_file(const command *self) {
    const argument *first = self->arguments;
    return self->verb.op && self->own_count > 0 && first->param->type == WICK_PARAM_TENSOR &&
           first->words.count > 0 && operand_is_path(first->words.items[0]);
}

bool dims_are_named(const command *self, const argument *given) {
    wick_param_type type = given->param->type;
    if (given->words.count == 0 || (type != WICK_PARAM_INT && type != WICK_PARAM_INTS))
        return false;
    unsigned char first = (unsigned char)given->words.items[0][0];
    return strstr(given->param->name, "dim") && (isalpha(first) || first == '_' || first > 127) &&
           reads_file(self);
}

bool dims_are_kept_in(const char *path) {
    return path && path_matches(path, "*.@(nc?(.gz)|zarr*(/))");
}

/* -1, with the problem set, if the variable has none. */
static int find_dim(command *self, const char *name, size_t length) {
    const wick_entry *variable = self->variable;
    for (int d = 0; length && variable->dims && d < variable->ndim; d++)
        if (strlen(variable->dims[d]) == length && strncmp(variable->dims[d], name, length) == 0)
            return d;
    problem_set(&self->why, "'" WORD "' has no dim '%.*s'; it has", variable->label,
                (int)(length < 100 ? length : 100), name);
    for (int d = 0; variable->dims && d < variable->ndim; d++)
        problem_add(&self->why, "%s %.40s", d ? "," : "", variable->dims[d]);
    if (!variable->dims) problem_add(&self->why, " no names for its dims");
    return -1;
}

static bool resolve_names(command *self, argument *given) {
    const char *word = given->words.items[0];
    int64_t *dims = command_allocate(self, strlen(word) / 2 + 2, sizeof *dims);
    int32_t count = 0;
    for (const char *at = word; dims; at++) {
        size_t length = strcspn(at += strspn(at, " "), ",");
        if ((dims[count++] = find_dim(self, at, length)) < 0) return false;
        if (!*(at += length)) break;
    }
    if (!dims) return false;
    given->value =
        given->param->type == WICK_PARAM_INTS ? WICK_INT_ARRAY(dims, count) : WICK_INT(*dims);
    return count == 1 || given->param->type == WICK_PARAM_INTS ||
           problem_set(&self->why, "%s takes one dim, got '" WORD "'",
                       help_label(given->param).text, word);
}

/* A bit for each dim that --dim has. */
static unsigned chosen_dims(const command *self) {
    wick_value dims = command_value(self, "dim");
    int ndim = self->variable->ndim;
    unsigned chosen = 0;
    for (int i = 0; i < (dims.kind == WICK_VALUE_INTS ? dims.count : dims.kind == WICK_VALUE_INT);
         i++) {
        int64_t dim = dims.kind == WICK_VALUE_INT ? dims.as.integer : dims.as.integers[i];
        if (dim >= -ndim && dim < ndim) chosen |= 1U << (dim + ndim) % ndim;
    }
    return chosen;
}

/* ---- Keys and weights ---- */

static bool has_all_names(const command *self, const char *const *dims, int ndim) {
    for (int d = 0; dims && d < ndim; d++)
        if (!*dims[d]) return false;
    return dims && self->variable->dims;
}

/* Puts a tensor's dims in the variable's order, and gives a bit for each that they are. */
static wick_tensor *in_order(command *self, const wick_archive *from, wick_tensor *x,
                             const char *const *names, unsigned *dims) {
    int places[WICK_MAX_DIMS], ndim = wick_ndim(x);
    int64_t order[WICK_MAX_DIMS] = {0};
    *dims = 0;
    for (int d = 0; d < ndim; d++) {
        if ((places[d] = find_dim(self, names[d], strlen(names[d]))) < 0 ||
            (from != self->dataset &&
             !command_check(self, wick_archive_match_dim(self->dataset, from, names[d]))))
            return NULL;
        *dims |= 1U << places[d];
    }
    for (int d = 0; d < ndim; d++) order[__builtin_popcount(*dims & ((1U << places[d]) - 1))] = d;
    return command_own(self, wick_permute(x, WICK_INT_ARRAY(order, ndim), NULL));
}

static bool take_keys(command *self, argument *by, const wick_archive *archive) {
    if (!columns_take_keys(self, by, archive)) return false;
    const wick_keys *keys = self->keys = wick_archive_keys(archive, 0);
    argument *dim = command_argument(self, "dim");
    unsigned dims;
    if (!dim || !has_all_names(self, keys->dims, wick_ndim(keys->tensor))) return true;
    int64_t *list = command_allocate(self, WICK_MAX_DIMS, sizeof *list);
    if (!list || !columns_set_tensor(by, in_order(self, archive, keys->tensor, keys->dims, &dims)))
        return false;
    if (dim->words.count)
        return chosen_dims(self) == dims ||
               problem_set(&self->why, "--dim is not what '" WORD "' lies along; leave it out",
                           keys->label);
    int32_t count = 0;
    for (int d = 0; d < self->variable->ndim; d++)
        if (dims >> d & 1) list[count++] = d;
    dim->value =
        dim->param->type == WICK_PARAM_INTS ? WICK_INT_ARRAY(list, count) : WICK_INT(*list);
    return true;
}

/* The one that wick_archive_whole gives, where it gives one. */
static const wick_entry *main_entry(const wick_archive *archive) {
    int64_t index = wick_archive_count(archive) - 1;
    while (index > 0 && wick_archive_entry(archive, index)->is_coordinate) index--;
    return wick_archive_entry(archive, index);
}

static bool take_weights(command *self, argument *weights, const wick_archive *archive) {
    wick_tensor *x = command_own(self, wick_archive_whole(archive));
    const wick_entry *entry = x ? main_entry(archive) : NULL;
    unsigned dims = ~0U;
    if (entry && has_all_names(self, entry->dims, entry->ndim))
        x = in_order(self, archive, x, entry->dims, &dims);
    for (int d = 0; x && d < self->variable->ndim; d++)
        if (!(dims >> d & 1)) x = command_own(self, wick_unsqueeze(x, d, NULL));
    return columns_set_tensor(weights, x);
}

/* NULL with no problem set, for a file of another kind. `more` are further shards. */
static const wick_archive *open_gridded(command *self, const char *path, const char *const *more,
                                        const char *keys) {
    wick_load_opts opts = {.keys = keys, .more_paths = more, .only_gridded = true};
    if (more || command_is_pattern(self, path)) opts.cat = command_cat(self);
    const wick_archive *archive = command_load_archive(self, path, opts);
    if (!archive && strstr(self->why.text, "has no named dims")) *self->why.text = '\0';
    return archive;
}

/* Whether a word is meant as a variable of the input's file. */
static bool is_name(command *self, const argument *given) {
    const char *word = given ? given->words.items[0] : "";
    return operand_is_path(word) && !strpbrk(word, ":*?") && !command_is_stream(word) &&
           !command_names_file(self, word);
}

/* From a file of its own, or for weights from the input's. */
static bool resolve_companion(command *self, argument *given, bool is_keys) {
    const char *word = given->words.items[0];
    if (!operand_is_path(word) || command_is_stream(word)) return true;
    bool is_beside = is_name(self, given);
    const char *const *paths =
        is_beside ? columns_beside_input(self, given, word) : (const char *[]){word, NULL};
    const wick_archive *archive =
        paths ? open_gridded(self, *paths, paths[1] ? paths + 1 : NULL, is_keys ? "" : NULL) : NULL;
    return archive ? (is_keys ? take_keys : take_weights)(self, given, archive) : !*self->why.text;
}

static bool refuse_names(command *self, const argument *given) {
    return problem_set(&self->why,
                       "%s must be a 64-bit integer%s, got '" WORD
                       "'; only NetCDF, HDF5 and Zarr have names for dims",
                       help_label(given->param).text,
                       given->param->type == WICK_PARAM_INTS ? " or a list of them" : "",
                       given->words.items[0]);
}

bool dims_resolve(command *self) {
    self->variable = NULL, self->keys = NULL;
    if (!reads_file(self)) return true;
    const char *path = self->arguments->words.items[0];
    argument *by = columns_given(self, "by"), *weights = columns_given(self, "weights"),
             *named = NULL;
    for (argument *each = self->arguments; each < self->arguments + self->own_count; each++)
        if (dims_are_named(self, each)) named = each;
    /* A stream cannot be tried, and then read again. */
    if (!named && (command_is_stream(path) ||
                   !(by || weights || dims_are_kept_in(command_string(self, "out")))))
        return true;
    bool has_keys = by && is_name(self, by);
    size_t warned = self->warnings.size;
    const wick_archive *archive =
        open_gridded(self, path, self->shards.more_paths, has_keys ? by->words.items[0] : NULL);
    if (!archive) return !*self->why.text && (!named || refuse_names(self, named));
    wick_tensor *input = wick_own(self->temporaries, wick_archive_whole(archive));
    if (!input && !named && !has_keys && wick_error_code() == WICK_ERROR_ARGUMENT)
        return self->warnings.size = warned, true;
    if (!columns_set_tensor(self->arguments, input)) return command_fail_as_library(self);
    self->variable = main_entry(self->dataset = archive);
    for (argument *each = self->arguments; each < self->arguments + self->own_count; each++)
        if (dims_are_named(self, each) && !resolve_names(self, each)) return false;
    bool ok =
        (!by || (has_keys ? take_keys(self, by, archive) : resolve_companion(self, by, true))) &&
        (!weights || resolve_companion(self, weights, false));
    self->shards.more_paths = NULL;
    return ok;
}

/* ---- Results ---- */

static bool is_of_family(const command *self, const char *families) {
    return strstr(families, self->verb.schema.family);
}

/* "month" for time.month. Text and whole times have no coordinate to be written. */
static const char *name_of_groups(const command *self) {
    if (!self->keys || !self->keys->distinct || !*self->keys->label) return "group";
    const char *name = self->keys->label + strlen(self->keys->label);
    while (name > self->keys->label && !strchr("./", name[-1])) name--;
    /* Under a dim's own name, the groups would get that dim's other coordinates. */
    for (int d = 0; self->variable->dims && d < self->variable->ndim; d++)
        if (strcmp(self->variable->dims[d], name) == 0) return "group";
    return name;
}

/* The dims that an op works along: those that are named, or for a reduction those that it means. */
static unsigned worked_dims(command *self) {
    wick_value by = command_value(self, "by");
    if (command_value(self, "dim").kind) return chosen_dims(self);
    return by.kind == WICK_VALUE_TENSOR                 ? (1U << wick_ndim(by.as.tensor)) - 1
           : is_of_family(self, "pointwise comparison") ? 0
                                                        : ~0U;
}

/* Windows, scans and softmax do, and a sort does not. */
static bool keeps_positions(command *self) {
    return command_argument(self, "keepdim") || strstr(self->verb.schema.name, "cum") ||
           is_of_family(self, "nn");
}

/* A dim keeps its name only if its positions are still the input's, or it has another size. */
static void name_dims(command *self, const wick_tensor *result, const char **names) {
    const wick_entry *input = self->variable;
    unsigned worked = worked_dims(self) & ((1U << input->ndim) - 1);
    int ndim = wick_ndim(result), at = ndim;
    bool groups = columns_given(self, "by") && !command_flag(self, "transform");
    bool stay = command_argument(self, "keepdim")
                    ? command_flag(self, "keepdim") || command_flag(self, "transform") ||
                          command_value(self, "window").kind
                    : ndim >= input->ndim;
    bool fits =
        input->dims && (ndim <= input->ndim || worked == 0 || command_argument(self, "keepdim"));
    for (int d = 0; d < ndim; d++) names[d] = "";
    for (int d = input->ndim; fits && d-- > 0;) {
        bool is_worked = worked >> d & 1,
             has_groups = groups && is_worked && __builtin_ctz(worked) == d;
        if (is_worked && !stay && !has_groups) continue;
        bool is_same = (fits = at-- > 0) && wick_shape(result)[at] == input->shape[d];
        if (!(fits &= is_same || is_worked)) break;
        names[at] =
            has_groups ? name_of_groups(self)
            : !is_worked || (command_value(self, "dim").kind && (!is_same || keeps_positions(self)))
                ? input->dims[d]
                : "";
    }
    for (int d = 0; !fits && d < ndim; d++) names[d] = "";
}

/* Parts of times are small, and most programs take int32 more readily. */
static bool add_groups(command *self, wick_archive *archive) {
    if (!self->keys || !self->keys->distinct || command_flag(self, "transform")) return true;
    const char *name = name_of_groups(self);
    wick_tensor *values = self->keys->distinct;
    if (fnmatch("*.@(year|month|day|dayofyear|hour|weekday)", self->keys->name, FNM_EXTMATCH) == 0)
        values = command_own(
            self, wick_to(values, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(WICK_INT32))));
    return values &&
           command_check(self, wick_archive_add_with_dims(archive, name, values, &name, NULL));
}

wick_archive *dims_describe(command *self, wick_tensor *const *results, size_t count,
                            const wick_list *named) {
    wick_archive *archive = command_own_archive(self, wick_archive_new());
    const char *base = base_name(self->variable->name);
    if (!archive || !add_groups(self, archive)) return NULL;
    if (!*base) base = "tensor";
    for (size_t i = 0; i < count; i++) {
        const char *own = named ? wick_list_name(named, (int64_t)i) : "", *names[WICK_MAX_DIMS];
        const char *name = count == 1 ? base
                           : *own     ? command_format(self, "%s_%s", base, own)
                                      : command_format(self, "%s_%zu", base, i);
        name_dims(self, results[i], names);
        /* What is computed from a coordinate is none. */
        if (name == base && self->variable->is_coordinate)
            name = command_format(self, "%s_%s", base, self->verb.schema.name);
        if (!name || !command_check(self, wick_archive_add_with_dims(archive, name, results[i],
                                                                     names, self->dataset)))
            return NULL;
    }
    return archive;
}
