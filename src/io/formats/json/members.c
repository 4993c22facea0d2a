#include "io/formats/json/members.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/report.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { MAX_VALUE_BYTES = 256 << 10, MAX_DEPTH = 32 };

static bool fail_expected(const wk_scanner *text, const char *what) {
    return wk_fail(WICK_ERROR_FORMAT, "bad JSON at byte %td: expected %s at '%s'",
                   text->at - text->start, what,
                   wk_excerpt_of(text->at, (size_t)(text->end - text->at)).chars);
}

bool wk_check_extent(wk_scanner *text) {
    if (wk_peek(text) != '[' && wk_peek(text) != '{') return true;
    int depth = 0;
    bool quoted = false;
    for (ptrdiff_t i = 0; i < text->end - text->at; i++) {
        if (i >= MAX_VALUE_BYTES)
            return wk_fail(WICK_ERROR_OVERFLOW, "a JSON value is longer than %d bytes",
                           MAX_VALUE_BYTES);
        char c = text->at[i];
        quoted ^= c == '"';
        if (quoted) {
            i += c == '\\';
            continue;
        }
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        if (depth == 0) break;
        if (depth > MAX_DEPTH)
            return wk_fail(WICK_ERROR_OVERFLOW, "JSON is nested more than %d deep", MAX_DEPTH);
    }
    return true;
}

/* Steps over the next character, white space included, if it is one of these. */
static bool take_one_of(wk_scanner *text, const char *characters) {
    bool found = text->at < text->end && *text->at && strchr(characters, *text->at);
    text->at += found;
    return found;
}

/* "u00e9", after its backslash. */
static bool read_code_unit(wk_scanner *text, uint32_t *unit) {
    char digits[5] = "";
    if (!take_one_of(text, "u")) return false;
    for (int i = 0; i < 4; i++) {
        if (!take_one_of(text, "0123456789abcdefABCDEF")) return false;
        digits[i] = text->at[-1];
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static bool is_high_surrogate(uint32_t unit) { return unit >> 10 == 0xd800 >> 10; }
static bool is_low_surrogate(uint32_t unit) { return unit >> 10 == 0xdc00 >> 10; }

static bool read_escape(wk_scanner *text, uint32_t *code) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (take_one_of(text, letters)) {
        const char *letter = strchr(letters, text->at[-1]);
        *code = letter ? (uint32_t)meanings[letter - letters] : 0;
        return true;
    }
    if (!read_code_unit(text, code) || is_low_surrogate(*code)) return false;
    if (!is_high_surrogate(*code)) return true;
    uint32_t low;
    if (!take_one_of(text, "\\") || !read_code_unit(text, &low)) return false;
    *code = 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff));
    return is_low_surrogate(low);
}

/* Decodes all of a string's content, which no decoding makes longer. Gives the end, or NULL. */
static char *decode(wk_scanner *content, char *out) {
    while (content->at < content->end) {
        uint32_t code;
        size_t length =
            wk_read_utf8((wk_span){content->at, (size_t)(content->end - content->at)}, &code);
        content->at += length;
        if (length == 0 || code < ' ' || (code == '\\' && !read_escape(content, &code)))
            return NULL;
        out = wk_put_utf8(out, code);
    }
    return out;
}

/* The content has bounds of its own, since a mapped file may change between the two passes. */
static bool find_content(wk_scanner *text, wk_scanner *content) {
    if (!wk_accept(text, '"')) return fail_expected(text, "a string");
    ptrdiff_t length = 0, left = text->end - text->at;
    while (length < left && text->at[length] != '"') length += text->at[length] == '\\' ? 2 : 1;
    *content = (wk_scanner){text->start, text->at, text->at + wk_min(length, left)};
    text->at = content->end;
    return take_one_of(text, "\"") || fail_expected(text, "a closing quote");
}

