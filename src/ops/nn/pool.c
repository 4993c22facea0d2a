/* Max and average pooling, and their gradients. A task takes whole planes. */
#include "base/parallel.h"
#include "graph/derivative.h"
#include "graph/devices.h"
#include "ops/nn/images_gpu.h"

#include <inttypes.h>

/* The parameters, counted from the input. In a backward op the gradient comes before it. */
enum { KERNEL = 1, STRIDE, PADDING };
enum { GRAD, SAVED_INPUT };

static bool read_window(const wk_call *call, int input_at, wk_slide *slide, int64_t *taps) {
    *slide = (wk_slide){.dims = 2, .dilation = {1, 1}};
    int stride_at = input_at + (wk_given(call, input_at + STRIDE) ? STRIDE : KERNEL);
    if (!wk_arg_per_dim(call, input_at + KERNEL, 2, 1, taps) ||
        !wk_arg_per_dim(call, stride_at, 2, 1, slide->stride) ||
        !wk_arg_per_dim(call, input_at + PADDING, 2, 0, slide->padding))
        return false;
    for (int d = 0; d < 2; d++) {
        if (slide->padding[d] > taps[d] / 2)
            return wk_fail(WICK_ERROR_ARGUMENT,
                           "padding %" PRId64 " is more than half of kernel_size %" PRId64,
                           slide->padding[d], taps[d]);
    }
    return true;
}

static bool grid_layout(const wk_call *call, int input_at, wk_layout *grid) {
    wk_slide slide;
    int64_t taps[2];
    wk_layout_copy(grid, wk_arg_layout(call, input_at));
    return wk_require_image(call, input_at, 2) && read_window(call, input_at, &slide, taps) &&
           wk_count_positions(&slide, (wick_sym[]){sym_of(taps[0]), sym_of(taps[1])}, grid);
}

static int pool_shape(wk_call *call, wk_layout *result) { return grid_layout(call, 0, result); }

static int backward_shape(wk_call *call, wk_layout *result) {
    const wk_layout *input = wk_arg_layout(call, SAVED_INPUT);
    wk_layout grid;
    return grid_layout(call, SAVED_INPUT, &grid) &&
           wk_require_shape(call, GRAD, grid.size, grid.ndim) &&
           wk_require_dtype(call, GRAD, input->dtype) &&
           wk_layout_dense(result, input->dtype, input->size, input->ndim);
}

typedef struct pool_job {
    wk_pool_fn *pool;
    wk_window window;
    char *image, *grid, *to;
    int64_t image_bytes, grid_bytes, to_bytes; /* of a plane */
} pool_job;

static void pool_planes(void *context, int64_t begin, int64_t end) {
    const pool_job *job = context;
    job->pool(&job->window, job->to + begin * job->to_bytes, job->image + begin * job->image_bytes,
              job->grid + begin * job->grid_bytes, end - begin);
}

/* The variant is a wk_pooling. */
static bool pool(wk_call *call, wick_tensor *const *results) {
    wick_tensor *result = results[0];
    wk_pooling pooling = (wk_pooling)call->op->variant;
    bool is_backward = pooling == WK_MAX_POOL_BACKWARD || pooling == WK_AVG_POOL_BACKWARD;
    int input_at = is_backward ? SAVED_INPUT : 0;
    if (wk_count(result) == 0) return true;
    wk_slide slide;
    int64_t taps[2];
    if (!read_window(call, input_at, &slide, taps)) return false;
    if (call->device) {
        wick_tensor *image = wk_arg_tensor(call, input_at);
        wick_tensor *grid = is_backward ? wk_arg_tensor(call, GRAD) : result;
        wk_window window = wk_window_of(&slide, taps, image, grid);
        return wk_pool_on_gpu(pooling, &window, image, grid, result);
    }
    /* Where windows overlap, an element's gradient is a sum, and is rounded once. */
    bool sums = is_backward && (slide.stride[0] < taps[0] || slide.stride[1] < taps[1]);
    wick_dtype dtype = sums ? WICK_FLOAT64 : wk_working_float(wk_dtype(result));
    const wick_tensor *image = wk_open_image(call, input_at, dtype);
    const wick_tensor *to = wk_open_result(call, result, dtype);
    const wick_tensor *grid = is_backward ? wk_open_image(call, GRAD, dtype) : to;
    if (!image || !to || !grid) return false;

    wk_window window = wk_window_of(&slide, taps, image, grid);
    int64_t area = window.y.size * window.x.size, planes = wk_count(image) / area;
    int64_t width = wk_itemsize(wk_dtype(to));
    pool_job job = {.pool = wk_window_kernels_for(wk_dtype(to))->pool[pooling],
                    .window = window,
                    .image = wk_data(image),
                    .grid = wk_data(grid),
                    .to = wk_data(to),
                    .image_bytes = area * width,
                    .grid_bytes = wk_count(grid) / planes * width,
                    .to_bytes = wk_count(to) / planes * width};
    return wk_parallel_for(planes, wk_ceil_div(WK_GRAIN, area), pool_planes, &job) &&
           wk_close_result(result, to);
}

