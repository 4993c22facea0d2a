#pragma once

#include <stddef.h>

/* Changes an input of fuzz_grammar.c in place, and gives its new size. Changing bytes alone mostly
 * misspells the verb, so this also adds the verb's own flags and puts in awkward words. */
size_t mutate_command(char *data, size_t size, size_t capacity, unsigned seed);
