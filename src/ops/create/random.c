/* Random tensors. Each op draws the words that PyTorch's CPU kernel draws, in the same order, so
 * the two stay in step over any series of calls. */
#include "base/parallel.h"
#include "gpu/map.h"
#include "gpu/twister.h"
#include "kernels/move/convert.h"
#include "ops/create/create.h"
#include "ops/create/generator.h"
#include "ops/temporary.h"

#include <math.h>

enum { SHAPE, OPTIONS, GENERATOR = OPTIONS + 3 };

/* Values are drawn a batch at a time, to be finished while they are in the cache. */
enum { BATCH = 1 << 17, TASK = 1 << 12 };

#define RANDOM_PARAMS WK_PARAMS(WK_CREATION_SHAPE, WK_CREATION_OPTIONS, WK_GENERATOR_OPTION)

typedef struct drawing {
    wick_generator *generator;
    const wk_sampler *sampler;
    wick_dtype dtype;
    int64_t count;
    wick_tensor *result;
    char *data;
    /* The 16-bit dtypes are drawn as float32 here, then rounded. NULL for the others. */
    char *scratch;
} drawing;

static int random_shape(wk_call *call, wk_layout *result) {
    wick_dtype dtype = wk_arg_dtype(call, OPTIONS);
    if (!wk_is_floating(dtype))
        return wk_fail(WICK_ERROR_DTYPE, "needs a floating dtype, got %s", wick_dtype_name(dtype));
    return wk_creation_layout(call, dtype, wk_arg_sizes(call, SHAPE), wk_arg_count(call, SHAPE),
                              result);
}

static bool draw_with(bool (*fill)(const drawing *), wk_call *call, wick_tensor *result) {
    wick_dtype dtype = wk_dtype(result);
    drawing job = {.sampler = dtype == WICK_FLOAT64 ? &wk_random()->doubles : &wk_random()->floats,
                   .dtype = dtype,
                   .count = wk_count(result),
                   .result = wk_created(call, result),
                   .data = wk_data(result)};
    if (wk_itemsize(dtype) == 2 && !call->device &&
        !(job.scratch = wk_temp_words(call, wk_ceil_div(wk_min(job.count, BATCH), 2))))
        return false;
    job.generator = wk_generator_lock(call->args[GENERATOR].as.generator);
    bool ok = fill(&job);
    wk_generator_unlock(job.generator);
    return ok;
}

static char *element_at(const drawing *job, int64_t position) {
    return job->data + position * wk_itemsize(job->dtype);
}

/* Draws the uniform values for `count` elements from `first` on, and says where they are. */
static char *draw_batch(const drawing *job, int64_t first, int64_t count) {
    char *values = job->scratch ? job->scratch : element_at(job, first);
    job->sampler->uniform(&job->generator->twister, values, count);
    return values;
}

static void round_batch(const drawing *job, int64_t first, int64_t count) {
    wk_convert()->run[WICK_FLOAT32][job->dtype](element_at(job, first), job->scratch, count);
}

/* A value that would round up to 1 goes round to 0. */
static float least_to_wrap(wick_dtype dtype) {
    return dtype == WICK_FLOAT16 ? 1 - 0x1p-12F : dtype == WICK_BFLOAT16 ? 1 - 0x1p-9F : 1;
}

/* The value of number n, as kernels/fill/random.h says. */
/* clang-format off */
#define UNIFORM(n) WK_GPU_TEXT((sizeof(T) == 8                                              \
    ? ((words[2 * (n)] & 0x1fffff) * (T)0x1p32F + (uint)words[2 * (n) + 1]) * 0x1p-53F      \
    : (words[n] & 0xffffff) * 0x1p-24F))

static const char uniform_text[] = "y = " UNIFORM(i) "; if (y >= limit) y = 0;";
static const char normal_text[] =
    "position p = i < count - 16 ? i : i - count + values;"
    "position first = i < count - 16 ? p & ~8 : values - 16 + (p - values + 16) % 8;"
    "T radius = sqrt(-2 * log(1 - " UNIFORM(first) "));"
    "T angle = (T)6.283185307179586 * " UNIFORM(first + 8) ";"
    "y = radius * (p == first ? cos(angle) : sin(angle));";
/* clang-format on */

/* The text has `words` for so many values. */
static bool fill_on_gpu(const drawing *job, int64_t values, const char *text) {
    if (values == 0) return true;
    wick_dtype dtype = wk_working_float(job->dtype);
    wick_tensor *words = wk_gpu_draw_words(wk_device_of(job->result), &job->generator->twister,
                                           dtype == WICK_FLOAT64 ? 2 * values : values);
    bool ok = words && WK_GPU_MAP(job->result, dtype, text, {"words", WICK_TENSOR(words)},
                                  {"count", WICK_INT(job->count)}, {"values", WICK_INT(values)},
                                  {"limit", WICK_FLOAT(least_to_wrap(job->dtype))});
    wick_release(words);
    return ok;
}

