/* Cross entropy of logits, in one pass over memory: the log-softmax is never stored. */
#include "graph/derivative.h"
#include "ops/nn/classes.h"

enum { INPUT, TARGET, WEIGHT, REDUCTION, IGNORE_INDEX, SMOOTHING };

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
    wick_dtype dtype = wick_promote_types(input->dtype, target->dtype);
    if (wk_given(call, WEIGHT))
        dtype = wick_promote_types(dtype, wk_arg_layout(call, WEIGHT)->dtype);
    return wk_layout_dense(result, dtype, result->size, result->ndim);
}

typedef struct entropy_job {
    wk_class_job base;
    char *rows[2]; /* of the input and any probabilities, with the classes last */
    wk_copier widen[2];
    double smoothing;
    bool exact;
    double *scratch; /* for each worker, a task's logits and then any probabilities */
    int64_t scratch_size;
} entropy_job;

static const double *read_rows(const entropy_job *job, int at, int64_t first, int64_t count,
                               double *buffer) {
    int64_t classes = job->base.classes;
    if (classes == 0) return buffer;
    return wk_read_run(&job->widen[at], job->rows[at], first * classes, count * classes, buffer);
}

static void class_losses(const wk_class_job *base, int64_t first, int64_t count, int worker,
                         double *losses, wk_tally *tally) {
    const entropy_job *job = (const entropy_job *)base;
    int64_t classes = base->classes;
    double *row = job->scratch + worker * job->scratch_size;
    base->spans->surprisal(row, read_rows(job, INPUT, first, count, row), job->exact, classes,
                           count);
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
    double *buffer = row + count * classes;
    base->spans->surprisal(row, read_rows(job, INPUT, first, count, row), job->exact, classes,
                           count);
    const double *share = read_rows(job, TARGET, first, count, buffer);
    if (job->smoothing > 0) {
        base->spans->rescale(buffer, share, 0, 1 - job->smoothing, job->smoothing / (double)classes,
                             count * classes);
        share = buffer;
    }
    for (int64_t i = 0; i < count; i++, row += classes, share += classes) {
        for (int64_t c = 0; base->weight && c < classes; c++)
            buffer[c] = share[c] * base->weight[c];
        losses[i] = base->spans->products(row, 0, base->weight ? buffer : share, classes);
    }
    tally->weight = classes > 0 ? (double)count : 0; /* the mean of nothing is NaN */
}

static bool open_classes_last(wk_call *call, int at, entropy_job *job) {
    wick_tensor *x = wk_arg_tensor(call, at);
    wick_dtype dtype = wk_dtype(x);
    if (wk_ndim(x) > 2) x = wk_temp(call, wick_movedim(x, WICK_INT(1), WICK_INT(-1), NULL));
    if (!x || !(x = wk_row_major(call, x, dtype))) return false;
    job->rows[at] = wk_data(x);
    job->widen[at] = wk_copier_for(dtype, dtype, WICK_FLOAT64);
    return true;
}

static bool entropy_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    int64_t classes = wk_size(input, wk_class_dim(&input->layout));
    bool soft = wk_is_floating(wk_arg_layout(call, TARGET)->dtype);
    entropy_job job = {.base.run = soft ? probability_losses : class_losses,
                       .smoothing = wk_arg_float(call, SMOOTHING),
                       .exact = wk_dtype(results[0]) == WICK_FLOAT64};
    if (!wk_begin_class_job(call, INPUT, WEIGHT, classes, &job.base) ||
        !open_classes_last(call, INPUT, &job) || (soft && !open_classes_last(call, TARGET, &job)))
        return false;
    job.scratch_size =
        wk_min(job.base.samples_per_task, job.base.samples) * classes * (soft ? 2 : 1);
    job.scratch = wk_temp_words(call, job.base.workers * job.scratch_size);
    return job.scratch && wk_run_class_job(&job.base, results[0], NULL);
}

/* Statements that set the surprisals `s`, and then from them the terms of a loss. */
#define OF_SURPRISALS(terms)                              \
    "x = to(input, float64); d = x - amax(x, dim, true);" \
    "s = log(sum(exp(d), dim, true)) - d;" terms

static bool entropy_on_gpu(wk_call *call, wick_tensor *const *results) {
    (void)results;
    static const char of_shares[] =
        OF_SURPRISALS("smooth = to(target, float64) * (1 - label_smoothing) +"
                      "label_smoothing / classes; terms = s * (smooth * w);");
    static const char of_labels[] = OF_SURPRISALS("terms = where(hit, s * w, 0);");
    static const char of_smoothed_labels[] =
        OF_SURPRISALS("terms = where(hit, s * w * (1 - label_smoothing), 0) +"
                      "where(counts, s * w * (label_smoothing / classes), 0);");
    wk_class_names names;
    if (!wk_name_classes(call, INPUT, WEIGHT, &names)) return false;
    if (wk_is_floating(wk_arg_layout(call, TARGET)->dtype))
        return wk_write_class_loss(call, &names, WEIGHT, of_shares, "input.numel() / classes");
    const char *terms = wk_arg_float(call, SMOOTHING) == 0 ? of_labels : of_smoothed_labels;
    return wk_write_class_loss(call, &names, WEIGHT, terms, WK_TOTAL_WEIGHT);
}

