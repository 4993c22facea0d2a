/* Random number generators, which give PyTorch's CPU sequence (mt19937) for the same seed. */
#ifndef WICK_RANDOM_H
#define WICK_RANDOM_H

#include <wick/api.h>

/* Pass it as a random op's `generator` option. Threads that share one take turns. */
WICK_API wick_generator *wick_generator_new(uint64_t seed);
WICK_API void wick_generator_free(wick_generator *generator);

/* Seeds the generator that ops use when given none. Until then its seed comes from the system. */
WICK_API void wick_manual_seed(uint64_t seed);

#endif
