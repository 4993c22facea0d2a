/* A reducer of your own gets dims, dtypes, strides and threads from the library.
 *
 * Prints:
 *     geometric means of the rows: 4 9
 *     of everything: 6
 */
#include <math.h>
#include <stdio.h>
#include <wick/wick.h>

static void start(void *state, void *context) {
    (void)context;
    *(double *)state = 0;
}

static void absorb(void *state, const void *x, const void *y, int64_t count, void *context) {
    (void)y, (void)context;
    for (int64_t i = 0; i < count; i++) *(double *)state += log(((const double *)x)[i]);
}

static void merge(void *state, const void *other, void *context) {
    (void)context;
    *(double *)state += *(const double *)other;
}

static wick_value finish(const void *state, int64_t count, void *context) {
    (void)context;
    return WICK_FLOAT(exp(*(const double *)state / (double)count));
}

int main(void) {
    const wick_op *geomean = wick_reducer_register(
        WICK_OPTS(wick_reducer, .name = "geomean", .family = WICK_FAMILY_FLOAT,
                  .dtype = WICK_FLOAT64, .state_size = sizeof(double), .start = start,
                  .absorb = absorb, .merge = merge, .finish = finish));

    wick_scope *scope = wick_scope_new();
    wick_tensor *x =
        wick_own(scope, wick_from_data((uint8_t[]){2, 8, 3, 27}, WICK_UINT8, WICK_INTS(2, 2)));
    wick_arg args[] = {{NULL, WICK_TENSOR(x)}, {"dim", WICK_INT(1)}};
    wick_list *by_row = wick_own_list(scope, wick_call(geomean, args, 2));

    float rows[2];
    double whole;
    bool ok = wick_to_data(wick_list_get(by_row, 0), WICK_FLOAT32, rows, sizeof rows) == WICK_OK &&
              wick_reduce_to_float(geomean, args, 1, &whole) == WICK_OK;
    if (ok)
        printf("geometric means of the rows: %g %g\nof everything: %g\n", rows[0], rows[1], whole);
    if (!ok) fprintf(stderr, "%s\n", wick_error_message());
    wick_scope_free(scope);
    return !ok;
}
