/* The instruction sets that kernels are compiled for. */
#pragma once

/* Baseline is SSE2 on x86-64 and NEON on aarch64. The build says how many sets it compiles. */
#if WK_COMPILED_ISAS == 2
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_avx2, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__) X(avx2, __VA_ARGS__)
#elif WK_COMPILED_ISAS == 3
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_avx2, WK_ISA_avx512, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__) X(avx2, __VA_ARGS__) X(avx512, __VA_ARGS__)
#else
typedef enum wk_isa { WK_ISA_baseline, WK_ISA_COUNT } wk_isa;
#define WK_EACH_ISA(X, ...) X(baseline, __VA_ARGS__)
#endif

/* The calling thread's. */
wk_isa wk_current_isa(void);
