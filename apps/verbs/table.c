#include "verbs/verbs.h"

const verb *const verb_table[] = {
    &verb_tensor,   &verb_value,   &verb_load,      &verb_save,      &verb_convert,
    &verb_ls,       &verb_stats,   &verb_check,     &verb_compare,   &verb_shape,
    &verb_stride,   &verb_dtype,   &verb_numel,     &verb_nbytes,    &verb_storage_offset,
    &verb_explain,  &verb_show,    &verb_hist,      &verb_plot,      &verb_meta,
    &verb_sym,      &verb_guards,  &verb_capture,   &verb_call,      &verb_manual_seed,
    &verb_tensors,  &verb_free,    &verb_devices,   &verb_daemon,    &verb_ops,
    &verb_help,     &verb_version, &verb_reference, &verb_nu_module, &verb_man_page,
    &verb_complete, NULL,
};
