/* The part of OpenCL 1.2 that is used, declared here so that building needs none of its headers.
 * With WK_VENDOR_HEADERS the types are the real ones, which lets a test compare the two. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef WK_VENDOR_HEADERS
typedef struct cl_platform *cl_platform_id;
typedef struct cl_device *cl_device_id;
typedef struct cl_context *cl_context;
typedef struct cl_command_queue *cl_command_queue;
typedef struct cl_mem *cl_mem;
typedef struct cl_program *cl_program;
typedef struct cl_kernel *cl_kernel;
typedef struct cl_event *cl_event;
#endif

/* clang-format off */
#define WK_OPENCL_CONSTANTS(X) \
    X(CL_OUT_OF_HOST_MEMORY, -6) \
    X(CL_OUT_OF_RESOURCES, -5) \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4) \
    X(CL_BUILD_PROGRAM_FAILURE, -11) \
    X(CL_DEVICE_TYPE_GPU, 4) \
    X(CL_DEVICE_TYPE_CPU, 2) \
    X(CL_DEVICE_TYPE_ACCELERATOR, 8) \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) \
    X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010) \
    X(CL_DEVICE_MAX_PARAMETER_SIZE, 0x1017) \
    X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101b) \
    X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101f) \
    X(CL_DEVICE_COMPILER_AVAILABLE, 0x1028) \
    X(CL_DEVICE_NAME, 0x102b) \
    X(CL_DRIVER_VERSION, 0x102d) \
    X(CL_DEVICE_VERSION, 0x102f) \
    X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032) \
    X(CL_FP_DENORM, 1) \
    X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128) \
    X(CL_MEM_READ_WRITE, 1) \
    X(CL_PROGRAM_BINARY_SIZES, 0x1165) \
    X(CL_PROGRAM_BINARIES, 0x1166) \
    X(CL_KERNEL_WORK_GROUP_SIZE, 0x11b0) \
    X(CL_PROGRAM_BUILD_LOG, 0x1183)

#define WK_OPENCL_FUNCTIONS(X) \
    X(int32_t, clGetPlatformIDs, uint32_t, cl_platform_id *, uint32_t *) \
    X(int32_t, clGetDeviceIDs, cl_platform_id, uint64_t, uint32_t, cl_device_id *, uint32_t *) \
    X(int32_t, clGetDeviceInfo, cl_device_id, uint32_t, size_t, void *, size_t *) \
    X(cl_context, clCreateContext, const intptr_t *, uint32_t, const cl_device_id *, \
      void (*)(const char *, const void *, size_t, void *), void *, int32_t *) \
    X(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id, uint64_t, int32_t *) \
    X(cl_mem, clCreateBuffer, cl_context, uint64_t, size_t, void *, int32_t *) \
    X(int32_t, clReleaseMemObject, cl_mem) \
    X(int32_t, clEnqueueWriteBuffer, cl_command_queue, cl_mem, uint32_t, size_t, size_t, \
      const void *, uint32_t, const cl_event *, cl_event *) \
    X(int32_t, clEnqueueReadBuffer, cl_command_queue, cl_mem, uint32_t, size_t, size_t, void *, \
      uint32_t, const cl_event *, cl_event *) \
    X(cl_program, clCreateProgramWithSource, cl_context, uint32_t, const char **, const size_t *, \
      int32_t *) \
    X(cl_program, clCreateProgramWithBinary, cl_context, uint32_t, const cl_device_id *, \
      const size_t *, const unsigned char **, int32_t *, int32_t *) \
    X(int32_t, clBuildProgram, cl_program, uint32_t, const cl_device_id *, const char *, \
      void (*)(cl_program, void *), void *) \
    X(int32_t, clGetProgramBuildInfo, cl_program, cl_device_id, uint32_t, size_t, void *, size_t *) \
    X(int32_t, clGetProgramInfo, cl_program, uint32_t, size_t, void *, size_t *) \
    X(int32_t, clReleaseProgram, cl_program) \
    X(cl_kernel, clCreateKernel, cl_program, const char *, int32_t *) \
    X(int32_t, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, uint32_t, size_t, void *, \
      size_t *) \
    X(int32_t, clReleaseKernel, cl_kernel) \
    X(int32_t, clSetKernelArg, cl_kernel, uint32_t, size_t, const void *) \
    X(int32_t, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, uint32_t, const size_t *, \
      const size_t *, const size_t *, uint32_t, const cl_event *, cl_event *) \
    X(int32_t, clFlush, cl_command_queue) \
    X(int32_t, clFinish, cl_command_queue)
/* clang-format on */
