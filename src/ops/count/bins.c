/* Histograms. */
#include "graph/derivative.h"
#include "ops/count/driver.h"
#include "ops/reduce/bound.h"
#include "ops/require.h"
#include "plan/pass.h"

#include <wick/ops.h>

#include <inttypes.h>
#include <math.h>

enum { INPUT };
enum { BINS = 1, MIN, MAX, HISTC_WEIGHTS };
enum { WEIGHTS = 1, MINLENGTH };

typedef struct binning {
    int64_t bins;
    const wk_bin_range *range;
    int input, weights; /* among the tensors of a block; -1 for no weights */
} binning;

static wick_tensor *fill_for_block(void *context, wick_tensor *const *block) {
    const binning *b = context;
    const wick_tensor *weights = b->weights < 0 ? NULL : block[b->weights];
    wick_tensor *bins = wk_tensor_empty(weights ? WICK_FLOAT64 : WICK_INT64, &b->bins, 1);
    return wk_keep_if(bins, bins && wk_fill_bins(bins, block[b->input], weights, b->range));
}

/* Any weights have the input's shape. Blocks follow the first of the two that streams. */
static bool fill(wk_call *call, wick_tensor *result, const wick_tensor *weights,
                 const wk_bin_range *range) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    bool weights_lead = weights && !wk_should_stream(input) && wk_should_stream(weights);
    const wick_tensor *first = weights_lead ? weights : input;
    if (wk_should_stream(first) && wk_count(result) > 0) {
        int dim = wk_outermost_dim(&first->layout);
        wk_cut_tensor inputs[] = {{first, dim}, {weights_lead ? input : weights, dim}};
        return wk_sum_blocks(
            result, inputs, weights ? 2 : 1, fill_for_block,
            &(binning){wk_count(result), range, weights_lead, weights ? !weights_lead : -1});
    }
    if (call->lazy && (!(input = wk_temp(call, wk_realize(input))) ||
                       (weights && !(weights = wk_temp(call, wk_realize(weights))))))
        return false;
    return wk_fill_bins(result, input, weights, range);
}

static wick_dtype dtype_of_bins(const wk_call *call, int weights) {
    if (!wk_given(call, weights)) return WICK_INT64;
    return wk_arg_layout(call, weights)->dtype == WICK_FLOAT32 ? WICK_FLOAT32 : WICK_FLOAT64;
}

#define BINS_DTYPE_WORDS "int64; float32 with float32 weights, and float64 with any others"

static bool check_range(double low, double high) {
    if (!isfinite(low) || !isfinite(high))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "the range [%g,%g] is not finite; give a finite min and max", low, high);
    return low <= high || wk_fail(WICK_ERROR_ARGUMENT, "min %.15g is above max %.15g", low, high);
}

static int histc_shape(wk_call *call, wk_layout *result) {
    wick_sym bins = wk_arg_size(call, BINS);
    if (!sym_require(sym_and(sym_gt(bins, sym_of(0)), sym_le(bins, sym_of(INT32_MAX)))))
        return wk_fail(WICK_ERROR_ARGUMENT, "bins must be from 1 to %d, not %s", INT32_MAX,
                       wk_sym_text(bins).chars);
    double low = wk_arg_float(call, MIN), high = wk_arg_float(call, MAX);
    if (wk_given(call, HISTC_WEIGHTS)) {
        const wk_layout *input = wk_arg_layout(call, INPUT),
                        *weights = wk_arg_layout(call, HISTC_WEIGHTS);
        wk_layout both = *input;
        if (!wk_broadcast(&both, weights) || !wk_same_shape(&both, input))
            return wk_fail(WICK_ERROR_SHAPE, "weights of shape %s do not broadcast to %s",
                           wk_shape_text(weights).chars, wk_shape_text(input).chars);
    }
    return (low == high || check_range(low, high)) &&
           wk_layout_dense(result, dtype_of_bins(call, HISTC_WEIGHTS), &bins, 1);
}

static wk_bin_range range_of(double low, double high) {
    /* Scaled so that the width times the number of bins cannot overflow. */
    double scale = fmax(fabs(low), fabs(high)) > 0x1p900 ? 0x1p-64 : 1;
    wk_bin_range range = {low, high, scale, low * scale, high * scale - low * scale};
    if (low < high) return range;

    /* All the elements are one value, which goes in the middle of a range of 2. */
    return (wk_bin_range){low, high, .scale = 0, .origin = -1, .width = 2};
}

