/* Cross entropy of logits, in one pass over memory: the log-softmax is never stored. */
#include "graph/derivative.h"
#include "ops/nn/classes.h"

enum { INPUT, TARGET, WEIGHT, REDUCTION, IGNORE_INDEX, SMOOTHING };

static wick_dtype promoted(wick_dtype floating, wick_dtype other) {
    if (other == floating || !wk_is_floating(other)) return floating;
    return floating == WICK_FLOAT64 || other == WICK_FLOAT64 ? WICK_FLOAT64 : WICK_FLOAT32;
}

static int entropy_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wk_layout *target = wk_arg_layout(call, TARGET);
    double smoothing = wk_arg_float(call, SMOOTHING);
    if (!(smoothing >= 0 && smoothing <= 1))
        return wk_fail(WICK_ERROR_ARGUMENT, "label_smoothing must be from 0 to 1, not %g",
                       smoothing);
    if (!wk_class_loss_shape(call, INPUT, WEIGHT, result)) return false;
    if (!wk_is_floating(target->dtype)) return wk_check_class_target(call, INPUT, WEIGHT);

    if (!wk_same_shape(input, target))
        return wk_fail(WICK_ERROR_SHAPE,
                       "a floating target holds probabilities, and must have the input's shape %s, "
                       "got %s",
                       wk_shape_text(input).chars, wk_shape_text(target).chars);
    if (!sym_require(sym_lt(wk_arg_size(call, IGNORE_INDEX), sym_of(0))))
        return wk_fail(WICK_ERROR_ARGUMENT, "ignore_index %s needs a target of classes",
                       wk_sym_text(wk_arg_size(call, IGNORE_INDEX)).chars);
    wick_dtype dtype = promoted(input->dtype, target->dtype);
    if (wk_given(call, WEIGHT)) dtype = promoted(dtype, wk_arg_layout(call, WEIGHT)->dtype);
    return wk_layout_dense(result, dtype, result->size, result->ndim);
}

typedef struct entropy_job {
    wk_class_job base;
    wk_reals logits, probabilities; /* with the classes last */
    double smoothing;
    bool exact;
    double *scratch; /* for each worker, a task's logits and then any probabilities */
    int64_t scratch_size;
} entropy_job;

static void class_losses(const wk_class_job *base, int64_t first, int64_t count, int worker,
                         double *losses, wk_tally *tally) {
    const entropy_job *job = (const entropy_job *)base;
    int64_t classes = base->classes;
    double *row = job->scratch + worker * job->scratch_size;
    wk_read_reals(&job->logits, first * classes, count * classes, row);
    base->spans->surprisal(row, job->exact, classes, count);
    for (int64_t i = 0; i < count; i++, row += classes) {
        int64_t label = wk_take_label(base, first + i, tally);
        losses[i] = 0;
        if (label < 0) continue;
        losses[i] = (1 - job->smoothing) * wk_class_weight(base, label) * row[label];
        if (job->smoothing == 0) continue;
        double all = base->weight ? base->spans->products(row, 0, base->weight, classes)
                                  : base->spans->sum(row, classes);
        losses[i] += job->smoothing / (double)classes * all;
    }
}

static void probability_losses(const wk_class_job *base, int64_t first, int64_t count, int worker,
                               double *losses, wk_tally *tally) {
    const entropy_job *job = (const entropy_job *)base;
    int64_t classes = base->classes;
    double *row = job->scratch + worker * job->scratch_size;
    double *share = row + count * classes;
    wk_read_reals(&job->logits, first * classes, count * classes, row);
    base->spans->surprisal(row, job->exact, classes, count);
    wk_read_reals(&job->probabilities, first * classes, count * classes, share);
    if (job->smoothing > 0)
        base->spans->rescale(share, 0, 1 - job->smoothing, job->smoothing / (double)classes,
                             count * classes);
    for (int64_t i = 0; i < count; i++, row += classes, share += classes) {
        for (int64_t c = 0; base->weight && c < classes; c++) share[c] *= base->weight[c];
        losses[i] = base->spans->products(row, 0, share, classes);
    }
    tally->weight = classes > 0 ? (double)count : 0; /* the mean of nothing is NaN */
}

