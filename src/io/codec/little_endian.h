/* Numbers as binary formats store them. */
#pragma once

#include <stdint.h>

/* An unsigned number of up to 8 bytes, at any alignment. */
static inline uint64_t wk_little_endian(const char *bytes, int count) {
    uint64_t number = 0;
    for (int i = 0; i < count; i++) number |= (uint64_t)(unsigned char)bytes[i] << 8 * i;
    return number;
}

static inline uint64_t wk_big_endian(const char *bytes, int count) {
    uint64_t number = 0;
    for (int i = 0; i < count; i++) number = number << 8 | (unsigned char)bytes[i];
    return number;
}
