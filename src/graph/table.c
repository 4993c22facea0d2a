/* Looking ops up. The table itself is collected from the definitions by cmake/op_table.cmake. */
#include "graph/op.h"

#include <stdlib.h>
#include <string.h>

const wick_op *wick_op_at(size_t index) { return index < wk_op_count ? wk_op_table[index] : NULL; }

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, (*(const wick_op *const *)entry)->schema.name);
}

const wick_op *wick_op_find(const char *name) {
    if (!wk_present(name, "the op's name")) return NULL;
    const wick_op *const *entry =
        bsearch(name, wk_op_table, wk_op_count, sizeof(const wick_op *), compare_name);
    return entry ? *entry : wk_fail_null(WICK_ERROR_ARGUMENT, "there is no op '%.40s'", name);
}

const wick_schema *wick_op_schema(const wick_op *op) {
    return wk_present(op, "the op") ? &op->schema : NULL;
}

const wick_param *wick_op_param(const wick_op *op, size_t index) {
    return wk_present(op, "the op") && index < (size_t)op->param_count ? &op->params[index] : NULL;
}
