/* Classes as rows of zeros with a single one. */
#include "ops/create/create.h"
#include "ops/index/lookup.h"
#include "ops/require.h"

#include <wick/ops.h>

enum { INPUT, NUM_CLASSES };

static bool count_classes(wk_call *call, int64_t *classes) {
    int64_t last;
    if (wick_item_int(wk_temp(call, wick_amax(wk_arg_tensor(call, INPUT), NULL)), &last) != WICK_OK)
        return false;
    if (last == INT64_MAX) return wk_fail(WICK_ERROR_OVERFLOW, "the number of classes overflows");
    *classes = wk_max(last, 0) + 1;
    return true;
}

static int one_hot_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    wick_sym classes = wk_arg_size(call, NUM_CLASSES);
    if (!wk_require_dtype(call, INPUT, WICK_INT64)) return false;
    if (sym_known(sym_is(classes, -1))) {
        if (!sym_require(sym_gt(wk_numel(input), sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "an empty input needs num_classes");
        if (!wk_data_size(call, count_classes, sym_of(-1), &classes)) return false;
    } else if (!sym_require(sym_gt(classes, sym_of(0)))) {
        return wk_fail(WICK_ERROR_ARGUMENT, "num_classes must be positive or -1, got %s",
                       wk_sym_text(classes).chars);
    }
    wk_layout_copy(result, input);
    return wk_insert_dim(result, input->ndim, classes, sym_of(1)) &&
           wk_layout_dense(result, WICK_INT64, result->size, result->ndim);
}

static bool one_hot_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim = wk_ndim(input);
    int64_t one = 1;
    wk_lookup_job job = wk_lookup_job_for(results[0], input, input, results[0], dim);
    job.size[dim] = 1;
    job.values = (wk_window){(char *)&one, WICK_INT64};
    job.scatter = true;
    return wk_fill(results[0], WICK_INT(0)) && wk_run_lookup(&job);
}

WK_OP(one_hot) = {
    {.name = "one_hot",
     .family = "nn",
     .summary = "A new last dim that is 1 at each element's class and 0 elsewhere",
     .result_dtype = "int64",
     .example = "torch one_hot '[2,0]' --print",
     .example_output = "[[0,0,1],[1,0,0]]"},
    WK_PARAMS(WK_OPERAND("input", INDEX, "int64 classes, from 0"),
              WK_OPTION("num_classes", SIZE, "the new dim's size; -1 for the largest class plus 1",
                        WK_DEFAULT_INT(-1))),
    WK_KERNEL(one_hot_shape, one_hot_run, one_hot_run),
};
