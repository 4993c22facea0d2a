#include "kernels/move/convert.h"

#include "base/half.h"

#if defined(__F16C__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* One loop is written below, and specialised for each pair of dtypes by constant arguments. Values
 * travel in the narrowest type that holds them, so that the loops vectorise well. */

/* The bits of an E4M3 are those of a float16 that is 256 times smaller; all ones is NaN. */
WK_INLINE float float_of_e4m3(uint32_t byte) {
    uint32_t magnitude = byte & 0x7f;
    uint32_t bits = wk_float_bits(wk_float16_to_float((uint16_t)(magnitude << 7)) * 0x1p8F);
    return wk_float_from_bits((magnitude == 0x7f ? 0x7fc00000 : bits) | byte >> 7 << 31);
}

/* The code of the nearest magnitude, ties to even. `least` is the type's least normal value. */
WK_INLINE uint32_t round_to_float8(float x, int fraction_bits, float least) {
    float size = __builtin_fabsf(x), carrier = least * (float)(1 << (23 - fraction_bits));
    if (size < least) return wk_float_bits(size + carrier) - wk_float_bits(carrier);
    int dropped = 23 - fraction_bits;
    uint32_t bits = wk_float_bits(size) - wk_float_bits(least) + (1U << 23);
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

static void encode_e4m3(void *restrict to, const void *restrict from, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        float x = ((const float *)from)[i];
        uint32_t code = round_to_float8(x, 3, 0x1p-6F);
        ((uint8_t *)to)[i] = (uint8_t)((code < 0x7f ? code : 0x7f) | wk_float_bits(x) >> 31 << 7);
    }
}

/* A NaN keeps the top of its payload. */
static void encode_e5m2(void *restrict to, const void *restrict from, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        float x = ((const float *)from)[i];
        uint32_t code = round_to_float8(x, 2, 0x1p-14F), payload = wk_float_bits(x) >> 21 & 3;
        code = x != x ? 0x7c | payload | !payload : code < 0x7c ? code : 0x7c;
        ((uint8_t *)to)[i] = (uint8_t)(code | wk_float_bits(x) >> 31 << 7);
    }
}

WK_INLINE int32_t load_int32(const void *from, int64_t i, wick_dtype dtype) {
    if (dtype == WK_UINT16) return ((const uint16_t *)from)[i];
    switch (dtype) {
    case WICK_INT8: return ((const int8_t *)from)[i];
    case WICK_INT16: return ((const int16_t *)from)[i];
    case WICK_INT32: return ((const int32_t *)from)[i];
    default: return ((const uint8_t *)from)[i];
    }
}

WK_INLINE float load_float(const void *from, int64_t i, wick_dtype dtype) {
    if (dtype == WK_FLOAT8_E4M3) return float_of_e4m3(((const uint8_t *)from)[i]);
    if (dtype == WK_FLOAT8_E5M2)
        return wk_float16_to_float((uint16_t)(((const uint8_t *)from)[i] << 8));
    switch (dtype) {
    case WICK_FLOAT16: return wk_float16_to_float(((const uint16_t *)from)[i]);
    case WICK_BFLOAT16: return wk_bfloat16_to_float(((const uint16_t *)from)[i]);
    default: return ((const float *)from)[i];
    }
}

WK_INLINE void store_integer(void *to, int64_t i, wick_dtype dtype, int64_t x) {
    switch (wk_itemsize(dtype)) {
    case 1: ((uint8_t *)to)[i] = dtype == WICK_BOOL8 ? x != 0 : (uint8_t)x; break;
    case 2: ((int16_t *)to)[i] = (int16_t)x; break;
    case 4: ((int32_t *)to)[i] = (int32_t)x; break;
    default: ((int64_t *)to)[i] = x; break;
    }
}

WK_INLINE int32_t saturate_int32(double x) {
    double below = x < INT32_MAX ? x : INT32_MAX;
    return (int32_t)(x != x ? 0 : below > INT32_MIN ? below : INT32_MIN);
}

WK_INLINE int64_t saturate_int64(double x) {
    if (WK_LIKELY(__builtin_fabs(x) < 0x1p63)) return (int64_t)x;
    return x != x ? 0 : x > 0 ? INT64_MAX : INT64_MIN;
}

