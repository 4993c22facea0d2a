#include "graph/reducer.h"

#include "gpu/reduce.h"
#include "graph/conditions/conditions.h"
#include "graph/devices.h"
#include "graph/results.h"
#include "plan/reader.h"
#include "plan/reduce_pass.h"
#include "tensor/deferral.h"
#include "tensor/promote.h"

#include <string.h>
#include <wick/ops.h>

static wick_dtype result_dtype(wk_family family, wick_dtype input) {
    switch (family) {
    case WK_FAMILY_SAME: return input;
    case WK_FAMILY_SUM: return wk_is_floating(input) ? input : WICK_INT64;
    case WK_FAMILY_MEAN: return wick_promote_types(wk_floating_or_default(input), WICK_FLOAT32);
    case WK_FAMILY_BOOL: return WICK_BOOL8;
    case WK_FAMILY_LONG: return WICK_INT64;
    default: return wk_floating_or_default(input);
    }
}

static bool settle_dtypes(wk_reduction *r, wk_family family, wick_dtype asked) {
    wick_dtype input = wk_dtype(r->inputs[0]);
    if (r->input_count > 1) input = wk_promote(r->inputs, r->input_count, false);
    r->real = family == WK_FAMILY_FLOAT || family == WK_FAMILY_MEAN || family == WK_FAMILY_LOSS;
    r->read_as = asked && family != WK_FAMILY_LONG ? asked : input;
    r->result_dtypes[0] = asked ? asked : result_dtype(family, input);
    r->integral = family == WK_FAMILY_SUM && asked && !wk_is_floating(asked);
    r->must_fit = family == WK_FAMILY_SUM && wk_category_of(r->result_dtypes[0]) == WK_INTEGRAL;
    return !r->real || wk_is_floating(r->result_dtypes[0]) ||
           wk_fail(WICK_ERROR_DTYPE, "dtype must be floating, not %s", wick_dtype_name(asked));
}

/* Views [N,D] and [M,D] as [N,1,D] and [1,M,D], which makes all_pairs a reduction of dim 2. */
static bool cross_rows(wk_reducer_call *p) {
    wk_reduction *r = &p->reduction;
    const wk_layout *a = &r->inputs[0]->layout;
    const wk_layout *b = &r->inputs[1]->layout;
    if (a->ndim != 2 || b->ndim != 2 || !sym_require(sym_eq(a->size[1], b->size[1]))) {
        return wk_fail(WICK_ERROR_SHAPE, "all_pairs takes [N,D] and [M,D], not %s and %s",
                       wk_shape_text(a).chars, wk_shape_text(b).chars);
    }
    for (int k = 0; k < 2; k++) {
        p->rows[k] =
            (wick_tensor){.storage = r->inputs[k]->storage, .layout = r->inputs[k]->layout};
        wk_insert_dim(&p->rows[k].layout, 1 - k, sym_of(1), sym_of(0));
        r->inputs[k] = &p->rows[k];
    }
    return true;
}

static wick_sym size_in(const wk_layout *operand, int ndim, int dim) {
    dim -= ndim - operand->ndim;
    return dim < 0 ? sym_of(1) : operand->size[dim];
}

static bool check_pair_agrees(const wk_reduction *r) {
    const wk_layout *a = &r->inputs[0]->layout;
    const wk_layout *b = &r->inputs[1]->layout;
    int ndim = r->shape->ndim;
    for (int d = 0; d < ndim; d++) {
        if (wk_has_dim(r->dims, d) &&
            !sym_require(sym_eq(size_in(a, ndim, d), size_in(b, ndim, d)))) {
            return wk_fail(WICK_ERROR_SHAPE, "shapes %s and %s differ in dim %d, which is reduced",
                           wk_shape_text(a).chars, wk_shape_text(b).chars, d);
        }
    }
    return true;
}

