#include "io/table/cells.h"

#include "base/common.h"

#include <strings.h>

const char *wk_next_line(const wk_dialect *dialect, const char *at) {
    const char *end = dialect->end;
    while (at < end && !wk_is_line_end(*at)) at++;
    if (at == end) return end;
    return at + (*at == '\r' && end - at > 1 && at[1] == '\n' ? 2 : 1);
}

int64_t wk_line_number(const wk_dialect *dialect, const char *at) {
    int64_t line = 1;
    for (const char *c = dialect->start; c < at; c++)
        line += *c == '\n' || (*c == '\r' && (c + 1 == dialect->end || c[1] != '\n'));
    return line;
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static const char *skip_padding(const wk_dialect *dialect, const char *at) {
    while (at < dialect->end && (*at == ' ' || (*at == '\t' && dialect->separator != '\t'))) at++;
    return at;
}

static bool starts_with(const char *at, const char *end, wk_span prefix) {
    return prefix.length && (size_t)(end - at) >= prefix.length &&
           memcmp(at, prefix.data, prefix.length) == 0;
}

/* What a spreadsheet puts in a cell, such as #N/A or #DIV/0!, is no comment. */
static bool starts_comment(const wk_dialect *dialect, const char *at) {
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    if (!starts_with(at, dialect->end, dialect->comment)) return false;
    for (size_t i = 0; i < WK_COUNT(errors); i++) {
        if (starts_with(at, dialect->end, (wk_span){errors[i], strlen(errors[i])})) return false;
    }
    return true;
}

wk_line_kind wk_line_kind_at(const wk_dialect *dialect, const char *at) {
    at = skip_padding(dialect, at);
    if (at == dialect->end || wk_is_line_end(*at)) return WK_LINE_BLANK;
    return starts_comment(dialect, at) ? WK_LINE_COMMENT : WK_LINE_ROW;
}

const char *wk_find_row(const wk_dialect *dialect, const char *at) {
    while (at < dialect->end && wk_line_kind_at(dialect, at) != WK_LINE_ROW)
        at = wk_next_line(dialect, at);
    return at;
}

static const char *find_closing_quote(const wk_dialect *dialect, const char *at) {
    while ((at = memchr(at, dialect->quote, (size_t)(dialect->end - at)))) {
        if (at + 1 == dialect->end || at[1] != dialect->quote) break;
        at += 2;
    }
    return at;
}

static const char *find_cell_end(const wk_dialect *dialect, const char *at) {
    char separator = dialect->separator;
    char other = (char)(separator == WK_BLANKS ? '\t' : separator);
    while (at < dialect->end && *at != separator && *at != other && !wk_is_line_end(*at)) at++;
    return at;
}

static wk_span trimmed(const char *first, const char *last) {
    while (first < last && is_blank(*first)) first++;
    while (first < last && is_blank(last[-1])) last--;
    return (wk_span){first, (size_t)(last - first)};
}

const char *wk_read_cell(const wk_dialect *dialect, const char *at, wk_cell *cell) {
    const char *end = dialect->end;
    const char *first = skip_padding(dialect, at);
    bool opens = first < end && dialect->quote && *first == dialect->quote;
    const char *close = opens ? find_closing_quote(dialect, first + 1) : first;
    bool unclosed = opens && !close;
    at = unclosed ? end : find_cell_end(dialect, close + opens);
    *cell = (wk_cell){trimmed(first, at), .unclosed = unclosed};
    if (opens && cell->text.data + cell->text.length - 1 == close)
        *cell = (wk_cell){trimmed(first + 1, close), .quoted = true};

    bool by_blanks = dialect->separator == WK_BLANKS;
    if (by_blanks) at = skip_padding(dialect, at);
    cell->is_last = at == end || wk_is_line_end(*at) || (by_blanks && starts_comment(dialect, at));
    return cell->is_last ? wk_next_line(dialect, at) : at + !by_blanks;
}

bool wk_is_one_of(wk_span text, const char *words) {
    for (const char *bar; (bar = strchr(words, '|')); words = bar + 1) {
        if ((size_t)(bar - words) == text.length && strncasecmp(words, text.data, text.length) == 0)
            return true;
    }
    return false;
}

/* The length of the word that the text starts with, or 0. Each word ends in a bar. */
static size_t match_any(const char *at, const char *end, const char *words) {
    for (const char *bar; (bar = strchr(words, '|')); words = bar + 1) {
        wk_span word = {words, (size_t)(bar - words)};
        if (*at == *words && starts_with(at, end, word)) return word.length;
    }
    return 0;
}

#define MINUS_SIGNS "-|\u2212|"
#define GROUP_MARKS ".|,|'| |\u00a0|\u202f|\u2009|\u2019|"
#define DECORATIONS "%|$|\u20ac|\u00a3|\u00a5|\u20b9|\x80|\xa3|\xa0|(|)|"

static size_t count_digits(const char *at, const char *end) {
    const char *first = at;
    while (at < end && wk_is_digit(*at)) at++;
    return (size_t)(at - first);
}

/* Reads a number whose decimal mark is given, and whose digits may be grouped in threes. */
static bool read_marked(wk_span text, char decimal, wk_content *content) {
    if (text.length >= sizeof content->plain) return false;
    const char *at = text.data, *end = at + text.length;
    char *out = content->plain;
    size_t minus = match_any(at, end, MINUS_SIGNS);
    if (minus) *out++ = '-';
    at += minus ? minus : *at == '+';
    size_t digits = count_digits(at, end);
    bool may_group = digits >= 1 && digits <= 3 && *at != '0';
    bool grouped = false;
    for (;; grouped = true, digits = 3) {
        memcpy(out, at, digits);
        out += digits;
        at += digits;
        size_t mark = may_group && at < end && *at != decimal ? match_any(at, end, GROUP_MARKS) : 0;
        if (!mark || count_digits(at + mark, end) != 3) break;
        at += mark;
    }
    if (at < end && *at == ',' && !count_digits(at + 1, end)) return false;
    for (; at < end; at++) {
        bool is_exponent = *at == 'e' || *at == 'E' || *at == 'D'; /* the last is Fortran's */
        if (*at == decimal)
            *out++ = '.';
        else if (*at == '.' || (is_exponent && grouped))
            return false;
        else
            *out++ = (char)(*at == 'D' && end - at > 1 && !wk_is_digit(at[1]) ? 'e' : *at);
    }
    return wk_scan_decimal(content->plain, out, &content->number) == out;
}

static wk_content_kind read_word(wk_span text, wk_content *content) {
    if (wk_is_one_of(text, "na|n/a|null|none|#n/a|<na>|\\N|")) return WK_MISSING;
    content->number.negative = *text.data == '-';
    if (*text.data == '-' || *text.data == '+') text = (wk_span){text.data + 1, text.length - 1};
    if (wk_is_one_of(text, "nan|nan(ind)|1.#ind|1.#qnan|")) return WK_MISSING;
    return wk_is_one_of(text, "inf|infinity|1.#inf|\u221e|") ? WK_INFINITE : WK_TEXT;
}

/* Whether it is a number but for its marks. Dates, times and addresses are not. */
static bool is_decorated(wk_span text) {
    int digits = 0, decorations = 0, points = 0, commas = 0;
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        size_t length = match_any(at, end, DECORATIONS);
        decorations += length != 0;
        if (!length) length = match_any(at, end, digits ? GROUP_MARKS : GROUP_MARKS MINUS_SIGNS);
        if (!length && !wk_is_digit(*at)) return false;
        digits += !length;
        points += *at == '.';
        commas += *at == ',';
        at += length ? length : 1;
    }
    return digits && (decorations || points == 1 || commas == 1);
}

