/* The instruction sets that kernels are compiled for. */
#pragma once

#if defined(WK_WITHOUT_AVX512)
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_avx2, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__) X(avx2, __VA_ARGS__)
#elif defined(__x86_64__)
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_avx2, WK_ISA_avx512, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__) X(avx2, __VA_ARGS__) X(avx512, __VA_ARGS__)
#else
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__)
#endif

/* The calling thread's. */
wk_isa wk_current_isa(void);
