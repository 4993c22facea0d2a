/* OpenBLAS and LAPACKE, loaded at first use and held to one thread. The pool supplies the threads,
 * so they obey wick_threads() and the bits do not depend on their number. */
#pragma once

#include "base/library.h"

/* Calls into either library lie between these two, on the thread that runs the op. Holds nest, and
 * any number of threads may have one. A hold fails if OpenBLAS is not installed. */
bool wk_blas_hold(void);
void wk_blas_release(void);

/* And each lies between these two, on its own thread: OpenBLAS has only so many work buffers. */
void wk_blas_enter(void);
void wk_blas_leave(void);

/* The functions that products use; valid once a hold has succeeded. */
enum { WK_SGEMM, WK_DGEMM, WK_SGEMV, WK_DGEMV, WK_BLAS_PRODUCTS };
wk_any_fn *wk_blas_function(int which);
