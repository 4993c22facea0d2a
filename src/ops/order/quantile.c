/* Quantiles: the elements on either side of each are selected, then blended in float64. */
#include "base/parallel.h"
#include "ops/order/conditions.h"
#include "ops/order/on_gpu.h"
#include "ops/order/select.h"
#include "ops/reduce/gradient.h"
#include "ops/temporary.h"

enum { INPUT, Q, DIM, KEEPDIM, INTERPOLATION, DTYPE };

/* In the order of wk_pick. */
static const char *const method_names[] = {"linear", "midpoint", "lower",
                                           "higher", "nearest",  NULL};

static wk_pick read_method(const wk_call *call) {
    return (wk_pick)wk_arg_choice(call, INTERPOLATION);
}

static bool check_fraction(double q) {
    return (q >= 0 && q <= 1) ||
           wk_fail(WICK_ERROR_ARGUMENT, "q must be from 0 to 1, not %.15g", q);
}

/* A number is an argument and not data: it is there when no tensor's is. */
static bool check_number(wick_tensor *q) {
    double fraction;
    return !q->is_number || (wick_item_float(q, &fraction) == WICK_OK && check_fraction(fraction));
}

static wick_dtype read_as(const wk_call *call) {
    return wk_arg_dtype_or(call, DTYPE, wk_arg_layout(call, INPUT)->dtype);
}

static bool check_arguments(const wk_call *call) {
    const wk_layout *q = wk_arg_layout(call, Q);
    if (wk_given(call, DTYPE) && !wk_is_floating(read_as(call)))
        return wk_fail(WICK_ERROR_DTYPE, "dtype must be floating, not %s",
                       wick_dtype_name(read_as(call)));
    if (q->ndim > 1)
        return wk_fail(WICK_ERROR_SHAPE, "q must be a number or a vector, got shape %s",
                       wk_shape_text(q).chars);
    return check_number(wk_arg_tensor(call, Q));
}

static int quantile_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, INPUT), *q = wk_arg_layout(call, Q);
    if (!check_arguments(call)) return false;
    if (!sym_require(sym_gt(wk_numel(input), sym_of(0))))
        return wk_fail(WICK_ERROR_SHAPE, "nothing to choose from: %s is empty",
                       wk_shape_text(input).chars);
    wk_dims reduced;
    if (!wk_arg_dims(call, DIM, input->ndim, &reduced)) return false;

    wick_sym size[WICK_MAX_DIMS + 1];
    int ndim = 0;
    if (q->ndim == 1) size[ndim++] = q->size[0];
    ndim += wk_reduced_sizes(size + ndim, input, reduced, wk_arg_bool(call, KEEPDIM));
    return wk_layout_dense(result, wk_floating_or_default(read_as(call)), size, ndim);
}

/* As float64 in memory, and checked. */
static wick_tensor *read_fractions(wk_call *call) {
    wick_tensor *copy = wk_temp(call, wk_dense_copy(wk_arg_tensor(call, Q), WICK_FLOAT64));
    for (int64_t i = 0; copy && i < wk_count(copy); i++) {
        if (!check_fraction(((const double *)wk_data(copy))[i])) return NULL;
    }
    return copy;
}

typedef struct quantiles {
    wk_choice choice;
    int64_t sides;
    wk_lines lines; /* whose values are the elements on either side: [wanted, sides, lines] */
    wick_tensor *result;
    wk_copier widen, narrow;
    const int64_t *counts; /* of each line's numbers; NULL if they make no difference */
} quantiles;

static int64_t rank_of_side(const void *context, int64_t which, int64_t count, int64_t nans) {
    const quantiles *q = context;
    return wk_ranks_of(&q->choice, which / q->sides, count, nans).of[which % q->sides];
}

static void blend(void *context, int64_t begin, int64_t end) {
    enum { TILE = 1024 };
    const quantiles *q = context;
    int64_t lines = q->lines.count;
    int64_t side_size = q->widen.from_size, size = q->narrow.to_size, length = q->lines.length;
    wk_plane sides = {wk_data(q->lines.values), side_size, lines * side_size};
    wk_plane result = {wk_data(q->result), size, 0};
    double wide[2][TILE];
    wk_plane tile = {(char *)wide, sizeof(double), sizeof wide[0]};
    for (int64_t at = begin, count; at < end; at += count) {
        int64_t which = at / lines, line = at % lines;
        count = wk_min(wk_min(TILE, lines - line), end - at);
        double weight = wk_ranks_of(&q->choice, which, length, 0).weight;
        wk_copy_plane(&q->widen, tile, wk_plane_at(sides, line, which * q->sides), count, q->sides);
        for (int64_t i = 0; i < count; i++) {
            if (q->counts)
                weight =
                    wk_ranks_of(&q->choice, which, length, length - q->counts[line + i]).weight;
            wide[0][i] = wk_blend(wide[0][i], wide[q->sides - 1][i], weight);
        }
        wk_copy_plane(&q->narrow, wk_plane_at(result, at, 0), tile, count, 1);
    }
}

