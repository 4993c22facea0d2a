/* Group normalisation. In a row-major [N,C,...] tensor each group of each sample is one run of
 * memory, which one thread reads twice: for its moments, and then, from the cache, for its results.
 */
#include "base/parallel.h"
#include "graph/devices.h"
#include "graph/formula/inner.h"
#include "kernels/move/spans.h"
#include "kernels/reduce.h"
#include "ops/reduce/gradient.h"
#include "ops/require.h"
#include "ops/shape/inverse.h"
#include "ops/temporary.h"
#include "plan/copy.h"
#include "tensor/deferral.h"

#include <math.h>
#include <string.h>

WK_DECLARE_REDUCER(moments, WK_IF_PLAIN_FLOAT);

/* Positions of the forward ops' parameters, and of the backward op's. */
enum { INPUT, GROUPS, WEIGHT, BIAS, EPS };
enum { GRAD, SAVED_INPUT, MEAN, RSTD, SAVED_GROUPS };

#define NORM_INPUT WK_OPERAND("input", TENSOR, "a floating tensor of shape [N,C,...]")
#define NORM_PARAMS                                                       \
    WK_POSITIONAL("groups", SIZE, "how many groups the C channels form"), \
        WK_OPTION("weight", TENSOR, "a factor for each channel"),         \
        WK_OPTION("bias", TENSOR, "a term to add for each channel"),      \
        WK_OPTION("eps", FLOAT, "what is added to the variance", WK_DEFAULT_FLOAT(1e-5))

/* Parameters and statistics have the input's dtype, or may all be float32 beside a 16-bit one. */
static wick_dtype parameter_dtype(const wk_call *call, const wk_layout *input, int model_at) {
    bool mixed = wk_itemsize(input->dtype) == 2 && wk_given(call, model_at) &&
                 wk_arg_layout(call, model_at)->dtype == WICK_FLOAT32;
    return mixed ? WICK_FLOAT32 : input->dtype;
}

/* The weight and the bias follow the groups. */
static bool check_groups(const wk_call *call, int input_at, int groups_at, wick_dtype dtype) {
    const wk_layout *input = wk_arg_layout(call, input_at);
    wick_sym groups = wk_arg_size(call, groups_at);
    if (!wk_require_floating(call, input_at)) return false;
    if (input->ndim < 2) return wk_fail_shape(call, input_at, "have at least 2 dims");
    for (int d = 1; d < input->ndim; d++) {
        if (!sym_require(sym_gt(input->size[d], sym_of(0))))
            return wk_fail(WICK_ERROR_SHAPE, "input %s has empty samples",
                           wk_shape_text(input).chars);
    }
    if (!wk_require_at_least(call, groups_at, 1)) return false;
    if (!sym_require(sym_is(sym_mod(input->size[1], groups), 0)))
        return wk_fail(WICK_ERROR_SHAPE, "%s channels do not divide into %s groups",
                       wk_sym_text(input->size[1]).chars, wk_sym_text(groups).chars);
    for (int at = groups_at + 1; at <= groups_at + 2; at++) {
        if (!wk_require_shape(call, at, &input->size[1], 1) || !wk_require_dtype(call, at, dtype))
            return false;
    }
    return true;
}

typedef struct norm_job norm_job;
struct norm_job {
    void (*run)(const norm_job *job, int64_t group); /* groups are numbered through all samples */
    const wk_span_kernels *spans;
    int64_t groups, all_groups;
    int64_t channels, area, length; /* channels in a group; elements in a channel, and in a group */
    char *input, *output;
    wk_copier widen, stage; /* to float64, and to the elements of `moments` */
    wk_convert_fn *narrow;
    const wk_reduce_kernel *moments; /* NULL if the mean and rstd are given */
    double eps;
    double *mean, *rstd;
    const double *weight, *bias; /* NULL for ones, and for zeros */
    /* Backward: */
    char *grad;
    double *weight_terms, *bias_terms; /* [N,C]: each sample's part of those gradients */
};

static bool prepare_to_measure(wk_call *call, norm_job *job) {
    wick_dtype dtype = wk_dtype(call->results[0]);
    wk_variant variant = dtype == WICK_FLOAT64 ? WK_VARIANT_f64_f64 : WK_VARIANT_f32_f64;
    job->moments = moments_reducer.kernel[wk_current_isa()][variant];
    job->stage = wk_copier_for(dtype, dtype, job->moments->element);
    job->mean = wk_temp_words(call, 2 * job->all_groups);
    if (job->mean) job->rstd = job->mean + job->all_groups;
    return job->mean != NULL;
}

