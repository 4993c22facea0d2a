/* Bounds on data: its extremes, and whether integer sums fit, for loops that would wrap. */
#include "ops/reduce/bound.h"

#include "graph/reducer.h"
#include "plan/copy.h"

#include <math.h>
#include <wick/ops.h>

bool wk_read_extremes(wick_tensor *input, wick_dtype dtype, void *least, void *most) {
    wick_list *range = wick_aminmax(input, NULL);
    bool ok = range &&
              wick_to_data(wick_list_get(range, 0), dtype, least, sizeof(double)) == WICK_OK &&
              wick_to_data(wick_list_get(range, 1), dtype, most, sizeof(double)) == WICK_OK;
    wick_list_free(range);
    return ok;
}

static double largest_of_dtype(const wick_tensor *x) {
    return x ? (double)wk_largest_exact_integer(wk_dtype(x)) + 1 : 1;
}

static double largest_of_data(const wick_tensor *x) {
    if (!x || wk_count(x) == 0) return 1;
    wk_earlier_error earlier;
    wk_save_error(&earlier);
    wick_tensor *held = wk_alias(x); /* `x` may be a view on the stack, which no op may retain */
    wick_tensor *size = wick_norm_max(held, NULL);
    double largest;
    if (wick_item_float(size, &largest) != WICK_OK) {
        largest = INFINITY;
        wk_restore_error(&earlier);
    }
    wick_release(size);
    wick_release(held);
    return largest;
}

bool wk_sums_fit(wick_dtype dtype, int64_t terms, const wick_tensor *a, const wick_tensor *b) {
    if (wk_is_floating(dtype) || dtype == WICK_BOOL8) return true;
    /* The margin is for rounding here. */
    double most = (double)wk_largest_exact_integer(dtype) * (1 - 0x1p-40) / (double)terms;
    if (!wk_is_floating(wk_dtype(a)) && (!b || !wk_is_floating(wk_dtype(b))) &&
        largest_of_dtype(a) * largest_of_dtype(b) <= most)
        return true;
    /* A negative term has no place in uint8, however small. */
    return dtype != WICK_UINT8 && largest_of_data(a) * largest_of_data(b) <= most;
}

bool wk_store_sums(wick_tensor *result, const wick_tensor *sums) {
    wick_dtype dtype = wk_dtype(result);
    if (wk_category_of(dtype) == WK_INTEGRAL &&
        !wk_integers_fit((const int64_t *)wk_data(sums), wk_count(sums), dtype))
        return wk_fail_to_fit(dtype);
    return wk_copy(result, sums);
}

bool wk_reduction_fits(const wk_reduction *r) {
    return wk_sums_fit(r->result_dtypes[0], sym_value(wk_reduced_length(r)), r->inputs[0],
                       r->input_count > 1 ? r->inputs[1] : NULL);
}
