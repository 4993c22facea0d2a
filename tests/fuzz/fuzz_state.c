/* The input is a reducer's name, a zero byte, and a serialised state, whose checksum is put right
 * so that the checks behind it are reached. */
#include "harness.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { CHECKSUM_AT = 12, CHECKED_FROM = 16 };

static void restore(const wick_op *op, char *bytes, size_t size) {
    uint32_t checksum = libdeflate_crc32(0, bytes + CHECKED_FROM, size - CHECKED_FROM);
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
    wick_state *state = wick_state_new(op, NULL, 0);
    /* The second time it is merged with itself. */
    for (int i = 0; state && i < 2; i++) {
        if (wick_state_merge_serialized(state, bytes, size) == WICK_OK)
            wick_list_free(wick_state_finish(state));
    }
    wick_state_free(state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = terminated(data, size);
    size_t start = strlen(copy) + 1;
    const wick_op *op = wick_op_find(copy);
    if (op && size >= start + CHECKED_FROM) restore(op, copy + start, size - start);
    free(copy);
    return 0;
}