/* The weight, the bias and eps follow the groups. */
static bool begin_job(wk_call *call, int input_at, int groups_at, norm_job *job) {
    const wick_tensor *input = wk_arg_tensor(call, input_at);
    wick_dtype dtype = wk_dtype(input);
    job->spans = wk_spans();
    job->groups = wk_arg_int(call, groups_at);
    job->channels = wk_size(input, 1) / job->groups;
    job->area = wk_product_of(wick_shape(input) + 2, wk_ndim(input) - 2);
    job->length = job->channels * job->area;
    job->all_groups = wk_size(input, 0) * job->groups;
    job->output = wk_data(call->results[0]);
    job->widen = wk_copier_for(dtype, dtype, WICK_FLOAT64);
    job->narrow = wk_convert()->run[WICK_FLOAT64][dtype];
    job->eps = wk_arg_float(call, groups_at + 3);
    return (job->input = wk_arg_data(call, input_at, dtype)) &&
           (!wk_given(call, groups_at + 1) ||
            (job->weight = wk_arg_data(call, groups_at + 1, WICK_FLOAT64)));
}

/* Short groups are measured some at a time, and a long one in runs that are merged in order. */
enum { MOST_GROUPS = WK_CACHE_LINE / sizeof(double), RUN = 8192 };

static void measure_groups(const norm_job *job, int64_t first, int64_t count) {
    _Alignas(WK_CACHE_LINE) float buffer[RUN];
    _Alignas(WK_CACHE_LINE) double states[2][WK_MAX_SLOTS][MOST_GROUPS] = {0};
    wk_states total = {(char *)states[0], WK_CACHE_LINE},
              later = {(char *)states[1], WK_CACHE_LINE};
    const wk_reduce_args args = {.count = (double)job->length};
    for (int64_t at = 0; at < job->length; at += RUN) {
        int64_t length = wk_min(RUN, job->length - at), size = job->stage.to_size;
        const char *x =
            wk_read_run(&job->stage, job->input, first * job->length + at, count * length, buffer);
        job->moments->along(&(wk_reduce_job){{{(char *)x, size, length * size}},
                                             count,
                                             length,
                                             .ahead = {WK_RUN_AHEAD},
                                             .states = at ? later : total,
                                             .args = &args});
        if (at) job->moments->merge(total, later, count, 0, &args);
    }
    job->moments->finish(total, count, &args);
    const double *variance = states[0][0], *mean = states[0][1];
    for (int64_t i = 0; i < count; i++) {
        job->mean[first + i] = mean[i];
        job->rstd[first + i] = 1 / sqrt(variance[i] + job->eps);
    }
}

static void run_groups(void *context, int64_t begin, int64_t end) {
    const norm_job *job = context;
    int64_t most = wk_min(wk_max(RUN / job->length, 1), MOST_GROUPS);
    for (int64_t first = begin; first < end; first += most) {
        int64_t count = wk_min(most, end - first);
        if (job->moments) measure_groups(job, first, count);
        for (int64_t i = 0; i < count; i++) job->run(job, first + i);
    }
}

static bool run_job(norm_job *job) {
    return wk_parallel_for(job->all_groups, wk_ceil_div(WK_GRAIN, job->length), run_groups, job);
}

/* The part of a span that lies in one channel, which is counted from the start of the group. */
typedef struct piece {
    int64_t channel, at, count;
} piece;

static piece first_piece(const norm_job *job, int64_t span_at, int64_t span_count) {
    return (piece){span_at / job->area, 0, wk_min(job->area - span_at % job->area, span_count)};
}

static piece next_piece(const norm_job *job, piece p, int64_t span_count) {
    int64_t at = p.at + p.count;
    return (piece){p.channel + 1, at, wk_min(job->area, span_count - at)};
}

static double weight_of(const norm_job *job, int64_t channel) {
    return job->weight ? job->weight[channel] : 1;
}

