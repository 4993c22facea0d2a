#include "io/encoding.h"

#include "base/common.h"
#include "base/error.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, LAST_CHARACTER = 0x10ffff };

typedef struct encoding {
    const char *mark;
    size_t width; /* of a code unit, and of the mark */
    bool big_endian;
} encoding;

static uint32_t unit_at(const encoding *from, const char *at) {
    uint32_t unit = 0;
    for (size_t i = 0; i < from->width; i++)
        unit = unit << 8 | (unsigned char)at[from->big_endian ? i : from->width - 1 - i];
    return unit;
}

static bool is_high_surrogate(uint32_t unit) { return unit >> 10 == 0xd800 >> 10; }
static bool is_low_surrogate(uint32_t unit) { return unit >> 10 == 0xdc00 >> 10; }

static char *put_utf8(char *out, uint32_t code) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (code > LAST_CHARACTER || is_high_surrogate(code) || is_low_surrogate(code))
        code = REPLACEMENT_CHARACTER;
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[trailing] | code >> (6 * trailing));
    while (trailing--) *out++ = (char)(0x80 | (code >> (6 * trailing) & 0x3f));
    return out;
}

static bool transcode(wk_source *source, const encoding *from) {
    if (source->size % from->width)
        return wk_fail(WICK_ERROR_FORMAT, "the UTF-%zu text is cut short", 8 * from->width);
    wk_storage *utf8 = wk_storage_new(source->size / 2 * 3);
    if (!utf8) return false;
    char *out = utf8->data;
    const char *end = source->data + source->size;
    for (const char *at = source->data + from->width; at < end;) {
        uint32_t code = unit_at(from, at);
        at += from->width;
        if (is_high_surrogate(code) && at < end && is_low_surrogate(unit_at(from, at))) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(from, at) & 0x3ff));
            at += from->width;
        }
        out = put_utf8(out, code);
    }
    return wk_source_replace(source, utf8, (size_t)(out - utf8->data));
}

bool wk_decode_text(wk_source *source) {
    static const encoding encodings[] = {
        {"\xff\xfe\0\0", 4, false},
        {"\0\0\xfe\xff", 4, true},
        {"\xff\xfe", 2, false},
        {"\xfe\xff", 2, true},
    };
    for (const encoding *from = encodings; from < encodings + WK_COUNT(encodings); from++) {
        if (wk_source_starts(source, from->mark, from->width)) return transcode(source, from);
    }
    if (wk_source_starts(source, "\xef\xbb\xbf", 3)) {
        source->data += 3;
        source->size -= 3;
    }
    return true;
}
