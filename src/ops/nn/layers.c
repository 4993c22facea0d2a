/* Layers that are formulas of other ops. 16-bit floats are worked on in float32. */
#include "graph/formula/inner.h"
#include "ops/require.h"

#include <float.h>
#include <math.h>

static wick_dtype working_dtype(const wk_call *call) {
    return wk_working_float(wk_arg_layout(call, 0)->dtype);
}

#define DTYPES(call) \
    {"work", WICK_DTYPE(working_dtype(call))}, { "own", WICK_DTYPE(wk_arg_layout(call, 0)->dtype) }

/* ---- Norms ---- */

enum { INPUT, SHAPE, WEIGHT };

/* `bias` is the place of that parameter, or that of the weight if there is none. */
static bool return_norm(wk_call *call, int bias, double eps, const char *formula) {
    const wk_layout *input = wk_arg_layout(call, INPUT);
    const wick_sym *size = wk_arg_sizes(call, SHAPE);
    int count = wk_arg_count(call, SHAPE);
    int64_t dims[WICK_MAX_DIMS];
    bool fits = count > 0 && count <= input->ndim;
    for (int i = 0; fits && i < count; i++) {
        dims[i] = input->ndim - count + i;
        fits = sym_require(sym_eq(size[i], input->size[dims[i]]));
    }
    if (!fits)
        return wk_fail(WICK_ERROR_SHAPE, "normalized_shape is %s, and must be the last sizes of %s",
                       wk_syms_text(size, (int)wk_min(count, WICK_MAX_DIMS)).chars,
                       wk_shape_text(input).chars);
    const wick_arg names[] = {DTYPES(call),
                              {"dims", WICK_INT_ARRAY(dims, count)},
                              {"eps", WICK_FLOAT(eps)},
                              {"weight", wk_given(call, WEIGHT) ? call->args[WEIGHT] : WICK_INT(1)},
                              {"bias", wk_given(call, bias) ? call->args[bias] : WICK_INT(0)}};
    return wk_require_floating(call, INPUT) && wk_require_shape(call, WEIGHT, size, count) &&
           wk_require_shape(call, bias, size, count) &&
           wk_return_formula(call, formula, names, WK_COUNT(names));
}

#define NORM_PARAMS                                                                            \
    WK_INPUT,                                                                                  \
        WK_POSITIONAL("normalized_shape", SIZES, "the last sizes of the input, to work over"), \
        WK_OPTION("weight", TENSOR, "a scale of that shape")

static bool layer_norm(wk_call *call) {
    enum { BIAS = WEIGHT + 1, EPS };
    return return_norm(call, BIAS, wk_arg_float(call, EPS),
                       "x = to(input, work); d = x - mean(x, dims, true);"
                       "to(d * rsqrt(mean(d * d, dims, true) + eps) * weight + bias, own)");
}

WK_OP(layer_norm) = {
    {.name = "layer_norm",
     .family = "nn",
     .summary = "Standardise over the last dims, then scale and shift",
     .details = "(x - mean) / sqrt(variance + eps), where the variance divides by the count.",
     .result_dtype = "the input's, which is floating",
     .example = "torch layer_norm '[[1,3],[0,8]]' 2 --eps 0 --print",
     .example_output = "[[-1.0,1.0],[-1.0,1.0]]"},
    WK_PARAMS(NORM_PARAMS, WK_OPTION("bias", TENSOR, "a shift of that shape"),
              WK_OPTION("eps", FLOAT, "added to the variance", WK_DEFAULT_FLOAT(1e-5))),
    WK_COMPOSITE(layer_norm),
};

static bool rms_norm(wk_call *call) {
    enum { EPS = WEIGHT + 1 };
    double usual = working_dtype(call) == WICK_FLOAT64 ? DBL_EPSILON : FLT_EPSILON;
    return return_norm(
        call, WEIGHT, wk_given(call, EPS) ? wk_arg_float(call, EPS) : usual,
        "x = to(input, work); to(x * rsqrt(mean(x * x, dims, true) + eps) * weight, own)");
}