static void normalise_group(const norm_job *job, int64_t group) {
    _Alignas(WK_CACHE_LINE) double y[WK_SPAN];
    int64_t first_channel = group % job->groups * job->channels;
    for (int64_t at = 0; at < job->length; at += WK_SPAN) {
        int64_t first = group * job->length + at, count = wk_min(WK_SPAN, job->length - at);
        const double *x = wk_read_run(&job->widen, job->input, first, count, y);
        for (piece p = first_piece(job, at, count); p.count > 0; p = next_piece(job, p, count)) {
            int64_t channel = first_channel + p.channel;
            job->spans->rescale(y + p.at, x + p.at, job->mean[group],
                                job->rstd[group] * weight_of(job, channel),
                                job->bias ? job->bias[channel] : 0, p.count);
        }
        job->narrow(job->output + first * job->widen.from_size, y, count);
    }
}

static wick_dtype forward_dtype(const wk_call *call) {
    return parameter_dtype(call, wk_arg_layout(call, INPUT),
                           wk_given(call, WEIGHT) ? WEIGHT : BIAS);
}

static int norm_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    return check_groups(call, INPUT, GROUPS, forward_dtype(call)) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

static int native_shape(wk_call *call, wk_layout *results) {
    if (!norm_shape(call, results)) return 0;
    wick_sym size[] = {results[0].size[0], wk_arg_size(call, GROUPS)};
    if (!wk_layout_dense(&results[1], forward_dtype(call), size, 2)) return 0;
    wk_layout_copy(&results[2], &results[1]);
    return 3;
}

/* On a device, formulas work in float64 on [N, groups, channels of a group, area]. */
typedef struct formulas {
    wick_arg names[12];
    size_t count;
    int64_t split[4], per_group[4], per_channel[4];
} formulas;

static bool define(wk_call *call, formulas *f, const char *name, const char *text) {
    wk_begin_deferring(WK_DEFER_STEPS);
    wick_tensor *value = wk_evaluate_formula(call, text, f->names, f->count);
    wk_end_deferring(WK_DEFER_STEPS);
    f->names[f->count++] = (wick_arg){name, WICK_TENSOR(value)};
    return value;
}

/* Defines x and w, and the statistics m and r, which it measures unless they are given. */
static bool begin_formulas(wk_call *call, int input_at, int groups_at, bool measures, formulas *f) {
    const wick_tensor *input = wk_arg_tensor(call, input_at);
    int64_t samples = wk_size(input, 0), groups = wk_arg_int(call, groups_at);
    int64_t channels = wk_size(input, 1) / groups;
    int64_t area = wk_product_of(wick_shape(input) + 2, wk_ndim(input) - 2);
    *f = (formulas){{{"split", WICK_INT_ARRAY(f->split, 4)},
                     {"per_group", WICK_INT_ARRAY(f->per_group, 4)},
                     {"per_channel", WICK_INT_ARRAY(f->per_channel, 4)},
                     {"area", WICK_INT(area)}},
                    4,
                    {samples, groups, channels, area},
                    {samples, groups, 1, 1},
                    {1, groups, channels, 1}};
    return define(call, f, "x", "to(reshape(input, split), float64)") &&
           define(call, f, "w",
                  wk_given(call, groups_at + 1) ? "to(reshape(weight, per_channel), float64)"
                                                : "1") &&
           define(call, f, "m",
                  measures ? "mean(x, [2, 3], true)" : "to(reshape(mean, per_group), float64)") &&
           define(call, f, "r",
                  measures ? "rsqrt(var(x, [2, 3], true, correction=0) + eps)"
                           : "to(reshape(rstd, per_group), float64)");
}

/* The formula has the result's elements in row-major order, in a shape of its own. */
static bool write_as(wk_call *call, formulas *f, wick_tensor *result, const char *text) {
    if (!define(call, f, "", text)) return false;
    const wick_tensor *value = f->names[--f->count].value.as.tensor;
    wick_tensor alike = {.storage = result->storage};
    return wk_layout_dense(&alike.layout, wk_dtype(result), value->layout.size, wk_ndim(value)) &&
           wk_copy(&alike, value);
}

static bool norm_on_gpu(wk_call *call, wick_tensor *const *results) {
    formulas f;
    return begin_formulas(call, INPUT, GROUPS, true, &f) &&
           write_as(call, &f, results[0],
                    wk_given(call, BIAS) ? "(x - m) * (r * w) + reshape(bias, per_channel)"
                                         : "(x - m) * (r * w)") &&
           write_as(call, &f, results[1], "m") && write_as(call, &f, results[2], "r");
}

