/* A kernel's text and arguments, and its launch. */
#include "gpu/kernel.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL_WORK = 1 << 16,
    NARROW_LIMIT = 1 << 30, /* leaves a 32-bit position room to step past the end */
};

bool wk_is_small_work(int64_t work) { return work < SMALL_WORK; }

void wk_kernel_begin(wk_kernel *k, wk_device *device, int64_t work) {
    *k = (wk_kernel){device, work, .small = wk_is_small_work(work), .wide = (work > NARROW_LIMIT)};
}

int wk_kernel_begin_runs(wk_kernel *k, wk_device *device, int64_t count, int64_t line,
                         wick_dtype dtype) {
    wk_kernel_begin(k, device, count);
    int width = wk_width_for(k, line, dtype);
    wk_emit(k, "position i = (GROUP * %d + THREAD) * %d;", WK_GROUP_SIZE, width);
    wk_emit(k, "if (i >= %s) return;", wk_word(k, count).text);
    return width;
}

void wk_emit(wk_kernel *k, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wk_script_add_line(&k->script, format, arguments);
    va_end(arguments);
}

/* Every launch makes dozens, for which snprintf would take longer than the driver does. */
wk_code wk_code_of(const char *format, ...) {
    wk_code code;
    char *to = code.text, *const end = to + sizeof code.text - 1, digits[12] = "";
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at && to < end; at++) {
        if (*at != '%') {
            *to++ = *at;
            continue;
        }
        const char *part;
        if (*++at == 's') {
            part = va_arg(arguments, const char *);
        } else {
            char *first = digits + sizeof digits - 1;
            unsigned number = va_arg(arguments, unsigned);
            do *--first = (char)('0' + number % 10);
            while (number /= 10);
            part = first;
        }
        while (*part && to < end) *to++ = *part++;
    }
    va_end(arguments);
    *to = '\0';
    return code;
}

wk_code wk_fresh(wk_kernel *k) { return wk_code_of("v%d", k->symbols++); }

static int add_word(wk_kernel *k, int64_t value) {
    k->failed |= !wk_make_room((void *)&k->words, k->word_count, sizeof value);
    if (k->failed) return 0;
    k->words[k->word_count] = value;
    return k->word_count++;
}

wk_code wk_word(wk_kernel *k, int64_t value) {
    k->wide |= value > NARROW_LIMIT || value < -NARROW_LIMIT;
    return wk_code_of("((position)WORD(%d))", add_word(k, value));
}

wk_code wk_setting(wk_kernel *k, int value) {
    return k->small ? wk_word(k, value) : wk_code_of("%d", value);
}

/* By Granlund and Montgomery's multiplier and shift, which hold for any 31-bit number. */
wk_code wk_emit_quotient(wk_kernel *k, const char *number, wk_code divisor, int64_t value) {
    wk_code quotient = wk_fresh(k);
    if (k->small) {
        wk_emit(k, "position %s = (quantity)(%s) / (quantity)%s;", quotient.text, number,
                divisor.text);
        return quotient;
    }
    int shift = value > 1 ? 64 - __builtin_clzll((uint64_t)value - 1) : 0;
    int64_t multiplier = shift > 30 ? 0 : (((INT64_C(1) << shift) - value) << 32) / value + 1;
    wk_emit(k, "position %s = QUOTIENT(%s, %s, %s);", quotient.text, number, divisor.text,
            wk_long_word(k, (int64_t)shift << 32 | multiplier).text);
    return quotient;
}

wk_code wk_long_word(wk_kernel *k, int64_t value) {
    return wk_code_of("WORD(%d)", add_word(k, value));
}

wk_code wk_element_word(wk_kernel *k, const void *element, wick_dtype dtype) {
    int64_t bits = 0;
    memcpy(&bits, element, (size_t)wk_itemsize(dtype));
    int word = add_word(k, bits);
    if (dtype == WICK_FLOAT32) return wk_code_of("as_float((uint)WORD(%d))", word);
    if (dtype == WICK_FLOAT64) return wk_code_of("as_double((ulong)WORD(%d))", word);
    return wk_code_of("((%s)WORD(%d))", wk_type_name(dtype), word);
}

