/* The verbs that are not ops. A new one is defined beside its kin, and named here and in table.c.
 */
#pragma once

#include "command/command.h"

#define VERB_FAMILY "verb"
#define TRAINING_FAMILY "training"

#define MODULE_PARAM \
    { "module", WICK_OPERAND, WICK_PARAM_TENSOR, "an nn:// handle" }

/* For symbols_read_bindings. */
#define BIND_PARAM \
    { "bind", WICK_OPTION, WICK_PARAM_STRING, "values of symbols, such as B=2,T=5" }

extern const verb verb_tensor, verb_value, verb_manual_seed; /* data.c */
extern const verb verb_load, verb_save, verb_convert;        /* files.c */
extern const verb verb_shape, verb_stride, verb_dtype, verb_numel, verb_nbytes, verb_storage_offset,
    verb_explain;                                                            /* queries.c */
extern const verb verb_meta, verb_sym, verb_guards, verb_capture, verb_call; /* symbolic.c */
extern const verb verb_tensors, verb_free;                                   /* handles.c */
extern const verb verb_ls, verb_stats, verb_check, verb_compare;             /* a file each */
extern const verb verb_show, verb_hist, verb_plot;                           /* pictures.c */
extern const verb verb_backward, verb_grad, verb_zero_grad;                  /* gradients.c */
extern const verb verb_nn, verb_nn_sequential;                               /* makers.c */
extern const verb verb_forward, verb_nn_parameters, verb_nn_train, verb_nn_eval, verb_nn_save,
    verb_nn_load;                                                    /* modules.c */
extern const verb verb_step, verb_nn_zero_grad, verb_nn_set_lr;      /* optimizers.c */
extern const verb verb_nn_info;                                      /* layers.c */
extern const verb verb_devices;                                      /* devices.c */
extern const verb verb_daemon;                                       /* daemon.c */
extern const verb verb_ops, verb_help, verb_version, verb_reference; /* manual.c */
extern const verb verb_nu_module;                                    /* nushell.c */
extern const verb verb_man_page;                                     /* man.c */
extern const verb verb_complete;                                     /* complete.c */
