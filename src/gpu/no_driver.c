/* Stands in until a driver is linked: there is then no device but the CPU. */
#include "base/error.h"
#include "gpu/runtime.h"

#include <string.h>

#define WEAK __attribute__((weak))

static bool fail(void) { return wk_fail(WICK_ERROR_UNSUPPORTED, "the only device is cpu"); }

WEAK bool wk_find_device(const char *name, wk_device **device) {
    *device = NULL;
    return strcmp(name, "cpu") == 0 || fail();
}

WEAK bool wk_gpu_upload(wk_storage *to, size_t offset, const void *from, size_t bytes) {
    (void)to, (void)offset, (void)from, (void)bytes;
    return fail();
}

WEAK bool wk_gpu_download(void *to, wk_storage *from, size_t offset, size_t bytes) {
    (void)to, (void)offset, (void)from, (void)bytes;
    return fail();
}

WEAK bool wk_gpu_launch(wk_device *device, const wk_launch *launch) {
    (void)device, (void)launch;
    return fail();
}