/* A storage that comes twice gets two arguments, so that the text does not depend on that. */
wk_code wk_buffer(wk_kernel *k, wk_storage *storage, wick_dtype dtype) {
    k->wide |= (int64_t)storage->bytes / wk_itemsize(dtype) > NARROW_LIMIT;
    int b = 0;
    while (b < k->reusable && k->buffers[b] != storage) b++;
    if (b == k->reusable) b = k->buffer_count;
    if (b == WK_MAX_BUFFERS)
        k->failed =
            !wk_fail(WICK_ERROR_OVERFLOW, "a kernel takes %d tensors at most", WK_MAX_BUFFERS);
    else if (b == k->buffer_count)
        k->buffers[k->buffer_count++] = wk_storage_retain(storage);
    return wk_code_of("((GLOBAL %s *)buffer%d)", wk_type_name(dtype), b);
}

const char *wk_type_name(wick_dtype dtype) {
    static const char *const names[WK_DTYPE_END] = {
        [WICK_BOOL8] = "uchar",    [WICK_UINT8] = "uchar",     [WICK_INT8] = "signed char",
        [WICK_INT16] = "short",    [WICK_INT32] = "int",       [WICK_INT64] = "long",
        [WICK_FLOAT16] = "ushort", [WICK_BFLOAT16] = "ushort", [WICK_FLOAT32] = "float",
        [WICK_FLOAT64] = "double"};
    return names[dtype];
}

static const char *variant_name(wick_dtype dtype) {
    switch (dtype) {
    case WICK_UINT8: return "u8";
    case WICK_INT32: return "i32";
    case WICK_INT64: return "i64";
    case WICK_FLOAT64: return "f64";
    default: return "f32";
    }
}

wk_code wk_pointwise_name(wick_dtype lane, const char *name) {
    return wk_code_of("pointwise_%s_%s_%s", variant_name(lane), variant_name(lane), name);
}

wk_code wk_reducer_name(wick_dtype element, wick_dtype lane, const char *name) {
    return wk_code_of("reduce_%s_%s_%s", element == lane ? variant_name(lane) : "f32",
                      variant_name(lane), name);
}

/* Many words go through a buffer, and leave one unused in their place. */
static void pass_words(wk_kernel *k, wk_kernel *whole) {
    if (k->word_count == 0) add_word(k, 0);
    if (k->word_count + k->buffer_count <= k->device->most_arguments) {
        wk_emit(whole, "#define WORD(i) given.at[i]");
        return;
    }
    size_t bytes = (size_t)k->word_count * sizeof *k->words;
    wk_storage *words = k->device->new_storage(k->device, bytes);
    k->failed |= !words || !wk_gpu_upload(words, 0, k->words, bytes);
    if (words) wk_emit(whole, "#define WORD(i) %s[i]", wk_buffer(k, words, WICK_INT64).text);
    wk_storage_release(words);
    k->word_count = 1;
}

static bool launch(wk_kernel *k, int64_t groups) {
    if (groups > INT32_MAX) return wk_fail(WICK_ERROR_OVERFLOW, "it is too large for one kernel");
    k->wide |= groups > NARROW_LIMIT / WK_GROUP_SIZE;
    wk_kernel whole = {0};
    pass_words(k, &whole);
    wk_emit(&whole, "typedef %s position;\ntypedef unsigned %s quantity;", k->wide ? "long" : "int",
            k->wide ? "long" : "int");
    wk_emit(&whole, "typedef struct { long at[%d]; } words;\nKERNEL wick_kernel(", k->word_count);
    for (int b = 0; b < k->buffer_count; b++) wk_emit(&whole, "GLOBAL char *buffer%d,", b);
    wk_emit(&whole, "words given) {");
    wk_emit(k, "}");
    wk_script_append(&whole.script, k->script.bytes, k->script.length);
    wk_launch order = {&whole.script, groups, k->buffers, k->buffer_count, k->words, k->word_count};
    bool done =
        !k->failed && !k->script.failed && !whole.script.failed && wk_gpu_launch(k->device, &order);
    free(whole.script.bytes);
    return done;
}

bool wk_kernel_run(wk_kernel *k, int64_t groups) {
    bool done = !k->failed && (groups == 0 || launch(k, groups));
    for (int b = 0; b < k->buffer_count; b++) wk_storage_release(k->buffers[b]);
    free(k->script.bytes);
    free(k->words);
    return done;
}
