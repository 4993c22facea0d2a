/* Finding devices by name. A driver is loaded, and a device opened, only when it is asked for. */
#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/system.h"
#include "gpu/driver/driver.h"
#include "gpu/driver/foreign.h"
#include "gpu/reduce.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/device.h>
#include <wick/runtime.h>

typedef struct family {
    const wk_driver *driver;
    atomic_bool is_begun, is_searched;
    int count;
    wk_gpu *gpus[WK_MAX_GPUS];
    char problem[400]; /* why there are none */
} family;

static family families[] = {{&wk_cuda_driver}, {&wk_opencl_driver}};

/* It rises in the child of each fork. */
static int generation;

static void after_fork_in_child(void) {
    generation++;
    wk_forget_driver_thread();
    for (family *kind = families; kind < families + WK_COUNT(families); kind++) {
        if (!kind->is_begun || kind->is_searched) continue;
        snprintf(kind->problem, sizeof kind->problem,
                 "its driver was being loaded when this process was forked");
        kind->count = 0;
        kind->is_searched = true;
    }
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

bool wk_is_inherited(const wk_gpu *gpu) { return gpu->generation != generation; }

bool wk_check_process(const wk_gpu *gpu) {
    return !wk_is_inherited(gpu) ||
           wk_fail(WICK_ERROR_UNSUPPORTED,
                   "%s cannot be used after a fork; start the process anew, or fork before a "
                   "device is first named",
                   gpu->base.name);
}

static bool sweep_all(bool only_if_idle) {
    bool hold_some = false;
    for (family *kind = families; kind < families + WK_COUNT(families); kind++) {
        for (int i = 0; kind->is_searched && i < kind->count; i++)
            hold_some |= wk_gpu_sweep(kind->gpus[i], only_if_idle);
    }
    return hold_some;
}

static void adopt(wk_gpu *gpu, const wk_driver *driver, int index) {
    snprintf(gpu->base.name, sizeof gpu->base.name, "%s:%d", driver->name, index);
    gpu->base.new_storage = wk_gpu_new_storage;
    gpu->base.copy = wk_gpu_copy;
    gpu->base.copy_range = wk_gpu_copy_range;
    gpu->base.reduce = wk_gpu_reduce;
    gpu->driver = driver;
    gpu->generation = generation;
    pthread_mutex_init(&gpu->memory_lock, NULL);
    pthread_mutex_init(&gpu->kernels_lock, NULL);
    const char *budget = getenv("WICK_DEVICE_MEMORY");
    gpu->base.budget = budget ? wk_parse_bytes(budget) : 0;
    if (gpu->base.budget == 0) gpu->base.budget = gpu->memory / 10 * 9;
}

static void search(family *kind) {
    if (kind->is_searched) return;
    wk_enter_driver();
    if (!kind->is_searched) {
        kind->is_begun = true;
        if (!kind->driver->discover(kind->gpus, &kind->count))
            snprintf(kind->problem, sizeof kind->problem, "%s", wick_error_message());
        wick_error_clear();
        for (int i = 0; i < kind->count; i++) adopt(kind->gpus[i], kind->driver, i);
        wk_set_other_cache(sweep_all);
        kind->is_searched = true;
    }
    wk_leave_driver();
}

/* The N of "DRIVER:N", 0 for "DRIVER", and -1 for anything else. */
static long index_in(const char *name, const char *driver) {
    size_t length = strlen(driver);
    if (strncmp(name, driver, length) != 0) return -1;
    if (!name[length]) return 0;
    if (name[length] != ':') return -1;
    const char *digits = name + length + 1;
    return *digits && !digits[strspn(digits, "0123456789")] ? strtol(digits, NULL, 10) : -1;
}

static bool look_up(const char *name, wk_gpu **gpu) {
    *gpu = NULL;
    if (!wk_present(name, "the device's name")) return false;
    if (index_in(name, "cpu") == 0) return true;
    for (family *kind = families; kind < families + WK_COUNT(families); kind++) {
        long index = index_in(name, kind->driver->name);
        if (index < 0) continue;
        search(kind);
        if (kind->count == 0)
            return wk_fail(WICK_ERROR_UNSUPPORTED, "device %.40s is not available: %s", name,
                           kind->problem);
        if (index >= kind->count)
            return wk_fail(WICK_ERROR_ARGUMENT, "there is no device %.40s: the last is %s", name,
                           kind->gpus[kind->count - 1]->base.name);
        *gpu = kind->gpus[index];
        if (!*(*gpu)->problem) return wk_check_process(*gpu);
        return wk_fail(WICK_ERROR_UNSUPPORTED, "device %.40s is not available: %s", name,
                       (*gpu)->problem);
    }
    return wk_fail(WICK_ERROR_ARGUMENT,
                   "unknown device '%.40s': expected cpu, cuda, cuda:N, opencl or opencl:N", name);
}

/* A failure is not remembered, since the device may only be busy or full. */
static bool open_gpu(wk_gpu *gpu) {
    if (gpu->is_open) return true;
    wk_enter_driver();
    if (!gpu->is_open) gpu->is_open = gpu->driver->open(gpu);
    wk_leave_driver();
    return gpu->is_open;
}

bool wk_find_device(const char *name, wk_device **device) {
    wk_gpu *gpu;
    if (!look_up(name, &gpu) || (gpu && !open_gpu(gpu))) return false;
    *device = gpu ? &gpu->base : NULL;
    return true;
}

const char *wick_device_at(int index) {
    if (index <= 0) return index == 0 ? "cpu" : NULL;
    index--;
    for (family *kind = families; kind < families + WK_COUNT(families); kind++) {
        search(kind);
        if (index < kind->count) return kind->gpus[index]->base.name;
        if (index == 0) return kind->driver->name;
        index -= kind->count ? kind->count : 1;
    }
    return NULL;
}

static void describe_gpu(wk_gpu *gpu, wick_device_info *info) {
    info->name = gpu->base.name;
    info->model = gpu->model;
    info->has_float64 = gpu->base.has_float64;
    info->memory = gpu->memory;
    info->budget = gpu->base.budget;
    pthread_mutex_lock(&gpu->memory_lock);
    info->used = gpu->used;
    info->cached = gpu->cached;
    pthread_mutex_unlock(&gpu->memory_lock);
    info->launches = gpu->launches;
    info->compilations = gpu->compilations;
    info->uploaded = gpu->uploaded;
    info->downloaded = gpu->downloaded;
}

static void describe_cpu(wick_device_info *info) {
    info->name = "cpu";
    info->model = wick_isa();
    info->has_float64 = true;
    info->memory = wk_system_memory();
    info->budget = wick_memory_budget();
    info->used = wick_memory_used();
}

wick_status wick_device_describe(const char *name, wick_device_info *info) {
    wk_gpu *gpu;
    if (!wk_check_size(info, sizeof *info) || !look_up(name, &gpu)) return wick_error_code();
    *info = (wick_device_info){.size = info->size};
    if (gpu)
        describe_gpu(gpu, info);
    else
        describe_cpu(info);
    return WICK_OK;
}

wick_status wick_device_wait(const char *name) {
    wk_gpu *gpu;
    return wk_status(look_up(name, &gpu) && (!gpu || !gpu->is_open || gpu->driver->wait(gpu)));
}
