#include "ops/nn/classes.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "graph/devices.h"
#include "graph/formula/inner.h"
#include "ops/index/on_gpu.h"
#include "tensor/deferral.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const wk_class_reductions[] = {"none", "mean", "sum", NULL};

static void shape_of_samples(const wk_layout *input, wk_layout *samples) {
    wk_layout_copy(samples, input);
    wk_remove_dims(samples, 1U << wk_class_dim(input));
}

bool wk_class_loss_shape(const wk_call *call, int input_at, int weight_at, wk_layout *loss) {
    const wk_layout *input = wk_arg_layout(call, input_at);
    if (input->ndim == 0) return wk_fail_shape(call, input_at, "have at least 1 dim");
    shape_of_samples(input, loss);
    int ndim = wk_loss_reduction_of(call, weight_at) == WK_LOSS_EACH ? loss->ndim : 0;
    return wk_require_floating(call, input_at) &&
           wk_require_shape(call, weight_at, &input->size[wk_class_dim(input)], 1) &&
           wk_layout_dense(loss, input->dtype, loss->size, ndim);
}

bool wk_check_class_target(const wk_call *call, int input_at, int weight_at) {
    const wk_layout *input = wk_arg_layout(call, input_at);
    const wk_layout *target = wk_arg_layout(call, input_at + 1);
    if (target->dtype != WICK_INT64 && target->dtype != WICK_UINT8)
        return wk_fail(WICK_ERROR_DTYPE, "a target of classes must be int64 or uint8, got %s",
                       wick_dtype_name(target->dtype));
    wk_layout samples;
    shape_of_samples(input, &samples);
    if (input->ndim == 1 && target->ndim == 1) samples.size[samples.ndim++] = sym_of(1);
    return wk_require_shape(call, input_at + 1, samples.size, samples.ndim) &&
           wk_require_dtype(call, weight_at, input->dtype);
}

static int64_t task_count(const wk_class_job *job) {
    return wk_ceil_div(job->samples, job->samples_per_task);
}

bool wk_begin_class_job(wk_call *call, int input_at, int weight_at, int64_t sample_work,
                        wk_class_job *job) {
    const wick_tensor *input = wk_arg_tensor(call, input_at);
    job->classes = wk_size(input, wk_class_dim(&input->layout));
    job->area = wk_product_of(wick_shape(input) + 2, wk_ndim(input) - 2);
    job->samples = wk_ndim(input) > 1 ? wk_size(input, 0) * job->area : 1;
    job->reduction = wk_loss_reduction_of(call, weight_at);
    job->ignored = wk_arg_int(call, weight_at + 2);
    job->samples_per_task = wk_min(wk_ceil_div(WK_GRAIN / 4, wk_max(sample_work, 1)), WK_SPAN);
    job->workers = wk_workers_for(task_count(job));
    job->spans = wk_spans();
    job->narrow = wk_convert()->run[WICK_FLOAT64][wk_dtype(call->results[0])];

    bool has_classes = !wk_is_floating(wk_arg_layout(call, input_at + 1)->dtype);
    return (!has_classes || (job->target = wk_arg_data(call, input_at + 1, WICK_INT64))) &&
           (!wk_given(call, weight_at) ||
            (job->weight = wk_arg_data(call, weight_at, WICK_FLOAT64)));
}

static void run_task(void *context, int64_t task, int worker) {
    const wk_class_job *job = context;
    int64_t first = task * job->samples_per_task;
    int64_t count = wk_min(job->samples_per_task, job->samples - first);
    double losses[WK_SPAN];
    wk_tally tally = {0};
    job->run(job, first, count, worker, losses, &tally);
    if (job->loss && job->reduction == WK_LOSS_EACH)
        job->narrow(wk_data(job->loss) + first * wk_itemsize(wk_dtype(job->loss)), losses, count);
    else if (job->loss)
        tally.loss = job->spans->sum(losses, count);
    job->tallies[task] = tally;
}

