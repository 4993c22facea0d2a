#include "ops/index/on_gpu.h"

#include "gpu/map.h"
#include "gpu/move.h"
#include "gpu/sort.h"
#include "graph/formula/inner.h"
#include "ops/temporary.h"

bool wk_check_index_on_gpu(wk_call *call, wick_tensor *index, int64_t limit, wick_value ignored,
                           bool *in_range) {
    *in_range = true;
    if (wk_count(index) == 0 || wk_is_known_below(index->storage, limit)) return true;
    const wick_arg names[] = {
        {"index", WICK_TENSOR(index)}, {"limit", WICK_INT(limit)}, {"ignored", ignored}};
    wick_tensor *any = wk_temp(call, wk_tensor_empty(WICK_BOOL8, NULL, 0));
    const char *text = ignored.kind
                           ? "i = to(index, int64); any(((i < 0) | (i >= limit)) & (i != ignored))"
                           : "i = to(index, int64); any((i < 0) | (i >= limit))";
    bool ok = any && wk_write_formula(call, any, text, names, WK_COUNT(names));
    *in_range = ok && !*wk_data(any);
    return ok;
}

bool wk_sums_suit_gpu(const wk_call *call) {
    int64_t positions = wk_count(wk_arg_tensor(call, 1));
    return call->device->has_float64 && wk_is_floating(wk_arg_layout(call, 0)->dtype) &&
           positions > 0 && positions <= WK_GPU_MOST_SORTED;
}

/* Sorting the positions lists each entry's terms, so nothing need be atomic. */
bool wk_add_up_on_gpu(wk_call *call, const wk_gpu_sums *s, wick_tensor *result) {
    /* clang-format off */
    static const char text[] = WK_GPU_TEXT(
        position entry = i / width % entries, first = i / width / entries * count, uses = 0;
        COUNT_BELOW(start, keys, count, entry, false);
        if (has_initial) y = initial[i];
        for (; entry != skipped && start + uses < count && keys[start + uses] == entry; uses++)
            y += factor * terms[(first + order[start + uses]) * width + i % width];
        if (averages && uses > 1) y *= 1.0 / uses;);
    /* clang-format on */
    int64_t count = wk_count(s->positions);
    wick_dtype dtype = wk_working_float(wk_dtype(result));
    wick_tensor *keys = wk_temp(call, wk_gpu_row_major(s->positions, WICK_INT64));
    wick_tensor *terms = keys ? wk_temp(call, wk_gpu_row_major(s->terms, dtype)) : NULL;
    wk_sorted sorted = {0};
    bool ok = terms && wk_gpu_sort(keys, count, &sorted) &&
              WK_GPU_MAP(result, WICK_FLOAT64, text, {"keys", WICK_TENSOR(sorted.keys)},
                         {"order", WICK_TENSOR(sorted.order)}, {"terms", WICK_TENSOR(terms)},
                         {"initial", WICK_TENSOR(s->initial ? s->initial : terms), dtype},
                         {"has_initial", WICK_INT(s->initial != NULL)}, {"count", WICK_INT(count)},
                         {"entries", WICK_INT(s->entries)}, {"width", WICK_INT(s->width)},
                         {"factor", WICK_FLOAT(s->factor)}, {"skipped", WICK_INT(s->skipped)},
                         {"averages", WICK_INT(s->averages)});
    wick_release(sorted.keys);
    wick_release(sorted.order);
    return ok;
}
