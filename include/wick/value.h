/* An argument of an op. All zeros means unset, so 0 can be a real dim, p or correction. */
#ifndef WICK_VALUE_H
#define WICK_VALUE_H

#include <wick/dtype.h>

typedef enum wick_value_kind {
    WICK_VALUE_UNSET = 0,
    WICK_VALUE_BOOL = 1,
    WICK_VALUE_INT = 2,
    WICK_VALUE_FLOAT = 3,
    WICK_VALUE_INTS = 4,
    WICK_VALUE_DTYPE = 5,
    WICK_VALUE_STRING = 6,
    WICK_VALUE_TENSOR = 7,
    WICK_VALUE_TENSORS = 8,
    WICK_VALUE_GENERATOR = 9,
    WICK_VALUE_SYM = 10, /* these four are made with wick/sym.h */
    WICK_VALUE_SYMS = 11,
    WICK_VALUE_SYMBOOL = 12,
    WICK_VALUE_SYMFLOAT = 13,
} wick_value_kind;

/* An integer that may be symbolic: see wick/sym.h. */
typedef struct wick_sym {
    int64_t word;
} wick_sym;

/* It borrows what it points to. Make one with the macros below. */
typedef struct wick_value {
    wick_value_kind kind;
    int32_t count; /* of a list's items */
    union {
        int64_t integer; /* also a bool or a dtype */
        double real;
        const int64_t *integers;
        const wick_sym *syms;
        const char *string;
        wick_tensor *tensor;
        wick_tensor *const *tensors;
        wick_generator *generator;
    } as;
} wick_value;

#define WICK_UNSET ((wick_value){WICK_VALUE_UNSET, 0, {0}})
#define WICK_BOOL(x) ((wick_value){WICK_VALUE_BOOL, 0, {.integer = (x) != 0}})
#define WICK_INT(x) ((wick_value){WICK_VALUE_INT, 0, {.integer = (x)}})
#define WICK_FLOAT(x) ((wick_value){WICK_VALUE_FLOAT, 0, {.real = (x)}})
#define WICK_DTYPE(x) ((wick_value){WICK_VALUE_DTYPE, 0, {.integer = (x)}})
#define WICK_STRING(x) ((wick_value){WICK_VALUE_STRING, 0, {.string = (x)}})
#define WICK_TENSOR(x) ((wick_value){WICK_VALUE_TENSOR, 0, {.tensor = (x)}})
#define WICK_GENERATOR(x) ((wick_value){WICK_VALUE_GENERATOR, 0, {.generator = (x)}})

/* Lists from an array and its length, which may be 0. */
#define WICK_INT_ARRAY(items, n) ((wick_value){WICK_VALUE_INTS, (n), {.integers = (items)}})
#define WICK_TENSOR_ARRAY(items, n) ((wick_value){WICK_VALUE_TENSORS, (n), {.tensors = (items)}})

/* Lists written in place, alive to the end of the enclosing block: WICK_INTS(0, 2). */
#define WICK_INTS(...) \
    WICK_INT_ARRAY(((const int64_t[]){__VA_ARGS__}), WICK_COUNT_(int64_t, __VA_ARGS__))
#define WICK_TENSORS(...) \
    WICK_TENSOR_ARRAY(((wick_tensor *const[]){__VA_ARGS__}), WICK_COUNT_(void *, __VA_ARGS__))
#define WICK_COUNT_(type, ...) ((int32_t)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)))

#endif
