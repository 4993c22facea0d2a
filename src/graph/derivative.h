/* An op's derivative, which is part of its definition and is written with ordinary ops.
 *
 *     WK_OP(mul) = {..., WK_GRADIENTS("grad * other", "grad * input")};
 *     WK_OP(cat) = {..., WK_DERIVATIVE(cat_derivative)};
 *
 * A composite that has neither is differentiated through the ops that it calls. Any other op with a
 * floating result fails the backward pass, unless it is WK_CONSTANT.
 *
 * A gradient may have any floating dtype, and any shape that broadcasts with its input's: the walk
 * sums it over the dims that the input was broadcast in, expands it in the others, and casts it. */
#pragma once

#include "graph/formula/inner.h"

enum { WK_MAX_BINDINGS = 24 };

/* One recorded call on its way back. Tensors here, and all that a derivative gives, are borrowed:
 * keep new ones with wk_temp(&b->call, ...). */
struct wk_backward {
    wk_call call; /* the op and its checked arguments, for the wk_arg_ functions */
    wick_tensor *const *results;
    wick_tensor *const *grads; /* one for each result; NULL where nothing came back, but not all */
    int64_t result_count;
    int at, item;        /* the parameter whose gradient is wanted, and in a list which tensor */
    wick_tensor *shared; /* starts NULL; for what the gradients of several inputs have in common */
    /* Optional: edits the arguments of each call in a formula that names a dim, and may add four.
     */
    bool (*adapt)(wk_backward *b, const char *op, wick_arg *args, size_t *count);
    int binding_count;
    wick_arg bindings[WK_MAX_BINDINGS];
};

/* A formula for each parameter that takes a tensor, in their order; NULL where there is none. */
#define WK_GRADIENTS(...)                                                                \
    .derivative = wk_derive_by_formula, .formulas = (const char *const[WK_MAX_PARAMS]) { \
        __VA_ARGS__                                                                      \
    }
#define WK_DERIVATIVE(function) .derivative = (function)

/* Its results never need a gradient, whatever its inputs. */
#define WK_CONSTANT .derivative = wk_no_derivative

wk_derivative_fn wk_derive_by_formula;

/* For a derivative to return where it has none for a parameter. Gives NULL. */
wk_derivative_fn wk_no_derivative;

/* Evaluates a formula such as "where(input > 0, grad, grad * 0.01)" or
 * "grad - exp(result) * sum(grad, dim=dim, keepdim=true)", as graph/formula/inner.h does. It may
 * name the bindings; grad and result, of the first result; sizes, the first operand's; and place,
 * the results' device. */
wick_tensor *wk_formula(wk_backward *b, const char *text);

/* Names a value for later formulas of this call, replacing one of that name. A NULL tensor makes
 * the formula that uses it fail, keeping the error. */
void wk_bind(wk_backward *b, const char *label, wick_value value);

/* The same for a formula's value. False if it failed. */
bool wk_bind_formula(wk_backward *b, const char *label, const char *text);
