/* Options structs, which start with their size and only grow. */
#pragma once

#include "base/error.h"

#include <string.h>

/* Fills `known` from a caller's struct, or NULL, built against an older or a newer header. */
static inline bool wk_read_options(void *known, size_t known_size, const void *given) {
    memset(known, 0, known_size);
    if (!given) return true;
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size < sizeof size || size > 4096)
        return wk_fail(WICK_ERROR_ARGUMENT, "the options' size is %zu; use WICK_OPTS", size);
    for (size_t i = known_size; i < size; i++) {
        if (((const char *)given)[i])
            return wk_fail(WICK_ERROR_UNSUPPORTED, "an option is set that this version lacks");
    }
    memcpy(known, given, size < known_size ? size : known_size);
    return true;
}
