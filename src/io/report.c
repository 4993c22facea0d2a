#include "io/report.h"

#include <stdarg.h>
#include <stdio.h>

bool wk_write_out(wick_write_fn *write, void *context, const void *bytes, size_t count) {
    return count == 0 || write(context, bytes, count) ||
           wk_fail(WICK_ERROR_IO, "cannot write the output");
}

void wk_warn(const wick_load_opts *opts, const char *format, ...) {
    if (!opts->warn) return;
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    opts->warn(opts->context, message);
}

wk_excerpt wk_excerpt_of(const char *bytes, size_t count) {
    wk_excerpt excerpt = {{0}};
    wk_cut_label(excerpt.chars, sizeof excerpt.chars, (wk_span){bytes, count}, true);
    return excerpt;
}
