/* Writing a kernel and running it.
 *
 * The text is in the subset that CUDA and OpenCL share, with the names of gpu/texts/prelude.cl:
 * THREAD, GROUP, GLOBAL, SHARED, BARRIER and `position`, the signed type of indices. Whatever
 * varies between calls goes in as a word, so that the text stays the same and is compiled once.
 *
 *     wk_kernel k;
 *     wk_kernel_begin(&k, device, count);
 *     wk_emit(&k, "position i = GROUP * %d + THREAD;", WK_GROUP_SIZE);
 *     wk_emit(&k, "if (i >= %s) return;", wk_word(&k, count).text);
 *     ...
 *     return wk_kernel_run(&k, wk_ceil_div(count, WK_GROUP_SIZE));
 *
 * A failure on the way sticks, and wk_kernel_run reports it. */
#pragma once

#include "base/error.h"
#include "gpu/runtime.h"
#include "iter/iter.h"

enum { WK_MAX_BUFFERS = 48, WK_MAX_WIDTH = 8 };

typedef struct wk_kernel {
    wk_device *device;
    int64_t work;
    bool failed;
    bool small; /* so that compiling costs more than running: one text should serve many calls */
    bool wide;  /* positions need 64 bits */
    int symbols;
    wk_script script;
    int64_t *words;
    int word_count;
    wk_storage *buffers[WK_MAX_BUFFERS];
    int buffer_count;
    int reusable; /* so many of the first serve again, for a chain that is emitted twice */
} wk_kernel;

/* A variable or a short expression. */
typedef struct wk_code {
    char text[64];
} wk_code;

/* `work` is how many elements it will visit. */
bool wk_is_small_work(int64_t work);
void wk_kernel_begin(wk_kernel *k, wk_device *device, int64_t work);

/* The same where a thread takes a run of the elements, from number `i`, that lies within a line.
 * Gives the run's width. */
int wk_kernel_begin_runs(wk_kernel *k, wk_device *device, int64_t count, int64_t line,
                         wick_dtype dtype);

/* Launches the groups, if there are any, and frees the kernel's memory. */
bool wk_kernel_run(wk_kernel *k, int64_t groups);

/* Adds a line to the kernel's body. The format is as gpu/script.h says. */
WK_PRINTF(2) void wk_emit(wk_kernel *k, const char *format, ...);

wk_code wk_fresh(wk_kernel *k);

/* With %s, and %d for a number that is not negative. */
WK_PRINTF(1) wk_code wk_code_of(const char *format, ...);

/* An argument as a `position`, as a long, and as the element that its first bytes hold. */
wk_code wk_word(wk_kernel *k, int64_t value);
wk_code wk_long_word(wk_kernel *k, int64_t value);
wk_code wk_element_word(wk_kernel *k, const void *element, wick_dtype dtype);

/* One of few values: a word in a small kernel, and else a constant. */
wk_code wk_setting(wk_kernel *k, int value);

/* Of a position that is not negative, and a word that has `value`, which is positive. */
wk_code wk_emit_quotient(wk_kernel *k, const char *number, wk_code divisor, int64_t value);

/* The memory of a storage that is on the device and not pending, as an array of `dtype`. */
wk_code wk_buffer(wk_kernel *k, wk_storage *storage, wick_dtype dtype);

/* What holds an element. A bool is a uchar of 0 or 1, and a 16-bit float a ushort of its bits. */
const char *wk_type_name(wick_dtype dtype);

/* The least power of two that reaches `count`. */
static inline int64_t wk_power_reaching(int64_t count) {
    return count > 1 ? INT64_C(2) << (63 - __builtin_clzll((uint64_t)count - 1)) : 1;
}

/* Dims and their strides in elements, innermost first. */
typedef struct wk_grid {
    int ndim;
    int64_t size[WK_ITER_MAX_DIMS];
    int64_t stride[WK_ITER_MAX_DIMS];
} wk_grid;

wk_grid wk_grid_of(const wick_iter *it, int operand, wick_dtype dtype);

/* Emits the offset in elements of the grid's element number `index`. */
wk_code wk_emit_offset(wk_kernel *k, const wk_grid *grid, const char *index);

/* Values are arrays of `width` elements, from 1 to WK_MAX_WIDTH. */

/* The best width for a dim of this size. */
int wk_width_for(const wk_kernel *k, int64_t size, wick_dtype dtype);

/* `width` neighbours in `grid`, from element number `index`, a multiple of `width`. To its offset
 * are added `start` and, unless `outer` is NULL, the offset of that grid's `outer_index`. */
typedef struct wk_place {
    int64_t start;
    wk_grid grid;
    const char *index;
    const wk_grid *outer;
    const char *outer_index;
    int width;
    bool is_aligned; /* the caller sees to it that they are a run, from a multiple of `width` */
} wk_place;

/* That of an operand's elements from number `i` of the walk. Addresses count from WK_NO_MEMORY. */
wk_place wk_place_of(const wick_iter *it, int operand, int width);

/* The storage may be pending, and then its chain is computed in place, once what that waits for
 * has been; or it may be the CPU's, and
 * then the element at `start` stands for all. Wide loads are used where the place allows. */
wk_code wk_emit_read(wk_kernel *k, wk_storage *storage, wick_dtype dtype, const wk_place *place);

void wk_emit_write(wk_kernel *k, wk_storage *storage, wick_dtype dtype, const wk_place *place,
                   wk_code values);

/* As kernels/move/convert.h says. The second rounds to `via` on the way, unless that changes
 * nothing. */
wk_code wk_emit_convert(wk_kernel *k, wk_code values, wick_dtype from, wick_dtype to, int width);
wk_code wk_emit_convert_via(wk_kernel *k, wk_code values, wick_dtype from, wick_dtype via,
                            wick_dtype to, int width);

/* A name from the texts of kernels/pointwise/ or kernels/reduce/, compiled for `lane`, and in the
 * second case for reading `element`. A reducer NAME has NAME_do_start, _do_absorb, _do_merge and
 * _do_finish, and the types `vec` and `reader` are names too. */
wk_code wk_pointwise_name(wick_dtype lane, const char *name);
wk_code wk_reducer_name(wick_dtype element, wick_dtype lane, const char *name);

/* Copies between strided views in the memory of one device, converting the dtype. Operand 0 of the
 * iterator is the target and 1 the source, with addresses that count from WK_NO_MEMORY; the source
 * may be pending. A device without float64 cannot convert to or from it. */
bool wk_gpu_copy_iter(wick_iter *it, wk_storage *target, wk_storage *source);
