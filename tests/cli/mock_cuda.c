/* Stands in for libcuda, NVRTC and cuBLAS, with the host's memory as the device's. It insists on a
 * current context, and runs no kernel. MOCK_FAULT makes the first launch a fatal one. */
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_MEMORY = 2, INVALID_IMAGE = 200, NO_CONTEXT = 201, ILLEGAL_ADDRESS = 700 };
enum { CAPABILITY_MAJOR = 75, FREE_BYTES = 1 << 20, HEADER = 16 };

static _Thread_local int depth;
static int fault;
static size_t allocated;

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
int cuDriverGetVersion(int *version) { return give(version, 12040); }
int cuDeviceGetCount(int *count) { return give(count, 2); }
int cuDeviceGet(int *device, int index) { return give(device, index); }
int cuDeviceGetName(char *name) { return copy(name, "Mock", sizeof "Mock"); }
int cuDeviceGetAttribute(int *to, int which) { return give(to, which == CAPABILITY_MAJOR ? 9 : 0); }
int cuDeviceTotalMem_v2(size_t *bytes) { return give_size(bytes, 1 << 30); }
int cuDevicePrimaryCtxRetain(void **context) { return give_handle(context); }
int cuCtxPushCurrent_v2(void *context) { return context ? give(&depth, depth + 1) : NO_CONTEXT; }
int cuCtxPopCurrent_v2(void) { return give(&depth, depth - 1); }
int cuCtxSynchronize(void) { return state(); }
int cuModuleUnload(void) { return state(); }
int cuModuleGetFunction(void **function) { return state() ? state() : give_handle(function); }

int cuGetErrorString(int error, const char **text) {
    *text = error == OUT_OF_MEMORY ? "out of memory" : "mock error";
    return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) {
    return state() ? state() : copy(to, from, bytes);
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
    return state() ? state() : copy(to, from, bytes);
}

int cuMemAlloc_v2(char **address, size_t bytes) {
    if (state()) return state();
    char *block = allocated + bytes <= FREE_BYTES ? calloc(1, HEADER + bytes) : NULL;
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
    return state() ? state() : give_handle(module);
}

int cuLaunchKernel(void) {
    int before = state();
    if (getenv("MOCK_FAULT")) fault = ILLEGAL_ADDRESS;
    return before;
}

int nvrtcVersion(int *major, int *minor) { return give(major, 12) + give(minor, 4); }
const char *nvrtcGetErrorString(void) { return "mock error"; }
int nvrtcGetNumSupportedArchs(int *count) { return give(count, 2); }
int nvrtcGetSupportedArchs(int *archs) { return give(archs, 80) + give(archs + 1, 90); }
int nvrtcCreateProgram(void **program) { return give_handle(program); }
int nvrtcDestroyProgram(void) { return 0; }
int nvrtcGetProgramLogSize(void) { return 1; }
int nvrtcGetProgramLog(void) { return 1; }
int nvrtcGetPTXSize(void) { return 1; }
int nvrtcGetPTX(void) { return 1; }
int nvrtcGetCUBINSize(void *program, size_t *bytes) { return program ? give_size(bytes, 4) : 1; }
int nvrtcGetCUBIN(void *program, char *code) { return program ? copy(code, "\177ELF", 4) : 1; }

int nvrtcCompileProgram(void *program, int count, const char *const *options) {
    return !program || count < 1 || strcmp(options[0], "--gpu-architecture=sm_90") != 0;
}

int cublasCreate_v2(void **handle) { return state() ? 1 : give_handle(handle); }
int cublasSetMathMode(void) { return 0; }

/* By columns, as cuBLAS defines it, and for float32 only. */
int cublasGemmStridedBatchedEx(void *handle, int turn_a, int turn_b, int m, int n, int k,
                               const float *alpha, const float *a, int a_type, int lda,
                               long long a_stride, const float *b, int b_type, int ldb,
                               long long b_stride, const float *beta, float *c, int c_type, int ldc,
                               long long c_stride, int count) {
    long long lead_a = lda, lead_b = ldb, lead_c = ldc;
    if (!handle || state() || a_type || b_type || c_type || *beta != 0) return 1;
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
