/* The backward pass. It claims every step that leads to the result, runs each once all that used it
 * have run, and only then changes anything. */
#include "autograd/leaf.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "graph/args.h"
#include "graph/call.h"
#include "graph/derivative.h"
#include "graph/history.h"
#include "tensor/deferral.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wick/autograd.h>
#include <wick/ops.h>

/* The sum of the gradients that are on their way to one leaf. */
typedef struct delivery {
    wick_tensor *leaf; /* borrowed from a claimed step, or from the caller */
    wick_tensor *gradient;
    wick_tensor *before; /* the leaf's gradient, once that has been added in; or NULL */
} delivery;

typedef struct pass {
    wk_visitor visitor;
    wk_node *claimed; /* a list of steps, each of which it holds */
    int64_t step_count, leaf_uses;
    wk_record **ready;
    int64_t ready_count;
    delivery *deliveries;
    int64_t delivery_count;
    wk_map by_leaf; /* from a leaf's record to its delivery */
} pass;

/* Counts one more use of a tensor's step, which it claims at the first. */
static bool claim(wk_visitor *visitor, wick_tensor *tensor, wk_node **node) {
    pass *p = (pass *)visitor;
    wk_record *step = wk_history_of(tensor);
    if (!step) return true;
    p->leaf_uses += !step->op;
    if (!step->op) return true;
    const void *holder = NULL;
    if (atomic_compare_exchange_strong(&step->claimant, &holder, p)) {
        step->node.next = p->claimed;
        p->claimed = wk_node_retain(&step->node);
        p->step_count++;
        step->waiting = 0;
        step->grads = (wick_tensor **)wk_calloc((size_t)step->result_count, sizeof(wick_tensor *));
        *node = wk_node_retain(&step->node);
    } else if (holder != p) {
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "the graph is spent: backward has been through its %s before; compute the "
                       "result again for a second pass",
                       step->op->schema.name);
    }
    step->waiting++;
    return step->grads;
}

static bool claim_all(pass *p, wick_tensor *result) {
    if (!wk_visit(&p->visitor, &result, 1)) return false;
    p->ready = (wk_record **)wk_calloc((size_t)p->step_count, sizeof(wk_record *));
    p->deliveries = wk_calloc((size_t)p->leaf_uses, sizeof *p->deliveries);
    return p->ready && p->deliveries;
}

/* Replaces a tensor by what an op made of it. */
static bool advance(wick_tensor **tensor, wick_tensor *next) {
    wick_release(*tensor);
    *tensor = next;
    return next != NULL;
}

/* Gives a gradient the shape, dtype and device of its input. */
static bool fit(wick_tensor **gradient, const wick_tensor *input) {
    int64_t summed[WICK_MAX_DIMS];
    int count = 0;
    int extra = wk_ndim(*gradient) - wk_ndim(input);
    for (int d = 0; d < wk_ndim(*gradient); d++) {
        if (wk_size(*gradient, d) != 1 && (d < extra || wk_size(input, d - extra) == 1))
            summed[count++] = d;
    }
    const wick_sum_opts *sum =
        WICK_OPTS(wick_sum_opts, .dim = WICK_INT_ARRAY(summed, count), .keepdim = WICK_BOOL(true));
    if (count > 0 && !advance(gradient, wick_sum(*gradient, sum))) return false;
    for (; extra > 0; extra--) {
        if (!advance(gradient,
                     wick_squeeze(*gradient, WICK_OPTS(wick_squeeze_opts, .dim = WICK_INT(0)))))
            return false;
    }
    const wick_to_opts *like = WICK_OPTS(wick_to_opts, .dtype = WICK_DTYPE(wk_dtype(input)),
                                         .device = WICK_STRING(wick_device(input)));
    bool is_like = wk_dtype(*gradient) == wk_dtype(input) && !(*gradient)->is_number &&
                   wk_device_of(*gradient) == wk_device_of(input);
    if (!is_like && !advance(gradient, wick_to(*gradient, like))) return false;
    return wk_same_shape(&(*gradient)->layout, &input->layout) ||
           advance(gradient, wick_expand(*gradient, wick_sym_shape(input), NULL));
}

/* Takes over `more`. */
static bool accumulate(wick_tensor **total, wick_tensor *more) {
    if (!*total) return advance(total, more);
    bool added = advance(total, wick_add(*total, more, NULL));
    wick_release(more);
    return added;
}

/* Takes over the gradient. */
static bool send_to_leaf(pass *p, wick_tensor *leaf, wick_tensor *gradient) {
    wk_map_value *entry = wk_map_add(&p->by_leaf, (const void *)&leaf->history, sizeof(void *));
    if (!entry) return advance(&gradient, NULL);
    if (!entry->pointer) entry->pointer = &p->deliveries[p->delivery_count++];
    delivery *d = entry->pointer;
    d->leaf = leaf;
    return accumulate(&d->gradient, gradient);
}

/* Sends a gradient, which is borrowed and may be NULL for none, to the step or leaf of an input. */
static bool send(pass *p, wick_tensor *input, wick_tensor *given) {
    wk_record *step = wk_history_of(input);
    wick_tensor *gradient = given ? wk_snapshot(given) : NULL;
    if (given && !(gradient && fit(&gradient, input))) return false;
    if (!step->op) return !gradient || send_to_leaf(p, input, gradient);
    if (--step->waiting == 0) p->ready[p->ready_count++] = step;
    return !gradient || accumulate(&step->grads[input->result_index], gradient);
}

