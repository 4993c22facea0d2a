/* Files that follow one another along a dim, as the days of a year do. What has that dim is joined,
 * and what lacks it must be the same in all. Arrays with no names for their dims are joined by
 * number. */
#include "io/dataset/dataset.h"

#include "base/memory.h"
#include "io/keys.h"
#include "io/report.h"
#include "plan/shards.h"

#include <math.h>
#include <stdlib.h>
#include <wick/ops.h>

#define NO_RECORDS "the files do not follow one another along '%.100s', and have no unlimited dim"

/* The first entry that is no coordinate, if there is one. */
static const wk_entry *main_entry(const wick_archive *archive) {
    for (int64_t i = 0; i < archive->entries.count; i++)
        if (!archive->entries.items[i]->about.is_coordinate) return archive->entries.items[i];
    return archive->entries.count ? archive->entries.items[0] : NULL;
}

static int64_t wrapped(int64_t dim, int ndim) { return dim < 0 ? dim + ndim : dim; }

static const char *joined_dim(const wick_archive *first, int64_t cat) {
    const wk_entry *entry = main_entry(first);
    if (cat == 0 || !entry || !entry->about.dims) return first->record_dim;
    int64_t dim = wrapped(cat, entry->about.ndim);
    return dim >= 0 && dim < entry->about.ndim ? entry->about.dims[dim] : NULL;
}

/* -1 for an entry that is not joined; past its dims for one that cannot be. */
static int64_t dim_of(const wk_entry *entry, const char *name, int64_t cat) {
    if (entry->variable && (entry->about.dims || entry->about.ndim == 0) && name && *name)
        return wk_find_dim(entry->variable, name);
    int64_t dim = wrapped(cat, entry->about.ndim);
    return dim < 0 ? WICK_MAX_DIMS : dim;
}

wk_entry *wk_find_entry(const wk_entries *list, const char *name, int64_t likely) {
    for (int64_t i = 0; i < list->count; i++) {
        wk_entry *entry = list->items[(likely + i) % list->count];
        if (strcmp(entry->about.name, name) == 0) return entry;
    }
    return NULL;
}

static bool compare_values(const wick_tensor *a, const wick_tensor *b, bool *are_equal) {
    *are_equal = wk_same_shape(&a->layout, &b->layout);
    if (!*are_equal) return true;
    wick_dtype dtype = wk_joined_dtype(wk_dtype(a), wk_dtype(b));
    wick_tensor *x = wk_verified_copy(a, dtype), *y = x ? wk_verified_copy(b, dtype) : NULL;
    *are_equal = y && (wk_count(x) == 0 || !memcmp(wk_data(x), wk_data(y), (size_t)wick_nbytes(x)));
    bool ok = y;
    wick_release(x);
    wick_release(y);
    return ok;
}

/* Gregorian dates are the same in the mixed calendar. */
static int calendar_of(const wk_entry *entry) {
    int calendar = entry->variable->epoch.calendar;
    return !entry->ticks ? -1 : calendar == WK_MIXED_CALENDAR ? WK_GREGORIAN : calendar;
}

static bool check_meaning(const wk_entry *own, const wk_entry *model, const char *path) {
    if (!own->variable || !model->variable) return true;
    const char *a = wk_text_attribute(own->variable, "units"),
               *b = wk_text_attribute(model->variable, "units");
    if (own->ticks && model->ticks)
        return calendar_of(own) == calendar_of(model) ||
               wk_fail(WICK_ERROR_FORMAT, "its calendar is not that of %s", path);
    return (!own->ticks == !model->ticks && strcmp(a ? a : "", b ? b : "") == 0) ||
           wk_fail(WICK_ERROR_FORMAT, "its units are '%s', and in %s '%s'",
                   wk_quote_name(a ? a : "").chars, path, wk_quote_name(b ? b : "").chars);
}

