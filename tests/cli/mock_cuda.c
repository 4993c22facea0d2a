/* Stands in for libcuda, NVRTC and cuBLAS, with the host's memory as the device's. It insists on a
 * current context, and runs no kernel. Its settings:
 *     MOCK_FAULT    the error that the first launch leaves for good
 *     MOCK_DRIVER   the driver's version
 *     MOCK_FIRST    the major capability of the first device
 *     MOCK_MEMORY   the bytes that are free; a module, a launch or cuBLAS needs half of them
 *     OLDEST        a macro: the oldest capability that NVRTC knows */
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_MEMORY = 2, INVALID_IMAGE = 200, NO_CONTEXT = 201, BLAS_OUT_OF_MEMORY = 3 };
enum { CAPABILITY_MAJOR = 75, HEADER = 16 };

#ifndef OLDEST
#define OLDEST 70
#endif

static _Thread_local int depth;
static int fault;
static size_t allocated;

static long setting(const char *name, long usual) {
    const char *given = getenv(name);
    return given ? strtol(given, NULL, 10) : usual;
}

static size_t memory(void) { return (size_t)setting("MOCK_MEMORY", 1 << 20); }
static int is_crowded(void) { return allocated > memory() / 2; }
static int state(void) { return depth != 1 ? NO_CONTEXT : fault; }

static int give(int *to, int value) {
    *to = value;
    return 0;
}

static int give_size(size_t *to, size_t value) {
    *to = value;
    return 0;
}

static int give_handle(void **to) {
    *to = &fault;
    return 0;
}

static int copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return 0;
}

int cuInit(unsigned flags) { return (int)flags; }
int cuDriverGetVersion(int *version) { return give(version, (int)setting("MOCK_DRIVER", 12040)); }
int cuDeviceGetCount(int *count) { return give(count, 2); }
int cuDeviceGet(int *device, int index) { return give(device, index); }
int cuDeviceGetName(char *name) { return copy(name, "Mock", sizeof "Mock"); }
int cuDeviceTotalMem_v2(size_t *bytes) { return give_size(bytes, (size_t)1 << 36); }
int cuDevicePrimaryCtxRetain(void **context) { return give_handle(context); }
int cuCtxPushCurrent_v2(void *context) { return context ? give(&depth, depth + 1) : NO_CONTEXT; }
int cuCtxPopCurrent_v2(void) { return give(&depth, depth - 1); }
int cuModuleUnload(void) { return state(); }
int cuModuleGetFunction(void **function) { return state() ? state() : give_handle(function); }

int cuDeviceGetAttribute(int *to, int which, int device) {
    return give(to, which != CAPABILITY_MAJOR ? 0 : device ? 9 : (int)setting("MOCK_FIRST", 9));
}

/* The real NVRTC asks for this, and reads its size before anything else. */
int cuGetExportTable(const void **table) {
    static const size_t empty;
    *table = &empty;
    return 0;
}

int cuGetErrorString(int error, const char **text) {
    *text = error == OUT_OF_MEMORY ? "out of memory" : "mock error";
    return 0;
}

/* A copy to the device is made as late as may be: when its event is waited for, or other work
 * follows. So a stage that is filled again too soon spoils the data. */
static struct {
    void *to;
    const void *from;
    size_t bytes;
    const void *event;
} copies[64];
static int queued, done;

static void run_copies(int end) {
    for (; done < end; done++) copy(copies[done].to, copies[done].from, copies[done].bytes);
    if (done == queued) done = queued = 0;
}

int cuMemAllocHost_v2(void **address, size_t bytes) {
    static char stages[4][16 << 20];
    static int taken;
    if (bytes > sizeof *stages || taken == 4) return OUT_OF_MEMORY;
    *address = stages[taken++];
    return state();
}

int cuEventCreate(void **event) {
    static char events[4];
    static int made;
    *event = &events[made++];
    return state();
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes) {
    if (queued == sizeof copies / sizeof *copies) run_copies(queued);
    copies[queued].to = to, copies[queued].from = from, copies[queued++].bytes = bytes;
    return state();
}

