/* Calls as PyTorch spells them: its names for ops and parameters, and its order of arguments. */
#include "graph/call.h"
#include "graph/formula/machine.h"
#include "text/label.h"

/* Another name, then ours. */
static const char *const op_aliases[][2] = {
    {"absolute", "abs"},  {"arccos", "acos"},         {"arcsin", "asin"},
    {"arctan", "atan"},   {"arctan2", "atan2"},       {"clip", "clamp"},
    {"concat", "cat"},    {"concatenate", "cat"},     {"divide", "div"},
    {"inv", "inverse"},   {"multiply", "mul"},        {"negative", "neg"},
    {"ravel", "flatten"}, {"subtract", "sub"},        {"swapaxes", "transpose"},
    {"type", "to"},       {"type_as", "to"},          {"moveaxis", "movedim"},
    {"view", "reshape"},  {"broadcast_to", "expand"},
};

/* The same for parameters, where an op has none of the first name. */
static const char *const keyword_aliases[][2] = {
    {"axis", "dim"},
    {"axis", "dims"},
    {"dim", "dims"},
    {"keepdims", "keepdim"},
    {"size", "shape"},
    {"fill_value", "value"},
    {"indices", "index"},
    {"num_groups", "groups"},
    {"value", "src"},
    {"ddof", "correction"},
    {"unbiased", "correction"},
    {"largest", "smallest"},
    {"sorted", "unsorted"},
    {"return_counts", "counts"},
    {"return_inverse", "inverse"},
    {"axis0", "dim0"},
    {"axis1", "dim1"},
    {"split_size_or_sections", "split_size"},
};

/* The order of an op's arguments, where it is not that of our parameters. A star takes the rest. */
static const char *const orders[][2] = {
    {"conv_transpose2d", "input weight bias stride padding output_padding groups dilation"},
    {"cross_entropy", "input target weight"},
    {"diff", "input n dim"},
    {"einsum", "equation *tensors"},
    {"gather", "input dim index"},
    {"index_add", "input dim index source"},
    {"index_select", "input dim index"},
    {"nll_loss", "input target weight"},
    {"norm", "input p dim keepdim"},
    {"scaled_dot_product_attention", "query key value attn_mask dropout_p is_causal"},
    {"scatter", "input dim index src"},
    {"scatter_add", "input dim index src"},
    {"std", "input dim unbiased keepdim"},
    {"std_mean", "input dim unbiased keepdim"},
    {"topk", "input k dim largest sorted"},
    {"unique", "input sorted inverse counts dim"},
    {"var", "input dim unbiased keepdim"},
    {"var_mean", "input dim unbiased keepdim"},
};

typedef struct binding {
    wk_machine *m;
    const wick_op *op;
    const wk_object *args;
    int count, positional;
    bool is_method, is_in_module;
    const wk_object *given[WK_MAX_PARAMS];
    wk_object made[WK_MAX_PARAMS]; /* for those that are not given as they stand */
} binding;

static wick_dtype dtype_of(const wk_object *x) {
    return wk_is_tensor(x) ? wk_dtype(x->value.as.tensor) : WICK_NO_DTYPE;
}

static void give_value(binding *b, int at, wick_value value) {
    b->made[at] = (wk_object){.value = value};
    b->given[at] = &b->made[at];
}

/* Of PyTorch's parameters that we lack, these are harmless. */
static bool asks_for_the_usual(const binding *b, wk_span name, const wk_object *x) {
    return (wk_is_op(b->op, "unique") && wk_span_is(name, "sorted")) ||
           (wk_span_is(name, "dropout_p") && wk_is_number(x) && x->value.as.integer == 0);
}