static bool check_shape(const wk_entry *own, const wk_entry *model, int64_t dim, const char *path) {
    if (dim >= model->about.ndim)
        return wk_fail(WICK_ERROR_INDEX, "shape %s has no such dim to be joined along",
                       wk_stored_shape_text(&model->array).chars);
    bool fits = own->about.ndim == model->about.ndim && !own->about.dims == !model->about.dims;
    for (int d = 0; fits && d < own->about.ndim; d++) {
        if (own->about.dims && strcmp(own->about.dims[d], model->about.dims[d]) != 0)
            return wk_fail(WICK_ERROR_SHAPE, "its dim %d is '%.100s', and in %s '%.100s'", d,
                           own->about.dims[d], path, model->about.dims[d]);
        fits = d == dim || own->about.shape[d] == model->about.shape[d];
    }
    return fits || wk_fail(WICK_ERROR_SHAPE, "shape %s cannot be joined to shape %s of %s",
                           wk_stored_shape_text(&own->array).chars,
                           wk_stored_shape_text(&model->array).chars, path);
}

/* Whether the file shows that it is meant to grow along a dim: it is unlimited, or counts time. */
static bool is_record_dim(const wick_archive *archive, const char *name) {
    for (int64_t i = 0; i < archive->entries.count + archive->coordinates.count; i++) {
        const wk_entry *entry = i < archive->entries.count
                                    ? archive->entries.items[i]
                                    : archive->coordinates.items[i - archive->entries.count];
        int dim = wk_find_dim(entry->variable, name);
        if (dim >= 0 &&
            (entry->variable->unlimited >> dim & 1 || (entry->ticks && entry->about.ndim == 1)))
            return true;
    }
    return false;
}

static bool check_entry(const wk_entry *own, const wk_entry *model, const wick_archive *first,
                        int64_t cat) {
    const char *name = joined_dim(first, cat);
    int64_t dim = dim_of(model, name, cat);
    if (!check_shape(own, model, dim, first->path) || !check_meaning(own, model, first->path))
        return false;
    /* Files of one map each would be joined along their latitudes. */
    bool is_guess = cat == 0 && dim >= 0 && model->about.is_coordinate &&
                    !is_record_dim(first, name) && model->about.shape[dim] > 1;
    bool are_equal;
    if (own == model || (dim >= 0 && !is_guess)) return true;
    if (!compare_values(own->tensor, model->tensor, &are_equal)) return false;
    if (is_guess)
        return !are_equal || wk_fail(WICK_ERROR_SHAPE, "it is the same as in %s, so " NO_RECORDS,
                                     first->path, name);
    return are_equal ||
           wk_fail(WICK_ERROR_FORMAT,
                   "it differs from that of %s, and has no dim '%.100s' to be joined along",
                   first->path, name ? name : "");
}

/* A lone number, such as when the forecast was made, says nothing of the grid. */
static bool is_needed(const wick_archive *archive, const wk_entry *coordinate) {
    bool needed = false;
    for (int64_t i = 0; coordinate->about.dims && !needed && i < archive->entries.count; i++) {
        needed = true;
        for (int d = 0; d < coordinate->about.ndim; d++)
            needed &=
                wk_find_dim(archive->entries.items[i]->variable, coordinate->about.dims[d]) >= 0;
    }
    return needed;
}

static bool fit_all(wick_archive *later, const wick_archive *first, bool coordinates, int64_t cat) {
    const wk_entries *models = coordinates ? &first->coordinates : &first->entries;
    wk_entries *list = coordinates ? &later->coordinates : &later->entries;
    for (int64_t i = 0; i < models->count; i++) {
        const wk_entry *model = models->items[i], *own = wk_find_entry(list, model->about.name, i);
        if (coordinates ? !is_needed(first, model)
                        : model->about.is_coordinate && !model->about.ndim)
            continue;
        if (!own)
            wk_set_error(WICK_ERROR_SHAPE, "%s has it, and this file has none that can be read",
                         first->path);
        if (!own || !check_entry(own, model, first, cat)) return wk_blame_entry(later, model);
    }
    int64_t kept = 0;
    for (int64_t i = 0; later != first && i < list->count; i++) {
        wk_entry *own = list->items[i];
        if (dim_of(own, joined_dim(first, cat), cat) >= 0)
            list->items[kept++] = own;
        else
            wk_entry_free(own);
    }
    if (later != first) list->count = kept;
    wk_archive_reindex(later);
    return true;
}

