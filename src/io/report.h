/* Messages that readers and writers share. */
#pragma once

#include "base/error.h"
#include "text/label.h"

#include <wick/io.h>

/* Reports errno as "cannot ACTION: reason", and gives false. */
bool wk_fail_errno(const char *action);

static inline wk_quoted wk_quote_name(const char *name) { return wk_quote(wk_span_of(name)); }

/* Puts a name's label before the current message, and gives false. */
static inline bool wk_blame(wk_span name) {
    wk_error_prefix(wk_quote(name).chars);
    return false;
}

/* The one way to call a writer, which sets no error of its own. */
bool wk_write_out(wick_write_fn *write, void *context, const void *bytes, size_t count);

WK_PRINTF(2) void wk_warn(const wick_load_opts *opts, const char *format, ...);

typedef struct wk_excerpt {
    char chars[48];
} wk_excerpt;

/* The start of some input, fit for a message: a short label. */
wk_excerpt wk_excerpt_of(const char *bytes, size_t count);
