#include "io/members.h"

#include "base/common.h"
#include "base/parallel.h"
#include "io/report.h"

enum { MAX_VALUE_BYTES = 256 << 10, MAX_DEPTH = 32 };

static bool fail_expected(const wk_scanner *text, const char *what) {
    return wk_fail(WICK_ERROR_FORMAT, "bad JSON at byte %td: expected %s", text->at - text->start,
                   what);
}

/* Checks the string, list or object that comes next against the limits, and leaves syntax to
 * Jansson. */
static bool check_extent(const wk_scanner *text) {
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

json_t *wk_next_value(wk_scanner *text) {
    char first = wk_peek(text);
    if ((first == '[' || first == '{') && !check_extent(text)) return NULL;
    json_error_t error;
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
    json_t *value =
        json_loadb(text->at, (size_t)(text->end - text->at), flags | JSON_ALLOW_NUL, &error);
    if (!value)
        return wk_fail_null(WICK_ERROR_FORMAT, "bad JSON at byte %td: %s",
                            text->at - text->start + error.position,
                            wk_excerpt_of(error.text, strlen(error.text)).chars);
    text->at += error.position;
    return value;
}

static bool visit_member(wk_scanner *text, wk_member_fn *visit, void *context) {
    if (wk_peek(text) != '"') return fail_expected(text, "a name in quotes");
    json_t *name = check_extent(text) ? wk_next_value(text) : NULL;
    bool ok = name && (wk_accept(text, ':') || fail_expected(text, "a colon")) &&
              visit(context, text, (wk_span){json_string_value(name), json_string_length(name)});
    json_decref(name);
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
