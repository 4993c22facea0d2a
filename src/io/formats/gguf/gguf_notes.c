/* GGUF's typed metadata, and its text. */
#include "base/memory.h"
#include "io/codec/little_endian.h"
#include "io/formats/gguf/gguf.h"
#include "io/report.h"
#include "text/number.h"
#include "text/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST_LIST = 8, LONGEST_SHOWN = 256, LIST_START = 12 };

const uint8_t wk_gguf_scalars[WK_GGUF_KIND_END] = {
    WICK_UINT8,   WICK_INT8,  WK_UINT16,        WICK_INT16, WK_UINT32,   WICK_INT32,
    WICK_FLOAT32, WICK_BOOL8, [10] = WK_UINT64, WICK_INT64, WICK_FLOAT64};

static bool take(wk_scanner *bytes, uint64_t count, int64_t size, wk_span *taken) {
    uint64_t length;
    if (__builtin_mul_overflow(count, size, &length) || length > (uint64_t)(bytes->end - bytes->at))
        return wk_fail(WICK_ERROR_FORMAT, "it is cut short inside its header, at byte %td",
                       bytes->at - bytes->start);
    *taken = (wk_span){bytes->at, length};
    bytes->at += length;
    return true;
}

bool wk_gguf_read_integer(wk_scanner *bytes, int width, uint64_t *number) {
    wk_span own = {0};
    bool ok = take(bytes, 1, width, &own);
    *number = ok ? wk_little_endian(own.data, width) : 0;
    return ok;
}

bool wk_gguf_read_string(wk_scanner *bytes, wk_span *string) {
    uint64_t length;
    return wk_gguf_read_integer(bytes, 8, &length) && take(bytes, length, 1, string);
}

static bool skip_values(wk_scanner *bytes, uint64_t kind, uint64_t count, int depth) {
    wk_span ignored;
    if (kind >= WK_GGUF_KIND_END)
        return wk_fail(WICK_ERROR_FORMAT, "its value is of the unknown type %" PRIu64, kind);
    if (wk_gguf_scalars[kind])
        return take(bytes, count, wk_itemsize(wk_gguf_scalars[kind]), &ignored);
    if (depth > DEEPEST_LIST)
        return wk_fail(WICK_ERROR_OVERFLOW, "its lists nest more than %d deep", DEEPEST_LIST);
    bool ok = true;
    for (uint64_t inner, length; ok && count > 0; count--)
        ok = kind == WK_GGUF_STRING ? wk_gguf_read_string(bytes, &ignored)
                                    : wk_gguf_read_integer(bytes, 4, &inner) &&
                                          wk_gguf_read_integer(bytes, 8, &length) &&
                                          skip_values(bytes, inner, length, depth + 1);
    return ok;
}

bool wk_gguf_read_note(wk_scanner *bytes, wk_gguf_note *note) {
    const char *start = bytes->at;
    uint64_t kind;
    if (!wk_gguf_read_string(bytes, &note->key)) return false;
    bool ok = wk_gguf_read_integer(bytes, 4, &kind);
    const char *value =
        bytes->at + (ok && kind == WK_GGUF_STRING && bytes->end - bytes->at >= 8 ? 8 : 0);
    if (!ok || !skip_values(bytes, kind, 1, 0)) return wk_blame(note->key);
    *note = (wk_gguf_note){note->key,
                           {value, (size_t)(bytes->at - value)},
                           (uint32_t)kind,
                           {start, (size_t)(bytes->at - start)}};
    return true;
}

static char *print_scalar(char *out, const char *value, wick_dtype type) {
    int size = (int)wk_itemsize(type);
    uint64_t bits = wk_little_endian(value, size), sign = UINT64_C(1) << (8 * size - 1);
    if (type == WICK_BOOL8) return stpcpy(out, bits ? "true" : "false");
    if (type == WICK_FLOAT32)
        return wk_print_element(out, &(uint32_t){(uint32_t)bits}, type, WK_STYLE_EXACT);
    if (type == WICK_FLOAT64) return wk_print_element(out, &bits, type, WK_STYLE_EXACT);
    if (wk_types[type].range) return wk_print_int(out, (int64_t)((bits ^ sign) - sign));
    return out + snprintf(out, WK_NUMBER_ROOM, "%" PRIu64, bits);
}

static char *print_list(char *out, wk_span list) {
    uint64_t kind = wk_little_endian(list.data, 4), count = wk_little_endian(list.data + 4, 8);
    wick_dtype type = kind < WK_GGUF_KIND_END ? wk_gguf_scalars[kind] : WICK_NO_DTYPE;
    if (!type || count > LONGEST_SHOWN ||
        count * (size_t)wk_itemsize(type) > list.length - LIST_START)
        return out + snprintf(out, WK_NUMBER_ROOM, "[%" PRIu64 " %s]", count,
                              type                     ? "numbers"
                              : kind == WK_GGUF_STRING ? "strings"
                                                       : "lists");
    *out++ = '[';
    for (int64_t i = 0; i < (int64_t)count; i++) {
        if (i) *out++ = ',';
        out = print_scalar(out, list.data + LIST_START + i * wk_itemsize(type), type);
    }
    return stpcpy(out, "]");
}

/* Metadata is UTF-8, so what is not becomes its label. */
static bool add_text(wk_metadata *all, wk_span key, wk_span value) {
    if (!wk_is_utf8(key))
        return wk_fail(WICK_ERROR_FORMAT, "the key '%s' is not UTF-8", wk_quote(key).chars);
    if (wk_is_utf8(value)) return wk_add_note(all, key, value);
    char *label = wk_malloc(value.length * sizeof "\\xff");
    bool ok = label && wk_add_note(all, key, (wk_span){label, wk_write_label(label, value)});
    free(label);
    return ok;
}

bool wk_gguf_add_note(wk_metadata *all, const wk_gguf_note *note) {
    char text[(LONGEST_SHOWN + 1) * WK_NUMBER_ROOM];
    if (note->kind == WK_GGUF_STRING) return add_text(all, note->key, note->value);
    const char *end = note->kind == WK_GGUF_ARRAY
                          ? print_list(text, note->value)
                          : print_scalar(text, note->value.data, wk_gguf_scalars[note->kind]);
    return add_text(all, note->key, (wk_span){text, (size_t)(end - text)});
}

int64_t wk_gguf_number(const wk_metadata *all, const char *key, int64_t otherwise) {
    const char *text = wk_find_note(all, key);
    return text ? wk_count_in(wk_span_of(text)) : otherwise;
}

bool wk_gguf_alignment(const wk_metadata *all, int64_t *alignment) {
    int64_t n = *alignment = wk_gguf_number(all, WK_GGUF_ALIGNMENT_KEY, WK_GGUF_USUAL_ALIGNMENT);
    return (n > 0 && n <= WK_GGUF_LARGEST_ALIGNMENT && (n % 8 == 0 || (n & (n - 1)) == 0)) ||
           wk_fail(WICK_ERROR_FORMAT,
                   WK_GGUF_ALIGNMENT_KEY " must be a power of two or a multiple of 8, up to %d",
                   WK_GGUF_LARGEST_ALIGNMENT);
}
