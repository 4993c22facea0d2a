/* Evenly spaced values. */
#include "base/parallel.h"
#include "gpu/map.h"
#include "kernels/fill/ramp.h"
#include "kernels/move/convert.h"
#include "ops/create/create.h"
#include "tensor/cuts.h"

#include <float.h>
#include <math.h>

enum { END, START, STEP, OPTIONS };

static bool all_integers(const wk_call *call) {
    for (int at = END; at <= STEP; at++)
        if (call->args[at].kind == WICK_VALUE_FLOAT) return false;
    return true;
}

static bool fail_range(const wk_call *call, wick_status code, const char *fault) {
    return wk_fail(code, "the range from %.15g to %.15g by %.15g %s", wk_arg_real(call, START),
                   wk_arg_real(call, END), wk_arg_real(call, STEP), fault);
}

/* Both counts are -1 for a step that leads away from the end, and saturate at INT64_MAX. */
static int64_t count_integers(int64_t start, int64_t end, int64_t step) {
    if (step > 0 ? end < start : end > start) return -1;
    uint64_t span = step > 0 ? (uint64_t)end - (uint64_t)start : (uint64_t)start - (uint64_t)end;
    uint64_t stride = step > 0 ? (uint64_t)step : -(uint64_t)step;
    uint64_t count = span / stride + (span % stride != 0);
    return count < INT64_MAX ? (int64_t)count : INT64_MAX;
}

static int64_t count_reals(double start, double end, double step) {
    if (step > 0 ? end < start : end > start) return -1;
    double count = ceil((end - start) / step);
    return count < 0x1p63 ? (int64_t)count : INT64_MAX;
}

static bool count_symbols(const wk_call *call, wick_sym *count) {
    if (!all_integers(call))
        return wk_fail(WICK_ERROR_ARGUMENT,
                       "beside a symbol, start, end and step must be integers");
    wick_sym number[OPTIONS];
    for (int at = END; at <= STEP; at++) {
        bool symbolic = call->args[at].kind == WICK_VALUE_SYM;
        number[at] = symbolic ? wick_value_sym(call->args[at]) : wick_sym_int(wk_arg_int(call, at));
        if (!sym_is_valid(number[at])) return false;
    }
    if (!sym_require(sym_ne(number[STEP], sym_of(0))))
        return wk_fail(WICK_ERROR_ARGUMENT, "step cannot be 0");
    wick_sym sign = sym_of(sym_choose(sym_lt(number[STEP], sym_of(0))) ? -1 : 1);
    wick_sym span = sym_mul(sym_sub(number[END], number[START]), sign);
    wick_sym stride = sym_mul(number[STEP], sign);
    *count = sym_div(sym_add(span, sym_sub(stride, sym_of(1))), stride);
    if (!sym_is_valid(*count)) return false;
    return sym_require(sym_ge(span, sym_of(0))) ||
           wk_fail(WICK_ERROR_ARGUMENT, "the range from %s to %s by %s steps away from its end",
                   wk_sym_text(number[START]).chars, wk_sym_text(number[END]).chars,
                   wk_sym_text(number[STEP]).chars);
}

static bool count_numbers(const wk_call *call, wick_sym *size) {
    double start = wk_arg_real(call, START);
    double end = wk_arg_real(call, END);
    double step = wk_arg_real(call, STEP);
    if (!isfinite(start) || !isfinite(end) || !isfinite(step))
        return fail_range(call, WICK_ERROR_ARGUMENT, "is not finite");
    if (step == 0) return wk_fail(WICK_ERROR_ARGUMENT, "step cannot be 0");

    int64_t count =
        all_integers(call)
            ? count_integers(wk_arg_int(call, START), wk_arg_int(call, END), wk_arg_int(call, STEP))
            : count_reals(start, end, step);
    if (count < 0) return fail_range(call, WICK_ERROR_ARGUMENT, "steps away from its end");
    if (count == INT64_MAX) return fail_range(call, WICK_ERROR_OVERFLOW, "has too many elements");
    *size = sym_of(count);
    return true;
}

static wick_dtype usual_dtype(const wk_call *call, int64_t count) {
    double start = wk_arg_real(call, START);
    if (fmax(fabs(start), fabs(wk_arg_real(call, END))) > FLT_MAX) return WICK_FLOAT64;
    return wk_dtype_of_range(start, wk_arg_real(call, STEP), count, all_integers(call));
}