static bool broadcast_pair(wk_reducer_call *p) {
    wk_reduction *r = &p->reduction;
    if (r->input_count == 1) return true;
    wk_layout_copy(&p->shape, &r->inputs[0]->layout);
    r->shape = &p->shape;
    return wk_broadcast(&p->shape, &r->inputs[1]->layout) && wk_check_sizes(&p->shape);
}

static bool read_loss_options(const wk_call *call, int at, wk_reducer_call *p) {
    wk_reduction *r = &p->reduction;
    if (!broadcast_pair(p)) return false;
    p->unreduced = strcmp(wk_arg_string(call, at), "none") == 0;
    if (strcmp(wk_arg_string(call, at), "mean") == 0) r->args.flags |= WK_TAKE_MEAN;
    r->dims = p->unreduced ? 0 : wk_all_dims(r->shape->ndim);
    return settle_dtypes(r, WK_FAMILY_LOSS, WICK_NO_DTYPE);
}

static bool read_options(const wk_call *call, int at, wk_reducer_call *p) {
    wk_family family = call->op->reducer->family;
    wk_reduction *r = &p->reduction;
    const int dim = at++;
    r->keepdim = wk_arg_bool(call, at++);
    if (!settle_dtypes(r, family,
                       family == WK_FAMILY_BOOL ? WICK_NO_DTYPE : wk_arg_dtype(call, at++)))
        return false;

    p->all_pairs = r->input_count == 2 && wk_arg_bool(call, at);
    if (p->all_pairs) {
        r->dims = 1 << 2;
        const int64_t *dims = wk_arg_ints(call, dim);
        int dim_count = wk_arg_count(call, dim);
        bool rows = dim_count == 0 || (dim_count == 1 && (dims[0] == 1 || dims[0] == -1));
        return (rows || wk_fail(WICK_ERROR_ARGUMENT,
                                "all_pairs reduces the last dim, and dim names another")) &&
               cross_rows(p) && broadcast_pair(p);
    }
    return broadcast_pair(p) && wk_arg_dims(call, dim, r->shape->ndim, &r->dims) &&
           (r->input_count == 1 || check_pair_agrees(r));
}

static bool lay_out_results(const wk_reduction *r, wk_layout *results) {
    wick_sym size[WICK_MAX_DIMS];
    int ndim = wk_reduced_sizes(size, r->shape, r->dims, r->keepdim);
    for (int i = 0; i < r->result_count; i++) {
        if (!wk_layout_dense(&results[i], r->result_dtypes[i], size, ndim)) return false;
    }
    return true;
}

static bool read_conditions(const wk_call *call, int first_option, wk_reducer_call *p) {
    wk_reduction *r = &p->reduction;
    wk_family family = call->op->reducer->family;
    if (p->unreduced)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "with the reduction none there is nothing to skip or to group");
    if (p->all_pairs && wk_has_slices(call))
        return wk_fail(WICK_ERROR_ARGUMENT, "all_pairs takes neither by nor window");
    bool has_blank =
        family == WK_FAMILY_SUM || family == WK_FAMILY_LONG || family == WK_FAMILY_BOOL;
    bool names_dims = family != WK_FAMILY_LOSS && wk_arg_count(call, first_option) > 0;
    if (!wk_read_conditions(call, names_dims, !has_blank, r)) return false;
    /* Without elements there are no groups or windows to give a result for. */
    r->needs_elements &= !wk_has_slices(call);
    /* A count that is asked for as a float can be NaN. */
    r->real |= r->args.least > 0 && !r->indexed && wk_is_floating(r->result_dtypes[0]);
    return true;
}

