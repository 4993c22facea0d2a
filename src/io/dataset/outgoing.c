/* What NetCDF and Zarr are given to write: every array with names for its dims, attributes that are
 * true of it, and the coordinates that it lies along. */
#include "io/dataset/dataset.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Whether an entry has all the dims of a coordinate, by name and size. */
static bool lies_along(const wk_entry *entry, const wk_entry *coordinate) {
    size_t group = (size_t)(wk_base_name(coordinate->about.name) - coordinate->about.name);
    if (strncmp(entry->about.name, coordinate->about.name, group) != 0) return false;
    for (int d = 0; coordinate->about.dims && d < coordinate->about.ndim; d++) {
        int own = wk_find_dim(entry->variable, coordinate->about.dims[d]);
        if (own < 0 || entry->about.shape[own] != coordinate->about.shape[d]) return false;
    }
    return coordinate->about.dims ||
           (!coordinate->about.ndim &&
            wk_lists_word(wk_text_attribute(entry->variable, "coordinates"),
                          wk_base_name(coordinate->about.name)));
}

/* Whether a group that is nearer to the entry has one of that name. */
static bool is_hidden(const wk_entry *entry, const wk_entry *coordinate, const wk_entries *all) {
    for (int64_t i = 0; i < all->count; i++) {
        const char *name = all->items[i]->about.name, *own = coordinate->about.name;
        if (strlen(name) > strlen(own) && strcmp(wk_base_name(name), wk_base_name(own)) == 0 &&
            lies_along(entry, all->items[i]))
            return true;
    }
    return false;
}

static bool take_coordinates(wick_archive *archive, const wk_entry *entry,
                             const wick_archive *from) {
    wk_entry as_source = *entry;
    if (from->entries.count == 1) as_source.about.name = from->entries.items[0]->about.name;
    for (int64_t i = 0; i < from->coordinates.count; i++) {
        const wk_entry *coordinate = from->coordinates.items[i];
        const char *name = wk_base_name(coordinate->about.name);
        if (lies_along(&as_source, coordinate) && !wk_find_entry(&archive->coordinates, name, 0) &&
            !is_hidden(&as_source, coordinate, &from->coordinates) &&
            !wk_archive_add_coordinate(archive, name, coordinate))
            return false;
    }
    return true;
}

wick_status wick_archive_add_with_dims(wick_archive *archive, const char *name, wick_tensor *tensor,
                                       const char *const *dims, const wick_archive *from) {
    bool ok = wk_present(archive, "archive") && wk_present(name, "name") &&
              wk_check_values(tensor) && wk_present(dims, "dims");
    wk_variable *variable = ok ? wk_variable_new() : NULL;
    ok = variable;
    for (int d = 0; ok && d < wk_ndim(tensor); d++)
        ok = wk_present(dims[d], "a dim's name") && wk_name_dim(variable, d, wk_span_of(dims[d]));
    if (ok) variable->is_coordinate = wk_ndim(tensor) == 1 && strcmp(*dims, name) == 0;
    const wk_entry *entry =
        ok ? wk_archive_add_like(archive, wk_span_of(name),
                                 (wk_entry){.tensor = wk_alias(tensor), .variable = variable})
           : NULL;
    wk_variable_release(variable);
    return wk_status(entry && (!from || take_coordinates(archive, entry, from)));
}

/* ---- For a writer ---- */

/* One more than the size of a dim in an entry's group, or 0 if it is new. */
static wk_map_value *size_of(wk_outgoing_set *set, const char *entry, const char *dim) {
    const uint64_t key[] = {wk_hash(0, entry, (size_t)(wk_base_name(entry) - entry)),
                            wk_hash(0, dim, strlen(dim))};
    return wk_map_add(&set->sizes, key, sizeof key);
}

/* A dim with no name is dim_0, dim_1 and so on, or dim_0_5 if that has another size than 5. */
static bool name_dims(wk_outgoing_set *set, wk_outgoing *item, const wk_entry *entry) {
    for (int d = 0; d < entry->about.ndim; d++) {
        const char *given = entry->about.dims ? entry->about.dims[d] : "";
        int64_t size = entry->about.shape[d];
        wk_phrase made = wk_phrase_of("dim_%d", d);
        wk_map_value *known = size_of(set, item->name, made.chars);
        if (!known) return false;
        if (known->number && known->number != size + 1)
            made = wk_phrase_of("dim_%d_%" PRId64, d, size);
        if (!wk_name_dim(item->variable, d, wk_span_of(*given ? given : made.chars))) return false;
        const char *name = item->variable->dims[d];
        if (!(known = size_of(set, item->name, name))) return false;
        if (known->number && known->number != size + 1)
            return wk_fail(WICK_ERROR_SHAPE,
                           "the dim '%.100s' has two sizes, %" PRId64 " and %" PRId64, name,
                           known->number - 1, size);
        known->number = size + 1;
    }
    return true;
}

static bool add_text(wk_variable *variable, const char *name, const char *text) {
    return wk_add_attribute(variable, wk_span_of(name), 0, (int64_t)strlen(text), text);
}

