#include "base/options.h"

#include "base/error.h"

#include <string.h>

enum { LARGEST_OPTIONS = 4096 };

bool wk_read_options(void *ours, size_t size, const void *theirs) {
    memset(ours, 0, size);
    if (!theirs) return true;
    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof(size_t) || their_size > LARGEST_OPTIONS ||
        their_size % sizeof(size_t) != 0) {
        return wk_fail(WICK_ERROR_ARGUMENT, "the options' size is %zu: make them with WICK_OPTS",
                       their_size);
    }
    for (size_t i = size; i < their_size; i++) {
        if (((const char *)theirs)[i] != 0) {
            return wk_fail(WICK_ERROR_UNSUPPORTED, "an option is newer than this library");
        }
    }
    memcpy(ours, theirs, their_size < size ? their_size : size);
    return true;
}
