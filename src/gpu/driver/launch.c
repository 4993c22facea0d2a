/* From a kernel's body to running code: out of memory, else off the disk, else from the compiler.
 */
#include "base/error.h"
#include "base/memory.h"
#include "gpu/driver/disk.h"
#include "gpu/driver/foreign.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void *look_up(wk_gpu *gpu, const wk_script *body) {
    pthread_mutex_lock(&gpu->kernels_lock);
    const wk_map_value *entry = wk_map_find(&gpu->kernels, body->bytes, body->length);
    void *kernel = entry ? entry->pointer : NULL;
    pthread_mutex_unlock(&gpu->kernels_lock);
    return kernel;
}

static void *recall(wk_gpu *gpu, const char *source) {
    wk_binary binary;
    if (!wk_recall_binary(gpu, source, &binary)) return NULL;
    void *kernel = gpu->driver->load(gpu, &binary);
    if (!kernel && wk_gpu_make_room(gpu)) kernel = gpu->driver->load(gpu, &binary);
    if (!kernel) wick_error_clear();
    free(binary.data);
    return kernel;
}

static void *compile(wk_gpu *gpu, const char *source) {
    wk_binary binary = {0};
    void *kernel = gpu->driver->compile(gpu, source, wk_keeps_binaries() ? &binary : NULL);
    if (kernel) gpu->compilations++;
    if (kernel && binary.data) wk_keep_binary(gpu, source, &binary);
    free(binary.data);
    return kernel;
}

static void *build(wk_gpu *gpu, const wk_script *body) {
    char *text = wk_script_text(body);
    char *source = text ? wk_gpu_source(text) : NULL;
    free(text);
    if (!source) return NULL;
    wk_dump_source(source);
    void *kernel = recall(gpu, source);
    if (!kernel) kernel = compile(gpu, source);
    if (!kernel && wk_gpu_make_room(gpu)) kernel = compile(gpu, source);
    free(source);
    return kernel;
}

/* Only the thread inside the driver adds. The entry comes first, as a kernel cannot be unloaded. */
static void *add(wk_gpu *gpu, const wk_script *body) {
    size_t length = body->length;
    char *key = wk_malloc(length);
    if (!key) return NULL;
    memcpy(key, body->bytes, length);
    pthread_mutex_lock(&gpu->kernels_lock);
    wk_map_value *entry = wk_map_add(&gpu->kernels, key, length);
    pthread_mutex_unlock(&gpu->kernels_lock);

    void *kernel = entry ? build(gpu, body) : NULL;
    pthread_mutex_lock(&gpu->kernels_lock);
    if (kernel) entry->pointer = kernel;
    if (entry && !kernel) wk_map_remove(&gpu->kernels, key, length);
    pthread_mutex_unlock(&gpu->kernels_lock);
    if (!kernel || length <= WK_MAP_HELD) free(key);
    return kernel;
}

static void *kernel_for(wk_gpu *gpu, const wk_script *body) {
    void *kernel = look_up(gpu, body);
    if (kernel) return kernel;

    wk_enter_driver();
    kernel = look_up(gpu, body);
    if (!kernel) kernel = add(gpu, body);
    wk_leave_driver();
    return kernel;
}

static bool check_launch(const wk_device *device, const wk_launch *launch) {
    if (launch->groups < 1 || launch->groups > INT32_MAX || launch->word_count < 1 ||
        launch->word_count + launch->buffer_count > device->most_arguments ||
        launch->buffer_count > WK_MAX_LAUNCH_BUFFERS)
        return wk_fail(WICK_ERROR_OVERFLOW,
                       "%s cannot run a kernel of %" PRId64 " groups, %d buffers and %d words",
                       device->name, launch->groups, launch->buffer_count, launch->word_count);
    for (int i = 0; i < launch->buffer_count; i++) {
        const wk_storage *storage = launch->buffers[i];
        if (storage->device != device || !storage->buffer)
            return wk_fail(WICK_ERROR_ARGUMENT, "a kernel's buffer %d has no memory on %s", i,
                           device->name);
    }
    return true;
}

bool wk_gpu_launch(wk_device *device, const wk_launch *launch) {
    wk_gpu *gpu = wk_gpu_of(device);
    void *kernel = wk_check_process(gpu) && check_launch(device, launch)
                       ? kernel_for(gpu, launch->body)
                       : NULL;
    if (!kernel) return false;
    gpu->launches++;
    return gpu->driver->launch(gpu, kernel, launch) ||
           (wk_gpu_make_room(gpu) && gpu->driver->launch(gpu, kernel, launch));
}

bool wk_gpu_multiplies(wk_device *device, wick_dtype dtype) {
    return wk_is_floating(dtype) && (dtype != WICK_FLOAT64 || device->has_float64);
}

bool wk_gpu_multiply(wk_device *device, const wk_gpu_product *product) {
    wk_gpu *gpu = wk_gpu_of(device);
    if (!gpu->driver->multiplies || !gpu->driver->multiplies(gpu, product->dtype))
        return wk_gpu_multiply_by_tiles(device, product);
    gpu->launches++;
    return wk_check_process(gpu) &&
           (gpu->driver->multiply(gpu, product) ||
            (wk_gpu_make_room(gpu) && gpu->driver->multiply(gpu, product)));
}
