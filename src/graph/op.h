/* What an op's file works with: the definition, the six kinds, and the call in progress.
 * docs/extending.md walks through adding one. */
#pragma once

#include "base/error.h"
#include "tensor/device.h"

#include <string.h>
#include <wick/call.h>
#include <wick/scope.h>

enum { WK_MAX_PARAMS = 16, WK_MAX_RESULTS = 4 };

typedef struct wk_call {
    const wick_op *op;
    /* In the order of the op's parameters: checked against their types, with defaults filled in,
     * numbers in tensor slots wrapped, and integers in FLOAT parameters converted. */
    wick_value args[WK_MAX_PARAMS];
    wick_value out;    /* the caller's tensors to write, or unset */
    bool meta;         /* an input has no data, or a size is symbolic: only the shape rule runs */
    bool lazy;         /* an input is pending, has cuts, or is on a device */
    bool is_mapped;    /* an input lies in a file, and may be larger than memory */
    bool is_inner;     /* another op has made it */
    bool tracked;      /* an input requires a gradient */
    wk_device *device; /* where it runs */
    wk_device *destination;          /* where its results end up, wherever it ran */
    wick_scope *scope;               /* made by the first wk_temp */
    const char *const *result_names; /* the schema's, unless the op sets others */
    int64_t result_count;
    int64_t result_capacity;
    wick_tensor **results; /* `few_results` until there are more */
    wick_tensor *few_results[WK_MAX_RESULTS];
} wk_call;

/* A kind does the work that its ops share. It adds the results to the call. */
typedef bool wk_kind_fn(wk_call *call);
wk_kind_fn wk_composite_kind, wk_view_kind, wk_pointwise_kind, wk_reducer_kind, wk_kernel_kind;

/* Composite: calls other ops, and hands over each result with wk_return. */
typedef bool wk_composite_fn(wk_call *call);

/* View: edits a copy of the first operand's layout. A rule that answers WK_VIEW_NEEDS_COPY is
 * asked again about a contiguous copy. WK_VIEW_FAILED is false, so a rule may return wk_fail. */
typedef enum wk_view_result { WK_VIEW_FAILED, WK_VIEW_DONE, WK_VIEW_NEEDS_COPY } wk_view_result;
typedef wk_view_result wk_view_fn(const wk_call *call, wk_layout *view);

struct wk_lines;

/* Kernel: a shape rule and a loop. The rule checks all that needs no data, sets a dense layout
 * for each result, and returns how many there are, or 0 (false) on failure. It reads layouts only
 * through the sym_ functions. The loop fills fresh tensors of those layouts, empty ones too. */
typedef struct wk_kernel_op {
    int (*shape)(wk_call *call, wk_layout *results);
    bool (*run)(wk_call *call, wick_tensor *const *results);
    /* Optional: the loop for a device, where the inputs and results then are. The inputs may be
     * pending. Without it, or if `suits_gpu` says no, the op goes through the host. */
    bool (*run_on_gpu)(wk_call *call, wick_tensor *const *results);
    bool (*suits_gpu)(const wk_call *call);
    /* The loop gets its inputs as they come, to read in a pass or else to wk_realize_args. */
    bool streams;
    /* A line op is a kernel whose loop is its kind's, and calls this: see graph/line.h. */
    bool (*on_lines)(wk_call *call, struct wk_lines lines);
    const void *context; /* for a loop that ops share, where a `variant` does not say enough */
} wk_kernel_op;

/* The gradient of one input: see graph/derivative.h. */
typedef struct wk_backward wk_backward;
typedef wick_tensor *wk_derivative_fn(wk_backward *b);

/* The dims of one operand that an op treats as a batch, so that it can run on a block of them at a
 * time, with the other operands whole. None of them may be a list. */
typedef enum wk_batch {
    WK_BATCH_NONE,
    WK_BATCH_LINES,   /* of a line op: all of the first operand's but those that `dim` names */
    WK_BATCH_ROWS,    /* all but the first operand's last, where the second is at most a matrix */
    WK_BATCH_PRODUCT, /* those, or the columns of a larger second operand */
    WK_BATCH_IMAGES,  /* the first operand's first, unless the second has more dims */
    WK_BATCH_INDICES, /* all of the second operand's */
} wk_batch;

