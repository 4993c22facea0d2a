/* Runs a formula's instructions on tensors. A host embeds the machine first, and gives it the names
 * that the formula does not assign. */
#pragma once

#include "base/map.h"
#include "graph/args.h"
#include "text/expression.h"

#include <wick/archive.h>

typedef enum wk_sort {
    WK_PLAIN, /* any wick_value; an unset one is None */
    WK_TEXT,
    WK_LIST,
    WK_TUPLE,
    WK_RANGE,
    WK_ELLIPSIS,
    WK_MODULE,
    WK_UNKNOWN, /* in a dry run, what only the data can tell */
} wk_sort;

/* It holds a reference to its tensors and to its sequence. All zeros is None. */
typedef struct wk_object {
    wk_sort sort;
    wick_value value;
    wick_tensor *wide;     /* the float32 tensor that a 16-bit one is rounded from */
    const wick_keys *keys; /* of which the tensor holds the ranks */
    struct wk_sequence *sequence;
    wk_span text;     /* of a string, or a module's name */
    wk_span variable; /* from which it was read */
    wk_span keyword;  /* as which it is passed */
} wk_object;

typedef struct wk_sequence {
    int references, count, depth;
    int64_t leaves;
    const char *const *names; /* of an op's results */
    wk_object items[];
} wk_sequence;

typedef struct wk_machine {
    const wk_code *code;
    /* Gives the instruction after the name and any attributes that are part of it. That is `at`
     * itself if the host has no such name, and -1 on failure. */
    int64_t (*look_up)(struct wk_machine *self, int64_t at, wk_object *found);
    /* Optional: the host's name that is nearer to the word than `best`, or else that. */
    const char *(*nearer)(struct wk_machine *self, const char *word, const char *best);
    wick_list *(*call)(struct wk_machine *self, const wick_op *op, const wick_value *args);
    /* For derivatives: arguments are in the order of our own parameters, a call stands for its
     * first result, and nothing is widened. */
    bool is_native;
    bool is_dry;       /* tensors are meta, and what needs their values is WK_UNKNOWN */
    bool moves_values; /* set by the run: it has done more than pointwise work */

    wick_scope *temporaries; /* these two last for one instruction */
    struct wk_scratch *scratch;
} wk_machine;

/* The caller clears the result, even after a failure. */
bool wk_run_formula(wk_machine *m, wk_object *result);

/* ---- object.c ---- */

void wk_object_clear(wk_object *object);
wk_object wk_object_copy(const wk_object *object);

static inline bool wk_is_tensor(const wk_object *x) { return x->value.kind == WICK_VALUE_TENSOR; }
static inline bool wk_is_none(const wk_object *x) { return x->sort == WK_PLAIN && !x->value.kind; }
static inline bool wk_is_sequence(const wk_object *x) {
    return x->sort == WK_LIST || x->sort == WK_TUPLE;
}
static inline bool wk_is_number(const wk_object *x) {
    return x->value.kind >= WICK_VALUE_BOOL && x->value.kind <= WICK_VALUE_FLOAT;
}

/* "a list", "a tensor of shape [2,3]" */
wk_phrase wk_describe(const wk_object *x);

/* Retains a tensor, or makes a number of one from wick_number. A NULL tensor fails. */
bool wk_object_of(wick_value value, wk_object *made);

/* Copies the items. */
bool wk_sequence_of(wk_sort sort, const wk_object *items, int count, wk_object *made);

/* What these give lasts to the end of the instruction. */
void *wk_scratch(wk_machine *m, size_t bytes);
const char *wk_terminated(wk_machine *m, wk_span text);
wick_tensor *wk_keep(wk_machine *m, wick_tensor *tensor);
void wk_end_instruction(wk_machine *m);

/* A tensor; or one made of a number or of nested lists of them, as int64, bool or `floats`. Without
 * `floats` it is float32 if that keeps the numbers. */
wick_tensor *wk_as_tensor(wk_machine *m, const wk_object *x, wick_dtype floats);

/* A number, or the one element of a tensor. */
bool wk_as_number(const wk_object *x, wick_value *number);

/* ---- apply.c ---- */

static inline bool wk_is_op(const wick_op *op, const char *name) {
    return strcmp(op->schema.name, name) == 0;
}

static inline bool wk_is_pointwise(const wick_op *op) {
    return op->kind == wk_pointwise_kind || strcmp(op->schema.family, "pointwise") == 0;
}

/* `given` has an object or NULL for each of the op's parameters. */
bool wk_apply(wk_machine *m, const wick_op *op, const wk_object *const *given, wk_object *result);

/* The same by name, with the first parameters in order. */
bool wk_apply_named(wk_machine *m, const char *op, const wk_object *args, int count,
                    wk_object *result);

/* A plain call, whose one result lasts to the end of the instruction. */
#define WK_INVOKE(m, op, input, ...) \
    wk_invoke(m, op, (const wick_value[WK_MAX_PARAMS]){WICK_TENSOR(input), __VA_ARGS__})
wick_tensor *wk_invoke(wk_machine *m, const char *op, const wick_value *args);

/* What some elements of `source` have become, which were taken from its `wide` if it has one. */
bool wk_rearranged(wk_machine *m, const wk_object *source, wick_tensor *moved, wk_object *result);

static inline wick_tensor *wk_widest(const wk_object *x) {
    return x->wide ? x->wide : x->value.as.tensor;
}

/* ---- Instructions. `args` are the values that they take. ---- */

bool wk_do_call(wk_machine *m, const wk_instruction *step, const wk_object *args,
                wk_object *result);
bool wk_do_attribute(wk_machine *m, wk_span name, const wk_object *subject, wk_object *result);
bool wk_do_subscript(wk_machine *m, const wk_object *args, int count, wk_object *result);

/* A function of the language that is no op, such as `size`; NULL if there is none. */
typedef bool wk_builtin_fn(wk_machine *m, const wk_instruction *step, const wk_object *args,
                           int count, wk_object *result);
wk_builtin_fn *wk_find_builtin(wk_span name);

/* True, pi, torch and the like. Sets no error. */
bool wk_find_constant(wk_span name, wk_object *found);

/* "unknown KIND 'NAME' (did you mean NEAREST?)". `nearest` may be NULL. Gives false. */
bool wk_fail_unknown(const char *kind, wk_span name, const char *nearest);