/* Checked, and in the input's shape. */
static wick_tensor *read_weights(wk_call *call) {
    wick_tensor *weights = wk_arg_tensor(call, HISTC_WEIGHTS);
    double least = 0, most;
    if (wk_count(weights) > 0 && !wk_read_extremes(weights, WICK_FLOAT64, &least, &most))
        return NULL;
    if (!(least >= 0))
        return wk_fail_null(WICK_ERROR_ARGUMENT, "a weight is %s", least < 0 ? "negative" : "NaN");
    return wk_temp(call, wick_expand(weights, wick_sym_shape(wk_arg_tensor(call, INPUT)), NULL));
}

static bool histc_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    const wick_tensor *weights = NULL;
    if (wk_given(call, HISTC_WEIGHTS) && !(weights = read_weights(call))) return false;
    double low = wk_arg_float(call, MIN), high = wk_arg_float(call, MAX);
    if (low == high && wk_count(input) > 0 && !wk_read_extremes(input, WICK_FLOAT64, &low, &high))
        return false;
    wk_bin_range range = range_of(low, high);
    return check_range(low, high) && fill(call, results[0], weights, &range);
}

WK_OP(histc) = {
    {.name = "histc",
     .family = "reduction",
     .summary = "How many elements fall in each of some equal bins",
     .details =
         "A bin holds its lower edge, and the last also its upper one. NaNs and elements outside "
         "the range are left out. When min equals max the range is the input's own, which must be "
         "finite; if that is one value, the middle bin holds it. Elements are placed in float64. "
         "With weights, a bin holds the sum of its elements' weights, taken in float64.",
     .result_dtype = BINS_DTYPE_WORDS,
     .example = "torch histc '[1,2,1]' --bins 4 --min 0 --max 3 --print",
     .example_output = "[0,2,1,0]"},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("bins", SIZE, "the number of bins, below 2^31", WK_DEFAULT_INT(100)),
              WK_OPTION("min", FLOAT, "the lower end of the range", WK_DEFAULT_FLOAT(0)),
              WK_OPTION("max", FLOAT, "the upper end of the range", WK_DEFAULT_FLOAT(0)),
              WK_OPTION("weights", TENSOR, "0 or more for each element; they broadcast")),
    WK_KERNEL(histc_shape, histc_run, .streams = true),
};

static bool count_bins(wk_call *call, int64_t *bins) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    int64_t least = 0, most = -1;
    if (wk_count(input) > 0 && !wk_read_extremes(input, WICK_INT64, &least, &most)) return false;
    if (least < 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "elements must be 0 or more, got %" PRId64, least);
    if (most >= INT64_MAX / WK_MAX_ITEMSIZE)
        return wk_fail(WICK_ERROR_SHAPE, "the element %" PRId64 " needs too many bins", most);
    *bins = most + 1;
    return true;
}

static int bincount_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (wk_category_of(input->dtype) != WK_INTEGRAL) return wk_fail_dtype(call, INPUT, "integers");
    if (input->ndim != 1) return wk_fail_shape(call, INPUT, "be a vector");
    wick_sym bins;
    if (!wk_require_at_least(call, MINLENGTH, 0) ||
        !wk_require_shape(call, WEIGHTS, input->size, 1) ||
        !wk_data_size(call, count_bins, sym_of(-1), &bins))
        return false;
    bins = sym_max(bins, wk_arg_size(call, MINLENGTH));
    return wk_layout_dense(result, dtype_of_bins(call, WEIGHTS), &bins, 1);
}

static bool bincount_run(wk_call *call, wick_tensor *const *results) {
    return fill(call, results[0], wk_given(call, WEIGHTS) ? wk_arg_tensor(call, WEIGHTS) : NULL,
                NULL);
}

WK_OP(bincount) = {
    {.name = "bincount",
     .family = "reduction",
     .summary = "How often each integer from 0 to the largest occurs",
     .details = "The input is a vector of integers, none negative. With weights, a bin holds the "
                "sum of its elements' weights, taken in float64.",
     .result_dtype = BINS_DTYPE_WORDS,
     .example = "torch bincount '[1,3,1]' --print",
     .example_output = "[0,2,0,1]"},
    WK_PARAMS(WK_OPERAND("input", INDEX, "the integers"),
              WK_OPTION("weights", TENSOR, "a weight for each element"),
              WK_OPTION("minlength", SIZE, "the least number of bins", WK_DEFAULT_INT(0))),
    WK_KERNEL(bincount_shape, bincount_run, .streams = true),
    WK_GRADIENTS(NULL, "index_select(grad, to(input, dtype=int64), dim=0)"),
};
