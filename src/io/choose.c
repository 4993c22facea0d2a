/* Choosing among an archive's entries by name, and saying what there is to choose from. */
#include "base/memory.h"
#include "io/archive.h"
#include "io/file/glob.h"
#include "io/keys.h"
#include "io/open.h"
#include "io/report.h"
#include "io/times.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAMES_ROOM = 150 };

typedef struct names {
    char chars[NAMES_ROOM + 3 * sizeof(wk_quoted)];
} names;

/* "a, b (text), c and 7 more" */
static names names_of(const wk_entries *list) {
    names text = {""};
    size_t used = 0;
    int64_t shown = 0;
    for (; shown < list->count; shown++) {
        const wk_entry *entry = list->items[shown];
        if (shown > 0 && used + strlen(entry->about.label) > NAMES_ROOM) break;
        bool explained = *entry->skipped_for;
        used += (size_t)snprintf(text.chars + used, sizeof text.chars - used, "%s%s%s%s%s",
                                 shown ? ", " : "", wk_quote_name(entry->about.name).chars,
                                 explained ? " (" : "", wk_quote_name(entry->skipped_for).chars,
                                 explained ? ")" : "");
    }
    if (shown < list->count)
        (void)snprintf(text.chars + used, sizeof text.chars - used, " and %" PRId64 " more",
                       list->count - shown);
    return text;
}

static const char *noun(const wick_archive *archive) { return archive->join ? "column" : "tensor"; }

static int64_t search(const wk_entries *list, const char *name) {
    for (int64_t i = 0; i < list->count; i++) {
        const wick_entry *about = &list->items[i]->about;
        if (strcmp(about->name, name) == 0 || strcmp(about->label, name) == 0) return i;
    }
    return -1;
}

static bool fail_none(const wick_archive *archive, const char *relation, const char *wanted) {
    const wk_entries *list = &archive->entries;
    bool nameless = list->count == 0 || (list->count == 1 && !*list->items[0]->about.name);
    return wk_fail(WICK_ERROR_ARGUMENT, "no %s %s '%s'; it has %s", noun(archive), relation,
                   wk_quote_name(wanted).chars, nameless ? "no names" : names_of(list).chars);
}

static int64_t find(const wick_archive *archive, const char *name) {
    int64_t index = wk_archive_lookup(archive, wk_span_of(name));
    if (index < 0 && strchr(name, '\\')) index = search(&archive->entries, name);
    if (index >= 0) return index;
    int64_t skipped = search(&archive->skipped, name);
    if (skipped >= 0)
        wk_set_error(WICK_ERROR_DTYPE, "'%s' cannot be loaded: it is %s", wk_quote_name(name).chars,
                     archive->skipped.items[skipped]->skipped_for);
    else
        fail_none(archive, "is named", name);
    return -1;
}

int64_t wick_archive_find(const wick_archive *archive, const char *name) {
    if (!wk_present(archive, "archive") || !wk_present(name, "name")) return -1;
    int64_t index = find(archive, name);
    if (index < 0) wk_blame_entry(archive, NULL);
    return index;
}

/* Whether all of the glob is one !(...). */
static bool is_exclusion(const char *glob) {
    if (strncmp(glob, "!(", 2) != 0) return false;
    const char *at = glob + 2;
    for (int depth = 1; *at && depth; at++) {
        depth += (*at == '(') - (*at == ')');
        at += *at == '\\' && at[1];
    }
    return !*at;
}

/* A name must pass every exclusion, and match one of the other globs if there are any. Each glob
 * ends with a zero byte. Matching can run out of memory. */
static bool is_wanted(wk_span globs, const char *name, bool *wanted) {
    bool is_excluded = false, is_asked_for = false, some_ask = false;
    const char *end = globs.data + globs.length;
    for (const char *glob = globs.data; glob < end; glob += strlen(glob) + 1) {
        bool matches, excludes = is_exclusion(glob);
        if (!wk_match(glob, name, WK_NAME_PATTERN, &matches)) return false;
        is_excluded |= excludes && !matches;
        is_asked_for |= !excludes && matches;
        some_ask |= !excludes;
    }
    *wanted = !is_excluded && (is_asked_for || !some_ask);
    return true;
}

