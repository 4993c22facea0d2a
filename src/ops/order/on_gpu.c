#include "ops/order/on_gpu.h"

#include "gpu/map.h"
#include "gpu/sort.h"
#include "plan/pending.h"

bool wk_order_suits_gpu(const wk_call *call) {
    return call->device->has_float64 && wk_count(wk_arg_tensor(call, 0)) <= WK_GPU_MOST_SORTED;
}

/* A stand-in with the lines' dims last. */
static wick_tensor lines_last(const wick_tensor *tensor, wk_dims dims) {
    wick_tensor turned = {.storage = tensor->storage, .layout = tensor->layout};
    for (int turn = 0, to = 0; turn < 2; turn++) {
        for (int d = 0; d < wk_ndim(tensor); d++) {
            if (wk_has_dim(dims, d) != turn) continue;
            turned.layout.size[to] = tensor->layout.size[d];
            turned.layout.stride[to++] = tensor->layout.stride[d];
        }
    }
    return turned;
}

/* These give temporaries of the call. */

static bool sort_keys(wk_call *call, const wick_tensor *keys, int64_t length, wk_sorted *sorted) {
    *sorted = (wk_sorted){0};
    bool ok = keys && wk_gpu_sort(keys, length, sorted);
    sorted->keys = sorted->keys ? wk_temp(call, sorted->keys) : NULL;
    sorted->order = sorted->order ? wk_temp(call, sorted->order) : NULL;
    return ok && sorted->keys && sorted->order;
}

/* The lines one after another, as `dtype`. */
static wick_tensor *sort_lines(wk_call *call, const wk_lines *lines, wick_dtype dtype,
                               bool descending, wk_sorted *sorted) {
    wick_tensor turned = lines_last(lines->input, lines->dims);
    wick_tensor *dense = wk_temp(call, wk_gpu_row_major(&turned, dtype));
    wick_tensor *keys = dense ? wk_temp(call, wk_gpu_keys(dense, dtype, descending)) : NULL;
    return sort_keys(call, keys, lines->length, sorted) ? dense : NULL;
}

/* A line has `taken` results, whose positions are the first of `pitch` in `order`. */
static bool take(wick_tensor *values, wick_tensor *indices, const wick_tensor *dense,
                 int64_t length, wick_tensor *order, int64_t pitch, int64_t taken) {
    wick_tensor from = wk_as_bits(dense), to = values ? wk_as_bits(values) : from;
    const wk_gpu_name names[] = {{"order", WICK_TENSOR(order)},
                                 {"pitch", WICK_INT(pitch)},
                                 {"taken", WICK_INT(taken)},
                                 {"length", WICK_INT(length)},
                                 {"x", WICK_TENSOR(&from)}};
    return (!indices || wk_gpu_map(indices, WICK_INT32, "y = order[i / taken * pitch + i % taken];",
                                   names, 3)) &&
           (!values ||
            wk_gpu_map(&to, wk_dtype(&to),
                       "y = x[i / taken * length + order[i / taken * pitch + i % taken]];", names,
                       WK_COUNT(names)));
}

bool wk_take_sorted_on_gpu(wk_call *call, const wk_lines *lines, bool descending, bool unsorted) {
    wk_sorted sorted;
    wick_tensor *dense = sort_lines(call, lines, wk_dtype(lines->input), descending, &sorted);
    if (!dense) return false;
    wick_tensor values = lines_last(lines->values ? lines->values : lines->indices, lines->dims);
    wick_tensor indices = lines_last(lines->indices ? lines->indices : lines->values, lines->dims);
    int64_t taken = wk_count(&values) / lines->count, pitch = lines->length;
    wick_tensor *order = sorted.order;
    if (unsorted) {
        wick_tensor *first = wk_temp(call, wk_gpu_new_like(&values, WICK_INT32));
        if (!first || !take(NULL, first, dense, lines->length, order, pitch, taken) ||
            !sort_keys(call, first, taken, &sorted))
            return false;
        order = sorted.keys;
        pitch = taken;
    }
    return take(lines->values ? &values : NULL, lines->indices ? &indices : NULL, dense,
                lines->length, order, pitch, taken);
}

/* Sets `last`, the rank of the largest number of `line`, and whether NaNs spoil the result. */
#define FIND_LAST                                                                  \
    WK_GPU_TEXT(COUNT_BELOW(numbers, keys + line * length, length, nan, !has_nan); \
                bool is_spoilt = numbers < length && (!skipna || numbers == 0);    \
                position last = numbers - 1;)

