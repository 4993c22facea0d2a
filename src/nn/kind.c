/* Finding a kind in the tables. */
#include "nn/kind.h"

static const wk_nn_kind *kind_at(size_t index) {
    static const wk_nn_kind *const tables[] = {wk_weighted_kinds, wk_norm_kinds,
                                               wk_weightless_kinds, wk_container_kinds,
                                               wk_optimizer_kinds};
    for (size_t i = 0; i < WK_COUNT(tables); i++)
        for (const wk_nn_kind *kind = tables[i]; kind->op.schema.name; kind++)
            if (index-- == 0) return kind;
    return NULL;
}

const wick_op *wick_nn_kind_at(size_t index) { return kind_at(index) ? &kind_at(index)->op : NULL; }

static const wk_nn_kind *find(const char *name, const char *family) {
    if (!name) return wk_fail_null(WICK_ERROR_ARGUMENT, "the kind's name is NULL");
    for (size_t i = 0; kind_at(i); i++) {
        if (strcmp(name, kind_at(i)->op.schema.name) == 0) return kind_at(i);
    }
    return wk_fail_null(WICK_ERROR_ARGUMENT, "there is no kind of %s named '%.40s'", family, name);
}

const wick_op *wick_nn_kind_find(const char *name) {
    const wk_nn_kind *kind = find(name, "module or optimizer");
    return kind ? &kind->op : NULL;
}

const wk_nn_kind *wk_find_nn_kind(const char *name, const char *family) {
    const wk_nn_kind *kind = find(name, family);
    if (!kind || strcmp(kind->op.schema.family, family) == 0) return kind;
    return wk_fail_null(WICK_ERROR_ARGUMENT, "%s is a kind of %s, not of %s", name,
                        kind->op.schema.family, family);
}