/* Frees what is not `only`, if that is given, or else what the globs do not want. */
static bool keep(wk_entries *list, const wk_entry *only, wk_span globs) {
    int64_t kept = 0;
    bool ok = true;
    for (int64_t i = 0; i < list->count; i++) {
        wk_entry *entry = list->items[i];
        bool wanted = !only || entry == only;
        if (!only) ok = ok && is_wanted(globs, entry->about.name, &wanted);
        if (wanted)
            list->items[kept++] = entry;
        else
            wk_entry_free(entry);
    }
    list->count = kept;
    return ok;
}

static bool check_some_match(const wick_archive *archive, const char *glob) {
    bool found = false;
    for (int64_t i = 0; i < archive->entries.count && !found; i++) {
        if (!wk_match(glob, archive->entries.items[i]->about.name, WK_NAME_PATTERN, &found))
            return false;
    }
    return found || fail_none(archive, "matches", glob);
}

static bool keep_matching(wick_archive *archive, const char *lines) {
    char *copy = wk_new_string("%s", lines);
    if (!copy) return false;
    wk_span globs = {copy, strlen(copy) + 1};
    bool ok = true;
    for (char *rest = copy; ok && rest;) ok = check_some_match(archive, strsep(&rest, "\n"));
    ok = ok && keep(&archive->skipped, NULL, globs) && keep(&archive->entries, NULL, globs);
    free(copy);
    return ok && (archive->entries.count ||
                  wk_fail(WICK_ERROR_ARGUMENT, "every %s that matches is excluded", noun(archive)));
}

static bool is_of_dates(const wk_entry *entry) {
    return entry->ticks || (entry->array.time_unit && !entry->array.is_duration);
}

/* The array of times whose part the name is, unless it is an entry's own. Sets no error. */
static const wk_entry *find_times(const wick_archive *archive, wk_span name, wk_time_part *part) {
    if (wk_archive_lookup(archive, name) >= 0 || !(*part = wk_take_time_part(&name))) return NULL;
    int64_t index = wk_archive_lookup(archive, name);
    const wk_entry *entry = index < 0 ? NULL : archive->entries.items[index];
    return entry && is_of_dates(entry) ? entry : NULL;
}

/* Keys lie along the dims of the entry that they come from. */
static bool take_dims(wk_keys *keys, const wk_entry *entry) {
    if (keys) keys->about.dims = wk_dims_of(keys->variable = wk_variable_retain(entry->variable));
    return keys;
}

static bool add_entry_as_keys(wick_archive *archive, const wk_entry *entry) {
    return entry &&
           take_dims(is_of_dates(entry) ? wk_add_times_as_keys(archive, entry)
                                        : wk_add_keys(archive, wk_span_of(entry->about.name),
                                                      wk_load_entry(archive, entry, true), false),
                     entry);
}

static bool add_named_keys(wick_archive *archive, const char *name) {
    wk_time_part part;
    const wk_entry *times = find_times(archive, wk_span_of(name), &part);
    if (times)
        return take_dims(
            wk_add_keys(archive, wk_span_of(name), wk_load_times(archive, times, part), false),
            times);
    int64_t index = find(archive, name);
    return index >= 0 && add_entry_as_keys(archive, archive->entries.items[index]);
}

/* A table has taken its own, unless it is to be keys as a whole. */
static bool take_keys(wick_archive *archive, const wick_load_opts *opts) {
    if (!opts->keys || archive->key_count) return true;
    if (!*opts->keys && opts->name) return add_named_keys(archive, opts->name);
    if (!*opts->keys && archive->join)
        return wk_add_keys(archive, WK_NO_NAME, wick_archive_whole(archive), false);
    if (!*opts->keys)
        return archive->entries.count == 1
                   ? add_entry_as_keys(archive, archive->entries.items[0])
                   : wk_fail(WICK_ERROR_ARGUMENT, "choose the keys as FILE:NAME from %s",
                             names_of(&archive->entries).chars);
    char *copy = wk_new_string("%s", opts->keys);
    bool ok = copy;
    for (char *rest = copy; ok && rest;) ok = add_named_keys(archive, strsep(&rest, ","));
    free(copy);
    return ok;
}

/* Only its elements tell whether an array of times is int64. Among other entries, one that int64
 * does not hold is left out. */
