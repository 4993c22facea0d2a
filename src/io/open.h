/* From a path to a listed archive, for the loader and for formats that name other files. */
#pragma once

#include "io/format.h"

/* Opens as the options say: through the caller's function, if there is one. Gives a descriptor,
 * or -1 with errno set and no error. */
int wk_open_path(const char *path, const wick_load_opts *opts);

/* Both that and wk_source_open. */
bool wk_open_source(wk_source *source, const char *path, const wick_load_opts *opts);

/* Whether a path that a file gives is relative, has no `..`, and is fit to print. */
bool wk_stays_inside(wk_span path);

/* Opens such a path from the folder of the archive's own file, and names it in any error. */
bool wk_open_beside(wk_source *source, const wick_archive *archive, wk_span path,
                    const wick_load_opts *opts);

/* Whether an errno value from opening says that there is no such file. */
bool wk_is_missing(int error);

/* Adds all that is in a file, which is only borrowed, to an archive whose `path` is the file's. */
bool wk_list_file(wick_archive *archive, int fd, const wick_load_opts *opts);

/* The same for a source, which it closes. `format` is NULL where the content and the name are to
 * tell. */
bool wk_list_source(wick_archive *archive, wk_source *source, const wk_format *format,
                    const wick_load_opts *opts);

/* Adds the checkpoint in a model's folder, and moves the archive's `path` on to that file. */
bool wk_list_folder(wick_archive *archive, int fd, const wick_load_opts *opts);

/* An empty archive for a file. `path` may be NULL. */
wick_archive *wk_archive_for(const char *path);

/* Chooses among the entries of an archive that was `listed`. On failure it frees the archive, and
 * puts its path in the message. */
wick_archive *wk_finish_archive(wick_archive *archive, bool listed, const wick_load_opts *opts);

/* Opens PATH or PATH:NAME, with options that have been read, and chooses among its entries. */
wick_archive *wk_open_archive(const char *path, const wick_load_opts *opts);

/* With `cat` set: many files as one tensor, or as an archive, which is a table if they are tables
 * that are joined by their rows. */
wick_tensor *wk_load_joined(const char *pattern, const wick_load_opts *opts);
wick_archive *wk_open_joined(const char *pattern, const wick_load_opts *opts);

/* Opens one or many, as `cat` says; and then wk_rank_keys. */
wick_archive *wk_open_ranked(const char *path, const wick_load_opts *opts, bool spells);

/* The one tensor that an archive stands for, as `dtype` and `meta` ask. */
wick_tensor *wk_tensor_of(const wick_archive *archive, const wick_load_opts *opts);

bool wk_read_load_options(wick_load_opts *opts, const wick_load_opts *given);