/* Those that lack the dim are left with no elements, so that the first file's stand for all. */
static bool fit_keys(wick_archive *later, const wick_archive *first, int64_t cat) {
    for (int64_t i = 0; later != first && i < later->key_count; i++) {
        wick_keys *own = &later->keys[i]->about;
        int dim = own->dims ? wk_find_dim(later->keys[i]->variable, joined_dim(first, cat)) : 0;
        bool are_equal = false;
        if (dim == 0) continue;
        if (dim < 0 && !compare_values(own->tensor, first->keys[i]->about.tensor, &are_equal))
            return false;
        if (!are_equal)
            return wk_fail(WICK_ERROR_FORMAT,
                           "%s: %.100s: keys must be the same in all files, or be "
                           "joined along their first dim",
                           later->path, own->label);
        wick_tensor *whole = own->tensor;
        own->tensor = wick_narrow(whole, 0, WICK_INT(0), WICK_INT(0), NULL);
        wick_release(whole);
        if (!own->tensor) return false;
    }
    return true;
}

/* Each of such files is one moment, so its dims are those of a map. */
static bool check_moments(const wick_archive *later, const wick_archive *first) {
    for (int64_t i = 0; first->record_dim && i < first->coordinates.count; i++) {
        const wk_entry *model = first->coordinates.items[i],
                       *own = wk_find_entry(&later->coordinates, model->about.name, i);
        bool are_equal = true;
        if (!own || !model->ticks || model->about.ndim || is_record_dim(first, first->record_dim))
            continue;
        if (!compare_values(own->tensor, model->tensor, &are_equal)) return false;
        if (!are_equal)
            return wk_fail(WICK_ERROR_SHAPE, "%s: it is of one time, and " NO_RECORDS, later->path,
                           first->record_dim);
    }
    return true;
}

wick_status wick_archive_match_dim(const wick_archive *archive, const wick_archive *other,
                                   const char *dim) {
    if (!wk_present(archive, "archive") || !wk_present(other, "archive") || !wk_present(dim, "dim"))
        return wk_status(false);
    const wk_entry *a = wk_find_entry(&archive->coordinates, dim, 0),
                   *b = wk_find_entry(&other->coordinates, dim, 0);
    if (!a || !b) return WICK_OK;
    int64_t are_close = wk_same_shape(&a->tensor->layout, &b->tensor->layout);
    bool is_exact = a->ticks || !wk_is_floating(a->about.dtype);
    wick_tensor *x = are_close ? wk_verified_copy(a->tensor, WICK_FLOAT64) : NULL;
    wick_tensor *y = x ? wk_verified_copy(b->tensor, WICK_FLOAT64) : NULL;
    bool ok = y || !are_close;
    for (int64_t i = 0, count = y ? wk_count(y) : 0; i < count; i++) {
        double p = ((const double *)wk_data(x))[i], q = ((const double *)wk_data(y))[i];
        are_close &= !(fabs(p - q) > (is_exact ? 0 : 0x1p-22 * fmax(fabs(p), 1)));
    }
    wick_release(x);
    wick_release(y);
    return wk_status(
        ok && (are_close ||
               wk_fail(WICK_ERROR_SHAPE,
                       "'%.100s' has other values in the two files, or another order", dim)));
}

bool wk_fit_dataset(wick_archive *later, const wick_archive *first, int64_t cat) {
    if (cat == 0 && !check_moments(later, first)) return false;
    for (int64_t i = 0; i < later->entries.count; i++) {
        const wk_entry *own = later->entries.items[i];
        if (own->about.is_coordinate || wk_entry_named(first, own->about.name)) continue;
        wk_set_error(WICK_ERROR_SHAPE, "%s has none that can be read", first->path);
        return wk_blame_entry(later, own);
    }
    return fit_all(later, first, false, cat) && fit_all(later, first, true, cat) &&
           fit_keys(later, first, cat);
}

/* ---- Joining ---- */

