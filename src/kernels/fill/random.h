/* The Mersenne Twister (mt19937), and PyTorch's ways from its words to floats. */
#pragma once

#include "kernels/kernel.h"

enum { WK_TWISTER_WORDS = 624, WK_NORMAL_GROUP = 16 };

typedef struct wk_twister {
    uint32_t state[WK_TWISTER_WORDS];
    int used; /* words of the state that have been drawn */
} wk_twister;

/* For floats or doubles. */
typedef struct wk_sampler {
    /* Draws values in [0, 1): a float from 24 bits of one word, a double from 53 bits of two. */
    void (*uniform)(wk_twister *twister, void *values, int64_t count);
    /* Turns uniform values into normal ones in place, WK_NORMAL_GROUP at a time, by the Box-Muller
     * transform of the pairs that lie half a group apart. */
    void (*to_normal)(void *values, int64_t groups);
} wk_sampler;

typedef struct wk_random_kernels {
    wk_sampler floats, doubles;
    void (*words)(wk_twister *twister, uint32_t *words, int64_t count);
    void (*skip)(wk_twister *twister, int64_t count);
} wk_random_kernels;

WK_DECLARE_KERNELS(wk_random_kernels, wk_random)
