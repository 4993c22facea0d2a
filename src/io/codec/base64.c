#include "io/codec/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool wk_from_base64(wk_span text, char *into, size_t *count) {
    unsigned held = 0, bits = 0;
    *count = 0;
    for (size_t i = 0; i < text.length && text.data[i] != '='; i++) {
        const char *digit = memchr(digits, text.data[i], sizeof digits - 1);
        if (!digit) return false;
        held = held << 6 | (unsigned)(digit - digits);
        if ((bits += 6) >= 8) into[(*count)++] = (char)(held >> (bits -= 8));
    }
    return true;
}

void wk_to_base64(wk_span bytes, char *into) {
    for (size_t i = 0; i < bytes.length; i += 3) {
        unsigned held = 0;
        for (size_t k = 0; k < 3; k++)
            held = held << 8 | (i + k < bytes.length ? (unsigned char)bytes.data[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            *into++ = (char)(i + k <= bytes.length ? digits[held >> (18 - 6 * k) & 63] : '=');
    }
    *into = '\0';
}
