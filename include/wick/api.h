/* What every public header needs: the version, linkage and the opaque handle types. */
#ifndef WICK_API_H
#define WICK_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WICK_VERSION "0.1.0"

#ifdef __cplusplus
#define WICK_API extern "C" __attribute__((visibility("default")))
#else
#define WICK_API __attribute__((visibility("default")))
#endif

typedef struct wick_tensor wick_tensor;
typedef struct wick_list wick_list;
typedef struct wick_generator wick_generator;

/* A pointer to an options struct with its size filled in; what is not named stays unset:
 *     wick_var(x, WICK_OPTS(wick_var_opts, .dim = WICK_INTS(0), .correction = WICK_INT(0)))
 * NULL in its place means every default. */
#define WICK_OPTS(type, ...) (&(const type){.size = sizeof(type), __VA_ARGS__})

#endif
