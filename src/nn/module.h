/* The inside of a module. All is fixed once it is made, but for its mode and its slots' values. */
#pragma once

#include "nn/kind.h"

/* A parameter or a buffer. Its value is read and replaced only through nn/state.h. */
typedef struct wk_slot {
    const char *name;
    bool is_parameter;
    wk_layout layout;
    wk_device *device;
    wick_tensor *tensor;
    uint64_t version;
} wk_slot;

typedef struct wk_named_slot {
    char *name; /* "0.weight" */
    wk_slot *slot;
} wk_named_slot;

struct wick_module {
    atomic_long references;
    atomic_bool training;
    wk_settings settings;
    wk_slot own[WK_MAX_SLOTS];
    int own_count;
    wick_module **children;
    int64_t child_count;
    int64_t descendants, levels; /* below it */
    wk_named_slot *state;        /* its own slots, or its children's in order */
    int64_t state_count;
    int64_t *parameters; /* positions in `state` */
    int64_t parameter_count;
};

/* What a batch tells a buffer. A floating one moves towards `value` by the fraction `rate`, and an
 * integer one adds it. */
typedef struct wk_observation {
    wick_tensor *value; /* owned; NULL for none */
    double rate;
} wk_observation;

/* One layer's part in a forward pass. */
struct wk_layer_call {
    const wk_settings *settings;
    bool training;
    wick_tensor *input;
    wick_tensor *slots[WK_MAX_SLOTS]; /* in the order of `build`, and then NULL */
    wk_observation *observations;     /* one for each slot; they count if the whole pass succeeds */
    wick_scope *scope;
};

enum { WK_WEIGHT, WK_BIAS };

/* Calls the op that has the kind's name, with the weight, the bias and the settings that it takes.
 */
wick_tensor *wk_forward_by_op(const wk_layer_call *call);

/* For a forward: the input must have the weight's dtype. */
bool wk_check_input_dtype(const wk_layer_call *call);

/* And its sizes from dim `first` on must be the weight's from `weight_first` on. The ops that
 * follow guard a symbolic one. */
bool wk_input_fits(const wk_layer_call *call, int first, int weight_first, int count);

/* The last options of every kind that has weights. */
#define WK_WEIGHT_OPTION WK_OPTION("weight", TENSOR, "a weight to start from, which is copied")
#define WK_BIAS_OPTION WK_OPTION("bias_tensor", TENSOR, "a bias to start from, which is copied")
#define WK_PLACE_OPTIONS                                                                      \
    WK_OPTION("dtype", DTYPE, "of the weights; float32, or that of a floating weight given"), \
        WK_OPTION("device", STRING,                                                           \
                  "where the weights live; the CPU, or where a weight given does")

/* How a slot starts when no tensor is given for it. */
typedef enum wk_start { WK_ZEROS, WK_ONES, WK_NORMAL, WK_UNIFORM } wk_start;

typedef struct wk_slot_plan {
    const char *name;
    const char *option; /* that can give a parameter its first value; NULL for a buffer */
    wick_value shape;
    wk_start start;
    double bound;     /* of WK_UNIFORM, on either side of 0 */
    wick_dtype dtype; /* the module's if not given */
} wk_slot_plan;

/* For a build. */
bool wk_add_slot(wick_module *module, wick_scope *scope, const wk_slot_plan *plan);

/* Gives a slot's value a form that nothing else can change: its own memory, dtype and device. */
wick_tensor *wk_copy_for_slot(const wk_slot *slot, const wick_tensor *source);
