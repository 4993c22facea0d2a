/* OpenCL, with one in-order queue for each device. */
#include "base/error.h"
#include "base/memory.h"
#include "gpu/driver/driver.h"
#include "gpu/driver/foreign.h"
#include "gpu/driver/opencl_api.h"

#include <stdio.h>
#include <stdlib.h>

enum { WK_OPENCL_CONSTANTS(WK_CONSTANT) };
enum { MAX_PLATFORMS = 16 };

static struct { WK_OPENCL_FUNCTIONS(WK_POINTER) } cl;

static const char options[] = "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt";

typedef struct opencl_gpu {
    wk_gpu base;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    pthread_mutex_t launch_lock; /* a kernel's arguments are state that threads share */
} opencl_gpu;

static opencl_gpu *own(wk_gpu *gpu) { return (opencl_gpu *)gpu; }

static bool check(const wk_gpu *gpu, const char *action, int32_t status) {
    if (status == 0) return true;
    bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                   status == CL_OUT_OF_HOST_MEMORY;
    return wk_fail(is_full ? WICK_ERROR_MEMORY : WICK_ERROR_IO, "%s cannot %s: %sOpenCL error %d",
                   gpu->base.name, action, is_full ? "out of memory or resources, " : "", status);
}

/* 0 if the device does not say. Narrower answers fill the low bytes. */
static uint64_t number_of(cl_device_id id, uint32_t property) {
    uint64_t value = 0;
    return cl.clGetDeviceInfo(id, property, sizeof value, &value, NULL) == 0 ? value : 0;
}

static void text_of(cl_device_id id, uint32_t property, char *text, size_t size) {
    char whole[1024];
    bool known = cl.clGetDeviceInfo(id, property, sizeof whole, whole, NULL) == 0;
    snprintf(text, size, "%.*s", (int)size - 1, known ? whole : "unknown");
}

/* Without the last two, exact ops would not give the CPU's values. */
static const char *lack_of(cl_device_id id) {
    uint64_t floats = number_of(id, CL_DEVICE_SINGLE_FP_CONFIG);
    if (!number_of(id, CL_DEVICE_COMPILER_AVAILABLE)) return "a compiler";
    if (number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < WK_GROUP_SIZE)
        return "groups of 256 threads";
    if (!(floats & CL_FP_DENORM)) return "subnormal float32";
    return floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? NULL : "correctly rounded division";
}

static wk_gpu *describe(cl_device_id id) {
    const char *lack = lack_of(id);
    if (lack) return wk_fail_null(WICK_ERROR_UNSUPPORTED, "the OpenCL device lacks %s", lack);
    opencl_gpu *made = wk_calloc(1, sizeof *made);
    if (!made) return NULL;
    made->id = id;
    pthread_mutex_init(&made->launch_lock, NULL);

    wk_gpu *gpu = &made->base;
    const char *hidden = getenv("WICK_OPENCL_NO_FLOAT64");
    gpu->base.has_float64 = number_of(id, CL_DEVICE_DOUBLE_FP_CONFIG) && !(hidden && *hidden);
    gpu->memory = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    gpu->largest_buffer = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    text_of(id, CL_DEVICE_NAME, gpu->model, sizeof gpu->model);

    gpu->base.most_arguments =
        (int)(wk_min((int64_t)number_of(id, CL_DEVICE_MAX_PARAMETER_SIZE), 4096) / 8) - 1;
    char version[192];
    char driver[192];
    text_of(id, CL_DEVICE_VERSION, version, sizeof version);
    text_of(id, CL_DRIVER_VERSION, driver, sizeof driver);
    snprintf(gpu->compiler, sizeof gpu->compiler, "%s %s %s", version, driver, options);
    return gpu;
}

static void add_devices(cl_platform_id platform, uint64_t type, wk_gpu **found, int *count) {
    cl_device_id ids[WK_MAX_GPUS];
    uint32_t id_count = 0;
    if (cl.clGetDeviceIDs(platform, type, WK_MAX_GPUS, ids, &id_count) != 0) return;
    for (uint32_t i = 0; i < id_count && i < WK_MAX_GPUS && *count < WK_MAX_GPUS; i++) {
        wk_gpu *gpu = describe(ids[i]);
        if (gpu) found[(*count)++] = gpu;
    }
}

/* GPUs come first, so that "opencl" means one if there is one. */
static bool discover(wk_gpu *found[WK_MAX_GPUS], int *count) {
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    static const char *const names[] = {WK_OPENCL_FUNCTIONS(WK_IMPORT) NULL};
    if (!wk_import_library(files, names, &cl)) {
        wk_error_prefix("no OpenCL loader");
        return false;
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    uint32_t platform_count = 0;
    if (cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != 0 || !platform_count)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "no OpenCL driver is installed");
    if (platform_count > MAX_PLATFORMS) platform_count = MAX_PLATFORMS;

    wk_set_error(WICK_ERROR_UNSUPPORTED, "the OpenCL drivers found no device");
    for (uint32_t i = 0; i < platform_count; i++)
        add_devices(platforms[i], CL_DEVICE_TYPE_GPU, found, count);
    for (uint32_t i = 0; i < platform_count; i++)
        add_devices(platforms[i], CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR, found, count);
    return *count > 0;
}