struct wick_op {
    wick_schema schema;
    const wick_param *params;
    int param_count;
    wk_kind_fn *kind;
    bool fuses; /* a composite whose pointwise steps are deferred, even if its caller defers none */
    wk_batch batch;
    int variant; /* tells apart ops that share a function, which gives it its meaning */
    wk_derivative_fn *derivative;
    const char *const *formulas;
    union {
        wk_composite_fn *composite;
        wk_view_fn *view;
        wk_kernel_op kernel;
        const struct wk_pointwise_op *pointwise; /* graph/pointwise.h */
        const struct wk_reducer_op *reducer;     /* graph/reducer.h */
    };
};

/* A definition. At the start of a line, it also enters the op in the table:
 *     WK_OP(trace) = {{.name = "trace", ...}, WK_PARAMS(WK_INPUT), WK_COMPOSITE(trace)}; */
#define WK_OP(name) const wick_op wk_op_##name
#define WK_COMPOSITE(function) .kind = wk_composite_kind, .composite = (function)
#define WK_FUSED_COMPOSITE(function) WK_COMPOSITE(function), .fuses = true
/* The arguments are the fields of a wk_kernel_op. */
#define WK_KERNEL(...) .kind = wk_kernel_kind, .kernel = {__VA_ARGS__}
/* A view's schema takes its name, family and result dtype from here. */
#define WK_VIEW(op, rule)                                                               \
    .schema.name = #op, .schema.family = "shape", .schema.result_dtype = "the input's", \
    .kind = wk_view_kind, .view = (rule)

#define WK_PARAMS(...)                           \
    .params = (const wick_param[]){__VA_ARGS__}, \
    .param_count = sizeof((wick_param[]){__VA_ARGS__}) / sizeof(wick_param)

