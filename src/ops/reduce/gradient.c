#include "ops/reduce/gradient.h"

#include "graph/line.h"
#include "ops/reduce/gradient_conditions.h"
#include "ops/temporary.h"

#include <math.h>

static wick_tensor *cast(wk_call *call, wick_tensor *tensor, wick_dtype dtype) {
    return !tensor || wk_dtype(tensor) == dtype ? tensor : wk_temp_as(call, tensor, dtype);
}

static wick_tensor *widened(wk_call *call, wick_tensor *tensor, wick_dtype read_as) {
    return cast(call, cast(call, tensor, read_as), wick_promote_types(read_as, WICK_FLOAT32));
}

wick_tensor *wk_bind_wide(wk_backward *b, const char *name, wick_tensor *tensor,
                          wick_dtype read_as) {
    if (tensor && !tensor->is_number) tensor = widened(&b->call, tensor, read_as);
    wk_bind(b, name, WICK_TENSOR(tensor));
    return tensor;
}

static wick_tensor *with_dim(wk_call *call, wick_tensor *tensor, int dim) {
    return wk_temp(call, wick_unsqueeze(tensor, dim, NULL));
}

/* A single value broadcasts as it is. */
static wick_tensor *with_dims_kept(wk_call *call, wick_tensor *tensor, const wk_reduction *r) {
    if (wk_ndim(tensor) == 0 || wk_ndim(tensor) == r->shape->ndim) return tensor;
    for (int d = 0; tensor && d < r->shape->ndim; d++) {
        if (wk_has_dim(r->dims, d)) tensor = with_dim(call, tensor, d);
    }
    return tensor;
}

static bool bind_results(wk_backward *b, const wk_reduction *r) {
    static const char *const names[][2] = {{"grad", "result"}, {"grad2", "result2"}};
    for (int i = 0; i < (r->result_count > 1 && !r->indexed ? 2 : 1); i++) {
        wick_tensor *both[] = {b->grads[i] ? b->grads[i]
                                           : wk_temp(&b->call, wick_number(WICK_FLOAT(0))),
                               b->results[i]};
        for (int k = 0; k < 2; k++) {
            wick_tensor *x = both[k];
            if (x && !x->is_number)
                x = wk_has_slices(&b->call) ? wk_for_each_element(b, r, x, k == 0)
                                            : with_dims_kept(&b->call, x, r);
            if (!wk_bind_wide(b, names[i][k], x, wk_dtype(b->results[i]))) return false;
        }
    }
    return !(r->args.flags & WK_TAKE_MEAN) || wk_bind_formula(b, "grad", "grad / n");
}

/* A pair gets one rank, so that `dim` means the same for both. */
static bool bind_operands(wk_backward *b, const wk_reducer_call *p) {
    const wk_reduction *r = &p->reduction;
    for (int at = 0; at < wk_operand_count(b->call.op); at++) {
        wick_tensor *operand = wk_arg_tensor(&b->call, at);
        while (operand && !operand->is_number && wk_ndim(operand) < r->shape->ndim)
            operand = with_dim(&b->call, operand, p->all_pairs && at == 0);
        if (!wk_bind_wide(b, b->call.op->params[at].name, operand, r->read_as)) return false;
    }
    return true;
}

wick_tensor *wk_reducer_formula(wk_backward *b, const char *text) {
    wk_reducer_call p;
    const wk_reduction *r = &p.reduction;
    if (b->at >= wk_operand_count(b->call.op)) return wk_no_derivative(b);
    if (!wk_prepare_reducer(&b->call, &p)) return NULL;
    bool is_plain = !r->counts && !wk_weights_of(&b->call);
    int64_t dims[WICK_MAX_DIMS];
    int count = 0;
    for (int d = 0; d < r->shape->ndim; d++) {
        if (wk_has_dim(r->dims, d)) dims[count++] = d - r->shape->ndim;
    }
    wk_bind(b, "dim", WICK_INT_ARRAY(dims, count));
    wk_bind(b, "n", WICK_INT(sym_value(wk_reduced_length(r))));
    if (!bind_operands(b, &p) || (!is_plain && !wk_enter_conditions(b, r)) || !bind_results(b, r))
        return NULL;

    wick_tensor *gradient = wk_formula(b, text);
    if (!is_plain) gradient = wk_leave_conditions(b, r, gradient);
    if (!gradient || !p.all_pairs || b->at == 1) return gradient;
    /* The walk sums over leading dims, and the first operand was repeated in the middle one. */
    return wk_temp(&b->call, wick_transpose(gradient, 0, 1, NULL));
}

