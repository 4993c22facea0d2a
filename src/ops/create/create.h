/* What the creation ops share. */
#pragma once

#include "graph/op.h"

/* Three options that every creation op lists together, in this order, with no DTYPE before. */
#define WK_CREATION_OPTIONS WK_CREATION_OPTIONS_FOR(WICK_FLOAT32)
#define WK_CREATION_OPTIONS_FOR(usual)                                        \
    WK_OPTION("dtype", DTYPE, "the result's dtype", WK_DEFAULT_DTYPE(usual)), \
        WK_DEVICE_AND_GRAD_OPTIONS
/* For an op whose values choose the dtype, with wk_dtype_of_range. */
#define WK_RANGE_OPTIONS WK_OPTION("dtype", DTYPE, "the result's dtype"), WK_DEVICE_AND_GRAD_OPTIONS
#define WK_RANGE_DTYPE "float32, or wider where that would round an integer or repeat a value"
#define WK_DEVICE_AND_GRAD_OPTIONS \
    WK_OPTION("device", STRING, "where the result lives", WK_DEFAULT_STRING("cpu")), WK_GRAD_OPTION
#define WK_LIKE_DEVICE_AND_GRAD_OPTIONS                                                       \
    WK_OPTION("device", STRING, "where the result lives; where the input does if not given"), \
        WK_GRAD_OPTION
#define WK_GRAD_OPTION \
    WK_OPTION("requires_grad", BOOL, "mark the result as needing a gradient; floating dtypes only")

#define WK_GENERATOR_OPTION           \
    WK_OPTION("generator", GENERATOR, \
              "the source of values; when not given, the one that manual_seed seeds")

#define WK_CREATION_SHAPE WK_POSITIONAL("shape", SIZES, "the result's sizes")
#define WK_CREATION_DTYPE "float32, unless dtype is given"

/* Checks those options, and sets a row-major layout; its dtype is `usual` if none is given. The op
 * then runs where its result is to live, if that has float64. */
bool wk_creation_layout(wk_call *call, wick_dtype usual, const wick_sym *size, int ndim,
                        wk_layout *result);

/* Applies the option `requires_grad`, and gives the result. */
wick_tensor *wk_created(const wk_call *call, wick_tensor *result);

/* float32 if it rounds no integer among `count` evenly spaced values, and keeps them apart; else
 * float64. Past 2^53, values that were all `given_as_integers` get int64. */
wick_dtype wk_dtype_of_range(double first, double step, int64_t count, bool given_as_integers);

/* Of a floating dtype; for any other, that of float64. */
double wk_largest_finite(wick_dtype dtype);

/* Room for an element of any dtype. */
typedef union wk_element {
    int64_t integer;
    double real;
} wk_element;

/* Stores a bool, an integer or a float as `dtype`. Fails if it is outside that dtype's range. */
bool wk_element_from_number(wk_element *element, wick_dtype dtype, wick_value number);

/* Sets every element, with the same check. */
bool wk_fill(wick_tensor *result, wick_value number);

/* Sets elements `begin` to `end` of a vector to start + (i - origin) * step. The two numbers are
 * both integers or both floats, and the arithmetic is theirs. */
bool wk_fill_ramp(wick_tensor *result, int64_t begin, int64_t end, wick_value start,
                  wick_value step, int64_t origin);

/* The value of a tensor of one element. */
bool wk_number_of(wick_tensor *scalar, wick_value *number);
