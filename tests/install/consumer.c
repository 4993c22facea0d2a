/* A user's program: prints the column variances of a small matrix, then an error. */
#include <stdio.h>
#include <wick/wick.h>

int main(void) {
    const float data[2][3] = {{1, 2, 3}, {3, 6, 9}};
    float variances[3];

    wick_scope *scope = wick_scope_new();
    wick_tensor *x = wick_own(scope, wick_from_data(data, WICK_FLOAT32, WICK_INTS(2, 3)));
    wick_tensor *v = wick_own(scope, wick_var(x, WICK_OPTS(wick_var_opts, .dim = WICK_INTS(0))));
    wick_status status = wick_to_data(v, WICK_FLOAT32, variances, sizeof variances);
    if (status == WICK_OK) printf("%g %g %g\n", variances[0], variances[1], variances[2]);

    if (!wick_own(scope, wick_reshape(x, WICK_INTS(4), NULL))) puts(wick_error_message());
    wick_scope_free(scope);
    return status != WICK_OK;
}
