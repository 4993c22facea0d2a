/* Symbolic sizes, and meta tensors: tensors without data, whose sizes may be symbolic.
 *
 * A wick_sym is one word. A plain number lies in the word itself, allocates nothing and needs no
 * context; anything else lives in the context that made it, and is valid as long as that is.
 * Expressions are kept in a canonical form, and simplified only by what is certain. A symbol is its
 * name: "B" is the same in all contexts and tensors that meet.
 *
 * Failure gives an invalid value, which spreads as NULL does through ops. */
#ifndef WICK_SYM_H
#define WICK_SYM_H

#include <wick/tensor.h>

/* An expression has at most this many terms and factors in all, nested at most this deep. */
#define WICK_SYM_MAX_SIZE 1000
#define WICK_SYM_MAX_DEPTH 32

typedef struct wick_symbool {
    int64_t word;
} wick_symbool;

typedef struct wick_symfloat {
    int64_t word; /* 0 for a plain number */
    double plain;
} wick_symfloat;

/* Holds expressions, the ranges and hints of their symbols, and guards: the conditions that results
 * so far rest on. An operand from another context brings that one's symbols and guards with it.
 * A context takes 256 MiB at most, and is for one thread at a time. Where all operands are plain,
 * it may be NULL. */
typedef struct wick_sym_context wick_sym_context;

WICK_API wick_sym_context *wick_sym_context_new(void);
WICK_API void wick_sym_context_free(wick_sym_context *context);

/* Plain numbers go from -2^62 to 2^63 - 1. */
WICK_API wick_sym wick_sym_int(int64_t number);

typedef struct wick_symbol_opts {
    size_t size;
    wick_value min;  /* 1 if unset */
    wick_value max;  /* no bound if unset */
    wick_value hint; /* a typical value, which settles choices */
} wick_symbol_opts;

/* The name is a C identifier of under 64 characters. "u" and digits is kept for sizes that depend
 * on data, which start at 0. */
WICK_API wick_sym wick_sym_symbol(wick_sym_context *context, const char *name,
                                  const wick_symbol_opts *opts);

WICK_API bool wick_sym_is_valid(wick_sym a);

/* Whether it is a plain number, which then goes to `number` unless that is NULL. */
WICK_API bool wick_sym_is_plain(wick_sym a, int64_t *number);

/* Bounds that certainly hold; INT64_MIN and INT64_MAX stand for none. */
WICK_API wick_status wick_sym_range(wick_sym a, int64_t *min, int64_t *max);

