/* The kernels that fill, that cut out a triangle, and that transpose. */
#include "gpu/move.h"

wick_dtype wk_moved_as(const wk_storage *storage, wick_dtype dtype) {
    static const wick_dtype of_size[] = {
        [1] = WICK_UINT8, WICK_INT16, [4] = WICK_INT32, [8] = WICK_INT64};
    return storage && wk_is_pending(storage) ? dtype : of_size[wk_itemsize(dtype)];
}

bool wk_gpu_fill_iter(wick_iter *it, wk_storage *target, const void *element) {
    if (it->numel == 0) return true;
    wk_iter_arrange(it);
    wick_dtype dtype = wk_moved_as(NULL, it->operand[0].dtype);
    wk_kernel k;
    int width = wk_kernel_begin_runs(&k, target->device, it->numel, it->size[0], dtype);
    wk_emit(&k, "%s same[%d];\nfor (int j = 0; j < %d; j++) same[j] = %s;", wk_type_name(dtype),
            width, width, wk_element_word(&k, element, dtype).text);
    wk_place place = wk_place_of(it, 0, width);
    wk_emit_write(&k, target, dtype, &place, wk_code_of("same"));
    return wk_kernel_run(&k, wk_ceil_div(it->numel / width, WK_GROUP_SIZE));
}

bool wk_gpu_triangle(wick_tensor *result, const wick_tensor *input, int64_t first_cut, bool lower) {
    int64_t rows = wk_size(input, wk_ndim(input) - 2);
    int64_t columns = wk_size(input, wk_ndim(input) - 1);
    wick_iter it;
    wk_iter_init(&it, &result->layout);
    wk_iter_add(&it, result);
    wk_iter_add(&it, input);
    wk_iter_merge(&it);
    wick_dtype dtype = wk_moved_as(input->storage, wk_dtype(input));

    wk_kernel k;
    int width = wk_kernel_begin_runs(&k, wk_device_of(result), it.numel, columns, dtype);
    wk_emit(&k, "position columns = %s;", wk_word(&k, columns).text);
    wk_emit(&k, "position above = i %% columns - i / columns %% %s;", wk_word(&k, rows).text);
    wk_emit(&k, "position cut = %s;", wk_word(&k, wk_max(first_cut, -rows)).text);
    wk_emit(&k, "bool lower = %s;", wk_word(&k, lower).text);
    wk_place target = wk_place_of(&it, 0, width), source = wk_place_of(&it, 1, width);
    wk_code values = wk_emit_read(&k, input->storage, dtype, &source);
    wk_emit(&k, "for (int j = 0; j < %d; j++) if ((above + j < cut) != lower) %s[j] = 0;", width,
            values.text);
    wk_emit_write(&k, result->storage, dtype, &target, values);
    return wk_kernel_run(&k, wk_ceil_div(it.numel / width, WK_GROUP_SIZE));
}

/* Opens a loop over a thread's elements of the tile, whose neighbours differ in `near`. */
static void open_tile_loop(wk_kernel *k, const char *row, const char *column) {
    wk_emit(k,
            "#pragma unroll\nfor (int turn = 0; turn < SIDE; turn += STEP) {\n"
            "int near = THREAD %% SIDE, far = THREAD / SIDE + turn;\n"
            "position row = top + %s, column = left + %s;\n"
            "if (row < rows && column < columns) {",
            row, column);
}

/* The place of the element at `row` and `column` of the group's matrix. */
static wk_place place_in_matrix(wk_kernel *k, const wick_iter *it, int operand) {
    wk_place whole = wk_place_of(it, operand, 1);
    wk_grid all = whole.grid, matrices = {all.ndim - 2};
    for (int d = 2; d < all.ndim; d++)
        matrices.size[d - 2] = all.size[d], matrices.stride[d - 2] = all.stride[d];
    wk_code base = wk_emit_offset(k, &matrices, "matrix");
    wk_emit(k, "%s += column * %s;", base.text,
            (operand ? wk_word(k, all.stride[0]) : wk_setting(k, 1)).text);
    wk_emit(k, "position at = %s + row * %s;", base.text,
            (operand ? wk_setting(k, 1) : wk_word(k, all.stride[1])).text);
    return (wk_place){whole.start, {1, {1}, {1}}, "at", .width = 1};
}

/* Through a tile in shared memory, so that neighbouring threads both read and write neighbours. Its
 * spare column puts the elements of each column in different banks. */
bool wk_gpu_transpose(const wick_iter *it, wk_storage *target, wk_storage *source) {
    wick_dtype to = it->operand[0].dtype, from = it->operand[1].dtype;
    int side = wk_itemsize(to) < 8 && wk_min(it->size[0], it->size[1]) >= 64 ? 64 : 32;
    int64_t across = wk_ceil_div(it->size[0], side), down = wk_ceil_div(it->size[1], side);
    wk_kernel k;
    wk_kernel_begin(&k, target->device, it->numel);
    wk_emit(&k, "enum { SIDE = %d, STEP = %d };\nSHARED %s tile[SIDE][SIDE + 1];", side,
            WK_GROUP_SIZE / side, wk_type_name(to));
    wk_emit(&k, "position columns = %s;", wk_word(&k, it->size[0]).text);
    wk_emit(&k, "position rows = %s;", wk_word(&k, it->size[1]).text);
    wk_code tiles[] = {wk_word(&k, across), wk_word(&k, down)};
    wk_code strip = wk_emit_quotient(&k, "GROUP", tiles[0], across);
    wk_emit(&k, "position matrix = %s;", wk_emit_quotient(&k, strip.text, tiles[1], down).text);
    wk_emit(&k, "position left = (GROUP - %s * %s) * SIDE, top = (%s - matrix * %s) * SIDE;",
            strip.text, tiles[0].text, strip.text, tiles[1].text);
    open_tile_loop(&k, "near", "far");
    wk_place place = place_in_matrix(&k, it, 1);
    wk_code value = wk_emit_convert(&k, wk_emit_read(&k, source, from, &place), from, to, 1);
    wk_emit(&k, "tile[far][near] = %s[0];\n}\n}\nBARRIER;", value.text);
    open_tile_loop(&k, "far", "near");
    place = place_in_matrix(&k, it, 0);
    wk_emit_write(&k, target, to, &place, wk_code_of("(tile[near] + far)"));
    wk_emit(&k, "}\n}");
    return wk_kernel_run(&k, it->numel / it->size[0] / it->size[1] * across * down);
}
