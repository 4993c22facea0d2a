/* Generated from the op table by `make generate`. Do not edit. */
/* clang-format off */

/* A function per op. Its operands and positional parameters come first, then NULL or its
 * options, made with WICK_OPTS. Every op has the option `out`: a tensor for each result
 * (WICK_TENSOR or WICK_TENSORS), of the result's shape and of a dtype that the result can be
 * cast to, which is written and returned. */
#ifndef WICK_OPS_H
#define WICK_OPS_H

#include <wick/value.h>

#endif
