/* What import and export share: dtypes in DLPack's terms, and the options. */
#pragma once

#include "io/dlpack/abi.h"

#include <wick/dlpack.h>

wk_dl_dtype wk_dl_dtype_of(wick_dtype dtype);
bool wk_dl_read_dtype(wk_dl_dtype theirs, wick_dtype *dtype);

typedef enum wk_copying { WK_COPY_IF_NEEDED, WK_COPY_NEVER, WK_COPY_ALWAYS } wk_copying;

bool wk_dl_read_copying(const wick_dlpack_opts *opts, wk_copying *copying);

/* `obstacle` says why the memory cannot be shared. */
bool wk_dl_may_copy(wk_copying copying, const char *obstacle);
