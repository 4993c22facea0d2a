#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format(&wk_parquet_format, data, size, &(wick_load_opts){.with_text = true});
    fuzz_format(&wk_parquet_format, data, size,
                &(wick_load_opts){.columns = "t,t.month", .keys = "k,t"});
    return 0;
}