static int arange_shape(wk_call *call, wk_layout *result) {
    if (wk_arg_dtype(call, OPTIONS) == WICK_BOOL8)
        return wk_fail(WICK_ERROR_DTYPE, "a range cannot have dtype bool");
    wick_sym size;
    bool symbolic = false;
    for (int at = END; at <= STEP; at++) symbolic |= call->args[at].kind == WICK_VALUE_SYM;
    if (!(symbolic ? count_symbols : count_numbers)(call, &size)) return false;
    wick_dtype usual = symbolic ? WICK_FLOAT32 : usual_dtype(call, sym_value(size));
    return wk_creation_layout(call, usual, &size, 1, result);
}

typedef struct ramp {
    const wk_ramp_kernels *kernels;
    wk_convert_fn *convert;
    const wick_tensor *result;
    int64_t first, origin;
    wick_value start, step;
} ramp;

static void fill_ramp_part(void *context, int64_t begin, int64_t end) {
    enum { TILE = 512 };
    const ramp *r = context;
    _Alignas(WK_CACHE_LINE) union {
        int64_t integers[TILE];
        double reals[TILE];
    } tile;
    char *data = wk_data(r->result);
    for (int64_t at = begin; at < end; at += TILE) {
        int64_t first = r->first + at;
        int count = (int)wk_min(TILE, end - at);
        if (r->start.kind == WICK_VALUE_FLOAT)
            r->kernels->reals(tile.reals, r->start.as.real, r->step.as.real, first - r->origin,
                              count);
        else
            r->kernels->integers(tile.integers, r->start.as.integer, r->step.as.integer,
                                 first - r->origin, count);
        r->convert(data + first * wk_itemsize(wk_dtype(r->result)), &tile, count);
    }
}

bool wk_fill_ramp(wick_tensor *result, int64_t begin, int64_t end, wick_value start,
                  wick_value step, int64_t origin) {
    wick_dtype made = start.kind == WICK_VALUE_FLOAT ? WICK_FLOAT64 : WICK_INT64;
    if (wk_device_of(result)) {
        wick_tensor part = wk_narrowed(result, 0, (wk_range){begin, end});
        return begin == end ||
               WK_GPU_MAP(&part, made,
                          made == WICK_INT64 ? "y = start + (ulong)(first + i) * step;"
                                             : "y = start + (double)(first + i) * step;",
                          {"start", start, made}, {"step", step, made},
                          {"first", WICK_INT(begin - origin), WICK_INT64});
    }
    ramp r = {wk_ramp(), wk_convert()->run[made][wk_dtype(result)], result, begin, origin, start,
              step};
    return wk_parallel_for(end - begin, WK_GRAIN, fill_ramp_part, &r);
}

/* Whether float64 holds every value, and every multiple of the step on the way, exactly. */
static bool exact_as_reals(const wk_call *call) {
    return fabs(wk_arg_real(call, START)) < 0x1p52 && fabs(wk_arg_real(call, END)) < 0x1p52;
}

static bool arange_run(wk_call *call, wick_tensor *const *results) {
    /* Vector units convert from float64 faster than from int64. */
    bool integers =
        all_integers(call) && !(wk_is_floating(wk_dtype(results[0])) && exact_as_reals(call));
    wick_value start = integers ? call->args[START] : WICK_FLOAT(wk_arg_real(call, START));
    wick_value step = integers ? call->args[STEP] : WICK_FLOAT(wk_arg_real(call, STEP));
    return wk_fill_ramp(wk_created(call, results[0]), 0, wk_count(results[0]), start, step, 0);
}

WK_OP(arange) = {
    {.name = "arange",
     .family = "creation",
     .summary = "Evenly spaced values from start up to, but not including, end",
     .details = "Element i is start + i * step, computed exactly if all three numbers are integers "
                "and otherwise in float64, then converted to the dtype.",
     .result_dtype = WK_RANGE_DTYPE,
     .example = "torch arange 3 --start 1 --step 0.5 --print",
     .example_output = "[1.0,1.5,2.0,2.5]"},
    WK_PARAMS(WK_POSITIONAL("end", NUMBER, "where the values stop", .symbolic = true),
              WK_OPTION("start", NUMBER, "the first value", WK_DEFAULT_INT(0), .symbolic = true),
              WK_OPTION("step", NUMBER, "the distance from a value to the next", WK_DEFAULT_INT(1),
                        .symbolic = true),
              WK_RANGE_OPTIONS),
    WK_KERNEL(arange_shape, arange_run, arange_run),
};
