/* Entropies. */
#include "ops/reduce/signatures.h"

#include <math.h>

WK_DECLARE_REDUCER(entropy, WK_IF_PLAIN_FLOAT);

#define AS_GIVEN "The elements are not normalised. 0 counts as 0, and a negative one gives NaN."

/* Of g x ln x. As of xlogy(x, x) in PyTorch, it is NaN at 0, and at 1 for a g of inf. */
#define GRADIENT(g) "g = " g "; g * log(input) + g * (input / input)"

static bool in_nats(const wk_call *call, wk_reduction *r) {
    (void)call;
    r->args.p = 1;
    return true;
}

static bool in_bits(const wk_call *call, wk_reduction *r) {
    (void)call;
    r->args.p = M_LOG2E;
    return true;
}

WK_OP(entropy) = {
    {.summary = "Entropy in nats: -sum(x ln x)",
     .details = AS_GIVEN,
     .example = "torch entropy '[0.5,0.5,0]' --print",
     .example_output = "0.6931472"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(entropy, FLOAT, &entropy_reducer, .configure = in_nats),
    WK_REDUCER_GRADIENTS(GRADIENT("-grad")),
};

WK_OP(shannon_entropy) = {
    {.summary = "Entropy in bits: -sum(x log2 x)",
     .details = AS_GIVEN,
     .example = "torch shannon_entropy '[0.5,0.5,0]' --print",
     .example_output = "1.0"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(shannon_entropy, FLOAT, &entropy_reducer, .configure = in_bits),
    WK_REDUCER_GRADIENTS(GRADIENT("-1.4426950408889634 * grad")),
};

WK_OP(log_entropy) = {
    {.summary = "Natural logarithm of the entropy in nats",
     .details = AS_GIVEN,
     .example = "torch log_entropy '[0.5,0.5,0]' --print",
     .example_output = "-0.36651292"},
    WK_REDUCE_PARAMS,
    WK_REDUCTION(log_entropy, FLOAT, &entropy_reducer, .flags = WK_TAKE_LOG),
    WK_REDUCER_GRADIENTS(GRADIENT("-grad / entropy(input, dim=dim, keepdim=true)")),
};