wick_tensor *wk_derive_reducer(wk_backward *b) {
    return wk_reducer_formula(b, b->call.op->formulas[b->at]);
}

const char *wk_norm_gradient(double p) {
    if (p == 0) return "0";
    if (p == 1) return "grad * sign(input)";
    if (p == 2) return WK_NORM2_GRADIENT;
    if (isinf(p))
        return "tied = (abs(input) == result) | isnan(input);"
               "grad / sum(tied, dim=dim, keepdim=true) * tied * sign(input)";
    if (p < 1)
        return "grad * sign(input) * where(input == 0, 0 * result, pow(abs(input) / result, p - "
               "1))";
    return "grad * sign(input) * where(result == 0, 0, pow(abs(input) / result, p - 1))";
}

static wick_tensor *to_indices(wk_backward *b, wick_tensor *indices, int64_t dim, bool may_repeat) {
    wick_tensor *input = wk_arg_tensor(&b->call, 0);
    wick_tensor *grad = b->grads[0];
    if (wk_ndim(input) == 0) return wk_formula(b, "sum(grad)");
    if (wk_ndim(grad) < wk_ndim(input)) {
        grad = with_dim(&b->call, grad, (int)dim);
        indices = with_dim(&b->call, indices, (int)dim);
    }
    if (!grad || !indices) return NULL;
    wick_tensor *zeros =
        wk_temp(&b->call, wick_zeros_like(input, WICK_OPTS(wick_zeros_like_opts,
                                                           .dtype = WICK_DTYPE(wk_dtype(grad)))));
    if (may_repeat)
        return wk_temp(&b->call,
                       wick_scatter_add(zeros, indices, grad,
                                        WICK_OPTS(wick_scatter_add_opts, .dim = WICK_INT(dim))));
    return wk_temp(&b->call, wick_scatter(zeros, indices, grad,
                                          WICK_OPTS(wick_scatter_opts, .dim = WICK_INT(dim))));
}

wick_tensor *wk_gradient_at_indices(wk_backward *b, wick_tensor *indices, int64_t dim) {
    return to_indices(b, indices, dim, false);
}

wick_tensor *wk_derive_ordered(wk_backward *b) {
    wk_dims dims = wk_line_dims(&b->call);
    return to_indices(b, b->results[1], dims ? __builtin_ctz(dims) : 0, false);
}

wick_tensor *wk_derive_choice(wk_backward *b) {
    if (b->at > 0) return wk_no_derivative(b);
    bool has_conditions =
        b->call.op->param_count > WK_CONDITION_COUNT && wk_has_conditions(&b->call);
    if (b->result_count == 2)
        return to_indices(b, b->results[1], wk_arg_int(&b->call, WK_REDUCE_DIM), has_conditions);
    if (has_conditions && b->call.op->kind == wk_reducer_kind)
        return wk_reducer_formula(b, "tied = (input == result) | isnan(input) & isnan(result);"
                                     "where(tied, grad / sum(tied, dim=dim, keepdim=true), 0)");
    wick_dtype dtype = wk_dtype(b->results[0]);
    if (!wk_bind_wide(b, "input", wk_arg_tensor(&b->call, b->at), dtype) ||
        !wk_bind_wide(b, "grad", b->grads[0], dtype))
        return NULL;
    return wk_formula(b, "tied = (input == result) | isnan(input) & isnan(result);"
                         "where(tied, grad / sum(tied), 0)");
}
