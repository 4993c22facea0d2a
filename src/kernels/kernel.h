/* How the copies of a kernel, one per instruction set, are named and found.
 *
 * A .c file in this folder is compiled once per instruction set and exports a struct of functions:
 *     const wk_scan_kernels WK_FOR_ISA(wk_scan) = {...};
 * Its header declares the copies and picks the calling thread's:
 *     WK_DECLARE_KERNELS(wk_scan_kernels, wk_scan)    gives    const wk_scan_kernels *wk_scan(void)
 */
#pragma once

#include "base/common.h"
#include "base/dtype.h"
#include "base/isa.h"

#define WK_PASTE_(a, b) a##_##b
#define WK_PASTE(a, b) WK_PASTE_(a, b)
#define WK_FOR_ISA(name) WK_PASTE(name, WK_ISA)

#define WK_DECLARE_COPY_(isa, type, name) extern const type name##_##isa;
#define WK_LIST_COPY_(isa, name) &name##_##isa,
#define WK_DECLARE_KERNELS(type, name)                                          \
    WK_EACH_ISA(WK_DECLARE_COPY_, type, name)                                   \
    static inline const type *name(void) {                                      \
        static const type *const copies[] = {WK_EACH_ISA(WK_LIST_COPY_, name)}; \
        return copies[wk_current_isa()];                                        \
    }

/* X86(add_epi32) is the intrinsic for this width. */
#if defined(__AVX512F__)
#define WK_VECTOR_BYTES 64
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
#define WK_VECTOR_BYTES 32
#define X86(name) _mm256_##name
#elif defined(__x86_64__)
#define WK_VECTOR_BYTES 16
#define X86(name) _mm_##name
#else
#define WK_VECTOR_BYTES 16
#endif

/* Lanes picked from `a` and then `b` by number. `indices` is a vector type of integers as wide as
 * their lanes. GCC has Clang's form only from version 12. */
#if defined(__clang__)
#define WK_SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define WK_SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif
