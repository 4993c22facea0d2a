/* What an op takes from a file besides numbers: keys for --by, columns by their bare names, and
 * the labels that --tsv prints. */
#pragma once

#include "command/command.h"

/* Sets the values of the op's `by` and `weights`, and of its input where one reading gives both.
 * It marks those as `is_resolved`. */
bool columns_resolve(command *self);

/* Turns the results so that each has a row for each of the command's labels. */
bool columns_face_labels(command *self, wick_tensor *const *results, size_t count,
                         wick_tensor **turned);

/* For dims.c. NULL if the verb has no such parameter, or it was not given. */
argument *columns_given(command *self, const char *name);

/* These resolve an argument. NULL fails, with the problem set already. */
bool columns_set_tensor(argument *given, wick_tensor *tensor);
bool columns_take_keys(command *self, argument *by, const wick_archive *archive);

/* FILE:NAME for each of the input's words, ending with NULL. */
const char *const *columns_beside_input(command *self, const argument *given, const char *name);
