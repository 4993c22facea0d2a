/* The index of a sharded checkpoint: JSON whose "weight_map" names each tensor's file. */
#include "base/memory.h"
#include "io/formats/json/members.h"
#include "io/formats/safetensors/safetensors.h"
#include "io/open.h"
#include "io/report.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_INDEX_BYTES = 100000000,
    MAX_OTHER_MEMBERS = 64,
    SNIFFED_BYTES = 1 << 20,
};

typedef struct gathering {
    wick_archive *archive;
    const wick_load_opts *opts;
    wk_map by_name; /* the shards' archives */
    wk_map skipped; /* the names that they left out */
    wick_archive **shards;
    int64_t count;
    const char *folder; /* the index's, which is not terminated */
    int folder_length;
    int other_members;
    bool has_map;
} gathering;

/* The opener while a shard is being listed, by which an index knows that it is one. */
static int open_nothing(void *context, const char *path) {
    (void)context;
    (void)path;
    errno = ELOOP;
    return -1;
}

/* Beside the index as it was named, not where its links lead: a model cache is links to blobs. */
static wick_archive *add_shard(gathering *model, const char *name) {
    if (!wk_make_room((void *)&model->shards, model->count, sizeof(wick_archive *))) return NULL;
    wick_archive *shard = model->shards[model->count++] = wick_archive_new();
    if (shard) shard->path = wk_new_string("%.*s/%s", model->folder_length, model->folder, name);
    return shard && shard->path ? shard : NULL;
}

static const char *name_of(const gathering *model, const wick_archive *shard) {
    return shard->path + model->folder_length + 1;
}

static bool list_shard(wick_archive *shard, const wick_load_opts *opts) {
    wick_load_opts inner = *opts;
    inner.open = open_nothing;
    wk_source source;
    return wk_open_source(&source, shard->path, opts) &&
           wk_list_source(shard, &source, NULL, &inner);
}

static bool take_over_notes(gathering *model, wick_archive *shard) {
    wk_metadata *first = &model->archive->metadata, own = shard->metadata;
    if (!first->text) {
        *first = own;
        shard->metadata = (wk_metadata){0};
    } else if (own.text &&
               (own.size != first->size || memcmp(own.text, first->text, own.size) != 0)) {
        model->archive->has_more_metadata = true;
    }
    for (int64_t i = 0; i < shard->skipped.count; i++) {
        const wk_entry *entry = shard->skipped.items[i];
        wk_span name = wk_span_of(entry->about.name);
        wk_map_value *seen = wk_map_add(&model->skipped, name.data, name.length);
        if (!seen) return false;
        if (seen->number++) continue;
        if (!(entry->is_unread_tensor ? wk_archive_skip_tensor
                                      : wk_archive_skip)(model->archive, name, entry->skipped_for))
            return false;
    }
    return true;
}

static wick_archive *shard_named(gathering *model, wk_span name) {
    if (!wk_stays_inside(name))
        return wk_fail_null(WICK_ERROR_FORMAT, "the shard '%s' is not inside the index's folder",
                            wk_quote(name).chars);
    wk_map_value *known = wk_map_find(&model->by_name, name.data, name.length);
    if (known) return known->pointer;
    if (model->count == WK_MOST_SHARDS)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "it has more than %d shards", WK_MOST_SHARDS);
    wick_archive *shard = add_shard(model, name.data);
    if (!shard || !(known = wk_map_add(&model->by_name, name_of(model, shard), name.length)))
        return NULL;
    known->pointer = shard;
    if (list_shard(shard, model->opts) && take_over_notes(model, shard)) return shard;
    return wk_fail_null(wick_error_code(), "shard %s: %s", wk_quote(name).chars,
                        wick_error_message());
}

static bool take_entry(gathering *model, wk_span name, wk_span file) {
    const wick_archive *shard = shard_named(model, file);
    if (!shard) return false;
    int64_t index = wk_archive_lookup(shard, name);
    if (index < 0)
        return wk_map_find(&model->skipped, name.data, name.length) ||
               wk_fail(WICK_ERROR_FORMAT, "shard %s lacks '%s', which the index puts there",
                       wk_quote(file).chars, wk_quote(name).chars);
    return wk_archive_add_copy(model->archive, name, shard->entries.items[index]);
}

