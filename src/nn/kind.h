/* A kind of module or optimizer, and the arguments that one was made with. */
#pragma once

#include "graph/op.h"

#include <wick/nn.h>

enum { WK_MAX_SLOTS = 5, WK_MAX_MOMENTS = 2 };

typedef struct wk_layer_call wk_layer_call; /* nn/module.h */
typedef struct wk_update wk_update;         /* nn/update.h */
typedef struct wk_settings wk_settings;

typedef struct wk_nn_kind {
    wick_op op;                                 /* only the schema and the parameters */
    int spatial_dims;                           /* of a convolution */
    bool (*check)(const wk_settings *settings); /* optional */
    /* A module has `forward`, and `build` if it has weights. An optimizer has `update`. The tensors
     * that they give are borrowed from their scope. */
    bool (*build)(wick_module *module, wick_scope *scope);
    wick_tensor *(*forward)(const wk_layer_call *call);
    wick_tensor *(*update)(wk_update *update);
} wk_nn_kind;

/* Each ends with a kind that has no name. */
extern const wk_nn_kind wk_weighted_kinds[], wk_norm_kinds[], wk_weightless_kinds[],
    wk_container_kinds[], wk_optimizer_kinds[];

#define WK_MODULE(kind, words, command) \
    { .name = (kind), .family = "module", .summary = (words), .example = (command) }
#define WK_OPTIMIZER(kind, words, command) \
    { .name = (kind), .family = "optimizer", .summary = (words), .example = (command) }

/* Fails unless the kind is of the family "module" or "optimizer", as asked. */
const wk_nn_kind *wk_find_nn_kind(const char *name, const char *family);

struct wk_settings {
    const wk_nn_kind *kind;
    /* In the order of the parameters, checked and with their defaults. Floats are finite. Tensors
     * and strings are the caller's, and may be read only while the module is being made. */
    wick_value args[WK_MAX_PARAMS];
    int64_t lists[WK_MAX_PARAMS][WICK_MAX_DIMS];
    char text[512]; /* for wick_module_describe */
};

/* Fills zeroed settings, and runs the kind's check. */
bool wk_read_settings(wk_settings *settings, const wk_nn_kind *kind, const wick_arg *args,
                      size_t count);

/* Unset if the kind has no such parameter. */
wick_value wk_setting_named(const wk_settings *settings, const char *name);

static inline int64_t wk_setting_int(const wk_settings *s, int at) {
    return s->args[at].as.integer;
}
static inline double wk_setting_float(const wk_settings *s, int at) { return s->args[at].as.real; }

/* Of a list, in which one integer stands for every item. */
static inline int64_t wk_setting_item(const wk_settings *s, int at, int item) {
    return s->lists[at][s->args[at].count > 1 ? item : 0];
}

/* For a check. Each integer of the settings `first` to `last` must be `least` or more. */
bool wk_need_integers(const wk_settings *settings, int first, int last, int64_t least);
/* The lists among them must have one item, or `count`. */
bool wk_need_items(const wk_settings *settings, int first, int last, int count);
/* A float must lie between 0 and `most`, both included. */
bool wk_need_float(const wk_settings *settings, int at, double most);
