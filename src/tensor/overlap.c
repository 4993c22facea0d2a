#include "tensor/overlap.h"

bool wk_may_overlap_itself(const wick_tensor *tensor) {
    if (wk_count(tensor) == 0) return false;
    /* No two elements meet if each dim steps past all that the dims inside it reach. */
    for (int d = 0; d < wk_ndim(tensor); d++) {
        if (wk_size(tensor, d) == 1) continue;
        int64_t reach = 0;
        for (int inner = 0; inner < wk_ndim(tensor); inner++) {
            if (inner != d && wk_step(tensor, inner) <= wk_step(tensor, d)) {
                reach += wk_step(tensor, inner) * (wk_size(tensor, inner) - 1);
            }
        }
        if (wk_step(tensor, d) <= reach) return true;
    }
    return false;
}

static uintptr_t span(const wick_tensor *tensor) {
    return sym_value(wk_extent(&tensor->layout)) * wk_itemsize(wk_dtype(tensor));
}

/* Whether the two keep to different bytes of a period that divides every stride, as two columns of
 * a matrix or two fields of an array of structs do. */
static bool interleave(const wick_tensor *a, const wick_tensor *b) {
    uintptr_t period = 0;
    for (int d = 0; d < wk_ndim(a); d++) period = (uintptr_t)wk_gcd((int64_t)period, wk_step(a, d));
    for (int d = 0; d < wk_ndim(b); d++) period = (uintptr_t)wk_gcd((int64_t)period, wk_step(b, d));
    if (period == 0) return false;
    uintptr_t phase_a = (uintptr_t)wk_data(a) % period;
    uintptr_t a_to_b = ((uintptr_t)wk_data(b) % period + period - phase_a) % period;
    return a_to_b >= (uintptr_t)wk_itemsize(wk_dtype(a)) &&
           period - a_to_b >= (uintptr_t)wk_itemsize(wk_dtype(b));
}

wk_overlap wk_overlap_of(const wick_tensor *a, const wick_tensor *b) {
    uintptr_t start_a = (uintptr_t)wk_data(a);
    uintptr_t start_b = (uintptr_t)wk_data(b);
    if (start_a + span(a) <= start_b || start_b + span(b) <= start_a || !span(a) || !span(b))
        return WK_APART;

    if (start_a == start_b && wk_dtype(a) == wk_dtype(b) && wk_same_shape(&a->layout, &b->layout) &&
        wk_has_strides(a, &b->layout))
        return WK_COINCIDE;
    return interleave(a, b) ? WK_APART : WK_ENTANGLED;
}
