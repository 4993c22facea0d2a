#include "base/library.h"

#include "base/error.h"
#include "base/lock.h"

#include <dlfcn.h>
#include <sched.h>

/* As it loads, OpenBLAS starts a spinning thread for each further CPU that the loading thread may
 * use. So that thread may use only one for the moment. */
static void *open_on_one_cpu(const char *library) {
    cpu_set_t allowed, one;
    int cpu = sched_getcpu();
    CPU_ZERO(&one);
    if (cpu >= 0) CPU_SET(cpu, &one);
    bool confined = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                    sched_setaffinity(0, sizeof one, &one) == 0;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (confined) sched_setaffinity(0, sizeof allowed, &allowed);
    return handle;
}

bool wk_load_functions(const char *library, const char *package, const char *const *names,
                       wk_any_fn **functions, int count) {
    void *handle = open_on_one_cpu(library);
    int found = 0;
    while (handle && found < count && (functions[found] = (wk_any_fn *)dlsym(handle, names[found])))
        found++;
    return found == count || wk_fail(WICK_ERROR_UNSUPPORTED, "this needs %s (on Debian, %s): %s",
                                     library, package, dlerror());
}

WK_LOCK(loading)

bool wk_load_once(atomic_bool *loaded, const char *library, const char *package,
                  const char *const *names, wk_any_fn **functions, int count) {
    lock_loading();
    bool ok = *loaded || wk_load_functions(library, package, names, functions, count);
    *loaded = ok;
    unlock_loading();
    return ok;
}
