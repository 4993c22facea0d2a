/* Reductions on a device. The results are there, and each input is too or has one element. */
#pragma once

#include "plan/reduce.h"
#include "tensor/device.h"

/* Otherwise it goes through the host. */
bool wk_gpu_can_reduce(const wk_reduction *reduction, const wk_device *device);

/* For the field of a wk_device. Those of the same inputs share a kernel, and get the bits that they
 * would alone. */
bool wk_gpu_reduce(const wk_reduction **group, int count);

/* Runs of positions along a dim, none longer than `longest`. Window i starts at first + i * step,
 * and loses what lies outside the dim. Group i has order[starts[i]] up to order[starts[i + 1]]. */
typedef struct wk_segments {
    int64_t longest, first, step;
    wk_storage *starts, *order; /* of int32; NULL for windows */
} wk_segments;

/* For a reduction that counts, of one dim, where its results have an entry for each segment. */
bool wk_gpu_reduce_segments(const wk_reduction *reduction, const wk_segments *segments);
