/* Loading stored elements into lanes, which may be wider. CPU only. */
#pragma once

#include "kernels/vector/vector.h"

enum { LOAD_BYTES = LANES * sizeof(element) };

FN lane lane_of(const char *from) {
    element x;
    memcpy(&x, from, sizeof x);
#if ELEMENT_IS(bf16)
    return wk_bfloat16_to_float(x);
#else
    return x;
#endif
}

/* GCC splits generic conversions into half-width steps, so the loads are spelled out. */
#if defined(__AVX512F__)
#define X86_HALF(name) _mm256_##name
#elif defined(__AVX2__)
#define X86_HALF(name) _mm_##name
#endif

FN vec v_load_elements(const char *from) {
#if defined(X86_HALF) && ELEMENT_IS(f32) && LANE_IS(f64)
    return X86(cvtps_pd)(X86_HALF(loadu_ps)((const float *)from));
#elif defined(__AVX512F__) && ELEMENT_IS(bf16) && LANE_IS(f64)
    __m256i widened = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
    return _mm512_cvtps_pd((__m256)_mm256_slli_epi32(widened, 16));
#elif defined(X86_HALF) && ELEMENT_IS(bf16) && LANE_IS(f64)
    return _mm256_cvtps_pd((__m128)_mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadu_si64(from)));
#elif defined(X86_HALF) && ELEMENT_IS(bf16)
    typedef long long halves __attribute__((vector_size(LOAD_BYTES), aligned(1), may_alias));
    return (vec)X86(slli_epi32)(X86(cvtepu16_epi32)(*(const halves *)from), 16);
#elif defined(X86_HALF) && ELEMENT_IS(u8) && LANE_IS(f64)
    int32_t four;
    memcpy(&four, from, sizeof four);
    __m128i bytes = LANES == 8 ? _mm_loadu_si64(from) : _mm_cvtsi32_si128(four);
    return X86(cvtepi32_pd)(X86_HALF(cvtepu8_epi32)(bytes));
#elif defined(__aarch64__) && ELEMENT_IS(f32) && LANE_IS(f64)
    return vcvt_f64_f32((float32x2_t)vld1_u8((const uint8_t *)from));
#elif defined(__aarch64__) && ELEMENT_IS(bf16) && LANE_IS(f32)
    return (vec)vshll_n_u16((uint16x4_t)vld1_u8((const uint8_t *)from), 16);
#elif defined(__aarch64__) && ELEMENT_IS(bf16)
    uint32_t two;
    memcpy(&two, from, sizeof two);
    return vcvt_f64_f32(vget_low_f32((float32x4_t)vshll_n_u16(vcreate_u16(two), 16)));
#elif ELEMENT_IS(bf16)
    vec x = {0};
    for (int i = 0; i < LANES; i++) x[i] = lane_of(from + i * sizeof(element));
    return x;
#else
    typedef element stored __attribute__((vector_size(LOAD_BYTES)));
    stored x;
    memcpy(&x, from, sizeof x);
    return __builtin_convertvector(x, vec);
#endif
}

/* Reads nothing at or past `end`; the lanes from there on are 0. */
FN vec v_load_before(const char *from, const char *end) {
    if (WK_LIKELY(end - from >= LOAD_BYTES)) return v_load_elements(from);
#if defined(__AVX512F__)
    const x86_bits padded = _mm512_maskz_loadu_epi8(_bzhi_u64(~UINT64_C(0), end - from), from);
#else
    char padded[LOAD_BYTES] = {0};
    memcpy(padded, from, end - from);
#endif
    return v_load_elements((const char *)&padded);
}
