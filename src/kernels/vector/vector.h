/* The vector vocabulary, for the CPU. vector_gpu.h gives the same words at one lane.
 *
 * A translation unit reads elements of one type, WK_ELEMENT, into lanes of one type, WK_LANE.
 * Text that is to run on both kinds of device may use:
 *   vec, mask, lane, LANES, FLOATING, FULL_RANGE, FN
 *   + - * / on vec, and with a constant; comparisons, which give a mask; & | ^ on masks
 *   the v_ functions above the line marked "CPU only" */
#pragma once

#include "base/half.h"
#include "kernels/kernel.h"

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define WK_DTYPE_u8 WICK_UINT8
#define WK_DTYPE_i32 WICK_INT32
#define WK_DTYPE_i64 WICK_INT64
#define WK_DTYPE_bf16 WICK_BFLOAT16
#define WK_DTYPE_f32 WICK_FLOAT32
#define WK_DTYPE_f64 WICK_FLOAT64

#define WK_ID_u8 1
#define WK_ID_i32 2
#define WK_ID_i64 3
#define WK_ID_bf16 4
#define WK_ID_f32 5
#define WK_ID_f64 6
#define LANE_IS(type) (WK_PASTE(WK_ID, WK_LANE) == WK_ID_##type)
#define ELEMENT_IS(type) (WK_PASTE(WK_ID, WK_ELEMENT) == WK_ID_##type)

#define FLOATING (LANE_IS(f32) || LANE_IS(f64))
/* Elements may be as large or as small as lanes, so that sums and squares can leave their range. */
#define FULL_RANGE ELEMENT_IS(f64)
#define WIDE_FLOAT LANE_IS(f64)
#define FN WK_INLINE

#if LANE_IS(f64)
typedef double lane;
typedef uint64_t lane_bits;
#elif LANE_IS(f32)
typedef float lane;
typedef uint32_t lane_bits;
#elif LANE_IS(i64)
typedef int64_t lane;
typedef uint64_t lane_bits;
#elif LANE_IS(i32)
typedef int32_t lane;
typedef uint32_t lane_bits;
#else
typedef uint8_t lane;
typedef uint8_t lane_bits;
#endif

#if ELEMENT_IS(bf16)
typedef uint16_t element;
#elif ELEMENT_IS(f32)
typedef float element;
#elif ELEMENT_IS(u8)
typedef uint8_t element;
#else
typedef lane element;
#endif

enum { LANES = WK_VECTOR_BYTES / sizeof(lane) };
typedef lane vec __attribute__((vector_size(WK_VECTOR_BYTES)));
typedef lane_bits bits __attribute__((vector_size(WK_VECTOR_BYTES)));
typedef __typeof__((vec){0} < (vec){0}) mask;

/* X86_FLOAT(add) is the intrinsic for this width and float type. */
#if defined(X86)
typedef long long x86_bits __attribute__((vector_size(WK_VECTOR_BYTES)));
#endif
#if defined(X86) && LANE_IS(f64)
#define X86_FLOAT(name) X86(name##_pd)
#elif defined(X86) && LANE_IS(f32)
#define X86_FLOAT(name) X86(name##_ps)
#endif

/* The same for aarch64: NEON_FLOAT(vsqrtq) is the intrinsic for this float type. */
#if defined(__aarch64__) && LANE_IS(f64)
#define NEON_FLOAT(name) name##_f64
#elif defined(__aarch64__) && LANE_IS(f32)
#define NEON_FLOAT(name) name##_f32
#endif

/* v_fma rounds once. */
#if defined(NEON_FLOAT) || (defined(X86_FLOAT) && defined(__FMA__))
#define FUSES_PRODUCTS 1
#endif

/* Subtracting zero changes no value, not even -0. */
FN vec v_splat(lane x) { return x - (vec){0}; }

FN mask v_not(mask m) { return ~m; }

FN vec v_select(mask m, vec yes, vec no) {
#if defined(X86_FLOAT) && WK_VECTOR_BYTES == 32
    return X86_FLOAT(blendv)(no, yes, (vec)m);
#elif defined(__AVX512F__)
    return (vec)_mm512_ternarylogic_epi32((x86_bits)m, (x86_bits)yes, (x86_bits)no, 0xca);
#else
    return (vec)((m & (mask)yes) | (~m & (mask)no));
#endif
}

/* `x` where the mask holds, and 0 elsewhere. */
FN vec v_keep(mask m, vec x) { return (vec)(m & (mask)x); }

FN bool v_any(mask m) {
#if defined(__AVX512F__)
    return _mm512_test_epi64_mask((x86_bits)m, (x86_bits)m) != 0;
#elif defined(X86)
    return X86(movemask_epi8)((x86_bits)m) != 0;
#elif defined(__aarch64__)
    return vmaxvq_u32((uint32x4_t)m) != 0;
#else
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (((halves)m)[0] | ((halves)m)[1]) != 0;
#endif
}

/* v_any, for a branch that is seldom taken. */
#define RARELY(m) WK_UNLIKELY(v_any(m))

FN mask v_isnan(vec x) {
    vec same = x;
    return x != same;
}

