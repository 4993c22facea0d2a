/* Random integers and permutations, from the words that PyTorch's CPU kernels draw. */
#include "base/parallel.h"
#include "gpu/map.h"
#include "gpu/twister.h"
#include "graph/derivative.h"
#include "ops/create/create.h"
#include "ops/create/generator.h"
#include "ops/temporary.h"

enum { BATCH = 1024, CHECKPOINT_EVERY = 256 * BATCH };

/* From these sizes on, PyTorch spends two words on a value, to keep the bias of % small. */
enum { WIDE_RANGE = 1 << 28, WIDE_PERMUTATION = UINT32_MAX / 20 };

static uint64_t wide_word(const uint32_t *words, int64_t i) {
    return (uint64_t)words[2 * i] << 32 | words[2 * i + 1];
}

static bool keep_going(int64_t done, int64_t total) {
    return done == 0 || done % CHECKPOINT_EVERY != 0 || wk_checkpoint(done, total);
}

/* Fails unless the dtype holds every integer from `low` up to `high`. */
static bool check_exact(wick_sym low, wick_sym high, wick_dtype dtype) {
    int64_t most = wk_largest_exact_integer(dtype);
    int64_t least = wk_is_floating(dtype) ? -most : wk_integer_fits(-1, dtype) ? -most - 1 : 0;
    return dtype == WICK_INT64 ||
           (sym_require(sym_ge(low, sym_of(least))) &&
            sym_require(sym_le(high, sym_of(most + 1)))) ||
           wk_fail(WICK_ERROR_OVERFLOW, "%s does not hold every integer in [%s, %s)",
                   wick_dtype_name(dtype), wk_sym_text(low).chars, wk_sym_text(high).chars);
}

static bool check_range(wick_sym low, wick_sym high, wick_dtype dtype) {
    if (!sym_require(sym_lt(low, high)))
        return wk_fail(WICK_ERROR_ARGUMENT, "low %s must be below high %s", wk_sym_text(low).chars,
                       wk_sym_text(high).chars);
    return check_exact(low, high, dtype);
}

/* Fills a dense tensor in memory order. */
static bool fill_integers(wick_tensor *result, wk_twister *twister, int64_t low, int64_t high) {
    uint64_t range = (uint64_t)high - (uint64_t)low;
    bool wide = range >= WIDE_RANGE;
    wick_dtype dtype = wk_dtype(result);
    if (wk_device_of(result) && wk_count(result) > 0) {
        wick_tensor flat = {
            .storage = result->storage,
            .layout = {dtype, 1, sym_of(0), {sym_of(wk_count(result))}, {sym_of(1)}}};
        wick_tensor *words =
            wk_gpu_draw_words(wk_device_of(result), twister, wk_count(result) << wide);
        bool ok = words &&
                  WK_GPU_MAP(
                      &flat, WICK_INT64,
                      "y = low + (wide ? ((ulong)(uint)words[2 * i] << 32 | (uint)words[2 * i + 1])"
                      " % (ulong)range : (uint)words[i] % (uint)range);",
                      {"words", WICK_TENSOR(words)}, {"wide", WICK_INT(wide)},
                      {"low", WICK_INT(low), WICK_INT64},
                      {"range", WICK_INT((int64_t)range), WICK_INT64});
        wick_release(words);
        return ok;
    }
    for (int64_t first = 0, total = wk_count(result); first < total; first += BATCH) {
        if (!keep_going(first, total)) return false;
        int64_t count = wk_min(BATCH, total - first), values[BATCH];
        uint32_t words[2 * BATCH];
        wk_random()->words(twister, words, wide ? 2 * count : count);
        for (int64_t i = 0; i < count; i++) {
            uint64_t above = wide ? wide_word(words, i) % range : words[i] % (uint32_t)range;
            values[i] = (int64_t)((uint64_t)low + above);
        }
        wk_convert()->run[WICK_INT64][dtype](wk_data(result) + first * wk_itemsize(dtype), values,
                                             count);
    }
    return true;
}

/* randint and randint_like have their options in the same places. */
enum { LOW = 2, OPTIONS, GENERATOR = OPTIONS + 3 };

static bool draw_integers(const wk_call *call, wick_tensor *result, int64_t high) {
    wick_generator *generator = wk_generator_lock(call->args[GENERATOR].as.generator);
    bool ok =
        fill_integers(wk_created(call, result), &generator->twister, wk_arg_int(call, LOW), high);
    wk_generator_unlock(generator);
    return ok;
}

#define HIGH_PARAM WK_POSITIONAL("high", SIZE, "one more than the largest value")
#define LOW_PARAM WK_OPTION("low", SIZE, "the smallest value", WK_DEFAULT_INT(0))
#define DETAILS                                                                                 \
    "For a given seed they are exactly those of PyTorch on the CPU. The dtype must hold every " \
    "integer of the range exactly."

static int randint_shape(wk_call *call, wk_layout *result) {
    return wk_creation_layout(call, WICK_INT64, wk_arg_sizes(call, 1), wk_arg_count(call, 1),
                              result) &&
           check_range(wk_arg_size(call, LOW), wk_arg_size(call, 0), result->dtype);
}

static bool randint_run(wk_call *call, wick_tensor *const *results) {
    return draw_integers(call, results[0], wk_arg_int(call, 0));
}

