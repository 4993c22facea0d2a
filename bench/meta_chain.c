/* Prints the shape that a chain of ops gives for [B,T,64], and the seconds that it takes to infer
 * it and release all the steps. bench/meta_chain.py has the same chain for PyTorch. */
#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <wick/wick.h>

enum { ROUNDS = 100, CALLS = 100 };

static wick_tensor *chain(wick_tensor *x) {
    const wick_sym *size = wick_sym_shape(x).as.syms;
    const wick_sym rest = wick_sym_int(-1);
    const wick_sym heads = wick_sym_int(8);
    wick_scope *s = wick_scope_new();
    wick_tensor *mean = wick_own(s, wick_mean(x, WICK_OPTS(wick_mean_opts, .dim = WICK_INTS(2),
                                                           .keepdim = WICK_BOOL(true))));
    wick_tensor *y = wick_own(s, wick_sub(x, mean, NULL));
    y = wick_own(s, wick_mul(y, y, NULL));
    y = wick_own(s, wick_reshape(y, WICK_SYMS(size[0], size[1], heads, rest), NULL));
    y = wick_own(s, wick_transpose(y, 1, 2, NULL));
    y = wick_own(s, wick_contiguous(y, NULL));
    y = wick_own(s, wick_cat(WICK_TENSORS(y, y), WICK_OPTS(wick_cat_opts, .dim = WICK_INT(2))));
    y = wick_own(s, wick_flatten(y, WICK_OPTS(wick_flatten_opts, .end_dim = WICK_INT(2))));
    y = wick_own(s, wick_abs(y, NULL));
    y = wick_sum(y, WICK_OPTS(wick_sum_opts, .dim = WICK_INTS(1)));
    wick_scope_free(s);
    return y;
}

static double best_time(wick_tensor *x) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = seconds_now();
        for (int call = 0; call < CALLS; call++) wick_release(chain(x));
        const double took = (seconds_now() - start) / CALLS;
        if (took < best) best = took;
    }
    return best;
}

int main(void) {
    wick_sym_context *context = wick_sym_context_new();
    wick_tensor *x = wick_meta(wick_sym_parse(context, "[B=32,T=128,64]"), WICK_FLOAT32, NULL);
    wick_tensor *y = x ? chain(x) : NULL;
    char shape[64];
    if (!y || !wick_sym_format(wick_sym_shape(y), shape, sizeof shape)) {
        fprintf(stderr, "%s\n", wick_error_message());
        return 1;
    }
    printf("%s\t%g\n", shape, best_time(x));
    wick_release(y);
    wick_release(x);
    wick_sym_context_free(context);
    return 0;
}
