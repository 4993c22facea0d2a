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
#define HIGH_PRODUCT mul_hi

/* Threads of one warp can hand each other values without memory. OpenCL 1.2 has no such thing. */
#define IN_WARP(distance) 0
#define FROM_ABOVE(x, distance) (x)

FN float float_of_half(ushort bits) { return vload_half(0, (const half *)&bits); }
FN ushort half_of_float(float x) {
    ushort bits;
    vstore_half_rte(x, 0, (half *)&bits);
    return bits;
}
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
#define HIGH_PRODUCT __umulhi
#define IN_WARP(distance) ((distance) < 32)
#define FROM_ABOVE(x, distance) __shfl_down_sync(0xffffffff, x, distance)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

FN float as_float(uint bits) { return __uint_as_float(bits); }
FN uint as_uint(float x) { return __float_as_uint(x); }
FN double as_double(ulong bits) { return __longlong_as_double((long long)bits); }
FN ulong as_ulong(double x) { return (ulong)__double_as_longlong(x); }

FN float float_of_half(ushort bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

FN ushort half_of_float(float x) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

#define INFINITY __uint_as_float(0x7f800000)
#define NAN __uint_as_float(0x7fc00000)
#define FLT_MAX 3.402823466e38F
#define FLT_MIN 1.175494351e-38F
#define DBL_MAX 1.7976931348623157e308
#define DBL_MIN 2.2250738585072014e-308
#endif

/* `magic` has a multiplier in its low half and a shift in its high one. */
#define QUOTIENT(n, divisor, magic)                                                              \
    (sizeof(position) == 8                                                                       \
         ? (position)((quantity)(n) / (quantity)(divisor))                                       \
         : (position)((HIGH_PRODUCT((uint)(n), (uint)(magic)) + (uint)(n)) >> (uint)((magic) >> 32)))

/* Declares `found`: how many of some ascending keys are below one, or with `too` not above it. */
#define COUNT_BELOW(found, keys, count, key, too)                        \
    position found = 0;                                                  \
    for (position open = (count) + 1; open > 1; open -= open / 2) {      \
        position probe = found + open / 2 - 1;                           \
        if ((too) ? (keys)[probe] <= (key) : (keys)[probe] < (key)) found = probe + 1; \
    }

/* Declares `goes`: where the key at `p` of a line lies once its runs of `width` are merged in pairs. */
#define PLACE_IN_MERGE(line, length, width, p, key)                                      \
    position own = (p) & -(width), other = min(own ^ (width), length);                   \
    COUNT_BELOW(before, (line) + other, min(width, (length) - other), key, other < own); \
    position goes = (own & ~(width)) + (p) - own + before