static bool derive(pass *p, const wk_record *step, wk_backward *b, bool is_reached) {
    if (is_reached && !step->op->derivative)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it has no derivative; detach its input");
    for (int at = 0; at < step->op->param_count; at++) {
        wick_tensor *const *inputs;
        for (int i = 0, count = wk_value_tensors(&step->args[at], &inputs); i < count; i++) {
            if (!inputs[i]->history) continue;
            b->at = at, b->item = i;
            wick_tensor *gradient = is_reached ? step->op->derivative(b) : NULL;
            if ((is_reached && !gradient) || !send(p, inputs[i], gradient)) return false;
        }
    }
    return true;
}

static void drop_grads(wk_record *step) {
    for (int64_t i = 0; step->grads && i < step->result_count; i++) wick_release(step->grads[i]);
    free((void *)step->grads);
    step->grads = NULL;
}

static bool run_step(pass *p, wk_record *step) {
    bool is_reached = false;
    for (int64_t i = 0; i < step->result_count; i++) is_reached |= step->grads[i] != NULL;
    wk_backward b = {.results = step->results, step->grads, step->result_count};
    wk_call_begin(&b.call, step->op);
    memcpy(b.call.args, step->args, sizeof step->args);
    bool done = derive(p, step, &b, is_reached);
    wk_call_end(&b.call);
    drop_grads(step);
    if (!done) wk_error_prefix(step->op->schema.name);
    return done;
}

static bool run_steps(pass *p) {
    for (int64_t done = 0; p->ready_count > 0; done++) {
        if (!wk_checkpoint(done, p->step_count) || !run_step(p, p->ready[--p->ready_count]))
            return false;
    }
    return true;
}

/* Leaves each leaf's new gradient, computed, in its delivery. */
static bool total_deliveries(pass *p) {
    for (delivery *d = p->deliveries; d < p->deliveries + p->delivery_count; d++) {
        d->before = wk_leaf_gradient(d->leaf);
        if (d->before && !advance(&d->gradient, wick_add(d->before, d->gradient, NULL)))
            return false;
        /* As in PyTorch, a gradient is dense, whatever it was expanded from. */
        bool is_dense = sym_value(wk_extent(&d->gradient->layout)) == wk_count(d->gradient);
        if (!is_dense && !advance(&d->gradient, wick_contiguous(d->gradient, NULL))) return false;
        if (!wk_compute(d->gradient)) return false;
    }
    return true;
}

/* Passes over different graphs may share leaves, so they add to them one at a time. */
static bool deliver(pass *p) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool done = total_deliveries(p);
    for (delivery *d = p->deliveries; done && d < p->deliveries + p->delivery_count; d++) {
        wk_leaf_replace_gradient(d->leaf, d->before, d->gradient);
        d->gradient = NULL;
    }
    pthread_mutex_unlock(&lock);
    return done;
}

/* A spent step stays claimed for good, by no pass, and lets go of what it saved. */
static void end_pass(pass *p, bool spent) {
    static const char nobody;
    for (int64_t i = 0; i < p->delivery_count; i++) {
        wick_release(p->deliveries[i].gradient);
        wick_release(p->deliveries[i].before);
    }
    while (p->claimed) {
        wk_record *step = (wk_record *)p->claimed;
        p->claimed = step->node.next;
        drop_grads(step);
        if (spent) wk_node_drop_inputs(&step->node), wk_record_drop_results(step);
        step->claimant = spent ? &nobody : NULL;
        wk_node_release(&step->node);
    }
    free((void *)p->ready);
    free(p->deliveries);
    free(p->by_leaf.slots);
}

static wick_tensor *first_gradient(wick_tensor *result, const wick_backward_opts *given) {
    wick_backward_opts opts;
    if (!wk_check_values(result) || !wk_read_options(&opts, sizeof opts, given)) return NULL;
    if (!result->history)
        return wk_fail_null(WICK_ERROR_ARGUMENT,
                            "the tensor does not require a gradient: none of its inputs was made "
                            "with requires_grad");
    if (opts.gradient.kind == WICK_VALUE_UNSET && wk_count(result) == 1)
        return wick_number(WICK_FLOAT(1));
    if (opts.gradient.kind == WICK_VALUE_UNSET)
        return wk_fail_null(
            WICK_ERROR_SHAPE,
            "it needs a scalar, and the tensor has shape %s; reduce it with sum or mean",
            wk_shape_text(&result->layout).chars);
    if (opts.gradient.kind != WICK_VALUE_TENSOR)
        return wk_fail_null(WICK_ERROR_ARGUMENT, "gradient must be a tensor");
    wick_tensor *gradient = opts.gradient.as.tensor;
    if (!wk_check_values(gradient)) return NULL;
    if (wk_same_shape(&gradient->layout, &result->layout)) return wick_retain(gradient);
    return wk_fail_null(WICK_ERROR_SHAPE, "the gradient has shape %s, and the tensor %s",
                        wk_shape_text(&gradient->layout).chars,
                        wk_shape_text(&result->layout).chars);
}

wick_status wick_backward(wick_tensor *result, const wick_backward_opts *opts) {
    if (!wk_present(result, "the tensor")) return wick_error_code();
    wick_tensor *gradient = first_gradient(result, opts);
    pass p = {{claim}};
    bool was_enabled = wick_set_grad_enabled(false);
    wk_begin_deferring(WK_DEFER_STEPS);
    bool done = gradient && claim_all(&p, result) && send(&p, result, gradient) && run_steps(&p) &&
                deliver(&p);
    wk_end_deferring(WK_DEFER_STEPS);
    wick_set_grad_enabled(was_enabled);
    end_pass(&p, done);
    wick_release(gradient);
    if (!done) wk_error_prefix("backward");
    return wk_status(done);
}