static bool merge_tallies(const wk_class_job *job, wk_tally *total) {
    for (int64_t task = 0; task < task_count(job); task++) {
        const wk_tally *tally = &job->tallies[task];
        if (tally->failed)
            return wk_fail(WICK_ERROR_INDEX,
                           "target %" PRId64 " is out of range for %" PRId64 " classes",
                           tally->bad_target, job->classes);
        total->loss += tally->loss;
        total->weight += tally->weight;
    }
    return true;
}

bool wk_run_class_job(wk_class_job *job, wick_tensor *loss, double *total_weight) {
    job->loss = loss;
    size_t bytes = (task_count(job) + 1) * sizeof *job->tallies;
    job->tallies = wk_block_alloc(bytes);
    wk_tally total = {0};
    bool done = job->tallies && wk_parallel_on(job->workers, task_count(job), run_task, job) &&
                merge_tallies(job, &total);
    wk_block_free(job->tallies, bytes);
    if (total_weight) *total_weight = total.weight;
    if (job->reduction == WK_LOSS_MEAN) total.loss /= total.weight;
    if (done && loss && job->reduction != WK_LOSS_EACH) job->narrow(wk_data(loss), &total.loss, 1);
    return done;
}

bool wk_classes_suit_gpu(const wk_call *call) {
    return call->device->has_float64 && wk_count(wk_arg_tensor(call, 0)) > 0 &&
           wk_count(wk_arg_tensor(call, 1)) > 0;
}

bool wk_name_classes(wk_call *call, int input_at, int weight_at, wk_class_names *names) {
    wick_tensor *input = wk_arg_tensor(call, input_at), *target = wk_arg_tensor(call, input_at + 1);
    int dim = wk_class_dim(&input->layout);
    int64_t classes = wk_size(input, dim), along[WICK_MAX_DIMS], samples[WICK_MAX_DIMS];
    for (int d = 0; d < wk_ndim(input); d++) {
        along[d] = d == dim ? classes : 1;
        samples[d] = d == dim ? 1 : wk_size(input, d);
    }
    bool has_labels = !wk_is_floating(wk_dtype(target)), in_range = true;
    if (has_labels &&
        !wk_check_index_on_gpu(call, target, classes, call->args[weight_at + 2], &in_range))
        return false;
    if (!in_range)
        return wk_run_again_on_host(call) && wk_fail(WICK_ERROR_INDEX, "a target changed");
    const wick_arg own[] = {{"classes", WICK_INT(classes)},
                            {"along", WICK_INT_ARRAY(along, wk_ndim(input))},
                            {"samples", WICK_INT_ARRAY(samples, wk_ndim(input))},
                            {"place", WICK_STRING(wick_device(input))}};
    const char *const texts[] = {
        wk_given(call, weight_at) ? "to(reshape(weight, along), float64)"
                                  : "ones(along, dtype=float64, device=place)",
        "to(reshape(target, samples), int64) != ignore_index",
        "labels = to(reshape(target, samples), int64);"
        "(labels == reshape(arange(classes, dtype=int64, device=place), along)) &"
        "(labels != ignore_index)"};
    *names = (wk_class_names){{{"w"}, {"counts"}, {"hit"}, {"dim", WICK_INT(dim)}, own[0]}};
    bool ok = true;
    wk_begin_deferring(WK_DEFER_STEPS);
    for (int i = 0; ok && i < (has_labels ? 3 : 1); i++) {
        names->all[i].value = WICK_TENSOR(wk_evaluate_formula(call, texts[i], own, WK_COUNT(own)));
        ok = names->all[i].value.as.tensor;
    }
    wk_end_deferring(WK_DEFER_STEPS);
    return ok;
}

bool wk_write_class_loss(wk_call *call, const wk_class_names *names, int weight_at,
                         const char *terms, const char *divisor) {
    wk_loss_reduction reduction = wk_loss_reduction_of(call, weight_at);
    char *text = reduction == WK_LOSS_EACH
                     ? wk_new_string("%s sum(terms, dim)", terms)
                     : wk_new_string("%s sum(terms) / (%s)", terms,
                                     reduction == WK_LOSS_MEAN ? divisor : "1");
    bool ok =
        text && wk_write_formula(call, call->results[0], text, names->all, WK_COUNT(names->all));
    free(text);
    return ok;
}
