/* Distances and similarities of two operands. */
#include "ops/distance/pairs.h"
#include "ops/reduce/bound.h"
#include "ops/reduce/signatures.h"
#include "ops/require.h"

WK_DECLARE_REDUCER(dot, WK_IF_WIDE);
WK_DECLARE_REDUCER(cosine, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(euclidean, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(manhattan, WK_IF_WIDE_FLOAT);
WK_DECLARE_REDUCER(hamming, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(jaccard, WK_IF_PLAIN_FLOAT);
WK_DECLARE_REDUCER(nearly_equal, WK_IF_PLAIN_FLOAT);

/* By tiles where they suit, and else on the reduction driver. */
static bool all_pairs(const wk_reduction *r) {
    wk_measure cosine =
        r->args.flags & WK_TAKE_COMPLEMENT ? WK_MEASURE_COSINE_DISTANCE : WK_MEASURE_COSINE;
    wk_pairs pairs = {.measure = r->reducer == &dot_reducer      ? WK_MEASURE_DOT
                                 : r->reducer == &cosine_reducer ? cosine
                                                                 : WK_MEASURE_DISTANCE,
                      .p = r->reducer == &euclidean_reducer ? 2 : 1,
                      .read_as = r->read_as,
                      .depth = wk_size(r->inputs[0], 2),
                      .a = wk_matrix_in(r->inputs[0], 0, 2),
                      .b = wk_matrix_in(r->inputs[1], 1, 2),
                      .result = wk_matrix_in(r->results[0], 0, 1),
                      .rounded_to = r->result_dtypes[0]};
    return !r->integral && wk_tiles_suit(&pairs) ? wk_pairs_by_tiles(&pairs)
                                                 : wk_reduce_all_pairs(r);
}

static wick_tensor *dot_derivative(wk_backward *b) {
    enum { ALL_PAIRS = 5 };
    if (!wk_arg_bool(&b->call, ALL_PAIRS) || wk_has_conditions(&b->call))
        return wk_reducer_formula(b, b->at == 0 ? "grad * other" : "grad * input");
    wick_dtype dtype = wk_dtype(b->results[0]);
    if (!wk_bind_wide(b, "grad", b->grads[0], dtype) ||
        !wk_bind_wide(b, "rows", wk_arg_tensor(&b->call, 1 - b->at), dtype))
        return NULL;
    return wk_formula(b, b->at == 0 ? "mm(flatten(grad, start_dim=1), rows)"
                                    : "mm(t(flatten(grad, start_dim=1)), rows)");
}

WK_OP(dot) = {
    {.name = "dot",
     .family = "reduction",
     .summary = "Sum of products",
     .details = WK_MUST_FIT_WORDS,
     .result_dtype = "the operands' promoted dtype if floating, else int64 (family pair)",
     .example = "torch dot '[[1,2],[3,4]]' '[10,1]' --dim -1 --print",
     .example_output = "[12.0,34.0]"},
    WK_PAIR_PARAMS,
    WK_REDUCER(&dot_reducer, WK_FAMILY_SUM, .surely_fits = wk_reduction_fits,
               .all_pairs = all_pairs),
    WK_DERIVATIVE(dot_derivative),
};

#define COSINE_GRADIENT(x, y, grad, cosine)                                             \
    "a = norm2(" x ", dim=dim, keepdim=true); b = norm2(" y ", dim=dim, keepdim=true);" \
    "where((a == 0) | (b == 0), 0, " grad " * (" y " / b - " cosine " * (" x " / a)) / a)"

WK_OP(cosine_similarity) = {
    {.summary = "Cosine of the angle between two vectors",
     .details = "It stays from -1 to 1, uses no epsilon, and is 0 for a zero vector.",
     .example = "torch cosine_similarity '[3,4]' '[4,3]' --print",
     .example_output = "0.96"},
    WK_PAIR(cosine_similarity, &cosine_reducer, .all_pairs = all_pairs),
    WK_REDUCER_GRADIENTS(COSINE_GRADIENT("input", "other", "grad", "result"),
                         COSINE_GRADIENT("other", "input", "grad", "result")),
};

WK_OP(cosine_distance) = {
    {.summary = "1 less the cosine similarity",
     .example = "torch cosine_distance '[1,0]' '[0,1]' --print",
     .example_output = "1.0"},
    WK_PAIR(cosine_distance, &cosine_reducer, .flags = WK_TAKE_COMPLEMENT, .all_pairs = all_pairs),
    WK_REDUCER_GRADIENTS(COSINE_GRADIENT("input", "other", "-grad", "(1 - result)"),
                         COSINE_GRADIENT("other", "input", "-grad", "(1 - result)")),
};

WK_OP(euclidean_distance) = {
    {.summary = "Root of the sum of squared differences",
     .details = "With all_pairs it is cdist. " WK_TILED_EUCLIDEAN_WORDS,
     .example = "torch euclidean_distance '[[0,0],[3,0]]' '[[3,4]]' --all_pairs --print",
     .example_output = "[[5.0],[4.0]]"},
    WK_PAIR(euclidean_distance, &euclidean_reducer, .flags = WK_TAKE_ROOT, .of_difference = true,
            .all_pairs = all_pairs),
    WK_REDUCER_GRADIENTS("grad * where(result == 0, 0, (input - other) / result)",
                         "grad * where(result == 0, 0, (other - input) / result)"),
};

WK_OP(manhattan_distance) = {
    {.summary = "Sum of absolute differences",
     .example = "torch manhattan_distance '[0,0]' '[3,-4]' --print",
     .example_output = "7.0"},
    WK_PAIR(manhattan_distance, &manhattan_reducer, .of_difference = true, .all_pairs = all_pairs),
    WK_REDUCER_GRADIENTS("grad * sign(input - other)", "grad * sign(other - input)"),
};

WK_OP(hamming_distance) = {
    {.summary = "The fraction of elements that differ",
     .example = "torch hamming_distance '[1,2,3,4]' '[1,2,3,0]' --print",
     .example_output = "0.25"},
    WK_PAIR(hamming_distance, &hamming_reducer, .of_difference = true),
    WK_CONSTANT,
};

/* `low` is the share that x has in the minimum: half, where the two are equal. */
#define JACCARD_GRADIENT(x, y)                                   \
    "low = (" x " < " y ") + 0.5 * (" x " == " y ");"            \
    "total = sum(maximum(input, other), dim=dim, keepdim=true);" \
    "where(total == 0, 0, grad * ((1 - result) * (1 - low) - low) / total)"

WK_OP(jaccard_distance) = {
    {.summary = "1 - sum(min) / sum(max)",
     .details = "It is 0 for two zero vectors.",
     .example = "torch jaccard_distance '[1,2,0]' '[1,1,1]' --print",
     .example_output = "0.5"},
    WK_PAIR(jaccard_distance, &jaccard_reducer),
    WK_REDUCER_GRADIENTS(JACCARD_GRADIENT("input", "other"), JACCARD_GRADIENT("other", "input")),
};

static bool read_eps(const wk_call *call, wk_reduction *r) {
    enum { EPS = 5 };
    r->args.p = wk_arg_float(call, EPS);
    r->of_difference = r->args.p == 0; /* which tells int64 neighbours apart */
    return wk_require_not_negative(call, EPS);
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
    WK_REDUCER_PARAMS(WK_TWO_OPERANDS, WK_DIMS_OPTIONS, WK_ALL_PAIRS_OPTION,
                      WK_OPTION("eps", FLOAT, "the tolerance", WK_DEFAULT_FLOAT(1e-5))),
    WK_REDUCER(&nearly_equal_reducer, WK_FAMILY_BOOL, .configure = read_eps),
};