#define POOL_PARAMS                                                                          \
    WK_OPERAND("input", TENSOR, "[N,C,H,W] or [C,H,W]"),                                     \
        WK_POSITIONAL("kernel_size", INTS, "the window's size: one number, or one per dim"), \
        WK_OPTION("stride", INTS, "the step between windows; by default their size"),        \
        WK_OPTION("padding", INTS, "added on each side; at most half a window", WK_DEFAULT_INT(0))
#define POOL_GRAD WK_OPERAND("grad", TENSOR, "the gradient of the pooled result")
#define POOL_DTYPE "the input's, which must be floating"

WK_OP(max_pool2d) = {
    {.name = "max_pool2d",
     .family = "nn",
     .summary = "The largest element of each window of an image",
     .details = "NaN wins, and padding never does.",
     .result_dtype = POOL_DTYPE,
     .example = "torch max_pool2d '[[[1,2,5,0],[4,3,1,1]]]' 2 --print",
     .example_output = "[[[4.0,5.0]]]"},
    WK_PARAMS(POOL_PARAMS),
    WK_KERNEL(pool_shape, pool, pool, wk_has_float64),
    WK_GRADIENTS("max_pool2d_backward(grad, input, kernel_size, stride=stride, padding=padding)"),
    .batch = WK_BATCH_IMAGES,
    .variant = WK_MAX_POOL,
};

WK_OP(avg_pool2d) = {
    {.name = "avg_pool2d",
     .family = "nn",
     .summary = "The mean of each window of an image",
     .details = "Padding counts, as zeros.",
     .result_dtype = POOL_DTYPE,
     .example = "torch avg_pool2d '[[[1,2,5,0],[4,3,1,1]]]' 2 --print",
     .example_output = "[[[2.5,1.75]]]"},
    WK_PARAMS(POOL_PARAMS),
    WK_KERNEL(pool_shape, pool, pool, wk_has_float64),
    WK_GRADIENTS("avg_pool2d_backward(grad, input, kernel_size, stride=stride, padding=padding)"),
    .batch = WK_BATCH_IMAGES,
    .variant = WK_AVG_POOL,
};

WK_OP(max_pool2d_backward) = {
    {.name = "max_pool2d_backward",
     .family = "nn",
     .summary = "The gradient of max_pool2d's input",
     .details = "A window's gradient goes to its last NaN, or else to the first of its maxima.",
     .result_dtype = POOL_DTYPE,
     .example = "torch max_pool2d_backward '[[[7]]]' '[[[1,4],[4,3]]]' 2 --print",
     .example_output = "[[[0.0,7.0],[0.0,0.0]]]"},
    WK_PARAMS(POOL_GRAD, POOL_PARAMS),
    WK_KERNEL(backward_shape, pool, pool, wk_has_float64),
    .variant = WK_MAX_POOL_BACKWARD,
};

WK_OP(avg_pool2d_backward) = {
    {.name = "avg_pool2d_backward",
     .family = "nn",
     .summary = "The gradient of avg_pool2d's input",
     .result_dtype = POOL_DTYPE,
     .example = "torch avg_pool2d_backward '[[[8]]]' '[[[1,4],[4,3]]]' 2 --print",
     .example_output = "[[[2.0,2.0],[2.0,2.0]]]"},
    WK_PARAMS(POOL_GRAD, POOL_PARAMS),
    WK_KERNEL(backward_shape, pool, pool, wk_has_float64),
    .variant = WK_AVG_POOL_BACKWARD,
};