static bool open_classes_last(wk_call *call, int at, wk_reals *reals) {
    const wick_tensor *given = wk_arg_tensor(call, at);
    int dim = wk_class_dim(&given->layout);
    wk_layout moved;
    wk_layout_copy(&moved, &given->layout);
    wk_remove_dims(&moved, 1U << dim);
    if (!wk_insert_dim(&moved, moved.ndim, given->layout.size[dim], given->layout.stride[dim]))
        return false;
    wick_tensor *view = wk_temp(call, wk_tensor_view(given->storage, &moved));
    const wick_tensor *rows = view ? wk_row_major(call, view, moved.dtype) : NULL;
    if (rows) *reals = wk_reals_of(rows);
    return rows != NULL;
}

static bool entropy_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int64_t classes = wk_size(input, wk_class_dim(&input->layout));
    bool soft = wk_is_floating(wk_arg_layout(call, TARGET)->dtype);
    entropy_job job = {.base.run = soft ? probability_losses : class_losses,
                       .smoothing = wk_arg_float(call, SMOOTHING),
                       .exact = wk_dtype(results[0]) == WICK_FLOAT64};
    if (!wk_begin_class_job(call, INPUT, WEIGHT, classes, &job.base) ||
        !open_classes_last(call, INPUT, &job.logits) ||
        (soft && !open_classes_last(call, TARGET, &job.probabilities)))
        return false;
    job.scratch_size =
        wk_min(job.base.samples_per_task, job.base.samples) * classes * (soft ? 2 : 1);
    job.scratch = wk_temp_words(call, job.base.workers, job.scratch_size);
    return job.scratch && wk_run_class_job(&job.base, results[0], NULL);
}

/* In the derivative, `share` is the weighted and smoothed target, and `scale` the gradient of each
 * sample's loss, with size 1 in C. */
#define LOGITS_FORMULA \
    "(softmax(input, dim=dim, dtype=dtype) * sum(share, dim=dim, keepdim=true) - share) * scale"

static wick_tensor *gradient_of_samples(wk_backward *b, const char *of_mean) {
    wk_loss_reduction reduction = wk_loss_reduction_of(&b->call, WEIGHT);
    if (reduction == WK_LOSS_MEAN) return wk_formula(b, of_mean);
    return reduction == WK_LOSS_SUM ? b->grads[0] : wk_formula(b, "unsqueeze(grad, dim)");
}

static wick_tensor *gradient_with_probabilities(wk_backward *b, int at) {
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    int dim = wk_class_dim(&input->layout);
    wk_bind(b, "samples", WICK_INT(wk_count(input) / wk_size(input, dim)));
    wk_bind(b, "scale", WICK_TENSOR(gradient_of_samples(b, "to(grad, dtype=dtype) / samples")));
    wk_bind(b, "smooth",
            WICK_TENSOR(wk_formula(
                b, "to(target, dtype=dtype) * (1 - label_smoothing) + label_smoothing / classes")));
    if (at == INPUT) return wk_formula(b, "share = smooth * weight;" LOGITS_FORMULA);
    return wk_formula(
        b, at == TARGET
               ? "log_softmax(input, dim=dim, dtype=dtype) * scale * weight * (label_smoothing - 1)"
               : "terms = -log_softmax(input, dim=dim, dtype=dtype) * scale * smooth; "
                 "movedim(terms, dim, -1)");
}