static bool bind(binding *b, wk_span name, const wk_object *x) {
    int at = wk_param_named(b->op, name);
    for (size_t i = 0; at < 0 && i < WK_COUNT(keyword_aliases); i++)
        if (wk_span_is(name, keyword_aliases[i][0]))
            at = wk_param_named(b->op, wk_span_of(keyword_aliases[i][1]));
    if (at < 0 && asks_for_the_usual(b, name, x)) return true;
    if (at < 0) {
        const char *word = wk_terminated(b->m, name), *nearest = NULL;
        for (int i = 0; word && i < b->op->param_count; i++)
            nearest = wick_nearer_name(word, nearest, b->op->params[i].name);
        return word && wk_fail_unknown("parameter", name, nearest);
    }
    const char *own = b->op->params[at].name;
    if (b->given[at]) return wk_fail(WICK_ERROR_ARGUMENT, "%s is given twice", own);
    b->given[at] = x;
    bool is_opposite =
        !wk_span_is(name, own) && (wk_span_is(name, "largest") || wk_span_is(name, "sorted"));
    if (!is_opposite && !wk_span_is(name, "unbiased")) return true;
    if (x->value.kind != WICK_VALUE_BOOL)
        return wk_fail(WICK_ERROR_ARGUMENT, "%s must be a bool", wk_quote(name).chars);
    give_value(b, at,
               is_opposite ? WICK_BOOL(!x->value.as.integer) : WICK_INT(x->value.as.integer));
    return true;
}

/* Some depend on what the arguments are. NULL for the order of our parameters. */
static const char *order_of(const binding *b) {
    const wk_object *second = b->positional > 1 ? &b->args[1] : NULL;
    if (!second || b->m->is_native) return NULL;
    if (wk_is_op(b->op, "arange")) return "start end step";
    if (wk_is_op(b->op, "randint") && !wk_is_sequence(second)) return "low high shape";
    if (wk_is_op(b->op, "randint_like") && b->positional > 2) return "input low high";
    if (wk_is_op(b->op, "where") && b->is_method) return "input condition other";
    if (wk_is_op(b->op, "embedding") && wk_is_floating(dtype_of(second)))
        return "indices weight padding_idx";
    if (wk_is_op(b->op, "to") && second->sort == WK_TEXT &&
        !wk_type_named(WK_NAME, second->text.data, second->text.length))
        return "input device dtype";
    if (second->value.kind == WICK_VALUE_BOOL &&
        wk_param_named(b->op, wk_span_of("correction")) > 1)
        return "input unbiased";
    for (size_t i = 0; i < WK_COUNT(orders); i++)
        if (wk_is_op(b->op, orders[i][0])) return orders[i][1];
    return NULL;
}

/* As in reshape(2, -1): a required list that only a dtype may follow. */
static bool takes_rest(const binding *b, int at) {
    const wick_param *param = &b->op->params[at];
    return param->role == WICK_POSITIONAL && !b->m->is_native &&
           (param->type == WICK_PARAM_INTS || param->type == WICK_PARAM_SIZES) &&
           (at + 1 == b->op->param_count || param[1].type == WICK_PARAM_DTYPE);
}

static bool bind_positional(binding *b) {
    const char *order = order_of(b);
    for (int i = 0; i < b->positional; i++) {
        if (order ? !*order : i == b->op->param_count)
            return wk_fail(WICK_ERROR_ARGUMENT, "it takes at most %d argument%s by position", i,
                           i == 1 ? "" : "s");
        bool is_rest = order ? *order == '*' : takes_rest(b, i) && b->positional > i + 1;
        wk_span name = order ? (wk_span){order + is_rest, strcspn(order + is_rest, " ")}
                             : wk_span_of(b->op->params[i].name);
        if (order) order = name.data + name.length + (name.data[name.length] == ' ');
        if (is_rest && !(i + 1 == b->positional && wk_is_sequence(&b->args[i]))) {
            wk_object *rest = &b->made[wk_param_named(b->op, name)];
            return wk_sequence_of(WK_TUPLE, b->args + i, b->positional - i, rest) &&
                   bind(b, name, rest);
        }
        if (!bind(b, name, &b->args[i])) return false;
    }
    return true;
}

