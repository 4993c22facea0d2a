/* The identity matrix. */
#include "ops/create/create.h"

#include <string.h>

enum { ROWS, COLUMNS, OPTIONS };

static int eye_shape(wk_call *call, wk_layout *result) {
    wick_sym size[] = {wk_arg_size(call, ROWS),
                       wk_arg_size(call, wk_given(call, COLUMNS) ? COLUMNS : ROWS)};
    return wk_creation_layout(call, OPTIONS, size, 2, result);
}

static bool eye_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    wk_element one;
    if (!wk_fill(result, WICK_INT(0)) ||
        !wk_element_from_number(&one, wk_dtype(result), WICK_INT(1)))
        return false;
    wk_creation_mark(call, OPTIONS, result);
    char *data = wk_data(result);
    int64_t width = wk_itemsize(wk_dtype(result)), columns = wk_size(result, 1);
    for (int64_t i = 0; i < wk_min(wk_size(result, 0), columns); i++)
        memcpy(data + (i * columns + i) * width, &one, (size_t)width);
    return true;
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
    WK_KERNEL(eye_shape, eye_run),
};
