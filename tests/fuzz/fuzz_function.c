/* The .wick reader. */
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wick_function *function = wick_function_load_bytes(data, size, NULL);
    collected text = {0};
    if (function && wick_function_save_stream(function, NULL, collect, &text, NULL) == WICK_OK) {
        wick_function *again = wick_function_load_bytes(text.data, text.size, NULL);
        demand(again, "a saved function loads");
        wick_function_release(again);
    }
    free(text.data);
    wick_function_release(function);
    return 0;
}
