/* A model's folder as transformers has it: model.safetensors, or numbered shards and their index.
 *
 * At every moment the folder holds a whole model, the old or the new. Shards are first written
 * under names of their own, and an index of those replaces the old one. Only then do they take the
 * names that the old shards may have had, and a second index. */
#include "base/memory.h"
#include "io/export.h"
#include "io/file/atomic.h"
#include "io/file/glob.h"
#include "io/formats/safetensors/safetensors.h"
#include "io/report.h"
#include "plan/team.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LONE "model.safetensors"
#define INDEX LONE ".index.json"
#define DIGITS "[0-9][0-9][0-9][0-9][0-9]"
#define STAGED ".wick-shard-"

typedef struct saving {
    const wick_archive *archive;
    wick_save_opts opts; /* whose directory is the folder */
    int folder;
    int *shard_of; /* each entry's */
    int count, staged;
    int64_t total_bytes;
    wk_phrase prefix; /* of the staged names */
} saving;

/* In order, and as many as fit; a tensor that is larger has a shard to itself. */
static bool deal(saving *s, int64_t most) {
    const wk_export export = {s->archive, &s->opts};
    int64_t used = 0;
    s->count = 1;
    for (int64_t i = 0; i < s->archive->entries.count; i++) {
        int64_t twin = wk_noted_twin(s->archive, i);
        int64_t bytes =
            twin >= 0
                ? 0
                : wk_export_bytes(&export, i, wk_export_type(&export, i, WK_SAFETENSORS_NAME));
        if (used > 0 && bytes > 0 && bytes > most - used) s->count++, used = 0;
        used += bytes;
        s->total_bytes += bytes;
        s->shard_of[i] = twin >= 0 ? s->shard_of[twin] : s->count - 1;
    }
    return s->count <= WK_MOST_SHARDS ||
           wk_fail(WICK_ERROR_OVERFLOW, "there would be %d shards, and the limit is %d", s->count,
                   WK_MOST_SHARDS);
}

static wk_phrase name_of(const saving *s, int shard, bool is_staged) {
    return wk_phrase_of("%s%05d-of-%05d.safetensors", is_staged ? s->prefix.chars : "model-",
                        shard + 1, s->count);
}

static bool write_shard(const saving *s, int shard, const char *name) {
    wick_archive *part = wick_archive_new_like(s->archive);
    bool ok = part;
    if (ok) part->has_more_metadata &= shard == 0;
    for (int64_t i = 0; ok && i < s->archive->entries.count; i++)
        ok =
            s->shard_of[i] != shard || wick_archive_add_entry(part, NULL, s->archive, i) == WICK_OK;
    ok = ok && wick_archive_save(part, name, &s->opts) == WICK_OK;
    wick_archive_free(part);
    return ok;
}

static bool write_index(const saving *s, bool is_staged) {
    wk_atomic_file file;
    wk_sink sink;
    if (!wk_atomic_open(&file, INDEX, &s->opts)) return false;
    if (!wk_sink_open(&sink, NULL, 0, wk_atomic_write, &file)) return wk_atomic_close(&file, false);
    wk_put_format(&sink, "{\n  \"metadata\": {\"total_size\": %" PRId64 "},\n  \"weight_map\": {",
                  s->total_bytes);
    for (int64_t i = 0; i < s->archive->entries.count; i++) {
        const wick_entry *entry = &s->archive->entries.items[i]->about;
        if (wk_noted_twin(s->archive, i) >= 0) continue;
        wk_put_string(&sink, i ? ",\n    " : "\n    ");
        wk_put_json_string(&sink, entry->name);
        wk_put_format(&sink, ": \"%s\"", name_of(s, s->shard_of[i], is_staged).chars);
    }
    wk_put_string(&sink, "\n  }\n}\n");
    return wk_atomic_close(&file, wk_sink_close(&sink));
}

static bool remove_file(const saving *s, const char *name) {
    return unlinkat(s->folder, name, 0) == 0 || errno == ENOENT ||
           wk_fail_errno("remove the old model");
}

/* Where there are no hard links, the staged index is broken until the last one is in place. */
static bool publish(const saving *s, int shard) {
    wk_phrase staged = name_of(s, shard, true), name = name_of(s, shard, false);
    return remove_file(s, name.chars) &&
           (linkat(s->folder, staged.chars, s->folder, name.chars, 0) == 0 ||
            renameat(s->folder, staged.chars, s->folder, name.chars) == 0 ||
            wk_fail_errno("write"));
}

/* The shards of another count, and all that are staged, by this save or by one that was killed. */
static bool remove_other(void *context, const char *name) {
    const saving *s = context;
    wk_phrase ours = wk_phrase_of("-of-%05d.safetensors", s->count);
    bool is_other = fnmatch("model-" DIGITS "-of-" DIGITS ".safetensors", name, 0) == 0
                        ? s->count == 1 || !wk_ends_with(wk_span_of(name), ours.chars)
                        : strncmp(name, STAGED, strlen(STAGED)) == 0;
    return !is_other || remove_file(s, name);
}

/* A lone file comes before an index for those who read the folder. */
static bool write_model(saving *s) {
    if (s->count == 1) return write_shard(s, 0, LONE) && remove_file(s, INDEX);
    while (s->staged < s->count && write_shard(s, s->staged, name_of(s, s->staged, true).chars))
        s->staged++;
    if (s->staged < s->count || !write_index(s, true)) {
        while (s->staged-- > 0) (void)unlinkat(s->folder, name_of(s, s->staged, true).chars, 0);
        return false;
    }
    bool ok = remove_file(s, LONE);
    for (int shard = 0; ok && shard < s->count; shard++) ok = publish(s, shard);
    return ok && write_index(s, false);
}

bool wk_save_folder(const wick_archive *archive, const char *path, const wick_save_opts *opts) {
    size_t most = opts->shard ? wk_parse_bytes(opts->shard) : INT64_MAX;
    if (most == 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "shard must be a size such as 2G, not '%.40s'",
                       opts->shard);
    if (wk_team() || opts->rows || (opts->format && strcmp(opts->format, "safetensors") != 0))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "a folder is whole tensors as safetensors, written by one process");
    saving s = {archive, *opts,
                .shard_of = wk_calloc((size_t)archive->entries.count + 1, sizeof(int)),
                .prefix = wk_phrase_of(STAGED "%x-%lx-%lx-", (unsigned)getpid(),
                                       (unsigned long)time(NULL), (unsigned long)clock())};
    int parent = (int)opts->directory.as.integer;
    mode_t mask = opts->umask.as.integer == WK_PROCESS_UMASK ? 0 : (mode_t)opts->umask.as.integer;
    bool ok = s.shard_of && deal(&s, (int64_t)(most < INT64_MAX ? most : INT64_MAX));
    bool is_new = ok && mkdirat(parent, path, ACCESSPERMS & ~mask) == 0;
    ok = ok && (is_new || errno == EEXIST || wk_fail_errno("make the folder"));
    s.folder = ok ? openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    ok = ok && (s.folder >= 0 || wk_fail_errno("write"));
    if (ok && is_new && opts->umask.as.integer != WK_PROCESS_UMASK)
        (void)fchmod(s.folder, ACCESSPERMS & ~mask);
    s.opts.directory = WICK_INT(s.folder);
    s.opts.shard = NULL;
    ok = ok && write_model(&s) && wk_each_name(s.folder, remove_other, &s);
    if (s.folder >= 0) close(s.folder);
    if (!ok && is_new) (void)unlinkat(parent, path, AT_REMOVEDIR);
    free(s.shard_of);
    return ok;
}
