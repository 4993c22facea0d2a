/* Covariance and correlation, in float64 and from centred rows, so that nothing cancels. */
#include "graph/formula/inner.h"
#include "ops/require.h"
#include "ops/temporary.h"

enum { INPUT, CORRECTION, FWEIGHTS, AWEIGHTS };

typedef struct observations {
    wick_tensor *weights; /* NULL if all are 1 */
    wick_tensor *total;   /* of the weights */
    wick_tensor *freedom; /* what the sums of products are divided by */
} observations;

/* Of a matrix. Both ops have `columns` last. */
static int dim_of_variables(const wk_call *call) {
    return wk_arg_bool(call, call->op->param_count - 1);
}

static wick_sym observation_count(const wk_call *call) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (input->ndim == 2) return input->size[1 - dim_of_variables(call)];
    return input->ndim > 0 ? input->size[0] : sym_of(1);
}

/* One variable gives a 0-d result. */
static bool result_layout(const wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (input->ndim > 2) return wk_fail_shape(call, INPUT, "have at most 2 dims");
    if (input->dtype == WICK_BOOL8) return wk_fail(WICK_ERROR_DTYPE, "input must not be bool");
    wick_sym variables = input->ndim == 2 ? input->size[dim_of_variables(call)] : sym_of(1);
    return wk_layout_dense(result, wk_floating_or_default(input->dtype),
                           (wick_sym[]){variables, variables},
                           sym_choose(sym_is(variables, 1)) ? 0 : 2);
}

static bool check_weights(const wk_call *call, int at, wk_category category) {
    if (!wk_given(call, at)) return true;
    const wk_layout *weights = wk_arg_layout(call, at);
    wick_sym count = observation_count(call);
    if (wk_category_of(weights->dtype) != category)
        return wk_fail_dtype(call, at, category == WK_FLOATING ? "floating" : "integers");
    return (weights->ndim == 0 && sym_require(sym_is(count, 1))) ||
           wk_require_shape(call, at, &count, 1);
}

static wick_tensor *number(wk_call *call, double x) {
    return wk_temp(call, wick_number(WICK_FLOAT(x)));
}

static wick_tensor *weighted(wk_call *call, wick_tensor *x, wick_tensor *weights) {
    return weights ? wk_temp(call, wick_mul(x, weights, NULL)) : x;
}

static bool apply_weights(wk_call *call, int at, observations *o) {
    if (!wk_given(call, at) || wk_count(wk_arg_tensor(call, at)) == 0) return true;
    wick_tensor *weights = wk_temp_as(call, wk_arg_tensor(call, at), WICK_FLOAT64);
    double least;
    if (wick_item_float(wk_temp(call, wick_amin(weights, NULL)), &least) != WICK_OK) return false;
    if (!(least >= 0))
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be 0 or more, got %g",
                       call->op->params[at].name, least);
    o->weights = weighted(call, weights, o->weights);
    o->total = wk_temp(call, wick_sum(o->weights, NULL));
    return o->total != NULL;
}

static observations unweighted(wk_call *call) {
    wick_sym count = observation_count(call);
    return (observations){NULL, number(call, (double)sym_value(count))};
}

static bool weigh(wk_call *call, observations *o) {
    *o = unweighted(call);
    double total;
    if (!apply_weights(call, FWEIGHTS, o) || !apply_weights(call, AWEIGHTS, o) ||
        wick_item_float(o->total, &total) != WICK_OK)
        return false;
    if (o->weights && total == 0) return wk_fail(WICK_ERROR_ARGUMENT, "the weights are all 0");
    double correction = wk_arg_float(call, CORRECTION);
    if (!o->weights) {
        o->freedom = number(call, total < correction ? 0 : total - correction);
        return o->freedom != NULL;
    }
    /* These stay tensors, so that a gradient reaches the weights through them. */
    const wick_arg names[] = {{"w", WICK_TENSOR(o->weights)}, {"total", WICK_TENSOR(o->total)}};
    const char *freedom =
        wk_given(call, AWEIGHTS)
            ? "relu(total - correction * (sum(to(aweights, float64) * w) / total))"
            : "relu(total - correction)";
    return (o->freedom = wk_evaluate_formula(call, freedom, names, WK_COUNT(names)));
}

static wick_tensor *centred(wk_call *call, wick_tensor *x, const observations *o) {
    const wick_sum_opts *rows =
        WICK_OPTS(wick_sum_opts, .dim = WICK_INT(1), .keepdim = WICK_BOOL(1));
    wick_tensor *sums = wk_temp(call, wick_sum(weighted(call, x, o->weights), rows));
    wick_tensor *means = wk_temp(call, wick_div(sums, o->total, NULL));
    return wk_temp(call, wick_sub(x, means, NULL));
}