/* Neither operand loses digits to the other's dtype. */
static bool weigh_dtypes(wk_reduction *r, wk_family family, wick_dtype asked, wick_dtype weights) {
    wick_dtype input = r->read_as;
    if (asked && !wk_is_floating(asked) && wk_is_floating(weights))
        return wk_fail(WICK_ERROR_DTYPE, "with floating weights dtype must be floating, not %s",
                       wick_dtype_name(asked));
    if (asked) return true;
    if (r->real || wk_is_floating(input) || wk_is_floating(weights))
        r->read_as =
            wick_promote_types(wk_floating_or_default(input), wk_floating_or_default(weights));
    else
        r->read_as = WICK_INT64;
    r->result_dtypes[0] = r->result_dtypes[1] = result_dtype(family, r->read_as);
    r->must_fit &= !wk_is_floating(r->read_as);
    return true;
}

static bool read_weights(const wk_call *call, const wick_tensor *weights, wk_reducer_call *p) {
    wk_reduction *r = &p->reduction;
    wk_layout *layout = &p->rows[1].layout;
    p->rows[1] = (wick_tensor){.storage = weights->storage, .layout = weights->layout};
    bool lies_along = layout->ndim == 1 && __builtin_popcount(r->dims) == 1;
    while (lies_along && layout->ndim < r->shape->ndim - wk_first_reduced(r))
        wk_insert_dim(layout, layout->ndim, sym_of(1), sym_of(0));
    wk_layout_copy(&p->shape, r->shape);
    if (!wk_broadcast(&p->shape, layout) || !wk_same_shape(&p->shape, r->shape))
        return wk_fail(WICK_ERROR_SHAPE, "weights of shape %s do not %s %s",
                       wk_shape_text(&weights->layout).chars,
                       lies_along ? "fit the reduced dim of" : "broadcast to",
                       wk_shape_text(r->shape).chars);
    r->inputs[r->input_count++] = &p->rows[1];
    r->reducer = call->op->reducer->weighted;
    return weigh_dtypes(r, call->op->reducer->family, wk_arg_dtype(call, WK_REDUCE_OWN - 1),
                        wk_dtype(weights));
}

static bool check_weights(wk_call *call) {
    wick_tensor *weights = wk_weights_of(call);
    double least = 0;
    if (weights && wk_count(weights) > 0 &&
        wick_item_float(wk_temp(call, wick_amin(weights, NULL)), &least) != WICK_OK)
        return false;
    return least >= 0 ||
           wk_fail(WICK_ERROR_ARGUMENT, "a weight is %s", least < 0 ? "negative" : "NaN");
}

bool wk_prepare_reducer(const wk_call *call, wk_reducer_call *p) {
    const wk_reducer_op *op = call->op->reducer;
    int operands = wk_operand_count(call->op);
    wk_reduction *r = &p->reduction;
    *r = (wk_reduction){op->reducer,
                        {.flags = op->flags},
                        operands,
                        {wk_arg_tensor(call, 0), wk_arg_tensor(call, operands - 1)},
                        wk_arg_layout(call, 0),
                        .needs_elements = op->needs_elements,
                        .elementwise = op->elementwise,
                        .of_difference = op->of_difference,
                        .result_count = 1};
    p->all_pairs = p->unreduced = false;
    int first_option = operands;
    while (call->op->params[first_option].role != WICK_OPTION) first_option++;
    return (op->family == WK_FAMILY_LOSS ? read_loss_options : read_options)(call, first_option,
                                                                             p) &&
           (!op->configure || op->configure(call, r)) &&
           (!wk_has_conditions(call) || read_conditions(call, first_option, p)) &&
           (!wk_weights_of(call) || read_weights(call, wk_weights_of(call), p)) &&
           lay_out_results(r, p->results);
}

bool wk_check_length(const wk_call *call, const wk_reduction *r, wick_sym length) {
    if (r->needs_elements && !sym_require(sym_gt(length, sym_of(0)))) {
        return wk_fail(WICK_ERROR_SHAPE,
                       "there is no result for no elements: a reduced dim of %s is empty",
                       wk_shape_text(r->shape).chars);
    }
    /* An index or a count must come out exact, whatever the data. */
    wick_dtype dtype = r->result_dtypes[0];
    if (call->op->reducer->family != WK_FAMILY_LONG || dtype == WICK_INT64) return true;
    wick_sym most = sym_sub(length, sym_of(r->indexed));
    return sym_require(sym_le(most, sym_of(wk_largest_exact_integer(dtype)))) ||
           wk_fail(WICK_ERROR_DTYPE, "dtype %s cannot hold every result up to %s",
                   wick_dtype_name(dtype), wk_sym_text(most).chars);
}

