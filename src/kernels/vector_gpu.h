/* The vector vocabulary at one lane, in OpenCL C: the counterpart of vector.h, for float32
 * elements in float64 lanes. A program is this text, then the texts of the kernels that it uses. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define FN static inline
#define WK_FOR_GPU
#define ON_CPU 0
#define ELEMENT_IS(type) 0
#define FLOATING 1
#define FULL_RANGE 0
#define WIDE 1
#define WIDE_FLOAT 1
#define PLAIN 1
#define PLAIN_FLOAT 1
#define NATIVE 1

enum { LANES = 1 };
typedef double lane;
typedef double vec;
typedef ulong bits;
typedef int mask;

#define RARELY(m) (m)

FN vec v_splat(lane x) { return x; }
FN mask v_not(mask m) { return !m; }
FN vec v_select(mask m, vec yes, vec no) { return m ? yes : no; }
FN vec v_keep(mask m, vec x) { return m ? x : 0; }
FN bool v_any(mask m) { return m; }
FN mask v_isnan(vec x) { return isnan(x); }
FN vec v_greater(vec a, vec b) { return a > b ? a : b; }
FN vec v_lesser(vec a, vec b) { return a < b ? a : b; }
FN vec v_nan_where(mask m, vec x) { return m ? NAN : x; }
FN vec v_usual_nan(vec x) { return x; }
FN vec v_max(vec a, vec b) { return isnan(a) ? a : v_greater(a, b); }
FN vec v_min(vec a, vec b) { return isnan(a) ? a : v_lesser(a, b); }
FN bits v_bits(vec x) { return as_ulong(x); }
FN vec v_from_bits(bits x) { return as_double(x); }
FN vec v_abs(vec x) { return fabs(x); }
FN vec v_fma(vec a, vec b, vec c) { return fma(a, b, c); }
FN vec v_add_aside(vec a, vec b) { return a + b; }
FN vec v_sqrt(vec x) { return sqrt(x); }
FN vec v_exp(vec x) { return exp(x); }
FN vec v_log(vec x) { return log(x); }
FN vec v_log1p(vec x) { return log1p(x); }
FN vec v_pow(vec x, vec y) { return pow(x, y); }

#define POINTWISE(name, ...) FN vec name##_of(__VA_ARGS__)
#define PREDICATE(name, ...) FN mask name##_of(__VA_ARGS__)

/* OpenCL C has no function pointers, so a reducer's four steps get names of one pattern. */
#define REDUCER(name, slots, ...) REDUCER_STEPS_(name, slots, __VA_ARGS__, 0)
#define REDUCER_STEPS_(name, slots, start, absorb, merge, finish, ...)                  \
    FN void name##_do_start(vec *s, feed in) { start(s, in); }                          \
    FN void name##_do_absorb(vec *s, feed in) { absorb(s, in); }                        \
    FN void name##_do_merge(vec *s, const vec *other, feed in) { merge(s, other, in); } \
    FN void name##_do_finish(vec *s, feed in) { finish(s, in); }                        \
    enum { name##_slots = slots }