/* Neighbouring int64 values can be one double. So each row first loses the point of its range that
 * is nearest 0, which cannot overflow. */
static wick_tensor *near_zero(wk_call *call, wick_tensor *x) {
    if (wk_dtype(x) != WICK_INT64 || wk_count(x) == 0) return x;
    const wick_list *range =
        wk_temp_list(call, wick_aminmax(x, WICK_OPTS(wick_aminmax_opts, .dim = WICK_INT(-1),
                                                     .keepdim = WICK_BOOL(true))));
    if (!range) return NULL;
    wick_tensor *origin = wk_temp(
        call, wick_clamp(wk_temp(call, wick_number(WICK_INT(0))),
                         WICK_OPTS(wick_clamp_opts, .min = WICK_TENSOR(wick_list_get(range, 0)),
                                   .max = WICK_TENSOR(wick_list_get(range, 1)))));
    return wk_temp(call, wick_sub(x, origin, NULL));
}

/* The matrix of weighted sums of products of deviations. */
static wick_tensor *scatter_matrix(wk_call *call, const observations *o) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    if (dim_of_variables(call) && !(input = wk_temp(call, wick_t(input, NULL)))) return NULL;
    wick_tensor *x = wk_temp_as(call, near_zero(call, input), WICK_FLOAT64);
    while (x && wk_ndim(x) < 2) x = wk_temp(call, wick_unsqueeze(x, 0, NULL));
    x = centred(call, x, o);
    /* The mean's own rounding shows in elements as wide as it is; a second pass takes it out. */
    if (wk_floating_or_default(wk_dtype(input)) == WICK_FLOAT64) x = centred(call, x, o);
    wick_tensor *columns = wk_temp(call, wick_t(weighted(call, x, o->weights), NULL));
    return wk_temp(call, wick_mm(x, columns, NULL));
}

static bool return_as(wk_call *call, wick_tensor *matrix, const wk_layout *result) {
    return wk_return(call, wick_reshape(wk_temp_as(call, matrix, result->dtype),
                                        wk_sizes_value(result->size, result->ndim), NULL));
}

static bool cov(wk_call *call) {
    wk_layout result;
    observations o;
    if (!result_layout(call, &result) || !check_weights(call, FWEIGHTS, WK_INTEGRAL) ||
        !check_weights(call, AWEIGHTS, WK_FLOATING))
        return false;
    if (call->meta) return wk_return(call, wk_new_result(call, &result));
    if (!weigh(call, &o)) return false;
    wick_tensor *sums = scatter_matrix(call, &o);
    return return_as(call, wk_temp(call, wick_div(sums, o.freedom, NULL)), &result);
}

#define VARIABLES \
    WK_OPERAND("input", TENSOR, "a row for each variable, a column for each observation")
#define COLUMNS WK_OPTION("columns", BOOL, "the variables are the columns, as in a table")

WK_OP(cov) = {
    {.name = "cov",
     .family = "linalg",
     .summary = "The covariance of each pair of rows",
     .details = "Rows are centred and multiplied in float64. One variable gives a 0-d result.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch cov '[[1,2,3],[6,4,2]]' --print",
     .example_output = "[[1.0,-2.0],[-2.0,4.0]]"},
    WK_PARAMS(VARIABLES,
              WK_OPTION("correction", FLOAT, "what is taken from the number of observations",
                        WK_DEFAULT_FLOAT(1)),
              WK_OPTION("fweights", INDEX, "how many times each observation counts"),
              WK_OPTION("aweights", REALS, "the importance of each observation"), COLUMNS),
    WK_FUSED_COMPOSITE(cov),
};

static bool corrcoef(wk_call *call) {
    wk_layout result;
    if (!result_layout(call, &result)) return false;
    if (call->meta) return wk_return(call, wk_new_result(call, &result));
    observations o = unweighted(call);
    /* Rounding can take a correlation just past 1 or -1. NaN stays. */
    static const char formula[] = "n = sqrt(diag(sums)); clamp(sums / outer(n, n), min=-1, max=1)";
    const wick_arg sums = {"sums", WICK_TENSOR(scatter_matrix(call, &o))};
    return return_as(call, wk_evaluate_formula(call, formula, &sums, 1), &result);
}

WK_OP(corrcoef) = {
    {.name = "corrcoef",
     .family = "linalg",
     .summary = "Pearson's correlation of each pair of rows",
     .details = "Computed as cov is, and kept in [-1,1]. A constant row gives NaN.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch corrcoef '[[1,2,3],[6,4,2]]' --print",
     .example_output = "[[1.0,-1.0],[-1.0,1.0]]"},
    WK_PARAMS(VARIABLES, COLUMNS),
    WK_FUSED_COMPOSITE(corrcoef),
};
