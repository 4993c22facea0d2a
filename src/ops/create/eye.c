/* The identity matrix. */
#include "ops/create/create.h"

enum { ROWS, COLUMNS };

static int eye_shape(wk_call *call, wk_layout *result) {
    wick_sym size[] = {wk_arg_size(call, ROWS),
                       wk_arg_size(call, wk_given(call, COLUMNS) ? COLUMNS : ROWS)};
    return wk_creation_layout(call, WICK_FLOAT32, size, 2, result);
}

static bool eye_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = wk_created(call, results[0]);
    wick_tensor diagonal = {.storage = result->storage,
                            .layout = {wk_dtype(result),
                                       1,
                                       sym_of(0),
                                       {sym_of(wk_min(wk_size(result, 0), wk_size(result, 1)))},
                                       {sym_of(wk_size(result, 1) + 1)}}};
    return wk_fill(result, WICK_INT(0)) && wk_fill(&diagonal, WICK_INT(1));
}

WK_OP(eye) = {
    {.name = "eye",
     .family = "creation",
     .summary = "A matrix with ones on its diagonal and zeros elsewhere",
     .result_dtype = WK_CREATION_DTYPE,
     .example = "torch eye 2 --m 3 --print",
     .example_output = "[[1.0,0.0,0.0],[0.0,1.0,0.0]]"},
    WK_PARAMS(WK_POSITIONAL("n", SIZE, "the number of rows"),
              WK_OPTION("m", SIZE, "the number of columns; without it, n"), WK_CREATION_OPTIONS),
    WK_KERNEL(eye_shape, eye_run, eye_run),
};
