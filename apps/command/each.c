/* Every name is first tried on meta tensors, which gives the output's header and every error of
 * shape. The work itself is done as the output asks for each entry, so only one is in hand. */
#include "command/each.h"

#include <string.h>
#include <wick/ops.h>

struct checkpoint {
    checkpoint *next;
    wick_archive *archive;
    const char *path;
    wick_tensor *stand_in;
    bool is_lone; /* its stand-in is its only tensor */
};

static bool is_checkpoint(const wick_archive *archive) {
    int64_t tensors = 0;
    for (int64_t i = 0; !wick_archive_is_table(archive) && i < wick_archive_count(archive); i++) {
        const wick_entry *entry = wick_archive_entry(archive, i);
        tensors += entry->tied_to != 0 && !entry->is_coordinate;
    }
    return tensors > 1;
}

wick_tensor *each_load(command *self, const char *path, wick_load_opts opts) {
    wick_archive *archive = command_load_archive(self, path, opts);
    if (!archive) return NULL;
    bool is_lone = !is_checkpoint(archive);
    /* Its dtype is what the literals beside it go by. */
    bool is_wide = !is_lone && wick_archive_entry(archive, 0)->dtype == WICK_FLOAT64;
    wick_tensor *stand_in = command_own(
        self, is_lone ? wick_archive_whole(archive)
                      : wick_meta(WICK_INTS(1), is_wide ? WICK_FLOAT64 : WICK_FLOAT32, NULL));
    if (!stand_in ||
        (is_lone && (wick_archive_is_table(archive) || !*wick_archive_entry(archive, 0)->name ||
                     command_file_length(self, path) < strlen(path))))
        return stand_in;
    checkpoint **last = &self->checkpoints;
    while (*last) last = &(*last)->next;
    if (!(*last = command_allocate(self, 1, sizeof **last))) return NULL;
    **last = (checkpoint){NULL, archive, path, stand_in, is_lone};
    return stand_in;
}

/* A file of one tensor is a checkpoint only if one of several has that name. That one comes first.
 */
static void settle_lone_files(command *self) {
    checkpoint **place = &self->checkpoints;
    while (*place && (*place)->is_lone) place = &(*place)->next;
    checkpoint *first = *place;
    if (first) *place = first->next, first->next = self->checkpoints;
    self->checkpoints = first;
    for (place = first ? &first->next : NULL; place && *place;) {
        const char *name = wick_archive_entry((*place)->archive, 0)->name;
        if ((*place)->is_lone && command_find_entry(first->archive, name) < 0)
            *place = (*place)->next;
        else
            place = &(*place)->next;
    }
}

typedef struct mapping {
    command *owner;
    each_call_fn *call;
    const wick_arg *args;
    wick_arg *own_args; /* with the entries of one name in place of the stand-ins */
    size_t count;
    bool copies_integers;
    const wick_archive *first;
    struct source *sources; /* for each entry of the first */
    wick_archive *results;
} mapping;

/* ---- One name ---- */

static wick_tensor *entry_of(wick_scope *scope, const checkpoint *file, const char *name,
                             bool is_meta) {
    int64_t index = command_find_entry(file->archive, name);
    const wick_entry *entry = wick_archive_entry(file->archive, index);
    return wick_own(
        scope, is_meta ? wick_meta(WICK_INT_ARRAY(entry->shape, entry->ndim), entry->dtype, NULL)
                       : wick_archive_load(file->archive, index));
}

static wick_tensor *in_place_of(const mapping *all, wick_scope *scope, wick_tensor *given,
                                const char *name, bool is_meta) {
    const checkpoint *file = all->owner->checkpoints;
    while (file && file->stand_in != given) file = file->next;
    if (!file) return given;
    wick_tensor *x = entry_of(scope, file, name, is_meta);
    const char *device = is_meta ? NULL : invocation_variable(all->owner->call, "WICK_DEVICE");
    return device
               ? wick_own(scope, wick_to(x, WICK_OPTS(wick_to_opts, .device = WICK_STRING(device))))
               : x;
}

static wick_list *call_for(const mapping *all, const char *name, bool is_meta) {
    wick_scope *scope = wick_scope_new();
    bool ok = scope;
    for (size_t i = 0; ok && i < all->count; i++) {
        wick_value given = all->args[i].value, *own = &all->own_args[i].value;
        if (given.kind == WICK_VALUE_TENSOR)
            ok = (own->as.tensor = in_place_of(all, scope, given.as.tensor, name, is_meta));
        for (int32_t k = 0; ok && given.kind == WICK_VALUE_TENSORS && k < given.count; k++)
            ok = (((wick_tensor **)own->as.tensors)[k] =
                      in_place_of(all, scope, given.as.tensors[k], name, is_meta));
    }
    wick_list *results = ok ? all->call(all->owner, all->own_args, all->count) : NULL;
    wick_scope_free(scope);
    return results;
}

/* One result of one name. */
typedef struct recipe {
    const mapping *all;
    const char *name;
    int64_t index;
} recipe;

