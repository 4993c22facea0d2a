/* Sums, products, counts and truth. */
#include "ops/reduce/bound.h"
#include "ops/reduce/signatures.h"

WK_DECLARE_REDUCER(sum, WK_IF_WIDE);
WK_DECLARE_REDUCER(dot, WK_IF_WIDE);
WK_DECLARE_REDUCER(weighted_mean, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(nansum, WK_IF_WIDE);
WK_DECLARE_REDUCER(product, WK_IF_PLAIN);
WK_DECLARE_REDUCER(logsumexp, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(count_nonzero, WK_IF_WIDE);
WK_DECLARE_REDUCER(any, WK_IF_NATIVE);
WK_DECLARE_REDUCER(all, WK_IF_NATIVE);

WK_OP(sum) = {
    {.summary = "Sum",
     .details = "Floats are added in float64. To avoid overflow, a float64 sum with a term above "
                "1e283 drops terms below 1e-299. " WK_MUST_FIT_WORDS,
     .example = "torch sum '[[1,2],[3,4]]' --dim 0 --print",
     .example_output = "[4.0,6.0]"},
    WK_WEIGHTED_PARAMS,
    WK_REDUCTION(sum, SUM, &sum_reducer, .surely_fits = wk_reduction_fits,
                 .weighted = &dot_reducer),
    WK_REDUCER_GRADIENTS("grad"),
};

WK_OP(nansum) = {
    {.summary = "Sum, leaving NaN out",
     .example = "torch nansum '[1,\"NaN\",2]' --print",
     .example_output = "3.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(nansum, SUM, &nansum_reducer, .surely_fits = wk_reduction_fits),
    WK_REDUCER_GRADIENTS("grad * (input == input)"),
};

WK_OP(mean) = {
    {.summary = "Mean",
     .details = "The mean of no elements is NaN.",
     .example = "torch mean '[[1,2],[3,4]]' --dim 1 --print",
     .example_output = "[1.5,3.5]"},
    WK_WEIGHTED_PARAMS,
    WK_REDUCTION(mean, MEAN, &sum_reducer, .flags = WK_TAKE_MEAN,
                 .weighted = &weighted_mean_reducer),
    WK_REDUCER_GRADIENTS("grad"),
};

WK_OP(prod) = {
    {.summary = "Product",
     .details = "A product neither overflows nor underflows on the way to a result that "
                "fits. " WK_MUST_FIT_WORDS,
     .example = "torch prod '[1,2,3,4]' --print",
     .example_output = "24.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(prod, SUM, &product_reducer),
    /* The product of the others. What no division takes out again is counted instead. */
    WK_REDUCER_GRADIENTS("zero = input == 0; huge = isinf(input); lost = isnan(input);"
                         "plain = where(zero | lost, 1, where(huge, sign(input), input));"
                         "others = prod(plain, dim=dim, keepdim=true) / plain;"
                         "others = where(sum(zero, dim=dim, keepdim=true) > zero, 0, others);"
                         "others = others * where(sum(huge, dim=dim, keepdim=true) > huge, inf, 1);"
                         "grad * where(sum(lost, dim=dim, keepdim=true) > lost, nan, others)"),
};

WK_OP(logsumexp) = {
    {.summary = "Logarithm of the sum of exponentials, without overflow",
     .example = "torch logsumexp '[1000,1000]' --print",
     .example_output = "1000.6932"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(logsumexp, FLOAT, &logsumexp_reducer),
    WK_REDUCER_GRADIENTS("grad * exp(input - result)"),
};

WK_OP(count_nonzero) = {
    {.summary = "How many elements are not zero",
     .example = "torch count_nonzero '[0,5,0,7]' --print",
     .example_output = "2"},
    WK_COUNT_PARAMS,
    WK_REDUCTION(count_nonzero, LONG, &count_nonzero_reducer),
    WK_CONSTANT,
};

/* For these two, as in PyTorch, an empty list of dims means none of them. */
static bool take_dims_literally(const wk_call *call, wk_reduction *r) {
    if (wk_given(call, WK_REDUCE_DIM) && wk_arg_count(call, WK_REDUCE_DIM) == 0) r->dims = 0;
    return true;
}

WK_OP(any) = {
    {.summary = "Whether any element is not zero",
     .example = "torch any '[[0,1],[0,0]]' --dim 1 --print",
     .example_output = "[true,false]"},
    WK_TRUTH_PARAMS,
    WK_REDUCTION(any, BOOL, &any_reducer, .configure = take_dims_literally),
};

WK_OP(all) = {
    {.summary = "Whether no element is zero",
     .example = "torch all '[[1,1],[0,1]]' --dim 1 --print",
     .example_output = "[true,false]"},
    WK_TRUTH_PARAMS,
    WK_REDUCTION(all, BOOL, &all_reducer, .configure = take_dims_literally),
};

WK_DECLARE_REDUCER(nanmean, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(any_nan, WK_IF_NATIVE);
WK_DECLARE_REDUCER(any_inf, WK_IF_NATIVE);

WK_OP(nanmean) = {
    {.summary = "Mean, leaving NaN out",
     .example = "torch nanmean '[1,\"NaN\",2]' --print",
     .example_output = "1.5"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(nanmean, FLOAT, &nanmean_reducer),
    WK_REDUCER_GRADIENTS("counted = input == input;"
                         "grad / sum(counted, dim=dim, keepdim=true) * counted"),
};

WK_OP(count_zero) = {
    {.summary = "How many elements are zero",
     .example = "torch count_zero '[0,5,0,0]' --print",
     .example_output = "3"},
    WK_COUNT_PARAMS,
    WK_REDUCTION(count_zero, LONG, &count_nonzero_reducer, .flags = WK_TAKE_COMPLEMENT),
    WK_CONSTANT,
};

WK_OP(any_nan) = {
    {.summary = "Whether any element is NaN",
     .example = "torch any_nan '[1,\"NaN\"]' --print",
     .example_output = "true"},
    WK_TRUTH_PARAMS,
    WK_REDUCTION(any_nan, BOOL, &any_nan_reducer),
};

WK_OP(any_inf) = {
    {.summary = "Whether any element is infinite",
     .example = "torch any_inf '[1,\"NaN\"]' --print",
     .example_output = "false"},
    WK_TRUTH_PARAMS,
    WK_REDUCTION(any_inf, BOOL, &any_inf_reducer),
};
