/* Groups and windows on a device. Keys are numbered and ordered on the host, and data stays put. */
#include "graph/conditions/parts.h"

#include "gpu/reduce.h"
#include "plan/copy.h"
#include "plan/pending.h"

#include <string.h>

/* Each window is reduced by itself, so its length bounds the work for each element. */
enum { MOST_OVERLAP = 1024 };

bool wk_slices_suit_gpu(const wk_call *call, const wk_reduction *r) {
    int64_t size = sym_value(wk_reduced_length(r));
    for (int k = 0; k < r->input_count; k++) {
        if (!wk_device_of(r->inputs[k]) || wk_has_blocks(r->inputs[k]->storage)) return false;
    }
    if (!wk_has_condition(call, WK_WINDOW)) return size <= INT32_MAX;
    wk_windows windows = wk_windows_of(call, size);
    return windows.length / windows.step <= MOST_OVERLAP;
}

bool wk_gpu_by_window(const wk_reduction *r, const wk_windows *w) {
    return wk_gpu_reduce_segments(r, &(wk_segments){w->length, w->first, w->step});
}

static int32_t *integers_of(const wick_tensor *tensor) { return (int32_t *)wk_data(tensor); }

/* A counting sort. `starts` has two spare entries. Gives the size of the largest group, or 1. */
static int64_t order_members(const int32_t *numbers, int64_t count, int64_t groups, int32_t *starts,
                             int32_t *order) {
    memset(starts, 0, (groups + 2) * sizeof *starts);
    for (int64_t i = 0; i < count; i++) starts[numbers[i]]++;
    int64_t longest = 1;
    for (int64_t group = 0; group < groups; group++) longest = wk_max(longest, starts[group]);
    for (int64_t group = 0; group <= groups; group++) starts[group + 1] += starts[group];
    for (int64_t i = count; i-- > 0;) order[--starts[numbers[i]]] = (int32_t)i;
    return longest;
}

bool wk_gpu_by_group(const wk_reduction *r, const wk_groups *groups) {
    int64_t count = wk_count(groups->keys);
    wick_tensor *numbers = wk_number_keys(groups->index, groups->keys, groups->count);
    wick_tensor *lists[] = {wk_tensor_empty(WICK_INT32, &(int64_t){groups->count + 2}, 1),
                            wk_tensor_empty(WICK_INT32, &count, 1), NULL, NULL};
    bool ok = numbers && lists[0] && lists[1];
    int64_t longest = ok ? order_members(integers_of(numbers), count, groups->count,
                                         integers_of(lists[0]), integers_of(lists[1]))
                         : 0;
    for (int i = 0; ok && i < 2; i++)
        ok = (lists[2 + i] = wk_move_to(wk_device_of_reduction(r), lists[i])) != NULL;
    ok = ok && wk_gpu_reduce_segments(r, &(wk_segments){longest, .starts = lists[2]->storage,
                                                        .order = lists[3]->storage});
    wick_release(numbers);
    for (size_t i = 0; i < WK_COUNT(lists); i++) wick_release(lists[i]);
    return ok;
}