/* clang-format off */
#define SORTED_NAMES(sorted, lines, dtype, skipna)                                              \
    {"keys", WICK_TENSOR((sorted).keys)}, {"order", WICK_TENSOR((sorted).order)},               \
    {"length", WICK_INT((lines)->length)}, {"skipna", WICK_INT(skipna)},                        \
    {"has_nan", WICK_INT(wk_is_floating(dtype))},                                               \
    {"nan", WICK_INT(wk_is_floating(dtype) ? wk_gpu_key_of_nan(dtype) : INT64_MAX), WICK_INT64}
/* clang-format on */

bool wk_median_on_gpu(wk_call *call, const wk_lines *lines, bool skipna) {
    /* clang-format off */
    static const char text[] = "position line = i;" FIND_LAST WK_GPU_TEXT(
        position rank = is_spoilt ? length - 1 : last / 2;
        COUNT_BELOW(first, keys + i * length, length, keys[i * length + rank], false);
        y = order[i * length + first];);
    /* clang-format on */
    wick_dtype dtype = wk_dtype(lines->values);
    wk_sorted sorted;
    wick_tensor *dense = sort_lines(call, lines, dtype, false, &sorted);
    wick_tensor *chosen = dense ? wk_temp(call, wk_gpu_new_like(lines->values, WICK_INT32)) : NULL;
    return chosen &&
           WK_GPU_MAP(chosen, WICK_INT32, text, SORTED_NAMES(sorted, lines, dtype, skipna)) &&
           take(lines->values, lines->indices, dense, lines->length, chosen, 1, 1);
}

bool wk_quantiles_on_gpu(wk_call *call, const wk_lines *lines, wick_dtype dtype,
                         const wk_choice *choice, const wick_tensor *fractions) {
    /* As wk_ranks_of and wk_blend. */
    /* clang-format off */
    static const char text[] = "position line = i % lines;" FIND_LAST WK_GPU_TEXT(
        enum { LINEAR, MIDPOINT, LOWER, HIGHER, NEAREST };
        double place = q[i / lines] * last;
        position low = min((position)place, last), high = min(low + (place > low), last);
        double weight = pick == LINEAR ? place - low : pick == MIDPOINT ? 0.5 : 0;
        if (pick == NEAREST) low = min((position)rint(place), last);
        if (pick == HIGHER) low = high;
        if (pick >= LOWER) high = low;
        if (is_spoilt) low = high = length - 1;
        double a = x[line * length + order[line * length + low]];
        double b = x[line * length + order[line * length + high]], gap = b - a;
        if (fabs(gap) < INFINITY) y = weight < 0.5 ? a + gap * weight : b - gap * (1 - weight);
        else y = weight == 0 ? a : a * (1 - weight) + b * weight;);
    /* clang-format on */
    wk_sorted sorted;
    wick_tensor *dense = sort_lines(call, lines, dtype, false, &sorted);
    wick_tensor *q = dense ? wk_temp(call, wk_move_to(call->device, fractions)) : NULL;
    return q &&
           WK_GPU_MAP(lines->values, WICK_FLOAT64, text,
                      SORTED_NAMES(sorted, lines, dtype, choice->skipna),
                      {"x", WICK_TENSOR(dense), wk_itemsize(dtype) == 2 ? WICK_FLOAT32 : dtype},
                      {"q", WICK_TENSOR(q)}, {"lines", WICK_INT(lines->count)},
                      {"pick", WICK_INT(choice->pick)});
}

bool wk_search_on_gpu(wk_call *call, wick_tensor *sorted, wick_tensor *values, wick_dtype dtype,
                      bool right, wick_tensor *places) {
    int last = wk_ndim(sorted) - 1;
    wick_tensor *keys = wk_temp(call, wk_gpu_keys(sorted, dtype, false));
    wick_tensor *wanted = keys ? wk_temp(call, wk_gpu_keys(values, dtype, false)) : NULL;
    return wanted &&
           WK_GPU_MAP(places, WICK_INT64,
                      "COUNT_BELOW(found, keys + i / per_row * length, length, wanted[i], right);"
                      "y = found;",
                      {"keys", WICK_TENSOR(keys)}, {"wanted", WICK_TENSOR(wanted)},
                      {"length", WICK_INT(wk_size(sorted, last))}, {"right", WICK_INT(right)},
                      {"per_row", WICK_INT(last > 0 ? wk_size(values, last) : wk_count(values))});
}
