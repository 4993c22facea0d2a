/* Prints, for some ops on 16 numbers, the name and the seconds to make and release a result. */
#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <wick/wick.h>

enum { ROUNDS = 200, CALLS = 1000 };

static wick_tensor *add(wick_tensor *x) { return wick_add(x, x, NULL); }
static wick_tensor *sum(wick_tensor *x) { return wick_sum(x, NULL); }
static wick_tensor *transpose(wick_tensor *x) { return wick_transpose(x, 0, 1, NULL); }

static wick_tensor *sum_of_columns(wick_tensor *x) {
    return wick_sum(x, WICK_OPTS(wick_sum_opts, .dim = WICK_INTS(0)));
}

static const struct small_op {
    const char *name;
    wick_tensor *(*run)(wick_tensor *x);
    float last; /* the last element of the result */
} ops[] = {
    {"add", add, 32},
    {"sum", sum, 136},
    {"sum dim=0", sum_of_columns, 40},
    {"transpose", transpose, 16},
};

static bool is_right(const struct small_op *op, wick_tensor *x) {
    float values[16];
    wick_tensor *result = op->run(x);
    const bool right = wick_to_data(result, WICK_FLOAT32, values, sizeof values) == WICK_OK &&
                       values[wick_numel(result) - 1] == op->last;
    wick_release(result);
    return right;
}

static double best_time(const struct small_op *op, wick_tensor *x) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = seconds_now();
        for (int call = 0; call < CALLS; call++) wick_release(op->run(x));
        const double took = (seconds_now() - start) / CALLS;
        if (took < best) best = took;
    }
    return best;
}

int main(void) {
    const float data[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    wick_tensor *x = wick_from_data(data, WICK_FLOAT32, WICK_INTS(4, 4));
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++) {
        if (!is_right(&ops[i], x)) {
            fprintf(stderr, "%s gave a wrong result. %s\n", ops[i].name, wick_error_message());
            return 1;
        }
        printf("%s\t%g\n", ops[i].name, best_time(&ops[i], x));
    }
    wick_release(x);
    return 0;
}
