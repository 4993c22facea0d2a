#include "io/archive.h"

#include "base/memory.h"
#include "io/keys.h"
#include "io/report.h"

#include <inttypes.h>
#include <stdlib.h>

wick_archive *wick_archive_new(void) { return wk_calloc(1, sizeof(wick_archive)); }

wick_archive *wk_keep_archive_if(wick_archive *archive, bool ok) {
    if (!ok) wick_archive_free(archive);
    return ok ? archive : NULL;
}

wick_archive *wick_archive_new_like(const wick_archive *model) {
    wick_archive *archive = wk_present(model, "archive") ? wick_archive_new() : NULL;
    if (!archive) return NULL;
    *archive = (wick_archive){.has_more_metadata = model->has_more_metadata,
                              model->most_held,
                              model->room,
                              model->copy,
                              model->join,
                              model->has_header};
    archive->typed_metadata = model->typed_metadata;
    if (model->typed_metadata.storage) wk_storage_retain(model->typed_metadata.storage);
    bool ok = (!model->path || (archive->path = wk_new_string("%s", model->path))) &&
              wk_copy_notes(&archive->metadata, &model->metadata);
    for (int64_t i = 0; ok && i < model->coordinates.count; i++) {
        const wk_entry *coordinate = model->coordinates.items[i];
        ok = wk_archive_add_coordinate(archive, coordinate->about.name, coordinate);
    }
    return wk_keep_archive_if(archive, ok);
}

void wk_entry_free(wk_entry *entry) {
    wick_release(entry->tensor);
    wick_release(entry->ticks);
    wk_chunked_release(entry->chunked);
    wk_variable_release(entry->variable);
    wk_source_close(&entry->member.bytes);
    wk_checksum_release(entry->member.checksum);
    wk_budget_release(entry->counted_bytes);
    free(entry);
}

static void free_entries(wk_entries *list) {
    for (int64_t i = 0; i < list->count; i++) wk_entry_free(list->items[i]);
    free((void *)list->items);
}

void wick_archive_free(wick_archive *archive) {
    if (!archive) return;
    free_entries(&archive->entries);
    free_entries(&archive->skipped);
    free_entries(&archive->unread);
    free_entries(&archive->coordinates);
    free(archive->record_dim);
    if (archive->own) archive->free_own(archive->own);
    for (int64_t i = 0; i < archive->key_count; i++) wk_keys_free(archive->keys[i]);
    free((void *)archive->keys);
    wk_cells_free(archive->cells);
    wick_release(archive->row_starts);
    free(archive->indices.slots);
    free(archive->path);
    free(archive->places.slots);
    free(archive->metadata.text);
    wk_source_close(&archive->typed_metadata);
    free(archive);
}

int64_t wk_archive_lookup(const wick_archive *archive, wk_span name) {
    const wk_map_value *index = wk_map_find(&archive->indices, name.data, name.length);
    return index ? index->number : -1;
}

static bool is_same_view(const wk_stored_array *a, const wk_stored_array *b) {
    size_t bytes = (size_t)a->ndim * sizeof *a->size;
    return a->type == b->type && a->big_endian == b->big_endian && a->order == b->order &&
           a->pitch == b->pitch && a->ndim == b->ndim && memcmp(a->size, b->size, bytes) == 0 &&
           (a->order != WK_STRIDED || memcmp(a->stride, b->stride, bytes) == 0);
}

/* Tensors that were added from memory are never tied: two names may hold equal values by chance. */
static bool find_tie(wick_archive *archive, int64_t at) {
    wk_entry *entry = archive->entries.items[at];
    entry->about.tied_to = -1;
    if (entry->tensor || entry->is_text || entry->about.stored_bytes == 0) return true;
    const uintptr_t place[] = {
        (uintptr_t)(entry->make ? entry->context : entry->member.bytes.data),
        entry->array.offset ^
            wk_hash(0, entry->array.size, (size_t)entry->array.ndim * sizeof(int64_t))};
    wk_map_value *first = wk_map_add(&archive->places, place, sizeof place);
    if (!first) return false;
    if (!first->number) first->number = at + 1;
    const wk_entry *other = archive->entries.items[first->number - 1];
    if (other != entry && other->make == entry->make &&
        other->array.offset == entry->array.offset && is_same_view(&other->array, &entry->array))
        entry->about.tied_to = first->number - 1;
    return true;
}

