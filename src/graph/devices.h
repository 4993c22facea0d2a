/* Which device a call runs on, and what happens where that device cannot run it. */
#pragma once

#include "graph/op.h"
#include "tensor/device.h"

/* For a call with an input on a device. Sets `device` and `destination`. A tensor on the CPU may
 * stand beside the others if it is 0-d; inside a composite any may, and is moved. */
bool wk_settle_device(wk_call *call);

/* Moves the arguments that are still on the CPU to the call's device. */
bool wk_upload_args(wk_call *call);

/* Runs the call's kind on copies of its arguments in the CPU's memory. */
bool wk_run_on_host(wk_call *call);

/* The same from a kernel's loop, whose results it drops: for data that the host's has an error for.
 */
bool wk_run_again_on_host(wk_call *call);

/* A `suits_gpu`. */
bool wk_has_float64(const wk_call *call);

/* Moves the results that are not at the call's destination there. */
bool wk_place_results(wk_call *call);