/* a > b ? a : b, so a NaN on either side gives b. */
FN vec v_greater(vec a, vec b) {
#if defined(X86_FLOAT)
    return X86_FLOAT(max)(a, b);
#elif defined(X86) && LANE_IS(u8)
    return (vec)X86(max_epu8)((x86_bits)a, (x86_bits)b);
#elif defined(__aarch64__) && LANE_IS(u8)
    return vmaxq_u8(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

/* a < b ? a : b, so a NaN on either side gives b. */
FN vec v_lesser(vec a, vec b) {
#if defined(X86_FLOAT)
    return X86_FLOAT(min)(a, b);
#elif defined(X86) && LANE_IS(u8)
    return (vec)X86(min_epu8)((x86_bits)a, (x86_bits)b);
#elif defined(__aarch64__) && LANE_IS(u8)
    return vminq_u8(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

/* `x`, or NaN where the mask holds. */
FN vec v_nan_where(mask m, vec x) { return (vec)(m | (mask)x); }

/* That makes a NaN of all ones; results get the usual one. */
FN vec v_usual_nan(vec x) {
#if FLOATING
    return v_select(v_isnan(x), v_splat(NAN), x);
#else
    return x;
#endif
}

/* NaN wins on either side. */
FN vec v_max(vec a, vec b) { return v_nan_where(v_isnan(a), v_greater(a, b)); }
FN vec v_min(vec a, vec b) { return v_nan_where(v_isnan(a), v_lesser(a, b)); }

FN bits v_bits(vec x) { return (bits)x; }
FN vec v_from_bits(bits x) { return (vec)x; }

FN vec v_abs(vec x) {
#if FLOATING
    return (vec)((bits)x & ~(bits)v_splat((lane)-0.0));
#elif LANE_IS(u8)
    return x;
#else
    return v_greater(x, -x);
#endif
}

/* a * b + c, rounded once where the machine can. */
FN vec v_fma(vec a, vec b, vec c) {
#if defined(X86_FLOAT) && defined(__FMA__)
    return X86_FLOAT(fmadd)(a, b, c);
#elif defined(NEON_FLOAT)
    return NEON_FLOAT(vfmaq)(c, a, b);
#else
    return a * b + c;
#endif
}

/* a + b, to the same bits. On AMD CPUs the adders also convert floats to doubles, so a loop that
 * does both runs half as fast again when it adds on the multipliers. */
FN vec v_add_aside(vec a, vec b) {
#if defined(X86_FLOAT) && defined(__FMA__)
    vec one = v_splat(1);
    __asm__("" : "+v"(one));
    return v_fma(a, one, b);
#else
    return a + b;
#endif
}

#if FLOATING
#include "kernels/vector/vector_math.h"
#endif
#if LANE_IS(f64)
#include "kernels/vector/vector_double.h"
#endif

/* ---- CPU only ---- */

FN vec v_load(const lane *from) {
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}

FN void v_store(lane *to, vec x) { memcpy(to, &x, sizeof x); }

/* The first `count` lanes alone. */
FN void v_store_first(lane *to, vec x, int count) {
#if defined(__AVX512F__)
    _mm512_mask_storeu_epi8(to, _bzhi_u64(~UINT64_C(0), count * sizeof(lane)), (x86_bits)x);
#else
    if (count == LANES) v_store(to, x);
#pragma GCC unroll 1
    for (int i = 0; i < count % LANES; i++) to[i] = x[i];
#endif
}

/* The first lane in which the mask holds; LANES if none. */
FN int v_first(mask m) {
#if defined(__AVX512F__)
    return (int)(_tzcnt_u64(_mm512_movepi8_mask((x86_bits)m)) / sizeof(lane));
#elif defined(X86)
    uint64_t bytes = (uint32_t)X86(movemask_epi8)((x86_bits)m);
    return (int)(__builtin_ctzll(bytes | UINT64_C(1) << WK_VECTOR_BYTES) / sizeof(lane));
#elif defined(__aarch64__)
    /* A narrowing shift leaves four bits of each byte. */
    uint64_t nibbles = (uint64_t)vshrn_n_u16((uint16x8_t)m, 4);
    return nibbles ? (int)(__builtin_ctzll(nibbles) / 4 / sizeof(lane)) : LANES;
#else
    int first = 0;
    while (first < LANES && !m[first]) first++;
    return first;
#endif
}

/* 0, 1, 2, ... */
FN vec v_iota(void) {
    vec x = {0};
    for (int i = 0; i < LANES; i++) x[i] = (lane)i;
    return x;
}

/* The same as integers. */
FN bits v_lane_numbers(void) {
    bits numbers = {0};
    for (int i = 0; i < LANES; i++) numbers[i] = (lane_bits)i;
    return numbers;
}

/* Lane i takes lane i ^ distance, for a constant power of two. */
FN vec v_swap_lanes(vec x, int distance) {
#if defined(__clang__)
    vec swapped = x;
    for (int i = 0; i < LANES; i++) swapped[i] = x[i ^ distance];
    return swapped;
#else
    return __builtin_shuffle(x, v_lane_numbers() ^ (lane_bits)distance);
#endif
}
