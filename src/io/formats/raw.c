/* Bare elements, whose dtype, shape and offset the caller knows. */
#include "base/options.h"
#include "io/format.h"
#include "io/report.h"

/* Without a -1 the shape may leave bytes over, as when several arrays share a file. */
static bool read_shape(const wick_value *given, size_t bytes, wk_stored_array *array) {
    const int64_t *sizes = (const int64_t[]){-1};
    array->ndim = 1;
    if (given->kind != WICK_VALUE_UNSET &&
        !(wk_read_integers(given, "shape", &sizes, &array->ndim) && wk_check_rank(array->ndim)))
        return false;
    int inferred = -1;
    for (int d = 0; d < array->ndim; d++) {
        if (sizes[d] == -1 && inferred >= 0)
            return wk_fail(WICK_ERROR_SHAPE, "only one size of the shape can be -1");
        if (sizes[d] == -1) inferred = d;
        array->size[d] = sizes[d] == -1 ? 1 : sizes[d];
    }
    wk_layout layout;
    if (!wk_stored_layout(array, &layout)) return false;
    if (inferred < 0) return true;
    size_t unit = (size_t)(sym_value(wk_numel(&layout)) * wk_itemsize(array->type));
    if (unit == 0) return wk_fail(WICK_ERROR_SHAPE, "a size of -1 is ambiguous beside a size of 0");
    if (bytes % unit)
        return wk_fail(WICK_ERROR_FORMAT,
                       "its %zu bytes of data do not divide into %s %s of %zu bytes", bytes,
                       wick_dtype_name(array->type), array->ndim > 1 ? "rows" : "elements", unit);
    array->size[inferred] = (int64_t)(bytes / unit);
    return true;
}

bool wk_list_raw(wick_archive *archive, const wk_member *file, size_t size,
                 const wick_load_opts *opts) {
    wk_stored_array array = {.type = opts->raw, .big_endian = WK_BIG_ENDIAN_HOST};
    int64_t offset = 0;
    if (!wk_read_int(opts->offset, 0, INT64_MAX, &offset, "offset must be a count of bytes"))
        return false;
    size_t end = array.offset = (size_t)offset;
    if (end > size)
        return wk_fail(WICK_ERROR_FORMAT, "offset %zu is past its %zu bytes", end, size);
    if (!read_shape(&opts->shape, size - end, &array) || !wk_check_stored(&array, size, &end))
        return false;
    if (end < size && opts->strict)
        return wk_fail(WICK_ERROR_FORMAT,
                       "its last %zu bytes lie beyond the shape; make a size -1, or take that part "
                       "with torch load",
                       size - end);
    if (end < size) wk_warn(opts, "the last %zu bytes lie beyond the shape", size - end);
    return wk_archive_add_stored(archive, WK_NO_NAME, file, &array);
}