static bool run_elementwise(wk_call *call, const wk_expression *expression) {
    const wick_op *loss = call->op;
    wick_op pointwise = *loss;
    pointwise.pointwise = &(const wk_pointwise_op){expression, WK_GIVES_FLOAT, .costly = true};
    call->op = &pointwise;
    bool done = wk_pointwise_kind(call);
    call->op = loss;
    return done;
}

/* All pairs would compute each row of a pending input many times, but for one that comes in pieces.
 */
static bool settle_inputs(const wk_reducer_call *p) {
    bool has_pieces = false;
    for (int k = 0; !p->unreduced && k < p->reduction.input_count; k++) {
        const wick_tensor *input = p->reduction.inputs[k];
        bool is_first_cut = !has_pieces && wk_pieces_of(input).dim >= 0;
        has_pieces |= is_first_cut;
        if (!(p->all_pairs && !is_first_cut ? wk_compute(input)
                                            : wk_keep_if_cheaper(input->storage)))
            return false;
    }
    return true;
}

/* What can fail for its data runs at once, so that the command which caused that says so. */
static bool should_defer(const wk_call *call, const wk_reducer_call *p) {
    const wk_reduction *r = &p->reduction;
    if (call->is_inner || !wk_defers_reductions() || call->meta || call->tracked ||
        call->out.kind != WICK_VALUE_UNSET || r->must_fit || wk_minds_too_few(r) || p->all_pairs ||
        sym_value(wk_numel(r->shape)) <= 1)
        return false;
    for (int k = 0; k < r->input_count; k++) {
        if (r->inputs[k]->storage->writable) return false;
    }
    return wk_can_defer_reduction(r, p->results);
}

bool wk_reducer_kind(wk_call *call) {
    const wk_reducer_op *op = call->op->reducer;
    wk_reducer_call prepared;
    wk_reduction *r = &prepared.reduction;
    if (!wk_prepare_reducer(call, &prepared)) return false;
    if (call->device && (!wk_gpu_can_reduce(r, call->device) ||
                         (r->must_fit && !(op->surely_fits && op->surely_fits(r)))))
        return wk_run_on_host(call);
    bool minds_length = r->needs_elements || op->family == WK_FAMILY_LONG;
    if ((minds_length && !wk_check_length(call, r, wk_reduced_length(r))) ||
        (!call->meta && call->lazy && !settle_inputs(&prepared)) ||
        (!call->meta && ((op->validate && !op->validate(call)) || !check_weights(call)))) {
        return false;
    }
    if (prepared.unreduced) return run_elementwise(call, r->elementwise);
    static const wk_method by_states = {wk_states_by_group, wk_states_by_window};
    if (r->counts && wk_has_slices(call)) return wk_reduce_slices(call, r, &by_states);
    if (should_defer(call, &prepared)) {
        bool done = wk_defer_reduction(call->op->schema.name, r, prepared.results, call->results);
        if (done) call->result_count = r->result_count;
        return done;
    }
    if (!wk_make_results(call, prepared.results, r->result_count, WK_WRITES_ANYWHERE)) return false;
    if (call->meta) return true;
    for (int i = 0; i < r->result_count; i++) r->results[i] = call->results[i];
    if (prepared.all_pairs && !call->device)
        r->in_memory = op->all_pairs && !r->counts ? op->all_pairs : wk_reduce_all_pairs;
    if (call->lazy) return wk_reduce_now(r, call->out.kind != WICK_VALUE_UNSET);
    return r->in_memory ? r->in_memory(r) : wk_reduce(r);
}
