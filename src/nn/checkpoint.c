/* A module's state as an archive, under the names of PyTorch's state_dict. */
#include "base/memory.h"
#include "nn/state.h"

#include <stdlib.h>

wick_archive *wick_module_state(wick_module *module) {
    wick_tensor **values = wk_present(module, "the module") ? wk_read_state(module) : NULL;
    if (!values) return NULL;
    wick_archive *archive = wick_archive_new();
    bool ok = archive != NULL;
    for (int64_t i = 0; ok && i < module->state_count; i++)
        ok = wick_archive_add(archive, module->state[i].name, values[i]) == WICK_OK;
    wk_free_state(module, values);
    if (ok) return archive;
    wick_archive_free(archive);
    return NULL;
}

typedef struct loading {
    const wick_module *module;
    const wick_archive *archive;
} loading;

static bool check_names(const loading *job) {
    int64_t count = wick_archive_count(job->archive);
    bool *used = wk_calloc((size_t)count + 1, sizeof *used);
    bool ok = used != NULL;
    for (int64_t i = 0; ok && i < job->module->state_count; i++) {
        const char *name = job->module->state[i].name;
        int64_t index = wick_archive_find(job->archive, name);
        ok = index >= 0 || wk_fail(WICK_ERROR_ARGUMENT, "the checkpoint lacks '%s'", name);
        if (ok) used[index] = true;
    }
    for (int64_t i = 0; ok && i < count; i++) {
        if (!used[i])
            ok = wk_fail(WICK_ERROR_ARGUMENT, "the checkpoint has '%.200s', which the module lacks",
                         wick_archive_entry(job->archive, i)->label);
    }
    free(used);
    return ok;
}

static bool load_values(void *context, wick_tensor *const *before, wick_tensor **after) {
    (void)before;
    const loading *job = context;
    for (int64_t i = 0; i < job->module->state_count; i++) {
        const wk_named_slot *named = &job->module->state[i];
        wick_tensor *stored =
            wick_archive_load(job->archive, wick_archive_find(job->archive, named->name));
        after[i] = wk_copy_for_slot(named->slot, stored);
        wick_release(stored);
        if (after[i]) continue;
        wk_error_prefix(named->name);
        return false;
    }
    return true;
}

wick_status wick_module_load_state(wick_module *module, const wick_archive *archive) {
    loading job = {module, archive};
    return wk_status(wk_present(module, "the module") && wk_present(archive, "the archive") &&
                     check_names(&job) && wk_rewrite_state(module, load_values, &job));
}
