#include "kernels/move/decode.h"

#include <math.h>
#include <string.h>

#define SWAP_EACH(bits)                                            \
    for (int64_t i = 0; i < count; i++) {                          \
        uint##bits##_t word;                                       \
        memcpy(&word, (const char *)from + i * size, sizeof word); \
        word = __builtin_bswap##bits(word);                        \
        memcpy((char *)to + i * size, &word, sizeof word);         \
    }

static void swap(void *restrict to, const void *restrict from, int64_t count, int64_t size) {
    if (size == 2) SWAP_EACH(16)
    if (size == 4) SWAP_EACH(32)
    if (size == 8) SWAP_EACH(64)
}

WK_INLINE void interleave_each(char *restrict to, const char *restrict from, int64_t count,
                               int64_t size, int64_t pitch) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t k = 0; k < size; k++) to[i * size + k] = from[k * pitch + i];
}

static void interleave(void *restrict to, const void *restrict from, int64_t count, int64_t size,
                       int64_t pitch) {
    switch (size) {
    case 2: interleave_each(to, from, count, 2, pitch); break;
    case 4: interleave_each(to, from, count, 4, pitch); break;
    case 8: interleave_each(to, from, count, 8, pitch); break;
    default: interleave_each(to, from, count, size, pitch);
    }
}

/* The usual case, of one missing value and no scale, has a loop of its own. */
#define RESCALE(name, real)                                                                \
    static void name(void *to, const void *from, int64_t count, const wk_rescaling *how) { \
        const real scale = (real)how->scale, offset = (real)how->offset;                   \
        real missing[WK_MOST_MISSING];                                                     \
        for (int k = 0; k < WK_MOST_MISSING; k++)                                          \
            missing[k] = k < how->missing_count ? (real)how->missing[k] : NAN;             \
        int64_t simple = !how->scales && how->missing_count == 1 ? count : 0;              \
        for (int64_t i = 0; i < simple; i++) {                                             \
            real x = ((const real *)from)[i];                                              \
            ((real *)to)[i] = x == missing[0] ? NAN : x;                                   \
        }                                                                                  \
        for (int64_t i = simple; i < count; i++) {                                         \
            real x = ((const real *)from)[i];                                              \
            bool is_missing = false;                                                       \
            for (int k = 0; k < WK_MOST_MISSING; k++) is_missing |= x == missing[k];       \
            ((real *)to)[i] = is_missing ? NAN : x * scale + offset;                       \
        }                                                                                  \
    }

RESCALE(rescale_floats, float)
RESCALE(rescale_doubles, double)

static uint32_t crc32c(const void *bytes, size_t count) {
    const uint32_t castagnoli = 0x82f63b78;
    const uint8_t *at = bytes, *end = at + count;
    uint32_t crc = UINT32_MAX;
#if defined(__SSE4_2__)
    for (unsigned long long word; end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        crc = (uint32_t)__builtin_ia32_crc32di(crc, word);
    }
#endif
    for (; at < end; at++) {
        crc ^= *at;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (castagnoli & -(crc & 1));
    }
    return ~crc;
}

const wk_decode_kernels WK_FOR_ISA(wk_decode) = {swap, interleave, rescale_floats, rescale_doubles,
                                                 crc32c};