/* With no decimal mark known, a cell must show it. In a file of semicolons, 1.234 does not. */
static wk_content_kind read_either_way(const wk_dialect *dialect, wk_span text,
                                       wk_content *content) {
    bool by_comma = read_marked(text, ',', content);
    if (!read_marked(text, '.', content)) {
        content->decimal = by_comma ? ',' : 0;
        return by_comma && read_marked(text, ',', content) ? WK_NUMBER : WK_TEXT;
    }
    if (!by_comma) content->decimal = '.';
    bool differs = memchr(text.data, ',', text.length) ||
                   (dialect->separator == ';' && memchr(text.data, '.', text.length));
    return by_comma && differs ? WK_AMBIGUOUS : WK_NUMBER;
}

wk_content_kind wk_read_content(const wk_dialect *dialect, wk_span text, wk_content *content) {
    content->decimal = 0;
    if (text.length == 0) return WK_MISSING;
    char first = (char)(*text.data | 0x20);
    if (first >= 'a' && first <= 'z')
        return first == 'n' || first == 'i' ? read_word(text, content) : WK_TEXT;

    const char *end = text.data + text.length;
    bool is_long = text.length >= sizeof content->plain;
    if (wk_scan_decimal(text.data, end, &content->number) == end &&
        (content->number.is_integer || dialect->decimal == '.' || is_long))
        return WK_NUMBER;
    wk_content_kind kind = WK_TEXT;
    if (!dialect->decimal)
        kind = read_either_way(dialect, text, content);
    else if (read_marked(text, dialect->decimal, content))
        kind = WK_NUMBER;
    if (kind == WK_TEXT) kind = read_word(text, content);
    return kind == WK_TEXT && is_decorated(text) ? WK_DECORATED : kind;
}
