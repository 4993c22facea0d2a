#include "gpu/product.h"

#include "gpu/kernel.h"

enum { SIDE = 16 };

static void emit_tile(wk_kernel *k, const char *tile, const wk_gpu_matrices *m, wick_dtype dtype,
                      const char *row, const char *column, const char *is_inside) {
    wick_dtype lane = wk_working_float(dtype);
    wk_emit(k, "%s[down][across] = 0;\nif (%s) {\nposition at = matrix * %s;", tile, is_inside,
            wk_word(k, m->stride).text);
    wk_emit(k, "at += (%s) * %s;", row, wk_word(k, m->by_columns ? 1 : m->lead).text);
    wk_emit(k, "at += (%s) * %s;", column, wk_word(k, m->by_columns ? m->lead : 1).text);
    wk_place place = {m->offset, {1, {1}, {1}}, "at", .width = 1};
    wk_code value = wk_emit_convert(k, wk_emit_read(k, m->storage, dtype, &place), dtype, lane, 1);
    wk_emit(k, "%s[down][across] = %s[0];\n}", tile, value.text);
}

/* A group makes a square of results from squares of the factors in shared memory. The sums of those
 * squares are added in float64 where there is one, so that the error does not grow with the depth.
 */
bool wk_gpu_multiply_by_tiles(wk_device *device, const wk_gpu_product *p) {
    int64_t wide = wk_ceil_div(p->columns, SIDE), high = wk_ceil_div(p->rows, SIDE);
    wick_dtype sum = device->has_float64 ? WICK_FLOAT64 : WICK_FLOAT32;
    wk_kernel k;
    wk_kernel_begin(&k, device, (int64_t)p->count * p->rows * p->columns);
    wk_emit(&k, "enum { SIDE = %d };\ntypedef %s T;\nSHARED T a[SIDE][SIDE], b[SIDE][SIDE];", SIDE,
            p->dtype == WICK_FLOAT64 ? "double" : "float");
    wk_emit(&k, "position rows = %s;", wk_word(&k, p->rows).text);
    wk_emit(&k, "position columns = %s;", wk_word(&k, p->columns).text);
    wk_emit(&k, "position depth = %s;", wk_word(&k, p->depth).text);
    wk_emit(&k, "position wide = %s;", wk_word(&k, wide).text);
    wk_emit(&k, "position high = %s;", wk_word(&k, high).text);
    wk_emit(&k,
            "int down = THREAD / SIDE, across = THREAD %% SIDE;\n"
            "position matrix = GROUP / wide / high, row = GROUP / wide %% high * SIDE + down;\n"
            "position column = GROUP %% wide * SIDE + across;\n"
            "%s total[1] = {0};\nfor (position done = 0; done < depth; done += SIDE) {",
            wk_type_name(sum));
    emit_tile(&k, "a", &p->a, p->dtype, "row", "done + across",
              "row < rows && done + across < depth");
    emit_tile(&k, "b", &p->b, p->dtype, "done + down", "column",
              "column < columns && done + down < depth");
    wk_emit(&k, "BARRIER;\nT part = 0;\n"
                "for (int j = 0; j < SIDE; j++) part = fma(a[down][j], b[j][across], part);\n"
                "total[0] += part;\nBARRIER;\n}\nif (row >= rows || column >= columns) return;");
    wk_emit(&k, "position at = matrix * %s;", wk_word(&k, p->c.stride).text);
    wk_emit(&k, "at += row * %s + column;", wk_word(&k, p->c.lead).text);
    wk_emit_write(&k, p->c.storage, p->dtype,
                  &(wk_place){p->c.offset, {1, {1}, {1}}, "at", .width = 1},
                  wk_emit_convert(&k, wk_code_of("total"), sum, p->dtype, 1));
    return wk_kernel_run(&k, p->count * wide * high);
}
