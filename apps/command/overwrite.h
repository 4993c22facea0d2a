/* Keeps a command from replacing a file that its operands came from with less than the file held.
 */
#pragma once

#include "command/command.h"

/* Remembers an input. `is_whole` is false for one that was asked for some of its names. */
void overwrite_note_open(command *self, int fd, bool is_whole);

/* Fails if `path`, which lies in the open `folder`, is such an input and has entries or names that
 * the new file would lack. `written` is NULL for one tensor or a function. `replaced` is set to
 * such an input, unless it is a table, for the new file to keep its only name and its metadata. */
bool overwrite_check(command *self, int folder, const char *path, const wick_archive *written,
                     const wick_archive **replaced);
