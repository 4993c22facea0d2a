/* Distances and similarities of two operands. */
#include "graph/reducer.h"
#include "ops/distance/all_pairs.h"

WK_DECLARE_REDUCER(dot, WK_IF_WIDE);
WK_DECLARE_REDUCER(cosine, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(euclidean, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(manhattan, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(hamming, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(jaccard, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(nearly_equal, WK_IF_PLAIN_FLOAT);

WK_OP(dot) = {
    {.name = "dot",
     .family = "reduction",
     .summary = "Sum of products",
     .result_dtype = "the operands' promoted dtype if floating, else int64 (family pair)",
     .example = "torch dot '[[1,2],[3,4]]' '[10,1]' --dim -1 --print",
     .example_output = "[12.0,34.0]"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&dot_reducer, WK_FAMILY_SUM, .all_pairs = wk_all_pairs_dot),
};

WK_OP(cosine_similarity) = {
    {.name = "cosine_similarity",
     .family = "reduction",
     .summary = "Cosine of the angle between two vectors",
     .details = "It stays from -1 to 1, uses no epsilon, and is 0 for a zero vector.",
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch cosine_similarity '[3,4]' '[4,3]' --print",
     .example_output = "0.96"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&cosine_reducer, WK_FAMILY_FLOAT, .all_pairs = wk_all_pairs_cosine),
};

WK_OP(cosine_distance) = {
    {.name = "cosine_distance",
     .family = "reduction",
     .summary = "1 less the cosine similarity",
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch cosine_distance '[1,0]' '[0,1]' --print",
     .example_output = "1.0"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&cosine_reducer, WK_FAMILY_FLOAT, WK_TAKE_COMPLEMENT,
               .all_pairs = wk_all_pairs_cosine),
};

WK_OP(euclidean_distance) = {
    {.name = "euclidean_distance",
     .family = "reduction",
     .summary = "Root of the sum of squared differences",
     .details = "With all_pairs it is cdist. " WK_TILED_EUCLIDEAN_WORDS,
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch euclidean_distance '[[0,0],[3,0]]' '[[3,4]]' --all_pairs --print",
     .example_output = "[[5.0],[4.0]]"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&euclidean_reducer, WK_FAMILY_FLOAT, WK_TAKE_ROOT, .of_difference = true,
               .all_pairs = wk_all_pairs_euclidean),
};

WK_OP(manhattan_distance) = {
    {.name = "manhattan_distance",
     .family = "reduction",
     .summary = "Sum of absolute differences",
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch manhattan_distance '[0,0]' '[3,-4]' --print",
     .example_output = "7.0"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&manhattan_reducer, WK_FAMILY_FLOAT, .of_difference = true,
               .all_pairs = wk_all_pairs_manhattan),
};

WK_OP(hamming_distance) = {
    {.name = "hamming_distance",
     .family = "reduction",
     .summary = "The fraction of elements that differ",
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch hamming_distance '[1,2,3,4]' '[1,2,3,0]' --print",
     .example_output = "0.25"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&hamming_reducer, WK_FAMILY_FLOAT, .of_difference = true),
};

WK_OP(jaccard_distance) = {
    {.name = "jaccard_distance",
     .family = "reduction",
     .summary = "1 - sum(min) / sum(max)",
     .details = "It is 0 for two zero vectors.",
     .result_dtype = WK_PAIR_FAMILY,
     .example = "torch jaccard_distance '[1,2,0]' '[1,1,1]' --print",
     .example_output = "0.5"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&jaccard_reducer, WK_FAMILY_FLOAT),
};

static bool read_eps(const wk_call *call, wk_reduction *r) {
    enum { EPS = 5 };
    r->args.p = wk_arg_float(call, EPS);
    r->of_difference = r->args.p == 0; /* which tells int64 neighbours apart */
    return r->args.p >= 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "eps must be 0 or more, not %g", r->args.p);
}

WK_OP(equals_with_eps) = {
    {.name = "equals_with_eps",
     .family = "reduction",
     .summary = "Whether every pair of elements is within eps",
     .details = "Within eps absolutely, or relative to the larger of the two. An infinity equals "
                "only itself, and NaN nothing.",
     .result_dtype = "bool (family pair)",
     .example = "torch equals_with_eps '[1,1000]' '[1,1000.001]' --print",
     .example_output = "true"},
    WK_PARAMS(WK_TWO_OPERANDS, WK_DIMS_OPTIONS, WK_ALL_PAIRS_OPTION,
              WK_OPTION("eps", FLOAT, "the tolerance", WK_DEFAULT_FLOAT(1e-5))),
    WK_REDUCER(&nearly_equal_reducer, WK_FAMILY_BOOL, .configure = read_eps),
};
