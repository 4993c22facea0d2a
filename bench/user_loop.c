/* Prints, for some pairs of operands, the name, the seconds of a plain loop through the public
 * iterator, and the seconds of wick_add. Both make and release their result. */
#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <wick/wick.h>

enum { ROUNDS = 30, SIDE = 2048, CACHED_SIDE = 256 };

static void add_loop(void *context, void *const *data, int64_t count) {
    (void)context;
    float *sum = data[0];
    const float *a = data[1], *b = data[2];
    for (int64_t i = 0; i < count; i++) sum[i] = a[i] + b[i];
}

static wick_tensor *users_add(wick_tensor *a, wick_tensor *b) {
    wick_iterator *it = wick_iter_new(WICK_TENSORS(a, b), NULL);
    wick_status status = wick_iter_run(it, WICK_OPTS(wick_loop, .tile = add_loop));
    wick_tensor *sum = status == WICK_OK ? wick_iter_output(it, 0) : NULL;
    wick_iter_free(it);
    return sum;
}

static wick_tensor *our_add(wick_tensor *a, wick_tensor *b) { return wick_add(a, b, NULL); }

static double time_of(wick_tensor *(*add)(wick_tensor *, wick_tensor *), wick_tensor *a,
                      wick_tensor *b) {
    const double start = seconds_now();
    wick_release(add(a, b));
    return seconds_now() - start;
}

static bool compare(const char *name, wick_tensor *a, wick_tensor *b) {
    wick_scope *scope = wick_scope_new();
    wick_tensor *differ = wick_own(
        scope, wick_ne(wick_own(scope, users_add(a, b)), wick_own(scope, our_add(a, b)), NULL));
    int64_t wrong = 1;
    wick_item_int(wick_own(scope, wick_sum(differ, NULL)), &wrong);
    wick_scope_free(scope);
    if (wrong) {
        fprintf(stderr, "%s gave a wrong result. %s\n", name, wick_error_message());
        return false;
    }
    double users = INFINITY, ours = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        users = fmin(users, time_of(users_add, a, b));
        ours = fmin(ours, time_of(our_add, a, b));
    }
    printf("%s\t%g\t%g\n", name, users, ours);
    return true;
}

static wick_tensor *uniform(wick_scope *scope, int64_t rows, int64_t columns) {
    return wick_own(scope, wick_rand(WICK_INTS(rows, columns), NULL));
}

int main(void) {
    wick_scope *s = wick_scope_new();
    wick_tensor *a = uniform(s, SIDE, SIDE), *b = uniform(s, SIDE, SIDE);
    const bool right = compare("contiguous", a, b) &&
                       compare("in cache", uniform(s, CACHED_SIDE, CACHED_SIDE),
                               uniform(s, CACHED_SIDE, CACHED_SIDE)) &&
                       compare("row", a, uniform(s, 1, SIDE)) &&
                       compare("column", a, uniform(s, SIDE, 1)) &&
                       compare("transposed", a, wick_own(s, wick_transpose(b, 0, 1, NULL))) &&
                       compare("converted", a, wick_own(s, wick_lt(a, b, NULL)));
    wick_scope_free(s);
    return !right;
}
