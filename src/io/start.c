/* Telling from its start that a stream, which may have no end, is not worth reading. */
#include "base/error.h"
#include "io/codec/encoding.h"
#include "io/codec/gzip.h"
#include "io/open.h"

bool wk_check_start(const char *bytes, size_t count, const char *name, const wick_load_opts *opts) {
    wk_source start = {bytes, count, .only_start = true};
    if (opts->raw != WICK_NO_DTYPE || opts->encoding || wk_is_gzip(&start) ||
        wk_binary_format_of(&start))
        return true;
    /* Whether text is of any use shows only at its end. */
    bool ok = wk_decode_text(&start) &&
              (!memchr(start.data, 0, start.size) || wk_format_to_read(&start, name));
    wk_source_close(&start);
    return ok;
}

wick_status wick_check_start(const void *bytes, size_t count, const char *name,
                             const wick_load_opts *opts) {
    wick_load_opts known;
    bool ok = wk_present(bytes, "input") && wk_read_load_options(&known, opts) &&
              wk_check_start(bytes, count, name, &known);
    if (!ok && name) wk_error_prefix(name);
    return wk_status(ok);
}
