#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format(&wk_netcdf_format, data, size, NULL);
    return 0;
}