char *wk_next_string(wk_scanner *text, size_t *length) {
    wk_scanner content = *text;
    if (!find_content(text, &content)) return NULL;
    char *string = wk_malloc((size_t)(content.end - content.at) + 1);
    char *end = string ? decode(&content, string) : NULL;
    if (end) {
        *end = '\0';
        *length = (size_t)(end - string);
        return string;
    }
    if (string) fail_expected(&content, "UTF-8 with valid escapes and no control character");
    free(string);
    return NULL;
}

static bool skip_string(wk_scanner *text) {
    size_t length;
    char *string = wk_next_string(text, &length);
    bool ok = string != NULL;
    free(string);
    return ok;
}

static bool take_digits(wk_scanner *text) {
    const char *first = text->at;
    while (text->at < text->end && wk_is_digit(*text->at)) text->at++;
    return text->at > first;
}

static bool skip_number(wk_scanner *text) {
    take_one_of(text, "-");
    bool ok = take_one_of(text, "0") || take_digits(text);
    if (ok && take_one_of(text, ".")) ok = take_digits(text);
    if (ok && take_one_of(text, "eE")) {
        take_one_of(text, "+-");
        ok = take_digits(text);
    }
    return ok || fail_expected(text, "a value");
}

/* Python writes the last three, though JSON lacks them. */
static bool skip_word(wk_scanner *text) {
    static const char *const words[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < WK_COUNT(words); i++) {
        if (wk_accept_word(text, words[i])) return true;
    }
    return false;
}

bool wk_skip_value(wk_scanner *text) {
    switch (wk_peek(text)) {
    case '{': return wk_check_extent(text) && wk_each_member(text, NULL, NULL);
    case '[': return wk_check_extent(text) && wk_each_item(text, NULL, NULL);
    case '"': return skip_string(text);
    default: return skip_word(text) || skip_number(text);
    }
}

bool wk_next_size(wk_scanner *text, int64_t *size) {
    wk_peek(text);
    const char *at = text->at;
    if (!wk_skip_value(text)) return false;
    bool overflows = false;
    for (*size = 0; at < text->at && wk_is_digit(*at); at++)
        overflows |= __builtin_mul_overflow(*size, 10, size) ||
                     __builtin_add_overflow(*size, *at - '0', size);
    if (at < text->at) *size = -1;
    return at < text->at || !overflows ||
           wk_fail(WICK_ERROR_FORMAT, "bad JSON at byte %td: too big an integer", at - text->start);
}

bool wk_each_item(wk_scanner *text, bool (*visit)(void *context, wk_scanner *text), void *context) {
    if (!wk_accept(text, '[')) return fail_expected(text, "a list");
    if (wk_accept(text, ']')) return true;
    do {
        if (!(visit ? visit(context, text) : wk_skip_value(text))) return false;
    } while (wk_accept(text, ','));
    return wk_accept(text, ']') || fail_expected(text, "a comma or a closing bracket");
}

static bool visit_member(wk_scanner *text, wk_member_fn *visit, void *context) {
    if (wk_peek(text) != '"') return fail_expected(text, "a name in quotes");
    size_t length;
    char *name = wk_next_string(text, &length);
    bool ok = name && (wk_accept(text, ':') || fail_expected(text, "a colon")) &&
              (visit ? visit(context, text, (wk_span){name, length}) : wk_skip_value(text));
    free(name);
    return ok;
}

bool wk_each_member(wk_scanner *text, wk_member_fn *visit, void *context) {
    if (!wk_accept(text, '{')) return fail_expected(text, "an object");
    if (wk_accept(text, '}')) return true;
    do {
        if (!wk_checkpoint(text->at - text->start, text->end - text->start) ||
            !visit_member(text, visit, context))
            return false;
    } while (wk_accept(text, ','));
    return wk_accept(text, '}') || fail_expected(text, "a comma or a closing brace");
}

bool wk_expect_end(wk_scanner *text) { return wk_at_end(text) || fail_expected(text, "the end"); }
