#include "io/formats/onnx/wire.h"

#include "base/error.h"

static bool fail(const char *how) { return wk_fail(WICK_ERROR_FORMAT, "it is %s", how); }

bool wk_take_varint(wk_span *bytes, uint64_t *number) {
    *number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        if (bytes->length == 0) return fail("cut short inside a number");
        unsigned char byte = (unsigned char)*bytes->data;
        *bytes = wk_past(*bytes, 1);
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return fail("not ONNX: it has a number of over 64 bits");
}

static bool read_field(wk_span *rest, wk_field *field) {
    enum { VARINT, FIXED64, DELIMITED, FIXED32 = 5 };
    uint64_t tag, length;
    if (!wk_take_varint(rest, &tag)) return false;
    wk_span after = *rest;
    switch (tag >> 3 ? tag & 7 : 7) {
    case FIXED32: length = 4; break;
    case FIXED64: length = 8; break;
    case VARINT:
        if (!wk_take_varint(&after, &length)) return false;
        length = rest->length - after.length;
        break;
    case DELIMITED:
        if (!wk_take_varint(rest, &length)) return false;
        break;
    default: return fail("not ONNX: it has a field of no known kind");
    }
    if (length > rest->length) return fail("cut short inside a field");
    *field = (wk_field){tag >> 3, {rest->data, length}};
    *rest = wk_past(*rest, length);
    return true;
}

bool wk_next_field(wk_wire *message) {
    if (message->failed || message->rest.length == 0) return false;
    message->failed = !read_field(&message->rest, &message->field);
    return !message->failed;
}