int cuEventRecord(const void *event) {
    copies[queued - 1].event = event;
    return state();
}

int cuEventSynchronize(const void *event) {
    for (int i = queued - 1; i >= done; i--) {
        if (copies[i].event == event) run_copies(i + 1);
    }
    return state();
}

static int finish(void) {
    run_copies(queued);
    return state();
}

int cuCtxSynchronize(void) { return finish(); }

int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
    return finish() ? state() : copy(to, from, bytes);
}

int cuMemAlloc_v2(char **address, size_t bytes) {
    if (state()) return state();
    char *block = allocated + bytes <= memory() ? calloc(1, HEADER + bytes) : NULL;
    if (!block) return OUT_OF_MEMORY;
    allocated += bytes;
    *address = block + HEADER;
    return copy(block, &bytes, sizeof bytes);
}

int cuMemFree_v2(char *address) {
    size_t bytes;
    copy(&bytes, address - HEADER, sizeof bytes);
    allocated -= bytes;
    free(address - HEADER);
    return state();
}

int cuModuleLoadData(void **module, const char *image) {
    if (memcmp(image, "\177ELF", 4) != 0) return INVALID_IMAGE;
    if (is_crowded()) return OUT_OF_MEMORY;
    return state() ? state() : give_handle(module);
}

int cuLaunchKernel(void) {
    int before = is_crowded() ? OUT_OF_MEMORY : finish();
    fault = (int)setting("MOCK_FAULT", 0);
    return before;
}

int nvrtcVersion(int *major, int *minor) { return give(major, 12) + give(minor, 4); }
const char *nvrtcGetErrorString(void) { return "mock error"; }
int nvrtcGetNumSupportedArchs(int *count) { return give(count, 2); }
int nvrtcGetSupportedArchs(int *archs) { return give(archs, OLDEST) + give(archs + 1, 90); }
int nvrtcCreateProgram(void **program) { return give_handle(program); }
int nvrtcDestroyProgram(void) { return 0; }
int nvrtcGetProgramLogSize(void) { return 1; }
int nvrtcGetProgramLog(void) { return 1; }
int nvrtcGetPTXSize(void) { return 1; }
int nvrtcGetPTX(void) { return 1; }
int nvrtcGetCUBINSize(void *program, size_t *bytes) { return program ? give_size(bytes, 4) : 1; }
int nvrtcGetCUBIN(void *program, char *code) { return program ? copy(code, "\177ELF", 4) : 1; }

int nvrtcCompileProgram(void *program, int count, const char *const *options) {
    return !program || count < 1 || !strstr(options[0], "--gpu-architecture=sm_");
}

int cublasCreate_v2(void **handle) {
    return state() ? 1 : is_crowded() ? BLAS_OUT_OF_MEMORY : give_handle(handle);
}
int cublasSetMathMode(void) { return 0; }

/* By columns, as cuBLAS defines it, and for float32 only. */
int cublasGemmStridedBatchedEx(void *handle, int turn_a, int turn_b, int m, int n, int k,
                               const float *alpha, const float *a, int a_type, int lda,
                               long long a_stride, const float *b, int b_type, int ldb,
                               long long b_stride, const float *beta, float *c, int c_type, int ldc,
                               long long c_stride, int count) {
    long long lead_a = lda, lead_b = ldb, lead_c = ldc;
    if (!handle || finish() || a_type || b_type || c_type || *beta != 0) return 1;
    if (lead_a < (turn_a ? k : m) || ldb < (turn_b ? n : k) || ldc < m) return 1;
    for (; count > 0; count--, a += a_stride, b += b_stride, c += c_stride) {
        for (int at = 0; at < m * n; at++) {
            int i = at % m, j = at / m;
            float sum = 0;
            for (int l = 0; l < k; l++)
                sum += a[turn_a ? l + i * lead_a : i + l * lead_a] *
                       b[turn_b ? j + l * lead_b : l + j * lead_b];
            c[i + j * lead_c] = *alpha * sum;
        }
    }
    return 0;
}
