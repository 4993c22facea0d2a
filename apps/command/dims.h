/* Dims by name, where an op's first operand comes straight from NetCDF, HDF5 or Zarr. */
#pragma once

#include "command/command.h"

/* Whether a word for this parameter is left for dims_resolve, as names. */
bool dims_are_named(const command *self, const argument *given);

/* If the names matter, it resolves that operand, the dims that are named, and keys and weights that
 * have names for theirs. What it does not resolve is left as it was. */
bool dims_resolve(command *self);

bool dims_are_kept_in(const char *path);

/* The results under the variable's name, with the names and coordinates of the dims that are left.
 * It needs `variable`. */
wick_archive *dims_describe(command *self, wick_tensor *const *results, size_t count,
                            const wick_list *named);
