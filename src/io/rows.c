/* The rows that a mask or an index chooses, of a tensor or of all in an archive. */
#include "base/error.h"
#include "io/export.h"
#include "io/report.h"

#include <inttypes.h>
#include <wick/ops.h>
#include <wick/scope.h>

/* A table holds a mask as zeros and ones. */
static bool check_index(wick_scope *scope, wick_tensor *index, int64_t rows) {
    int64_t most = 2;
    if (rows > 2 && wk_count(index) == rows &&
        wick_item_int(wick_own(scope, wick_amax(index, NULL)), &most) != WICK_OK)
        return false;
    return most > 1 || wk_fail(WICK_ERROR_DTYPE, "rows has a 0 or 1 for each row, and may be a "
                                                 "mask or an index; cast a mask to bool");
}

static wick_tensor *index_of(wick_scope *scope, wick_tensor *choice, int64_t rows) {
    if (wk_ndim(choice) > 2 || (wk_ndim(choice) == 2 && wk_size(choice, 1) != 1))
        return wk_fail_null(WICK_ERROR_SHAPE, "rows must be a vector, not %s",
                            wk_shape_text(&choice->layout).chars);
    if (wk_is_floating(wk_dtype(choice)))
        return wk_fail_null(WICK_ERROR_DTYPE, "rows must be bool or integers, not %s",
                            wick_dtype_name(wk_dtype(choice)));
    if (!(choice = wick_own(scope, wick_flatten(choice, NULL)))) return NULL;
    if (wk_dtype(choice) != WICK_BOOL8) return check_index(scope, choice, rows) ? choice : NULL;
    if (wk_count(choice) != rows)
        return wk_fail_null(WICK_ERROR_SHAPE,
                            "the mask has %" PRId64 " elements, and there are %" PRId64 " rows",
                            wk_count(choice), rows);
    return wick_own(scope, wick_flatten(wick_own(scope, wick_nonzero(choice, NULL)), NULL));
}

wick_tensor *wk_choose_rows(wick_tensor *tensor, wick_tensor *choice) {
    if (!tensor || !choice) return wick_retain(tensor);
    if (wk_ndim(tensor) == 0) return wk_fail_null(WICK_ERROR_SHAPE, "a 0-d tensor has no rows");
    wick_scope *scope = wk_check_values(choice) ? wick_scope_new() : NULL;
    wick_tensor *index = scope ? index_of(scope, choice, wk_size(tensor, 0)) : NULL;
    wick_tensor *chosen = index ? wick_index_select(tensor, index, NULL) : NULL;
    wick_scope_free(scope);
    return chosen;
}

wick_archive *wk_archive_of_rows(const wick_archive *archive, const wick_save_opts *opts) {
    wick_archive *chosen = wick_archive_new();
    if (!chosen) return NULL;
    chosen->join = archive->join;
    chosen->has_header = archive->has_header;
    bool ok = true;
    for (int64_t i = 0; ok && i < archive->entries.count; i++) {
        const wk_entry *entry = archive->entries.items[i];
        if (entry->is_text) {
            wk_warn(&(wick_load_opts){.warn = opts->warn, .context = opts->context},
                    "left out %.100s (%s)", entry->about.label, entry->about.stored_as);
            continue;
        }
        wick_tensor *whole = wk_load_entry(archive, entry, true);
        ok = wk_archive_add_tensor(chosen, wk_span_of(entry->about.name),
                                   wk_choose_rows(whole, opts->rows));
        if (whole && !ok && !archive->join) wk_blame_entry(archive, entry);
        wick_release(whole);
    }
    return wk_keep_archive_if(chosen, ok);
}
