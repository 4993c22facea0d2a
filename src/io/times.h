/* Times as tensors: a table's, NumPy's datetime64, and those of the CF conventions. */
#pragma once

#include "io/archive.h"
#include "text/time.h"

/* One part of each time, as int64; or where some are missing, as float64 with NaN. */
wick_tensor *wk_tensor_of_times(const wk_time *times, const int64_t *size, int ndim,
                                wk_time_part part);

bool wk_fail_time_range(void);

/* For the `time_unit` of an array, from NumPy's name for it, such as "ms". 0 if it is none. */
int wk_time_unit_named(wk_span name);

/* What a printed time has after its date, and after its seconds. */
enum { WK_CLOCK_CHARS = 19, WK_FRACTION_CHARS = 10 };

/* Its text lacks the last `unprinted` characters; with -1, a fraction that is 0. */
bool wk_add_time_word(wk_keys *keys, wk_time time, int unprinted);

/* These take an entry that has `ticks`, or whose array has a `time_unit`. */
wick_tensor *wk_load_times(const wick_archive *archive, const wk_entry *entry, wk_time_part part);
wk_keys *wk_add_times_as_keys(wick_archive *archive, const wk_entry *entry);