/* One that names other variables is kept only with them. */
static bool is_still_true(const wick_archive *archive, const wk_attribute *attribute, bool is_raw) {
    if (wk_is_about_packing(attribute)) return is_raw;
    if (wk_lists_word("coordinates dtype", attribute->name)) return false;
    return attribute->type || !wk_lists_word("bounds climatology grid_mapping", attribute->name) ||
           wk_entry_named(archive, attribute->values);
}

/* The coordinates other than axes, such as the latitudes of a curved grid. */
static bool list_coordinates(const wick_archive *archive, const wk_entry *entry,
                             wk_variable *variable) {
    char *names = NULL;
    for (int64_t i = 0; !entry->about.is_coordinate && i < archive->coordinates.count; i++) {
        const wk_entry *coordinate = archive->coordinates.items[i];
        if (wk_is_axis(coordinate->variable, coordinate->about.name) ||
            !lies_along(entry, coordinate))
            continue;
        char *longer = wk_new_string("%s%s%s", names ? names : "", names ? " " : "",
                                     wk_base_name(coordinate->about.name));
        free(names);
        if (!(names = longer)) return false;
    }
    bool ok = !names || add_text(variable, "coordinates", names);
    free(names);
    return ok;
}

static bool describe(const wick_archive *archive, const wk_entry *entry, wk_outgoing *item,
                     bool is_raw) {
    wk_variable *variable = item->variable;
    for (int64_t i = 0; entry->variable && i < entry->variable->attribute_count; i++) {
        const wk_attribute *own = entry->variable->attributes[i];
        if (is_still_true(archive, own, is_raw) &&
            !wk_add_attribute(variable, wk_span_of(own->name), own->type, own->count, own->values))
            return false;
    }
    /* CDO takes NaN for missing only if it is told to. */
    const float single = NAN;
    const double twice = NAN;
    if ((item->type == WICK_FLOAT32 || item->type == WICK_FLOAT64) && !is_raw &&
        !entry->about.is_coordinate &&
        !wk_add_attribute(variable, wk_span_of("_FillValue"), item->type, 1,
                          item->type == WICK_FLOAT32 ? (const void *)&single : &twice))
        return false;
    if (wk_dtype(item->tensor) == WICK_BOOL8 && item->type != WICK_BOOL8 &&
        !add_text(variable, "dtype", "bool"))
        return false;
    bool is_plain_time = !entry->ticks && strcmp(entry->about.stored_as, "time") == 0;
    return (!is_plain_time || add_text(variable, "units", "nanoseconds since 1970-01-01")) &&
           list_coordinates(archive, entry, variable);
}

/* `index` is -1 for a coordinate that is no entry. */
static bool add_item(wk_outgoing_set *set, const wk_export *export, const wk_entry *entry,
                     int64_t index, wick_dtype (*storable)(wick_dtype)) {
    if (!wk_make_room((void *)&set->items, set->count, sizeof *set->items)) return false;
    bool is_cast = index >= 0 && !entry->about.is_coordinate && wk_export_cast(export, index);
    bool is_raw = entry->variable && entry->chunked && !entry->ticks && !is_cast &&
                  storable(entry->chunked->type) == entry->chunked->type;
    wk_outgoing *item = &set->items[set->count++];
    *item = (wk_outgoing){*entry->about.name ? entry->about.name : "tensor",
                          entry->ticks ? wick_retain(entry->ticks)
                          : is_raw     ? wk_chunked_tensor(&entry->chunked, 1, true)
                          : is_cast    ? wk_export_entry(export, index)
                                       : wk_load_entry(export->archive, entry, true)};
    if (!item->tensor || !(item->variable = wk_variable_new())) return false;
    item->type = storable(wk_stored_type(item->tensor));
    return name_dims(set, item, entry) && describe(export->archive, entry, item, is_raw);
}

bool wk_gather_outgoing(wk_outgoing_set *set, const wk_export *export,
                        wick_dtype (*storable)(wick_dtype)) {
    const wick_archive *archive = export->archive;
    *set = (wk_outgoing_set){0};
    for (int64_t i = 0; i < archive->coordinates.count; i++) {
        const wk_entry *coordinate = archive->coordinates.items[i];
        bool is_needed = false;
        for (int64_t k = 0; !is_needed && k < archive->entries.count; k++)
            is_needed = lies_along(archive->entries.items[k], coordinate);
        if (is_needed && !wk_entry_named(archive, coordinate->about.name) &&
            !add_item(set, export, coordinate, -1, storable))
            return false;
    }
    for (int64_t i = 0; i < archive->entries.count; i++)
        if (!add_item(set, export, archive->entries.items[i], i, storable)) return false;
    return true;
}

void wk_free_outgoing(wk_outgoing_set *set) {
    for (int64_t i = 0; i < set->count; i++) {
        wick_release(set->items[i].tensor);
        wk_variable_release(set->items[i].variable);
    }
    free(set->items);
    free(set->sizes.slots);
}
