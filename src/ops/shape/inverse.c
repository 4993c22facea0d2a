#include "ops/shape/inverse.h"

#include "base/memory.h"

#include <stdlib.h>
#include <wick/ops.h>

wick_tensor *wk_formula_with_sizes(wk_backward *b, const char *text) {
    const wk_layout *input = wk_arg_layout(&b->call, 0);
    wk_bind(b, "sizes", wk_sizes_value(input->size, input->ndim));
    return wk_formula(b, text);
}

/* The op's first result, had its first operand been `input`. */
static wick_tensor *call_again(wk_call *call, wick_tensor *input) {
    wick_arg args[WK_MAX_PARAMS] = {{NULL, WICK_TENSOR(input)}};
    for (int at = 1; at < call->op->param_count; at++)
        args[at] = (wick_arg){call->op->params[at].name, call->args[at]};
    wick_list *results = wick_call(call->op, args, (size_t)call->op->param_count);
    wick_tensor *first = results ? wk_temp(call, wick_retain(wick_list_get(results, 0))) : NULL;
    wick_list_free(results);
    return first;
}

wick_tensor *wk_derive_by_positions(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    wick_tensor *input = wk_arg_tensor(&b->call, 0);
    wk_bind(b, "count", WICK_INT(wk_count(input)));
    wk_bind(b, "int64", WICK_DTYPE(WICK_INT64));
    wk_bind(b, "place", WICK_STRING(wick_device(input)));
    wick_tensor *positions =
        wk_formula_with_sizes(b, "reshape(arange(count, dtype=int64, device=place), sizes)");
    wk_bind(b, "origins", WICK_TENSOR(call_again(&b->call, positions)));
    return wk_formula(b, "none = zeros_like(flatten(input));"
                         "reshape(index_add(none, flatten(origins), flatten(grad)), sizes)");
}

wick_tensor *wk_derive_select(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    return wk_formula_with_sizes(b, "select_backward(grad, sizes, dim, index)");
}

wick_tensor *wk_derive_slice(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    return wk_formula_with_sizes(
        b, "slice_backward(grad, sizes, dim=dim, start=start, end=end, step=step)");
}

wick_tensor *wk_derive_narrow(wk_backward *b, int at, int item) {
    (void)at, (void)item;
    enum { INPUT, DIM, START, LENGTH };
    int64_t start = wk_arg_int(&b->call, START), end = start + wk_arg_int(&b->call, LENGTH);
    wk_bind(b, "end", start < 0 && end == 0 ? WICK_UNSET : WICK_INT(end));
    return wk_formula_with_sizes(b, "slice_backward(grad, sizes, dim=dim, start=start, end=end)");
}

wick_tensor *wk_gradient_or_zeros(wk_backward *b, int64_t result) {
    if (b->grads[result]) return b->grads[result];
    return wk_temp(&b->call, wick_zeros_like(b->results[result], NULL));
}

wick_tensor *wk_derive_split(wk_backward *b, int at, int item) {
    (void)item;
    bool drops_dim = wk_ndim(b->results[0]) < wk_ndim(wk_arg_tensor(&b->call, at));
    if (b->result_count == 1) return wk_formula(b, drops_dim ? "unsqueeze(grad, dim)" : "grad");
    wick_tensor **pieces = wk_calloc(b->result_count, sizeof(wick_tensor *));
    if (!pieces) return NULL;
    for (int64_t i = 0; i < b->result_count; i++) pieces[i] = wk_gradient_or_zeros(b, i);
    wk_bind(b, "pieces", WICK_TENSOR_ARRAY(pieces, (int)b->result_count));
    wick_tensor *whole =
        wk_formula(b, drops_dim ? "stack(pieces, dim=dim)" : "cat(pieces, dim=dim)");
    free(pieces);
    return whole;
}

wick_value wk_negated_list(wk_call *call, int at) {
    int count = wk_arg_count(call, at);
    wick_tensor *memory = wk_temp(call, wk_tensor_empty(WICK_INT64, &(int64_t){count + 1LL}, 1));
    if (!memory) return WICK_UNSET;
    int64_t *negated = (int64_t *)wk_data(memory);
    for (int i = 0; i < count; i++) negated[i] = -wk_arg_ints(call, at)[i];
    return WICK_INT_ARRAY(negated, count);
}
