/* The distinct elements of a tensor, or its distinct slices along a dim. */
#include "base/dtype.h"
#include "graph/formula/inner.h"
#include "kernels/move/convert.h"
#include "ops/order/sort.h"
#include "ops/temporary.h"

#include <math.h>
#include <stdlib.h>

enum { INPUT, DIM, INVERSE, COUNTS };

typedef struct table {
    const char *data;
    int64_t itemsize, row_bytes;
    bool is_floating;
    wk_convert_fn *widen;
} table;

/* As `sort` orders elements, and stably. */
static int compare_rows(const void *left, const void *right, void *context) {
    const table *t = context;
    int64_t i = *(const int64_t *)left, j = *(const int64_t *)right;
    const char *a = t->data + i * t->row_bytes, *b = t->data + j * t->row_bytes;
    for (int64_t at = 0; at < t->row_bytes; at++) {
        if (a[at] == b[at]) continue;
        at -= at % t->itemsize;
        union {
            int64_t integer;
            double real;
        } x, y;
        t->widen(&x, a + at, 1);
        t->widen(&y, b + at, 1);
        int order = !t->is_floating ? (x.integer > y.integer) - (x.integer < y.integer)
                    : isunordered(x.real, y.real) ? !!isnan(x.real) - !!isnan(y.real)
                                                  : (x.real > y.real) - (x.real < y.real);
        if (order) return order;
        at += t->itemsize - 1;
    }
    return (i > j) - (i < j);
}

static wick_tensor *order_of_rows(wk_call *call, wick_tensor *slices) {
    int64_t count = wk_size(slices, 0);
    wick_dtype dtype = wk_dtype(slices);
    const wick_tensor *rows = wk_temp(call, wk_dense_copy(slices, dtype));
    wick_tensor *order = rows ? wk_temp(call, wk_tensor_empty(WICK_INT64, &count, 1)) : NULL;
    if (!order || count == 0) return order;
    table t = {wk_data(rows), wk_itemsize(dtype), wick_nbytes(rows) / count, wk_is_floating(dtype),
               wk_convert()->run[dtype][wk_is_floating(dtype) ? WICK_FLOAT64 : WICK_INT64]};
    int64_t *indices = (int64_t *)wk_data(order);
    for (int64_t i = 0; i < count; i++) indices[i] = i;
    qsort_r(indices, (size_t)count, sizeof *indices, compare_rows, &t);
    return wk_temp(
        call, wick_to(order, WICK_OPTS(wick_to_opts, .device = WICK_STRING(wick_device(slices)))));
}

static bool return_shapes(wk_call *call, int dim, wick_sym count) {
    wk_layout input = *wk_arg_layout(call, INPUT), values = input, inverse, counts;
    bool has_dim = wk_given(call, DIM);
    if (!wk_data_size(call, NULL, count, &values.size[dim])) return false;
    return wk_layout_dense(&values, input.dtype, values.size, has_dim ? input.ndim : 1) &&
           wk_layout_dense(&inverse, WICK_INT64, has_dim ? &count : input.size,
                           has_dim ? 1 : input.ndim) &&
           wk_layout_dense(&counts, WICK_INT64, &values.size[dim], 1) &&
           wk_return(call, wk_new_result(call, &values)) &&
           (!wk_arg_bool(call, INVERSE) || wk_return(call, wk_new_result(call, &inverse))) &&
           (!wk_arg_bool(call, COUNTS) || wk_return(call, wk_new_result(call, &counts)));
}

static bool unique(wk_call *call) {
    static const char *const with_inverse[] = {"values", "inverse", "counts"};
    static const char *const without[] = {"values", "counts"};
    call->result_names = wk_arg_bool(call, INVERSE) ? with_inverse : without;
    const wk_layout *input = wk_arg_layout(call, INPUT);
    bool has_dim = wk_given(call, DIM);
    int dim = 0;
    if (has_dim && input->ndim == 0) return wk_fail(WICK_ERROR_INDEX, "a 0-d tensor has no dim");
    if (has_dim && !wk_wrap_dim(wk_arg_int(call, DIM), input->ndim, &dim)) return false;
    wick_sym count = has_dim ? input->size[dim] : wk_numel(input);
    if (!wk_check_sorted_length(count)) return false;
    if (call->meta) return return_shapes(call, dim, count);

    enum { SLICES, ORDER, SORTED, STARTS };
    wick_arg names[] = {
        {"slices"},
        {"order"},
        {"sorted"},
        {"starts"},
        {"n", WICK_INT(sym_value(count))},
        {"width", WICK_INT(sym_value(wk_numel(input)) / wk_max(sym_value(count), 1))},
        {"shape", has_dim ? WICK_INT(-1) : wk_sizes_value(input->size, input->ndim)},
        {"dim", WICK_INT(dim)},
        {"place", WICK_STRING(wick_device(wk_arg_tensor(call, INPUT)))}};
#define VALUE_OF(formula) wk_evaluate_formula(call, formula, names, WK_COUNT(names))
    wick_tensor *slices = VALUE_OF(has_dim ? "movedim(input, dim, 0)" : "flatten(input)");
    names[SLICES].value = WICK_TENSOR(slices);
    bool needs_order = has_dim || wk_arg_bool(call, INVERSE);
    if (slices && needs_order)
        names[ORDER].value =
            WICK_TENSOR(has_dim ? order_of_rows(call, slices) : VALUE_OF("argsort(slices)"));
    names[SORTED].value =
        WICK_TENSOR(VALUE_OF(needs_order ? "index_select(slices, order, 0)" : "msort(slices)"));
    /* The first slice, and each that differs from the one before it. */
    names[STARTS].value = WICK_TENSOR(
        VALUE_OF("rows = reshape(sorted, [n, width]);"
                 "cat([ones(minimum(n, 1), bool, place), any(rows[1:] != rows[:-1], 1)])"));
    return wk_return(call,
                     wick_retain(VALUE_OF(has_dim ? "contiguous(movedim(sorted[starts], 0, dim))"
                                                  : "sorted[starts]"))) &&
           (!wk_arg_bool(call, INVERSE) ||
            wk_return(call,
                      wick_retain(VALUE_OF(
                          "reshape(scatter(order, order, cumsum(starts) - 1, 0), shape)")))) &&
           (!wk_arg_bool(call, COUNTS) ||
            wk_return(call, wick_retain(VALUE_OF(
                                "diff(pad(flatten(nonzero(starts)), [0, 1], value=n), 0)"))));
}

WK_OP(unique) = {
    {.name = "unique",
     .family = "order",
     .summary = "The distinct values, or the distinct slices along a dim, in ascending order",
     .details =
         "Each NaN is distinct, and they come last. Of -0 and 0 the first is kept. There can be at "
         "most 4294967296 values or slices. The inverse and then the counts are further results, "
         "which in C come from wick_call.",
     .result_dtype = "the input's; int64 for the inverse and the counts",
     .example = "torch unique '[[4,9],[1,9]]' --counts --print",
     .example_output = "[1.0,4.0,9.0]\n[1,1,2]"},
    WK_PARAMS(WK_INPUT,
              WK_OPTION("dim", INT, "compare whole slices along this dim, such as rows for 0"),
              WK_OPTION("inverse", BOOL, "also give the place of each in the result"),
              WK_OPTION("counts", BOOL, "also give how often each occurs")),
    WK_COMPOSITE(unique),
};
