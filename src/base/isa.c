#include "base/isa.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wick/runtime.h>

#define NAME_OF(isa, unused) #isa,
static const char *const names[WK_ISA_COUNT] = {WK_EACH_ISA(NAME_OF, 0)};

/* Both hold the instruction set plus one, so that 0 means not chosen. */
static atomic_int process_choice;
static _Thread_local int thread_choice;

static wk_isa best_isa(void) {
#if WK_COMPILED_ISAS > 1
    __builtin_cpu_init();
    /* Every CPU with AVX2 and FMA has F16C too. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2")) {
        return WK_ISA_baseline;
    }
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? WK_ISA_COUNT - 1 : WK_ISA_avx2;
#else
    return WK_ISA_baseline;
#endif
}

/* WK_ISA_COUNT if there is none of that name. */
static int isa_named(const char *name) {
    int isa = 0;
    while (isa < WK_ISA_COUNT && strcmp(name, names[isa]) != 0) isa++;
    return isa;
}

wk_isa wk_current_isa(void) {
    int choice =
        thread_choice ? thread_choice : atomic_load_explicit(&process_choice, memory_order_relaxed);
    if (choice == 0) {
        const char *forced = getenv("WICK_ISA");
        int isa = forced ? isa_named(forced) : WK_ISA_COUNT;
        int best = (int)best_isa();
        choice = (isa < best ? isa : best) + 1;
        atomic_store_explicit(&process_choice, choice, memory_order_relaxed);
    }
    return (wk_isa)(choice - 1);
}

wick_status wick_set_isa(const char *name) {
    int isa = name ? isa_named(name) : -1;
    if (isa > (int)best_isa()) {
        wk_set_error(WICK_ERROR_UNSUPPORTED,
                     "this CPU has no instruction set '%.40s'; its best is %s", name,
                     names[best_isa()]);
        return WICK_ERROR_UNSUPPORTED;
    }
    thread_choice = isa + 1;
    return WICK_OK;
}

const char *wick_isa(void) { return names[wk_current_isa()]; }