static bool read_weight(void *context, wk_scanner *text, wk_span name) {
    if (wk_peek(text) != '"')
        return wk_fail(WICK_ERROR_FORMAT, "weight_map has no file name for '%s'",
                       wk_quote(name).chars);
    size_t length;
    char *file = wk_next_string(text, &length);
    bool ok = file && take_entry(context, name, (wk_span){file, length});
    free(file);
    return ok;
}

static bool read_member(void *context, wk_scanner *text, wk_span name) {
    gathering *model = context;
    if (wk_span_is(name, "weight_map")) {
        model->has_map = true;
        return wk_each_member(text, read_weight, model);
    }
    if (++model->other_members > MAX_OTHER_MEMBERS)
        return wk_fail(WICK_ERROR_OVERFLOW, "it has more than %d members beside weight_map",
                       MAX_OTHER_MEMBERS);
    return wk_skip_value(text);
}

static bool is_same_data(const wk_entry *a, const wk_entry *b) {
    return a->tensor == b->tensor && a->member.bytes.data == b->member.bytes.data;
}

static bool skip_copy(wick_archive *archive, const char *shard, const char *name) {
    char *both = wk_new_string("%s/%s", shard, name);
    bool ok =
        both && wk_archive_skip_tensor(archive, wk_span_of(both), "a second tensor of that name");
    free(both);
    return ok;
}

/* transformers loads all that is in a shard, whether or not the index lists it. */
static bool add_unlisted(const gathering *model, const wick_archive *shard) {
    wick_archive *archive = model->archive;
    const wk_entries *entries = &shard->entries;
    bool ok = true;
    for (int64_t i = 0; ok && i < entries->count; i++) {
        const wk_entry *entry = entries->items[i];
        const wk_entry *listed = wk_entry_named(archive, entry->about.name);
        if (!listed)
            ok = wk_archive_add_copy(archive, wk_span_of(entry->about.name), entry);
        else if (!is_same_data(listed, entry))
            ok = skip_copy(archive, name_of(model, shard), entry->about.name);
    }
    return ok;
}

static bool gather(gathering *model, const wk_source *source) {
    wk_scanner text = {source->data, source->data, source->data + source->size};
    if (!wk_each_member(&text, read_member, model) || !wk_expect_end(&text)) return false;
    if (!model->has_map) return wk_fail(WICK_ERROR_FORMAT, "it has no weight_map at its top level");
    for (int64_t i = 0; i < model->count; i++)
        if (!add_unlisted(model, model->shards[i])) return false;
    return true;
}

static bool list_index(wick_archive *archive, const wk_source *source, const wick_load_opts *opts) {
    if (opts->open == open_nothing) return wk_fail(WICK_ERROR_FORMAT, "it is an index itself");
    if (!archive->path)
        return wk_fail(WICK_ERROR_FORMAT, "it is an index of shards, with no path to find them by");
    if (source->size > MAX_INDEX_BYTES)
        return wk_fail(WICK_ERROR_OVERFLOW, "the index is longer than %d bytes", MAX_INDEX_BYTES);
    const char *slash = strrchr(archive->path, '/');
    gathering model = {archive, opts, .folder = slash ? archive->path : ".",
                       .folder_length = slash ? (int)(slash - archive->path) : 1};
    bool ok = gather(&model, source);
    free(model.by_name.slots);
    free(model.skipped.slots);
    for (int64_t i = 0; i < model.count; i++) wick_archive_free(model.shards[i]);
    free((void *)model.shards);
    return ok;
}

static bool sniff_index(const wk_source *source) {
    static const char key[] = "\"weight_map\"";
    size_t size = source->size < SNIFFED_BYTES ? source->size : SNIFFED_BYTES;
    wk_scanner text = {source->data, source->data, source->data + size};
    const char *found = memmem(source->data, size, key, strlen(key));
    if (!found || wk_peek(&text) == '{') return found;
    /* An index with something before it, which is best refused as that. */
    bool is_text = !memchr(source->data, 0, (size_t)(found - source->data));
    text.at = found + strlen(key);
    return is_text && wk_accept(&text, ':') && wk_accept(&text, '{');
}

const wk_format wk_shards_format = {.sniff = sniff_index, .list = list_index};