WK_OP(rms_norm) = {
    {.name = "rms_norm",
     .family = "nn",
     .summary = "Divide by the root mean square over the last dims, then scale",
     .result_dtype = "the input's, which is floating",
     .example = "torch rms_norm '[2,-2]' 2 --eps 0 --print",
     .example_output = "[1.0,-1.0]"},
    WK_PARAMS(NORM_PARAMS, WK_OPTION("eps", FLOAT,
                                     "added to the mean square; without it, the epsilon of "
                                     "float32, or for float64 its own")),
    WK_COMPOSITE(rms_norm),
};

static bool normalize(wk_call *call) {
    const wick_arg names[] = {DTYPES(call)};
    return wk_require_floating(call, INPUT) &&
           wk_return_formula(
               call, "x = to(input, work); to(x / clamp(norm(x, dim, true, p=p), min=eps), own)",
               names, WK_COUNT(names));
}

WK_OP(normalize) = {
    {.name = "normalize",
     .family = "nn",
     .summary = "Divide by the norm along a dim, to make unit vectors",
     .result_dtype = "the input's, which is floating",
     .example = "torch normalize '[[3,4],[0,2]]' --print",
     .example_output = "[[0.6,0.8],[0.0,1.0]]"},
    WK_PARAMS(WK_INPUT, WK_OPTION("p", FLOAT, "the norm's order", WK_DEFAULT_FLOAT(2)),
              WK_OPTION("dim", INTS, "the dims of each vector", WK_DEFAULT_INT(1)),
              WK_OPTION("eps", FLOAT, "the least that is divided by", WK_DEFAULT_FLOAT(1e-12))),
    WK_COMPOSITE(normalize),
};

/* ---- Products ---- */

static bool linear(wk_call *call) {
    enum { MATRIX = 1, BIAS };
    const wk_layout *input = wk_arg_layout(call, INPUT), *weight = wk_arg_layout(call, MATRIX);
    if (input->ndim == 0) return wk_fail_shape(call, INPUT, "have a dim");
    if (weight->ndim != 1 && weight->ndim != 2)
        return wk_fail_shape(call, MATRIX, "be a vector or a matrix");
    if (!sym_require(sym_eq(input->size[input->ndim - 1], weight->size[weight->ndim - 1])))
        return wk_fail(WICK_ERROR_SHAPE, "the last sizes of input %s and weight %s differ",
                       wk_shape_text(input).chars, wk_shape_text(weight).chars);
    return wk_require_dtype(call, BIAS, input->dtype) &&
           wk_return_formula(
               call, wk_given(call, BIAS) ? "input @ t(weight) + bias" : "input @ t(weight)", NULL,
               0);
}

WK_OP(linear) = {
    {.name = "linear",
     .family = "nn",
     .summary = "The input times the weight's transpose, plus a bias",
     .result_dtype = "the operands', which must be the same",
     .example = "torch linear '[1,2]' '[[1,0],[1,1]]' --bias '[10,20]' --print",
     .example_output = "[11.0,23.0]"},
    WK_PARAMS(WK_OPERAND("input", TENSOR, "[...,in]"),
              WK_OPERAND("weight", TENSOR, "[out,in], or [in]"),
              WK_OPTION("bias", TENSOR, "[out]")),
    WK_COMPOSITE(linear),
};

enum { QUERY, KEY, VALUE, MASK, IS_CAUSAL, SCALE, SHARES_HEADS };

/* How many heads of the query share each head of the operand `at`. */
static bool count_sharers(const wk_call *call, int at, wick_value *sharers) {
    const wk_layout *query = wk_arg_layout(call, QUERY), *own = wk_arg_layout(call, at);
    int64_t heads, fewer;
    if (query->ndim < 3 || own->ndim < 3)
        return wk_fail_shape(call, query->ndim < 3 ? QUERY : at, "have a dim of heads");
    if (!sym_specialize(query->size[query->ndim - 3], &heads) ||
        !sym_specialize(own->size[own->ndim - 3], &fewer))
        return false;
    *sharers = WICK_INT(fewer ? heads / fewer : 0);
    return sharers->as.integer * fewer == heads ||
           wk_fail_shape(call, at, "have heads that divide the query's");
}

