#include "ops/shape/inverse.h"

#include "graph/call.h"
#include "ops/temporary.h"

#include <string.h>

wick_tensor *wk_derive_by_positions(wk_backward *b) {
    wick_value args[WK_MAX_PARAMS] = {0};
    memcpy(args, b->call.args, b->call.op->param_count * sizeof *args);
    wk_bind(b, "count", WICK_INT(wk_count(args[0].as.tensor)));
    args[0].as.tensor = wk_formula(b, "reshape(arange(count, dtype=int64, device=place), sizes)");
    wk_bind(b, "origins", WICK_TENSOR(wk_temp_item(&b->call, wk_call_again(b->call.op, args), 0)));
    return wk_formula(b, "none = zeros_like(flatten(input));"
                         "reshape(index_add(none, flatten(origins), flatten(grad)), sizes)");
}

wick_tensor *wk_derive_narrow(wk_backward *b) {
    enum { INPUT, DIM, START, LENGTH };
    int64_t start = wk_arg_int(&b->call, START), end = start + wk_arg_int(&b->call, LENGTH);
    wk_bind(b, "end", start < 0 && end == 0 ? WICK_UNSET : WICK_INT(end));
    return wk_formula(b, "slice_backward(grad, sizes, dim=dim, start=start, end=end)");
}

wick_tensor *wk_gradient_or_zeros(wk_backward *b, int64_t result) {
    if (b->grads[result]) return b->grads[result];
    return wk_temp(&b->call, wick_zeros_like(b->results[result], NULL));
}

wick_tensor *wk_derive_split(wk_backward *b) {
    bool drops_dim = wk_ndim(b->results[0]) < wk_ndim(wk_arg_tensor(&b->call, b->at));
    if (b->result_count == 1) return wk_formula(b, drops_dim ? "unsqueeze(grad, dim)" : "grad");
    wick_tensor **pieces = (wick_tensor **)wk_temp_words(&b->call, b->result_count);
    if (!pieces) return NULL;
    for (int64_t i = 0; i < b->result_count; i++) pieces[i] = wk_gradient_or_zeros(b, i);
    wk_bind(b, "pieces", WICK_TENSOR_ARRAY(pieces, (int)b->result_count));
    return wk_formula(b, drops_dim ? "stack(pieces, dim=dim)" : "cat(pieces, dim=dim)");
}

wick_tensor *wk_formula_with_negated(wk_backward *b, int at, const char *text) {
    int count = wk_arg_count(&b->call, at);
    int64_t *negated = wk_temp_words(&b->call, count);
    if (!negated) return NULL;
    for (int i = 0; i < count; i++) negated[i] = -wk_arg_ints(&b->call, at)[i];
    wk_bind(b, "negated", WICK_INT_ARRAY(negated, count));
    return wk_formula(b, text);
}