/* In the derivative all operands broadcast with the input. `scale` is the gradient of each sample's
 * loss, `smooth` the target as smoothed probabilities, and `w` the weight. */
#define FOR_LOGITS        \
    "share = smooth * w;" \
    "(softmax(input, dim=dim, dtype=dtype) * sum(share, dim=dim, keepdim=true) - share) * scale"
#define SURPRISAL "-log_softmax(input, dim=dim, dtype=dtype)"

static wick_tensor *along_classes(wk_call *call, wick_tensor *vector) {
    for (int d = 2; d < wk_arg_layout(call, INPUT)->ndim; d++)
        vector = wk_temp(call, wick_unsqueeze(vector, -1, NULL));
    return vector;
}

static void bind_scale(wk_backward *b, const char *of_mean) {
    wk_loss_reduction reduction = wk_loss_reduction_of(&b->call, WEIGHT);
    const char *of_all = reduction == WK_LOSS_MEAN ? of_mean : "grad";
    wk_bind_formula(b, "scale", reduction == WK_LOSS_EACH ? "unsqueeze(grad, dim)" : of_all);
}

static wick_tensor *gradient_with_probabilities(wk_backward *b, int64_t samples) {
    wk_bind(b, "samples", WICK_INT(samples));
    bind_scale(b, "to(grad, dtype=dtype) / samples");
    if (b->at == TARGET) return wk_formula(b, SURPRISAL " * scale * w * (1 - label_smoothing)");
    wk_bind_formula(b, "smooth",
                    "to(target, dtype=dtype) * (1 - label_smoothing) +"
                    "label_smoothing / classes");
    return wk_formula(b, b->at == INPUT ? FOR_LOGITS
                                        : "movedim(" SURPRISAL " * scale * smooth, dim, -1)");
}

/* Binds `counts`, which is false for an ignored sample, and `hit`, which is 1 at each label. */
static bool bind_labels(wk_backward *b) {
    bool is_batch = wk_arg_layout(&b->call, INPUT)->ndim > 1;
    wick_tensor *all = wk_formula(b, "arange(classes, dtype=int64, device=place)");
    wk_bind(b, "all", WICK_TENSOR(along_classes(&b->call, all)));
    return wk_bind_formula(b, "labels",
                           is_batch ? "unsqueeze(to(target, int64), 1)" : "to(target, int64)") &&
           wk_bind_formula(b, "counts", "labels != ignore_index") &&
           wk_bind_formula(b, "hit", "to(labels == all, dtype=dtype)");
}

static wick_tensor *gradient_with_classes(wk_backward *b) {
    bool weighted = wk_given(&b->call, WEIGHT);
    if (!bind_labels(b)) return NULL;
    bind_scale(b, weighted ? "grad / sum(where(counts, hit * w, 0))"
                           : "to(grad, dtype=dtype) / sum(counts)");
    wk_bind_formula(b, "scale", "where(counts, scale, 0)");
    if (!weighted && wk_arg_float(&b->call, SMOOTHING) == 0)
        return wk_formula(b, "(softmax(input, dim=dim, dtype=dtype) - hit) * scale");

    wk_bind_formula(b, "smooth", "hit * (1 - label_smoothing) + label_smoothing / classes");
    if (b->at == INPUT) return wk_formula(b, FOR_LOGITS);
    /* A weight is in the mean's divisor too. */
    return wk_formula(b, wk_loss_reduction_of(&b->call, WEIGHT) == WK_LOSS_MEAN
                             ? "movedim((" SURPRISAL " * smooth - hit * result) * scale, dim, -1)"
                             : "movedim(" SURPRISAL " * smooth * scale, dim, -1)");
}

static wick_tensor *entropy_derivative(wk_backward *b) {
    const wick_tensor *input = wk_arg_tensor(&b->call, INPUT);
    if (wk_count(input) == 0) return wk_formula(b, "0");
    int dim = wk_class_dim(&input->layout);
    wk_bind(b, "dim", WICK_INT(dim));
    wk_bind(b, "classes", WICK_INT(wk_size(input, dim)));
    wk_bind(b, "dtype", WICK_DTYPE(wick_promote_types(WICK_FLOAT32, wk_dtype(b->results[0]))));
    if (wk_given(&b->call, WEIGHT))
        wk_bind(b, "w",
                WICK_TENSOR(along_classes(&b->call, wk_formula(b, "to(weight, dtype=dtype)"))));
    else
        wk_bind(b, "w", WICK_INT(1));
    if (!wk_is_floating(wk_arg_layout(&b->call, TARGET)->dtype)) return gradient_with_classes(b);
    return gradient_with_probabilities(b, wk_count(input) / wk_size(input, dim));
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
    WK_KERNEL(entropy_shape, entropy_run, entropy_on_gpu, wk_classes_suit_gpu),
    WK_DERIVATIVE(entropy_derivative),
};
