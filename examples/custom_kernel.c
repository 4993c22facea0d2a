/* A pointwise kernel of one's own: the Huber loss. The loop knows only contiguous floats; here it
 * is run on a transposed int32 matrix and a broadcast float64 row.
 *
 * Prints:
 *     [[0.125,0.0],[0.125,0.5],[1.0,1.5]]
 *     shapes [3,2] and [2,3] do not broadcast
 */
#include <stdio.h>
#include <wick/wick.h>

static void huber_loop(void *context, void *const *data, int64_t count) {
    const float delta = *(const float *)context;
    float *loss = data[0];
    const float *guess = data[1], *truth = data[2];
    for (int64_t i = 0; i < count; i++) {
        float error = guess[i] > truth[i] ? guess[i] - truth[i] : truth[i] - guess[i];
        loss[i] = error <= delta ? error * error / 2 : delta * (error - delta / 2);
    }
}

static wick_tensor *huber(wick_tensor *guess, wick_tensor *truth, float delta) {
    wick_iterator *it =
        wick_iter_new(WICK_TENSORS(guess, truth), WICK_OPTS(wick_iter_opts, .dtype = WICK_FLOAT32));
    wick_status status =
        wick_iter_run(it, WICK_OPTS(wick_loop, .tile = huber_loop, .context = &delta));
    wick_tensor *loss = status == WICK_OK ? wick_iter_output(it, 0) : NULL;
    wick_iter_free(it);
    return loss;
}

static bool print(void *file, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, file) == count;
}

int main(void) {
    const int32_t guesses[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const double truths[2] = {1.5, 4};

    wick_scope *scope = wick_scope_new();
    wick_tensor *wide = wick_own(scope, wick_from_data(guesses, WICK_INT32, WICK_INTS(2, 3)));
    wick_tensor *tall = wick_own(scope, wick_transpose(wide, 0, 1, NULL));
    wick_tensor *truth = wick_own(scope, wick_from_data(truths, WICK_FLOAT64, WICK_INTS(2)));
    wick_tensor *loss = wick_own(scope, huber(tall, truth, 1));
    wick_status status = wick_to_text(WICK_TENSOR(loss), print, stdout, NULL);

    if (!wick_own(scope, huber(tall, wide, 1))) puts(wick_error_message());
    wick_scope_free(scope);
    return status != WICK_OK;
}