static bool norm_run(wk_call *call, wick_tensor *const *results) {
    norm_job job = {.run = normalise_group};
    if (!begin_job(call, INPUT, GROUPS, &job) || !prepare_to_measure(call, &job) ||
        (wk_given(call, BIAS) && !(job.bias = wk_arg_data(call, BIAS, WICK_FLOAT64))) ||
        !run_job(&job))
        return false;
    wk_convert_fn *narrow = wk_convert()->run[WICK_FLOAT64][wk_dtype(results[1])];
    narrow(wk_data(results[1]), job.mean, job.all_groups);
    narrow(wk_data(results[2]), job.rstd, job.all_groups);
    return true;
}

/* The native op's step keeps the statistics that the gradient needs. */
static bool group_norm(wk_call *call) {
    wk_layout result;
    if (!norm_shape(call, &result)) return false;
    if (call->meta) return wk_return(call, wk_new_result(call, &result));
    wick_list *results =
        wick_native_group_norm(wk_arg_tensor(call, INPUT), call->args[GROUPS],
                               WICK_OPTS(wick_native_group_norm_opts, .weight = call->args[WEIGHT],
                                         .bias = call->args[BIAS], .eps = call->args[EPS]));
    return wk_return(call, wick_retain(wk_temp_item(call, results, 0)));
}

WK_OP(group_norm) = {
    {.name = "group_norm",
     .family = "nn",
     .summary = "Gives each group of channels of each sample mean 0 and variance 1",
     .details =
         "The weight and bias have the input's dtype, or may be float32 beside a 16-bit one.",
     .result_dtype = "the input's",
     .example = "torch group_norm '[[1,3,0,8]]' 2 --eps 0 --print",
     .example_output = "[[-1.0,1.0,-1.0,1.0]]"},
    WK_PARAMS(NORM_INPUT, NORM_PARAMS),
    WK_COMPOSITE(group_norm),
    .batch = WK_BATCH_IMAGES,
};

static const wick_op gradients_op;

/* One call gives all three. That of the input is kept as the shared tensor. */
static bool bind_gradients(wk_backward *b) {
    wk_call *call = &b->call;
    const wick_arg args[] = {{NULL, WICK_TENSOR(wk_gradient_or_zeros(b, 0))},
                             {NULL, call->args[INPUT]},
                             {NULL, WICK_TENSOR(b->results[1])},
                             {NULL, WICK_TENSOR(b->results[2])},
                             {NULL, call->args[GROUPS]},
                             {"weight", call->args[WEIGHT]},
                             {"eps", call->args[EPS]}};
    const wick_list *all = wk_temp_list(call, wick_call(&gradients_op, args, WK_COUNT(args)));
    if (!all) return false;
    b->shared = wick_list_get(all, 0);
    wk_bind(b, "for_weight", WICK_TENSOR(wick_list_get(all, 1)));
    wk_bind(b, "for_bias", WICK_TENSOR(wick_list_get(all, 2)));
    return true;
}

/* What reaches the input through the mean and rstd, where those are used as results. */
static wick_tensor *through_statistics(wk_backward *b) {
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    wick_tensor *groups =
        wk_temp(&b->call, wick_reshape(wk_arg_tensor(&b->call, INPUT),
                                       WICK_INTS(wk_count(b->results[1]), -1), NULL));
    wk_bind(b, "length", WICK_INT(wk_count(input) / wk_count(b->results[1])));
    wk_bind_wide(b, "x", groups, wk_dtype(input));
    wk_bind_wide(b, "rstd", b->results[2], wk_dtype(b->results[2]));
    wk_bind(b, "g_mean", WICK_TENSOR(wk_gradient_or_zeros(b, 1)));
    wk_bind(b, "g_rstd", WICK_TENSOR(wk_gradient_or_zeros(b, 2)));
    /* Centring twice takes out what the first mean was rounded by. */
    return wk_formula(b, "x = t(x); x = x - mean(x, dim=0); x = x - mean(x, dim=0);"
                         "x = x * flatten(g_rstd * rstd * rstd * rstd);"
                         "reshape(t(flatten(g_mean) - x) / length, sizes)");
}

static wick_tensor *native_derivative(wk_backward *b) {
    if (!b->shared && !bind_gradients(b)) return NULL;
    if (b->at != INPUT) return wk_formula(b, b->at == WEIGHT ? "for_weight" : "for_bias");
    if ((!b->grads[1] && !b->grads[2]) || wk_count(b->results[1]) == 0) return b->shared;
    return wk_temp(&b->call, wick_add(b->shared, through_statistics(b), NULL));
}