WK_INLINE void store_double(void *to, int64_t i, wick_dtype dtype, double x) {
    switch (dtype) {
    case WICK_BOOL8: ((uint8_t *)to)[i] = x != 0; break;
    case WICK_INT64: ((int64_t *)to)[i] = saturate_int64(x); break;
    case WICK_FLOAT16: ((uint16_t *)to)[i] = wk_float_to_float16(wk_double_to_odd_float(x)); break;
    case WICK_BFLOAT16:
        ((uint16_t *)to)[i] = wk_float_to_bfloat16(wk_double_to_odd_float(x));
        break;
    case WICK_FLOAT32: ((float *)to)[i] = (float)x; break;
    case WICK_FLOAT64: ((double *)to)[i] = x; break;
    default: store_integer(to, i, dtype, saturate_int32(x)); break;
    }
}

WK_INLINE void store_float(void *to, int64_t i, wick_dtype dtype, float x) {
    switch (dtype) {
    case WICK_BOOL8: ((uint8_t *)to)[i] = x != 0; break;
    case WICK_FLOAT16: ((uint16_t *)to)[i] = wk_float_to_float16(x); break;
    case WICK_BFLOAT16: ((uint16_t *)to)[i] = wk_float_to_bfloat16(x); break;
    case WICK_FLOAT32: ((float *)to)[i] = x; break;
    default: store_double(to, i, dtype, x); break;
    }
}

WK_INLINE void convert_one(void *to, wick_dtype target, const void *from, wick_dtype source,
                           int64_t i) {
    if (source == WICK_FLOAT64) {
        store_double(to, i, target, ((const double *)from)[i]);
    } else if (wk_is_floating(source)) {
        store_float(to, i, target, load_float(from, i, source));
    } else if (source == WICK_INT64 || source == WK_UINT32) {
        int64_t x = source == WK_UINT32 ? ((const uint32_t *)from)[i] : ((const int64_t *)from)[i];
        if (!wk_is_floating(target)) {
            store_integer(to, i, target, x);
        } else if (target == WICK_FLOAT32) {
            store_float(to, i, target, (float)x);
        } else {
            store_double(to, i, target, (double)x);
        }
    } else if (!wk_is_floating(target)) {
        store_integer(to, i, target, load_int32(from, i, source));
    } else if (target == WICK_FLOAT32 || (source != WICK_INT32 && target != WICK_FLOAT64)) {
        store_float(to, i, target, (float)load_int32(from, i, source));
    } else {
        store_double(to, i, target, load_int32(from, i, source));
    }
}

/* Before AVX-512 no vector instruction makes an int64 of a float, but one makes an int32. */
WK_INLINE bool truncate_small(int64_t *restrict to, const void *restrict from, wick_dtype source,
                              int64_t count) {
    int32_t large = 0;
    for (int64_t i = 0; i < count; i++) {
        float x =
            source == WICK_FLOAT32 ? ((const float *)from)[i] : (float)((const double *)from)[i];
        large |= !(__builtin_fabsf(x) < 0x1p31F);
    }
    for (int64_t i = 0; !large && i < count; i++) {
        to[i] = source == WICK_FLOAT32 ? (int32_t)((const float *)from)[i]
                                       : (int32_t)((const double *)from)[i];
    }
    return !large;
}

#if defined(__F16C__)
/* Sixteen at a time, in half the steps that the compiler finds. */

WK_INLINE void widen_bfloat16s(float *to, const uint16_t *from) {
    __m256i x = _mm256_permute4x64_epi64(_mm256_loadu_si256((const void *)from), 0xd8);
    _mm256_storeu_si256((void *)to, _mm256_unpacklo_epi16(_mm256_setzero_si256(), x));
    _mm256_storeu_si256((void *)(to + 8), _mm256_unpackhi_epi16(_mm256_setzero_si256(), x));
}

/* False, having done nothing, if one is NaN. */
WK_INLINE bool round_to_bfloat16s(uint16_t *to, const float *from) {
    typedef uint32_t words __attribute__((vector_size(32)));
    __m256 a = _mm256_loadu_ps(from), b = _mm256_loadu_ps(from + 8);
    if (WK_UNLIKELY(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_UNORD_Q)))) return false;
    words low = ((words)a + 0x7fff + ((words)a >> 16 & 1)) >> 16;
    words high = ((words)b + 0x7fff + ((words)b >> 16 & 1)) >> 16;
    __m256i packed = _mm256_packus_epi32((__m256i)low, (__m256i)high);
    _mm256_storeu_si256((void *)to, _mm256_permute4x64_epi64(packed, 0xd8));
    return true;
}
#endif