static wick_tensor *make(void *context) {
    const recipe *wanted = context;
    wick_list *results = call_for(wanted->all, wanted->name, false);
    wick_tensor *result = wick_retain(wick_list_get(results, wanted->index));
    wick_list_free(results);
    return result;
}

static bool has_known_sizes(const wick_list *results) {
    for (int64_t i = 0; i < wick_list_count(results); i++)
        if (wick_sym_shape(wick_list_get(results, i)).kind != WICK_VALUE_INTS) return false;
    return true;
}

/* What the results of a name come from: meta tensors and recipes, or else the results themselves.
 */
typedef struct source {
    const wick_list *results;
    recipe *recipes;
} source;

/* A size that only the data can tell must be known before the header is written. */
static bool find_source(const mapping *all, const wick_entry *entry, source *found) {
    command *self = all->owner;
    wick_list *results = call_for(all, entry->name, true);
    bool waits = results && has_known_sizes(results);
    if (!waits && (results || wick_error_code() == WICK_ERROR_UNSUPPORTED)) {
        wick_list_free(results);
        results = call_for(all, entry->name, false);
    }
    if (!(found->results = wick_own_list(self->temporaries, results))) {
        command_fail_as_library(self);
        problem cause = self->why;
        return problem_set(&self->why, WORD ": %s", entry->label, cause.text);
    }
    int64_t count = wick_list_count(results);
    if (waits && !(found->recipes = command_allocate(self, (size_t)count, sizeof(recipe))))
        return false;
    for (int64_t i = 0; waits && i < count; i++) found->recipes[i] = (recipe){all, entry->name, i};
    return true;
}

/* Several results are NAME.values and NAME.indices, or NAME.0 and so on. */
static bool add_results(const mapping *all, const char *name, source from) {
    command *self = all->owner;
    int64_t count = wick_list_count(from.results);
    for (int64_t i = 0; i < count; i++) {
        const char *own = wick_list_name(from.results, i);
        const char *full = count == 1 ? name
                           : *own     ? command_format(self, "%s.%s", name, own)
                                      : command_format(self, "%s.%lld", name, (long long)i);
        wick_tensor *result = wick_list_get(from.results, i);
        if (!full ||
            !command_check(self, from.recipes ? wick_archive_add_later(all->results, full, result,
                                                                       make, &from.recipes[i])
                                              : wick_archive_add(all->results, full, result)))
            return false;
    }
    return true;
}

/* ---- Pairing ---- */

/* The first entry that is the same tensor, or -1 if there is no such name. */
static int64_t root_of(const wick_archive *archive, const char *name) {
    int64_t index = command_find_entry(archive, name),
            twin = index < 0 ? -1 : wick_archive_entry(archive, index)->tied_to;
    return twin < 0 ? index : twin;
}

static const checkpoint *first_without(const command *self, const char *name) {
    const checkpoint *file = self->checkpoints;
    while (file && command_find_entry(file->archive, name) >= 0) file = file->next;
    return file;
}

/* A file may leave out the second name of a tie, as transformers does. */
static bool is_tied_everywhere(const mapping *all, const wick_entry *entry) {
    if (entry->tied_to < 0) return false;
    const char *twin = wick_archive_entry(all->first, entry->tied_to)->name;
    for (const checkpoint *file = all->owner->checkpoints; file; file = file->next) {
        int64_t root = root_of(file->archive, entry->name);
        if (root >= 0 && root != root_of(file->archive, twin)) return false;
    }
    return true;
}

static bool check_names(const mapping *all, bool keeps_unpaired) {
    command *self = all->owner;
    for (const checkpoint *file = self->checkpoints; file; file = file->next) {
        bool is_first = file == self->checkpoints;
        for (int64_t i = 0; !(is_first && keeps_unpaired) && i < wick_archive_count(file->archive);
             i++) {
            const wick_entry *entry = wick_archive_entry(file->archive, i);
            const checkpoint *lacking = first_without(self, entry->name);
            if (!lacking || (is_first ? is_tied_everywhere(all, entry) : entry->tied_to >= 0))
                continue;
            return problem_set(&self->why,
                               WORD " has no '" WORD "', which " WORD " has; --match picks names",
                               lacking->path, entry->label, file->path);
        }
    }
    return true;
}

static bool is_same_everywhere(const mapping *all, const wick_entry *entry, bool *is_same) {
    const checkpoint *first = all->owner->checkpoints;
    wick_scope *scope = wick_scope_new();
    int64_t equal = 1;
    bool ok = scope;
    for (const checkpoint *file = first->next; ok && equal && file; file = file->next) {
        wick_tensor *a = entry_of(scope, first, entry->name, false),
                    *b = a ? entry_of(scope, file, entry->name, false) : NULL;
        ok = wick_item_int(wick_own(scope, wick_equal(a, b, NULL)), &equal) == WICK_OK;
    }
    wick_scope_free(scope);
    *is_same = equal;
    return ok || command_fail_as_library(all->owner);
}

