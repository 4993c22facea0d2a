/* Scenarios for any op. The subject of each is a `line`. */
#pragma once

#include "line.h"
#include "sweep.h"

/* The call as it stands. */
void run_forward(const void *subject);

/* The results go to `out`. */
void run_to_out(const void *subject);

/* Floating inputs are leaves, and the results' sum is differentiated. A step fails if no result
 * needs a gradient. */
void run_backward(const void *subject);

/* The same with only the first of them, for an op that has no derivative for the others. */
void run_backward_to_first(const void *subject);

/* Inputs are pending, and results too where the op allows. */
void run_fused(const void *subject);

/* Inputs are meta tensors with a symbol for each size. */
void run_symbolic(const void *subject);

/* Those are captured, and the function is saved, loaded and called. */
void run_captured(const void *subject);
