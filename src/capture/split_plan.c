/* Which steps of a function can run a shard at a time.
 *
 * The steps are replayed twice on row-major meta tensors, at the true length and at twice that. A
 * value is cut along the one dim whose size doubles. That a step's results are cut does not show
 * that it keeps shards apart, as cumsum's are too, so its op must also say so. */
#include "capture/bind.h"
#include "capture/split.h"
#include "graph/args.h"
#include "graph/call.h"
#include "graph/reducer.h"

#include <inttypes.h>
#include <string.h>

enum { UNCUT = -1, TANGLED = -2 };

typedef struct planner {
    wk_split *split;
    int64_t length;
    wk_frame single, twice;
} planner;

static bool refuse(const wk_statement *step, const char *why) {
    wk_set_error(WICK_ERROR_UNSUPPORTED, "%s: it %s", step->step.op->schema.name, why);
    return wk_fail_in_step(step);
}

static int cut_dim(const planner *p, int64_t value) {
    const wick_tensor *single = p->single.values[value], *twice = p->twice.values[value];
    if (wk_ndim(single) != wk_ndim(twice)) return TANGLED;
    int dim = UNCUT;
    for (int d = 0; d < wk_ndim(single); d++) {
        int64_t size = wk_size(single, d);
        if (size == wk_size(twice, d)) continue;
        if (dim != UNCUT || size % p->length != 0 || wk_size(twice, d) - size != size)
            return TANGLED;
        dim = d;
    }
    return dim;
}

/* Elements in one position of the length, from a value's cut dim inwards. */
static int64_t slab_of(const planner *p, int64_t value) {
    const wk_layout *layout = &p->single.values[value]->layout;
    int dim = cut_dim(p, value);
    return sym_value(layout->size[dim]) / p->length * sym_value(layout->stride[dim]);
}

/* Numbers stay, since they promote in their own way. */
static bool flatten_to_meta(wick_tensor **value) {
    wick_tensor *tensor = *value;
    if (tensor->is_number) return true;
    if (!wk_all_plain(tensor->layout.size, wk_ndim(tensor)))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "a size depends on the data");
    if (tensor->requires_grad || wk_device_of(tensor))
        return wk_fail(WICK_ERROR_UNSUPPORTED, "a tensor requires a gradient, or is on a device");
    *value =
        wick_meta(WICK_SYM_ARRAY(tensor->layout.size, wk_ndim(tensor)), wk_dtype(tensor), NULL);
    wick_release(tensor);
    return *value;
}

static bool settle(planner *p, int64_t value) {
    return flatten_to_meta(&p->single.values[value]) && flatten_to_meta(&p->twice.values[value]);
}

static bool plan_input(planner *p, const wk_statement *input) {
    int64_t size[WICK_MAX_DIMS];
    wick_tensor **doubled = &p->twice.values[input->value];
    if (!settle(p, input->value) ||
        !wk_evaluate(&p->twice.known, (const int64_t *)input->shape.size, input->shape.ndim, size))
        return false;
    if (input->shape.ndim == 0) return true;
    wick_release(*doubled);
    *doubled = wick_meta(WICK_INT_ARRAY(size, input->shape.ndim), input->shape.dtype, NULL);
    if (!*doubled) return false;
    int dim = cut_dim(p, input->value);
    if (dim == UNCUT) return true;
    p->split->roles[input->value] = (wk_role){WK_STAGE_SHARD, dim};
    return (dim >= 0 && size[dim] == 2 * p->length) ||
           wk_fail(WICK_ERROR_UNSUPPORTED,
                   "input %" PRId64 ", of shape %s, cannot be cut in shards", input->value + 1,
                   wk_syms_text(input->shape.size, input->shape.ndim).chars);
}

/* What a step reads. */
typedef struct sources {
    int64_t cut;     /* a value that is cut, or -1 */
    unsigned params; /* a bit for each whose argument is cut */
    bool crossed;    /* two that are cut do not line up in a broadcast */
    bool merged;
    bool length_in_shape, length_elsewhere; /* among its other arguments */
    bool special;                           /* it draws random numbers, or names a device */
} sources;