static bool add_entry(const mapping *all, const wick_archive *from, int64_t index) {
    command *self = all->owner;
    const char *name = wick_archive_entry(from, index)->name;
    int64_t chosen = command_find_entry(all->first, name);
    const wick_entry *entry = chosen < 0 ? NULL : wick_archive_entry(all->first, chosen);
    bool is_tied = entry && is_tied_everywhere(all, entry);
    bool copies =
        is_tied ? !all->sources[entry->tied_to].results : !entry || first_without(self, name);
    if (!copies && !is_tied && all->copies_integers && !wick_dtype_is_floating(entry->dtype)) {
        if (!is_same_everywhere(all, entry, &copies)) return false;
        problem note;
        problem_set(&note, WORD " is %s among floats, so it is as it was", entry->label,
                    entry->stored_as);
        if (copies && !command_string(self, "out")) command_warn(self, note.text);
    }
    if (copies) return command_check(self, wick_archive_add_entry(all->results, NULL, from, index));
    source *own = &all->sources[is_tied ? entry->tied_to : chosen];
    return (is_tied || find_source(all, entry, own)) && add_results(all, name, *own);
}

/* ---- The whole ---- */

static bool choose(command *self, wick_archive *archive, const char *match) {
    return command_check(
        self,
        wick_archive_choose(archive, WICK_OPTS(wick_load_opts, .match = match, .strict = true)));
}

static const wick_archive *copy_of(command *self, wick_archive *archive) {
    wick_archive *copy = choose(self, archive, NULL)
                             ? command_own_archive(self, wick_archive_new_like(archive))
                             : NULL;
    for (int64_t i = 0; copy && i < wick_archive_count(archive); i++)
        if (!command_check(self, wick_archive_add_entry(copy, NULL, archive, i))) return NULL;
    return copy;
}

static bool copy_args(mapping *all) {
    command *self = all->owner;
    if (!(all->own_args = command_allocate(self, all->count, sizeof *all->own_args))) return false;
    for (size_t i = 0; i < all->count; i++) {
        all->own_args[i] = all->args[i];
        wick_value *own = &all->own_args[i].value;
        if (own->kind == WICK_VALUE_TENSORS &&
            !(own->as.tensors = command_array(self, (size_t)own->count, wick_tensor *)))
            return false;
    }
    return true;
}

/* Among weights, integers are positions and masks. They are the data if there are no weights, or if
 * the weights do not stay floats, as in a comparison. */
static bool gives_weights(const mapping *all) {
    for (int64_t i = 0; i < wick_archive_count(all->first); i++) {
        const wick_entry *entry = wick_archive_entry(all->first, i);
        if (!wick_dtype_is_floating(entry->dtype) || first_without(all->owner, entry->name))
            continue;
        wick_list *results = call_for(all, entry->name, true);
        bool stays = !results || wick_dtype_is_floating(wick_dtype_of(wick_list_get(results, 0)));
        wick_list_free(results);
        return stays;
    }
    return false;
}

bool each_run(command *self, each_call_fn *call, const wick_arg *args, size_t count,
              bool is_pointwise) {
    const char *match = command_string(self, "match");
    bool keeps = command_flag(self, "keep");
    settle_lone_files(self);
    const checkpoint *first = self->checkpoints;
    if (!first && (match || keeps))
        return problem_set(&self->why, "--%s is for an operand that holds several tensors",
                           match ? "match" : "keep") ||
               (keeps && command_argument(self, "keepdim") &&
                problem_add(&self->why, " (did you mean --keepdim?)"));
    if (!first) return command_give_list(self, call(self, args, count));
    if (command_makes_handles(self)) {
        wick_archive_whole(first->archive);
        command_fail_as_library(self);
        return problem_add(&self->why,
                           "; or for a result of each, give --out FILE, --tsv or --print");
    }
    const wick_archive *order = keeps ? copy_of(self, first->archive) : first->archive;
    for (const checkpoint *file = first; file; file = file->next)
        if (!order || !choose(self, file->archive, match)) return false;
    mapping all = {self, call, args, .count = count, .first = first->archive};
    if (!copy_args(&all) || !check_names(&all, keeps && !match)) return false;
    if (command_flag(self, "explain")) {
        int64_t paired = 0;
        while (paired < wick_archive_count(all.first) &&
               first_without(self, wick_archive_entry(all.first, paired)->name))
            paired++;
        return paired == wick_archive_count(all.first) ||
               command_give_list(
                   self, call_for(&all, wick_archive_entry(all.first, paired)->name, false));
    }
    all.copies_integers = is_pointwise && gives_weights(&all);
    all.sources =
        command_allocate(self, (size_t)wick_archive_count(all.first), sizeof *all.sources);
    all.results = all.sources ? command_own_archive(self, wick_archive_new_like(order)) : NULL;
    for (int64_t i = 0; all.results && i < wick_archive_count(order); i++)
        if (!add_entry(&all, order, i)) return false;
    return all.results && command_give_archive(self, all.results);
}
