/* Every row against every row, for any reducer of pairs. */
#include "iter/reduce.h"

enum {
    BLOCK_BYTES = 128 << 10
}; /* of the second operand, which stays in L2 while the first passes */

static wick_tensor narrowed(const wick_tensor *tensor, int64_t start, int64_t length) {
    wick_tensor part = {.storage = tensor->storage, .layout = tensor->layout};
    part.layout.offset = sym_add(part.layout.offset, sym_mul(sym_of(start), part.layout.stride[1]));
    part.layout.size[1] = sym_of(length);
    return part;
}

bool wk_reduce_all_pairs(const wk_reduction *whole) {
    const wick_tensor *second = whole->inputs[1];
    int64_t rows = wk_size(second, 1);
    int64_t block =
        wk_max(8, BLOCK_BYTES / wk_max(1, wk_size(second, 2) * wk_itemsize(wk_dtype(second))));
    for (int64_t start = 0; start < rows && wk_count(whole->results[0]) > 0; start += block) {
        int64_t length = wk_min(block, rows - start);
        wick_tensor input = narrowed(second, start, length);
        wick_tensor result = narrowed(whole->results[0], start, length);
        wk_layout shape = *whole->shape;
        shape.size[1] = sym_of(length);
        wk_reduction part = *whole;
        part.inputs[1] = &input;
        part.results[0] = &result;
        part.shape = &shape;
        if (!wk_reduce(&part)) return false;
    }
    return true;
}