static bool quantile_run(wk_call *call, wk_lines lines) {
    const wick_tensor *fractions = read_fractions(call);
    if (!fractions) return false;
    wick_dtype dtype = read_as(call);
    wk_choice choice = {read_method(call), wk_has_condition(call, WK_SKIPNA), wk_min_count(call),
                        wk_count(fractions), (const double *)wk_data(fractions)};
    if (call->device) return wk_quantiles_on_gpu(call, &lines, dtype, &choice, fractions);
    quantiles q = {choice,
                   wk_sides_of(choice.pick),
                   lines,
                   lines.values,
                   wk_copier_for(dtype, dtype, WICK_FLOAT64),
                   wk_copier_for(WICK_FLOAT64, WICK_FLOAT64, wk_dtype(lines.values))};
    if (choice.skipna && (choice.pick == WK_PICK_LINEAR || choice.least > 1) &&
        !(q.counts = wk_count_numbers(call, &lines)))
        return false;
    q.lines.values =
        wk_temp(call, wk_tensor_empty(dtype, (int64_t[]){choice.wanted, q.sides, lines.count}, 3));
    return q.lines.values &&
           wk_select_lines(call, q.lines,
                           (wk_rank_rule){rank_of_side, &q, choice.wanted * q.sides}) &&
           wk_parallel_for(choice.wanted * lines.count, WK_GRAIN, blend, &q) &&
           wk_apply_min_count(call, &lines, q.counts);
}

static bool quantile_kind(wk_call *call) {
    if (!wk_has_conditions(call)) return wk_kernel_kind(call);
    wk_order_op op = {read_method(call), DIM, read_as(call), wk_floating_or_default(read_as(call))};
    return check_arguments(call) &&
           (op.q = call->meta || !wk_has_slices(call) ? wk_arg_tensor(call, Q)
                                                      : read_fractions(call)) &&
           wk_run_order_op(call, op);
}

/* Binds the slices as `input`, and the ranks `low` and `high` with the `weight` of the latter.
 * Those three, and `grad`, are [slices, quantiles]. All reals are float64. */
static bool bind_ranks(wk_backward *b, wick_tensor *slices) {
    static const struct {
        const char *low, *high, *weight;
    } rules[] = {[WK_PICK_LINEAR] = {"floor(rank)", "ceil(rank)", "frac(rank)"},
                 [WK_PICK_MIDPOINT] = {"floor(rank)", "ceil(rank)", "0.5"},
                 [WK_PICK_LOWER] = {"floor(rank)", "low", "0"},
                 [WK_PICK_HIGHER] = {"ceil(rank)", "low", "0"},
                 [WK_PICK_NEAREST] = {"round(rank)", "low", "0"}};
    wk_call *call = &b->call;
    wk_pick m = read_method(call);
    wick_tensor *q = wk_formula(b, "to(q, dtype=float64, device=place)");
    if (!q) return false;
    wick_tensor *grad =
        wk_temp(call, wick_reshape(b->grads[0], WICK_INTS(wk_count(q), wk_size(slices, 0)), NULL));
    wk_bind(b, "input", WICK_TENSOR(wk_temp_as(call, slices, WICK_FLOAT64)));
    wk_bind(b, "q", WICK_TENSOR(q));
    wk_bind(b, "last", WICK_INT(wk_size(slices, 1) - 1));
    wk_bind(b, "least", WICK_INT(wk_max(wk_min_count(call), 1)));
    bool skips = wk_has_condition(call, WK_SKIPNA);
    if ((skips && !wk_bind_formula(b, "last", "count(input, dim=1, keepdim=true) - 1")) ||
        !wk_bind_formula(b, "spoilt", skips ? "last < 0" : "any_nan(input, dim=1, keepdim=true)") ||
        !wk_bind_formula(b, "rank", "clamp(where(spoilt, last, flatten(q) * last), min=0)"))
        return false;
    wk_bind(b, "low", WICK_TENSOR(wk_temp_as(call, wk_formula(b, rules[m].low), WICK_INT64)));
    wk_bind(b, "high", WICK_TENSOR(wk_temp_as(call, wk_formula(b, rules[m].high), WICK_INT64)));
    wick_tensor *weight = wk_formula(b, rules[m].weight);
    wk_bind(b, "weight", WICK_TENSOR(weight));
    return weight && wk_bind_wide(b, "grad", wk_temp(call, wick_t(grad, NULL)), WICK_FLOAT64) &&
           (!wk_has_conditions(call) ||
            wk_bind_formula(b, "grad", "where(to(last + 1, device=place) < least, 0, grad)"));
}

