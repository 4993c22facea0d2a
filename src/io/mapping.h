/* Storages over mapped files, which notice when the file changes under them. */
#pragma once

#include "tensor/storage.h"

#include <sys/stat.h>

/* Maps the whole of a regular file, as `status` describes it. Gives NULL, and no error, where it
 * cannot be mapped or a change could go unnoticed: the caller then reads it. */
wk_storage *wk_try_map(int fd, const struct stat *status);

/* Fails with "file changed" if the file may have been written since `before` was taken. */
bool wk_check_unchanged(int fd, const struct stat *before);