static bool index_entry(wick_archive *archive, int64_t at) {
    const char *name = archive->entries.items[at]->about.name;
    wk_map_value *index = wk_map_add(&archive->indices, name, strlen(name));
    if (index) index->number = at;
    if (index && find_tie(archive, at)) return true;
    if (index) wk_map_remove(&archive->indices, name, strlen(name));
    return false;
}

void wk_archive_reindex(wick_archive *archive) {
    wk_map_clear(&archive->indices);
    wk_map_clear(&archive->places);
    for (int64_t i = 0; i < archive->entries.count; i++) index_entry(archive, i);
}

static wk_entry *append(wk_entries *list, wk_span name, const char *reason) {
    if (name.length > WK_MAX_NAME_BYTES)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "the name '%s' has %zu bytes; the limit is %d",
                            wk_quote(name).chars, name.length, WK_MAX_NAME_BYTES);
    if (list->count == WK_MAX_ENTRIES)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "it has more than %d names", WK_MAX_ENTRIES);
    if (!wk_make_room((void *)&list->items, list->count, sizeof(wk_entry *))) return NULL;
    size_t label_bytes = wk_write_label(NULL, name) + 1;
    size_t reason_bytes = wk_write_label(NULL, wk_span_of(reason)) + 1;
    size_t bytes = sizeof(wk_entry) + name.length + 1 + label_bytes + reason_bytes;
    size_t counted = list->count < WK_UNCOUNTED_ITEMS ? 0 : bytes + WK_INDEX_BYTES;
    wk_entry *entry = wk_calloc(1, bytes);
    if (!entry || (counted && !wk_budget_reserve(counted))) {
        free(entry);
        return NULL;
    }
    entry->counted_bytes = counted;
    char *label = entry->text + name.length + 1;
    if (name.length) memcpy(entry->text, name.data, name.length);
    wk_write_label(label, name);
    wk_write_label(label + label_bytes, wk_span_of(reason));
    entry->about = (wick_entry){.name = entry->text, .label = label, .shape = entry->array.size};
    entry->skipped_for = label + label_bytes;
    list->items[list->count++] = entry;
    return entry;
}

/* Of `model` it takes the array, and where the elements come from. */
static wk_entry *append_like(wk_entries *list, wk_span name, const wk_entry *model) {
    const wk_stored_array *array = &model->array;
    wk_layout layout;
    wk_entry *entry = wk_stored_layout(array, &layout) ? append(list, name, "") : NULL;
    if (!entry) return NULL;
    entry->tensor = wick_retain(model->tensor);
    entry->ticks = wick_retain(model->ticks);
    entry->chunked = wk_chunked_retain(model->chunked);
    entry->variable = wk_variable_retain(model->variable);
    entry->make = model->make;
    entry->context = model->context;
    entry->member = model->member;
    wk_checksum_retain(entry->member.checksum);
    if (entry->member.bytes.storage) wk_storage_retain(entry->member.bytes.storage);
    entry->array = *array;
    entry->is_text = model->is_text;
    wick_dtype type = model->chunked ? model->chunked->type : array->type;
    entry->about.stored_as = model->about.stored_as             ? model->about.stored_as
                             : array->is_duration               ? "duration"
                             : array->time_unit || model->ticks ? "time"
                                                                : wk_types[type].names[WK_NAME];
    entry->about.dtype = layout.dtype;
    entry->about.ndim = array->ndim;
    entry->about.stored_bytes = wk_bytes_of(type, sym_value(wk_numel(&layout)));
    entry->about.dims = wk_dims_of(model->variable);
    entry->about.is_coordinate = model->variable && model->variable->is_coordinate;
    return entry;
}

