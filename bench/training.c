/* training IMAGES LABELS NETWORK OPTIMIZER LR COUNT: one pass over the first COUNT images, in
 * order. Prints each step's loss, and then the seconds of all the steps. NETWORK is dense or conv.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/wick.h>

#include "clock.h"

enum { BATCH = 128 };

static wick_module *linear(int inputs, int outputs) {
    return wick_module_new("linear",
                           WICK_ARGS({NULL, WICK_INT(inputs)}, {NULL, WICK_INT(outputs)}));
}

static wick_module *new_network(bool convolves) {
    wick_module *layers[8];
    size_t count = 0;
    static const int channels[] = {1, 16, 32};
    for (int i = 0; convolves && i < 2; i++) {
        layers[count++] = wick_module_new(
            "conv2d", WICK_ARGS({NULL, WICK_INT(channels[i])}, {NULL, WICK_INT(channels[i + 1])},
                                {NULL, WICK_INT(3)}, {"padding", WICK_INT(1)}));
        layers[count++] = wick_module_new("relu", NULL, 0);
        layers[count++] = wick_module_new("max_pool2d", WICK_ARGS({NULL, WICK_INT(2)}));
    }
    layers[count++] = wick_module_new("flatten", NULL, 0);
    if (!convolves) {
        layers[count++] = linear(784, 256);
        layers[count++] = wick_module_new("relu", NULL, 0);
    }
    layers[count++] = linear(convolves ? 32 * 7 * 7 : 256, 10);
    wick_module *network = wick_sequential(layers, count);
    for (size_t i = 0; i < count; i++) wick_module_release(layers[i]);
    return network;
}

static bool step(wick_module *network, wick_optimizer *optimizer, wick_tensor *x, wick_tensor *y) {
    wick_scope *scope = wick_scope_new_fusing();
    wick_tensor *scores = wick_own(scope, wick_forward(network, x));
    wick_tensor *loss = wick_own(scope, wick_cross_entropy(scores, y, NULL));
    double value;
    bool ok = wick_item_float(loss, &value) == WICK_OK && wick_backward(loss, NULL) == WICK_OK &&
              wick_step(optimizer) == WICK_OK && wick_module_zero_grad(network) == WICK_OK;
    wick_scope_free(scope);
    if (ok) printf("%.9g\n", value);
    return ok;
}

/* In memory, as PyTorch's are. */
static wick_list *load_batches(wick_scope *scope, const char *path, long count) {
    wick_tensor *all = wick_own(scope, wick_load(path, WICK_OPTS(wick_load_opts, .copy = true)));
    wick_tensor *first = wick_own(scope, wick_narrow(all, 0, WICK_INT(0), WICK_INT(count), NULL));
    return wick_own_list(scope, wick_split(first, WICK_INT(BATCH), NULL));
}

int main(int argc, char **argv) {
    if (argc != 7) return 2;
    wick_scope *scope = wick_scope_new();
    long count = strtol(argv[6], NULL, 10);
    wick_list *images = load_batches(scope, argv[1], count);
    wick_list *labels = load_batches(scope, argv[2], count);
    wick_manual_seed(0);
    wick_module *network = new_network(strcmp(argv[3], "conv") == 0);
    wick_optimizer *optimizer =
        wick_optimizer_new(argv[4], network, WICK_ARGS({"lr", WICK_FLOAT(strtod(argv[5], NULL))}));

    bool ok = images && labels && optimizer;
    double start = seconds_now();
    for (int64_t i = 0; ok && i < wick_list_count(images); i++)
        ok = step(network, optimizer, wick_list_get(images, i), wick_list_get(labels, i));
    if (ok)
        printf("%.6f\n", seconds_now() - start);
    else
        fprintf(stderr, "%s\n", wick_error_message());
    wick_optimizer_release(optimizer);
    wick_module_release(network);
    wick_scope_free(scope);
    return ok ? 0 : 1;
}
