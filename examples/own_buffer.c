/* Results written straight into the caller's memory: an op and then a loop of one's own each fill
 * a field of an array of structs, which is never copied.
 *
 * Prints:
 *     3 4: sum 7, larger 4
 *     12 5: sum 17, larger 12
 *     -8 -15: sum -23, larger -8
 */
#include <stdio.h>
#include <wick/wick.h>

typedef struct point {
    float x, y, sum, larger;
} point;

enum { POINTS = 3 };

static wick_tensor *wrap_field(float *first) {
    wick_value stride = WICK_INT(sizeof(point) / sizeof(float));
    return wick_wrap(first, WICK_FLOAT32, WICK_INT(POINTS),
                     WICK_OPTS(wick_wrap_opts, .strides = stride));
}

static void larger_loop(void *context, char *const *data, const int64_t *step, int64_t count) {
    (void)context;
    for (int64_t i = 0; i < count; i++) {
        float x = *(const float *)(data[1] + i * step[1]);
        float y = *(const float *)(data[2] + i * step[2]);
        *(float *)(data[0] + i * step[0]) = x > y ? x : y;
    }
}

int main(void) {
    const float xs[POINTS] = {3, 12, -8}, ys[POINTS] = {4, 5, -15};
    point points[POINTS];
    for (int i = 0; i < POINTS; i++) points[i] = (point){.x = xs[i], .y = ys[i]};

    wick_scope *scope = wick_scope_new();
    wick_tensor *x = wick_own(scope, wrap_field(&points[0].x));
    wick_tensor *y = wick_own(scope, wrap_field(&points[0].y));
    wick_tensor *sum = wick_own(scope, wrap_field(&points[0].sum));
    wick_tensor *larger = wick_own(scope, wrap_field(&points[0].larger));

    bool ok = wick_own(scope, wick_add(x, y, WICK_OPTS(wick_add_opts, .out = WICK_TENSOR(sum))));

    wick_iterator *it =
        wick_iter_new(WICK_TENSORS(x, y), WICK_OPTS(wick_iter_opts, .out = WICK_TENSOR(larger)));
    ok = ok && wick_iter_run(it, WICK_OPTS(wick_loop, .strided = larger_loop)) == WICK_OK;
    wick_iter_free(it);
    wick_scope_free(scope);

    if (!ok) {
        fprintf(stderr, "%s\n", wick_error_message());
        return 1;
    }
    for (const point *p = points; p < points + POINTS; p++)
        printf("%g %g: sum %g, larger %g\n", p->x, p->y, p->sum, p->larger);
    return 0;
}
