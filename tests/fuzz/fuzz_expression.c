/* Symbolic expressions. */
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = terminated(data, size);
    wick_sym_context *context = wick_sym_context_new();
    wick_value value = wick_sym_parse(context, text);
    char printed[4096];
    size_t length = value.kind ? wick_sym_format(value, printed, sizeof printed) : 0;
    if (length > 0 && length < sizeof printed) {
        (void)wick_sym_parse(context, printed);
        (void)wick_sym_hint(context, value);
    }
    wick_sym_context_free(context);
    free(text);
    return 0;
}
