/* What the files of this folder give each other. */
#pragma once

#include "graph/conditions/conditions.h"
#include "graph/conditions/keys.h"

/* These two give results as large as the data, which stay pending if that is cut or large. */

bool wk_return_windows(wk_call *call, const wk_reduction *r, wk_windows windows, int64_t count,
                       const wk_method *method);

/* A new tensor in the shape of `model`: along `dim`, each key's entry in `of_groups`. */
wick_tensor *wk_transform(wk_call *call, const wick_tensor *model, int dim, wick_tensor *keys,
                          wk_key_index *index, wick_tensor *of_groups);

/* The method of reducers on a device, for calls that it suits. */
bool wk_slices_suit_gpu(const wk_call *call, const wk_reduction *r);
bool wk_gpu_by_group(const wk_reduction *r, const wk_groups *groups);
bool wk_gpu_by_window(const wk_reduction *r, const wk_windows *windows);
