/* The largest and smallest elements, and their indices. */
#include "ops/reduce/signatures.h"

WK_DECLARE_REDUCER(max, WK_IF_NATIVE);
WK_DECLARE_REDUCER(min, WK_IF_NATIVE);
WK_DECLARE_REDUCER(argmax, WK_IF_ANY);
WK_DECLARE_REDUCER(argmin, WK_IF_ANY);

#define NAN_WINS "NaN wins, and no elements is an error."
#define FIRST_WINS "Ties go to the lowest index. " NAN_WINS

static bool index_alone(const wk_call *call, wk_reduction *r) {
    (void)call;
    r->indexed = true;
    r->first_slot = 1;
    return true;
}

static bool with_index_if_dim(const wk_call *call, wk_reduction *r) {
    if (!wk_given(call, WK_REDUCE_DIM)) return true;
    r->reducer = r->reducer == &max_reducer ? &argmax_reducer : &argmin_reducer;
    r->indexed = true;
    r->result_dtypes[r->result_count++] = WICK_INT64;
    return true;
}

#define SHARED_BY_TIES "tied = input == result; grad / sum(tied, dim=dim, keepdim=true) * tied"

WK_OP(amax) = {
    {.summary = "Largest element",
     .details = NAN_WINS,
     .example = "torch amax '[[4,7],[9,2]]' --dim 1 --print",
     .example_output = "[7.0,9.0]"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(amax, SAME, &max_reducer, .needs_elements = true),
    WK_REDUCER_GRADIENTS(SHARED_BY_TIES),
};

WK_OP(max) = {
    {.name = "max",
     .family = "reduction",
     .summary = "Largest element; along a dim, its index too",
     .details = FIRST_WINS,
     .result_dtype = WK_SAME_FAMILY "; int64 indices",
     .example = "torch max '[[4,7],[9,2]]' --dim 1 --print",
     .example_output = "[7.0,9.0]\n[1,0]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    WK_REDUCER_PARAMS(WK_INPUT, WK_ONE_DIM_OPTIONS, WK_CAST_OPTION),
    WK_REDUCER(&max_reducer, WK_FAMILY_SAME, .needs_elements = true,
               .configure = with_index_if_dim),
    WK_DERIVATIVE(wk_derive_choice),
};

WK_OP(argmax) = {
    {.summary = "Index of the largest element",
     .details = "Without a dim, the index is into the flattened tensor. " FIRST_WINS,
     .example = "torch argmax '[4,7,7,1]' --print",
     .example_output = "1"},
    WK_REDUCER_PARAMS(WK_INPUT, WK_ONE_DIM_OPTIONS, WK_RESULT_DTYPE_OPTION),
    WK_REDUCTION(argmax, LONG, &argmax_reducer, .needs_elements = true, .configure = index_alone),
    WK_CONSTANT,
};

WK_OP(amin) = {
    {.summary = "Smallest element",
     .details = NAN_WINS,
     .example = "torch amin '[[4,7],[9,2]]' --dim 1 --print",
     .example_output = "[4.0,2.0]"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(amin, SAME, &min_reducer, .needs_elements = true),
    WK_REDUCER_GRADIENTS(SHARED_BY_TIES),
};

WK_OP(min) = {
    {.name = "min",
     .family = "reduction",
     .summary = "Smallest element; along a dim, its index too",
     .details = FIRST_WINS,
     .result_dtype = WK_SAME_FAMILY "; int64 indices",
     .example = "torch min '[[4,7],[9,2]]' --dim 1 --print",
     .example_output = "[4.0,2.0]\n[0,1]",
     .returns_list = true,
     .result_names = {"values", "indices"}},
    WK_REDUCER_PARAMS(WK_INPUT, WK_ONE_DIM_OPTIONS, WK_CAST_OPTION),
    WK_REDUCER(&min_reducer, WK_FAMILY_SAME, .needs_elements = true,
               .configure = with_index_if_dim),
    WK_DERIVATIVE(wk_derive_choice),
};

WK_OP(argmin) = {
    {.summary = "Index of the smallest element",
     .details = "Without a dim, the index is into the flattened tensor. " FIRST_WINS,
     .example = "torch argmin '[4,7,7,1]' --print",
     .example_output = "3"},
    WK_REDUCER_PARAMS(WK_INPUT, WK_ONE_DIM_OPTIONS, WK_RESULT_DTYPE_OPTION),
    WK_REDUCTION(argmin, LONG, &argmin_reducer, .needs_elements = true, .configure = index_alone),
    WK_CONSTANT,
};

static bool with_second_value(const wk_call *call, wk_reduction *r) {
    (void)call;
    r->result_dtypes[r->result_count++] = r->result_dtypes[0];
    return true;
}

WK_DECLARE_REDUCER(range, WK_IF_NATIVE);

WK_OP(aminmax) = {
    {.summary = "Smallest and largest element, in one pass",
     .details = NAN_WINS,
     .example = "torch aminmax '[4,7,1]' --print",
     .example_output = "1.0\n7.0",
     .returns_list = true,
     .result_names = {"min", "max"}},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(aminmax, SAME, &range_reducer, .needs_elements = true,
                 .configure = with_second_value),
    WK_REDUCER_GRADIENTS("least = input == result; most = input == result2;"
                         "grad / sum(least, dim=dim, keepdim=true) * least + "
                         "grad2 / sum(most, dim=dim, keepdim=true) * most"),
};
