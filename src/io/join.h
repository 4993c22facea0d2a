/* Many files as one tensor. */
#pragma once

#include <wick/io.h>

/* For options that have been read, with `cat` set. */
wick_tensor *wk_load_joined(const char *pattern, const wick_load_opts *opts);