static bool decode_times(wick_archive *archive) {
    for (int64_t i = 0; i < archive->entries.count; i++) {
        wk_entry **entry = &archive->entries.items[i];
        if (!(*entry)->array.time_unit || (*entry)->tensor) continue;
        wick_tensor *times = wk_load_times(archive, *entry, WK_WHOLE_TIME);
        if (times) {
            (*entry)->tensor = times;
            (*entry)->array.type = (*entry)->about.dtype = wk_dtype(times);
            (*entry)->array.order = WK_ROW_MAJOR;
            continue;
        }
        if (wick_error_code() != WICK_ERROR_OVERFLOW || archive->entries.count == 1 ||
            !wk_archive_skip_tensor(archive, wk_span_of((*entry)->about.name),
                                    "an array of times that nanoseconds do not hold"))
            return false;
        wk_entry_free(*entry);
        memmove((void *)entry, (void *)(entry + 1),
                (size_t)(--archive->entries.count - i--) * sizeof(wk_entry *));
        wk_archive_reindex(archive);
    }
    return true;
}

bool wk_archive_choose(wick_archive *archive, const wick_load_opts *opts) {
    if (!take_keys(archive, opts)) return false;
    if (wk_wants_only_keys(opts)) {
        keep(&archive->entries, &(wk_entry){0}, (wk_span){0});
        wk_archive_reindex(archive);
        archive->join = NULL;
        return true;
    }
    if (opts->name) {
        wk_span name = wk_span_of(opts->name);
        wk_time_part part;
        const wk_entry *times = find_times(archive, name, &part);
        if (times && !wk_archive_add_tensor(archive, name, wk_load_times(archive, times, part)))
            return false;
        int64_t index = find(archive, opts->name);
        if (index < 0) return false;
        keep(&archive->skipped, archive->entries.items[index], (wk_span){0});
        keep(&archive->entries, archive->entries.items[index], (wk_span){0});
        archive->join = NULL;
    }
    if (opts->match && !keep_matching(archive, opts->match)) return false;
    if (opts->name || opts->match) wk_archive_reindex(archive);
    if (!decode_times(archive)) return false;
    for (int64_t i = 0; opts->strict && i < archive->skipped.count; i++) {
        const wk_entry *entry = archive->skipped.items[i];
        if (entry->is_unread_tensor)
            return wk_fail(WICK_ERROR_DTYPE,
                           "'%s' cannot be read: it is %s; to leave it out, match '!(%s)'",
                           wk_quote_name(entry->about.name).chars, entry->skipped_for,
                           wk_quote_name(entry->about.name).chars);
    }
    if (archive->skipped.count)
        wk_warn(opts, "%s: left out %s", archive->path ? archive->path : "the input",
                names_of(&archive->skipped).chars);
    return true;
}

wick_status wick_archive_choose(wick_archive *archive, const wick_load_opts *opts) {
    wick_load_opts given;
    if (!wk_present(archive, "archive") || !wk_read_load_options(&given, opts))
        return wk_status(false);
    bool ok =
        wk_archive_choose(archive, &(wick_load_opts){.match = given.match, .strict = given.strict});
    wk_archive_reindex(archive);
    if (!ok) wk_blame_entry(archive, NULL);
    return wk_status(ok);
}

const wk_entry *wk_only_entry(const wick_archive *archive) {
    const wk_entries *list = &archive->entries;
    int64_t same = 1;
    while (same < list->count && list->items[same]->about.tied_to == 0) same++;
    if (same == list->count) return list->items[0];
    const wk_entry *data = NULL;
    int64_t coordinates = 0;
    for (int64_t i = 0; i < list->count; i++) {
        coordinates += list->items[i]->about.is_coordinate;
        if (!list->items[i]->about.is_coordinate) data = list->items[i];
    }
    bool has_others = false; /* of which one may well be what is wanted */
    for (int64_t i = 0; i < archive->skipped.count; i++)
        has_others |= archive->skipped.items[i]->is_unread_tensor;
    if (data && coordinates == list->count - 1 && !has_others) return data;
    if (list->count == 0 && archive->skipped.count)
        wk_set_error(WICK_ERROR_FORMAT, "it holds no tensor that can be read, only %s",
                     names_of(&archive->skipped).chars);
    else if (list->count == 0)
        wk_set_error(WICK_ERROR_FORMAT, "it holds no %s", archive->join ? "numbers" : "tensor");
    else
        wk_set_error(WICK_ERROR_ARGUMENT,
                     "it holds %" PRId64 " tensors; choose one as FILE:NAME from %s", list->count,
                     names_of(list).chars);
    wk_blame_entry(archive, NULL);
    return NULL;
}
