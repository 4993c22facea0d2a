/* The loops that pointwise expressions compile to, as the rest of the library sees them. */
#pragma once

#include "kernels/kernel.h"

enum { WK_POINTWISE_MAX_INPUTS = 4 };

/* data[0] is the output and the inputs follow: `count` contiguous elements each, of the compute
 * type. A predicate's output is bool. The output may be one of the inputs. */
typedef void wk_pointwise_fn(const void *unused, char *const *data, int64_t count);

typedef struct wk_pointwise_loop {
    wk_pointwise_fn *run;
    int arity;
    bool predicate;
    const char *name; /* of its expression */
} wk_pointwise_loop;

typedef enum wk_compute_type {
    WK_COMPUTE_f32,
    WK_COMPUTE_f64,
    WK_COMPUTE_i32,
    WK_COMPUTE_i64,
    WK_COMPUTE_u8,
    WK_COMPUTE_COUNT
} wk_compute_type;

typedef struct wk_expression {
    const wk_pointwise_loop
        *loop[WK_ISA_COUNT][WK_COMPUTE_COUNT]; /* NULL for a type that it lacks */
} wk_expression;

/* Collects the loops of an expression in kernels/pointwise/ as `NAME_expression`. `types` is
 * WK_FLOAT_TYPES or WK_ALL_TYPES, to match the #if around it there. */
#define WK_EXPRESSION(name, types)             \
    WK_EACH_ISA(types, WK_DECLARE_LOOP_, name) \
    static const wk_expression name##_expression = {{WK_EACH_ISA(types, WK_LIST_LOOP_, name)}}

#define WK_FLOAT_TYPES(isa, X, name) X(isa, f32, name) X(isa, f64, name)
#define WK_INTEGER_TYPES(isa, X, name) X(isa, i32, name) X(isa, i64, name) X(isa, u8, name)
#define WK_ALL_TYPES(isa, X, name) WK_FLOAT_TYPES(isa, X, name) WK_INTEGER_TYPES(isa, X, name)

#define WK_DECLARE_LOOP_(isa, type, name) \
    extern const wk_pointwise_loop wk_pointwise_##name##_##type##_##isa;
#define WK_LIST_LOOP_(isa, type, name) \
    [WK_ISA_##isa][WK_COMPUTE_##type] = &wk_pointwise_##name##_##type##_##isa,
