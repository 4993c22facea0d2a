/* A device's memory. Freed buffers are kept, since drivers take long to allocate and wait for the
 * device to free. Work runs in order, so a buffer can be reused while older work still needs it. */
#include "base/memory.h"
#include "base/error.h"
#include "gpu/driver/driver.h"

#include <stdlib.h>

enum { SMALLEST_SHIFT = 9, STEPS_SHIFT = 3 };

typedef struct wk_gpu_block {
    wk_storage storage;
    size_t capacity; /* that of its class, unless only less would fit */
    struct wk_gpu_block *next;
} block;

typedef struct size_class {
    int index;
    size_t bytes;
} size_class;

/* Eight to each doubling, so that at most an eighth is wasted. For up to SIZE_MAX / 2. */
static size_class class_of(size_t bytes) {
    if (bytes <= 1U << SMALLEST_SHIFT) return (size_class){0, 1U << SMALLEST_SHIFT};
    int shift = 63 - __builtin_clzll(bytes - 1) - STEPS_SHIFT;
    size_t steps = ((bytes - 1) >> shift) + 1;
    return (size_class){(shift << STEPS_SHIFT) + (int)steps, steps << shift};
}

/* Down to `most` bytes, the biggest first. The lock is held. */
static void trim(wk_gpu *gpu, size_t most) {
    for (int i = WK_SIZE_CLASSES - 1; i >= 0 && gpu->cached > most; i--) {
        while (gpu->spare[i] && gpu->cached > most) {
            block *spare = gpu->spare[i];
            gpu->spare[i] = spare->next;
            gpu->cached -= spare->capacity;
            gpu->driver->release(gpu, spare->storage.buffer);
            free(spare);
        }
    }
}

bool wk_gpu_sweep(wk_gpu *gpu, bool only_if_idle) {
    if (wk_is_inherited(gpu)) return false;
    pthread_mutex_lock(&gpu->memory_lock);
    if (gpu->is_idle || !only_if_idle) trim(gpu, 0);
    gpu->is_idle = true;
    bool holds_some = gpu->cached > 0;
    pthread_mutex_unlock(&gpu->memory_lock);
    return holds_some;
}

/* The lock is held. */
static bool make_room(wk_gpu *gpu) {
    if (gpu->cached == 0 || wick_error_code() != WICK_ERROR_MEMORY) return false;
    wick_error_clear();
    trim(gpu, 0);
    return true;
}

bool wk_gpu_make_room(wk_gpu *gpu) {
    pthread_mutex_lock(&gpu->memory_lock);
    bool made = make_room(gpu);
    pthread_mutex_unlock(&gpu->memory_lock);
    return made;
}

static void keep_block(wk_storage *storage) {
    block *freed = (block *)storage;
    wk_gpu *gpu = wk_gpu_of(storage->device);
    size_class class = class_of(storage->bytes);
    bool is_inherited = wk_is_inherited(gpu), keeps = freed->capacity == class.bytes;
    if (!is_inherited) {
        pthread_mutex_lock(&gpu->memory_lock);
        gpu->used -= freed->capacity;
        gpu->is_idle = false;
        if (keeps) {
            freed->next = gpu->spare[class.index];
            gpu->spare[class.index] = freed;
            gpu->cached += class.bytes;
        } else {
            gpu->driver->release(gpu, storage->buffer);
        }
        pthread_mutex_unlock(&gpu->memory_lock);
    }
    if (keeps && !is_inherited)
        wk_sweep_later();
    else
        free(freed);
}

static block *refuse(const wk_gpu *gpu, size_t bytes) {
    return wk_fail_null(WICK_ERROR_MEMORY,
                        "%zu bytes do not fit in %s's memory budget of %zu (WICK_DEVICE_MEMORY), "
                        "with %zu in use",
                        bytes, gpu->base.name, gpu->base.budget, gpu->used);
}

static block *new_block(wk_gpu *gpu, size_t bytes) {
    if (bytes > gpu->base.budget - gpu->used) return refuse(gpu, bytes);
    if (bytes > gpu->largest_buffer)
        return wk_fail_null(WICK_ERROR_MEMORY, "%s allows at most %zu bytes in one tensor, not %zu",
                            gpu->base.name, gpu->largest_buffer, bytes);
    block *made = wk_malloc(sizeof *made);
    if (!made) return NULL;
    trim(gpu, gpu->base.budget - gpu->used - bytes);
    made->storage.buffer = gpu->driver->allocate(gpu, bytes);
    if (!made->storage.buffer && make_room(gpu))
        made->storage.buffer = gpu->driver->allocate(gpu, bytes);
    made->capacity = bytes;
    if (made->storage.buffer) return made;
    free(made);
    return NULL;
}

static block *take_block(wk_gpu *gpu, size_t bytes) {
    if (bytes > gpu->base.budget || bytes > SIZE_MAX / 2) return refuse(gpu, bytes);
    size_class class = class_of(bytes);
    block *taken = gpu->spare[class.index];
    if (taken) {
        gpu->spare[class.index] = taken->next;
        gpu->cached -= class.bytes;
    } else {
        taken = new_block(gpu, class.bytes);
    }
    if (!taken && bytes > 0 && bytes < class.bytes && wick_error_code() == WICK_ERROR_MEMORY) {
        wick_error_clear();
        taken = new_block(gpu, bytes);
    }
    if (taken) gpu->used += taken->capacity;
    gpu->is_idle = false;
    return taken;
}

wk_storage *wk_gpu_new_storage(wk_device *device, size_t bytes) {
    static const wk_storage_class class = {keep_block, .read_only = true};
    wk_gpu *gpu = wk_gpu_of(device);
    if (!wk_check_process(gpu)) return NULL;
    pthread_mutex_lock(&gpu->memory_lock);
    block *taken = take_block(gpu, bytes);
    pthread_mutex_unlock(&gpu->memory_lock);
    if (!taken) return NULL;

    void *buffer = taken->storage.buffer;
    wk_storage_init(&taken->storage, &class, WK_NO_MEMORY, bytes);
    taken->storage.device = device;
    taken->storage.buffer = buffer;
    return &taken->storage;
}

static bool check_range(const wk_storage *storage, size_t offset, size_t bytes) {
    return (offset <= storage->bytes && bytes <= storage->bytes - offset) ||
           wk_fail(WICK_ERROR_ARGUMENT, "%zu bytes from %zu are outside a buffer of %zu on %s",
                   bytes, offset, storage->bytes, storage->device->name);
}

bool wk_gpu_upload(wk_storage *to, size_t offset, const void *from, size_t bytes) {
    wk_gpu *gpu = wk_gpu_of(to->device);
    gpu->uploaded += (int64_t)bytes;
    return bytes == 0 ||
           (wk_check_process(gpu) && check_range(to, offset, bytes) &&
            (gpu->driver->upload(gpu, to->buffer, offset, from, bytes) ||
             (wk_gpu_make_room(gpu) && gpu->driver->upload(gpu, to->buffer, offset, from, bytes))));
}

bool wk_gpu_download(void *to, wk_storage *from, size_t offset, size_t bytes) {
    wk_gpu *gpu = wk_gpu_of(from->device);
    gpu->downloaded += (int64_t)bytes;
    return bytes == 0 || (wk_check_process(gpu) && check_range(from, offset, bytes) &&
                          gpu->driver->download(gpu, to, from->buffer, offset, bytes));
}