static bool open_device(wk_gpu *gpu) {
    opencl_gpu *self = own(gpu);
    int32_t status = 0;
    if (!self->context) self->context = cl.clCreateContext(NULL, 1, &self->id, NULL, NULL, &status);
    if (status == 0) self->queue = cl.clCreateCommandQueue(self->context, self->id, 0, &status);
    return check(gpu, "start", status);
}

static void *allocate(wk_gpu *gpu, size_t bytes) {
    int32_t status;
    cl_mem buffer = cl.clCreateBuffer(own(gpu)->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    return check(gpu, "allocate", status) ? buffer : NULL;
}

static void release(wk_gpu *gpu, void *buffer) {
    (void)gpu;
    (void)cl.clReleaseMemObject(buffer);
}

static bool upload(wk_gpu *gpu, void *buffer, size_t offset, const void *from, size_t bytes) {
    return check(
        gpu, "take data",
        cl.clEnqueueWriteBuffer(own(gpu)->queue, buffer, true, offset, bytes, from, 0, NULL, NULL));
}

static bool download(wk_gpu *gpu, void *to, void *buffer, size_t offset, size_t bytes) {
    return check(
        gpu, "give data",
        cl.clEnqueueReadBuffer(own(gpu)->queue, buffer, true, offset, bytes, to, 0, NULL, NULL));
}

static void report_log(wk_gpu *gpu, cl_program program) {
    size_t size = 0;
    cl_device_id id = own(gpu)->id;
    bool known = cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == 0;
    char *log = known ? wk_calloc(size + 1, 1) : NULL;
    known =
        log && cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == 0;
    wk_note_compile_error(gpu->base.name, known ? log : NULL);
    free(log);
}

static cl_kernel build(wk_gpu *gpu, cl_program program) {
    int32_t status = cl.clBuildProgram(program, 1, &own(gpu)->id, options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        report_log(gpu, program);
        return NULL;
    }
    cl_kernel kernel = status == 0 ? cl.clCreateKernel(program, "wick_kernel", &status) : NULL;
    if (!check(gpu, "build a kernel", status)) return NULL;
    size_t threads = 0; /* fewer than the device's most, if it takes many registers */
    (void)cl.clGetKernelWorkGroupInfo(kernel, own(gpu)->id, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof threads, &threads, NULL);
    if (threads >= WK_GROUP_SIZE) return kernel;
    (void)cl.clReleaseKernel(kernel);
    return wk_fail_null(WICK_ERROR_UNSUPPORTED,
                        "%s runs this kernel in groups of %zu threads, and it needs %d",
                        gpu->base.name, threads, WK_GROUP_SIZE);
}

static wk_binary binary_of(cl_program program) {
    size_t bytes = 0;
    if (cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) != 0)
        return (wk_binary){0};
    char *data = bytes ? malloc(bytes) : NULL;
    if (data && cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL) == 0)
        return (wk_binary){data, bytes};
    free(data);
    return (wk_binary){0};
}

static void *compile(wk_gpu *gpu, const char *source, wk_binary *binary) {
    int32_t status;
    cl_program program = cl.clCreateProgramWithSource(own(gpu)->context, 1, &source, NULL, &status);
    if (!check(gpu, "take a kernel", status)) return NULL;
    cl_kernel kernel = build(gpu, program);
    if (kernel && binary) *binary = binary_of(program);
    (void)cl.clReleaseProgram(program);
    return kernel;
}

static void *load(wk_gpu *gpu, const wk_binary *binary) {
    int32_t status;
    const unsigned char *data = (const unsigned char *)binary->data;
    cl_program program = cl.clCreateProgramWithBinary(own(gpu)->context, 1, &own(gpu)->id,
                                                      &binary->bytes, &data, NULL, &status);
    if (!check(gpu, "load a kernel", status)) return NULL;
    cl_kernel kernel = build(gpu, program);
    (void)cl.clReleaseProgram(program);
    return kernel;
}

static int32_t enqueue(cl_command_queue queue, cl_kernel kernel, const wk_launch *call) {
    uint32_t count = (uint32_t)call->buffer_count;
    int32_t status =
        cl.clSetKernelArg(kernel, count, (size_t)call->word_count * sizeof(int64_t), call->words);
    for (uint32_t i = 0; i < count && status == 0; i++)
        status = cl.clSetKernelArg(kernel, i, sizeof(void *), &call->buffers[i]->buffer);
    if (status != 0) return status;
    size_t group = WK_GROUP_SIZE;
    size_t threads = (size_t)call->groups * group;
    return cl.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &group, 0, NULL, NULL);
}

static bool launch(wk_gpu *gpu, void *kernel, const wk_launch *call) {
    pthread_mutex_lock(&own(gpu)->launch_lock);
    int32_t status = enqueue(own(gpu)->queue, kernel, call);
    pthread_mutex_unlock(&own(gpu)->launch_lock);
    return check(gpu, "run a kernel", status ? status : cl.clFlush(own(gpu)->queue));
}

static bool wait_for(wk_gpu *gpu) {
    return check(gpu, "finish its work", cl.clFinish(own(gpu)->queue));
}

const wk_driver wk_opencl_driver = {
    .name = "opencl",
    .discover = discover,
    .open = open_device,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .compile = compile,
    .load = load,
    .launch = launch,
    .wait = wait_for,
};
