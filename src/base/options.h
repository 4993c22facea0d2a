/* Options structs start with their size and only grow, so callers may be older or newer than us. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fills `ours`, of `size` bytes, from the caller's struct, which may be NULL. What an older caller
 * lacks is unset. Fails if a newer caller set something that this library does not know. */
bool wk_read_options(void *ours, size_t size, const void *theirs);