/* Division and remainder floor, as Python's do. Overflow and division by zero are errors. */
WICK_API wick_sym wick_sym_add(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_sub(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_mul(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_div(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_mod(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_min(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_max(wick_sym_context *context, wick_sym a, wick_sym b);
WICK_API wick_sym wick_sym_neg(wick_sym_context *context, wick_sym a);

typedef enum wick_relation {
    WICK_EQ = 0,
    WICK_NE = 1,
    WICK_LT = 2,
    WICK_LE = 3,
    WICK_GT = 4,
    WICK_GE = 5
} wick_relation;

WICK_API wick_symbool wick_sym_compare(wick_sym_context *context, wick_sym a,
                                       wick_relation relation, wick_sym b);
WICK_API wick_symbool wick_symbool_and(wick_sym_context *context, wick_symbool a, wick_symbool b);
WICK_API wick_symbool wick_symbool_or(wick_sym_context *context, wick_symbool a, wick_symbool b);
WICK_API wick_symbool wick_symbool_not(wick_sym_context *context, wick_symbool a);

/* Floats follow IEEE 754, so nothing is simplified but constants, and division is true division. */
WICK_API wick_symfloat wick_symfloat_of(double number);
WICK_API wick_symfloat wick_sym_to_float(wick_sym_context *context, wick_sym a);
WICK_API wick_symfloat wick_symfloat_add(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_sub(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_mul(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_div(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_min(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_max(wick_sym_context *context, wick_symfloat a,
                                         wick_symfloat b);
WICK_API wick_symfloat wick_symfloat_sqrt(wick_sym_context *context, wick_symfloat a);
WICK_API wick_symbool wick_symfloat_compare(wick_sym_context *context, wick_symfloat a,
                                            wick_relation relation, wick_symfloat b);

/* A wick_value is the optional, the list, and what the functions below take. They give the plain
 * kinds (INT, INTS, BOOL, FLOAT) for what is plain, and an unset value on failure. WICK_SYM and
 * WICK_SYMS go wherever an op takes sizes. */
#define WICK_SYM(a) ((wick_value){WICK_VALUE_SYM, 0, {.integer = (a).word}})
#define WICK_SYMBOOL(a) ((wick_value){WICK_VALUE_SYMBOOL, 0, {.integer = (a).word}})
#define WICK_SYM_ARRAY(items, n) ((wick_value){WICK_VALUE_SYMS, (n), {.syms = (items)}})
#define WICK_SYMS(...) \
    WICK_SYM_ARRAY(((const wick_sym[]){__VA_ARGS__}), WICK_COUNT_(wick_sym, __VA_ARGS__))
WICK_API wick_value wick_symfloat_value(wick_symfloat a);

/* And back. Each takes the plain kind too. */
WICK_API wick_sym wick_value_sym(wick_value value);
WICK_API wick_symbool wick_value_symbool(wick_value value);
WICK_API wick_symfloat wick_value_symfloat(wick_value value);

/* Reads an expression as Python writes it (+ - * / // %, min, max, sqrt, comparisons, and, or,
 * not), or a list of integer ones, with or without brackets. "B=32" is the symbol B with a hint.
 * The text is 64 KiB at most. An error gives the position. */
WICK_API wick_value wick_sym_parse(wick_sym_context *context, const char *text);

/* Writes text that parses back to the same, as snprintf does: it returns the whole length, and
 * cuts what does not fit. 0 on failure. */
WICK_API size_t wick_sym_format(wick_value value, char *buffer, size_t capacity);

typedef struct wick_binding {
    const char *name;
    int64_t value;
} wick_binding;

/* Puts numbers in place of symbols, and leaves those that have no binding. Guards are not checked.
 */
WICK_API wick_value wick_sym_substitute(wick_sym_context *context, wick_value value,
                                        const wick_binding *bindings, size_t count);

/* The same, but a symbol with no binding is an error, and so is a binding that breaks a range or a
 * guard of the context or of the value's own. */
WICK_API wick_value wick_sym_evaluate(wick_sym_context *context, wick_value value,
                                      const wick_binding *bindings, size_t count);

/* The value at the symbols' hints; an error if one has none. */
WICK_API wick_value wick_sym_hint(wick_sym_context *context, wick_value value);

/* The same for an integer, a condition or a float, and a guard that it stays so. */
WICK_API wick_value wick_sym_guard(wick_sym_context *context, wick_value value);

/* Makes the condition a guard without asking the hints. Fails if it is certainly false. */
WICK_API wick_status wick_sym_expect(wick_sym_context *context, wick_symbool condition);

/* Whether it is certainly true, given the guards. It adds none. */
WICK_API bool wick_sym_is_known(wick_sym_context *context, wick_symbool condition);

/* The guards, in the order that they arose; an unset value past the last. */
WICK_API wick_value wick_sym_guard_at(const wick_sym_context *context, size_t index);

/* Fails, naming the guard or range and the values, if the bindings break one. A guard that still
 * has a symbol without a binding is passed over. */
WICK_API wick_status wick_sym_check(const wick_sym_context *context, const wick_binding *bindings,
                                    size_t count);

/* A dim in [-ndim, ndim) as one in [0, ndim), guarding on that. A rank of 0 counts as 1. */
WICK_API wick_sym wick_sym_wrap_dim(wick_sym_context *context, wick_sym dim, wick_sym ndim);

/* The bytes that a storage needs for a view. With `strides` unset the view is row-major. As in
 * PyTorch, an empty view with strides needs none. */
WICK_API wick_sym wick_sym_storage_bytes(wick_sym_context *context, wick_value sizes,
                                         wick_value strides, wick_sym item_size, wick_sym offset);

/* Meta tensors. Every op takes them, checks all that needs no data, and gives meta tensors, as it
 * does when a size argument is symbolic. Asking one for values is an error. Where its sizes are
 * symbolic, so is asking wick_shape or the like for numbers. */

typedef struct wick_meta_opts {
    size_t size;
    wick_value strides; /* row-major if unset */
    wick_value offset;
} wick_meta_opts;

WICK_API wick_tensor *wick_meta(wick_value shape, wick_dtype dtype, const wick_meta_opts *opts);
WICK_API bool wick_is_meta(const wick_tensor *tensor);

/* These take any tensor. The lists and the context live as long as the tensor does. */
WICK_API wick_value wick_sym_shape(const wick_tensor *tensor);
WICK_API wick_value wick_sym_strides(const wick_tensor *tensor);
WICK_API wick_sym wick_sym_storage_offset(const wick_tensor *tensor);
WICK_API wick_sym wick_sym_numel(wick_sym_context *context, const wick_tensor *tensor);
WICK_API wick_sym wick_sym_nbytes(wick_sym_context *context, const wick_tensor *tensor);

/* Its symbols, and the guards of all the steps that led to it. */
WICK_API const wick_sym_context *wick_sym_context_of(const wick_tensor *tensor);

#endif
