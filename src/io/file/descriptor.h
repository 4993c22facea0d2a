/* What POSIX has no way to do with a descriptor. Failure leaves errno, and sets no error. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* A path that leads to the open file, whatever has become of its name. */
wk_phrase wk_path_to(int fd);

typedef enum wk_medium {
    WK_ELSEWHERE, /* or unknown: another machine may write it */
    WK_ON_LOCAL_DISK,
    WK_IN_RAM,
    WK_IN_PROC, /* where a link, as /dev/stdout leads to, stands for an open file and not a name */
} wk_medium;

wk_medium wk_medium_of(int fd);

/* As openat, for a folder that need not be readable, and only serves as the start of paths. */
int wk_open_folder(int base, const char *path);

/* A new file to write, which has no name until wk_name_file. Not every file system can. */
int wk_open_unnamed(int folder, mode_t mode);
bool wk_name_file(int fd, int folder, const char *name);

/* Has the disk begin on what was written, without waiting. A failure is left for fsync to find. */
void wk_start_writing_back(int fd);

/* Swaps two names. That is one step, where the file system can. */
bool wk_exchange(int base, const char *first, const char *second);

/* Removes a folder with all that is in it, as far as it can. It follows no link, and takes no
 * memory, so it serves after any failure. */
void wk_remove_tree(int base, const char *name);
