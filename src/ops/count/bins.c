/* Histograms. */
#include "graph/derivative.h"
#include "graph/op.h"
#include "iter/copy.h"
#include "ops/count/driver.h"

#include <wick/ops.h>

#include <inttypes.h>
#include <math.h>

enum { INPUT };
enum { BINS = 1, MIN, MAX };
enum { WEIGHTS = 1, MINLENGTH };

/* Takes over a tensor of one element, or NULL, and reads it as int64 or float64. */
static bool read_word(wick_tensor *scalar, wick_dtype dtype, void *word) {
    if (!scalar) return false;
    wk_copier copier = wk_copier_for(wk_dtype(scalar), wk_dtype(scalar), dtype);
    wk_copy_plane(&copier, (wk_plane){word, copier.to_size, 0},
                  (wk_plane){wk_data(scalar), copier.from_size, 0}, 1, 1);
    wick_release(scalar);
    return true;
}

static bool read_extremes(wick_tensor *input, wick_dtype dtype, void *least, void *most) {
    return read_word(wick_amin(input, NULL), dtype, least) &&
           read_word(wick_amax(input, NULL), dtype, most);
}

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
    return (low == high || check_range(low, high)) && wk_layout_dense(result, WICK_INT64, &bins, 1);
}

static wk_bin_range range_of(double low, double high) {
    /* Scaled so that the width times the number of bins cannot overflow. */
    double scale = fmax(fabs(low), fabs(high)) > 0x1p900 ? 0x1p-64 : 1;
    wk_bin_range range = {low, high, scale, low * scale, high * scale - low * scale};
    if (low < high) return range;

    /* All the elements are one value, which goes in the middle of a range of 2. */
    return (wk_bin_range){low, high, .scale = 0, .origin = -1, .width = 2};
}

static bool histc_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    double low = wk_arg_float(call, MIN), high = wk_arg_float(call, MAX);
    if (low == high && wk_count(input) > 0 && !read_extremes(input, WICK_FLOAT64, &low, &high))
        return false;
    wk_bin_range range = range_of(low, high);
    return check_range(low, high) && wk_fill_bins(results[0], input, NULL, &range);
}

WK_OP(histc) = {
    {.name = "histc",
     .family = "reduction",
     .summary = "How many elements fall in each of some equal bins",
     .details =
         "A bin holds its lower edge, and the last also its upper one. NaNs and elements outside "
         "the range are left out. When min equals max the range is the input's own, which must be "
         "finite; if that is one value, the middle bin holds it. Elements are placed in float64.",
     .result_dtype = "int64",
     .example = "torch histc '[1,2,1]' --bins 4 --min 0 --max 3 --print",
     .example_output = "[0,2,1,0]"},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("bins", SIZE, "the number of bins, below 2^31", WK_DEFAULT_INT(100)),
              WK_OPTION("min", FLOAT, "the lower end of the range", WK_DEFAULT_FLOAT(0)),
              WK_OPTION("max", FLOAT, "the upper end of the range", WK_DEFAULT_FLOAT(0))),
    WK_KERNEL(histc_shape, histc_run),
};

static bool count_bins(wk_call *call, int64_t *bins) {
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    int64_t least = 0, most = -1;
    if (wk_count(input) > 0 && !read_extremes(input, WICK_INT64, &least, &most)) return false;
    if (least < 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "elements must be 0 or more, got %" PRId64, least);
    if (most >= INT64_MAX / WK_MAX_ITEMSIZE)
        return wk_fail(WICK_ERROR_SHAPE, "the element %" PRId64 " needs too many bins", most);
    *bins = most + 1;
    return true;
}

static int bincount_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    if (wk_category_of(input->dtype) != WK_INTEGRAL)
        return wk_fail(WICK_ERROR_DTYPE, "the input must hold integers, got %s",
                       wick_dtype_name(input->dtype));
    if (input->ndim != 1)
        return wk_fail(WICK_ERROR_SHAPE, "the input must be a vector, got shape %s",
                       wk_shape_text(input).chars);
    wick_sym least = wk_arg_size(call, MINLENGTH), bins;
    if (!sym_require(sym_ge(least, sym_of(0))))
        return wk_fail(WICK_ERROR_ARGUMENT, "minlength must be 0 or more, not %s",
                       wk_sym_text(least).chars);

    wick_dtype dtype = WICK_INT64;
    if (wk_given(call, WEIGHTS)) {
        const wk_layout *weights = wk_arg_layout(call, WEIGHTS);
        if (!wk_same_shape(weights, input))
            return wk_fail(WICK_ERROR_SHAPE, "weights must have the input's shape %s, got %s",
                           wk_shape_text(input).chars, wk_shape_text(weights).chars);
        dtype = weights->dtype == WICK_FLOAT32 ? WICK_FLOAT32 : WICK_FLOAT64;
    }
    if (!wk_data_size(call, count_bins, sym_of(-1), &bins)) return false;
    bins = sym_max(bins, least);
    return wk_layout_dense(result, dtype, &bins, 1);
}

static bool bincount_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *weights = wk_given(call, WEIGHTS) ? wk_arg_tensor(call, WEIGHTS) : NULL;
    return wk_fill_bins(results[0], wk_arg_tensor(call, INPUT), weights, NULL);
}

static wick_tensor *bincount_derivative(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    wk_bind(b, "int64", WICK_DTYPE(WICK_INT64));
    return wk_formula(b, "index_select(grad, to(input, dtype=int64), dim=0)");
}

WK_OP(bincount) = {
    {.name = "bincount",
     .family = "reduction",
     .summary = "How often each integer from 0 to the largest occurs",
     .details = "The input is a vector of integers, none negative. With weights, a bin holds the "
                "sum of its elements' weights, taken in float64.",
     .result_dtype = "int64; float32 with float32 weights, and float64 with any others",
     .example = "torch bincount '[1,3,1]' --print",
     .example_output = "[0,2,0,1]"},
    WK_PARAMS(WK_OPERAND("input", INDEX, "the integers"),
              WK_OPTION("weights", TENSOR, "a weight for each element"),
              WK_OPTION("minlength", SIZE, "the least number of bins", WK_DEFAULT_INT(0))),
    WK_KERNEL(bincount_shape, bincount_run),
    WK_DERIVATIVE(bincount_derivative),
};
