/* The verbs that are not ops. A new one is defined beside its kin, and named here. */
#pragma once

#include "command/command.h"

#define TRAINING_FAMILY "training"

enum { SHAPE_TEXT_BYTES = 24 * WICK_MAX_DIMS };

#define MODULE_PARAM OPERAND("module", TENSOR, "an nn:// handle")

/* For values_read_bindings. */
#define BIND_PARAM OPTION("bind", STRING, "values of symbols, such as B=2,T=5")

/* In the order in which they are listed. */
/* clang-format off */
#define EACH_VERB(X) \
    X(eval) X(tensor) X(value) X(load) X(save) X(convert) X(ls) X(stats) X(check) X(compare) \
    X(shape) X(stride) X(dtype) X(numel) X(nbytes) X(storage_offset) X(explain) \
    X(show) X(hist) X(plot) X(meta) X(sym) X(guards) X(capture) X(call) X(manual_seed) \
    X(backward) X(grad) X(zero_grad) X(forward) X(step) \
    X(nn) X(nn_sequential) X(nn_parameters) X(nn_train) X(nn_eval) X(nn_info) X(nn_zero_grad) \
    X(nn_set_lr) X(nn_save) X(nn_load) X(tensors) X(free) X(devices) X(daemon) \
    X(ops) X(help) X(version) X(reference) X(nu_module) X(man_page) X(complete)
/* clang-format on */

#define DECLARE_VERB(name) extern const verb verb_##name;
EACH_VERB(DECLARE_VERB)

/* The verbs that make modules and optimizers, from the library's kinds; NULL past the last. */
const verb *verb_maker_at(size_t index);