wk_entry *wk_archive_add_copy(wick_archive *archive, wk_span name, const wk_entry *model) {
    if (name.length && memchr(name.data, 0, name.length))
        return wk_fail_null(WICK_ERROR_FORMAT, "the name '%s' has a zero byte",
                            wk_quote(name).chars);
    if (wk_archive_lookup(archive, name) >= 0)
        return wk_fail_null(WICK_ERROR_FORMAT, "two tensors are named '%s'", wk_quote(name).chars);
    wk_entry *entry = append_like(&archive->entries, name, model);
    if (!entry || index_entry(archive, archive->entries.count - 1)) return entry;
    wk_entry_free(archive->entries.items[--archive->entries.count]);
    return NULL;
}

bool wk_archive_add_coordinate(wick_archive *archive, const char *name, const wk_entry *entry) {
    return append_like(&archive->coordinates, wk_span_of(name), entry);
}

wick_status wick_archive_add_entry(wick_archive *archive, const char *name,
                                   const wick_archive *from, int64_t index) {
    const wk_entry *entry = wk_present(archive, "archive") ? wk_entry_at(from, index) : NULL;
    return wk_status(
        entry && wk_check_loadable(from, entry) &&
        wk_archive_add_copy(archive, wk_span_of(name ? name : entry->about.name), entry));
}

static wk_stored_array array_like(const wick_tensor *tensor, wick_dtype type) {
    wk_stored_array array = {.type = type, .ndim = wk_ndim(tensor)};
    for (int d = 0; d < array.ndim; d++) array.size[d] = wk_size(tensor, d);
    return array;
}

wick_status wick_archive_add_later(wick_archive *archive, const char *name,
                                   const wick_tensor *model, wick_make_fn *make, void *context) {
    if (!wk_present(archive, "archive") || !wk_present(name, "name") ||
        !wk_present(model, "the model"))
        return wk_status(false);
    if (!make) return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the callback is NULL"));
    if (!wk_all_plain(model->layout.size, wk_ndim(model)))
        return wk_status(wk_fail(WICK_ERROR_UNSUPPORTED, "an entry's sizes must be numbers"));
    return wk_status(wk_archive_add_copy(
        archive, wk_span_of(name),
        &(wk_entry){.make = make, context, .array = array_like(model, wk_dtype(model))}));
}

bool wk_archive_add_stored(wick_archive *archive, wk_span name, const wk_member *member,
                           const wk_stored_array *array) {
    size_t available = member->deflated ? member->inflated_size : member->bytes.size;
    size_t end;
    if (!wk_check_stored(array, member->bytes.only_start ? SIZE_MAX : available, &end))
        return name.length && wk_blame(name);
    return wk_archive_add_copy(archive, name, &(wk_entry){.member = *member, *array});
}

wk_entry *wk_archive_add_like(wick_archive *archive, wk_span name, wk_entry model) {
    if (!model.tensor) return NULL;
    model.array = array_like(model.tensor, wk_stored_type(model.tensor));
    wk_entry *entry = wk_archive_add_copy(archive, name, &model);
    wick_release(model.tensor);
    return entry;
}

bool wk_archive_add_tensor(wick_archive *archive, wk_span name, wick_tensor *tensor) {
    return wk_archive_add_like(archive, name, (wk_entry){.tensor = tensor});
}

bool wk_archive_add_text(wick_archive *archive, wk_span name, const char *kind, int64_t rows,
                         int64_t bytes) {
    wk_entry *entry = wk_archive_add_copy(
        archive, name,
        &(wk_entry){.array = {WICK_INT64, .ndim = 1, .size = {rows}}, .is_text = true});
    if (!entry) return false;
    entry->about.stored_as = kind;
    entry->about.stored_bytes = bytes;
    return true;
}

