/* Differences of neighbours. */
#include "base/parallel.h"
#include "graph/op.h"

#include <wick/ops.h>

#include <inttypes.h>

enum { INPUT, DIM, N, DTYPE };

static wick_tensor *part(wick_tensor *x, int dim, wick_sym start, wick_sym length) {
    return wick_narrow(x, dim, wk_size_value(start), wk_size_value(length), NULL);
}

static wick_sym shortened(wick_sym size, wick_sym by) {
    if (sym_is_plain(size)) return sym_sub(size, sym_min(size, by));
    return sym_max(sym_sub(size, sym_min(by, sym_of(-SYM_PLAIN_MIN))), sym_of(0));
}

/* Takes over `x`, so that only two orders are in memory at once. */
static wick_tensor *next_order(wick_tensor *x, int dim) {
    wick_sym length = shortened(x->layout.size[dim], sym_of(1));
    wick_tensor *earlier = part(x, dim, sym_of(0), length);
    wick_tensor *later = part(x, dim, sym_sub(x->layout.size[dim], length), length);
    wick_tensor *result = x->layout.dtype == WICK_BOOL8 ? wick_ne(later, earlier, NULL)
                                                        : wick_sub(later, earlier, NULL);
    wick_release(later);
    wick_release(earlier);
    wick_release(x);
    return result;
}

/* All orders at once: one by one, each would nest the symbolic length deeper. Takes over `x`. */
static wick_tensor *last_order(wk_call *call, wick_tensor *x, int dim, wick_sym length) {
    const wk_layout *model = &x->layout;
    wk_layout result = *model;
    result.size[dim] = length;
    bool laid_out = wk_layout_dense_like(&result, &model, 1);
    wick_release(x);
    return laid_out ? wk_new_result(call, &result) : NULL;
}

static bool diff(wk_call *call) {
    wick_tensor *x = wk_arg_tensor(call, INPUT);
    int64_t n = wk_arg_int(call, N);
    int dim;
    if (x->layout.ndim == 0) return wk_fail(WICK_ERROR_SHAPE, "the input must have a dim");
    if (n < 0) return wk_fail(WICK_ERROR_ARGUMENT, "n must be 0 or more, not %" PRId64, n);
    if (!wk_wrap_dim(wk_arg_int(call, DIM), x->layout.ndim, &dim)) return false;

    /* An empty result needs no differences, however large n is. */
    wick_sym length = shortened(x->layout.size[dim], sym_of(n));
    if (sym_known(sym_or(sym_is(length, 0), sym_is(wk_numel(&x->layout), 0)))) {
        x = wk_temp(call, part(x, dim, sym_of(0), length));
        n = 0;
    }
    x = wk_given(call, DTYPE) ? wick_to(x, WICK_OPTS(wick_to_opts, .dtype = call->args[DTYPE]))
                              : wick_retain(x);
    if (x && n > 0 && !sym_is_plain(length))
        return wk_return(call, last_order(call, x, dim, length));
    for (int64_t order = 0; x && order < n; order++) {
        x = next_order(x, dim);
        if (!x || wk_checkpoint(order + 1, n)) continue;
        wick_release(x);
        return false;
    }
    return wk_return(call, x);
}

WK_OP(diff) = {
    {.name = "diff",
     .family = "reduction",
     .summary = "Each element less the one before it along a dim",
     .details = "Each of the n times makes the dim shorter by one, until it is empty. Integers "
                "wrap. For bool the result says whether the neighbours differ.",
     .result_dtype = "the input's",
     .example = "torch diff '[1,4,9,16]' --print",
     .example_output = "[3.0,5.0,7.0]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("dim", INT, "the dim to run along", WK_DEFAULT_INT(-1)),
              WK_OPTION("n", INT, "how many times to take differences", WK_DEFAULT_INT(1)),
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first")),
    WK_COMPOSITE(diff),
};