WK_OP(native_group_norm) = {
    {.name = "native_group_norm",
     .family = "nn",
     .summary = "group_norm, with each group's mean and reciprocal standard deviation",
     .details = "The mean and rstd have shape [N,groups].",
     .returns_list = true,
     .result_names = {"output", "mean", "rstd"},
     .result_dtype = "the input's; for mean and rstd that of the weight or bias, if given",
     .example = "torch native_group_norm '[[1,3,0,8]]' 2 --eps 0 --print",
     .example_output = "[[-1.0,1.0,-1.0,1.0]]\n[[2.0,4.0]]\n[[1.0,0.25]]"},
    WK_PARAMS(NORM_INPUT, NORM_PARAMS),
    WK_KERNEL(native_shape, norm_run, norm_on_gpu, wk_has_float64),
    WK_DERIVATIVE(native_derivative),
};

static int backward_shape(wk_call *call, wk_layout *results) {
    const wk_layout *input = wk_arg_layout(call, SAVED_INPUT);
    wick_dtype dtype = parameter_dtype(call, input, MEAN);
    if (!check_groups(call, SAVED_INPUT, SAVED_GROUPS, dtype)) return 0;
    wick_sym size[] = {input->size[0], wk_arg_size(call, SAVED_GROUPS)};
    bool valid = wk_require_shape(call, GRAD, input->size, input->ndim) &&
                 wk_require_dtype(call, GRAD, input->dtype) &&
                 wk_require_shape(call, MEAN, size, 2) && wk_require_dtype(call, MEAN, dtype) &&
                 wk_require_shape(call, RSTD, size, 2) && wk_require_dtype(call, RSTD, dtype) &&
                 wk_layout_dense(&results[0], input->dtype, input->size, input->ndim) &&
                 wk_layout_dense(&results[1], dtype, &input->size[1], 1) &&
                 wk_layout_dense(&results[2], dtype, &input->size[1], 1);
    return valid ? 3 : 0;
}

/* For each channel, the sums of grad * (x - mean) * rstd and of grad. */
static void sum_channels(const norm_job *job, int64_t group, double *weight_terms,
                         double *bias_terms) {
    _Alignas(WK_CACHE_LINE) double buffers[2][WK_SPAN];
    for (int64_t c = 0; c < job->channels; c++) weight_terms[c] = bias_terms[c] = 0;
    for (int64_t at = 0; at < job->length; at += WK_SPAN) {
        int64_t first = group * job->length + at, count = wk_min(WK_SPAN, job->length - at);
        const double *x = wk_read_run(&job->widen, job->input, first, count, buffers[0]);
        const double *grad = wk_read_run(&job->widen, job->grad, first, count, buffers[1]);
        for (piece p = first_piece(job, at, count); p.count > 0; p = next_piece(job, p, count)) {
            weight_terms[p.channel] +=
                job->spans->products(x + p.at, job->mean[group], grad + p.at, p.count) *
                job->rstd[group];
            bias_terms[p.channel] += job->spans->sum(grad + p.at, p.count);
        }
    }
}

static void differentiate_group(const norm_job *job, int64_t group) {
    double *weight_terms = job->weight_terms + group * job->channels;
    double *bias_terms = job->bias_terms + group * job->channels;
    double mean = job->mean[group], rstd = job->rstd[group];
    sum_channels(job, group, weight_terms, bias_terms);

    /* The gradient is rstd * weight * grad, and a line in x for what flows through the moments. */
    int64_t first_channel = group % job->groups * job->channels;
    double slope = 0;
    double shift = 0;
    for (int64_t c = 0; c < job->channels; c++) {
        slope -= weight_of(job, first_channel + c) * weight_terms[c];
        shift -= weight_of(job, first_channel + c) * bias_terms[c];
    }
    slope *= rstd * rstd / (double)job->length;
    shift *= rstd / (double)job->length;

    _Alignas(WK_CACHE_LINE) double y[WK_SPAN], buffer[WK_SPAN];
    for (int64_t at = 0; at < job->length; at += WK_SPAN) {
        int64_t first = group * job->length + at, count = wk_min(WK_SPAN, job->length - at);
        const double *x = wk_read_run(&job->widen, job->input, first, count, y);
        const double *grad = wk_read_run(&job->widen, job->grad, first, count, buffer);
        job->spans->rescale(y, x, mean, slope, shift, count);
        for (piece p = first_piece(job, at, count); p.count > 0; p = next_piece(job, p, count))
            job->spans->add_scaled(y + p.at, y + p.at, grad + p.at,
                                   rstd * weight_of(job, first_channel + p.channel), p.count);
        job->narrow(job->output + first * job->widen.from_size, y, count);
    }
}

