/* CUDA's driver API, on the default stream of each device's primary context. */
#include "gpu/driver/cuda.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct { WK_CUDA_FUNCTIONS(WK_POINTER) } cu;

static int driver_version; /* 12040 for CUDA 12.4 */

/* After these, every call in the context fails. */
static bool is_sticky(CUresult status) {
    return status == CUDA_ERROR_ECC_UNCORRECTABLE || status == CUDA_ERROR_ILLEGAL_ADDRESS ||
           status == CUDA_ERROR_LAUNCH_TIMEOUT || status == CUDA_ERROR_ASSERT ||
           status == CUDA_ERROR_CONTAINED || status == CUDA_ERROR_TENSOR_MEMORY_LEAK ||
           status == CUDA_ERROR_MPS_CLIENT_TERMINATED || status == CUDA_ERROR_EXTERNAL_DEVICE ||
           (status >= CUDA_ERROR_HARDWARE_STACK_ERROR && status <= CUDA_ERROR_LAUNCH_FAILED);
}

/* `gpu` may be NULL. */
static bool check(const wk_gpu *gpu, const char *action, CUresult status) {
    if (status == 0) return true;
    const char *name = gpu ? gpu->base.name : "CUDA";
    const char *cause;
    if (cu.cuGetErrorString(status, &cause) != 0) cause = "unknown error";
    if (is_sticky(status))
        return wk_fail(WICK_ERROR_IO,
                       "%s has failed: %s (CUDA error %u); its tensors are lost, and only a new "
                       "process can use it again",
                       name, cause, status);
    return wk_fail(status == CUDA_ERROR_OUT_OF_MEMORY ? WICK_ERROR_MEMORY : WICK_ERROR_IO,
                   "%s cannot %s: %s (CUDA error %u)", name, action, cause, status);
}

int wk_cuda_major(void) { return driver_version / 1000; }

bool wk_import_toolkit(const char *library, int major, const char *const *names, void *functions) {
    const char *home = getenv("CUDA_HOME");
    const char *minor = major == 11 && *library == 'n' ? ".2" : ""; /* libnvrtc.so.11.2 */
    char name[32], in_home[PATH_MAX], in_usual[64];
    snprintf(name, sizeof name, "lib%s.so.%d%s", library, major, minor);
    snprintf(in_home, sizeof in_home, "%s/lib64/%s", home ? home : "", name);
    snprintf(in_usual, sizeof in_usual, "/usr/local/cuda/lib64/%s", name);
    const char *files[] = {in_home, name, in_usual, NULL};
    return wk_import_library(files + !(home && *home), names, functions);
}

static bool describe(wk_cuda_gpu *gpu, int index) {
    int major = 0;
    int minor = 0;
    CUresult status = cu.cuDeviceGet(&gpu->id, index);
    if (!status) status = cu.cuDeviceGetName(gpu->base.model, sizeof gpu->base.model - 1, gpu->id);
    if (!status) status = cu.cuDeviceTotalMem_v2(&gpu->base.memory, gpu->id);
    if (!status)
        status =
            cu.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu->id);
    if (!status)
        status =
            cu.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu->id);
    gpu->capability = major * 10 + minor;
    gpu->base.largest_buffer = SIZE_MAX;
    gpu->base.base.has_float64 = true;
    gpu->base.base.most_arguments = 4096 / 8;
    return check(NULL, "describe a device", status) && wk_nvrtc_aim(gpu, driver_version);
}

static bool load_libraries(void) {
    static const char *const files[] = {"libcuda.so.1", NULL};
    static const char *const names[] = {WK_CUDA_FUNCTIONS(WK_IMPORT) NULL};
    if (!wk_import_library(files, names, &cu)) {
        wk_error_prefix("no NVIDIA driver");
        return false;
    }
    if (!check(NULL, "start", cu.cuInit(0)) ||
        !check(NULL, "tell its version", cu.cuDriverGetVersion(&driver_version)))
        return false;
    return wk_cuda_major() >= WK_OLDEST_TOOLKIT ||
           wk_fail(WICK_ERROR_UNSUPPORTED, "the NVIDIA driver is for CUDA %d, and %d is needed",
                   wk_cuda_major(), WK_OLDEST_TOOLKIT);
}

/* One that cannot be used keeps its number, so that cuda:N is the same device as in PyTorch. */
static bool discover(wk_gpu *found[WK_MAX_GPUS], int *count) {
    int present;
    if (!load_libraries() || !check(NULL, "count its devices", cu.cuDeviceGetCount(&present)))
        return false;
    wk_set_error(WICK_ERROR_UNSUPPORTED, "the NVIDIA driver found no device");
    for (int i = 0; i < present && *count < WK_MAX_GPUS; i++) {
        wk_cuda_gpu *gpu = wk_calloc(1, sizeof *gpu);
        if (!gpu) break;
        if (!describe(gpu, i))
            snprintf(gpu->base.problem, sizeof gpu->base.problem, "%s", wick_error_message());
        pthread_mutex_init(&gpu->blas_lock, NULL);
        pthread_mutex_init(&gpu->stages_lock, NULL);
        found[(*count)++] = &gpu->base;
    }
    return *count > 0;
}

static bool open_device(wk_gpu *gpu) {
    wk_cuda_gpu *self = wk_cuda_of(gpu);
    return check(gpu, "start", cu.cuDevicePrimaryCtxRetain(&self->context, self->id));
}

