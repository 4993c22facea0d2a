/* Padding. Each dim of the result is a stretch before the input, one inside it and one after it,
 * and each box of such stretches is one strided copy. */
#include "ops/create/create.h"
#include "ops/shape/inverse.h"
#include "ops/shape/window.h"

enum { INPUT, PAD, MODE, VALUE };

typedef enum pad_mode { CONSTANT, REFLECT, REPLICATE, CIRCULAR } pad_mode;
static const char *const mode_names[] = {"constant", "reflect", "replicate", "circular", NULL};

static pad_mode mode_of(const wk_call *call) { return (pad_mode)wk_arg_choice(call, MODE); }

/* What a mode needs and these pads lack; NULL if they are fine. */
static const char *unmet_need(pad_mode mode, wick_sym size, wick_sym before, wick_sym after) {
    wick_sym zero = sym_of(0), widest = sym_max(before, after);
    if (mode == REFLECT || mode == REPLICATE) {
        if (!sym_require(sym_gt(size, zero))) return "an element to copy";
        if (!sym_require(sym_gt(sym_add(size, sym_add(before, after)), zero)))
            return "an element to be left";
        return mode == REPLICATE || sym_require(sym_lt(widest, size)) ? NULL
                                                                      : "pads below the size";
    }
    wick_sym kept = sym_add(sym_add(size, sym_min(before, zero)), sym_min(after, zero));
    if (!sym_require(sym_ge(kept, zero))) return "no more than the size to be cut";
    return mode == CONSTANT || sym_require(sym_le(widest, kept)) ? NULL : "to wrap at most once";
}

static int pad_shape(wk_call *call, wk_layout *result) {
    const wick_sym *pads = wk_arg_sizes(call, PAD);
    int count = wk_arg_count(call, PAD);
    pad_mode mode = mode_of(call);
    wk_layout_copy(result, wk_arg_layout(call, INPUT));
    if (count % 2 != 0 || count / 2 > result->ndim)
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "pad must hold pairs, at most one for each of the %d dims; its length is %d",
                       result->ndim, count);
    if (wk_given(call, VALUE) &&
        !wk_element_from_number(&(wk_element){0}, result->dtype, call->args[VALUE]))
        return false;
    if (mode != CONSTANT && wk_arg_real(call, VALUE) != 0)
        return wk_fail(WICK_ERROR_ARGUMENT, "mode %s takes no value", mode_names[mode]);

    for (int i = 0, d = result->ndim - 1; i < count; i += 2, d--) {
        wick_sym size = result->size[d];
        result->size[d] = sym_add(size, sym_add(pads[i], pads[i + 1]));
        if (!sym_is_valid(result->size[d])) return false;
        const char *need = unmet_need(mode, size, pads[i], pads[i + 1]);
        if (need)
            return wk_fail(WICK_ERROR_SHAPE, "mode %s needs %s; dim %d has size %s and pads %s",
                           mode_names[mode], need, d, wk_sym_text(size).chars,
                           wk_syms_text(pads + i, 2).chars);
    }
    return wk_layout_dense(result, result->dtype, result->size, result->ndim);
}

typedef struct padding {
    pad_mode mode;
    const wick_tensor *input;
    const int64_t *pads;
    int pairs;
    wk_window fill;
} padding;

typedef struct box {
    wk_window to, from;
    int64_t size[WICK_MAX_DIMS];
} box;

/* Where a stretch reads: its first position in the input, and the way that it goes on. */
typedef struct source {
    int64_t start, direction;
} source;

/* `at` is counted from the input's start, and lies outside it. `pad` is the dim's pair. */
static source border_source(pad_mode mode, int64_t at, int64_t size, const int64_t *pad) {
    if (mode == REFLECT) return (source){at < 0 ? -at : 2 * (size - 1) - at, -1};
    if (mode == REPLICATE) return (source){at < 0 ? 0 : size - 1, 0};
    return (source){at < 0 ? at + size + wk_min(pad[1], 0) : at - size - wk_min(pad[0], 0), 1};
}

/* Fills a box whose dims are cut already for the pairs before `pair`. */
// NOLINTNEXTLINE(misc-no-recursion): a level for each dim
static bool fill_box(const padding *p, const box *whole, int64_t pair) {
    int ndim = wk_ndim(p->input), d = ndim - 1 - (int)pair;
    if (pair == p->pairs) return wk_copy_window(&whole->to, &whole->from, whole->size, ndim);
    const int64_t *pad = p->pads + 2 * pair;
    int64_t size = wk_size(p->input, d), first = -pad[0], last = size + pad[1];
    const int64_t edges[] = {first, 0, size, last};
    for (int stretch = 0; stretch < 3; stretch++) {
        int64_t at = wk_max(edges[stretch], first), end = wk_min(edges[stretch + 1], last);
        if (at >= end) continue;
        box part = *whole;
        part.size[d] = end - at;
        part.to.data += (at - first) * part.to.step[d];
        bool inside = stretch == 1;
        if (!inside && p->mode == CONSTANT) {
            if (!wk_copy_window(&part.to, &p->fill, part.size, ndim)) return false;
            continue;
        }
        source from = inside ? (source){at, 1} : border_source(p->mode, at, size, pad);
        part.from.data += from.start * part.from.step[d];
        part.from.step[d] *= from.direction;
        if (!fill_box(p, &part, pair + 1)) return false;
    }
    return true;
}

static bool pad_run(wk_call *call, wick_tensor *const *results) {
    const wick_tensor *input = wk_arg_tensor(call, INPUT);
    wick_value value = wk_given(call, VALUE) ? call->args[VALUE] : WICK_INT(0);
    if (wk_count(results[0]) == 0) return true;
    if (wk_count(input) == 0) return wk_fill(results[0], value);
    wk_element fill;
    padding p = {mode_of(call),
                 input,
                 wk_arg_ints(call, PAD),
                 wk_arg_count(call, PAD) / 2,
                 {(char *)&fill, wk_dtype(input)}};
    box whole = {wk_window_on(results[0]), wk_window_on(input)};
    for (int d = 0; d < wk_ndim(input); d++) whole.size[d] = wk_size(results[0], d);
    return wk_element_from_number(&fill, wk_dtype(input), value) && fill_box(&p, &whole, 0);
}

static wick_tensor *pad_derivative(wk_backward *b) {
    if (mode_of(&b->call) != CONSTANT) return wk_derive_by_positions(b);
    return wk_formula_with_negated(b, PAD, "pad(grad, negated)");
}

WK_OP(pad) = {
    {.name = "pad",
     .family = "shape",
     .summary = "A copy with elements added or cut at both ends of the last dims",
     .details = "reflect mirrors about the edge element, so its pads must be below the dim's size. "
                "replicate repeats the edge element. circular wraps what is not cut, at most once.",
     .result_dtype = "the input's",
     .example = "torch pad '[1,2,3]' '[2,1]' --mode reflect --print",
     .example_output = "[3.0,2.0,1.0,2.0,3.0,2.0]"},
    WK_PARAMS(WK_INPUT,
              WK_POSITIONAL("pad", SIZES,
                            "how many to add before and after each dim, the last dim first; a "
                            "negative number cuts"),
              WK_OPTION("mode", STRING, "what the new elements hold", WK_DEFAULT_STRING("constant"),
                        .choices = mode_names),
              WK_OPTION("value", NUMBER, "the constant; 0 when not given")),
    WK_KERNEL(pad_shape, pad_run, pad_run),
    WK_DERIVATIVE(pad_derivative),
};
