/* The conversions of kernels/move/convert.h that are no plain cast, as text for the GPU. */

FN float from_bfloat16(ushort h) { return as_float((uint)h << 16); }

FN ushort to_bfloat16(float x) {
    uint word = as_uint(x);
    return (ushort)((x != x ? word | 0x400000 : word + 0x7fff + (word >> 16 & 1)) >> 16);
}

FN float from_float16(ushort h) { return float_of_half(h); }
FN ushort to_float16(float x) { return half_of_float(x); }

/* These two round to odd, so that rounding again to 16 bits equals rounding once. */
FN float odd_of_double(double x) {
    float nearest = (float)x;
    return as_float((as_uint(nearest) - (fabs((double)nearest) > fabs(x))) |
                    ((double)nearest != x));
}

FN float odd_of_long(long n) {
    ulong size = n < 0 ? 0 - (ulong)n : (ulong)n;
    ulong unit = 1;
    while (size / unit >= 1UL << 24) unit *= 2;
    float odd = (float)((size & (0 - unit)) | (size % unit ? unit : 0));
    return n < 0 ? -odd : odd;
}

FN int int_of_float(float x) {
    return x != x ? 0 : x >= 0x1p31F ? 0x7fffffff : x <= -0x1p31F ? -0x7fffffff - 1 : (int)x;
}

FN int int_of_double(double x) {
    return x != x ? 0 : x >= 0x1p31 ? 0x7fffffff : x <= -0x1p31 ? -0x7fffffff - 1 : (int)x;
}

#define LARGEST_LONG 0x7fffffffffffffffL

FN long long_of_float(float x) {
    return x != x ? 0 : x >= 0x1p63F ? LARGEST_LONG : x <= -0x1p63F ? -LARGEST_LONG - 1 : (long)x;
}

FN long long_of_double(double x) {
    return x != x ? 0 : x >= 0x1p63 ? LARGEST_LONG : x <= -0x1p63 ? -LARGEST_LONG - 1 : (long)x;
}
