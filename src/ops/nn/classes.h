/* What the classification losses share. The input is [C] or [N,C,...], and a sample is one line of
 * it along C. Samples are numbered as the elements of a row-major target are. */
#pragma once

#include "kernels/move/spans.h"
#include "ops/require.h"
#include "ops/temporary.h"

extern const char *const wk_class_reductions[];

/* The three always stand together, and functions here find them by the weight's position. */
#define WK_CLASS_OPTIONS                                                      \
    WK_OPTION("weight", TENSOR, "a weight for each class"),                   \
        WK_OPTION("reduction", STRING, "what to make of the samples' losses", \
                  WK_DEFAULT_STRING("mean"), .choices = wk_class_reductions), \
        WK_OPTION("ignore_index", SIZE, "a target that counts for nothing", WK_DEFAULT_INT(-100))

/* In the order of wk_class_reductions. */
typedef enum wk_loss_reduction { WK_LOSS_EACH, WK_LOSS_MEAN, WK_LOSS_SUM } wk_loss_reduction;

static inline wk_loss_reduction wk_loss_reduction_of(const wk_call *call, int weight_at) {
    return (wk_loss_reduction)wk_arg_choice(call, weight_at + 1);
}

static inline int wk_class_dim(const wk_layout *input) { return input->ndim > 1 ? 1 : 0; }

/* Checks the input and the weight's shape, and gives the layout of the loss. */
bool wk_class_loss_shape(const wk_call *call, int input_at, int weight_at, wk_layout *loss);

/* Checks a target of class indices, which follows the input, and the weight's dtype. */
bool wk_check_class_target(const wk_call *call, int input_at, int weight_at);

/* What a task makes of its samples. */
typedef struct wk_tally {
    double loss, weight;
    bool failed;
    int64_t bad_target;
} wk_tally;

typedef struct wk_class_job wk_class_job;

/* Does `count` samples from `first` on. A forward op sets their `losses`. */
typedef void wk_samples_fn(const wk_class_job *job, int64_t first, int64_t count, int worker,
                           double *losses, wk_tally *tally);

struct wk_class_job {
    int64_t samples, classes;
    int64_t area;          /* the stride of C in a row-major input */
    const int64_t *target; /* NULL for probabilities */
    const double *weight;  /* NULL for ones */
    int64_t ignored;
    wk_loss_reduction reduction;
    int64_t samples_per_task; /* WK_SPAN at most */
    int workers;
    wk_samples_fn *run;
    const wk_span_kernels *spans;
    const wick_tensor *loss; /* NULL in a backward op */
    wk_convert_fn *narrow;   /* from float64 to the result's dtype */
    wk_tally *tallies;
};

/* `sample_work` is the number of elements that a sample touches. */
bool wk_begin_class_job(wk_call *call, int input_at, int weight_at, int64_t sample_work,
                        wk_class_job *job);

/* Runs it, and writes the loss unless that is NULL. Fails on the first target out of range. */
bool wk_run_class_job(wk_class_job *job, wick_tensor *loss, double *total_weight);

static inline double wk_class_weight(const wk_class_job *job, int64_t label) {
    return job->weight ? job->weight[label] : 1;
}

/* A sample's class, whose weight it tallies; -1 if it is ignored or out of range. The target is
 * read exactly once, since a mapped file can change between a check and a second read. */
static inline int64_t wk_take_label(const wk_class_job *job, int64_t sample, wk_tally *tally) {
    int64_t label = ((const volatile int64_t *)job->target)[sample];
    if (label == job->ignored) return -1;
    if (WK_UNLIKELY(label < 0 || label >= job->classes)) {
        if (!tally->failed) *tally = (wk_tally){.failed = true, .bad_target = label};
        return -1;
    }
    tally->weight += wk_class_weight(job, label);
    return label;
}

/* On a device a loss is a formula, in float64, whose operands broadcast with the input. */
typedef struct wk_class_names {
    wick_arg all[5];
} wk_class_names;

/* Names `dim`, `classes`, and the weight `w`; and for a target of classes `hit`, which is true at
 * each label that counts, and `counts`. A label out of range fails as it does on the host. */
bool wk_name_classes(wk_call *call, int input_at, int weight_at, wk_class_names *names);

/* Writes the loss, from statements that set its `terms`, and a formula for the divisor of a mean.
 */
bool wk_write_class_loss(wk_call *call, const wk_class_names *names, int weight_at,
                         const char *terms, const char *divisor);

#define WK_TOTAL_WEIGHT "sum(where(hit, w, 0))"

/* A `suits_gpu`, for when the first two operands have elements. */
bool wk_classes_suit_gpu(const wk_call *call);
