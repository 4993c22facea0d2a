/* Stands in for libOpenCL, with one device that runs nothing. MOCK_FLOATS gives its float32
 * features, and MOCK_THREADS the largest group of any kernel. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { GPU = 4, SINGLE_FP_CONFIG = 0x101b, NOT_FOUND = -1 };

static int answer(void *to, size_t size, const char *variable, uint64_t usual) {
    const char *given = variable ? getenv(variable) : NULL;
    uint64_t value = given ? strtoull(given, NULL, 10) : usual;
    memcpy(to, &value, size < sizeof value ? size : sizeof value);
    return 0;
}

static void *made(int *status) {
    static char anything;
    *status = 0;
    return &anything;
}

static int give_one(void **list, unsigned *count) {
    *list = made(&(int){0});
    *count = 1;
    return 0;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

int clGetPlatformIDs(unsigned room, void **list, unsigned *count) { return give_one(list, count); }

int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **list, unsigned *count) {
    return type == GPU ? give_one(list, count) : NOT_FOUND;
}

int clGetDeviceInfo(void *device, unsigned which, size_t size, void *to) {
    return answer(to, size, which == SINGLE_FP_CONFIG ? "MOCK_FLOATS" : NULL, 0xfffff);
}

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned which, size_t size, void *to) {
    return answer(to, size, "MOCK_THREADS", 256);
}

void *clCreateContext(void *a, int b, void *c, void *d, void *e, int *status) {
    return made(status);
}
void *clCreateCommandQueue(void *a, void *b, uint64_t c, int *status) { return made(status); }
void *clCreateBuffer(void *a, uint64_t b, size_t c, void *d, int *status) { return made(status); }
void *clCreateProgramWithSource(void *a, int b, void *c, void *d, int *status) {
    return made(status);
}
void *clCreateKernel(void *program, const char *name, int *status) { return made(status); }

// NOLINTEND(misc-unused-parameters)

#define SUCCEEDS(name) \
    int name(void) { return 0; }

SUCCEEDS(clReleaseMemObject)
SUCCEEDS(clEnqueueWriteBuffer)
SUCCEEDS(clEnqueueReadBuffer)
SUCCEEDS(clCreateProgramWithBinary)
SUCCEEDS(clBuildProgram)
SUCCEEDS(clGetProgramBuildInfo)
SUCCEEDS(clGetProgramInfo)
SUCCEEDS(clReleaseProgram)
SUCCEEDS(clReleaseKernel)
SUCCEEDS(clSetKernelArg)
SUCCEEDS(clEnqueueNDRangeKernel)
SUCCEEDS(clFlush)
SUCCEEDS(clFinish)
