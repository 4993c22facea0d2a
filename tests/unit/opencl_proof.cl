/* One pointwise op and one reducer from the very texts that the CPU compiles. */
#include "kernels/vector_gpu.h"

#include "kernels/reduce_args.h"
#include "kernels/reducer.h"
#include "kernels/vector_double.h"

#include "kernels/pointwise/arithmetic.h"
#include "kernels/pointwise/circular.h"
#include "kernels/pointwise/comparison.h"
#include "kernels/pointwise/exponential.h"
#include "kernels/pointwise/rounding.h"
#include "kernels/pointwise/special.h"
#include "kernels/reduce/exponential.h"
#include "kernels/reduce/extreme.h"
#include "kernels/reduce/loss.h"
#include "kernels/reduce/moments.h"
#include "kernels/reduce/pair.h"
#include "kernels/reduce/product.h"
#include "kernels/reduce/sum.h"

kernel void square(global const float *x, global float *y) {
    y[get_global_id(0)] = (float)square_of(x[get_global_id(0)]);
}

/* A work item takes a row as two halves, so that all four steps run. */
kernel void row_std(global const float *x, global float *y) {
    enum { LENGTH = 100 };
    feed in = {.args = {.count = LENGTH, .p = 1, .flags = WK_TAKE_ROOT}};
    vec halves[2][WK_MAX_SLOTS];
    for (int i = 0; i < LENGTH; i++) {
        vec *s = halves[i / (LENGTH / 2)];
        in.x = x[get_global_id(0) * LENGTH + i];
        if (i % (LENGTH / 2) == 0) moments_do_start(s, in);
        moments_do_absorb(s, in);
        s[SEEN] += 1;
    }
    moments_do_merge(halves[0], halves[1], in);
    moments_do_finish(halves[0], in);
    y[get_global_id(0)] = (float)halves[0][0];
}
