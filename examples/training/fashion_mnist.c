/* Trains a 784-256-10 network on Fashion-MNIST to over 87% test accuracy, as fashion_mnist.sh does.
 * Usage: fashion_mnist [TRAINING_IMAGES [EPOCHS [CHECKPOINT]]], by default 60000 and 2.
 * WICK_DEVICE=cuda trains on a GPU, from which a step copies back only its loss.
 *
 * A call that is given NULL fails and keeps the first error, so a chain needs one check. */
#include <stdio.h>
#include <stdlib.h>
#include <wick/wick.h>

enum { BATCH = 200, TEST_IMAGES = 10000 };
enum { FIRST_RATE = 3000 }; /* in millionths; it falls evenly to nothing */

typedef struct data_set {
    wick_tensor *images, *labels;
} data_set;

typedef struct trainer {
    data_set training, tests;
    wick_module *model;
    wick_optimizer *optimizer;
    long step, steps;
} trainer;

static wick_value device(void) {
    const char *name = getenv("WICK_DEVICE");
    return WICK_STRING(name && *name ? name : "cpu");
}

static wick_tensor *load_file(wick_scope *scope, const char *set, const char *what, long count) {
    const char *folder = getenv("FASHION_MNIST");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%s-ubyte.gz",
             folder ? folder : "/usr/share/datasets/fashion-mnist", set, what);
    wick_tensor *all = wick_own(scope, wick_load(path, NULL));
    return wick_own(scope, wick_narrow(all, 0, WICK_INT(0), WICK_INT(count), NULL));
}

static bool load_set(wick_scope *scope, const char *set, long count, data_set *loaded) {
    wick_tensor *images = load_file(scope, set, "images-idx3", count);
    wick_tensor *labels = load_file(scope, set, "labels-idx1", count);
    images = wick_own(scope, wick_to(images, WICK_OPTS(wick_to_opts, .device = device())));
    loaded->images = wick_own(scope, wick_reshape(images, WICK_INTS(count, 784), NULL));
    loaded->labels =
        wick_own(scope, wick_to(labels, WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(WICK_INT64),
                                                  .device = device())));
    return loaded->images && loaded->labels;
}

static wick_module *new_model(void) {
    wick_module *layers[3];
    layers[0] = wick_module_new(
        "linear", WICK_ARGS({NULL, WICK_INT(784)}, {NULL, WICK_INT(256)}, {"device", device()}));
    layers[1] = wick_module_new("relu", NULL, 0);
    layers[2] = wick_module_new(
        "linear", WICK_ARGS({NULL, WICK_INT(256)}, {NULL, WICK_INT(10)}, {"device", device()}));
    wick_module *model = wick_sequential(layers, 3);
    for (int i = 0; i < 3; i++) wick_module_release(layers[i]);
    return model;
}

/* The network sees pixels with a mean near 0 and a standard deviation near 1. */
static wick_tensor *score(wick_scope *scope, wick_module *model, wick_tensor *pixels) {
    wick_tensor *mean = wick_own(scope, wick_number(WICK_FLOAT(73)));
    wick_tensor *deviation = wick_own(scope, wick_number(WICK_FLOAT(90)));
    wick_tensor *centred = wick_own(scope, wick_sub(pixels, mean, NULL));
    wick_tensor *scaled = wick_own(scope, wick_div(centred, deviation, NULL));
    return wick_own(scope, wick_forward(model, scaled));
}

/* All that a step makes goes with its scope, so memory stays flat. */
static bool train_batch(trainer *self, wick_tensor *rows) {
    wick_scope *scope = wick_scope_new_fusing();
    wick_tensor *pixels = wick_own(scope, wick_index_select(self->training.images, rows, NULL));
    wick_tensor *wanted = wick_own(scope, wick_index_select(self->training.labels, rows, NULL));
    wick_tensor *loss =
        wick_own(scope, wick_cross_entropy(score(scope, self->model, pixels), wanted, NULL));
    long rate = FIRST_RATE * (self->steps - self->step++) / self->steps;
    double value;
    bool ok = wick_item_float(loss, &value) == WICK_OK && wick_backward(loss, NULL) == WICK_OK &&
              wick_optimizer_set_lr(self->optimizer, (double)rate / 1e6) == WICK_OK &&
              wick_step(self->optimizer) == WICK_OK &&
              wick_module_zero_grad(self->model) == WICK_OK;
    wick_scope_free(scope);
    if (ok && self->step % 100 == 0)
        printf("step %ld of %ld: loss %g\n", self->step, self->steps, value);
    return ok;
}

static bool train_epoch(trainer *self, long count) {
    wick_tensor *order =
        wick_randperm(WICK_INT(count), WICK_OPTS(wick_randperm_opts, .device = device()));
    wick_list *batches = wick_split(order, WICK_INT(BATCH), NULL);
    bool ok = batches;
    for (int64_t i = 0; ok && i < wick_list_count(batches); i++)
        ok = train_batch(self, wick_list_get(batches, i));
    wick_list_free(batches);
    wick_release(order);
    return ok;
}

static bool print_accuracy(const trainer *self, long epoch) {
    wick_scope *scope = wick_scope_new_fusing();
    bool was_recording = wick_set_grad_enabled(false);
    wick_tensor *scores = score(scope, self->model, self->tests.images);
    wick_set_grad_enabled(was_recording);
    wick_tensor *guesses =
        wick_own(scope, wick_argmax(scores, WICK_OPTS(wick_argmax_opts, .dim = WICK_INT(1))));
    wick_tensor *hits = wick_own(scope, wick_eq(guesses, self->tests.labels, NULL));
    double right;
    bool ok = wick_item_float(wick_own(scope, wick_sum(hits, NULL)), &right) == WICK_OK;
    wick_scope_free(scope);
    if (ok) printf("epoch %ld: test accuracy %.2f%%\n", epoch, 100 * right / TEST_IMAGES);
    return ok;
}

static bool save(wick_module *model, const char *path) {
    wick_archive *state = wick_module_state(model);
    bool ok = wick_archive_save(state, path, WICK_OPTS(wick_save_opts, .format = "safetensors")) ==
              WICK_OK;
    wick_archive_free(state);
    return ok;
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 60000;
    long epochs = argc > 2 ? strtol(argv[2], NULL, 10) : 2;
    if (count < 1 || count > 60000 || epochs < 1 || epochs > 1000) {
        fputs("usage: fashion_mnist [TRAINING_IMAGES (to 60000) [EPOCHS (to 1000) [CHECKPOINT]]]\n",
              stderr);
        return 2;
    }
    wick_manual_seed(0);
    trainer run = {.model = new_model(), .steps = epochs * ((count + BATCH - 1) / BATCH)};
    run.optimizer = wick_optimizer_new("adam", run.model, NULL, 0);
    wick_scope *scope = wick_scope_new();
    bool ok = run.optimizer && load_set(scope, "train", count, &run.training) &&
              load_set(scope, "t10k", TEST_IMAGES, &run.tests);
    for (long epoch = 1; ok && epoch <= epochs; epoch++)
        ok = train_epoch(&run, count) && print_accuracy(&run, epoch);
    if (ok && argc > 3) ok = save(run.model, argv[3]);
    if (!ok) fprintf(stderr, "%s\n", wick_error_message());
    wick_scope_free(scope);
    wick_optimizer_release(run.optimizer);
    wick_module_release(run.model);
    return ok ? 0 : 1;
}