static bool has_length(const planner *p, const wick_value *value) {
    const char *name = p->single.known.items[p->split->length_at].name;
    const int64_t *words;
    int count = wk_words_of(value, &words);
    for (int i = 0; wk_is_symbolic(*value) && i < count; i++) {
        if (wk_mentions((wick_sym){words[i]}, name)) return true;
    }
    return false;
}

static int dims_after_cut(const planner *p, int64_t value) {
    return wk_ndim(p->single.values[value]) - 1 - p->split->roles[value].dim;
}

static sources sources_of(const planner *p, const wk_statement *step) {
    const wick_op *op = step->step.op;
    sources found = {.cut = -1};
    for (int at = 0; at < op->param_count; at++)
        found.special |= op->params[at].type == WICK_PARAM_GENERATOR;
    for (const wk_argument *arg = step->step.args; arg < step->step.args + step->step.arg_count;
         arg++) {
        if (has_length(p, &arg->value))
            *(arg->param->type == WICK_PARAM_SIZES ? &found.length_in_shape
                                                   : &found.length_elsewhere) = true;
        found.special |= strcmp(arg->param->name, "device") == 0;
        const int64_t *read;
        for (int i = wk_values_read(arg, &read); i-- > 0;) {
            wk_stage stage = p->split->roles[read[i]].stage;
            found.merged |= stage > WK_STAGE_SHARD;
            if (stage != WK_STAGE_SHARD) continue;
            found.crossed |=
                found.cut >= 0 && dims_after_cut(p, found.cut) != dims_after_cut(p, read[i]);
            found.cut = read[i];
            found.params |= 1U << (arg->param - op->params);
        }
    }
    return found;
}

static bool names_dim(const wk_statement *step, int ndim, int dim) {
    const wick_op *op = step->step.op;
    const wick_param *param = op->params;
    while (strcmp(param->name, "dim") != 0) param++;
    wick_value named = param->fallback;
    for (int i = 0; i < step->step.arg_count; i++) {
        if (step->step.args[i].param == param) named = step->step.args[i].value;
    }
    return named.kind != WICK_VALUE_INT || (named.as.integer + ndim) % ndim == dim;
}

/* For a step whose results are cut. A view's must still have its own strides. */
static bool keeps_shards_apart(const planner *p, const wk_statement *step, sources from) {
    const wick_op *op = step->step.op;
    int dim = cut_dim(p, from.cut);
    if (op->batch == WK_BATCH_BY_KIND && op->kind == wk_view_kind) {
        for (int i = 0; i < step->step.result_count; i++) {
            if (slab_of(p, step->value + i) != slab_of(p, from.cut)) return false;
        }
        return !from.length_elsewhere;
    }
    if (from.length_in_shape || from.length_elsewhere) return false;
    bool only_first = from.params == 1;
    switch (op->batch) {
    case WK_BATCH_BY_KIND: return op->kind == wk_pointwise_kind || op->kind == wk_reducer_kind;
    case WK_BATCH_LAST_OPERAND: return from.params == 1U << (wk_operand_count(op) - 1);
    case WK_BATCH_FIRST_DIM: return only_first && dim == 0 && cut_dim(p, step->value) == 0;
    case WK_BATCH_OTHER_DIMS:
        return only_first && !names_dim(step, wk_ndim(p->single.values[from.cut]), dim);
    default: return false;
    }
}

static bool plan_reducer(planner *p, const wk_statement *step, sources from, wk_role *role) {
    wk_step_args args;
    wk_call call;
    wk_reducer_call prepared;
    wk_call_begin(&call, step->step.op);
    bool ok = wk_step_args_find(&args, &p->single, step) &&
              wk_call_bind(&call, args.items, args.count) && wk_check_args(&call) &&
              wk_prepare_reducer(&call, &prepared);
    const wk_reduction *r = &prepared.reduction;
    role->reduced = ok && !prepared.unreduced;
    if (ok && role->dim == UNCUT) {
        int dim = r->shape->ndim - 1 - dims_after_cut(p, from.cut);
        role->stage = WK_STAGE_MERGING;
        p->split->state_count++;
        ok = !r->indexed || __builtin_ctz(r->dims) == dim ||
             refuse(step, "counts its index across a dim before the joined one");
    }
    wk_call_end(&call);
    wk_step_args_free(&args);
    return ok;
}

