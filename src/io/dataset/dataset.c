/* From what a format has found to an archive's entries and coordinates. */
#include "io/dataset/dataset.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/times.h"
#include "text/number.h"

#include <stdlib.h>

enum { MOST_TIME_DIMS = 2 }; /* times are decoded whole, so a larger array stays numbers */

bool wk_begin_dataset(wk_dataset *self, wick_archive *archive, const wk_source *file) {
    *self = (wk_dataset){archive, .globals = wk_variable_new()};
    return self->globals && wk_source_keep(&self->file, file);
}

struct wk_found *wk_add_found(wk_dataset *self, wk_span name) {
    if (self->count == WK_MAX_ENTRIES)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "it has more than %d names", WK_MAX_ENTRIES);
    if (!wk_make_room((void *)&self->items, self->count, sizeof *self->items)) return NULL;
    struct wk_found *added = &self->items[self->count++];
    *added = (struct wk_found){wk_new_string("%.*s", (int)name.length, name.data)};
    return added->name && (added->variable = wk_variable_new()) ? added : NULL;
}

/* Those that an attribute of `owner` names. Its bounds count time as it does. */
static void mark_named(const wk_map *by_name, const struct wk_found *owner, const char *attribute) {
    int group = (int)(wk_base_name(owner->name) - owner->name);
    for (const char *at = wk_text_attribute(owner->variable, attribute); at && *at;) {
        int length = (int)strcspn(at, " ");
        wk_phrase name = wk_phrase_of("%.*s%.*s", group, owner->name, length, at);
        const wk_map_value *found = wk_map_find(by_name, name.chars, strlen(name.chars));
        wk_variable *named = found ? found->pointer : NULL;
        if (named && named != owner->variable) named->is_coordinate = true;
        if (named && strcmp(attribute, "bounds") == 0) wk_read_clock(named, owner->variable);
        at += length + (at[length] != '\0');
    }
}

static bool mark_coordinates(wk_dataset *self) {
    static const char *const pointers[] = {"coordinates", "bounds", "climatology", "grid_mapping"};
    wk_map by_name = {0};
    bool ok = true;
    for (int64_t i = 0; ok && i < self->count; i++) {
        const struct wk_found *each = &self->items[i];
        wk_map_value *place = wk_map_add(&by_name, each->name, strlen(each->name));
        if ((ok = place)) place->pointer = each->variable;
        each->variable->is_coordinate = wk_is_axis(each->variable, each->name);
    }
    for (int64_t i = 0; ok && i < self->count; i++)
        for (size_t k = 0; k < WK_COUNT(pointers); k++)
            mark_named(&by_name, &self->items[i], pointers[k]);
    free(by_name.slots);
    return ok;
}

static bool add_variable(wick_archive *archive, const struct wk_found *found) {
    wk_span name = wk_span_of(found->name);
    wk_entry model = {.chunked = found->array, .variable = found->variable};
    wk_read_clock(found->variable, found->variable);
    if (!wk_read_packing(found->array, found->variable) ||
        !(model.tensor = wk_tensor_of_array(found->array)))
        return wk_archive_skip_failed(archive, name);
    if (found->variable->unit && found->array->ndim <= MOST_TIME_DIMS) {
        model.ticks = model.tensor;
        model.array.ndim = found->array->ndim;
        memcpy(model.array.size, found->array->size, sizeof model.array.size);
        model.tensor = wk_load_times(archive, &model, WK_WHOLE_TIME);
    }
    bool is_read = model.tensor;
    wk_entry *entry = wk_archive_add_like(archive, name, model);
    wick_release(model.ticks);
    if (!is_read) return wk_archive_skip_failed(archive, name);
    return entry &&
           (!entry->about.is_coordinate || wk_archive_add_coordinate(archive, found->name, entry));
}

/* An unlimited dim, else an axis of time, else the first dim of the variable that has the most. */
static bool choose_record_dim(wick_archive *archive) {
    const wk_entry *best = NULL;
    for (int64_t i = 0, best_rank = -1; i < archive->entries.count; i++) {
        const wk_entry *entry = archive->entries.items[i];
        bool is_clock = entry->ticks && wk_is_axis(entry->variable, entry->about.name);
        int64_t rank = entry->about.ndim + 2 * WICK_MAX_DIMS *
                                               (4 * !!entry->variable->unlimited + 2 * is_clock +
                                                !entry->about.is_coordinate);
        if (entry->about.dims && rank > best_rank) best = entry, best_rank = rank;
    }
    if (!best) return true;
    unsigned unlimited = best->variable->unlimited;
    return (archive->record_dim =
                wk_new_string("%s", best->about.dims[unlimited ? __builtin_ctz(unlimited) : 0]));
}

static bool add_note(wick_archive *archive, const wk_attribute *attribute) {
    if (!attribute->type)
        return wk_add_note(&archive->metadata, wk_span_of(attribute->name),
                           wk_span_of(attribute->values));
    char *text = wk_calloc((size_t)attribute->count + 1, WK_NUMBER_ROOM), *end = text;
    for (int64_t i = 0; text && i < attribute->count; i++) {
        if (i) *end++ = ' ';
        end = wk_print_attribute(end, attribute, i);
    }
    bool ok = text && wk_add_note(&archive->metadata, wk_span_of(attribute->name),
                                  (wk_span){text, (size_t)(end - text)});
    free(text);
    return ok;
}

bool wk_finish_dataset(wk_dataset *self, bool listed) {
    wick_archive *archive = self->archive;
    bool ok = listed && mark_coordinates(self);
    for (struct wk_found *each = self->items; each && each < self->items + self->count; each++) {
        ok = ok && (!each->array || add_variable(archive, each));
        free(each->name);
        wk_chunked_release(each->array);
        wk_variable_release(each->variable);
    }
    for (int64_t i = 0; ok && i < self->globals->attribute_count; i++)
        ok = add_note(archive, self->globals->attributes[i]);
    wk_variable_release(self->globals);
    free(self->items);
    wk_source_drop_pages(&self->file);
    wk_source_close(&self->file);
    archive->is_gridded = true;
    return ok && choose_record_dim(archive);
}
