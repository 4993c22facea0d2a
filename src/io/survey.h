/* Shards for a team. The ranks share the reading of the headers, and each then opens only the files
 * that it is to read. */
#pragma once

#include "io/open.h"

typedef struct wk_shard_file {
    const char *path, *name;
} wk_shard_file;

static inline wick_archive *wk_open_shard(wk_shard_file file, wick_load_opts opts) {
    opts.name = file.name;
    return wk_open_archive(file.path, &opts);
}

/* Whether a file is a table that is joined by its rows, and so by the names of its columns. */
static inline bool wk_joins_by_rows(const wick_archive *archive, const wick_load_opts *opts) {
    return archive->join && (opts->cat.as.integer == 0 || opts->cat.as.integer == -2);
}

/* A header alone does not show which columns are text. */
static inline bool wk_has_no_rows(const wick_archive *table) {
    return table->entries.count && table->entries.items[0]->about.shape[0] == 0;
}

/* A tensor for each file, which loads it when it is read. */
wick_list *wk_survey(const wk_shard_file *files, int64_t count, const wick_load_opts *opts);
