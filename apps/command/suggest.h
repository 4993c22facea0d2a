/* Finds the name that a mistyped word was meant to be. */
#pragma once

#include <stddef.h>

typedef struct suggestion {
    const char *word;
    size_t length;
    const char *best; /* NULL while no candidate has come close */
    size_t distance;
} suggestion;

suggestion suggestion_for(const char *word, size_t length);
void suggestion_offer(suggestion *self, const char *candidate);
