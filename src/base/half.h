/* float16 and bfloat16 as bit patterns. Narrowing rounds to nearest, ties to even. The functions
 * have no branches that a compiler cannot turn into selects, so loops over them vectorise. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint32_t wk_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float wk_float_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline float wk_bfloat16_to_float(uint16_t h) {
    return wk_float_from_bits((uint32_t)h << 16);
}

static inline uint16_t wk_float_to_bfloat16(float x) {
    uint32_t bits = wk_float_bits(x);
    uint32_t rounded = bits + 0x7fff + ((bits >> 16) & 1);
    return (uint16_t)((x != x ? bits | 0x400000 : rounded) >> 16);
}

static inline float wk_float16_to_float(uint16_t h) {
    uint32_t magnitude = h & 0x7fffU;
    uint32_t bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    uint32_t subnormal = wk_float_bits((float)(int32_t)magnitude * 0x1p-24F);
    return wk_float_from_bits((magnitude < 0x400 ? subnormal : bits) | (uint32_t)(h >> 15) << 31);
}

static inline uint16_t wk_float_to_float16(float x) {
    uint32_t magnitude = wk_float_bits(x) & 0x7fffffff;
    uint32_t normal = (magnitude - (112U << 23) + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    /* Floats near 0.5 are 2^-24 apart, as float16 subnormals are, so the addition rounds. */
    uint32_t subnormal = wk_float_bits(wk_float_from_bits(magnitude) + 0.5F) - wk_float_bits(0.5F);
    uint32_t special = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    uint32_t finite = magnitude < 113U << 23 ? subnormal : normal;
    return (uint16_t)((magnitude >= 143U << 23 ? special : finite) | (wk_float_bits(x) >> 31)
                                                                         << 15);
}

/* Rounds to odd, so that rounding the float again to 16 bits equals rounding the double once. */
static inline float wk_double_to_odd_float(double x) {
    float nearest = (float)x;
    double back = nearest;
    uint32_t overshot = __builtin_fabs(back) > __builtin_fabs(x);
    return wk_float_from_bits((wk_float_bits(nearest) - overshot) | (back != x));
}
