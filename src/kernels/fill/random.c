#include "kernels/fill/random.h"

#include <math.h>
#include <sleef.h>

enum { WORDS = WK_TWISTER_WORDS, MIDDLE = 397, PAIRS = WK_NORMAL_GROUP / 2 };

static inline uint32_t next_word(uint32_t word, uint32_t neighbour, uint32_t distant) {
    uint32_t joined = (word & 0x80000000U) | (neighbour & 0x7fffffffU);
    return distant ^ (joined >> 1) ^ (-(joined & 1) & 0x9908b0dfU);
}

/* No word depends on a new one fewer than 227 places back, so the loops vectorise. */
static void twist(uint32_t *state) {
    for (int i = 0; i < WORDS - MIDDLE; i++)
        state[i] = next_word(state[i], state[i + 1], state[i + MIDDLE]);
    for (int i = WORDS - MIDDLE; i < WORDS - 1; i++)
        state[i] = next_word(state[i], state[i + 1], state[i + MIDDLE - WORDS]);
    state[WORDS - 1] = next_word(state[WORDS - 1], state[0], state[MIDDLE - 1]);
}

static inline uint32_t temper(uint32_t word) {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680U;
    word ^= (word << 15) & 0xefc60000U;
    return word ^ (word >> 18);
}

/* Draws from 1 to `*count` untempered words, and says how many. */
static const uint32_t *draw(wk_twister *twister, int64_t *count) {
    if (twister->used == WORDS) {
        twist(twister->state);
        twister->used = 0;
    }
    const uint32_t *words = twister->state + twister->used;
    *count = wk_min(*count, WORDS - twister->used);
    twister->used += (int)*count;
    return words;
}

static void tempered_words(wk_twister *twister, uint32_t *to, int64_t count) {
    while (count > 0) {
        int64_t drawn = count;
        const uint32_t *words = draw(twister, &drawn);
        for (int64_t i = 0; i < drawn; i++) to[i] = temper(words[i]);
        to += drawn;
        count -= drawn;
    }
}

static void skip_words(wk_twister *twister, int64_t count) {
    for (int64_t drawn; (drawn = count) > 0; count -= drawn) draw(twister, &drawn);
}

static void uniform_floats(wk_twister *twister, void *values, int64_t count) {
    for (float *to = values; count > 0;) {
        int64_t drawn = count;
        const uint32_t *words = draw(twister, &drawn);
        for (int64_t i = 0; i < drawn; i++)
            to[i] = (float)(int32_t)(temper(words[i]) & 0xffffff) * 0x1p-24F;
        to += drawn;
        count -= drawn;
    }
}

/* The low 53 bits of the two words, by way of the signed 32-bit conversions that vector units have.
 */
static inline double join_words(uint32_t high, uint32_t low) {
    double top = (int32_t)(temper(high) & 0x1fffff);
    double bottom = (int32_t)(temper(low) ^ 0x80000000U) + 0x1p31;
    return (top * 0x1p32 + bottom) * 0x1p-53;
}

static void uniform_doubles(wk_twister *twister, void *values, int64_t count) {
    for (double *to = values; count > 0;) {
        int64_t drawn = 2 * count;
        const uint32_t *words = draw(twister, &drawn);
        for (int64_t i = 0; i < drawn / 2; i++) to[i] = join_words(words[2 * i], words[2 * i + 1]);
        if (drawn % 2 != 0) { /* a pair that straddles a twist */
            uint32_t high = words[drawn - 1];
            int64_t one = 1;
            to[drawn / 2] = join_words(high, *draw(twister, &one));
        }
        to += (drawn + 1) / 2;
        count -= (drawn + 1) / 2;
    }
}

/* Half a group of floats fills 32 bytes, so no wider vector is of use. */
#if WK_VECTOR_BYTES >= 32
enum { BYTES = 32 };
#define SLEEF_FLOATS(name) Sleef_##name##f8_u35avx2
#define SLEEF_DOUBLES(name) Sleef_##name##d4_u35avx2
#else
enum { BYTES = 16 };
#define SLEEF_FLOATS(name) Sleef_##name##f4_u35
#define SLEEF_DOUBLES(name) Sleef_##name##d2_u35
#endif

typedef float floats __attribute__((vector_size(BYTES), aligned(sizeof(float))));
typedef double doubles __attribute__((vector_size(BYTES), aligned(sizeof(double))));

static void normal_floats(void *values, int64_t groups) {
    enum { LANES = BYTES / sizeof(float) };
    for (float *group = values; groups > 0; groups--, group += WK_NORMAL_GROUP) {
        for (int i = 0; i < PAIRS; i += LANES) {
            floats *first = (floats *)(group + i);
            floats *second = (floats *)(group + i + PAIRS);
            floats square = -2 * (floats)SLEEF_FLOATS(log)(1 - *first);
            floats radius;
            for (int lane = 0; lane < LANES; lane++) radius[lane] = sqrtf(square[lane]);
            __auto_type turn = SLEEF_FLOATS(sincos)((float)(2 * M_PI) * *second);
            *first = radius * turn.y;
            *second = radius * turn.x;
        }
    }
}

static void normal_doubles(void *values, int64_t groups) {
    enum { LANES = BYTES / sizeof(double) };
    for (double *group = values; groups > 0; groups--, group += WK_NORMAL_GROUP) {
        for (int i = 0; i < PAIRS; i += LANES) {
            doubles *first = (doubles *)(group + i);
            doubles *second = (doubles *)(group + i + PAIRS);
            doubles square = -2 * (doubles)SLEEF_DOUBLES(log)(1 - *first);
            doubles radius;
            for (int lane = 0; lane < LANES; lane++) radius[lane] = sqrt(square[lane]);
            __auto_type turn = SLEEF_DOUBLES(sincos)(2 * M_PI * *second);
            *first = radius * turn.y;
            *second = radius * turn.x;
        }
    }
}

const wk_random_kernels WK_FOR_ISA(wk_random) = {
    {uniform_floats, normal_floats}, {uniform_doubles, normal_doubles}, tempered_words, skip_words};
