/* Settings that the CPU's memory and the GPUs share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* "512M" or "8G"; 0 for anything that is not a size. */
size_t wk_parse_bytes(const char *text);

/* What wick_set_cache_folder was given: absolute, or empty for none. */
const char *wk_cache_folder(void);

/* With its parents, for this user alone. Leaves errno from the last. */
bool wk_make_folder(const char *folder);