bool wk_check_loadable(const wick_archive *archive, const wk_entry *entry) {
    if (!entry->is_text) return true;
    wk_set_error(WICK_ERROR_DTYPE, "it was read as text, which only a table can hold");
    return wk_blame_entry(archive, entry);
}

bool wk_archive_skip(wick_archive *archive, wk_span name, const char *reason) {
    return append(&archive->skipped, name, reason) != NULL;
}

bool wk_archive_note_unread(wick_archive *archive, wk_span name) {
    return append(&archive->unread, name, "");
}

bool wk_archive_skip_tensor(wick_archive *archive, wk_span name, const char *reason) {
    wk_entry *entry = append(&archive->skipped, name, reason);
    if (entry) entry->is_unread_tensor = true;
    return entry != NULL;
}

bool wk_copy_unread_tensors(wick_archive *archive, const wick_archive *from) {
    for (int64_t i = 0; i < from->skipped.count; i++) {
        const wk_entry *entry = from->skipped.items[i];
        if (entry->is_unread_tensor &&
            !wk_archive_skip_tensor(archive, wk_span_of(entry->about.name), entry->skipped_for))
            return false;
    }
    return true;
}

bool wk_archive_skip_failed(wick_archive *archive, wk_span name) {
    wick_status code = wick_error_code();
    if (code == WICK_ERROR_MEMORY || code == WICK_ERROR_CANCELLED || code == WICK_ERROR_IO)
        return false;
    return wk_archive_skip_tensor(archive, name,
                                  wk_phrase_of(WK_UNREADABLE "%s", wick_error_message()).chars);
}

wick_status wick_archive_add(wick_archive *archive, const char *name, wick_tensor *tensor) {
    return wk_status(wk_present(archive, "archive") && wk_present(name, "name") &&
                     wk_check_values(tensor) &&
                     wk_archive_add_tensor(archive, wk_span_of(name), wk_alias(tensor)));
}

const char *wick_stored_type_name(const char *name) {
    static const char *const kinds[] = {"text", "time", "duration", "decimal"};
    for (size_t i = 0; name && i < WK_COUNT(kinds); i++)
        if (strcmp(name, kinds[i]) == 0) return kinds[i];
    return name ? wk_types[wk_type_from_name(name)].names[WK_NAME] : NULL;
}

int64_t wick_archive_count(const wick_archive *archive) {
    return wk_present(archive, "archive") ? archive->entries.count : -1;
}

bool wick_archive_is_table(const wick_archive *archive) { return archive && archive->join; }

bool wick_archive_has_header(const wick_archive *archive) {
    return wick_archive_is_table(archive) && archive->has_header;
}

const wk_entry *wk_entry_at(const wick_archive *archive, int64_t index) {
    if (!wk_present(archive, "archive")) return NULL;
    if (index >= 0 && index < archive->entries.count) return archive->entries.items[index];
    /* So that a failed wick_archive_find keeps its message. */
    if (index == -1 && wick_error_code() != WICK_OK) return NULL;
    return wk_fail_null(WICK_ERROR_INDEX, "there is no entry %" PRId64 " among %" PRId64, index,
                        archive->entries.count);
}

const wick_entry *wick_archive_entry(const wick_archive *archive, int64_t index) {
    const wk_entry *entry = wk_entry_at(archive, index);
    return entry ? &entry->about : NULL;
}

bool wk_blame_entry(const wick_archive *archive, const wk_entry *entry) {
    const char *path = archive->path, *message = wick_error_message();
    /* A chunked array names itself, since it may be read long after. */
    if (path && strncmp(message, path, strlen(path)) == 0 && message[strlen(path)] == ':')
        return false;
    if (entry && *entry->about.name) wk_blame(wk_span_of(entry->about.name));
    if (path) wk_error_prefix(path);
    return false;
}