/* A part's ticks as the first file counts time. */
static wick_tensor *recounted(const wk_entry *part, const wk_variable *first) {
    const wk_variable *own = part->variable;
    double shift =
        (double)((wk_value_of_time(own->epoch) - wk_value_of_time(first->epoch)) / first->unit);
    if (shift == 0 && own->unit == first->unit) return wick_retain(part->ticks);
    wick_tensor *ticks = wk_verified_copy(part->ticks, WICK_FLOAT64);
    for (int64_t i = 0, count = ticks ? wk_count(ticks) : 0; i < count; i++) {
        double *tick = (double *)wk_data(ticks) + i;
        *tick = *tick * (double)own->unit / (double)first->unit + shift;
    }
    return ticks;
}

static wick_tensor *join_tensors(wk_entry *const *parts, int64_t count, int dim, bool ticks) {
    wick_tensor **tensors = (wick_tensor **)wk_calloc((size_t)count, sizeof(wick_tensor *));
    wick_dtype dtype = WICK_BOOL8;
    int64_t made = 0;
    while (tensors && made < count &&
           (tensors[made] = ticks ? recounted(parts[made], parts[0]->variable)
                                  : wick_retain(parts[made]->tensor)))
        dtype = wk_joined_dtype(dtype, wk_dtype(tensors[made++]));
    wick_tensor *joined =
        tensors && made == count ? wk_join_shards(tensors, count, dim, dtype) : NULL;
    while (made > 0) wick_release(tensors[--made]);
    free((void *)tensors);
    return joined;
}

/* One producer for all the files keeps the threads busy however small each is. */
static wick_tensor *join_elements(wk_entry *const *parts, int64_t count, int dim) {
    bool are_alike = dim == 0;
    for (int64_t i = 0; are_alike && i < count; i++)
        are_alike =
            parts[i]->chunked && !parts[i]->ticks && parts[i]->about.dtype == parts[0]->about.dtype;
    if (!are_alike) return join_tensors(parts, count, dim, false);
    wk_chunked **arrays = (wk_chunked **)wk_calloc((size_t)count, sizeof(wk_chunked *));
    for (int64_t i = 0; arrays && i < count; i++) arrays[i] = parts[i]->chunked;
    wick_tensor *joined = arrays ? wk_chunked_tensor(arrays, count, false) : NULL;
    free((void *)arrays);
    return joined;
}

/* `parts` has room for one from each file. */
static bool add_joined(wick_archive *stack, wick_archive *const *files, int64_t count, int64_t cat,
                       bool is_coordinate, int64_t index, wk_entry **parts) {
    const wk_entry *model =
        (is_coordinate ? files[0]->coordinates : files[0]->entries).items[index];
    const char *name = model->about.name;
    int dim = (int)dim_of(model, joined_dim(*files, cat), cat);
    if (is_coordinate && !is_needed(*files, model)) return true;
    if (dim < 0) return wk_archive_add_copy(stack, wk_span_of(name), model);
    for (int64_t i = 0; i < count; i++)
        parts[i] =
            wk_find_entry(is_coordinate ? &files[i]->coordinates : &files[i]->entries, name, index);
    wk_entry joined = {.variable = model->variable};
    if (!model->ticks || (joined.ticks = join_tensors(parts, count, dim, true)))
        joined.tensor = join_elements(parts, count, dim);
    bool ok = wk_archive_add_like(stack, wk_span_of(name), joined);
    wick_release(joined.ticks);
    return ok;
}

wick_archive *wk_stack_datasets(wick_archive *const *files, int64_t count, int64_t cat) {
    const wick_archive *first = *files;
    wick_archive *stack = wick_archive_new(), *axes = stack ? wick_archive_new() : NULL;
    wk_entry **parts = axes ? (wk_entry **)wk_calloc((size_t)count, sizeof(wk_entry *)) : NULL;
    bool ok = parts && wk_copy_notes(&stack->metadata, &first->metadata);
    for (int64_t i = 0; ok && i < first->entries.count; i++)
        ok = add_joined(stack, files, count, cat, false, i, parts);
    for (int64_t i = 0; ok && i < first->coordinates.count; i++)
        ok = add_joined(axes, files, count, cat, true, i, parts);
    ok = ok && wk_copy_unread_tensors(stack, first) && wk_stack_keys(stack, files, count);
    if (ok) stack->coordinates = axes->entries, axes->entries = (wk_entries){0};
    free((void *)parts);
    wick_archive_free(axes);
    return wk_keep_archive_if(stack, ok);
}
