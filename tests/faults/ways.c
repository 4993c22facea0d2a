#include "ways.h"

#include <stdio.h>

enum { MAX_RESULTS = 8 };

static void observe_inputs(const line *call) {
    for (int i = 0; i < call->tensor_count; i++) observe(call->tensors[i]);
}

void run_forward(const void *subject) {
    wick_list *results;
    STEP_LIST(results, line_call(subject));
    observe_list(results);
    observe_inputs(subject);
}

void run_to_out(const void *subject) {
    line call = *(const line *)subject;
    wick_list *results = keep_list(line_call(&call));
    wick_tensor *outs[MAX_RESULTS];
    int count = (int)wick_list_count(results);
    MUST(count > 0 && count <= MAX_RESULTS);
    for (int i = 0; i < count; i++) {
        /* A storage that is shared has to be copied before it is written. */
        outs[i] = keep(wick_zeros_like(wick_list_get(results, i), NULL));
        MUST(keep(wick_detach(outs[i], NULL)));
    }
    call.out = WICK_TENSOR_ARRAY(outs, count);
    STEP_LIST(results, line_call(&call));
    for (int i = 0; i < count; i++) observe(outs[i]);
}

static bool is_floating_array(const wick_tensor *tensor) {
    return wick_ndim(tensor) > 0 && wick_dtype_is_floating(wick_dtype_of(tensor));
}

static wick_tensor *leaf_like(wick_tensor *tensor) {
    wick_tensor *leaf = wick_detach(tensor, NULL);
    if (wick_set_requires_grad(leaf, true) == WICK_OK) return leaf;
    wick_release(leaf);
    return NULL;
}

static void differentiate(line call, int most_leaves) {
    for (int i = 0; i < call.tensor_count; i++) {
        wick_tensor *input = call.tensors[i];
        if (is_floating_array(input) && most_leaves-- > 0)
            STEP_TENSOR(call.tensors[i], leaf_like(input));
    }
    wick_list *results;
    STEP_LIST(results, line_call(&call));
    wick_tensor *total = keep(wick_number(WICK_INT(0)));
    for (int64_t i = 0; i < wick_list_count(results); i++)
        total = keep(wick_add(total, keep(wick_sum(wick_list_get(results, i), NULL)), NULL));
    STEP_OK(wick_backward(total, NULL));
    for (int i = 0; i < call.tensor_count; i++) {
        wick_tensor *gradient = keep(wick_grad(call.tensors[i]));
        if (gradient) observe(gradient);
    }
}

void run_backward(const void *subject) { differentiate(*(const line *)subject, MAX_LINE_TENSORS); }
void run_backward_to_first(const void *subject) { differentiate(*(const line *)subject, 1); }

void run_fused(const void *subject) {
    line call = *(const line *)subject;
    start_fusing();
    for (int i = 0; i < call.tensor_count; i++) {
        wick_tensor *input = call.tensors[i];
        if (wick_ndim(input) > 0) call.tensors[i] = keep(wick_maximum(input, input, NULL));
    }
    run_forward(&call);
}

static wick_tensor *symbolic_like(const wick_tensor *tensor) {
    wick_sym_context *context = wick_sym_context_new();
    if (!context) return NULL;
    wick_sym sizes[WICK_MAX_DIMS];
    for (int d = 0; d < wick_ndim(tensor); d++) {
        int64_t size = wick_shape(tensor)[d];
        char name[32];
        (void)snprintf(name, sizeof name, "N%d", (int)size);
        sizes[d] =
            wick_sym_symbol(context, name, WICK_OPTS(wick_symbol_opts, .hint = WICK_INT(size)));
    }
    wick_tensor *meta =
        wick_meta(WICK_SYM_ARRAY(sizes, wick_ndim(tensor)), wick_dtype_of(tensor), NULL);
    wick_sym_context_free(context);
    return meta;
}

/* Replaces the inputs that have sizes, and lists them as they were and as they are. */
static int make_symbolic(line *call, wick_tensor **real, wick_tensor **meta) {
    int count = 0;
    for (int i = 0; i < call->tensor_count; i++) {
        if (wick_ndim(call->tensors[i]) == 0) continue;
        real[count] = call->tensors[i];
        meta[count] = call->tensors[i] = keep(symbolic_like(real[count]));
        count++;
    }
    return count;
}

void run_symbolic(const void *subject) {
    line call = *(const line *)subject;
    wick_tensor *real[MAX_LINE_TENSORS], *meta[MAX_LINE_TENSORS];
    make_symbolic(&call, real, meta);
    run_forward(&call);
}

void run_captured(const void *subject) {
    line call = *(const line *)subject;
    wick_tensor *real[MAX_LINE_TENSORS], *meta[MAX_LINE_TENSORS];
    int count = make_symbolic(&call, real, meta);
    wick_list *results = keep_list(line_call(&call));
    wick_function *captured, *loaded;
    STEP(captured =
             wick_capture(WICK_TENSOR(wick_list_get(results, 0)), WICK_TENSOR_ARRAY(meta, count)));
    output *text;
    STEP_OK(wick_function_save_stream(captured, NULL, write_output, text = fresh_output(), NULL));
    wick_function_release(captured);
    text->bytes[text->count] = '\0';
    observe_text(text->bytes);
    STEP(loaded = wick_function_load_bytes(text->bytes, text->count, NULL));
    STEP_LIST(results,
              (wick_manual_seed(0), wick_function_call(loaded, WICK_TENSOR_ARRAY(real, count))));
    wick_function_release(loaded);
    observe_list(results);
}
