/* The Mersenne Twister on a device, in step with the CPU's. */
#pragma once

#include "kernels/fill/random.h"
#include "tensor/device.h"

/* A new int32 vector of its next words, of which there is at least one. */
wick_tensor *wk_gpu_draw_words(wk_device *device, wk_twister *twister, int64_t count);
