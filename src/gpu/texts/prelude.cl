/* The start of every program: one set of names for CUDA C++ and for OpenCL C. */
#if defined(__OPENCL_VERSION__)
#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
#define FN static inline
#define GLOBAL global
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((position)get_local_id(0))
#define GROUP ((position)get_group_id(0))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define ATOMIC_MAX atomic_max /* of an int */
#else
#define KERNEL extern "C" __global__ void __launch_bounds__(256)
#define FN static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define THREAD ((position)threadIdx.x)
#define GROUP ((position)blockIdx.x)
#define ALIGNED(bytes) __align__(bytes)
#define ATOMIC_MAX atomicMax

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

FN float as_float(uint bits) { return __uint_as_float(bits); }
FN uint as_uint(float x) { return __float_as_uint(x); }
FN double as_double(ulong bits) { return __longlong_as_double((long long)bits); }
FN ulong as_ulong(double x) { return (ulong)__double_as_longlong(x); }

#define INFINITY __uint_as_float(0x7f800000)
#define NAN __uint_as_float(0x7fc00000)
#define FLT_MAX 3.402823466e38F
#define FLT_MIN 1.175494351e-38F
#define DBL_MAX 1.7976931348623157e308
#define DBL_MIN 2.2250738585072014e-308
#endif