bool wk_cuda_enter(wk_gpu *gpu) {
    return check(gpu, "be used", cu.cuCtxPushCurrent_v2(wk_cuda_of(gpu)->context));
}

void wk_cuda_leave(void) {
    CUcontext ours;
    (void)cu.cuCtxPopCurrent_v2(&ours);
}

static bool leave_with(wk_gpu *gpu, const char *action, CUresult status) {
    wk_cuda_leave();
    return check(gpu, action, status);
}

static CUdeviceptr address_of(void *buffer, size_t offset) { return (uintptr_t)buffer + offset; }

static void *allocate(wk_gpu *gpu, size_t bytes) {
    CUdeviceptr address;
    if (!wk_cuda_enter(gpu) || !leave_with(gpu, "allocate", cu.cuMemAlloc_v2(&address, bytes)))
        return NULL;
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

/* What fails here fails again in the next call, which can report it. */
static void release(wk_gpu *gpu, void *buffer) {
    if (cu.cuCtxPushCurrent_v2(wk_cuda_of(gpu)->context) != 0) return;
    (void)cu.cuCtxSynchronize();
    (void)cu.cuMemFree_v2(address_of(buffer, 0));
    wk_cuda_leave();
}

enum { STAGE_BYTES = 16 << 20, STAGE_TASK = 1 << 20 };

typedef struct staging {
    char *to;
    const char *from;
} staging;

static void stage_range(void *context, int64_t begin, int64_t end) {
    const staging *job = context;
    memcpy(job->to + begin, job->from + begin, (size_t)(end - begin));
}

static bool upload_by_stage(wk_gpu *gpu, CUdeviceptr to, const char *from, int64_t bytes) {
    wk_cuda_gpu *self = wk_cuda_of(gpu);
    wk_stage *stage = &self->stages[self->next_stage ^= 1];
    CUresult status = stage->memory ? 0 : cu.cuMemAllocHost_v2(&stage->memory, STAGE_BYTES);
    if (!status && !stage->emptied)
        status = cu.cuEventCreate(&stage->emptied, CU_EVENT_DISABLE_TIMING);
    if (!status) status = cu.cuEventSynchronize(stage->emptied);
    if (!status &&
        !wk_parallel_for(bytes, STAGE_TASK, stage_range, &(staging){stage->memory, from}))
        return false;
    if (!status) status = cu.cuMemcpyHtoDAsync_v2(to, stage->memory, (size_t)bytes, NULL);
    return check(gpu, "take data", status ? status : cu.cuEventRecord(stage->emptied, NULL));
}

/* A copy from pageable memory would wait for all earlier work. This fills one stage while the
 * device empties the other, or runs kernels. */
static bool upload(wk_gpu *gpu, void *buffer, size_t offset, const void *from, size_t bytes) {
    if (!wk_cuda_enter(gpu)) return false;
    pthread_mutex_lock(&wk_cuda_of(gpu)->stages_lock);
    bool ok = true;
    for (size_t done = 0; ok && done < bytes; done += STAGE_BYTES) {
        ok = upload_by_stage(gpu, address_of(buffer, offset + done), (const char *)from + done,
                             wk_min(STAGE_BYTES, (int64_t)(bytes - done)));
    }
    pthread_mutex_unlock(&wk_cuda_of(gpu)->stages_lock);
    wk_cuda_leave();
    return ok;
}

static bool download(wk_gpu *gpu, void *to, void *buffer, size_t offset, size_t bytes) {
    return wk_cuda_enter(gpu) &&
           leave_with(gpu, "give data", cu.cuMemcpyDtoH_v2(to, address_of(buffer, offset), bytes));
}

static void *load(wk_gpu *gpu, const wk_binary *binary) {
    if (!wk_cuda_enter(gpu)) return NULL;
    CUmodule module;
    CUfunction kernel = NULL;
    CUresult status = cu.cuModuleLoadData(&module, binary->data);
    if (status == 0) {
        status = cu.cuModuleGetFunction(&kernel, module, "wick_kernel");
        if (status != 0) (void)cu.cuModuleUnload(module);
    }
    return leave_with(gpu, "load a kernel", status) ? kernel : NULL;
}

static void *compile(wk_gpu *gpu, const char *source, wk_binary *binary) {
    wk_binary code = {0};
    void *kernel = wk_nvrtc_compile(wk_cuda_of(gpu), source, &code) ? load(gpu, &code) : NULL;
    if (binary)
        *binary = code;
    else
        free(code.data);
    return kernel;
}

static bool launch(wk_gpu *gpu, void *kernel, const wk_launch *call) {
    void *arguments[WK_MAX_LAUNCH_BUFFERS + 1];
    for (int i = 0; i < call->buffer_count; i++) arguments[i] = (void *)&call->buffers[i]->buffer;
    arguments[call->buffer_count] = (void *)call->words;
    return wk_cuda_enter(gpu) &&
           leave_with(gpu, "run a kernel",
                      cu.cuLaunchKernel(kernel, (unsigned)call->groups, 1, 1, WK_GROUP_SIZE, 1, 1,
                                        0, NULL, arguments, NULL));
}

static bool wait_for(wk_gpu *gpu) {
    return wk_cuda_enter(gpu) && leave_with(gpu, "finish its work", cu.cuCtxSynchronize());
}

const wk_driver wk_cuda_driver = {
    .name = "cuda",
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
    .multiplies = wk_cublas_multiplies,
    .multiply = wk_cublas_multiply,
};