/* Each takes a name, a wick_param_type less its prefix, the help text, then any other fields. */
#define WK_OPERAND(name, type, ...) \
    { name, WICK_OPERAND, WICK_PARAM_##type, __VA_ARGS__ }
#define WK_POSITIONAL(name, type, ...) \
    { name, WICK_POSITIONAL, WICK_PARAM_##type, __VA_ARGS__ }
#define WK_OPTION(name, type, ...) \
    { name, WICK_OPTION, WICK_PARAM_##type, __VA_ARGS__ }
#define WK_INPUT WK_OPERAND("input", TENSOR, "the tensor")

/* A schema's result_dtype, where wk_floating_or_default is the rule. */
#define WK_IF_FLOATING_WORDS " if floating; float64 for int32 and int64; else float32"
#define WK_FLOAT_WORDS "the input's" WK_IF_FLOATING_WORDS

/* For a schema's details. */
#define WK_MUST_FIT_WORDS "An integer result is exact, or an error if its dtype cannot hold it."

#define WK_DEFAULT_INT(n) .fallback = {WICK_VALUE_INT, 0, {.integer = (n)}}
#define WK_DEFAULT_FLOAT(x) .fallback = {WICK_VALUE_FLOAT, 0, {.real = (x)}}
#define WK_DEFAULT_DTYPE(dtype) .fallback = {WICK_VALUE_DTYPE, 0, {.integer = (dtype)}}
#define WK_DEFAULT_STRING(text) .fallback = {WICK_VALUE_STRING, 0, {.string = (text)}}

extern const wick_op *const wk_op_table[];
extern const size_t wk_built_in_ops;

/* Adds an op that lives as long as the process. Fails if its name is taken. */
bool wk_register_op(const wick_op *op);

/* Arguments, by the parameter's position. An unset BOOL is false, an unset DTYPE WICK_NO_DTYPE,
 * and an unset list is empty. */
static inline bool wk_given(const wk_call *call, int at) {
    return call->args[at].kind != WICK_VALUE_UNSET;
}
static inline wick_tensor *wk_arg_tensor(const wk_call *call, int at) {
    return call->args[at].as.tensor;
}
static inline const wk_layout *wk_arg_layout(const wk_call *call, int at) {
    return &call->args[at].as.tensor->layout;
}
static inline bool wk_arg_bool(const wk_call *call, int at) { return call->args[at].as.integer; }
static inline int64_t wk_arg_int(const wk_call *call, int at) { return call->args[at].as.integer; }
static inline double wk_arg_float(const wk_call *call, int at) { return call->args[at].as.real; }
static inline wick_dtype wk_arg_dtype(const wk_call *call, int at) {
    return (wick_dtype)call->args[at].as.integer;
}
static inline wick_dtype wk_arg_dtype_or(const wk_call *call, int at, wick_dtype usual) {
    return wk_given(call, at) ? wk_arg_dtype(call, at) : usual;
}
static inline const char *wk_arg_string(const wk_call *call, int at) {
    return call->args[at].as.string;
}
static inline wick_tensor *const *wk_arg_tensors(const wk_call *call, int at) {
    return call->args[at].as.tensors;
}

/* A NUMBER of any kind. */
static inline double wk_arg_real(const wk_call *call, int at) {
    return call->args[at].kind == WICK_VALUE_FLOAT ? wk_arg_float(call, at)
                                                   : (double)wk_arg_int(call, at);
}

/* A dim from 0, of an INT that the shape rule has passed through wk_wrap_dim. Unset, it is 0. */
static inline int wk_arg_dim(const wk_call *call, int at, int ndim) {
    int64_t dim = wk_given(call, at) ? wk_arg_int(call, at) : 0;
    return (int)(dim < 0 ? dim + wk_max(ndim, 1) : dim);
}

/* The place of a STRING argument among its parameter's choices. */
static inline int wk_arg_choice(const wk_call *call, int at) {
    int place = 0;
    while (strcmp(call->op->params[at].choices[place], wk_arg_string(call, at)) != 0) place++;
    return place;
}

/* The length of an INTS, SIZES or TENSORS argument. */
static inline int wk_arg_count(const wk_call *call, int at) {
    return call->args[at].kind == WICK_VALUE_INT ? 1 : call->args[at].count;
}

/* Whether a list was written as a list, and not as one integer. */
static inline bool wk_arg_is_list(const wk_call *call, int at) {
    return call->args[at].kind == WICK_VALUE_INTS;
}

static inline const int64_t *wk_arg_ints(const wk_call *call, int at) {
    const wick_value *value = &call->args[at];
    return value->kind == WICK_VALUE_INT ? &value->as.integer : value->as.integers;
}

/* The dims that an argument names. As in PyTorch, none means all. */
static inline bool wk_arg_dims(const wk_call *call, int at, int ndim, wk_dims *dims) {
    *dims = wk_all_dims(ndim);
    return wk_arg_count(call, at) == 0 ||
           wk_wrap_dims(wk_arg_ints(call, at), wk_arg_count(call, at), ndim, dims);
}

static inline const wick_sym *wk_arg_sizes(const wk_call *call, int at) {
    return (const wick_sym *)wk_arg_ints(call, at);
}

static inline wick_sym wk_arg_size(const wk_call *call, int at) { return *wk_arg_sizes(call, at); }

/* Sizes as arguments of the ops that a composite calls. */
static inline wick_value wk_size_value(wick_sym size) { return WICK_SYM(size); }

static inline wick_value wk_sizes_value(const wick_sym *sizes, int count) {
    return WICK_SYM_ARRAY(sizes, count);
}

/* Both take over a new reference, or NULL from a call that failed. A temporary lives to the end
 * of the call. */
wick_tensor *wk_temp(wk_call *call, wick_tensor *tensor);
bool wk_return(wk_call *call, wick_tensor *tensor);

/* For a composite that fills a tensor itself: a new one, which in a meta call has no data. */
static inline wick_tensor *wk_new_result(const wk_call *call, const wk_layout *layout) {
    return call->meta ? wk_tensor_view(&wk_no_storage, layout)
                      : wk_tensor_new_on(call->device, layout);
}

/* For a shape rule: a size that depends on the data, such as the number of true elements of a
 * mask. In a meta call it is a fresh symbol. `measure` reads the data; `bound` is the most that it
 * can find, or -1 if unknown. */
bool wk_data_size(wk_call *call, bool (*measure)(wk_call *call, int64_t *size), wick_sym bound,
                  wick_sym *size);