/* x.to(y) takes y's dtype, and arange(3) is of integers. */
static void settle_dtype(binding *b) {
    int at = wk_param_named(b->op, wk_span_of("dtype"));
    if (at < 0 || b->m->is_native) return;
    if (b->given[at] && wk_is_tensor(b->given[at]))
        give_value(b, at, WICK_DTYPE(dtype_of(b->given[at])));
    if (b->given[at] || !wk_is_op(b->op, "arange")) return;
    for (int i = 0; i < at; i++) {
        if (b->given[i] &&
            (b->given[i]->value.kind == WICK_VALUE_FLOAT || wk_is_floating(dtype_of(b->given[i]))))
            return;
    }
    give_value(b, at, WICK_DTYPE(WICK_INT64));
}

static bool bind_and_apply(binding *b, wk_object *result) {
    const wk_object *args = b->args;
    while (b->positional < b->count && !args[b->positional].keyword.data) b->positional++;
    if ((wk_is_op(b->op, "max") || wk_is_op(b->op, "min")) && b->positional == 2 &&
        ((!b->is_method && !b->is_in_module && !b->m->is_native) || wk_is_number(&args[0]) ||
         wk_is_tensor(&args[1]) || args[1].value.kind == WICK_VALUE_FLOAT))
        b->op = wick_op_find(wk_is_op(b->op, "max") ? "maximum" : "minimum");
    bool ok = bind_positional(b);
    for (int i = b->positional; ok && i < b->count; i++)
        ok = args[i].keyword.data
                 ? bind(b, args[i].keyword, &args[i])
                 : wk_fail(WICK_ERROR_FORMAT, "an argument with no name follows one with a name");
    if (ok) settle_dtype(b);
    int dim = wk_param_named(b->op, wk_span_of("dim"));
    if (b->is_in_module && wk_is_op(b->op, "cosine_similarity") && !b->given[dim])
        give_value(b, dim, WICK_INT(1));
    ok = ok ? wk_apply(b->m, b->op, b->given, result) : wk_fail_in(b->op);
    for (int at = 0; at < b->op->param_count; at++) wk_object_clear(&b->made[at]);
    return ok;
}

static const wick_op *find_op(wk_machine *m, wk_span name) {
    for (size_t i = 0; !m->is_native && i < WK_COUNT(op_aliases); i++)
        if (wk_span_is(name, op_aliases[i][0])) name = wk_span_of(op_aliases[i][1]);
    const char *word = wk_terminated(m, name), *nearest = NULL;
    const wick_op *op = word ? wick_op_find(word) : NULL;
    if (op || !word) return op;
    for (size_t i = 0; (op = wick_op_at(i)); i++)
        nearest = wick_nearer_name(word, nearest, op->schema.name);
    wk_fail_unknown("function", name, nearest);
    return NULL;
}

/* torch.linalg has functions that share a name with an op, and not its meaning. */
static bool check_module(const wk_object *module, const wick_op *op) {
    const char *name = op->schema.name;
    bool differs = strcmp(op->schema.family, "linalg") != 0 || wk_is_op(op, "svd");
    return !wk_span_is(module->text, "linalg") || !differs ||
           wk_fail(WICK_ERROR_ARGUMENT, "there is no torch.linalg.%s; see torch %s --help", name,
                   name);
}

bool wk_do_call(wk_machine *m, const wk_instruction *step, const wk_object *args,
                wk_object *result) {
    wk_builtin_fn *builtin = wk_find_builtin(step->text);
    const wick_op *op = builtin ? NULL : find_op(m, step->text);
    if (!builtin && !op) return false;
    bool is_in_module = step->code == WK_DO_METHOD && args->sort == WK_MODULE;
    if (op && is_in_module && !check_module(args, op)) return false;
    m->moves_values |= op && !wk_is_pointwise(op);
    for (int i = 0; i < step->count; i++)
        if (args[i].sort == WK_UNKNOWN) result->sort = WK_UNKNOWN;
    if (result->sort == WK_UNKNOWN) return true;
    int count = step->count - is_in_module;
    if (builtin) return builtin(m, step, args + is_in_module, count, result);
    binding b = {m,
                 op,
                 args + is_in_module,
                 count,
                 .is_method = step->code == WK_DO_METHOD && !is_in_module,
                 is_in_module};
    return bind_and_apply(&b, result);
}