static void wrap_near_one(float *values, int64_t count, wick_dtype dtype) {
    float limit = least_to_wrap(dtype);
    for (int64_t i = 0; i < count; i++)
        if (WK_UNLIKELY(values[i] >= limit)) values[i] = 0;
}

static bool fill_uniform(const drawing *job) {
    if (wk_device_of(job->result)) return fill_on_gpu(job, job->count, uniform_text);
    for (int64_t first = 0; first < job->count; first += BATCH) {
        if (first > 0 && !wk_checkpoint(first, job->count)) return false;
        int64_t count = wk_min(BATCH, job->count - first);
        char *values = draw_batch(job, first, count);
        if (!job->scratch) continue;
        wrap_near_one((float *)values, count, job->dtype);
        round_batch(job, first, count);
    }
    return true;
}

static bool rand_run(wk_call *call, wick_tensor *const *results) {
    return draw_with(fill_uniform, call, results[0]);
}

WK_OP(rand) = {
    {.name = "rand",
     .family = "creation",
     .summary = "Random values, uniform in [0, 1)",
     .details = "For a given seed they are exactly those of PyTorch on the CPU.",
     .result_dtype = WK_CREATION_DTYPE,
     .example = "torch manual_seed 0 && torch rand 3 --print",
     .example_output = "[0.4962566,0.7682218,0.08847743]"},
    RANDOM_PARAMS,
    WK_KERNEL(random_shape, rand_run, rand_run),
};

static double next_normal(wick_generator *generator) {
    generator->has_spare = !generator->has_spare;
    if (!generator->has_spare) return generator->spare;
    double uniform[2];
    wk_random()->doubles.uniform(&generator->twister, uniform, 2);
    double angle = 2 * M_PI * uniform[0];
    double radius = sqrt(-2 * log1p(-uniform[1]));
    generator->spare = radius * sin(angle);
    return radius * cos(angle);
}

/* Less than a group: values are made one by one, in float64. */
static bool fill_few_normals(const drawing *job) {
    double values[WK_NORMAL_GROUP] = {0};
    for (int64_t i = 0; i < job->count; i++) values[i] = next_normal(job->generator);
    wick_tensor *made = wick_from_data(values, WICK_FLOAT64, wick_sym_shape(job->result));
    bool ok = made && wk_copy(job->result, made);
    wick_release(made);
    return ok;
}

typedef struct normal_batch {
    const wk_sampler *sampler;
    char *values;
    int64_t width;
} normal_batch;

static void transform_part(void *context, int64_t begin, int64_t end) {
    const normal_batch *batch = context;
    batch->sampler->to_normal(batch->values + begin * batch->width,
                              (end - begin) / WK_NORMAL_GROUP);
}

static bool fill_groups(const drawing *job, int64_t first, int64_t count) {
    normal_batch batch = {job->sampler, draw_batch(job, first, count),
                          wk_itemsize(job->scratch ? WICK_FLOAT32 : job->dtype)};
    if (!wk_parallel_for(count, TASK, transform_part, &batch)) return false;
    if (job->scratch) round_batch(job, first, count);
    return true;
}

static bool fill_normal(const drawing *job) {
    if (job->count < WK_NORMAL_GROUP) return fill_few_normals(job);
    int64_t left_over = job->count % WK_NORMAL_GROUP;
    int64_t whole = job->count - left_over;
    if (wk_device_of(job->result)) {
        /* The last group's values are the last that are drawn. */
        int64_t more = !left_over ? 0 : WK_NORMAL_GROUP + (wk_itemsize(job->dtype) > 2) * left_over;
        return fill_on_gpu(job, whole + more, normal_text);
    }
    for (int64_t first = 0; first < whole; first += BATCH)
        if (!fill_groups(job, first, wk_min(BATCH, whole - first))) return false;
    if (left_over == 0) return true;

    /* A last group overlaps the one before. Ahead of it, PyTorch draws values for the left-over
     * elements and never uses them, except in the 16-bit dtypes. */
    if (!job->scratch) draw_batch(job, whole, left_over);
    return fill_groups(job, job->count - WK_NORMAL_GROUP, WK_NORMAL_GROUP);
}

static bool randn_run(wk_call *call, wick_tensor *const *results) {
    return draw_with(fill_normal, call, results[0]);
}

WK_OP(randn) = {
    {.name = "randn",
     .family = "creation",
     .summary = "Random values, normal with mean 0 and variance 1",
     .details = "For a given seed they are those of PyTorch on the CPU, within rounding.",
     .result_dtype = WK_CREATION_DTYPE,
     .example = "torch manual_seed 0 && torch randn 3 --print",
     .example_output = "[1.5409961,-0.2934289,-2.1787894]"},
    RANDOM_PARAMS,
    WK_KERNEL(random_shape, randn_run, randn_run),
};
