/* The vector kernels against C's own arithmetic, on every instruction set of this machine. It needs
 * no Python, so it is what checks the kernels of a cross build. */
#include "support.h"

#include <math.h>

enum { ROWS = 37, COLUMNS = 131, COUNT = ROWS * COLUMNS };

static const char *const isas[] = {"baseline", "avx2", "avx512"};
static const wick_dtype dtypes[] = {WICK_UINT8,    WICK_INT32,   WICK_INT64,  WICK_FLOAT16,
                                    WICK_BFLOAT16, WICK_FLOAT32, WICK_FLOAT64};

typedef struct sample {
    wick_tensor *tensor;
    double values[COUNT]; /* as it holds them */
} sample;

static void read_values(wick_tensor *tensor, double *values) {
    if (wick_to_data(tensor, WICK_FLOAT64, values, COUNT * sizeof *values) != WICK_OK)
        fail_msg("%s", wick_error_message());
}

static bool is_floating(wick_dtype dtype) { return dtype >= WICK_FLOAT16; }

/* Floats lie in (-8, 8), half of them on eighths so that rounding meets ties. */
static void draw(void **state, sample *x, wick_dtype dtype, uint64_t seed) {
    for (int i = 0; i < COUNT; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        double unit = (double)(seed >> 11) * 0x1p-53;
        double real = i % 2 ? 16 * unit - 8 : floor(127 * unit) / 8 - 7.875;
        x->values[i] = is_floating(dtype) ? real : floor(256 * unit) - (dtype != WICK_UINT8) * 99;
    }
    wick_tensor *wide = OWN(wick_from_data(x->values, WICK_FLOAT64, WICK_INTS(ROWS, COLUMNS)));
    x->tensor = OWN(wick_to(wide, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(dtype))));
    read_values(x->tensor, x->values);
}

static double spacing_of(wick_dtype dtype, double x) {
    if (!is_floating(dtype)) return 0;
    int digits = dtype == WICK_FLOAT64 ? 53 : dtype == WICK_FLOAT32 ? 24 : 8;
    if (dtype == WICK_FLOAT16) return fmax(ldexp(1, ilogb(x) - 10), 0x1p-24);
    return ldexp(1, ilogb(x) + 1 - digits);
}

/* Runs the op, and compares its first result. */
static void check(void **state, const char *op, const wick_arg *args, size_t count,
                  const double *right, double ulps) {
    static double found[COUNT];
    wick_list *results = wick_own_list(*state, wick_call(wick_op_find(op), args, count));
    wick_tensor *result = wick_list_get(results, 0);
    read_values(result, found);
    for (int64_t i = 0; i < wick_numel(result); i++) {
        bool same = found[i] == right[i] || (isnan(found[i]) && isnan(right[i]));
        double room = isfinite(right[i]) && right[i] != 0
                          ? ulps * spacing_of(wick_dtype_of(result), right[i])
                          : 0;
        if (!same && !(fabs(found[i] - right[i]) <= room))
            fail_msg("%s of %s on %s: element %d is %.17g, not %.17g", op,
                     wick_dtype_name(wick_dtype_of(args[0].value.as.tensor)), wick_isa(), (int)i,
                     found[i], right[i]);
    }
}

static void for_each_sample(void **state, void (*test)(void **, const sample *, const sample *)) {
    static sample x, y;
    for (size_t i = 0; i < sizeof isas / sizeof *isas && wick_set_isa(isas[i]) == WICK_OK; i++) {
        for (size_t d = 0; d < sizeof dtypes / sizeof *dtypes; d++) {
            draw(state, &x, dtypes[d], 1);
            draw(state, &y, dtypes[d], 2);
            test(state, &x, &y);
        }
    }
    wick_set_isa(NULL);
}