WK_INLINE void convert(void *restrict to, wick_dtype target, const void *restrict from,
                       wick_dtype source, int64_t count) {
    if (source == target) {
        memcpy(to, from, count * wk_itemsize(source));
        return;
    }
    if ((source == WICK_FLOAT32 || source == WICK_FLOAT64) && target == WICK_INT64 &&
        truncate_small(to, from, source, count))
        return;
    int64_t i = 0;
#if defined(__F16C__)
    for (; source == WICK_FLOAT16 && target == WICK_FLOAT32 && i + 8 <= count; i += 8) {
        _mm256_storeu_ps((float *)to + i, _mm256_cvtph_ps(_mm_loadu_si128(
                                              (const void *)((const uint16_t *)from + i))));
    }
    for (; source == WICK_FLOAT32 && target == WICK_FLOAT16 && i + 8 <= count; i += 8) {
        _mm_storeu_si128(
            (void *)((uint16_t *)to + i),
            _mm256_cvtps_ph(_mm256_loadu_ps((const float *)from + i), _MM_FROUND_TO_NEAREST_INT));
    }
    for (; source == WICK_BFLOAT16 && target == WICK_FLOAT32 && i + 16 <= count; i += 16)
        widen_bfloat16s((float *)to + i, (const uint16_t *)from + i);
    for (; source == WICK_FLOAT32 && target == WICK_BFLOAT16 && i + 16 <= count; i += 16)
        if (!round_to_bfloat16s((uint16_t *)to + i, (const float *)from + i)) break;
#elif defined(__aarch64__)
    for (; source == WICK_FLOAT16 && target == WICK_FLOAT32 && i + 4 <= count; i += 4)
        vst1q_f32((float *)to + i, vcvt_f32_f16((float16x4_t)vld1_u16((const uint16_t *)from + i)));
    for (; source == WICK_FLOAT32 && target == WICK_FLOAT16 && i + 4 <= count; i += 4)
        vst1_u16((uint16_t *)to + i, (uint16x4_t)vcvt_f16_f32(vld1q_f32((const float *)from + i)));
#endif
    for (; i < count; i++) convert_one(to, target, from, source, i);
}

// clang-format off
#define EACH_TARGET(X, S) \
    X(S##_to_bool, S, WICK_BOOL8) X(S##_to_uint8, S, WICK_UINT8) X(S##_to_int8, S, WICK_INT8) \
    X(S##_to_int16, S, WICK_INT16) X(S##_to_int32, S, WICK_INT32) X(S##_to_int64, S, WICK_INT64) \
    X(S##_to_float16, S, WICK_FLOAT16) X(S##_to_bfloat16, S, WICK_BFLOAT16) \
    X(S##_to_float32, S, WICK_FLOAT32) X(S##_to_float64, S, WICK_FLOAT64)
#define EACH_PAIR(X) \
    EACH_TARGET(X, WICK_BOOL8) EACH_TARGET(X, WICK_UINT8) EACH_TARGET(X, WICK_INT8) \
    EACH_TARGET(X, WICK_INT16) EACH_TARGET(X, WICK_INT32) EACH_TARGET(X, WICK_INT64) \
    EACH_TARGET(X, WICK_FLOAT16) EACH_TARGET(X, WICK_BFLOAT16) EACH_TARGET(X, WICK_FLOAT32) \
    EACH_TARGET(X, WICK_FLOAT64) EACH_TARGET(X, WK_UINT16) EACH_TARGET(X, WK_UINT32) \
    EACH_TARGET(X, WK_FLOAT8_E4M3) EACH_TARGET(X, WK_FLOAT8_E5M2)
// clang-format on

#define SPECIALISE(name, source, target)                                            \
    static void name(void *restrict to, const void *restrict from, int64_t count) { \
        convert(to, target, from, source, count);                                   \
    }
#define ENTRY(name, source, target) [source][target] = (name),

EACH_PAIR(SPECIALISE)

const wk_convert_kernels WK_FOR_ISA(wk_convert) = {{[WICK_INT32][WK_UINT16] = WICK_INT32_to_int16,
                                                    [WICK_INT64][WK_UINT32] = WICK_INT64_to_int32,
                                                    [WICK_INT64][WK_UINT64] = WICK_INT64_to_int64,
                                                    [WICK_FLOAT32][WK_FLOAT8_E4M3] = encode_e4m3,
                                                    [WICK_FLOAT32][WK_FLOAT8_E5M2] = encode_e5m2,
                                                    EACH_PAIR(ENTRY)}};
