/* The kernels' texts compile as OpenCL C, and give the CPU's results there. */
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum { ROWS = 32, LENGTH = 100 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static int build_program(void **state) {
    (void)state;
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    assert_int_equal(clGetPlatformIDs(8, platforms, &count), CL_SUCCESS);
    for (cl_uint i = 0; i < count && i < 8 && !device; i++) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    assert_non_null(device);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "#include \"tests/unit/opencl_proof.cl\"";
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -I . -I src", NULL, NULL) !=
        CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail_msg("%s", log);
    }
    return 0;
}

static int release_program(void **state) {
    (void)state;
    return clReleaseProgram(program) || clReleaseCommandQueue(queue) || clReleaseContext(context);
}

static void check_kernel(const char *name, wick_tensor *input, wick_tensor *expected) {
    static float actual[ROWS * LENGTH];
    size_t count = wick_numel(expected);
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, wick_nbytes(input),
                              wick_mutable_data(input), NULL);
    cl_mem y = clCreateBuffer(context, CL_MEM_WRITE_ONLY, wick_nbytes(expected), NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &x), CL_SUCCESS);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof(cl_mem), &y), CL_SUCCESS);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_int_equal(
        clEnqueueReadBuffer(queue, y, CL_TRUE, 0, wick_nbytes(expected), actual, 0, NULL, NULL),
        CL_SUCCESS);
    assert_memory_equal(actual, wick_data(expected), wick_nbytes(expected));
    clReleaseKernel(kernel);
    clReleaseMemObject(x);
    clReleaseMemObject(y);
}

static wick_tensor *random_rows(void **state) {
    wick_manual_seed(7);
    return OWN(wick_randn(WICK_INTS(ROWS, LENGTH), NULL));
}

static void a_pointwise_op_agrees(void **state) {
    wick_tensor *x = random_rows(state);
    check_kernel("square", x, OWN(wick_square(x, NULL)));
}

static void a_reducer_agrees(void **state) {
    wick_tensor *x = random_rows(state);
    check_kernel("row_std", x, OWN(wick_std(x, WICK_OPTS(wick_std_opts, .dim = WICK_INT(1)))));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCOPED_TEST(a_pointwise_op_agrees),
                                       SCOPED_TEST(a_reducer_agrees)};
    return cmocka_run_group_tests(tests, build_program, release_program);
}
