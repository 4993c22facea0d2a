/* The variance of a million readings, a thousand at a time. Halfway, the state is saved to bytes
 * and taken up again, as another process could do.
 *
 * Prints:
 *     variance 8.25, mean 1000000004.5
 */
#include <stdio.h>
#include <wick/wick.h>

enum { CHUNK = 1000, CHUNKS = 1000 };

static wick_state *new_state(void) {
    return wick_state_new(wick_op_find("var_mean"), &(wick_arg){"correction", WICK_INT(0)}, 1);
}

static bool absorb_readings(wick_state *state, int chunks) {
    double readings[CHUNK];
    wick_tensor *buffer = wick_wrap(readings, WICK_FLOAT64, WICK_INT(CHUNK), NULL);
    bool ok = true;
    for (int chunk = 0; ok && chunk < chunks; chunk++) {
        for (int i = 0; i < CHUNK; i++) readings[i] = 1e9 + (chunk + i) % 10;
        ok = wick_state_absorb(state, buffer) == WICK_OK;
    }
    wick_release(buffer);
    return ok;
}

int main(void) {
    wick_state *before = new_state();
    wick_state *after = new_state();
    char saved[2048];
    size_t size =
        absorb_readings(before, CHUNKS / 2) ? wick_state_serialize(before, saved, sizeof saved) : 0;
    bool ok = size > 0 && size <= sizeof saved &&
              wick_state_merge_serialized(after, saved, size) == WICK_OK &&
              absorb_readings(after, CHUNKS / 2);

    wick_list *results = ok ? wick_state_finish(after) : NULL;
    double variance;
    double mean;
    ok = wick_item_float(wick_list_get(results, 0), &variance) == WICK_OK &&
         wick_item_float(wick_list_get(results, 1), &mean) == WICK_OK;
    if (ok) printf("variance %.6g, mean %.1f\n", variance, mean);
    if (!ok) fprintf(stderr, "%s\n", wick_error_message());
    wick_list_free(results);
    wick_state_free(before);
    wick_state_free(after);
    return !ok;
}