static bool attention(wk_call *call) {
    const wk_layout *query = wk_arg_layout(call, QUERY);
    for (int at = QUERY; at <= VALUE; at++) {
        if (wk_arg_layout(call, at)->ndim < 2)
            return wk_fail_shape(call, at, "have 2 dims or more");
        if (!wk_require_floating(call, at) || !wk_require_dtype(call, at, query->dtype))
            return false;
    }
    bool is_causal = wk_arg_bool(call, IS_CAUSAL), has_mask = wk_given(call, MASK),
         shares = wk_arg_bool(call, SHARES_HEADS);
    bool adds_mask = has_mask && wk_arg_layout(call, MASK)->dtype != WICK_BOOL8;
    if (is_causal && has_mask)
        return wk_fail(WICK_ERROR_ARGUMENT, "attn_mask and is_causal exclude each other");
    if (adds_mask && !wk_is_floating(wk_arg_layout(call, MASK)->dtype))
        return wk_fail_dtype(call, MASK, "bool or floating");
    wick_sym depth = query->size[query->ndim - 1];
    double usual = sym_is_plain(depth) ? 1 / sqrt((double)wk_max(sym_value(depth), 1))
                                       : 1; /* else it is meta */
    wick_arg names[] = {{"for_key"},
                        {"for_value"},
                        DTYPES(call),
                        {"scale", wk_given(call, SCALE) ? call->args[SCALE] : WICK_FLOAT(usual)}};
    if (shares && (!count_sharers(call, KEY, &names[0].value) ||
                   !count_sharers(call, VALUE, &names[1].value)))
        return false;
    /* A row that may see nothing gives zeros, and no NaN on its way there or back. */
    static const char masked[] =
        "blind = all(s == -inf, -1, true); p = where(blind, 0, softmax(where(blind, 0, s)));";
    wk_phrase formula = wk_phrase_of(
        "k = to(key, work); v = to(value, work); %s s = to(query, work) @ k.mT * scale; %s %s to(p "
        "@ v, own)",
        shares ? "k = repeat_interleave(k, for_key, -3); v = repeat_interleave(v, for_value, -3);"
               : "",
        is_causal   ? "s = where(tril(ones_like(s, bool)), s, -inf);"
        : adds_mask ? "s = s + to(attn_mask, work);"
        : has_mask  ? "s = where(attn_mask, s, -inf);"
                    : "",
        has_mask ? masked : "p = softmax(s);");
    return wk_return_formula(call, formula.chars, names, WK_COUNT(names));
}

WK_OP(scaled_dot_product_attention) = {
    {.name = "scaled_dot_product_attention",
     .family = "nn",
     .summary = "softmax(query key' scale) value",
     .details =
         "The dims before the last two are a batch. All the scores, [...,L,S], are held at once. "
         "A row that its mask leaves nothing gives zeros. There is no dropout.",
     .result_dtype = "the operands', which must be the same and floating",
     .example = "torch scaled_dot_product_attention '[[0],[0]]' '[[1],[2]]' '[[4],[8]]' "
                "--is_causal --print",
     .example_output = "[[4.0],[6.0]]"},
    WK_PARAMS(
        WK_OPERAND("query", TENSOR, "[...,L,E]"), WK_OPERAND("key", TENSOR, "[...,S,E]"),
        WK_OPERAND("value", TENSOR, "[...,S,V]"),
        WK_OPTION("attn_mask", TENSOR,
                  "bools that say what each row sees, or floats to add to the scores"),
        WK_OPTION("is_causal", BOOL, "row i sees positions 0 to i"),
        WK_OPTION("scale", FLOAT, "of the scores; 1 / sqrt(E) if not given"),
        WK_OPTION(
            "enable_gqa", BOOL,
            "key and value have fewer heads, in dim -3, each shared by a run of the query's")),
    WK_COMPOSITE(attention),
};
