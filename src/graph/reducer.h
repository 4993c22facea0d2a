/* The reducer kind: a reducer from kernels/reduce/, over any dims. The op's options start with
 * dim, keepdim and, unless the result is bool, dtype. */
#pragma once

#include "graph/op.h"
#include "iter/reduce.h"

/* The family fixes the result's dtype. */
typedef enum wk_family {
    WK_FAMILY_SAME,  /* the input's */
    WK_FAMILY_SUM,   /* the same, but int64 for integers and bool */
    WK_FAMILY_FLOAT, /* the input's if floating, else float32 */
    WK_FAMILY_MEAN,  /* float64 for float64, else float32 */
    WK_FAMILY_BOOL,
    WK_FAMILY_LONG, /* int64; a dtype option casts the result, and not the input */
} wk_family;

typedef struct wk_reducer_op {
    const wk_reducer *reducer;
    wk_family family;
    int flags;           /* WK_TAKE_ */
    bool needs_elements; /* it has no value for none */
    /* Optional: adjusts the reduction to the op's other arguments. It may not read data. */
    bool (*configure)(const wk_call *call, wk_reduction *reduction);
} wk_reducer_op;

#define WK_REDUCER(...) \
    .kind = wk_reducer_kind, .reducer = &(const wk_reducer_op) { __VA_ARGS__ }

#define WK_KEEPDIM_OPTION WK_OPTION("keepdim", BOOL, "keep each reduced dim, with size 1")
#define WK_DIMS_OPTIONS \
    WK_OPTION("dim", INTS, "the dims to reduce; all if not given"), WK_KEEPDIM_OPTION
#define WK_ONE_DIM_OPTIONS \
    WK_OPTION("dim", INT, "the dim to reduce; all if not given"), WK_KEEPDIM_OPTION
#define WK_CAST_OPTION \
    WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first")
#define WK_RESULT_DTYPE_OPTION WK_OPTION("dtype", DTYPE, "the result's dtype")
#define WK_REDUCE_PARAMS WK_PARAMS(WK_INPUT, WK_DIMS_OPTIONS, WK_CAST_OPTION)

/* Positions of the usual parameters; an op's own options follow from WK_REDUCE_OWN. */
enum { WK_REDUCE_DIM = 1, WK_REDUCE_OWN = 4 };

/* The words of a schema's result_dtype. */
#define WK_SAME_FAMILY "the input's"
#define WK_SUM_FAMILY "the input's if floating, else int64"
#define WK_FLOAT_FAMILY "the input's if floating, else float32"
#define WK_MEAN_FAMILY "float64 for float64, else float32"
#define WK_BOOL_FAMILY "bool"
#define WK_LONG_FAMILY "int64"

/* Fails if the reduction covers no elements. */
bool wk_require_elements(const wk_reduction *reduction);