WK_OP(randint) = {
    {.name = "randint",
     .family = "creation",
     .summary = "Random integers, uniform in [low, high)",
     .details = DETAILS,
     .result_dtype = "int64, unless dtype is given",
     .example = "torch manual_seed 0 && torch randint 10 3 --print",
     .example_output = "[4,9,3]"},
    WK_PARAMS(HIGH_PARAM, WK_CREATION_SHAPE, LOW_PARAM, WK_CREATION_OPTIONS_FOR(WICK_INT64),
              WK_GENERATOR_OPTION),
    WK_KERNEL(randint_shape, randint_run, randint_run),
};

static int randint_like_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, 0);
    return wk_creation_layout(call, input->dtype, input->size, input->ndim, result) &&
           wk_layout_dense_like(result, &input, 1) &&
           check_range(wk_arg_size(call, LOW), wk_arg_size(call, 1), result->dtype);
}

static bool randint_like_run(wk_call *call, wick_tensor *const *results) {
    return draw_integers(call, results[0], wk_arg_int(call, 1));
}

WK_OP(randint_like) = {
    {.name = "randint_like",
     .family = "creation",
     .summary = "Random integers, uniform in [low, high), in the input's shape",
     .details = DETAILS,
     .result_dtype = "the input's, unless dtype is given",
     .example = "torch manual_seed 0 && torch randint_like '[0,0,0]' 10 --print",
     .example_output = "[4.0,9.0,3.0]"},
    WK_PARAMS(WK_INPUT, HIGH_PARAM, LOW_PARAM,
              WK_OPTION("dtype", DTYPE, "the result's dtype; without it, the input's"),
              WK_LIKE_DEVICE_AND_GRAD_OPTIONS, WK_GENERATOR_OPTION),
    WK_KERNEL(randint_like_shape, randint_like_run, randint_like_run),
    WK_CONSTANT,
};

/* Fisher and Yates's shuffle: each place swaps with itself or a later one. */
static bool shuffle_forwards(int64_t *items, int64_t n, wk_twister *twister) {
    for (int64_t i = 0; i < n; i++) items[i] = i;
    for (int64_t first = 0; first < n - 1; first += BATCH) {
        if (!keep_going(first, n)) return false;
        int64_t count = wk_min(BATCH, n - 1 - first);
        uint32_t words[BATCH];
        wk_random()->words(twister, words, count);
        uint32_t left = (uint32_t)(n - first);
        for (int64_t i = first; left > 1 && i < first + count; i++, left--) {
            int64_t other = i + words[i - first] % left, item = items[other];
            items[other] = items[i];
            items[i] = item;
        }
    }
    return true;
}

/* The same inside out: each new item takes a place so far, whose holder goes to the end. */
static bool shuffle_inside_out(int64_t *items, int64_t n, wk_twister *twister) {
    for (int64_t first = 0; first < n; first += BATCH) {
        if (!keep_going(first, n)) return false;
        int64_t count = wk_min(BATCH, n - first);
        uint32_t words[2 * BATCH];
        wk_random()->words(twister, words, 2 * count);
        for (int64_t i = first; i < first + count; i++) {
            int64_t other = (int64_t)(wide_word(words, i - first) % (uint64_t)(i + 1));
            items[i] = other == i ? i : items[other];
            items[other] = i;
        }
    }
    return true;
}

enum { PERMUTATION_OPTIONS = 1, PERMUTATION_GENERATOR = PERMUTATION_OPTIONS + 3 };

static int randperm_shape(wk_call *call, wk_layout *result) {
    if (wk_arg_dtype(call, PERMUTATION_OPTIONS) == WICK_BOOL8)
        return wk_fail(WICK_ERROR_DTYPE, "needs a numeric dtype, got bool");
    bool valid = wk_creation_layout(call, WICK_INT64, wk_arg_sizes(call, 0), 1, result);
    call->device = NULL; /* it has no loop for one */
    return valid && check_exact(sym_of(0), result->size[0], result->dtype);
}

static bool randperm_run(wk_call *call, wick_tensor *const *results) {
    wick_tensor *integers = wk_open_result(call, wk_created(call, results[0]), WICK_INT64);
    if (!integers) return false;

    int64_t *items = (int64_t *)wk_data(integers), n = wk_count(integers);
    wick_generator *generator = wk_generator_lock(call->args[PERMUTATION_GENERATOR].as.generator);
    bool ok = n < WIDE_PERMUTATION ? shuffle_forwards(items, n, &generator->twister)
                                   : shuffle_inside_out(items, n, &generator->twister);
    wk_generator_unlock(generator);
    return ok && wk_close_result(results[0], integers);
}

WK_OP(randperm) = {
    {.name = "randperm",
     .family = "creation",
     .summary = "The integers from 0 to n - 1 in a random order",
     .details = DETAILS,
     .result_dtype = "int64, unless dtype is given",
     .example = "torch manual_seed 0 && torch randperm 5 --print",
     .example_output = "[4,0,1,3,2]"},
    WK_PARAMS(WK_POSITIONAL("n", SIZE, "how many integers"), WK_CREATION_OPTIONS_FOR(WICK_INT64),
              WK_GENERATOR_OPTION),
    WK_KERNEL(randperm_shape, randperm_run),
};