/* C's functions are themselves within 1 ulp of a double, and tanh within 2. */
static void check_unary(void **state, const sample *x, const sample *unused) {
    (void)unused;
    static const struct {
        const char *name;
        double (*exact)(double);
        double ulps;
    } ops[] = {{"abs", fabs, 0},    {"floor", floor, 0}, {"ceil", ceil, 0}, {"round", nearbyint, 0},
               {"trunc", trunc, 0}, {"sqrt", sqrt, 1},   {"exp", exp, 2},   {"log", log, 2},
               {"sin", sin, 3},     {"cos", cos, 3},     {"tanh", tanh, 4}};
    static double right[COUNT];
    for (size_t k = 0; k < sizeof ops / sizeof *ops; k++) {
        if (ops[k].ulps > 0 && !is_floating(wick_dtype_of(x->tensor))) continue;
        for (int i = 0; i < COUNT; i++) right[i] = ops[k].exact(x->values[i]);
        check(state, ops[k].name, &(wick_arg){NULL, WICK_TENSOR(x->tensor)}, 1, right, ops[k].ulps);
    }
}

static double less(double a, double b) { return a < b; }
static double equal(double a, double b) { return a == b; }

static void check_binary(void **state, const sample *x, const sample *y) {
    static const struct {
        const char *name;
        double (*exact)(double, double);
    } ops[] = {{"lt", less}, {"eq", equal}, {"maximum", fmax}, {"minimum", fmin}, {"fmod", fmod}};
    static double right[COUNT];
    wick_arg args[] = {{NULL, WICK_TENSOR(x->tensor)}, {NULL, WICK_TENSOR(y->tensor)}};
    for (size_t k = 0; k < sizeof ops / sizeof *ops; k++) {
        if (ops[k].exact == fmod && !is_floating(wick_dtype_of(x->tensor))) continue;
        for (int i = 0; i < COUNT; i++) right[i] = ops[k].exact(x->values[i], y->values[i]);
        check(state, ops[k].name, args, 2, right, 0);
    }
}

enum { SQUARES, SIZES, LARGEST, WHERE_LEAST, REDUCTIONS };

static void reduce_line(const double *x, int count, int step, double (*right)[COUNT], int at) {
    long double squares = 0, sizes = 0;
    const double *largest = x, *least = x;
    for (const double *each = x; each < x + (ptrdiff_t)count * step; each += step) {
        squares += (long double)*each * *each;
        sizes += fabs(*each);
        if (*each > *largest) largest = each;
        if (*each < *least) least = each;
    }
    right[SQUARES][at] = (double)sqrtl(squares);
    right[SIZES][at] = (double)(sizes / count);
    right[LARGEST][at] = *largest;
    right[WHERE_LEAST][at] = (double)(least - x) / step;
}

static void check_reductions(void **state, const sample *x, const sample *unused) {
    (void)unused;
    static const char *const names[] = {"norm2", "abs_mean", "amax", "argmin"};
    static double right[REDUCTIONS][COUNT];
    for (int dim = 0; dim < 2; dim++) {
        for (int i = 0; dim == 0 && i < COLUMNS; i++)
            reduce_line(x->values + i, ROWS, COLUMNS, right, i);
        for (int i = 0; dim == 1 && i < ROWS; i++)
            reduce_line(x->values + (ptrdiff_t)i * COLUMNS, COLUMNS, 1, right, i);
        wick_arg args[] = {{NULL, WICK_TENSOR(x->tensor)}, {"dim", WICK_INT(dim)}};
        for (int k = 0; k < REDUCTIONS; k++)
            check(state, names[k], args, 2, right[k], k < LARGEST ? 3 : 0);
    }
}

static void unary(void **state) { for_each_sample(state, check_unary); }
static void binary(void **state) { for_each_sample(state, check_binary); }
static void reductions(void **state) { for_each_sample(state, check_reductions); }

int main(void) {
    const struct CMUnitTest tests[] = {SCOPED_TEST(unary), SCOPED_TEST(binary),
                                       SCOPED_TEST(reductions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
