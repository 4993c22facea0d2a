/* A kernel's text before it is written: the formats that make it, by their addresses, each with its
 * arguments. That is the key of the compiled kernel, so only a new one costs any formatting.
 *
 * A format lasts as long as the process, and has %d, %s, %%, and %p for text that lasts too. */
#pragma once

#include "base/common.h"

#include <stdarg.h>

/* Zeros are an empty one. Release `bytes` with free(). A failure sticks. */
typedef struct wk_script {
    char *bytes;
    size_t length, capacity;
    bool failed;
} wk_script;

void wk_script_add_line(wk_script *script, const char *format, va_list arguments);
void wk_script_append(wk_script *script, const void *bytes, size_t count);

/* Release it with free(). */
char *wk_script_text(const wk_script *script);