static bool plan_step(planner *p, const wk_statement *step) {
    sources from = sources_of(p, step);
    if (from.special) return refuse(step, "draws random numbers or names a device");
    if (from.crossed) return refuse(step, "pairs each shard with every other");
    if (from.cut >= 0 && from.merged)
        return refuse(step, "needs a second pass, since it mixes the shards with their reduction");
    if (!wk_frame_run(&p->single, step)) return false;
    if (!wk_frame_run(&p->twice, step))
        return wick_error_code() != WICK_ERROR_MEMORY && refuse(step, "needs the whole length");

    wk_role role = {from.merged ? WK_STAGE_AFTER : WK_STAGE_BEFORE, UNCUT};
    for (int i = 0; i < step->step.result_count; i++) {
        const wk_layout *layout = &p->single.values[step->value + i]->layout;
        if (!wk_all_plain(layout->size, layout->ndim))
            return refuse(step, "has a size that depends on the data");
        int dim = cut_dim(p, step->value + i);
        if (dim == TANGLED || (i > 0 && dim != role.dim) || (dim >= 0 && from.cut < 0))
            return refuse(step, "has results that do not follow the shards");
        role.dim = dim;
    }
    if (from.cut >= 0) {
        role.stage = WK_STAGE_SHARD;
        if (step->step.op->kind == wk_reducer_kind && !plan_reducer(p, step, from, &role))
            return false;
        if (role.stage == WK_STAGE_SHARD && (role.dim < 0 || !keeps_shards_apart(p, step, from)))
            return refuse(step, "works across shards, and has no state to merge");
    }
    for (int i = 0; i < step->step.result_count; i++) {
        p->split->roles[step->value + i] = role;
        if (!settle(p, step->value + i)) return false;
    }
    return true;
}

static bool plan_statement(planner *p, const wk_statement *statement) {
    switch (statement->kind) {
    case WK_STATEMENT_INPUT: return plan_input(p, statement);
    case WK_STATEMENT_STEP: return plan_step(p, statement);
    case WK_STATEMENT_CONSTANT:
        return wk_frame_run(&p->single, statement) && wk_frame_run(&p->twice, statement) &&
               settle(p, statement->value);
    default: return wk_fail(WICK_ERROR_UNSUPPORTED, "a size depends on the data");
    }
}

static bool check_outputs(wk_split *split) {
    wick_value outputs = split->whole.function->outputs;
    for (int i = 0; i < outputs.count; i++) {
        wk_role role = split->roles[outputs.as.integers[i]];
        split->piece_count += role.stage == WK_STAGE_SHARD;
        if (role.stage == WK_STAGE_SHARD && !role.reduced)
            return wk_fail(WICK_ERROR_UNSUPPORTED, "output %d does not end in a reduction", i + 1);
    }
    return true;
}

bool wk_plan_split(wk_split *split) {
    const wick_function *function = split->whole.function;
    planner p = {split, split->whole.known.items[split->length_at].value};
    bool ok = wk_frame_copy(&p.single, &split->whole) && wk_frame_copy(&p.twice, &split->whole) &&
              (!__builtin_mul_overflow(p.length, 2, &p.twice.known.items[split->length_at].value) ||
               wk_fail(WICK_ERROR_OVERFLOW, "the shards are too long"));
    for (int64_t at = 0; ok && at < function->statement_count; at++)
        ok = plan_statement(&p, &function->statements[at]);
    wk_frame_close(&p.single);
    wk_frame_close(&p.twice);
    return ok && check_outputs(split);
}