/* Binds `labels`, which is the target with size 1 in C, and `hit`, which is true at each label. */
static void bind_labels(wk_backward *b) {
    wk_call *call = &b->call;
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int dim = wk_class_dim(&input->layout);
    wick_tensor *labels = wk_temp_as(call, wk_arg_tensor(call, TARGET), WICK_INT64);
    if (dim > 0) labels = wk_temp(call, wick_unsqueeze(labels, dim, NULL));
    wick_tensor *all =
        wk_temp(call, wick_arange(WICK_INT(wk_size(input, dim)),
                                  WICK_OPTS(wick_arange_opts, .dtype = WICK_DTYPE(WICK_INT64),
                                            .device = WICK_STRING(wick_device(input)))));
    for (int d = 2; d < wk_ndim(input); d++) all = wk_temp(call, wick_unsqueeze(all, -1, NULL));
    wk_bind(b, "labels", WICK_TENSOR(labels));
    wk_bind(b, "hit", WICK_TENSOR(wk_temp(call, wick_eq(labels, all, NULL))));
}

static wick_tensor *gradient_with_classes(wk_backward *b) {
    bool weighted = wk_given(&b->call, WEIGHT);
    bind_labels(b);
    wk_bind(b, "scale",
            WICK_TENSOR(gradient_of_samples(
                b, weighted ? "grad / sum(where(hit & labels != ignore_index, weight, 0))"
                            : "to(grad, dtype=dtype) / sum(labels != ignore_index)")));
    wk_bind(b, "scale", WICK_TENSOR(wk_formula(b, "where(labels != ignore_index, scale, 0)")));
    if (!weighted && wk_arg_float(&b->call, SMOOTHING) == 0)
        return wk_formula(b,
                          "(softmax(input, dim=dim, dtype=dtype) - to(hit, dtype=dtype)) * scale");
    return wk_formula(
        b, "smooth = to(hit, dtype=dtype) * (1 - label_smoothing) + label_smoothing / classes;"
           "share = smooth * weight;" LOGITS_FORMULA);
}

static wick_tensor *entropy_derivative(wk_backward *b, int at, int item) {
    (void)item;
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    bool soft = wk_is_floating(wk_arg_layout(&b->call, TARGET)->dtype);
    if (at == WEIGHT && !soft) return wk_no_derivative(b, at);
    if (wk_count(input) == 0) return wk_formula(b, "0");
    int dim = wk_class_dim(&input->layout);
    bool wide = wk_dtype(b->results[0]) == WICK_FLOAT64;
    wk_bind(b, "dim", WICK_INT(dim));
    wk_bind(b, "classes", WICK_INT(wk_size(input, dim)));
    wk_bind(b, "dtype", WICK_DTYPE(wide ? WICK_FLOAT64 : WICK_FLOAT32));
    if (wk_given(&b->call, WEIGHT)) {
        wick_tensor *weight = wk_formula(b, "to(weight, dtype=dtype)");
        for (int d = 2; d < wk_ndim(input); d++)
            weight = wk_temp(&b->call, wick_unsqueeze(weight, -1, NULL));
        wk_bind(b, "weight", WICK_TENSOR(weight));
    } else {
        wk_bind(b, "weight", WICK_INT(1));
    }
    return soft ? gradient_with_probabilities(b, at) : gradient_with_classes(b);
}

WK_OP(cross_entropy) = {
    {.name = "cross_entropy",
     .family = "loss",
     .summary = "Cross entropy of logits with classes, or with their probabilities",
     .details = "With classes, the mean divides by the total weight of those that are not ignored; "
                "with probabilities, by the number of samples. A literal target is read as "
                "classes, so give probabilities as a handle or a file.",
     .result_dtype = "the input's, which is floating; with probabilities, the promoted dtype",
     .example = "torch cross_entropy '[[0,0],[1,1]]' '[0,1]' --print",
     .example_output = "0.6931472"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "logits, as [C] or [N,C,...]"),
              WK_OPERAND("target", INDEX,
                         "classes from 0, in the input's shape without C; or floating "
                         "probabilities, in the input's shape"),
              WK_CLASS_OPTIONS,
              WK_OPTION("label_smoothing", FLOAT,
                        "the part of the target that is spread over all classes",
                        WK_DEFAULT_FLOAT(0))),
    WK_KERNEL(entropy_shape, entropy_run),
    WK_DERIVATIVE(entropy_derivative),
};
