/* Compiling for a CUDA device: to its own code, or to PTX if it is newer than the compiler. */
#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "gpu/driver/cuda.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct wk_nvrtc {
    WK_NVRTC_FUNCTIONS(WK_POINTER)
    bool is_loaded;
} wk_nvrtc;

enum { TOOLKITS = 16 };

/* From the oldest. Only the thread that discovers devices writes them. */
static wk_nvrtc versions[TOOLKITS];

static const char *const fixed_options[] = {
    "--std=c++17",     "--fmad=false",     "--ftz=false",
    "--prec-div=true", "--prec-sqrt=true", "--device-as-default-execution-space"};

static bool check(const wk_nvrtc *rtc, nvrtcResult status) {
    return status == 0 ||
           wk_fail(WICK_ERROR_UNSUPPORTED, "NVRTC failed: %s", rtc->nvrtcGetErrorString(status));
}

/* NVRTC asks the loader for this library by its name alone, which fails off the loader's path. */
static void load_builtins(const wk_nvrtc *rtc, int major) {
    Dl_info own;
    if (!dladdr((void *)rtc->nvrtcVersion, &own) || !strrchr(own.dli_fname, '/')) return;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%.*s/libnvrtc-builtins.so.%d.*",
             (int)(strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname, major);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0) (void)dlopen(*found.gl_pathv, RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
}

static const wk_nvrtc *load(int major) {
    static const char *const names[] = {WK_NVRTC_FUNCTIONS(WK_IMPORT) NULL};
    if (major >= WK_OLDEST_TOOLKIT + TOOLKITS) return NULL;
    wk_nvrtc *nvrtc = &versions[major - WK_OLDEST_TOOLKIT];
    if (nvrtc->is_loaded) return nvrtc;
    nvrtc->is_loaded = wk_import_toolkit("nvrtc", major, names, nvrtc);
    if (nvrtc->is_loaded) load_builtins(nvrtc, major);
    return nvrtc->is_loaded ? nvrtc : NULL;
}

/* Leaves the target 0 if it knows nothing as old as the device. */
static bool choose_target(wk_cuda_gpu *gpu, const wk_nvrtc *rtc) {
    int count;
    if (!check(rtc, rtc->nvrtcGetNumSupportedArchs(&count))) return false;
    int *known = wk_calloc((size_t)count + 1, sizeof *known);
    bool ok = known && check(rtc, rtc->nvrtcGetSupportedArchs(known));
    for (int i = 0; ok && i < count; i++) {
        if (known[i] <= gpu->capability && known[i] > gpu->target) gpu->target = known[i];
    }
    free(known);
    return ok;
}

static bool choose_version(wk_cuda_gpu *gpu) {
    enum { LOOK_AHEAD = 3 };
    for (int major = wk_cuda_major(); major >= WK_OLDEST_TOOLKIT; major--) {
        const wk_nvrtc *nvrtc = load(major);
        if (!nvrtc) continue;
        gpu->nvrtc = nvrtc;
        if (!choose_target(gpu, nvrtc)) return false;
        if (gpu->target) return true;
    }
    if (gpu->nvrtc)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "NVRTC is too new for the %s", gpu->base.model);
    for (int major = wk_cuda_major() + 1; major <= wk_cuda_major() + LOOK_AHEAD; major++) {
        if (load(major))
            return wk_fail(WICK_ERROR_UNSUPPORTED,
                           "the NVIDIA driver is for CUDA %d, and too old for NVRTC %d",
                           wk_cuda_major(), major);
    }
    if (!load(wk_cuda_major())) wk_error_prefix("no NVRTC, the CUDA toolkit's compiler");
    return false;
}

bool wk_nvrtc_aim(wk_cuda_gpu *gpu, int driver_version) {
    int major;
    int minor;
    if (!choose_version(gpu)) return false;
    const wk_nvrtc *rtc = gpu->nvrtc;
    if (!check(rtc, rtc->nvrtcVersion(&major, &minor))) return false;
    char *text = gpu->base.compiler;
    size_t size = sizeof gpu->base.compiler;
    snprintf(text, size, "CUDA %d NVRTC %d.%d for %d on %d", driver_version, major, minor,
             gpu->target, gpu->capability);
    for (size_t i = 0; i < WK_COUNT(fixed_options); i++)
        snprintf(text + strlen(text), size - strlen(text), " %s", fixed_options[i]);
    return true;
}

static bool is_native(const wk_cuda_gpu *gpu) { return gpu->target == gpu->capability; }

static bool build(const wk_cuda_gpu *gpu, nvrtcProgram program) {
    const wk_nvrtc *rtc = gpu->nvrtc;
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", is_native(gpu) ? "sm" : "compute",
             gpu->target);
    const char *options[1 + WK_COUNT(fixed_options)] = {target};
    memcpy((void *)(options + 1), (const void *)fixed_options, sizeof fixed_options);
    nvrtcResult status = rtc->nvrtcCompileProgram(program, WK_COUNT(options), options);
    if (status == 0) return true;

    size_t size;
    char *log = rtc->nvrtcGetProgramLogSize(program, &size) == 0 ? wk_calloc(size + 1, 1) : NULL;
    bool known = log && rtc->nvrtcGetProgramLog(program, log) == 0;
    wk_note_compile_error(gpu->base.base.name,
                          known && *log ? log : rtc->nvrtcGetErrorString(status));
    free(log);
    return false;
}

static bool take_code(const wk_cuda_gpu *gpu, nvrtcProgram program, wk_binary *binary) {
    const wk_nvrtc *rtc = gpu->nvrtc;
    bool native = is_native(gpu);
    if (!check(rtc,
               (native ? rtc->nvrtcGetCUBINSize : rtc->nvrtcGetPTXSize)(program, &binary->bytes)))
        return false;
    binary->data = wk_malloc(binary->bytes);
    return binary->data &&
           check(rtc, (native ? rtc->nvrtcGetCUBIN : rtc->nvrtcGetPTX)(program, binary->data));
}

bool wk_nvrtc_compile(const wk_cuda_gpu *gpu, const char *source, wk_binary *binary) {
    const wk_nvrtc *rtc = gpu->nvrtc;
    nvrtcProgram program;
    if (!check(rtc, rtc->nvrtcCreateProgram(&program, source, "wick.cu", 0, NULL, NULL)))
        return false;
    bool done = build(gpu, program) && take_code(gpu, program, binary);
    (void)rtc->nvrtcDestroyProgram(&program);
    return done;
}
