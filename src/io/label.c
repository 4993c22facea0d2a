#include "io/label.h"

#include <stdint.h>

enum { ESCAPE_BYTES = 4 }; /* and no character is longer */

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool steers_line = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return !control && !steers_line && !surrogate && code <= 0x10ffff;
}

/* The bytes of the printable character that starts here, or 0. */
static size_t printable_length(const unsigned char *at, size_t left) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0x80) return is_printable(*at);
    size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    if (length == 0 || length > left) return 0;
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (at[i] >> 6 != 2) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    return code >= smallest[length] && is_printable(code) ? length : 0;
}

/* Takes one character, or escapes one byte, from the name. */
static size_t write_next(char *out, wk_span *name) {
    static const char digits[] = "0123456789abcdef";
    const unsigned char *at = (const unsigned char *)name->data;
    size_t length = printable_length(at, name->length);
    const char escape[ESCAPE_BYTES] = {'\\', 'x', digits[*at >> 4], digits[*at & 15]};
    size_t written = length ? length : ESCAPE_BYTES;
    if (out) memcpy(out, length ? name->data : escape, written);
    name->data += length ? length : 1;
    name->length -= length ? length : 1;
    return written;
}

size_t wk_write_label(char *out, wk_span name) {
    size_t used = 0;
    while (name.length) used += write_next(out ? out + used : NULL, &name);
    return used;
}

wk_quoted wk_quote(wk_span name) {
    wk_quoted quoted = {{0}};
    size_t used = 0;
    while (name.length && used + ESCAPE_BYTES + sizeof "..." <= sizeof quoted.chars)
        used += write_next(quoted.chars + used, &name);
    if (name.length) memcpy(quoted.chars + used, "...", sizeof "...");
    return quoted;
}
