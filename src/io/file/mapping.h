/* Storages over mapped files, which notice when the file changes under them. */
#pragma once

#include "tensor/storage.h"

#include <sys/stat.h>

/* Whether a change to a regular file, from now on, would be noticed. Sets no error. */
bool wk_can_watch(int fd, const struct stat *status);

/* Maps the whole of a file that can be watched, as `status` describes it. */
wk_storage *wk_map(int fd, const struct stat *status);

/* Fails with "file changed" if the file may have been written since `before` was taken. */
bool wk_check_unchanged(int fd, const struct stat *before);

/* The descriptor of a storage from wk_map; -1 for any other. */
int wk_mapped_file(const wk_storage *storage);
