/* From a kernel's body to a whole program.
 *
 * A text is written for one type of lane, and a fused kernel may need several. OpenCL C has no
 * namespaces, so each text's names get its prefix. Only the declarations that the body reaches are
 * copied, which keeps compiling quick. */
#include "base/error.h"
#include "base/memory.h"
#include "gpu/runtime.h"
#include "gpu/texts.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 1024 }; /* in one text, and as many declarations */

typedef struct token {
    const char *start, *end;
} token;

typedef struct library {
    const wk_gpu_text *from;
    int name_count, part_count;
    struct {
        token name;
        int part;
    } names[MOST_NAMES];
    struct {
        token text;
        bool needed;
    } parts[MOST_NAMES];
} library;

static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }
static bool is_name(token t) { return is_word_part(*t.start) && !isdigit((unsigned char)*t.start); }
static int length_of(token t) { return (int)(t.end - t.start); }

static bool is(token t, const char *word) {
    return strncmp(t.start, word, (size_t)length_of(t)) == 0 && !word[length_of(t)];
}

/* A name, a number, a line such as #pragma, or any other one character; empty at the end. */
static token token_at(const char *at) {
    const char *end = at + (*at != '\0');
    if (*at == '#') end = strchrnul(at, '\n');
    bool is_number = isdigit((unsigned char)*at);
    while (is_word_part(*at) &&
           (is_word_part(*end) || (is_number && *end == '.') ||
            (is_number && *end && strchr("+-", *end) && strchr("eEpP", end[-1]))))
        end++;
    return (token){at, end};
}

static void define(library *lib, token name) {
    if (lib->name_count == MOST_NAMES) return; /* the compiler will say what is missing */
    lib->names[lib->name_count].name = name;
    lib->names[lib->name_count++].part = lib->part_count;
}

/* Reads a function, a typedef or an enum, notes what it defines, and gives its end. */
static const char *read_declaration(library *lib, const char *at) {
    bool is_enum = is(token_at(at), "enum");
    bool is_function = is(token_at(at), "FN");
    bool named = false;
    int depth = 0;
    token last = {at, at};
    for (token t = token_at(at); *t.start; t = token_at(t.end)) {
        char c = *t.start;
        if (isspace((unsigned char)c)) continue;
        bool names_function = is_function && !named && c == '(';
        bool ends = depth == 0 && c == ';';
        if (names_function || (ends && !is_enum && is_name(last))) define(lib, last);
        if (is_enum && is_name(t) && strchr("{,", *last.start)) define(lib, t);
        named |= names_function;
        depth += (c == '{') - (c == '}');
        if (ends || (is_function && depth == 0 && c == '}')) return t.end;
        last = t;
    }
    return at + strlen(at);
}

static void read_library(library *lib, const wk_gpu_text *from) {
    lib->from = from;
    lib->name_count = lib->part_count = 0;
    for (const char *at = from->text; *(at += strspn(at, " \n")) && lib->part_count < MOST_NAMES;) {
        const char *end = read_declaration(lib, at);
        lib->parts[lib->part_count].text = (token){at, end};
        lib->parts[lib->part_count++].needed = false;
        at = end;
    }
}

/* The declaration of a name, or -1. */
static int part_for(const library *lib, token name) {
    for (int i = 0; is_name(name) && i < lib->name_count; i++) {
        token known = lib->names[i].name;
        if (length_of(known) == length_of(name) &&
            memcmp(known.start, name.start, (size_t)length_of(name)) == 0)
            return lib->names[i].part;
    }
    return -1;
}

static void need(library *lib, token name) {
    int part = part_for(lib, name);
    if (part >= 0) lib->parts[part].needed = true;
}

/* A declaration uses only earlier ones, so one sweep backwards finds them all. */
static void mark_needed(library *lib, const char *body) {
    size_t skip = strlen(lib->from->prefix);
    for (const char *at = body; (at = strstr(at, lib->from->prefix)); at += skip)
        need(lib, token_at(at + skip));
    for (int part = lib->part_count - 1; part >= 0; part--) {
        token text = lib->parts[part].text;
        for (token t = token_at(text.start); lib->parts[part].needed && t.start < text.end;
             t = token_at(t.end))
            need(lib, t);
    }
}

/* A CPU's vector of floats takes a constant as a float, and one float would become a double. */
static bool is_double_constant(token t) {
    if (!isdigit((unsigned char)*t.start) || !isdigit((unsigned char)t.end[-1])) return false;
    const char *marks = length_of(t) > 1 && t.start[1] == 'x' ? "pP" : ".eE";
    return t.start + strcspn(t.start, marks) < t.end;
}

static void put_part(FILE *out, const library *lib, token text) {
    bool in_floats = strstr(lib->from->prefix, "f32_f32") != NULL;
    for (token t = token_at(text.start); t.start < text.end; t = token_at(t.end)) {
        if (*t.start == '#')
            (void)fputs("#pragma unroll", out); /* the only kind that the texts have */
        else
            (void)fprintf(out, "%s%.*s%s", part_for(lib, t) >= 0 ? lib->from->prefix : "",
                          length_of(t), t.start, in_floats && is_double_constant(t) ? "F" : "");
    }
    (void)fputc('\n', out);
}

static void put_program(FILE *out, library *lib, const char *body) {
    (void)fputs(wk_gpu_prelude, out);
    for (const wk_gpu_text *from = wk_gpu_texts; from->prefix; from++) {
        if (!strstr(body, from->prefix)) continue;
        read_library(lib, from);
        mark_needed(lib, body);
        for (int part = 0; part < lib->part_count; part++) {
            if (lib->parts[part].needed) put_part(out, lib, lib->parts[part].text);
        }
    }
    (void)fputs(body, out);
}

char *wk_gpu_source(const char *body) {
    library *lib = wk_malloc(sizeof *lib);
    char *source = NULL;
    size_t size;
    FILE *out = lib ? open_memstream(&source, &size) : NULL;
    if (out) put_program(out, lib, body);
    bool written = out && !ferror(out);
    free(lib);
    if (out && fclose(out) == 0 && written && source) return source;
    free(source);
    return wk_fail_null(WICK_ERROR_MEMORY, "out of memory");
}