static wick_tensor *quantile_derivative(wk_backward *b) {
    wk_call *call = &b->call;
    if (b->at > Q) return wk_no_derivative(b);
    if (wk_has_slices(call))
        return wk_fail_null(WICK_ERROR_UNSUPPORTED, "by groups or windows it has no derivative");
    wick_tensor *input = wk_arg_tensor(call, INPUT);
    wk_dims reduced = wk_line_dims(call);
    if (wk_count(b->results[0]) == 0 || (b->at == Q && read_method(call) != WK_PICK_LINEAR))
        return wk_formula(b, "0");

    /* The kept dims, then the reduced ones. */
    int64_t order[WICK_MAX_DIMS], back[WICK_MAX_DIMS];
    int ndim = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int d = 0; d < wk_ndim(input); d++) {
            if (wk_has_dim(reduced, d) != pass) continue;
            back[d] = ndim;
            order[ndim++] = d;
        }
    }
    wick_tensor *turned = wk_temp(call, wick_permute(input, WICK_INT_ARRAY(order, ndim), NULL));
    int64_t count = wk_count(b->results[0]) / wk_count(wk_arg_tensor(call, Q));
    wick_tensor *slices =
        wk_temp_as(call, wk_temp(call, wick_reshape(turned, WICK_INTS(count, -1), NULL)),
                   wk_dtype(b->results[0]));
    if (!slices || !bind_ranks(b, slices)) return NULL;
    if (b->at == Q)
        return wk_formula(b, "sorted = sort(input);"
                             "gap = gather(sorted, high, dim=1) - gather(sorted, low, dim=1);"
                             "where(spoilt, 0, grad * last * gap)");

    wick_tensor *gradient = wk_formula(
        b, "order = argsort(input);"
           "zeros = zeros_like(input);"
           "lower = scatter_add(zeros, gather(order, low, dim=1), grad * (1 - weight), dim=1);"
           "scatter_add(lower, gather(order, high, dim=1), grad * weight, dim=1)");
    gradient = wk_temp(call, wick_reshape(gradient, wick_sym_shape(turned), NULL));
    return wk_temp(call, wick_permute(gradient, WICK_INT_ARRAY(back, ndim), NULL));
}

WK_OP(quantile) = {
    {.name = "quantile",
     .family = "reduction",
     .summary = "The value that a fraction q of the elements lie below",
     .details = "It lies at q * (n - 1) among the n sorted elements, reckoned in float64. A vector "
                "of fractions gives the result a first dim. Any NaN makes it NaN. An empty input "
                "is an error.",
     .result_dtype = WK_FLOAT_WORDS,
     .example = "torch quantile '[40,10,30,20,0]' '[0.1,0.7]' --print",
     .example_output = "[4.0,28.0]"},
    WK_PARAMS(WK_INPUT, WK_OPERAND("q", REALS, "a number from 0 to 1, or a vector of them"),
              WK_OPTION("dim", INTS, "the dims to reduce; without it, all of them"),
              WK_OPTION("keepdim", BOOL, "keep each reduced dim, with size 1"),
              WK_OPTION("interpolation", STRING, "what to give between two elements",
                        WK_DEFAULT_STRING("linear"), .choices = method_names),
              WK_OPTION("dtype", DTYPE, "the result's dtype, to which the input is cast first"),
              WK_CONDITION_OPTIONS),
    WK_LINE_OF_KIND(quantile_kind, quantile_shape, quantile_run, WK_ORDER_ON_GPU, .streams = true),
    WK_DERIVATIVE(quantile_derivative),
};