/* Adds each sample's terms to the first's. */
static void sum_samples(double *terms, int64_t samples, wick_tensor *result) {
    int64_t channels = wk_count(result);
    if (samples == 0) memset(terms, 0, channels * sizeof *terms);
    for (int64_t n = 1; n < samples; n++)
        wk_spans()->add_scaled(terms, terms, terms + n * channels, 1, channels);
    wk_convert()->run[WICK_FLOAT64][wk_dtype(result)](wk_data(result), terms, channels);
}

static bool backward_run(wk_call *call, wick_tensor *const *results) {
    int64_t samples = wk_size(results[0], 0), terms = wk_max(samples, 1) * wk_count(results[1]);
    norm_job job = {.run = differentiate_group,
                    .grad = wk_arg_data(call, GRAD, wk_dtype(results[0])),
                    .weight_terms = wk_temp_words(call, terms),
                    .bias_terms = wk_temp_words(call, terms)};
    if (!job.grad || !job.weight_terms || !job.bias_terms ||
        !begin_job(call, SAVED_INPUT, SAVED_GROUPS, &job))
        return false;
    bool ready = call->op == &gradients_op ? prepare_to_measure(call, &job)
                                           : (job.mean = wk_arg_data(call, MEAN, WICK_FLOAT64)) &&
                                                 (job.rstd = wk_arg_data(call, RSTD, WICK_FLOAT64));
    if (!ready || !run_job(&job)) return false;
    sum_samples(job.weight_terms, samples, results[1]);
    sum_samples(job.bias_terms, samples, results[2]);
    return true;
}

static bool backward_on_gpu(wk_call *call, wick_tensor *const *results) {
    formulas f;
    return begin_formulas(call, SAVED_INPUT, SAVED_GROUPS, call->op == &gradients_op, &f) &&
           define(call, &f, "g", "to(reshape(grad, split), float64)") &&
           define(call, &f, "for_weight", "sum(g * (x - m), 3, true) * r") &&
           define(call, &f, "for_bias", "sum(g, 3, true)") &&
           write_as(call, &f, results[0],
                    "slope = mean(w * for_weight, 2, true) * r * r / area;"
                    "g * (r * w) - (x - m) * slope - mean(w * for_bias, 2, true) * r / area") &&
           write_as(call, &f, results[1], "sum(for_weight, 0)") &&
           write_as(call, &f, results[2], "sum(for_bias, 0)");
}

#define BACKWARD_PARAMS                                                                      \
    WK_PARAMS(WK_OPERAND("grad", TENSOR, "the gradient of group_norm's result"), NORM_INPUT, \
              WK_OPERAND("mean", TENSOR, "as native_group_norm gave it"),                    \
              WK_OPERAND("rstd", TENSOR, "as native_group_norm gave it"), NORM_PARAMS)

/* For the derivative. The gradient's terms cancel, and would magnify the rounding of the mean and
 * rstd, so it measures each group again. */
static const wick_op gradients_op = {
    {.name = "group_norm", .returns_list = true},
    BACKWARD_PARAMS,
    WK_KERNEL(backward_shape, backward_run, backward_on_gpu, wk_has_float64),
};

WK_OP(native_group_norm_backward) = {
    {.name = "native_group_norm_backward",
     .family = "nn",
     .summary = "The gradients of group_norm's input, weight and bias",
     .details = "It takes group_norm's options, of which only the weight changes the results.",
     .returns_list = true,
     .result_names = {"input", "weight", "bias"},
     .result_dtype = "the input's; for the weight and bias that of the mean",
     .example = "torch native_group_norm_backward '[[1,2]]' '[[1,3]]' '[[2]]' '[[1]]' 1 --print",
     .example_output = "[[0.0,0.0]]\n[-1.0,2.0]\n[1.0,2.0]"},
    BACKWARD_PARAMS,
    WK_KERNEL(backward_shape, backward_run, backward_on_gpu, wk_has_float64),
};
