/* The position of the extreme of a contiguous run. Carrying an index in every lane would need
 * 64-bit lanes, so this finds the value in native ones, then looks for it in the run, now in L1.
 * It is compiled in the NATIVE variant of each element type and called from the WIDE one. */
#pragma once

#define locate_max WK_FOR_ISA(WK_PASTE(wk_locate_max, WK_ELEMENT))
#define locate_min WK_FOR_ISA(WK_PASTE(wk_locate_min, WK_ELEMENT))

int64_t locate_max(const char *run, int64_t length);
int64_t locate_min(const char *run, int64_t length);

#if NATIVE && !COUNTED
#include "kernels/reduce_loops.h"

FN mask matches(vec x, vec wanted, bool nan) { return nan ? v_isnan(x) : x == wanted; }

/* If the run changed since the value was found, as a mapped file can, any position will do. */
FN int64_t find_first(const char *run, int64_t length, vec wanted, bool nan) {
    const char *end = run + length * sizeof(element);
    const char *at = run;
    const int64_t stretch = (int64_t)MOST_CHAINS * LOAD_BYTES;
    for (; end - at > stretch; at += stretch) {
        mask found = (mask)(bits){0};
        EACH_CHAIN(u, MOST_CHAINS)
        found |= matches(v_load_elements(at + u * LOAD_BYTES), wanted, nan);
        if (v_any(found)) break;
    }
    /* No branch depends on the data from here on: the earliest hit overwrites the later ones. */
    int64_t first = 0;
    for (int64_t offset = (wk_min(end - at, stretch) - 1) / LOAD_BYTES * LOAD_BYTES; offset >= 0;
         offset -= LOAD_BYTES) {
        int hit = v_first(matches(v_load_before(at + offset, end), wanted, nan));
        first = hit < LANES ? offset / (int64_t)sizeof(element) + hit : first;
    }
    return wk_min((at - run) / (int64_t)sizeof(element) + first, length - 1);
}

FN int64_t locate(const reducer *extreme, const char *run, int64_t length) {
    datum in = {.x = v_splat(lane_of(run))};
    vec best[WK_MAX_SLOTS];
    extreme->start(best, in);
    absorb_run(extreme, best, run, run, length, in, 0, (const int64_t[]){WK_RUN_AHEAD}, 0);
    fold_lanes(extreme, best, 1, in);
    return RARELY(v_isnan(best[0])) ? find_first(run, length, best[0], true)
                                    : find_first(run, length, best[0], false);
}

int64_t locate_max(const char *run, int64_t length) { return locate(&max_text, run, length); }
int64_t locate_min(const char *run, int64_t length) { return locate(&min_text, run, length); }

#endif
